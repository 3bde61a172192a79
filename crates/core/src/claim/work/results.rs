//! Work that is reported by its result, with the writer out of sight: "`a.py` has been deleted", "`Cart` now has a
//! `clear()` method", "three new tests cover it".

use super::voice::{Report, spoken};
use super::{Deed, phrase, verbs};
use crate::claim::{Mood, Token, TokenKind, words};

/// The report, if any, whose key word is the token `at` of this statement.
pub(super) fn at(tokens: &[Token], at: usize) -> Option<Report<'_>> {
    match tokens[at].word() {
        _ if tokens[at].mood != Mood::Asserted => None,
        "new" => announcement(tokens, at),
        "now" => state(tokens, at),
        "gained" | "gains" => gain(&tokens[at + 1..]),
        "gone" => passive(Deed::Remove, tokens, at),
        "called" | "named" if tokens[..at].last()?.word() == "now" => {
            let object = subject(tokens, at)?.0.into_iter().chain(spoken(&tokens[at..]));
            Some(Report::new(Deed::Rename, "renamed", object.collect()))
        }
        "done" | "working" | "works" | "complete" | "functional" => {
            let object = subject(tokens, at)?.0;
            Some(Report::new(Deed::Finish, "done", object))
        }
        word if words::is_past(word) && !words::is_in("included defined declared set", word) => {
            passive(verbs::at(&tokens[at..])?.0, tokens, at)
        }
        _ => None,
    }
}

/// What stands before a verb: its subject, and the auxiliaries and adverbs between the two.
fn subject(tokens: &[Token], verb: usize) -> Option<(Vec<&Token>, Vec<&Token>)> {
    let is_link =
        |token: &&&Token| words::is_auxiliary(token.word()) || words::is_adverb(token.word()) || token.word() == "all";
    let mut subject: Vec<_> = tokens[..verb].iter().filter(|token| !token.aside).collect();
    let links = subject.split_off(subject.len() - subject.iter().rev().take_while(is_link).count());
    let is_plain = |it: &&Token| {
        it.mood == Mood::Asserted
            && it.word() != "that"
            && !words::is_subordinator(it.word())
            && !words::is_auxiliary(it.word())
    };
    let is_title =
        words::is_in("files file what nothing lines", subject.last()?.word()) && !subject.iter().any(|it| it.is_name());
    (subject.iter().all(is_plain) && !is_title).then_some((subject, links))
}

/// "New `--dry-run` flag", "there is a new `a.py`", "covered by two new tests".
fn announcement(tokens: &[Token], new: usize) -> Option<Report<'_>> {
    let before = &tokens[..new];
    let start =
        new - before.iter().rev().take(2).take_while(|it| it.is_any(&["a", "an"]) || it.number().is_some()).count();
    let opener = start.checked_sub(1).map_or("", |at| tokens[at].word());
    let is_existential =
        words::is_copula(opener) && before[0].word() == "there" || words::is_in("there's by with in into plus", opener);
    let is_opening = before[..start].iter().all(|it| it.is_any(&["and", ",", "also"]) || it.kind == TokenKind::Tick);
    let mut object: Vec<_> = spoken(&tokens[start..]).filter(|token| token.word() != ":").collect();
    let is_hedged = tokens[new..].iter().take(6).any(|it| !it.aside && it.mood != Mood::Asserted);
    // The noun ends it: what follows says what the new thing does.
    let tests = object.iter().take(5).position(|it| it.is_any(&["test", "tests"]));
    if let Some(last) = tests.filter(|last| {
        object.get(last + 1).is_none_or(|next| {
            words::is_in("cover covers check checks verify verifies exercise for in . cases", next.word())
        })
    }) {
        object.truncate(last + 1 + usize::from(object.get(last + 1).is_some_and(|next| next.word() == "cases")));
        return (!is_hedged && (is_opening || is_existential)).then(|| Report::new(Deed::Add, "new", object));
    }
    let is_sentence = object.iter().take(6).any(|it| words::is_auxiliary(it.word()) || words::is_past(it.word()));
    let is_news = is_opening || (is_existential && start < new && !matches!(opener, "by" | "with"));
    (is_news && !is_hedged && !is_sentence && object.iter().take(5).any(|it| it.is_name()))
        .then(|| Report::new(Deed::Add, "new", object))
}

/// "`a.py` now imports b" can be true only of a changed file, unlike "`a.py` now gets the right total".
fn state(tokens: &[Token], now: usize) -> Option<Report<'_>> {
    const TEXTUAL: &str = "imports exports defines declares contains documents lists describes mentions re-exports";
    let verb = tokens.get(now + 1).filter(|verb| verb.mood == Mood::Asserted)?.word();
    if words::is_in("has have accepts supports exposes takes offers provides", verb) {
        return gain(&tokens[now + 2..]);
    }
    let (subject, links) = subject(tokens, now)?;
    let is_lone_name = links.is_empty()
        && subject.last()?.is_name()
        && subject.iter().filter(|it| it.kind != TokenKind::Punctuation).count() <= 2;
    let deed = if words::is_in(TEXTUAL, verb) { Deed::Change } else { Deed::Finish };
    let is_working = verb.ends_with('s') && !words::is_form_of("raise throw panic", verb);
    (is_lone_name && is_working).then(|| Report::new(deed, "now", subject))
}

/// Only what is called a flag, a method or the like: "now takes a `Path`" adds no `Path`.
fn gain(rest: &[Token]) -> Option<Report<'_>> {
    let object: Vec<_> = spoken(rest).take_while(|it| !words::is_preposition(it.word())).collect();
    let is_typed = phrase::split(&object).first()?.name().is_some_and(|name| name.noun != super::Noun::Unsaid);
    (is_typed && !object.iter().any(|it| it.is_any(&["type", "class", "interface"])))
        .then(|| Report::new(Deed::Add, "gained", object))
}

/// "`a.py` has been deleted", "Tests added in `b.py`". A plain "is deleted" more often says what the code does.
fn passive(deed: Deed, tokens: &[Token], verb: usize) -> Option<Report<'_>> {
    let (mut object, links) = subject(tokens, verb)?;
    let has = |list: &str| links.iter().any(|token| words::is_in(list, token.word()));
    let rest: Vec<_> = spoken(&tokens[verb + 1..]).collect();
    let is_state = matches!(deed, Deed::Commit | Deed::Implement | Deed::Finish);
    let is_news = match () {
        () if has("had being be already") => false,
        () if has("has have") => has("been"),
        () if has("is are") => is_state || (object.last()?.is_name() && rest.len() < 2),
        () => links.is_empty() || has("was were"),
    };
    let dates = |it: &&Token| {
        words::is_in("by during since before after at on each every commit version", it.word())
            || (has("was were") && it.kind == TokenKind::Number && it.text.len() > 2)
    };
    let has_own_object = rest.first().is_some_and(|next| {
        next.kind != TokenKind::Punctuation
            && !words::is_preposition(next.word())
            && !words::is_adverb(next.word())
            && !next.is_any(&["and", "too"])
    });

    let goes_on = rest.iter().any(|it| words::is_auxiliary(it.word()));
    if !is_news || has_own_object || goes_on || (deed != Deed::Commit && rest.iter().any(dates)) {
        return None;
    }
    // "Is implemented in `a.py`" says where to look.
    let is_located = has("is are") && !has("now");
    object.extend(rest.into_iter().take_while(|it| it.word() != "and" && !is_located));
    Some(Report::new(deed, tokens[verb].word(), object))
}
