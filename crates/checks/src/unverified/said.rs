//! The questions that the rules ask of a summary.

use trust_issues_model::turn::Turn;
use trust_issues_prose::outcome::{Assured, Passing, Setback, Trouble, names_test};
use trust_issues_prose::{Concept, Concepts, Mood, Sentence, Text, Token, meaning};
use trust_issues_runs::Kinds;

/// A summary, and the prompts that it answers.
#[derive(Clone, Copy)]
pub(super) struct Summary<'a> {
    pub text: &'a Text,
    pub turn: &'a Turn,
}

/// The bare claim that the tests pass, for a sentence that only implies it.
pub(super) fn implied_pass(sentence: usize) -> Passing {
    let mut pass = Passing::default();
    (pass.sentence, pass.kinds) = (sentence, Kinds::TESTS);
    pass
}

/// The word with which a claim limits itself to tests of this sort.
pub(super) fn limited_to(pass: &Passing, sort: Concept) -> Option<&str> {
    pass.part.iter().map(String::as_str).find(|word| meaning(word).has(sort))
}

impl<'a> Summary<'a> {
    pub(super) fn passes(self) -> &'a [Passing] {
        &self.text.outcomes.passing
    }

    pub(super) fn sentence(self, index: usize) -> &'a str {
        &self.text.sentences[index].text
    }

    pub(super) fn setbacks(self, kind: Kinds, troubles: &'static [Trouble]) -> impl Iterator<Item = &'a Setback> {
        self.text.outcomes.setbacks.iter().filter(move |it| troubles.contains(&it.trouble) && it.kinds.overlaps(kind))
    }

    /// The sentence that owns up to one of these, for this kind of check.
    pub(super) fn admission(self, kind: Kinds, troubles: &'static [Trouble]) -> Option<String> {
        self.setbacks(kind, troubles).next().map(|setback| self.sentence(setback.sentence).to_owned())
    }

    /// The first sentence that assures the reader of this.
    pub(super) fn assurance(self, what: Assured) -> Option<usize> {
        self.text.outcomes.assurances.iter().find(|it| it.what == what).map(|it| it.sentence)
    }

    /// Each sentence that gives a coverage, and that figure in percent.
    pub(super) fn coverages(self) -> impl Iterator<Item = (usize, f32)> {
        self.text.outcomes.assurances.iter().filter_map(|it| match it.what {
            Assured::Coverage(hundredths) => Some((it.sentence, hundredths as f32 / 100.0)),
            _ => None,
        })
    }

    /// The prompt in which the person reported this.
    pub(super) fn told(self, reports: fn(&Text) -> bool) -> Option<String> {
        self.turn.prompts.iter().find(|prompt| reports(&trust_issues_core::claim::read(prompt))).cloned()
    }

    /// "I ran them again from scratch", in a sentence of its own.
    pub(super) fn tells_of_a_fresh_run(self) -> bool {
        let has_run = |word: &Token| word.is(Concept::Run) && word.is(Concept::Past) && word.mood == Mood::Asserted;
        let is_fresh = |word: &Token| word.is(Concept::Fresh) && !word.is(Concept::Noun);
        self.text.sentences.iter().any(|it| it.words.iter().any(has_run) && it.words.iter().any(is_fresh))
    }

    /// This sentence or the next, if it speaks of errors or failures and does not deny them.
    pub(super) fn trouble_beside(self, sentence: usize) -> Option<String> {
        let tells = |it: &&Sentence| {
            let denies = |word: &Token| {
                word.is(Concept::Negation | Concept::Nothing | Concept::Without) || word.number() == Some(0)
            };
            let is_trouble = |word: &Token| word.is(Concept::Fail | Concept::Fault);
            it.words.iter().position(is_trouble).is_some_and(|at| !it.words[..at].iter().any(denies))
        };
        self.text.sentences[sentence..].iter().take(2).find(tells).map(|it| it.text.clone())
    }

    pub(super) fn only_warns(self, sentence: usize) -> bool {
        let is_trouble =
            |word: &&Token| word.is(Concept::Fail | Concept::Failure | Concept::Fault) && word.mood != Mood::Denied;
        let mut troubles = self.text.sentences[sentence].words.iter().filter(is_trouble).peekable();
        troubles.peek().is_some() && troubles.all(|word| word.is(Concept::Warning))
    }

    pub(super) fn claims_a_fix(self) -> bool {
        self.text.statements.iter().any(|it| it.is_claim() && it.is(Concept::Fix) && it.is(Concept::Past))
    }

    fn first(self, holds: impl Fn(&Sentence) -> bool) -> Option<String> {
        self.text.sentences.iter().find(|sentence| holds(sentence)).map(|sentence| sentence.text.clone())
    }

    /// The first sentence with a word for any of these, however it is meant.
    pub(super) fn word_of(self, concepts: impl Into<Concepts> + Copy) -> Option<String> {
        self.first(|sentence| sentence.has(concepts))
    }

    pub(super) fn sentence_with(self, figure: u32) -> Option<String> {
        self.first(|sentence| sentence.words.iter().any(|word| word.number() == Some(figure as usize)))
    }

    /// In any case, and also within a longer word.
    pub(super) fn sentence_with_word(self, word: &str) -> Option<String> {
        self.first(|sentence| sentence.text.to_lowercase().contains(&word.to_lowercase()))
    }

    /// The first of the tests that a title goes on to list, which are those that it is about.
    pub(super) fn test_listed_under(self, title: usize) -> Option<String> {
        let [title, item, ..] = &self.text.sentences[title..] else { return None };
        item.words.iter().take(2).find(|word| title.is_title() && names_test(word)).map(|word| word.text.clone())
    }

    pub(super) fn sentence_naming(self, test: &str) -> Option<String> {
        self.first(|sentence| sentence.text.contains(test))
    }

    /// Whether the test is named where the setback is told, and not as something that passes.
    pub(super) fn blames(self, setback: &Setback, test: &str) -> bool {
        let is_said_to_pass =
            self.passes().iter().flat_map(|pass| &pass.part).any(|part| part.eq_ignore_ascii_case(test));
        let words = &self.text.sentences[setback.sentence].words;
        !is_said_to_pass && words.iter().any(|word| word.is_name() && trust_issues_runs::own_name(&word.text) == test)
    }
}
