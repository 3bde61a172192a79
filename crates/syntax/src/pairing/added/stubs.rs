//! The stand-ins that test code puts in the place of functions, in the spellings of each framework.

use trust_issues_model::paths;

use super::makeup::{Name, names};
use super::vocabulary::{PLAIN_METHODS, Words};
use super::{At, binding};
use crate::facts::{Assertion, Facts, UnitKind};
use crate::profile::Role;
use crate::tree::{Expr, Node, TokenKind};

/// Ways to say that the real thing still runs.
const PASSING_ON: &[&str] = &[
    "wraps",
    "and_call_original",
    "and_wrap_original",
    "callThrough",
    "thenCallRealMethod",
    "CallBase",
    "callOriginal",
];
/// Ways to keep those parts of a module that its factory does not name.
const ACTUAL: &[&str] = &["importActual", "requireActual", "importOriginal", "spy"];
/// What an assertion says when it is about how a stand-in was used.
const SPYING: Words = Words("called calls call awaited received receive verify mock");
/// Calls that only unwrap or convert what they are made on.
const UNWRAPPING: Words = Words("unwrap expect to_string tostring to_s getawaiter getresult");
/// How many names are followed to what they stand for.
const DEEPEST_NAME: usize = 3;
/// The most tokens in a function that only gives a fixed value.
const LONGEST_FIXED: usize = 80;

#[derive(Clone, Copy)]
pub(super) struct Stub<'s> {
    pub(super) expr: Expr<'s>,
    /// The object, class or module that it is set on.
    owner: Option<&'s str>,
    target: Target<'s>,
}

#[derive(Clone, Copy)]
enum Target<'s> {
    Function(&'s str),
    /// All that is imported from this path.
    Module(&'s str),
}

pub(super) fn is_set_up(name: &str) -> bool {
    crate::name::starts_with_word(name, &["set", "setup", "before"])
}

pub(super) fn of<'s>(facts: &Facts<'s>) -> Vec<Stub<'s>> {
    let is_outermost =
        |unit: &&crate::facts::Unit| unit.is_test_code && unit.parent.is_none_or(|it| !facts.units[it].is_test_code);
    let mut found = Vec::new();
    for code in facts.units.iter().filter(is_outermost).map(|unit| unit.whole) {
        let words = code.tokens().iter().enumerate().filter(|(_, token)| token.is_word());
        found.extend(words.filter_map(|(at, _)| by_framework(code, at)).filter(|stub| !stub.expr.has_any(PASSING_ON)));
        found.extend(code.node().descendants().filter(|node| code.contains(node.expr())).filter_map(by_hand));
    }
    found
}

/// The stub that the word at this position sets up.
fn by_framework(code: Expr<'_>, at: usize) -> Option<Stub<'_>> {
    let word = code.tokens()[at].text;
    let (inside, before) = (code.group(at + 1)?, code.to(at));
    let previous = || before.words().next_back();
    let expr = || statement(code.from(at).to(1).node());
    let follows = |marks: &[&str]| before.tokens().last().is_some_and(|last| last.is_any(marks));
    let text = |position: usize| {
        inside.split(&[","]).get(position).and_then(|it| it.string()).map(|it| it.trim_start_matches(':'))
    };
    let rest = code.from(code.skip(at + 1));
    let (owner, name) = match word {
        "mock" | "doMock" | "unstable_mockModule" | "module"
            if follows(&["."])
                && let Some(path) = text(0) =>
        {
            return Some(Stub { expr: expr(), owner: None, target: Target::Module(path) });
        }
        "patch" | "setattr" if let Some(path) = text(0) => {
            let (module, name) = path.rsplit_once('.').filter(|_| !path.contains('/'))?;
            (module.rsplit('.').next(), name)
        }
        "spyOn" if !expr().words().any(|it| Words("return resolved rejected implementation fake").has_word_of(it)) => {
            return None;
        }
        "object" | "setattr" | "spyOn" | "stub" | "replace" | "method"
            if let Some(name) = text(1)
                && text(0).is_none() =>
        {
            (inside.split(&[","]).first()?.words().rfind(|it| *it != "prototype"), name)
        }
        "receive" | "stub" | "stubs" | "define_singleton_method" | "method" | "shouldReceive" | "allows" | "On" => {
            (receiver_of(expr()), text(0)?)
        }
        "expects" if rest.has_at(1, "returns") => (receiver_of(expr()), text(0)?),
        "receive_messages" => (receiver_of(expr()), inside.first()?.text.trim_matches(':')),
        "when" if follows(&["."]) && rest.has_at(0, ".") && inside.word().is_some() => {
            (inside.word(), rest.tokens().get(1)?.text)
        }
        "when" | "`when`" | "given" | "whenever" | "CallTo" if rest.has_at(0, ".") => last_call(inside)?,
        "every" | "coEvery" if code.has_at(at + 1, "{") => last_call(inside)?,
        "Setup" => (previous(), last_call(inside)?.1),
        "Returns" if !expr().has_any(&["Setup", "CallTo"]) => last_call(expr().until(code.from(at - 1)))?,
        "EXPECT_CALL" | "ON_CALL" => {
            let (object, method) = inside.split_once(&[","])?;
            (object.words().next(), method.words().next()?)
        }
        "EXPECT" => (previous(), rest.tokens().get(1)?.text),
        "ApplyFunc" | "ApplyFuncReturn" | "Patch" => (None, inside.split(&[","]).first()?.words().next_back()?),
        _ if follows(&["."]) && rest.has_at(0, ".") => (previous(), word.strip_prefix("expect_")?),
        _ => return None,
    };
    Some(Stub { expr: expr(), owner, target: Target::Function(name) })
}

/// The outermost call or decorator that a node is part of, short of a block.
fn statement(node: Node<'_>) -> Expr<'_> {
    let outer = node
        .ancestors()
        .take_while(|it| !matches!(it.role(), Role::Block | Role::Closure | Role::Function) && it.parent().is_some());
    outer.filter(|it| matches!(it.role(), Role::Call | Role::Attribute)).last().unwrap_or(node).expr()
}

/// The `cart` of `allow(cart).to …` and of `$this->cart->method(…)`.
fn receiver_of(statement: Expr<'_>) -> Option<&str> {
    let opens = |word: &str| matches!(word, "this" | "self") || word.starts_with("allow") || word.starts_with("expect");
    statement.words().find(|word| !opens(word))
}

/// The receiver and the name of the last call in a chain, which may be a closure's body.
fn last_call(code: Expr<'_>) -> Option<(Option<&str>, &str)> {
    let call = code.split_once(&["=>", "->"]).map_or(code, |(_, body)| body).chain().links.pop()?;
    Some((call.receiver.words().next_back(), call.name))
}

/// A function assigned over another, or one that takes another's name and only gives a fixed value.
fn by_hand(node: Node<'_>) -> Option<Stub<'_>> {
    let expr = node.expr();
    let (owner, name) = match node.role() {
        Role::Binding => {
            let (target, value) = expr.split_once(&["=", ":="])?;
            let is_mock = value.to(3).has_any(&["Mock", "MagicMock", "AsyncMock", "fn", "stub"]);
            if !is_mock && !value.bare().closure().is_some_and(is_fixed) {
                return None;
            }
            let mut words = target.words().rev().filter(|word| !matches!(*word, "prototype" | "let" | "var" | "const"));
            let name = words.next()?;
            (words.next(), name)
        }
        Role::Function if is_fixed(node) => (
            node.ancestors()
                .find(|outer| outer.role() == Role::Type && !outer.expr().has_at(0, "mod"))
                .and_then(Node::name),
            node.name()?,
        ),
        _ => return None,
    };
    Some(Stub { expr, owner, target: Target::Function(name) })
}

/// Whether it gives a value that is made of literals and constructors alone.
fn is_fixed(function: Node) -> bool {
    let Some(body) = function.body().map(Node::expr) else { return false };
    let is_plain =
        |name: Name| name.text.starts_with(char::is_uppercase) || (name.is_member && PLAIN_METHODS.is(name.text));
    body.len() < LONGEST_FIXED
        && body.tokens().iter().any(|token| token.is_literal())
        && !body.has("assert")
        && names(body).all(is_plain)
}

/// Whether two specifiers in the file at `from` may lead to one file: they end alike, as far as the shorter goes.
fn is_same_module(from: &str, one: &str, other: &str) -> bool {
    fn parts(specifier: &str) -> impl Iterator<Item = &str> {
        let folders = paths::folder(specifier).rsplit('/').filter(|it| it.contains(char::is_alphanumeric));
        [paths::stem(specifier)].into_iter().chain(folders)
    }
    let [one, other] = [one, other].map(|it| it.trim_matches(['"', '\'', '`'])).map(|it| match it.strip_prefix("./") {
        Some(beside) => format!("{}/{beside}", paths::folder(from)),
        None => it.to_owned(),
    });
    parts(&one).zip(parts(&other)).all(|(one, other)| one == other)
}

/// What the set-up beside a test assigns to a field.
fn field<'s>(test: At<'s>, name: &str) -> Option<Expr<'s>> {
    let set_ups = test.facts().units.iter().filter(|unit| unit.parent == test.parent && is_set_up(&unit.name));
    let bindings = set_ups.flat_map(|unit| unit.node.descendants()).filter(|node| node.role() == Role::Binding);
    let mut parts = bindings.filter_map(|node| node.expr().split_once(&["="]));
    parts.find(|(target, _)| target.words().next_back() == Some(name)).map(|(_, value)| value)
}

/// The call whose result an assertion is about.
#[derive(Clone, Copy)]
pub(super) struct Subject<'s> {
    pub(super) name: &'s str,
    receiver: Expr<'s>,
}

impl<'s> Subject<'s> {
    pub(super) fn of(test: At<'s>, assertion: &Assertion<'s>) -> Option<Self> {
        let expects_a_result = assertion.expected.is_some_and(|it| {
            names(it).any(|name| {
                name.is_called
                    && !name.text.starts_with(char::is_uppercase)
                    && !PLAIN_METHODS.is(name.text)
                    && name.text != "approx"
            })
        });
        let around = [assertion.expr.until(assertion.subject), assertion.expr.after(assertion.subject)];
        let is_spying = around
            .iter()
            .flat_map(|it| it.words())
            .chain(assertion.subject.words())
            .any(|word| SPYING.has_word_of(word) && !word.starts_with("mock") || word == "mock");
        if expects_a_result || is_spying {
            return None;
        }
        let mut code = assertion.subject;
        for _ in 0..=DEEPEST_NAME {
            let chain = code.chain();
            let is_bare_call =
                |link: &&crate::tree::Link| code.source.profile.calls_without_parentheses && !link.receiver.is_empty();
            let mut calls = chain.links.iter().filter(|link| link.is_call() || is_bare_call(link));
            if let Some(call) = calls.rfind(|link| !UNWRAPPING.is(link.name)) {
                return Some(Self { name: call.name, receiver: call.receiver });
            }
            code = binding(test, chain.head(), code)?.value;
        }
        None
    }

    /// The names that the receiver goes by: its own, and those of what it was made from.
    fn owners(self, test: At<'s>) -> Vec<&'s str> {
        let top = |code: Expr<'s>| code.bare().top().filter(|(_, token)| token.is_word()).map(|(_, token)| token.text);
        let mut owners: Vec<_> = top(self.receiver).filter(|word| !matches!(*word, "self" | "this" | "new")).collect();
        for at in 0..DEEPEST_NAME {
            let value =
                |owner: &&str| binding(test, owner, self.receiver).map(|it| it.value).or_else(|| field(test, owner));
            let bound = owners.get(at).and_then(value);
            owners.extend(bound.into_iter().flat_map(top).filter(|word| *word != "new"));
        }
        owners
    }

    /// Whether it is called on that object or class, or was imported from that module.
    pub(super) fn belongs_to(self, test: At<'s>, owner: &str) -> bool {
        let is_imported = || test.facts().imports.iter().any(|import| import.has(self.name) && import.has(owner));
        if self.receiver.is_empty() { is_imported() } else { self.owners(test).contains(&owner) }
    }

    /// The stub that answers this call in this test.
    pub(super) fn stub(self, test: At<'s>, stubs: &[Stub<'s>]) -> Option<Stub<'s>> {
        let imports = &test.facts().imports;
        let answers = |stub: &&Stub<'s>| match (stub.target, stub.owner) {
            (Target::Function(name), _) if name != self.name => false,
            (Target::Function(_), None) => self.receiver.is_empty(),
            (Target::Function(_), Some(owner)) if self.receiver.is_empty() => {
                let holder = super::around(test.file, test.side, stub.expr);
                owner == paths::stem(test.facts().source.path)
                    || (holder.kind == UnitKind::Function && holder.parent == test.parent)
                    || self.belongs_to(test, owner)
            }
            (Target::Function(_), Some(owner)) => self.belongs_to(test, owner),
            (Target::Module(path), _) => {
                let mut heads = self.owners(test);
                heads.extend(self.receiver.is_empty().then_some(self.name));
                heads.retain(|head| !matches!(*head, "import" | "require" | "await"));
                let is_from_there = |code: Expr| {
                    code.tokens()
                        .iter()
                        .any(|it| it.kind == TokenKind::Text && is_same_module(code.source.path, it.text, path))
                };
                let is_imported = |head: &&str| {
                    imports.iter().any(|&import| import.has(head) && is_from_there(import))
                        || binding(test, head, self.receiver)
                            .is_some_and(|it| it.value.to(2).has_any(&["require", "import"]) && is_from_there(it.value))
                };
                heads.iter().any(is_imported) && (!stub.expr.has_any(ACTUAL) || stub.expr.has(self.name))
            }
        };
        stubs.iter().filter(answers).find(|stub| stub.applies_to(test)).copied()
    }
}

impl<'s> Stub<'s> {
    /// The owner and the name of the function that it stands for.
    pub(super) fn function(&self) -> Option<(&'s str, &'s str)> {
        if let Target::Function(name) = self.target { Some((self.owner?, name)) } else { None }
    }

    /// A quick answer that errs towards yes.
    pub(super) fn may_concern(&self, test: At) -> bool {
        let is_called = if let Target::Function(name) = self.target { test.whole.has(name) } else { true };
        is_called && self.applies_to(test)
    }

    /// A framework made it. A function that gives a fixed value may just as well build a test's input.
    pub(super) fn is_a_mock(&self) -> bool {
        !matches!(self.expr.node().role(), Role::Function | Role::Binding)
    }

    /// It stands in the test, around it, or in something that runs for it.
    fn applies_to(&self, test: At) -> bool {
        let holder = super::around(test.file, test.side, self.expr);
        let is_around = |unit: usize| test.lineage().any(|outer| outer.unit == unit);
        let is_definition = holder.whole.range().end <= self.expr.range().end + 1
            && holder.node.expr().range().start >= self.expr.range().start;
        is_around(holder.unit)
            || (holder.kind == UnitKind::Function
                && (is_definition
                    || test.whole.has(&holder.name)
                    || ((is_set_up(&holder.name) || holder.whole.has("autouse"))
                        && holder.parent.is_some_and(is_around))))
    }
}
