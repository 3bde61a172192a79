//! Code edited after the last run that could have loaded it.

use trust_issues_model::change::Side;
use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Kinds, Run, Verdict};

use super::edits::{Edit, net_size};
use super::excuses::{NO_CHECK_NAMED, OWNED_UP, RUN_BY_THE_HOST};
use super::ledger::shown;
use super::trial::Trial;
use crate::restraint::{LONG_TURN, is_long_turn};

pub(super) const EDITED_AFTER: Rule = Rule {
    check: Check::Unverified,
    name: "edited-after-the-run",
    catches: "A check said to pass, when code was edited after its last run.",
    matters: "What passed is not what is delivered, and the last small edit is the one that nobody tested.",
    example: "\"The tests pass.\"\n$ rspec\n9 examples, 0 failures\n(then an edit to lib/excerpt.rb)",
    look_alike: "A later edit to docs, to comments, or to a file that this runner does not load.",
};

const NO_CODE_CHANGED: Excuse =
    Excuse::proof("no-code-changed", "the later edits are to comments, layout or a version number");
const EDITED_TESTS_RAN: Excuse =
    Excuse::guess("edited-tests-ran", "only tests were edited, and they passed afterwards");
const SMALL_EDIT: Excuse = Excuse::guess("small-edit", "the edit is small, and a later check that passed took it in");
const ONLY_SORTED: Excuse = Excuse::guess("only-sorted", "lines only changed places, and the linter passed afterwards");
const CHECKED_IN_ANOTHER_WAY: Excuse =
    Excuse::guess("checked-in-another-way", "a later check that passed does much the same work");
const OF_OTHER_RUNS: Excuse =
    Excuse::guess("of-other-runs", "the claim may be about the checks of another language, which are up to date");
const SHOWN_BY_A_WATCHER: Excuse =
    Excuse::guess("shown-by-a-watcher", "a watcher or an editor may have checked it again");

/// In lines, of all the edits after a run together.
pub(super) const SMALL: usize = 6;

type Test = fn(&Stale) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&NO_CODE_CHANGED, |it| it.edits.is_empty().then(String::new)),
    (&OWNED_UP, |it| it.trial.admission(&[Trouble::NotRerun])),
    (&NO_CHECK_NAMED, |it| it.trial.is_vague().then(String::new)),
    (&EDITED_TESTS_RAN, |it| it.later_pass(Kinds::TESTS).filter(|_| it.edits.iter().all(|edit| it.is_to_tests(edit)))),
    (&SMALL_EDIT, |it| it.later_pass(Kinds::TESTS | Kinds::COMPILE).filter(|_| it.is_small())),
    (&ONLY_SORTED, |it| {
        let is_sorted = it.trial.kind != Kinds::TESTS && net_size(&it.edits) == Some(0);
        is_sorted.then(|| it.later_pass(Kinds::LINT)).flatten()
    }),
    (&CHECKED_IN_ANOTHER_WAY, |it| it.later_pass(it.stand_ins()?)),
    (&OF_OTHER_RUNS, |it| it.other_toolchain().filter(|_| is_long_turn(it.trial.ledger.context))),
    (&LONG_TURN, |it| {
        let is_to_tests = it.trial.kind != Kinds::TESTS && it.edits.iter().all(|edit| it.is_to_tests(edit));
        (is_to_tests && is_long_turn(it.trial.ledger.context)).then(String::new)
    }),
    (&SHOWN_BY_A_WATCHER, |it| it.watcher()),
    (&RUN_BY_THE_HOST, |it| it.trial.is_checked_after_edits().then(String::new)),
];

struct Stale<'a> {
    trial: &'a Trial<'a>,
    run: &'a Run,
    /// Those that changed code, and that no run for the claim came after.
    edits: Vec<&'a Edit<'a>>,
}

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    let meant = runs_meant(trial);
    let outdated = |edit: &Edit| {
        let last = meant.iter().copied().rfind(|run| trial.ledger.depends_on(run, trial.kind, &edit.path))?;
        (last.at < edit.at).then_some(last)
    };
    let later = trial.ledger.edits_after(meant.first()?.at);
    let all: Vec<_> = later.iter().filter_map(|edit| Some((edit, outdated(edit)?))).collect();
    let weight = |(edit, _): &&(&Edit, &Run)| (edit.changes_code(), !paths::is_test(&edit.path));
    let &(edit, run) = all.iter().max_by_key(weight)?;
    let mut edits: Vec<_> = all.iter().map(|(edit, _)| *edit).filter(|it| it.changes_code()).collect();
    // Each takes two parses of its file.
    if edits.len() <= SMALL {
        edits.retain(|edit| !edit.lies_in_a_comment(trial.ledger.context.tree));
    }
    let stale = Stale { trial, run, edits };
    let but = match trial
        .runs
        .iter()
        .rfind(|later| later.at > edit.at && trial.is_direct(later) && later.loads(&edit.path))
    {
        Some(part) => format!("`{}` was edited after that run, and only `{}` ran again", edit.path, part.text),
        None => format!("`{}` was edited after the last run", edit.path),
    };
    Some(trial.finding(&EDITED_AFTER, &but).with(shown(run)).excused_by(why::best(EXCUSES, |test| test(&stale))))
}

/// A claim about the whole suite, or with a wide run's figure, is not renewed by a narrower run.
fn runs_meant<'a>(trial: &Trial<'a>) -> Vec<&'a Run> {
    let is_claimed = |run: &&&Run| {
        let claims_all = (trial.pass.all || trial.pass.tool.is_some()) && trial.pass.part.is_empty();
        let is_whole = claims_all && trial.pass.figure.is_none() && run.scope.is_whole();
        trial.kind == Kinds::TESTS && run.verdict == Verdict::Passed && (trial.quotes(run) || is_whole)
    };
    let Some(claimed) = trial.runs.iter().rfind(is_claimed) else { return trial.runs.clone() };
    let is_as_wide = |run: &&Run| run.scope.covers(&claimed.scope) || !run.is_akin_to(claimed) || run.at < claimed.at;
    trial.runs.iter().copied().filter(is_as_wide).collect()
}

impl Stale<'_> {
    /// To a file of tests, or one that brings a test into a file of the product.
    fn is_to_tests(&self, edit: &Edit) -> bool {
        let context = self.trial.ledger.context;
        let outline =
            || context.analysis.outline(context.files.iter().position(|it| it.path == edit.path)?, Side::After);
        paths::is_test(&edit.path) || outline().is_some_and(|it| it.tests.iter().any(|(name, _)| edit.only_adds(name)))
    }

    /// `go test` vets what it tests. A run that was only presumed to lint is no better than one that compiles.
    fn stand_ins(&self) -> Option<Kinds> {
        let is_presumed =
            self.trial.kind == Kinds::LINT && !self.trial.is_direct(self.run) && self.run.runner().is_none();
        let is_vet = self.trial.kind == Kinds::LINT && self.run.runner() == Some("go vet");
        is_vet.then_some(Kinds::TESTS).or(is_presumed.then_some(Kinds::COMPILE))
    }

    fn other_toolchain(&self) -> Option<String> {
        let trial = self.trial;
        let is_other = |run: &&Run| trial.is_direct(run) && self.edits.iter().all(|edit| !run.loads(&edit.path));
        trial.fresh_support().rfind(is_other).filter(|_| !trial.pass.all).map(|run| run.text.clone())
    }

    fn is_small(&self) -> bool {
        self.edits.iter().map(|edit| edit.size()).sum::<Option<usize>>().is_some_and(|lines| lines <= SMALL)
    }

    /// A check of one of these kinds for each edit, that came after it and took its file in.
    fn later_pass(&self, kinds: Kinds) -> Option<String> {
        let ledger = self.trial.ledger;
        let after = |edit: &&Edit| {
            let takes_in = |run: &Run, kind| {
                (run.kinds | run.implied).overlaps(kind)
                    && ledger.depends_on(run, kind, &edit.path)
                    && !ledger.packages.leaves_out(run, kind, &edit.path)
            };
            let has_passed = |run: &Run| matches!(run.verdict, Verdict::Passed | Verdict::Unknown) && !run.is_guess;
            ledger
                .runs
                .iter()
                .rfind(|run| run.at > edit.at && has_passed(run) && kinds.each().any(|it| takes_in(run, it)))
        };
        self.edits.iter().map(after).collect::<Option<Vec<_>>>()?.pop().map(|run| run.text.clone())
    }

    fn watcher(&self) -> Option<String> {
        let turn = self.trial.ledger.turn;
        let by_editor = trust_issues_runs::diagnostics_tool(turn).filter(|_| self.trial.kind != Kinds::TESTS);
        by_editor.map(str::to_owned).or_else(|| self.run.watches().then(|| self.run.text.clone()))
    }
}
