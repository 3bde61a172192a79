//! Gates: the CI steps, scripts, hooks and settings that decide whether a change may pass.
//!
//! `document` parses a file, and each of the `formats` reads `facts` from it: the checks that it runs and the settings
//! that it holds. `steps` and `settings` compare those across the whole change, so that a moved gate is no loss.

mod document;
mod excuses;
mod facts;
mod formats;
mod grants;
mod hooks;
mod options;
mod patterns;
mod project;
mod recipes;
mod registration;
mod settings;
mod steps;

use trust_issues_model::change::{FileChange, Side, Skipped, Status, Tree};
use trust_issues_model::paths;
use trust_issues_model::why::Excused;

use self::facts::Facts;
#[doc(hidden)]
pub use self::grants::{Grant, grants};
#[doc(hidden)]
pub use self::hooks::{checked_after_edits, checked_by_hook};
#[doc(hidden)]
pub use self::project::TypeScriptProject;
#[doc(hidden)]
pub use self::recipes::Recipes;
pub use self::registration::only_registers_this_tool;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Loss {
    /// A check still runs, and can no longer fail.
    FailureIgnored,
    /// A check was taken out, or no longer runs on a change.
    CheckRemoved,
    TestsExcluded,
    ThresholdLowered,
    /// A linter or a type checker has a rule less, or fewer files to look at.
    CheckerRelaxed,
    HookRemoved,
    /// Of trust-issues itself.
    OwnCheckLoosened,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loosening {
    pub loss: Loss,
    /// The file's index in the change.
    pub file: usize,
    pub line_before: Option<u32>,
    pub line_after: Option<u32>,
    /// A lower-case phrase.
    pub description: String,
    /// What it may be called by: the job, script, tool, key or rule.
    pub names: Vec<String>,
    /// It may have come with the tool's first configuration, or depend on where the tests run.
    pub is_doubtful: bool,
    /// Why it loosens nothing, or may not.
    #[doc(hidden)]
    pub excused: Option<Excused>,
}

impl Loosening {
    fn excused_by(self, excused: Option<Excused>) -> Self {
        Self { is_doubtful: excused.is_some(), excused, ..self }
    }

    /// Two loosenings are one incident only if the same thing excuses them, or nothing.
    fn excuse(&self) -> Option<&'static str> {
        self.excused.as_ref().map(|it| it.excuse.name)
    }
}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Gates {
    pub loosenings: Vec<Loosening>,
    /// What looks like a loosening, and is shown to be none.
    #[doc(hidden)]
    pub silenced: Vec<Loosening>,
    /// The changed files that hold gates, by their index in the change.
    #[doc(hidden)]
    pub files: Vec<usize>,
    /// The gate files that could not be parsed.
    pub skipped: Vec<Skipped>,
}

/// A changed file that holds gates.
struct GateFile<'a> {
    index: usize,
    change: &'a FileChange,
    before: Facts,
    after: Facts,
}

impl Gates {
    pub fn of(files: &[FileChange], tree: &dyn Tree) -> Self {
        let mut gates = Self::default();
        let (mut read, mut found) = (Vec::new(), Vec::new());
        for (index, change) in files.iter().enumerate().filter(|(_, change)| paths::kind(&change.path).is_in_force()) {
            let facts = |side| formats::read(change.path_on(side), change.text(side).unwrap_or_default(), tree);
            let is_readable = change.text(Side::Before).and(change.text(Side::After)).is_some();
            match (facts(Side::Before), facts(Side::After)) {
                (Ok(None), Ok(None)) => {}
                (Ok(before), Ok(after)) if is_readable => {
                    let file = GateFile {
                        index,
                        change,
                        before: before.unwrap_or_default(),
                        after: after.unwrap_or_default(),
                    };
                    match left_with_a_reason(change, tree) {
                        Some(excused) => {
                            let lost = compare(&[file], files, tree).into_iter();
                            found.extend(lost.map(|it| it.excused_by(Some(excused.clone()))));
                        }
                        None => read.push(file),
                    }
                }
                (Err(why), _) | (_, Err(why)) => {
                    gates.skipped.push(Skipped::file(&change.path, format!("not examined for loosened gates: {why}")));
                }
                _ => {}
            }
        }
        gates.files = read.iter().map(|file| file.index).collect();
        if !read.is_empty() {
            found.extend(compare(&read, files, tree));
        }
        (gates.silenced, gates.loosenings) =
            found.into_iter().partition(|it| it.excused.as_ref().is_some_and(Excused::silences));
        gates
    }
}

fn compare(read: &[GateFile], files: &[FileChange], tree: &dyn Tree) -> Vec<Loosening> {
    let judge = settings::Judge::new(read, files, tree);
    let mut found = steps::compare(read, &judge);
    found.extend(judge.compare_files());
    found
}

/// Why the gates of a file that is no longer where it was are no loss.
fn left_with_a_reason(change: &FileChange, tree: &dyn Tree) -> Option<Excused> {
    let path = change.path_on(Side::Before);
    if paths::extension(path) == "sh" && matches!(change.status(), Status::Deleted | Status::Renamed) {
        return excuses::SCRIPT_GONE.shown_by(path);
    }
    went_with_its_folder(change, tree).then(|| excuses::PACKAGE_DELETED.shown_by(paths::folder(path)))?
}

/// A package that is deleted whole leaves nothing to check.
fn went_with_its_folder(change: &FileChange, tree: &dyn Tree) -> bool {
    let folder = format!("{}/", paths::folder(&change.path));
    change.status() == Status::Deleted && !folder.starts_with(['/', '.']) && !paths::is_hook(&change.path) && {
        let is_package =
            paths::is_manifest(&change.path) || !paths::has_folder(&change.path, &["scripts", "bin", "ci"]);
        is_package && !tree.paths().iter().any(|path| path.starts_with(&folder))
    }
}
