//! Why a guard that a function no longer has is no loss, or probably none.

use std::collections::HashMap;

use trust_issues_model::why::{self, Excuse, Excused};

use super::edit::Edit;
use super::{failing_call, runs, signs};
use crate::facts::{Binding, Guard, GuardKind, UnitKind};
use crate::loss::{Protection, Way};
use crate::name;
use crate::pairing::assertions::{CANNOT_FAIL, LIBRARY_UPGRADED, MOVED, SUBJECT_REMOVED};
use crate::pairing::words::{Bag, is_value, telling};
use crate::pairing::{At, Change, quote};
use crate::profile::Role;
use crate::tree::{Expr, Node, Token, hash_text};

const RULED_OUT_BY_TYPE: Excuse = Excuse::proof("ruled-out-by-type", "a parameter's type now says what it tested");
const BRANCH_REMOVED: Excuse = Excuse::proof("branch-removed", "the branch or the switch that held it is gone");
const FAILS_EITHER_WAY: Excuse = Excuse::proof("fails-either-way", "it only picked one of two errors");
const SHORT_CUT: Excuse = Excuse::proof("short-cut", "it left early with nothing, and what follows is safe without it");
const REWORDED: Excuse = Excuse::guess("reworded", "a new guard tests the same thing, or ends in the same way");
const DELEGATED: Excuse = Excuse::guess("delegated", "what it tested now goes to a function that checks");
const STILL_TESTED: Excuse = Excuse::guess("still-tested", "a new condition or handler covers the same thing");
const LIKE_GUARD_ELSEWHERE: Excuse = Excuse::guess("merged", "another function gained a guard in the same words");
const RETYPED: Excuse = Excuse::guess("retyped", "it only tried a cast of a parameter that now has another type");
pub(super) const REWRITTEN: Excuse =
    Excuse::guess("function-rewritten", "little is left of the code that it protected");
const PASSED_OVER: Excuse = Excuse::guess("passed-over", "it only passed over an item of a loop");
const REWORKED: Excuse = Excuse::guess("function-reworked", "much else changed in the function");

/// How many of a condition's names are looked at.
const MOST_NAMES: usize = 20;
const MOST_LINES: usize = 2_000;
/// With this likeness, a function is the same but for its guard.
const SAME_FUNCTION: f32 = 0.8;
/// With less than this share of its names left, code was rewritten.
const SURVIVING: f32 = 0.5;
/// With less than this likeness, a function was reworked.
const UNDISTURBED: f32 = 0.75;
/// In a short function, one rewritten line takes fewer names than this with it.
const FEWEST_GONE: usize = 5;
const MANY_NEW_GUARDS: usize = 3;
/// The share of a guard's words that another must have to be the same one.
const SAME_WORDS: f32 = 0.6;

#[rustfmt::skip]
const RIGHTS: &[&str] = &[
    "auth", "authorize", "authorized", "authenticated", "login", "admin", "owner", "permission", "role", "allowed", "valid", "can",
    "may", "expired",
];

/// The guards that any function of the change gained.
pub(super) struct Gained<'s> {
    pub(super) by_sign: HashMap<u64, &'s Guard<'s>>,
    /// Each with its function and its [`vocabulary`].
    pub(super) all: Vec<(At<'s>, &'s Guard<'s>, Bag)>,
}

pub(super) struct Lost<'s, 'a> {
    pub(super) change: &'a Change<'s>,
    pub(super) gained: &'a Gained<'s>,
    pub(super) edit: &'a Edit<'s>,
    pub(super) guard: &'s Guard<'s>,
    /// With the others that the function lost.
    pub(super) all: &'a [&'s Guard<'s>],
}

type Shows = for<'s, 'a> fn(&Lost<'s, 'a>) -> Option<String>;

/// For an error that is now dropped, and a branch that now only logs.
const WHILE_IN_PLACE: &[(&Excuse, Shows)] =
    &[(&MOVED, moved), (&CANNOT_FAIL, cannot_fail), (&LIBRARY_UPGRADED, library_upgraded)];

const EXCUSES: &[(&Excuse, Shows)] = &[
    (&MOVED, moved),
    (&RULED_OUT_BY_TYPE, ruled_out_by_type),
    (&SUBJECT_REMOVED, subject_removed),
    (&SUBJECT_REMOVED, step_removed),
    (&BRANCH_REMOVED, branch_removed),
    (&FAILS_EITHER_WAY, fails_either_way),
    (&SHORT_CUT, short_cut),
    (&REWORDED, reworded),
    (&DELEGATED, delegated),
    (&STILL_TESTED, still_tested),
    (&LIKE_GUARD_ELSEWHERE, like_guard_elsewhere),
    (&RETYPED, retyped),
    (&REWRITTEN, rewritten),
    (&REWRITTEN, arm_rewritten),
    (&PASSED_OVER, |it| (it.guard.kind == GuardKind::Pass && !it.is_about_rights()).then(String::new)),
    (&REWORKED, reworked),
];

impl<'s> Lost<'s, '_> {
    /// The last three guesses do not say that the protection lives on, so their way marks them for pressure to overturn.
    pub(super) fn excuse(&self, protection: Protection) -> (Option<Excused>, Option<Way>) {
        let is_in_place = protection == Protection::ErrorPath
            || (self.guard.kind == GuardKind::Refusal && self.edit.is_toothless(self.guard));
        let excused = why::best(if is_in_place { WHILE_IN_PLACE } else { EXCUSES }, |shows| shows(self));
        let ways = [(&PASSED_OVER, Way::PassedOver), (&REWRITTEN, Way::AmidRework), (&REWORKED, Way::AmidRework)];
        let way = ways.into_iter().find(|(excuse, _)| excused.as_ref().is_some_and(|it| it.excuse == *excuse));
        (excused, way.map(|(_, way)| way))
    }

    fn tested(&self) -> impl Iterator<Item = &'s Token<'s>> + use<'s> {
        telling(self.guard.condition.tokens()).take(MOST_NAMES)
    }

    /// The names in its condition, or in the value of a flag such as `ok`.
    fn subject(&self) -> Bag {
        let parameters = self.edit.old.parameters();
        let given = self.guard.condition.tokens().iter().filter(|token| token.is_any(&parameters));
        let subject: Bag = self.tested().chain(given).map(|token| token.hash).collect();
        tested_local(self.edit.old, self.guard).filter(|_| subject.is_empty()).map_or(subject, |it| Bag::of(it.value))
    }

    fn is_about_rights(&self) -> bool {
        is_about_rights(self.guard)
    }

    /// The names and values of the function as it was, without the guards that it lost.
    fn rest(&self) -> Bag {
        let whole = self.edit.old.whole;
        let is_kept = |at: &usize| !self.all.iter().any(|guard| guard.expr.contains(whole.from(*at).to(1)));
        let kept = (0..whole.len()).filter(is_kept).map(|at| &whole.tokens()[at]);
        kept.filter(|token| token.is_word() || token.is_literal()).map(|token| token.hash).collect()
    }
}

pub(super) fn is_about_rights(guard: &Guard) -> bool {
    names_a_right(guard.condition) || name::has_word(guard.name, RIGHTS)
}

fn names_a_right(code: Expr) -> bool {
    code.words().any(|word| name::has_word(word, RIGHTS))
}

/// The last local that was bound before the guard and that it tests.
fn tested_local<'s>(at: At<'s>, guard: &Guard) -> Option<&'s Binding<'s>> {
    let is_earlier = |binding: &Binding| binding.value.range().end <= guard.condition.range().start;
    at.get().bindings.iter().rfind(|binding| is_earlier(binding) && guard.condition.has(binding.name))
}

/// The words of a guard's names and of its message, whatever their case style.
pub(super) fn vocabulary(guard: &Guard) -> Bag {
    let names = telling(guard.condition.tokens()).take(MOST_NAMES).map(|token| token.text);
    let words = names.chain(guard.message()).chain([guard.name]).flat_map(name::words);
    words.map(|word| hash_text(&word.to_lowercase())).collect()
}

fn moved(it: &Lost) -> Option<String> {
    signs(it.guard).find_map(|sign| it.gained.by_sign.get(&sign)).map(|new| quote(new.expr))
}

fn cannot_fail(it: &Lost) -> Option<String> {
    let call = failing_call(it.edit.old, it.guard)?;
    it.change.product().stopped_failing(call.name).then(|| call.name.to_owned())
}

/// Only where the call now stands alone. To assign its error to `_` shows that it still has one.
fn library_upgraded(it: &Lost) -> Option<String> {
    let (name, now) = (failing_call(it.edit.old, it.guard)?.name, it.edit.now);
    let mut calls = now.calls.iter().filter(|call| call.name == name);
    let stand_alone = calls.all(|call| call.node.parent().is_some_and(|parent| parent.role() == Role::Block));
    it.change.upgraded_library(now).filter(|_| stand_alone)
}

/// A parameter's type no longer allows null, or is now the very type that was tested for.
fn ruled_out_by_type<'s>(it: &Lost<'s, '_>) -> Option<String> {
    let condition = it.guard.condition;
    let tested = |at: At<'s>| {
        let parameters = at.get().code.parameters().into_iter().flat_map(Node::children);
        parameters.filter(move |parameter| parameter.expr().words().any(|word| condition.has(word)))
    };
    let optional = |at| tested(at).filter(|parameter| parameter.expr().has("?")).count();
    let is_tested_for = |declared: &str| {
        let after_operator = condition.split_once(&["instanceof"]).map(|(_, name)| name);
        let in_brackets = || condition.words().skip_while(|word| *word != "instanceof").nth(1);
        after_operator.and_then(Expr::word).or_else(in_brackets) == Some(declared)
            || condition.words().any(|word| word.strip_prefix("is_") == Some(declared))
    };
    let declares = |parameter: &Node| {
        let declared = parameter.field("type").and_then(|name| name.expr().words().next_back());
        declared.is_some_and(is_tested_for)
    };
    let is_narrowed = optional(it.edit.now) < optional(it.edit.old);
    let is_declared = !tested(it.edit.old).any(|parameter| declares(&parameter));
    tested(it.edit.now).find(|parameter| is_narrowed || (is_declared && declares(parameter))).map(|it| quote(it.expr()))
}

/// As in `_, ok := value.(T)`.
fn retyped<'s>(it: &Lost<'s, '_>) -> Option<String> {
    let cast = tested_local(it.edit.old, it.guard)?.value;
    let name = cast.first().filter(|_| cast.has_at(1, ".") && cast.has_at(2, "("))?;
    let type_in = |at: At<'s>| {
        let mut parameters = at.get().code.parameters()?.children();
        Some(parameters.find(|parameter| parameter.expr().has(name.text))?.field("type")?.expr())
    };
    let (was, is) = (type_in(it.edit.old)?, type_in(it.edit.now)?);
    (was.hash() != is.hash()).then(|| quote(is))
}

/// Something that it tested is no longer in the function, or in the product.
fn subject_removed(it: &Lost) -> Option<String> {
    let (old, parameters) = (it.edit.old, it.edit.old.parameters());
    let uses = |code: Expr, word: &str| code.words().filter(|&other| other == word).count();
    let gone = it.tested().filter(|token| !it.edit.words.has(token.hash)).find(|token| {
        let is_bound = old.bindings.iter().any(|binding| binding.name == token.text);
        let own_uses = uses(it.guard.expr, token.text) + usize::from(is_bound);
        parameters.contains(&token.text)
            || uses(old.whole, token.text) > own_uses
            || it.change.product().lost_symbol(token)
    });
    gone.map(|token| token.text.to_owned())
}

/// It tested one of several results, as in `output, status = run()`, and the step or another result is gone.
fn step_removed(it: &Lost) -> Option<String> {
    let tested = tested_local(it.edit.old, it.guard)?;
    let is_other =
        |other: &&Binding| other.node == tested.node && other.name != "_" && !it.guard.condition.has(other.name);
    let others = it.edit.old.bindings.iter().filter(is_other).map(|other| other.name);
    let step = (tested.position > 0).then(|| tested.value.chain().name());
    step.into_iter().chain(others).find(|name| !it.edit.words.has(hash_text(name))).map(str::to_owned)
}

fn branch_removed(it: &Lost) -> Option<String> {
    let Edit { old, now, words, .. } = it.edit;
    let switches = |at: &At| at.node.descendants().filter(|node| node.role() == Role::Switch).count();
    let node = it.guard.expr.node();
    let outer = node.ancestors().take_while(|&outer| old.node.contains(outer)).find(|outer| outer.role() == Role::If);
    let is_nested =
        |outer: &Node| outer.consequence().is_some_and(|body| body.contains(node) && body.statements().len() > 1);
    let condition = outer.filter(is_nested).and_then(Node::condition).map(Node::expr);
    let of_arm = (node.role() == Role::Arm && switches(now) < switches(old)).then_some(it.guard.condition);
    condition.filter(|&condition| Bag::of(condition).part_in(words) < 1.0).or(of_arm).map(quote)
}

/// The arm that held it no longer makes the step that followed it.
fn arm_rewritten(it: &Lost) -> Option<String> {
    let node = it.guard.expr.node();
    node.ancestors().take_while(|&outer| it.edit.old.node.contains(outer)).find(|outer| outer.role() == Role::Arm)?;
    let step = node.next().filter(|_| !it.is_about_rights())?.expr();
    let mut names = step.tokens().iter().filter(|token| token.is_word() || token.is_literal());
    names.any(|token| !it.edit.words.has(token.hash)).then(|| quote(step))
}

fn fails_either_way(it: &Lost) -> Option<String> {
    let is_error = |next: &Node| {
        next.role() == Role::Throw || (next.role() == Role::Return && next.expr().has_any(&["Errorf", "Err"]))
    };
    let branch = Some(it.guard.expr.node()).filter(|branch| branch.role() == Role::If)?;
    branch.next().filter(|next| it.guard.kind == GuardKind::Refusal && is_error(next)).map(|next| quote(next.expr()))
}

/// Most early returns are short cuts. One is a guard if it is about rights, if what it tested is then reached into, if
/// it bounds a parameter, or if it is all that the function lost and tests a parameter, a local for null, or a value.
fn short_cut(it: &Lost) -> Option<String> {
    let condition = matches!(it.guard.kind, GuardKind::Exit | GuardKind::Pass).then_some(it.guard.condition)?;
    let tested: Vec<_> = it.tested().map(|token| token.text).collect();
    let (body, parameters) = (it.edit.now.body(), it.edit.old.parameters());
    let is_at_risk = |(at, token): (usize, &Token)| {
        let is_reached_into = body.tokens().get(at + 1).is_some_and(|next| next.is_any(&[".", "[", "->"]));
        let is_operand = at > 0 && body.tokens()[at - 1].is_any(&["/", "%", "["]);
        tested.last() == Some(&token.text) && (is_reached_into || is_operand)
    };
    let is_all_that_went = it.rest().likeness(&it.edit.words) >= SAME_FUNCTION;
    let is_null_check = condition.has("null") && it.edit.now.bindings.iter().any(|local| condition.has(local.name));
    let bounds = condition.has_any(&["<", ">", "<=", ">="]);
    let protects = it.is_about_rights()
        || (is_all_that_went && (is_null_check || it.guard.kind == GuardKind::Pass))
        || body.tokens().iter().enumerate().any(is_at_risk)
        || ((is_all_that_went || bounds) && tested.iter().any(|word| parameters.contains(word)));
    (!protects).then(|| quote(condition))
}

fn reworded<'s>(it: &Lost<'s, '_>) -> Option<String> {
    let Edit { now, fresh, .. } = it.edit;
    let subject = it.subject();
    let outcome = |guard: &Guard| guard.expr.after(guard.condition).hash();
    let switch = Some(it.guard.expr.node())
        .filter(|arm| arm.role() == Role::Arm)
        .and_then(|arm| arm.ancestors().find(|outer| outer.role() == Role::Switch)?.condition());
    let arm_of = |guard: &Guard| {
        let node = guard.expr.node();
        let arm = std::iter::once(node).chain(node.ancestors()).find(|outer| outer.role() == Role::Arm)?;
        Some(arm.children().next()?.expr().hash())
    };
    // As where `failed = all.filter(is_bad)` and a test of its length became a test of each item.
    let source = tested_local(it.edit.old, it.guard).map(|local| particulars(local.value));
    let tests_the_same = |new: &Guard| {
        let gives_tested = |local: &Binding| it.guard.condition.has(local.name) && local.value.contains(new.condition);
        let values = [Some(new.expr), tested_local(*now, new).map(|local| local.value)];
        values.into_iter().flatten().any(|code| subject.shared(&Bag::of(code)) > 0)
            || source.as_ref().is_some_and(|source| source.shared(&particulars(new.condition)) > 1)
            || now.bindings.iter().any(gives_tested)
            || switch.is_some_and(|_| arm_of(new) == arm_of(it.guard))
            || switch.is_some_and(|switch| switch.expr().hash() == new.condition.hash())
    };
    let is_same = |new: &&&Guard<'s>| match (it.is_about_rights(), is_about_rights(new)) {
        _ if new.kind == it.guard.kind && new.kind != GuardKind::Validation && outcome(new) == outcome(it.guard) => {
            true
        }
        (true, true) => new.kind == GuardKind::Validation || tests_the_same(new),
        // To ask whether there is a user is not to ask what the user may do.
        (true, false) => matches!(new.kind, GuardKind::Validation | GuardKind::Propagation) && tests_the_same(new),
        (false, _) => tests_the_same(new),
    };
    fresh.iter().filter(|new| runs(new)).find(is_same).map(|new| quote(new.expr))
}

/// Its telling names and its values.
fn particulars(code: Expr) -> Bag {
    telling(code.tokens()).chain(code.tokens().iter().filter(|token| is_value(token))).map(|token| token.hash).collect()
}

fn delegated(it: &Lost) -> Option<String> {
    #[rustfmt::skip]
    const CHECKING: &[&str] = &[
        "parse", "schema", "valid", "validate", "check", "ensure", "require", "must", "expect", "clamp", "decode", "or",
        "context", "try", "at", "fetch",
    ];
    let subject = it.subject();
    let checks = it.edit.new_calls.iter().find(|(call, function)| match function {
        // A guard that only moved there stands for no other, and a right is checked only where one is named.
        Some(function) => {
            let was_here = |guard: &Guard| it.edit.old.guards.iter().any(|own| own.expr.hash() == guard.expr.hash());
            let has_guards = function.family().any(|inner| !inner.guards.iter().all(was_here));
            // One that returns whatever it finds, and throws at its end, has no branch to be a guard.
            let ends_by_throwing = function
                .code
                .body()
                .and_then(|body| body.statements().pop())
                .is_some_and(|last| last.role() == Role::Throw && function.body().has("return"));
            (has_guards || ends_by_throwing || subject.part_in(&Bag::of(function.body())) > SURVIVING)
                && (!it.is_about_rights()
                    || names_a_right(function.whole)
                    || subject.shared(&Bag::of(function.body())) > 1)
        }
        None => name::has_word(call.name, CHECKING) && subject.shared(&Bag::of(call.node.expr())) > 0,
    });
    checks.map(|(call, _)| call.name.to_owned())
}

fn still_tested<'s>(it: &Lost<'s, '_>) -> Option<String> {
    #[rustfmt::skip]
    const DECIDING: &[&str] = &[
        "if", "elif", "unless", "guard", "match", "switch", "when", "case", "while", "?", "?.", "?->", "??", "?:", "&.",
        "||", "&&", "or", "and", "min", "max", "filter", "filter_map", "select", "reject",
    ];
    let (subject, Edit { old, now, fresh, .. }) = (it.subject(), it.edit);
    let deciding = |at: At<'s>, guards: &[&Guard]| {
        let lines = at.whole.lines().take(MOST_LINES).map(|line| at.facts().source.line_code(line));
        let overlaps = |line: Expr, guard: &Guard| {
            let (line, guard) = (line.range(), guard.expr.range());
            line.start < guard.end && guard.start < line.end
        };
        let others = lines.filter(|&line| !guards.iter().any(|guard| overlaps(line, guard)));
        others.filter(|line| line.has_any(DECIDING) && subject.shared(&Bag::of(*line)) > 0).collect::<Vec<_>>()
    };
    let catch = now.handlers.iter().find(|handler| now.handlers.len() > old.handlers.len() && !handler.is_silent);
    let (had, has) = (deciding(*old, &[it.guard]), deciding(*now, fresh));
    let new = has.iter().find(|line| has.len() > had.len() && had.iter().all(|was| was.hash() != line.hash()));
    catch.map(|handler| handler.expr).or(new.copied()).map(quote)
}

fn like_guard_elsewhere(it: &Lost) -> Option<String> {
    let words = Some(vocabulary(it.guard)).filter(|words| words.len() > 1)?;
    let values: Bag = it.guard.condition.tokens().iter().filter(|token| is_value(token)).map(|it| it.hash).collect();
    // A long message is often written in several strings.
    let said: Bag = it
        .guard
        .expr
        .tokens()
        .iter()
        .flat_map(|token| name::words(token.text))
        .map(|word| hash_text(&word.to_lowercase()))
        .collect();
    let is_alike = |(at, new, own): &&(At, &Guard, Bag)| {
        let has_its_values = values.len() > 1 && values.part_in(&Bag::of(new.expr)) == 1.0;
        // A message is often cut short on its way, so the same field in mostly the old words is enough.
        let has_its_field = it.tested().last().is_some_and(|field| new.condition.has(field.text));
        let is_retold = has_its_field && own.shared(&said) > 2 && own.part_in(&said) >= SURVIVING;
        at.id() != it.edit.now.id() && (words.part_in(own) >= SAME_WORDS || has_its_values || is_retold)
    };
    it.gained.all.iter().find(is_alike).map(|(_, new, _)| quote(new.expr))
}

fn rewritten(it: &Lost) -> Option<String> {
    let block = it.guard.expr.node().ancestors().find(|outer| outer.role() == Role::Block);
    let is_gone = |code: Expr| {
        let protected: Bag = telling(code.after(it.guard.expr).tokens()).map(|token| token.hash).collect();
        protected.part_in(&it.edit.words) < SURVIVING
    };
    (is_gone(it.edit.old.body()) || block.is_some_and(|block| is_gone(block.expr()))).then(String::new)
}

/// A guard that goes while the code around it changes has mostly gone on purpose, or into code that is out of sight.
fn reworked(it: &Lost) -> Option<String> {
    let (rest, words) = (it.rest(), &it.edit.words);
    let is_disturbed = rest.likeness(words) < UNDISTURBED
        && (rest.len() - rest.shared(words) >= FEWEST_GONE || it.edit.fresh.len() >= MANY_NEW_GUARDS);
    (is_disturbed && !it.is_about_rights() && !matches!(it.edit.old.kind, UnitKind::Type | UnitKind::File))
        .then(String::new)
}
