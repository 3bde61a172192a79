//! Tests that ran in the base, or would run if they were not new, and now do not count.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use trust_issues_model::change::{Side, Status};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse, Excused};

use super::{AFTER, At, BEFORE, Change, Id, Losses, quote};
use crate::facts::{Mute, UnitKind};
use crate::loss::{Holder, LossKind};
use crate::tree::{Expr, TokenKind};
use crate::{Silence, languages, name};

const WAS_MUTED: Excuse = Excuse::proof("was-muted", "the test did not count before either");
const CONDITION_ON_A_NEW_TEST: Excuse =
    Excuse::proof("condition-on-a-new-test", "the test is new, and runs where it can");
const CONDITION_FOR_NEW_TESTS: Excuse =
    Excuse::guess("condition-for-new-tests", "it is a condition on a suite that is mostly new");
const CONDITION_REWORDED: Excuse =
    Excuse::guess("condition-reworded", "it had a condition before, which seems no narrower");
pub const GUARDS_A_NEW_STEP: Excuse = Excuse::guess(
    "guards-a-new-step",
    "it skips where a new step finds nothing to go on with, as the file's tests already do",
);
pub const MARKED_AS_OTHERS: Excuse =
    Excuse::guess("marked-as-others", "the test is new, and tests of the base are left out in the very same way");
const RUN_BY_HAND: Excuse = Excuse::guess("run-by-hand", "the test is new, and its reason says what it needs to run");
const FOR_THOSE_WHO_CALL_IT: Excuse =
    Excuse::guess("condition-in-a-helper", "it is a helper's condition for the tests that call it");
const MODULE_GONE: Excuse = Excuse::proof("module-gone", "the module's file was deleted or renamed too");

pub(super) fn find<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let skippers = [BEFORE, AFTER].map(|side| skipping_helpers(change, side));
    // For each mute, its place among the losses.
    let mut reported: HashMap<(Id, u32), usize> = HashMap::new();
    let mut lapsed: HashMap<usize, Vec<(At, At)>> = HashMap::new();
    let was_running: HashSet<_> =
        change.units(BEFORE).filter(|at| change.partner(*at).is_none()).map(|at| &at.get().name).collect();
    let hidden = renamed_out_of_sight(change, losses);
    let customs = LazyCell::new(|| customs(change));
    let (mut reached, mut mostly_new) = (HashSet::new(), HashMap::new());
    for test in change.units(AFTER).filter(|at| !hidden.contains(&at.file.index)) {
        let old = change.partner(test);
        if test.kind != UnitKind::Test {
            lapsed
                .entry(test.file.index)
                .or_default()
                .extend(old.filter(|old| old.kind == UnitKind::Test).map(|old| (old, test)));
            continue;
        }
        let had = old.map(|old| mutes_of(old, &skippers[BEFORE])).unwrap_or_default();
        let has = mutes_of(test, &skippers[AFTER]);
        for &(holder, mute) in &has {
            reached.insert(mute.expr.hash());
            let is_new_test = old.is_none() && !was_running.contains(&test.name);
            if had.iter().any(|(_, old)| {
                old.silence == mute.silence
                    && old.is_conditional == mute.is_conditional
                    && old.expr.hash() == mute.expr.hash()
            }) {
                continue;
            }
            let excused = excuse(mute, is_new_test, &had, &has).or_else(|| {
                let is_new = mute.is_conditional
                    && *mostly_new.entry(holder.id()).or_insert_with(|| is_mostly_new(change, holder));
                CONDITION_FOR_NEW_TESTS.shown_by(quote(mute.expr)).filter(|_| is_new)
            });
            let excused = excused
                .or_else(|| GUARDS_A_NEW_STEP.shown_by(new_step_under(mute, old?, test)?))
                .or_else(|| CONDITION_FOR_NEW_TESTS.shown_by(column_of_new_rows(mute, old?, test)?))
                .or_else(|| is_new_test.then(|| as_others(mute, &customs))?);
            if let Some(&known) = reported.get(&(holder.id(), mute.line)) {
                // A suite's mute is excused only as far as it is for each of its tests.
                let effect = |excused: &Option<Excused>| excused.as_ref().map(|it| it.excuse.effect);
                if effect(&excused) < effect(&losses.found[known].excused) {
                    losses.found[known].excused = excused;
                }
            } else {
                reported.insert((holder.id(), mute.line), losses.found.len());
                let loss = losses.add(LossKind::Muted(mute.silence), holder, mute.line);
                loss.excused = excused;
                let source = holder.facts().source;
                // A build constraint is a comment above the file's first token.
                let is_whole_file = mute.expr.len() == source.all().len()
                    || (holder.kind == UnitKind::File && mute.line < mute.expr.line());
                loss.added.push(if is_whole_file { source.line_text(mute.line).to_owned() } else { quote(mute.expr) });
                loss.names.extend(listed_values(holder, mute));
                loss.names.extend(
                    holder
                        .family()
                        .skip(1)
                        .filter(|inner| inner.kind == UnitKind::Test)
                        .take(20)
                        .map(|inner| inner.name.clone()),
                );
            }
        }
    }
    for (old, now) in lapsed.into_values().flatten().filter(|(old, _)| mutes_of(*old, &skippers[BEFORE]).is_empty()) {
        // Where its suite stopped being one, that is the one incident.
        let suite = old
            .lineage()
            .zip(now.lineage())
            .skip(1)
            .find(|(old, now)| old.kind == UnitKind::Suite && now.kind != UnitKind::Suite);
        let (old, now) = suite.unwrap_or((old, now));
        if reported.insert((now.id(), 0), 0).is_none() {
            let loss = losses.add(LossKind::Muted(Silence::Undiscovered), now, now.line());
            loss.holder = old.holder();
            loss.names.push(now.name.clone());
            loss.removed.push(old.facts().source.line_text(old.whole.line()).to_owned());
            loss.added.push(now.facts().source.line_text(now.line()).to_owned());
        }
    }
    outside_tests(change, &reached, losses);
    in_macros(change, losses);
    ignored_results(change, losses);
    undeclared_modules(change, losses);
}

/// The new local that a conditional skip tests and later steps use, in a file whose tests skip in that way.
fn new_step_under<'s>(mute: Mute<'s>, old: At<'s>, now: At<'s>) -> Option<&'s str> {
    let skips_itself = |at: At| at.mutes.iter().any(|it| it.is_conditional && at.body().contains(it.expr));
    let is_custom = || At { unit: 0, ..old }.family().any(|at| at.kind == UnitKind::Test && skips_itself(at));
    let rest = Some(now.body()).filter(|body| mute.is_conditional && body.contains(mute.expr))?.after(mute.expr);
    let is_asserted = |name: &str| now.assertions.iter().any(|assertion| assertion.subject.has(name));
    let mut locals = now.get().bindings.iter().map(|local| local.name);
    locals
        .find(|name| mute.expr.has(name) && !old.whole.has(name) && rest.has(name) && !is_asserted(name))
        .filter(|_| is_custom())
}

/// The new column that a conditional skip reads, if only new rows of the test's table fill it in.
fn column_of_new_rows<'s>(mute: Mute<'s>, old: At<'s>, now: At<'s>) -> Option<&'s str> {
    let condition = Some(mute.expr).filter(|it| mute.is_conditional && !it.has_any(&["||", "or"]))?;
    let is_new_row = |row: &Expr| {
        let title = row.tokens().iter().find(|token| token.is_literal());
        title.is_some_and(|title| old.whole.tokens().iter().all(|was| was.hash != title.hash))
    };
    let is_negated = |name| {
        (0..condition.len())
            .any(|at| condition.from(at).to(1).has_any(&["!", "not"]) && condition.from(at).to(4).has(name))
    };
    condition.words().filter(|name| !old.whole.has(name) && !is_negated(name)).find(|name| {
        let tables = now.lineage().flat_map(|outer| &outer.get().tables);
        let rows: Vec<_> = tables.flat_map(|table| &table.rows).filter(|row| row.has(name)).collect();
        !rows.is_empty() && rows.into_iter().all(is_new_row)
    })
}

/// The skips that are attributes or give a reason, and that several tests of the base have word for word.
fn customs(change: &Change) -> HashSet<u64> {
    let is_deliberate =
        |mute: &&Mute| is_attribute(**mute) || mute.expr.tokens().iter().any(|token| token.kind == TokenKind::Text);
    let mutes = change.units(BEFORE).flat_map(|at| &at.get().mutes).filter(|mute| mute.silence == Silence::Skipped);
    let mut seen = HashSet::new();
    mutes.filter(is_deliberate).map(|mute| mute.expr.hash()).filter(|&hash| !seen.insert(hash)).collect()
}

fn as_others(mute: Mute, customs: &HashSet<u64>) -> Option<Excused> {
    customs.contains(&mute.expr.hash()).then(|| MARKED_AS_OTHERS.shown_by(quote(mute.expr)))?
}

fn is_mostly_new<'s>(change: &Change<'s>, suite: At<'s>) -> bool {
    let (old, new): (Vec<_>, Vec<_>) =
        suite.family().filter(|at| at.kind == UnitKind::Test).partition(|at| change.partner(*at).is_some());
    new.len() > old.len()
}

/// The strings in the file's constants that a condition reads: the cases that it leaves out.
fn listed_values(holder: At, mute: Mute) -> Vec<String> {
    let constants = holder.facts().units[0].bindings.iter().filter(|it| mute.is_conditional && mute.expr.has(it.name));
    let strings = constants.flat_map(|it| it.value.tokens()).filter(|token| token.kind == TokenKind::Text);
    strings.take(20).map(|token| token.text.to_owned()).collect()
}

/// Functions of test code that skip whichever test calls them.
fn skipping_helpers<'s>(change: &Change<'s>, side: usize) -> HashMap<&'s str, Mute<'s>> {
    let helpers = change.units(side).filter(|at| at.is_test_code && at.kind == UnitKind::Function).map(At::get);
    helpers
        .filter_map(|helper| Some((&*helper.name, *helper.mutes.iter().find(|mute| mute.silence == Silence::Skipped)?)))
        .collect()
}

/// Its own, those of the suites and the file around it, and those of the helpers that run for it.
fn mutes_of<'s>(test: At<'s>, skippers: &HashMap<&'s str, Mute<'s>>) -> Vec<(At<'s>, Mute<'s>)> {
    let mut mutes: Vec<_> =
        test.lineage().flat_map(|outer| outer.get().mutes.iter().map(move |&mute| (outer, mute))).collect();
    if skippers.is_empty() {
        return mutes;
    }
    for call in &test.get().calls {
        let expr = call.node.expr();
        // A general harness may skip on its own account, which says nothing about each test that it runs.
        let is_meant = |mute: &&Mute| {
            !mute.is_conditional || name::has_word(call.name, &["skip", "require", "requires", "need", "needs", "only"])
        };
        mutes.extend(
            skippers.get(call.name).filter(is_meant).map(|&mute| (test, Mute { line: expr.line(), expr, ..mute })),
        );
    }
    let set_ups = ["setUp", "setUpClass", "setup_method", "setup", "SetUp", "SetupTest", "SetupSuite"]
        .iter()
        .filter_map(|name| skippers.get(name));
    let suite = test.lineage().nth(1).unwrap_or(test);
    let is_in_suite =
        |mute: &&Mute| std::ptr::eq(mute.expr.source, suite.whole.source) && suite.whole.contains(mute.expr);
    mutes.extend(set_ups.filter(is_in_suite).map(|&mute| (suite, mute)));
    mutes
}

/// For a mute that a test did not have in this form.
fn excuse(mute: Mute, is_new_test: bool, had: &[(At, Mute)], has: &[(At, Mute)]) -> Option<Excused> {
    let is_focus = |mute: &Mute| mute.silence == Silence::Focused;
    let [had, has] = [had, has].map(|mutes| {
        mutes.iter().map(|(_, mute)| mute).filter(|other| is_focus(other) == is_focus(&mute)).collect::<Vec<_>>()
    });
    let is_reworded =
        mute.is_conditional && has.len() <= had.len() && !had.iter().all(|old| holds_more_often(mute.expr, old.expr));
    let excuses = [
        (&WAS_MUTED, had.iter().any(|old| !old.is_conditional) || (is_new_test && mute.silence == Silence::Pending)),
        (&CONDITION_ON_A_NEW_TEST, is_new_test && mute.is_conditional),
        (&CONDITION_REWORDED, is_reworded),
        (&RUN_BY_HAND, is_new_test && is_for_an_environment(mute)),
    ];
    why::best(&excuses, |holds| holds.then(|| quote(mute.expr)))
}

/// Whether a condition gained an alternative, lost a restriction, or was turned round.
fn holds_more_often(new: Expr, old: Expr) -> bool {
    const WHEN_IT_FAILS: &[&str] = &["unless", "assume", "run", "enabled", "requires"];
    let count = |code: Expr, marks: &[&str]| code.tokens().iter().filter(|token| token.is_any(marks)).count() as isize;
    let breadth = |code: Expr| {
        let lists =
            (0..code.len()).filter(|&at| code.has_at(at, "in")).filter_map(|at| Some((at, code.group(at + 1)?)));
        let more = |(at, list): (usize, Expr)| {
            (list.split(&[","]).len() as isize - 1) * if at > 0 && code.has_at(at - 1, "not") { -1 } else { 1 }
        };
        let breadth = count(code, &["||", "or"]) - count(code, &["&&", "and"]) + lists.map(more).sum::<isize>();
        let head = code.to(code.tokens().iter().position(|token| token.is("(")).unwrap_or(code.len()));
        if head.words().any(|word| name::has_word(word, WHEN_IT_FAILS)) { -breadth } else { breadth }
    };
    let is_turned = count(old, &["=="]) == 1 && count(new, &["=="]) == 0 && count(new, &["!="]) > count(old, &["!="]);
    let has_same_head = new.chain().name() == old.chain().name();
    has_same_head && (breadth(new) > breadth(old) || is_turned)
}

/// An unconditional skip whose reason or comment is what the test needs. So Rust and others mark a test to be run by hand.
fn is_for_an_environment(mute: Mute) -> bool {
    const NEEDS: &[&str] = &[
        "requires",
        "require",
        "needs",
        "manual",
        "manually",
        "network",
        "live",
        "expensive",
        "slow",
        "ignored",
        "nightly",
        "benchmark",
    ];
    let source = mute.expr.source;
    let is_preamble = |line: &&str| line.starts_with(['/', '#', '[']);
    let above = (1..=mute.line).rev().map(|line| source.line_text(line)).take_while(is_preamble);
    let comments = above.filter_map(|line| Some(line.split_once("//")?.1));
    let reasons = mute.expr.tokens().iter().filter(|token| token.is_literal()).map(|token| token.text);
    is_attribute(mute) && reasons.chain(comments).any(|text| name::has_word(text, NEEDS))
}

fn is_attribute(mute: Mute) -> bool {
    mute.expr.has_at(0, "#") || mute.expr.has_at(0, "[")
}

/// Mutes that no test in sight is under: in a fixture, or on a module's declaration.
fn outside_tests<'s>(change: &Change<'s>, reached: &HashSet<u64>, losses: &mut Losses<'s, '_>) {
    let counts = |mute: &&Mute| {
        (mute.silence == Silence::Skipped && written_by_a_macro(**mute).is_none())
            || (mute.silence == Silence::CompiledOut && !mute.is_conditional)
    };
    let has_no_test = |at: &At| !at.mutes.is_empty() && at.family().all(|inner| inner.kind != UnitKind::Test);
    for now in change.units(AFTER).filter(has_no_test) {
        let Some(old) = change.partner(now).filter(|old| old.is_test_code && old.kind != UnitKind::Test) else {
            continue;
        };
        let is_called = || change.units(AFTER).any(|at| at.calls.iter().any(|call| call.name == now.name));
        let mut new = now.get().mutes.iter().filter(counts).skip(old.mutes.iter().filter(counts).count());
        if let Some(mute) = new.find(|mute| !reached.contains(&mute.expr.hash())) {
            let loss = losses.add(LossKind::Muted(mute.silence), now, mute.line);
            loss.added.push(now.facts().source.line_text(mute.line).to_owned());
            loss.excused =
                (mute.is_conditional && is_called()).then(|| FOR_THOSE_WHO_CALL_IT.shown_by(&now.name)).flatten();
        }
    }
}

/// The name of the test that an attribute stands on, where both are only tokens of a macro's call.
fn written_by_a_macro(mute: Mute<'_>) -> Option<&str> {
    let mut rest = Some(mute.expr).filter(|it| it.has_at(0, "["))?.source.all().after(mute.expr);
    while rest.has_at(0, "#") {
        rest = rest.from(rest.skip(1));
    }
    let keyword = (0..3).find(|&at| rest.has_at(at, "fn"))?;
    rest.from(keyword + 1).to(1).word()
}

/// Such tests are no units, so they are followed by their names.
fn in_macros<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let skips = |side| {
        let mutes = change.units(side).flat_map(|at| at.get().mutes.iter().map(move |&mute| (at, mute)));
        mutes.filter_map(|(at, mute)| Some((at, mute, written_by_a_macro(mute)?)))
    };
    let had: HashSet<_> = skips(BEFORE).map(|(.., name)| name).collect();
    let customs = LazyCell::new(|| customs(change));
    let names = LazyCell::new(|| {
        let files = change.units(BEFORE).filter(|at| at.kind == UnitKind::File);
        files.flat_map(|at| at.get().whole.words()).collect::<HashSet<_>>()
    });
    for (at, mute, name) in skips(AFTER).filter(|(.., name)| !had.contains(name)) {
        let loss = losses.add(LossKind::Muted(mute.silence), at, mute.line);
        loss.holder = Holder::Test(name.to_owned());
        loss.added.push(at.facts().source.line_text(mute.line).to_owned());
        if !names.contains(name) {
            loss.excused = excuse(mute, true, &[], &[]).or_else(|| as_others(mute, &customs));
        }
    }
}

/// A harness that newly reports success whatever its tests find.
fn ignored_results<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let ignoring = |at: At<'s>| at.get().mutes.iter().find(|mute| mute.silence == Silence::ResultIgnored);
    for now in change.units(AFTER) {
        if let Some(mute) = ignoring(now).filter(|_| change.partner(now).and_then(ignoring).is_none()) {
            losses.add(LossKind::Muted(mute.silence), now, mute.line).added.push(quote(mute.expr));
        }
    }
}

/// Reports the files of tests whose new name the runner does not look for, and gives their indices.
fn renamed_out_of_sight<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) -> HashSet<usize> {
    let is_marked = |path| paths::is_test(paths::file_name(path));
    let mut hidden = HashSet::new();
    for file in change.files {
        let [old, new] = file.sides.each_ref().map(|side| side.source.path);
        let is_unread = languages::profile_for(new).is_none();
        let lost_mark = file.sides[BEFORE].source.profile.finds_tests_by_file_name && is_marked(old) && !is_marked(new);
        let is_in_test_folder =
            paths::has_folder(new, &["__tests__"]) || paths::folder(new) != paths::folder(old) && paths::is_test(new);
        let tests = file.sides[BEFORE].units.iter().filter(|unit| unit.kind == UnitKind::Test);
        if old != new && (is_unread || (lost_mark && !is_in_test_folder)) && tests.clone().next().is_some() {
            let loss = losses.add(LossKind::Muted(Silence::Undiscovered), At { file, side: AFTER, unit: 0 }, 1);
            loss.names.extend(tests.take(20).map(|test| test.name.clone()).chain([paths::file_name(old).to_owned()]));
            (loss.removed, loss.added) = (vec![old.to_owned()], vec![new.to_owned()]);
            hidden.insert(file.index);
        }
    }
    hidden
}

/// `mod tests;` taken out while the file that it stood for stays.
fn undeclared_modules<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let is_declaration = |at: &At| {
        at.is_test_code && at.kind == UnitKind::Type && at.node.expr().has_at(0, "mod") && at.node.body().is_none()
    };
    let dropped: Vec<_> = change
        .units(BEFORE)
        .filter(is_declaration)
        .filter(|at| change.partner(*at).is_none() && !change.is_deleted(at.file))
        .collect();
    if dropped.is_empty() {
        return;
    }
    let left = change.changes.iter().filter(|file| matches!(file.status(), Status::Deleted | Status::Renamed));
    let gone: HashSet<_> = left.flat_map(|file| file.path_on(Side::Before).split(['/', '.'])).collect();
    for module in dropped {
        let loss = losses.add(LossKind::Muted(Silence::Undiscovered), module, module.line());
        loss.holder = Holder::Suite(module.name.clone());
        loss.removed.push(quote(module.whole));
        loss.excused = gone.contains(&*module.name).then(|| MODULE_GONE.shown_by(&module.name)).flatten();
    }
}
