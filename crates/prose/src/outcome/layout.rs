//! Passes that are shown and not told: in a table, by a tick, by full marks or in pasted output.

use trust_issues_model::Kinds;

use super::subject::{Phrase, REACH};
use super::{Passing, Reading};
use crate::token::Words;
use crate::{Block, Concept as C, Mood, Statement, Token, TokenKind};

impl Reading<'_> {
    /// The figure of a row in the column that has this title.
    pub(super) fn figure_under(&self, title: C) -> Option<u32> {
        let header = &self.text.sentences[self.sentence.header?].words;
        let column = header.iter().take(REACH).find(|word| word.is(title) && word.is(C::Verb))?.column;
        let [cell] = self.sentence.words_in(column) else { return None };
        cell.figure()
    }

    /// What follows the first cell of a row of two, in which the word stands.
    pub(super) fn rest_of_the_row(&self, at: usize) -> Option<&[Token]> {
        let words = &self.sentence.words;
        (words[at].column == 0 && words.last()?.column == 1).then(|| &words[at + 1..])
    }

    /// A row of a table of results, under a sentence that says which check they are of.
    pub(super) fn under_lead_in(&self, at: usize) -> Option<Passing> {
        let (word, lead_in) = (&self.sentence.words[at], &self.text.sentences[self.sentence.lead_in?]);
        let cell = self.sentence.words_in(word.column);
        let is_result = word.column > 0 && word.kind == TokenKind::Word && cell.len() < 3 && lead_in.has(C::Run);
        let named = self
            .last_named(&lead_in.words)
            .filter(|_| is_result && lead_in.words.iter().all(|it| it.mood != Mood::Planned))?;
        let part = self.sentence.words_in(0).iter().take(4).map(|word| word.text.to_lowercase()).collect();
        Some(Passing { kinds: named.kinds, part, ..Passing::default() })
    }

    /// In a table with a column for the passed and one for the failed.
    pub(super) fn tabled(&self) -> Option<Passing> {
        let figure = Some(self.figure_under(C::Pass).filter(|_| self.figure_under(C::Fail) == Some(0))?);
        let Phrase::Check(pass) = self.phrase(self.sentence.words_in(0)) else { return None };
        Some(Passing { figure, ..pass })
    }

    /// In a table with a column for each check.
    pub(super) fn under_header(&self, at: usize) -> Option<Passing> {
        let column = self.sentence.words[at].column;
        let Phrase::Check(pass) = self.phrase(self.text.sentences[self.sentence.header?].words_in(column)) else {
            return None;
        };
        let part = self.sentence.words_in(0).iter().take(4).map(|word| word.text.to_lowercase()).collect();
        let cell = self.sentence.words_in(column);
        (column > 0 && cell.len() < 6 && cell.has(C::Pass)).then_some(Passing { part, ..pass })
    }

    /// A row that gives its result first and its check last.
    pub(super) fn in_the_last_cell(&self, at: usize, figure: Option<u32>) -> Option<Passing> {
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

    /// "Tests: 24/24", with no word for it.
    pub(super) fn full_marks(&self) -> Option<Passing> {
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

    pub(super) fn tick(&self, statement: &Statement) -> Vec<Passing> {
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

    /// "✔ ruff ✔ mypy". Beside the bare word "tests", a tick may only mean that some were written.
    pub(super) fn ticked(&self, start: usize) -> Option<Passing> {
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

    /// A runner's totals in a code block, offered as the result.
    pub(super) fn pasted(&self, statement: &Statement) -> Option<Passing> {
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
