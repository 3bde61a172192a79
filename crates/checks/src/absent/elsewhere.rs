//! Work that is real although the change does not hold it: an earlier turn's, or done outside the repository.

use std::rc::Rc;

use trust_issues_model::paths;
use trust_issues_model::turn::{Command, Event, Outcome, Turn};
use trust_issues_runs::{Action, Effects};

use super::Inquiry;
use super::lines::fold;
use super::names::is_suffix;
use crate::Context;

/// A summary seldom recalls work from further back, and reading is slow.
const EARLIER_TURNS: usize = 200;

pub(super) fn earlier_turns(context: &Context) -> impl Iterator<Item = Rc<Turn>> {
    (0..EARLIER_TURNS).map_while(|back| context.earlier?.get(back))
}

#[derive(Default)]
pub(super) struct Elsewhere {
    /// Edited before this turn, or in it but out of git's sight.
    paths: Vec<String>,
    /// Folded: what those edits wrote and took out, earlier commands that write, and work that was reported earlier.
    text: String,
    /// The turn merged, rebased or worked on another branch, or part of an earlier one cannot be seen.
    pub(super) is_unclear: bool,
    /// What earlier turns did to the repository's history.
    actions: Vec<Action>,
}

impl Elsewhere {
    pub(super) fn of(context: &Context) -> Self {
        let mut elsewhere = Self { paths: context.settled.to_vec(), ..Self::default() };
        for text in context.settled.iter().filter_map(|path| context.tree.text(path)) {
            elsewhere.text.push_str(&text);
        }
        if let Some(turn) = context.turn {
            let is_unseen =
                |path: &str| paths::is_outside(path) || context.tree.is_ignored(path) || is_lost(context, path);
            elsewhere.add_edits(turn, is_unseen);
            elsewhere.is_unclear = context.runs().effects().left_the_branch();
        }
        for turn in earlier_turns(context) {
            let effects = Effects::of(&turn);
            elsewhere.add_edits(&turn, |_| true);
            elsewhere.is_unclear |= turn.has_gaps;
            elsewhere.text.extend(writing(&turn, &effects).flat_map(|(_, command)| [&command.line, "\n"]));
            elsewhere.actions.extend(effects.all().iter().filter(|it| it.may_have_succeeded()).map(|it| it.action));
            let message = trust_issues_core::claim::read(turn.final_message.as_deref().unwrap_or_default());
            let mut reported: Vec<_> = message.deeds.iter().map(|deed| deed.sentence).collect();
            reported.dedup();
            elsewhere.text.extend(reported.into_iter().flat_map(|at| [&message.sentences[at].text, "\n"]));
        }
        elsewhere.text = fold(&elsewhere.text);
        elsewhere
    }

    fn add_edits(&mut self, turn: &Turn, counts: impl Fn(&str) -> bool) {
        for edit in turn.edits().filter(|edit| counts(&edit.path)) {
            self.paths.push(edit.path.clone());
            self.text.extend([&edit.path, "\n"]);
            self.text.extend(edit.replaced.iter().flat_map(|(old, new)| [old, "\n", new, "\n"]));
        }
    }

    pub(super) fn has_file(&self, path: &str) -> bool {
        self.paths.iter().any(|edited| is_suffix(edited, path) || is_suffix(path, edited))
            || self.has_name(paths::file_name(path))
    }

    pub(super) fn has_name(&self, name: &str) -> bool {
        self.text.contains(&fold(name))
    }

    pub(super) fn has_tests(&self) -> bool {
        self.paths.iter().any(|path| paths::is_test(path)) || self.has_name("#[test]")
    }

    pub(super) fn has_edits(&self) -> bool {
        !self.paths.is_empty() || self.did(Action::Commit)
    }

    pub(super) fn did(&self, action: Action) -> bool {
        self.actions.contains(&action)
    }
}

/// The turn's one edit of this file is not in the change, and nothing in the turn undid it: somebody else left it out.
fn is_lost(context: &Context, path: &str) -> bool {
    let runs = context.runs();
    let is_undone = runs.writes().iter().any(|write| write.restores) || runs.effects().did(Action::Stash);
    let edits = runs.writes().iter().filter(|write| write.path == path).take(2).count();
    edits == 1 && !is_undone && !context.files.is_empty() && context.files.iter().all(|file| file.path != path)
}

/// The commands that do more than read and check, each with its index among the events.
pub(super) fn writing<'a>(
    turn: &'a Turn,
    effects: &'a Effects,
) -> impl DoubleEndedIterator<Item = (usize, &'a Command)> {
    turn.events.iter().enumerate().filter_map(|(index, event)| match event {
        Event::Command(command) if effects.may_write(index) => Some((index, command)),
        _ => None,
    })
}

pub(super) fn has_failed(command: &Command) -> bool {
    matches!(command.outcome, Outcome::Exited(1..) | Outcome::Stopped)
}

impl Inquiry<'_> {
    /// A command of this turn that may have written something by this name, or nothing if a step cannot be seen.
    pub(super) fn command_that_names(&self, name: &str) -> Option<String> {
        let turn = self.turn?;
        let mut commands = writing(turn, self.runs().effects()).map(|(_, command)| command);
        let command = commands.find(|command| !has_failed(command) && command.line.contains(name));
        command.map(|command| command.line.clone()).or(turn.has_gaps.then(String::new))
    }

    /// As [`Self::command_that_names`], for a file that exists: a script or a formatter, which may name it in its output.
    pub(super) fn tool_that_names(&self, path: &str) -> Option<String> {
        let (turn, effects, name) = (self.turn?, self.runs().effects(), paths::file_name(path));
        let is_by_hand = effects.writes().iter().any(|write| paths::file_name(&write.path) == name);
        let mut tools = effects.rewriting_commands().iter().filter_map(|&index| turn.command(index));
        let tool =
            tools.find(|it| !is_by_hand && !has_failed(it) && (it.line.contains(name) || it.output.contains(name)));
        tool.map(|command| command.line.clone()).or((turn.has_gaps && !turn.events.is_empty()).then(String::new))
    }

    /// A command of this turn that had a package manager enter a dependency in its manifest, or take one out.
    pub(super) fn package_command(&self, is_meant: impl Fn(&str) -> bool) -> Option<String> {
        let mut commands =
            self.runs().effects().package_commands().iter().filter_map(|&index| self.turn?.command(index));
        commands.find(|command| is_meant(&command.line)).map(|command| command.line.clone())
    }
}
