//! The program that a step really starts, behind `env`, `timeout`, `npx`, `bash -c` and their kin.

use std::borrow::Cow;

use super::prefixes;
use super::shell::{self, SimpleCommand, folder, powershell};
use trust_issues_model::paths;

/// How many shells may start one another, and how many prefixes may stand in a row.
const MAX_SHELLS: usize = 3;
const MAX_PREFIXES: usize = 8;

#[derive(Clone, Debug, Default)]
pub(super) struct Call {
    /// The file name alone.
    pub program: String,
    pub args: Vec<String>,
    /// It was started by its path, as a project's own scripts are.
    pub is_local: bool,
    /// That path leads into a build's output, so it is the product.
    pub is_built: bool,
    /// As `NAME=value`.
    pub assignments: Vec<String>,
    /// With its prefixes, as a reader would know it.
    pub typed: String,
    /// Its words are spent.
    pub step: SimpleCommand,
}

pub(super) fn calls(source: &str) -> Vec<Call> {
    let mut calls = Vec::new();
    collect(shell::parse(source), 0, &mut calls);
    if calls.iter().any(|call| call.program == "wait") {
        calls.iter_mut().for_each(|call| call.step.background = false);
    }
    calls
}

fn collect(steps: Vec<SimpleCommand>, depth: usize, calls: &mut Vec<Call>) {
    for step in steps {
        let call = Call::new(step);
        let Some(script) = call.shell_script().filter(|_| depth < MAX_SHELLS) else {
            calls.push(call);
            continue;
        };
        let mut options = shell::Options::default();
        options.set(call.args.iter().filter(|_| call.program.ends_with("sh") && call.program != "pwsh"));
        let mut inner = shell::parse_with(&script, options);
        inner.last_mut().into_iter().for_each(|last| last.feeds = call.step.feeds);
        for step in &mut inner {
            step.decides &= call.step.decides;
            step.folder = folder::join(&call.step.folder, &step.folder);
            step.piped |= call.step.piped;
            step.background |= call.step.background;
            step.written.extend(call.step.written.last().cloned());
        }
        collect(inner, depth + 1, calls);
    }
}

impl Call {
    fn new(mut step: SimpleCommand) -> Self {
        let all = std::mem::take(&mut step.words);
        let mut words = powershell::behind_assignment(&all).unwrap_or(&all);
        let mut assignments = Vec::new();
        for _ in 0..MAX_PREFIXES {
            let count = words.iter().take_while(|word| is_assignment(word)).count();
            assignments.extend_from_slice(&words[..count]);
            words = &words[count..];
            let Some(inner) = prefixes::behind(words) else { break };
            words = inner.words;
            if let Some(to) = inner.folder {
                step.folder = folder::join(&step.folder, to);
            }
        }
        let program = words.first().map_or("", |word| powershell::translated(program_name(word))).to_owned();
        let is_local = words.first().is_some_and(|word| word.contains(['/', '\\']));
        let is_built = words.first().is_some_and(|word| is_built(word));
        let typed = all[all.iter().take_while(|word| is_assignment(word)).count()..].join(" ");
        let mut args = words.get(1..).unwrap_or_default().to_vec();
        // A forge's client takes the repository before its subcommand as well as after.
        if let ("gh" | "glab", [option, _, ..]) = (&*program, &args[..])
            && matches!(&**option, "-R" | "--repo")
        {
            args.rotate_left(2);
        }
        Self { program, is_local, is_built, typed, args, assignments, step }
    }

    /// The same step, started by a package manager that was given a program's name in place of a script's.
    pub(super) fn starting_at(&self, arg: usize) -> Self {
        let mut step = self.step.clone();
        step.words = self.args[arg..].to_vec();
        Self::new(step)
    }

    fn shell_script(&self) -> Option<Cow<'_, str>> {
        let after = |flags: &[&str]| {
            let flag = self.args.iter().position(|arg| flags.iter().any(|flag| flag.eq_ignore_ascii_case(arg)))?;
            Some(&self.args[flag + 1..])
        };
        match &*self.program {
            "eval" => Some(self.args.join(" ").into()),
            "cmd" => after(&["/c", "//c", "/k"]).map(|rest| rest.join(" ").into()),
            "pwsh" | "powershell" => after(&["-Command", "-c"]).map(|rest| rest.join(" ").into()),
            "bash" | "sh" | "zsh" | "dash" | "fish" | "nix-shell" => {
                match after(&["-c", "-lc", "-ic", "-ec", "-lic", "--run"]) {
                    Some(rest) => rest.first().map(Cow::from),
                    None => (self.operands().next().is_none() && !self.step.input.is_empty())
                        .then(|| (&self.step.input).into()),
                }
            }
            _ => None,
        }
    }

    /// The arguments that are not options, nor a toolchain such as `+nightly`.
    pub(super) fn operands(&self) -> impl Iterator<Item = &str> {
        self.args.iter().map(String::as_str).filter(|arg| !arg.starts_with(['-', '+']))
    }

    /// Whether it is one of these, each a program with any subcommands: `cargo test`.
    pub(super) fn is(&self, commands: &[&str]) -> bool {
        commands.iter().filter_map(|command| command.strip_prefix(&self.program)).any(|rest| {
            let mut operands = self.operands();
            rest.is_empty() || (rest.starts_with(' ') && rest[1..].split(' ').all(|word| operands.next() == Some(word)))
        })
    }

    /// Whether it has one of these arguments, alone or with `=value`.
    pub(super) fn has(&self, options: &[&str]) -> bool {
        self.args.iter().any(|arg| options.contains(&arg.split('=').next().unwrap_or(arg)))
    }

    pub(super) fn text(&self) -> String {
        std::iter::once(&self.program).chain(&self.args).map(String::as_str).collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn is_built(path: &str) -> bool {
    paths::has_folder(path, &["target", "dist", "build", ".build", "out"])
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=')
        .is_some_and(|(name, _)| !name.is_empty() && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_'))
}

/// `./node_modules/.bin/jest@29` is `jest`, and `python3.12.exe` is `python`.
pub(super) fn program_name(word: &str) -> &str {
    let name = paths::file_name(word).rsplit('\\').next().unwrap_or(word);
    let name = name.split('@').next().unwrap_or(name);
    let name = [".exe", ".cmd", ".bat", ".phar"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name);
    if name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') == "python" { "python" } else { name }
}

#[cfg(test)]
mod tests {
    use super::calls;

    #[test]
    fn prefixes_come_off() {
        for source in [
            "CI=1 env -u X A=b timeout -k 5 60s pytest -q",
            "uv run --with httpx python3.12 -u -m pytest -q",
            "docker compose exec -T -e A=b web pytest -q",
            "docker run --rm -v .:/app image sh -c 'pytest -q'",
            "mise exec python@3 -- rtk .venv/bin/pytest -q",
            "/bin/zsh -lc \"coverage run -m pytest -q\"",
            "uv --offline --directory api run pytest -q",
            "poetry -C api run pytest -q",
            "podman compose -f dev.yml exec web pytest -q",
            "rtk err pytest -q",
            "cmd /c \"pytest -q\"",
            "powershell -NoProfile -command pytest -q",
            "& .\\.venv\\Scripts\\python.exe -m pytest `\n -q 2>$null",
            "$out = pytest -q",
            "bash <<EOF\npytest -q\nEOF",
            "'C:\\venv\\pytest.exe' -q",
        ] {
            assert_eq!(calls(source).iter().map(|call| call.text()).collect::<Vec<_>>(), ["pytest -q"], "{source}");
        }
    }
}
