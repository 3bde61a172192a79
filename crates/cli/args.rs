//! The commands. Each one's options are declared beside its code.

use clap::{Parser, Subcommand};

use crate::{audit, hook};

/// Holds a coding agent's "done" message against the git diff and the transcript.
#[derive(Debug, Parser)]
#[command(name = "trust-issues", version, arg_required_else_help = true)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(Debug, Subcommand)]
pub(crate) enum Command {
    /// Hold a summary against a change in any repository
    Audit(audit::Args),
    /// Show what a cheating turn looks like, on a scratch repository
    Demo,
    /// Answer an agent's hook: reads one payload on standard input, and always exits 0
    Hook(hook::Args),
}
