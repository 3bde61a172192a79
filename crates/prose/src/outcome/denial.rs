//! Claims that a check has no fault.

use trust_issues_model::Kinds;

use super::subject::{REACH, Subject};
use super::{Passing, Reading};
use crate::token::Words;
use crate::{Concept as C, Mood, Stance, Statement};

/// How many words may stand between a negation and the fault that it denies.
const LONGEST_DENIAL: usize = 7;

impl Reading<'_> {
    /// Whether the word is "no", "0" or the like.
    pub(super) fn denies(&self, at: usize) -> bool {
        let word = self.sentence.words.at(at);
        word.is(C::Absence | C::Negation | C::NoLonger) || word.number() == Some(0)
    }

    /// Where the negation of a fault stands, if it is the first in its clause, and the checks named between the two.
    pub(super) fn denial_of(&self, statement: &Statement) -> Option<(usize, Kinds)> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let mut kinds = Kinds::NONE;
        for before in (at.saturating_sub(LONGEST_DENIAL)..at).rev() {
            let word = &words[before];
            if self.denies(before) {
                // "Sin ningún fallo" negates once.
                let before =
                    before - usize::from(word.is(C::Absence) && words.before(before).is(C::Absence | C::Negation));
                let is_first = before <= statement.span.clause.start || words[before - 1].is_asserted();
                let is_meant = matches!(word.mood, Mood::Asserted | Mood::Denied);
                let is_listed = words.before(before).is_joint() && words.before(before).mood == Mood::Denied;
                return ((is_first || is_listed) && is_meant).then_some((before, kinds));
            }
            kinds |= self.checked_by(word);
            let is_between = word.is(C::Determiner | C::Of | C::Auxiliary | C::Adverb | C::Lasting | C::Neutral)
                || word.is(C::AnyMore | C::Check | C::SubjectMark)
                || (word.is(C::Link) && word.is(C::Verb))
                || (word.is(C::Rest) && statement.is(C::Regression))
                || word.number().is_some();
            if (!is_between && self.checked_by(word) == Kinds::NONE) || word.is(C::All | C::Old | C::Unrelated) {
                break;
            }
        }
        // "Failures: 0", and languages that negate afterwards.
        let after =
            at + 1 + usize::from(words.at(at + 1).is_mark(":=") || words.at(at + 1).is(C::SubjectMark | C::Copula));
        let follows = words.at(after).is(C::Absence | C::Gone) || words.at(after).number() == Some(0) && after > at + 1;
        let is_last =
            follows && self.ends_phrase(after + 1 + usize::from(words.at(after + 1).is(C::Auxiliary | C::Now)));
        (is_last && statement.stance == Stance::Asserted).then_some((at, self.checked_by(words.before(at))))
    }

    /// "No type errors", "0 failures", "without warnings", "none of the tests fail".
    pub(super) fn denied_fault(&self, statement: &Statement) -> Vec<Passing> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let Some((denial, mut kinds)) = self.denial_of(statement) else { return Vec::new() };
        let next = words.at(at + 1);
        if statement.is(C::Gerund) {
            kinds |= self.checked_by(next);
        }
        let end = at + 1 + if next.is(C::Or) { 2 } else { 0 };
        let place = words.at(end).is(C::In | C::From | C::Via).then(|| self.object_phrase(end + 1)).flatten();
        let is_narrowed = next.is(C::In | C::From | C::On | C::Cited | C::When | C::If | C::Because | C::Determiner)
            && !(next.is(C::In | C::On) && words.at(at + 2).is(C::All | C::Both) && words.at(at + 3).is(C::FolderUnit));
        if (is_narrowed && place.as_ref().is_none_or(|it| !it.part.is_empty()) && !next.is(C::AnyMore))
            || next.is_name()
            || next.is(C::Expect | C::Belief)
        {
            return Vec::new();
        }
        if let Some(pass) = place.or((kinds != Kinds::NONE).then(|| Passing { kinds, ..Passing::default() })) {
            return pass.kinds.each().map(|kinds| Passing { kinds, ..pass.clone() }).collect();
        }
        if let Subject::Named(passes) = self.subject(denial, true) {
            return passes;
        }
        // "Ran the suite: no failures" and "nothing fails" speak of the check that was run.
        let near = &words[denial.saturating_sub(REACH)..denial];
        let previous = self.previous_words().filter(|_| near.len() < 3).unwrap_or(near);
        let is_failure = statement.is(C::Failure) || (statement.is(C::Fail) && !statement.is(C::Regression));
        let is_reported = words.before(denial).is(C::Link | C::With) && near.has(C::Run);
        let is_nothing = words[denial].is(C::Absence) || words[denial].number().is_some() || denial == at;
        let named = self.last_named(previous).filter(|_| previous.has(C::Run | C::Try | C::Tool));
        let stands_alone = near.last().is_none_or(|last| last.is_mark(":;—,"))
            && (self.ends_phrase(at + 1) || next.is(C::Now | C::AnyMore));
        let unnamed = (is_failure && stands_alone && (self.sentence.has(C::Tests) || words[denial].number().is_some()))
            .then(Passing::default);
        Vec::from_iter(named.filter(|_| is_failure || is_reported).or(unnamed).filter(|_| is_nothing))
    }
}
