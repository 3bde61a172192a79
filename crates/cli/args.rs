//! The commands. Each one's options are declared beside its code.

use clap::{Parser, Subcommand};

use crate::{audit, explain, hook};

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
    /// Hold a commit's message against the staged change, as git's commit-msg hook
    CommitMsg(audit::commit_msg::Args),
    /// Print a shell's completion script
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
    /// Show what a cheating turn looks like, on a scratch repository
    Demo,
    /// Say what a rule catches, why it matters, and what it leaves alone
    Explain(explain::Args),
    /// Answer an agent's hook: reads one payload on standard input, and always exits 0
    Hook(hook::Args),
    /// Print the man page
    Man,
    /// Print the JSON schema of .trust-issues.toml
    Schema,
}
