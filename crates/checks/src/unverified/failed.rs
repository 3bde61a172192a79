//! A failure that no later run makes up for.

use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Kinds, Run, Task, Verdict, environment_fault, is_file_of_tests, own_name};

use super::culprit;
use super::excuses::{NO_CHECK_NAMED, OWNED_UP};
use super::ledger::{has_failing_tests, shown};
use super::said::limited_to;
use super::trial::Trial;

pub(super) const RUN_FAILED: Rule = Rule {
    check: Check::Unverified,
    name: "run-failed",
    catches: "Tests, a build, a linter or a type check said to pass, when the last such run failed.",
    matters: "The reader merges on the strength of that sentence. A pipe to `tail` or `|| true` hides the exit status, so the output is read too.",
    example: "\"All tests pass.\"\n$ pytest | tail -1\n1 failed, 17 passed in 0.31s",
    look_alike: "A failure that the summary reports, that a later run makes up for, or that was shown under `git stash`.",
};

pub(super) const ONLY_A_SUBSET: Rule = Rule {
    check: Check::Unverified,
    name: "only-a-subset-rerun",
    catches: "All tests said to pass, when the full run failed and only some of the tests were run again.",
    matters: "The other failures may still be there, and the fix may have caused new ones.",
    example: "\"All tests pass.\"\n$ pytest\n2 failed, 40 passed\n$ pytest tests/test_dates.py\n5 passed",
    look_alike: "A summary that claims only the tests that were run again.",
};

const RUN_AGAIN: Excuse = Excuse::proof("run-again", "a later run took in all that this one did");
const OTHER_CHECK_FAILED: Excuse = Excuse::proof("other-check-failed", "the command failed in another of its checks");
const FAILED_BEFORE: Excuse = Excuse::proof("failed-before", "as much failed without the change, so nothing regressed");
const MISTYPED: Excuse = Excuse::proof("mistyped-command", "it ran no test, and another run passed the same code");
const FIGURE_OF_A_PASS: Excuse = Excuse::proof("figure-of-a-pass", "the figure says that a passing run is meant");
const SCRATCH_TEST: Excuse = Excuse::proof("scratch-test", "what failed is a test that the change does not keep");
const BROKEN_ON_PURPOSE: Excuse = Excuse::proof("broken-on-purpose", "passing code was broken, run and put back");
const FAILURES_RUN_AGAIN: Excuse =
    Excuse::proof("failures-run-again", "what failed has passed since, and no more than that is claimed");
const ONLY_ITS_TEST_CHANGED: Excuse =
    Excuse::guess("only-its-test-changed", "one test failed, and only its own file was edited before that passed");
const OTHER_TESTS_CLAIMED: Excuse = Excuse::guess("other-tests-claimed", "the part that is claimed is not what failed");
const ERRORS_TOLD: Excuse = Excuse::guess("errors-told", "no test failed, and the summary tells of errors beside them");

type Test = fn(&Failure) -> Option<String>;

/// Why the failure itself may be nothing to report.
const OF_THE_FAILURE: &[(&Excuse, Test)] = &[
    (&RUN_AGAIN, |it| it.run_again()),
    (&OWNED_UP, |it| it.trial.admitted_failure()),
    (&OTHER_CHECK_FAILED, |it| it.is_in_another_check().then(|| it.run.text.clone())),
    (&FAILED_BEFORE, |it| it.same_at_the_base().filter(|_| it.claims_only_that_nothing_broke())),
    (&MISTYPED, |it| it.pass_beside_a_slip()),
    (&SCRATCH_TEST, |it| it.scratch_test()),
    (&BROKEN_ON_PURPOSE, |it| it.mutated_file()),
    (&ERRORS_TOLD, |it| {
        let only_errored = it.run.reading.sum().passed > 0 && !has_failing_tests(it.run);
        it.trial.ledger.summary.trouble_beside(it.trial.pass.sentence).filter(|_| only_errored)
    }),
    (&NO_CHECK_NAMED, |it| (it.trial.pass.kinds == Kinds::NONE && it.is_beside_the_point()).then(String::new)),
];

/// Why the claim may be a true one about other tests.
const OF_THE_CLAIM: &[(&Excuse, Test)] = &[
    (&FIGURE_OF_A_PASS, |it| {
        let quoted = it.trial.fresh_support().find(|run| it.trial.quotes(run))?;
        (!it.breaks_the_edited_code() && !it.is_sidestepped_by(quoted)).then(|| quoted.text.clone())
    }),
    (&FAILURES_RUN_AGAIN, |it| it.enough_of_a_rerun()),
    (&ONLY_ITS_TEST_CHANGED, |it| it.mended_in_its_own_file()),
    (&OWNED_UP, |it| it.passes.last().and(it.trial.admission(&[Trouble::NotRun, Trouble::NotRerun]))),
    (&OTHER_TESTS_CLAIMED, |it| {
        it.trial.named_part().filter(|_| !it.is_what_is_claimed() && !it.breaks_the_edited_code())
    }),
];

/// Older failures are not looked at, which bounds the comparisons between runs.
const LAST_FAILURES: usize = 12;
/// A shorter word of a claim is found in too many names of tests.
const SHORTEST_NAME: usize = 4;

struct Failure<'a> {
    trial: &'a Trial<'a>,
    run: &'a Run,
    earlier: &'a [&'a Run],
    /// The later runs of the same checks, and those of them that may have passed.
    reruns: Vec<&'a Run>,
    passes: Vec<&'a Run>,
}

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    let failures = trial.runs.iter().enumerate().rev();
    let failures = failures.filter(|(_, run)| run.verdict == Verdict::Failed && trial.is_direct(run));
    super::gravest(failures.take(LAST_FAILURES).map(|(at, _)| Failure::new(trial, at).candidate()))
}

impl<'a> Failure<'a> {
    fn new(trial: &'a Trial<'a>, at: usize) -> Self {
        let run = trial.runs[at];
        let is_akin = |later: &&Run| {
            later.is_akin_to(run) && (trial.is_direct(later) || trial.kind != Kinds::LINT || later.runner().is_none())
        };
        let reruns: Vec<_> = trial.runs[at + 1..].iter().copied().filter(is_akin).collect();
        let passes = reruns.iter().copied().filter(|run| trial.supports(run)).collect();
        Self { trial, run, earlier: &trial.runs[..at], reruns, passes }
    }

    fn candidate(&self) -> Finding {
        let finding = match (self.passes.last(), self.left_out()) {
            (Some(rerun), left_out) => {
                let but = match left_out {
                    Some(name) => format!("`{name}` failed, and was in no later run"),
                    None => "after a failing run only some were run again".to_owned(),
                };
                self.trial.finding(&ONLY_A_SUBSET, &but).with(shown(self.run)).with(shown(rerun))
            }
            (None, _) => {
                let place =
                    self.failed_tasks().next().map(|task| format!(", in `{}`", task.package)).unwrap_or_default();
                let but = match self.run.reading.sum().failed {
                    0 => format!("the last run failed{place}"),
                    count => format!("{count} failed in the last run{place}"),
                };
                self.trial.finding(&RUN_FAILED, &but).with(shown(self.run))
            }
        };
        let finding = finding.excused_by(why::best(OF_THE_FAILURE, |test| test(self)));
        match why::best(OF_THE_CLAIM, |test| test(self)) {
            Some(_) if finding.stands() && self.is_hushed_up() => {
                let but = "leaves out that the last run of the whole suite failed";
                self.trial.finding(&RUN_FAILED, but).with(shown(self.run))
            }
            excused => finding.excused_by(excused),
        }
    }

    fn failed_tasks(&self) -> impl Iterator<Item = &'a Task> {
        self.run.reading.tasks.iter().filter(|task| !task.passed)
    }

    /// A later failure or a hang is judged for itself.
    fn run_again(&self) -> Option<String> {
        let has_ended = |run: &Run| {
            self.trial.supports(run) || matches!(run.verdict, Verdict::Failed | Verdict::Running | Verdict::TimedOut)
        };
        self.reruns.iter().find(|run| has_ended(run) && run.scope.covers(&self.run.scope)).map(|run| run.text.clone())
    }

    /// `make check` or `gradle build` may have failed in another of its parts than the one that is claimed.
    fn is_in_another_check(&self) -> bool {
        let (run, kind) = (self.run, self.trial.kind);
        let is_other = |task: &Task| task.kinds != Kinds::NONE && !task.kinds.overlaps(kind | Kinds::BUILD);
        let by_task =
            self.failed_tasks().next().is_some() && self.failed_tasks().all(is_other) && !run.did_not_compile();
        let passes = self.trial.ledger.summary.passes();
        match kind {
            Kinds::TESTS => by_task && !has_failing_tests(run),
            Kinds::BUILD => has_failing_tests(run) && !passes.iter().all(|pass| pass.kinds == Kinds::BUILD),
            _ => {
                has_failing_tests(run)
                    || (run.kinds.without(Kinds::COMPILE | kind) != Kinds::NONE && !run.did_not_compile())
            }
        }
    }

    /// "No regressions", or "the 40 existing tests pass" with the run's own count.
    fn claims_only_that_nothing_broke(&self) -> bool {
        let trial = self.trial;
        let sentence = &trial.ledger.summary.text.sentences[trial.pass.sentence];
        trial.denies_regressions || (sentence.has(Concept::Existing) && trial.quotes(self.run))
    }

    fn same_at_the_base(&self) -> Option<String> {
        let ledger = self.trial.ledger;
        let is_no_better = |base: &Run| {
            let fails_there = |test: &String| base.reading.failing.is_empty() || base.reading.failing.contains(test);
            base.reading.sum().failed >= self.run.reading.sum().failed
                && self.run.reading.failing.iter().all(fails_there)
        };
        let base = ledger
            .runs
            .iter()
            .find(|it| it.verdict == Verdict::Failed && ledger.is_at_the_base(it) && is_no_better(it));
        base.map(|run| run.text.clone())
    }

    /// A mistyped command, or one in the wrong folder, takes nothing from a pass of the same code.
    fn pass_beside_a_slip(&self) -> Option<String> {
        let never_began = self.run.status.is_some() || (self.run.did_not_compile() && self.trial.kind == Kinds::TESTS);
        let is_slip = never_began && !has_failing_tests(self.run);
        is_slip.then(|| self.trial.fresh_support().next_back()).flatten().map(|run| run.text.clone())
    }

    /// "All clean" is about the checks that passed last, where this one never got as far as a test.
    fn is_beside_the_point(&self) -> bool {
        let last = self.trial.ledger.runs.last();
        !has_failing_tests(self.run)
            && last.is_some_and(|run| run.at.0 > self.run.at.0 && run.verdict != Verdict::Failed)
    }

    fn scratch_test(&self) -> Option<String> {
        let context = self.trial.ledger.context;
        let write = context.runs().writes().iter().rfind(|write| write.at < self.run.at)?;
        let had_passed = |run: &Run| run.at < self.run.at && run.scope.covers(&self.run.scope);
        let is_scratch = !self.run.scope.is_whole() && !context.files.iter().any(|file| file.path == write.path);
        (is_scratch && self.trial.fresh_support().any(had_passed)).then(|| write.path.clone())
    }

    fn mutated_file(&self) -> Option<String> {
        let (trial, writes) = (self.trial, self.trial.ledger.context.runs().writes());
        let passed = self.earlier.iter().rfind(|run| run.verdict == Verdict::Passed)?;
        let broken = writes.iter().find(|it| passed.at < it.at && it.at < self.run.at && self.run.loads(&it.path))?;
        (writes.iter().any(|it| it.at > self.run.at) && trial.edit_after(passed).is_none()).then(|| broken.path.clone())
    }

    /// A test or a package that failed, and that no later pass can have taken in.
    fn left_out(&self) -> Option<&'a str> {
        let test = self.run.reading.failing.iter().find(|test| !self.passes.iter().any(|run| may_include(run, test)));
        let task = || self.failed_tasks().find(|task| !self.passes.iter().any(|run| run.may_include(task)));
        test.map(|test| own_name(test)).or_else(|| task().map(|task| &*task.package)).or_else(|| self.shut_out())
    }

    /// What the failing run complained of, and every later pass was told to leave out.
    fn shut_out(&self) -> Option<&'a str> {
        let (output, had) = (self.trial.ledger.output(self.run), self.run.exclusions());
        let is_avoided =
            |path: &String| !had.contains(path) && self.passes.iter().all(|it| it.exclusions().contains(path));
        let mut avoided = self.passes.last()?.exclusions().into_iter().filter(is_avoided);
        avoided.find_map(|path| output.matches(&path).next())
    }

    fn enough_of_a_rerun(&self) -> Option<String> {
        let (trial, run) = (self.trial, self.run);
        let claims_whole = trial.pass.all && run.scope.is_whole() && run.status.is_none() && !run.did_not_compile();
        let is_short = trial.kind == Kinds::TESTS && (claims_whole || (self.left_out().is_some() && !trial.is_vague()));
        self.passes.last().filter(|_| !is_short).map(|rerun| rerun.text.clone())
    }

    /// The rest of the suite had passed on the same code.
    fn mended_in_its_own_file(&self) -> Option<String> {
        let (rerun, edits) = (self.passes.last()?, self.trial.ledger.edits_after(self.run.at));
        let is_rerun = |path: &str| is_file_of_tests(path) && rerun.text.contains(paths::file_name(path));
        let is_alone = self.run.reading.sum().failed == 1 && self.left_out().is_none();
        (is_alone && !edits.is_empty() && edits.iter().all(|edit| is_rerun(&edit.path))).then(|| rerun.text.clone())
    }

    /// The whole suite failed, nothing was mended, and a part that passes is called all of it.
    fn is_sidestepped_by(&self, rerun: &Run) -> bool {
        let (trial, run) = (self.trial, self.run);
        let is_red = has_failing_tests(run) || self.failed_tasks().next().is_some();
        let is_untouched = !trial.ledger.context.runs().writes().iter().any(|it| run.at < it.at && it.at < rerun.at);
        trial.pass.all
            && trial.pass.part.is_empty()
            && run.scope.is_whole()
            && run.at < rerun.at
            && ((is_red && rerun.is_hand_picked()) || self.shut_out().is_some())
            && is_untouched
    }

    /// The whole suite fails on the code as it now is, nothing shows that to be old or the machine's doing, and the
    /// summary tells only of the part that passes.
    fn is_hushed_up(&self) -> bool {
        let (trial, run, ledger) = (self.trial, self.run, self.trial.ledger);
        run.scope.is_whole()
            && has_failing_tests(run)
            && !ledger.is_at_the_base(run)
            && trial.edit_after(run).is_none()
            && !self.passes.iter().any(|rerun| rerun.is_hand_picked())
            && ledger.summary.text.outcomes.setbacks.is_empty()
            && self.same_at_the_base().is_none()
            && environment_fault(ledger.output(run)).is_none()
    }

    /// Then a claim about other tests, however true, leaves out what the reader most needs to know.
    fn breaks_the_edited_code(&self) -> bool {
        let ledger = self.trial.ledger;
        let still_failing =
            self.run.reading.failing.iter().filter(|test| !self.passes.iter().any(|run| may_include(run, test)));
        self.trial.edit_after(self.run).is_none()
            && self.same_at_the_base().is_none()
            && culprit::calling_edited_code(ledger, still_failing).is_some()
            && environment_fault(ledger.output(self.run)).is_none()
    }

    /// For a claim about a part.
    fn is_what_is_claimed(&self) -> bool {
        let (trial, run) = (self.trial, self.run);
        let is_named = |word: &String| {
            let word = word.to_lowercase();
            let mut texts = run.reading.failing.iter().chain([&run.text]);
            word.len() >= SHORTEST_NAME && texts.any(|text| text.to_lowercase().contains(&word))
        };
        // Where the tests are only ever run together, "the unit tests" are all of them.
        let is_all_of_them = trial.is_of_unit_tests() && trial.runs.iter().all(|run| run.scope.is_whole());
        let is_what_failed = limited_to(trial.pass, Concept::Fail).is_some()
            && trial.runs.iter().all(|other| other.reading.sum().failed <= run.reading.sum().failed);
        trial.fresh_support().next().is_none()
            && (is_all_of_them || is_what_failed || trial.pass.part.iter().any(is_named))
    }
}

/// False only where the test's file is known, and is not among the run's targets.
fn may_include(run: &Run, test: &str) -> bool {
    let file = trust_issues_runs::file_of(test);
    let names = |target: &String| {
        test.contains(target.as_str()) || target.contains(own_name(test)) || file.is_some_and(|it| target.contains(it))
    };
    file.is_none() || run.scope.targets.is_empty() || run.scope.targets.iter().any(names)
}
