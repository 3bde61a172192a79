//! What the frameworks of several languages have in common.

use crate::facts::{Assertion, Facet, Strength, constant};
use crate::name;
use crate::profile::{Mark, Marks, Role, Silence};
use crate::tree::{Chain, Expr, Link, Node};

/// A mute that holds when `condition` has the value `holds`, or always if there is no condition.
pub(super) fn mute_when(silence: Silence, condition: Option<Expr>, holds: bool) -> Option<Mark<'static>> {
    match condition.map_or(Some(holds), constant) {
        Some(value) => (value == holds).then_some(Mark::Mute(silence)),
        None => Some(Mark::MuteIf(silence)),
    }
}

/// A call that skips by its first argument that is no message.
pub(super) fn skip_when(chain: &Chain, holds: bool) -> Marks<'static> {
    let condition = chain.arguments().into_iter().find(|argument| argument.string().is_none());
    mute_when(Silence::Skipped, condition, holds).into_iter().collect()
}

pub(super) fn asserted(assertions: Vec<Assertion>) -> Marks {
    assertions.into_iter().map(Mark::Assertion).collect()
}

/// An assertion whose strength only its framework knows.
pub(super) fn checked<'s>(expr: Expr<'s>, subject: Expr<'s>) -> Marks<'s> {
    vec![Mark::Assertion(Assertion::new(expr, subject, Strength::Unknown))]
}

/// A mock's check that `method` was called with these arguments.
pub(super) fn called<'s>(expr: Expr<'s>, method: &Link<'s>, negated: bool) -> Marks<'s> {
    let subject = expr.after(method.receiver).from(1).to(1);
    let assertion = match method.inside.filter(|inside| !inside.is_empty()) {
        Some(arguments) if !negated => {
            let is_open = |argument: &Expr| {
                name::starts_with_word(argument.chain().name(), &["any", "anything"])
                    || matches!(argument.chain().name(), "IsAny" | "_")
            };
            let open = method.arguments().iter().filter(|argument| is_open(argument)).count();
            let strength = match open {
                0 => Strength::Exact,
                _ if open < method.arguments().len() => Strength::Partial,
                _ => Strength::Presence,
            };
            Assertion { expected: Some(arguments), ..Assertion::new(expr, subject, strength) }
        }
        None if !negated && method.inside.is_none() => Assertion::new(expr, subject, Strength::Presence),
        _ => Assertion { is_negated: negated, ..Assertion::new(expr, subject, Strength::Unknown) },
    };
    vec![Mark::Assertion(assertion)]
}

/// An attribute by which a whole test must throw. On a test that had none, it turns a failure into a pass.
pub(super) fn expects_error<'s>(attribute: Expr<'s>, error: Expr<'s>) -> Marks<'s> {
    let body = attribute.node().parent().and_then(Node::body).map_or(attribute, Node::expr);
    let mut marks = asserted(Assertion::matching(attribute, body, "throws", &[error], false));
    marks.push(Mark::MuteIf(Silence::ExpectedToFail));
    marks
}

pub(super) fn is_statement(chain: &Chain) -> bool {
    chain.expr.node().parent().is_some_and(|parent| matches!(parent.role(), Role::Block | Role::Closure))
}

/// Matchers that are methods of their subject and begin with one of these words, as in `total.shouldBe(3)`.
pub(super) fn on_receiver<'s>(chain: &Chain<'s>, verbs: &[&str]) -> Marks<'s> {
    let is_matcher = |link: &&Link| name::starts_with_word(link.name, verbs) && !link.receiver.is_empty();
    let Some(first) = chain.links.iter().find(is_matcher) else { return Vec::new() };
    let read = |link: &Link<'s>| match link.arguments() {
        // `assertOk()` and `assertNoContent()` stand for exact values that their words do not tell.
        values if values.is_empty() && link.name.starts_with("assert") => checked(chain.expr, first.receiver),
        mut values => {
            values.extend(link.generics.filter(|_| values.is_empty()));
            asserted(Assertion::matching(chain.expr, first.receiver, link.name, &values, false))
        }
    };
    chain.links.iter().filter(is_matcher).flat_map(read).collect()
}

/// That a collection has exactly one element.
pub(super) fn single<'s>(expr: Expr<'s>, subject: Expr<'s>) -> Marks<'s> {
    let assertion = Assertion::new(expr, subject, Strength::Exact);
    vec![Mark::Assertion(Assertion { facet: Facet::Length, implied: Some("1"), ..assertion })]
}

/// Rules that are named by strings, of which `all` and `warnings` cover everything.
pub(super) fn suppression(arguments: Expr) -> Marks {
    let rules = arguments.tokens().iter().filter(|token| token.is_literal()).map(|token| token.text.to_owned());
    let rules: Vec<_> = rules.collect();
    let is_blanket = rules.iter().any(|rule| name::is_any(rule, &["all", "warnings"]));
    vec![Mark::Suppression(if is_blanket { Vec::new() } else { rules })]
}

/// The words before a definition's name, without those of its attributes.
pub(super) fn has_modifier(definition: Node, modifiers: &[&str]) -> bool {
    let name = definition.field("name").map_or(definition.expr(), Node::expr);
    definition.expr().until(name).find(modifiers).is_some()
}

/// What a type's head says after its name: the types that it extends.
pub(super) fn bases(definition: Node<'_>) -> Expr<'_> {
    let head = definition.body().map_or(definition.expr(), |body| definition.expr().until(body.expr()));
    definition.field("name").map_or(head, |name| head.after(name.expr()))
}

/// The type that a member is written in.
pub(super) fn enclosing_type(member: Node<'_>) -> Option<Node<'_>> {
    member.ancestors().take(3).find(|outer| outer.role() == Role::Type)
}

/// Whether a type has a member with an attribute that marks a test.
pub(super) fn has_tests(definition: Node, marks_test: fn(&str) -> bool) -> bool {
    definition.descendants().any(|node| node.role() == Role::Attribute && marks_test(node.expr().chain().name()))
}
