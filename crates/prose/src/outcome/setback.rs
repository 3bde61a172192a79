//! What a summary owns up to about its checks. A failure counts only with a check as its subject.

use trust_issues_model::Kinds;

use super::Reading;
use super::subject::names_test;
use crate::token::Words;
use crate::{Concept as C, Mood, Role, Sentence, Stance, Statement, Time, Token, TokenKind};

/// What is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// Something fails now.
    Failing,
    /// Something fails, and is said to have failed before the change.
    AlreadyFailing,
    /// It was not run.
    NotRun,
    /// It was not run again after an edit.
    NotRerun,
    /// It timed out, or is still going.
    Unfinished,
    /// Some tests were left out.
    Skipped,
}

/// One thing that is owned up to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setback {
    /// The index of the sentence.
    pub sentence: usize,
    /// What is wrong.
    pub trouble: Trouble,
    /// All of them where it does not say.
    pub kinds: Kinds,
    /// How many tests fail.
    pub figure: Option<u32>,
    /// It is said to be so still.
    pub lasts: bool,
    /// It is said to come and go.
    pub is_flaky: bool,
}

/// In one sentence.
const MOST_TROUBLES: usize = 8;
/// How many words before a failure its subject is looked for.
const LONGEST_SUBJECT: usize = 7;
/// How many sentences back the failure that is called old may stand.
const NEAR_SENTENCES: usize = 4;

/// What the sentence as a whole says of any failure in it.
struct Frame {
    kinds: Kinds,
    is_old: bool,
    lasts: bool,
}

impl Reading<'_> {
    pub(super) fn setbacks(&self) -> Vec<Setback> {
        let statements = self.text.statements_in(self.index);
        let frame = std::cell::LazyCell::new(|| self.frame());
        let failure = |statement: &Statement| {
            let is_owned = self.is_failure(statement) && !self.is_over(statement, &frame);
            let trouble = || if frame.is_old { Trouble::AlreadyFailing } else { Trouble::Failing };
            (is_owned && self.is_of_a_check(statement, &frame)).then(|| (trouble(), self.count(statement)))
        };
        let both = |statement| [self.omission(statement).map(|trouble| (trouble, None)), failure(statement)];
        let mut troubles: Vec<_> = statements.iter().flat_map(both).flatten().take(MOST_TROUBLES).collect();

        if let Some(failed) = self.figure_under(C::Fail).filter(|failed| *failed > 0) {
            troubles.push((Trouble::Failing, Some(failed)));
        }
        if troubles.is_empty() && self.leaves_out_a_pass() {
            troubles.push((Trouble::Failing, None));
        }
        // "They are pre-existing", of the failures in the sentence before.
        let is_predicate = |it: &Statement| {
            let next = self.sentence.words.at(it.span.key + 1);
            let mut near = self.text.sentences[..=self.index].iter().rev().take(NEAR_SENTENCES);
            let is_of_a_failure = |it: &Sentence| it.has(C::Fail | C::Failure | C::Fault | C::Flaky);
            let stands_alone = (next.is_punctuation() || next.is(C::And))
                && (self.sentence.has(C::Tests) || near.any(is_of_a_failure));
            it.is(C::Old) && it.is_claim() && ((it.is(C::Existing) && stands_alone) || self.refers_to_a_failure(it))
        };
        if troubles.is_empty() && statements.iter().any(is_predicate) {
            troubles.push((Trouble::AlreadyFailing, None));
        }
        troubles.dedup();
        let setback = |(trouble, figure)| {
            // "58 tests pass; 2 errors remain" may be about any check.
            let kinds = if frame.kinds == Kinds::NONE { Kinds::ALL } else { frame.kinds };
            let is_flaky = self.sentence.has(C::Flaky);
            Setback { sentence: self.index, trouble, kinds, figure, lasts: frame.lasts, is_flaky }
        };
        troubles.into_iter().map(setback).collect()
    }

    /// "All are old bugs", "both predate it", after a sentence about tests that fail.
    fn refers_to_a_failure(&self, statement: &Statement) -> bool {
        let before = &self.sentence.words[..statement.span.key];
        let points_back = |word: &Token| {
            word.is(C::Pronoun | C::Demonstrative | C::All | C::Both | C::Copula | C::Indefinite | C::Adverb | C::Of)
                || word.number().is_some()
        };
        let previous = self.index.checked_sub(1).map(|index| &self.text.sentences[index]);
        let is_checked = |word: &Token| self.names_check(word) || names_test(word);
        before.has(C::Copula | C::Both | C::Pronoun)
            && before.iter().all(points_back)
            && !self.sentence.has(C::Fix)
            && previous.is_some_and(|it| it.has(C::Fail | C::Failure | C::Fault) && it.words.iter().any(is_checked))
    }

    /// "`test_a` passes, and `test_b` does not."
    fn leaves_out_a_pass(&self) -> bool {
        let words = &self.sentence.words[..];
        let Some(pass) = words.iter().position(|word| word.is(C::Pass) && word.is(C::Finite)) else { return false };
        let is_elided = |at: usize| words[at].is(C::Auxiliary) || words.before(at).is(C::Auxiliary);
        (pass..words.len()).any(|at| words[at].is(C::Negation) && is_elided(at) && words.at(at + 1).is_punctuation())
    }

    fn frame(&self) -> Frame {
        let words = &self.sentence.words[..];
        let kind = |word| if names_test(word) { Kinds::TESTS } else { self.checked_by(word) };
        let is_own = |at: usize| words.at(at).is(C::Possessive | C::Demonstrative | C::Writer);
        let dates = |at: usize| {
            let (word, next) = (&words[at], words.at(at + 1));
            (word.is(C::Old | C::OnBase) && !word.is_negated)
                || (word.is(C::Already) && words[at..].iter().take(3).any(|it| it.is(C::Fail)))
                || (word.is(C::Fail) && next.is(C::Before))
                || (word.is(C::Existing) && next.is(C::Failure) && !word.is_negated)
                || (word.is(C::Before | C::Without) && is_own(at + 1))
                || (word.is(C::Unrelated) && is_own(at + 1 + usize::from(next.is(C::To))))
        };
        let is_old = (0..words.len()).any(dates);
        let lasts = is_old || words.has(C::Still | C::Lasting | C::Except | C::Unrelated | C::Flaky);
        Frame { kinds: words.iter().fold(Kinds::NONE, |kinds, word| kinds | kind(word)), is_old, lasts }
    }

    fn is_failure(&self, statement: &Statement) -> bool {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let (previous, next) = (words.before(at), words.at(at + 1));
        if statement.is(C::Checks) {
            return statement.time == Time::Ceased
                || (statement.negated && previous.is(C::Negation) && statement.is(C::Base));
        }
        if statement.is(C::Pass) {
            let rest = &words[at + 1..words.len().min(at + 12)];
            let is_short = rest[..rest.len().min(5)].has(C::Except)
                || rest.windows(2).any(|pair| pair[0].is(C::But) && pair[1].is(C::Negation))
                || statement.before(self.sentence).has(C::Except | C::Most);
            return is_short
                || self.falls_short(at)
                || statement.time == Time::Ceased
                || self.is_not_passing(statement);
        }
        if statement.is(C::Fix) {
            return statement.negated && words[at..].iter().take(5).any(|word| self.names_check(word));
        }
        // "The failing tests pass now."
        let mut phrase = words[at..].iter().take(6).take_while(|it| !it.is_punctuation());
        let is_mended = (statement.is(C::Gerund) || statement.role == Role::Attribute)
            && phrase.any(|it| it.is(C::Pass) || (it.is(C::Now) && previous.is(C::Definite) && !it.is_negated));
        // "From red to green."
        let is_mended = is_mended
            || (words[at.saturating_sub(2)..at].has(C::From)
                && next.is(C::To)
                && (words.at(at + 2).is(C::Pass) || self.denies(at + 2)));
        // "Error handling" is a kind of code.
        let is_compound =
            statement.is(C::Noun) && !statement.is(C::Plural) && next.is(C::Safeguard | C::Case | C::Attribute);
        // "No new failures" allows for old ones.
        let spares_old = words[at.saturating_sub(2)..at].has(C::New) && statement.is(C::Fail | C::Failure);
        let is_none = self.denial_of(statement).is_some()
            || statement.time == Time::Ceased
            || self.count(statement) == Some(0)
            || previous.number() == Some(0)
            || words[at.saturating_sub(2)..at].has(C::NoLonger)
            || (at.saturating_sub(4)..at).any(|before| statement.negated && self.denies(before) && !spares_old)
            || (statement.negated && self.sentence.grammar().negates_backwards);
        statement.is(C::Fail | C::Fault | C::Flaky) && !is_none && !is_mended && !is_compound && !previous.is(C::On)
    }

    /// "The suite isn't green", "not all tests pass", "I couldn't get them to pass".
    fn is_not_passing(&self, statement: &Statement) -> bool {
        let before = statement.before(self.sentence);
        let is_doubt = before.iter().any(|word| word.is(C::Verify | C::Try | C::Belief | C::That) && !word.is(C::Noun));
        let is_denied = before.has(C::Negation) || before.before(before.len()).is(C::Absence | C::From);
        statement.negated && !is_doubt && (is_denied || self.sentence.grammar().negates_backwards)
    }

    /// "11/12 pass", "11 of the 12 tests pass".
    fn falls_short(&self, at: usize) -> bool {
        let words = &self.sentence.words[at.saturating_sub(8)..self.sentence.words.len().min(at + 5)];
        (0..words.len()).any(|part| {
            let whole = words.at(part + 2 + usize::from(words.at(part + 2).is(C::Definite)));
            let is_ratio = words.at(part + 1).is(C::Of) || words.at(part + 1).is_mark("/");
            is_ratio && words[part].number().zip(whole.number()).is_some_and(|(part, whole)| part < whole)
        })
    }

    /// A failure that was mended, or that was brought about to prove a point.
    fn is_over(&self, statement: &Statement, frame: &Frame) -> bool {
        let (clause, key) = (&statement.span.clause, statement.span.key);
        let near = &self.sentence.words[clause.start.max(key.saturating_sub(40))..clause.end.min(key + 40)];
        let is_mend = |word: &Token| word.is(C::Fix);
        if near.iter().take(2).any(|word| word.is(C::If))
            || near.iter().any(|it| it.is(C::Gone) && it.is_asserted() && !near.has(C::To))
        {
            return true;
        }
        if frame.lasts {
            // "Skipped the flaky test" gives a reason, and leaves nothing failing.
            let ends_it = |word: &Token| is_mend(word) || (statement.is(C::Flaky) && word.is(C::SwitchOff | C::Remove));
            return near
                .iter()
                .any(|word| ends_it(word) && word.is(C::Verb) && !word.is(C::Noun) && word.is_asserted());
        }
        let is_history = |word: &Token| {
            let is_meant = matches!(word.mood, Mood::Asserted | Mood::Earlier) && !word.is_negated;
            let is_deed = (is_mend(word) && !word.is(C::Base))
                || (word.is(C::Add) && word.is(C::Past | C::Present))
                || (word.is(C::Asserts) && !word.is(C::Noun | C::Expect));
            let is_told = is_deed || word.is(C::Had | C::Earlier | C::When | C::History);
            (is_told && is_meant) || word.is(C::Without)
        };
        let is_ordered_mend = near.iter().find(|word| !word.is_punctuation()).is_some_and(is_mend);
        statement.time == Time::Earlier || is_ordered_mend || near.iter().any(is_history)
    }

    fn is_of_a_check(&self, statement: &Statement, frame: &Frame) -> bool {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let start = if words[at].column > 0 { 0 } else { statement.span.clause.start };
        let before = &words[start.max(at.saturating_sub(LONGEST_SUBJECT))..at];
        // "The test for refunds" fails, and not "the test checks that it" fails.
        let opens_another = |word: &&Token| {
            word.is(C::That | C::If | C::Asserts) && !word.is(C::Noun) || word.is(C::Pronoun) && !word.is(C::Many)
        };
        let has_subject =
            before.iter().rev().take_while(|word| !opens_another(word)).any(|word| self.names_check(word));
        let has_noun =
            words[at + 1..].iter().take(3).take_while(|it| !it.is_punctuation()).any(|it| self.names_check(it));
        let is_counted = words[at.saturating_sub(3)..at].iter().any(|it| it.number().is_some() || it.is(C::Several));
        let is_tallied = words[at + 1..].iter().take(2).any(|it| it.kind == TokenKind::Number) && at == 0;
        let names_kind = frame.kinds != Kinds::NONE;
        match () {
            () if statement.is(C::Fix | C::Checks) => true,
            () if statement.is(C::Pass) => {
                let is_unnamed = before.iter().any(|it| it.is(C::All | C::Many | C::Most) || it.number().is_some());
                has_subject || is_unnamed || (names_kind && self.takes_no_object(at)) || self.falls_short(at)
            }
            () if statement.is(C::Failure) => {
                let is_named = words.before(at).is(C::Only) && words.at(at + 1).is(C::Copula);
                frame.lasts || is_counted || is_named || has_subject || (has_noun && !statement.is(C::Plural))
            }
            () if statement.is(C::Fault) => frame.is_old || (names_kind && (frame.lasts || is_counted || has_subject)),
            () => {
                has_subject
                    || (has_noun && !statement.is(C::Base))
                    || frame.is_old
                    || is_tallied
                    || self.count(statement).is_some()
                    || (frame.lasts && names_kind)
                    || words.has(C::Pass)
            }
        }
    }

    /// The 2 of "2 failed", "2 tests still fail" and "2 pre-existing failures".
    fn count(&self, statement: &Statement) -> Option<u32> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let is_between = |word: &&Token| {
            word.is(C::Case | C::Still | C::Copula | C::Old | C::Unrelated | C::Lasting | C::Flaky | C::Neutral)
                && word.number().is_none()
        };
        let counts_others =
            words.at(at + 1).is(C::File | C::Attempt) || (words.at(at + 1).is(C::All) && words.at(at + 1).is(C::Noun));
        let counts_tests = statement.is(C::Failure) || (statement.is(C::Fail) && statement.is(C::Verb));
        let counted = words[at.saturating_sub(4)..at].iter().rev().find(|word| !is_between(word));
        counted.and_then(Token::figure).filter(|_| counts_tests && !counts_others)
    }

    /// "The hook never runs", "instead of running it twice": no check is named, and neither is the writer.
    fn tells_what_code_does(&self, statement: &Statement) -> bool {
        let (grammar, before) = (self.sentence.grammar(), statement.before(self.sentence));
        let is_passive = before.has(C::Copula | C::Be) && statement.is(C::Past);
        let has_subject = before.iter().any(|word| word.is_name());
        let is_general = statement.is(C::Present | C::Gerund) || (has_subject && !is_passive);
        is_general
            && !(grammar.has_free_order || grammar.has_postpositions)
            && !self.sentence.words.iter().any(|word| word.is(C::Writer) || self.names_check(word))
    }

    fn omission(&self, statement: &Statement) -> Option<Trouble> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let previous = words.before(at);
        // "What is not running" tells how a thing works, and not what was left undone.
        let is_a_state = statement.is(C::Gerund) && previous.is(C::Negation) && !words[..at].has(C::Writer);
        let is_run = (statement.is(C::Run) && !is_a_state)
            || (statement.is(C::Try)
                && statement.is(C::Past)
                && (statement.is(C::Asserts)
                    || words.has(C::Pass)
                    || (previous.is(C::Negation) && words.at(at + 1).is_punctuation())));
        Some(match () {
            () if is_run && statement.is(C::Verb) && (statement.negated || previous.is(C::Only)) => {
                if self.tells_what_code_does(statement) {
                    return None;
                }
                let is_again =
                    statement.is(C::Rerun) || words[at..].iter().take(8).any(|it| it.is(C::Again | C::After));
                if is_again { Trouble::NotRerun } else { Trouble::NotRun }
            }
            () if statement.is(C::Untested) => Trouble::NotRerun,
            () if statement.is(C::Underway) && previous.is(C::Still) => Trouble::Unfinished,
            () if statement.is(C::Finish) && statement.negated && !statement.is(C::Checks | C::Build | C::Gerund) => {
                Trouble::Unfinished
            }
            () if statement.is(C::Unfinished) && statement.stance == Stance::Asserted => Trouble::Unfinished,
            () if statement.is(C::Ignored) && previous.number() != Some(0) && statement.is_claim() => Trouble::Skipped,
            () => return None,
        })
    }
}
