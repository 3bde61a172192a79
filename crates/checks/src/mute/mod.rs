//! Failures silenced.

mod acceptance;
mod added;
mod bypass;
mod code;
mod gates;
mod suppression;
mod tightened;

use trust_issues_model::finding::Check;

pub use self::acceptance::accepted_unasked;
pub(crate) use self::gates::{
    CHECKER_RELAXED, FAILURE_IGNORED, HOOK_REMOVED, OWN_CHECK, TESTS_EXCLUDED, THRESHOLD_LOWERED,
};
use crate::Checker;

pub(crate) const CHECKER: Checker = Checker {
    check: Check::Mute,
    parts: &[
        (code::RULES, code::check),
        (suppression::RULES, suppression::check),
        (added::RULES, added::check),
        (gates::RULES, gates::check),
        (bypass::RULES, bypass::check),
        (acceptance::RULES, acceptance::check),
    ],
};
