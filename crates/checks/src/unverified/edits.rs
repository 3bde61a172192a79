//! The edits of a turn that could change what a run finds.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use trust_issues_model::change::{FileChange, Origin, Status, Tree};
use trust_issues_model::paths;
use trust_issues_model::turn::{Event, Turn};
use trust_issues_runs::{self as runs, Moment, Runs, Verdict, Write};
use trust_issues_syntax::edit::{self, EditKind};

use crate::Context;

/// Only a turn's last edits are weighed, which bounds the comparisons with its runs.
const MAX_EDITS: usize = 200;

/// The text that an edit took out, and the text that it put in.
type Replacement<'a> = (&'a str, &'a str);

pub(super) struct Edit<'a> {
    pub at: Moment,
    pub path: String,
    /// The change leaves the file there, with other code than it had, and this is more than a new version number.
    pub lasts: bool,
    replaced: Option<Replacement<'a>>,
    changes_code: OnceCell<bool>,
}

impl<'a> Edit<'a> {
    fn new(at: Moment, path: &str, replaced: Option<Replacement<'a>>) -> Self {
        Self { at, path: path.to_owned(), lasts: true, replaced, changes_code: OnceCell::new() }
    }

    /// More than comments, layout or a version number. Telling takes a parse, so it waits until it is asked.
    pub(super) fn changes_code(&self) -> bool {
        let changes = |(old, new): Replacement| {
            old.is_empty() || (!bumps_a_version(old, new) && edit::of_texts(&self.path, old, new) > EditKind::Comments)
        };
        *self.changes_code.get_or_init(|| self.replaced.is_none_or(changes))
    }

    /// A piece from inside a long comment looks like code, unless it is read in its place in the file.
    pub(super) fn lies_in_a_comment(&self, tree: &dyn Tree) -> bool {
        self.replaced.zip(tree.text(&self.path)).is_some_and(|((old, new), text)| {
            text.matches(new).take(2).count() == 1
                && edit::of_texts(&self.path, &text.replacen(new, old, 1), &text) <= EditKind::Comments
        })
    }

    /// Whether it brings this text in, and takes no line out.
    pub(super) fn only_adds(&self, text: &str) -> bool {
        self.replaced.is_some_and(|(old, new)| {
            let kept: HashSet<_> = new.lines().collect();
            !old.is_empty() && new.contains(text) && !old.contains(text) && old.lines().all(|line| kept.contains(line))
        })
    }

    /// How many lines of code it added or removed, whichever is more. A line that only moved counts for nothing.
    pub(super) fn size(&self) -> Option<usize> {
        net_size(&[self])
    }
}

/// The size of these edits taken as one, so that a line which one takes out and another puts back has only moved.
pub(super) fn net_size(edits: &[&Edit]) -> Option<usize> {
    let mut balance: HashMap<(&str, &str), isize> = HashMap::new();
    for edit in edits {
        let (old, new) = edit.replaced?;
        for (text, weight) in [(old, -1), (new, 1)] {
            let code = text.lines().filter(|line| !edit::is_comment(&edit.path, line));
            code.for_each(|line| *balance.entry((&edit.path, line.trim())).or_default() += weight);
        }
    }
    let side = |sign: isize| balance.values().filter(|it| it.signum() == sign).map(|it| it.unsigned_abs()).sum();
    Some(usize::max(side(1), side(-1)))
}

fn bumps_a_version(old: &str, new: &str) -> bool {
    fn rest(text: &str) -> impl Iterator<Item = &str> {
        let is_version = |word: &str| {
            let parts = word.trim_start_matches('v').split('.');
            parts.clone().count() == 3 && parts.clone().all(|part| part.starts_with(|c: char| c.is_ascii_digit()))
        };
        text.split(['"', '\'']).filter(move |word| !is_version(word))
    }
    rest(old).eq(rest(new))
}

/// In order. Left out are scratch files, and edits that were taken back before any run had passed them.
pub(super) fn to_code<'a>(context: &Context, turn: &'a Turn) -> Vec<Edit<'a>> {
    let runs = context.runs();
    let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
    for (index, file) in context.files.iter().enumerate() {
        by_name.entry(paths::file_name(&file.path)).or_default().push((index, file));
    }
    let passes: Vec<_> =
        runs.all().iter().filter(|run| run.verdict == Verdict::Passed && !run.stashed).map(|run| run.at).collect();
    let mut by_file: HashMap<&str, Vec<Edit>> = HashMap::new();
    for write in runs.writes().iter().filter(|write| runs::is_source(&write.path)) {
        let is_it = |(_, file): &&(usize, &FileChange)| {
            file.path.ends_with(&write.path) || context.root.join(&file.path) == *write.path
        };
        let Some(&(index, file)) =
            by_name.get(paths::file_name(&write.path)).and_then(|files| files.iter().find(is_it))
        else {
            continue;
        };
        let passed = passes[..passes.partition_point(|&at| at < write.at)].last().copied().unwrap_or_default();
        let (earlier, replaced) = (by_file.entry(&file.path).or_default(), replaced(turn, write));
        let inverse = replaced.map(|(old, new)| (new, old));
        if write.restores {
            earlier.retain(|edit| edit.at < passed);
        } else if earlier.pop_if(|last| last.at >= passed && inverse.is_some() && last.replaced == inverse).is_none() {
            let lasts = file.status() != Status::Deleted
                && context.analysis.edit(context.files, index) > EditKind::Comments
                && !replaced.is_some_and(|(old, new)| bumps_a_version(old, new));
            earlier.push(Edit { lasts, ..Edit::new(write.at, &file.path, replaced) });
        }
    }
    if let Some(at) = runs.last_patch() {
        for file in context.files.iter().filter(|file| file.origin == Origin::Turn && runs::is_source(&file.path)) {
            by_file.entry(&file.path).or_insert_with(|| vec![Edit::new(at, &file.path, None)]);
        }
    }
    let mut edits: Vec<_> = by_file.into_values().flatten().collect();
    edits.sort_by(|one, other| (one.at, &one.path).cmp(&(other.at, &other.path)));
    edits.split_off(edits.len().saturating_sub(MAX_EDITS))
}

/// The files of the repository whose code an earlier turn changed.
pub(super) fn files_edited(turn: &Turn, runs: &Runs) -> Vec<String> {
    let is_to_code = |write: &&Write| {
        runs::is_source(&write.path)
            && !write.restores
            && !paths::is_outside(&write.path)
            && Edit::new(write.at, &write.path, replaced(turn, write)).changes_code()
    };
    runs.writes().iter().rev().take(MAX_EDITS).filter(is_to_code).map(|write| write.path.clone()).collect()
}

fn replaced<'a>(turn: &'a Turn, write: &Write) -> Option<Replacement<'a>> {
    let Event::Edit(edit) = turn.events.get(write.at.0)? else { return None };
    edit.replaced.as_ref().map(|(old, new)| (&**old, &**new))
}
