//! Matchers that are values, as in `assertThat(x, is(not(empty())))` or `expect(x).to be_within(1).of(2)`.

use super::assertion::Tolerance;
use super::{Assertion, Facet, Strength, condition};
use crate::name;
use crate::tree::{Expr, Link};

const DEEPEST: usize = 6;

/// What `constraint` says of `subject`.
pub(crate) fn read<'s>(expr: Expr<'s>, subject: Expr<'s>, constraint: Expr<'s>, negated: bool) -> Vec<Assertion<'s>> {
    read_within(expr, subject, constraint, negated, DEEPEST)
}

fn read_within<'s>(
    expr: Expr<'s>,
    subject: Expr<'s>,
    constraint: Expr<'s>,
    mut negated: bool,
    depth: usize,
) -> Vec<Assertion<'s>> {
    let matching = |matcher, values: &[Expr<'s>], negated| Assertion::matching(expr, subject, matcher, values, negated);
    let chain = constraint.chain();
    let (Some(depth), false) = (depth.checked_sub(1), chain.head().is_empty()) else {
        return matching("equal", &[constraint], negated);
    };
    if let Some(operator) = chain.rest.first().filter(|_| chain.is(&["be"])) {
        return matching(condition::matcher_of(operator.text, false), &[chain.rest.from(1)], negated);
    }
    if let Some(at) = chain.links.iter().position(|link| name::has_word(link.name, &["throws", "raise", "throw"])) {
        return Assertion::throwing(expr, subject, &chain.links[at..], negated || chain.name() == "Nothing");
    }
    let mut assertions: Vec<Assertion> = Vec::new();
    let mut is_count = false;
    for (at, link) in chain.links.iter().enumerate() {
        let arguments = link.arguments();
        let is_last = at + 1 == chain.links.len();
        let nested = |negated| -> Vec<_> {
            let read = |&inner: &Expr<'s>| match inner.chain() {
                called if is_matcher(&called.links) => read_within(expr, subject, inner, negated, depth),
                _ => matching("equal", &[inner], negated),
            };
            arguments.iter().flat_map(read).collect()
        };
        let is = |names: &[&str]| name::is_any(link.name, names);
        match arguments.first() {
            None if is(&["not", "no"]) => negated = !negated,
            None if is(&["count", "length"]) => is_count = true,
            None if is(&["or"]) => return either(assertions),
            None if !is_last && !link.is_call() && !is(&["null", "empty", "true", "false"]) => {}
            Some(_) if is(&["not", "logicalNot"]) => assertions.extend(nested(!negated)),
            Some(_) if is(&["is", "allOf", "both", "and", "logicalAnd"]) => assertions.extend(nested(negated)),
            Some(_) if is(&["anyOf", "either", "or", "logicalOr"]) => {
                assertions.extend(nested(negated));
                return either(assertions);
            }
            Some(&width) if is(&["within"]) => {
                if let Some(last) = assertions.last_mut() {
                    (last.strength, last.tolerance) = (Strength::Near, Some(Tolerance::Written(width)));
                }
            }
            Some(&width) if is(&["be_within"]) => {
                let value = chain.arguments().first().copied().unwrap_or(width);
                return matching("near", &[value, width], negated);
            }
            _ if is(&["WithinAbs", "WithinRel", "WithinULP"]) => {
                assertions.extend(matching("near", &arguments, negated))
            }
            _ if is(&["Percent", "Ulps", "IgnoreCase", "AsCollection"]) => {}
            _ if is(&["hasItem", "hasItems", "hasEntry", "HasSubstr", "Member"]) => {
                assertions.extend(matching("contains", &arguments, negated));
            }
            _ if is(&["anything", "_"]) => assertions.push(Assertion::new(expr, subject, Strength::Tautology)),
            _ => assertions.extend(matching(link.name, &arguments, negated)),
        }
    }
    assertions.iter_mut().filter(|_| is_count).for_each(|assertion| assertion.facet = Facet::Length);
    assertions
}

/// `is(equalTo(1))` holds a matcher, and `is(total(1))` a value.
fn is_matcher(links: &[Link]) -> bool {
    links.last().is_some_and(|last| {
        last.is_call()
            && (name::is_any(last.name, &["not", "allOf", "anyOf"])
                || super::matcher::sense(last.name).0 != super::matcher::Sense::Unknown)
    })
}

fn either(mut assertions: Vec<Assertion>) -> Vec<Assertion> {
    assertions.truncate(1);
    assertions.iter_mut().for_each(|only| only.strength = only.strength.min(Strength::Partial));
    assertions
}
