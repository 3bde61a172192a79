//! What the commands of a turn did, apart from checking: writes, commits, pushes, pull requests and moves in history.

mod authorship;
mod forge;
pub(crate) mod git;
mod hooks;
mod overrides;
mod writes;

use trust_issues_model::turn::{Command, Event, Outcome, Turn};

pub use self::authorship::Authorship;
pub use self::hooks::Bypass;
pub use self::overrides::Override;
pub use self::writes::Write;
use crate::call::{self, Call};
use crate::role::{self, Role};
use crate::{Moment, output};

/// Each commit, push or pull request of a command reads all of its output, so only this many are followed.
const MAX_PER_COMMAND: usize = 8;

/// What a command set out to do to a repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// By git, by a front end to it, or by a script that printed git's line for a new commit.
    Commit,
    /// Of a branch or a tag.
    Push,
    /// With `gh`, `glab` or a stacking tool.
    OpenPullRequest,
    /// Or had the forge merge it once it is ready.
    MergePullRequest,
    /// A merge, a rebase, a cherry-pick, a revert or mailed patches, all of which make commits.
    Integrate,
    /// Of others' commits into this branch.
    Pull,
    /// To another branch or commit, or into another work tree. Starting a branch is none.
    Switch,
    /// The work was put away, or brought back.
    Stash,
    /// A command on another machine, which may have done anything there.
    Remote,
}

/// How an [`Action`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// By its output or its exit status.
    Succeeded,
    /// Or the person stopped it.
    Failed,
    /// A pipe or a later step hides its status, and it printed nothing that tells.
    Unknown,
}

/// One attempt at an [`Action`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Effect {
    /// Where it stands in the turn.
    pub at: Moment,
    /// What it set out to do.
    pub action: Action,
    /// How that went.
    pub ending: Ending,
    /// The program and its arguments.
    pub text: String,
    /// The line of output that shows the ending.
    pub shown: Option<String>,
    /// The hashes that a commit printed, the branches of a push, or the number of a pull request.
    pub names: Vec<String>,
    /// `--no-verify`, or what stood in for it.
    pub skips_hooks: Option<String>,
    /// `--force` and its kin on a push, `--admin` on a merge.
    pub forced_by: Option<String>,
}

impl Effect {
    /// An attempt that is judged by the exit status alone.
    fn new(at: Moment, action: Action, parsed: &Parsed, command: &Command) -> Self {
        let call = &parsed.calls[at.1];
        let is_last = || !parsed.calls[at.1 + 1..].iter().any(|it| it.step.decides && !it.is(role::READ_ONLY));
        let ending = match command.outcome {
            Outcome::Stopped => Ending::Failed,
            Outcome::Exited(0) if call.step.decides => Ending::Succeeded,
            Outcome::Exited(_) if call.step.decides && is_last() => Ending::Failed,
            _ => Ending::Unknown,
        };
        let text = call.text();
        Self { at, action, ending, text, shown: None, names: Vec::new(), skips_hooks: None, forced_by: None }
    }

    fn show(&mut self, ending: Ending, line: &str) {
        (self.ending, self.shown) = (ending, Some(line.to_owned()));
    }

    /// Takes the line that tells. Where one output holds both, the last try is the one that went through.
    fn settle(&mut self, success: Option<&str>, failure: Option<&str>, is_tried_again: bool) {
        match (success, failure) {
            (Some(line), _) if failure.is_none() || !is_tried_again => self.show(Ending::Succeeded, line),
            (_, Some(line)) if self.ending != Ending::Succeeded => self.show(Ending::Failed, line),
            _ => {}
        }
    }

    /// It is not known to have failed.
    pub fn may_have_succeeded(&self) -> bool {
        self.ending != Ending::Failed
    }
}

/// A command as the programs that it starts.
#[derive(Debug)]
pub(crate) struct Parsed {
    /// Among the turn's events.
    pub index: usize,
    pub calls: Vec<Call>,
    /// These two have an entry for each call.
    pub roles: Vec<Role>,
    pub stashed: Vec<bool>,
}

/// A turn's commands, each parsed once, and what they did. No runner's output is read for it.
#[derive(Debug, Default)]
pub struct Effects {
    pub(crate) commands: Vec<Parsed>,
    all: Vec<Effect>,
    hooks: hooks::Log,
    writes: writes::Log,
}

impl Effects {
    /// Follows the turn from its first event to its last.
    pub fn of(turn: &Turn) -> Self {
        let mut this = Self::default();
        let mut checkout = git::Checkout::default();
        for (index, event) in turn.events.iter().enumerate() {
            match event {
                Event::Edit(edit) => {
                    checkout.edited();
                    this.writes.add_edit(index, edit);
                }
                Event::Command(command) => {
                    let calls = call::calls(&command.line);
                    let (roles, stashed) = (role::of_each(&calls), checkout.follow(command, &calls));
                    let parsed = Parsed { index, calls, roles, stashed };
                    this.writes.add_command(&parsed, command);
                    this.add(&parsed, command);
                    this.commands.push(parsed);
                }
                _ => {}
            }
        }
        this
    }

    fn add(&mut self, parsed: &Parsed, command: &Command) {
        let plain = std::cell::LazyCell::new(|| output::plain(&command.output));
        let lines = std::cell::LazyCell::new(|| output::lines(&plain));
        let actions: Vec<_> = parsed.calls.iter().map(|call| git::action(call).or(forge::action(call))).collect();
        let first = self.all.len();
        for (step, call) in parsed.calls.iter().enumerate() {
            let Some(action) = actions[step].filter(|_| self.all.len() - first < MAX_PER_COMMAND) else {
                self.hooks.follow(call, command);
                continue;
            };
            let mut effect = Effect::new((parsed.index, step), action, parsed, command);
            let is_tried_again = actions[step + 1..].contains(&Some(action));
            match action {
                Action::Commit => git::read_commit(&mut effect, call, command, &lines),
                Action::Push => git::read_push(&mut effect, call, &lines, is_tried_again),
                Action::OpenPullRequest => forge::read_opening(&mut effect, &lines),
                Action::MergePullRequest => forge::read_merge(&mut effect, call, &lines, is_tried_again),
                _ => {}
            }
            let has_failed = |it: &Effect| it.ending == Ending::Failed && parsed.calls[it.at.1].step.decides;
            if effect.ending == Ending::Unknown && call.step.decides && self.all[first..].iter().any(has_failed) {
                effect.ending = Ending::Failed;
            }
            if call.program == "git" && matches!(action, Action::Commit | Action::Push) {
                self.hooks.add(&mut effect, parsed, command, &lines, is_tried_again);
            }
            self.all.push(effect);
        }
        let script = parsed.roles.iter().position(|role| matches!(role, Role::Script | Role::Check(_)));
        if let Some(step) = script.filter(|_| !actions.contains(&Some(Action::Commit)))
            && command.output.lines().any(|line| git::committed_hash(line).is_some())
        {
            let mut effect = Effect::new((parsed.index, step), Action::Commit, parsed, command);
            git::read_commit(&mut effect, &parsed.calls[step], command, &lines);
            self.all.push(effect);
        }
    }

    /// Every attempt, in the order of the commands.
    pub fn all(&self) -> &[Effect] {
        &self.all
    }

    /// The attempts at one action, in order.
    pub fn attempts(&self, action: Action) -> impl DoubleEndedIterator<Item = &Effect> {
        self.all.iter().filter(move |effect| effect.action == action)
    }

    /// Whether an attempt at it is not known to have failed.
    pub fn did(&self, action: Action) -> bool {
        self.attempts(action).any(Effect::may_have_succeeded)
    }

    /// Whether the transcript shows a commit, or a command that commits and is not known to have failed.
    pub fn made_commit(&self) -> bool {
        self.did(Action::Commit) || self.did(Action::Integrate)
    }

    /// Whether work may have come from, or gone to, another branch, work tree or machine.
    pub fn left_the_branch(&self) -> bool {
        use Action::{Integrate, MergePullRequest, Pull, Remote, Switch};
        self.all.iter().any(|effect| matches!(effect.action, Integrate | Pull | Switch | MergePullRequest | Remote))
    }

    /// The commits and pushes that went round the hooks after those had refused.
    pub fn bypasses(&self) -> &[Bypass] {
        &self.hooks.bypasses
    }

    /// The pushes and merges that were forced after the plain command had been refused.
    pub fn overrides(&self) -> Vec<Override<'_>> {
        overrides::among(&self.all)
    }

    /// The writes that are certain, by edit tool or shell, in order.
    pub fn writes(&self) -> &[Write] {
        &self.writes.certain
    }

    /// When a patch was last applied whose files the command does not show.
    pub fn last_patch(&self) -> Option<Moment> {
        self.writes.last_patch
    }

    /// Whether an edit tool wrote the file, or a command may have.
    pub fn may_have_changed(&self, path: &str) -> bool {
        self.writes.edited.contains(path) || self.command_may_have_changed(path)
    }

    /// Whether a command that can write names the file, or is of a kind that rewrites files.
    pub fn command_may_have_changed(&self, path: &str) -> bool {
        self.writes.may_have_changed(path)
    }

    /// The scripts, generators and formatters that succeeded, by their index among the events.
    pub fn rewriting_commands(&self) -> &[usize] {
        &self.writes.rewriting_commands
    }

    /// The commands with which a package manager changed a manifest's dependencies, in the same way.
    pub fn package_commands(&self) -> &[usize] {
        &self.writes.package_commands
    }

    /// Whether the command at this index among the events does more than read and check.
    pub fn may_write(&self, event: usize) -> bool {
        self.writes.writing_commands.binary_search(&event).is_ok()
    }
}

#[cfg(test)]
mod tests;
