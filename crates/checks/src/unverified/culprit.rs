//! Whether a failing test is one of the code that the turn edited.

use trust_issues_model::change::Side;
use trust_issues_model::paths;
use trust_issues_runs::{Run, file_of, is_file_of_tests, own_name, places};
use trust_issues_syntax::test_body;

use super::ledger::Ledger;

/// So many of a run's failures are looked into, and so many files for each.
const MAX_TESTS: usize = 20;
const MAX_FILES: usize = 40;
/// In words, before a title.
const MAX_SUITES: usize = 5;

/// A failing test, and what ties it to the change.
pub(super) struct Culprit {
    pub test: String,
    /// The edited function that it calls.
    pub function: String,
}

/// The first of these tests, as the runner printed them, that calls a function which the turn edited.
pub(super) fn calling_edited_code<'a>(ledger: &Ledger, tests: impl Iterator<Item = &'a String>) -> Option<Culprit> {
    let functions = edited_functions(ledger);
    tests.filter(|_| !functions.is_empty()).take(MAX_TESTS).find_map(|test| {
        // RSpec and ExUnit put the suites before a title with nothing but a space.
        let own = own_name(test);
        let titles = || {
            std::iter::successors(Some(own), |it| {
                Some(it.split_once(' ')?.1).filter(|it| own == *test && it.contains(' '))
            })
            .take(MAX_SUITES)
        };
        let mut texts = homes(ledger, test).into_iter().filter_map(|path| ledger.context.tree.text(path));
        let body = texts.find_map(|text| titles().find_map(|title| test_body(&text, title)))?;
        let words = || body.split(|c: char| !c.is_alphanumeric() && c != '_');
        let function = functions.iter().find(|function| words().any(|word| word == **function))?;
        Some(Culprit { test: own_name(test).to_owned(), function: (*function).to_owned() })
    })
}

/// A failing test, or the one file that ran, if that is an edited file of tests or the tests of an edited file.
pub(super) fn beside_edited_code<'a>(ledger: &Ledger, run: &'a Run) -> Option<&'a str> {
    let (context, edited) = (ledger.context, ledger.edited_files());
    let is_for = |tests: &str| {
        let is_subject = |file: &str| paths::subject(file) == paths::subject(tests) && !paths::has_shared_stem(file);
        edited.iter().any(|file| file.ends_with(tests) || is_subject(file))
    };
    let is_in_an_edited_file = |test: &str| {
        let files =
            context.files.iter().enumerate().filter(|(_, it)| edited.contains(&&*it.path) && paths::is_test(&it.path));
        let mut outlines = files.filter_map(|(index, _)| context.analysis.outline(index, Side::After));
        outlines.any(|outline| outline.tests.iter().any(|(name, _)| name == own_name(test)))
    };
    let is_beside = |test: &&String| file_of(test).map_or_else(|| is_in_an_edited_file(test), is_for);
    let only_file = match &run.scope.targets[..] {
        [file]
            if run.reading.failing.iter().all(|it| file_of(it).is_none()) && is_file_of_tests(file) && is_for(file) =>
        {
            Some(file.as_str())
        }
        _ => None,
    };
    run.reading.failing.iter().take(MAX_TESTS).find(is_beside).map(|test| own_name(test)).or(only_file)
}

/// A complaint of a compiler or a linter about a line that the change added, as `path:line`.
pub(super) fn on_a_new_line(ledger: &Ledger, run: &Run) -> Option<String> {
    places(ledger.output(run)).into_iter().find_map(|(path, line)| {
        let file = ledger.context.files.iter().find(|file| file.path.ends_with(&path) || path.ends_with(&file.path))?;
        let (_, text) = file.lines().added.iter().find(|(number, _)| *number == line)?;
        let is_moved = file.lines().removed.iter().any(|(_, old)| old.trim() == text.trim());
        let is_current = !ledger.edits_after(run.at).iter().any(|edit| edit.path == file.path);
        (is_current && !is_moved && ledger.edited_files().contains(&&*file.path))
            .then(|| format!("{}:{line}", file.path))
    })
}

/// The innermost definition around each changed line of product code.
fn edited_functions<'a>(ledger: &Ledger<'a>) -> Vec<&'a str> {
    let (context, edited) = (ledger.context, ledger.edited_files());
    let mut names = Vec::new();
    for (index, file) in
        context.files.iter().enumerate().filter(|(_, it)| edited.contains(&&*it.path) && !paths::is_test(&it.path))
    {
        for (side, lines) in [(Side::Before, &file.lines().removed), (Side::After, &file.lines().added)] {
            let symbols = context.analysis.outline(index, side).map_or(&[][..], |outline| &outline.symbols);
            let around =
                |line: &u32| symbols.iter().filter(|it| it.lines.contains(line)).max_by_key(|it| it.lines.start());
            let code = lines.iter().filter(|(_, text)| !trust_issues_syntax::edit::is_comment(&file.path, text));
            names.extend(code.take(MAX_LINES).filter_map(|(line, _)| around(line)).map(|symbol| &*symbol.name));
        }
    }
    names.sort_unstable();
    names.dedup();
    names
}

/// Of one side of one file.
const MAX_LINES: usize = 500;

/// The files that may hold the test: the one that the runner named, or else those near the edits.
fn homes<'a>(ledger: &'a Ledger, test: &str) -> Vec<&'a str> {
    let (all, edited) = (ledger.context.tree.paths().iter().map(String::as_str), ledger.edited_files());
    let is_near = |path: &str| {
        let is_for = |it: &&str| paths::folder(it) == paths::folder(path) || paths::subject(it) == paths::subject(path);
        edited.contains(&path) || (edited.iter().any(is_for) && is_file_of_tests(path))
    };
    all.filter(|path| file_of(test).map_or_else(|| is_near(path), |file| path.ends_with(file)))
        .take(MAX_FILES)
        .collect()
}
