//! How large a change is, in lines added or removed.

use trust_issues_model::change::FileChange;

pub(crate) fn of(file: &FileChange) -> usize {
    file.lines().added.len() + file.lines().removed.len()
}

/// Stops as soon as it knows, since a file's lines are compared only when they are asked for.
pub(crate) fn reaches<'a>(files: impl IntoIterator<Item = &'a FileChange>, least: usize) -> bool {
    let mut sum = 0;
    files.into_iter().any(|file| {
        sum += of(file);
        sum >= least
    })
}
