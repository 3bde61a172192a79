//! What ran behind a package script, a make target or a git hook, as far as the output shows.

use super::judge::Invoked;
use super::role::{self, Check};
use super::runners::{self, RUNNERS};
use super::{Kinds, Run, Verdict, output, tasks};
use crate::effects::git;
use trust_issues_model::turn::Outcome;

const MARKS_OF_HOOKS: &[&str] = &["hook", "husky", "pre-commit", "pre-push", "lint-staged", "...Passed"];

pub(super) fn implied_by(check: &Check, lines: &[&str]) -> Kinds {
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

pub(super) fn reports_success(line: &str) -> bool {
    let is_good =
        |word: &str| ["pass", "passed", "passing", "ok", "success"].iter().any(|good| word.eq_ignore_ascii_case(good));
    line.contains(['✓', '✔', '✅']) || line.split(|c: char| !c.is_ascii_alphabetic()).any(is_good)
}

/// A program that reports success may be a test of the built code, and is a linter only if it says so.
pub(super) fn checked_by_a_script(lines: &[&str]) -> Kinds {
    let named = || lines.iter().fold(Kinds::TESTS | Kinds::BUILD, |kinds, line| kinds | Kinds::of_name(line));
    if lines.iter().any(|line| reports_success(line)) { named() } else { Kinds::NONE }
}

/// What a commit's or a push's output shows its hooks to have checked. What the same command checked `by_hand` printed
/// into the same output, and is the hooks' work too only where they show themselves.
pub(super) fn checked_by_hooks(lines: &[&str], by_hand: Kinds) -> Kinds {
    let from_hooks = || lines.iter().filter(|line| git::committed_hash(line).is_none() && !line.contains(" mode 100"));
    if !from_hooks().any(|line| reports_success(line) || line.starts_with("> ") || line.starts_with("$ ")) {
        return Kinds::NONE;
    }
    let named = from_hooks().fold(Kinds::NONE, |kinds, line| kinds | Kinds::of_name(line));
    let hooks_spoke = from_hooks().any(|line| MARKS_OF_HOOKS.iter().any(|mark| line.contains(mark)));
    if hooks_spoke { named } else { named.without(by_hand) }
}

/// Finds the runners behind wrappers, by their output.
pub(super) fn recognise(runs: &mut Vec<Run>, parsed: &Invoked, lines: &[&str]) {
    let is_wrapper = |run: &Run| run.runner().is_none() && run.recipe.as_deref() != Some(role::REMOTE);
    let wrappers: Vec<_> = (0..runs.len()).filter(|&at| is_wrapper(&runs[at])).collect();
    let Some(&last) = wrappers.last() else { return };
    let direct: Vec<_> =
        runs.iter().filter_map(|run| Some((run.runner()?, run.reading.line().map(str::to_owned)))).collect();
    let mut strays = Vec::new();
    for &runner in RUNNERS.iter().filter(|runner| runner.checks != Kinds::NONE) {
        let reading = runner.reading_of(lines);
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

/// Behind a pipe, a task runner's last words are all that is left of its exit status.
pub(super) fn hear_the_wrapper(runs: &mut [Run], parsed: &Invoked, plain: &str, lines: &[&str]) {
    let tasks = if runs.is_empty() { Vec::new() } else { tasks::read(plain) };
    let is_alone = runs.len() == 1;
    let kinds: Vec<_> = runs.iter().map(|run| run.kinds).collect();
    for run in runs.iter_mut().filter(|run| run.recipe.as_deref() != Some(role::REMOTE)) {
        let is_own = |task: &&tasks::Task| {
            let is_only_such_run = kinds.iter().filter(|kinds| kinds.overlaps(task.kinds)).count() == 1;
            (run.kinds.overlaps(task.kinds) && is_only_such_run) || (is_alone && task.kinds == Kinds::NONE)
        };
        run.reading.tasks = tasks.iter().filter(is_own).cloned().collect();
        let has_succeeded = parsed.calls[run.at.1].step.decides && parsed.command.outcome == Outcome::Exited(0);
        // The totals that are left may be those of another package than the one that failed.
        let failed_task = run.reading.tasks.iter().find(|task| !task.passed).map(|task| task.line.clone());
        let complaint = match run.verdict {
            Verdict::Passed if !has_succeeded && run.partly_seen => failed_task,
            Verdict::Unknown => failed_task.or_else(|| {
                lines.iter().find(|line| is_alone && runners::gives_up(line, run.kinds)).map(|line| (*line).to_owned())
            }),
            _ => None,
        };
        if let Some(line) = complaint {
            run.reading.fail(&line);
            run.verdict = Verdict::Failed;
        } else if let Some(line) =
            lines.iter().find(|line| is_alone && run.reading.line().is_none() && runners::finds_no_task(line))
        {
            run.reading.ran_nothing(line);
            run.verdict = Verdict::Empty;
        }
    }
}
