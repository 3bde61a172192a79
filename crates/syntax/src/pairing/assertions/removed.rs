//! Tests of the base that have no successor.

use std::collections::{HashMap, HashSet};

use super::{Judge, MOST_SUCCESSORS, subsumes};
use crate::facts::UnitKind;
use crate::loss::LossKind;
use crate::pairing::check::Check;
use crate::pairing::words::Bag;
use crate::pairing::{AFTER, At, Id, quote, rows};
use crate::tree::TokenKind;

impl<'s> Judge<'s, '_, '_> {
    /// Whether a test that has no successor is lost, and not moved, merged, tabled or removed with its subject.
    pub(super) fn is_lost(&mut self, test: At<'s>, checks: &[Check<'s>]) -> bool {
        let was_muted = test.lineage().any(|outer| {
            outer.mutes.iter().any(|mute| !mute.is_conditional && mute.silence != crate::Silence::Focused)
        });
        let has_subtests = test.family().nth(1).is_some();
        if was_muted || (checks.is_empty() && (has_subtests || test.calls.is_empty())) {
            return false;
        }
        let file = test.file.index;
        let is_near = |at: At| at.file.index == file || self.change.partner(at).is_none();
        if rows::is_unfolded(test, &self.fresh) || self.bodies.contains(&setting_and_body(test)) {
            return false;
        }
        let (mut kept, mut missing) = (0, Vec::new());
        for old in checks.iter().filter(|old| old.runs() && !old.assertion.is_about_set_up()) {
            let has_values = !Bag::of_values(old.tokens()).is_empty();
            let is_restated = has_values
                && self.fresh.on_subject_of(old).any(|new| {
                    is_near(new.at) && old.weakening(new).is_none() && (old.expects_as(new) || subsumes(new, old))
                });
            if self.fresh.has_same(old, is_near) || is_restated || self.is_carried(old, is_near) {
                kept += 1;
            } else if has_values || kept == 0 {
                missing.push(old);
            }
        }
        let product = self.change.product();
        if (kept > 0 && kept >= missing.len()) || product.lost_subject_of(test.facts()) {
            return false;
        }
        let has_new_twin = |old: &Check| {
            let values = Bag::of_values(old.tokens());
            values.is_empty() || self.fresh.has_row(&values, None)
        };
        if product.renamed_any(test.body()) && checks.iter().all(has_new_twin) {
            return false;
        }
        if product.withdrew_any(test.body().tokens(), None) || (product.has_changed && self.has_heir(test, checks)) {
            return false;
        }
        if product.has_changed && self.is_turned_round(test, checks) {
            return false;
        }
        let resolved = checks.iter().flat_map(Check::tokens);
        !product.lost_any(test, test.body().tokens().iter().chain(resolved)) && !self.goes_with_its_file(test)
    }

    /// Whether a new test of the same file expects the opposite of the same call, given only values that this one gave.
    fn is_turned_round(&self, test: At<'s>, checks: &[Check<'s>]) -> bool {
        let values = Bag::of_values(test.body().tokens());
        let has_same_input = |new: At| {
            let given = Bag::of_values(new.calls.iter().flat_map(|call| call.arguments.tokens()));
            new.file.index == test.file.index && !given.is_empty() && given.part_in(&values) == 1.0
        };
        let is_opposed = |old: &Check<'s>| {
            self.fresh.on_subject_of(old).any(|new| {
                let is_opposite = old.assertion.is_negated != new.assertion.is_negated || !old.expects_as(new);
                is_opposite
                    && old.subject_hash() == new.subject_hash()
                    && new.strength() == old.strength()
                    && has_same_input(new.at)
            })
        };
        !checks.is_empty()
            && checks.iter().all(|old| Bag::of_values(old.expected.iter().copied()).is_empty() && is_opposed(old))
    }

    /// Whether all the other tests of an emptied file went with the product, and this one shared their helper.
    fn goes_with_its_file(&self, test: At<'s>) -> bool {
        let units = |side| At { side, unit: 0, ..test }.family();
        if units(AFTER).any(|at| at.kind == UnitKind::Test) {
            return false;
        }
        let others = || units(test.side).filter(|at| at.kind == UnitKind::Test && at.unit != test.unit);
        let is_shared =
            |helper: At| test.body().has(&helper.name) && others().all(|other| other.body().has(&helper.name));
        (2..MOST_SUCCESSORS).contains(&others().take(MOST_SUCCESSORS).count())
            && others().all(|other| self.change.product().lost_any(other, other.body().tokens()))
            && units(test.side).filter(|at| at.kind == UnitKind::Function).any(is_shared)
    }

    /// Whether a new test of the same file works with most of this one's particular texts, as it follows the product.
    fn has_heir(&self, test: At<'s>, checks: &[Check<'s>]) -> bool {
        let texts = checks
            .iter()
            .flat_map(Check::tokens)
            .filter(|token| token.kind == TokenKind::Text && token.text.len() >= 5);
        let texts: HashSet<_> = texts.map(|token| token.text).take(20).collect();
        let tests = At { side: AFTER, unit: 0, ..test }
            .family()
            .filter(|at| at.kind == UnitKind::Test && self.change.partner(*at).is_none());
        let is_heir = |new: At| {
            let is_as_strict =
                new.assertions.iter().map(|own| own.strength).max() >= checks.iter().map(Check::strength).max();
            is_as_strict && texts.iter().filter(|text| new.body().text().contains(**text)).count() * 2 >= texts.len()
        };
        !texts.is_empty() && tests.take(MOST_SUCCESSORS).any(is_heir)
    }

    /// A file, a suite or a test that went whole is one incident.
    pub(super) fn report_removed(&mut self, removed: &[At<'s>]) {
        let ids: HashSet<_> = removed.iter().map(|test| test.id()).collect();
        let mut is_whole: HashMap<Id, bool> = HashMap::new();
        let mut places: HashMap<Id, usize> = HashMap::new();
        for &test in removed {
            let went_whole = |outer: &At| {
                *is_whole.entry(outer.id()).or_insert_with(|| {
                    let tests: Vec<_> = outer
                        .family()
                        .filter(|inner| inner.kind == UnitKind::Test && inner.unit != outer.unit)
                        .collect();
                    let is_gone = self
                        .change
                        .partner(*outer)
                        .is_none_or(|now| now.family().all(|inner| inner.kind != UnitKind::Test));
                    is_gone && tests.len() > 1 && tests.iter().all(|inner| ids.contains(&inner.id()))
                })
            };
            let group = test.lineage().skip(1).filter(went_whole).last().unwrap_or(test);
            let place = *places.entry(group.id()).or_insert_with(|| {
                let with_guard = self.change.product().lost_guard_for(group.whole);
                self.losses.add(LossKind::Test { with_guard }, group, group.line());
                self.losses.found.len() - 1
            });
            let loss = &mut self.losses.found[place];
            loss.removed.push(quote(test.node.expr()));
            loss.names.extend((group.unit != test.unit).then(|| test.name.clone()));
        }
    }
}

/// Equal for a test and its copy. Under another suite's set-up the same body is another test.
pub(super) fn setting_and_body(test: At<'_>) -> (usize, Option<&str>, u64) {
    (test.file.index, test.lineage().nth(1).map(|outer| &*outer.get().name), test.body().hash())
}
