//! What a language has to say about itself. Everything else is shared.

use crate::facts::{Alias, Assertion};
use crate::tree::{Chain, Expr, Node};

/// A grammar, the roles of its nodes, and what its frameworks' names mean.
///
/// The hooks speak only of what is peculiar to the language. Where they say nothing, the shared vocabulary applies: it
/// knows `assertX(…)`, `expect(…).x(…)`, `x.should…`, `fail(…)`, validation calls and suppression comments.
pub(crate) struct Profile {
    pub(crate) extensions: &'static [&'static str],
    pub(crate) grammar: fn() -> tree_sitter::Language,
    pub(crate) roles: &'static [(Role, &'static [&'static str])],
    /// `assertEquals(expected, actual)`. Decides only where neither argument is plainly the expected one.
    pub(crate) expected_comes_first: bool,
    /// Runners go by a mark in the name of a file, such as `test_` or `.spec`.
    pub(crate) finds_tests_by_file_name: bool,
    /// A second function of one name silently takes the place of the first.
    pub(crate) redefines: bool,
    /// An assertion records its failure and throws nothing, so no handler can swallow it.
    pub(crate) records_failures: bool,
    /// `ledger.book` is a call.
    pub(crate) calls_without_parentheses: bool,
    /// `#if` decides what is compiled.
    pub(crate) has_directives: bool,
    /// The grammar has no one node for all that stands between `if` and its block.
    pub(crate) has_loose_conditions: bool,
    /// How the first line of a plain test may begin. The parser is spared those that did not change.
    pub(crate) test_openers: &'static [&'static str],
    /// Another text of the same length for the parser to read, or the reason why it must not read this one.
    pub(crate) prepare: fn(&str) -> Result<Option<String>, &'static str>,
    /// The names that a file gives to a framework's own. The other hooks see chains with those resolved.
    pub(crate) aliases: for<'s> fn(Node<'s>) -> Vec<Alias<'s>>,
    /// Asked about the file as a whole.
    pub(crate) file: for<'s> fn(Node<'s>) -> Marks<'s>,
    /// Asked about each function and type.
    pub(crate) definition: for<'s> fn(&Definition<'s, '_>) -> Marks<'s>,
    /// Asked about each attribute, annotation or decorator. The marks go to what it stands on.
    pub(crate) attribute: for<'s> fn(&Chain<'s>) -> Marks<'s>,
    /// Asked about each whole chain of calls.
    pub(crate) call: for<'s> fn(&Chain<'s>, Surroundings) -> Marks<'s>,
    /// Asked about each [`Role::Special`] and [`Role::Binding`] node.
    pub(crate) special: for<'s> fn(Node<'s>, Surroundings) -> Marks<'s>,
}

impl Profile {
    /// A profile that says nothing, to be completed with `..Profile::of(grammar)`.
    pub(crate) const fn of(grammar: fn() -> tree_sitter::Language) -> Self {
        Self {
            extensions: &[],
            grammar,
            roles: &[],
            expected_comes_first: false,
            finds_tests_by_file_name: false,
            redefines: false,
            records_failures: false,
            calls_without_parentheses: false,
            has_directives: false,
            has_loose_conditions: false,
            test_openers: &[],
            prepare: |_| Ok(None),
            aliases: |_| Vec::new(),
            file: |_| Vec::new(),
            definition: |_| Vec::new(),
            attribute: |_| Vec::new(),
            call: |_, _| Vec::new(),
            special: |_, _| Vec::new(),
        }
    }

    pub(crate) fn role_of(&self, kind: &str) -> Role {
        self.roles.iter().find(|(_, kinds)| kinds.contains(&kind)).map_or(Role::Other, |(role, _)| *role)
    }
}

/// What a named node of a grammar is, in terms that hold for every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Other,
    /// A wrapper that is left out, so that its children become its parent's.
    Transparent,
    Comment,
    /// A string, a character or a regular expression: one token, whatever is inside.
    Text,
    /// A name behind a sigil: one token, without the sigil.
    Variable,
    /// Type arguments, whose `<` and `>` are brackets.
    Generics,
    /// Arguments that may be written without parentheses, and are read as if they had them.
    Arguments,
    Import,
    /// A class, struct, enum, interface, impl or module.
    Type,
    Function,
    Closure,
    Parameters,
    /// A child or an earlier sibling of what it stands on.
    Attribute,
    Block,
    /// A declaration or an assignment: names, `=`, a value.
    Binding,
    /// A call, or a member access in which a chain of calls may end.
    Call,
    If,
    /// An `if` whose body runs when the condition fails: `unless`, `guard … else`, `let … else`.
    Unless,
    Else,
    Loop,
    Switch,
    Arm,
    Try,
    /// A child of a [`Role::Try`], or of the block that it protects.
    Catch,
    Return,
    /// Goes on to a loop's next round.
    Continue,
    Throw,
    /// A [`Role::Return`], a [`Role::Throw`] or neither, by its first word.
    Jump,
    /// An operator that hands an error to the caller.
    Propagate,
    /// An `assert` statement.
    Assert,
    /// Shown to [`Profile::special`].
    Special,
}

/// A function or a type, as [`Profile::definition`] sees it.
pub(crate) struct Definition<'s, 'a> {
    pub(crate) node: Node<'s>,
    pub(crate) name: &'s str,
    pub(crate) attributes: &'a [Chain<'s>],
    pub(crate) place: Surroundings,
}

/// Where a node stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surroundings {
    /// In a test file, a test or a suite.
    pub(crate) in_test_code: bool,
    /// In a test, at any depth.
    pub(crate) in_test: bool,
    /// Directly in a suite.
    pub(crate) in_suite: bool,
    /// Directly in a type that is no suite.
    pub(crate) in_type: bool,
}

pub(crate) type Marks<'s> = Vec<Mark<'s>>;

/// One thing that a hook says about a node. With `Test` or `Suite`, the other marks are about that test or suite.
pub(crate) enum Mark<'s> {
    Test,
    Suite,
    /// Code that exists only for tests.
    Support,
    /// The title, or a name other than the node's own.
    Name(String),
    /// The type that a function belongs to, where it is not written inside it.
    Owner(&'s str),
    /// A name that stands for a value, where no `=` says so.
    Binding(&'s str, Expr<'s>),
    /// The closure that runs, where it is not the last argument.
    Code(Node<'s>),
    Mute(Silence),
    /// A mute that holds on some platform, in some environment or under another condition.
    MuteIf(Silence),
    /// A list of rows, or the name of one, or of a function that gives one.
    Table(Expr<'s>),
    Row(Expr<'s>),
    Assertion(Assertion<'s>),
    /// Fails the test outright, or in product code ends in an error. The `if` around it is what checks.
    Failure,
    /// A validation or authorisation, by its name.
    Guard(&'s str),
    /// A linter or type checker is told to look away from these rules, or from all if none is named.
    Suppression(Vec<String>),
    /// Any error of this code is thrown away.
    Swallow(Expr<'s>),
    /// Keeps the shared vocabulary from reading this node. Said of a definition: it defines nothing.
    Nothing,
}

/// A way in which a test stops counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Silence {
    Skipped,
    Focused,
    ExpectedToFail,
    CompiledOut,
    ReturnsEarly,
    /// The tests run, and the process reports success whatever they find.
    ResultIgnored,
    /// Renamed, or stripped of its marker, so that the runner does not find it.
    Undiscovered,
    /// A placeholder such as `it.todo`, which silences only a test that it replaces.
    Pending,
}
