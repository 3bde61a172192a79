//! What a stored script would check: a CI step, a package script, a recipe or a hook.

use super::call::{self, Call};
use super::role::{self, Role};
use super::{Kinds, Run, Scope};

/// One program that a script starts.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invocation {
    pub program: String,
    pub args: Vec<String>,
    /// As `NAME=value`.
    pub assignments: Vec<String>,
    /// The runner's name, or else the recipe's or the program's. Equal for `pytest` and `python -m pytest`.
    pub tool: String,
    /// The script or target that it hands over to.
    pub recipe: Option<String>,
    /// None where it is not known to check anything.
    pub kinds: Kinds,
    pub scope: Scope,
    /// It starts more of the project's own code, which may check anything.
    pub is_opaque: bool,
    /// The script fails if this does.
    pub decides: bool,
    /// No unconditional `exit` stands before it.
    pub is_reached: bool,
    /// Kept for [`Invocation::as_run`].
    call: Call,
}

impl Invocation {
    /// The program and its arguments, as a [`Run`] has them.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        self.call.text()
    }

    /// The folder that the script has changed to.
    pub fn directory(&self) -> &str {
        &self.scope.directory
    }

    /// A recipe that is asked for by name, and whose definition cannot be read.
    #[doc(hidden)]
    pub fn of_unread_recipe(name: &str) -> Self {
        describe(&Call { program: "make".to_owned(), args: vec![name.to_owned()], ..Call::default() })
    }

    /// It checks nothing, as a program on the command line does not, or is a known runner.
    pub(super) fn is_readable(&self) -> bool {
        match role::of(&self.call) {
            Role::Inert => true,
            Role::Check(check) => check.runner.is_some(),
            Role::Script => role::is_snippet(&self.call),
            Role::Hooked => false,
        }
    }

    /// The check that it would be, in a script that began in this folder.
    pub(super) fn as_run(&self, folder: &str) -> Option<Run> {
        let Role::Check(check) = role::of(&self.call) else { return None };
        let compiles = if check.kinds.overlaps(Kinds::COMPILE) { Kinds::COMPILE } else { Kinds::NONE };
        Some(Run {
            text: self.call.text(),
            kinds: check.kinds,
            implied: check.runner.map_or(compiles, |runner| runner.implies),
            scope: check.scope.placed(Some(folder), &self.call),
            runner: check.runner,
            is_direct_call: check.runner.is_some(),
            ..Run::default()
        })
    }
}

pub fn invocations(source: &str) -> Vec<Invocation> {
    let calls = call::calls(source);
    // A script that keeps a status or fails by hand has its own way to pass a failure on.
    let printed = calls.iter().filter(|call| call.is(&["echo", "printf"])).flat_map(|call| &call.args);
    let passes_on = source.matches("$?").count() > printed.map(|arg| arg.matches("$?").count()).sum()
        || source.contains("PIPESTATUS")
        || calls.iter().any(|call| call.is(&["exit", "return"]) && call.args.first().is_some_and(|it| it != "0"));
    let (mut is_reached, mut has_branched) = (true, false);
    let mut found = Vec::new();
    for (at, call) in calls.iter().enumerate() {
        is_reached &= has_branched || call.program != "exit";
        has_branched |= !call.is(&["echo", "printf", "set", "cd", "export", ".", "true", "dirname"]);
        let is_shrugged_off = calls.get(at + 1).is_some_and(|next| next.is(&["true", ":"]));
        let mut invocation = describe(call);
        call.step.folder.trim_start_matches("../").clone_into(&mut invocation.scope.directory);
        invocation.decides |= passes_on && !is_shrugged_off;
        invocation.is_reached = is_reached;
        found.push(invocation);
    }
    found
}

fn describe(call: &Call) -> Invocation {
    let is_interpreter = call.is(&["sh", "bash", "zsh", "node", "python", "ruby", "tsx"]);
    let script =
        call.operands().next().filter(|_| is_interpreter).map_or(&*call.program, trust_issues_model::paths::file_name);
    let mut invocation = Invocation {
        program: call.program.clone(),
        args: call.args.clone(),
        assignments: call.assignments.clone(),
        tool: script.to_owned(),
        recipe: None,
        kinds: Kinds::NONE,
        scope: Scope::default(),
        is_opaque: script.contains('.') || call.is(&["tox", "nox", "pre-commit", "prek", "lefthook"]),
        decides: call.step.decides,
        is_reached: true,
        call: call.clone(),
    };
    if let Role::Check(check) = role::of(call) {
        // `createdb shop_test` has the word in an argument, and checks nothing.
        let is_told = check.runner.is_some()
            || check.recipe.is_some()
            || Kinds::of_name(script) != Kinds::NONE
            || call.is(&["tox", "nox", "run-s", "run-p", "npm-run-all"])
            || call.operands().next().is_some_and(|verb| matches!(verb, "test" | "lint" | "typecheck"));
        let runner = check.runner.map(|runner| runner.name).filter(|name| !name.is_empty());
        invocation.tool = runner.or(check.recipe.as_deref()).unwrap_or(script).to_owned();
        invocation.kinds = if is_told { check.kinds } else { Kinds::NONE };
        invocation.is_opaque |= check.recipe.is_some();
        (invocation.recipe, invocation.scope) = (check.recipe, check.scope.with_members(call));
    }
    invocation
}
