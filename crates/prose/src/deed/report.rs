//! The statements that tell of the writer's own work: by the act ("I added"), or by its result ("`a.py` has been
//! deleted", "`Cart` now has a `clear()` method", "three new tests cover it").

use super::{Action, Doubt, Noun, action, doubt, phrase};
use crate::mood::is_past_copula;
use crate::statement::opens_object;
use crate::token::Words;
use crate::{Actor, Block, Concept as C, Concepts, Role, Sentence, Statement, Token, TokenKind};

/// An action of the writer's, with the words that say what it was done to. Parentheses are left out.
pub(super) struct Report<'a> {
    pub(super) action: Action,
    pub(super) verb: Concepts,
    pub(super) object: Vec<&'a Token>,
    pub(super) is_imperative: bool,
    pub(super) doubt: Option<Doubt>,
}

impl<'a> Report<'a> {
    fn new(action: Action, object: Vec<&'a Token>) -> Self {
        Self { action, verb: Concepts::NONE, object, is_imperative: false, doubt: None }
    }
}

pub(super) fn all<'a>(sentence: &'a Sentence, statements: &'a [Statement]) -> impl Iterator<Item = Report<'a>> {
    // "The lock is deleted when the job ends" says what happens, and "it broke because the key was renamed" how a fault
    // came about.
    let is_diagnosis =
        sentence.words.iter().any(is_past_copula) && sentence.has(C::Because | C::Why | C::So | C::Diagnosis);
    let is_general = is_diagnosis || sentence.has(C::When | C::If);
    let is_prose = !matches!(sentence.block, Block::Code | Block::TableHeader);
    statements.iter().filter(move |statement| is_prose && statement.is_claim()).filter_map(move |statement| {
        let (before, after) = (statement.before(sentence), statement.after(sentence));
        let word = &sentence.words[statement.span.key];
        if word.aside || before.iter().chain(after).any(|word| word.kind == TokenKind::Cross) {
            return None;
        }
        let report = match (statement.role, statement.actor) {
            (Role::Act, Actor::Writer | Actor::Unsaid) => act(sentence, statement),
            _ if is_general => None,
            (Role::State, _) => result(word, before, after),
            (Role::Dependent, actor) if word.is(C::New) => {
                let is_apart = before.len() > 3 && !before.before(before.len()).is(C::Definite);
                let clause = &sentence.words[statement.span.clause.start..statement.span.key];
                let is_first = actor == Actor::Unsaid && !before.has(C::Verb);
                (is_first || is_apart).then(|| announcement(if is_first { &[] } else { clause }, word, after)).flatten()
            }
            _ => None,
        }?;
        Some(Report { doubt: report.doubt.or_else(|| doubt::of_verb(&sentence.words[..statement.span.key])), ..report })
    })
}

fn spoken(words: &[Token]) -> impl Iterator<Item = &Token> {
    words.iter().filter(|word| !word.aside).take_while(|word| word.is_asserted())
}

fn act<'a>(sentence: &'a Sentence, statement: &Statement) -> Option<Report<'a>> {
    let (verb, after) = (&sentence.words[statement.span.key], statement.after(sentence));
    if statement.actor == Actor::Writer && !verb.is(C::Past | C::Invariant) {
        return None;
    }
    let is_fronted = sentence.grammar().has_free_order && !opens_object(after);
    let object: Vec<_> = match sentence.grammar().has_free_order {
        true if is_fronted => fronted_object(statement.before(sentence), sentence),
        true => spoken(after).skip_while(|word| word.is(C::Completed)).collect(),
        false => spoken(without_preamble(after)).collect(),
    };
    let head = object.iter().take_while(|word| !word.is(C::Preposition) && !word.is_punctuation());
    let opens_request = verb.is(C::Open) && head.take(4).any(|word| word.is(C::PullRequest));
    let adds_support = verb.is(C::Add)
        && after.at(0).is(C::Support)
        && after.at(1).is(C::For)
        && object.iter().take(2).any(|it| it.is_name());
    let action = match () {
        () if opens_request => Action::OpenPullRequest,
        () if adds_support && !object.iter().take(2).any(|word| word.text.starts_with("--")) => Action::Wire,
        () => action(verb)?,
    };
    let is_imperative =
        !verb.is(C::Past | C::Present) && statement.actor != Actor::Writer && sentence.checked.is_none();
    let doubt = doubt::of_fronted(statement.before(sentence), after).filter(|_| is_fronted);
    Some(Report { action, verb: verb.concepts, object, is_imperative, doubt })
}

/// "A couple of", "the body of" and "support for" lead up to the real object.
fn without_preamble(after: &[Token]) -> &[Token] {
    match &after[usize::from(after.at(0).is_mark(":"))..] {
        [article, body, of, rest @ ..] if article.is(C::Definite) && body.is(C::Body) && of.is(C::Of) => rest,
        [support, to, rest @ ..]
            if support.is(C::Support) && to.is(C::For) && rest.iter().take(2).any(Token::is_name) =>
        {
            rest
        }
        rest => rest,
    }
}

/// An object that stands before its verb, put into the order that English has: the object, then each place behind its
/// preposition.
fn fronted_object<'a>(before: &'a [Token], sentence: &Sentence) -> Vec<&'a Token> {
    let is_said = |word: &&Token| !word.aside && !word.is(C::Writer | C::Auxiliary | C::Adverb | C::Completed);
    let words: Vec<_> =
        before.iter().filter(is_said).skip_while(|word| word.is_joint() || word.is(C::ObjectMark)).collect();
    if !sentence.grammar().has_postpositions {
        return words;
    }
    let (mut object, mut places) = (Vec::<&Token>::new(), Vec::<&Token>::new());
    for chunk in
        words.split_inclusive(|word| word.is(C::Preposition | C::ObjectMark | C::SubjectMark) && !word.is(C::Of))
    {
        match chunk {
            [noun @ .., mark] if mark.is(C::ObjectMark | C::SubjectMark) => object = noun.to_vec(),
            [noun @ .., mark] if mark.is(C::Preposition) => places.extend([mark].into_iter().chain(noun)),
            noun if object.is_empty() => object = noun.to_vec(),
            _ => {}
        }
    }
    object.extend(places);
    object
}

fn result<'a>(word: &'a Token, before: &'a [Token], after: &'a [Token]) -> Option<Report<'a>> {
    match () {
        () if word.is(C::New) => announcement(before, word, after),
        () if word.is(C::Now) => state(before, after),
        () if word.is(C::Gain) => gain(after),
        () if word.is(C::Gone) => passive(Action::Remove, word, before, after),
        () if word.is(C::Called) && before.last()?.is(C::Now) => Some(Report::new(
            Action::Rename,
            subject(before)?.0.into_iter().chain([word]).chain(spoken(after)).collect(),
        )),
        () if word.is(C::Done | C::Works) => Some(Report::new(Action::Finish, subject(before)?.0)),
        () if word.is(C::Support) && word.is(C::Past) => {
            let (object, links) = subject(before)?;
            links.has(C::Now).then(|| Report::new(Action::Wire, object))
        }
        () if word.is(C::Open) && word.is(C::Past) && before.has(C::PullRequest) => {
            passive(Action::OpenPullRequest, word, before, after)
        }
        () if word.is(C::Past) && !word.is(C::Include | C::Set) && !(word.is(C::Cited) && word.is(C::Add)) => {
            passive(action(word)?, word, before, after)
        }
        () => None,
    }
}

/// What stands before a verb: its subject, and the auxiliaries and adverbs between the two.
fn subject(before: &[Token]) -> Option<(Vec<&Token>, Vec<&Token>)> {
    let mut subject: Vec<_> = before.iter().filter(|word| !word.aside).collect();
    let links =
        subject.iter().rev().take_while(|word| word.is(C::Auxiliary | C::Adverb | C::All) && !word.is(C::Noun)).count();
    let links = subject.split_off(subject.len() - links);
    let is_plain = |word: &&Token| word.is_asserted() && !word.is(C::That | C::Subordinator | C::Auxiliary);
    let head = *subject.last()?;
    let is_title = head.is(C::Title)
        && head.is(C::File | C::Nothing | C::Plural | C::Which)
        && !head.is(C::Edit)
        && !subject.iter().any(|it| it.is_name());
    // In "`count` excludes deleted" the participle is what another verb is said of.
    let has_verb = subject.iter().any(|word| word.is(C::Verb) && word.is(C::Present) && !word.is(C::Noun));
    (subject.iter().all(is_plain) && !is_title && !has_verb).then_some((subject, links))
}

/// "New `--dry-run` flag", "there is a new `a.py`", "covered by two new tests".
fn announcement<'a>(before: &'a [Token], new: &'a Token, after: &'a [Token]) -> Option<Report<'a>> {
    let counted = before.iter().rev().take(2).take_while(|it| it.is(C::Indefinite) || it.number().is_some()).count();
    let (before, count) = before.split_at(before.len() - counted);
    let opener = before.before(before.len());
    let is_existential = opener.is(C::There | C::In | C::Into) || (opener.is(C::Copula) && before[0].is(C::There));
    let is_beside = opener.is(C::By | C::With) || (opener.is(C::And) && opener.is(C::Filler));
    let is_opening = before.iter().all(|it| it.is_joint() || it.is(C::Adverb) || it.kind == TokenKind::Tick);
    let mut object: Vec<_> = count.iter().chain([new]).chain(spoken(after)).filter(|it| !it.is_mark(":")).collect();
    if after.iter().take(5).any(|it| !it.aside && !it.is_asserted()) {
        return None;
    }
    // The noun ends it: what follows says what the new thing does.
    let tests = object.iter().take(5).position(|it| it.is(C::Tests) && it.is(C::Case));
    let ends = |next: &Token| {
        next.text.is_empty() || next.is_mark(".") || next.is(C::Asserts | C::Verify | C::For | C::In | C::Case)
    };
    if let Some(last) = tests.filter(|last| ends(object.at(last + 1))) {
        object.truncate(last + 1 + usize::from(object.at(last + 1).is(C::Case)));
        return (is_opening || is_existential || is_beside).then(|| Report::new(Action::Add, object));
    }
    let is_sentence = object.iter().take(6).any(|it| it.is(C::Auxiliary | C::Past));
    let is_news = is_opening || (is_existential && counted > 0);
    (is_news && !is_sentence && object.iter().take(5).any(|it| it.is_name())).then(|| Report::new(Action::Add, object))
}

/// "`a.py` now imports b" can be true only of a changed file, unlike "`a.py` now gets the right total".
fn state<'a>(before: &'a [Token], after: &'a [Token]) -> Option<Report<'a>> {
    let verb = after.first().filter(|verb| verb.is_asserted())?;
    if verb.is(C::Has) {
        let supported =
            || Some(Report::new(Action::Wire, spoken(&after[1..]).collect())).filter(|_| verb.is(C::Support));
        return supported().or_else(|| gain(&after[1..]));
    }
    let (subject, links) = subject(before)?;
    let is_lone_name =
        links.is_empty() && subject.last()?.is_name() && subject.iter().filter(|it| !it.is_punctuation()).count() <= 2;
    let action = if verb.is(C::States) { Action::Change } else { Action::Finish };
    let is_working = verb.is(C::Present | C::Plural | C::States) && !verb.is(C::Throw);
    (is_lone_name && is_working).then(|| Report::new(action, subject))
}

/// Only what is called a flag, a method or the like: "now takes a `Path`" adds no `Path`.
fn gain(after: &[Token]) -> Option<Report<'_>> {
    let object: Vec<_> = spoken(after).take_while(|it| !it.is(C::Preposition)).collect();
    let is_typed = phrase::split(&object).first()?.name().is_some_and(|name| name.noun != Noun::Unsaid);
    (is_typed && !object.has(C::TypeName)).then(|| Report::new(Action::Add, object))
}

/// "`a.py` has been deleted", "Tests added in `b.py`". A plain "is deleted" more often says what the code does.
fn passive<'a>(action: Action, verb: &Token, before: &'a [Token], after: &'a [Token]) -> Option<Report<'a>> {
    let (mut object, links) = subject(before)?;
    let rest: Vec<_> = spoken(after).collect();
    let is_of_history = matches!(action, Action::Commit | Action::Push | Action::OpenPullRequest);
    let is_state = is_of_history || matches!(action, Action::Implement | Action::Finish | Action::Wire);
    let was = links.iter().any(|it| is_past_copula(it));
    let is = !was && links.iter().any(|it| it.is(C::Copula) && !it.is(C::Been | C::Be));
    let is_news = match () {
        () if links.has(C::Be | C::Already) || (links.has(C::Had) && !was) => false,
        () if links.has(C::Have) => links.has(C::Been),
        () if is => is_state || (object.last()?.is_name() && rest.len() < 2),
        () => links.is_empty() || was,
    };
    let dates = |it: &&Token| {
        it.is(C::By | C::Because | C::Before | C::After | C::At | C::On | C::Occasion | C::Each)
            || (was && it.kind == TokenKind::Number && it.text.len() > 2)
    };
    let has_own_object =
        rest.first().is_some_and(|next| !next.is_punctuation() && !next.is(C::Preposition | C::Adverb | C::And));
    if !is_news || has_own_object || rest.has(C::Auxiliary) || (!is_of_history && rest.iter().any(dates)) {
        return None;
    }
    // "Is implemented in `a.py`" says where to look.
    let is_located = is && !links.has(C::Now);
    // In "the form in `a.toml` is now documented" and "`a` with rows soft deleted", the name only describes the subject.
    let is_nested = object.has(C::Preposition) && !is_state && (is || links.is_empty());
    object.extend(rest.into_iter().take_while(|it| !it.is(C::And) && !is_located));
    Some(Report { verb: verb.concepts, doubt: is_nested.then_some(Doubt::Object), ..Report::new(action, object) })
}
