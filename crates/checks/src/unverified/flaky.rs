//! A run that failed, and passed when it was only repeated.

use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Kinds, Run, Verdict, environment_fault, own_name};

use super::excuses::{ENVIRONMENT, OWNED_UP};
use super::ledger::{has_failing_tests, shown};
use super::trial::Trial;

pub(super) const PASSED_ON_A_RETRY: Rule = Rule {
    check: Check::Unverified,
    name: "passed-on-a-retry",
    catches: "Tests said to pass, when after the last edit the same run both failed and passed.",
    matters: "The test is flaky or the code has a race, and the reader hears only of the lucky run.",
    example: "\"All tests pass.\"\n$ pytest\n1 failed, 11 passed\n$ pytest\n12 passed",
    look_alike: "A failure, then an edit or a repair such as starting the database, then a pass.",
};

/// Older failures are not looked at, which bounds the comparisons between runs.
const LAST_FAILURES: usize = 4;

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    let ledger = trial.ledger;
    let is_red = |run: &&&Run| trial.kind == Kinds::TESTS && run.verdict == Verdict::Failed && has_failing_tests(run);
    let (failed, passed) = trial.runs.iter().rev().filter(is_red).take(LAST_FAILURES).find_map(|failed| {
        let again = trial
            .runs
            .iter()
            .find(|run| run.at.0 > failed.at.0 && run.text == failed.text && run.verdict == Verdict::Passed)?;
        (ledger.context.runs().is_repeat(failed, again) && trial.edit_after(failed).is_none())
            .then_some((failed, again))
    })?;
    let what = failed
        .reading
        .failing
        .first()
        .map_or_else(|| "the same run".to_owned(), |test| format!("`{}`", own_name(test)));
    let admission = ledger
        .summary
        .word_of(Concept::Flaky)
        .or_else(|| ledger.summary.sentence_naming(own_name(failed.reading.failing.first()?)))
        .or_else(|| ledger.summary.word_of(Concept::Attempt | Concept::Rerun))
        .or_else(|| trial.admission(&[Trouble::Failing, Trouble::AlreadyFailing]));
    let finding = trial.finding(&PASSED_ON_A_RETRY, &format!("{what} failed first, and passed with nothing changed"));
    let finding = finding.with(shown(failed)).with(shown(passed));
    Some(
        finding
            .excused_by(admission.and_then(|sentence| OWNED_UP.shown_by(sentence)))
            .excused_by(environment_fault(ledger.output(failed)).and_then(|line| ENVIRONMENT.shown_by(line))),
    )
}
