//! The runs in one command, each judged by its output and by what the exit status says about it.

use super::call::Call;
use super::role::{self, Check, Role};
use super::runners::{self, RUNNERS, Runner};
use super::{Kinds, Reading, Run, Scope, Verdict, git, output};
use crate::paths;
use crate::turn::{Command, Outcome};

/// A command with more checks than this is a generated script, and only its last ones are judged.
const MAX_CHECKS: usize = 32;
/// How many runs back the owner of a log file is looked for.
const LOG_REACH: usize = 16;

pub(super) struct Parsed<'a> {
    /// Among the turn's events.
    pub index: usize,
    pub command: &'a Command,
    pub calls: Vec<Call>,
    /// These two have an entry for each call.
    pub roles: Vec<Role>,
    pub stashed: Vec<bool>,
}

pub(super) fn add(runs: &mut Vec<Run>, parsed: &Parsed) {
    if parsed.roles.iter().all(|role| matches!(role, Role::Inert)) {
        return read_log(runs, parsed);
    }
    let plain = output::plain(&parsed.command.output);
    let lines = output::lines(&plain);
    let mut new = started(parsed, &lines);
    recognise(&mut new, parsed, &lines);
    new.retain(|run| run.runner.is_some() || (run.kinds | run.implied) != Kinds::NONE);
    new.sort_by_key(|run| run.at);
    share_out(&mut new);
// A reporter of the project's own, or a runner that is not known, may still give totals in the usual words.
if let [run] = &mut new.iter_mut().filter(|run| run.kinds.overlaps(Kinds::TESTS)).collect::<Vec<_>>()[..] && run.reading.line().is_none() {
runners::read_loosely(&lines, &mut run.reading);
}
    for run in &mut new {
        run.verdict = verdict(run, parsed, &lines);
    }
    blame(&mut new, parsed);
    hear_the_wrapper(&mut new, &lines);
    runs.append(&mut new);
}

fn read(runner: &Runner, lines: &[&str]) -> Reading {
    let mut reading = Reading::default();
    (runner.read)(lines, &mut reading);
    reading
}

/// A runner that compiles first prints only the compiler's errors when that fails.
fn read_with_compiler(runner: &Runner, lines: &[&str]) -> Reading {
    let own = read(runner, lines);
    let is_its_compiler = |other: &&&Runner| other.checks == Kinds::COMPILE && other.extensions == runner.extensions;
    let compiler = RUNNERS.iter().find(is_its_compiler).filter(|_| own.line().is_none());
    compiler.map(|compiler| read(compiler, lines)).filter(|reading| reading.broken).unwrap_or(own)
}

/// One run for each call that is, or may start, a check.
fn started(parsed: &Parsed, lines: &[&str]) -> Vec<Run> {
    let mut runs = Vec::new();
    let mut directory = String::new();
    let mut surplus =
        parsed.roles.iter().filter(|role| !matches!(role, Role::Inert)).count().saturating_sub(MAX_CHECKS);
    for (step, (call, role)) in parsed.calls.iter().zip(&parsed.roles).enumerate() {
        Scope::follow(&mut directory, call);
        let (check, implied) = match role {
            Role::Inert => continue,
            _ if surplus > 0 => {
                surplus -= 1;
                continue;
            }
            Role::Hooked => (Check::default(), checked_by_hooks(lines)),
            Role::Script => (
                Check::default(),
                if lines.iter().any(|line| reports_success(line)) { Kinds::ALL } else { Kinds::NONE },
            ),
            Role::Check(check) => (check.clone(), implied_by(check, lines)),
        };
        let tee = parsed.calls.get(step + 1).filter(|next| call.step.piped && next.is(&["tee"]));
        let logs = call.step.written.iter().map(String::as_str).chain(tee.and_then(|tee| tee.operands().next()));
        runs.push(Run {
            at: (parsed.index, step),
            text: call.text(),
            kinds: check.kinds,
            implied,
            is_guess: implied == Kinds::ALL
                && !role::sounds_like_a_check(call)
                && check.recipe.as_deref() != Some(role::REMOTE)
                && !lines.iter().any(|line| line.contains("pass") || line.contains("PASS")),
            reading: check.runner.map(|runner| read_with_compiler(runner, lines)).unwrap_or_default(),
            scope: Scope { directory: directory.clone(), ..check.scope },
            recipe: check.recipe,
            stashed: parsed.stashed[step],
            partly_seen: call.step.piped || !call.step.written.is_empty() || parsed.command.output_cut,
            logs: logs.map(|log| paths::file_name(log).to_owned()).collect(),
            runner: check.runner,
            ..Run::default()
        });
    }
    runs
}

fn implied_by(check: &Check, lines: &[&str]) -> Kinds {
    match check.runner {
        Some(runner) => runner.implies,
        None if check.kinds == Kinds::NONE => Kinds::ALL,
        None => {
            // Package managers echo the script that they run.
            let echoed = lines
                .iter()
                .take(12)
                .filter_map(|line| output::behind(line, &["> ", "$ "]))
                .filter_map(super::checked_by);
            let compiles = if check.kinds.overlaps(Kinds::COMPILE) { Kinds::COMPILE } else { Kinds::NONE };
            echoed.fold(compiles, |all, (kinds, _)| all | kinds)
        }
    }
}

fn reports_success(line: &str) -> bool {
    let is_good =
        |word: &str| ["pass", "passed", "passing", "ok", "success"].iter().any(|good| word.eq_ignore_ascii_case(good));
    line.contains(['✓', '✔', '✅']) || line.split(|c: char| !c.is_ascii_alphabetic()).any(is_good)
}

/// What a commit's or a push's output shows its hooks to have checked.
fn checked_by_hooks(lines: &[&str]) -> Kinds {
    let from_hooks = || lines.iter().filter(|line| !git::is_commit_line(line) && !line.contains(" mode 100"));
    if !from_hooks().any(|line| reports_success(line) || line.starts_with("> ") || line.starts_with("$ ")) {
        return Kinds::NONE;
    }
    from_hooks().fold(Kinds::NONE, |kinds, line| kinds | Kinds::of_name(line))
}

/// Finds the runners behind wrappers, by their output.
fn recognise(runs: &mut Vec<Run>, parsed: &Parsed, lines: &[&str]) {
    let is_wrapper = |run: &Run| run.runner().is_none() && run.recipe.as_deref() != Some(role::REMOTE);
    let wrappers: Vec<_> = (0..runs.len()).filter(|&at| is_wrapper(&runs[at])).collect();
    let Some(&last) = wrappers.last() else { return };
    let direct: Vec<_> =
        runs.iter().filter_map(|run| Some((run.runner()?, run.reading.line().map(str::to_owned)))).collect();
    let mut strays = Vec::new();
    for &runner in RUNNERS.iter().filter(|runner| runner.checks != Kinds::NONE) {
        let reading = read(runner, lines);
        let Some(line) = reading.line() else { continue };
        if direct.iter().any(|(name, shown)| *name == runner.name || shown.as_deref() == Some(line)) {
            continue;
        }
        // nextest and gotestsum repeat what the runner under them printed for a failure.
        let repeats = |run: &Run| {
            run.runner().is_some_and(|name| runners::are_kin(name, runner.name)) && run.reading.failure.is_some()
        };
        if reading.failure.is_some() && runs.iter().any(repeats) {
            continue;
        }
        let mut is_placed = false;
        for &at in &wrappers {
            let run = &mut runs[at];
            if run.runner().is_none() && run.kinds.each().count() == 1 && run.kinds.overlaps(runner.checks) {
                (run.runner, run.reading, is_placed) = (Some(runner), reading.clone(), true);
                run.implied |= runner.implies;
            }
        }
        if !is_placed {
            strays.push((runner, reading));
        }
    }
    for (runner, reading) in strays {
        let owner = wrappers
            .iter()
            .copied()
            .filter(|&at| runs[at].runner().is_none() && runs[at].kinds.each().count() != 1)
            .min_by_key(|&at| runs[at].runner.is_some())
            .unwrap_or(last);
        let owner = &mut runs[owner];
        let is_narrow = owner.kinds.each().count() == 1 && owner.runner().is_none();
        // Compiler errors under `make lint` or `npm run build` are that target's failure, whoever prints them.
        if is_narrow && reading.counts.is_empty() && reading.failure.is_some() {
            owner.reading = reading;
            continue;
        }
        let mut run =
            Run { kinds: runner.checks, implied: runner.implies, reading, runner: Some(runner), ..owner.clone() };
        if is_narrow && run.reading.counts.is_empty() {
            (run.kinds, run.implied) = (Kinds::NONE, runner.checks | runner.implies);
        }
        run.is_guess = false;
        for &at in &wrappers {
            let wrapper = &mut runs[at];
            if wrapper.runner().is_none() {
                (wrapper.kinds, wrapper.implied) =
                    (wrapper.kinds.without(run.kinds), wrapper.implied.without(run.kinds));
            }
        }
        runs.push(run);
    }
    
    for run in runs.iter_mut().filter(|run| run.kinds == Kinds::TESTS && run.runner().is_none()) {
        
        // Tests in an unknown language may have been compiled first.
        if !parsed.calls[run.at.1].is(&["npm", "pnpm", "yarn", "bun", "python", "node"]) {
            run.implied |= Kinds::COMPILE;
        }
    }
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

fn shown(reading: &Reading) -> Option<Verdict> {
    let verdicts =
        [(&reading.failure, Verdict::Failed), (&reading.success, Verdict::Passed), (&reading.nothing, Verdict::Empty)];
    verdicts.into_iter().find(|(line, _)| line.is_some()).map(|(_, verdict)| verdict)
}

fn verdict(run: &mut Run, parsed: &Parsed, lines: &[&str]) -> Verdict {
    let call = &parsed.calls[run.at.1];
    let succeeded = call.step.decides && parsed.command.outcome == Outcome::Exited(0);
    let unfinished = match parsed.command.outcome {
        Outcome::Running => Some(Verdict::Running),
        Outcome::TimedOut => Some(Verdict::TimedOut),
        Outcome::Exited(124) if call.step.decides => Some(Verdict::TimedOut),
        Outcome::Stopped => Some(Verdict::NotRun),
        _ => call.step.background.then_some(Verdict::Running),
    };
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
            None => Verdict::Unknown,
        },
    }
}

/// Whether the only filter was a `tail` that had fewer lines than it was asked for.
fn is_all_there(parsed: &Parsed, run: &Run, lines: &[&str]) -> bool {
    let tail = parsed.calls.get(run.at.1 + 1).filter(|next| next.is(&["tail"]) && !next.step.piped);
    let asked = tail.and_then(|tail| tail.args.last()?.trim_start_matches(['-', 'n']).parse::<usize>().ok());
    !lines.is_empty() && asked.is_some_and(|asked| parsed.command.output.lines().count() + 3 < asked)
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
        || (absent.iter().any(|words| line.contains(words))
            && names.into_iter().flatten().any(|name| line.contains(name)))
}

/// Gives a failing exit status to the one run that it can belong to, and drops the runs that `&&` never reached.
fn blame(runs: &mut Vec<Run>, parsed: &Parsed) {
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
        decides(step) && !parsed.calls[step].is(&["", "cd", "echo", "export", "source", "set", "tail", "head", "tee"])
    };
    let suspects: Vec<_> = (reached.unwrap_or(0)..parsed.calls.len()).filter(is_suspect).take(2).collect();
    let [step] = suspects[..] else { return };
    for run in runs.iter_mut().filter(|run| run.at.1 == step && run.recipe.as_deref() != Some(role::REMOTE)) {
        (run.verdict, run.status) = (if status == 127 { Verdict::NotRun } else { Verdict::Failed }, Some(status));
    }
}

/// Behind a pipe, a task runner's last words are all that is left of its exit status.
fn hear_the_wrapper(runs: &mut [Run], lines: &[&str]) {
    let [run] = runs else { return };
    let complaint = lines.iter().find(|line| runners::gives_up(line, run.kinds));
    if let Some(line) =
        complaint.filter(|_| run.verdict == Verdict::Unknown && run.recipe.as_deref() != Some(role::REMOTE))
    {
        run.reading.fail(line);
        run.verdict = Verdict::Failed;
    }
}

/// A run whose output went to a file, or into the background, is judged when a later command shows that output.
fn read_log(runs: &mut [Run], parsed: &Parsed) {
    let line = &parsed.command.line;
    let is_its_log = |run: &&mut Run| match run.verdict {
        Verdict::Running if run.logs.is_empty() => line.contains(".output") || line.contains("nohup.out"),
        Verdict::Running | Verdict::Unknown | Verdict::TimedOut => {
            run.logs.iter().any(|log| line.contains(log.as_str()))
        }
        _ => false,
    };
    let Some(run) = runs.iter_mut().rev().take(LOG_REACH).find(is_its_log) else { return };
    let plain = output::plain(&parsed.command.output);
    let lines = output::lines(&plain);
    let candidates = RUNNERS
        .iter()
        .filter(|runner| run.runner().map_or(runner.checks.overlaps(run.kinds), |name| name == runner.name));
    match candidates
        .map(|&runner| (runner, read(runner, &lines)))
        .find(|(_, reading)| reading.failure.is_some() || reading.success.is_some())
    {
        Some((runner, reading)) => {
            run.verdict = shown(&reading).unwrap_or_default();
            (run.runner, run.reading, run.partly_seen) = (Some(runner), reading, true);
        }
        // Where the end of its output would not be known for what it is, it may have ended.
        None if run.runner().is_none() || !run.kinds.overlaps(Kinds::TESTS) || line.contains("grep") => {
            run.verdict = Verdict::Unknown
        }
        None => {}
    }
}
