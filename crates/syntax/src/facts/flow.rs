//! Whether code runs, and what becomes of its errors.

use std::collections::HashMap;

use super::condition::constant;
use crate::name;
use crate::profile::Role;
use crate::tree::{Expr, Node};

/// From the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    Always,
    /// Under an `if` with no other branch.
    Sometimes,
    /// It runs, and its failure is caught and dropped.
    Swallowed,
    /// After an unconditional return.
    Bypassed,
    Never,
}

/// Code that deals with the errors of other code.
#[derive(Clone, Copy)]
pub(crate) struct Handler<'s> {
    pub(crate) expr: Expr<'s>,
    pub(crate) protected: Expr<'s>,
    pub(crate) catches_all: bool,
    /// It does nothing about the error, and tells nobody.
    pub(crate) is_silent: bool,
    /// It throws, or fails the test.
    pub(crate) passes_on: bool,
}

const ANY_ERROR: &[&str] = &["Exception", "BaseException", "Throwable", "StandardError", "RuntimeException", "Error"];

impl<'s> Handler<'s> {
    pub(super) fn of_catch(catch: Node<'s>) -> Self {
        let expr = catch.expr();
        let body = catch.body().or_else(|| catch.field("handler"));
        let parent = catch.parent().unwrap_or(catch);
        let first_catch = parent.child(Role::Catch).unwrap_or(catch);
        let protected =
            parent.body().filter(|body| *body != catch).map_or(parent.expr().until(first_catch.expr()), Node::expr);
        let head = body.map_or(expr, |body| expr.until(body.expr()));
        let mut types = head
            .words()
            .filter(|word| word.starts_with(char::is_uppercase) || (word.contains('_') && head.has("std")))
            .peekable();
        let catches_all = types.peek().is_none()
            || types.any(|word| {
                ANY_ERROR.contains(&word)
                    || name::starts_with_word(word, &["Assert", "Assertion", "Expectation", "Xunit"])
            });
        Self { expr, protected, catches_all, is_silent: body.is_none_or(is_quiet), passes_on: passes_on(catch) }
    }

    /// A callback such as the one in `promise.catch(…)`.
    pub(super) fn of_callback(expr: Expr<'s>, protected: Expr<'s>, callback: Expr<'s>) -> Self {
        let closure = callback.closure();
        let is_silent = callback.is("noop") || closure.and_then(Node::body).is_some_and(is_quiet);
        Self { expr, protected, catches_all: true, is_silent, passes_on: closure.map_or(!is_silent, passes_on) }
    }

    pub(super) fn silent(expr: Expr<'s>, protected: Expr<'s>) -> Self {
        Self { expr, protected, catches_all: true, is_silent: true, passes_on: false }
    }
}

/// Whether a block does nothing but leave, with no value or an empty one.
pub(crate) fn is_quiet(body: Node) -> bool {
    body.expr().tokens().iter().all(|token| {
        !token.is_word() && (!token.is_literal() || matches!(token.text, "" | "0" | "null" | "false" | "true"))
            || token.is_any(&["pass", "return", "continue", "next", "void", "_", "Unit"])
    })
}

fn passes_on(handler: Node) -> bool {
    const LOUD: &[&str] =
        &["throw", "raise", "fail", "reject", "done", "panic", "exit", "expect", "assert", "fatal", "push", "append"];
    handler.body().unwrap_or(handler).expr().words().any(|word| word == "Issue" || name::has_word(word, LOUD))
}

/// Works out what can be reached, remembering where each block ends early.
#[derive(Default)]
pub(super) struct Flow {
    exits: HashMap<u32, Option<u32>>,
}

impl Flow {
    /// How surely `node` runs when `outer` does.
    pub(super) fn reach(&mut self, node: Node, outer: Node) -> Reach {
        let (mut reach, mut child) = (Reach::Always, node);
        for parent in node.ancestors().take_while(|&parent| outer.contains(parent)) {
            if parent != outer || parent.role() == Role::Block {
                reach = reach.max(self.step(parent, child));
            }
            child = parent;
        }
        reach
    }

    fn step(&mut self, parent: Node, child: Node) -> Reach {
        match parent.role() {
            Role::Block => {
                let exit = *self
                    .exits
                    .entry(parent.id())
                    .or_insert_with(|| parent.children().find(|&at| always_returns(at)).map(Node::id));
                let is_hoisted = matches!(child.role(), Role::Function | Role::Catch) || child.kind().contains("label");
                if exit.is_some_and(|exit| exit < child.id()) && !is_hoisted { Reach::Bypassed } else { Reach::Always }
            }
            Role::If | Role::Unless => {
                let Some(condition) = parent.condition().filter(|condition| condition.id() != child.id()) else {
                    return Reach::Always;
                };
                let is_consequence = parent.consequence() == Some(child);
                if !is_consequence && child.id() < condition.id() {
                    return Reach::Always;
                }
                let runs_when = is_consequence == (parent.role() == Role::If);
                match constant(condition.expr()) {
                    Some(value) if value == runs_when => Reach::Always,
                    Some(_) => Reach::Never,
                    None if is_consequence && parent.alternative().is_none() => Reach::Sometimes,
                    None => Reach::Always,
                }
            }
            Role::Binding | Role::Function if is_never_called(parent, child) => Reach::Never,
            Role::Loop if parent.body() == Some(child) => {
                let is_empty =
                    super::table::iterated(parent).is_some_and(|list| list.len() == 2 && list.group(0).is_some());
                let is_false = parent
                    .field("condition")
                    .is_some_and(|condition| condition.id() < child.id() && constant(condition.expr()) == Some(false));
                if is_empty || is_false { Reach::Never } else { Reach::Always }
            }
            _ => Reach::Always,
        }
    }
}

/// Whether this is a function inside another, whose name occurs nowhere else in it.
fn is_never_called(definition: Node, child: Node) -> bool {
    let is_function = definition.role() == Role::Function || child.role() == Role::Closure;
    let outer =
        definition.parent().filter(|outer| is_function && outer.role() == Role::Block && outer.expr().len() < 2_000);
    let is_local =
        |outer: &Node| outer.parent().is_some_and(|owner| matches!(owner.role(), Role::Function | Role::Closure));
    let name =
        definition.field("name").and_then(|name| name.expr().word()).filter(|_| definition.attributes().is_empty());
    outer
        .filter(is_local)
        .zip(name)
        .is_some_and(|(outer, name)| outer.expr().words().filter(|&word| word == name).count() == 1)
}

/// A return, or one under a condition that always holds.
fn always_returns(statement: Node) -> bool {
    match statement.role() {
        Role::Return => true,
        Role::If => {
            statement.condition().is_some_and(|condition| constant(condition.expr()) == Some(true))
                && statement
                    .consequence()
                    .is_some_and(|body| body.statements().iter().any(|last| last.role() == Role::Return))
        }
        _ => false,
    }
}

/// The branch that `node` is directly in, if any: an `if`, an arm or a catch.
pub(super) fn branch_of(node: Node) -> Option<Node> {
    let mut child = node;
    for parent in node.ancestors() {
        match parent.role() {
            Role::Block | Role::Else | Role::Return => child = parent,
            Role::If | Role::Unless => return Some(parent).filter(|_| parent.condition() != Some(child)),
            Role::Arm | Role::Catch => return Some(parent),
            Role::Binding => return Some(parent).filter(|_| is_let_else(parent, child)),
            _ => return None,
        }
    }
    None
}

/// A branch from its start to the end of `inner`, or all of it where the condition comes last, as in `return if done`.
pub(super) fn leading_to<'s>(branch: Node<'s>, inner: Expr<'s>) -> Expr<'s> {
    let head = branch.expr().through(inner);
    if branch.condition().is_some_and(|condition| !head.contains(condition.expr())) { branch.expr() } else { head }
}

fn is_let_else(binding: Node, block: Node) -> bool {
    block.role() == Role::Block
        && binding.expr().until(block.expr()).tokens().last().is_some_and(|last| last.is("else"))
}

/// The condition under which `node`, which is in a branch of this `if`, runs; and whether it runs when that fails.
pub(crate) fn entry<'s>(branch: Node<'s>, node: Node<'s>) -> Option<(Expr<'s>, bool)> {
    let in_consequence = branch.consequence().is_some_and(|body| body.contains(node));
    Some((branch.condition()?.expr(), in_consequence != (branch.role() == Role::If)))
}

/// Whether this statement runs for one particular value, as under `if year == 1900`.
pub(super) fn singles_out(statement: Node) -> bool {
    let condition = branch_of(statement).and_then(Node::condition);
    let compared = condition.and_then(|condition| condition.expr().bare().split_once(&["=="]));
    compared.is_some_and(|(_, value)| value.number().is_some() || value.string().is_some_and(|text| !text.is_empty()))
}
