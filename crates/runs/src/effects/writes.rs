//! Which files a turn wrote, or may have.

use std::collections::HashSet;

use trust_issues_model::paths;
use trust_issues_model::turn::{Command, Edit, Outcome};

use super::{Parsed, git};
use crate::call::Call;
use crate::role::{self, Role};
use crate::{Kinds, Moment};

/// Options with which a checker rewrites what it checks.
const FIXES: &[&str] =
    &["--fix", "--write", "-u", "--update", "--updateSnapshot", "--update-snapshots", "-update", "-a", "-A", "--apply"];

/// A file that was surely written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Write {
    /// Where it stands in the turn.
    pub at: Moment,
    /// As the edit has it, or as the command does: that one may be relative to any folder.
    pub path: String,
    /// It puts back a saved copy.
    pub restores: bool,
}

impl Write {
    /// A write of new content.
    pub fn new(at: Moment, path: &str) -> Self {
        Self { at, path: path.replace('\\', "/").trim_start_matches("./").to_owned(), restores: false }
    }
}

#[derive(Debug, Default)]
pub(super) struct Log {
    pub certain: Vec<Write>,
    pub last_patch: Option<Moment>,
    pub edited: HashSet<String>,
    /// By their index among the events.
    pub writing_commands: Vec<usize>,
    pub rewriting_commands: Vec<usize>,
    pub package_commands: Vec<usize>,
    /// The last part of each path that a writing command names, be it a file's or a folder's.
    named: HashSet<String>,
    /// A package manager ran.
    manifests: bool,
    /// A formatter, a generator or an unknown script ran.
    anything: bool,
}

impl Log {
    pub(super) fn may_have_changed(&self, path: &str) -> bool {
        let is_manifest = || {
            paths::is_generated(path)
                || matches!(paths::extension(path), "json" | "toml" | "mod" | "txt" | "yaml" | "csproj")
                || paths::file_name(path) == "Gemfile"
        };
        self.anything || self.names(path) || (self.manifests && is_manifest())
    }

    pub(super) fn names(&self, path: &str) -> bool {
        path.split('/').any(|part| self.named.contains(part))
    }

    pub(super) fn add_edit(&mut self, index: usize, edit: &Edit) {
        self.edited.insert(edit.path.clone());
        self.certain.push(Write::new((index, 0), &edit.path));
    }

    pub(super) fn add_command(&mut self, parsed: &Parsed, command: &Command) {
        let Parsed { index, calls, roles, .. } = parsed;
        let index = *index;
        if !calls.iter().zip(roles).all(|(call, role)| only_reads(call, role)) {
            self.writing_commands.push(index);
        }
        for (step, (call, role)) in calls.iter().zip(roles).enumerate() {
            self.add_possible(call, role);
            let write = |path: &str, restores| Write { restores, ..Write::new((index, step), path) };
            if command.outcome == Outcome::Exited(0) {
                if matches!(role, Role::Script) || call.is(role::FORMATTERS) || call.has(FIXES) {
                    self.rewriting_commands.push(index);
                }
                self.package_commands.extend(saves_a_dependency(call).then_some(index));
                if call.is(&["patch", "git apply"])
                    && call.step.input.is_empty()
                    && !call.has(&["--check", "--stat", "--cached", "--dry-run"])
                {
                    self.last_patch = Some((index, step));
                }
                let written = call.step.written.iter().map(String::as_str).chain(rewritten(call));
                self.certain.extend(written.map(|path| write(path, false)));
            }
            if call.is(&["cp", "mv", "git checkout", "git restore"]) {
                self.certain.extend(call.operands().last().map(|path| write(path, true)));
            }
        }
    }

    pub(super) fn add_possible(&mut self, call: &Call, role: &Role) {
        call.step.written.iter().for_each(|path| self.name(path));
        match (role, git::subcommand(call)) {
            (_, "mv" | "rm" | "restore") => call.operands().for_each(|path| self.name(path)),
            (
                _,
                "checkout" | "switch" | "stash" | "apply" | "am" | "merge" | "rebase" | "pull" | "cherry-pick"
                | "revert" | "reset" | "clean",
            ) => {
                self.anything |= !call.has(&["list", "show", "-b"]);
            }
            (Role::Check(check), _) if check.recipe.as_deref() == Some(role::REMOTE) => {}
            (Role::Check(check), _) => {
                self.manifests = true;
                self.anything |= rewrites(call, check);
            }
            (Role::Script, _) => self.anything = true,
            _ if call.is(role::FORMATTERS) => self.anything = true,
            _ if call.is(&["sed", "awk", "yq"]) && !is_in_place(call) => {}
            _ if call.is(&["find"]) => self.anything |= call.has(&["-delete"]),
            _ if call.is(role::FILE_TOOLS) => {
                // Behind `xargs` or `find -exec` the files have no names.
                self.anything |= is_in_place(call) && (call.operands().count() < 2 || call.has(&["{}"]));
                call.operands()
                    .filter(|word| !is_in_place(call) || !word.starts_with("s/"))
                    .for_each(|path| self.name(path));
            }
            (Role::Inert, "") => self.manifests |= !call.is(role::READ_ONLY),
            _ => {}
        }
    }

    fn name(&mut self, path: &str) {
        let name = paths::file_name(path);
        self.anything |= name.contains(['*', '$', '{']) && !path.starts_with("/tmp/") || name == ".";
        self.named.insert(name.to_owned());
    }
}

/// Whether a check may also mend, generate or do something else altogether.
fn rewrites(call: &Call, check: &role::Check) -> bool {
    check.recipe.as_deref().is_some_and(|recipe| recipe.contains("fix"))
        || call.has(FIXES)
        || check.kinds == Kinds::NONE
        || (check.runner.is_none() && check.kinds.overlaps(Kinds::BUILD))
}

fn only_reads(call: &Call, role: &Role) -> bool {
    let reads = match (role, git::subcommand(call)) {
        (Role::Check(check), _) => check.recipe.as_deref() == Some(role::REMOTE) || !rewrites(call, check),
        (_, "status" | "diff" | "log" | "show" | "blame" | "grep" | "ls-files" | "rev-parse") => true,
        _ if call.is(&["sed", "awk", "yq", "find"]) => !is_in_place(call) && !call.has(&["-delete"]),
        _ => call.is(role::READ_ONLY) && !call.is(&["mkdir"]),
    };
    reads && call.step.written.is_empty()
}

/// Unlike `pip install`, these write the manifest.
fn saves_a_dependency(call: &Call) -> bool {
    const MANAGERS: &[&str] =
        &["bun", "bundle", "cargo", "composer", "dotnet", "go", "npm", "pnpm", "poetry", "uv", "yarn"];
    let mut operands = call.operands();
    let saves = match operands.next() {
        Some("install" | "i" | "uninstall") => call.is(&["npm", "pnpm", "bun"]),
        verb => matches!(verb, Some("add" | "remove" | "rm" | "get" | "require")) && call.is(MANAGERS),
    };
    saves && operands.next().is_some() && !call.has(&["--no-save", "-g", "--global", "--dry-run"])
}

fn is_in_place(call: &Call) -> bool {
    let is_flag = |arg: &String| {
        arg.starts_with("--in-place") || ["-i", "-pi", "-0pi", "-Ei"].iter().any(|flag| arg.starts_with(flag))
    };
    call.is(&["sd"]) || (call.is(&["sed", "gsed", "perl", "awk", "yq"]) && call.args.iter().any(is_flag))
}

/// The files whose content this call surely replaces.
fn rewritten(call: &Call) -> Vec<&str> {
    if is_in_place(call) || call.is(&["tee"]) {
        return call
            .operands()
            .filter(|word| crate::is_source(word) || paths::looks_like_file(paths::file_name(word)))
            .collect();
    }
    if call.is(&["patch", "git apply"]) {
        return call.step.input.lines().filter_map(|line| line.strip_prefix("+++ b/")).collect();
    }
    if !call.is(&["python", "node", "ruby"]) {
        return Vec::new();
    }
    // A program given on the command line that writes a file, and names only one.
    let program = call
        .args
        .iter()
        .chain([&call.step.input])
        .find(|text| [".write(", ".write_text(", "writeFileSync("].iter().any(|it| text.contains(it)));
    let named: HashSet<_> = program
        .iter()
        .flat_map(|text| text.split(['\'', '"']))
        .filter(|word| !word.contains([' ', '\n']) && paths::looks_like_file(word))
        .collect();
    if named.len() == 1 { named.into_iter().collect() } else { Vec::new() }
}
