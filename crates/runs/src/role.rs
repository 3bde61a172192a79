//! What a program is for, as far as its command line tells.

use super::call::Call;
use super::runners::{RUNNERS, Runner};
use super::{Kinds, Scope};
use trust_issues_model::paths;

#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "there is one for each call, and a box would only add an allocation")]
pub(super) enum Role {
    /// It checks nothing, whatever it prints.
    Inert,
    /// A commit or a push, whose hooks may check anything.
    Hooked,
    /// A program of no telling name. Only its output can show it to be a check.
    Script,
    Check(Check),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Check {
    /// `None` for a wrapper, or a program that is not known.
    pub runner: Option<&'static Runner>,
    pub kinds: Kinds,
    pub scope: Scope,
    pub recipe: Option<String>,
}

/// Programs that only look, or only act on the shell.
#[rustfmt::skip]
pub(super) const READ_ONLY: &[&str] = &[
    "", ":", "[", "[[", "test", "true", "false", "exit", "cd", "pushd", "popd", "pwd", "export", "unset", "set", "source",
    ".", "for", "case", "read", "echo", "printf", "sleep", "wait", "which", "type", "command", "env", "printenv", "date",
    "cat", "bat", "head", "tail", "less", "more", "nl", "wc", "sort", "uniq", "cut", "tr", "column", "jq", "grep", "egrep",
    "rg", "ag", "ls", "tree", "fd", "stat", "file", "du", "df", "diff", "cmp", "basename", "dirname", "realpath", "xxd",
    "od", "ps", "pgrep", "lsof", "kill", "pkill", "jobs", "uname", "whoami", "open", "mkdir", "seq", "break", "continue",
];

/// Programs that may write the files that they name, and check nothing.
#[rustfmt::skip]
pub(super) const FILE_TOOLS: &[&str] = &[
    "sed", "awk", "tee", "cp", "mv", "rm", "rmdir", "ln", "touch", "chmod", "chown", "find", "curl", "wget", "yq", "sd",
    "truncate", "trash", "psql", "sqlite3", "mysql",
];

#[rustfmt::skip]
pub(super) const FORMATTERS: &[&str] = &[
    "prettier", "black", "isort", "gofmt", "goimports", "gofumpt", "rustfmt", "clang-format", "swiftformat", "dprint",
    "shfmt", "ruff", "biome", "cargo fmt", "cargo fix", "go fmt", "go generate", "dotnet format", "deno fmt", "patch",
    "tar", "unzip", "rsync", "protoc",
];

#[rustfmt::skip]
pub(super) const PACKAGE_MANAGERS: &[&str] = &[
    "pip", "pip3", "pipx", "uv", "poetry", "pipenv", "conda", "gem", "bundle", "brew", "apt", "apt-get", "rustup", "nvm",
    "venv", "go mod", "go get", "cargo add", "cargo remove", "cargo update", "dotnet add", "dotnet restore", "pod",
];

/// What the task runners and JavaScript's package managers do that is no script of the project.
#[rustfmt::skip]
pub(super) const HOUSEKEEPING: &[&str] = &[
    "install", "i", "add", "remove", "rm", "uninstall", "update", "upgrade", "require", "ls", "list", "view", "info", "why",
    "outdated", "audit", "init", "link", "config", "version", "pm", "tasks", "trust", "use", "clean",
];

#[rustfmt::skip]
const TASK_RUNNERS: &[&str] = &[
    "npm", "pnpm", "yarn", "bun", "composer", "make", "gmake", "just", "task", "mise", "rake", "turbo", "nx", "lerna",
    "poe", "invoke", "hatch", "pdm", "pixi", "mage", "deno task", "cargo make", "cargo xtask",
];

/// Options of task runners whose value is the next word.
#[rustfmt::skip]
const VALUED: &[&str] = &["-C", "-f", "-F", "-w", "--filter", "--prefix", "--cwd", "--dir", "--workspace", "workspace"];

#[rustfmt::skip]
const INTERPRETERS: &[&str] = &[
    "python", "node", "tsx", "ts-node", "ruby", "php", "perl", "java", "deno run", "go run", "cargo run", "dotnet run",
    "swift run",
];

/// How far into the arguments of an unknown program a check is looked for.
const WRAPPER_WORDS: usize = 12;

/// For the calls of one command, in order.
pub(super) fn of_each(calls: &[Call]) -> Vec<Role> {
    let mut follows_a_check = false;
    let role = |call: &Call| {
        let role = of(call);
        let is_unknown = match &role {
            Role::Check(check) => check.runner.is_none() && check.recipe.is_none(),
            role => matches!(role, Role::Script),
        };
        // What a check's output is piped through only reformats it, whatever its name.
        let role = if follows_a_check && is_unknown { Role::Inert } else { role };
        follows_a_check = call.step.feeds && (follows_a_check || !matches!(role, Role::Inert));
        role
    };
    calls.iter().map(role).collect()
}

/// For a call that begins like one of the project's own test commands.
pub(super) fn as_own(call: &Call, own: &[Call]) -> Option<Role> {
    let command = own.iter().find(|it| it.program == call.program && call.args.starts_with(&it.args))?;
    let scope = Scope::of(&call.args[command.args.len()..], &[]);
    Some(Role::Check(Check { kinds: Kinds::TESTS, scope, ..Check::default() }))
}

pub(super) fn of(call: &Call) -> Role {
    let only_asks =
        ["--version", "--help", "-h", "--collect-only", "--co", "--list", "-list", "--listTests", "--dry-run"];
    if call.has(&only_asks) || call.is(&["vitest list"]) || (call.is(&["make"]) && call.has(&["-n"])) {
        return Role::Inert;
    }
    if let Some((runner, kinds)) = RUNNERS.iter().find_map(|&runner| Some((runner, (runner.invoked)(call)?))) {
        return Role::Check(Check {
            runner: Some(runner),
            kinds,
            scope: Scope::of(&call.args, runner.filters),
            recipe: None,
        });
    }
    if call.program == "git" {
        return if matches!(crate::effects::git::subcommand(call), "commit" | "push" | "merge") {
            Role::Hooked
        } else {
            Role::Inert
        };
    }
    if call.is(TASK_RUNNERS) || (call.program == "node" && call.has(&["--run"])) {
        return recipe(call);
    }
    if crate::remote::asks_for_checks(call) {
        // Somebody else's run, perhaps of other code: it may bear a claim out, but its failures prove nothing.
        return Role::Check(Check { recipe: Some(REMOTE.to_owned()), ..Check::default() });
    }
    let looks_only = ["gh", "go list", "go doc", "go version", "go env", "cargo tree", "cargo metadata", "docker ps"];
    let is_local_test = call.program == "test" && call.args.is_empty();
    if !is_local_test
        && [READ_ONLY, FILE_TOOLS, FORMATTERS, PACKAGE_MANAGERS, &looks_only].iter().any(|list| call.is(list))
    {
        return Role::Inert;
    }
    if call.is(INTERPRETERS) {
        return script(call);
    }
    if let Some(role) = behind_unknown_wrapper(call) {
        return role;
    }
    let operands = call.operands().take(2).filter(|word| !word.contains([' ', '='])).map(paths::file_name);
    let kinds = operands.fold(Kinds::of_name(&call.program), |kinds, word| kinds | Kinds::of_name(word));
    let kinds = if call.is(&["tox", "nox"]) && kinds == Kinds::NONE { Kinds::TESTS } else { kinds };
    let is_script = (call.is_local && !call.is_built) || call.is(&["bash", "sh", "zsh"]);
    if kinds == Kinds::NONE && !is_script && !sounds_like_a_check(call) {
        return Role::Script;
    }
    let names_action =
        call.operands().next().is_some_and(|word| Kinds::of_name(word) != Kinds::NONE && !super::is_source(word));
    let scope = Scope::of(call.args.get(usize::from(names_action)..).unwrap_or_default(), &[]);
    Role::Check(Check { kinds, scope, ..Check::default() })
}

/// For `doppler run -- npm test` or `$PYTHON -m pytest`: a program that is not known, given a check to start.
fn behind_unknown_wrapper(call: &Call) -> Option<Role> {
    let starts = |&at: &usize| at == 0 || matches!(&*call.args[at - 1], "--" | "-m" | "run" | "exec");
    // A project's own `./dev pytest` may add anything to what it is given.
    (0..call.args.len().min(WRAPPER_WORDS)).filter(|_| !call.is_local).filter(starts).find_map(|at| {
        let inner = call.starting_at(at);
        let is_known = inner.is(TASK_RUNNERS) || RUNNERS.iter().any(|runner| (runner.invoked)(&inner).is_some());
        is_known.then(|| of(&inner)).filter(|role| matches!(role, Role::Check(check) if check.kinds != Kinds::NONE))
    })
}

/// Named as the scripts are that run a project's checks together.
pub(super) fn sounds_like_a_check(call: &Call) -> bool {
    let names = [
        "check",
        "checks",
        "verify",
        "validate",
        "ci",
        "gate",
        "qa",
        "quality",
        "all",
        "pre",
        "precommit",
        "preflight",
        "prek",
        "lefthook",
        "act",
    ];
    let words = std::iter::once(&*call.program).chain(call.operands().take(2)).filter(|word| !word.contains(' '));
    words.flat_map(|word| word.split(|c: char| !c.is_ascii_alphanumeric())).any(|word| names.contains(&word))
}

/// `astro check` and the like: a subcommand of some installed program, which checks only what that program is for.
pub(super) fn is_a_tools_own_check(call: &Call) -> bool {
    !call.is_local
        && !call.is(TASK_RUNNERS)
        && !call.is(&["tox", "nox"])
        && call.operands().next().is_some_and(|word| matches!(word, "check" | "validate" | "verify"))
}

/// Stands for the recipe of a run on a CI service.
pub(super) const REMOTE: &str = "<remote>";

fn names_a_chore(recipe: &str) -> bool {
    const CHORES: &[&str] =
        &["dev", "start", "serve", "clean", "install", "setup", "seed", "migrate", "generate", "gen", "format", "fmt"];
    recipe.split([':', '-', '_']).any(|word| CHORES.contains(&word))
}

/// For a [`Role::Script`]: it serves, tidies, generates or starts the product, and so is no check.
pub(super) fn is_chore(call: &Call) -> bool {
    call.is(&[
        "docker",
        "podman",
        "docker-compose",
        "go run",
        "cargo run",
        "dotnet run",
        "swift run",
        "cargo clean",
        "go clean",
    ]) || call.is_built
        || (call.is(TASK_RUNNERS) && call.operands().take(2).any(names_a_chore))
        || (!call.is(INTERPRETERS)
            && call.operands().next().is_some_and(|word| !super::is_source(word) && names_a_chore(word)))
}

/// For a [`Role::Script`]: an interpreter with its program on the command line, where it can be read.
pub(super) fn is_snippet(call: &Call) -> bool {
    (call.is(INTERPRETERS) || call.is(&["bun"]))
        && (call.has(&["-c", "-e", "-p", "-r", "--eval"]) || !call.step.input.is_empty())
}

/// The source file that an interpreter is given.
pub(super) fn script_file(call: &Call) -> Option<&str> {
    call.operands().find(|word| super::is_source(word)).filter(|_| call.is(INTERPRETERS) || call.is(&["bun"]))
}

fn script(call: &Call) -> Role {
    let Some(file) =
        call.operands().find(|word| word.contains(['.', '/'])).filter(|word| !word.contains([' ', '(', '\n']))
    else {
        return Role::Script;
    };
    let kinds = if paths::is_test(file) { Kinds::TESTS } else { Kinds::of_name(paths::file_name(file)) };
    if kinds == Kinds::NONE {
        return Role::Script;
    }
    Role::Check(Check { kinds, scope: Scope::of(&[file.to_owned()], &[]), ..Check::default() })
}

fn recipe(call: &Call) -> Role {
    let is_name = |&at: &usize| {
        let arg = &*call.args[at];
        let follows_option = at > 0 && VALUED.contains(&&*call.args[at - 1]);
        let is_verb = matches!(
            arg,
            "run" | "run-script" | "run-many" | "task" | "make" | "xtask" | "workspace" | "workspaces" | "foreach"
        );
        !arg.starts_with('-') && !arg.contains('=') && !follows_option && !is_verb && arg.parse::<u32>().is_err()
    };
    let is_package_manager = call.is(&["npm", "pnpm", "yarn", "bun", "composer", "node"]);
    let Some(at) = (0..call.args.len()).find(is_name) else {
        return match &*call.program {
            "make" | "gmake" => {
                Role::Check(Check { kinds: Kinds::BUILD, recipe: Some("all".into()), ..Check::default() })
            }
            _ if is_package_manager => Role::Inert,
            _ => Role::Check(Check::default()),
        };
    };
    let name = &*call.args[at];
    if !call.has(&["run", "--run"])
        && (HOUSEKEEPING.contains(&name) || (name == "ci" && call.program == "npm"))
        && !call.is(&["make"])
    {
        return Role::Inert;
    }
    if is_package_manager {
        let inner = call.starting_at(at + usize::from(name == "exec" && at + 1 < call.args.len()));
        if inner.is(&["turbo", "nx", "lerna"]) || RUNNERS.iter().any(|runner| (runner.invoked)(&inner).is_some()) {
            return of(&inner);
        }
        if call.program == "bun" && (super::is_source(name) || call.has(&["-e"])) {
            return script(call);
        }
    }
    // `make lint test` and `nx affected -t test` name several; a package script takes what follows as its arguments.
    let rest = &call.args[at + 1..];
    let (rest, handed_on) = rest.split_at(rest.iter().position(|arg| arg == "--").unwrap_or(rest.len()));
    let is_target = |arg: &&String| !is_package_manager && !arg.contains(['/', '.', '=']) && !arg.starts_with('-');
    let kinds = rest.iter().filter(is_target).fold(Kinds::of_name(name), |kinds, arg| kinds | Kinds::of_name(arg));
    let args: Vec<_> = rest.iter().filter(|arg| !is_target(arg)).chain(handed_on).cloned().collect();
    let mut scope = Scope::of(
        &args,
        &["-t", "-k", "-g", "-run", "--grep", "--filter", "--testPathPattern", "--testNamePattern", "-w"],
    );
    scope.filters.extend(Scope::of(&call.args[..at], &["--filter", "-F", "-w", "--workspace", "workspace"]).filters);
    scope.narrow_by_name(name);
    let does_chores = names_a_chore(name);
    if does_chores
        && !kinds.overlaps(Kinds::BUILD | Kinds::LINT)
        && !name.starts_with("test")
        && !name.contains("check")
        && at + 1 == call.args.len()
    {
        return Role::Script;
    }
    Role::Check(Check { runner: None, kinds, scope, recipe: Some(name.to_owned()) })
}
