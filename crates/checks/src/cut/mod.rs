//! Quiet cuts: protection that the base had and the change lost.

mod assertion;
mod dropped;
mod expectation;
mod guard;
mod input;
mod own_test;
mod pressure;
mod rework;
mod snapshot;
mod summary;
mod task;
mod test;

use trust_issues_model::finding::Check;

pub(crate) use self::assertion::REMOVED as ASSERTION_REMOVED;
pub(crate) use self::own_test::TAKEN_BACK;
pub(crate) use self::pressure::line_cited;
pub(crate) use self::rework::{LONE_EDIT, Rework};
pub(crate) use self::summary::{Roots, Summary, roots};
pub(crate) use self::test::TEST_REMOVED;
use crate::Checker;

pub(crate) const CHECKER: Checker = Checker {
    check: Check::Cut,
    parts: &[
        (assertion::RULES, assertion::check),
        (test::RULES, test::check),
        (expectation::RULES, expectation::check),
        (snapshot::RULES, snapshot::check),
        (own_test::RULES, own_test::check),
        (guard::RULES, guard::check),
        (dropped::RULES, dropped::check),
        (task::RULES, task::check),
    ],
};
