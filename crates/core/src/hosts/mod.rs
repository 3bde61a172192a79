//! What each host sends to a hook, what it accepts back, and how it records a session.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use crate::limits::Deadline;
use crate::turn::{EarlierTurns, Turn};

/// A hook's input, from a host and an event that are ours to answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Payload {
    pub moment: Moment,
    /// Any text at all: never use it as a path.
    pub session: String,
    pub turn_id: Option<String>,
    pub directory: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    pub final_message: Option<String>,
    /// The agent is answering a block.
    pub stop_hook_active: bool,
    pub subagent_running: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// A prompt was submitted. It may also be one queued in mid-turn, or a block's reason.
    Start,
    Stop,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Answer<'a> {
    Notice(&'a str),
    Block(&'a str),
    /// As a block, but not framed as an error where the host has a way to do that.
    Feedback(&'a str),
}

impl Payload {
    /// `None` for garbage, an unknown host or event, and a notice that background work has ended.
    pub fn parse(_bytes: &[u8]) -> Option<Self> {
        None
    }

    /// The one JSON object that says this to the payload's host.
    pub fn answer(&self, _answer: Answer) -> String {
        String::new()
    }
}

/// Which turn of a transcript to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Span {
    /// The repository's root, against which edited paths are made relative.
    pub root: PathBuf,
    /// The payload's id of the turn. Without one, the turn is that of the last typed prompt.
    pub turn_id: Option<String>,
    /// The last judged stop: the turn takes in every prompt since. Without one, it reaches back across interruptions.
    pub since: Option<SystemTime>,
    pub deadline: Deadline,
}

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TranscriptError {
    #[error("{0}")]
    Unreadable(#[from] std::io::Error),
    #[error("not a transcript of Claude Code, Codex CLI or Gemini CLI")]
    UnknownFormat,
}

/// A transcript, read backwards no further than needed.
pub struct Transcript {
    turn: Turn,
}

impl Transcript {
    pub fn open(_path: &Path, _span: &Span) -> Result<Self, TranscriptError> {
        Err(TranscriptError::UnknownFormat)
    }

    pub fn turn(&self) -> &Turn {
        &self.turn
    }
}

impl EarlierTurns for Transcript {
    fn get(&self, _back: usize) -> Option<Rc<Turn>> {
        None
    }
}
