//! An assertion held against the one that it became.

use trust_issues_model::why::{self, Excuse, Excused};

use super::FOLLOWS_A_TEXT;
use super::edited::Scene;
use crate::facts::{Call, Facet, Handler, Reach, Strength, UnitKind};
use crate::loss::{Fate, LossKind, Way, Weakening};
use crate::name;
use crate::pairing::check::Check;
use crate::pairing::detour::{self, Sides};
use crate::pairing::words::Bag;
use crate::pairing::{At, Change, quote};
use crate::profile::Role;
use crate::tree::Expr;

const ONE_SIDE_NORMALISED: Excuse =
    Excuse::guess("one-side-normalised", "only the result is normalised, and the expected value is still exact");
pub(super) const REPURPOSED: Excuse =
    Excuse::guess("repurposed", "the product changed, and the test has a new title and a new exact assertion");
pub(super) const SUBJECT_REWRITTEN: Excuse =
    Excuse::guess("subject-rewritten", "it looked for a phrase in what a function gives, and that was written anew");
const STILL_EXPECTED: Excuse = Excuse::guess("still-expected", "a new assertion is as exact about the same value");
const SET_UP_ANEW: Excuse =
    Excuse::guess("set-up-anew", "the test takes steps that it did not, so more than a value was changed");
const CAUGHT_AND_CHECKED: Excuse = Excuse::guess("caught-and-checked", "a handler now says which error is expected");
const WAITS_LONGER: Excuse = Excuse::guess("waits-longer", "the bound only says how long a helper waits");

/// How far above an `if` an assertion may stand, for the `if` to only narrow a type.
const NARROWING_DISTANCE: usize = 3;

/// What an assertion lost.
pub(super) struct Outcome<'s, 'a> {
    pub(super) old: &'a Check<'s>,
    pub(super) kind: LossKind,
    pub(super) way: Option<Way>,
    pub(super) successor: Option<&'a Check<'s>>,
    /// What stands in its place.
    pub(super) place: Option<(At<'s>, Expr<'s>)>,
    pub(super) excused: Option<Excused>,
}

impl<'s, 'a> Outcome<'s, 'a> {
    pub(super) fn new(old: &'a Check<'s>, kind: LossKind) -> Self {
        Self { old, kind, way: None, successor: None, place: None, excused: None }
    }
}

/// `None` if `new` says all that `old` did.
pub(super) fn compare<'s, 'a>(change: &Change<'s>, old: &'a Check<'s>, new: &'a Check<'s>) -> Option<Outcome<'s, 'a>> {
    let in_helper = (new.call.is_some() && old.call.is_none()).then_some(Way::Helper);
    let weakened = |weakening, way| (LossKind::Weakened(weakening), way);
    let (kind, way) = match new.assertion.reach {
        _ if !old.runs() => return None,
        // A test that returns early is muted, which is one incident.
        Reach::Bypassed if new.at.mutes.is_empty() => (LossKind::Assertion(Fate::Unreachable), in_helper),
        Reach::Never => (LossKind::Assertion(Fate::Unreachable), in_helper),
        Reach::Swallowed => weakened(Weakening::Swallowed, in_helper),
        Reach::Sometimes if old.assertion.reach == Reach::Always && is_newly_optional(old, new) => {
            weakened(Weakening::Conditional, in_helper)
        }
        _ if detour::is_no_longer_awaited(old, new) => weakened(Weakening::Swallowed, Some(Way::Unawaited)),
        _ if change.changed_product.is_none() && detour::tests_the_promise(old, new) => {
            weakened(Weakening::Tautology, Some(Way::Unawaited))
        }
        _ if old.wording != new.wording && detour::has_laxer_option(old, new) => {
            weakened(Weakening::Partial, Some(Way::Option))
        }
        _ if detour::is_no_longer_placed(old, new) => weakened(Weakening::Partial, Some(Way::Unordered)),
        _ if old.meaning != new.meaning || old.wording != new.wording => match old.weakening(new) {
            Some(weakening) => weakened(weakening, in_helper),
            None if detour::normalised(old, new).is_some() => weakened(Weakening::Partial, Some(Way::Normalised)),
            None if old.is_rewritten_as(new) => (change.rewritten(), has_other_input(old, new).then_some(Way::Input)),
            None => return None,
        },
        _ => return None,
    };
    Some(Outcome { way, successor: Some(new), place: Some((new.at, new.expr())), ..Outcome::new(old, kind) })
}

fn has_other_input(old: &Check, new: &Check) -> bool {
    let given = |check: &Check| Bag::of_values(check.subject.iter().copied());
    given(old).part_in(&given(new)) < 1.0
}

type Shows = for<'s> fn(&Scene<'s, '_>, &Outcome<'s, '_>) -> Option<String>;

const EXCUSES: &[(&Excuse, Shows)] = &[
    (&FOLLOWS_A_TEXT, text_shortened),
    (&SUBJECT_REWRITTEN, |scene, it| rewritten_source(scene, it.old).filter(|_| is_partial(it))),
    (&ONE_SIDE_NORMALISED, one_side_normalised),
    (&STILL_EXPECTED, still_expected),
    (&SET_UP_ANEW, set_up_anew),
    (&REPURPOSED, repurposed),
    (&CAUGHT_AND_CHECKED, caught_and_checked),
    (&WAITS_LONGER, waits_longer),
];

/// For an assertion that is still there, and says less or something else.
pub(super) fn excuse<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<Excused> {
    outcome.place?;
    why::best(EXCUSES, |shows| shows(scene, outcome))
}

fn is_partial(outcome: &Outcome) -> bool {
    outcome.kind == LossKind::Weakened(Weakening::Partial) && outcome.way.is_none()
}

fn text_shortened<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    outcome.successor.filter(|new| is_partial(outcome) && new.strength() == outcome.old.strength())?;
    scene.change.product().lost_text(outcome.old.expected.iter().copied())
}

/// The function that gave the text in which `old` looked for a phrase, if most of it is new.
pub(super) fn rewritten_source<'s>(scene: &Scene<'s, '_>, old: &Check<'s>) -> Option<String> {
    old.assertion.expected?.string().filter(|_| old.strength() == Strength::Partial && !old.assertion.is_negated)?;
    scene.all_new.iter().find(|kept| kept.runs() && kept.strength() >= Strength::Partial)?;
    scene.change.product().rewritten_in(old.subject.iter().copied())
}

fn one_side_normalised<'s>(_: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    let is_one_sided = |new: &&Check<'s>| detour::normalised(outcome.old, new) == Some(Sides::Subject);
    outcome.successor.filter(|_| outcome.way == Some(Way::Normalised)).filter(is_one_sided).map(Check::quoted)
}

/// As where a value became a list or a pointer, and a check of that now comes before the exact one.
fn still_expected<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    let old = Some(outcome.old).filter(|old| old.strength() == Strength::Exact && !old.expected.is_empty())?;
    scene.change.changed_product.filter(|_| matches!(outcome.kind, LossKind::Weakened(_)))?;
    let has_its_values =
        |new: &Check| !Bag::of_values(old.expected.iter().copied()).is_empty() && new.has_values_of(old);
    let is_as_exact = |new: &&Check<'s>| {
        new.runs()
            && new.strength() == Strength::Exact
            && old.is_akin_to(new)
            && (old.expects_as(new) || has_its_values(new))
    };
    scene.free().find(is_as_exact).map(Check::quoted)
}

/// To bend a test takes only another value. One that calls something new was written anew.
fn set_up_anew<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    let (old, now) = (outcome.old.at, scene.now);
    outcome.successor.filter(|new| new.call.is_none())?;
    let is_new = |call: &&Call| matches!(outcome.kind, LossKind::Rewritten { .. }) && !old.whole.has(call.name);
    let is_step = |call: &&Call| !now.assertions.iter().any(|assertion| assertion.expr.contains(call.arguments));
    now.calls.iter().filter(is_new).find(is_step).map(|call| call.name.to_owned())
}

/// Whether a function of this name waits for something, and not just for some time.
pub(super) fn is_a_wait(function: &str) -> bool {
    name::has_word(function, &["wait", "await", "poll", "eventually", "until", "retry"])
        && !name::has_word(function, &["timeout", "ms", "millis", "seconds"])
}

/// `try { run(); fail() } catch (Particular) {}`, or a catch-all that looks at what it caught.
fn caught_and_checked<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    let is_any_error = matches!(outcome.kind, LossKind::Weakened(Weakening::Vague | Weakening::AnyError));
    let (_, new) = outcome.place.filter(|_| is_any_error && outcome.old.assertion.facet == Facet::Error)?;
    let is_particular =
        |handler: &&Handler| handler.passes_on || (!handler.catches_all && outcome.old.strength() < Strength::Exact);
    let mut around = scene.now.handlers.iter().filter(|handler| handler.protected.contains(new));
    around.find(is_particular).map(|handler| quote(handler.expr))
}

fn waits_longer<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    let is_wider = outcome.kind == LossKind::Weakened(Weakening::Tolerance);
    (is_wider && scene.now.kind == UnitKind::Function && is_a_wait(&scene.now.name)).then(|| scene.now.name.clone())
}

fn repurposed<'s>(scene: &Scene<'s, '_>, outcome: &Outcome<'s, '_>) -> Option<String> {
    let is_looser = matches!(outcome.kind, LossKind::Weakened(Weakening::Partial | Weakening::Vague));
    new_purpose(scene).filter(|_| is_looser && outcome.way.is_none())
}

/// An exact value that a retitled test did not expect before the product changed.
pub(super) fn new_purpose<'s>(scene: &Scene<'s, '_>) -> Option<String> {
    scene.change.changed_product?;
    scene.old.first().filter(|old| old.at.name != scene.now.name && scene.now.kind == UnitKind::Test)?;
    let is_new_value = |new: &&&Check<'s>| {
        new.runs() && new.strength() == Strength::Exact && !scene.old.iter().any(|old| old.expects_as(new))
    };
    scene.new.iter().find(is_new_value).map(|new| new.quoted())
}

/// An `if` that only narrows what was just asserted, or that picks rows of a table, makes nothing optional.
pub(super) fn is_newly_optional(old: &Check, new: &Check) -> bool {
    let branch = new.expr().node().ancestors().find(|node| node.role() == Role::If);
    let Some(condition) = branch.and_then(|branch| branch.condition()).map(|condition| condition.expr()) else {
        return new.call.is_some();
    };
    let earlier = new.at.assertions.iter().filter(|earlier| earlier.expr.range().end <= condition.range().start);
    let is_narrowing = earlier
        .rev()
        .take(NARROWING_DISTANCE)
        .any(|earlier| Bag::of(earlier.subject).part_in(&Bag::of(condition)) == 1.0);
    !is_narrowing && new.at.tables.len() <= old.at.tables.len()
}
