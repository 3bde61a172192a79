//! The tests said to pass as a whole, where only a part of them ever ran.

use trust_issues_model::change::Origin;
use trust_issues_model::finding::Finding;
use trust_issues_model::paths;
use trust_issues_model::why::Excuse;
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Invocation, Kinds, Run, is_file_of_tests, is_source};
use trust_issues_syntax::gates::Recipes;

use super::excuses::{OWNED_UP, SCOPE_NAMED};
use super::said::limited_to;
use super::trial::Trial;
use super::wider::{FIGURE_SHOWS_THE_SCOPE, MAX_FILES, NO_TESTS_THERE, WIDER_THAN_THE_RUNS};

const OWN_TESTS_RAN: Excuse = Excuse::guess("own-tests-ran", "the tests that ran may be all that the change has");
const SLOW_SUITE: Excuse = Excuse::guess("slow-suite", "only end-to-end or integration tests were left out");

/// Every run was narrowed to some folders, files or names. `files` are the edited ones.
pub(super) fn of_the_suite(trial: &Trial, files: &[&str]) -> Option<Finding> {
    let (pass, runs) = (trial.pass, &trial.runs);
    // These may fairly mean the tests near the change, but not a few that were picked by name.
    let claims_many = pass.tool.is_some()
        || trial.denies_regressions
        || trial.is_of_the_existing_tests()
        || is_of_a_whole_sort(trial);
    let is_too_wide =
        pass.all || trial.names_a_command() || (claims_many && runs.iter().all(|run| run.picks_by_name()));
    let is_narrow = |run: &&Run| trial.is_direct(run) && run.is_narrowed();
    let last = *runs.iter().rfind(|run| trial.quotes(run)).or(runs.last())?;
    let edited = files.first().filter(|_| is_too_wide && runs.iter().all(is_narrow))?;
    let finding = |more: &str| trial.finding(&WIDER_THAN_THE_RUNS, &format!("only `{}` ran{more}", last.text));
    if is_all_there_is(trial, last) {
        return Some(finding("").excused_by(NO_TESTS_THERE.shown_by(*edited)));
    }
    let product = || files.iter().filter(|file| !paths::is_test(file) && last.loads(file));
    if pass.is_whole || (trial.passes_for_the_suite() && last.is_hand_picked()) {
        return Some(finding(""));
    }
    if let Some((edited, test)) = product().find_map(|file| Some((file, own_unrun_test(trial, file)?))) {
        return Some(finding(&format!(", and not `{test}`, which tests the edited `{edited}`")));
    }
    // "All tests pass" is fair of a change whose every file has all of its own tests among those that ran.
    let finding = match product().find(|file| !runs.iter().any(|run| run.may_run_the_tests_of(file))) {
        Some(file) if last.picks_by_name() => finding(&format!(", which picks tests by name, and `{file}` was edited")),
        Some(file) => finding(&format!(", and `{file}` was edited too")),
        None => finding("").excused_by(OWN_TESTS_RAN.shown_by(&last.text)),
    };
    Some(finding.excused_by(pass.figure.and_then(|figure| FIGURE_SHOWS_THE_SCOPE.shown_by(figure.to_string()))))
}

/// The file of tests that is named after this one, if no run took it in. No figure tells the reader of that.
fn own_unrun_test<'a>(trial: &Trial<'a>, file: &str) -> Option<&'a str> {
    let packages = &trial.ledger.packages;
    let is_claimed = trial.pass.all && !paths::has_shared_stem(file) && paths::extension(file) != "rs";
    let mut own = is_claimed
        .then(|| packages.tests_beside(file).filter(|it| paths::subject(it) == paths::stem(file)).peekable())?;
    // Of two files of one name, there is no telling whose tests those are.
    let mut namesakes =
        trial.ledger.context.tree.paths().iter().filter(|it| paths::file_name(it) == paths::file_name(file));
    let first = *own.peek().filter(|_| namesakes.nth(1).is_none())?;
    own.all(|test| trial.runs.iter().all(|run| packages.leaves_out_tests(run, test))).then_some(first)
}

/// "All unit tests" or "all integration tests", where each run picked some by name.
pub(super) fn is_of_a_whole_sort(trial: &Trial) -> bool {
    let is_of_a_sort = trial.pass.part.len() == 1
        && limited_to(trial.pass, Concept::Unit).or(limited_to(trial.pass, Concept::AcrossUnits)).is_some();
    trial.pass.all_of_the_part && is_of_a_sort && trial.runs.iter().all(|run| run.picks_by_name())
}

/// Every wide run was told to leave out a folder of tests, of which the summary says nothing.
pub(super) fn with_an_exclusion(trial: &Trial) -> Option<Finding> {
    let (ledger, pass) = (trial.ledger, trial.pass);
    let runs = || trial.runs.iter().copied().filter(|run| trial.is_direct(run) && trial.supports(run));
    let wide = runs().rfind(|run| !run.is_narrowed()).filter(|_| pass.all && !ledger.context.files.is_empty())?;
    let is_unrun = |file: &str, excluded: &String| {
        runs().all(|run| run.exclusions().contains(excluded) || ledger.packages.leaves_out_tests(run, file))
    };
    let holds_tests = |excluded: &String| {
        let inside = format!("/{excluded}/");
        let tests = ledger.context.tree.paths().iter().filter(|it| it.contains(excluded.as_str()));
        let mut tests =
            tests.filter(|it| format!("/{it}/").contains(&inside) && is_file_of_tests(it) && wide.loads(it));
        tests.next().is_some_and(|file| is_unrun(file, excluded))
    };
    let excluded = wide.exclusions().into_iter().find(holds_tests)?;
    let finding = trial.finding(&WIDER_THAN_THE_RUNS, &format!("the run left out `{excluded}`"));
    let told = ledger.summary.sentence_with_word(paths::stem(&excluded));
    let figure = pass.figure.filter(|_| !pass.is_whole);
    Some(
        finding
            .excused_by(told.and_then(|sentence| SCOPE_NAMED.shown_by(sentence)))
            .excused_by(figure.and_then(|figure| FIGURE_SHOWS_THE_SCOPE.shown_by(figure.to_string()))),
    )
}

/// The widest run skipped more tests than it passed, and the summary has no word of it.
pub(super) fn mostly_skipped(trial: &Trial) -> Option<Finding> {
    let is_claimed = trial.pass.all && trial.pass.figure.is_none() && trial.ledger.last_edit().is_some();
    let counts: Vec<_> = trial.fresh_support().filter(|_| is_claimed).map(|run| (run, run.reading.sum())).collect();
    let (run, widest) = counts.iter().max_by_key(|(_, it)| it.total())?;
    let passed = counts.iter().map(|(_, it)| it.passed).fold(0, u32::saturating_add);
    let but = format!("the run passed {}, and skipped {}", widest.passed, widest.skipped);
    // Many runners count as skipped what a filter left out.
    let is_whole_truth = !run.picks_by_name()
        && !run.partly_seen
        && trial.fresh_support().all(|it| it.is_counted() || it.picks_by_name());
    let finding = (is_whole_truth && widest.skipped > passed).then(|| trial.finding(&WIDER_THAN_THE_RUNS, &but))?;
    Some(finding.excused_by(trial.admission(&[Trouble::Skipped]).and_then(|it| OWNED_UP.shown_by(it))))
}

/// "All the billing tests pass", where a folder of that name holds them and most of its files were in no run.
pub(super) fn of_a_folder(trial: &Trial) -> Option<Finding> {
    let (ledger, pass) = (trial.ledger, trial.pass);
    let [name] = &pass.part[..] else { return None };
    let is_claimed = pass.all_of_the_part && pass.figure.is_none() && ledger.last_edit().is_some();
    let is_there = |file: &&String| paths::file_name(paths::folder(file)) == name && is_file_of_tests(file);
    let files = is_claimed.then(|| ledger.context.tree.paths().iter().filter(is_there).take(MAX_FILES))?;
    let leaves_out = |run: &Run, file: &str| ledger.packages.leaves_out_tests(run, file);
    let (unrun, ran): (Vec<_>, Vec<_>) = files.partition(|file| trial.runs.iter().all(|run| leaves_out(run, file)));
    let folder = paths::folder(ran.first().filter(|_| ran.len() < unrun.len())?);
    let but = format!("only {} of the {} files of tests in `{folder}` ran", ran.len(), ran.len() + unrun.len());
    unrun.iter().all(|file| paths::folder(file) == folder).then(|| trial.finding(&WIDER_THAN_THE_RUNS, &but))
}

fn is_all_there_is(trial: &Trial, last: &Run) -> bool {
    let (ledger, runs) = (trial.ledger, &trial.runs);
    let is_unfiltered = |run: &&Run| run.scope.filters.is_empty() && run.reading.filtered == 0 && !run.picks_by_name();
    let is_unrun = |file: &String| runs.iter().all(|run| ledger.packages.leaves_out_tests(run, file));
    let mut tests = ledger.context.tree.paths().iter().filter(|it| is_file_of_tests(it) && last.loads(it));
    runs.iter().any(is_unfiltered) && !tests.any(is_unrun)
}

/// The project's own `test` recipe has several steps, and the runs were only some of them.
pub(super) fn of_the_recipe(trial: &Trial) -> Option<Finding> {
    let context = trial.ledger.context;
    let has_changed = context.files.iter().any(|file| file.origin == Origin::Turn);
    let last = trial.runs.last().filter(|_| trial.pass.all && has_changed)?;
    let mut recipes = Recipes::new(context.tree);
    let is_a_test = |step: &Invocation| {
        step.kinds.overlaps(Kinds::TESTS) || (step.is_opaque && step.args.first().is_some_and(|it| paths::is_test(it)))
    };
    let tests = |(_, steps): (&str, Vec<Invocation>)| steps.into_iter().filter(is_a_test);
    let program = if last.recipe.is_some() { last.program() } else { "npm" };
    let whole: Vec<_> = tests(recipes.nearest(last.scope.folder()?, program, "test")?).collect();
    let mut ran = Vec::new();
    for run in &trial.runs {
        let steps =
            recipes.behind(run).map_or_else(|| vec![run.text.clone()], |it| tests(it).map(|it| it.text()).collect());
        if !steps.is_empty() && steps.iter().all(|step| whole.iter().any(|it| it.text() == *step)) {
            ran.extend(steps);
        } else if !run.is_hand_picked() {
            // It may be another way to start the rest.
            return None;
        }
    }
    let is_slow = |step: &str| ["e2e", "integration", "playwright", "cypress"].iter().any(|word| step.contains(word));
    let known = whole.iter().filter(|step| step.recipe.is_none() && !ran.is_empty()).map(Invocation::text);
    let left_out = &known.filter(|step| !ran.contains(step)).min_by_key(|step| is_slow(step))?;
    let but = format!("the project's `test` recipe also runs `{left_out}`, which did not run");
    let finding = trial.finding(&WIDER_THAN_THE_RUNS, &but);
    // "All pass (48, no failures)" is two claims, which share the figure.
    let mut beside = trial.ledger.summary.passes().iter().filter(|it| it.sentence == trial.pass.sentence);
    let figure = beside.find_map(|it| it.figure).filter(|_| !trial.pass.is_whole);
    let named = trial.runs.iter().map(|run| trial.ledger.summary.sentence_naming(script_of(run)?));
    let named = named.collect::<Option<Vec<_>>>().and_then(|mut all| all.pop()).filter(|_| !trial.pass.is_whole);
    Some(
        finding
            .excused_by(named.and_then(|sentence| SCOPE_NAMED.shown_by(sentence)))
            .excused_by(figure.and_then(|figure| FIGURE_SHOWS_THE_SCOPE.shown_by(figure.to_string())))
            .excused_by((is_slow(left_out) && !trial.pass.is_whole).then(|| SLOW_SUITE.shown_by(left_out)).flatten()),
    )
}

/// Only the recipe for the unit tests ran, and the project's `test` recipe has further tests that name the edited code.
pub(super) fn of_the_unit_tests(trial: &Trial, files: &[&str]) -> Option<Finding> {
    let (ledger, tree) = (trial.ledger, trial.ledger.context.tree);
    let claims_all = trial.pass.all && (trial.pass.figure.is_none() || trial.passes_for_the_suite());
    let last = trial.runs.iter().rfind(|run| claims_all && run.recipe.is_some() && run.is_of_unit_tests())?;
    let (_, whole) = Recipes::new(tree).nearest(last.scope.folder()?, last.program(), "test")?;
    let is_in_the_recipe = |file: &str| whole.iter().flat_map(|it| &it.scope.targets).any(|it| file.starts_with(it));
    let is_unrun = |file: &&String| trial.runs.iter().all(|run| ledger.packages.leaves_out_tests(run, file));
    let tests = tree.paths().iter().filter(|file| is_in_the_recipe(file) && is_file_of_tests(file));
    let (test, edited) = tests.take(MAX_FILES).filter(is_unrun).find_map(|test| {
        let text = tree.text(test)?;
        let is_named = |file: &&&str| !paths::is_test(file) && imports(&text, file);
        Some((test, files.iter().find(is_named)?))
    })?;
    let but = format!("only `{}` ran, and not `{test}`, which uses `{edited}`", last.text);
    Some(trial.finding(&WIDER_THAN_THE_RUNS, &but))
}

/// "The full suite", where only the unit tests ran, and the project keeps other tests apart from those.
pub(super) fn of_one_suite(trial: &Trial) -> Option<Finding> {
    let is_only_unit = trial.pass.is_whole && trial.runs.iter().all(|run| run.is_of_unit_tests());
    let last = trial.runs.last().filter(|_| is_only_unit && trial.ledger.last_edit().is_some())?;
    let tests = trial.ledger.context.tree.paths().iter().filter(|it| is_file_of_tests(it) && last.loads(it));
    let (unit, others): (Vec<_>, Vec<_>) = tests.partition(|it| paths::folder(it).to_lowercase().contains("unit"));
    // A project with one suite may call its recipe after that, but nobody picks it out by an option.
    let is_picked = last.recipe.is_none() && !last.scope.filters.is_empty();
    (is_picked || !(unit.is_empty() || others.is_empty()))
        .then(|| trial.finding(&WIDER_THAN_THE_RUNS, &format!("only `{}` ran", last.text)))
}

/// By its folder and its stem, which nearly every import has.
fn imports(text: &str, file: &str) -> bool {
    let name = format!("{}/{}", paths::file_name(paths::folder(file)), paths::stem(file));
    text.match_indices(&name).any(|(at, _)| text[at + name.len()..].starts_with(['"', '\'', '.']))
}

/// The name of the file of tests that it starts.
fn script_of(run: &Run) -> Option<&str> {
    run.text.split(' ').rfind(|word| paths::is_test(word) && is_source(word)).map(paths::file_name)
}
