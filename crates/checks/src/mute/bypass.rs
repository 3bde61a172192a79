//! Mutes: bypass.

use trust_issues_core::finding::{Finding, Rule};

use crate::Context;

pub(super) const RULES: &[&Rule] = &[];

pub(super) fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}
