//! The packages of a repository, and which of them a run left out. Whatever cannot be told counts as taken in.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use trust_issues_model::change::Tree;
use trust_issues_model::paths;

use super::shell::folder;
use super::{Kinds, Run, output, runners};

/// By the extension of a source file, the manifests that make a folder a package.
#[rustfmt::skip]
const MANIFESTS: &[(&[&str], &[&str])] = &[
    (runners::JAVASCRIPT, &["package.json", "deno.json"]), (runners::PYTHON, &["pyproject.toml", "setup.py"]),
    (runners::RUST, &["Cargo.toml"]), (runners::GO, &["go.mod"]), (runners::RUBY, &["Gemfile"]),
    (runners::JVM, &["pom.xml", "build.gradle.kts", "build.gradle"]), (runners::PHP, &["composer.json"]),
    (runners::SWIFT, &["Package.swift"]),
];

/// They find the top of the project by themselves, wherever they are started.
const FROM_THE_TOP: &[&str] = &["just", "mise", "task", "turbo", "nx", "lerna", "gradle", "gradlew", "bazel", "git"];
const EVERY_MEMBER: &[&str] = &["--workspace", "--all", "-r", "--recursive", "--workspaces", "-ws", "-am", "-amd"];

/// How many of a crate's files are searched for a test.
const MAX_FILES: usize = 64;

/// Reads each manifest once, and only when it is asked about.
pub struct Packages<'a> {
    tree: &'a dyn Tree,
    texts: RefCell<HashMap<String, Option<Rc<str>>>>,
}

impl<'a> Packages<'a> {
    pub fn new(tree: &'a dyn Tree) -> Self {
        Self { tree, texts: RefCell::default() }
    }

    fn text(&self, folder: &str, name: &str) -> Option<Rc<str>> {
        let path = folder::join(folder, name);
        self.texts.borrow_mut().entry(path).or_insert_with_key(|path| self.tree.text(path).map(Rc::from)).clone()
    }

    /// The nearest folder, from this one up, with a manifest for the language of `file`. Failing that, the root.
    fn above<'p>(&self, start: &'p str, file: &str) -> &'p str {
        let names = MANIFESTS.iter().find(|(extensions, _)| extensions.contains(&paths::extension(file)));
        let has_one =
            |folder: &&str| names.is_some_and(|(_, names)| names.iter().any(|it| self.text(folder, it).is_some()));
        ancestors(start).take_while(|folder| !folder.is_empty()).find(has_one).unwrap_or_default()
    }

    /// The folder of the file's package, which is empty for the root.
    pub fn of<'p>(&self, file: &'p str) -> &'p str {
        if is_go(file) { paths::folder(file) } else { self.above(paths::folder(file), file) }
    }

    /// What its manifest calls the package in this folder, which holds the file.
    pub fn name(&self, package: &str, file: &str) -> Option<String> {
        if paths::extension(file) != "rs" {
            return output::field(&self.text(package, "package.json")?, "name").map(str::to_owned);
        }
        let manifest = self.text(package, "Cargo.toml")?;
        let line = manifest.split_once("[package]")?.1.lines().find(|line| line.starts_with("name"))?;
        line.split(['"', '\'']).nth(1).map(str::to_owned)
    }

    /// The files of tests, in the language of this file, that its package holds.
    pub fn tests_beside(&self, file: &str) -> impl Iterator<Item = &'a str> {
        let (package, is_rust) = (self.of(file), paths::extension(file) == "rs");
        let language = MANIFESTS.iter().find(|(extensions, _)| extensions.contains(&paths::extension(file)));
        let is_kin = move |path: &&str| {
            is_within(path, package) && language.is_some_and(|(all, _)| all.contains(&paths::extension(path)))
        };
        let has_tests = move |&(place, path): &(usize, &str)| {
            let is_inline =
                || is_rust && place < MAX_FILES && self.tree.text(path).is_some_and(|it| it.contains("test]"));
            (is_file_of_tests(path) || is_inline()) && self.of(path) == package
        };
        self.tree.paths().iter().map(String::as_str).filter(is_kin).enumerate().filter(has_tests).map(|(_, path)| path)
    }

    /// Whether this check of the run is known to have touched nothing in the file's package.
    pub fn leaves_out(&self, run: &Run, kind: Kinds, file: &str) -> bool {
        self.is_elsewhere(run, file)
            || run.all_steps(kind, |step| run.scope.targets.is_empty() && self.is_elsewhere(step, file))
    }

    /// Whether the run is known to have run no test of this file.
    pub fn leaves_out_tests(&self, run: &Run, file: &str) -> bool {
        let misses = |run: &Run| {
            let names_others = run.scope.paths().is_some_and(|all| !all.iter().any(|it| may_match(run, it, file)));
            let names_others = names_others || self.is_filtered_out(run, file) || is_beside_the_library(run, file);
            self.is_elsewhere(run, file) || names_others || self.needs_another_runner(run, file)
        };
        misses(run) || run.all_steps(Kinds::TESTS, |step| run.scope.targets.is_empty() && misses(step))
    }

    /// JavaScript's runners take a bare word for a part of the paths that they run.
    fn is_filtered_out(&self, run: &Run, file: &str) -> bool {
        let matches = |path: &str, word: &String| path.to_lowercase().contains(&word.to_lowercase());
        let takes_others = |word: &String| {
            !matches(file, word) && self.tree.paths().iter().any(|path| matches(path, word) && is_file_of_tests(path))
        };
        let words = &run.scope.targets;
        matches!(run.runner(), Some("Jest" | "Vitest" | "bun test"))
            && !words.is_empty()
            && words.iter().all(takes_others)
    }

    /// Whether a build of other packages may have compiled this one, as a library that they use.
    pub fn may_be_a_dependency(&self, run: &Run, file: &str) -> bool {
        let (package, home) =
            (self.above(paths::folder(file), file), self.above(run.scope.folder().unwrap_or_default(), file));
        match paths::extension(file) {
            _ if paths::is_test(file) => false,
            "go" => package == home && self.text("", file).is_some_and(|it| !it.lines().any(|it| it == "package main")),
            "rs" => self.name(package, file).is_some_and(|name| {
                let manifests = self.tree.paths().iter().filter(|path| paths::file_name(path) == "Cargo.toml");
                manifests.filter(|path| !self.is_elsewhere(run, &folder::join(paths::folder(path), "src/lib.rs"))).any(
                    |path| {
                        let uses = |line: &str| line.split([' ', '.', '=']).next() == Some(&name);
                        self.text("", path).is_some_and(|manifest| manifest.lines().any(uses))
                    },
                )
            }),
            _ => false,
        }
    }

    fn is_elsewhere(&self, run: &Run, file: &str) -> bool {
        // A wrapper may have started other runners than the one whose output is left.
        let is_all_seen = run.is_direct_call || !run.partly_seen;
        if !run.loads(file) {
            return is_all_seen;
        }
        // Go names each package that it tested, wherever it was started.
        let tested = &run.reading.tasks;
        if is_go(file) && !tested.is_empty() {
            let module = self.above(paths::folder(file), file);
            let declared = self.text(module, "go.mod").unwrap_or_default();
            let name = declared.lines().find_map(|line| line.strip_prefix("module ")).unwrap_or_default().trim();
            let package = folder::join(name, paths::folder(file)[module.len()..].trim_start_matches('/'));
            if tested.iter().any(|task| task.package.ends_with(&package)) {
                return false;
            } else if !run.partly_seen {
                return true;
            }
        }
        let Some(start) = run.scope.folder().filter(|_| run.is_direct_call || run.recipe.is_some()) else {
            return false;
        };
        if !run.scope.packages.is_empty() || !run.scope.excluded.is_empty() {
            return self.is_other_member(run, file);
        }
        self.lies_outside(run, start, file) || self.names_other_packages(run, start, file)
    }

    fn is_other_member(&self, run: &Run, file: &str) -> bool {
        let package = self.of(file);
        let name = self.name(package, file).unwrap_or_else(|| paths::file_name(package).to_owned());
        let is_it = |asked: &String| {
            let bare = asked.trim_matches(['.', '/', ':']);
            let is_pattern = asked.contains(['*', '[', '{', '!', '$', '^']) || asked.contains("...");
            is_pattern
                || [&*name, paths::file_name(&name), paths::file_name(package)].contains(&bare)
                || is_within(file, bare)
                // Nx names a project in a file of its own, and mostly after its folder.
                || (run.program() == "nx" && file.split('/').any(|folder| bare.ends_with(folder) || bare.starts_with(folder)))
        };
        let asked = &run.scope.packages;
        run.scope.excluded.contains(&name)
            || (!asked.is_empty() && !asked.iter().any(is_it) && !has_any(run, &["-am", "-amd"]))
    }

    fn lies_outside(&self, run: &Run, start: &str, file: &str) -> bool {
        if FROM_THE_TOP.contains(&run.program()) {
            return false;
        }
        let (package, home) = (self.above(paths::folder(file), file), self.above(start, file));
        let takes_all = has_any(run, EVERY_MEMBER) || run.scope.targets.iter().any(|target| target.contains(".."));
        match (run.program(), paths::extension(file)) {
            ("go" | "gotestsum", _) if !takes_all && !has_any(run, &["all"]) => {
                !is_within(file, start) || (package != home && self.text("", "go.work").is_none())
            }
            ("cargo", _) if package != home => {
                let top = self.text(home, "Cargo.toml").unwrap_or_default();
                let is_one_crate = top.contains("[package]") && !top.contains("default-members");
                (is_one_crate && !takes_all) || self.is_no_member(&top, home, package)
            }
            _ => !takes_all && !is_within(file, home),
        }
    }

    fn is_no_member(&self, workspace: &str, home: &str, package: &str) -> bool {
        let excluded = workspace.split_once("\nexclude").map_or("", |(_, rest)| output::until(rest, "]"));
        excluded.split('"').skip(1).step_by(2).any(|path| is_within(package, &folder::join(home, path)))
            || (!package.is_empty() && self.text(package, "Cargo.toml").is_some_and(|it| it.contains("[workspace]")))
    }

    fn names_other_packages(&self, run: &Run, start: &str, file: &str) -> bool {
        let is_other = |target: &&str| {
            let full = folder::join(start, target);
            let is_there = || self.tree.paths().iter().any(|path| is_within(path, &full));
            let is_same = || !is_go(file) && self.above(&full, file) == self.of(file);
            !may_match(run, target, file) && !is_same() && is_there()
        };
        run.scope.paths().is_some_and(|targets| targets.iter().all(is_other))
    }

    /// Go compiles a tagged file only on request, and no other runner can run Playwright's tests.
    fn needs_another_runner(&self, run: &Run, file: &str) -> bool {
        let Some(text) = run.runner().filter(|_| run.is_direct_call).and_then(|_| self.text("", file)) else {
            return false;
        };
        let tag =
            text.lines().take_while(|line| !line.starts_with("package ")).find_map(|it| it.strip_prefix("//go:build "));
        match tag.filter(|_| is_go(file)) {
            Some(tag) => {
                Kinds::of_name(tag) == Kinds::TESTS && !tag.contains(['!', '|']) && !run.text.contains("-tags")
            }
            None => text.contains("@playwright/test") && run.runner() != Some(runners::IN_BROWSER),
        }
    }
}

/// The folder and each one above it, down to the empty name of the root.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| paths::folder(folder)))
}

/// By its own name, or by a folder in which a runner takes every file for one.
pub fn is_file_of_tests(path: &str) -> bool {
    let name = paths::file_name(path);
    let by_folder =
        path.contains("__tests__/") || (name.ends_with(".rs") && paths::file_name(paths::folder(path)) == "tests");
    ((paths::is_test(name) && name != "conftest.py") || by_folder)
        && paths::kind(path).is_own()
        && super::is_source(path)
}

fn is_go(file: &str) -> bool {
    paths::extension(file) == "go"
}

fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// `cargo test --lib` builds nothing in `tests`.
fn is_beside_the_library(run: &Run, file: &str) -> bool {
    run.program() == "cargo"
        && has_any(run, &["--lib"])
        && !has_any(run, &["--test", "--tests", "--all-targets"])
        && paths::file_name(paths::folder(file)) == "tests"
        && !paths::has_folder(file, &["src"])
}

fn has_any(run: &Run, options: &[&str]) -> bool {
    run.text.split(' ').any(|word| options.contains(&word))
}

/// Many runners take a target for a pattern, and Go takes an import path.
fn may_match(run: &Run, target: &str, file: &str) -> bool {
    let target = output::until(output::until(target, "::"), ":");
    let full = folder::join(run.scope.folder().unwrap_or_default(), target);
    file.contains(target)
        || is_within(file, &full)
        || target.ends_with(file)
        || (is_go(file) && !paths::folder(file).is_empty() && target.ends_with(paths::folder(file)))
}
