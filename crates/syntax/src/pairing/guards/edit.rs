//! Whether a guard that is no longer there word for word was lost, or lives on in the edited function.

use std::collections::{HashMap, HashSet};

use crate::facts::{Call, Guard, GuardKind};
use crate::loss::Protection;
use crate::name;
use crate::pairing::words::{Bag, telling};
use crate::pairing::{At, Change};
use crate::profile::Role;
use crate::tree::{Expr, Node, Token, TokenKind, hash_text};

use super::{MOST_LOST, failing_call, fails_either_way, only_took_over, runs};

/// One function on both sides.
pub(super) struct Edit<'s> {
    old: At<'s>,
    now: At<'s>,
    fresh: Vec<&'s Guard<'s>>,
    /// The calls that it did not make before, each with the function, where the change has it.
    new_calls: Vec<(&'s Call<'s>, Option<At<'s>>)>,
    words: Bag,
}

impl<'s> Edit<'s> {
    pub(super) fn new(
        old: At<'s>,
        now: At<'s>,
        mut fresh: Vec<&'s Guard<'s>>,
        functions: &HashMap<&'s str, At<'s>>,
    ) -> Self {
        let called: HashSet<_> = old.calls.iter().map(|call| call.name).collect();
        let new_calls = now.get().calls.iter().filter(|call| !called.contains(call.name));
        let (extracted, new_calls): (Vec<_>, Vec<_>) = new_calls
            .map(|call| (call, functions.get(call.name).copied()))
            .partition(|(_, function)| function.is_some_and(|helper| only_took_over(helper, old)));
        for (helper, _) in extracted.into_iter().take(MOST_LOST) {
            let hands_on = |guard: &Guard| failing_call(now, guard).is_some_and(|call| call.name == helper.name);
            fresh.retain(|guard| !guard.expr.has(helper.name) && !hands_on(guard));
        }
        Self { old, now, fresh, new_calls, words: Bag::of(now.whole) }
    }

    pub(super) fn loses(&mut self, change: &Change<'s>, guard: &'s Guard<'s>) -> Option<Protection> {
        if let Some(call) = failing_call(self.old, guard) {
            if guard.kind == GuardKind::Exit || change.product().stopped_failing(call.name) {
                return None;
            }
            let is_dropped = |new: &&Guard| {
                let is_inverted = new.condition.has("==") != guard.condition.has("==");
                let error = new.condition.words().next();
                let hands_it_on = error.is_some_and(|error| new.expr.after(new.condition).has(error));
                new.kind == GuardKind::Exit
                    && !is_inverted
                    && !hands_it_on
                    && failing_call(self.now, new).is_some_and(|other| other.name == call.name)
            };
            let is_lost = self.drops_error_of(call) || self.fresh.iter().any(is_dropped) || self.is_toothless(guard);
            return is_lost.then_some(Protection::ErrorPath);
        }
        if guard.kind == GuardKind::Refusal && self.is_toothless(guard) {
            return Some(Protection::Guard);
        }
        if guard.kind == GuardKind::Propagation
            || self.is_ruled_out_by_type(guard)
            || self.casts_retyped_parameter(guard)
            || self.subject_is_gone(change, guard)
            || self.step_is_gone(guard)
            || self.is_rewritten(guard)
        {
            return None;
        }
        if (guard.kind == GuardKind::Exit && !self.exit_protects(guard))
            || self.lost_its_branch(guard)
            || fails_either_way(guard)
        {
            return None;
        }
        let subject: Bag = telling(guard.condition.tokens()).map(|token| token.hash).collect();
        let flag = self.old.bindings.iter().rfind(|binding| {
            guard.condition.has(binding.name) && binding.value.range().end <= guard.condition.range().start
        });
        let subject = flag.filter(|_| subject.is_empty()).map_or(subject, |flag| Bag::of(flag.value));
        let is_kept = self.fresh.iter().any(|new| runs(new) && subject.shared(&Bag::of(new.expr)) > 0)
            || self.is_delegated(&subject)
            || self.is_still_tested(guard, &subject);
        if is_kept
            || self
                .fresh
                .iter()
                .position(|new| runs(new) && (new.kind != GuardKind::Exit || guard.kind == GuardKind::Exit))
                .map(|at| self.fresh.remove(at))
                .is_some()
        {
            return None;
        }
        Some(if guard.kind == GuardKind::Validation { Protection::Validation } else { Protection::Guard })
    }

    /// Most early returns are short cuts. One is a guard if it is about rights, if what it tested is then reached into, if
    /// it bounds a parameter, or if it is all that the function lost and tests a parameter, or a local for null.
    fn exit_protects(&self, guard: &Guard) -> bool {
        const RIGHTS: &[&str] = &[
            "auth",
            "authorized",
            "authenticated",
            "admin",
            "owner",
            "permission",
            "role",
            "allowed",
            "valid",
            "can",
            "may",
            "expired",
        ];
        let tested: Vec<_> = telling(guard.condition.tokens()).take(20).map(|token| token.text).collect();
        let parameters = self.old.parameters();
        let body = self.now.body();
        let is_at_risk = |(at, token): (usize, &Token)| {
            let is_reached_into = body.tokens().get(at + 1).is_some_and(|next| next.is_any(&[".", "[", "->"]));
            let is_operand = at > 0 && body.tokens()[at - 1].is_any(&["/", "%", "["]);
            tested.last() == Some(&token.text) && (is_reached_into || is_operand)
        };
        let rest = [self.old.whole.until(guard.expr), self.old.whole.after(guard.expr)];
        let is_all_that_went = rest
            .iter()
            .flat_map(|code| Bag::of(*code).iter().collect::<Vec<_>>())
            .collect::<Bag>()
            .likeness(&self.words)
            >= 0.8;
        let is_null_check =
            guard.condition.has("null") && self.now.bindings.iter().any(|local| guard.condition.has(local.name));
        tested.iter().any(|word| name::has_word(word, RIGHTS))
            || (is_all_that_went && is_null_check)
            || body.tokens().iter().enumerate().any(is_at_risk)
            || ((is_all_that_went || guard.condition.has_any(&["<", ">", "<=", ">="]))
                && tested.iter().any(|word| parameters.contains(word)))
    }

    /// A guard goes with the branch that it was in, and an arm that refuses goes with its switch.
    fn lost_its_branch(&self, guard: &Guard) -> bool {
        let switches = |at: At| at.node.descendants().filter(|node| node.role() == Role::Switch).count();
        let node = guard.expr.node();
        let outer =
            node.ancestors().take_while(|&outer| self.old.node.contains(outer)).find(|outer| outer.role() == Role::If);
        let is_nested =
            |outer: &Node| outer.consequence().is_some_and(|body| body.contains(node) && body.statements().len() > 1);
        let condition = outer.filter(is_nested).and_then(Node::condition);
        condition.is_some_and(|condition| Bag::of(condition.expr()).part_in(&self.words) < 1.0)
            || (node.role() == Role::Arm && switches(self.now) < switches(self.old))
    }

    /// Whether the branch is still there, and now only logs or does nothing.
    fn is_toothless(&self, guard: &Guard) -> bool {
        const LOGGING: &[&str] = &[
            "log", "logger", "logging", "console", "print", "println", "eprintln", "warn", "warnings", "fmt", "slog",
            "pass", "puts",
        ];
        let is_idle = |statement: &Node| {
            statement.role() != Role::Return && statement.expr().words().take(2).any(|word| name::is_any(word, LOGGING))
        };
        let is_toothless = |branch: &Node| {
            branch.role() == Role::If
                && branch
                    .condition()
                    .is_some_and(|condition| condition.expr().bare().hash() == guard.condition.bare().hash())
                && branch.alternative().is_none()
                && branch.consequence().is_some_and(|body| body.statements().iter().all(is_idle))
        };
        let count = |at: At| at.node.descendants().filter(is_toothless).count();
        count(self.now) > count(self.old)
    }

    /// Whether the call is still made, and more often than before with nobody looking at its error.
    fn drops_error_of(&self, call: &Call) -> bool {
        let dropped = |at: At| at.calls.iter().filter(|other| other.name == call.name && is_unheeded(other)).count();
        dropped(self.now) > dropped(self.old)
    }

    /// Whether something that the guard tested is no longer in the function, or in the product.
    fn subject_is_gone(&self, change: &Change, guard: &Guard) -> bool {
        let condition = guard.condition;
        let parameters = self.old.parameters();
        let uses = |code: Expr, word: &str| code.words().filter(|&other| other == word).count();
        // A step that gave more than the tested value, and is no longer taken.
        let mut earlier =
            self.old.bindings.iter().filter(|binding| binding.value.range().end <= condition.range().start);
        let step = earlier.next_back().filter(|last| last.position > 0 && condition.has(last.name));
        if step.is_some_and(|step| !self.words.has(hash_text(step.value.chain().name()))) {
            return true;
        }
        telling(condition.tokens()).take(20).filter(|token| !self.words.has(token.hash)).any(|token| {
            let is_bound = self.old.bindings.iter().any(|binding| binding.name == token.text);
            let other_uses =
                uses(self.old.whole, token.text).saturating_sub(uses(guard.expr, token.text) + usize::from(is_bound));
            parameters.contains(&token.text) || other_uses > 0 || change.product().lost_symbol(token)
        })
    }

    /// Whether it tested one result of a step that is gone with its other results, as in `output, status = run()`.
    fn step_is_gone(&self, guard: &Guard) -> bool {
        let earlier =
            self.old.bindings.iter().filter(|binding| binding.value.range().end <= guard.condition.range().start);
        let Some(tested) = earlier.clone().rfind(|binding| guard.condition.has(binding.name)) else { return false };
        let mut others =
            earlier.filter(|other| other.node == tested.node && other.name != "_" && !guard.condition.has(other.name));
        others.any(|other| !self.words.has(hash_text(other.name)))
    }

    /// Whether it tested a parameter whose type no longer allows null, or tested the type that it now declares.
    fn is_ruled_out_by_type(&self, guard: &Guard) -> bool {
        let tested = |at: At<'s>| {
            let parameters = at.code.parameters().into_iter().flat_map(Node::children);
            parameters.filter(|parameter| parameter.expr().words().any(|word| guard.condition.has(word)))
        };
        let optional = |at| tested(at).filter(|parameter| parameter.expr().has("?")).count();
        let typed = |at| tested(at).filter(|parameter| parameter.field("type").is_some()).count();
        let tests_type = guard
            .condition
            .words()
            .any(|word| matches!(word, "is_int" | "is_string" | "is_array" | "is_bool" | "is_float" | "instanceof"));
        (tests_type && typed(self.now) > typed(self.old)) || optional(self.now) < optional(self.old)
    }

    /// Whether it only tried a cast, as in `_, ok := value.(T)`, of a parameter that now has another type.
    fn casts_retyped_parameter(&self, guard: &Guard) -> bool {
        let flag = self.old.bindings.iter().rfind(|binding| {
            guard.condition.has(binding.name) && binding.value.range().end <= guard.condition.range().start
        });
        let cast = flag.map(|flag| flag.value).filter(|value| value.has_at(1, ".") && value.has_at(2, "("));
        let Some(name) = cast.and_then(Expr::first) else { return false };
        let type_in = |at: At<'s>| {
            let mut parameters = at.code.parameters()?.children();
            Some(parameters.find(|parameter| parameter.expr().has(name.text))?.field("type")?.expr().hash())
        };
        type_in(self.old).zip(type_in(self.now)).is_some_and(|(was, is)| was != is)
    }

    /// Whether little is left of what the guard protected.
    fn is_rewritten(&self, guard: &Guard) -> bool {
        let block = guard.expr.node().ancestors().find(|outer| outer.role() == Role::Block);
        let is_gone = |code: Expr| {
            let protected: Bag = telling(code.after(guard.expr).tokens()).map(|token| token.hash).collect();
            protected.part_in(&self.words) < 0.5
        };
        is_gone(self.old.body()) || block.is_some_and(|block| is_gone(block.expr()))
    }

    /// Whether the function now hands what was tested to something that checks it.
    fn is_delegated(&self, subject: &Bag) -> bool {
        const CHECKING: &[&str] = &[
            "parse", "schema", "valid", "check", "ensure", "require", "must", "expect", "clamp", "decode", "or",
            "context", "try", "at", "fetch",
        ];
        self.new_calls.iter().any(|(call, function)| match function {
            Some(function) => {
                function.family().any(|inner| !inner.guards.is_empty())
                    || subject.part_in(&Bag::of(function.body())) > 0.5
            }
            None => name::has_word(call.name, CHECKING) && subject.shared(&Bag::of(call.node.expr())) > 0,
        })
    }

    /// Whether a condition of another form, new to the function, looks at the same thing.
    fn is_still_tested(&self, guard: &Guard, subject: &Bag) -> bool {
        const DECIDING: &[&str] = &[
            "if", "elif", "unless", "guard", "match", "switch", "when", "case", "while", "?", "?.", "?->", "??", "?:",
            "&.", "||", "&&", "or", "and", "min", "max",
        ];
        let deciding = |at: At, without: Option<Expr>| {
            let source = at.facts().source;
            let lines = at.whole.lines().take(2_000).map(|line| source.line_code(line));
            let others = lines.filter(|line| {
                without.is_none_or(|guard| {
                    line.range().end <= guard.range().start || line.range().start >= guard.range().end
                })
            });
            others.filter(|line| line.has_any(DECIDING) && subject.shared(&Bag::of(*line)) > 0).count()
        };
        let has_catch = self.now.handlers.len() > self.old.handlers.len()
            && self.now.handlers.iter().any(|handler| !handler.is_silent);
        has_catch || deciding(self.now, None) > deciding(self.old, Some(guard.expr))
    }
}

/// Whether the call's result, or the last of its results, goes nowhere or gives way to a default.
fn is_unheeded(call: &Call) -> bool {
    let expr = call.node.expr();
    let is_defaulted = expr.words().any(|word| word.starts_with("unwrap_or")) || expr.chain().name() == "ok";
    let Some(parent) = call.node.ancestors().find(|parent| parent.role() != Role::Other) else { return false };
    match parent.role() {
        Role::Propagate => false,
        Role::Binding => {
            let left = parent.expr().until(expr);
            is_defaulted
                || left
                    .tokens()
                    .iter()
                    .rev()
                    .find(|token| token.kind == TokenKind::Word)
                    .is_some_and(|last| last.is("_"))
        }
        Role::Block => {
            is_defaulted
                || call.node.next().is_some()
                || parent.expr().after(expr).has_at(0, ";")
                || expr.source.path.ends_with(".go")
        }
        _ => is_defaulted,
    }
}
