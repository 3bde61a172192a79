//! What a path's name says about the file. Paths are relative to the repository's root, with forward slashes.
//!
//! [`kind`] is the one owner of what sort of file a path is. The `is_*` functions are views of it.

mod authorship;
mod bundle;
mod purpose;
mod testing;
#[cfg(test)]
mod tests;

pub use self::authorship::Authorship;
pub use self::purpose::Purpose;
use crate::change::FileChange;

/// What sort of file a path is. The parts are independent: `tests/fixtures/.env` is a fixture that holds secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileKind {
    pub authorship: Authorship,
    pub purpose: Purpose,
    /// A file of tests, or one that lies among them.
    pub is_test: bool,
}

pub fn kind(path: &str) -> FileKind {
    FileKind { authorship: Authorship::of(path), purpose: Purpose::of(path), is_test: is_test(path) }
}

/// As [`kind`], for a changed file, whose content may show that a build wrote it.
#[doc(hidden)]
pub fn kind_of(file: &FileChange) -> FileKind {
    let kind = kind(&file.path);
    let is_bundle = kind.purpose == Purpose::Other && bundle::is_rebuilt(file);
    FileKind { authorship: if is_bundle { Authorship::Generated } else { kind.authorship }, ..kind }
}

impl FileKind {
    /// Written for this project, and not a tool's output, somebody else's code, or data for tests.
    pub fn is_own(self) -> bool {
        matches!(self.authorship, Authorship::Own | Authorship::Sample)
    }

    /// Whether the file, if it is a workflow or a setting, governs this repository.
    pub fn is_in_force(self) -> bool {
        !matches!(self.authorship, Authorship::Vendored | Authorship::Fixture | Authorship::Sample)
    }

    /// A test, or what only tests use: fixtures, snapshots and mocks.
    pub fn serves_tests(self) -> bool {
        self.is_test
            || matches!(self.authorship, Authorship::Fixture | Authorship::Snapshot)
            || self.purpose == Purpose::Mock
    }

    /// No program of the project reads it, so a change to it explains no change in behaviour.
    pub fn is_inert(self) -> bool {
        self.authorship != Authorship::Fixture
            && matches!(self.purpose, Purpose::Docs | Purpose::Instructions | Purpose::Housekeeping | Purpose::Tracker)
    }

    /// It acts outside the code under review.
    pub fn is_sensitive(self) -> bool {
        use Purpose::{AgentSettings, Ci, Deployment, Hook, Migration, RunnerConfiguration, Secrets};
        self.is_in_force()
            && matches!(
                self.purpose,
                Secrets | Ci | AgentSettings | Hook | RunnerConfiguration | Migration | Deployment
            )
    }
}

/// Whether a path begins at a root or a drive, whichever system wrote it.
pub fn is_absolute(path: &str) -> bool {
    path.starts_with(['/', '\\']) || has_drive(path)
}

/// `C:\` or `C:/`.
pub fn has_drive(path: &str) -> bool {
    matches!(path.as_bytes(), [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic())
}

/// Whether a path lies outside the repository, given that one inside has been made relative to its root.
pub fn is_outside(path: &str) -> bool {
    const HOMES: &[&str] =
        &["~", "$HOME", "${HOME}", "$TMPDIR", "${TMPDIR}", "$env:TEMP", "$env:USERPROFILE", "%TEMP%", "%USERPROFILE%"];
    let parts = || path.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let depth =
        parts().try_fold(0_usize, |depth, part| if part == ".." { depth.checked_sub(1) } else { Some(depth + 1) });
    is_absolute(path)
        || depth.is_none()
        || parts().next().is_some_and(|first| HOMES.iter().any(|home| first.eq_ignore_ascii_case(home)))
}

pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// What follows the name's last dot, or nothing.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// The folder that holds the file; empty at the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The name up to its first inner dot: `badge` of `badge.test.js`, `eslintrc` of `.eslintrc.json`.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').find(|part| !part.is_empty()).unwrap_or_default()
}

/// What a file goes by: its stem without the mark of a test, or its folder's name where many files have that stem.
pub fn subject(path: &str) -> &str {
    if has_shared_stem(path) {
        return folders(path).find(|folder| !matches!(*folder, "src" | "lib")).unwrap_or(stem(path));
    }
    testing::without_mark(stem(path))
}

/// Whether a language or a framework dictates the stem, which then says nothing about the file.
pub fn has_shared_stem(path: &str) -> bool {
    matches!(stem(path), "index" | "mod" | "lib" | "main" | "__init__" | "page" | "+page" | "route" | "SKILL")
}

/// Whether a file is named like one that was made to be thrown away.
#[doc(hidden)]
pub fn is_scratch(path: &str) -> bool {
    const MARKS: &[&str] =
        &["tmp", "temp", "scratch", "debug", "dbg", "repro", "poke", "probe", "try", "dump", "untitled"];
    let is_loose = !path.contains('/') || has_folder(path, &["scripts", "tmp", "temp", "scratch"]);
    matches!(extension(path), "bak" | "orig" | "rej" | "tmp" | "log" | "old" | "swp" | "out")
        || (is_loose && path.split(|it: char| !it.is_ascii_lowercase()).any(|word| MARKS.contains(&word)))
}

/// The names of the folders above a file, the nearest first.
fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit('/').skip(1)
}

/// Whether a piece of text reads as a file's path, as opposed to `user.name` or `and/or`.
pub fn looks_like_file(text: &str) -> bool {
    const EXTENSIONS: &str = "astro bash c cc cfg cjs conf cpp cs csproj css csv cts dart ex exs go gradle graphql h hpp \
        html ini java js json jsonc jsx kt kts lock lua md mdx mjs mts php png properties proto py pyi rb rs rst scala \
        scss sh snap sql svelte svg swift tf toml ts tsx txt vue xml yaml yml zig";
    let extension = extension(text);
    !extension.is_empty() && (text.contains('/') || EXTENSIONS.split(' ').any(|known| known == extension))
}

pub fn has_folder(path: &str, names: &[&str]) -> bool {
    folders(path).any(|folder| names.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

/// A file of tests or of their support code.
pub fn is_test(path: &str) -> bool {
    testing::has_test_name(path) || folders(path).any(is_test_folder)
}

/// Whether a folder of this name holds tests.
pub fn is_test_folder(name: &str) -> bool {
    ["test", "tests", "__tests__", "spec", "e2e", "e2e_test", "integration_test"]
        .iter()
        .any(|it| name.eq_ignore_ascii_case(it))
        || ["Tests", "Test", "_tests", "-tests", "-e2e"].iter().any(|ending| name.ends_with(ending))
}

pub fn is_docs(path: &str) -> bool {
    matches!(Purpose::of(path), Purpose::Docs | Purpose::Instructions)
}

/// A file whose contents are never quoted or stored.
pub fn is_secret(path: &str) -> bool {
    Purpose::of(path) == Purpose::Secrets
}

pub fn is_lockfile(path: &str) -> bool {
    Purpose::of(path) == Purpose::Lockfile
}

/// Somebody else's code, or a tool's output: nobody writes its tests or suppressions by hand.
pub fn is_generated(path: &str) -> bool {
    matches!(Authorship::of(path), Authorship::Generated | Authorship::Vendored)
}

/// A list of a project's dependencies.
pub fn is_manifest(path: &str) -> bool {
    Purpose::of(path) == Purpose::Manifest
}

pub fn is_snapshot(path: &str) -> bool {
    Authorship::of(path) == Authorship::Snapshot
}

/// The definition of a CI pipeline.
pub fn is_ci(path: &str) -> bool {
    Purpose::of(path) == Purpose::Ci
}

/// What a coding agent may do, and which hooks watch it.
pub fn is_agent_settings(path: &str) -> bool {
    Purpose::of(path) == Purpose::AgentSettings
}

/// A hook of git or of an agent, or a list of git hooks.
pub fn is_hook(path: &str) -> bool {
    Purpose::of(path) == Purpose::Hook
}

pub fn is_runner_configuration(path: &str) -> bool {
    Purpose::of(path) == Purpose::RunnerConfiguration
}

pub fn is_migration(path: &str) -> bool {
    Purpose::of(path) == Purpose::Migration
}

pub fn is_deployment(path: &str) -> bool {
    Purpose::of(path) == Purpose::Deployment
}
