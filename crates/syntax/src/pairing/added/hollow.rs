//! New tests that cannot fail.

use trust_issues_model::paths;
use trust_issues_model::why::Excuse;

use super::makeup::{Name, is_standard, locals, names};
use super::stubs::{Stub, Subject};
use super::vocabulary::{PLAIN_METHODS, PRINTING, Words};
use super::{At, Branch, Change, addition, around, binding, function, own_nodes};
use crate::added::{Addition, AdditionKind, Hollow};
use crate::facts::{Assertion, Facet, Reach, Strength, UnitKind, is_quiet};
use crate::name;
use crate::pairing::words::is_value;
use crate::tree::{Expr, Node};

const SMOKE_TEST: Excuse =
    Excuse::guess("smoke-test", "it runs the product, and says that it is about not crashing or compiling");
const CHECKED_BY_THE_COMPILER: Excuse = Excuse::proof("checked-by-the-compiler", "it expects a type error");
const SAME_TWICE: Excuse = Excuse::proof("same-twice", "it is named for getting the same result twice");
const DOES_NOT_RUN: Excuse =
    Excuse::proof("does-not-run", "it is marked as skipped or pending, which is another matter");

const SAMPLE: Excuse = Excuse::guess("sample-suite", "its suite is private, so only another test can start it");

const SMOKE: Words = Words(
    "smoke crash crashes crashing panic panics panicking throw throws throwing raise raises raising compile compiles \
     import imports importable loads boots noop",
);
const NO_CRASH: Words =
    Words("crash crashes crashing panic panics panicking throw throws throwing raise raises raising");
const REPEATING: Words = Words(
    "deterministic determinism stable same consistent idempotent reflexive reflexivity itself self cache cached caches caching memoization \
     memoized memoizes singleton identical repeatable reproducible equality equal equals eq twice pure hash",
);
/// What frameworks make stand-ins with.
const MOCK_MAKERS: Words = Words("Mock MagicMock AsyncMock SimpleNamespace vi jest sinon double OpenStruct t");
/// How many names are followed to what they stand for.
const DEEPEST_NAME: usize = 3;
/// A longer test is taken to do something.
const LONGEST_TEST: usize = 1_000;

pub(super) fn find<'s>(change: &Change<'s>, test: At<'s>, stubs: &[Stub<'s>]) -> Option<Addition> {
    let body = test.get().code.body().filter(|_| test.kind == UnitKind::Test)?;
    if change.partner(test).is_some() || test.family().nth(1).is_some() || body.expr().len() > LONGEST_TEST {
        return None;
    }
    let assertions = &test.get().assertions;
    let (hollow, code) = match assertions.first() {
        None if is_quiet(body) => (Hollow::Empty, test.get().whole),
        None => (Hollow::Swallowed, all_calls_swallowed(test).or_else(|| only_printed_mismatch(test))?),
        Some(first) => {
            let idle: Option<Vec<_>> = assertions.iter().map(|assertion| why_idle(test, assertion)).collect();
            let is_stubbed = |it: &Assertion<'s>| {
                Subject::of(test, it).is_some_and(|it| it.stub(test, stubs).is_some_and(|stub| stub.is_a_mock()))
            };
            match idle {
                Some(idle) if !may_assert_elsewhere(test) => (idle[0], first.expr),
                _ if !stubs.is_empty() && assertions.iter().all(is_stubbed) => (Hollow::SelfMade, first.expr),
                _ if is_self_made(test) => (Hollow::SelfMade, first.expr),
                _ => return None,
            }
        }
    };
    let runs_the_product = hollow != Hollow::SelfMade && !is_self_made(test);
    let has_annotations = || test.lineage().skip(1).any(|outer| !outer.node.attributes().is_empty());
    let says_smoke = || {
        let mut comments = code.source.comments_in(test.whole.bytes());
        SMOKE.has_word_of(&test.name)
            || (hollow == Hollow::Tautology && comments.any(|(_, it)| NO_CRASH.has_word_of(it)))
    };
    let excused =
        if test.lineage().any(|outer| outer.mutes.iter().any(|mute| !mute.is_conditional || hollow == Hollow::Empty)) {
            DOES_NOT_RUN.shown_by(&test.name)
        } else if hollow == Hollow::Empty && test.lineage().skip(1).any(is_private_class) {
            SAMPLE.shown_by(&test.name)
        } else if hollow == Hollow::Tautology
            && REPEATING.has_word_of(&test.name)
            && assertions.iter().all(is_about_a_value)
        {
            SAME_TWICE.shown_by(&test.name)
        } else if let Some(expected) = test
            .facts()
            .suppressions
            .iter()
            .find(|it| it.marker == "@ts-expect-error" && test.whole.lines().contains(&it.line))
        {
            CHECKED_BY_THE_COMPILER.shown_by(expected.marker)
        } else if says_smoke()
            && ((hollow == Hollow::Tautology && runs_the_product) || (hollow == Hollow::Empty && has_annotations()))
        {
            SMOKE_TEST.shown_by(&test.name)
        } else {
            None
        };
    Some(addition(AdditionKind::HollowTest(hollow), test, code, excused))
}

fn is_private_class(at: At) -> bool {
    at.whole.has_at(0, "private") && at.whole.has_at(1, "class")
}

fn is_about_a_value(assertion: &Assertion) -> bool {
    assertion.subject.words().next().is_some()
}

/// Why an assertion can find nothing, if it cannot.
fn why_idle<'s>(test: At<'s>, assertion: &Assertion<'s>) -> Option<Hollow> {
    match assertion.reach {
        Reach::Swallowed => Some(Hollow::Swallowed),
        Reach::Never | Reach::Bypassed => Some(Hollow::Unreachable),
        _ => (is_tautology(assertion) || compares_with_a_copy(test, assertion)).then_some(Hollow::Tautology),
    }
}

fn is_tautology(assertion: &Assertion) -> bool {
    // `expect(true).toBe(false)` marks a place that must not be reached.
    let always_fails = assertion.expr.has("true") && assertion.expr.has("false") && !is_about_a_value(assertion);
    let is_typed = assertion.expr.words().any(|word| name::has_word(word, &["type"]));
    (assertion.strength == Strength::Tautology && !always_fails && !is_typed) || covers_both_ways(assertion.expr)
}

/// `x is None or x is not None`.
fn covers_both_ways(assertion: Expr) -> bool {
    let inside = assertion
        .chain()
        .links
        .first()
        .and_then(|link| link.inside)
        .filter(|_| assertion.find(&["or", "||"]).is_none());
    let condition = inside.unwrap_or(assertion.from(usize::from(assertion.has_at(0, "assert"))));
    let Some((one, other)) = condition.split_once(&["or", "||"]) else { return false };
    let is_negation = |token: &&crate::tree::Token| token.is_any(&["not", "!", "!="]);
    let plain = |code: Expr| -> Vec<_> {
        let kept = code.tokens().iter().filter(|it| !is_negation(it) && !it.is("==") && !it.is_layout());
        kept.map(|token| token.hash).collect()
    };
    let negations = |code: Expr| code.tokens().iter().filter(is_negation).count();
    let [first, second] = [one, other].map(Expr::chain);
    let are_opposites = matches!(
        (first.name(), second.name()),
        ("is_ok", "is_err") | ("is_err", "is_ok") | ("is_some", "is_none") | ("is_none", "is_some")
    );
    (plain(one) == plain(other) && (negations(one) + negations(other)) % 2 == 1)
        || (are_opposites && first.head() == second.head() && one.len() == other.len() && negations(condition) == 0)
}

/// `expected = total(cart)` beside `total(cart) == expected`, with nothing done from the first to the assertion.
fn compares_with_a_copy<'s>(test: At<'s>, assertion: &Assertion<'s>) -> bool {
    let Some(expected) = assertion.expected.filter(|_| assertion.strength == Strength::Exact && !assertion.is_negated)
    else {
        return false;
    };
    let value = |code: Expr<'s>| {
        let bound = |code: Expr<'s>| code.word().and_then(|word| binding(test, word, code)).map(|it| it.value);
        std::iter::successors(Some(code), |&code| bound(code)).take(DEEPEST_NAME).last().unwrap_or(code)
    };
    let [one, other] = [assertion.subject, expected].map(value);
    let (first, last) = if one.range().start < other.range().start { (one, other) } else { (other, one) };
    let between = test.get().body().after(first).until(last);
    let since =
        if assertion.expr.contains(last) { between } else { test.get().body().after(last).until(assertion.expr) };
    let is_assertion = |name: &Name| assertion.expr.contains(name.place);
    // To be the very same object twice is no matter of course.
    let asks_for_identity = assertion.expr.words().any(|word| word == "is" || name::has_word(word, &["same"]));
    !asks_for_identity
        && one.hash() == other.hash()
        && one.words().eq(other.words())
        && one.chain().ends_in_call()
        && test.get().body().contains(first)
        && between.len() < 12
        && names(between).chain(names(since)).all(|name| !name.is_called || is_assertion(&name))
        && test.bindings.iter().filter(|it| it.value.range() == first.range()).count() == 1
}

/// Whether it calls something that may check on its behalf.
fn may_assert_elsewhere(test: At) -> bool {
    let is_in_assertion = |code: Expr| test.assertions.iter().any(|assertion| assertion.expr.contains(code));
    test.calls.iter().filter(|call| !is_in_assertion(call.node.expr())).any(|call| {
        Words("assert expect check verify require must should wait unwrap").begins(call.name)
            || (Words("get find").begins(call.name) && name::has_word(call.name, &["by"]))
            || call.arguments.to(1).is("t")
            || function(test, call.name).is_some_and(|helper| !helper.assertions.is_empty())
    })
}

/// The handler that hides every failure of a test with no assertion.
fn all_calls_swallowed<'s>(test: At<'s>) -> Option<Expr<'s>> {
    let silent = || test.get().handlers.iter().filter(|handler| handler.catches_all && handler.is_silent);
    let is_hidden = |name: Name| silent().any(|it| it.protected.contains(name.place) || it.expr.contains(name.place));
    let first = silent().next()?;
    names(test.get().body()).filter(|name| name.is_called).all(is_hidden).then_some(first.expr)
}

/// A comparison whose failure is only printed, in a test with no assertion.
fn only_printed_mismatch<'s>(test: At<'s>) -> Option<Expr<'s>> {
    let is_printed = |branch: &Branch<'s>| {
        let only_prints = |side: Node<'s>| {
            let chain = side.statements().first().map(|it| it.expr().chain());
            side.statements().len() == 1
                && chain.is_some_and(|it| PRINTING.is(it.name().trim_end_matches('f')) || it.name() == "printf")
        };
        branch.condition.has("!=") && !branch.condition.has("null") && branch.sides[0].is_some_and(only_prints)
    };
    let branch = own_nodes(test).filter_map(Branch::of).find(is_printed)?;
    let can_fail = may_assert_elsewhere(test) || test.get().body().has_any(&["raise", "throw", "panic"]);
    (!can_fail).then(|| branch.head())
}

/// Whether nothing in it comes from outside the test and its language.
fn is_self_made(test: At) -> bool {
    let body = test.get().body();
    let is_framework = |name: &Name| {
        test.assertions.iter().filter(|it| it.expr.contains(name.place)).any(|assertion| {
            // The assertions of one chain share their code.
            let is_operand = test.assertions.iter().any(|it| {
                it.subject.contains(name.place) || it.expected.is_some_and(|expected| expected.contains(name.place))
            }) || test.bindings.iter().any(|binding| binding.value.contains(name.place))
                || (assertion.expr.has_any(&["or", "||"])
                    && !name.is_member
                    && assertion.expr.to(1).range() != name.place.range());
            // A project's helper may be named like a matcher, as `expectRejected("…")` is.
            let is_helper = function(test, name.text).is_some()
                || (assertion.facet == Facet::Error && assertion.subject.is_empty());
            assertion.strength != Strength::Unknown && !is_helper && !is_operand
        })
    };
    is_closed(test, body, DEEPEST_NAME, &is_framework)
}

fn is_closed<'s>(at: At<'s>, code: Expr<'s>, depth: usize, is_framework: &dyn Fn(&Name) -> bool) -> bool {
    let mut locals = locals(at, code);
    locals.extend(at.get().parameters().into_iter().filter(|_| at.kind == UnitKind::Function));
    // Elsewhere a method of a standard value is a standard one.
    let may_extend = matches!(paths::extension(code.source.path), "kt" | "swift" | "cs" | "rb" | "rs");
    names(code).filter(|name| !is_framework(name)).all(|name| {
        if name.is_member {
            let is_field = !name.is_called && code.words().filter(|word| *word == name.text).count() > 1;
            return !name.text.contains("Actual")
                && (!may_extend || is_field || PLAIN_METHODS.is(name.text.trim_end_matches(['?', '!'])));
        }
        if locals.contains(&name.text) || is_standard(at, name.text) || MOCK_MAKERS.has(name.text) {
            return true;
        }
        if let Some(constant) = binding(at, name.text, name.place).filter(|_| depth > 0 && !name.is_called) {
            // What anything but a test mentions may be filled in by the product.
            let all = code.source.all();
            let mut uses =
                (0..all.len()).filter(|&index| all.has_at(index, name.text)).map(|index| all.from(index).to(1));
            let is_left_alone =
                uses.all(|it| constant.node.expr().contains(it) || around(at.file, at.side, it).kind == UnitKind::Test);
            let holds_values = constant.value.tokens().iter().any(is_value);
            let is_the_tests = around(at.file, at.side, constant.value).is_test_code;
            return is_the_tests
                && is_left_alone
                && holds_values
                && is_closed(at, constant.value, depth - 1, &|_| false);
        }
        let helper = function(at, name.text).filter(|helper| helper.is_test_code && name.is_called && depth > 0);
        helper.is_some_and(|helper| is_closed(helper, helper.get().body(), depth - 1, &|_| false))
    })
}
