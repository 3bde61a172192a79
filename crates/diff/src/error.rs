use std::path::PathBuf;

/// Each message is one line that names the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("{} is not in a git repository", .0.display())]
    NotARepository(PathBuf),
    #[error("there is no folder {}", .0.display())]
    NoSuchFolder(PathBuf),
    #[error("{} is in a repository that another user owns; if you trust it, add it to git's safe.directory", .0.display())]
    OtherOwner(PathBuf),
    #[error("{} is a bare repository, with no work tree", .0.display())]
    Bare(PathBuf),
    #[error("unknown revision `{0}`")]
    UnknownRevision(String),
    #[error("`{0}` and `{1}` have no common ancestor; a shallow clone needs more history (git fetch --unshallow)")]
    NoMergeBase(String, String),
    #[error("the parent of commit {0} is beyond this shallow clone's history (git fetch --unshallow)")]
    Shallow(String),
    #[error("the git repository cannot be read: {0}")]
    Unreadable(String),
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl From<git2::Error> for Error {
    fn from(error: git2::Error) -> Self {
        Self::Unreadable(error.message().replace('\n', " "))
    }
}

impl Error {
    pub(crate) fn damaged(file: &std::path::Path) -> Self {
        Self::Unreadable(format!("{} is damaged, or in an unknown format", file.display()))
    }

    pub(crate) fn io(file: &std::path::Path, error: &std::io::Error) -> Self {
        Self::Unreadable(format!("{}: {error}", file.display()))
    }
}
