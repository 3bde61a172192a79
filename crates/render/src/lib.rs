//! Turns a report into a notice, a block reason or an audit format. It never asks how a finding was made.

mod json;
mod plain;
mod secrets;
mod view;

use trust_issues_core::finding::Report;

use crate::view::View;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// With colour codes, which the caller strips where they are not wanted.
    Text,
    Json,
}

/// For the person: plain text that fits one screen.
pub fn notice(_report: &Report) -> String {
    String::new()
}

/// For the person, about cuts and mutes made while the agent answered a block.
pub fn notice_after_block(_report: &Report) -> String {
    String::new()
}

/// For the agent: the notice, and what to do about it.
pub fn block_reason(_report: &Report) -> String {
    String::new()
}

/// One line on what could not be checked, for a report with no finding.
pub fn could_not_check(_report: &Report) -> String {
    String::new()
}

/// Any text as one safe line.
pub fn plain_line(text: &str) -> String {
    view::safe_line(text)
}

pub fn audit(report: &Report, _format: Format) -> String {
    json::render(&[View::of(report)], false)
}
