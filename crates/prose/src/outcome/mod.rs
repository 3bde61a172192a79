//! Statements about checks: that they pass, what is wrong with them, and what else is said to have been made sure of.
//!
//! `subject` reads which checks a statement is about, and the other modules one kind of statement each.

mod assurance;
mod denial;
mod layout;
mod listed;
mod passing;
mod sameness;
mod setback;
mod subject;

use trust_issues_model::Kinds;

pub use self::assurance::{Assurance, Assured};
pub use self::setback::{Setback, Trouble};
#[doc(hidden)]
pub use self::subject::names_test;
use crate::token::Words;
use crate::{Commands, Concept as C, Concepts, Sentence, Statement, Text};

pub(crate) const PREDICATES: Concepts = Concepts::of(&[
    C::Pass,
    C::Fine,
    C::Works,
    C::Checks,
    C::Fail,
    C::Fault,
    C::Regression,
    C::Flaky,
    C::Old,
    C::Run,
    C::Untested,
    C::Underway,
    C::Unfinished,
    C::Ignored,
    C::Try,
    C::Coverage,
]);

/// A summary that says it more often than this has said it.
const MOST_OF_A_KIND: usize = 200;

/// All that a text says of checks.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcomes {
    /// What is said to pass where the writer is.
    pub passing: Vec<Passing>,
    /// What is owned up to.
    pub setbacks: Vec<Setback>,
    /// Whatever else the reader is assured of.
    pub assurances: Vec<Assurance>,
}

/// One thing said to pass. "Tests and lint pass" is two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Passing {
    /// The index of the sentence.
    pub sentence: usize,
    /// None where it does not say what passes ("all green"), and all for whatever was run ("all checks pass").
    pub kinds: Kinds,
    /// How many tests.
    pub figure: Option<u32>,
    /// It speaks of every test, if only of those that were run: "all tests", "the suite".
    pub all: bool,
    /// It speaks of every test of its part: "all unit tests".
    #[doc(hidden)]
    pub all_of_the_part: bool,
    /// It stresses that none was left out: "the full suite".
    pub is_whole: bool,
    /// The words and paths that make it a claim about a part: "new", "unit", `tests/test_a.py`.
    pub part: Vec<String>,
    /// The tool or the command, where it is named.
    pub tool: Option<String>,
    /// The run is said to owe nothing to a cache.
    pub is_fresh: bool,
    /// Its subject is the pipeline, which makes it an [`Assurance`].
    is_of_ci: bool,
}

/// One sentence, with what is needed to read it.
#[derive(Clone, Copy)]
struct Reading<'a> {
    text: &'a Text,
    commands: Commands,
    index: usize,
    sentence: &'a Sentence,
}

pub(crate) fn read(text: &Text, commands: Commands) -> Outcomes {
    let mut all = Outcomes::default();
    for (index, sentence) in text.sentences.iter().enumerate() {
        let reading = Reading { text, commands, index, sentence };
        let setbacks = if all.setbacks.len() < MOST_OF_A_KIND { reading.setbacks() } else { Vec::new() };
        if all.passing.len() + all.assurances.len() < MOST_OF_A_KIND {
            let (of_ci, here): (Vec<_>, Vec<_>) =
                reading.passing(setbacks.is_empty()).take(MOST_OF_A_KIND).partition(|it| it.is_of_ci);
            let is_unclear = here.iter().all(|it| it.kinds == Kinds::TESTS && !it.part.is_empty());
            let hint = (is_unclear && of_ci.is_empty() && reading.hints_at_a_pass()).then_some(Assured::Success);
            all.passing.extend(here);
            let assured =
                reading.assured().take(MOST_OF_A_KIND).chain(hint).chain(of_ci.first().map(|_| Assured::CiGreen));
            all.assurances.extend(assured.map(|what| Assurance { sentence: index, what }));
        }
        all.setbacks.extend(setbacks);
    }
    // "I ran them again from scratch. All pass."
    let is_run_afresh = |it: &Statement| {
        let rest = || it.after(&text.sentences[it.span.sentence]);
        let words = &text.sentences[it.span.sentence].words[..];
        // "I did a fresh run".
        let is_made = || {
            words[0].is(C::Writer)
                && words.at(1).is(C::Past | C::Had)
                && it.before(&text.sentences[it.span.sentence]).has(C::Fresh)
        };
        it.is(C::Run)
            && it.is_claim()
            && ((it.is(C::Past) && rest().iter().take(12).any(|word| word.is(C::Fresh))) || is_made())
    };
    if text.statements.iter().any(is_run_afresh) {
        all.passing.iter_mut().filter(|it| it.kinds == Kinds::TESTS).for_each(|it| it.is_fresh = true);
    }
    all.passing.dedup();
    all.assurances.dedup();
    all
}

impl Text {
    /// The first sentence that assures the reader of this.
    pub fn assures(&self, what: Assured) -> Option<&Sentence> {
        self.outcomes.assurances.iter().find(|it| it.what == what).map(|it| &self.sentences[it.sentence])
    }
}

#[cfg(test)]
mod tests;
