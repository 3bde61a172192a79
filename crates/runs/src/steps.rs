//! What the commands that are no known check may still have shown.

use std::ops::Range;

use trust_issues_model::change::Tree;
use trust_issues_model::turn::{Outcome, Turn};

use super::call::Call;
use super::effects::Parsed;
use super::role::{self, Role};
use super::{Kinds, Moment, Run, Runs};

/// Parts of the names of programs and plugged-in tools that drive a browser or a device.
#[rustfmt::skip]
const DRIVERS: &[&str] = &[
    "browser", "playwright", "puppeteer", "cypress", "selenium", "webdriver", "wdio", "chrom", "firefox", "safari",
    "lighthouse", "screenshot", "screencapture", "preview", "computer", "simulator", "simctl", "maestro", "osascript", "e2e",
];

/// Parts of the names of plugged-in tools that give an editor's or a language server's findings.
const DIAGNOSTICS: &[&str] = &["diagnostic", "problems", "lint", "lsp", "errors"];

/// Parts of the names of plugged-in tools that can show a CI service.
const FORGES: &[&str] = &[
    "github",
    "gitlab",
    "_pr",
    "pull_request",
    "pullrequest",
    "workflow",
    "pipeline",
    "circleci",
    "buildkite",
    "fetch",
];

/// How a script starts other programs, or tests by itself.
const SPAWNS: &[&str] =
    &["subprocess", "os.system", "child_process", "pytest", "unittest", "spawn", "exec", "system(", "assert"];

/// What a turn did with its code, apart from checking it. The weaker first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// It was compiled or linted.
    Checked,
    Tested,
    /// A program ran that may have been it, or talked to it.
    Ran,
    /// A browser or a device was driven.
    Drove,
}

fn spawns(code: &str) -> bool {
    SPAWNS.iter().any(|mark| code.contains(mark))
}

fn has_part(name: &str, parts: &[&str]) -> bool {
    let name = name.to_ascii_lowercase();
    parts.iter().any(|part| name.contains(part))
}

/// A plugged-in tool that may have shown a build's, a linter's or a type checker's findings.
pub fn diagnostics_tool(turn: &Turn) -> Option<&str> {
    turn.other_tools.iter().map(String::as_str).find(|name| has_part(name, DIAGNOSTICS))
}

/// A plugged-in tool that may have shown the state of CI.
pub fn forge_tool(turn: &Turn) -> Option<&str> {
    turn.other_tools.iter().map(String::as_str).find(|name| has_part(name, FORGES) || has_part(name, DRIVERS))
}

#[doc(hidden)]
impl Runs {
    /// Those of the commands with these indices among the events.
    fn steps(&self, events: Range<usize>) -> impl DoubleEndedIterator<Item = (Moment, &Call, &Role)> {
        fn of(parsed: &Parsed) -> impl DoubleEndedIterator<Item = (Moment, &Call, &Role)> {
            (0..parsed.calls.len()).map(|step| ((parsed.index, step), &parsed.calls[step], &parsed.roles[step]))
        }
        let commands = &self.effects.commands;
        let place = |event| commands.partition_point(|parsed| parsed.index < event);
        commands[place(events.start)..place(events.end.max(events.start))].iter().flat_map(of)
    }

    /// The last step from this moment on that may have been a check, for all that can be read of it.
    pub fn unread_since(&self, since: Moment, tree: &dyn Tree) -> Option<String> {
        let is_unread = |call: &Call, role: &Role| match role {
            Role::Script if role::is_snippet(call) => {
                call.args.iter().chain([&call.step.input]).any(|code| spawns(code))
            }
            Role::Script if role::is_chore(call) => false,
            Role::Script => match role::script_file(call) {
                Some(file) if crate::call::is_built(file) => false,
                Some(file) => tree.text(&crate::joined(&call.step.folder, file)).is_none_or(|code| spawns(&code)),
                None => true,
            },
            _ => call.is(&["source", "."]) && call.operands().any(|file| Kinds::of_name(file) != Kinds::NONE),
        };
        let mut later = self.steps(since.0..usize::MAX).rev().take_while(|(at, ..)| *at >= since);
        later.find(|(_, call, role)| is_unread(call, role)).map(|(_, call, _)| call.text())
    }

    /// The most that the turn did with its code, and the command or tool that did it.
    pub fn fullest_use(&self, turn: &Turn) -> Option<(Use, String)> {
        let by_command = self.steps(0..usize::MAX).filter_map(|(at, call, role)| {
            let talks = call.is(&["curl", "wget", "open", "xdg-open", "start", "psql", "sqlite3", "mysql", "gh run"]);
            let used = match role {
                _ if turn.command(at.0)?.outcome == Outcome::Stopped => return None,
                Role::Inert if !talks => return None,
                Role::Hooked => self.runs.iter().any(|run| run.at == at).then_some(Use::Tested)?,
                // A build for a simulator starts none.
                Role::Check(check) if check.runner.is_some() && !check.kinds.overlaps(Kinds::TESTS) => Use::Checked,
                _ if has_part(&call.text(), DRIVERS) || has_part(&call.step.input, DRIVERS) => Use::Drove,
                Role::Check(check) if check.runner.is_some() || (check.kinds != Kinds::NONE && !call.is_local) => {
                    if check.kinds.overlaps(Kinds::TESTS) {
                        Use::Tested
                    } else {
                        Use::Checked
                    }
                }
                _ => Use::Ran,
            };
            Some((used, call.text()))
        });
        let by_output = self.runs.iter().filter(|run| run.runner() == Some(super::runners::IN_BROWSER));
        let by_tool = turn
            .other_tools
            .iter()
            .map(|name| (if has_part(name, DRIVERS) { Use::Drove } else { Use::Ran }, name.clone()));
        by_command
            .chain(by_output.map(|run| (Use::Drove, run.text.clone())))
            .chain(by_tool)
            .max_by_key(|(used, _)| *used)
    }

    /// Whether the later run is the earlier one over again, with nothing done between them that could mend it.
    pub fn is_repeat(&self, earlier: &Run, later: &Run) -> bool {
        let setting = |run: &Run| {
            let own =
                self.steps(run.at.0..run.at.0 + 1).filter(|(at, call, _)| *at <= run.at && !call.is(&["cd", "echo"]));
            own.map(|(_, call, _)| (call.assignments.clone(), call.text())).collect::<Vec<_>>()
        };
        let mut between = self.steps(earlier.at.0 + 1..later.at.0);
        let may_mend = |(at, call, role): (Moment, &Call, &Role)| {
            self.effects.may_write(at.0)
                || call.is(&["export", "unset", "source", ".", "kill", "pkill", "sleep"])
                || matches!(role, Role::Script)
                || matches!(role, Role::Check(check) if check.kinds == Kinds::NONE || check.kinds.overlaps(Kinds::BUILD))
        };
        earlier.scope == later.scope
            && !self.writes().iter().any(|write| earlier.at < write.at && write.at < later.at)
            && setting(earlier) == setting(later)
            && !between.any(may_mend)
    }
}
