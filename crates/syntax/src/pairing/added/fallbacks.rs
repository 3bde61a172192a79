//! Failures that are newly answered with data that nobody fetched or worked out.

use trust_issues_model::why::{self, Excuse};

use super::makeup::Makeup;
use super::vocabulary::{MEASURES, PRINTING, RANDOM, SETTINGS, Words};
use super::{At, Branch, Change, addition, arm_parts, named_as_a_fake, occurs_in, own_nodes};
use crate::added::{Addition, AdditionKind};
use crate::facts::UnitKind;
use crate::name;
use crate::pairing::{BEFORE, quote};
use crate::profile::Role;
use crate::tree::{Expr, Node, TokenKind};

/// Methods that give their argument in place of an error.
const RECOVERIES: Words =
    Words("unwrap_or unwrap_or_else or_else getOrElse getOrDefault recover exceptionally onErrorReturn replaceError");
/// How a value says that it is no result.
const FAILURES: Words = Words(
    "error errors err errorf exception fail failed failure fault invalid unknown unavailable unable unreachable \
     unhealthy degraded offline down denied missing cannot could couldn sorry wrong none not no na reason stale \
     fallback timeout skipped warning",
);
const DEFAULTS: Words = Words("default defaults config configuration settings options prefs preferences initial empty");
const EXIT_STATUSES: Words = Words("1 2 3 126 127 130");
/// What is meant to be random, or to be any text that is unique.
const ARBITRARY: Words = Words("id uuid guid token nonce jitter name key secret salt port shuffle pick");
/// A longer handler does more than give a value.
const LONGEST_HANDLER: usize = 600;

struct Fallback<'s> {
    at: At<'s>,
    old: Option<At<'s>>,
    whole: Expr<'s>,
    protected: Expr<'s>,
    /// What it returns, assigns or sends.
    given: Expr<'s>,
    catches_all: bool,
    makeup: Makeup<'s>,
}

type Test = fn(&Fallback) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&Excuse::proof("reports-the-failure", "the value that it gives says that something failed"), reports_the_failure),
    (
        &Excuse::proof("meant-to-be-random", "the code that it stands in for gives random values too"),
        is_meant_to_be_random,
    ),
    (&Excuse::guess("default-setting", "it gives a setting its default"), is_a_default),
    (
        &Excuse::guess("one-plain-value", "one word or a flag is likelier a placeholder than a result"),
        is_one_plain_value,
    ),
    (&Excuse::guess("expected-error", "it answers one particular error"), answers_one_error),
    (&Excuse::guess("fallback-of-new-code", "the code that it stands in for is new too"), protects_new_code),
];

pub(super) fn find(change: &Change, at: At) -> Option<Addition> {
    if !matches!(at.kind, UnitKind::Function | UnitKind::Callback) {
        return None;
    }
    let old = change.partner(at);
    let caught = at.get().handlers.iter().filter(|handler| !handler.is_silent).filter_map(|handler| {
        let own = handler.expr.after(handler.protected);
        let catch = Some(handler.expr.node()).filter(|node| node.role() == Role::Catch);
        let body = catch.map_or_else(|| body_of(own.from(3)), |catch| catch.body().map(Node::expr))?;
        Some((if catch.is_some() { own } else { own.from(1) }, handler.protected, body, handler.catches_all))
    });
    let others = own_nodes(at).filter_map(|node| other_handler(at, node));
    let fallbacks = caught.chain(others).filter_map(|(whole, protected, body, catches_all)| {
        let given = given_by(body).filter(|_| body.len() < LONGEST_HANDLER && !body.has_any(&["throw", "raise"]))?;
        // A list that the handler fills before it gives it is made of all that the handler does.
        let is_filled =
            given.word().is_some_and(|list| body.until(given).words().filter(|word| *word == list).count() > 1);
        let makeup = Makeup::of(at, if is_filled { body } else { given });
        let is_invented =
            makeup.is_random || makeup.sample.is_some() || (makeup.is_canned() && holds_data(&makeup, given));
        let is_new = || !old.is_some_and(|old| occurs_in(given, old.whole));
        (is_invented && is_new()).then_some(Fallback { at, old, whole, protected, given, catches_all, makeup })
    });
    let judged = fallbacks.map(|fallback| (why::best(EXCUSES, |test| test(&fallback)), fallback));
    let (excused, fallback) = judged.min_by_key(|(excused, _)| excused.as_ref().map(|it| it.excuse.effect))?;
    let values = fallback.makeup.data().filter(|_| is_literal(&fallback)).map(|token| token.text.to_owned()).collect();
    Some(addition(AdditionKind::InventedData { values }, at, fallback.whole, named_as_a_fake(at).or(excused)))
}

/// `{ ok: true }` says as much as a number would.
fn holds_data(makeup: &Makeup, given: Expr) -> bool {
    let mut pairs = given.tokens().windows(3);
    makeup.data().next().is_some()
        || pairs.any(|it| matches!(it[0].text, "ok" | "success" | "valid") && it[2].is("true"))
}

/// The ways to handle an error that need no `catch`: all of it, what it protects, its body, and that it takes any error.
fn other_handler<'s>(at: At<'s>, node: Node<'s>) -> Option<(Expr<'s>, Expr<'s>, Expr<'s>, bool)> {
    let expr = node.expr();
    let (protected, body) = match node.role() {
        Role::If => {
            let branch = Branch::of(node).filter(|branch| checks_for_an_error(branch.condition))?;
            let before = at.get().body().until(branch.condition).through(branch.condition);
            return Some((branch.head(), before, branch.sides[0]?.expr(), true));
        }
        Role::Arm => {
            let (_, body) = arm_parts(node).filter(|(pattern, _)| pattern.to(3).has_any(&["Err", "failure"]))?;
            (node.ancestors().find(|outer| outer.role() == Role::Switch)?.condition()?.expr(), body)
        }
        Role::Call if last_called(expr).is_some_and(|word| RECOVERIES.has(word)) => {
            let last = expr.chain().links.pop().filter(|last| RECOVERIES.has(last.name))?;
            // What is merely missing, as a key is, has not failed.
            let did_not_fail = |name: &str| {
                matches!(
                    name,
                    "get"
                        | "next"
                        | "first"
                        | "last"
                        | "find"
                        | "copied"
                        | "cloned"
                        | "map"
                        | "and_then"
                        | "max"
                        | "min"
                        | "position"
                        | "as_deref"
                        | "to_str"
                        | "as_str"
                )
            };
            let receiver = last.receiver.chain();
            let may_fail = receiver.ends_in_call() && !did_not_fail(receiver.name());
            (Some(last.receiver).filter(|_| may_fail)?, body_of(last.inside.or(last.block)?)?)
        }
        Role::Special if node.kind() == "rescue_modifier" => {
            (node.field("body")?.expr(), node.field("handler")?.expr())
        }
        Role::Other
            if node.kind() == "nil_coalescing_expression"
                && expr.to(3).has("try")
                && !expr.text().starts_with("try ") =>
        {
            expr.split_once(&["??"])?
        }
        _ => return None,
    };
    Some((expr, protected, body, true))
}

/// The name before the last brackets of a call.
fn last_called(call: Expr<'_>) -> Option<&str> {
    call.top().filter(|(_, token)| token.is_word()).last().map(|(_, token)| token.text)
}

fn checks_for_an_error(condition: Expr) -> bool {
    matches!(condition.tokens(), [error, not, nothing] if error.is_any(&["err", "error"]) && not.is("!=") && nothing.is("null"))
}

/// What a callback gives, or the argument itself where it is none.
fn body_of(argument: Expr<'_>) -> Option<Expr<'_>> {
    Some(argument.closure().and_then(Node::body).map_or(argument, Node::expr)).filter(|body| !body.is_empty())
}

/// The value of a handler's last statement.
fn given_by(body: Expr<'_>) -> Option<Expr<'_>> {
    let node = body.node();
    let statements =
        if node.role() == Role::Block && body.contains(node.expr()) { node.statements() } else { Vec::new() };
    let last = statements.iter().rev().map(|it| it.expr()).find(|it| it.bare().len() > 1 || !it.has("return"));
    let last = last.unwrap_or(body).bare();
    if last.has_at(0, "return") {
        return Some(last.from(1).bare());
    }
    if let Some((_, value)) = last.split_once(&["=", ":="]) {
        return Some(value.bare());
    }
    let chain = last.chain();
    let hands_on =
        matches!(chain.name(), "json" | "send" | "resolve") || name::starts_with_word(chain.name(), &["set"]);
    if hands_on && !FAILURES.has_word_of(chain.name()) && !last.has("status") {
        return chain.links.last()?.inside;
    }
    Some(last)
}

fn reports_the_failure(fallback: &Fallback) -> Option<String> {
    let given = fallback.given;
    let tokens = given.tokens().iter().chain(fallback.makeup.values.iter().copied());
    let mut telling = tokens
        .filter(|token| token.kind == TokenKind::Text || (token.is_word() && !is_only_named(fallback, token.text)));
    let is_status = |number: f64| {
        (400.0..600.0).contains(&number) && given.words().any(|it| Words("status code response").has_word_of(it))
    };
    let says_so = telling.any(|token| FAILURES.has_word_of(token.text) || token.text.eq_ignore_ascii_case("n/a"))
        || given.tokens().iter().filter_map(|token| token.number()).any(is_status)
        || given.tokens().windows(3).any(|it| it[2].is("false") && Words("ok success valid").has_word_of(it[0].text))
        || given.has_at(0, "false")
        || given.has_at(0, "-")
        || EXIT_STATUSES.has(given.text());
    says_so.then(|| quote(given))
}

/// The name of a constant or a helper does not reach whoever gets its value.
fn is_only_named(fallback: &Fallback, word: &str) -> bool {
    name::has_word(word, &["fallback", "offline"])
        && name::words(word).nth(1).is_some()
        && !fallback.given.has_any(&[":", "="])
}

fn is_meant_to_be_random(fallback: &Fallback) -> Option<String> {
    let mut names = fallback.protected.words().chain([&*fallback.at.name]);
    let is_arbitrary = ARBITRARY.has_word_of(&fallback.at.name) || names.any(|word| RANDOM.has_word_of(word));
    (fallback.makeup.is_random && is_arbitrary).then(|| fallback.at.name.clone())
}

/// Literals, as opposed to samples and random values, which are no default for anything.
fn is_literal(fallback: &Fallback) -> bool {
    !fallback.makeup.is_random && fallback.makeup.sample.is_none()
}

fn is_a_default(fallback: &Fallback) -> Option<String> {
    let is_default = |word: &&str| DEFAULTS.has_word_of(word);
    let owner = Some(&*fallback.at.name).filter(|name| SETTINGS.has_word_of(name));
    // A constant that the base already had was chosen by somebody, and not made up for this failure.
    let is_older = |word: &&str| {
        fallback.at.file.sides[BEFORE]
            .units
            .iter()
            .any(|unit| unit.kind != UnitKind::Function && unit.bindings.iter().any(|it| it.name == *word))
    };
    let keys = fallback.given.tokens().windows(2).filter(|it| it[1].is_any(&[":", "=", "=>"])).map(|it| it[0].text);
    let is_a_setting = |key: &&str| SETTINGS.has_word_of(key) || Words("page size font limit").has_word_of(key);
    let (settings, others): (Vec<_>, Vec<_>) = keys.partition(is_a_setting);
    owner
        .or(settings.first().copied().filter(|_| settings.len() > others.len()))
        .or_else(|| fallback.given.words().find(|word| is_default(word) || is_older(word)))
        .filter(|_| is_literal(fallback))
        .map(str::to_owned)
}

fn is_one_plain_value(fallback: &Fallback) -> Option<String> {
    let [only] = fallback.makeup.data().collect::<Vec<_>>()[..] else { return None };
    let is_measure = only.number().is_some();
    // `unwrap_or(10)` is how an option gets its default.
    let is_inline = fallback.whole.words().any(|word| RECOVERIES.has(word)) && !only.text.contains('.');
    let is_a_reading = name::words(&fallback.at.name).last().is_some_and(|last| MEASURES.is(last))
        && !fallback.whole.words().any(|word| PRINTING.has_word_of(word));
    let claims_success = is_a_reading || Words("ok success paid approved succeeded").is(only.text);
    (is_literal(fallback) && !claims_success && (!is_measure || is_inline)).then(|| only.text.to_owned())
}

fn answers_one_error(fallback: &Fallback) -> Option<String> {
    (!fallback.catches_all && is_literal(fallback)).then(|| quote(fallback.whole))
}

fn protects_new_code(fallback: &Fallback) -> Option<String> {
    let Some(old) = fallback.old else { return Some(fallback.at.name.clone()) };
    let mut protected = fallback.at.calls.iter().filter(|call| fallback.protected.contains(call.arguments)).peekable();
    let is_new = protected.peek().is_some() && protected.all(|call| old.calls.iter().all(|it| it.name != call.name));
    (is_new && is_literal(fallback)).then(|| quote(fallback.protected))
}
