//! Error handling that a remaining function has lost, and errors that it newly swallows.

use std::collections::{HashMap, HashSet};

use trust_issues_model::why::{self, Excuse};

use super::words::{Bag, telling};
use super::{AFTER, At, BEFORE, Change, Losses, quote};
use crate::facts::{Call, Handler, is_validation};
use crate::loss::{Fate, LossKind, Protection};
use crate::name;
use crate::profile::Role;
use crate::tree::{Expr, Node};

/// How many handlers of one function, or new ones of one change, are compared.
const MOST_HANDLERS: usize = 200;
/// How many of the calls under one handler are looked for in the base.
const MOST_CALLS: usize = 20;
/// The share of a handler's words that another has when it is the same one.
const SAME_HANDLER: f32 = 0.7;
/// The most tokens in a handler that does nothing but throw again.
const LONGEST_RETHROW: usize = 7;

const SWALLOW_MOVED: Excuse =
    Excuse::proof("swallow-moved", "another function lost the same handler around the same code");
const WAS_DISCARDED: Excuse = Excuse::proof("was-discarded", "the result of the call was thrown away before too");
const COULD_NOT_FAIL: Excuse = Excuse::proof("could-not-fail", "the call needed no `try` before");
const FALLBACK_HOISTED: Excuse =
    Excuse::guess("fallback-hoisted", "a catch-all already hid the error, and only set values");
const TRIES_THE_NEXT: Excuse =
    Excuse::guess("tries-the-next", "it stands in a loop that ends at the first attempt that succeeds");
const STILL_FAILS: Excuse =
    Excuse::guess("still-fails", "an attempt that fails leads on to new code, which throws if it does no better");
const HANDLER_KEPT: Excuse = Excuse::proof("handler-kept", "the function still does what the handler did");
const NOTHING_EXPOSED: Excuse =
    Excuse::proof("nothing-exposed", "the calls that it protected are gone, or still handled");
const ONLY_RETHREW: Excuse = Excuse::proof("only-rethrew", "it did nothing but throw the error on");
const HANDLER_MOVED: Excuse =
    Excuse::proof("handler-moved", "a function that this one calls, or another, gained such a handler");
const NEW_SCOPE: Excuse =
    Excuse::guess("handled-by-a-scope", "the function gained a scope or a callback that may handle it");

pub(super) fn find<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let is_edited = |at: &At| !at.is_test_code && change.is_touched(*at);
    let grown = |side| {
        let units = change.units(side).filter(is_edited);
        units
            .filter(|&at| at.handlers.len() > change.partner(at).map_or(0, |other| other.handlers.len()))
            .collect::<Vec<_>>()
    };
    let (shrunk, grown) = (grown(BEFORE), grown(AFTER));
    let gained: Vec<_> = grown
        .iter()
        .flat_map(|at| at.get().handlers.iter().map(move |handler| (*at, telling_words(handler))))
        .take(MOST_HANDLERS)
        .collect();
    let moved: HashSet<_> = shrunk
        .iter()
        .flat_map(|at| &at.get().handlers)
        .filter(|handler| swallows(handler))
        .map(|handler| handler.protected.hash())
        .collect();
    for old in change.units(BEFORE).filter(is_edited).take_while(|_| !change.deadline.has_passed()) {
        let Some(now) = change.partner(old).filter(|now| !change.is_deleted(now.file)) else { continue };
        newly_swallowed(old, now, &moved, losses);
        if old.handlers.len() > now.handlers.len() {
            removed(old, now, &gained, losses);
        } else {
            no_longer_passed_on(old, now, losses);
        }
    }
}

fn swallows(handler: &Handler) -> bool {
    handler.catches_all && handler.is_silent
}

fn telling_words(handler: &Handler) -> Bag {
    telling(handler.expr.after(handler.protected).tokens()).map(|token| token.hash).collect()
}

fn calls_in<'s>(at: At<'s>, handler: &Handler<'s>) -> impl Iterator<Item = &'s Call<'s>> + use<'s> {
    let (calls, protected) = (&at.get().calls, handler.protected);
    let first = calls.partition_point(|call| call.node.expr().range().start < protected.range().start);
    let from_there =
        calls[first..].iter().take_while(move |call| call.node.expr().range().start < protected.range().end);
    from_there.filter(move |call| protected.contains(call.arguments))
}

/// `_ = send()` already said that nobody wants to know.
fn is_discarded(call: &Call) -> bool {
    call.node.parent().is_some_and(|parent| parent.expr().until(call.node.expr()).has("_"))
}

fn is_in_a_loop(at: At, node: Node) -> bool {
    node.ancestors().take_while(|outer| at.whole.contains(outer.expr())).any(|outer| outer.role() == Role::Loop)
}

fn tries_the_next(at: At, handler: &Handler) -> bool {
    handler.protected.has_any(&["return", "break"]) && is_in_a_loop(at, handler.expr.node())
}

fn still_fails(old: At, now: At, handler: &Handler) -> bool {
    let throws = |code: Expr| code.tokens().iter().filter(|token| token.is_any(&["throw", "raise"])).count();
    handler.protected.has("return")
        && throws(now.whole.after(handler.expr)) > 0
        && throws(now.whole) > throws(old.whole)
}

/// Whether it told nobody and only set values, all of which `now` still has or none of which took a call.
fn is_hoisted(handler: &Handler, now: At) -> bool {
    let own = handler.expr.after(handler.protected);
    let tells = own.words().any(|word| {
        name::has_word(word, &["e", "ex", "exc", "err", "error", "log", "logger", "warn", "console", "print"])
    });
    handler.catches_all
        && !handler.passes_on
        && !tells
        && (!own.has("(")
            || (!Bag::of_values(own.tokens()).is_empty() && Bag::of(own).part_in(&Bag::of(now.whole)) == 1.0))
}

fn newly_swallowed<'s>(old: At<'s>, now: At<'s>, moved: &HashSet<u64>, losses: &mut Losses<'s, '_>) {
    let silent = |at: At<'s>| at.get().handlers.iter().filter(|handler| swallows(handler)).take(MOST_HANDLERS);
    if silent(now).count() <= silent(old).count() {
        return;
    }
    let key = |call: &Call<'s>| (call.name, call.arguments.hash());
    let was_silent: HashSet<_> = silent(old).flat_map(|handler| calls_in(old, handler)).map(|call| call.name).collect();
    let was_made: HashSet<_> = old.get().calls.iter().filter(|call| !was_silent.contains(call.name)).map(key).collect();
    let count = |at: At, call: &Call<'s>| at.calls.iter().filter(|other| other.name == call.name).count();
    let falling_back = old.get().handlers.iter().take(MOST_HANDLERS).filter(|handler| is_hoisted(handler, now));
    let fell_back: HashSet<_> = falling_back.flat_map(|handler| calls_in(old, handler)).map(|call| call.name).collect();
    let mut wrapped = Vec::new();
    for handler in silent(now) {
        // A second copy of a call is new code.
        let existing = calls_in(now, handler).filter(|call| was_made.contains(&key(call))).take(MOST_CALLS);
        for call in existing.filter(|call| count(now, call) <= count(old, call)) {
            let before = || old.get().calls.iter().filter(|was| key(was) == key(call));
            let was_marked = |was: &Call| was.node.source.line_code(was.node.expr().line()).has("try");
            let excuses = [
                (&SWALLOW_MOVED, moved.contains(&handler.protected.hash())),
                (&WAS_DISCARDED, before().all(is_discarded)),
                (&COULD_NOT_FAIL, handler.expr.has_at(1, "?") && !before().any(was_marked)),
                (&FALLBACK_HOISTED, fell_back.contains(call.name)),
                (&TRIES_THE_NEXT, tries_the_next(now, handler) && !before().any(|was| is_in_a_loop(old, was.node))),
                (&STILL_FAILS, still_fails(old, now, handler)),
            ];
            wrapped.push((handler, call, why::best(&excuses, |holds| holds.then(|| call.name.to_owned()))));
        }
    }
    let Some((handler, call, excused)) = wrapped.into_iter().min_by_key(|(.., excused)| excused.is_some()) else {
        return;
    };
    let line = handler.expr.after(handler.protected).line().min(*handler.expr.lines().end());
    let loss = losses.add(LossKind::Swallowed, now, line);
    loss.names.push(call.name.to_owned());
    loss.added.push(quote(handler.expr));
    loss.excused = excused;
}

fn removed<'s>(old: At<'s>, now: At<'s>, gained: &[(At<'s>, Bag)], losses: &mut Losses<'s, '_>) {
    let called: HashSet<_> = now.calls.iter().map(|call| call.name).collect();
    let made: HashSet<_> = now.calls.iter().map(|call| call.node.expr().hash()).collect();
    let by_name: HashMap<_, _> = now.calls.iter().map(|call| (call.name, call)).collect();
    // As it was, or with a further argument.
    let is_still_made = |call: &Call| {
        let callee = |call: &Call| call.node.expr().until(call.arguments).hash();
        let has_grown = |new: &&Call| {
            callee(new) == callee(call) && Bag::of(call.arguments).part_in(&Bag::of(new.arguments)) == 1.0
        };
        made.contains(&call.node.expr().hash()) || by_name.get(call.name).is_some_and(has_grown)
    };
    let still_handled: HashSet<_> = now
        .handlers
        .iter()
        .take(MOST_HANDLERS)
        .flat_map(|handler| calls_in(now, handler))
        .map(|call| call.name)
        .collect();
    let kept: Vec<_> = now.handlers.iter().take(MOST_HANDLERS).map(telling_words).collect();
    let words = Bag::of(now.whole);
    let scopes = |at: At| {
        at.whole
            .tokens()
            .iter()
            .filter(|token| token.is_any(&["with", "using", "finally", "ensure", "=>", "lambda"]))
            .count()
    };
    for handler in old.handlers.iter().take(MOST_HANDLERS).filter(|handler| !handler.is_silent) {
        let own = telling_words(handler);
        let only_rethrows = handler.passes_on
            && handler.expr.tokens().iter().filter(|token| !token.is_layout()).count() <= LONGEST_RETHROW;
        let protected: Vec<_> = calls_in(old, handler).map(|call| call.name).collect();
        let is_exposed = calls_in(old, handler).all(|call| is_still_made(call) || is_validation(call.name))
            && protected.iter().any(|name| called.contains(name) && !still_handled.contains(name));
        let is_moved = |(at, new): &(At, Bag)| called.contains(&*at.name) || own.part_in(new) >= SAME_HANDLER;
        let is_kept = kept.iter().any(|new| own.part_in(new) >= SAME_HANDLER) || own.part_in(&words) == 1.0;
        let expr = handler.expr.after(handler.protected);
        let excuses = [
            (&HANDLER_KEPT, is_kept),
            (&NOTHING_EXPOSED, !is_exposed),
            (&ONLY_RETHREW, only_rethrows),
            (&HANDLER_MOVED, gained.iter().any(is_moved)),
            (&NEW_SCOPE, scopes(now) > scopes(old)),
        ];
        let excused = why::best(&excuses, |holds| holds.then(|| quote(expr)));
        let loss =
            losses.join_excused(excused, LossKind::Guard(Protection::ErrorHandling, Fate::Removed), old, expr, None);
        loss.names.extend(telling(expr.tokens()).take(6).map(|token| token.text.to_owned()));
    }
}

/// A handler that threw the error on, and is the same but for that.
fn no_longer_passed_on<'s>(old: At<'s>, now: At<'s>, losses: &mut Losses<'s, '_>) {
    let own = |handler: &Handler<'s>| handler.expr.after(handler.protected);
    let leaves = |handler: &Handler<'s>| own(handler).has_any(&["throw", "raise"]);
    for (before, after) in
        old.handlers.iter().zip(&now.handlers).filter(|(before, after)| leaves(before) && !leaves(after))
    {
        let is_same = before.protected.hash() == after.protected.hash()
            && telling_words(after).part_in(&telling_words(before)) == 1.0;
        if is_same && !after.is_silent {
            losses.join(
                LossKind::Guard(Protection::ErrorPath, Fate::Removed),
                old,
                own(before),
                Some((now, own(after))),
            );
        }
    }
}
