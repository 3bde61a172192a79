//! What one side of a file holds, in terms that belong to no language.

mod assertion;
mod collect;
mod condition;
mod constraint;
mod directive;
mod flow;
mod guard;
mod matcher;
mod suppression;
mod table;

pub(crate) use assertion::{Assertion, Facet, Strength, Tolerance};
pub(crate) use collect::collect;
pub(crate) use condition::{constant, read as conditions};
pub(crate) use constraint::read as constraints;
pub(crate) use flow::{Handler, Reach, is_quiet};
pub(crate) use guard::{Guard, GuardKind, is_validation};
pub(crate) use suppression::Suppression;
pub(crate) use table::Table;

use crate::profile::Silence;
use crate::tree::{Expr, Node, Source};

pub(crate) struct Facts<'s> {
    pub(crate) source: &'s Source<'s>,
    /// In preorder. The first is the file.
    pub(crate) units: Vec<Unit<'s>>,
    pub(crate) imports: Vec<Expr<'s>>,
    pub(crate) suppressions: Vec<Suppression<'s>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum UnitKind {
    File,
    Type,
    Function,
    /// A closure that is registered under a title, such as a route's handler.
    Callback,
    Suite,
    Test,
}

/// A named piece of code, with the facts that lie directly in it.
pub(crate) struct Unit<'s> {
    pub(crate) kind: UnitKind,
    pub(crate) name: String,
    pub(crate) owner: Option<&'s str>,
    pub(crate) parent: Option<usize>,
    pub(crate) node: Node<'s>,
    /// With its attributes.
    pub(crate) whole: Expr<'s>,
    /// The function or closure that runs, or else `node`.
    pub(crate) code: Node<'s>,
    pub(crate) is_test_code: bool,
    pub(crate) assertions: Vec<Assertion<'s>>,
    pub(crate) tables: Vec<Table<'s>>,
    pub(crate) mutes: Vec<Mute<'s>>,
    pub(crate) guards: Vec<Guard<'s>>,
    pub(crate) handlers: Vec<Handler<'s>>,
    pub(crate) bindings: Vec<Binding<'s>>,
    pub(crate) calls: Vec<Call<'s>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mute<'s> {
    pub(crate) silence: Silence,
    pub(crate) is_conditional: bool,
    pub(crate) line: u32,
    /// Its code, with the condition around it.
    pub(crate) expr: Expr<'s>,
}

#[derive(Clone, Copy)]
pub(crate) struct Binding<'s> {
    pub(crate) name: &'s str,
    /// Which of several names that take one value apart.
    pub(crate) position: usize,
    pub(crate) value: Expr<'s>,
    pub(crate) node: Node<'s>,
}

#[derive(Clone, Copy)]
pub(crate) struct Call<'s> {
    pub(crate) name: &'s str,
    pub(crate) arguments: Expr<'s>,
    pub(crate) node: Node<'s>,
}

impl<'s> Facts<'s> {
    /// This unit and those around it, innermost first.
    pub(crate) fn lineage(&self, unit: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(unit), |&unit| self.units[unit].parent)
    }

    /// This unit and those inside it.
    pub(crate) fn family(&self, unit: usize) -> std::ops::Range<usize> {
        let node = self.units[unit].node;
        unit..unit + self.units[unit..].partition_point(|inner| node.contains(inner.node))
    }
}

impl<'s> Unit<'s> {
    pub(crate) fn body(&self) -> Expr<'s> {
        if self.kind == UnitKind::File { self.whole } else { self.code.body().unwrap_or(self.code).expr() }
    }

    pub(crate) fn line(&self) -> u32 {
        self.node.field("name").unwrap_or(self.node).expr().line()
    }

    /// The names of its parameters, without a receiver's.
    pub(crate) fn parameters(&self) -> Vec<&'s str> {
        let name = |parameter: Node<'s>| {
            let named = parameter.field("name").or_else(|| parameter.field("declarator")).unwrap_or(parameter);
            named.expr().words().find(|word| !matches!(*word, "mut" | "_"))
        };
        let parameters = self.code.parameters().into_iter().flat_map(Node::children);
        parameters.filter_map(name).filter(|name| !matches!(*name, "self" | "cls")).collect()
    }
}
