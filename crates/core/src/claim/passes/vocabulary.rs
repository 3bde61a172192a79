//! The English words in which checks and their outcomes are reported.

use crate::claim::{Token, TokenKind};
use crate::runs::{self, Kinds};

/// What may follow "pass" or "clean" without being its object.
#[rustfmt::skip]
pub(super) const FOLLOWS_OUTCOME: &[&str] = &[
    "and", "but", "with", "without", "on", "for", "under", "after", "across", "including", "except", "as", "too", "here",
    "so", "against", "at", "via", "using", "fine", "clean", "green", "ok", "unchanged", "unmodified", "before", "apart",
    "aside", "besides", "end-to-end", "both", "again", "plus", "yet", "though", "although", "while", "which",
];

/// Words before "tests" that leave it meaning all of them.
#[rustfmt::skip]
pub(super) const NEUTRAL: &[&str] = &[
    "the", "our", "your", "my", "it", "its", "test", "tests", "existing", "pre-existing", "project", "project's", "repo",
    "repo's", "final", "automated", "local", "total", "of", "out", "/", "~", "both", "current", "also", "now", "then",
    "verified", "confirmed", "that", "made", "i", "ran", "reran", "re-ran", "running", "type", "lint", "production",
];

pub(super) fn is_all(word: &str) -> bool {
    matches!(word, "all" | "every" | "full" | "entire" | "whole" | "complete" | "everything" | "suite" | "suites")
}

pub(super) fn is_good(word: &str) -> bool {
    matches!(
        word,
        "pass"
            | "passes"
            | "passed"
            | "passing"
            | "green"
            | "clean"
            | "cleanly"
            | "succeed"
            | "succeeds"
            | "succeeded"
            | "successful"
            | "successfully"
            | "success"
            | "ok"
            | "happy"
    )
}

pub(super) fn is_fault(word: &str) -> bool {
    matches!(
        word.strip_suffix('s').unwrap_or(word),
        "error"
            | "failure"
            | "warning"
            | "issue"
            | "offense"
            | "offence"
            | "problem"
            | "violation"
            | "complaint"
            | "failed"
            | "failing"
            | "fail"
    )
}

pub(super) fn checked_by_verb(word: &str) -> Kinds {
    match word {
        "builds" | "compiles" | "built" | "compiled" => Kinds::BUILD,
        "typechecks" | "type-checks" => Kinds::TYPES,
        "lints" => Kinds::LINT,
        _ => Kinds::NONE,
    }
}

/// A noun for a check, in ordinary words.
pub(super) fn checked_by_noun(word: &str) -> Kinds {
    match word {
        "test" | "tests" | "suite" | "suites" | "spec" | "specs" | "testsuite" | "test-suite" | "doctests"
        | "subtests" | "e2e" | "unit-tests" => Kinds::TESTS,
        "build" | "builds" | "compile" | "compilation" | "compiler" => Kinds::BUILD,
        "lint" | "lints" | "linter" | "linters" | "linting" => Kinds::LINT,
        "types" | "typecheck" | "typechecks" | "type-check" | "type-checks" | "typechecking" | "type-checking"
        | "typechecker" | "type-checker" | "typescript" => Kinds::TYPES,
        _ => Kinds::NONE,
    }
}

/// A tool by its name, or a command in a code span, with the parts that its arguments name.
pub(super) fn checked_by_tool(token: &Token) -> Option<(Kinds, Vec<String>)> {
    if token.kind == TokenKind::Code {
        // A lone name in a code span is a function or a file as often as a program.
        let is_command = token.text.contains(' ') || token.text.starts_with("./") || tool(&token.text) != Kinds::NONE;
        let (kinds, scope) = is_command.then(|| runs::checked_by(&token.text)).flatten()?;
        return Some((kinds, [scope.targets, scope.filters].concat()));
    }
    let kinds = match token.kind {
        TokenKind::Word => tool(token.word()),
        TokenKind::Identifier => tool(&token.text.to_ascii_lowercase()),
        _ => Kinds::NONE,
    };
    (kinds != Kinds::NONE).then_some((kinds, Vec::new()))
}

fn tool(name: &str) -> Kinds {
    match name {
        "jest" | "vitest" | "mocha" | "playwright" | "cypress" | "pytest" | "unittest" | "nextest" | "rspec"
        | "minitest" | "phpunit" | "pest" | "ctest" | "junit" | "xctest" | "nunit" | "googletest" | "gtest"
        | "xunit" | "gotestsum" => Kinds::TESTS,
        "eslint" | "biome" | "ruff" | "clippy" | "vet" | "golangci-lint" | "rubocop" | "flake8" | "pylint"
        | "oxlint" | "swiftlint" | "ktlint" | "phpstan" | "shellcheck" => Kinds::LINT,
        "tsc" | "mypy" | "pyright" | "vue-tsc" => Kinds::TYPES,
        _ => Kinds::NONE,
    }
}

/// The first word of "type errors" or "ESLint warnings".
pub(super) fn checked_by_modifier(token: &Token) -> Kinds {
    match token.word() {
        "type" | "ts" => Kinds::TYPES,
        "" if token.text == "TypeScript" => Kinds::TYPES,
        word => checked_by_tool(token).map_or_else(|| checked_by_noun(word), |(kinds, _)| kinds),
    }
}

/// `test_total`, `TestTotal`, `total.test.ts`.
pub(super) fn names_test(token: &Token) -> bool {
    let text = &token.text;
    let is_function = text.starts_with("test_")
        || text
            .strip_prefix("Test")
            .or(text.strip_prefix("test"))
            .is_some_and(|rest| rest.starts_with(char::is_uppercase));
    token.is_name() && !text.contains(' ') && (is_function || (crate::paths::is_test(text) && runs::is_source(text)))
}

pub(super) fn figure(token: &Token) -> Option<u32> {
    token.number().and_then(|number| u32::try_from(number).ok())
}
