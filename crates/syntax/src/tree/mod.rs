//! One side of a file as flat arrays of nodes and tokens.
//!
//! Nodes give the structure. Expressions are read from tokens, which works alike in every language, inside macros and
//! around parse errors. The parser's own types stay in `parse`, `walk` and `lower`.

mod chain;
mod expr;
mod fold;
mod lower;
mod node;
mod parse;
mod token;
mod walk;

use std::ops::{Range, RangeInclusive};

pub(crate) use chain::{Chain, Link};
pub(crate) use expr::Expr;
pub(crate) use node::Node;
pub(crate) use parse::parse_both;
pub(crate) use token::{Token, TokenKind, hash_all, hash_cells, hash_text};

use crate::profile::Profile;

pub(crate) struct Source<'t> {
    pub(crate) path: &'t str,
    pub(crate) text: &'t str,
    pub(crate) profile: &'static Profile,
    pub(crate) has_error: bool,
    language: tree_sitter::Language,
    /// In preorder, so that a subtree is a range.
    nodes: Vec<node::Data>,
    tokens: Vec<Token<'t>>,
    comments: Vec<Range<usize>>,
    line_starts: Vec<usize>,
    /// The unchanged tests, which have no nodes or tokens.
    folded: fold::Folded,
}

impl Source<'_> {
    pub(crate) fn root(&self) -> Node<'_> {
        Node::at(self, 0)
    }

    pub(crate) fn all(&self) -> Expr<'_> {
        Expr::new(self, 0..self.tokens.len())
    }

    /// The comments that start within these bytes, each with its offset.
    pub(crate) fn comments_in(&self, bytes: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        let first = self.comments.partition_point(|comment| comment.start < bytes.start);
        let within = self.comments[first..].iter().take_while(move |comment| comment.start < bytes.end);
        within.map(|comment| (comment.start, self.slice(comment.clone())))
    }

    pub(crate) fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        self.comments_in(0..self.text.len())
    }

    pub(crate) fn folded_words(&self) -> impl Iterator<Item = &str> {
        self.folded.gaps.iter().flat_map(|body| fold::words(self.slice(body.clone())))
    }

    /// The tests that were left out whole: each one's name, its lines, and whether it is a function.
    pub(crate) fn folded_tests(&self) -> impl Iterator<Item = (&str, RangeInclusive<u32>, bool)> {
        self.folded.tests.iter().map(|test| {
            let lines = self.line_at(test.whole.start)..=self.line_at(test.whole.end);
            (self.slice(test.name.clone()), lines, test.is_function)
        })
    }

    /// From 1.
    pub(crate) fn line_at(&self, byte: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= byte) as u32
    }

    fn line_bytes(&self, line: u32) -> Range<usize> {
        let start_of = |index: usize| self.line_starts.get(index).copied().unwrap_or(self.text.len());
        start_of((line as usize).saturating_sub(1))..start_of(line as usize)
    }

    pub(crate) fn line_text(&self, line: u32) -> &str {
        self.slice(self.line_bytes(line)).trim()
    }

    /// The tokens that start on this line.
    pub(crate) fn line_code(&self, line: u32) -> Expr<'_> {
        let bytes = self.line_bytes(line);
        Expr::new(self, self.token_from(bytes.start)..self.token_from(bytes.end))
    }

    pub(crate) fn line_of(&self, token: &Token) -> Expr<'_> {
        self.line_code(self.line_at(token.start as usize))
    }

    /// All the code from this byte on.
    pub(crate) fn code_from(&self, byte: usize) -> Expr<'_> {
        self.all().from(self.token_from(byte))
    }

    fn token_from(&self, byte: usize) -> usize {
        self.tokens.partition_point(|token| (token.start as usize) < byte)
    }

    fn slice(&self, bytes: Range<usize>) -> &str {
        self.text.get(bytes).unwrap_or_default()
    }
}
