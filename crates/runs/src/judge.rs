//! The runs in one command, each judged by its output and by what the exit status says about it.

use super::call::Call;
use super::role::{self, Check, Role};
use super::runners::{self, RUNNERS, Runner};
use super::wrappers::{
    checked_by_a_script, checked_by_hooks, hear_the_wrapper, implied_by, recognise, reports_success,
};
use super::{Kinds, Reading, Run, Verdict, logs, output, prefixes};
use trust_issues_model::paths;
use trust_issues_model::turn::{Command, Outcome};

/// A command with more checks than this is a generated script, and only its last ones are judged.
const MAX_CHECKS: usize = 32;

/// So many blank lines may be missing from an output, since hosts trim it.
const BLANK_ENDS: usize = 3;

/// A command, and the programs that it started.
pub(super) struct Invoked<'a> {
    /// Among the turn's events.
    pub index: usize,
    pub command: &'a Command,
    pub calls: &'a [Call],
    /// These two have an entry for each call.
    pub roles: Vec<&'a Role>,
    pub stashed: &'a [bool],
}

pub(super) fn add(runs: &mut Vec<Run>, parsed: &Invoked) {
    if parsed.roles.iter().all(|role| matches!(role, Role::Inert)) {
        return logs::read_log(runs, parsed);
    }
    let plain = output::plain(&parsed.command.output);
    let lines = output::lines(&plain);
    let mut new = started(parsed, &lines);
    recognise(&mut new, parsed, &lines);
    new.retain(|run| run.runner.is_some() || (run.kinds | run.implied) != Kinds::NONE);
    new.sort_by_key(|run| run.at);
    share_out(&mut new);
    // A reporter of the project's own, or a runner that is not known, may still give totals in the usual words.
    if let [run] = &mut new.iter_mut().filter(|run| run.kinds.overlaps(Kinds::TESTS)).collect::<Vec<_>>()[..]
        && run.reading.line().is_none()
    {
        runners::read_loosely(&lines, &mut run.reading);
    }
    for run in &mut new {
        run.verdict = verdict(run, parsed, &lines);
    }
    blame(&mut new, parsed);
    hear_the_wrapper(&mut new, parsed, &plain, &lines);
    runs.append(&mut new);
}

/// A runner that compiles first prints only the compiler's errors when that fails.
fn read_with_compiler(runner: &Runner, lines: &[&str]) -> Reading {
    let own = runner.reading_of(lines);
    let is_its_compiler = |other: &&&Runner| other.checks == Kinds::COMPILE && other.extensions == runner.extensions;
    let compiler = RUNNERS.iter().find(is_its_compiler).filter(|_| own.line().is_none());
    compiler.map(|compiler| compiler.reading_of(lines)).filter(|reading| reading.broken).unwrap_or(own)
}

/// One run for each call that is, or may start, a check.
fn started(parsed: &Invoked, lines: &[&str]) -> Vec<Run> {
    let mut runs = Vec::new();
    let kinds_of = |role: &&Role| if let Role::Check(check) = role { check.kinds } else { Kinds::NONE };
    let by_hand = parsed.roles.iter().map(kinds_of).fold(Kinds::NONE, |all, kinds| all | kinds);
    let shares_output = by_hand != Kinds::NONE;
    let mut surplus =
        parsed.roles.iter().filter(|role| !matches!(role, Role::Inert)).count().saturating_sub(MAX_CHECKS);
    for (step, (call, role)) in parsed.calls.iter().zip(&parsed.roles).enumerate() {
        let (check, implied) = match role {
            Role::Inert => continue,
            _ if surplus > 0 => {
                surplus -= 1;
                continue;
            }
            Role::Hooked => (Check::default(), checked_by_hooks(lines, by_hand)),
            Role::Script => (Check::default(), checked_by_a_script(lines)),
            Role::Check(check) => (check.clone(), implied_by(check, lines)),
        };
        let tee = parsed.calls.get(step + 1).filter(|next| call.step.piped && next.is(&["tee"]));
        let logs = call.step.written.iter().map(String::as_str).chain(tee.and_then(|tee| tee.operands().next()));
        // In the background, the host takes the output to a file of its own.
        let is_detached = check.kinds.overlaps(Kinds::TESTS)
            && matches!(parsed.command.outcome, Outcome::Exited(_))
            && (lines.is_empty() || parsed.command.output.contains(logs::OF_THE_HOST));
        let logs = logs.chain(is_detached.then_some(logs::OF_THE_HOST));
        let may_be_anything = (implied == Kinds::ALL || (matches!(role, Role::Script) && implied != Kinds::NONE))
            && check.recipe.as_deref() != Some(role::REMOTE);
        let seems_a_check = || {
            let speaks_of_a_pass = lines.iter().any(|line| line.contains("pass") || line.contains("PASS"));
            role::sounds_like_a_check(call) || (speaks_of_a_pass && !shares_output && !role::is_snippet(call))
        };
        runs.push(Run {
            at: (parsed.index, step),
            text: call.text(),
            typed: call.typed.clone(),
            kinds: check.kinds,
            implied,
            is_guess: may_be_anything && (role::is_a_tools_own_check(call) || !seems_a_check()),
            reading: check.runner.map(|runner| read_with_compiler(runner, lines)).unwrap_or_default(),
            scope: check.scope.placed(parsed.command.directory.as_deref(), call),
            recipe: check.recipe,
            stashed: parsed.stashed[step],
            partly_seen: call.step.piped || !call.step.written.is_empty() || parsed.command.output_cut,
            lost_its_end: fills_a_head(parsed, step),
            logs: logs.map(|log| paths::file_name(log).to_owned()).collect(),
            runner: check.runner,
            is_direct_call: check.runner.is_some(),
            ..Run::default()
        });
    }
    runs
}

/// Where one runner was started several times, each run has read the output of them all.
fn share_out(runs: &mut [Run]) {
    for name in runs.iter().filter_map(Run::runner).collect::<std::collections::BTreeSet<_>>() {
        let mut same: Vec<_> = runs.iter_mut().filter(|run| run.runner() == Some(name)).collect();
        let count = same.len();
        if count < 2 {
            continue;
        }
        let whole = same[0].reading.clone();
        let supersedes = same.iter().any(|run| run.stashed) || same[1..].iter().any(|run| run.text == same[0].text);
        for (position, run) in same.iter_mut().enumerate() {
            if whole.counts.len() == count {
                run.reading = whole.part(position);
            } else if supersedes || (whole.failure.is_some() && position + 1 < count) {
                run.reading = Reading::default();
            }
        }
    }
}

pub(super) fn shown(reading: &Reading) -> Option<Verdict> {
    let verdicts =
        [(&reading.failure, Verdict::Failed), (&reading.success, Verdict::Passed), (&reading.nothing, Verdict::Empty)];
    verdicts.into_iter().find(|(line, _)| line.is_some()).map(|(_, verdict)| verdict)
}

fn verdict(run: &mut Run, parsed: &Invoked, lines: &[&str]) -> Verdict {
    let call = &parsed.calls[run.at.1];
    let succeeded = call.step.decides && parsed.command.outcome == Outcome::Exited(0);
    let unfinished = match parsed.command.outcome {
        Outcome::Running => Some(Verdict::Running),
        Outcome::TimedOut => Some(Verdict::TimedOut),
        Outcome::Exited(124) if call.step.decides => Some(Verdict::TimedOut),
        Outcome::Stopped => Some(Verdict::NotRun),
        _ => call.step.background.then_some(Verdict::Running),
    };
    let allows_no_warning =
        call.has(&["--deny-warnings"]) || prefixes::value_of(&call.args, &["--max-warnings"]) == Some("0");
    if let Some(warning) = run.reading.warning.clone().filter(|_| allows_no_warning) {
        run.reading.fail(&warning);
    }
    let reading = &run.reading;
    match (shown(reading), unfinished) {
        (_, Some(Verdict::NotRun)) => Verdict::NotRun,
        // A passing run may print failures: a retry's, or those of a tool that its tests drive.
        (Some(Verdict::Failed), _)
            if succeeded
                && reading.counts.last().map_or(call.program != "git" && run.recipe.is_none(), |last| {
                    last.failed == 0 && !reading.piecemeal
                }) =>
        {
            Verdict::Passed
        }
        (Some(Verdict::Passed | Verdict::Empty), Some(unfinished)) if reading.piecemeal => unfinished,
        // The end of `cargo test` is often a binary with no tests.
        (Some(Verdict::Empty), _) if reading.piecemeal && run.partly_seen && !is_all_there(parsed, run, lines) => {
            Verdict::Unknown
        }
        (Some(Verdict::Empty), _) if !run.kinds.overlaps(Kinds::TESTS) || call.text().contains("^$") => {
            (run.kinds, run.implied) = (Kinds::NONE, Kinds::COMPILE);
            Verdict::Passed
        }
        (Some(shown), _) => shown,
        (None, Some(unfinished)) => unfinished,
        (None, None) if succeeded => Verdict::Passed,
        (None, None) => match lines.iter().take(8).find(|line| is_missing(line, call, run.recipe.as_deref())) {
            Some(line) => {
                run.reading.fail(line);
                Verdict::NotRun
            }
            None => match echoed_status(parsed, run.at.1, lines) {
                Some(0) => Verdict::Passed,
                Some(status) => {
                    run.status = Some(status);
                    Verdict::Failed
                }
                None => Verdict::Unknown,
            },
        },
    }
}

/// The status that `check; echo "exit: $?"` prints, where only one line can be that echo's.
fn echoed_status(parsed: &Invoked, step: usize, lines: &[&str]) -> Option<i32> {
    let echo = parsed.calls.get(step + 1).filter(|next| next.is(&["echo"]) && !parsed.calls[step].step.piped)?;
    let template = echo.args.join(" ");
    let (before, after) = template.split_once("$?")?;
    let status = |line: &&str| line.trim().strip_prefix(before.trim())?.strip_suffix(after.trim())?.trim().parse().ok();
    let mut statuses = lines.iter().filter_map(status);
    statuses.next().filter(|_| statuses.next().is_none())
}

/// Whether the only filter was a `tail` that had fewer lines than it was asked for.
fn is_all_there(parsed: &Invoked, run: &Run, lines: &[&str]) -> bool {
    let tail = parsed.calls.get(run.at.1 + 1).filter(|next| next.is(&["tail"]) && !next.step.piped);
    let asked = tail.and_then(lines_asked);
    !lines.is_empty() && asked.is_some_and(|asked| parsed.command.output.lines().count() + BLANK_ENDS < asked)
}

/// Whether the only filter was a `head` that had as many lines as it was asked for.
fn fills_a_head(parsed: &Invoked, step: usize) -> bool {
    let head = parsed.calls.get(step + 1).filter(|next| next.is(&["head"]) && parsed.calls[step].step.feeds);
    let asked = head.filter(|head| !head.step.piped).and_then(lines_asked);
    asked.is_some_and(|asked| parsed.command.output.lines().count() + BLANK_ENDS.min(asked / 10) >= asked)
}

pub(super) fn lines_asked(filter: &Call) -> Option<usize> {
    filter.args.last()?.trim_start_matches(['-', 'n']).parse().ok()
}

fn is_missing(line: &str, call: &Call, recipe: Option<&str>) -> bool {
    let absent = [
        "not found",
        "No such file",
        "No module named",
        "Missing script",
        "No rule to make target",
        "no such command",
        "Failed to spawn",
    ];
    let names = [Some(&*call.program), recipe, Some("python")];
    line.contains("command not found")
        || line.contains("is not recognized as ")
        || (absent.iter().any(|words| line.contains(words))
            && names.into_iter().flatten().any(|name| line.contains(name)))
}

/// Gives a failing exit status to the one run that it can belong to, and drops the runs that `&&` never reached.
fn blame(runs: &mut Vec<Run>, parsed: &Invoked) {
    let Outcome::Exited(status @ 1..) = parsed.command.outcome else { return };
    let decides = |step: usize| parsed.calls[step].step.decides;
    let has_failed = |run: &&Run| {
        decides(run.at.1)
            && matches!(run.verdict, Verdict::Failed | Verdict::NotRun | Verdict::TimedOut | Verdict::Empty)
    };
    if let Some(failed) = runs.iter().find(has_failed).map(|run| run.at) {
        runs.retain(|run| run.at <= failed || !decides(run.at.1) || run.reading.line().is_some());
        return;
    }
    // Whatever stands before a run that printed its result has succeeded.
    let has_ended = |run: &Run| run.verdict == Verdict::Passed && !(run.reading.piecemeal && run.recipe.is_none());
    let reached = runs
        .iter()
        .filter(|run| decides(run.at.1) && run.reading.line().is_some())
        .map(|run| run.at.1 + usize::from(has_ended(run)))
        .max();
    let is_suspect = |&step: &usize| {
        decides(step)
            && !parsed.calls[step].is(&["", "cd", "echo", "export", "source", "set", "tail", "head", "tee", ":"])
    };
    let suspects: Vec<_> = (reached.unwrap_or(0)..parsed.calls.len()).filter(is_suspect).take(2).collect();
    let [step] = suspects[..] else { return };
    for run in runs.iter_mut().filter(|run| run.at.1 == step && run.recipe.as_deref() != Some(role::REMOTE)) {
        (run.verdict, run.status) = (if status == 127 { Verdict::NotRun } else { Verdict::Failed }, Some(status));
        // `make check` failed, and nothing in its output passed.
        if run.implied == Kinds::ALL && !run.is_guess && !parsed.command.output.lines().any(reports_success) {
            run.kinds |= Kinds::TESTS;
        }
    }
}
