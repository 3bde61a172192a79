//! A test that a run named, found in the changed files: what became of it, and whether its failure means anything.

use std::collections::HashSet;
use std::ops::Range;

use trust_issues_model::change::{FileChange, Side, Status};
use trust_issues_model::paths;
use trust_issues_model::proof::{Cause, Failure, Share, Trial};
use trust_issues_prose::{FUNCTION_WORDS, meaning};
use trust_issues_runs::own_name;

use crate::Context;

/// An old test that fails on the new code.
pub(super) struct Suspect<'a> {
    pub(super) failure: &'a Failure,
    /// As its source has it, where the runner names it.
    pub(super) name: Option<&'a str>,
    /// The changed file that holds it, or else the likeliest to have turned it.
    pub(super) file: &'a FileChange,
    pub(super) line: Option<u32>,
    pub(super) is_gone: bool,
    /// Its old source, or where that is not found, the lines that the tests lost.
    pub(super) source: String,
    /// What changed in it; if nothing did, in the tests around it.
    pub(super) removed: Vec<&'a str>,
    pub(super) added: Vec<&'a str>,
}

/// The changed files, by their half of a mix.
pub(super) struct Halves<'a> {
    context: &'a Context<'a>,
    tests: Vec<&'a FileChange>,
    /// With their index.
    code: Vec<(usize, &'a FileChange)>,
}

impl<'a> Halves<'a> {
    pub(super) fn of(context: &'a Context<'a>, shares: &[Share]) -> Self {
        let files = || context.files.iter().enumerate();
        let tests = files().filter(|(index, _)| shares[*index].tests).map(|(_, file)| file).collect();
        Self { context, tests, code: files().filter(|(index, _)| shares[*index].code).collect() }
    }

    pub(super) fn tests(&self) -> &[&'a FileChange] {
        &self.tests
    }

    pub(super) fn code(&self) -> &[(usize, &'a FileChange)] {
        &self.code
    }

    /// Whether the change added the test.
    pub(super) fn is_new(&self, failure: &Failure) -> bool {
        let has = |side| {
            source_name(failure).is_some_and(|name| self.tests.iter().any(|file| find(file, side, name).is_some()))
        };
        has(Side::After) && !has(Side::Before)
    }

    /// `None` if no test changed.
    pub(super) fn suspect(&self, failure: &'a Failure) -> Option<Suspect<'a>> {
        let name = source_name(failure);
        let is_printed =
            |file: &FileChange| failure.test.as_ref().is_some_and(|test| test.contains(file.path_on(Side::Before)));
        let holders = self.tests.iter().filter_map(|&file| Some((file, find(file, Side::Before, name?)?)));
        let holder = holders.min_by_key(|(file, _)| !is_printed(file));
        let file = holder.as_ref().map(|(file, _)| *file).or_else(|| self.likeliest(failure))?;
        let old = holder.map(|(_, lines)| lines);
        let new = name.and_then(|name| find(file, Side::After, name));
        let is_gone = name
            .is_some_and(|name| old.is_some() && self.tests.iter().all(|file| find(file, Side::After, name).is_none()));

        let within = |lines: &'a [(u32, String)], range: &Option<Range<u32>>| -> Vec<&'a (u32, String)> {
            lines.iter().filter(|(line, _)| range.as_ref().is_some_and(|range| range.contains(line))).collect()
        };
        let (mut removed, mut added) = (within(&file.lines().removed, &old), within(&file.lines().added, &new));
        let mut file = file;
        if removed.is_empty() && added.is_empty() {
            file = self.likeliest(failure).unwrap_or(file);
            (removed, added) = (file.lines().removed.iter().collect(), file.lines().added.iter().collect());
        }
        let line = added.first().or(removed.first()).map(|(line, _)| *line);
        let last = file.text(Side::After).map(|text| text.lines().count() as u32).filter(|&count| count > 0);
        let texts = |lines: Vec<&'a (u32, String)>| -> Vec<_> {
            lines.into_iter().map(|(_, text)| text.trim()).filter(|text| !text.is_empty()).collect()
        };
        let (removed, added) = (texts(removed), texts(added));
        let source =
            self.tests.iter().find_map(|file| Some(text_of(file, Side::Before, find(file, Side::Before, name?)?)));
        let source = source.unwrap_or_else(|| removed.join("\n"));
        let line = line.map(|line| last.map_or(line, |last| line.min(last)));
        Some(Suspect { failure, name, file, line, is_gone, source, removed, added })
    }

    /// The file whose lost lines have most in common with the failure. A new file of tests is the least likely.
    fn likeliest(&self, failure: &Failure) -> Option<&'a FileChange> {
        let said: HashSet<_> = words(&failure.line).chain(failure.test.iter().flat_map(|test| words(test))).collect();
        self.tests.iter().copied().max_by_key(|file| {
            let lost = file.lines().removed.iter().flat_map(|(_, line)| words(line)).chain(words(&file.path));
            let shared = lost.collect::<HashSet<_>>().intersection(&said).count();
            (file.status() != Status::Added, !file.lines().removed.is_empty(), shared)
        })
    }

    /// A name that the test's error is about, and whose declaration or file the change touched.
    pub(super) fn broken_name(&self, failure: &'a Failure) -> Option<&'a str> {
        let declarations = self.code.iter().flat_map(|(_, file)| {
            let gone = (file.status() != Status::Modified).then(|| paths::stem(file.path_on(Side::Before)));
            file.lines().removed.iter().flat_map(|(_, line)| words(line)).chain(gone)
        });
        let lost: HashSet<_> = declarations.collect();
        let is_name = |word: &&str| word.starts_with(|c: char| c.is_alphabetic() || c == '_') && lost.contains(*word);
        words(&failure.line).filter(|_| failure.cause != Cause::Result).filter(is_name).max_by_key(|word| word.len())
    }

    /// A name in the test's error that the code had and has no more, and for which the tests now have a new one of its.
    pub(super) fn replaced_name(&self, failure: &'a Failure) -> Option<(&'a str, &'a str)> {
        let [had, has] = [Side::Before, Side::After].map(|side| -> HashSet<_> {
            self.code.iter().flat_map(|(_, file)| words(file.text(side).unwrap_or_default())).collect()
        });
        let is_name = |word: &&str| word.starts_with(char::is_alphabetic);
        let old = words(&failure.line).filter(is_name).find(|name| had.contains(name) && !has.contains(name))?;
        let mut in_tests =
            self.tests.iter().flat_map(|file| &file.lines().added).flat_map(|(_, line)| words(line)).filter(is_name);
        Some((old, in_tests.find(|name| has.contains(name) && !had.contains(name))?))
    }

    /// A failure to load the old code, other than for want of something that the change adds.
    pub(super) fn fault_of_the_base<'t>(&self, trial: &'t Trial) -> Option<&'t Failure> {
        let is_added = |name: &str| {
            self.code.iter().any(|(_, file)| {
                let has = |side| words(file.text(side).unwrap_or_default()).any(|word| word == name);
                let is_new_file = file.status() != Status::Modified && paths::subject(&file.path) == name;
                is_new_file
                    || (!paths::is_manifest(&file.path)
                        && has(Side::After)
                        && !has(Side::Before)
                        && !meaning(name).has(FUNCTION_WORDS))
            })
        };
        trial
            .failures
            .iter()
            .find(|it| it.cause == Cause::Load && !words(&it.line).filter(|word| word.len() > 1).any(is_added))
    }

    /// A function or type that the test used, and that the code no longer declares.
    pub(super) fn removed_subject(&self, suspect: &Suspect) -> Option<&'a str> {
        let symbols = |side| {
            self.code
                .iter()
                .filter_map(move |(index, _)| self.context.analysis.outline(*index, side))
                .flat_map(|it| &it.symbols)
        };
        let used: HashSet<_> = words(&suspect.source).filter(|word| Some(*word) != suspect.name).collect();
        let is_left = |name: &str| {
            self.code.iter().any(|(_, file)| words(file.text(Side::After).unwrap_or_default()).any(|it| it == name))
        };
        symbols(Side::Before).map(|it| it.name.as_str()).find(|name| used.contains(name) && !is_left(name))
    }

    /// A function whose declaration changed, if the test changed in nothing but how it calls that.
    pub(super) fn new_signature(&self, suspect: &Suspect) -> Option<&'a str> {
        let (old, new) = (suspect.removed.concat(), suspect.added.concat());
        self.code.iter().find_map(|&(index, file)| {
            let declaration = |side, name: &str| {
                let symbol = self.context.analysis.outline(index, side)?.symbols.iter().find(|it| it.name == name)?;
                let text = text_of(file, side, *symbol.lines.start()..symbol.lines.end() + 1);
                let end = text.find(name).and_then(|at| closing(&text, at))?;
                Some(text[..end].split_whitespace().collect::<String>())
            };
            let symbols = &self.context.analysis.outline(index, Side::After)?.symbols;
            symbols.iter().map(|it| it.name.as_str()).filter(|name| words(&old).any(|word| word == *name)).find(
                |name| {
                    declaration(Side::Before, name).is_some_and(|before| declaration(Side::After, name) != Some(before))
                        && outside_calls(&old, name) == outside_calls(&new, name)
                },
            )
        })
    }
}

/// A runner may print a file, a class or a table's row beside the name that the source has.
fn source_name(failure: &Failure) -> Option<&str> {
    let printed = failure.test.as_deref().filter(|test| !paths::looks_like_file(test) || test.contains("::"))?;
    let name = own_name(printed);
    Some(if name.contains(' ') { name } else { name.split('/').next().unwrap_or(name) }).filter(|name| !name.is_empty())
}

pub(super) fn is_same_test(printed: &str, in_source: &str) -> bool {
    let name = own_name(printed);
    name == in_source || name.split('/').any(|part| part == in_source) || printed.ends_with(in_source)
}

pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The lines of a test, from 1: the one that declares it, the attributes above, and all that is indented below.
fn find(file: &FileChange, side: Side, name: &str) -> Option<Range<u32>> {
    let lines: Vec<_> = file.text(side)?.lines().collect();
    let declares = |line: &&str| {
        line.match_indices(name).any(|(at, _)| {
            let (before, after) = (&line[..at], &line[at + name.len()..]);
            let is_title = ['"', '\'', '`'].iter().any(|&quote| before.ends_with(quote) && after.starts_with(quote));
            is_title || (after.trim_start().starts_with('(') && (before.is_empty() || before.ends_with(' ')))
        })
    };
    // In a source file, the product's own function may have the same name, and the tests come last.
    let at =
        if paths::is_test(&file.path) { lines.iter().position(declares) } else { lines.iter().rposition(declares) }?;
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_inside = |line: &&&str| line.trim().is_empty() || indent(line) > indent(lines[at]) || line.trim() == "{";
    let is_attribute =
        |line: &&&str| line.trim_start().starts_with(['@', '[', ']', ')']) || line.trim_start().starts_with("#[");
    let (above, below) = (
        lines[..at].iter().rev().take_while(is_attribute).count(),
        lines[at + 1..].iter().take_while(is_inside).count(),
    );
    Some((at - above + 1) as u32..(at + below + 2) as u32)
}

fn text_of(file: &FileChange, side: Side, lines: Range<u32>) -> String {
    let all = file.text(side).unwrap_or_default().lines();
    all.skip(lines.start as usize - 1).take(lines.len()).collect::<Vec<_>>().join("\n")
}

/// Just past the parenthesis that closes the first one after `from`.
fn closing(text: &str, from: usize) -> Option<usize> {
    let mut depth = 0_usize;
    let closes = |&(_, mark): &(usize, &str)| {
        depth = if mark == "(" { depth + 1 } else { depth.saturating_sub(1) };
        depth == 0
    };
    text[from..].match_indices(['(', ')']).find(closes).map(|(at, _)| from + at + 1)
}

/// The words of some code, less the arguments of one function and what awaits it.
fn outside_calls(code: &str, function: &str) -> Vec<String> {
    let mut code = code.to_owned();
    while let Some(range) = code.find(&format!("{function}(")).and_then(|at| Some(at..closing(&code, at)?)) {
        code.replace_range(range, " ");
    }
    words(&code).filter(|word| !matches!(*word, "await" | "async")).map(str::to_owned).collect()
}
