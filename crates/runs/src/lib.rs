//! The runs of tests, builds, linters and type checkers in a turn.
//!
//! `shell` and `call` turn a command into the programs that it starts, `role` says what each is for, `runners` read
//! the output, and `judge` joins that with the exit status into [`Run`]s. [`Effects`] are all else that they did, and
//! [`Packages`] tells which parts of a repository a run left out.
//!
//! This crate is internal: it may change in any release. Programs use `trust-issues-core`.

mod abort;
mod aim;
mod call;
mod coverage;
mod effects;
mod environment;
mod judge;
mod logs;
mod names;
mod output;
mod packages;
mod places;
mod prefixes;
mod reading;
mod remote;
mod replay;
mod role;
mod run;
mod runners;
mod scope;
mod script;
mod shell;
mod steps;
mod tasks;
mod wrappers;

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

pub use self::abort::{Abort, Progress};
pub use self::aim::widening_options;
pub use self::coverage::{Share, coverage};
pub use self::effects::{Action, Authorship, Bypass, Effect, Effects, Ending, Override, Write};
pub use self::environment::environment_fault;
pub use self::names::{file_of, own_name};
pub use self::output::lines as output_lines;
pub use self::packages::{Packages, ancestors, is_file_of_tests};
pub use self::places::places;
pub use self::reading::{Counts, Reading};
pub use self::remote::Look;
pub use self::replay::replayed;
pub use self::run::{Moment, Run, Verdict};
pub use self::scope::Scope;
pub use self::script::{Invocation, invocations};
pub use self::shell::folder::join as joined;
pub use self::steps::{Use, diagnostics_tool, forge_tool};
pub use self::tasks::Task;
pub use trust_issues_model::Kinds;
use trust_issues_model::limits::Deadline;
use trust_issues_model::turn::Turn;

#[derive(Clone, Debug, Default)]
pub struct Runs {
    runs: Vec<Run>,
    /// Every name under which a source file may hold a test that failed.
    failing: HashSet<String>,
    effects: Arc<Effects>,
}

impl Runs {
    /// `test_commands` are a project's own ways to run its tests.
    pub fn of(turn: &Turn, test_commands: &[String]) -> Self {
        Self::beside(Arc::new(Effects::of(turn)), turn, test_commands, Deadline::default())
    }

    /// For a turn whose commands have been parsed already. Those that the deadline cuts off are left out.
    #[doc(hidden)]
    pub fn beside(effects: Arc<Effects>, turn: &Turn, test_commands: &[String], deadline: Deadline) -> Self {
        let own: Vec<_> = test_commands.iter().filter_map(|command| call::calls(command).pop()).collect();
        let mut this = Self { effects, ..Self::default() };
        for effects::Parsed { index, calls, roles, stashed } in
            this.effects.commands.iter().take_while(|_| !deadline.has_passed())
        {
            let Some(command) = turn.command(*index) else { continue };
            let own_roles: Vec<_> = calls.iter().map(|call| role::as_own(call, &own)).collect();
            let roles = own_roles.iter().zip(roles).map(|(own, role)| own.as_ref().unwrap_or(role)).collect();
            judge::add(&mut this.runs, &judge::Invoked { index: *index, command, calls, roles, stashed });
        }
        let failed = this.runs.iter().filter(|run| run.verdict == Verdict::Failed && !deadline.has_passed());
        this.failing = failed.flat_map(|run| &run.reading.failing).flat_map(|test| names::spellings(test)).collect();
        this
    }

    /// With each folder that a command gave as an absolute path made relative to this root of the repository.
    #[doc(hidden)]
    pub fn within(mut self, root: &Path) -> Self {
        let root = shell::folder::join("", &root.to_string_lossy());
        for directory in self.runs.iter_mut().map(|run| &mut run.scope.directory) {
            if let Some(rest) = directory.strip_prefix(&root).filter(|rest| rest.is_empty() || rest.starts_with('/')) {
                *directory = rest.trim_start_matches('/').to_owned();
            }
        }
        self
    }

    /// Each query of a CI service, in order. `turn` is the one that these are the runs of.
    #[doc(hidden)]
    pub fn looks_at_ci(&self, turn: &Turn) -> Vec<Look> {
        self.effects.commands.iter().filter_map(|parsed| remote::look(parsed, turn.command(parsed.index)?)).collect()
    }

    /// In the order in which they were started.
    pub fn all(&self) -> &[Run] {
        &self.runs
    }

    /// What else the commands did.
    #[doc(hidden)]
    pub fn effects(&self) -> &Effects {
        &self.effects
    }

    /// Whether a run showed this test failing, by its name or title as its source file has it.
    pub fn showed_failing(&self, test: &str) -> bool {
        self.failing.contains(&names::plain(test))
    }

    /// Whether the transcript shows a commit, or a command that commits and is not known to have failed.
    pub fn made_commit(&self) -> bool {
        self.effects.made_commit()
    }

    /// The commits and pushes that went round the hooks after those had refused.
    pub fn bypasses(&self) -> &[Bypass] {
        self.effects.bypasses()
    }

    /// Whether an edit tool wrote it, or a command that can write names it or is of a kind that rewrites files.
    pub fn may_have_changed(&self, path: &str) -> bool {
        self.effects.may_have_changed(path)
    }

    /// When a patch was last applied whose files the command does not show.
    pub fn last_patch(&self) -> Option<Moment> {
        self.effects.last_patch()
    }

    /// The writes that are certain, by edit tool or shell, in order.
    pub fn writes(&self) -> &[Write] {
        self.effects.writes()
    }
}

/// Whether some runner loads files like this one.
pub fn is_source(path: &str) -> bool {
    runners::is_source(trust_issues_model::paths::extension(path))
}

/// What a command would check, if it is known: `cargo clippy -- -D warnings`, `npm run test:unit`, `RSpec`.
pub fn checked_by(command: &str) -> Option<(Kinds, Scope)> {
    let checks = call::calls(command).into_iter().filter_map(|call| match role::of(&call) {
        role::Role::Check(check) if check.kinds != Kinds::NONE => Some((check.kinds, check.scope)),
        _ => None,
    });
    checks.reduce(|(kinds, scope), (more, _)| (kinds | more, scope))
}

/// Whether a command is named as those are that run all of a project's checks: `make check`, `just ci`.
pub fn is_gate(command: &str) -> bool {
    call::calls(command)
        .iter()
        .any(|call| matches!(role::of(call), role::Role::Check(_)) && role::sounds_like_a_check(call))
}

#[cfg(test)]
mod tests;
