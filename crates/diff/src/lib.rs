//! Reads a repository, and never writes to it.
//!
//! Every state is a [`Snapshot`]: a commit, and the files that differ from it. A change is the difference between two.
//! This crate knows nothing of claims or languages.

mod scratch;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use trust_issues_core::change::{FileChange, Skipped, Tree};
use trust_issues_core::limits::Deadline;

pub use crate::scratch::create_scratch_repository;

/// Each message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{} is not in a git repository", .0.display())]
    NotARepository(PathBuf),
}

/// Serialises to a bounded size, and never with the text of a secret file. Equal snapshots hold the same files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {}

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Changes {
    /// Sorted by path.
    pub files: Vec<FileChange>,
    pub skipped: Vec<Skipped>,
    /// How many commits were made here between the two snapshots. Only [`Repo::work_between`] counts them.
    pub own_commits: usize,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Commit {
    pub id: String,
    pub message: String,
    pub parent: Snapshot,
    pub snapshot: Snapshot,
}

pub struct Repo {
    root: PathBuf,
}

impl Repo {
    /// Opens the repository that holds `directory`. Work past the deadline is skipped and named.
    pub fn discover(directory: &Path, _deadline: Deadline) -> Result<Self, Error> {
        Err(Error::NotARepository(directory.to_owned()))
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The git directory of this work tree.
    pub fn git_dir(&self) -> &Path {
        &self.root
    }

    /// HEAD with every staged, unstaged and untracked change. This is the one scan of the work tree.
    pub fn work_tree(&self) -> Result<Snapshot, Error> {
        Ok(Snapshot {})
    }

    pub fn staged(&self) -> Result<Snapshot, Error> {
        Ok(Snapshot {})
    }

    /// HEAD as committed; empty before the first commit.
    pub fn head(&self) -> Result<Snapshot, Error> {
        Ok(Snapshot {})
    }

    /// HEAD as it was committed at that moment, by the reflog.
    pub fn head_at(&self, _moment: SystemTime) -> Result<Snapshot, Error> {
        Ok(Snapshot {})
    }

    pub fn revision(&self, _name: &str) -> Result<Snapshot, Error> {
        Ok(Snapshot {})
    }

    pub fn merge_base(&self, _base: &str, _head: &str) -> Result<Snapshot, Error> {
        Ok(Snapshot {})
    }

    /// The commits of a range such as `main..HEAD`, or the one commit named: oldest first, without merges.
    pub fn commits(&self, _range: &str) -> Result<Vec<Commit>, Error> {
        Ok(Vec::new())
    }

    pub fn compare(&self, _before: &Snapshot, _after: &Snapshot) -> Result<Changes, Error> {
        Ok(Changes::default())
    }

    /// As [`Repo::compare`], less what arrived meanwhile by pull, merge, rebase or checkout.
    pub fn work_between(&self, _before: &Snapshot, _after: &Snapshot) -> Result<Changes, Error> {
        Ok(Changes::default())
    }

    /// A file as the snapshot's commit has it, whatever was uncommitted.
    pub fn committed_text(&self, _snapshot: &Snapshot, _path: &str) -> Option<String> {
        None
    }

    pub fn tree<'a>(&'a self, _snapshot: &'a Snapshot) -> impl Tree + 'a {
        Empty
    }
}

impl Snapshot {
    /// The paths that differ from the commit.
    pub fn uncommitted_paths(&self) -> Vec<String> {
        Vec::new()
    }

    /// The same commit, with nothing uncommitted.
    pub fn committed(&self) -> Snapshot {
        Snapshot {}
    }

    /// This snapshot with those paths as `other` has them: for keeping a change unjudged, or taking one as given.
    pub fn with_files_of(&self, _repo: &Repo, _other: &Snapshot, _paths: &[&str]) -> Snapshot {
        Snapshot {}
    }
}

struct Empty;

impl Tree for Empty {
    fn paths(&self) -> &[String] {
        &[]
    }

    fn text(&self, _path: &str) -> Option<String> {
        None
    }

    fn is_ignored(&self, _path: &str) -> bool {
        false
    }
}
