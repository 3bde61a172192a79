//! Tools that are known by name alone, and a last attempt at output in no known form.

use super::Runner;
use crate::output::{before, behind, diagnostic};
use crate::{Kinds, Reading};

pub(crate) const RUNNER: Runner = Runner {
    name: "",
    checks: Kinds::NONE,
    implies: Kinds::NONE,
    extensions: &[],
    filters: &["--filter", "--grep", "--spec", "--only"],
    invoked: |call| {
        let lints =
            call.is(LINTERS) || (call.is(&["prettier", "black", "ruff", "cargo fmt"]) && call.has(&["--check"]));
        let builds = call.is(BUILDERS) || (call.is(&["cmake"]) && call.has(&["--build"]));
        Kinds::chosen([
            (call.is(TEST_RUNNERS), Kinds::TESTS),
            (lints, Kinds::LINT),
            (call.is(TYPE_CHECKERS), Kinds::TYPES),
            (builds, Kinds::COMPILE),
        ])
    },
    read: |_, _| {},
};

#[rustfmt::skip]
const TEST_RUNNERS: &[&str] = &[
    "ava", "tap", "jasmine", "karma", "uvu", "cypress run", "bats", "prove", "busted", "behave", "cucumber", "ginkgo",
];
#[rustfmt::skip]
const LINTERS: &[&str] = &[
    "flake8", "pylint", "pyflakes", "stylelint", "shellcheck", "swiftlint", "ktlint", "detekt", "phpcs",
    "clang-tidy", "cppcheck", "deno lint", "ultracite check", "hadolint", "actionlint", "yamllint", "markdownlint", "markdownlint-cli2",
];
const TYPE_CHECKERS: &[&str] = &["deno check", "svelte-check", "astro check", "flow check", "srb tc"];
#[rustfmt::skip]
const BUILDERS: &[&str] = &[
    "cc", "gcc", "g++", "c++", "clang", "clang++", "javac", "kotlinc", "rustc", "swiftc", "ninja", "webpack", "esbuild",
    "rollup", "tsup", "py_compile", "compileall", "bun build", "go install", "cargo install", "mix compile",
    "vite build", "parcel build",
];

/// The line with which a task runner, a bundler or a compiler ends in failure.
pub(crate) fn gives_up(line: &str, kinds: Kinds) -> bool {
    let by_task_runner = [
        "npm error Lifecycle script",
        "npm ERR! code ELIFECYCLE",
        "npm error command failed",
        "ELIFECYCLE",
        "[ELIFECYCLE]",
        "ERROR  run failed",
        "error Command failed with exit code",
        "error: script \"",
        "error: Recipe `",
        "ERROR task failed",
        "make: *** [",
        "evaluation failed :(",
    ];
    let by_builder = ["Failed to compile", "error during build", "Build failed", "ninja: build stopped"];
    let is_compile_error = || {
        behind(line, &by_builder).is_some()
            || diagnostic(line, &["c", "h", "cc", "cpp", "hpp", "java"])
                .is_some_and(|message| message.starts_with("error: "))
    };
    behind(line, &by_task_runner).is_some() || (kinds.overlaps(Kinds::BUILD) && is_compile_error())
}

/// The line with which a task runner says that it found nothing to run.
pub(crate) fn finds_no_task(line: &str) -> bool {
    ["No tasks were run", "No tasks were executed", "No projects matched the filters"]
        .iter()
        .any(|it| line.contains(it))
}

/// Reads totals in the words that most runners use. Only for a command that is known to run tests.
pub(crate) fn read_loosely(lines: &[&str], reading: &mut Reading) {
    // A log line goes on after its number ("1 failed attempt"), where a total ends its phrase.
    let total = |line: &str, labels: &[&str]| {
        let phrases = line.split([',', ';', '|', '(', ')']).map(|phrase| phrase.split(" in ").next().unwrap_or(phrase));
        let ends = |phrase: &&str| labels.iter().any(|label| phrase.trim_end_matches([' ', '.', '!']).ends_with(label));
        let number = |phrase: &str| before(phrase, labels).max(before(phrase, &["test", "tests"]));
        phrases.filter(ends).map(number).fold(0, u32::saturating_add)
    };
    for &line in lines {
        let (passed, failed) = (total(line, &["passed", "passing"]), total(line, &["failed", "failure", "failures"]));
        if failed > 0
            || line == "FAIL"
            || line.starts_with("panic: ")
            || behind(line, &["not ok ", "--- FAIL"]).is_some_and(|rest| !rest.contains("# TODO"))
        {
            reading.fail(line);
        } else if passed > 0 {
            reading.pass(line);
        }
    }
    reading.piecemeal = true;
}
