//! An assertion with its local names replaced by what they stand for, and how two of them compare.

use std::cell::Cell;
use std::collections::HashMap;

use super::words::{Bag, is_value, telling};
use super::{At, Change, Id};
use crate::facts::{Assertion, Binding, Facet, Reach, Strength, UnitKind};
use crate::loss::Weakening;
use crate::name;
use crate::profile::Role;
use crate::tree::{Expr, Token, TokenKind, hash_all, hash_text};

const LONGEST_TERM: usize = 300;
const DEEPEST_NAME: usize = 3;
/// What floating-point arithmetic alone calls for.
const ROUNDING: f64 = 1e-6;

pub(super) type Term<'s> = Vec<&'s Token<'s>>;

pub(super) struct Check<'s> {
    pub(super) at: At<'s>,
    pub(super) assertion: Assertion<'s>,
    pub(super) subject: Term<'s>,
    pub(super) expected: Term<'s>,
    /// The function that does the asserting, where this is a call of one.
    pub(super) helper: Option<At<'s>>,
    width: Option<f64>,
    /// Equal for two that say the same of the same thing, in any style.
    pub(super) meaning: u64,
    /// Equal for two that are written alike.
    pub(super) wording: u64,
    subject_hashes: [u64; 2],
    /// It has been found to be what one of the other side became.
    pub(super) is_taken: Cell<bool>,
}

/// Makes checks, knowing the names and the helpers of a change's test code.
pub(super) struct Reader<'s> {
    bindings: HashMap<(Id, &'s str), Vec<&'s Binding<'s>>>,
    functions: HashMap<(usize, &'s str), Vec<At<'s>>>,
}

impl<'s> Reader<'s> {
    pub(super) fn new(change: &Change<'s>) -> Self {
        let mut reader = Self { bindings: HashMap::new(), functions: HashMap::new() };
        for at in (0..2).flat_map(|side| change.units(side)).filter(|at| at.is_test_code) {
            for binding in &at.get().bindings {
                reader.bindings.entry((at.id(), binding.name)).or_default().push(binding);
            }
            if at.kind == UnitKind::Function {
                reader.functions.entry((at.side, &at.get().name)).or_default().push(at);
            }
        }
        reader
    }

    /// The unit's assertions, and its calls of functions that assert.
    pub(super) fn checks(&self, at: At<'s>) -> Vec<Check<'s>> {
        let unit = at.get();
        let mut checks: Vec<_> = unit.assertions.iter().map(|assertion| self.check(at, assertion.clone())).collect();
        let starts: HashMap<_, _> =
            checks.iter().enumerate().map(|(index, check)| (check.assertion.expr.range().start, index)).collect();
        for call in &unit.calls {
            let helper = self.helper(at, call.name, 2);
            let expr = call.node.expr();
            let is_statement = call
                .node
                .parent()
                .is_some_and(|parent| matches!(parent.role(), Role::Block | Role::Closure | Role::Return));
            match starts.get(&expr.range().start) {
                Some(&index) if helper.is_some() => {
                    let assertion = Assertion {
                        reach: checks[index].assertion.reach,
                        ..Assertion::new(expr, call.arguments, Strength::Unknown)
                    };
                    checks[index] = Check { helper, ..self.check(at, assertion) };
                }
                None if is_statement && (helper.is_some() || is_named_for_checking(call.name, expr)) => {
                    checks.push(Check {
                        helper,
                        ..self.check(at, Assertion::new(expr, call.arguments, Strength::Unknown))
                    });
                }
                _ => {}
            }
        }
        checks.sort_by_key(|check| check.assertion.expr.range().start);
        checks
    }

    pub(super) fn function(&self, from: At, name: &'s str) -> Option<At<'s>> {
        let named = self.functions.get(&(from.side, name))?;
        named.iter().take(50).find(|function| function.file.index == from.file.index).or(named.first()).copied()
    }

    /// The function of this name, if it asserts more than that its own set-up worked.
    fn helper(&self, from: At, name: &'s str, depth: usize) -> Option<At<'s>> {
        const SET_UP: &[&str] =
            &["set", "setup", "create", "make", "new", "write", "init", "seed", "must", "wait", "open", "start", "git"];
        let function = self.function(from, name).filter(|_| !name::starts_with_word(name, SET_UP))?;
        let asserts = function.assertions.iter().any(|assertion| !assertion.is_about_set_up())
            || (depth > 0
                && function
                    .get()
                    .calls
                    .iter()
                    .take(20)
                    .any(|call| self.helper(function, call.name, depth - 1).is_some()));
        asserts.then_some(function)
    }

    fn check(&self, at: At<'s>, assertion: Assertion<'s>) -> Check<'s> {
        let subject = self.term(at, assertion.subject);
        let expected = assertion.expected.map(|expected| self.term(at, expected)).unwrap_or_default();
        let value_of = |expr: Expr<'s>| {
            expr.word().and_then(|word| self.binding(at, word, expr)).map_or(expr, |(_, binding)| binding.value)
        };
        let width = assertion.width(value_of);
        let hash = |term: &Term| hash_all(term.iter().map(|token| token.hash));
        let value = assertion.implied.map_or(hash(&expected), |implied| hash_all([hash_text(implied)]));
        let manner = [
            assertion.facet as u64,
            assertion.strength as u64,
            u64::from(assertion.is_negated),
            width.map_or(0, f64::to_bits),
        ];
        let subject_hashes = [assertion.subject.hash(), hash(&subject)];
        let meaning = hash_all([subject_hashes[1], value].into_iter().chain(manner));
        let wording = hash_all(
            [assertion.expr.hash(), subject_hashes[0], assertion.expected.map_or(0, Expr::hash)]
                .into_iter()
                .chain(manner),
        );
        Check {
            at,
            assertion,
            subject,
            expected,
            helper: None,
            width,
            meaning,
            wording,
            subject_hashes,
            is_taken: Cell::new(false),
        }
    }

    /// The last one before this use, in the innermost unit that has one.
    fn binding(&self, at: At<'s>, name: &'s str, used: Expr) -> Option<(At<'s>, &'s Binding<'s>)> {
        at.lineage().find_map(|outer| {
            let all = self.bindings.get(&(outer.id(), name))?;
            let earlier = all.partition_point(|binding| binding.value.range().end <= used.range().start);
            let last = if outer.unit == at.unit { earlier.checked_sub(1)? } else { earlier.saturating_sub(1) };
            Some((outer, all[last]))
        })
    }

    pub(super) fn term(&self, at: At<'s>, expr: Expr<'s>) -> Term<'s> {
        let mut term = Vec::new();
        self.extend(&mut term, at, expr, DEEPEST_NAME);
        term
    }

    fn extend(&self, term: &mut Term<'s>, at: At<'s>, expr: Expr<'s>, depth: usize) {
        for (index, token) in expr.tokens().iter().enumerate() {
            if token.is_layout()
                || token.is_any(&[".", "?.", "await", "&", "::", "new", "$", "self", "this"])
                || expr.has_at(index + 1, "::")
            {
                continue;
            }
            let is_free = token.is_word()
                && !(index > 0 && expr.has_at(index - 1, "."))
                && !expr.has_at(index + 1, ":")
                && !expr.has_at(index + 1, "=");
            let bound = (is_free && depth > 0 && term.len() < LONGEST_TERM)
                .then(|| self.binding(at, token.text, expr))
                .flatten();
            match bound.filter(|(_, binding)| binding.value.len() < LONGEST_TERM && !binding.value.has_at(0, "require"))
            {
                Some((outer, binding)) => {
                    self.extend(term, outer, binding.value, depth - 1);
                    // Names that take one value apart stand for different things.
                    let pattern = binding.node.expr().until(binding.value);
                    let comma = pattern.tokens().iter().find(|mark| mark.is(","));
                    if pattern.has("{") {
                        term.push(token)
                    } else {
                        term.extend(std::iter::repeat_n(comma, binding.position.min(8)).flatten())
                    }
                }
                None => term.push(token),
            }
        }
    }
}

fn is_named_for_checking(name: &str, call: Expr) -> bool {
    call.has_at(0, name) && name::starts_with_word(name, &["check", "verify"])
}

impl<'s> Check<'s> {
    pub(super) fn expr(&self) -> Expr<'s> {
        self.assertion.expr
    }

    pub(super) fn strength(&self) -> Strength {
        self.assertion.strength
    }

    pub(super) fn tokens(&self) -> impl Iterator<Item = &'s Token<'s>> {
        self.subject.iter().chain(&self.expected).copied()
    }

    /// The operands as they are written, without a failure's message.
    pub(super) fn written(&self) -> impl Iterator<Item = &'s Token<'s>> + use<'s> {
        self.assertion.subject.tokens().iter().chain(self.assertion.expected.into_iter().flat_map(Expr::tokens))
    }

    pub(super) fn subject_hash(&self) -> u64 {
        self.subject_hashes[1]
    }

    pub(super) fn has_subject_of(&self, other: &Self) -> bool {
        self.subject_hashes[0] == other.subject_hashes[0] || self.subject_hashes[1] == other.subject_hashes[1]
    }

    pub(super) fn expects_as(&self, other: &Self) -> bool {
        let same = |a: &Term, b: &Term| a.iter().map(|token| token.hash).eq(b.iter().map(|token| token.hash));
        same(&self.expected, &other.expected) && self.assertion.implied == other.assertion.implied
    }

    /// Whether its subject is the whole of which the other's is a part, as `user` is for `user.name`.
    pub(super) fn is_about_whole_of(&self, other: &Self) -> bool {
        let written =
            |check: &Self| check.assertion.subject.tokens().iter().filter(|token| !token.is_layout()).collect::<Term>();
        let leads = |whole: &Term, part: &Term| {
            !whole.is_empty() && whole.len() <= part.len() && whole.iter().zip(part).all(|(a, b)| a.hash == b.hash)
        };
        leads(&self.subject, &other.subject) || leads(&written(self), &written(other))
    }

    /// Whether the two have a name or a value in common.
    pub(super) fn is_akin_to(&self, other: &Self) -> bool {
        let bag = |check: &Self| -> Bag {
            let tokens = || check.tokens().chain(check.written());
            telling(tokens()).chain(tokens().filter(|token| is_value(token))).map(|token| token.hash).collect()
        };
        bag(self).shared(&bag(other)) > 0
    }

    /// How `new`, which is about the same thing, says less.
    pub(super) fn weakening(&self, new: &Self) -> Option<Weakening> {
        let (old, now) = (&self.assertion, &new.assertion);
        let is_boolean = old.implied.is_some() || self.expected.is_empty() || old.expected.is_some_and(is_nothing);
        let was_error =
            old.facet == Facet::Error || old.expr.words().any(|word| name::has_word(word, &["err", "error"]));
        match (old.strength, now.strength) {
            (Strength::Tautology, _) | (_, Strength::Unknown) => None,
            (_, Strength::Tautology) => Some(Weakening::Tautology),
            (Strength::Exact, Strength::Exact)
                if new.expects_itself() && self.expected.iter().all(|token| !token.is_word()) =>
            {
                Some(Weakening::Tautology)
            }
            _ if self.is_reversed_by(new) => None,
            (Strength::Partial, Strength::Partial) => self.loosening(new),
            (Strength::Near, Strength::Near) => {
                self.width.zip(new.width).filter(|(old, new)| new > old).map(|_| Weakening::Tolerance)
            }
            (Strength::Exact, Strength::Near) => {
                new.width.filter(|&width| width > ROUNDING).map(|_| Weakening::Tolerance)
            }
            (Strength::Exact, Strength::Truthy) if is_boolean => {
                let says_truthy = now.expr.words().any(|word| name::has_word(word, &["truthy", "falsy", "falsey"]));
                says_truthy.then_some(Weakening::Vague)
            }
            (Strength::Truthy, Strength::Presence) => {
                (now.facet == Facet::Value && now.implied == Some("null") && old.subject.has("("))
                    .then_some(Weakening::Vague)
            }
            (Strength::Unknown, Strength::Type | Strength::Partial) => None,
            (old, now) if now >= old => None,
            (_, Strength::Presence) if was_error => Some(Weakening::AnyError),
            (_, Strength::Partial) => Some(Weakening::Partial),
            _ => Some(Weakening::Vague),
        }
    }

    fn expects_itself(&self) -> bool {
        !self.subject.is_empty()
            && self.assertion.facet == Facet::Value
            && self.subject.iter().map(|token| token.hash).eq(self.expected.iter().map(|token| token.hash))
    }

    /// How many rows it runs for, where it is in a table's loop or test.
    pub(super) fn rows(&self) -> Option<usize> {
        self.at.tables.iter().find(|table| table.scope.contains(self.expr())).map(|table| table.rows.len())
    }

    /// Whether `new` says the opposite, which is another expectation and no weaker one.
    fn is_reversed_by(&self, new: &Self) -> bool {
        let (old, now) = (&self.assertion, &new.assertion);
        old.is_negated != now.is_negated
            && old.facet == now.facet
            && self.expects_as(new)
            && (old.expected.is_some() || old.implied.is_some())
    }

    /// A bound moved outwards, or a text cut down to a part of itself.
    fn loosening(&self, new: &Self) -> Option<Weakening> {
        let (old, now) = (self.assertion.expected?, new.assertion.expected?);
        if self.assertion.is_negated != new.assertion.is_negated || !self.has_subject_of(new) {
            return None;
        }
        if let Some((old, now)) =
            old.number().zip(now.number()).filter(|_| self.assertion.is_bound && new.assertion.is_bound)
        {
            return (if self.assertion.is_negated { now > old } else { now < old }).then_some(Weakening::Tolerance);
        }
        let (old, now) = old.string().zip(now.string())?;
        (!self.assertion.is_negated && now.len() * 2 <= old.len() && old.contains(now)).then_some(Weakening::Partial)
    }

    /// Whether it looks only at a field, an element or the length of what `whole` was exact about.
    pub(super) fn is_piece_of(&self, whole: &Self) -> bool {
        let is_narrower = !whole.has_subject_of(self) || self.assertion.facet == Facet::Length;
        whole.strength() == Strength::Exact
            && whole.assertion.facet == Facet::Value
            && whole.is_about_whole_of(self)
            && is_narrower
    }

    /// Whether `new` has the same form and lacks some of its values.
    pub(super) fn is_rewritten_as(&self, new: &Self) -> bool {
        if self.is_reversed_by(new) {
            return self.has_subject_of(new);
        }
        let says_little = self.strength() <= Strength::Presence || self.assertion.is_about_set_up();
        if says_little || self.strength() != new.strength() || self.assertion.facet != new.assertion.facet {
            return false;
        }
        let flipped =
            self.assertion.is_negated != new.assertion.is_negated || self.assertion.implied != new.assertion.implied;
        let literals = |check: &Self| -> Vec<u64> {
            let mut hashes: Vec<_> =
                check.tokens().filter(|token| token.is_literal() || token.is("-")).map(|token| token.hash).collect();
            hashes.sort_unstable();
            hashes
        };
        let form =
            |term: &Term| hash_all(term.iter().filter(|token| token.kind == TokenKind::Word).map(|token| token.hash));
        let same_subject = self.subject_hashes[1] == new.subject_hashes[1];
        if flipped {
            return same_subject && self.assertion.implied.is_some() == new.assertion.implied.is_some();
        }
        let is_variant =
            |term: &Term| term.last().is_some_and(|last| last.is_word() && last.text.starts_with(char::is_uppercase));
        let leads_alike = |a: &Term, b: &Term| a.len() == b.len() && a.len() > 1 && a[0].hash == b[0].hash;
        let (old, now) = (literals(self), literals(new));
        let lost_value =
            old.iter().any(|hash| now.binary_search(hash).is_err()) || (old.len() == now.len() && old != now);
        let is_plain = |term: &Term| term.iter().all(|token| token.kind != TokenKind::Word);
        let same_form = form(&self.subject) == form(&new.subject)
            && (form(&self.expected) == form(&new.expected) || is_plain(&new.expected));
        let other_variant =
            is_variant(&self.expected) && leads_alike(&self.expected, &new.expected) && !self.expects_as(new);
        (same_form && lost_value) || (same_subject && other_variant)
    }

    pub(super) fn runs(&self) -> bool {
        self.assertion.reach <= Reach::Sometimes
    }
}

/// Nothing, false, zero or empty: what a plain condition can stand for.
fn is_nothing(value: Expr) -> bool {
    value
        .tokens()
        .iter()
        .all(|token| token.kind == TokenKind::Mark || matches!(token.text, "" | "0" | "null" | "true" | "false"))
}
