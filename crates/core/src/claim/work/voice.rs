//! Tells the writer's own deeds ("I added", "Added", "has been added") from what code, tools and others do.

use super::{Deed, verbs};
use crate::claim::{Block, Mood, Sentence, Token, TokenKind, words};

/// A deed of the writer's, with the tokens that say what it was done to. Parentheses are left out.
pub(super) struct Report<'a> {
    pub(super) deed: Deed,
    pub(super) verb: &'a str,
    pub(super) object: Vec<&'a Token>,
}

/// No object is longer, and the bound keeps a sentence of verbs from being read again for each one.
const LONGEST_OBJECT: usize = 80;

/// In a commit message "Add a flag" reports work. Anywhere else it tells the reader what to do.
pub(super) fn is_commit_message(sentences: &[Sentence]) -> bool {
    let Some(subject) = sentences.first().filter(|it| it.block == Block::Paragraph) else { return false };
    let stands_alone = sentences.get(1).is_none_or(|next| next.opens_block);
    let is_open = !subject.text.ends_with(['.', ':', '!', '?']);
    let has_type = subject.text.split_once(": ").is_some_and(|(label, _)| {
        let kind = label.split(['(', '!']).next().unwrap_or(label).to_lowercase();
        words::is_in("feat fix chore docs refactor perf test tests build ci style revert", &kind)
    });
    let is_command = verbs::at(&subject.tokens).is_some() && is_bare(subject.tokens[0].word());
    stands_alone && is_open && (has_type || is_command) && !subject.has_any(&["you", "your"])
}

/// A squashed commit lists the messages of its steps, and each step but the last may have been undone by a later one.
pub(super) fn superseded(sentences: &[Sentence]) -> std::ops::Range<usize> {
    let is_merged = sentences.first().is_some_and(|subject| subject.text.ends_with(')') && subject.text.contains("(#"));
    let is_step = |it: &Sentence| it.block == Block::Item && it.bullet == Some('*');
    let is_squashed = is_merged && sentences.get(1).is_some_and(is_step);
    if is_squashed { 1..sentences.iter().rposition(is_step).unwrap_or(1) } else { 0..0 }
}

fn is_bare(verb: &str) -> bool {
    !words::is_past(verb) && !verb.ends_with("ing")
}

pub(super) fn reports(sentence: &Sentence, is_commit_message: bool) -> Vec<Report<'_>> {
    let mut reports = Vec::new();
    if matches!(sentence.block, Block::Code | Block::TableHeader) {
        return reports;
    }
    // Whether the clause before had the writer for its subject, which "and removed b" takes over.
    let mut is_own = true;
    // "The lock is deleted when the job ends" says what happens, and not what was done.
    let is_general = sentence.has_any(&["when", "whenever", "if", "once", "unless", "until"]);
    for clause in &sentence.clauses {
        let tokens = sentence.tokens_of(clause);
        if tokens.iter().any(|token| token.kind == TokenKind::Cross) {
            continue;
        }
        let shares_subject = tokens[0].is_any(&["and", ",", "but", "so"]) && clause.tokens.start > 0;
        let mut subject = if shares_subject && !is_own { Subject::Other } else { Subject::Unsaid };
        let (mut start, mut in_commit_voice) = (0, is_commit_message);
        is_own = false;
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| !token.aside) {
            let word = token.word();
            let verb = || verbs::at(&tokens[at..]).filter(|_| token.mood == Mood::Asserted);
            let may_be_past = words::is_past(word);
            if subject == Subject::Other {
                if matches!(word, ":" | "—") && !is_own {
                    (subject, start) = (Subject::Unsaid, at + 1);
                } else if words::is_first_person(word) && !has_relative_subject(&tokens[start..at]) {
                    subject = Subject::Writer;
                } else if is_own && at > 0 && tokens[at - 1].is_any(&["and", ",", "then"]) {
                    // The clauses of a commit message are not parted, as it has no past tenses.
                    let deed = verb().filter(|_| {
                        if may_be_past {
                            tokens[at - 1].word() != ","
                        } else {
                            in_commit_voice && is_bare(word) && !word.ends_with('s')
                        }
                    });
                    reports.extend(deed.map(|(deed, length)| active(deed, word, &tokens[at + length..])));
                } else if may_be_past && !is_own && !is_general && at - start < LONGEST_OBJECT {
                    reports.extend(verb().and_then(|(deed, _)| passive(deed, &tokens[start..], at - start)));
                }
            } else if words::is_first_person(word) {
                subject = Subject::Writer;
            } else if word == "this" && tokens.get(at + 1).is_some_and(|next| next.is_any(CHANGES)) {
                in_commit_voice = true;
            } else if word == "new" && subject == Subject::Unsaid && token.mood == Mood::Asserted {
                reports.extend(announcement(&tokens[at..]));
                subject = Subject::Other;
            } else if !is_filler(tokens, at) {
                // After a label, "`sync`: removes stale files" says what the code does.
                let is_imperative = is_bare(word)
                    && subject == Subject::Unsaid
                    && (!word.ends_with('s') || (start == 0 && (clause.tokens.start == 0 || shares_subject)));
                let is_tensed = may_be_past || (in_commit_voice && is_imperative);
                let deed = is_tensed.then(verb).flatten();
                let deed = deed.filter(|_| subject == Subject::Writer || !is_attribute(&tokens[at..]));
                is_own = subject == Subject::Writer || may_be_past || deed.is_some();
                reports.extend(deed.map(|(deed, length)| active(deed, word, &tokens[at + length..])));
                (subject, start) = (Subject::Other, at);
            }
        }
    }
    reports
}

const CHANGES: &[&str] = &["pr", "commit", "change", "patch"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Unsaid,
    Writer,
    Other,
}

/// "The helper I added" speaks of the helper, and may speak of any time.
fn has_relative_subject(before: &[Token]) -> bool {
    before.last().is_some_and(|token| !token.is_any(&[",", "and", "so", "but", "then", "that"]))
}

fn is_filler(tokens: &[Token], at: usize) -> bool {
    let (token, word) = (&tokens[at], tokens[at].word());
    let is_numbering = token.kind == TokenKind::Number && tokens.get(at + 1).is_some_and(|it| it.is_any(&[".", ")"]));
    matches!(token.kind, TokenKind::Punctuation | TokenKind::Tick)
        || is_numbering
        || words::is_adverb(word)
        || words::is_in("and but so have went ahead done ok okay yes plus", word)
        || (at > 0 && tokens[at - 1].word() == "this" && token.is_any(CHANGES))
}

/// "Deleted files are skipped" reports nothing.
fn is_attribute(tokens: &[Token]) -> bool {
    let mut subject = tokens.iter().skip(1).take(4).take_while(|it| it.is_name() || it.kind == TokenKind::Word);
    let ends = subject.find(|it| words::is_function_word(it.word()) || it.word() == "now");
    ends.is_some_and(|it| words::is_auxiliary(it.word()) || it.word() == "now")
}

fn spoken(tokens: &[Token]) -> impl Iterator<Item = &Token> {
    tokens.iter().take(LONGEST_OBJECT).filter(|token| !token.aside).take_while(|token| token.mood == Mood::Asserted)
}

fn active<'a>(deed: Deed, verb: &'a str, rest: &'a [Token]) -> Report<'a> {
    let rest = rest.split_first().filter(|(first, _)| first.word() == ":").map_or(rest, |(_, rest)| rest);
    Report { deed, verb, object: spoken(rest).collect() }
}

/// "New `--dry-run` flag", "New file: `a.py`".
fn announcement(tokens: &[Token]) -> Option<Report<'_>> {
    let object: Vec<_> = spoken(tokens).filter(|token| token.word() != ":").collect();
    let is_sentence = object.iter().take(6).any(|it| words::is_auxiliary(it.word()) || words::is_past(it.word()));
    (!is_sentence && object.iter().take(3).any(|it| it.is_name())).then_some(Report {
        deed: Deed::Add,
        verb: "new",
        object,
    })
}

/// "`a.py` has been deleted", "Tests added in `b.py`". A plain "is deleted" more often says what the code does.
fn passive(deed: Deed, tokens: &[Token], verb: usize) -> Option<Report<'_>> {
    let is_link =
        |token: &&Token| words::is_auxiliary(token.word()) || words::is_adverb(token.word()) || token.word() == "all";
    let mut object: Vec<_> = tokens[..verb].iter().filter(|token| !token.aside).collect();
    let links = object.split_off(object.len() - object.iter().copied().rev().take_while(is_link).count());
    let has = |list: &str| links.iter().any(|token| words::is_in(list, token.word()));
    let rest: Vec<_> = spoken(&tokens[verb + 1..]).collect();
    let next = rest.first().map_or("", |token| token.word());

    let is_lasting = matches!(deed, Deed::Commit | Deed::Implement) || object.last().is_some_and(|it| it.is_name());
    let is_dated = rest
        .iter()
        .any(|it| words::is_in("by when during since before after at on each every commit version", it.word()));
    let is_news = match () {
        () if has("had being be already") => false,
        () if has("has have") => has("been"),
        () if has("is are") => is_lasting && (matches!(deed, Deed::Commit | Deed::Implement) || rest.len() < 2),
        () => links.is_empty() || has("was were"),
    };
    let has_own_object = !rest.is_empty()
        && !words::is_preposition(next)
        && rest[0].kind != TokenKind::Punctuation
        && !words::is_adverb(next)
        && !words::is_in("and too accordingly", next);
    let is_plain = object.last().is_some_and(|head| {
        !words::is_in("files file what nothing lines", head.word()) || object.iter().any(|it| it.is_name())
    }) && object
        .iter()
        .all(|it| it.mood == Mood::Asserted && !words::is_subordinator(it.word()) && !words::is_auxiliary(it.word()));
    let goes_on = rest.iter().any(|it| words::is_auxiliary(it.word()));
    if !is_news || !is_plain || has_own_object || goes_on || (is_dated && deed != Deed::Commit) {
        return None;
    }
    object.extend(rest.into_iter().take_while(|it| it.word() != "and"));
    Some(Report { deed, verb: tokens[verb].word(), object })
}
