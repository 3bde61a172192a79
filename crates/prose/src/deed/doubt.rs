//! Where the reading of a claim is a guess.
//!
//! The parser has no full grammar, and each writer finds a new way to mislead it. What it reads reliably is a verb with
//! its own object close behind it.

use trust_issues_model::paths;

use super::phrase::{Phrase, is_name};
use super::report::Report;
use super::{Action, Deed, Noun, Object};
use crate::token::{FUNCTION_WORDS, Words};
use crate::{Concept as C, Token, TokenKind};

/// In words, between a negation and a verb that it may bear on.
const REACH_OF_A_NEGATION: usize = 16;
/// In words, between a verb and the name that it is said of.
const REACH_OF_A_VERB: usize = 16;
/// Before a name. More are likelier a clause whose verb the lexicon lacks.
const MOST_ATTRIBUTES: usize = 3;

/// What makes a claim's reading a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// A negation before the verb may bear on it.
    Negation,
    /// The name may be another verb's object, or the subject.
    Object,
    /// It may tell what the code does when it runs.
    Behaviour,
}

/// `before` is all of the sentence that precedes the verb.
pub(super) fn of_verb(before: &[Token]) -> Option<Doubt> {
    let starts_afresh = |word: &&Token| word.is_mark(";:—") || word.is(C::Subordinator | C::Writer | C::Then);
    let spoken = before.iter().rev().filter(|word| !word.aside).take(REACH_OF_A_NEGATION);
    let mut reach = spoken.take_while(|word| !starts_afresh(word));
    reach.any(|word| word.is(C::Negation | C::Absence) && !word.is(C::Without)).then_some(Doubt::Negation)
}

/// `phrase` is the deed's object.
pub(super) fn of_object(report: &Report, deed: &Deed, phrase: &Phrase) -> Option<Doubt> {
    let name = match &deed.object {
        Object::Named(name) => Some(name),
        _ => None,
    };
    let position = |text: &str| report.object.iter().position(|word| word.text == text);
    let at = name.or(deed.places.first()).and_then(|name| position(&name.text))?;
    // A list of names may be of any length.
    let distance = report.object[..at].iter().filter(|word| !word.is_name() && !word.is_joint()).count();
    if distance > REACH_OF_A_VERB {
        return Some(Doubt::Object);
    }
    // "The `samba` settings" and "the `a.yml` variables" are of the thing named, and are not that thing.
    let mut head = report.object[at + 1..]
        .iter()
        .take(2)
        .take_while(|word| word.kind == TokenKind::Word && !word.is(FUNCTION_WORDS));
    let is_alone = !report.object.before(at).is_joint();
    // So are "WebSocket handlers", whatever the noun, where the name is not even set as code.
    let is_bare = report.object[at].kind != TokenKind::Code && name.is_some_and(|it| !paths::looks_like_file(&it.path));
    let are_its = |word: &&Token| (word.is(C::Member) && word.is(C::Plural)) || (is_bare && word.text.ends_with('s'));
    if is_alone && head.any(are_its) {
        return Some(Doubt::Object);
    }
    let name = name?;
    let is_known = |word: &&&Token| {
        word.is(C::Determiner | C::Sort | C::New | C::Dead | C::Called | C::Adverb)
            || word.is(C::File | C::Definition | C::Member | C::Flag | C::Dependency)
            || word.number().is_some()
            || word.kind != TokenKind::Word
    };
    let attributes = phrase.words.iter().take_while(|word| !is_name(word)).filter(|word| !is_known(word)).count();
    // "Dropped the cache and repinned `a.lock`".
    let may_have_own_verb = phrase.is_conjunct() && !phrase.has_determiner();
    // "Removed a redundant `flush()`" leaves the others.
    let may_be_one_use =
        deed.action == Action::Remove && name.noun == Noun::Unsaid && !paths::looks_like_file(&name.path);
    if attributes > if may_have_own_verb || may_be_one_use { 0 } else { MOST_ATTRIBUTES } {
        return Some(Doubt::Object);
    }
    // "Delete `a.lock` on exit", "writes `a.json` if it is missing".
    let has_occasion = report.object.at(at + 1).is(C::When | C::If | C::On | C::At | C::Before | C::After);
    (has_occasion && !report.verb.has(C::Past) && paths::looks_like_file(&name.path)).then_some(Doubt::Behaviour)
}

/// Where an object may precede its verb, so may the subject, and a passive in the present tells what happens.
pub(super) fn of_fronted(before: &[Token], after: &[Token]) -> Option<Doubt> {
    let mut rest = after.iter().filter(|word| !word.aside).take_while(|it| !it.is_joint() && !it.is_mark(".;:—"));
    match () {
        () if rest.any(|word| word.kind == TokenKind::Number) => Some(Doubt::Object),
        () if before.has(C::Habitual) => Some(Doubt::Behaviour),
        () => None,
    }
}
