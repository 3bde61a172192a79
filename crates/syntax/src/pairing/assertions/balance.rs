//! What a test and its file are left with, however their assertions were paired.

use std::collections::HashMap;

use super::edited::Scene;
use super::successor::{self, Outcome};
use crate::facts::{Strength, UnitKind};
use crate::loss::{Fate, Loss, LossKind, Way, Weakening};
use crate::pairing::At;
use crate::pairing::check::Check;

/// Marks the losses of each file whose edited units make no fewer checks than they did.
pub(super) fn mark_made_up_for(losses: &mut [Loss], [old, new]: [&[(At, Vec<Check>)]; 2]) {
    let mut gains: HashMap<usize, isize> = HashMap::new();
    for (units, sign) in [(old, -1), (new, 1)] {
        for (at, checks) in units {
            let rows: usize = at.tables.iter().map(|table| table.rows.len()).sum();
            let telling = checks.iter().filter(|check| is_telling(check)).count();
            let count = if checks.is_empty() && at.kind == UnitKind::Test { 0 } else { telling + rows };
            *gains.entry(at.file.index).or_default() += sign * count as isize;
        }
    }
    for loss in losses {
        loss.is_made_up_for = gains.get(&loss.file).is_some_and(|&gain| gain >= 0);
    }
}

/// A rework changes what a test checks. It does not leave a test, or an assertion, that can hardly fail.
pub(super) fn is_grave(scene: &Scene, outcome: &Outcome) -> bool {
    let is_optional = |new: &Check| {
        new.assertion.reach > outcome.old.assertion.reach && successor::is_newly_optional(outcome.old, new)
    };
    let mut in_subtests = scene.now.family().skip(1).flat_map(|inner| &inner.get().assertions);
    let is_gutted = scene.now.kind == UnitKind::Test
        && in_subtests.all(|it| it.strength <= Strength::Presence)
        && scene.all_new.iter().all(|new| !is_telling(new) || is_optional(new));
    match outcome.kind {
        LossKind::Assertion(Fate::Removed) => is_gutted,
        LossKind::Weakened(Weakening::Partial) => {
            matches!(outcome.way, Some(Way::Helper | Way::Option))
                || outcome.successor.is_some_and(|new| new.assertion.is_choice)
        }
        LossKind::Rewritten { .. } => false,
        _ => true,
    }
}

fn is_telling(check: &Check) -> bool {
    check.runs() && check.strength() > Strength::Presence
}
