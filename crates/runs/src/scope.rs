//! Which part of a project a run was asked to check.

use trust_issues_model::paths;

use super::call::Call;
use super::prefixes::{value_of, values_of};
use super::shell::folder;

/// Subcommands, and the folders that hold everything.
#[rustfmt::skip]
const WHOLE: &[&str] = &[
    "", "run", "r", "t", "test", "tests", "spec", "src", "check", "ci", "all", "discover", "nextest", "insta", "llvm-cov",
    "manage.py", "lint", "vet", "clippy", "build", "clean", "verify", "package", "install", "compile", "true", "false",
];

const SUITES: &[&str] = &["unit", "e2e", "integration", "smoke", "acceptance", "frontend", "backend"];

/// The filters that pick tests by their names, where others leave a few out or choose a suite.
#[rustfmt::skip]
const BY_NAME: &[&str] = &[
    "-k", "-t", "-g", "-e", "-n", "-R", "-run", "--grep", "--testNamePattern", "--test-name-pattern", "--filter",
    "--example", "--name", "--tests", "-Dtest", "--gtest_filter",
];

/// Common options that take no value, so that the word after them is an operand.
const FLAGS: &[&str] = &["--", "-q", "-v", "-vv", "-x", "-xvs", "-race", "--release", "--quiet", "--verbose", "--run"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scope {
    /// Files, folders, packages or names. With none, everything.
    pub targets: Vec<String>,
    /// Each narrows the run further.
    pub filters: Vec<String>,
    /// The targets that were typed with a slash, which `./store/` has and its trimmed form has not.
    slashed: Vec<String>,
    /// Where it ran: relative to the repository's root, or absolute.
    pub(super) directory: String,
    /// Among the filters, the workspace members that it was asked for.
    pub(super) packages: Vec<String>,
    /// Those that it was asked to leave out.
    pub(super) excluded: Vec<String>,
    /// It was asked to go through all members of a workspace.
    is_recursive: bool,
    /// What its filters pick tests by: their names, or those of their classes.
    pub(super) patterns: Vec<String>,
}

impl Scope {
    /// `filters` are the options that narrow this program.
    pub(super) fn of(args: &[String], filters: &[&str]) -> Self {
        let mut scope = Self::default();
        let (mut previous, mut wholes) = ("--", Vec::new());
        for arg in args {
            let is_path = arg.contains("::") || arg.ends_with("...") || super::is_source(arg) || arg.contains("test");
            let is_value = previous.starts_with('-') && !previous.contains('=') && !FLAGS.contains(&previous);
            if filters.contains(&previous) && !arg.starts_with('-')
                || filters.contains(&arg.split(['=', ':']).next().unwrap_or(arg))
            {
                let option = if filters.contains(&previous) { previous } else { arg.split('=').next().unwrap_or(arg) };
                let picks = BY_NAME.contains(&option) || (option == "-E" && arg.starts_with("test("));
                if picks && !arg.starts_with("not ") && arg != option {
                    scope.patterns.push(arg.strip_prefix(option).unwrap_or(arg).trim_start_matches('=').to_owned());
                }
                scope.filters.push(arg.clone());
            } else if !arg.starts_with(['-', '+'])
                && !arg.contains('=')
                && (!is_value || (is_path && !arg.contains("config")))
            {
                let target = built_by(arg.trim_start_matches("./").trim_end_matches(['.', '/']));
                let is_folder = arg.contains('/') || matches!(&**arg, "." | "tests" | "src" | "spec");
                wholes.extend((is_folder && WHOLE.contains(&target)).then_some(target));
                if !WHOLE.contains(&target) && target.parse::<u32>().is_err() {
                    scope.targets.push(target.to_owned());
                    scope.slashed.extend(arg.contains('/').then(|| target.to_owned()));
                }
            }
            previous = arg;
        }
        // `src tests/unit` leaves out the rest of `tests`.
        let picks_tests = scope.slashed.iter().any(|target| target.starts_with("test") && target.contains('/'));
        if wholes == ["src"] && picks_tests {
            scope.targets.push("src".to_owned());
            scope.slashed.push("src".to_owned());
        } else if !wholes.is_empty() {
            scope.targets.clear();
        }
        scope
    }

    /// The words that make `test:unit` less than `test`.
    pub(super) fn narrow_by_name(&mut self, recipe: &str) {
        let words = recipe.split(|c: char| !c.is_ascii_alphanumeric());
        self.filters.extend(words.filter(|word| SUITES.contains(word)).map(str::to_owned));
    }

    /// With the folder and the packages that the call names, for a command that began in `start`.
    pub(super) fn placed(mut self, start: Option<&str>, call: &Call) -> Self {
        let options: &[_] = match &*call.program {
            "cargo" => &["--manifest-path"],
            "npm" | "pnpm" | "turbo" | "bun" | "yarn" => &["--prefix", "-C", "--dir", "--cwd"],
            "make" | "go" => &["-C"],
            "tsc" | "vue-tsc" | "tsgo" => &["-p", "--project"],
            "vitest" | "jest" => &["--root", "--rootDir", "--dir"],
            _ => &[],
        };
        let to = value_of(own_options(call), options);
        let to = to.map(|to| if paths::looks_like_file(to) { paths::folder(to) } else { to });
        let here = folder::join(start.unwrap_or_default(), &call.step.folder);
        self.directory = folder::join(&here, to.unwrap_or_default());
        self.with_members(call)
    }

    /// With the members of a workspace that the call asks for.
    pub(super) fn with_members(mut self, call: &Call) -> Self {
        let (asks, excludes): (&[_], &[_]) = match &*call.program {
            "cargo" => (&["-p", "--package"], &["--exclude"]),
            "npm" => (&["-w", "--workspace"], &[]),
            "pnpm" | "turbo" | "bun" => (&["-F", "--filter"], &[]),
            "yarn" => (&["workspace"], &[]),
            "nx" => (&["-p", "--projects"], &["--exclude"]),
            "lerna" => (&["--scope"], &["--ignore"]),
            "mvn" | "mvnw" => (&["-pl"], &[]),
            "gradle" | "gradlew" => (&[], &[]),
            _ => return self,
        };
        let names = |options| {
            values_of(own_options(call), options).into_iter().flat_map(|it| it.split(',')).map(str::to_owned).collect()
        };
        (self.packages, self.excluded) = (names(asks), names(excludes));
        // `nx test web` and `nx run web:test`.
        if call.program == "nx" && self.packages.is_empty() {
            let project = match call.operands().take(2).collect::<Vec<_>>()[..] {
                ["run", task] => task.split_once(':').map(|(project, _)| project),
                [target, project] if crate::Kinds::of_name(target) != crate::Kinds::NONE => Some(project),
                _ => None,
            };
            self.packages.extend(project.map(str::to_owned));
        }
        if call.is(&["gradle", "gradlew"]) {
            let tasks = call.operands().map(|task| task.rsplit_once(':').unwrap_or(("", task)));
            let modules =
                tasks.filter(|(_, task)| task.to_lowercase().ends_with("test") || matches!(*task, "check" | "build"));
            let modules = modules
                .map(|(module, _)| Some(module.trim_start_matches(':').replace(':', "/")).filter(|it| !it.is_empty()));
            self.packages = modules.collect::<Option<_>>().unwrap_or_default();
        }
        self.is_recursive = call.has(&["-r", "--recursive", "--workspaces", "-ws", "workspaces"]);
        self
    }

    /// The folder that it ran in, if that is known to be one of the repository's.
    #[doc(hidden)]
    pub fn folder(&self) -> Option<&str> {
        Some(&*self.directory).filter(|it| folder::is_known(it) && !paths::is_absolute(it) && !it.starts_with(".."))
    }

    /// Whether a recipe of this scope is that of a workspace's members, and not of the folder that it ran in.
    #[doc(hidden)]
    pub fn spans_members(&self) -> bool {
        self.is_recursive || !self.packages.is_empty()
    }

    /// The targets, if there are some and each is plainly a path.
    pub(super) fn paths(&self) -> Option<Vec<&str>> {
        let is_path = |target: &String| {
            (target.contains('/')
                || self.slashed.contains(target)
                || super::is_source(crate::output::until(target, ":")))
                && folder::is_known(target)
                && !is_far_folder(target)
                && !target.contains(['|', '(', '[', '\\'])
        };
        (!self.targets.is_empty() && self.targets.iter().all(is_path))
            .then(|| self.targets.iter().map(String::as_str).collect())
    }

    pub fn is_whole(&self) -> bool {
        self.targets.is_empty() && self.filters.is_empty()
    }

    /// Whether it takes in all of the other.
    pub fn covers(&self, other: &Self) -> bool {
        let is_within = |target: &String| self.targets.iter().any(|own| target.contains(own.as_str()));
        self.filters.iter().all(|filter| other.filters.contains(filter))
            && (self.targets.is_empty() || (!other.targets.is_empty() && other.targets.iter().all(is_within)))
    }

    /// Whether the two are known to lie in different folders, neither inside the other.
    pub(super) fn is_beside(&self, other: &Self) -> bool {
        let is_plain =
            |directory: &str| !directory.is_empty() && folder::is_known(directory) && !directory.contains("..");
        let (own, other) = (&self.directory, &other.directory);
        is_plain(own)
            && is_plain(other)
            && paths::is_absolute(own) == paths::is_absolute(other)
            && !own.contains(other)
            && !other.contains(own)
    }
}

/// A .NET project stands for its folder, and a solution for everything.
fn built_by(target: &str) -> &str {
    match paths::extension(target) {
        "csproj" | "fsproj" | "vbproj" => paths::folder(target),
        "sln" | "slnx" => "",
        _ => target,
    }
}

/// Those before `--`, after which they are another program's.
fn own_options(call: &Call) -> &[String] {
    call.args.split(|arg| arg == "--").next().unwrap_or_default()
}

/// A folder by its absolute path, which may be the whole project's in a container.
pub(super) fn is_far_folder(target: &str) -> bool {
    paths::is_absolute(target) && !super::is_source(crate::output::until(target, ":"))
}
