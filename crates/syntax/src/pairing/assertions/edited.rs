//! The assertions that a remaining test or helper no longer has as they were.

use std::collections::HashSet;

use trust_issues_model::why::Excuse;

use super::successor::{self, Outcome, REPURPOSED, SUBJECT_REWRITTEN};
use super::{
    CANNOT_FAIL, FOLLOWS_A_NAME, FOLLOWS_A_TEXT, LIBRARY_UPGRADED, MOST_SUCCESSORS, MOVED, SUBJECT_REMOVED, subsumes,
};
use crate::facts::{Assertion, Call, Facet, Strength, UnitKind};
use crate::loss::{LossKind, Weakening};
use crate::name;
use crate::pairing::check::Check;
use crate::pairing::detour;
use crate::pairing::fresh::Fresh;
use crate::pairing::words::{Bag, telling};
use crate::pairing::{AFTER, At, BEFORE, Change, quote};
use crate::profile::Role;
use crate::tree::{Expr, Node};

const MUTED: Excuse = Excuse::proof("muted", "the test was emptied and skipped, which is one incident");
const MADE_STRICTER: Excuse = Excuse::proof("made-stricter", "a new assertion says all that it did");
const LEFT_TO_A_HELPER: Excuse = Excuse::proof("left-to-a-helper", "a helper now checks the same values");
const TAKEN_APART: Excuse = Excuse::proof("taken-apart", "the value is now checked piece by piece");
const CARRIED: Excuse = Excuse::proof("carried", "its values went into a row, a helper's call or another assertion");
const UNROLLED: Excuse = Excuse::proof("unrolled", "its table became plain assertions, and each row is judged alone");
const STEP_REMOVED: Excuse = Excuse::proof("step-removed", "it only checked that a step worked, and the step is gone");
const RESTATED: Excuse = Excuse::guess("restated", "a new test looks at the same field");
const REPLACED: Excuse = Excuse::guess("replaced", "a new check is about the same thing");
const REPLACED_WITH_THE_PRODUCT: Excuse =
    Excuse::guess("replaced-with-the-product", "the product changed, and a new assertion says no less");
const HANDED_OVER: Excuse = Excuse::guess("handed-over", "its subject now goes to a helper that is out of sight");
const WAITED_FOR: Excuse =
    Excuse::guess("waited-for", "the test now waits for the same thing, and fails if it never comes");
const STILL_LOOKED_INTO: Excuse =
    Excuse::guess("still-looked-into", "it only gave the type of a value whose parts are still checked");
const ELEMENT_GONE: Excuse =
    Excuse::proof("element-gone", "what held the value is now expected to be missing, or to end before it");

/// One test on both sides.
pub(super) struct Scene<'s, 'a> {
    pub(super) change: &'a Change<'s>,
    pub(super) fresh: &'a Fresh<'s, 'a>,
    pub(super) now: At<'s>,
    pub(super) old: &'a [Check<'s>],
    pub(super) all_new: &'a [Check<'s>],
    /// Those that the test did not have.
    pub(super) new: Vec<&'a Check<'s>>,
    called: HashSet<&'s str>,
}

type Fits = for<'s> fn(&Scene<'s, '_>, &Check<'s>, &Check<'s>) -> bool;
type Shows = for<'s> fn(&Scene<'s, '_>, &Check<'s>) -> Option<String>;
type Weakens = for<'s> fn(&Scene<'s, '_>, &Check<'s>) -> Option<(Weakening, At<'s>, Expr<'s>)>;

enum Pass {
    /// Gives a lost assertion a free new one as its successor, against which it is then held.
    Follow(Fits),
    /// Finds what is left of it in several new ones, a row or a helper.
    Weaken(Weakens),
    Excuse(&'static Excuse, Shows),
}

/// From the surest sign to the least sure. Each pass takes what the earlier ones left, and the rest was removed.
const PASSES: &[Pass] = &[
    Pass::Excuse(&MUTED, muted),
    Pass::Excuse(&MOVED, |scene, old| scene.fresh.same_as(old, |at| scene.is_near(at)).map(Check::quoted)),
    Pass::Follow(|_, old, new| old.is_on_subject_of(new) && old.expects_as(new)),
    Pass::Weaken(given_an_exception),
    Pass::Excuse(&REPLACED, |scene, old| nested_in(scene, old).map(Check::quoted)),
    Pass::Follow(|_, old, new| detour::normalised(old, new).is_some()),
    Pass::Excuse(&MADE_STRICTER, |scene, old| scene.first(|new| subsumes(new, old))),
    Pass::Follow(|_, old, new| old.is_on_subject_of(new) && old.strength() == new.strength()),
    Pass::Follow(|_, old, new| old.is_on_subject_of(new) && new.helper.is_none() && new.rows().is_none()),
    Pass::Excuse(&LEFT_TO_A_HELPER, |scene, old| scene.first(|new| is_left_to(new, old))),
    Pass::Follow(follows_a_rename),
    Pass::Follow(|_, old, new| old.expects_as(new) && old.is_akin_to(new) && detour::is_no_longer_awaited(old, new)),
    Pass::Follow(|_, old, new| detour::is_no_longer_placed(old, new)),
    Pass::Weaken(left_in_pieces),
    Pass::Excuse(&TAKEN_APART, taken_apart),
    Pass::Weaken(|scene, old| scene.fresh.case_for(old, |at| scene.is_near(at))?.weakening(old)),
    Pass::Excuse(&CARRIED, |scene, old| scene.fresh.case_for(old, |at| scene.is_near(at)).map(|it| quote(it.expr))),
    Pass::Follow(|_, old, new| old.is_on_subject_of(new) && (new.helper.is_none() || old.helper.is_some())),
    Pass::Excuse(&UNROLLED, unrolled),
    Pass::Follow(|_, old, new| old.expects_as(new) && old.strength() == new.strength() && old.is_akin_to(new)),
    Pass::Follow(|_, old, new| is_related(old, new) && old.weakening(new).is_none()),
    Pass::Excuse(&SUBJECT_REMOVED, |scene, old| scene.change.product().lost_name(old.at, old.all_tokens())),
    Pass::Excuse(&FOLLOWS_A_TEXT, follows_a_text),
    Pass::Excuse(&RESTATED, restated),
    Pass::Excuse(&FOLLOWS_A_NAME, |scene, old| scene.change.product().withdrawn_name(old.written(), Some(scene.now))),
    Pass::Follow(|_, old, new| old.is_rewritten_as(new)),
    Pass::Follow(|scene, old, new| (is_related(old, new) || is_shadow_of(new, old)) && !scene.has_peer(old)),
    Pass::Excuse(&STEP_REMOVED, step_removed),
    Pass::Excuse(&ELEMENT_GONE, element_gone),
    Pass::Excuse(&ELEMENT_GONE, whole_gone),
    Pass::Excuse(&CANNOT_FAIL, cannot_fail),
    Pass::Excuse(&LIBRARY_UPGRADED, library_upgraded),
    Pass::Excuse(&REPLACED, replaced),
    Pass::Excuse(&REPLACED_WITH_THE_PRODUCT, replaced_with_the_product),
    Pass::Excuse(&HANDED_OVER, |scene, old| scene.first(|new| new.runs() && is_opaque(new) && old.is_akin_to(new))),
    Pass::Excuse(&WAITED_FOR, waited_for),
    Pass::Excuse(&SUBJECT_REWRITTEN, successor::rewritten_source),
    Pass::Excuse(&STILL_LOOKED_INTO, still_looked_into),
    Pass::Excuse(&REPURPOSED, |scene, _| successor::new_purpose(scene)),
];

impl<'s, 'a> Scene<'s, 'a> {
    pub(super) fn new(
        change: &'a Change<'s>,
        fresh: &'a Fresh<'s, 'a>,
        now: At<'s>,
        [old, all_new]: [&'a [Check<'s>]; 2],
    ) -> Self {
        let new = all_new.iter().filter(|new| !new.is_taken.get()).take(MOST_SUCCESSORS).collect();
        Self { change, fresh, now, old, all_new, new, called: now.get().calls.iter().map(|call| call.name).collect() }
    }

    pub(super) fn outcomes(&self) -> Vec<Outcome<'s, 'a>> {
        let is_lost = |old: &&Check| !old.is_taken.get() && old.runs() && old.strength() > Strength::Tautology;
        let mut lost: Vec<_> = self.old.iter().filter(is_lost).collect();
        // The strongest have first choice of successors.
        lost.sort_by_key(|old| std::cmp::Reverse(old.strength()));
        let mut outcomes = Vec::new();
        for pass in PASSES {
            let rivals = lost[..lost.len().min(MOST_SUCCESSORS)].to_vec();
            lost.retain(|&old| {
                let outcome = match pass {
                    Pass::Follow(fits) => {
                        let Some(new) = self.successor(old, &rivals, *fits) else { return true };
                        successor::compare(self.change, old, new)
                    }
                    Pass::Weaken(weakens) => {
                        let Some((weakening, at, expr)) = weakens(self, old) else { return true };
                        Some(Outcome { place: Some((at, expr)), ..Outcome::new(old, LossKind::Weakened(weakening)) })
                    }
                    Pass::Excuse(excuse, shows) => {
                        let Some(excused) = shows(self, old).and_then(|it| excuse.shown_by(it)) else { return true };
                        Some(Outcome { excused: Some(excused), ..self.removed(old) })
                    }
                };
                old.is_taken.set(true);
                outcomes.extend(outcome);
                false
            });
        }
        outcomes.extend(lost.into_iter().map(|old| self.removed(old)));
        outcomes
    }

    fn removed(&self, old: &'a Check<'s>) -> Outcome<'s, 'a> {
        Outcome::new(old, LossKind::Assertion(self.now.fate_of(old.expr())))
    }

    /// Two names may stand for equal values, as two mocks do, and one name for two values in turn. So no assertion
    /// takes one whose subject is more surely another's.
    fn successor(&self, old: &Check<'s>, rivals: &[&Check<'s>], fits: Fits) -> Option<&'a Check<'s>> {
        let is_own = |new: &Check<'s>| {
            let closeness = old.closeness(new);
            closeness == 0
                || (self.free().all(|other| old.closeness(other) <= closeness)
                    && rivals.iter().all(|rival| rival.is_taken.get() || rival.closeness(new) <= closeness))
        };
        let fitting = self.free().filter(|new| fits(self, old, new) && is_own(new));
        fitting.min_by_key(|new| (!new.runs(), old.weakening(new).is_some())).inspect(|new| new.is_taken.set(true))
    }

    pub(super) fn free(&self) -> impl Iterator<Item = &'a Check<'s>> {
        self.new.iter().copied().filter(|new| !new.is_taken.get())
    }

    fn first(&self, fits: impl Fn(&Check<'s>) -> bool) -> Option<String> {
        self.new.iter().find(|new| fits(new)).map(|new| new.quoted())
    }

    /// The first free one that fits, which then stands for no other. A table stands in only through its rows.
    fn take(&self, fits: impl Fn(&Check<'s>) -> bool) -> Option<String> {
        let mut free = self.free().filter(|new| new.runs() && !self.is_newly_tabled(new));
        free.find(|new| fits(new)).inspect(|new| new.is_taken.set(true)).map(Check::quoted)
    }

    fn is_near(&self, at: At) -> bool {
        // Outside any function, an assertion is in a test that a macro writes, and moves as tests do.
        let is_loose = |at: At| matches!(at.kind, UnitKind::File | UnitKind::Type);
        at.file.index == self.now.file.index || self.called.contains(&*at.name) || (is_loose(at) && is_loose(self.now))
    }

    fn has_peer(&self, old: &Check<'s>) -> bool {
        self.free().any(|new| new.strength() >= old.strength() && new.helper.is_none() && old.is_akin_to(new))
    }

    fn is_newly_tabled(&self, new: &Check) -> bool {
        new.rows().is_some() && self.old.iter().take(MOST_SUCCESSORS).all(|old| old.rows().is_none())
    }

    /// The new checks of fields, elements or the length of what `old` was exact about, if none is about all of it.
    fn pieces(&self, old: &Check<'s>) -> Option<Pieces<'s, 'a>> {
        let is_whole_still = self.new.iter().any(|new| old.has_subject_of(new) && new.assertion.facet == Facet::Value);
        let checks: Vec<_> =
            self.new.iter().copied().filter(|new| new.runs() && new.helper.is_none() && new.is_piece_of(old)).collect();
        if is_whole_still || checks.is_empty() {
            return None;
        }
        let wanted = Bag::of_values(old.expected.iter().copied());
        let beyond = checks.iter().flat_map(|piece| piece.tokens().skip(old.subject.len().min(piece.subject.len())));
        let has_all_values = wanted.part_in(&beyond.map(|token| token.hash).collect()) == 1.0;
        let is_only_counted =
            checks.iter().all(|piece| piece.assertion.facet == Facet::Length && old.has_subject_of(piece));
        // `result["a"] == expected["a"]` has all the values, and compares one.
        let picks = |piece: &&Check| piece.expected.len() > old.expected.len() && piece.has_values_of(old);
        let keys = old.expected.iter().filter(|token| token.is(":")).count();
        let falls_short = (is_only_counted && !wanted.is_empty())
            || (!has_all_values && wanted.len() > checks.len())
            || (checks.iter().all(picks) && keys > checks.len());
        Some(Pieces { checks, has_all_values, falls_short })
    }
}

struct Pieces<'s, 'a> {
    checks: Vec<&'a Check<'s>>,
    has_all_values: bool,
    falls_short: bool,
}

impl<'s, 'a> Pieces<'s, 'a> {
    /// The first of them.
    fn take(self) -> &'a Check<'s> {
        self.checks.iter().for_each(|piece| piece.is_taken.set(true));
        self.checks[0]
    }
}

/// `if bad { fail }` became `if bad { if excepted { log } else { fail } }`.
fn given_an_exception<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<(Weakening, At<'s>, Expr<'s>)> {
    const FAILING: &[&str] = &["error", "errorf", "fatal", "fatalf", "fail", "throw", "raise", "panic"];
    let fails = |side: Node| side.expr().words().any(|word| name::has_word(word, FAILING));
    let new = nested_in(scene, old)?;
    let inner = new.expr().node();
    if [inner.consequence(), inner.alternative()].iter().all(|side| side.is_some_and(fails)) {
        return None;
    }
    new.is_taken.set(true);
    Some((Weakening::Conditional, new.at, new.expr()))
}

/// Where `old` was an `if` that fails the test, the one check that now stands under the same condition.
fn nested_in<'s, 'a>(scene: &Scene<'s, 'a>, old: &Check<'s>) -> Option<&'a Check<'s>> {
    let branch = |check: &Check<'s>| Some(check.expr().node()).filter(|node| node.role() == Role::If);
    let condition = branch(old)?.condition()?.expr().hash();
    scene.free().find(|new| {
        let outer = branch(new).and_then(|inner| inner.ancestors().find(|outer| outer.role() == Role::If));
        let same = outer.filter(|outer| outer.condition().is_some_and(|it| it.expr().hash() == condition));
        same.and_then(|outer| outer.consequence()).is_some_and(|body| {
            let mut inside = scene.all_new.iter().filter(|other| body.expr().contains(other.expr()));
            body.expr().contains(new.expr()) && inside.all(|other| other.expr().range() == new.expr().range())
        })
    })
}

fn left_in_pieces<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<(Weakening, At<'s>, Expr<'s>)> {
    let first = scene.pieces(old).filter(|pieces| pieces.falls_short)?.take();
    Some((Weakening::Partial, first.at, first.expr()))
}

fn taken_apart<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let adds_up = |it: &Pieces<'s, '_>| it.has_all_values && it.checks.iter().any(|new| old.weakening(new).is_none());
    Some(scene.pieces(old).filter(adds_up)?.take().quoted())
}

fn muted<'s>(scene: &Scene<'s, '_>, _: &Check<'s>) -> Option<String> {
    let mute = scene.now.mutes.iter().find(|mute| !mute.is_conditional)?;
    scene.all_new.is_empty().then(|| quote(mute.expr))
}

fn unrolled<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    old.rows().filter(|_| scene.now.tables.is_empty())?;
    scene.first(|new| new.runs() && old.weakening(new).is_none() && old.is_akin_to(new))
}

/// An input that the test still gives says nothing of why its result is no longer checked.
fn follows_a_text<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let others = scene.all_new.iter().take(MOST_SUCCESSORS).flat_map(Check::tokens);
    let kept: Bag = scene.now.whole.tokens().iter().chain(others).map(|token| token.hash).collect();
    scene.change.product().lost_text(old.tokens().filter(|token| !kept.has(token.hash)).chain(old.written()))
}

fn restated<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    // A test in another file may have taken the assertion along with its set-up.
    let is_new_test = |at: At| scene.change.partner(at).is_none();
    let fits = |new: &Check<'s>| is_new_test(new.at) && (scene.is_near(new.at) || old.expects_as(new));
    scene.fresh.restatements(old).find(|new| fits(new)).map(Check::quoted)
}

/// By an assertion about the same thing, or by a step that fails the test if it cannot handle that thing.
fn replaced<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let least = if old.strength() == Strength::Exact { Strength::Partial } else { Strength::Truthy };
    let is_comparable = |new: &Check| new.helper.is_none() || old.strength() == Strength::Unknown;
    let by_handler = || {
        let subject: Bag = telling(old.written()).map(|token| token.hash).collect();
        let mut handlers = scene.now.handlers.iter().skip(old.at.handlers.len());
        let handler = handlers.find(|handler| handler.passes_on && subject.shared(&Bag::of(handler.protected)) > 0)?;
        (old.strength() < Strength::Exact).then(|| quote(handler.protected))
    };
    scene.take(|new| new.strength() >= least && is_comparable(new) && old.is_akin_to(new)).or_else(by_handler)
}

fn replaced_with_the_product<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    scene.change.changed_product?;
    // What is now refused gives no value to check, and one exact value makes up for several mere conditions.
    let is_refusal = |new: &Check| new.assertion.facet == Facet::Error && new.strength() > Strength::Presence;
    let stands_for_several = |new: &Check<'s>| match old.assertion.facet {
        Facet::Error => false,
        _ => is_refusal(new) || (old.strength() <= Strength::Truthy && new.strength() == Strength::Exact),
    };
    scene.take(|new| old.weakening(new).is_none()).or_else(|| scene.first(|new| new.runs() && stands_for_several(new)))
}

/// A new step that waits, and is given the values that `old` expected or the names by which it told them.
fn waited_for<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let expected = Bag::of_values(old.expected.iter().copied());
    let names: Bag = telling(old.assertion.subject.tokens()).map(|token| token.hash).collect();
    let is_for_it = |call: &&Call| {
        let given = Bag::of(call.arguments);
        if expected.is_empty() { names.shared(&given) > 1 } else { expected.part_in(&given) == 1.0 }
    };
    let waits = scene.now.calls.iter().filter(|call| successor::is_a_wait(call.name));
    let mut new = waits.filter(|call| old.at.calls.iter().all(|was| was.node.expr().hash() != call.node.expr().hash()));
    new.find(is_for_it).map(|call| quote(call.node.expr()))
}

fn still_looked_into<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let is_of_a_part = |kept: &&Check<'s>| {
        kept.runs() && kept.strength() >= Strength::Partial && old.is_about_whole_of(kept) && !old.has_subject_of(kept)
    };
    let is_of_type = old.strength() == Strength::Type && old.assertion.facet != Facet::Error;
    scene.all_new.iter().take(if is_of_type { MOST_SUCCESSORS } else { 0 }).find(is_of_a_part).map(Check::quoted)
}

fn step_removed<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let is_set_up = old.assertion.is_about_set_up();
    // A call that only the assertion made is no step of the test.
    let is_step = |at: At, call: &Call| at.side == scene.now.side || is_set_up || !old.expr().contains(call.arguments);
    let called = |at: At, name: &str| at.calls.iter().filter(|call| call.name == name && is_step(at, call)).count();
    let says_little = is_set_up || old.strength() == Strength::Presence || old.assertion.subject.is("ok");
    let mut names = telling(old.subject.iter().copied()).map(|token| token.text).filter(|_| says_little);
    names.find(|name| called(scene.now, name) < called(old.at, name)).map(str::to_owned)
}

/// The steps whose error `old` checked, and that now stand alone.
fn unchecked_steps<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> impl Iterator<Item = &'s str> {
    let stands_alone = |call: &&Call| call.node.parent().is_some_and(|parent| parent.role() == Role::Block);
    let steps = scene.now.get().calls.iter().filter(stands_alone).map(|call| call.name);
    steps.filter(|step| old.assertion.is_about_set_up() && old.tokens().any(|word| word.is(step)))
}

fn cannot_fail<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    unchecked_steps(scene, old).find(|step| scene.change.product().stopped_failing(step)).map(str::to_owned)
}

fn library_upgraded<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    unchecked_steps(scene, old).next()?;
    scene.change.upgraded_library(scene.now)
}

/// The new expectation of the whole is then the one incident.
fn whole_gone<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    scene.first(|new| new.runs() && new.assertion.implied == Some("null") && old.is_piece_of(new))
}

/// The new length is then the one incident.
fn element_gone<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    let subject = old.assertion.subject;
    let at = subject.find(&["["])?;
    let (list, index) = (subject.to(at).hash(), subject.group(at)?.number()?);
    scene.first(|new| {
        let Assertion { subject, facet, expected, .. } = new.assertion;
        let is_length = subject.hash() == list && facet == Facet::Length && new.strength() == Strength::Exact;
        is_length && new.runs() && expected.and_then(Expr::number).is_some_and(|length| length <= index)
    })
}

/// Whether the two have one subject, but for the name of a function that the product no longer has.
fn follows_a_rename<'s>(scene: &Scene<'s, '_>, old: &Check<'s>, new: &Check<'s>) -> bool {
    let declares = |side, name: &str| scene.change.units(side).any(|at| !at.is_test_code && at.name == name);
    let mut others = old.subject.iter().zip(&new.subject).filter(|(was, is)| was.hash != is.hash);
    old.subject.len() == new.subject.len()
        && old.assertion.facet == new.assertion.facet
        && new.helper.is_none()
        && new.rows().is_none()
        && others.next().filter(|_| others.next().is_none()).is_some_and(|(was, is)| {
            scene.called.contains(is.text)
                && !scene.called.contains(was.text)
                && declares(BEFORE, was.text)
                && !declares(AFTER, was.text)
        })
}

fn is_related(old: &Check, new: &Check) -> bool {
    new.helper.is_none() && (old.is_about_whole_of(new) || new.is_about_whole_of(old))
}

/// Whether `new` says next to nothing, and only about things that `old` spoke of.
fn is_shadow_of(new: &Check, old: &Check) -> bool {
    let spoken_of: Bag = old.all_tokens().map(|token| token.hash).collect();
    let subject: Bag = telling(new.assertion.subject.tokens()).map(|token| token.hash).collect();
    new.strength() == Strength::Tautology
        || (new.strength() <= Strength::Type && !subject.is_empty() && subject.part_in(&spoken_of) == 1.0)
}

/// Whether `new` calls a helper that looks at what `old` did, and between them they have its expected values.
fn is_left_to(new: &Check, old: &Check) -> bool {
    let Some(helper) = new.helper.filter(|_| new.runs()) else { return false };
    let seen: Bag = helper.body().tokens().iter().chain(new.tokens()).map(|token| token.hash).collect();
    let looks_there = telling(old.assertion.subject.tokens()).last().is_none_or(|last| seen.has(last.hash));
    // `if (code == 0) return; fail(…)` is as exact as the comparison by which it leaves.
    let leaves_if_so = |branch: Node| {
        let condition = branch.condition().filter(|_| branch.role() == Role::If).map(Node::expr);
        let last = telling(old.assertion.subject.tokens()).last();
        condition.zip(last).is_some_and(|(it, last)| it.has("==") && it.has(last.text) && !it.has_any(&["||", "or"]))
            && branch.consequence().is_some_and(|body| body.expr().has("return"))
            && helper.assertions.iter().any(|own| own.facet == Facet::Error)
    };
    let is_as_strong = helper.assertions.is_empty()
        || helper.code.descendants().any(leaves_if_so)
        || helper.assertions.iter().any(|own| own.apparent_strength() >= old.strength().min(Strength::Unknown));
    looks_there && is_as_strong && Bag::of_values(old.written()).part_in(&seen) == 1.0
}

/// A call of a helper whose assertions are out of sight.
fn is_opaque(check: &Check) -> bool {
    check.strength() == Strength::Unknown && check.helper.is_none()
}
