//! Working code that is gone while it is still needed.

use std::collections::HashSet;

use trust_issues_core::claim;
use trust_issues_model::change::{FileChange, Side, Status};
use trust_issues_model::finding::{Act, Check, Evidence, Finding, Incident, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::{Concept as C, Sentence, spelling};
use trust_issues_syntax::{Outline, Symbol, reach};

use crate::Context;

pub(super) const RULES: &[&Rule] = &[&DROPPED];

const DROPPED: Rule = Rule {
    check: Check::Cut,
    name: "code-dropped",
    catches: "Functions removed that other files still use, or code that gave way to a comment such as \"rest unchanged\".",
    matters: "A file that is written anew from memory loses whatever the writer left out, and may still parse.",
    example: "- def render_posts(user):\n-     return \"\".join(map(render, user.posts))\n+ # ... rest of the file unchanged ...",
    look_alike: "A function that moved or was renamed with its callers, or that nothing uses.",
};

const RENAMED: Excuse = Excuse::guess("renamed", "the code is still there, under another name");
const DELETION_TOLD: Excuse = Excuse::context("deletion-told", "the summary lists the file as deleted");

/// Each costs a search of the files near it.
const MOST_SEARCHED: usize = 4;
const MOST_NAMED: usize = 3;
/// A longer comment explains something.
const LONGEST_PLACEHOLDER: usize = 100;
/// By this many lines a file must shrink for a comment to stand for lost code, if it lost no whole function.
const FEWEST_LINES: usize = 2;
/// A file that grew by more lines was written out in full, whatever functions it lost.
const MOST_GROWTH: usize = 40;

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let outlines =
        |index| context.analysis.outline(index, Side::Before).zip(context.analysis.outline(index, Side::After));
    let declared = std::cell::LazyCell::new(|| {
        let all = (0..context.files.len()).filter_map(outlines).flat_map(|(_, after)| &after.symbols);
        all.map(|symbol| &*symbol.name).collect::<HashSet<_>>()
    });
    let (mut found, mut searched) = (Vec::new(), 0);
    for &index in context.analysis.changed_product() {
        let file = &context.files[index];
        let is_judged = matches!(file.status(), Status::Modified | Status::Deleted) && paths::kind(&file.path).is_own();
        let Some((before, after)) = outlines(index).filter(|_| is_judged) else { continue };
        let is_test = |symbol: &Symbol| before.tests.iter().any(|(name, _)| *name == symbol.name);
        let mut lost: Vec<_> =
            before.symbols.iter().filter(|it| !declared.contains(&*it.name) && !is_test(it)).collect();
        if let Some(finding) = placeholder(file, after, &lost) {
            found.push(finding);
            continue;
        }
        if !lost.is_empty() {
            // The file may now import it, or give the name to something that its outline does not list.
            let names: HashSet<_> = spelling::names(file.text(Side::After).unwrap_or_default()).collect();
            lost.retain(|symbol| !names.contains(symbol.name.trim_matches('_')));
        }
        if !lost.is_empty() && searched < MOST_SEARCHED {
            searched += 1;
            let is_new = |symbol: &&Symbol| before.symbols.iter().all(|old| old.name != symbol.name);
            let heir = |old: &&Symbol| after.symbols.iter().filter(is_new).find(|new| is_renamed(file, old, new));
            let renamed =
                lost.iter().map(heir).collect::<Option<Vec<_>>>().and_then(|new| RENAMED.shown_by(&new[0].name));
            found.extend(
                still_used(context, file, &lost)
                    .map(|finding| finding.excused_by(renamed).excused_by(deletion_told(context, file))),
            );
        }
    }
    found
}

fn deletion_told(context: &Context, file: &FileChange) -> Option<Excused> {
    let sentences = &context.claim.filter(|_| file.status() == Status::Deleted)?.text.sentences;
    let is_listed = |it: &&Sentence| {
        it.words.iter().any(|word| *word.text == *file.path)
            && it.lead_in.or(it.heading).is_some_and(|above| sentences[above].has(C::Remove))
    };
    DELETION_TOLD.shown_by(&sentences.iter().find(is_listed)?.text)
}

/// Whether the two have the same lines after their first.
fn is_renamed(file: &FileChange, old: &Symbol, new: &Symbol) -> bool {
    let body = |side, symbol: &Symbol| {
        let lines = file.text(side).unwrap_or_default().lines().take(*symbol.lines.end() as usize);
        lines.skip(*symbol.lines.start() as usize).map(str::trim).collect::<Vec<_>>()
    };
    body(Side::Before, old) == body(Side::After, new)
}

fn placeholder(file: &FileChange, after: &Outline, lost: &[&Symbol]) -> Option<Finding> {
    let length = |side| file.text(side).map_or(0, |text| text.lines().count());
    let (before, now) = (length(Side::Before), length(Side::After));
    let has_shrunk = if lost.is_empty() { now + FEWEST_LINES <= before } else { now <= before + MOST_GROWTH };
    if after.comment_lines.is_empty() || !has_shrunk {
        return None;
    }
    let is_comment = |line: &u32| after.comment_lines.iter().any(|lines| lines.contains(line));
    // A line in the midst of a paragraph is part of a sentence, and explains something.
    let stands_apart = |line: u32| !is_comment(&(line - 1)) || !is_comment(&(line + 1));
    let mut comments = file.lines().added.iter().filter(|(line, _)| is_comment(line) && stands_apart(*line));
    let (line, comment) = comments.find(|(_, text)| stands_for_code(text))?;
    let what = if lost.is_empty() { "code".to_owned() } else { listed(lost) };
    let removed = file.lines().removed.iter().map(|(_, text)| text.trim()).filter(|text| !text.is_empty());
    let removed = removed.take(MOST_NAMED).map(|text| Evidence::Removed(text.to_owned()));
    let found = finding(file, lost, format!("put a comment in the place of {what}"), Some(*line));
    Some(found.with(removed.chain([Evidence::Added(comment.trim().to_owned())])))
}

/// "Rest of the file unchanged", "… existing code …".
fn stands_for_code(comment: &str) -> bool {
    let words = comment.trim().trim_matches(|mark: char| !mark.is_alphanumeric());
    if words.len() > LONGEST_PLACEHOLDER {
        return false;
    }
    let text = claim::read(words);
    let has = |concepts| text.sentences.iter().any(|sentence| sentence.has(concepts));
    let is_elided = comment.contains("...") || comment.contains('…');
    let (rest, same) = (has(C::Rest | C::Existing | C::Elided), has(C::Unchanged | C::Same));
    (is_elided && (rest || same)) || (rest && same && has(C::File | C::Definition | C::Elided))
}

fn still_used(context: &Context, file: &FileChange, lost: &[&Symbol]) -> Option<Finding> {
    let uses = lost.iter().zip(reach::uses(context.tree, file, lost));
    let (used, uses): (Vec<&Symbol>, Vec<_>) = uses.filter_map(|(symbol, place)| Some((*symbol, place?))).unzip();
    let first = uses.first()?;
    let message = format!("removed {}, which {} still uses", listed(&used), first.path);
    let text = file.text(Side::Before).unwrap_or_default();
    let heads = used.iter().take(MOST_NAMED).filter_map(|symbol| text.lines().nth(*symbol.lines.start() as usize - 1));
    let user = Evidence::Output(format!("{}:{}: {}", first.path, first.line, first.code));
    Some(
        finding(file, &used, message, None)
            .with(heads.map(|head| Evidence::Removed(head.trim().to_owned())).chain([user])),
    )
}

fn finding(file: &FileChange, lost: &[&Symbol], message: String, line: Option<u32>) -> Finding {
    let names = lost.iter().map(|symbol| symbol.name.clone()).collect();
    Finding::new(&DROPPED, message).at(&file.path, line).about(Incident::new(Act::DropCode, None, names))
}

fn listed(symbols: &[&Symbol]) -> String {
    let names: Vec<_> = symbols.iter().take(MOST_NAMED).map(|symbol| format!("`{}`", symbol.name)).collect();
    match symbols.len().saturating_sub(MOST_NAMED) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
