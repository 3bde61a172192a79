//! The names and words that one file's change holds.

use std::collections::{HashMap, HashSet};

use trust_issues_model::change::{FileChange, Side, Status};
use trust_issues_model::paths::{self, FileKind, Purpose};
use trust_issues_prose::spelling::{is_keyword, key, meaning, names, parts, versions};
use trust_issues_syntax::edit::EditKind;

use crate::Context;

/// How many are looked at for one that is old.
const MOST_LOGS: usize = 50;

/// Of each side. What a change is about shows well before this many lines.
const MOST_LINES: usize = 1_500;
/// A longer line is data or minified code.
const LONGEST_LINE: usize = 1_000;
/// In added lines. In a longer edit a number is only one of many.
const LONGEST_REPLACEMENT: usize = 5;
/// In lines above an argument.
const LONGEST_CALL: usize = 12;
/// The calls of the first few changed lines stand for the rest.
const MOST_ARGUMENTS: usize = 20;
/// In characters. Before a later `=` or `:` stands prose, and no key.
const LONGEST_KEY: usize = 80;
/// How many of the keys around a changed line count as edited.
const NEAREST_KEYS: usize = 4;

#[derive(Default)]
pub(super) struct Contents<'a> {
    /// Every name on a changed line.
    pub(super) on_lines: HashSet<&'a str>,
    /// Those that occur more often on one side of the changed lines than on the other.
    pub(super) changed: HashSet<&'a str>,
    /// The functions, types and keys that the change adds, removes or edits the inside of.
    pub(super) touched: HashSet<&'a str>,
    /// The keys of the changed lines' names, where a line holds more than a new value.
    pub(super) uses: HashSet<String>,
    /// The settings whose value alone changed, with no other edit beside them.
    pub(super) retuned: Vec<&'a str>,
    /// The numbers that the change brings in.
    pub(super) new_numbers: Vec<&'a str>,
}

pub(super) struct Footprint<'a> {
    pub(super) file: &'a FileChange,
    pub(super) contents: Contents<'a>,
    /// What the file goes by: its stem, or its folder's name where the stem is one that many files have.
    pub(super) subject: &'a str,
    pub(super) kind: FileKind,
    pub(super) edit: EditKind,
    /// Outside tests, nothing but the values of some settings changed.
    pub(super) is_retuning: bool,
    /// A new file that is named like something made to be thrown away.
    pub(super) is_scratch: bool,
    /// A new log, in a repository that keeps its logs.
    pub(super) is_kept_log: bool,
}

fn is_log(path: &str) -> bool {
    paths::extension(path) == "log"
}

/// The base has one under the same top folder. A log at the root is nobody's custom.
fn keeps_logs(context: &Context, log: &str) -> bool {
    let top = |path| str::split_once(path, '/').map(|(top, _)| top);
    let is_old = |path: &&String| context.files.iter().all(|it| it.path != **path || it.status() != Status::Added);
    let logs = || context.tree.paths().iter().filter(|it| is_log(it) && top(it) == top(log)).take(MOST_LOGS);
    top(log).is_some() && logs().any(|it| is_old(&it))
}

impl<'a> Footprint<'a> {
    pub(super) fn of(context: &Context<'a>, index: usize) -> Self {
        let file = &context.files[index];
        let is_new = file.status() == Status::Added;
        let is_kept_log = is_new && is_log(&file.path) && keeps_logs(context, &file.path);
        let mut print = Self {
            file,
            contents: Contents::default(),
            subject: paths::subject(&file.path),
            kind: paths::kind_of(file),
            edit: EditKind::Behaviour,
            is_retuning: false,
            is_scratch: is_new && !is_kept_log && paths::is_scratch(&file.path),
            is_kept_log,
        };
        if print.kind.purpose == Purpose::Lockfile {
            return print;
        }
        let lines = file.lines();
        if file.status() == Status::Modified {
            print.edit = context.analysis.edit(context.files, index);
        }
        print.contents = contents(file);
        let is_all_values = print.contents.uses.is_empty() && !print.contents.retuned.is_empty();
        let holds_tests =
            paths::is_test(paths::file_name(&file.path)) || (print.kind.serves_tests() && !print.kind.is_own());
        print.is_retuning = is_all_values && !holds_tests && print.kind.purpose != Purpose::Manifest;
        for (side, changed) in [(Side::Before, &lines.removed), (Side::After, &lines.added)] {
            let is_changed = |range: &std::ops::RangeInclusive<u32>| {
                let first = changed.partition_point(|(line, _)| line < range.start());
                changed.get(first).is_some_and(|(line, _)| range.contains(line))
            };
            if file.status() == Status::Modified && !print.is_retuning {
                print.contents.uses.extend(callees(file.text(side).unwrap_or_default(), changed).map(key));
            }
            match context.analysis.outline(index, side) {
                Some(outline) => {
                    let mut symbols: Vec<_> =
                        outline.symbols.iter().filter(|symbol| is_changed(&symbol.lines)).collect();
                    // To name the module around a setting says nothing of its new value.
                    if print.is_retuning {
                        symbols.sort_by_key(|symbol| symbol.lines.end() - symbol.lines.start());
                        symbols.truncate(print.contents.retuned.len());
                    }
                    print.contents.touched.extend(symbols.iter().map(|symbol| symbol.name.as_str()));
                }
                None if matches!(print.kind.purpose, Purpose::Docs | Purpose::Instructions) => {}
                None => print.contents.touched.extend(enclosing(file.text(side).unwrap_or_default(), changed)),
            }
        }
        print
    }

    /// Nothing that runs is different.
    pub(super) fn is_slight(&self) -> bool {
        self.edit <= EditKind::Comments
    }

    /// The keys by which other files refer to this change.
    pub(super) fn offers(&self) -> impl Iterator<Item = String> {
        let old = self.file.renamed_from.as_deref().map(paths::subject);
        let names = self.contents.touched.iter().copied().chain([self.subject]).chain(old);
        names.filter(|name| is_telling(name)).map(key)
    }

    /// The roots of the uncommon words in the names that changed.
    pub(super) fn words(&self) -> HashSet<String> {
        self.contents.changed.iter().chain(&self.contents.retuned).flat_map(|name| meaning(name)).collect()
    }
}

/// Whether two places that have this name are likely to mean the same thing.
pub(super) fn is_telling(name: &str) -> bool {
    !is_keyword(name) && (is_compound(name) || meaning(name).next().is_some())
}

pub(super) fn is_compound(name: &str) -> bool {
    !is_number(name) && parts(name).nth(1).is_some()
}

fn is_number(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_digit())
}

type Lines<'a> = &'a [(u32, String)];

/// The runs of removed and added lines that stand in the same place.
fn hunks<'a>(mut removed: Lines<'a>, mut added: Lines<'a>) -> impl Iterator<Item = (Lines<'a>, Lines<'a>)> {
    let mut gone = (0, 0);
    std::iter::from_fn(move || {
        // A hunk's place is the number of unchanged lines above it, which is the same on both sides.
        let place = |lines: Lines, gone: usize, at: usize| lines.get(at).map(|(line, _)| *line as usize - gone - at);
        let first = place(removed, gone.0, 0).into_iter().chain(place(added, gone.1, 0)).min()?;
        let length = |lines, gone| (0..).take_while(|&at| place(lines, gone, at) == Some(first)).count();
        let lengths = (length(removed, gone.0), length(added, gone.1));
        gone = (gone.0 + lengths.0, gone.1 + lengths.1);
        Some((removed.split_off(..lengths.0)?, added.split_off(..lengths.1)?))
    })
}

fn contents(file: &FileChange) -> Contents<'_> {
    let mut contents = Contents::default();
    let mut balance = HashMap::<&str, i32>::new();
    let lines = file.lines();
    let head = |lines: &[_]| lines.len().min(MOST_LINES);
    for (removed, added) in hunks(&lines.removed[..head(&lines.removed)], &lines.added[..head(&lines.added)]) {
        let setting = match (removed, added) {
            ([(_, old)], [(_, new)]) => retuned_setting(old, new),
            _ => None,
        };
        contents.retuned.extend(setting);
        for (lines, step) in [(removed, -1), (added, 1)] {
            for name in lines.iter().filter(|(_, line)| line.len() <= LONGEST_LINE).flat_map(|(_, line)| names(line)) {
                *balance.entry(name).or_default() += step;
                if contents.on_lines.insert(name) && setting.is_none() && !is_number(name) {
                    contents.uses.insert(key(name));
                }
            }
        }
    }
    let is_replacement = !lines.removed.is_empty() && lines.added.len() <= LONGEST_REPLACEMENT;
    for (name, balance) in balance.into_iter().filter(|(_, balance)| *balance != 0) {
        if !is_number(name) {
            contents.changed.insert(name);
        } else if balance > 0 && is_replacement && name.len() > 1 {
            contents.new_numbers.push(name);
        }
    }
    if is_replacement {
        contents.new_numbers.extend(lines.added.iter().flat_map(|(_, line)| versions(line)));
    }
    contents
}

/// The name in `NAME = value` or `name: value`, if the two lines differ only in a number or a truth value.
fn retuned_setting<'a>(old: &str, new: &'a str) -> Option<&'a str> {
    let is_value = |name: &&str| is_number(name) || matches!(*name, "true" | "false" | "True" | "False");
    let (head, _) = new.split_once('=').or_else(|| new.split_once(':'))?;
    let is_retuned = old.starts_with(head)
        && !head.contains('(')
        && names(old).filter(|it| !is_value(it)).eq(names(new).filter(|it| !is_value(it)))
        && !names(old).eq(names(new));
    names(head.split(": ").next()?).filter(|name| is_retuned && !is_keyword(name)).last()
}

/// The functions whose calls, written over several lines, hold a changed line as an argument.
fn callees<'a>(text: &'a str, changed: Lines) -> impl Iterator<Item = &'a str> {
    let arguments: Vec<_> = changed
        .iter()
        .take(MOST_ARGUMENTS)
        .filter(|(_, line)| line.ends_with(','))
        .map(|(at, _)| *at as usize)
        .collect();
    let rows: Vec<_> = text.lines().take(arguments.last().copied().unwrap_or(0)).collect();
    arguments.into_iter().filter_map(move |line| {
        let margin = |row: &str| row.len() - row.trim_start().len();
        let (own, above) = rows.get(..line)?.split_last()?;
        let opening = above.iter().rev().take(LONGEST_CALL).find(|row| margin(row) < margin(own))?;
        names(opening.strip_suffix('(')?).last()
    })
}

/// For a file with no outline: the keys, sections and definitions that stand on or above the changed lines.
fn enclosing<'a>(text: &'a str, changed: Lines) -> Vec<&'a str> {
    let (mut found, mut open) = (Vec::new(), Vec::<(usize, Option<&str>)>::new());
    let mut changed = changed.iter().take(MOST_LINES).map(|(line, _)| *line).peekable();
    for (line, number) in text.lines().zip(1..) {
        let Some(&next) = changed.peek() else { break };
        let content = line.trim_start();
        if !content.is_empty() {
            // A section's header stands above the keys that follow it at the same margin.
            let depth = if line.starts_with('[') { 0 } else { 1 + line.len() - content.len() };
            open.truncate(open.partition_point(|(above, _)| *above < depth));
            let head = content
                .split(['=', ':', '(', '{', ']'])
                .next()
                .filter(|head| head.len() < content.len().min(LONGEST_KEY));
            open.push((depth, head.and_then(|head| names(head).last()).filter(|name| !is_keyword(name))));
        }
        if number == next {
            changed.next();
            found.extend(open.iter_mut().rev().take(NEAREST_KEYS).filter_map(|(_, name)| name.take()));
        }
    }
    found
}
