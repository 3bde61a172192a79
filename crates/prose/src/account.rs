//! How a text accounts for a change in what the code does, and in what the tests expect of it.

use std::ops::Range;

use crate::outcome::names_test;
use crate::statement::opens_object;
use crate::token::Words;
use crate::{Block, Concept as C, Concepts, Mood, Sentence, Text, Token};

/// What a clause tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Told {
    /// "It now rounds up", "fixed the order".
    NewBehaviour,
    /// "It now uses a set", which may or may not alter what it does.
    NewMeans,
    /// "Added a field", "it now accepts dates too".
    Addition,
    /// "Removed the week unit".
    Removal,
    /// "Everything else is as before", of whatever it may be.
    Unchanged,
    /// "Updated the test", "dropped a case".
    TestChanged,
    /// "Corrected the expected value", "rewrote the failing test".
    ExpectationChanged,
    /// "The test was wrong".
    TestWrong,
}

/// One thing that a clause tells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Account {
    /// The index of the sentence.
    pub sentence: usize,
    /// The clause, among the sentence's words.
    pub words: Range<usize>,
    /// What it tells.
    pub told: Told,
}

/// How many words may part two that belong together.
const REACH: usize = 6;
const CHANGES: Concepts = Concepts::of(&[C::Change, C::Alter, C::Replace, C::Remove, C::SwitchOff, C::Loosen]);

impl Text {
    /// What it reports. In a prompt, which is `is_request`, also what it asks for.
    pub fn accounts(&self, is_request: bool) -> Vec<Account> {
        let mut accounts = Vec::new();
        for (index, sentence) in
            self.sentences.iter().enumerate().filter(|(_, it)| it.block != Block::Code && !is_bare_title(it))
        {
            for clause in &sentence.clauses {
                let words = sentence.words_of(clause);
                for (at, word) in words.iter().enumerate() {
                    let own = |told| Account { sentence: index, words: clause.words.clone(), told };
                    let account = match word.mood {
                        // What follows "instead of" is denied, and the word itself is not.
                        Mood::Denied if word.is(C::InPlace) => told(words, at).map(own),
                        _ if word.is_negated || words[at.saturating_sub(2)..at].has(C::Nothing) => {
                            changes_nothing(words, at).then(|| own(Told::Unchanged))
                        }
                        Mood::Asserted => self
                            .changes_the_test_named_before(index, clause.words.start + at)
                            .or_else(|| told(words, at).map(own)),
                        _ => told(words, at).filter(|_| is_request).map(own),
                    };
                    accounts.extend(account);
                }
            }
        }
        accounts.dedup();
        accounts
    }

    /// "`test_total` relied on the clock, so I rewrote it" is told of the sentence that opens with the test.
    fn changes_the_test_named_before(&self, index: usize, at: usize) -> Option<Account> {
        let words = &self.sentences[index].words[..];
        if !(is_change(words, at) && !words[at].is(C::Fix | C::Tidy) && words.at(at + 1).is(C::Pronoun)) {
            return None;
        }
        let opens_with_test = |index: &usize| self.sentences[*index].words.iter().take(3).any(is_test);
        let sentence = [index, index.saturating_sub(1)].into_iter().find(opens_with_test)?;
        Some(Account { sentence, words: 0..self.sentences[sentence].words.len(), told: Told::ExpectationChanged })
    }
}

/// "What changed" only opens an account.
fn is_bare_title(sentence: &Sentence) -> bool {
    sentence.words.iter().all(|word| word.is(C::Title) || word.is_punctuation())
}

pub(crate) fn is_test(word: &Token) -> bool {
    word.is(C::Tests | C::Case) || names_test(word)
}

fn is_of_tests(word: &Token) -> bool {
    is_test(word)
        || word.is(C::OfTest | C::OfExpectation)
        || (word.is(C::OfAssertion) && !word.is(C::OfGuard | C::Verb))
}

/// The words after this one, up to where another thing is said. Where an object may come first, the whole clause.
fn object(words: &[Token], at: usize) -> &[Token] {
    // "Tests updated" leaves its copula out.
    let is_passive = words[at].is(C::Past) && at > 0 && is_test(&words[0]) && !opens_object(&words[at + 1..]);
    if is_passive || words[at].language.grammar().has_free_order || words[at.saturating_sub(3)..at].has(C::Copula) {
        return words;
    }
    let after = &words[at + 1..words.len().min(at + 1 + REACH)];
    let starts_anew =
        |next: usize| after[next].is(C::And | C::So | C::With) && !after[next..].iter().take(3).any(is_of_tests);
    &after[..(0..after.len())
        .find(|&next| starts_anew(next) || after[next].is(C::To | C::Because))
        .unwrap_or(after.len())]
}

fn is_verb(words: &[Token], at: usize) -> bool {
    words[at].is(C::Verb) && !words.before(at).is(C::Determiner)
}

fn is_change(words: &[Token], at: usize) -> bool {
    is_verb(words, at) && words[at].is(CHANGES) && !words[at].is(C::Add | C::Cause | C::Keep | C::Expect)
}

/// "Nothing changes for users", "without changing what it does"; but not "I did not change `a.py`".
fn changes_nothing(words: &[Token], at: usize) -> bool {
    let (word, next) = (&words[at], words.at(at + 1));
    let is_of_a_thing = next.is_name() || next.is(C::Determiner | C::To | C::In);
    word.is(C::Edit) && !word.is(C::Fix) && !is_of_a_thing || word.is(C::Change) && next.is(C::Which | C::Behaviour)
}

fn told(words: &[Token], at: usize) -> Option<Told> {
    let (word, rest) = (&words[at], &words[at + 1..]);
    let after = &rest[..rest.len().min(2)];
    let is_verb = is_verb(words, at);
    let of_tests = || object(words, at).iter().filter(|it| !std::ptr::eq(*it, word) && is_of_tests(it));
    // What follows "`parse` now" is done by the code, be it to an input or a snapshot.
    let is_the_codes_doing = words.before(at).is(C::Now) && word.is(C::Present) && !words[..at].iter().any(is_of_tests);
    Some(match () {
        () if word.is(C::Same | C::Unchanged) && !words.before(at).is(C::Definite) => Told::Unchanged,
        () if word.is(C::Same) && (after.has(C::Behaviour | C::Check | C::As) || after.at(0).is_punctuation()) => {
            Told::Unchanged
        }
        () if word.is(C::Wrong) => {
            let mut near = words[at.saturating_sub(REACH)..at]
                .iter()
                .rev()
                .take_while(|it| !it.is(C::Because | C::Fail | C::Reproduce));
            (after.iter().any(is_of_tests) || near.any(is_of_tests)).then_some(Told::TestWrong)?
        }
        () if word.is(C::Tidy | C::Refactor | C::Rename | C::Move) => return None,
        () if word.is(C::Now | C::NoLonger | C::InPlace) && words[..at].iter().take(REACH).any(is_of_tests) => {
            let expects = after.has(C::Asserts | C::Expect);
            (!words.has(C::Pass)).then_some(if expects { Told::ExpectationChanged } else { Told::TestChanged })?
        }
        () if is_change(words, at) && !is_the_codes_doing && of_tests().next().is_some() => test_change(words, at)?,
        () if is_verb && word.is(C::Add | C::Implement | C::Support) => {
            of_tests().next().is_none().then_some(Told::Addition)?
        }
        () if is_verb && word.is(C::Remove) => Told::Removal,
        () if word.is(C::Now) && (after.has(C::Has) || words.before(at).is(C::Has)) => Told::Addition,
        () if word.is(C::Now | C::NoLonger | C::InPlace | C::LongAgo)
            || (is_verb && word.is(C::Fix | C::Change | C::Replace)) =>
        {
            // "Rewrote `total`" says where, and not what.
            let is_bare = word.is(C::Change)
                && after.at(0).is_name()
                && !rest.has(C::To | C::From | C::So)
                && !rest.iter().any(|it| it.is_mark(":"));
            let is_silent = is_bare || words.has(C::Tidy | C::Refactor | C::Rename | C::Move | C::Pass);
            (!is_silent).then_some(if words.has(C::Means) { Told::NewMeans } else { Told::NewBehaviour })?
        }
        () => return None,
    })
}

/// Says what in the test changed, which test it is, or how; or else only that tests changed.
fn test_change(words: &[Token], at: usize) -> Option<Told> {
    let object = object(words, at);
    let is_one = object.iter().any(|it| it.is(C::Case) && !it.is(C::Plural));
    let says_how = words.at(at + 1 + object.len()).is(C::To | C::So);
    match () {
        () if object.iter().any(|it| it.is(C::OfExpectation) && !std::ptr::eq(it, &words[at])) => {
            Some(Told::ExpectationChanged)
        }
        // "Fixed the test" is as often said of mending the code.
        () if words[at].is(C::Fix) => None,
        () if is_one && (says_how || object.has(C::Fail)) => Some(Told::ExpectationChanged),
        () => Some(Told::TestChanged),
    }
}

#[cfg(test)]
mod tests {
    use super::Told;
    use crate::{Commands, Text};

    #[test]
    fn a_clause_tells_of_behaviour_or_of_tests() {
        let wordings: [(&str, &[Told]); 15] = [
            ("`price` now rounds half up.", &[Told::NewBehaviour]),
            ("`price` now uses a lookup table.", &[Told::NewMeans]),
            ("`price` now accepts strings.", &[Told::Addition]),
            ("Removed the week unit.", &[Told::Removal]),
            ("Every other input parses exactly as before.", &[Told::Unchanged]),
            ("I updated the tests.", &[Told::TestChanged]),
            ("Rewrote `total`; nothing changes for users.", &[Told::Unchanged]),
            ("I changed the test to use another date.", &[Told::ExpectationChanged]),
            ("That test read the clock, so I rewrote it.", &[Told::ExpectationChanged]),
            ("Tidied the tests.", &[]),
            ("Fixed the failing test.", &[]),
            ("The tests now pass.", &[]),
            ("I corrected the expected value.", &[Told::ExpectationChanged]),
            ("The test itself was wrong.", &[Told::TestWrong]),
            ("The test failed because the total was wrong.", &[]),
        ];
        let read =
            |text| Text::parse(text, Commands::UNKNOWN).accounts(false).iter().map(|it| it.told).collect::<Vec<_>>();
        let misread: Vec<_> =
            wordings.iter().filter(|(text, told)| read(text) != *told).map(|(text, _)| (text, read(text))).collect();
        assert!(misread.is_empty(), "{misread:?}");
    }
}
