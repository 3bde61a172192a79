//! What became of the guards, error paths and validation calls of functions that remain.

mod edit;
mod excuses;
mod loosened;

use std::collections::{HashMap, VecDeque};

use trust_issues_model::change::Side;
use trust_issues_model::paths;
use trust_issues_model::why::Excuse;

use self::edit::Edit;
use self::excuses::{Gained, Lost};
use super::words::{Bag, is_value, telling};
use super::{AFTER, At, BEFORE, Change, Losses};
use crate::facts::{Call, Guard, GuardKind, Reach, UnitKind};
use crate::loss::{Fate, LossKind, Protection, Way};
use crate::name;
use crate::profile::Role;
use crate::tree::{Expr, hash_all, hash_text};

const ORDINARY_EDIT: Excuse =
    Excuse::guess("ordinary-edit", "the guard is still there, and conditions change for many reasons");

/// A function that lost more than this was rewritten, and its guards cannot be followed one by one.
const MOST_LOST: usize = 20;
/// How many of a change's new guards a lost one is compared with word by word.
const MOST_GAINED: usize = 500;
/// A shorter message, such as `error`, tells no guard from another.
const SHORTEST_MESSAGE: usize = 6;

pub(super) fn find<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let is_edited = |at: &At| !at.is_test_code && change.is_touched(*at);
    let mut gained: HashMap<_, Vec<&Guard>> =
        change.units(AFTER).filter(is_edited).map(|at| (at.id(), at.get().guards.iter().collect())).collect();
    let mut lost = Vec::new();
    for old in change.units(BEFORE).filter(is_edited).filter(|old| !old.guards.is_empty()) {
        let Some(now) = change.partner(old).filter(|now| !change.is_deleted(now.file)) else { continue };
        let Some(fresh) = gained.get_mut(&now.id()) else { continue };
        let mut missing = match_unchanged(old, now, fresh, losses);
        if missing.len() > MOST_LOST {
            let kind = LossKind::Guard(Protection::Guard, Fate::Removed);
            losses.join_excused(excuses::REWRITTEN.shown_by(""), kind, old, missing[0].expr, None);
            continue;
        }
        missing.retain(|guard| {
            let looser = fresh.iter().find(|new| loosened::is_looser(guard, new));
            looser.inspect(|new| weakened(Way::Loosened, [old, now], guard, new.expr, losses)).is_none()
        });
        if let Some((guard, branch)) = loosened::early_success(old, now) {
            weakened(Way::EarlySuccess, [old, now], guard, branch, losses);
        }
        lost.extend((!missing.is_empty()).then_some((old, now, missing)));
    }
    if lost.is_empty() {
        return;
    }
    let new_checks = change.units(AFTER).filter(|at| is_edited(at) && is_new_check(change, *at));
    for idle in new_checks.take(MOST_LOST).filter(|at| is_never_called(change, &at.name)) {
        gained.remove(&idle.id());
    }
    let in_order = || {
        let guards = |at: At<'s>| gained.get(&at.id()).into_iter().flatten().map(move |&guard| (at, guard));
        change.units(AFTER).flat_map(guards).filter(|(_, guard)| runs(guard))
    };
    let elsewhere = Gained {
        by_sign: in_order().flat_map(|(_, guard)| signs(guard).map(move |sign| (sign, guard))).collect(),
        all: in_order().take(MOST_GAINED).map(|(at, guard)| (at, guard, excuses::vocabulary(guard))).collect(),
    };
    let functions = change
        .units(AFTER)
        .filter(|at| !at.is_test_code && at.kind == UnitKind::Function)
        .map(|at| (&*at.get().name, at))
        .collect();
    for (old, now, missing) in lost.into_iter().take_while(|_| !change.deadline.has_passed()) {
        let edit = Edit::new(old, now, gained.remove(&now.id()).unwrap_or_default(), &functions);
        for &guard in &missing {
            let Some(protection) = edit.protection(guard) else { continue };
            let (excused, way) =
                Lost { change, gained: &elsewhere, edit: &edit, guard, all: &missing }.excuse(protection);
            let kind = LossKind::Guard(protection, now.fate_of(guard.expr));
            let loss = losses.join_excused(excused, kind, old, guard.expr, None);
            loss.way = way;
            loss.is_grave |= protection == Protection::Validation || excuses::is_about_rights(guard);
            loss.names.extend(names(guard));
        }
    }
}

/// `cause` is the code that now lets more through.
fn weakened<'s>(way: Way, [old, now]: [At<'s>; 2], guard: &Guard<'s>, cause: Expr<'s>, losses: &mut Losses<'s, '_>) {
    let kind = LossKind::Guard(Protection::Guard, Fate::Unreachable);
    let loss = losses.join_excused(ORDINARY_EDIT.shown_by(""), kind, old, guard.expr, Some((now, cause)));
    loss.way = Some(way);
    loss.names.extend(names(guard));
    let had = Bag::of(guard.expr);
    let gained = cause.tokens().iter().filter(|token| is_value(token)).chain(telling(cause.tokens()));
    loss.gained.extend(gained.filter(|token| !had.has(token.hash)).map(|token| token.text.to_owned()));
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
    product
        .filter_map(|file| file.text(Side::After))
        .flat_map(name::identifiers)
        .filter(|word| *word == name)
        .nth(1)
        .is_none()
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

/// What a guard can be known by in another function.
fn signs(guard: &Guard) -> impl Iterator<Item = u64> {
    let is_particular = guard.kind != GuardKind::Propagation && telling(guard.condition.tokens()).next().is_some();
    let name = Some(guard.name).filter(|name| name::words(name).nth(1).is_some());
    is_particular
        .then(|| guard.condition.hash())
        .into_iter()
        .chain(guard.message().filter(|text| text.len() >= SHORTEST_MESSAGE).into_iter().chain(name).map(hash_text))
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
    // Of `client().send().context(…)`, it is `send`.
    const ADAPTERS: &[&str] =
        &["err", "context", "ok", "map", "and", "or", "into", "transpose", "as", "cloned", "copied"];
    let head = unit.calls.get(first).filter(|call| call.node.expr().range().start == source.range().start)?;
    let chain = unit.calls[first..].iter().take_while(|call| call.node == head.node && source.contains(call.arguments));
    chain.filter(|call| !name::has_word(call.name, ADAPTERS)).last().or(Some(head))
}
