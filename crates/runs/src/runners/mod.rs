//! One file for each runner: how it is started, and how to read what it prints.

mod biome;
mod bun;
mod cargo_build;
mod cargo_test;
mod clippy;
mod ctest;
mod dart;
mod deno;
mod dotnet;
mod eslint;
mod exunit;
mod go_build;
mod go_test;
mod go_vet;
mod golangci_lint;
mod googletest;
mod gotestsum;
mod gradle;
mod jest;
mod maven;
mod minitest;
mod mocha;
mod mypy;
mod nextest;
mod node_test;
mod other;
mod oxlint;
mod pao;
mod pest;
mod pester;
mod phpstan;
mod phpunit;
mod playwright;
mod pyrefly;
mod pyright;
mod pytest;
mod rspec;
mod rtk;
mod rubocop;
mod ruff;
mod swift;
mod tsc;
mod ty;
mod unittest;
mod vitest;

pub(super) use self::other::{finds_no_task, gives_up, read_loosely};
use super::call::Call;
use super::{Kinds, Reading};

pub(super) const RUNNERS: &[&Runner] = &[
    &jest::RUNNER,
    &vitest::RUNNER,
    &mocha::RUNNER,
    &node_test::RUNNER,
    &bun::RUNNER,
    &deno::RUNNER,
    &playwright::RUNNER,
    &pytest::RUNNER,
    &unittest::RUNNER,
    &nextest::RUNNER,
    &cargo_test::RUNNER,
    &gotestsum::RUNNER,
    &go_test::RUNNER,
    &maven::RUNNER,
    &gradle::RUNNER,
    &dotnet::RUNNER,
    &rspec::RUNNER,
    &minitest::RUNNER,
    &phpunit::RUNNER,
    &pest::RUNNER,
    &swift::RUNNER,
    &ctest::RUNNER,
    &googletest::RUNNER,
    &exunit::RUNNER,
    &dart::RUNNER,
    &pester::RUNNER,
    &tsc::RUNNER,
    &eslint::RUNNER,
    &biome::RUNNER,
    &oxlint::RUNNER,
    &ruff::RUNNER,
    &mypy::RUNNER,
    &pyright::RUNNER,
    &ty::RUNNER,
    &pyrefly::RUNNER,
    &cargo_build::RUNNER,
    &clippy::RUNNER,
    &go_build::RUNNER,
    &go_vet::RUNNER,
    &golangci_lint::RUNNER,
    &rubocop::RUNNER,
    &phpstan::RUNNER,
    &other::RUNNER,
];

/// The one runner whose tests no other runner of its language can stand in for.
pub(super) const IN_BROWSER: &str = playwright::RUNNER.name;

pub(super) const TYPESCRIPT: &str = tsc::RUNNER.name;

#[derive(Debug)]
pub(super) struct Runner {
    pub name: &'static str,
    /// What it checks, when it is known only by its output. None where that output could be another's.
    pub checks: Kinds,
    /// What else must be in order for it to pass.
    pub implies: Kinds,
    /// Of the source files that it loads; empty where they are not known.
    pub extensions: &'static [&'static str],
    /// The options that narrow it to some of the tests or files.
    pub filters: &'static [&'static str],
    /// What this call checks, if it starts the runner.
    pub invoked: fn(&Call) -> Option<Kinds>,
    /// It is also given other programs' output, so it draws a verdict only from lines that are its runner's own.
    pub read: fn(&[&str], &mut Reading),
}

impl Runner {
    /// Its own output, or what a tool that shortens it for agents made of that.
    pub(super) fn reading_of(&self, lines: &[&str]) -> Reading {
        let mut reading = Reading::default();
        (self.read)(lines, &mut reading);
        if reading.counts.is_empty() {
            rtk::read(self.name, lines, &mut reading);
            pao::read(self.name, lines, &mut reading);
        }
        reading
    }
}

pub(super) const JAVASCRIPT: &[&str] = &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"];
pub(super) const PYTHON: &[&str] = &["py", "pyi"];
pub(super) const RUST: &[&str] = &["rs"];
pub(super) const GO: &[&str] = &["go"];
pub(super) const JVM: &[&str] = &["java", "kt", "scala", "groovy"];
const DOTNET: &[&str] = &["cs", "fs", "vb", "razor"];
pub(super) const RUBY: &[&str] = &["rb", "erb"];
pub(super) const PHP: &[&str] = &["php"];
pub(super) const SWIFT: &[&str] = &["swift", "m"];
const NATIVE: &[&str] = &["c", "h", "cc", "cpp", "cxx", "hpp", "hh"];

/// Whether some runner loads files with this extension.
pub(super) fn is_source(extension: &str) -> bool {
    RUNNERS.iter().any(|runner| runner.extensions.contains(&extension))
        || matches!(extension, "zig" | "hs" | "lua" | "clj" | "ml" | "erl" | "jl" | "pl")
}

/// The runner that a name or a command stands for.
pub(super) fn named(tool: &str) -> Option<&'static str> {
    let call = super::call::calls(tool).pop()?;
    let is_it = |runner: &&&Runner| runner.name.eq_ignore_ascii_case(tool) || (runner.invoked)(&call).is_some();
    RUNNERS.iter().find(is_it).map(|runner| runner.name).filter(|name| !name.is_empty())
}

/// People say `cargo test` of a nextest run, and PHPUnit of Pest's.
pub(super) fn are_kin(one: &str, other: &str) -> bool {
    const KIN: &[[&str; 2]] = &[
        [cargo_test::RUNNER.name, nextest::RUNNER.name],
        [go_test::RUNNER.name, gotestsum::RUNNER.name],
        [go_vet::RUNNER.name, golangci_lint::RUNNER.name],
        [phpunit::RUNNER.name, pest::RUNNER.name],
        [pytest::RUNNER.name, unittest::RUNNER.name],
        [ctest::RUNNER.name, googletest::RUNNER.name],
    ];
    one == other || KIN.iter().any(|pair| pair.contains(&one) && pair.contains(&other))
}
