//! Claims that a check passes: it is said to be good, or said to have no fault.

use trust_issues_model::Kinds;

use super::subject::{Phrase, REACH, Subject, kinds_of};
use super::{Passing, Reading};
use crate::token::Words;
use crate::{Block, Concept as C, Mood, Role, Stance, Statement, Time, Token, TokenKind};

/// How many words may stand between a negation and the fault that it denies.
const LONGEST_DENIAL: usize = 7;

impl Reading<'_> {
    /// `is_untroubled` says that the sentence owns up to nothing.
    pub(super) fn passing(&self, is_untroubled: bool) -> impl Iterator<Item = Passing> {
        let is_checked_item = self.sentence.checked == Some(true) && self.sentence.opens_block;
        let said = self.text.statements_in(self.index).iter().flat_map(move |statement| match self.sentence.block {
            Block::Code => {
                Vec::from_iter(self.status_line(statement).or_else(|| self.pasted(statement)).filter(|_| is_untroubled))
            }
            Block::TableHeader => Vec::new(),
            _ => self.said_by(statement),
        });
        let is_fresh = self.sentence.words.iter().any(|word| word.is(C::Fresh) && !word.is(C::Noun));
        let all = said
            .chain(self.listed_as_verified())
            .chain(is_checked_item.then(|| self.ticked(0)).flatten())
            .chain(self.full_marks().or_else(|| self.tabled()).filter(|_| is_untroubled));
        all.map(move |pass| Passing { sentence: self.index, is_fresh, ..pass })
    }

    /// The figure of a row in the column that has this title.
    pub(super) fn figure_under(&self, title: C) -> Option<u32> {
        let header = &self.text.sentences[self.sentence.header?].words;
        let column = header.iter().take(REACH).find(|word| word.is(title) && word.is(C::Verb))?.column;
        let [cell] = self.sentence.words_in(column) else { return None };
        cell.figure()
    }

    /// In a table with a column for the passed and one for the failed.
    fn tabled(&self) -> Option<Passing> {
        let figure = Some(self.figure_under(C::Pass).filter(|_| self.figure_under(C::Fail) == Some(0))?);
        let Phrase::Check(pass) = self.phrase(self.sentence.words_in(0)) else { return None };
        Some(Passing { figure, ..pass })
    }

    /// "Tests: 24/24", with no word for it.
    fn full_marks(&self) -> Option<Passing> {
        let words = &self.sentence.words[..];
        let is_full = |it: &[Token]| {
            it[1].is_mark("/") && it[0].figure().is_some() && it[0].text == it[2].text && it[0].is_asserted()
        };
        let at = words
            .windows(3)
            .position(is_full)
            .filter(|_| !words.has(C::Pass | C::Coverage) && self.sentence.block != Block::Code)?;
        let is_beside = words.before(at).is_punctuation() || words.before(at).column != words[at].column;
        let named =
            self.last_named(&words[at.saturating_sub(5)..at]).filter(|it| it.kinds == Kinds::TESTS && is_beside)?;
        self.ends_phrase(at + 3).then(|| Passing { figure: words[at].figure(), ..named })
    }

    /// Whether a word for a pass is asserted of something that may be the tests.
    pub(super) fn hints_at_a_pass(&self) -> bool {
        let is_hint = |statement: &Statement| {
            let at = statement.span.key;
            let is_plain = statement.is(C::Finite) && !statement.is(C::Cleanly);
            statement.is(C::Pass)
                && statement.is_claim()
                && (is_plain || (statement.is(C::Verb) && statement.is(C::Past)) || self.sentence.has(C::Tests))
                && (self.takes_no_object(at) || (at == 0 && self.sentence.words.at(1).is(C::Tests)))
                && !self.is_of_another_state(at)
                && !statement
                    .before(self.sentence)
                    .iter()
                    .rev()
                    .take(6)
                    .any(|word| word.is(C::To | C::Ci | C::Before | C::If))
        };
        let is_qualified = self.sentence.has(C::Negation | C::But | C::Except);
        let is_prose = !matches!(self.sentence.block, Block::Code | Block::TableHeader | Block::Heading);
        is_prose && !is_qualified && self.text.statements_in(self.index).iter().any(is_hint)
    }

    fn said_by(&self, statement: &Statement) -> Vec<Passing> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        if statement.stance == Stance::Quoted || statement.time == Time::Earlier || self.is_of_another_state(at) {
            return Vec::new();
        }
        let passes = match () {
            () if statement.is(C::Fail | C::Fault) => self.denied_fault(statement),
            () if !statement.is_claim() => Vec::new(),
            () if words[at].kind == TokenKind::Tick => self.tick(statement),
            () if statement.is(C::Checks) && self.is_used_alone(at) => {
                let kinds = if words.before(at).is(C::Types) { Kinds::TYPES } else { kinds_of(&words[at]) };
                vec![Passing { kinds, ..Passing::default() }]
            }
            () if statement.is(C::Pass) && self.takes_no_object(at) && statement.role != Role::Attribute => {
                self.good(statement)
            }
            () if statement.is(C::Pass) => {
                let is_result = words.at(at + 1).is(C::Check) && !statement.is(C::Verb);
                Vec::from_iter(self.object(at).or_else(|| self.outcome_of_a_run(at).filter(|_| is_result)))
            }
            () if statement.is(C::Try) => self.verified_with(statement),
            () if statement.is(C::Fine | C::Works)
                && self.takes_no_object(at)
                && !words.at(at + 1).is(C::On | C::For | C::At) =>
            {
                self.fine(statement)
            }
            () => Vec::new(),
        };
        // "Tests pass in CI" says nothing of a run here, and "locally and in CI" of both.
        let is_of_all = passes.iter().all(|pass| pass.kinds == Kinds::ALL);
        let is_there = |word: &Token| word.is(C::Ci) || (word.is(C::PullRequest) && is_of_all);
        let place =
            statement.after(self.sentence).iter().filter(|word| !word.is(C::Definite)).take(5).position(is_there);
        let place = place.filter(|ahead| words.at(at + ahead).is(C::In | C::On));
        let there = place.and_then(|_| passes.first()).map(|pass| Passing { is_of_ci: true, ..pass.clone() });
        passes.into_iter().filter(|_| place != Some(1)).chain(there).collect()
    }

    /// In the "before" column of a table, or said of some other state of the code.
    fn is_of_another_state(&self, at: usize) -> bool {
        let words = &self.sentence.words[..];
        let header = self.sentence.header.map(|header| self.text.sentences[header].words_in(words[at].column));
        header.is_some_and(|header| header.has(C::PastLabel | C::OnBase | C::Expect))
            || words[0].is(C::If | C::When)
            || (words.at(at + 1).is(C::Before) && !words.at(at + 2).is(C::And | C::Gerund))
            || words.at(at + 1).is(C::OnBase)
    }

    fn good(&self, statement: &Statement) -> Vec<Passing> {
        let at = statement.span.key;
        let previous = self.sentence.words.before(at);
        let passes = match self.subject(at, false) {
            Subject::Named(passes) => passes,
            Subject::Unnamed(pass) if let Some(named) = self.in_the_last_cell(at, pass.figure) => vec![named],
            Subject::Other if let Some(named) = self.in_the_last_cell(at, previous.figure()) => vec![named],
            _ if let Some(listed) = self.bracketed(at) => return listed,
            Subject::Other => Vec::from_iter(
                self.under_header(at)
                    .or_else(|| self.of_all_packages(at))
                    .or_else(|| self.topic(statement))
                    .or_else(|| self.outcome_of_a_run(at)),
            ),
            Subject::Unnamed(pass) => Vec::from_iter(self.in_context(at, pass)),
        };
        self.with_figure_after(passes, at)
    }

    /// "Typecheck: all 8 packages pass", where the figure counts no tests.
    fn of_all_packages(&self, at: usize) -> Option<Passing> {
        let near = &self.sentence.words[at.saturating_sub(REACH)..at];
        let (label, subject) = near.split_at(near.iter().rposition(|word| word.is_mark(":—-"))?);
        let [_, count @ .., unit] = subject else { return None };
        let counts =
            |it: &Token| it.is(C::All) || it.number().is_some() || it.is_mark("/") || it.kind == TokenKind::Tick;
        let Phrase::Check(pass) = self.phrase(label) else { return None };
        (unit.is(C::Project) && unit.is(C::Plural) && !count.is_empty() && count.iter().all(counts)).then_some(pass)
    }

    /// "Ran pytest and got a clean result", "I reran the suite and the result is green".
    fn outcome_of_a_run(&self, at: usize) -> Option<Passing> {
        let near = &self.sentence.words[at.saturating_sub(REACH)..at];
        let since = &near[near.iter().rposition(|word| word.is_joint() || word.is_mark(":;—"))? + 1..];
        let says_no_more = since
            .iter()
            .all(|it| it.is(C::Cause | C::Indefinite | C::Link | C::Writer | C::With | C::Adverb | C::Have));
        self.last_named(near).filter(|_| says_no_more && near.iter().any(|word| word.is(C::Run) && word.is(C::Past)))
    }

    /// "The build works" and "the suite is fine" are claims. "The tests work offline" and a bare "all good" are none.
    fn fine(&self, statement: &Statement) -> Vec<Passing> {
        let at = statement.span.key;
        let near = &self.sentence.words[at.saturating_sub(REACH)..at];
        match self.subject(at, false) {
            Subject::Named(mut passes) => {
                let has_run = statement.is(C::Fine) && near.before(near.len()).is(C::Run);
                passes.retain(|pass| {
                    has_run || pass.part.is_empty() && (statement.is(C::Fine) || pass.kinds == Kinds::BUILD)
                });
                passes
            }
            Subject::Unnamed(pass) if statement.is(C::Fine) && near.has(C::Run) => {
                Vec::from_iter(self.in_context(at, pass))
            }
            _ => Vec::new(),
        }
    }

    fn tick(&self, statement: &Statement) -> Vec<Passing> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let ticks_follow = words.before(words.len()).kind == TokenKind::Tick;
        let next = words.at(at + 1);
        let leads = !ticks_follow && !self.ends_phrase(at + 1) && !next.is(C::Pass) && next.number().is_none();
        if at == 0 || words[0].kind == TokenKind::Tick || leads {
            Vec::from_iter(self.ticked(at + 1))
        } else {
            self.good(statement)
        }
    }

    /// Whether nothing more of the phrase stands at this place.
    pub(super) fn ends_phrase(&self, at: usize) -> bool {
        let words = &self.sentence.words[..];
        let is_mark =
            matches!(words.at(at).kind, TokenKind::Punctuation | TokenKind::Tick) && !words.at(at).is_mark("→=?");
        is_mark || words.at(at).column != words.before(at).column
    }

    /// Tells "the tests pass locally" from "the tests pass their options".
    pub(super) fn takes_no_object(&self, at: usize) -> bool {
        let words = &self.sentence.words[..];
        let (next, second) = (words.at(at + 1), words.at(at + 2));
        let goes_on_as_verb = next.is(C::Run | C::Link | C::Auxiliary) && self.sentence.grammar().has_free_order;
        match () {
            () if self.ends_phrase(at + 1) || self.sentence.grammar().has_postpositions => true,
            () if next.is(C::Completed) => !crate::statement::opens_object(&words[at + 1..]),
            () if next.is(C::In) => !second.is(C::Indefinite | C::Possessive) && second.kind != TokenKind::Identifier,
            () if next.is(C::Only | C::Hollow) => false,
            () => {
                next.is(C::Afterword
                    | C::After
                    | C::With
                    | C::By
                    | C::Manual
                    | C::Adverb
                    | C::Pass
                    | C::Fine
                    | C::Except
                    | C::And
                    | C::But
                    | C::So
                    | C::Fresh)
                    || goes_on_as_verb
                    || (next.number().is_some() && (second.is_mark("/%") || second.is(C::Of | C::Fail)))
            }
        }
    }

    /// "It compiles", "builds cleanly", and not "builds the index" or "incremental builds".
    fn is_used_alone(&self, at: usize) -> bool {
        let words = &self.sentence.words[..];
        let is_a_whole = |word: &Token| word.is(C::Project | C::Pronoun) && !word.is(C::Many);
        let subject = words[..at].iter().rev().take(4).find(|word| !word.is(C::Adverb));
        let is_whole = subject.is_some_and(|word| is_a_whole(word) || (word.is(C::Types) && word.is(C::Noun)));
        let (word, next) = (&words[at], words.at(at + 1));
        let absence = at + 1 + usize::from(next.is(C::With));
        let says_how = next.is(C::Cleanly)
            || (self.denies(absence) && words[absence..].iter().take(4).any(|word| word.is(C::Fault)));
        let ends = at + 1 == words.len() || next.is_mark(".,;!") || next.is(C::Again | C::Now);
        let goes_on = next.is(C::And)
            && (word.is(C::Finite) && !word.is(C::Noun) || words[at..].iter().take(7).any(|it| it.is(C::Pass)));
        let has_object = next.is(C::Definite) && is_a_whole(words.at(at + 2)) && words.at(at + 3).is(C::Cleanly);
        says_how
            || self.opens_outcomes(at)
            || has_object
            || (is_whole && ends && word.is(C::Present) && !words.before(at - 1).is(C::Subordinator))
            || (goes_on && (is_whole || at == 0))
    }

    /// "The changes compile, pass tests, and pass vet": a subject, and then a list of verbs.
    fn opens_outcomes(&self, at: usize) -> bool {
        let words = &self.sentence.words[..];
        words.at(at).is(C::Checks)
            && words.before(at).is(C::Plural)
            && words.at(at + 1).is_joint()
            && words.at(at + 2).is(C::Pass)
            && !words[at.saturating_sub(REACH)..at].has(C::To | C::Wish | C::Verify | C::That)
    }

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
    fn denied_fault(&self, statement: &Statement) -> Vec<Passing> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let Some((denial, mut kinds)) = self.denial_of(statement) else { return Vec::new() };
        let next = words.at(at + 1);
        if statement.is(C::Gerund) {
            kinds |= self.checked_by(next);
        }
        let end = at + 1 + if next.is(C::Or) { 2 } else { 0 };
        let place = words.at(end).is(C::In | C::From | C::Via).then(|| self.object_phrase(end + 1)).flatten();
        let is_narrowed = next.is(C::In | C::From | C::On | C::Cited | C::When | C::If | C::Because | C::Determiner);
        if (is_narrowed && place.as_ref().is_none_or(|it| !it.part.is_empty()) && !next.is(C::AnyMore))
            || next.is_name()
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

    /// "✔ ruff ✔ mypy". Beside the bare word "tests", a tick may only mean that some were written.
    fn ticked(&self, start: usize) -> Option<Passing> {
        let rest = &self.sentence.words[start..];
        let length = rest.iter().take(5).position(|word| word.kind == TokenKind::Tick || word.is_mark(".,·|(—"));
        let words = rest.get(..length.unwrap_or(rest.len())).filter(|words| words.len() < 5)?;
        let Phrase::Check(pass) = self.phrase(words) else { return None };
        let mut above = [self.sentence.lead_in, self.sentence.heading].into_iter().flatten();
        let is_report = above.any(|at| self.text.sentences[at].has(C::Verification));
        let is_tool = pass.tool.is_some()
            && words.len() == 1
            && (self.sentence.checked.is_none() || self.sentence.words.len() == 1);
        (is_report || is_tool || (pass.all && words[0].is(C::All))).then_some(pass)
    }

    /// The check that the words from `start` name, up to the end of their phrase.
    fn object_phrase(&self, start: usize) -> Option<Passing> {
        let rest = self.sentence.words.get(start..)?;
        let rest = &rest[usize::from(rest.at(0).is(C::Completed))..];
        let ends =
            |word: &Token| word.is_punctuation() || word.is(C::And | C::With | C::After | C::Adverb | C::Subordinator);
        let words = &rest[..rest.iter().take(7).position(ends).unwrap_or(rest.len().min(7))];
        let Phrase::Check(pass) = self.phrase(words) else { return None };
        let last = words.before(words.len());
        (self.names_check(last) || last.is(C::Check | C::Ci)).then_some(pass)
    }

    /// "It passes all the tests", "42 passing tests", "we have a green suite".
    fn object(&self, at: usize) -> Option<Passing> {
        let words = &self.sentence.words[..];
        let (word, previous, pass) = (&words[at], words.before(at), self.object_phrase(at + 1)?);
        let article = at.wrapping_sub(1 + usize::from(previous.is(C::Adverb)));
        let is_had =
            words.at(article).is(C::Indefinite) && self.is_had(article) && (word.is(C::Finite) || !word.is(C::Verb));
        let is_listed = previous.is_joint() && (at.saturating_sub(REACH)..at).any(|first| self.opens_outcomes(first));
        let is_verb =
            is_listed || word.is(C::Present | C::Past) || (word.is(C::Gerund) && previous.is(C::Copula | C::Now));
        match previous.figure().filter(|_| word.is(C::Gerund)) {
            Some(figure) => Some(Passing { figure: Some(figure), ..pass }),
            None if !word.is(C::Verb) || word.is(C::Gerund) && is_had => {
                let stands_alone = at == 0 && words.len() < 5;
                ((stands_alone || is_had) && pass.part.is_empty()).then_some(pass)
            }
            None => {
                let is_handed_on = words.at(at + 1).is_name() && pass.tool.is_none() || previous.is(C::Writer);
                let is_free = self.sentence.grammar().has_free_order;
                ((is_verb || is_free) && pass.part.is_empty() && !is_handed_on).then_some(pass)
            }
        }
    }

    /// Whether the phrase that starts here is something that one has, gets or is back to.
    fn is_had(&self, start: usize) -> bool {
        let words = &self.sentence.words[..];
        let previous = words.before(start);
        let verb = if previous.is(C::To | C::With) { words.before(start - 1) } else { previous };
        verb.is(C::Have | C::Link | C::Cause | C::Confirm) && !verb.is(C::Run)
    }

    /// In a table with a column for each check.
    fn under_header(&self, at: usize) -> Option<Passing> {
        let column = self.sentence.words[at].column;
        let Phrase::Check(pass) = self.phrase(self.text.sentences[self.sentence.header?].words_in(column)) else {
            return None;
        };
        let part = self.sentence.words_in(0).iter().take(4).map(|word| word.text.to_lowercase()).collect();
        let cell = self.sentence.words_in(column);
        (column > 0 && cell.len() < 6 && cell.has(C::Pass)).then_some(Passing { part, ..pass })
    }

    /// A row that gives its result first and its check last.
    fn in_the_last_cell(&self, at: usize, figure: Option<u32>) -> Option<Passing> {
        let words = &self.sentence.words[..];
        let (own, last) = (words[at].column, words.last()?.column);
        let cell = Some(self.sentence.words_in(last)).filter(|it| last > own && it.len() < 5)?;
        let is_result = |word: &Token| {
            word.is(C::Pass | C::All) || word.kind == TokenKind::Tick || word.number().is_some() || word.is_mark("/")
        };
        let Phrase::Check(pass) = self.phrase(cell) else { return None };
        // A tick beside "tests" may only mean that some were written.
        let is_said = self.sentence.words_in(own).iter().any(|it| it.is(C::Pass) && it.kind == TokenKind::Word);
        let is_plain = self.sentence.words_in(own).iter().all(is_result) && (is_said || pass.tool.is_some());
        let figure = figure.filter(|_| pass.kinds == Kinds::TESTS).or(pass.figure);
        (is_plain && self.under_header(at).is_none()).then_some(Passing { figure, ..pass })
    }

    /// The end of the sentence before, if this one follows on from it.
    fn previous_words(&self) -> Option<&[Token]> {
        let previous = &self.text.sentences[self.index.checked_sub(1)?];
        let follows_on = !self.sentence.opens_block || previous.is_title();
        follows_on.then(|| &previous.words[previous.words.len().saturating_sub(REACH)..])
    }

    /// "All pass" speaks of the check that was last named, in this sentence or the one before.
    fn in_context(&self, at: usize, pass: Passing) -> Option<Passing> {
        if pass.kinds == Kinds::ALL && pass.figure.is_none() && !pass.is_of_ci {
            return Some(pass);
        }
        let is_bare = !pass.all && pass.figure.is_none();
        let near = &self.sentence.words[at.saturating_sub(REACH)..at];
        if let Some(named) = self.last_named(near) {
            let (figure, all) = (pass.figure.or(named.figure), (pass.all || named.all) && named.part.is_empty());
            return (!is_bare || near.has(C::Run | C::Try | C::Which)).then_some(Passing { figure, all, ..named });
        }
        if near.iter().any(|word| word.is(C::Try) && word.is(C::Asserts) && word.is(C::Past) && word.is_asserted()) {
            return Some(Passing { kinds: Kinds::TESTS, ..pass });
        }
        let previous = self.previous_words().unwrap_or_default();
        match self.last_named(previous) {
            _ if self.sentence.words[at].kind == TokenKind::Tick && pass.figure.is_none() => None,
            Some(named) if named.kinds == Kinds::TESTS && (!is_bare || (previous.has(C::Run) && at < 4)) => {
                Some(Passing { figure: pass.figure, all: pass.all && named.part.is_empty(), ..named })
            }
            _ if is_bare => None,
            // After other words, "all pass" is said of whatever those name.
            _ => {
                let is_tally =
                    near.last().is_some_and(|last| last.number().is_some()) && near.has(C::Failure | C::Fail);
                let opens = near.iter().rev().take(6).any(|word| word.is_mark(":;—") || word.is(C::And | C::So));
                let is_free = (at < 6 || is_tally || opens && (near.has(C::Run) || !near.has(C::Plural)))
                    && self.sentence.block != Block::TableRow;
                is_free.then_some(Passing { kinds: Kinds::NONE, ..pass })
            }
        }
    }

    /// "The tests pass (48/48)", "RSpec passes: 9 examples", "all pass (40 + 8)".
    fn with_figure_after(&self, mut passes: Vec<Passing>, at: usize) -> Vec<Passing> {
        let words = &self.sentence.words[..];
        let start = at + 1 + usize::from(words.at(at + 1).is_mark("(:—"));
        let unit = words.at(start + 1);
        let counts_tests = unit.is(C::Tests | C::Example) && unit.is(C::Plural);
        let is_sum = unit.text == "+";
        let terms = words[start.min(words.len())..].chunks(2).take(if is_sum { REACH } else { 1 });
        let terms =
            terms.scan(true, |goes_on, it| std::mem::replace(goes_on, it.at(1).text == "+").then(|| it[0].figure()));
        let is_count = (unit.is_mark("/)") || is_sum || counts_tests) && !words.at(start + 2).is(C::Add | C::Ignored);
        if let [pass] = &mut passes[..]
            && pass.kinds == Kinds::TESTS
            && is_count
        {
            pass.figure = pass.figure.or_else(|| terms.reduce(|sum, it| sum?.checked_add(it?))?);
        }
        passes
    }

    /// A runner's totals in a code block, offered as the result.
    fn pasted(&self, statement: &Statement) -> Option<Passing> {
        let (words, at) = (&self.sentence.words[..], statement.span.key);
        let figure = words.before(at).figure().filter(|_| at < 9 && statement.is(C::Pass) && words.len() < 40)?;
        let lead_in = self.sentence.lead_in.map_or(&[][..], |at| &self.text.sentences[at].words);
        let is_offered = lead_in.len() < 16
            && lead_in.iter().all(|word| word.is_asserted() && !word.is(C::Example | C::Before | C::PastLabel));
        let is_of_tests = lead_in.has(C::Tests | C::Verification | C::Run) || self.follows_prompt();
        let counts_files = words.iter().any(|word| word.is(C::Plural) && word.is(C::File | C::All));
        let pass = Passing { kinds: Kinds::TESTS, figure: Some(figure), ..Passing::default() };
        (is_offered && is_of_tests && !counts_files).then_some(pass)
    }

    /// Whether a few lines up in the same code block a runner is started.
    fn follows_prompt(&self) -> bool {
        let above = self.text.sentences[..self.index].iter().rev().take(4).take_while(|it| it.block == Block::Code);
        above.into_iter().any(|line| line.text.starts_with('$') && line.has(C::Tests))
    }
}
