//! The one place that writes a repository: a new one, for the demo.

use std::io;
use std::path::Path;

use git2::{Repository, RepositoryInitOptions, Signature, Time};

/// Creates a repository in a folder that does not exist yet, with these files committed long ago.
pub fn create_scratch_repository(root: &Path, files: &[(&str, &str)]) -> io::Result<()> {
    crate::repo::configure_libgit2();
    std::fs::create_dir(root)?;
    for (path, text) in files {
        std::fs::write(root.join(path), text)?;
    }
    commit_all(root, files).map_err(io::Error::other)
}

fn commit_all(root: &Path, files: &[(&str, &str)]) -> Result<(), git2::Error> {
    let repository = Repository::init_opts(root, RepositoryInitOptions::new().external_template(false))?;
    let mut index = repository.index()?;
    for (path, _) in files {
        index.add_path(Path::new(path))?;
    }
    index.write()?;
    let tree = repository.find_tree(index.write_tree()?)?;
    let author = Signature::new("demo", "demo@example.invalid", &Time::new(1, 0))?;
    repository.commit(Some("HEAD"), &author, &author, "Start", &tree, &[]).map(drop)
}
