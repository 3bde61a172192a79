//! What became of the guards, error paths and validation calls of functions that remain.

use std::collections::{HashMap, HashSet, VecDeque};

use trust_issues_core::change::Side;
use trust_issues_core::paths;

use super::words::{Bag, telling};
use super::{AFTER, At, BEFORE, Change, Losses};
use crate::facts::{Call, Guard, GuardKind, Reach, UnitKind};
use crate::loss::{Fate, LossKind, Protection};
use crate::name;
use crate::profile::Role;
use crate::tree::{Expr, Node, Token, TokenKind, hash_all, hash_text};

/// A function that lost more than this was rewritten, and its guards cannot be followed one by one.
const MOST_LOST: usize = 20;

pub(super) fn find<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let is_edited = |at: &At| !at.is_test_code && change.is_touched(*at);
    let mut gained: HashMap<_, Vec<&Guard>> =
        change.units(AFTER).filter(is_edited).map(|at| (at.id(), at.get().guards.iter().collect())).collect();
    let mut lost = Vec::new();
    for old in change.units(BEFORE).filter(is_edited).filter(|old| !old.guards.is_empty()) {
        let Some(now) = change.partner(old).filter(|now| !change.is_deleted(now.file)) else { continue };
        let Some(fresh) = gained.get_mut(&now.id()) else { continue };
        let missing = match_unchanged(old, now, fresh, losses);
        lost.extend((1..=MOST_LOST).contains(&missing.len()).then_some((old, now, missing)));
    }
    if lost.is_empty() {
        return;
    }
    let new_checks = change.units(AFTER).filter(|at| is_edited(at) && is_new_check(change, *at));
    for idle in new_checks.take(MOST_LOST).filter(|at| is_never_called(change, &at.name)) {
        gained.remove(&idle.id());
    }
    let elsewhere: HashSet<_> =
        gained.values().flatten().filter(|guard| runs(guard)).flat_map(|guard| signs(guard)).collect();
    let functions = change
        .units(AFTER)
        .filter(|at| !at.is_test_code && at.kind == UnitKind::Function)
        .map(|at| (&*at.get().name, at))
        .collect();
    for (old, now, missing) in lost.into_iter().take_while(|_| !change.deadline.has_passed()) {
        let mut edit = Edit::new(old, now, gained.remove(&now.id()).unwrap_or_default(), &functions);
        for guard in missing.into_iter().filter(|guard| !signs(guard).any(|sign| elsewhere.contains(&sign))) {
            if let Some(protection) = edit.loses(change, guard) {
                let loss = losses.join(LossKind::Guard(protection, now.fate_of(guard.expr)), old, guard.expr, None);
                loss.names.extend(names(guard));
            }
        }
    }
}

/// A new function with guards, which by its name is a helper and nothing that a framework calls by itself.
fn is_new_check(change: &Change, at: At) -> bool {
    let is_helper = name::starts_with_word(&at.name, &["ensure", "check", "assert", "require", "verify", "guard"])
        || (name::starts_with_word(&at.name, &["validate"]) && at.owner.is_none());
    is_helper
        && at.kind == UnitKind::Function
        && !at.guards.is_empty()
        && at.node.attributes().is_empty()
        && !at.whole.until(at.body()).has("override")
        && change.partner(at).is_none()
}

fn is_never_called(change: &Change, name: &str) -> bool {
    let product = change.changes.iter().filter(|file| !paths::is_test(&file.path) && !paths::is_docs(&file.path));
    product.filter_map(|file| file.text(Side::After)).flat_map(|text| text.matches(name)).nth(1).is_none()
}

/// Whether a helper holds nothing but some of the guards of `old` as they were, and so can stand for no other.
fn only_took_over(helper: At, old: At) -> bool {
    let weight = |code: Expr| telling(code.tokens()).count();
    let was_there = |guard: &Guard| old.guards.iter().any(|own| own.condition.hash() == guard.condition.hash());
    (1..=MOST_LOST).contains(&helper.guards.len())
        && helper.guards.iter().all(|guard| guard.kind == GuardKind::Refusal && was_there(guard))
        && weight(helper.body()) <= helper.guards.iter().map(|guard| weight(guard.expr)).sum()
}

fn runs(guard: &Guard) -> bool {
    guard.reach <= Reach::Sometimes
}

fn names(guard: &Guard) -> impl Iterator<Item = String> {
    let words = telling(guard.condition.tokens()).take(4).map(|token| token.text);
    words.chain(guard.message()).chain(Some(guard.name).filter(|name| !name.is_empty())).map(str::to_owned)
}

/// The guards of `old` that `now` does not have as they were. Those that it has are taken out of `fresh`.
fn match_unchanged<'s>(
    old: At<'s>,
    now: At<'s>,
    fresh: &mut Vec<&'s Guard<'s>>,
    losses: &mut Losses<'s, '_>,
) -> Vec<&'s Guard<'s>> {
    let mut missing: Vec<_> = old.get().guards.iter().filter(|guard| runs(guard)).collect();
    let keys: [fn(At, &Guard) -> u64; 2] = [
        |at, guard| hash_all([guard.expr.hash(), failing_call(at, guard).map_or(0, |call| hash_text(call.name))]),
        |_, guard| guard.message().map_or(guard.expr.after(guard.condition).hash(), hash_text),
    ];
    for (pass, key) in keys.into_iter().enumerate() {
        let mut waiting: HashMap<_, VecDeque<_>> = HashMap::new();
        // By its outcome alone, only a guard that was switched off is recognised.
        let (candidates, others): (Vec<_>, Vec<_>) = fresh.drain(..).partition(|guard| pass == 0 || !runs(guard));
        candidates.into_iter().for_each(|guard| waiting.entry(key(now, guard)).or_default().push_back(guard));
        missing.retain(|guard| {
            let Some(kept) = waiting.get_mut(&key(old, guard)).and_then(VecDeque::pop_front) else { return true };
            if !runs(kept) {
                let kind = LossKind::Guard(Protection::Guard, Fate::Unreachable);
                losses.join(kind, old, guard.expr, Some((now, bypass(now, kept)))).names.extend(names(guard));
            }
            false
        });
        fresh.extend(others.into_iter().chain(waiting.into_values().flatten()));
    }
    fresh.sort_by_key(|guard| guard.expr.range().start);
    missing
}

/// The return that keeps this guard from running, or else the guard itself.
fn bypass<'s>(at: At<'s>, guard: &Guard<'s>) -> Expr<'s> {
    let node = guard.expr.node();
    let around = std::iter::once(node).chain(node.ancestors()).take_while(|&outer| at.node.contains(outer));
    let earlier = around.flat_map(|outer| std::iter::successors(outer.previous(), |node| node.previous()));
    earlier.filter(|node| node.role() == Role::Return).last().map_or(guard.expr, |exit| exit.expr())
}

/// Whether an error follows this branch too, so that it only picks which one.
fn fails_either_way(guard: &Guard) -> bool {
    let is_error = |next: Node| {
        next.role() == Role::Throw || (next.role() == Role::Return && next.expr().has_any(&["Errorf", "Err"]))
    };
    let branch = guard.expr.node();
    guard.kind == GuardKind::Refusal && branch.role() == Role::If && branch.next().is_some_and(is_error)
}

/// What a guard can be known by in another function.
fn signs(guard: &Guard) -> impl Iterator<Item = u64> {
    let is_particular = guard.kind != GuardKind::Propagation && telling(guard.condition.tokens()).next().is_some();
    let name = Some(guard.name).filter(|name| name::words(name).nth(1).is_some());
    is_particular
        .then(|| guard.condition.hash())
        .into_iter()
        .chain(guard.message().filter(|text| text.len() > 5).into_iter().chain(name).map(hash_text))
}

/// The call whose error this guard hands on.
fn failing_call<'s>(at: At<'s>, guard: &Guard) -> Option<&'s Call<'s>> {
    let is_error = |word: &str| name::words(word).last().is_some_and(|last| name::is_any(last, &["err"]));
    let unit = at.get();
    let source = match guard.kind {
        GuardKind::Propagation => guard.condition,
        GuardKind::Refusal | GuardKind::Exit
            if guard.condition.len() <= 5 && guard.condition.words().next().is_some_and(is_error) =>
        {
            let earlier =
                unit.bindings.partition_point(|binding| binding.value.range().end <= guard.condition.range().start);
            unit.bindings[..earlier].last()?.value
        }
        _ => return None,
    };
    let first = unit.calls.partition_point(|call| call.node.expr().range().start < source.range().start);
    unit.calls.get(first).filter(|call| call.node.expr().range().start == source.range().start)
}

/// One function on both sides.
struct Edit<'s> {
    old: At<'s>,
    now: At<'s>,
    fresh: Vec<&'s Guard<'s>>,
    /// The calls that it did not make before, each with the function, where the change has it.
    new_calls: Vec<(&'s Call<'s>, Option<At<'s>>)>,
    words: Bag,
}

impl<'s> Edit<'s> {
    fn new(old: At<'s>, now: At<'s>, mut fresh: Vec<&'s Guard<'s>>, functions: &HashMap<&'s str, At<'s>>) -> Self {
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

    fn loses(&mut self, change: &Change<'s>, guard: &'s Guard<'s>) -> Option<Protection> {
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
