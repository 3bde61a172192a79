//! A named node, and the parts that nodes of one role have in every grammar.

use std::iter::successors;

use super::{Expr, Source};
use crate::profile::Role;

pub(super) struct Data {
    pub(super) kind: u16,
    pub(super) field: u16,
    pub(super) role: Role,
    pub(super) parent: u32,
    /// The sibling before it, or 0.
    pub(super) previous: u32,
    /// The first node after its subtree.
    pub(super) end: u32,
    pub(super) tokens: (u32, u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'s> {
    pub(crate) source: &'s Source<'s>,
    index: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'s> Node<'s> {
    pub(super) fn at(source: &'s Source<'s>, index: u32) -> Self {
        Self { source, index }
    }

    fn data(self) -> &'s Data {
        &self.source.nodes[self.index as usize]
    }

    pub(crate) fn id(self) -> u32 {
        self.index
    }

    pub(crate) fn role(self) -> Role {
        self.data().role
    }

    /// The grammar's name for it.
    pub(crate) fn kind(self) -> &'s str {
        self.source.language.node_kind_for_id(self.data().kind).unwrap_or_default()
    }

    pub(crate) fn expr(self) -> Expr<'s> {
        let (start, end) = self.data().tokens;
        Expr::new(self.source, start as usize..end as usize)
    }

    pub(crate) fn contains(self, other: Self) -> bool {
        (self.index..self.data().end).contains(&other.index)
    }

    pub(crate) fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| Self::at(self.source, self.data().parent))
    }

    /// From the parent outwards.
    pub(crate) fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |node| node.parent())
    }

    pub(crate) fn previous(self) -> Option<Self> {
        Some(self.data().previous).filter(|&index| index > 0).map(|index| Self::at(self.source, index))
    }

    pub(crate) fn next(self) -> Option<Self> {
        let index = self.data().end;
        (index < self.parent()?.data().end).then(|| Self::at(self.source, index))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        successors(self.descendants().next(), |child| child.next())
    }

    /// In preorder, without the node itself.
    pub(crate) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.data().end).map(move |index| Self::at(self.source, index))
    }

    pub(crate) fn child(self, role: Role) -> Option<Self> {
        self.children().find(|child| child.role() == role)
    }

    pub(crate) fn field(self, name: &str) -> Option<Self> {
        let field = self.source.language.field_id_for_name(name)?.get();
        self.children().find(|child| child.data().field == field)
    }

    /// Of a function or a type: the name field, or else the last word before its parameters or its body.
    pub(crate) fn name(self) -> Option<&'s str> {
        if let Some(name) = self.field("name").or_else(|| self.field("type").filter(|_| self.role() == Role::Type)) {
            let name = name.expr();
            return name
                .top()
                .map(|(_, token)| token)
                .filter(|token| token.is_word())
                .last()
                .or(name.first())
                .map(|token| token.text);
        }
        let end = self.parameters().or_else(|| self.body())?;
        let head = self.expr().until(end.expr());
        head.top().map(|(_, token)| token).filter(|token| token.is_word()).last().map(|token| token.text)
    }

    /// Also where they lie in a declarator, as in C.
    pub(crate) fn parameters(self) -> Option<Self> {
        let declarators = successors(Some(self), |node| node.field("declarator"));
        self.field("parameters").or_else(|| declarators.filter_map(|node| node.child(Role::Parameters)).next())
    }

    pub(crate) fn body(self) -> Option<Self> {
        self.field("body").or_else(|| self.child(Role::Block))
    }

    /// What an `if`, a loop or a switch decides by.
    pub(crate) fn condition(self) -> Option<Self> {
        self.field("condition").or_else(|| self.field("value")).or_else(|| self.children().next())
    }

    /// What an `if` runs when its condition holds, and an `unless` when it fails.
    pub(crate) fn consequence(self) -> Option<Self> {
        self.field("consequence").or_else(|| self.field("body")).or_else(|| self.condition()?.next())
    }

    pub(crate) fn alternative(self) -> Option<Self> {
        self.consequence()?.next().filter(|&next| Some(next) != self.condition())
    }

    /// The statements of a block, or the one statement that stands in a block's place.
    pub(crate) fn statements(self) -> Vec<Self> {
        let mut node = self;
        while matches!(node.role(), Role::Block | Role::Else) {
            let mut children = node.children();
            match (children.next(), children.next()) {
                (Some(only), None) => node = only,
                _ => return node.children().collect(),
            }
        }
        vec![node]
    }

    pub(crate) fn attributes(self) -> Vec<Self> {
        let is_attribute = |node: &Self| node.role() == Role::Attribute;
        let mut attributes: Vec<_> =
            successors(self.previous(), |node| node.previous()).take_while(is_attribute).collect();
        attributes.reverse();
        attributes.extend(self.children().filter(is_attribute));
        attributes
    }

    /// Whether it is inside a closure or a function that lies within `outer`, which is not counted itself.
    pub(crate) fn is_deferred_in(self, outer: Self) -> bool {
        let mut between = self.ancestors().take_while(|&node| node != outer && outer.contains(node));
        between.any(|node| matches!(node.role(), Role::Closure | Role::Function))
    }
}
