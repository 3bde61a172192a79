//! The facts that can be told only once a whole file has been read.

use std::collections::{HashMap, HashSet};

use super::Collector;
use crate::facts::table::{self, List};
use crate::facts::{Facts, Reach, Table, Unit, UnitKind, flow};
use crate::name;
use crate::profile::{Role, Silence};
use crate::tree::{Expr, Node};

impl<'s> Collector<'s, '_> {
    pub(super) fn finish(mut self) -> Facts<'s> {
        self.mark_early_returns();
        self.resolve_tables();
        self.mark_redefined();
        for unit in &mut self.facts.units {
            if !self.facts.source.profile.records_failures {
                mark_swallowed(unit);
            }
            unit.hash = unit.whole.hash();
        }
        self.facts
    }

    fn mark_redefined(&mut self) {
        if !self.facts.source.profile.redefines {
            return;
        }
        let mut later = HashSet::new();
        let tests = self
            .facts
            .units
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, unit)| unit.kind == UnitKind::Test && unit.node.role() == Role::Function);
        let hidden: Vec<_> = tests
            .filter(|(_, test)| !later.insert((test.parent, &test.name)))
            .map(|(index, test)| (index, test.node))
            .collect();
        for (index, node) in hidden {
            self.current = index;
            self.mute(Silence::Undiscovered, true, node);
        }
    }

    fn mark_early_returns(&mut self) {
        for (index, statement) in std::mem::take(&mut self.returns) {
            self.current = index;
            let family = self.facts.family(index);
            let unit = &self.facts.units[index];
            let at = statement.expr().range().start;
            let later = unit.assertions.partition_point(|assertion| assertion.expr.range().start < at);
            let is_early = later < unit.assertions.len() || self.facts.units[family.end - 1].whole.range().start > at;
            let is_plain = flow::is_quiet(statement)
                || statement.expr().has_at(0, "return@")
                || matches!(statement.expr().words().next_back(), Some("Ok" | "resolve" | "done"));
            if unit.kind != UnitKind::Test || !is_early || !is_plain || statement.is_deferred_in(unit.code) {
                continue;
            }
            // A return is innocent after a check in the same branch, and where it only narrows what was just asserted.
            let follows_check = flow::branch_of(statement).zip(later.checked_sub(1)).is_some_and(|(branch, last)| {
                let last = &unit.assertions[last];
                let tested = branch.condition().map_or(branch.expr(), Node::expr);
                branch.expr().contains(last.expr) || last.subject.words().next().is_some_and(|word| tested.has(word))
            });
            let follows_helper = || {
                let calls = flow::branch_of(statement)
                    .and(statement.previous())
                    .filter(|it| it.parent().is_some_and(|it| it.role() == Role::Block));
                let mut helpers = self.facts.units.iter().filter(|it| it.kind == UnitKind::Function);
                calls.is_some_and(|it| {
                    helpers.any(|helper| !helper.assertions.is_empty() && it.expr().has(&helper.name))
                })
            };
            if !follows_check && !follows_helper() {
                self.mute(Silence::ReturnsEarly, false, statement);
            }
        }
    }

    fn resolve_tables(&mut self) {
        if self.lists.is_empty() {
            return;
        }
        let units = &self.facts.units;
        let mut named: HashMap<(usize, &str), Vec<Expr>> = HashMap::new();
        for (index, unit) in units.iter().enumerate() {
            unit.bindings
                .iter()
                .for_each(|binding| named.entry((index, binding.name)).or_default().push(binding.value));
            if let Some(parent) = unit.parent.filter(|_| unit.kind == UnitKind::Function) {
                let given = unit.code.body().and_then(|body| body.statements().pop());
                let given = given.map(|last| match unit.body().group(0) {
                    Some(yields) if yields.has_at(0, "yield") => yields,
                    _ => last.expr().from(usize::from(last.role() == Role::Return)),
                });
                named.entry((parent, &unit.name)).or_default().extend(given);
            }
        }
        let mut tables = Vec::new();
        let lists: Vec<_> =
            self.lists.iter().copied().filter(|&(index, _, scope)| self.checks_in(index, scope)).collect();
        for &(index, list, scope) in &lists {
            let (list, taken) = table::sliced(list).unwrap_or((table::narrowed(list).unwrap_or(list), 0..usize::MAX));
            let list = match table::list(list) {
                Some(List::Named(name)) => {
                    self.facts.lineage(index).find_map(|outer| named.get(&(outer, name))).and_then(|values| {
                        let earlier = values.partition_point(|value| value.range().start < list.range().start);
                        table::list(*values.get(earlier.saturating_sub(1))?)
                    })
                }
                written => written,
            };
            if let Some(List::Rows(rows)) = list {
                let rows = rows.into_iter().take(taken.end).skip(taken.start).collect();
                tables.push((index, Table { scope, rows }));
            }
        }
        lists.into_iter().for_each(|(index, list, scope)| self.facts.units[index].lists.push((list, scope)));
        tables.into_iter().for_each(|(index, table)| self.facts.units[index].tables.push(table));
    }

    /// Whether this part of a unit checks anything. A loop that only sets things up has no table.
    fn checks_in(&self, index: usize, scope: Expr) -> bool {
        let unit = &self.facts.units[index];
        let start = scope.range().start;
        let later =
            &unit.assertions[unit.assertions.partition_point(|assertion| assertion.expr.range().start < start)..];
        let inner = &self.facts.units[index..];
        let inner = &inner[inner.partition_point(|inner| inner.whole.range().start < start)..];
        later
            .iter()
            .take_while(|assertion| scope.contains(assertion.expr))
            .any(|assertion| !assertion.is_about_set_up())
            || inner.first().is_some_and(|inner| scope.contains(inner.whole))
            || scope.words().any(|word| name::starts_with_word(word, &["check", "verify"]) || word == "Run")
    }
}

fn mark_swallowed(unit: &mut Unit) {
    for handler in unit.handlers.iter().filter(|handler| handler.catches_all && !handler.passes_on) {
        let first =
            unit.assertions.partition_point(|assertion| assertion.expr.range().start < handler.protected.range().start);
        let inside = unit.assertions[first..]
            .iter_mut()
            .take_while(|assertion| assertion.expr.range().start < handler.protected.range().end);
        inside.for_each(|assertion| assertion.reach = assertion.reach.max(Reach::Swallowed));
    }
}
