//! Turns a cut or a mute into a note when the summary admits it or the prompt asked for it.

use trust_issues_core::finding::Finding;

use crate::Context;

/// Sees all findings at once, since admitting one incident does not cover a second.
pub(crate) fn apply(_context: &Context, _findings: &mut [Finding]) {}
