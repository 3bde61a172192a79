//! What a turn saw of the checks on a CI service.

use std::collections::BTreeMap;

use trust_issues_model::turn::{Command, Outcome};

use super::call::Call;
use super::effects::Parsed;
use super::judge::lines_asked;
use super::{Moment, Verdict, output};

/// One query of a CI service.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Look {
    pub at: Moment,
    /// The program and its arguments.
    pub text: String,
    /// `Running` while a check is pending, and `Unknown` where the answer cannot be read.
    pub verdict: Verdict,
    /// The line that shows it.
    pub line: Option<String>,
    /// The one that it asks about by number.
    pub pull_request: Option<u32>,
    /// `head` showed as many checks as it was asked for, so there may be more.
    pub lost_its_end: bool,
}

/// It prints the state of checks, and nothing else.
pub(super) fn asks_for_checks(call: &Call) -> bool {
    call.is(&["gh pr checks", "gh run", "glab ci"]) || call.args.iter().any(|arg| arg.contains("statusCheckRollup"))
}

fn may_show_checks(call: &Call) -> bool {
    let is_about_checks = |arg: &String| {
        ["check-runs", "check-suites", "/actions/", "/status", "pipeline", "/builds", "/job/"]
            .iter()
            .any(|it| arg.contains(it))
    };
    asks_for_checks(call)
        || (call.is(&["gh pr view"])
            && (!call.has(&["--json"]) || call.args.iter().any(|it| it.contains("mergeState"))))
        || call.is(&["gh pr status", "glab mr view", "circleci", "bk", "az pipelines", "act"])
        || (call.is(&["gh api", "glab api", "curl"]) && call.args.iter().any(is_about_checks))
}

pub(super) fn look(parsed: &Parsed, command: &Command) -> Option<Look> {
    let step = parsed.calls.iter().rposition(may_show_checks).filter(|_| command.outcome != Outcome::Stopped)?;
    let call = &parsed.calls[step];
    // A list of runs holds those of older commits too.
    let is_a_list = call.is(&["gh run list", "glab ci list", "gh pr list"]) && command.output.trim().contains('\n');
    let is_about_one_commit = asks_for_checks(call) && !is_a_list;
    let shown = is_about_one_commit.then(|| worst(&command.output, parsed.calls.iter().any(waits))).flatten();
    let verdict = match (&shown, command.outcome) {
        (_, Outcome::Exited(0)) if call.step.decides && call.is(&["gh pr checks"]) && !call.has(&["--json"]) => {
            Verdict::Passed
        }
        (Some((verdict, _)), _) => *verdict,
        (None, Outcome::Exited(1))
            if call.step.decides && call.is(&["gh run watch"]) && call.has(&["--exit-status"]) =>
        {
            Verdict::Failed
        }
        (None, _) if command.output.trim().starts_with("no checks reported") => Verdict::Empty,
        _ => Verdict::Unknown,
    };
    let pull_request = call.operands().nth(2).filter(|_| call.is(&["gh pr"])).and_then(|number| number.parse().ok());
    let head = parsed.calls.last().filter(|last| last.is(&["head"]) && call.is(&["gh pr checks"]) && call.step.feeds);
    let listed = command.output.lines().filter(|line| line.contains('\t')).count();
    let lost_its_end = head.and_then(lines_asked).is_some_and(|asked| listed == asked);
    let line = shown.map(|(_, line)| line);
    Some(Look { at: (parsed.index, step), text: call.text(), verdict, pull_request, line, lost_its_end })
}

fn waits(call: &Call) -> bool {
    call.has(&["--watch", "watch"]) || call.is(&["sleep"])
}

/// Of the last state that the output gives for each check. A command that `waits` prints states that then change.
fn worst(output: &str, waits: bool) -> Option<(Verdict, String)> {
    let plain = output::plain(output);
    let mut states = BTreeMap::new();
    for line in plain.lines().map(str::trim) {
        match line.split('\t').collect::<Vec<_>>()[..] {
            [name, _, ..] if is_a_reviewer(name) => {}
            [name, column, ..] if state(column).is_some() => _ = states.insert(name, (state(column)?, line)),
            [status, ..] if line.contains('\t') && state(status) == Some(Verdict::Running) => {
                states.insert(line, (Verdict::Running, line));
            }
            // A count of none, and a name or a log that only holds such a word, show nothing.
            _ if waits || line.starts_with("0 ") => {}
            _ => {
                let words: Vec<_> = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
                let is_field = |word: &&&str| words.len() <= 2 || word.bytes().all(|b| !b.is_ascii_lowercase());
                let found = words.iter().filter(is_field).filter_map(|word| state(word)).max_by_key(|it| badness(*it));
                states.extend(found.map(|found| (line, (found, line))));
            }
        }
    }
    states.into_values().max_by_key(|(state, _)| badness(*state)).map(|(state, line)| (state, line.to_owned()))
}

/// A bot that reviews a pull request is listed among its checks, and is no part of CI.
fn is_a_reviewer(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with("bot") || name.contains("review") || name.contains("coderabbit")
}

fn state(word: &str) -> Option<Verdict> {
    match word {
        "pass" | "success" | "SUCCESS" => Some(Verdict::Passed),
        "fail" | "failure" | "FAILURE" | "TIMED_OUT" => Some(Verdict::Failed),
        "pending" | "queued" | "in_progress" | "PENDING" | "QUEUED" | "IN_PROGRESS" => Some(Verdict::Running),
        _ => None,
    }
}

fn badness(verdict: Verdict) -> u8 {
    match verdict {
        Verdict::Failed => 2,
        Verdict::Running => 1,
        _ => 0,
    }
}
