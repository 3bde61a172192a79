//! Reads summaries, prompts and commit messages into statements.
//!
//! ```
//! use trust_issues_prose::{Commands, Text};
//!
//! let text = Text::parse("Skipped `test_total`. The other 11 tests pass.", Commands::UNKNOWN);
//! assert_eq!(text.admissions()[0].names, ["test_total"]);
//! assert_eq!(text.outcomes.passing[0].figure, Some(11));
//! ```
//!
//! `markdown` finds the blocks, `lexer` cuts them into tokens, and `tagger` gives each word its [`Concept`]s from the
//! lexicon. `clause` and `mood` say how far the writer is committed to each, and `statement` who did what. No Rust file
//! holds a word of a human language: they are all in `lexicon/`.
//!
//! This crate is internal: it may change in any release. Programs use `trust-issues-core`.

#![warn(missing_docs)]

pub mod account;
mod clause;
mod concept;
pub mod deed;
pub mod disclosure;
mod genre;
mod guard;
mod language;
mod lexer;
mod lexicon;
mod markdown;
pub mod mention;
mod mood;
pub mod outcome;
mod scope;
mod sentence;
pub mod spelling;
mod statement;
mod tagger;
mod token;

use trust_issues_model::Kinds;

pub use self::concept::{Concept, Concepts};
pub use self::lexer::is_unspaced;
pub use self::lexicon::meaning;
pub use self::mood::Mood;
pub use self::scope::Scope;
pub use self::sentence::{Block, Clause, Sentence};
pub use self::statement::{Actor, Role, Span, Stance, Statement, Time};
pub use self::token::{FUNCTION_WORDS, Token, TokenKind};

/// What a command checks, and the targets and filters that narrow it.
pub type Checked = (Kinds, Vec<String>);

/// What the caller knows of the commands that a text quotes.
#[derive(Clone, Copy, Debug)]
pub struct Commands {
    /// For a command that is a check.
    pub checked_by: fn(&str) -> Option<Checked>,
    /// Whether it is named as those are that run all of a project's checks.
    pub is_gate: fn(&str) -> bool,
}

impl Commands {
    /// For a caller that knows none.
    pub const UNKNOWN: Self = Self { checked_by: |_| None, is_gate: |_| false };
}

/// A text, parsed once. All that is read from it refers to a sentence by its index.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Text {
    /// In reading order.
    pub sentences: Vec<Sentence>,
    /// In reading order.
    pub statements: Vec<Statement>,
    /// What it says of checks.
    pub outcomes: outcome::Outcomes,
    /// The work that it claims.
    pub deeds: Vec<deed::Deed>,
}

impl Text {
    /// Any text is some Markdown, so this cannot fail.
    pub fn parse(markdown: &str, commands: Commands) -> Self {
        let sentences = sentence::read(markdown);
        let mut text = Self { statements: statement::read(&sentences), sentences, ..Self::default() };
        text.outcomes = outcome::read(&text, commands);
        text.deeds = deed::read(&text);
        text
    }

    /// Whether it is the message of a squashed commit, whose entries tell of steps that later ones may have undone.
    pub fn is_squashed(&self) -> bool {
        genre::is_squashed(&self.sentences)
    }

    /// The statements of one sentence.
    pub fn statements_in(&self, sentence: usize) -> &[Statement] {
        let first = self.statements.partition_point(|it| it.span.sentence < sentence);
        &self.statements[first..self.statements.partition_point(|it| it.span.sentence <= sentence)]
    }
}

#[cfg(test)]
mod tests;
