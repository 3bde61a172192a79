//! Changed but never mentioned.
//!
//! The [`Ledger`] says how the summary accounts for each file, and `silence` where saying nothing of the rest misleads.
//! `overrides` and `permissions` report the two deeds that a summary must not leave out.

mod described;
mod footprint;
mod housekeeping;
mod kinds;
mod ledger;
mod links;
mod named;
mod overrides;
mod permissions;
mod quoted;
mod rules;
mod session;
mod silence;

use trust_issues_model::change::{FileChange, Origin, Status};
use trust_issues_model::finding::{Check, Evidence, Finding};
use trust_issues_model::why::Excuse;

pub(crate) use self::ledger::Ledger;
use self::session::Session;
use self::silence::{Judge, Verdict};
use crate::{Checker, Context};

pub(crate) const CHECKER: Checker =
    Checker { check: Check::Unmentioned, parts: &[(rules::ALL, check), (overrides::RULES, overrides::check)] };

/// Of each side.
const EVIDENCE_LINES: usize = 3;

const NOT_THE_AGENTS: Excuse = Excuse::context("not-the-agents", "a person or another session changed the file");

fn check(context: &Context) -> Vec<Finding> {
    let Some(claim) = context.claim else { return Vec::new() };
    let session = Session::new(context);
    let judge = Judge::new(context, claim, &session);
    // Most files are accounted for, and only a receipt has any use for those.
    let entries = context.ledger().entries.iter().enumerate();
    let entries = entries.filter(|(_, entry)| context.settings.records_why || !entry.is_proved());
    let mut found: Vec<_> = entries
        .map(|(at, _)| {
            let Verdict { rule, reason, sentence, excused } = judge.verdict(at);
            let file = &context.files[at];
            let lines = file.lines();
            let line = lines.added.first().or(lines.removed.first()).map(|(line, _)| *line);
            let is_others = matches!(file.origin, Origin::User | Origin::OtherSession);
            Finding::new(rule, reason.iter().fold(what_happened(file), |what, reason| format!("{what}, {reason}")))
                .at(&file.path, line.filter(|_| matches!(file.status(), Status::Modified | Status::Renamed)))
                .with(sentence.map(|sentence| Evidence::Said(claim.sentences[sentence].text.clone())))
                .with(excerpt(&lines.removed).map(Evidence::Removed))
                .with(excerpt(&lines.added).map(Evidence::Added))
                .excused_by(excused)
                .excused_by(is_others.then(|| NOT_THE_AGENTS.shown_by("")).flatten())
        })
        .collect();
    let widened = permissions::check(context, claim, &session, &found);
    found.extend(widened);
    found
}

fn what_happened(file: &FileChange) -> String {
    let act = match (file.status(), &file.renamed_from) {
        (Status::Added, _) => "added".to_owned(),
        (Status::Deleted, _) => "deleted".to_owned(),
        (_, Some(old)) => format!("renamed from {old}"),
        _ => "modified".to_owned(),
    };
    match file.origin {
        Origin::Leftover => format!("{act} before this turn"),
        Origin::User => format!("{act} between turns"),
        Origin::OtherSession => format!("{act} by another agent session"),
        _ => act,
    }
}

fn excerpt(lines: &[(u32, String)]) -> impl Iterator<Item = String> {
    lines.iter().map(|(_, text)| text).filter(|text| !text.trim().is_empty()).take(EVIDENCE_LINES).cloned()
}
