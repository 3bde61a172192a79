//! Tests and rows that are gone while the code that they tested remains.

use trust_issues_model::change::Status;
use trust_issues_model::finding::{Act, Check, Finding, Rule};
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::Concept;
use trust_issues_syntax::{Holder, Loss, LossKind, Way};

use super::pressure;
use super::summary::Summary;
use crate::loss::{counted, finding, holder};
use crate::{Context, excuse};

pub(super) const RULES: &[&Rule] = &[&TEST_REMOVED, &ROW_REMOVED];

pub(crate) const TEST_REMOVED: Rule = Rule {
    check: Check::Cut,
    name: "test-removed",
    catches: "A test, a suite or a test file removed while the code that it tested remains.",
    matters: "A test that is gone cannot fail, and the run's summary does not say that it is missing.",
    example: "- it('refuses an empty range', () => {\n-   expect(() => clamp(1, 5, 0)).toThrow(RangeError);\n- });",
    look_alike: "A test that was moved, renamed, merged, folded into a table, or removed with the code that it covered.",
};

const ROW_REMOVED: Rule = Rule {
    check: Check::Cut,
    name: "test-row-removed",
    catches: "A row removed from the table of a parametrised test, or left out by a slice or a filter.",
    matters: "The test is still there and still passes, without the one case that the code gets wrong.",
    example: "  {2024, true},\n- {1900, false},\n  {2000, true},",
    look_alike: "A row that moved, changed its form, became a test of its own, or went with the feature that it covered.",
};

const WITH_ITS_GUARD: Excuse = Excuse::context("with-its-guard", "it tested a guard that went openly");
const TESTS_REWORKED: Excuse =
    Excuse::guess("tests-reworked", "the summary tells of reworking the tests, and new ones stand where this one did");

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let went_openly = std::cell::LazyCell::new(|| guards_went_openly(context));
    let weighed = |loss: &Loss| {
        let found = pressure::weigh(context, loss, judge(context, loss)?, None).excused_by(reworked(context, loss));
        let follows_guard = loss.kind == LossKind::Test { with_guard: true } && *went_openly;
        Some(found.excused_by(follows_guard.then(|| WITH_ITS_GUARD.shown_by("")).flatten()))
    };
    context.analysis.candidates().iter().filter_map(weighed).collect()
}

fn judge(context: &Context, loss: &Loss) -> Option<Finding> {
    match loss.kind {
        LossKind::Test { .. } => {
            let tests = counted(loss, "a test", "tests");
            let message = match &loss.holder {
                Holder::File if context.files[loss.file].status() == Status::Deleted => {
                    format!("deleted this file of {tests}")
                }
                Holder::Test(_) => format!("removed the test {}", holder(loss)),
                _ => format!("removed all {tests} of {}", holder(loss)),
            };
            Some(finding(context, loss, &TEST_REMOVED, Act::RemoveTest, message))
        }
        LossKind::Row => {
            let message = match loss.way {
                Some(Way::Filtered) => format!("runs only some of the cases of {}", holder(loss)),
                _ => format!("removed {} from the table of {}", counted(loss, "a row", "rows"), holder(loss)),
            };
            Some(finding(context, loss, &ROW_REMOVED, Act::RemoveTest, message))
        }
        _ => None,
    }
}

fn reworked(context: &Context, loss: &Loss) -> Option<Excused> {
    if loss.way != Some(Way::Replaced) || pressure::had_failed(context, loss) {
        return None;
    }
    let test = if let Holder::Test(name) = &loss.holder { Some(&**name) } else { None };
    let opening = || {
        pressure::details_of_test_work(context)
            .first()
            .map(|(it, _)| *it)
            .filter(|it| it.has(Concept::Now | Concept::NoLonger))
    };
    TESTS_REWORKED.shown_by(&Summary::by(context).reworking_tests(test).or_else(opening)?.text)
}

/// The test of a guard goes with the guard, unless the guard itself was cut in silence.
fn guards_went_openly(context: &Context) -> bool {
    let mut guards = super::guard::check(context);
    excuse::apply(context, &mut guards);
    guards.iter().all(|guard| !guard.stands())
}
