//! The `unmentioned` checker.

use trust_issues_core::finding::{Check, Finding};

use crate::{Checker, Context};

pub(crate) const CHECKER: Checker = Checker { check: Check::Unmentioned, parts: &[(&[], check)] };

fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}

/// For each changed file, whether the summary accounts for it. Worked out once, by [`Context::accounted_for`].
pub(crate) fn accounted_for(context: &Context) -> Vec<bool> {
    vec![false; context.files.len()]
}
