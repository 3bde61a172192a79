//! Copies a parser's tree into a [`Source`] in one walk.

use tree_sitter::Tree;

use super::node::Data;
use super::walk::{Halt, Tracing, WalkedNode, walk};
use super::{Source, Token};
use crate::profile::{Profile, Role};

/// The kind of a node that the grammar lacks. No named node has this number.
const IMPLIED: u16 = 0;

pub(super) fn lower<'t>(
    tree: &Tree,
    path: &'t str,
    text: &'t str,
    profile: &'static Profile,
    tracing: Tracing,
) -> Result<Source<'t>, &'static str> {
    let newlines = text.match_indices('\n').map(|(at, _)| at + 1);
    let source = Source {
        path,
        text,
        profile,
        has_error: tree.root_node().has_error(),
        language: (profile.grammar)(),
        nodes: Vec::with_capacity(text.len() / 6),
        tokens: Vec::with_capacity(text.len() / 4),
        comments: Vec::new(),
        folded: Default::default(),
        line_starts: std::iter::once(0).chain(newlines).collect(),
    };
    let roles = vec![None; source.language.node_kind_count()];
    let mut lowering = Lowering { source, roles, open: Vec::new(), brackets: Vec::new(), last_closed: 0, field: 0 };
    let mut entered = Vec::new();
    let walked = walk(tree, tracing, |step| {
        entered.drain(usize::from(step.depth)..).rev().for_each(|entry| lowering.leave(entry));
        let (entry, descend) = lowering.enter(step);
        entered.push(entry);
        descend
    });
    entered.into_iter().rev().for_each(|entry| lowering.leave(entry));
    match walked {
        Ok(()) => Ok(lowering.source),
        Err(Halt::TooDeep) => Err(super::parse::TOO_DEEP),
        Err(Halt::Diverged) => lower(tree, path, text, profile, Tracing::None),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Dropped,
    Kept,
    /// Kept, inside parentheses that the text does not have.
    Parenthesised,
}

struct Lowering<'t> {
    source: Source<'t>,
    /// By the grammar's number for a kind of node, filled as kinds turn up.
    roles: Vec<Option<Role>>,
    open: Vec<u32>,
    brackets: Vec<usize>,
    last_closed: u32,
    /// The field of a transparent node, which its first child takes over.
    field: u16,
}

impl<'t> Lowering<'t> {
    /// Also says whether to go into the node's children.
    fn enter(&mut self, node: WalkedNode) -> (Entry, bool) {
        let is_leaf = node.is_leaf;
        if !node.is_named {
            if is_leaf {
                self.punctuation(node.bytes());
            }
            return (Entry::Dropped, !is_leaf);
        }
        let profile = self.source.profile;
        let name = || self.source.language.node_kind_for_id(node.kind).unwrap_or_default();
        let known = self.roles.get_mut(usize::from(node.kind));
        let role = known.map_or(Role::Other, |role| *role.get_or_insert_with(|| profile.role_of(name())));
        if role == Role::Comment {
            self.source.comments.push(node.bytes());
            return (Entry::Dropped, false);
        }
        if role == Role::Transparent && is_leaf && !self.open.is_empty() {
            self.punctuation(node.bytes());
            return (Entry::Dropped, false);
        }
        let inherited = std::mem::take(&mut self.field);
        let field = if node.field == 0 { inherited } else { node.field };
        if role == Role::Transparent && !is_leaf && !self.open.is_empty() {
            self.field = field;
            return (Entry::Dropped, true);
        }

        let written = || self.source.text.get(node.bytes()).unwrap_or_default();
        let role = match role {
            Role::Jump if written().starts_with("return") => Role::Return,
            Role::Jump if written().starts_with("throw") => Role::Throw,
            role => role,
        };
        let variable = (role == Role::Variable).then(|| written().trim_start_matches('$'));
        self.open_node(node.kind, field, role);
        if let Some(name) = variable {
            self.push(Token::new(name, false), node.bytes());
            return (Entry::Kept, false);
        }

        let start = node.bytes().start;
        let opening = self.source.text.as_bytes().get(start);
        // A template that follows `each` is a table, whose rows have to be told apart.
        let is_table = opening == Some(&b'`') && self.source.tokens.last().is_some_and(|last| last.is("each"));
        let role = if is_table { Role::Arguments } else { role };
        let is_bare = role == Role::Arguments && opening != Some(&b'(');
        if is_bare {
            self.push(Token::new("(", false), start..start);
        }
        if is_leaf || role == Role::Text {
            self.leaf(node.bytes(), role == Role::Text);
        }
        (if is_bare { Entry::Parenthesised } else { Entry::Kept }, !is_leaf && role != Role::Text)
    }

    fn leave(&mut self, entry: Entry) {
        if entry == Entry::Parenthesised {
            let end = self.source.tokens.last().map_or(0, |token| token.end as usize);
            self.push(Token::new(")", false), end..end);
        }
        if entry != Entry::Dropped {
            while self.innermost().is_some_and(|node| node.kind == IMPLIED) {
                self.close_node();
            }
            self.close_node();
        }
    }

    fn innermost(&self) -> Option<&Data> {
        self.open.last().map(|&index| &self.source.nodes[index as usize])
    }

    /// A keyword or a mark. Where it begins a condition, a block or parameters that have no node, they get one.
    fn punctuation(&mut self, bytes: std::ops::Range<usize>) {
        let written = self.source.text.get(bytes.clone()).unwrap_or_default();
        let around = |this: &Self| this.innermost().map(|node| (node.kind == IMPLIED, node.role, written));
        if matches!(around(self), Some((true, Role::Other, "{" | "else"))) {
            self.close_node();
        }
        match around(self) {
            Some((_, Role::If | Role::Unless | Role::Loop | Role::Try | Role::Catch | Role::Closure, "{")) => {
                self.open_node(IMPLIED, 0, Role::Block);
            }
            Some((_, Role::Function, "(")) => self.open_node(IMPLIED, 0, Role::Parameters),
            _ => {}
        }
        self.leaf(bytes, false);
        match around(self) {
            Some((true, Role::Block, "}") | (true, Role::Parameters, ")")) => self.close_node(),
            Some((_, Role::If | Role::Unless, "if" | "guard")) if self.source.profile.has_loose_conditions => {
                self.open_node(IMPLIED, 0, Role::Other);
            }
            _ => {}
        }
    }

    fn open_node(&mut self, kind: u16, field: u16, role: Role) {
        let (index, first) = (self.source.nodes.len() as u32, self.source.tokens.len() as u32);
        let parent = self.open.last().copied().unwrap_or(0);
        let follows = self.source.nodes.get(self.last_closed as usize).is_some_and(|last| last.parent == parent);
        let previous = if follows { self.last_closed } else { 0 };
        let data = Data { kind, field, role, parent, previous, end: index + 1, tokens: (first, first) };
        self.source.nodes.push(data);
        self.open.push(index);
    }

    fn close_node(&mut self) {
        if let Some(index) = self.open.pop() {
            let (nodes, tokens) = (self.source.nodes.len() as u32, self.source.tokens.len() as u32);
            let data = &mut self.source.nodes[index as usize];
            (data.end, data.tokens.1) = (nodes, tokens);
            (self.last_closed, self.field) = (index, 0);
        }
    }

    fn leaf(&mut self, bytes: std::ops::Range<usize>, is_text: bool) {
        let written = self.source.text.get(bytes.clone()).unwrap_or_default().trim();
        if !written.is_empty() {
            self.push(Token::new(written, is_text), bytes);
        }
    }

    fn push(&mut self, mut token: Token<'t>, bytes: std::ops::Range<usize>) {
        let index = self.source.tokens.len();
        (token.start, token.end, token.partner) = (bytes.start as u32, bytes.end as u32, index as u32);
        token.node = self.open.last().copied().unwrap_or(0);
        self.source.tokens.push(token);
        if token.kind != super::TokenKind::Mark {
            return;
        }
        match token.text {
            "(" | "[" | "{" | "${" | "#[" | "?[" => self.brackets.push(index),
            "<" if self.opens_generics(index) => self.brackets.push(index),
            ">" | ">>" => (0..token.text.len()).for_each(|_| self.close("<", index)),
            ")" | "]" | "}" => {
                while self.innermost_bracket() == Some("<") {
                    self.brackets.pop();
                }
                self.close(["(", "[", "{"][")]}".find(token.text).unwrap_or(0)], index);
            }
            _ => {}
        }
    }

    /// Inside a macro there are no nodes to go by, only the `::` before the bracket. And `f<T> { … }` may have been
    /// parsed as two comparisons.
    fn opens_generics(&self, index: usize) -> bool {
        let node = self.source.nodes.get(self.source.tokens[index].node as usize);
        let before_type = || {
            let after = self.source.text.get(self.source.tokens[index].end as usize..);
            after.is_some_and(|after| after.starts_with(char::is_uppercase))
        };
        node.is_some_and(|node| node.role == Role::Generics || (node.role == Role::Call && before_type()))
            || self.innermost_bracket() == Some("<")
            || index.checked_sub(1).is_some_and(|before| self.source.tokens[before].is("::"))
    }

    fn innermost_bracket(&self) -> Option<&'t str> {
        self.brackets.last().map(|&index| self.source.tokens[index].text)
    }

    fn close(&mut self, opening: &str, index: usize) {
        if self.innermost_bracket().is_some_and(|bracket| bracket.ends_with(opening))
            && let Some(partner) = self.brackets.pop()
        {
            self.source.tokens[partner].partner = index as u32;
            self.source.tokens[index].partner = partner as u32;
        }
    }
}
