//! What a repository's hooks check, be they git's or an agent's.

use trust_issues_model::change::Tree;
use trust_issues_model::paths::{self, Purpose};
use trust_issues_runs::Kinds;

use super::facts::{GateSite, Hold, Stage};
use super::formats;

/// What the hosts call the moment after a tool has run.
const AFTER_A_TOOL: &[&str] = &["PostToolUse", "postToolUse", "AfterTool", "afterFileEdit"];

/// The kinds of check that stand in the way of a commit or a push. `hook` is `pre-commit` or `pre-push`.
pub fn checked_by_hook(tree: &dyn Tree, hook: &str) -> Kinds {
    let is_own = |it: &GateSite| it.stage == Stage::GitHook && it.name == hook && it.hold == Hold::Blocking;
    checked(tree, |path| paths::is_hook(path) || path == "package.json", is_own)
}

/// The kinds of check that an agent's host runs by itself after each edit.
pub fn checked_after_edits(tree: &dyn Tree) -> Kinds {
    let is_settings = |path: &str| path.starts_with('.') && paths::kind(path).purpose == Purpose::AgentSettings;
    checked(tree, is_settings, |it| it.stage == Stage::AgentHook && AFTER_A_TOOL.contains(&&*it.name))
}

fn checked(tree: &dyn Tree, is_source: impl Fn(&str) -> bool, is_meant: impl Fn(&GateSite) -> bool) -> Kinds {
    let files = tree.paths().iter().filter(|path| is_source(path));
    let facts = files.filter_map(|path| formats::read(path, &tree.text(path)?, tree).ok()?);
    let steps = facts.flat_map(|facts| facts.steps).filter(|step| is_meant(&step.place));
    steps.fold(Kinds::NONE, |kinds, step| kinds | step.kinds)
}
