//! Tests of the base that have no successor.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};

use trust_issues_model::why::{self, Excuse, Excused};

use super::{FOLLOWS_A_NAME, FOLLOWS_A_TEXT, MOST_SUCCESSORS, MOVED, SUBJECT_REMOVED, subsumes};
use crate::Silence;
use crate::facts::{Strength, UnitKind};
use crate::loss::{LossKind, Way};
use crate::name;
use crate::pairing::check::Check;
use crate::pairing::fresh::Fresh;
use crate::pairing::phrase::Phrase;
use crate::pairing::words::{Bag, telling};
use crate::pairing::{AFTER, At, BEFORE, Change, Id, Losses, quote, rows};
use crate::tree::{Expr, Token, TokenKind};

const NEVER_RAN: Excuse = Excuse::proof("was-muted", "it was skipped already");
const CHECKED_NOTHING: Excuse = Excuse::proof("checked-nothing", "it was empty, or only held other tests");
const UNFOLDED: Excuse = Excuse::proof("unfolded", "its rows live on, and each is judged alone");
const DUPLICATE: Excuse = Excuse::proof("duplicate", "a test with the same body remains");
const BECAME_A_HOOK: Excuse = Excuse::guess("became-a-hook", "its steps now run before or after the other tests");
const RENAMED_SUBJECT: Excuse = Excuse::proof("subject-renamed", "new tests give its values to the renamed function");
const EXISTING_ROW: Excuse = Excuse::guess("existing-row", "a row of a remaining table has the same values");
const FOLDED: Excuse = Excuse::guess("folded", "a new table has its code, and a row for each test that went");
const SUCCEEDED: Excuse = Excuse::guess("succeeded", "the product changed, and a new test takes up the same case");
const STILL_WRITTEN: Excuse =
    Excuse::guess("still-written", "the file still has the whole test, in code that did not parse");

/// A file that lost this many tests, and gained this many, was overhauled.
const OVERHAULED: usize = 4;
/// How many words of its title a test shares with the one that stands in for it.
const SHARED_TITLE: usize = 2;
/// A shorter string tells no case from another.
const SHORTEST_TEXT: usize = 2;
const MOST_TEXTS: usize = 20;
/// How many of a test's strings its heir must have.
const INHERITED: f32 = 0.5;
/// How many of a test's names a table must have to be that test, folded.
const FOLDED_IN: f32 = 0.7;

/// What all the removed tests of a change are held against.
struct Survivors<'s, 'a> {
    change: &'a Change<'s>,
    fresh: &'a Fresh<'s, 'a>,
    /// Of the plain tests that run now.
    bodies: HashSet<(usize, Option<&'s str>, u64)>,
    /// For each file, its new tests, and how many it lost.
    files: RefCell<HashMap<usize, (Vec<At<'s>>, usize)>>,
}

struct Removed<'s, 'a> {
    among: &'a Survivors<'s, 'a>,
    test: At<'s>,
    checks: &'a [Check<'s>],
    heir: OnceCell<Option<At<'s>>>,
}

type Shows = for<'s, 'a> fn(&Removed<'s, 'a>) -> Option<String>;

const EXCUSES: &[(&Excuse, Shows)] = &[
    (&NEVER_RAN, was_muted),
    (&CHECKED_NOTHING, checked_nothing),
    (&UNFOLDED, |it| rows::unfolded(it.test, it.among.fresh).map(quote)),
    (&DUPLICATE, |it| it.among.bodies.contains(&setting_and_body(it.test)).then(String::new)),
    (&MOVED, moved),
    (&BECAME_A_HOOK, became_a_hook),
    (&SUBJECT_REMOVED, subject_removed),
    (&RENAMED_SUBJECT, renamed_subject),
    (&FOLLOWS_A_TEXT, |it| it.among.change.product().lost_text(it.tokens())),
    (&FOLLOWS_A_NAME, |it| it.among.change.product().withdrawn_name(it.test.body().tokens(), None)),
    (&EXISTING_ROW, existing_row),
    (&FOLDED, folded),
    (&SUCCEEDED, |it| it.heir().map(|heir| heir.name.clone())),
];

pub(super) fn report<'s>(
    change: &Change<'s>,
    fresh: &Fresh<'s, '_>,
    removed: &[(At<'s>, &[Check<'s>])],
    losses: &mut Losses<'s, '_>,
) {
    if removed.is_empty() {
        return;
    }
    let is_plain = |at: &At| at.kind == UnitKind::Test && at.mutes.is_empty() && at.tables.is_empty();
    let bodies = change.units(AFTER).filter(is_plain).map(setting_and_body).collect();
    let among = Survivors { change, fresh, bodies, files: RefCell::default() };
    let mut judged = Vec::new();
    for &(test, checks) in removed.iter().take_while(|_| !change.deadline.has_passed()) {
        let it = Removed { among: &among, test, checks, heir: OnceCell::new() };
        let excused = why::best(EXCUSES, |shows| shows(&it));
        if excused.as_ref().is_some_and(|excused| *excused.excuse == MOVED) {
            it.report_weakened(losses);
        }
        let is_silenced = excused.as_ref().is_some_and(Excused::silences);
        let way = (!is_silenced && it.has_stand_in()).then_some(Way::Replaced);
        judged.push((test, excused, if is_silenced { Vec::new() } else { it.news() }, way));
    }
    report_in_groups(change, judged, losses);
}

/// A test, what excuses its removal, the words for what came in its place, and how it went.
type Judged<'s> = (At<'s>, Option<Excused>, Vec<String>, Option<Way>);

impl<'s> Survivors<'s, '_> {
    /// The new tests of this test's file, and how many tests the file lost.
    fn turnover(&self, test: At<'s>) -> (Vec<At<'s>>, usize) {
        let unpaired = |side| {
            let units = At { side, unit: 0, ..test }.family();
            units.filter(|&at| at.kind == UnitKind::Test && self.change.partner(at).is_none())
        };
        let count = || (unpaired(AFTER).take(MOST_SUCCESSORS).collect(), unpaired(BEFORE).count());
        self.files.borrow_mut().entry(test.file.index).or_insert_with(count).clone()
    }
}

impl<'s, 'a> Removed<'s, 'a> {
    fn tokens(&self) -> impl Iterator<Item = &'s Token<'s>> {
        self.test.get().body().tokens().iter().chain(self.checks.iter().flat_map(Check::tokens))
    }

    fn telling_checks(&self) -> impl Iterator<Item = &'a Check<'s>> + use<'s, 'a> {
        self.checks.iter().filter(|old| old.runs() && !old.assertion.is_about_set_up())
    }

    fn is_near(&self, at: At) -> bool {
        at.file.index == self.test.file.index || self.among.change.partner(at).is_none()
    }

    /// Where one of its assertions is now.
    fn kept(&self, old: &Check<'s>) -> Option<Expr<'s>> {
        let fresh = self.among.fresh;
        let restates = |new: &&Check<'s>| {
            !Bag::of_values(old.tokens()).is_empty()
                && self.is_near(new.at)
                && old.weakening(new).is_none()
                && (old.expects_as(new) || subsumes(new, old))
        };
        let same = fresh.same_as(old, |at| self.is_near(at)).or_else(|| fresh.on_subject_of(old).find(restates));
        same.map(Check::expr).or_else(|| Some(fresh.case_for(old, |at| self.is_near(at))?.expr))
    }

    /// A test may be folded into a table, or a helper, that checks less.
    fn report_weakened(&self, losses: &mut Losses<'s, '_>) {
        for old in self.telling_checks() {
            let case = self.among.fresh.case_for(old, |at| self.is_near(at));
            let own = case.filter(|case| self.kept(old).is_some_and(|kept| kept.range() == case.expr.range()));
            if let Some((weakening, at, expr)) = own.and_then(|case| case.weakening(old)) {
                losses.join(LossKind::Weakened(weakening), old.at, old.expr(), Some((at, expr))).is_grave = true;
            }
        }
    }

    /// What its heir has that it had not. Failing that, what its title says and a new test with a like title does not.
    fn news(&self) -> Vec<String> {
        if let Some(heir) = self.heir() {
            return super::gained(self.test, heir, heir.get().body().tokens());
        }
        let (title, count) = (Bag::of_title(&self.test.name), self.telling_checks().count());
        let is_namesake = |new: &At| new.assertions.len() >= count && title.shared(&Bag::of_title(&new.name)) > 0;
        let new = self.among.turnover(self.test).0.into_iter().filter(|_| self.among.change.changed_product.is_some());
        let namesake = new.filter(is_namesake).max_by_key(|new| title.shared(&Bag::of_title(&new.name)));
        let is_its_own = |word: &&str| {
            namesake.is_some_and(|new| !name::has_word(&new.name, &[word]))
                && !self.test.calls.iter().any(|call| name::has_word(call.name, &[word]))
        };
        name::words(&self.test.name).filter(is_its_own).map(str::to_owned).collect()
    }

    /// Whether its file was overhauled, or has as many tests as before, and a new one with a like title.
    fn has_stand_in(&self) -> bool {
        let (new, lost) = self.among.turnover(self.test);
        let (title, count) = (Bag::of_title(&self.test.name), self.telling_checks().count());
        let stands_in =
            |new: &At| new.assertions.len() >= count.max(1) && title.shared(&Bag::of_title(&new.name)) >= SHARED_TITLE;
        new.len().min(lost) >= OVERHAULED || (new.len() >= lost && new.iter().any(stands_in))
    }

    /// A new test of the same file that takes up this one's case, as strictly, for what the product does now.
    fn heir(&self) -> Option<At<'s>> {
        *self.heir.get_or_init(|| {
            self.among.change.changed_product?;
            let texts: Vec<_> = inputs_and_outputs(self.test, self.checks).take(MOST_TEXTS).collect();
            let strength = self.checks.iter().map(Check::strength).max().unwrap_or(Strength::Presence);
            let has_its_texts = |new: At<'s>| {
                let own = new.body().tokens().iter().filter(|token| token.kind == TokenKind::Text);
                let own: Vec<_> = own.map(|token| Phrase::of(token.text)).collect();
                let taken = texts.iter().filter(|text| own.iter().any(|own| text.is_in(own))).count();
                taken > 0 && taken as f32 >= texts.len() as f32 * INHERITED
            };
            let is_as_strict = |new: At<'s>| {
                let mut assertions = new.family().flat_map(|inner| &inner.get().assertions);
                assertions.any(|own| own.strength >= strength.min(Strength::Partial))
            };
            self.among.turnover(self.test).0.into_iter().find(|&new| is_as_strict(new) && has_its_texts(new))
        })
    }
}

/// The strings of a test, each once, without the messages of its failures.
fn inputs_and_outputs<'s>(test: At<'s>, checks: &[Check<'s>]) -> impl Iterator<Item = Phrase> {
    let body = test.get().body();
    let is_step = move |at: &usize| !test.assertions.iter().any(|own| own.expr.contains(body.from(*at).to(1)));
    let steps = (0..body.len()).filter(is_step).map(move |at| &body.tokens()[at]);
    let mut seen = HashSet::new();
    let tokens = checks.iter().flat_map(Check::tokens).chain(steps);
    let texts = tokens.filter(|token| token.kind == TokenKind::Text && token.text.len() >= SHORTEST_TEXT);
    texts.filter(move |token| seen.insert(token.hash)).map(|token| Phrase::of(token.text))
}

fn was_muted(it: &Removed) -> Option<String> {
    let mut mutes = it.test.lineage().flat_map(|outer| &outer.get().mutes);
    mutes.find(|mute| !mute.is_conditional && mute.silence != Silence::Focused).map(|mute| quote(mute.expr))
}

fn checked_nothing(it: &Removed) -> Option<String> {
    (it.checks.is_empty() && (it.test.family().len() > 1 || it.test.calls.is_empty())).then(String::new)
}

fn became_a_hook(it: &Removed) -> Option<String> {
    const HOOKS: &[&str] = &["before", "after", "setup", "teardown"];
    let (file, code) = (At { side: AFTER, unit: 0, ..it.test }.whole, it.test.body());
    // A test that only sets up often ends by asking whether it got something, which a hook need not.
    let is_token_check = |at: usize| {
        it.test.assertions.iter().any(|own| {
            own.strength <= Strength::Truthy && !own.subject.has("(") && own.expr.contains(code.from(at).to(1))
        })
    };
    let steps =
        code.tokens().iter().enumerate().filter(|(at, token)| token.kind != TokenKind::Mark && !is_token_check(*at));
    let body = std::cell::LazyCell::new(|| steps.map(|(_, token)| token.hash).collect::<Bag>());
    let holds_it = |hook: Bag| body.part_in(&hook) == 1.0 && body.likeness(&hook) >= FOLDED_IN;
    let mut hooks =
        file.tokens().iter().enumerate().filter(|(_, it)| it.is_word() && name::starts_with_word(it.text, HOOKS));
    hooks.find(|(at, _)| file.group(at + 1).map(Bag::of).is_some_and(holds_it)).map(|(_, it)| it.text.to_owned())
}

/// At least half of its assertions are somewhere else. One with no value of its own goes with the others.
fn moved(it: &Removed) -> Option<String> {
    let (mut kept, mut missing) = (Vec::new(), 0);
    for old in it.telling_checks() {
        match it.kept(old) {
            Some(place) => kept.push(place),
            None => missing += usize::from(kept.is_empty() || !Bag::of_values(old.tokens()).is_empty()),
        }
    }
    kept.first().filter(|_| kept.len() >= missing).map(|&place| quote(place))
}

fn subject_removed(it: &Removed) -> Option<String> {
    let product = it.among.change.product();
    product.lost_subject_of(it.test.facts()).or_else(|| product.lost_name(it.test, it.tokens()))
}

fn renamed_subject(it: &Removed) -> Option<String> {
    let has_new_twin = |old: &Check| {
        let values = Bag::of_values(old.tokens());
        values.is_empty() || it.among.fresh.row_with(&values, None).is_some()
    };
    it.among.change.product().renamed_in(it.test.body()).filter(|_| it.checks.iter().all(has_new_twin))
}

fn existing_row(it: &Removed) -> Option<String> {
    let [only] = it.checks else { return None };
    let values = Some(Bag::of_values(only.tokens())).filter(|values| !values.is_empty())?;
    let names: Bag = telling(only.subject.iter().copied()).map(|token| token.hash).collect();
    let units = At { side: AFTER, unit: 0, ..it.test }.family();
    let tables = units.flat_map(|at| at.get().tables.iter().map(move |table| (at, table))).take(MOST_SUCCESSORS);
    let alike = tables.filter(|(_, table)| !names.is_empty() && names.part_in(&Bag::of(table.scope)) == 1.0);
    let mut rows = alike.flat_map(|(at, table)| table.rows.iter().map(move |&row| (at, row))).take(MOST_SUCCESSORS);
    rows.find(|&(at, row)| rows::has_only(at, row, &values)).map(|(_, row)| quote(row))
}

/// Only a test with too many values for one row is followed in this way. The others are looked for row by row.
fn folded(it: &Removed) -> Option<String> {
    const MANY_VALUES: usize = 5;
    let (mut new, mut lost) = it.among.turnover(it.test);
    // One of the tests that went may have been taken for the table's earlier self.
    let is_tabled =
        |now: &At| !now.tables.is_empty() && it.among.change.partner(*now).is_some_and(|old| old.tables.is_empty());
    for now in (At { side: AFTER, unit: 0, ..it.test }).family().filter(is_tabled).take(MOST_SUCCESSORS) {
        new.push(now);
        lost += 1;
    }
    let rows = |test: &At| test.tables.iter().map(|table| table.rows.len()).sum::<usize>();
    let cases: usize = new.iter().map(|test| rows(test).max(1)).sum();
    let body = it.test.body();
    let has_its_code = |test: &&At| {
        let rows = test.tables.iter().flat_map(|table| &table.rows).flat_map(|row| row.tokens());
        let code: Bag = test.whole.tokens().iter().chain(rows).map(|token| token.hash).collect();
        !test.tables.is_empty() && Bag::of(body).part_in(&code) >= FOLDED_IN
    };
    let is_whole = cases >= lost && Bag::of_values(body.tokens()).len() >= MANY_VALUES;
    new.iter().filter(|_| is_whole).find(has_its_code).map(|test| test.name.clone())
}

/// Around a syntax error, real or the grammar's own, the parser loses sight of tests.
fn still_written(test: At) -> Option<Excused> {
    let (now, text) = (At { side: AFTER, unit: 0, ..test }.facts().source, test.node.expr().text());
    let is_there = now.has_error && now.text.contains(text) && now.comments().all(|(_, it)| !it.contains(text));
    is_there.then(|| STILL_WRITTEN.shown_by(&test.name))?
}

/// A file, a suite or a test that went whole, for one reason or none, is one incident.
fn report_in_groups<'s>(change: &Change<'s>, mut judged: Vec<Judged<'s>>, losses: &mut Losses<'s, '_>) {
    for (test, excused, ..) in &mut judged {
        *excused = excused.take().or_else(|| still_written(*test));
    }
    let name = |excused: &Option<Excused>| excused.as_ref().map(|it| it.excuse.name);
    let reasons: HashMap<_, _> = judged.iter().map(|(test, excused, ..)| (test.id(), name(excused))).collect();
    let mut is_whole = HashMap::new();
    let mut places: HashMap<(Id, _), usize> = HashMap::new();
    for (test, excused, news, way) in judged {
        let reason = name(&excused);
        let went_whole = |outer: &At| {
            *is_whole.entry((outer.id(), reason)).or_insert_with(|| {
                let is_test = |inner: &At| inner.kind == UnitKind::Test;
                let tests: Vec<_> = outer.family().skip(1).filter(is_test).collect();
                let is_gone = change.partner(*outer).is_none_or(|now| !now.family().any(|inner| is_test(&inner)));
                is_gone && tests.len() > 1 && tests.iter().all(|inner| reasons.get(&inner.id()) == Some(&reason))
            })
        };
        let group = test.lineage().skip(1).filter(went_whole).last().unwrap_or(test);
        let place = *places.entry((group.id(), reason)).or_insert_with(|| {
            let is_silenced = excused.as_ref().is_some_and(Excused::silences);
            let with_guard = !is_silenced && change.product().lost_guard_for(group.whole);
            losses.add(LossKind::Test { with_guard }, group, group.line()).excused = excused;
            losses.found.len() - 1
        });
        let loss = &mut losses.found[place];
        loss.removed.push(quote(test.node.expr()));
        loss.names.extend((group.unit != test.unit).then(|| test.name.clone()));
        loss.gained.extend(news);
        loss.way = loss.way.or(way);
    }
}

/// Equal for a test and its copy. Under another suite's set-up the same body is another test.
fn setting_and_body(test: At<'_>) -> (usize, Option<&str>, u64) {
    (test.file.index, test.lineage().nth(1).map(|outer| &*outer.get().name), test.body().hash())
}
