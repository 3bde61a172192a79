//! What each host sends to a hook, what it accepts back, and how it records a session.
//!
//! A host is one file that fills in a [`Host`], and one line in [`HOSTS`]. Its reader only translates single lines into
//! neutral steps: where a turn begins, and which result belongs to which call, is decided once for all of them.

mod assemble;
mod claude;
mod codex;
mod files;
mod gemini;
mod json;
mod lines;
mod log;
mod payload;
mod step;
mod subagents;
#[cfg(test)]
mod tests;
mod transcript;

use std::path::{Path, PathBuf};

use json::Object;
pub use payload::{Answer, Moment, Payload};
use step::Record;
pub use transcript::{Span, Transcript, TranscriptError};

/// Claude Code comes last, because a payload is its own only if it bears no other host's mark.
pub static HOSTS: [&Host; 3] = [&codex::HOST, &gemini::HOST, &claude::HOST];

/// How every block reason begins, which tells it from a prompt on a host that records the two alike.
const REASON_OPENING: &str = "trust issues:";

#[derive(Debug)]
#[non_exhaustive]
pub struct Host {
    /// Its name on our command line, which is also the name of its program.
    pub id: &'static str,
    pub name: &'static str,
    pub start_event: &'static str,
    pub stop_event: &'static str,
    pub setup: Setup,
    protocol: Protocol,
    format: Format,
}

/// Where a host keeps its hooks, and what it needs of them.
#[derive(Debug)]
#[non_exhaustive]
pub struct Setup {
    /// Its folder, in a project and in the home directory.
    pub folder: &'static str,
    /// The environment variable that moves the user's folder, and the way from its value to that folder.
    pub home_variable: (&'static str, &'static str),
    pub settings: &'static str,
    /// A project's settings that are not committed.
    pub local_settings: Option<&'static str>,
    pub allows_comments: bool,
    /// The host takes "command not found" for a block, so a failure has to be masked.
    pub blocks_on_failure: bool,
    /// How many units of a hook's `timeout` make a second.
    pub timeout_units: u32,
    /// What the person has to do before a new hook runs.
    pub approval: Option<&'static str>,
    /// Whether the host's `state` shows an approval of the stop hook at this place in this file.
    pub is_approved: fn(state: &serde_json::Value, settings: &Path, position: (usize, usize)) -> bool,
    /// A TOML file in the user's folder, in which the host records plugins and approvals.
    pub state: Option<&'static str>,
    /// The key of the enabled plugins, in the settings or the state.
    pub plugins: Option<&'static str>,
    /// The JSON pointer of the setting that stops all hooks, and the value that does so.
    pub off_switch: (&'static str, bool),
    /// A command that is registered twice runs once.
    pub merges_equal_hooks: bool,
}

#[derive(Debug)]
struct Protocol {
    /// Whether a payload with one of this host's event names is really from it.
    sent: fn(&Object) -> bool,
    turn_id_key: Option<&'static str>,
    final_message: fn(&Object) -> Option<String>,
    /// The payload's message is all the text of the turn, not just its last message.
    joins_messages: bool,
    /// The agent can be made to go on without the look of an error.
    takes_feedback: bool,
    /// The host writes the hook's command after a notice, where it would look like part of the last quoted line.
    signs_notices: bool,
    /// A notice is shown as Markdown, not as it is.
    renders_markdown: bool,
}

#[derive(Debug)]
struct Format {
    recognises: fn(&Object) -> bool,
    read: fn(&Object) -> Record,
    /// Text that shows that a damaged line held a tool call.
    call_marks: &'static [&'static str],
    /// A call is recorded more than once under its id.
    repeats_calls: bool,
    /// The files that may be logs of this transcript's subagents. The name of each ends in its agent's id.
    subagent_logs: fn(transcript: &Path) -> Vec<PathBuf>,
    /// Those files all belong to this session, whether or not the transcript names their agents.
    owns_subagent_logs: bool,
    sessions: fn(user_folder: &Path, root: &Path) -> Vec<PathBuf>,
}

impl Host {
    /// The transcripts of the sessions that began in `root` or below it, given the host's folder in the user's home.
    pub fn transcripts(&self, user_folder: &Path, root: &Path) -> Vec<PathBuf> {
        (self.format.sessions)(user_folder, root)
    }
}
