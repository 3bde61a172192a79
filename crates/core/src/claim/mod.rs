//! A summary, parsed once as Markdown into typed statements.
//!
//! Reading has two layers. The first gives the sentence model: `markdown` finds the blocks, `lexer` cuts each into
//! [`Token`]s, `clause` groups those into [`Clause`]s, and `mood` says what each word is committed to. In the second,
//! one module for each kind of statement reads the [`Sentence`]s and fills its own field of [`Claim`].

pub mod admission;
mod clause;
mod lexer;
mod markdown;
pub mod mentions;
mod mood;
pub mod passes;
mod scope;
mod sentence;
mod token;
pub mod words;
pub mod work;

pub use self::mood::Mood;
pub use self::scope::Scope;
pub use self::sentence::{Block, Clause, Sentence};
pub use self::token::{Token, TokenKind};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Claim {
    /// In reading order. Statements and sentences refer to a sentence by its index here.
    pub sentences: Vec<Sentence>,
    pub work: Vec<work::Work>,
    pub mentions: mentions::Mentions,
    pub scope: Scope,
    pub passes: passes::Passes,
}

impl Claim {
    pub fn parse(markdown: &str) -> Self {
        let sentences = sentence::read(markdown);
        let (mentions, scope) = (mentions::Mentions::read(&sentences), Scope::read(&sentences));
        Self { work: work::read(&sentences), passes: passes::read(&sentences), mentions, scope, sentences }
    }
}

#[cfg(test)]
mod tests;
