//! The `unverified` checker.

use trust_issues_core::finding::{Check, Finding};

use crate::{Checker, Context};

pub(crate) const CHECKER: Checker = Checker { check: Check::Unverified, parts: &[(&[], check)] };

fn check(_context: &Context) -> Vec<Finding> {
    Vec::new()
}
