//! Neutral facts about code and about gates, paired across a whole change.
//!
//! This crate knows nothing of git, claims or findings.

pub mod gates;

use std::ops::RangeInclusive;

use trust_issues_core::change::{FileChange, Side, Skipped};
use trust_issues_core::limits::Deadline;

/// A function, method, type, module or top-level constant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symbol {
    pub name: String,
    /// The class, impl or module around it.
    pub owner: Option<String>,
    pub lines: RangeInclusive<u32>,
    /// Its body only says that it is not written yet.
    pub is_stub: bool,
}

/// What one side of a file declares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outline {
    pub symbols: Vec<Symbol>,
    /// Each test's name or title, and how many cases it runs: its table's rows or its subtests, and at least 1.
    pub tests: Vec<(String, usize)>,
    /// Imports, re-exports and module declarations.
    pub import_lines: Vec<RangeInclusive<u32>>,
    pub comment_lines: Vec<RangeInclusive<u32>>,
}

/// The facts of every changed file. Files are known by their index in the change.
#[derive(Debug, Default)]
pub struct Analysis {}

impl Analysis {
    /// `assertion_helpers` are a project's own functions that count as assertions.
    pub fn of(_files: &[FileChange], _assertion_helpers: &[String], _deadline: Deadline) -> Self {
        Self::default()
    }

    /// `None` where the file has no profile or was skipped; empty where that side is missing.
    pub fn outline(&self, _file: usize, _side: Side) -> Option<&Outline> {
        None
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        Vec::new()
    }
}
