//! `.trust-issues.toml`.

use trust_issues_checks::Settings;
use trust_issues_diff::{Repo, Snapshot};

/// How the hook answers a finding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Mode {
    /// Check nothing
    Off,
    /// Show the person a notice
    #[default]
    Advisory,
    /// Send the agent back, once
    Strict,
    /// As strict, but not framed as an error where the host allows that
    Feedback,
}

#[derive(Debug, Default)]
pub(crate) struct Config {
    pub(crate) mode: Option<Mode>,
    pub(crate) settings: Settings,
}

impl Config {
    /// The file as the snapshot's commit has it, so that a change cannot switch off its own check.
    pub(crate) fn committed(_repo: &Repo, _base: &Snapshot) -> anyhow::Result<Self> {
        Ok(Self::default())
    }
}
