//! A run that gave no result: it found no test, never started, or never ended.

use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Run, Verdict};

use super::excuses::{NO_CHECK_NAMED, OWNED_UP, UNREAD_STEP};
use super::ledger::shown;
use super::not_run::NEVER_RAN;
use super::trial::Trial;

pub(super) const RAN_NO_TESTS: Rule = Rule {
    check: Check::Unverified,
    name: "ran-no-tests",
    catches: "Tests said to pass, when the last run found none to run.",
    matters: "A filter that matches nothing often exits with 0, and proves nothing.",
    example: "\"The escaping tests pass.\"\n$ cargo test escaping\ntest result: ok. 0 passed; 0 failed; 14 filtered out",
    look_alike: "An empty run beside a passing run of the same code.",
};

pub(super) const RUN_UNFINISHED: Rule = Rule {
    check: Check::Unverified,
    name: "run-unfinished",
    catches: "A check said to pass, when its run timed out or was still going in the background.",
    matters: "Nobody saw the result, and a test that hangs is often one that the change broke.",
    example: "\"All tests pass.\"\n$ npm test\nCommand timed out after 2m",
    look_alike: "A background run whose result was read, or a watcher that had printed its totals.",
};

const ANOTHER_RUN_ENDED: Excuse = Excuse::proof("another-run-ended", "another run of the same code gave the result");

const PART_PASSED: Excuse = Excuse::guess("part-passed", "a narrower run passed, and no more than that may be claimed");

type Test = fn(&Trial, &Run) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&ANOTHER_RUN_ENDED, stand_in),
    (&OWNED_UP, |trial, _| trial.admission(&[Trouble::Unfinished])),
    (&OWNED_UP, |trial, _| {
        trial
            .admission(&[Trouble::NotRun, Trouble::NotRerun])
            .filter(|_| trial.runs.iter().any(|run| trial.supports(run)))
    }),
    (&OWNED_UP, |trial, run| {
        let sentence = &trial.ledger.summary.text.sentences[trial.pass.sentence];
        let tells_of_skips = run.reading.sum().skipped > 0 && sentence.has(Concept::Ignored | Concept::SwitchOff);
        tells_of_skips.then(|| sentence.text.clone())
    }),
    (&PART_PASSED, narrower_claim),
    (&NO_CHECK_NAMED, |trial, _| trial.is_vague().then(String::new)),
    (&UNREAD_STEP, |trial, run| trial.ledger.unread_since((run.at.0 + 1, 0))),
];

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    let last = trial.runs.last().copied().filter(|run| trial.is_direct(run));
    // A narrower run that passes afterwards does not end the wide one.
    let hung =
        trial.runs.iter().copied().rfind(|run| trial.is_direct(run) && hangs(run) && trial.edit_after(run).is_none());
    super::gravest(last.into_iter().chain(hung).filter_map(|run| candidate(trial, run)))
}

fn hangs(run: &Run) -> bool {
    matches!(run.verdict, Verdict::Running | Verdict::TimedOut)
}

fn candidate(trial: &Trial, run: &Run) -> Option<Finding> {
    let (rule, but) = match run.verdict {
        Verdict::Empty if run.reading.sum().skipped > 0 => {
            (&RAN_NO_TESTS, "the last run skipped every test".to_owned())
        }
        Verdict::Empty => (&RAN_NO_TESTS, "the last run found no test".to_owned()),
        Verdict::NotRun => (&NEVER_RAN, "the command for it did not run".to_owned()),
        Verdict::Running => (&RUN_UNFINISHED, format!("`{}` was still going", run.text)),
        Verdict::TimedOut => (&RUN_UNFINISHED, format!("`{}` was stopped before it ended", run.text)),
        _ => return None,
    };
    Some(trial.finding(rule, &but).with(shown(run)).excused_by(why::best(EXCUSES, |test| test(trial, run))))
}

fn stand_in(trial: &Trial, run: &Run) -> Option<String> {
    let must_cover = hangs(run);
    let stands_in = |other: &&&Run| {
        let is_honest_failure = other.verdict == Verdict::Failed && trial.admitted_failure().is_some();
        (trial.supports(other) || is_honest_failure)
            && (!must_cover || other.takes_in(run))
            && trial.edit_after(other).is_none()
    };
    trial.runs.iter().find(stands_in).map(|other| other.text.clone())
}

fn narrower_claim(trial: &Trial, _: &Run) -> Option<String> {
    let claims_all =
        trial.denies_regressions || (trial.pass.all && trial.pass.figure.is_none() && trial.pass.part.is_empty());
    trial.fresh_support().next_back().filter(|_| !claims_all).map(|run| run.text.clone())
}
