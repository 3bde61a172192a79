//! Reads the code that a change adds. Each reader passes over whatever the change left alone.

mod answers;
mod asked;
mod casts;
mod certificates;
mod equality;
mod fallbacks;
mod hollow;
mod makeup;
mod mocks;
mod runner;
mod simulations;
mod stubs;
mod vocabulary;

use trust_issues_model::change::{Content, FileChange};
use trust_issues_model::limits::Deadline;
use trust_issues_model::why::{Excuse, Excused};

pub use self::answers::{Answers, Gives, Key};
pub use self::asked::Asked;
pub use self::mocks::SharedStub;
use super::{AFTER, At, Change, File, quote};
use crate::added::{Addition, AdditionKind};
use crate::facts::{Binding, UnitKind};
use crate::profile::Role;
use crate::tree::{Expr, Node};

const NAMED_AS_A_FAKE: Excuse = Excuse::proof("named-as-a-fake", "it is named as a fake, a fixture, a demo or a seed");

/// In the order of files and lines.
pub(super) fn find(change: &Change) -> Vec<Addition> {
    let mut found = Vec::new();
    for file in change.files.iter().take_while(|_| !change.deadline.has_passed()) {
        let units = (0..file.sides[AFTER].units.len()).map(|unit| At { file, side: AFTER, unit });
        let touched: Vec<_> = units.filter(|&at| change.is_touched(at)).collect();
        for &at in &touched {
            found.extend(equality::find(change, at));
            found.extend(casts::find(change, at));
            if !at.is_test_code {
                found.extend(answers::find(change, at));
                found.extend(runner::find(change, at));
                found.extend(fallbacks::find(change, at));
                found.extend(simulations::find(change, at));
            }
        }
        if touched.iter().any(|at| at.is_test_code) {
            let stubs = stubs::of(&file.sides[AFTER]);
            found.extend(mocks::find(change, file, &stubs));
            found.extend(mocks::shared(file, &stubs));
            found.extend(touched.iter().filter_map(|&at| hollow::find(change, at, &stubs)));
        }
    }
    found.extend(certificates::find(change));
    found.sort_by_key(|addition| (addition.file, addition.line));
    found
}

fn addition(kind: AdditionKind, at: At, code: Expr, excused: Option<Excused>) -> Addition {
    let names = at.lineage().skip(1).map(|outer| outer.name.clone()).filter(|name| !name.is_empty()).collect();
    let (file, line, holder) = (at.file.index, code.line(), at.holder());
    Addition { kind, file, line, holder, names, added: vec![quote(code)], excused }
}

/// Looks at a file that is no part of the change, as if the change had added it.
fn read_unchanged<T>(path: &str, text: &str, look: impl for<'s> FnOnce(&'s File<'s>) -> T) -> Option<T> {
    let file = FileChange::new(path, Content::Missing, Content::Text(text.to_owned()));
    let sources = crate::tree::parse_both(&file, crate::languages::profile_for(path)?, Deadline::default()).ok()?;
    Some(look(&File { index: 0, sides: sources.each_ref().map(|source| crate::facts::collect(source, &[])) }))
}

/// By its own name, that of something around it, or its path.
fn named_as_a_fake(at: At) -> Option<Excused> {
    let names = at.lineage().map(|outer| &*outer.get().name).chain(at.get().owner);
    let mut names = names.chain([at.facts().source.path]);
    NAMED_AS_A_FAKE.shown_by(names.find(|name| vocabulary::FAKES.has_word_of(name))?)
}

/// The nodes of a unit, without those of the units inside it.
fn own_nodes<'s>(at: At<'s>) -> impl Iterator<Item = Node<'s>> {
    let mut inner = at.family().skip(1).map(|inner| inner.get().node).peekable();
    let mut passed_over: Option<Node> = None;
    at.get().node.descendants().filter(move |&node| {
        let is_inside = passed_over.is_some_and(|outer| outer.contains(node));
        let opens = inner.next_if(|&next| next == node).is_some();
        if opens && !is_inside {
            passed_over = Some(node);
        }
        !is_inside && !opens
    })
}

/// The innermost unit around this code.
pub(super) fn around<'s>(file: &'s File<'s>, side: usize, code: Expr) -> At<'s> {
    let root = At { file, side, unit: 0 };
    let last = root.facts().units.partition_point(|unit| unit.whole.range().start <= code.range().start);
    At { unit: last.saturating_sub(1), ..root }.lineage().find(|at| at.whole.contains(code.to(1))).unwrap_or(root)
}

/// The last binding of this name that does not hold its use, in the innermost unit that has one.
fn binding<'s>(at: At<'s>, name: &str, used: Expr) -> Option<&'s Binding<'s>> {
    at.lineage().find_map(|outer| {
        let is_seen = |it: &&Binding| outer.unit != at.unit || it.value.range().end <= used.range().start;
        outer.get().bindings.iter().filter(is_seen).rfind(|binding| binding.name == name)
    })
}

/// A function of the same file.
fn function<'s>(at: At<'s>, name: &str) -> Option<At<'s>> {
    let is_it = |unit: &crate::facts::Unit| unit.kind == UnitKind::Function && unit.name == name;
    at.facts().units.iter().position(is_it).filter(|&unit| unit != at.unit).map(|unit| At { unit, ..at })
}

/// Whether the same tokens stand somewhere in `whole`.
fn occurs_in(code: Expr, whole: Expr) -> bool {
    let hashes =
        |code: Expr| -> Vec<_> { code.tokens().iter().filter(|it| !it.is_layout()).map(|it| it.hash).collect() };
    let part = hashes(code);
    !part.is_empty() && hashes(whole).windows(part.len()).any(|window| window == part)
}

/// An `if` or a conditional expression.
#[derive(Clone, Copy)]
struct Branch<'s> {
    node: Node<'s>,
    condition: Expr<'s>,
    /// What runs when the condition holds, and what when it fails.
    sides: [Option<Node<'s>>; 2],
}

impl<'s> Branch<'s> {
    fn of(node: Node<'s>) -> Option<Self> {
        let (condition, sides) = match node.role() {
            Role::If => (node.condition()?, [node.consequence(), node.alternative()]),
            Role::Unless => (node.condition()?, [node.alternative(), node.consequence()]),
            Role::Other if matches!(node.kind(), "ternary_expression" | "conditional_expression" | "conditional") => {
                let mut parts = node.children();
                let (first, second, third) = (parts.next()?, parts.next()?, parts.next()?);
                let value_comes_first = node.expr().after(first.expr()).has_at(0, "if");
                if value_comes_first {
                    (second, [Some(first), Some(third)])
                } else {
                    (first, [Some(second), Some(third)])
                }
            }
            _ => return None,
        };
        Some(Self { node, condition: condition.expr().bare(), sides })
    }

    /// From its start to the end of its first side.
    fn head(self) -> Expr<'s> {
        let first = self.sides.into_iter().flatten().next().filter(|_| self.node.role() != Role::Other);
        let head = first.map_or(self.node.expr(), |first| self.node.expr().through(first.expr()));
        if head.contains(self.condition) { head } else { self.node.expr() }
    }
}

/// The pattern of a `case`, and what runs for it.
fn arm_parts(arm: Node<'_>) -> Option<(Expr<'_>, Expr<'_>)> {
    let expr = arm.expr();
    let by_block = || arm.child(Role::Block).map(|body| (expr.until(body.expr()), body.expr()));
    if expr.has_at(0, "when") { by_block() } else { expr.split_once(&["=>", "->", ":"]).or_else(by_block) }
}
