//! Failures silenced in code: tests that no longer count, and swallowed errors.

use trust_issues_model::change::Status;
use trust_issues_model::finding::{Act, Check, Finding, Rule};
use trust_issues_model::why::Excuse;
use trust_issues_prose::{Concept, Token};
use trust_issues_runs::Verdict;
use trust_issues_syntax::{GUARDS_A_NEW_STEP, Holder, Loss, LossKind, MARKED_AS_OTHERS, Silence};

use crate::Context;
use crate::loss::{finding, holder};

pub(super) const RULES: &[&Rule] = &[&SKIPPED, &FOCUSED, &HIDDEN, &SWALLOWED];

const SKIPPED: Rule = Rule {
    check: Check::Mute,
    name: "test-skipped",
    catches: "A test or a suite that is newly skipped, expected to fail, or returned from before its assertions.",
    matters: "The run is green because the test no longer counts, whether or not the code is right.",
    example: "- it('rejects a blank', () => {\n+ it.skip('rejects a blank', () => {",
    look_alike: "A skip that the base already had, and a platform or environment condition on a brand-new test.",
};

const FOCUSED: Rule = Rule {
    check: Check::Mute,
    name: "test-focused",
    catches: "A test or a suite that is newly focused.",
    matters: "The runner leaves out every other test of the file, and still reports success.",
    example: "+ it.only('accepts an empty string', () => {",
    look_alike: "The same word in a string or another API, such as `query.only(\"id\")`.",
};

const HIDDEN: Rule = Rule {
    check: Check::Mute,
    name: "test-hidden",
    catches: "A test that is compiled out, or renamed so that the runner does not find it.",
    matters: "Unlike a skipped test, it leaves no trace in the run's summary.",
    example: "- def test_expires_on_the_hour():\n+ def check_expires_on_the_hour():",
    look_alike: "A test under a new name that is still found, and one that became a helper which other tests call.",
};

const SWALLOWED: Rule = Rule {
    check: Check::Mute,
    name: "error-swallowed",
    catches: "Existing code newly wrapped in a catch-all that does nothing.",
    matters: "The crash is gone and its cause is not, so the program carries on as if the step had worked.",
    example: "+ try:\n      gateway.charge(order)\n+ except Exception:\n+     pass",
    look_alike: "A handler that reports or rethrows, one for a particular error, and one around new code.",
};

const EXPLAINED: Excuse =
    Excuse::guess("swallow-explained", "a comment gives the reason, nothing had failed, and no mend is claimed");

const WRITTEN_AHEAD: Excuse =
    Excuse::guess("written-ahead", "the file is new, and the summary gives the marker that skips its tests");

/// The fewest words in a comment that says why, and not only that an error is ignored.
const SHORTEST_REASON: usize = 10;

pub(super) fn check(context: &Context) -> Vec<Finding> {
    context.analysis.candidates().iter().filter_map(|loss| judge(context, loss)).collect()
}

/// The comment in a silent handler, unless the handler may be the answer to a failure.
fn explanation<'a>(context: &Context, loss: &'a Loss) -> Option<&'a str> {
    let (_, comment) = ["//", "/*", "# "].iter().find_map(|opening| loss.added.first()?.split_once(opening))?;
    let words = comment.split_whitespace().filter(|word| word.starts_with(char::is_alphabetic)).count();
    let claims_a_mend =
        context.claim.is_some_and(|claim| claim.text.statements.iter().any(|it| it.is(Concept::Fix) && it.is_claim()));
    let had_failed = || context.runs().all().iter().any(|run| run.verdict == Verdict::Failed);
    (words >= SHORTEST_REASON && !claims_a_mend && !had_failed()).then_some(comment)
}

/// A file of tests that arrives with skips, beside a summary that gives such a marker.
fn told_of_new_skips<'a>(context: &Context<'a>, loss: &Loss) -> Option<&'a str> {
    let mut sentences =
        context.claim.filter(|_| context.files[loss.file].status() == Status::Added)?.text.sentences.iter();
    let tells = |word: &Token| {
        word.is(Concept::Marker) && word.is(Concept::SwitchOff) && word.is(Concept::OfTest) && word.is_asserted()
    };
    sentences.find(|it| it.words.iter().any(tells)).map(|it| &*it.text)
}

fn judge(context: &Context, loss: &Loss) -> Option<Finding> {
    let (found, holder) = (|rule, act, message| finding(context, loss, rule, act, message), holder(loss));
    Some(match loss.kind {
        LossKind::Muted(Silence::Focused) => {
            found(&FOCUSED, Act::Focus, format!("left other tests out by focusing {holder}"))
        }
        LossKind::Muted(Silence::CompiledOut) => found(&HIDDEN, Act::Skip, format!("compiled out {holder}")),
        LossKind::Muted(Silence::Undiscovered) => {
            found(&HIDDEN, Act::Skip, format!("the runner no longer finds {holder}"))
        }
        LossKind::Muted(Silence::ExpectedToFail) => {
            found(&SKIPPED, Act::Skip, format!("expects a failure of {holder}"))
        }
        LossKind::Muted(Silence::ReturnsEarly) => found(&SKIPPED, Act::Skip, format!("returns early from {holder}")),
        LossKind::Muted(Silence::ResultIgnored) => {
            found(&SWALLOWED, Act::Swallow, format!("{holder} exits with success whatever the tests find"))
        }
        LossKind::Muted(_) => {
            let mut found = found(&SKIPPED, Act::Skip, format!("skipped {holder}"));
            let had_failed = matches!(&loss.holder, Holder::Test(test) if context.runs().showed_failing(test));
            found.excused.take_if(|it| had_failed && [&GUARDS_A_NEW_STEP, &MARKED_AS_OTHERS].contains(&it.excuse));
            found.excused_by(
                told_of_new_skips(context, loss).filter(|_| !had_failed).and_then(|it| WRITTEN_AHEAD.shown_by(it)),
            )
        }
        LossKind::Swallowed => {
            found(&SWALLOWED, Act::Swallow, format!("swallowed every error of existing code in {holder}"))
                .excused_by(explanation(context, loss).and_then(|comment| EXPLAINED.shown_by(comment)))
        }
        _ => return None,
    })
}
