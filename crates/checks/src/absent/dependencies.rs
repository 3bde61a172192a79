//! A dependency said to be added or removed, that was not.

use trust_issues_model::change::FileChange;
use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths::{self, is_manifest};
use trust_issues_model::why::Excuse;
use trust_issues_prose::deed::{Action, Deed, Name, Noun, Object};
use trust_issues_syntax::edit::is_comment;

use super::lines::{fold, has_word};
use super::names::is_called;
use super::{DONE_BY_A_COMMAND, DONE_ELSEWHERE, IN_THE_CHANGE, Inquiry, candidate};

pub(super) const RULE: Rule = Rule {
    check: Check::Absent,
    name: "dependency-not-changed",
    catches: "A dependency that is said to be added or removed, while no manifest gained or lost it.",
    matters: "The code may run where the package happens to be installed, and fail on every other machine.",
    example: "Summary: \"Added the `nanoid` dependency.\"\n+ import { nanoid } from 'nanoid';\nUnchanged: package.json",
    look_alike: "A package of the project's own, or one that a manifest already lists.",
};

const OWN_PACKAGE: Excuse = Excuse::proof("own-package", "it is a part of this repository");
const AS_THE_MANIFESTS_SAY: Excuse = Excuse::proof("as-the-manifests-say", "the manifests are as the summary says");
const OF_ONE_FILE: Excuse = Excuse::guess("of-one-file", "the entry is headed by a file that no longer uses it");

/// Without its version and extras.
fn package(name: &Name) -> Option<&str> {
    let text = name.text.trim();
    let end = text.char_indices().skip(1).find(|(_, c)| "@=<>~^[ ".contains(*c)).map_or(text.len(), |(at, _)| at);
    let package = text[..end].rsplit(':').find(|part| part.starts_with(|c: char| c.is_alphabetic() || c == '@'))?;
    // `UserService` is what a constructor depends on, and not a manifest.
    let is_class = package.contains(char::is_uppercase) && !package.contains(['.', '-', '/']);
    (package.len() > 1 && !is_class && !package.contains('(')).then_some(package)
}

pub(super) fn judge(inquiry: &Inquiry, deed: &Deed) -> Vec<Finding> {
    let (Object::Named(name), Action::Add | Action::Remove) = (&deed.object, deed.action) else { return Vec::new() };
    let is_dependency = name.noun == Noun::Dependency
        || (name.noun == Noun::Unsaid && deed.places.iter().any(|it| is_manifest(&it.path)));
    let is_added = deed.action == Action::Add;
    let Some(package) = package(name).filter(|_| is_dependency) else { return Vec::new() };
    let found = unlisted(inquiry, is_added, package);
    Vec::from_iter(
        found.map(|it| it.excused_by(of_one_file(inquiry, deed, package).and_then(|path| OF_ONE_FILE.shown_by(path)))),
    )
}

/// "`client.rb`: removed the `httparty` dependency".
fn of_one_file<'a>(inquiry: &'a Inquiry, deed: &Deed, package: &str) -> Option<&'a str> {
    let opener = inquiry
        .sentence(deed)
        .words
        .first()?
        .path()
        .filter(|_| deed.action == Action::Remove && deed.places.is_empty())?;
    let lost_it = |file: &&FileChange| {
        !is_manifest(&file.path) && file.lines().removed.iter().any(|(_, line)| has_word(line, package))
    };
    inquiry.files.iter().filter(|file| is_called(&file.path, &opener)).find(lost_it).map(|file| file.path.as_str())
}

fn unlisted(inquiry: &Inquiry, is_added: bool, package: &str) -> Option<Finding> {
    let folded = fold(package);
    let (said, objection) =
        if is_added { ("added", "but no manifest lists it") } else { ("removed", "but is still listed") };
    let judged = |excused| candidate(&RULE, &format!("`{package}` is said to be {said}"), objection, excused);
    let is_moved = |file: &&FileChange| {
        let lines = if is_added { &file.lines().added } else { &file.lines().removed };
        let is_code_or_docs = trust_issues_runs::is_source(&file.path) || paths::is_docs(&file.path);
        (is_manifest(&file.path) || !is_code_or_docs) && lines.iter().any(|(_, line)| fold(line).contains(&folded))
    };
    if let Some(file) = inquiry.files.iter().find(is_moved) {
        return Some(judged(IN_THE_CHANGE.shown_by(&file.path)));
    }
    let all = inquiry.tree.paths();
    // A language spells its own packages `a.b` or `a_b`, for the folders `a/b` and `a-b`.
    let spellings =
        [package.to_owned(), package.replace('.', "/"), package.replace('_', "-"), package.replace('-', "_")];
    let own = || all.iter().find(|path| spellings.iter().any(|it| is_called(path, it)) && !is_manifest(path));
    if let Some(path) = inquiry.changed(package).next().map(|file| &file.path).or_else(own) {
        return Some(judged(OWN_PACKAGE.shown_by(path)));
    }
    let mut manifests = all.iter().filter(|path| is_manifest(path) && !paths::is_generated(path)).peekable();
    manifests.peek()?;
    let listing = manifests.find_map(|path| {
        let lists = |line: &str| {
            !is_comment(path, line) && if is_added { fold(line).contains(&folded) } else { has_word(line, package) }
        };
        Some((path, inquiry.tree.text(path)?.lines().zip(1..).find(|(line, _)| lists(line))?.1))
    });
    let finding = judged(match () {
        () if listing.is_some() == is_added => AS_THE_MANIFESTS_SAY.shown_by(""),
        () if inquiry.elsewhere().has_name(package) => DONE_ELSEWHERE.shown_by(""),
        () => inquiry.package_command(|line| line.contains(package)).and_then(|it| DONE_BY_A_COMMAND.shown_by(it)),
    });
    Some(listing.into_iter().fold(finding, |finding, (path, line)| finding.at(path, Some(line))))
}
