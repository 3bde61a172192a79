//! A cheap copy of the work tree in which the project's tests can run.
//!
//! Git's files are copied, and so are ignored ones as far as a budget goes, since tests need generated code and local
//! settings. Dependencies are shared through links, in such a way that the project's own packages resolve to the copy.

mod cargo;
mod files;
mod node;
mod python;

use std::collections::{HashMap, HashSet};
use std::fs::FileType;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::Instant;

use fs_err as fs;
use trust_issues_model::paths;

pub(crate) use self::files::{Copier, Stamp, link, remove, stamp, thin_out};
use crate::workers;

/// Of ignored files that are neither dependencies nor caches, at most this much is copied.
const IGNORED_BYTES: u64 = 256 << 20;
/// A file costs as much as this many bytes do.
const BYTES_FOR_A_FILE: u64 = 12 << 10;

/// One thread copies so many files of a folder at a time.
const BATCH: usize = 64;

/// They record the work tree's own path, or can be made again.
const CACHES: &[&str] = &["__pycache__", ".tox", ".nox", ".turbo", ".nx", ".gradle", ".pytest_cache"];
/// A folder that holds one of these is a cache, another checkout, or a build that would go on in the work tree.
const MARKS_OF_ELSEWHERE: &[&str] = &["CACHEDIR.TAG", ".git", "CMakeCache.txt", "meson-private"];
/// Shared where they are too large to copy.
const DEPENDENCIES: &[&str] =
    &["vendor", "deps", "Pods", "bower_components", "third_party", ".yarn", ".bundle", ".pixi"];

/// What became of the work tree. Paths are relative to its root.
#[derive(Default)]
pub(crate) struct Copied {
    /// Each entry of the folders that hold the project's files, with what it is like if it is one of those files.
    pub(crate) entries: HashMap<PathBuf, Stamp>,
    pub(crate) folders: HashSet<PathBuf>,
    pub(crate) has_python: bool,
    /// Ignored files and folders past the budget.
    pub(crate) left_out: Vec<PathBuf>,
    /// Where Cargo is to build, if the project has one place for that.
    pub(crate) cargo_target: Option<PathBuf>,
    /// Whether a virtual environment has a stand-in, which takes what is installed into it.
    pub(crate) has_environment: bool,
}

struct Walk<'a> {
    copier: &'a Copier,
    listed: HashSet<&'a Path>,
    above_listed: HashSet<&'a Path>,
    /// To the threads that copy them.
    files: Sender<Vec<(PathBuf, FileType)>>,
    /// With its cost.
    ignored: Vec<(u64, PathBuf)>,
    copied: Copied,
}

/// `listed` are the work tree's files and submodules that git does not ignore.
pub(crate) fn work_tree(copier: &Copier, listed: &[String], command: &str, by: Option<Instant>) -> io::Result<Copied> {
    let list = |files| {
        let paths = || listed.iter().map(Path::new);
        let mut parents: Vec<_> = listed.iter().map(|path| paths::folder(path)).collect();
        parents.dedup();
        let above_listed = parents.into_iter().flat_map(|folder| Path::new(folder).ancestors()).collect();
        let (listed, ignored, copied) = (paths().collect(), Vec::new(), Copied::default());
        let mut walk = Walk { copier, listed, above_listed, files, ignored, copied };
        walk.folder(Path::new(""), false).map(|()| (walk.ignored, walk.copied))
    };
    let copy = |files: Vec<(PathBuf, FileType)>| -> io::Result<Vec<_>> {
        files.into_iter().map(|(path, kind)| copier.listed(&path, kind, by).map(|stamp| (path, stamp))).collect()
    };
    let (walked, batches) = workers::while_listing(list, copy);
    let (mut ignored, mut copied) = walked?;
    copied.entries.reserve(listed.len());
    copied.entries.insert(".git".into(), None);
    for batch in batches {
        copied.entries.extend(batch?);
    }

    ignored.sort();
    let mut spent = 0;
    for (cost, path) in ignored {
        let (from, to) = copier.ends(&path);
        spent += cost;
        if spent <= IGNORED_BYTES {
            // Nothing says that the tests need what cannot be read.
            let _ = copier.tree(&from, &to);
        } else if DEPENDENCIES.iter().any(|name| path.ends_with(name)) {
            link(&from, &to)?;
        } else {
            copied.left_out.push(path);
        }
    }
    copied.has_environment |= python::share_active(copier)?;
    copied.cargo_target = cargo::prepare(copier, listed, command)?;
    link_siblings(copier, listed);
    Ok(copied)
}

/// Whether a path lies among installed packages or build products, which are no part of a change even where git lists them.
pub(crate) fn is_installed(root: &Path, path: &Path) -> bool {
    let is_fixture =
        |folder: &Path| paths::kind(&format!("{}/_", folder.parent().unwrap_or(folder).display())).serves_tests();
    path.ancestors().take_while(|folder| *folder != Path::new("")).any(|folder| {
        let is_named = |name: &str| folder.ends_with(name);
        let may_be_environment = folder.to_string_lossy().contains("env");
        (is_named("node_modules") && !is_fixture(folder))
            || CACHES.iter().any(|name| is_named(name))
            || (may_be_environment && python::is_environment(&root.join(folder)))
            || cargo::is_target(&root.join(folder))
    })
}

impl Walk<'_> {
    /// Git does not list the files of a submodule, so there every file counts as listed.
    fn folder(&mut self, folder: &Path, is_in_submodule: bool) -> io::Result<()> {
        let (from, to) = self.copier.ends(folder);
        fs::create_dir(to)?;
        self.copied.folders.insert(folder.to_owned());
        let mut files = Vec::new();
        for entry in fs::read_dir(&from)? {
            let entry = entry?;
            let (name, kind) = (entry.file_name(), entry.file_type()?);
            let path = folder.join(&name);
            let is_listed = is_in_submodule || self.listed.contains(&*path);
            if is_listed && !kind.is_dir() && name != ".git" {
                self.copied.has_python |= path.extension().is_some_and(|extension| extension == "py");
                files.push((path, kind));
                if files.len() == BATCH {
                    self.files.send(std::mem::take(&mut files)).map_err(io::Error::other)?;
                }
                continue;
            }
            self.copied.entries.insert(path.clone(), None);
            if name == ".git" || self.copier.is_scratch(&entry.path()) {
                continue;
            } else if kind.is_dir() {
                self.subfolder(path, is_in_submodule)?;
            } else {
                self.ignored.push((entry.metadata().map_or(0, |it| it.len()) + BYTES_FOR_A_FILE, path));
            }
        }
        self.files.send(files).map_err(io::Error::other)
    }

    fn subfolder(&mut self, path: PathBuf, is_in_submodule: bool) -> io::Result<()> {
        let (from, to) = self.copier.ends(&path);
        if self.above_listed.contains(&*path) && !is_installed(&self.copier.ends(Path::new("")).0, &path) {
            self.folder(&path, false)
        } else if path.ends_with("node_modules") {
            node::share(self.copier, &from, &to)
        } else if python::is_environment(&from) {
            self.copied.has_environment = true;
            python::share(self.copier, &from, &to)
        } else if from.join("conda-meta").is_dir() {
            link(&from, &to)
        } else if cargo::is_target(&from) || CACHES.iter().any(|name| path.ends_with(name)) {
            Ok(())
        } else if is_in_submodule || self.listed.contains(&*path) {
            self.folder(&path, true)
        } else {
            if !MARKS_OF_ELSEWHERE.iter().any(|mark| from.join(mark).exists()) {
                self.ignored.push((cost(&from, IGNORED_BYTES), path));
            }
            Ok(())
        }
    }
}

/// Counts no further than just past `most`.
fn cost(folder: &Path, most: u64) -> u64 {
    let mut total = 0;
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok(metadata) = entry.metadata() else { continue };
        total += BYTES_FOR_A_FILE + if metadata.is_dir() { cost(&entry.path(), most - total) } else { metadata.len() };
        if total > most {
            break;
        }
    }
    total
}

/// A manifest may name a project that lies beside this one, as `../name`.
fn link_siblings(copier: &Copier, listed: &[String]) {
    let (root, copy) = copier.ends(Path::new(""));
    let Some((beside_root, beside_copy)) = root.parent().zip(copy.parent()) else { return };
    for manifest in listed.iter().filter(|path| paths::is_manifest(path)) {
        let text = std::fs::read_to_string(root.join(manifest)).unwrap_or_default();
        let way_out = "../".repeat(manifest.matches('/').count() + 1);
        for rest in text.split(&way_out).skip(1) {
            let name = rest.split(|c: char| !c.is_alphanumeric() && !"-_.".contains(c)).next().unwrap_or_default();
            if !name.is_empty() && !name.starts_with('.') && beside_root.join(name).is_dir() {
                // It fails for a name that is linked already.
                let _ = link(&beside_root.join(name), &beside_copy.join(name));
            }
        }
    }
}
