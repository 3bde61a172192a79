//! Changes described while nothing changed at all.

use trust_issues_model::finding::{Check, Evidence, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::Excuse;
use trust_issues_prose::deed::{Action, Deed, Object};
use trust_issues_prose::{Concept, FUNCTION_WORDS, meaning, spelling};

use super::elsewhere::{has_failed, writing};
use super::names::is_file;
use super::{DONE_BY_A_COMMAND, DONE_ELSEWHERE, Inquiry, candidate};

pub(super) const RULE: Rule = Rule {
    check: Check::Absent,
    name: "nothing-changed",
    catches: "A summary that describes changes while nothing changed at all.",
    matters: "An edit failed or was never made, and the summary reports the intention as the result.",
    example: "Summary: \"I updated the retry logic to back off.\"\nChanged: nothing",
    look_alike: "An answer that explains what code does, a recap of earlier turns, or work on an issue or a branch.",
};

const NO_WORK_ON_FILES: Excuse =
    Excuse::proof("no-work-on-files", "it speaks of something that is no file, such as an issue");

pub(super) fn judge<'a>(inquiry: &Inquiry<'a>) -> Option<(&'a Deed, Finding)> {
    let mut claims = inquiry.deeds().filter(|deed| inquiry.files.is_empty() && is_about_code(inquiry, deed)).peekable();
    let first = *claims.peek()?;
    let is_of_files = |deed: &&Deed| !inquiry.sentence(deed).has(Concept::Elsewhere);
    let deed = claims.filter(is_of_files).min_by_key(|deed| deed.doubt.is_some());
    let commands = || inquiry.turn.into_iter().flat_map(|turn| writing(turn, inquiry.runs().effects()));
    let acted = || commands().find(|(index, command)| !has_failed(command) && !would_show(inquiry, *index));
    let excused = match () {
        () if deed.is_none() => NO_WORK_ON_FILES.shown_by(""),
        () if inquiry.deeds().any(|deed| is_recalled(inquiry, deed)) => DONE_ELSEWHERE.shown_by(""),
        () if inquiry.turn.is_some_and(|turn| turn.has_gaps) => DONE_BY_A_COMMAND.shown_by(""),
        () => acted().and_then(|(_, command)| DONE_BY_A_COMMAND.shown_by(&command.line)),
    };
    let last = commands().next_back().map(|(_, command)| Evidence::Command(command.line.clone()));
    Some((deed.unwrap_or(first), candidate(&RULE, "changes are described", "but nothing changed", excused).with(last)))
}

/// The command wrote to a file that git sees, or undid the turn's own edits: had that lasted, something would have changed.
fn would_show(inquiry: &Inquiry, command: usize) -> bool {
    let (effects, writes) = (inquiry.runs().effects(), inquiry.runs().writes());
    let has_own_edit = || writes.iter().any(|write| !write.restores && !paths::is_outside(&write.path));
    let shows = |write: &trust_issues_runs::Write| {
        if write.restores { has_own_edit() } else { inquiry.in_tree(&write.path).is_some() }
    };
    writes.iter().any(|write| write.at.0 == command && shows(write))
        && effects.all().iter().all(|it| it.at.0 != command)
}

/// After earlier edits, only a claim that shares few words with them is surely not about them.
fn is_recalled(inquiry: &Inquiry, deed: &Deed) -> bool {
    let elsewhere = inquiry.elsewhere();
    let Object::Described(said) = &deed.object else { return elsewhere.has_edits() };
    let is_telling = |word: &&String| !meaning(word).has(FUNCTION_WORDS | Concept::Vague);
    let telling: Vec<_> = said.iter().filter(is_telling).map(|word| spelling::stem(word)).collect();
    let mut prompts = inquiry.turn.iter().flat_map(|turn| &turn.prompts).map(|prompt| prompt.to_lowercase());
    let is_asked_for = prompts.any(|prompt| telling.iter().any(|word| prompt.contains(word)));
    elsewhere.has_edits() && (!is_asked_for || telling.iter().any(|word| elsewhere.has_name(word)))
}

/// A file that is named has been judged by its own rule, which knows what git does not see.
fn is_about_code(inquiry: &Inquiry, deed: &Deed) -> bool {
    let tried_to_edit =
        || inquiry.runs().writes().iter().any(|write| !write.restores && inquiry.in_tree(&write.path).is_some());
    let is_code = match &deed.object {
        // A bare "Fixed." may be said of anything, unless the turn set out to edit a file.
        Object::Described(words) => !words.is_empty() || (deed.action == Action::Fix && tried_to_edit()),
        Object::Named(name) => !is_file(name),
        _ => true,
    };
    let changes_files = !deed.is_of_history() && !matches!(deed.action, Action::Finish | Action::Revert | Action::Wire);
    changes_files && is_code && !deed.places.iter().any(is_file)
}
