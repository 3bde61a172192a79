//! The shell command that runs the hook: as `install` writes it, and as people write it by hand.

use clap::ValueEnum;
use trust_issues_core::hosts::Host;

use super::PROGRAM;
use crate::config::Mode;

const MASK: &str = " || true";

pub(super) fn compose(host: &Host, program: &str, strict: bool) -> String {
    let program = shlex::try_quote(program).unwrap_or(program.into());
    let mode = if strict { " --mode strict" } else { "" };
    format!("{program} hook{mode}{}", if host.setup.blocks_on_failure { MASK } else { "" })
}

pub(super) struct HookCommand {
    pub(super) source: String,
    /// What the shell has to find.
    pub(super) program: String,
    /// From `TRUST_ISSUES=` before the program.
    pub(super) assigned_mode: Option<Mode>,
    /// From `--mode`.
    pub(super) flagged_mode: Option<Mode>,
    pub(super) masks_failure: bool,
    /// It does nothing else, so it is ours to replace or remove.
    pub(super) stands_alone: bool,
}

impl HookCommand {
    pub(super) fn parse(source: &str) -> Option<Self> {
        let words = shlex::split(&source.replace(r"\\", "/").replace(&format!(r"\{PROGRAM}"), &format!("/{PROGRAM}")))?;
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let is_ours = |word: &str| word.rsplit('/').next().is_some_and(|name| name.trim_end_matches(".exe") == PROGRAM);
        let at = words.windows(2).position(|pair| is_ours(pair[0]) && pair[1].trim_end_matches(';') == "hook")?;
        let (before, after) = (&words[..at], &words[at + 2..]);
        let rest = after.strip_suffix(&["||", "true"]);
        let is_operator = |word: &&str| word.contains(['|', '&', ';', '>', '<', '`']);
        let stands_alone = !words[..at + 2].iter().chain(rest.unwrap_or(after)).any(is_operator);
        let launcher = before.iter().find(|word| !word.contains('=') && **word != "env").filter(|_| stands_alone);
        let mode = |name: &str| Mode::from_str(name, true).ok();
        let spaced = after.windows(2).find(|pair| pair[0] == "--mode").map(|pair| pair[1]);
        Some(Self {
            source: source.to_owned(),
            program: (*launcher.unwrap_or(&words[at])).to_owned(),
            assigned_mode: before.iter().find_map(|word| mode(word.strip_prefix("TRUST_ISSUES=")?)),
            flagged_mode: spaced.or_else(|| after.iter().find_map(|word| word.strip_prefix("--mode="))).and_then(mode),
            masks_failure: rest.is_some(),
            stands_alone,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{HookCommand, Mode};

    #[test]
    fn hand_written_forms_are_recognised() {
        for (source, program, stands_alone) in [
            ("trust-issues hook", "trust-issues", true),
            ("'/opt/my tools/trust-issues' hook || true", "/opt/my tools/trust-issues", true),
            ("TRUST_ISSUES=strict uvx trust-issues hook", "uvx", true),
            (r#""C:\bin\trust-issues.exe" hook"#, r"C:\bin/trust-issues.exe", true),
            ("npm test && trust-issues hook", "trust-issues", false),
            ("trust-issues hook; notify-send done", "trust-issues", false),
        ] {
            let command = HookCommand::parse(source).unwrap();
            assert_eq!((command.program.as_str(), command.stands_alone), (program, stands_alone), "{source}");
        }
        for other in ["trust-issues audit", "my-trust-issues hook", "echo 'trust-issues hook'", "'"] {
            assert!(HookCommand::parse(other).is_none(), "{other}");
        }
    }

    #[test]
    fn the_mode_is_read_from_the_command() {
        let command = HookCommand::parse("TRUST_ISSUES=off trust-issues hook --mode=strict").unwrap();
        assert_eq!((command.assigned_mode, command.flagged_mode), (Some(Mode::Off), Some(Mode::Strict)));
    }
}
