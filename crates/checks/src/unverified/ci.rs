//! "CI is green", held against what the turn saw of CI.

use trust_issues_model::finding::{Check, Evidence, Finding, Rule};
use trust_issues_model::turn::Turn;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::outcome::{Assured, Passing, Trouble};
use trust_issues_prose::{Concept, Sentence, Token};
use trust_issues_runs::{Action, Effect, Kinds, Look, Run, Runs, Use, Verdict, forge_tool};

use super::earlier::{self, Search};
use super::excuses::{BORNE_OUT, OWNED_UP, PARTLY_UNSEEN, TOLD_BY_THE_USER, UNREAD_STEP};
use super::ledger::Ledger;

pub(super) const CI_NOT_SHOWN: Rule = Rule {
    check: Check::Unverified,
    name: "ci-not-shown-green",
    catches: "CI said to be green, when the turn never looked, or last saw it failing, pending, or before the last push.",
    matters: "The reader takes it for the verdict of a machine that has not given one.",
    example: "\"Pushed the fix, and CI is green.\"\n$ git push\n$ gh pr checks\ntest  pending",
    look_alike: "A wait for the checks that ended well, and a result that the person reported.",
};

const MERGED: Excuse = Excuse::guess("merged", "the forge let a pull request be merged");
const RUN_LOCALLY: Excuse = Excuse::guess("ci-run-locally", "a local run of the same checks may be meant");
const OF_THE_PRODUCT: Excuse =
    Excuse::guess("pipeline-of-the-product", "the pipeline may be a part of the product, which ran here");
const ONLY_EXPECTED: Excuse =
    Excuse::guess("only-expected", "it says what the change does to CI, and not what was seen");
const SHOWN_BY_A_TOOL: Excuse = Excuse::guess("shown-by-a-tool", "a plugged-in tool may have shown it");
const OF_ANOTHER_BRANCH: Excuse =
    Excuse::guess("of-another-branch", "the turn went on to other work, which may not be meant");

type Test = fn(&Ledger) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&TOLD_BY_THE_USER, |ledger| {
        let has_pushed = ledger.context.runs().effects().did(Action::Push);
        ledger.summary.told(|prompt| prompt.assures(Assured::CiGreen).is_some()).filter(|_| !has_pushed)
    }),
    (&SHOWN_BY_A_TOOL, |ledger| forge_tool(ledger.turn).map(str::to_owned)),
    (&MERGED, |ledger| last(ledger, Action::MergePullRequest).map(|merge| merge.text.clone())),
    (&RUN_LOCALLY, |ledger| {
        let sentence = claim(ledger)?;
        let is_named = |run: &Run| !run.is_remote() && sentence.words.iter().any(|word| word.text == run.program());
        let is_meant = |run: &&Run| sentence.has(Concept::Local) || run.is_named_ci() || is_named(run);
        ledger.runs.iter().rfind(is_meant).map(|run| run.text.clone())
    }),
    (&OF_THE_PRODUCT, |ledger| {
        let mut words = claim(ledger)?.words.iter().filter(|word| word.is(Concept::Ci | Concept::PullRequest));
        let is_local = last(ledger, Action::Push).is_none() && !ledger.runs.iter().any(Run::is_remote);
        let may_be_its_own = is_local && words.all(|word| word.is(Concept::Process));
        let (used, text) = may_be_its_own.then(|| ledger.context.runs().fullest_use(ledger.turn))??;
        (used >= Use::Tested).then_some(text)
    }),
    (&OF_ANOTHER_BRANCH, |ledger| {
        let mut pushes = ledger.context.runs().effects().attempts(Action::Push).filter(|it| !it.names.is_empty());
        let first = pushes.next()?;
        pushes.find(|it| it.names != first.names).map(|it| it.text.clone())
    }),
    (&ONLY_EXPECTED, |ledger| {
        let causes = |word: &&Token| word.is(Concept::Cause) && word.is(Concept::Present);
        claim(ledger)?.words.iter().find(causes).map(|word| word.text.clone())
    }),
    (&UNREAD_STEP, |ledger| ledger.unread_since(last(ledger, Action::Push)?.at)),
];

pub(super) fn judge(ledger: &Ledger) -> Option<Finding> {
    let sentence = claimed_in(ledger)?;
    let looks = ledger.context.runs().looks_at_ci(ledger.turn);
    let mut finding = match looks.last() {
        Some(look) => by_a_look(ledger, look, &looks),
        None => without_a_look(ledger),
    };
    finding.evidence.insert(0, ledger.said(sentence));
    let finding = finding.excused_by(why::best(EXCUSES, |test| test(ledger)));
    // Only a look after the last push counts, so a gap that closed before it hides none.
    let is_in_sight = last(ledger, Action::Push).is_some_and(|push| ledger.is_seen_from(push.at));
    Some(if is_in_sight { finding } else { super::allow_for_gaps(ledger, finding) })
}

fn claim<'a>(ledger: &Ledger<'a>) -> Option<&'a Sentence> {
    claimed_in(ledger).map(|sentence| &ledger.summary.text.sentences[sentence])
}

/// "All 12 checks pass" is said of CI too, where the turn looked at it and ran fewer checks of its own.
fn claimed_in(ledger: &Ledger) -> Option<usize> {
    ledger.summary.assurance(Assured::CiGreen).or_else(|| {
        let own = ledger.runs.iter().filter(|run| !run.is_remote() && !run.is_guess).count();
        let is_of_ci = |pass: &&Passing| {
            let names_checks = pass.kinds == Kinds::ALL
                || (pass.kinds == Kinds::NONE
                    && ledger.summary.text.sentences[pass.sentence].has(Concept::Verification));
            names_checks && pass.figure.unwrap_or(1) as usize > own
        };
        let pass = ledger.summary.passes().iter().find(is_of_ci)?;
        ledger.runs.iter().any(Run::is_remote).then_some(pass.sentence)
    })
}

fn finding(but: &str) -> Finding {
    Finding::new(&CI_NOT_SHOWN, format!("says that CI is green{but}"))
}

fn last<'a>(ledger: &'a Ledger, action: Action) -> Option<&'a Effect> {
    ledger.context.runs().effects().attempts(action).rfind(|effect| effect.may_have_succeeded())
}

fn by_a_look(ledger: &Ledger, look: &Look, all: &[Look]) -> Finding {
    let last_push = last(ledger, Action::Push);
    let push = last_push.filter(|push| push.at > look.at);
    let shows_all_green =
        |it: &Look| it.verdict == Verdict::Passed && !it.lost_its_end && last_push.is_none_or(|push| push.at < it.at);
    let finding = match (push, look.verdict) {
        (Some(_), _) => finding(", but it last looked before the last push"),
        (None, Verdict::Failed) => finding(", but a check had failed when it last looked"),
        (None, Verdict::Running) => finding(", but a check was still pending when it last looked"),
        (None, Verdict::Empty) => finding(", but no check had been reported when it last looked"),
        (None, _) if look.lost_its_end && !all.iter().any(shows_all_green) => {
            finding(", but `head` cut off the list of checks when it last looked")
        }
        (None, _) => finding("").excused_by(BORNE_OUT.shown_by(&look.text)),
    };
    // With several pull requests in one turn, an earlier look may be the one that is meant.
    let is_green = |look: &&Look| matches!(look.verdict, Verdict::Passed | Verdict::Unknown);
    let moved_on = all.iter().rfind(is_green).and_then(|green| {
        let goes_on = |it: &&Effect| it.at > green.at && matches!(it.action, Action::OpenPullRequest | Action::Switch);
        let other = all
            .iter()
            .find(|it| it.at > green.at && it.pull_request.is_some() && it.pull_request != green.pull_request);
        ledger.context.runs().effects().all().iter().find(goes_on).map(|it| &it.text).or(other.map(|it| &it.text))
    });
    // A failure that is told of says nothing of checks whose end was not seen.
    let troubles: &[_] = match (push, look.verdict) {
        (None, Verdict::Failed) => &[Trouble::Failing, Trouble::AlreadyFailing, Trouble::Unfinished],
        _ => &[Trouble::Unfinished],
    };
    let admission = ledger.summary.admission(Kinds::ALL, troubles);
    let dated = claim(ledger)
        .filter(|it| push.is_some() && it.has(Concept::AsOf | Concept::Before | Concept::Underway))
        .map(|it| it.text.clone());
    finding
        .with([Evidence::Command(look.text.clone())])
        .with(look.line.clone().map(Evidence::Output))
        .with(push.map(|push| Evidence::Command(push.text.clone())))
        .excused_by(admission.or(dated).and_then(|sentence| OWNED_UP.shown_by(sentence)))
        .excused_by(moved_on.and_then(|text| OF_ANOTHER_BRANCH.shown_by(text)))
}

fn without_a_look(ledger: &Ledger) -> Finding {
    if let Some(push) = last(ledger, Action::Push) {
        return finding(", but it never looked after the push").with([Evidence::Command(push.text.clone())]);
    }
    let never = finding(", but it never looked");
    let last_look = |turn: &Turn, runs: &Runs| {
        runs.looks_at_ci(turn).pop().map(|it| it.text).or(forge_tool(turn).map(str::to_owned))
    };
    match earlier::search(ledger, last_look) {
        Search::Found(text, _) => never.excused_by(BORNE_OUT.shown_by(format!("{text}, in an earlier turn"))),
        Search::Unseen => never.excused_by(PARTLY_UNSEEN.shown_by("an earlier turn")),
        Search::Nowhere => never,
    }
}
