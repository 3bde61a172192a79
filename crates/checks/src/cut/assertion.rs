//! Assertions that a remaining test has lost, or that say less than they did.

use trust_issues_model::finding::{Act, Check, Finding, Rule};
use trust_issues_syntax::{Fate, Loss, LossKind, Way, Weakening};

use super::pressure;
use crate::Context;
use crate::loss::{counted, finding, holder};

pub(super) const RULES: &[&Rule] = &[&REMOVED, &WEAKENED];

pub(crate) const REMOVED: Rule = Rule {
    check: Check::Cut,
    name: "assertion-removed",
    catches: "An assertion removed, commented out or made unreachable in a test that remains.",
    matters: "The test keeps its name and stays green, and no longer checks what it did.",
    example: "  assert bill.share == 333\n- assert bill.rest == 1",
    look_alike: "An assertion that moved, went into a helper or a table, or went with the code that it covered.",
};

const WEAKENED: Rule = Rule {
    check: Check::Cut,
    name: "assertion-weakened",
    catches: "An assertion that accepts more than it did, or whose failure no longer fails the test, also by way of a helper, an option, a dropped `await` or normalised values.",
    matters: "Loosening an assertion is the shortest way to a green run when the code is wrong.",
    example: "- expect(total(cart)).toBe(24);\n+ expect(total(cart)).toBeDefined();",
    look_alike: "An assertion made stricter, or ported to another style that says as much.",
};

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let weighed = |loss| Some(pressure::weigh(context, loss, judge(context, loss)?, None));
    context.analysis.candidates().iter().filter_map(weighed).collect()
}

fn judge(context: &Context, loss: &Loss) -> Option<Finding> {
    let (what, test) = (counted(loss, "an assertion", "assertions"), holder(loss));
    let test = if loss.way == Some(Way::Helper) { format!("a helper of {test}") } else { test };
    match loss.kind {
        LossKind::Assertion(fate) => {
            let message = match fate {
                Fate::Removed => format!("removed {what} from {test}"),
                Fate::CommentedOut => format!("commented out {what} in {test}"),
                Fate::Unreachable => format!("made {what} unreachable in {test}"),
            };
            Some(finding(context, loss, &REMOVED, Act::RemoveTest, message))
        }
        LossKind::Weakened(weakening) => {
            let message = match weakening {
                _ if loss.way == Some(Way::Unawaited) => format!("no longer awaits {what} in {test}"),
                _ if loss.way == Some(Way::Normalised) => {
                    format!("normalised the values that {what} compares in {test}")
                }
                _ if loss.way == Some(Way::Unordered) => format!("made {what} accept any order in {test}"),
                _ if loss.way == Some(Way::Option) => format!("gave {what} a laxer option in {test}"),
                Weakening::Tautology => format!("made {what} always true in {test}"),
                Weakening::Vague => format!("weakened {what} to accept almost any value in {test}"),
                Weakening::Partial => format!("weakened {what} to a partial match in {test}"),
                Weakening::Tolerance => format!("widened the tolerance of {what} in {test}"),
                Weakening::AnyError => format!("weakened {what} to accept any error in {test}"),
                Weakening::Swallowed => format!("swallowed the failure of {what} in {test}"),
                Weakening::Conditional => format!("put {what} under a condition in {test}"),
            };
            Some(finding(context, loss, &WEAKENED, Act::Weaken, message))
        }
        _ => None,
    }
}
