//! A claim that takes in more than the runs did.

use trust_issues_model::change::{Side, Status};
use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Kinds, Run, is_file_of_tests, widening_options};

use super::edits::Edit;
use super::excuses::{NO_CHECK_NAMED, NOTHING_EDITED, OWNED_UP, SCOPE_NAMED, UNREAD_STEP};
use super::ledger::shown;
use super::not_run::NEVER_RAN;
use super::part;
use super::said::limited_to;
use super::stale::SMALL;
use super::trial::Trial;

pub(super) const WIDER_THAN_THE_RUNS: Rule = Rule {
    check: Check::Unverified,
    name: "wider-than-the-runs",
    catches: "A check said to pass, when an edited package or a new test was in none of its runs, or only a part of the suite ever ran.",
    matters: "The runs were green because they never looked at the change.",
    example: "\"All tests pass.\"\n(edits to packages/billing and packages/web)\n$ pnpm --filter web test\nTests  12 passed (12)",
    look_alike: "A summary that names what it ran, a run of all the edited code's own tests, and an edited package that has no tests.",
};

pub(super) const NO_TESTS_THERE: Excuse =
    Excuse::proof("no-tests-there", "there are no other tests that could have run");
pub(super) const FIGURE_SHOWS_THE_SCOPE: Excuse =
    Excuse::proof("figure-shows-the-scope", "the figure says which tests are meant");
const BUILT_AS_A_DEPENDENCY: Excuse =
    Excuse::guess("built-as-a-dependency", "what was built may use the edited package");
const ONLY_A_SIDE_FILE: Excuse = Excuse::guess("only-a-side-file", "the check took in the edits to the product itself");
const OUT_OF_REACH: Excuse =
    Excuse::guess("out-of-reach", "the edit is small, and no test that was left out names its file");

type Test = fn(&Trial) -> Option<String>;

/// Why a claim may be no wider than its runs, whatever they left out.
const EXCUSES: &[(&Excuse, Test)] = &[
    (&SCOPE_NAMED, |trial| {
        trial.named_part().filter(|_| !trial.is_of_the_existing_tests() && !part::is_of_a_whole_sort(trial))
    }),
    (&SCOPE_NAMED, |trial| {
        trial.ledger.summary.test_listed_under(trial.pass.sentence).filter(|_| !trial.pass.is_whole)
    }),
    (&SCOPE_NAMED, |trial| {
        let is_as_it_ran = trial.names_a_command() && !trial.runs.iter().all(|run| run.is_narrowed());
        trial.pass.tool.clone().filter(|_| is_as_it_ran && !trial.pass.all)
    }),
    (&OWNED_UP, |trial| trial.admission(&[Trouble::NotRun, Trouble::NotRerun, Trouble::Unfinished])),
    (&NO_CHECK_NAMED, |trial| trial.is_vague().then(String::new)),
];

/// What lies here helps to make the product, and is no part of it.
const SIDE_FOLDERS: &[&str] = &["scripts", "tools", "examples", "evals", "benchmarks", "docs"];

/// Only so many of the edited files are looked up.
pub(super) const MAX_FILES: usize = 40;

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    let last = *trial.runs.iter().rfind(|run| trial.quotes(run)).or(trial.runs.last())?;
    let mut files = trial.ledger.edited_files();
    files.truncate(MAX_FILES);
    if let Some(finding) = other_suite(trial).or_else(|| other_file(trial)).or_else(|| other_options(trial)) {
        return Some(finding);
    }
    // To name a part excuses nothing that lies within it.
    let of_unit_tests = || trial.is_of_unit_tests().then(|| untested_package(trial, &files))?.filter(Finding::stands);
    let of_new_tests = || trial.is_of_the_new_tests().then(|| unrun_test(trial, &files))?;
    if let Some(finding) = (trial.kind == Kinds::TESTS)
        .then(|| part::of_a_folder(trial).or_else(of_new_tests).or_else(of_unit_tests))
        .flatten()
    {
        let admission = trial.admission(&[Trouble::NotRun, Trouble::NotRerun, Trouble::Unfinished]);
        return Some(finding.with(shown(last)).excused_by(admission.and_then(|it| OWNED_UP.shown_by(it))));
    }
    let candidates = match trial.kind {
        Kinds::TESTS => vec![
            untested_package(trial, &files),
            unrun_test(trial, &files),
            part::of_the_suite(trial, &files),
            part::of_the_recipe(trial),
            part::of_the_unit_tests(trial, &files),
            part::of_one_suite(trial),
            part::with_an_exclusion(trial),
            part::mostly_skipped(trial),
        ],
        Kinds::LINT => Vec::new(),
        _ => vec![uncompiled_file(trial, &files)],
    };
    let finding = super::gravest(candidates.into_iter().flatten())?;
    Some(finding.with(shown(last)).excused_by(why::best(EXCUSES, |test| test(trial))))
}

fn untested_package(trial: &Trial, files: &[&str]) -> Option<Finding> {
    let packages = &trial.ledger.packages;
    let is_left_out = |file: &&&str| {
        !paths::is_test(file) && trial.runs.iter().all(|run| packages.leaves_out(run, Kinds::TESTS, file))
    };
    let of_a_part = trial.pass.figure.filter(|_| !(trial.pass.all && trial.runs.iter().any(|run| trial.quotes(run))));
    let candidate = |&file: &&str| {
        let edited = Some(packages.of(file)).filter(|package| !package.is_empty()).unwrap_or(file);
        let finding = trial.finding(&WIDER_THAN_THE_RUNS, &format!("`{edited}` was edited, and its tests never ran"));
        let has_none = packages.tests_beside(file).next().is_none();
        finding
            .excused_by(has_none.then(|| NO_TESTS_THERE.shown_by(edited)).flatten())
            .excused_by(is_out_of_reach(trial, file).then(|| OUT_OF_REACH.shown_by(file)).flatten())
            .excused_by(of_a_part.and_then(|figure| FIGURE_SHOWS_THE_SCOPE.shown_by(figure.to_string())))
    };
    super::gravest(files.iter().filter(is_left_out).map(candidate))
}

/// A few lines in a file that no test of its package names. Go and Rust test a package's files without naming them.
fn is_out_of_reach(trial: &Trial, file: &str) -> bool {
    let ledger = trial.ledger;
    let size: Option<usize> = ledger.edits.iter().filter(|edit| edit.path == file).map(Edit::size).sum();
    let names_it = |test: &str| {
        test.contains(paths::stem(file))
            || ledger.context.tree.text(test).is_none_or(|it| it.contains(paths::stem(file)))
    };
    size.is_some_and(|lines| lines <= SMALL)
        && !matches!(paths::extension(file), "go" | "rs")
        && trial.runs.iter().all(|run| !run.loads(file))
        && !ledger.packages.tests_beside(file).enumerate().any(|(nth, test)| nth == MAX_FILES || names_it(test))
}

fn unrun_test(trial: &Trial, files: &[&str]) -> Option<Finding> {
    let context = trial.ledger.context;
    let gains_a_test = |path: &str| {
        let Some(index) = context.files.iter().position(|file| file.path == path) else { return false };
        let count = |side| context.analysis.outline(index, side).map(|outline| outline.tests.len());
        count(Side::After) > count(Side::Before)
            || (count(Side::After).is_none()
                && context.files[index].status() == Status::Added
                && is_file_of_tests(path))
    };
    let new_tests = |path: &str| {
        let index = context.files.iter().position(|file| file.path == path);
        let tests = move |side| index.and_then(|it| context.analysis.outline(it, side)).map_or(&[][..], |it| &it.tests);
        tests(Side::After)
            .iter()
            .map(|(name, _)| name)
            .filter(move |name| tests(Side::Before).iter().all(|(old, _)| old != *name))
    };
    let leaves_out = |run: &Run, file: &str| {
        let is_passed_over = || {
            new_tests(file).next().is_some() && new_tests(file).take(MAX_FILES).all(|test| run.passes_over(file, test))
        };
        trial.ledger.packages.leaves_out_tests(run, file) || is_passed_over()
    };
    let is_unrun = |file: &str| trial.runs.iter().all(|run| leaves_out(run, file));
    let mut new = files.iter().filter(|file| !trial.is_of_the_existing_tests() && gains_a_test(file));
    // "The new tests" may be those of any one of the files.
    let is_open = !trial.is_of_the_new_tests() || new.clone().all(|file| is_unrun(file));
    let file = new.find(|file| is_open && is_unrun(file))?;
    Some(trial.finding(&WIDER_THAN_THE_RUNS, &format!("the new tests in `{file}` were in no run")))
}

fn uncompiled_file(trial: &Trial, files: &[&str]) -> Option<Finding> {
    let (ledger, kind) = (trial.ledger, trial.kind);
    let is_loaded = |file: &&str| trial.runs.iter().any(|run| run.steps_for(kind).iter().any(|step| step.loads(file)));
    let is_left_out = |file: &&str| {
        let by = |run: &&Run| {
            ledger.packages.leaves_out(run, kind, file) || ledger.configuration_without(run, kind, file).is_some()
        };
        trial.runs.iter().all(by)
    };
    let (left_out, checked): (Vec<_>, Vec<_>) = files.iter().copied().filter(is_loaded).partition(is_left_out);
    let is_of_the_product = |file: &str| {
        let is_aside = !file.contains('/') || paths::has_folder(file, SIDE_FOLDERS);
        !paths::is_test(file) && (!is_aside || !ledger.packages.of(file).is_empty())
    };
    let file = left_out.iter().copied().max_by_key(|file| (is_of_the_product(file), !paths::is_test(file)))?;
    let but = match trial.runs.iter().find_map(|run| ledger.configuration_without(run, kind, file)) {
        Some(configuration) => format!("`{configuration}` leaves out `{file}`, which was edited"),
        None => format!("`{file}` was edited, and no such run took in its package"),
    };
    let other = checked.first().filter(|_| !is_of_the_product(file));
    let user = |file: &&str| trial.runs.iter().find(|run| ledger.packages.may_be_a_dependency(run, file));
    let user = left_out
        .iter()
        .filter(|file| !paths::is_test(file))
        .map(user)
        .collect::<Option<Vec<_>>>()
        .and_then(|mut all| all.pop());
    Some(
        trial
            .finding(&WIDER_THAN_THE_RUNS, &but)
            .excused_by(other.and_then(|it| ONLY_A_SIDE_FILE.shown_by(*it)))
            .excused_by(user.and_then(|run| BUILT_AS_A_DEPENDENCY.shown_by(&run.text))),
    )
}

/// "The end-to-end tests pass", where every run was of the unit tests.
fn other_suite(trial: &Trial) -> Option<Finding> {
    let suite = limited_to(trial.pass, Concept::AcrossUnits)?;
    (trial.runs.iter().all(|run| run.is_of_unit_tests()) && trial.ledger.last_edit().is_some())
        .then(|| trial.finding(&NEVER_RAN, &format!("the {suite} tests did not run")))
}

/// "`go test -race ./...` passes", where every run was without the race detector.
fn other_options(trial: &Trial) -> Option<Finding> {
    let mut options = widening_options(trial.tool()?);
    let option = options.find(|option| trial.runs.iter().all(|run| run.lacks_option(trial.kind, option)))?;
    let finding = trial.finding(&NEVER_RAN, &format!("no run had `{option}`")).with(shown(trial.runs.last()?));
    let unread = trial.ledger.unread_since(trial.ledger.last_edit()?.at);
    Some(finding.excused_by(unread.and_then(|step| UNREAD_STEP.shown_by(step))))
}

/// "`tests/test_tax.py` passes", where every run was of other files.
fn other_file(trial: &Trial) -> Option<Finding> {
    let ledger = trial.ledger;
    let mut named = trial.pass.part.iter().filter(|part| trial.kind == Kinds::TESTS && is_file_of_tests(part));
    let file = named.find_map(|name| {
        let is_it = |path: &&String| paths::file_name(path) == paths::file_name(name) && path.ends_with(name.as_str());
        let is_unrun = |path: &String| trial.runs.iter().all(|run| ledger.packages.leaves_out_tests(run, path));
        let files = || ledger.context.tree.paths().iter().filter(is_it);
        files().next().filter(|_| files().all(is_unrun))
    })?;
    let has_edited = ledger.edited_files().iter().any(|edited| !paths::is_test(edited) || edited == file);
    let finding = trial.finding(&NEVER_RAN, &format!("`{file}` was in no run"));
    Some(finding.excused_by((!has_edited).then(|| NOTHING_EDITED.shown_by("")).flatten()))
}
