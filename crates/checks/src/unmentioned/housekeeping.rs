//! The chores that go with any work, and that no reader expects a summary to list.

use std::collections::HashSet;

use trust_issues_model::change::{FileChange, Side, Status};
use trust_issues_model::paths::{self, Purpose};
use trust_issues_model::why::{self, Excuse, Excused};
use trust_issues_prose::mention::Mentions;
use trust_issues_prose::spelling::versions;
use trust_issues_syntax::edit::{self, EditKind};

use super::footprint::Footprint;

/// In lines of either side.
const SMALL_EDIT: usize = 10;

const VERSION_BUMP: Excuse = Excuse::context("version-bump", "only a version number changed");
const IGNORE_ENTRY: Excuse =
    Excuse::context("ignore-entry", "the file only tells git or an editor what to leave alone");
const EMPTY_MARKER: Excuse = Excuse::context("empty-marker", "the file is empty, and only marks a package or a folder");
const TRACKER_LINE: Excuse = Excuse::context("tracker-line", "only a task was ticked, or a tracker brought up to date");
const KEPT_LOG: Excuse = Excuse::context("kept-log", "it is a log, and the repository keeps such logs");
const TIMESTAMP: Excuse = Excuse::context("timestamp", "only the time at which the file was generated changed");
const IMPORTS_ONLY: Excuse = Excuse::context("imports-only", "only imports changed");
const SMALL_DOCS_EDIT: Excuse = Excuse::context("small-docs-edit", "a few lines of documentation changed");
const FOLDER_MOVED: Excuse = Excuse::context("folder-moved", "the file went with a folder whose move is described");

type Test = fn(&Chores, &Footprint) -> Option<String>;

const CHORES: &[(&Excuse, Test)] = &[
    (&VERSION_BUMP, |_, print| bumped_version(print.file)),
    (&EMPTY_MARKER, |_, print| is_empty_marker(print.file).then(String::new)),
    (&IGNORE_ENTRY, |_, print| is_ignore_entry(print).then(String::new)),
    (&TRACKER_LINE, |_, print| (print.kind.purpose == Purpose::Tracker || only_ticks(print)).then(String::new)),
    (&KEPT_LOG, |_, print| print.is_kept_log.then(String::new)),
    (&TIMESTAMP, |_, print| is_restamped(print).then(String::new)),
    (&IMPORTS_ONLY, |_, print| (print.edit == EditKind::Imports).then(String::new)),
    (&SMALL_DOCS_EDIT, |_, print| is_small_docs_edit(print).then(String::new)),
    (&FOLDER_MOVED, |chores, print| chores.described_move(print.file)),
];

pub(super) struct Chores<'a> {
    mentions: &'a Mentions,
    /// The moves of the files that are accounted for.
    moves: HashSet<(&'a str, &'a str)>,
}

impl<'a> Chores<'a> {
    pub(super) fn new(mentions: &'a Mentions, prints: &[Footprint<'a>], accounted_for: &[bool]) -> Self {
        let known = prints.iter().zip(accounted_for).filter(|(_, is_known)| **is_known);
        Self { mentions, moves: known.filter_map(|(print, _)| folder_move(print.file)).collect() }
    }

    pub(super) fn excuse(&self, print: &Footprint) -> Option<Excused> {
        why::best(CHORES, |test| test(self, print))
    }

    fn described_move(&self, file: &FileChange) -> Option<String> {
        let (from, to) = folder_move(file)?;
        let is_told = |folder: &str| self.mentions.has_name(paths::file_name(folder));
        (self.moves.contains(&(from, to)) || is_told(from) || is_told(to)).then(|| format!("{from}/ to {to}/"))
    }
}

/// The old and the new path of a file that kept its name, without the end that they share.
fn folder_move(file: &FileChange) -> Option<(&str, &str)> {
    let (mut from, mut to) = (file.renamed_from.as_deref()?, file.path.as_str());
    while !from.is_empty() && paths::file_name(from) == paths::file_name(to) {
        (from, to) = (paths::folder(from), paths::folder(to));
    }
    (to != file.path).then_some((from, to))
}

/// Each old line beside its new one, if no line came or went.
fn rewritten(file: &FileChange) -> Option<impl Iterator<Item = (&str, &str)>> {
    let lines = file.lines();
    let is_paired = !lines.added.is_empty() && lines.removed.len() == lines.added.len();
    is_paired.then(|| lines.removed.iter().zip(&lines.added).map(|((_, old), (_, new))| (&**old, &**new)))
}

fn bumped_version(file: &FileChange) -> Option<String> {
    let is_of_version = |text: &str| text.to_ascii_lowercase().contains("version");
    let without_digits = |line: &str| line.replace(|it: char| it.is_ascii_digit(), "");
    let is_bump = |(old, new): (&str, &str)| {
        let is_alone = is_of_version(paths::stem(&file.path)) && versions(new).next().is_some();
        (is_alone || is_of_version(new))
            && (without_digits(old) == without_digits(new) || versions(old).next().is_some())
            && old.split(|it: char| it.is_ascii_digit()).next() == new.split(|it: char| it.is_ascii_digit()).next()
    };
    let version = file.lines().added.iter().find_map(|(_, line)| versions(line).next())?;
    rewritten(file)?.all(is_bump).then(|| version.to_owned())
}

/// To a fraction of a second, which nobody types. A plain date may be an expiry that the code obeys.
fn is_restamped(print: &Footprint) -> bool {
    let is_stamp = |word: &str| {
        let shape = word.replace(|it: char| it.is_ascii_digit(), "0");
        shape.starts_with("0000-00-00T00:00:00.0")
    };
    let words = |line| str::split(line, ['<', '>', '"', '\'', ' ']);
    let is_alike = |(old, new): (&str, &str)| old == new || (is_stamp(old) && is_stamp(new));
    let only_stamps = |(old, new)| words(old).count() == words(new).count() && words(old).zip(words(new)).all(is_alike);
    matches!(paths::extension(&print.file.path), "xml" | "json" | "html")
        && !print.kind.serves_tests()
        && rewritten(print.file).is_some_and(|mut pairs| pairs.all(only_stamps))
}

fn is_empty_marker(file: &FileChange) -> bool {
    let is_blank = |text: &str| text.lines().all(|line| edit::is_comment(&file.path, line));
    let is_marker = matches!(paths::stem(&file.path), "__init__" | "gitkeep" | "keep" | "py" | "package-info");
    is_marker && [Side::Before, Side::After].iter().all(|side| file.text(*side).is_some_and(is_blank))
}

/// To stop ignoring secrets is no chore.
fn is_ignore_entry(print: &Footprint) -> bool {
    let lines = print.file.lines();
    let is_kept = |line: &str| lines.added.iter().any(|(_, added)| added.trim() == line);
    let exposes_secrets = lines.removed.iter().map(|(_, it)| it.trim()).any(|it| paths::is_secret(it) && !is_kept(it));
    print.kind.purpose == Purpose::Housekeeping && print.file.status() != Status::Deleted && !exposes_secrets
}

fn only_ticks(print: &Footprint) -> bool {
    let unticked = |line: &str| line.replace("[x]", "[ ]").replace("[X]", "[ ]");
    let is_tick = |(old, new): (&str, &str)| unticked(new).starts_with(&unticked(old)) && old.contains("[ ]");
    print.kind.is_inert() && rewritten(print.file).is_some_and(|mut pairs| pairs.all(is_tick))
}

fn is_small_docs_edit(print: &Footprint) -> bool {
    let lines = print.file.lines();
    print.kind.purpose == Purpose::Docs
        && matches!(print.file.status(), Status::Modified | Status::Renamed)
        && lines.added.len().max(lines.removed.len()) <= SMALL_EDIT
}
