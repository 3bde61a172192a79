//! Claims that a check passes. `denial` and `layout` read the other ways to say so.

use trust_issues_model::Kinds;

use super::subject::{Phrase, REACH, Subject, kinds_of, names_test};
use super::{Passing, Reading};
use crate::token::Words;
use crate::{Block, Concept as C, Mood, Role, Stance, Statement, Time, Token, TokenKind};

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
                && self.sentence.words[..at].iter().all(|word| word.mood != Mood::Planned)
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
            || (words.at(at + 1).is(C::On)
                && words[at + 1..].iter().take(3).any(|it| it.is(C::PastLabel | C::AsOf) && !it.is(C::Preposition)))
    }

    pub(super) fn good(&self, statement: &Statement) -> Vec<Passing> {
        let at = statement.span.key;
        let previous = self.sentence.words.before(at);
        let passes = match self.subject(at, false) {
            Subject::Named(passes) => passes,
            Subject::Unnamed(pass) if let Some(named) = self.in_the_last_cell(at, pass.figure) => vec![named],
            Subject::Other if let Some(named) = self.in_the_last_cell(at, previous.figure()) => vec![named],
            _ if let Some(listed) = self.bracketed(at) => return listed,
            Subject::Other => Vec::from_iter(
                self.under_header(at)
                    .or_else(|| self.under_lead_in(at))
                    .or_else(|| self.of_all_packages(at))
                    .or_else(|| self.topic(statement))
                    .or_else(|| self.outcome_of_a_run(at)),
            ),
            Subject::Unnamed(pass) => Vec::from_iter(self.in_context(at, pass).or_else(|| self.of_what_was_added(at))),
        };
        let mut passes = self.with_figure_after(passes, at);
        // "They pass across the entire codebase."
        let after = &self.sentence.words[at + 1..];
        if after.at(0).is(C::Preposition | C::In | C::For) && after.at(2).is(C::Whole) && after.at(3).is(C::Neutral) {
            passes.iter_mut().filter(|it| it.part.is_empty()).for_each(|it| (it.all, it.is_whole) = (true, true));
        }
        if let Some(place) = self.place(at) {
            for pass in passes.iter_mut().filter(|it| it.part.is_empty()) {
                (pass.part, pass.all_of_the_part, pass.all) = (vec![place.text.to_lowercase()], pass.all, false);
            }
        }
        passes
    }

    /// "Typecheck: all 8 packages pass", "I reran the tests: every package passes". The figure counts no tests.
    fn of_all_packages(&self, at: usize) -> Option<Passing> {
        let near = &self.sentence.words[at.saturating_sub(REACH)..at];
        let (label, subject) = near.split_at(near.iter().rposition(|word| word.is_mark(":—-") || word.is(C::And))?);
        let [_, count @ .., unit] = subject else { return None };
        let counts = |it: &Token| {
            it.is(C::All | C::Both) || it.number().is_some() || it.is_mark("/") || it.kind == TokenKind::Tick
        };
        let pass = match self.phrase(label) {
            Phrase::Check(pass) => pass,
            _ => Passing { kinds: self.last_named(label).filter(|_| label.has(C::Run))?.kinds, ..Passing::default() },
        };
        (unit.is(C::FolderUnit) && !count.is_empty() && count.iter().all(counts)).then_some(pass)
    }

    /// "I added a test, and it passes", "Added two tests. They pass."
    fn of_what_was_added(&self, at: usize) -> Option<Passing> {
        let words = &self.sentence.words[..];
        let subject = (at.saturating_sub(2)..at).find(|&it| words[it].is(C::Pronoun))?;
        let earlier =
            if subject == 0 { self.previous_words()? } else { &words[subject.saturating_sub(REACH)..subject] };
        let mut added = earlier.iter().skip_while(|word| !(word.is(C::Add) && word.is(C::Past) && word.is_asserted()));
        let verb = added.next()?;
        let is_a_test = added.take(6).any(|word| names_test(word) || word.is(C::Tests));
        is_a_test.then(|| Passing { kinds: Kinds::TESTS, part: vec![verb.word().to_owned()], ..Passing::default() })
    }

    /// "In `billing`, the tests pass", "the tests pass in `billing`".
    fn place(&self, at: usize) -> Option<&Token> {
        let words = &self.sentence.words[..];
        let named = |start: usize| {
            Some(words.at(start + 1)).filter(|it| words.at(start).is(C::In | C::For) && it.kind == TokenKind::Code)
        };
        named(0)
            .filter(|_| words.at(2).is_mark(",:"))
            .or_else(|| named(at + 1))
            .filter(|it| !self.names_check(it) && !it.text.contains(' '))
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

    /// The check that the words from `start` name, up to the end of their phrase.
    pub(super) fn object_phrase(&self, start: usize) -> Option<Passing> {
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

    /// The end of the sentence before, if this one follows on from it.
    pub(super) fn previous_words(&self) -> Option<&[Token]> {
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
}
