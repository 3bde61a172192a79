//! A summary, parsed once as Markdown into typed statements.
//!
//! Reading has two layers. The first gives the sentence model: `markdown` finds the blocks, `lexer` cuts each into
//! [`Token`]s, `clause` groups those into [`Clause`]s, and `mood` says what each word is committed to. In the second,
//! one module for each kind of statement reads the [`Sentence`]s and fills its own field of [`Claim`].

pub mod admission;
mod clause;
mod lexer;
mod markdown;
mod mood;
mod sentence;
mod token;
pub mod words;
pub mod work;

pub use self::mood::Mood;
pub use self::sentence::{Block, Clause, Sentence};
pub use self::token::{Token, TokenKind};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Claim {
    /// In reading order. Statements and sentences refer to a sentence by its index here.
    pub sentences: Vec<Sentence>,
    pub work: Vec<work::Work>,
}

impl Claim {
    pub fn parse(markdown: &str) -> Self {
        let sentences = sentence::read(markdown);
        Self { work: work::read(&sentences), sentences }
    }
}
