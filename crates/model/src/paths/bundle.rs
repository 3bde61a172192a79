//! Code that a build wrote, wherever it lies.

use super::{extension, looks_like_file};
use crate::change::{FileChange, Side, Status};

/// In bytes.
const LONGEST_TYPED_LINE: usize = 1_000;

/// Too large to read, or changed mostly in lines that nobody would type. Data is often both, and no build's work.
pub(super) fn is_rebuilt(file: &FileChange) -> bool {
    let is_mostly_dense = |lines: &[(u32, String)]| {
        let lengths = || lines.iter().map(|(_, line)| line.len());
        2 * lengths().filter(|length| *length > LONGEST_TYPED_LINE).sum::<usize>() > lengths().sum()
    };
    let is_data = matches!(extension(&file.path), "csv" | "json" | "sql" | "toml" | "txt" | "xml" | "yaml" | "yml");
    let is_dense = || is_mostly_dense(&file.lines().removed) && is_mostly_dense(&file.lines().added);
    file.status() == Status::Modified
        && !is_data
        && looks_like_file(&file.path)
        && (file.text(Side::Before).is_none() || is_dense())
}
