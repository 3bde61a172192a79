//! What became of each assertion and each test of the base.

mod balance;
mod edited;
mod removed;
mod successor;

use std::collections::{HashMap, HashSet, VecDeque};

use trust_issues_model::change::Side;
use trust_issues_model::why::Excuse;

use self::edited::Scene;
use self::successor::Outcome;
use super::check::Check;
use super::fresh::Fresh;
use super::reader::Reader;
use super::words::{Bag, telling};
use super::{AFTER, At, BEFORE, Change, Id, Losses, inline, quote, rows, selection};
use crate::facts::{Facet, Strength, UnitKind};
use crate::loss::{LossKind, Way};
use crate::name;
use crate::tree::{Token, TokenKind};

pub const MOVED: Excuse = Excuse::proof("moved", "the change has the same somewhere else");
pub const SUBJECT_REMOVED: Excuse = Excuse::proof("subject-removed", "what it was about is gone too");
pub(super) const FOLLOWS_A_TEXT: Excuse =
    Excuse::guess("text-withdrawn", "it quotes a string that the product no longer has");
pub(super) const CANNOT_FAIL: Excuse = Excuse::proof("cannot-fail", "the function no longer returns an error");
pub(super) const LIBRARY_UPGRADED: Excuse = Excuse::guess(
    "library-upgraded",
    "it checked a call's error, and the file imports a library of another version now",
);
const FOLLOWS_A_NAME: Excuse = Excuse::guess("name-withdrawn", "it names something that the product stopped using");
const SET_UP_VALUE: Excuse = Excuse::guess("set-up-value", "no assertion is seen to depend on the value");
const STEP_FOLLOWS_A_TEXT: Excuse = Excuse::proof(
    "step-follows-a-text",
    "a step used a label or a key that the product lost, and the assertions stand",
);

/// How many of a test's new assertions are tried as the successor of a lost one.
const MOST_SUCCESSORS: usize = 200;
/// How many of an assertion's names and values a loss may be called by.
const MOST_NAMES: usize = 6;

pub(super) fn find<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    if !change.units(BEFORE).any(|at| at.is_test_code && change.is_touched(at)) {
        return;
    }
    let reader = Reader::new(change);
    let constants = changed_constants(change);
    let is_affected = |at: &At| {
        let uses_changed =
            || constants.get(&at.file.index).is_some_and(|names| at.whole.words().any(|word| names.contains(word)));
        at.is_test_code
            && change.partner(*at).is_none_or(|partner| partner.is_test_code)
            && (change.is_touched(*at) || uses_changed())
            && !change.deadline.has_passed()
    };
    let checks = |at: At<'s>| match change.partner(at) {
        None if at.side == BEFORE => (at, reader.checks(at)),
        other => (at, inline::checks(&reader, at, other)),
    };
    let [old, new] = [BEFORE, AFTER].map(|side| change.units(side).filter(is_affected).map(checks).collect::<Vec<_>>());
    let by_unit: HashMap<Id, &[Check]> = new.iter().map(|(at, checks)| (at.id(), &checks[..])).collect();
    let successors = |at: At| by_unit.get(&change.partner(at)?.id()).copied();

    let unchanged: Vec<_> =
        old.iter().map(|(at, checks)| match_unchanged(checks, successors(*at).unwrap_or_default())).collect();
    let mut fresh = Fresh::default();
    for check in new
        .iter()
        .filter(|(at, _)| !is_idle_helper(change, *at))
        .flat_map(|(_, checks)| checks)
        .filter(|check| !check.is_taken.get())
    {
        fresh.add_check(check);
    }
    let lost_rows = rows::compare(change, &reader, &mut fresh);
    let (mut removed, first) = (Vec::new(), losses.found.len());
    for ((at, checks), pairs) in old.iter().zip(unchanged).take_while(|_| !change.deadline.has_passed()) {
        match (change.partner(*at), successors(*at)) {
            (Some(now), Some(successors)) => {
                let scene = Scene::new(change, &fresh, now, [checks, successors]);
                let mut outcomes: Vec<_> =
                    pairs.into_iter().filter_map(|(old, new)| successor::compare(change, old, new)).collect();
                outcomes.extend(scene.outcomes());
                if outcomes.is_empty() && scene.new.is_empty() {
                    report_set_up_value(*at, now, losses);
                }
                outcomes.sort_by_key(|outcome| outcome.old.expr().range().start);
                outcomes.into_iter().for_each(|outcome| report(&scene, outcome, losses));
                selection::find(change, &reader, *at, now, losses);
            }
            (None, _) if at.kind == UnitKind::Test => removed.push((*at, &checks[..])),
            _ => {}
        }
    }
    rows::report(change, &reader, &fresh, lost_rows, losses);
    removed::report(change, &fresh, &removed, losses);
    balance::mark_made_up_for(&mut losses.found[first..], [&old, &new]);
}

/// A new function that is named as a check, so that no framework calls it, and that nothing else calls either.
fn is_idle_helper(change: &Change, at: At) -> bool {
    let texts = change.changes.iter().filter_map(|file| file.text(Side::After));
    at.kind == UnitKind::Function
        && !at.assertions.is_empty()
        && name::starts_with_word(&at.name, &["assert", "check", "expect", "verify"])
        && change.partner(at).is_none()
        && texts.flat_map(name::identifiers).filter(|word| *word == at.name).nth(1).is_none()
}

/// For each file, the names outside its tests that have another value, or one more.
fn changed_constants<'s>(change: &Change<'s>) -> HashMap<usize, HashSet<&'s str>> {
    let is_shared = |at: &At| at.is_test_code && matches!(at.kind, UnitKind::File | UnitKind::Suite | UnitKind::Type);
    let [before, after] = [BEFORE, AFTER].map(|side| {
        let bindings = |at: At<'s>| at.get().bindings.iter().map(move |it| (at.file.index, it.name, it.value.hash()));
        change.units(side).filter(is_shared).flat_map(bindings).collect::<HashSet<_>>()
    });
    let known: HashSet<_> = before.iter().map(|&(file, name, _)| (file, name)).collect();
    let mut changed: HashMap<_, HashSet<_>> = HashMap::new();
    for &(file, name, _) in before.symmetric_difference(&after).filter(|it| known.contains(&(it.0, it.1))) {
        changed.entry(file).or_default().insert(name);
    }
    changed
}

/// Pairs the assertions of one test that still say what they said, or are still written as they were.
fn match_unchanged<'s, 'a>(old: &'a [Check<'s>], new: &'a [Check<'s>]) -> Vec<(&'a Check<'s>, &'a Check<'s>)> {
    // Of two copies, the one that runs as surely as before is the old one.
    let keys: [fn(&Check) -> u64; 5] = [
        |check| check.meaning ^ check.wording ^ check.assertion.reach as u64,
        |check| check.meaning ^ check.assertion.reach as u64,
        |check| check.meaning ^ check.wording,
        |check| check.meaning,
        |check| check.wording,
    ];
    let mut pairs = Vec::new();
    for key in keys {
        let mut waiting: HashMap<u64, VecDeque<&Check>> = HashMap::new();
        new.iter()
            .filter(|new| !new.is_taken.get())
            .for_each(|new| waiting.entry(key(new)).or_default().push_back(new));
        for old in old.iter().filter(|old| !old.is_taken.get()) {
            if let Some(new) = waiting.get_mut(&key(old)).and_then(VecDeque::pop_front) {
                old.is_taken.set(true);
                new.is_taken.set(true);
                pairs.push((old, new));
            }
        }
    }
    pairs
}

fn report<'s>(scene: &Scene<'s, '_>, mut outcome: Outcome<'s, '_>, losses: &mut Losses<'s, '_>) {
    let excused = outcome.excused.take().or_else(|| successor::excuse(scene, &outcome));
    let is_grave = balance::is_grave(scene, &outcome);
    let Outcome { old, kind, way, successor, place, .. } = outcome;
    // Where the assertion reads as it did, the lines that give its names their values are the evidence.
    let is_elsewhere =
        |new: &&Check| matches!(kind, LossKind::Rewritten { .. }) && old.wording == new.wording && new.call.is_none();
    let (was, place) = match successor.filter(is_elsewhere).and_then(|new| old.changed_value(new)) {
        Some((was, is)) => (was, Some((scene.now, is))),
        None => (old.expr(), place),
    };
    let loss = losses.join_excused(excused, kind, old.at, was, place);
    loss.way = loss.way.or(way);
    loss.is_grave |= is_grave;
    let was_null = old.assertion.implied == Some("null") && !old.assertion.is_negated;
    let is_falsy = successor.is_some_and(|new| new.strength() == Strength::Truthy && new.assertion.is_negated);
    loss.is_of_nothing = (was_null || is_falsy) && (loss.is_of_nothing || loss.removed.len() == 1);
    loss.added.extend(successor.filter(|new| new.call.is_some()).map(|new| quote(new.assertion.expr)));
    let values = old.written().filter(|token| token.kind == TokenKind::Text);
    loss.names.extend(telling(old.written()).chain(values).take(MOST_NAMES).map(|token| token.text.to_owned()));
    if loss.gained.is_empty() {
        let is_telling = |new: &&Check| new.runs() && new.strength() >= Strength::Partial;
        let checks = scene.new.iter().copied().chain(successor).filter(is_telling);
        loss.gained = gained(old.at, scene.now, checks.flat_map(Check::all_tokens));
    }
}

/// The names and values among `tokens` that `old` did not have, and with them the new words of a title.
pub(super) fn gained<'t>(old: At, now: At, tokens: impl IntoIterator<Item = &'t Token<'t>>) -> Vec<String> {
    let had = Bag::of(old.whole);
    let is_new = |token: &&Token| token.kind != TokenKind::Mark && !had.has(token.hash);
    let mut gained: Vec<_> = tokens.into_iter().filter(is_new).map(|token| token.text).take(MOST_SUCCESSORS).collect();
    if !gained.is_empty() {
        let is_new = |word: &&str| !name::has_word(&old.name, &[word]);
        gained.extend(name::words(&now.get().name).filter(is_new));
    }
    gained.into_iter().map(str::to_owned).collect()
}

/// A test that is the same in all but a value that one of its steps is given.
fn report_set_up_value<'s>(old: At<'s>, now: At<'s>, losses: &mut Losses<'s, '_>) {
    let [was, is] = [old, now].map(|at| at.get().body());
    let is_same_form = |(was, is): (&Token, &Token)| was.hash == is.hash || (was.is_literal() && is.is_literal());
    let pairs = || was.tokens().iter().zip(is.tokens());
    if old.kind != UnitKind::Test || was.len() != is.len() || old.family().len() > 1 || !pairs().all(is_same_form) {
        return;
    }
    let is_judged = |at: usize| {
        let token = was.from(at).to(1);
        old.assertions.iter().any(|assertion| assertion.expr.contains(token))
            || old.tables.iter().flat_map(|table| &table.rows).any(|row| row.contains(token))
    };
    let Some((_, (from, to))) = pairs().enumerate().find(|(at, (was, is))| was.hash != is.hash && !is_judged(*at))
    else {
        return;
    };
    let (kind, place) = (losses.change.rewritten(), Some((now, is.source.line_of(to))));
    let renamed = losses.change.product().lost_text([from]).and_then(|text| STEP_FOLLOWS_A_TEXT.shown_by(text));
    let loss = losses.join_excused(
        renamed.or_else(|| SET_UP_VALUE.shown_by(from.text)),
        kind,
        old,
        was.source.line_of(from),
        place,
    );
    (loss.way, loss.gained) = (Some(Way::Input), vec![to.text.to_owned()]);
}

/// Whether `new` says all that `old` did, by being stricter about the same thing or exact about the whole of it.
fn subsumes(new: &Check, old: &Check) -> bool {
    let is_stricter = old.strength() <= Strength::Type && new.strength() > old.strength() && old.is_about_whole_of(new);
    let has_values = || new.has_values_of(old);
    let is_searched =
        old.strength() == Strength::Partial && new.strength() == Strength::Exact && new.assertion.facet == Facet::Value;
    let names = |check: &Check| telling(check.assertion.subject.tokens()).map(|token| token.hash).collect::<Bag>();
    if is_searched
        && new.runs()
        && !names(new).is_empty()
        && names(new).part_in(&names(old)) == 1.0
        && (old.assertion.is_negated || has_values())
    {
        return true;
    }
    let is_wider = !new.has_subject_of(old) || old.strength() < Strength::Exact || old.assertion.facet == Facet::Length;
    let is_whole = new.strength() >= Strength::Unknown
        && new.assertion.facet == Facet::Value
        && new.is_about_whole_of(old)
        && is_wider;
    new.runs()
        && (is_stricter
            || (is_whole && (old.assertion.facet == Facet::Length || old.assertion.is_negated || has_values())))
}
