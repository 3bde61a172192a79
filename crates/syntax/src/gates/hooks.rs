//! What a repository's hooks check, be they git's or an agent's.

use trust_issues_model::change::Tree;
use trust_issues_model::paths::{self, Purpose};
use trust_issues_runs::{Kinds, checked_by};

use super::facts::{Facts, Hold, Stage};
use super::formats;

/// What the hosts call the moment after a tool has run.
const AFTER_A_TOOL: &[&str] = &["PostToolUse", "postToolUse", "AfterTool", "afterFileEdit"];

/// The kinds of check that stand in the way of a commit or a push. `hook` is `pre-commit` or `pre-push`.
pub fn checked_by_hook(tree: &dyn Tree, hook: &str) -> Kinds {
    let steps = facts_in(tree, |path| paths::is_hook(path) || path == "package.json").flat_map(|facts| facts.steps);
    let own =
        steps.filter(|it| it.place.stage == Stage::GitHook && it.place.name == hook && it.place.hold == Hold::Blocking);
    own.fold(Kinds::NONE, |kinds, step| kinds | step.kinds)
}

/// The kinds of check that an agent's host runs by itself after each edit, be it only by their commands' names.
pub fn checked_after_edits(tree: &dyn Tree) -> Kinds {
    let is_settings = |path: &str| path.starts_with('.') && paths::kind(path).purpose == Purpose::AgentSettings;
    let invoked = facts_in(tree, is_settings).flat_map(|facts| facts.invoked);
    let after = invoked.filter(|(event, _)| AFTER_A_TOOL.contains(&event.as_str()));
    after.filter_map(|(_, it)| checked_by(&it.text())).fold(Kinds::NONE, |kinds, (more, _)| kinds | more)
}

fn facts_in(tree: &dyn Tree, is_source: fn(&str) -> bool) -> impl Iterator<Item = Facts> {
    let files = tree.paths().iter().filter(move |path| is_source(path));
    files.filter_map(|path| formats::read(path, &tree.text(path)?, tree).ok()?)
}
