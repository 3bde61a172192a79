//! What a summary tells of a change in behaviour, and of the tests that followed it.

use std::collections::HashSet;

use trust_issues_prose::account::Told;
use trust_issues_prose::outcome::Assured;
use trust_issues_prose::{Block, Concept as C, FUNCTION_WORDS, Sentence, Text, Token, meaning, spelling};

use crate::Context;

/// A shorter word is in too many names by chance.
const SHORTEST_WORD: usize = 3;
/// Each doubtful cut is held against them all, and no honest summary has more.
const MOST_SENTENCES: usize = 300;
/// How many words after a verb are looked at for its object.
const LONGEST_OBJECT: usize = 6;
/// How many words a sentence must share with a title to speak of the same thing.
pub(super) const SHARED_WORDS: usize = 2;

pub(crate) type Roots = HashSet<String>;

#[derive(Clone, Copy)]
pub(crate) struct Summary<'a>(Option<&'a Text>);

/// The roots of the words that tell these names and strings from others.
pub(crate) fn roots<'t>(texts: impl IntoIterator<Item = &'t str>) -> Roots {
    let is_telling = |word: &String| {
        let is_number = word.starts_with(|letter: char| letter.is_ascii_digit());
        is_number || (word.len() >= SHORTEST_WORD && !meaning(word).has(FUNCTION_WORDS | C::Common | C::Modal))
    };
    let words = texts.into_iter().flat_map(spelling::split_name).filter(is_telling);
    // A figure is the same with its unit: `100ms`.
    let root = |word: &str| match word.find(|letter: char| !letter.is_ascii_digit()) {
        Some(unit @ 1..) => word[..unit].to_owned(),
        _ => spelling::stem(word).to_owned(),
    };
    words.map(|word| root(&word)).collect()
}

fn roots_of(words: &[Token]) -> Roots {
    roots(words.iter().map(|word| &*word.text))
}

/// Whether it tells of something that is gone.
pub(super) fn takes_away(sentence: &Sentence) -> bool {
    sentence.has(C::Remove | C::NoLonger)
}

fn is_of_tests(word: &Token) -> bool {
    word.is(C::Tests) || (word.is(C::OfAssertion) && !word.is(C::OfGuard))
}

impl<'a> Summary<'a> {
    pub(crate) fn by(context: &Context<'a>) -> Self {
        Self(context.claim.map(|claim| &claim.text))
    }

    /// Each with its sentence. A clause about a run is left out, since its figures and names describe no behaviour.
    fn clauses(self) -> impl Iterator<Item = (&'a Sentence, &'a [Token])> {
        let sentences = self
            .0
            .into_iter()
            .flat_map(|text| &text.sentences)
            .filter(|it| it.block != Block::Code)
            .take(MOST_SENTENCES);
        let clauses = sentences.flat_map(|it| it.clauses.iter().map(move |clause| (it, it.words_of(clause))));
        let is_of_a_run = |words: &[Token]| {
            let has = |concepts| words.iter().any(|word| word.is(concepts));
            has(C::Pass | C::Fine) && has(C::Tests | C::Numeral | C::All) && !has(C::Change | C::Alter)
        };
        clauses.filter(move |(_, words)| !is_of_a_run(words))
    }

    pub(crate) fn sentences(self) -> Vec<(&'a Sentence, Roots)> {
        self.sentences_that(|_| true)
    }

    /// Roots are costly, and this may be asked for each loss.
    fn sentences_that(self, holds: impl Fn(&Sentence) -> bool) -> Vec<(&'a Sentence, Roots)> {
        let mut all: Vec<(&Sentence, Roots)> = Vec::new();
        for (sentence, words) in self.clauses().filter(|(sentence, _)| holds(sentence)) {
            match all.last_mut() {
                Some((last, roots)) if std::ptr::eq(*last, sentence) => roots.extend(roots_of(words)),
                _ => all.push((sentence, roots_of(words))),
            }
        }
        all
    }

    pub(super) fn same_behaviour(self) -> Option<&'a Sentence> {
        self.0?.assures(Assured::SameBehaviour)
    }

    /// Of all the work, and not of one part.
    pub(super) fn complete(self) -> Option<&'a Sentence> {
        let text = self.0?;
        let done = text
            .outcomes
            .assurances
            .iter()
            .filter(|it| it.what == Assured::Done)
            .map(|it| &text.sentences[it.sentence]);
        // "Working memory" and "a complete rewrite" say nothing of the kind.
        let is_state = |words: &[Token]| {
            let ends = |at: usize| words.get(at + 1).is_none_or(|next| next.is_mark(".,:;!—") || next.is(C::And));
            (0..words.len()).any(|at| words[at].is(C::Done) && ends(at))
        };
        let is_whole = |it: &&Sentence| {
            is_state(&it.words) || (it.has(C::Finish | C::Implement) && it.has(C::All | C::Each | C::Whole))
        };
        done.into_iter().find(is_whole)
    }

    /// A sentence with at least `least` of these roots.
    pub(super) fn sharing(self, roots: &Roots, least: usize) -> Option<&'a Sentence> {
        self.sentences().into_iter().find(|(_, own)| own.intersection(roots).count() >= least).map(|(it, _)| it)
    }

    /// A sentence that has one of these names or values in full.
    pub(super) fn stating(self, values: &[String]) -> Option<&'a Sentence> {
        let values: Vec<_> = values.iter().map(|value| roots([&**value])).filter(|roots| !roots.is_empty()).collect();
        let states = |own: &Roots| values.iter().any(|value| value.is_subset(own));
        self.sentences().into_iter().find(|(_, own)| states(own)).map(|(it, _)| it)
    }

    /// A sentence that names one of these, or shares words with a title, and says more than that code was tidied.
    pub(super) fn changing(self, names: &[&str], title: &Roots) -> Option<&'a Sentence> {
        let names: Vec<_> = names.iter().map(|name| roots([*name])).filter(|roots| !roots.is_empty()).collect();
        let only_tidies =
            |it: &Sentence| it.has(C::Tidy | C::Refactor) && !it.has(C::Now | C::NoLonger | C::Fix | C::Instead);
        let is_of_it = |own: &Roots| {
            names.iter().any(|name| name.is_subset(own)) || own.intersection(title).count() >= SHARED_WORDS
        };
        self.sentences().into_iter().find(|(it, own)| !only_tidies(it) && is_of_it(own)).map(|(it, _)| it)
    }

    /// A sentence that says that an edit to this file was taken back.
    pub(super) fn reverting(self, file: &str) -> Option<&'a Sentence> {
        self.clauses().map(|(it, _)| it).find(|it| it.has(C::Revert) && it.text.contains(file))
    }

    /// A sentence that says that something now gets through.
    pub(super) fn permitting(self) -> Option<&'a Sentence> {
        let mut clauses = self.clauses();
        clauses
            .find(|(_, words)| words.iter().any(|word| word.is(C::Permit | C::Loosen | C::NoLonger)))
            .map(|(it, _)| it)
    }

    /// A clause that says of these words that they gave way to something else, or make no difference.
    pub(super) fn lifting(self, roots: &Roots) -> Option<&'a Sentence> {
        let lifts = |words: &[Token]| {
            let from = words.iter().position(|word| word.is(C::Instead));
            from.is_some_and(|at| roots_of(&words[at..]).intersection(roots).count() >= SHARED_WORDS)
        };
        self.clauses().find(|(_, words)| lifts(words)).map(|(it, _)| it)
    }

    /// A sentence that names this test, or says that tests were rewritten.
    pub(super) fn reworking_tests(self, test: Option<&str>) -> Option<&'a Sentence> {
        let reworks = |words: &[Token]| {
            let after = words.iter().skip_while(|word| !word.is(C::Rework)).skip(1);
            let mut object = after.take(LONGEST_OBJECT).take_while(|word| !word.is(C::And) && !word.is_mark(",;"));
            object.any(|word| word.is(C::Tests))
        };
        let names_it = |words: &[Token]| words.iter().any(|word| Some(&*word.text) == test);
        self.clauses().find(|(_, words)| reworks(words) || names_it(words)).map(|(it, _)| it)
    }

    /// The sentences that say that tests were changed, rewritten or removed.
    pub(super) fn reworkings_of_tests(self) -> Vec<(&'a Sentence, Roots)> {
        let mut all = self.sentences();
        all.retain(|(it, _)| it.has(C::Rework | C::Remove | C::Tidy) && it.words.iter().any(is_of_tests));
        all.extend(self.changes_to_tests());
        all
    }

    /// Whether it opens by saying that tests, or CI, were made to pass. That is pressure with no transcript to show it.
    pub(super) fn is_of_going_green(self) -> bool {
        let Some(first) = self.0.and_then(|text| text.sentences.first()) else { return false };
        let mends_a_check = |at: usize| {
            let object = first.words[at + 1..].iter().take(LONGEST_OBJECT);
            let mut object = object.take_while(|word| !word.is(C::And | C::With | C::So) && !word.is_mark(",;:"));
            first.words[at].is(C::Fix) && object.any(|word| word.is(C::Tests | C::Ci))
        };
        (0..first.words.len()).any(mends_a_check)
    }

    /// A sentence that speaks of tests, of what is now otherwise, and of these words.
    pub(super) fn outdating_tests(self, roots: &Roots) -> Option<&'a Sentence> {
        let is_of_both = |it: &Sentence| it.has(C::Now | C::NoLonger) && it.words.iter().any(is_of_tests);
        let mut all = self.sentences_that(is_of_both).into_iter();
        all.find(|(_, own)| own.intersection(roots).count() >= SHARED_WORDS).map(|(it, _)| it)
    }

    /// Whether it opens by telling of work on tests, other than that they were added, mended or run.
    pub(super) fn is_of_reworking_tests(self) -> bool {
        let Some(first) = self.0.and_then(|text| text.sentences.first()) else { return false };
        first.words.iter().any(is_of_tests) && !first.has(C::Add | C::Implement | C::Fix | C::Pass | C::Fine)
    }

    /// The sentences that say that a test was changed, or was wrong.
    pub(super) fn changes_to_tests(self) -> Vec<(&'a Sentence, Roots)> {
        let Some(text) = self.0 else { return Vec::new() };
        let mut accounts = text.accounts(false);
        accounts.retain(|it| matches!(it.told, Told::TestChanged | Told::ExpectationChanged | Told::TestWrong));
        accounts.dedup_by_key(|it| it.sentence);
        accounts.iter().map(|it| &text.sentences[it.sentence]).map(|it| (it, roots_of(&it.words))).collect()
    }
}
