//! Copying, linking and removing, none of which ever writes through a link.

use std::collections::VecDeque;
use std::fs::{File, FileType, Metadata};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Instant, SystemTime};

use filetime::FileTime;
use fs_err as fs;

use crate::interrupt::interruption;
use crate::workers::{THREADS, in_parallel};

const SMALL_BYTES: u64 = 64 << 10;

/// A file's length and time. `None` where there is no file.
pub(crate) type Stamp = Option<(u64, SystemTime)>;

pub(crate) fn stamp(metadata: &Metadata) -> Stamp {
    Some((metadata.len(), metadata.modified().ok()?)).filter(|_| !metadata.is_dir())
}

pub(crate) struct Copier {
    root: PathBuf,
    /// It holds the copy, and all else that a run needs.
    pub(crate) scratch: PathBuf,
    copy: PathBuf,
    /// The virtual environment that is active, if it lies outside the work tree.
    pub(super) outer_environment: Option<(PathBuf, PathBuf)>,
    /// A failed attempt costs as much as a copy, so there is only one.
    can_clone: AtomicBool,
}

impl Copier {
    /// The copy keeps the work tree's name, which some builds take for the project's.
    pub(crate) fn new(root: &Path, scratch: &Path) -> Self {
        let copy = scratch.join("copy").join(root.file_name().unwrap_or("project".as_ref()));
        let active = std::env::var_os("VIRTUAL_ENV").map(PathBuf::from);
        let outer = active.filter(|it| it.is_absolute() && !it.starts_with(root) && super::python::is_environment(it));
        let outer_environment = outer.map(|from| (from, scratch.join("venv")));
        Self {
            root: root.to_owned(),
            scratch: scratch.to_owned(),
            copy,
            outer_environment,
            can_clone: AtomicBool::new(true),
        }
    }

    /// In the work tree and in the copy.
    pub(crate) fn ends(&self, path: &Path) -> (PathBuf, PathBuf) {
        let at = |folder: &Path| if path == Path::new("") { folder.to_owned() } else { folder.join(path) };
        (at(&self.root), at(&self.copy))
    }

    pub(super) fn is_scratch(&self, path: &Path) -> bool {
        self.scratch.starts_with(path)
    }

    fn moves(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.outer_environment.iter().map(|(from, to)| (from, to)).chain([(&self.root, &self.copy)])
    }

    /// The counterpart of a path, if it has one.
    pub(crate) fn moved(&self, path: &Path) -> Option<PathBuf> {
        self.moves()
            .find_map(|(from, to)| Some(to.components().chain(path.strip_prefix(from).ok()?.components()).collect()))
    }

    /// With each absolute path that has a counterpart replaced by that.
    pub(crate) fn retold(&self, text: &str) -> String {
        self.moves().fold(text.to_owned(), |text, (from, to)| {
            replace_path(&text, &from.to_string_lossy(), &to.to_string_lossy())
        })
    }

    /// A file or a link of the project, and what its copy is like.
    pub(super) fn listed(&self, path: &Path, kind: FileType, by: Option<Instant>) -> io::Result<Stamp> {
        if interruption().is_some() || by.is_some_and(|by| Instant::now() > by) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let (from, to) = self.ends(path);
        let copied = match kind.is_file() {
            true => self.file(&from, &to),
            false => self.tree(&from, &to).and_then(|()| fs::symlink_metadata(to)),
        };
        match copied {
            // An editor's file may have gone since it was listed.
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            copied => Ok(stamp(&copied?)),
        }
    }

    /// A file, a link or a whole folder, to a path that is free.
    pub(crate) fn tree(&self, from: &Path, to: &Path) -> io::Result<()> {
        let kind = fs::symlink_metadata(from)?.file_type();
        if kind.is_symlink() {
            link(&self.target(from, &fs::read_link(from)?), to)
        } else if kind.is_dir() {
            each_entry(from, to, |name, from, to| if name == ".git" { Ok(()) } else { self.tree(from, to) })
        } else if kind.is_file() {
            self.file(from, to).map(drop)
        } else {
            Ok(())
        }
    }

    /// It keeps its time, so builds stay up to date. A file system may round that, so the copy's own is given back.
    fn file(&self, from: &Path, to: &Path) -> io::Result<Metadata> {
        let source = fs::File::open(from)?.into_file();
        let metadata = source.metadata()?;
        if self.can_clone.load(Ordering::Relaxed) {
            if reflink_copy::reflink(from, to).is_ok() {
                filetime::set_file_mtime(to, FileTime::from_last_modification_time(&metadata))?;
                return fs::metadata(to);
            }
            self.can_clone.store(false, Ordering::Relaxed);
        }
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, std::os::unix::fs::MetadataExt::mode(&metadata));
        let mut copy = options.write(true).create_new(true).open(to)?;
        let mut content = source.take(metadata.len());
        // Asking the kernel to copy takes more calls than a small file is worth, and `dyn` keeps `io::copy` from it.
        match metadata.len() <= SMALL_BYTES {
            true => io::copy(&mut content as &mut dyn Read, &mut copy)?,
            false => io::copy(&mut content, &mut copy)?,
        };
        copy.set_modified(metadata.modified()?)?;
        copy.metadata()
    }

    /// Where the copy of a link is to point: into the copy if the link stays in the work tree, and else where it does.
    pub(crate) fn target(&self, link: &Path, target: &Path) -> PathBuf {
        let mut absolute = PathBuf::new();
        for part in link.parent().unwrap_or(link).join(target).components() {
            match part {
                Component::ParentDir => _ = absolute.pop(),
                part => absolute.push(part),
            }
        }
        match self.moved(&absolute) {
            Some(_) if target.is_relative() => target.to_owned(),
            moved => moved.unwrap_or(absolute),
        }
    }

    /// A small file, with the paths in its text moved.
    pub(super) fn retell(&self, from: &Path, to: &Path) -> io::Result<()> {
        let Ok(text) = std::fs::read_to_string(from) else { return self.tree(from, to) };
        fs::write(to, self.retold(&text))?;
        fs::set_permissions(to, fs::metadata(from)?.permissions())
    }
}

/// Makes the folder `to`, and calls `place` with the name and both paths of each entry of `from`.
pub(super) fn each_entry(
    from: &Path,
    to: &Path,
    mut place: impl FnMut(&str, &Path, &Path) -> io::Result<()>,
) -> io::Result<()> {
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let name = entry?.file_name();
        place(&name.to_string_lossy(), &from.join(&name), &to.join(&name))
    })
}

/// `/work/app` is not a part of `/work/app-data` or of `/home/work/app`.
fn replace_path(text: &str, from: &str, to: &str) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    let (mut replaced, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(from) {
        if !text[..at].ends_with(is_in_name) && !text[at + from.len()..].starts_with(is_in_name) {
            replaced.extend([&text[done..at], to]);
            done = at + from.len();
        }
    }
    replaced + &text[done..]
}

#[cfg(unix)]
pub(crate) fn link(target: &Path, at: &Path) -> io::Result<()> {
    fs::os::unix::fs::symlink(target, at)
}

/// A symbolic link needs a privilege that few have.
#[cfg(windows)]
pub(crate) fn link(target: &Path, at: &Path) -> io::Result<()> {
    let target = std::path::absolute(at.with_file_name("").join(target))?;
    if target.is_file() { fs::copy(target, at).map(drop) } else { junction::create(target, at) }
}

/// Whatever is there, if anything. Of a link, only the link.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    match std::fs::symlink_metadata(path) {
        Err(_) => Ok(()),
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path).or_else(|error| fs::remove_dir(path).map_err(|_| error)),
    }
}

/// Removes most of a large folder, on several threads. A link is never entered.
pub(crate) fn thin_out(folder: &Path) {
    /// So many share the work evenly, however unlike they are in size.
    const ENOUGH: usize = 4 * THREADS;
    let (mut ends, mut unopened) = (Vec::new(), VecDeque::from([folder.to_owned()]));
    while ends.len() + unopened.len() < ENOUGH
        && let Some(folder) = unopened.pop_front()
    {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let before = unopened.len();
        unopened.extend(entries.filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir())).map(|it| it.path()));
        if unopened.len() == before {
            ends.push(folder);
        }
    }
    in_parallel(ends.into_iter().chain(unopened), |folder| std::fs::remove_dir_all(folder).is_ok());
}

#[cfg(test)]
mod tests {
    use super::replace_path;

    #[test]
    fn only_a_whole_path_is_replaced() {
        let text = "cd /w/app && PATH=/w/app/bin:/w/app-data:/home/w/app x file:///w/app";
        assert_eq!(replace_path(text, "/w/app", "/c"), "cd /c && PATH=/c/bin:/w/app-data:/home/w/app x file:///c");
    }
}
