//! What the name of a matcher says. Frameworks spell their names differently and build them from the same words.

use trust_issues_model::paths;

use super::assertion::{Tolerance, looks_expected};
use super::{Assertion, Facet, Strength, condition};
use crate::name;
use crate::tree::{Expr, Link, TokenKind};

pub(super) struct Operands<'s, 'a> {
    pub(super) expr: Expr<'s>,
    pub(super) subject: Expr<'s>,
    pub(super) values: &'a [Expr<'s>],
    pub(super) negated: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sense {
    /// The subject is a condition that holds, or that does not.
    Holds(bool),
    Equal,
    Near,
    Length,
    /// It is this one value, and with `not` it is merely there.
    Is(&'static str),
    /// It is merely there, and with `not` it is missing.
    Present,
    Type,
    Part,
    Above,
    Below,
    Throws,
    /// It is an error value, as in Go.
    IsError,
    Unknown,
}

/// The first entry that has one of a name's words decides.
const SENSES: &[(&[&str], Sense)] = &[
    (
        &["throw", "throws", "thrown", "raise", "raises", "rejects", "rejected", "panic", "panics", "warns"],
        Sense::Throws,
    ),
    (&["exception", "fails", "death"], Sense::Throws),
    (
        &["close", "closeto", "almost", "near", "approx", "approximately", "delta", "epsilon", "allclose", "isclose"],
        Sense::Near,
    ),
    (&["exactly", "snapshot", "elements"], Sense::Equal),
    (
        &["contain", "contains", "containing", "include", "includes", "in", "match", "matches", "regex", "regexp"],
        Sense::Part,
    ),
    (
        &["starts", "ends", "start", "end", "startswith", "endswith", "prefix", "suffix", "subset", "key", "keys"],
        Sense::Part,
    ),
    (&["greater", "gt", "ge", "gte", "above", "least", "positive"], Sense::Above),
    (&["less", "lt", "le", "lte", "below", "most", "negative"], Sense::Below),
    (&["instance", "instanceof", "isinstance", "type", "kind", "a", "an"], Sense::Type),
    (&["null", "nil", "none", "undefined"], Sense::Is("null")),
    (&["empty", "zero", "blank"], Sense::Is("0")),
    (&["true", "truthy", "ok"], Sense::Holds(true)),
    (&["false", "falsy", "falsey"], Sense::Holds(false)),
    (&["equal", "equals", "eq", "eql", "ne", "same", "streq", "strne", "identical", "equivalent"], Sense::Equal),
    (&["array"], Sense::Type),
    (&["error", "err", "occurred"], Sense::IsError),
    (&["length", "len", "size", "count"], Sense::Length),
    (
        &["with", "times", "once", "text", "value", "title", "url", "attribute", "property", "status", "css"],
        Sense::Equal,
    ),
    (
        &["defined", "exist", "exists", "present", "some", "visible", "attached", "called", "awaited", "success"],
        Sense::Present,
    ),
];

const NEGATIONS: &[&str] = &["not", "no", "ne", "strne", "refute", "never", "wont"];
/// Words that say only that this is an assertion.
const EMPTY_WORDS: &[&str] = &[
    "assert", "expect", "check", "require", "xct", "prop", "debug", "boost", "that", "to", "should", "must", "strict",
];
const APPROXIMATE: &[&str] = &["approx", "Approx", "closeTo"];
const WILDCARDS: &[&str] = &["any", "anything", "ANY", "Anything", "AnythingOfType", "_", ".."];
const PARTIAL_VALUES: &[&str] =
    &["objectContaining", "arrayContaining", "stringContaining", "stringMatching", "hash_including"];
const TOLERANCES: &[&str] =
    &["abs", "rel", "delta", "accuracy", "atol", "rtol", "abs_tol", "rel_tol", "epsilon", "tolerance", "max_relative"];

/// What a name means, and whether it is negated.
pub(super) fn sense(matcher: &str) -> (Sense, bool) {
    let words: Vec<_> = name::words(matcher).collect();
    let has = |choices: &[&str]| words.iter().any(|word| name::is_any(word, choices));
    let negated = has(NEGATIONS);
    let mut telling = words.iter().filter(|word| !name::is_any(word, EMPTY_WORDS) && !name::is_any(word, NEGATIONS));
    let sense = match (telling.next(), telling.next()) {
        (None, _) if has(&["ne", "strne"]) => Sense::Equal,
        (None, _) => Sense::Holds(true),
        (Some(word), None) if name::is_any(word, &["be", "is"]) => Sense::Equal,
        _ if has(&["document"]) => Sense::Present,
        _ if has(&["delta", "epsilon"]) => Sense::Near,
        _ => SENSES.iter().find(|(choices, _)| has(choices)).map_or(Sense::Unknown, |(_, sense)| *sense),
    };
    (sense, negated)
}

/// A call such as `assertEqual(a, b)`, which takes its subject among its arguments.
pub(super) fn apply_to_arguments<'s>(expr: Expr<'s>, link: &Link<'s>, arguments: &[Expr<'s>]) -> Vec<Assertion<'s>> {
    let (sense, _) = sense(link.name);
    let mut arguments = arguments[usize::from(leads_with_a_message(sense, arguments))..].to_vec();
    match sense {
        Sense::Throws => {
            let run = arguments.iter().position(|argument| argument.closure().is_some()).map(|at| arguments.remove(at));
            let is_promise = link.name == "rejects" && !arguments.is_empty() && run.is_none();
            let run = if is_promise { Some(arguments.remove(0)) } else { run };
            arguments.extend(link.generics);
            arguments.insert(0, run.or(link.block).or_else(|| block_under(expr)).unwrap_or(expr.to(0)));
        }
        Sense::Unknown => arguments = vec![link.inside.or(link.block).unwrap_or(expr)],
        Sense::Equal | Sense::Near | Sense::Part | Sense::Type | Sense::Length if arguments.len() >= 2 => {
            let by_convention = if name::has_word(link.name, &["in"]) {
                sense == Sense::Part
            } else {
                sense != Sense::Part && expr.source.profile.expected_comes_first
            };
            let order = looks_expected(arguments[0]).cmp(&looks_expected(arguments[1]));
            if order.is_gt() || (order.is_eq() && by_convention) {
                arguments.swap(0, 1);
            }
        }
        _ => {}
    }
    // What follows the operands is a message, unless it is a tolerance.
    let kept = match sense {
        Sense::Holds(_) | Sense::Is(_) | Sense::Present => 1,
        Sense::IsError if !name::has_word(link.name, &["is", "as"]) => 1,
        Sense::Throws | Sense::Near => arguments.len(),
        Sense::Equal if arguments.get(2).is_some_and(|&third| is_tolerance(third)) => 3,
        _ => 2,
    };
    arguments.truncate(kept);
    let Some((&subject, values)) = arguments.split_first() else { return Vec::new() };
    let matcher = if sense == Sense::Equal && kept == 3 { "near" } else { link.name };
    apply(matcher, &Operands { expr, subject, values, negated: false })
}

/// JUnit 4 takes its message before the operands, and JUnit 5 after them.
fn leads_with_a_message(sense: Sense, arguments: &[Expr]) -> bool {
    let [first, second, rest @ ..] = arguments else { return false };
    let opens_with_text = |code: &Expr| code.tokens().first().is_some_and(|it| it.kind == TokenKind::Text);
    let may_be_a_message = |code: &Expr| {
        let is_named_so = code.word().is_some_and(|word| name::has_word(word, &["message", "msg"]));
        opens_with_text(code) || code.has("->") || is_named_so
    };
    let has_one_too_many = || match (sense, rest.first()) {
        (Sense::Holds(_) | Sense::Is(_) | Sense::Present, _) => !may_be_a_message(second),
        (Sense::Equal, Some(third)) => !may_be_a_message(third),
        _ => false,
    };
    matches!(paths::extension(first.source.path), "java" | "kt") && opens_with_text(first) && has_one_too_many()
}

/// The body of the `with` statement that this call opens.
fn block_under(call: Expr) -> Option<Expr> {
    let statement =
        call.node().ancestors().take(5).find(|node| node.expr().has_at(0, "with") || node.expr().has_at(1, "with"))?;
    Some(statement.body()?.expr()).filter(|body| !body.contains(call))
}

pub(super) fn apply<'s>(matcher: &str, operands: &Operands<'s, '_>) -> Vec<Assertion<'s>> {
    let (sense, negated) = sense(matcher);
    let Operands { expr, subject, values, .. } = *operands;
    let negated = negated != operands.negated;
    let boolean = values.first().filter(|value| sense == Sense::Equal && (value.is("true") || value.is("false")));
    match (sense, boolean) {
        (Sense::Holds(holds), _) => condition::read(expr, subject, holds == negated),
        (_, Some(value)) if !negated => {
            let mut read = condition::read(expr, subject, value.is("false"));
            for assertion in read.iter_mut().filter(|assertion| assertion.strength == Strength::Truthy) {
                (assertion.strength, assertion.is_negated) = (Strength::Exact, false);
                assertion.implied =
                    Some(if value.is("true") == (subject.len() == assertion.subject.len()) { "true" } else { "false" });
            }
            read
        }
        _ => vec![of_sense(sense, matcher, &Operands { negated, ..*operands })],
    }
}

pub(super) fn of_sense<'s>(sense: Sense, matcher: &str, operands: &Operands<'s, '_>) -> Assertion<'s> {
    let Operands { expr, subject, values, negated } = *operands;
    // `expect([200, 403]).toContain(status)` is about the status.
    if let (Sense::Part, [member]) = (sense, values)
        && subject.has_at(0, "[")
        && subject.words().next().is_none()
        && member.words().next().is_some()
    {
        let turned = of_sense(sense, matcher, &Operands { subject: *member, values: &[subject], ..*operands });
        return Assertion { is_choice: true, ..turned };
    }
    let mut assertion = Assertion::new(expr, subject, Strength::Unknown);
    assertion.expected = values.first().zip(values.last()).map(|(first, last)| first.through(*last));
    assertion.is_negated = negated;
    if let Some(counted) = counted(subject) {
        (assertion.subject, assertion.facet) = (counted, Facet::Length);
    }
    let value = values.first().map(|value| value.bare());
    assertion.strength = match sense {
        Sense::Throws => {
            assertion.facet = Facet::Error;
            assertion.subject =
                subject.closure().and_then(|closure| closure.body()).map_or(subject, |body| body.expr());
            if negated { Strength::Presence } else { error_strength(values) }
        }
        Sense::Equal if value.is_some_and(|value| value.is("null")) => {
            return of_sense(Sense::Is("null"), matcher, &Operands { values: &[], ..*operands });
        }
        Sense::IsError if value.is_none() => {
            return of_sense(Sense::Is("null"), matcher, &Operands { negated: !negated, ..*operands });
        }
        Sense::Present => {
            return of_sense(Sense::Is("null"), matcher, &Operands { negated: !negated, values: &[], ..*operands });
        }
        Sense::Is(implied) => {
            assertion.implied = Some(implied);
            if implied == "0" && name::has_word(matcher, &["empty"]) {
                assertion.facet = Facet::Length;
            }
            if negated { Strength::Presence } else { Strength::Exact }
        }
        Sense::Equal | Sense::Length | Sense::IsError => {
            if sense == Sense::Length {
                assertion.facet = Facet::Length;
            }
            match value.map(|value| value.chain()).filter(|chain| chain.link(APPROXIMATE).is_some()) {
                Some(approx) => {
                    // The tolerance is a second argument, or that of a later call such as `.margin(0.1)`.
                    let calls = approx.links.iter().skip_while(|link| !APPROXIMATE.contains(&link.name));
                    let values: Vec<_> = calls.flat_map(Link::arguments).collect();
                    return of_sense(Sense::Near, approx.name(), &Operands { values: &values, ..*operands });
                }
                None if negated => Strength::Presence,
                None if name::has_word(matcher, &["property", "attribute"]) && values.len() == 1 => Strength::Partial,
                None => assertion.expected.map_or(Strength::Exact, value_strength),
            }
        }
        Sense::Near => {
            assertion.expected = value;
            assertion.tolerance = tolerance(matcher, values.get(1..).unwrap_or_default());
            Strength::Near
        }
        Sense::Above | Sense::Below => {
            let inclusive = name::has_word(matcher, &["equal", "ge", "gte", "least", "le", "lte", "most"]) != negated;
            let above = (sense == Sense::Above) != negated;
            (assertion.is_bound, assertion.is_negated) = (true, !above);
            match value.and_then(Expr::number) {
                Some(0.0) if above && inclusive && assertion.facet == Facet::Length => Strength::Tautology,
                Some(bound) if above && (bound == 0.0 || (bound == 1.0 && inclusive)) => Strength::Presence,
                _ if !above && subject.words().take(3).any(|word| name::is_any(word, &["abs", "fabs"])) => {
                    (assertion.tolerance, assertion.expected) = (assertion.expected.map(Tolerance::Written), None);
                    let difference = subject.chain().arguments().first().and_then(|inside| inside.split_once(&["-"]));
                    if let Some((left, right)) = difference.filter(|(left, _)| !left.is_empty()) {
                        let (got, want) =
                            if looks_expected(left) > looks_expected(right) { (right, left) } else { (left, right) };
                        (assertion.subject, assertion.expected) = (got.bare(), Some(want));
                    }
                    Strength::Near
                }
                _ => Strength::Partial,
            }
        }
        Sense::Part
            if matcher.ends_with("matches")
                && expr.has("!")
                && value.is_some_and(|value| value.string().is_none())
                && !negated =>
        {
            value.map_or(Strength::Partial, value_strength)
        }
        Sense::Part
            if value.is_some_and(|value| value.string().is_some_and(|text| matches!(text, "" | ".*" | "/.*/")))
                && !negated =>
        {
            Strength::Tautology
        }
        Sense::Part => Strength::Partial,
        Sense::Type => Strength::Type,
        Sense::Holds(_) | Sense::Unknown => Strength::Unknown,
    };
    if subject.has_at(0, "typeof") && assertion.strength == Strength::Exact {
        (assertion.subject, assertion.strength) = (subject.from(1), Strength::Type);
    }
    let is_literal = !subject.is_empty()
        && subject.tokens().iter().all(|token| token.kind != TokenKind::Word && !token.text.contains('{'));
    // A string hashes as the name that it spells.
    let is_same = |value: Expr| value.hash() == subject.hash() && value.words().eq(subject.words());
    let is_itself = !negated && value.is_some_and(is_same);
    if sense != Sense::Unknown && (is_itself || is_literal && value.is_none_or(|value| value.words().next().is_none()))
    {
        assertion.strength = Strength::Tautology;
    }
    assertion
}

/// The `x` of `len(x)`, `x.length` or `x.size()`.
fn counted(subject: Expr) -> Option<Expr> {
    const COUNTS: &[&str] = &["len", "length", "size", "count", "Count", "Length"];
    if !subject.has_any(COUNTS) {
        return None;
    }
    let chain = subject.chain();
    let last = chain.links.last().filter(|last| chain.rest.is_empty() && COUNTS.contains(&last.name))?;
    match last.inside.filter(|inside| !inside.is_empty()) {
        Some(inside) => Some(inside).filter(|_| last.receiver.is_empty()),
        None => Some(last.receiver).filter(|receiver| !receiver.is_empty()),
    }
}

/// An expected value is exact unless it leaves parts open.
fn value_strength(value: Expr) -> Strength {
    if !value.has_any(WILDCARDS) {
        return if value.has_any(PARTIAL_VALUES) { Strength::Partial } else { Strength::Exact };
    }
    let says_more = value.tokens().iter().any(|token| token.is_literal())
        || value
            .words()
            .any(|word| !WILDCARDS.contains(&word) && !matches!(word, "expect" | "mock" | "Ok" | "Err" | "Some"));
    if says_more { Strength::Partial } else { Strength::Presence }
}

/// Any error, an error of some type or with some message, or both.
fn error_strength(values: &[Expr]) -> Strength {
    const ANY_ERROR: &[&str] =
        &["Error", "Exception", "BaseException", "Throwable", "StandardError", "RuntimeException", "exception"];
    let tokens = || values.iter().flat_map(|value| value.tokens());
    let has_message = tokens().any(|token| token.kind == TokenKind::Text && !matches!(token.text, "" | ".*" | "/.*/"));
    let accepts_any = tokens().any(|token| token.is_any(ANY_ERROR));
    let has_type = !accepts_any && tokens().any(|token| token.is_word() && token.text != "match");
    match (has_type, has_message) {
        (true, true) => Strength::Exact,
        (false, false) => Strength::Presence,
        _ => Strength::Partial,
    }
}

fn is_tolerance(argument: Expr) -> bool {
    let is_named = |word| name::has_word(word, TOLERANCES) || name::has_word(word, &["eps", "tol"]);
    tolerance_in(&[argument]).is_some() || argument.number().is_some() || argument.word().is_some_and(is_named)
}

fn tolerance_in<'s>(values: &[Expr<'s>]) -> Option<Expr<'s>> {
    let labelled = values.iter().filter_map(|value| value.labelled());
    let widths = labelled.filter(|(label, _)| name::is_any(label, TOLERANCES)).map(|(_, value)| value);
    widths.max_by(|a, b| a.number().unwrap_or(0.0).total_cmp(&b.number().unwrap_or(0.0)))
}

fn tolerance<'s>(matcher: &str, values: &[Expr<'s>]) -> Option<Tolerance<'s>> {
    if let Some(width) = tolerance_in(values) {
        return Some(Tolerance::Written(width));
    }
    let label = values.first().and_then(|value| value.labelled());
    let first = label.map(|(_, value)| value).or(values.first().copied()).filter(|value| value.string().is_none());
    let default_digits = match matcher {
        "toBeCloseTo" => Some(2.0),
        _ if name::has_word(matcher, &["almost"]) || label.is_some() => Some(7.0),
        _ => None,
    };
    match (default_digits, first) {
        (Some(default), _) => Some(Tolerance::Of(0.5 * 10_f64.powf(-first.map_or(Some(default), Expr::number)?))),
        (None, Some(width)) => Some(Tolerance::Written(width.chain().arguments().first().copied().unwrap_or(width))),
        (None, None) => Some(Tolerance::Of(1e-6)),
    }
}
