//! The one copy in which every mix runs, from its making to its removal.

use std::collections::{BTreeSet, HashSet};
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use fs_err as fs;
use tempfile::TempDir;
use trust_issues_diff::{Held, Repo, Snapshot};
use trust_issues_model::change::Tree;
use trust_issues_model::limits::FILE_BYTES;
use trust_issues_model::proof::{Mix, Version};

use crate::copy::{self, Copied, Copier, Stamp, link, remove};
use crate::environment::{self, Variables};
use crate::keeper::Keeper;
use crate::process::{self, Ran};
use crate::sides::{Overlay, Sides};
use crate::workers::in_parallel;

/// A JUnit report holds the output of its tests too.
const REPORT_BYTES: u64 = 8 * FILE_BYTES as u64;

pub(crate) struct Scratch<'a> {
    repo: &'a Repo,
    work_tree: Snapshot,
    copier: Copier,
    copied: Copied,
    variables: Variables,
    /// Where the new side is not the work tree, how it differs.
    new_side: Overlay,
    /// The mix that the copy holds.
    placed: (Option<[Version; 2]>, Overlay),
    first_start: Option<SystemTime>,
    last_start: SystemTime,
    /// Dropped before the keeper, which then removes whatever a test made read-only.
    _folder: TempDir,
    keeper: Keeper,
}

impl<'a> Scratch<'a> {
    pub(crate) fn new(sides: &Sides<'a>, command: &str, by: Option<Instant>) -> Result<Self, String> {
        let repo = sides.repo;
        let is_live = sides.after.is_work_tree();
        let work_tree =
            if is_live { sides.after.clone() } else { repo.work_tree().map_err(|error| error.to_string())? };
        let new_side = if is_live { Vec::new() } else { repo.held_unlike(sides.after, &work_tree)? };
        let new_side = new_side.into_iter().filter(|(path, _)| !copy::is_installed(repo.root(), Path::new(path)));
        let scratch = Self::make(repo, work_tree, new_side.collect(), command, by);
        let scratch = scratch.map_err(|error| format!("the work tree could not be copied: {error}"))?;
        let words: Vec<_> = command.split_whitespace().collect();
        let installs =
            words.contains(&"install") && words.iter().any(|word| matches!(*word, "-e" | "--editable" | "poetry"));
        if installs && !scratch.copied.has_environment {
            return Err("it would install the scratch copy in place of the project".to_owned());
        }
        Ok(scratch)
    }

    fn make(
        repo: &'a Repo,
        work_tree: Snapshot,
        new_side: Overlay,
        command: &str,
        by: Option<Instant>,
    ) -> io::Result<Self> {
        // Runners print real paths, and on macOS the temporary folder lies behind a link.
        let temporary = if cfg!(unix) { fs::canonicalize(std::env::temp_dir())? } else { std::env::temp_dir() };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("trust-issues-").tempdir_in(temporary)?;
        let keeper = Keeper::of(folder.path())?;
        let copier = Copier::new(repo.root(), folder.path());
        let (_, copy) = copier.ends(Path::new(""));
        fs::create_dir_all(copy.parent().unwrap_or(&copy))?;
        let copied = copy::work_tree(&copier, repo.tree(&work_tree).paths(), command, by)?;
        repo.lend_history(&work_tree, &copy.join(".git"))?;
        let variables = environment::prepare(&copier, &copied)?;
        Ok(Self {
            repo,
            work_tree,
            copier,
            copied,
            variables,
            new_side,
            placed: Default::default(),
            first_start: None,
            last_start: SystemTime::now(),
            _folder: folder,
            keeper,
        })
    }

    fn in_copy(&self, path: impl AsRef<Path>) -> PathBuf {
        self.copier.ends(path.as_ref()).1
    }

    /// A mix that is run again finds what its last run left, as a person's second try would.
    pub(crate) fn switch(&mut self, sides: &Sides, mix: Mix) -> Result<(), String> {
        if self.placed.0 == Some([mix.tests, mix.code]) {
            return Ok(());
        }
        let mut overlay = self.new_side.clone();
        overlay.extend(sides.overlay(mix)?);
        self.place(&overlay).map_err(|error| format!("the copy could not be changed: {error}"))?;
        self.placed = (Some([mix.tests, mix.code]), overlay);
        Ok(())
    }

    /// Every overlay has the same paths.
    fn place(&mut self, overlay: &Overlay) -> io::Result<()> {
        let is_first = self.placed.0.is_none();
        if !is_first {
            self.undo_the_run()?;
        }
        let differs = |(path, held): &(&String, &Held)| match self.placed.1.get(*path) {
            Some(placed) => placed != *held,
            None => !is_first || self.repo.on_disk(path).ok().as_ref() != Some(*held),
        };
        let (gone, there): (Vec<_>, Vec<_>) =
            overlay.iter().filter(differs).partition(|(_, held)| **held == Held::Nothing);
        gone.into_iter().chain(there).try_for_each(|(path, held)| self.replace(Path::new(path), held))
    }

    /// Puts a file in place, and notes that it belongs there.
    fn replace(&mut self, path: &Path, held: &Held) -> io::Result<()> {
        self.put(path, held)?;
        if *held == Held::Nothing {
            self.copied.entries.remove(path);
            return Ok(());
        }
        self.copied.entries.insert(path.to_owned(), stamp(&self.in_copy(path)));
        for folder in path.ancestors().skip(1) {
            self.copied.entries.insert(folder.to_owned(), None);
            self.copied.folders.insert(folder.to_owned());
        }
        Ok(())
    }

    /// Whether a folder is the copy's own, and not reached through a link.
    fn is_real(&self, folder: &Path) -> bool {
        folder.ancestors().all(|folder| self.in_copy(folder).symlink_metadata().is_ok_and(|it| it.is_dir()))
    }

    /// Takes back what the last mix wrote, such as a snapshot. What git ignores stays, since builds are among it.
    fn undo_the_run(&mut self) -> io::Result<()> {
        let (copier, expected) = (&self.copier, &self.copied.entries);
        let list = |folder: &PathBuf| -> Vec<_> {
            let entries = std::fs::read_dir(copier.ends(folder).1).into_iter().flatten().flatten();
            entries
                .map(|entry| (folder.join(entry.file_name()), entry.metadata().ok().as_ref().and_then(copy::stamp)))
                .collect()
        };
        let found = in_parallel(&self.copied.folders, list).concat();
        let is_intact = |(path, stamp): &&(PathBuf, Stamp)| stamp.is_some() && expected.get(path) == Some(stamp);
        let intact: HashSet<_> = found.iter().filter(is_intact).map(|(path, _)| path).collect();
        let spoilt: Vec<_> = expected
            .iter()
            .filter(|(path, stamp)| stamp.is_some() && !intact.contains(path))
            .map(|(path, _)| path.clone())
            .collect();

        let tree = self.repo.tree(&self.work_tree);
        for (path, stamp) in found.iter().filter(|(path, _)| !expected.contains_key(path)) {
            let is_ignored = || tree.is_ignored(&(spelt(path) + if stamp.is_none() { "/" } else { "" }));
            if !path.ends_with("target") && !is_ignored() && path.parent().is_some_and(|folder| self.is_real(folder)) {
                remove(&self.in_copy(path))?;
            }
        }
        drop(tree);
        for path in spoilt {
            let held =
                self.placed.1.get(&spelt(&path)).cloned().map_or_else(|| self.repo.on_disk(&spelt(&path)), Ok)?;
            self.replace(&path, &held)?;
        }
        Ok(())
    }

    /// The file gets the present time, so that every build takes it for changed.
    fn put(&self, path: &Path, held: &Held) -> io::Result<()> {
        if !path.components().all(|part| matches!(part, std::path::Component::Normal(name) if name != ".git")) {
            return Err(io::Error::other(format!("{} leads out of the project", path.display())));
        }
        let (folder, at) = (path.parent().unwrap_or(Path::new("")), self.in_copy(path));
        if *held != Held::Nothing {
            for folder in
                folder.ancestors().collect::<Vec<_>>().into_iter().rev().filter(|folder| !self.is_real(folder))
            {
                remove(&self.in_copy(folder))?;
                fs::create_dir(self.in_copy(folder))?;
            }
        } else if !self.is_real(folder) || at.symlink_metadata().is_ok_and(|it| it.is_dir()) {
            return Ok(());
        }
        remove(&at)?;
        remove(&at.with_file_name("__pycache__"))?;
        match held {
            Held::File { bytes, is_executable } => write(&at, bytes, *is_executable),
            Held::Link(target) => link(&self.copier.target(&self.copier.ends(path).0, target), &at),
            Held::Nothing => {
                // Git has no empty folders, and Python would take one for a package.
                let folders = folder.ancestors().take_while(|folder| *folder != Path::new(""));
                folders.take_while(|folder| std::fs::remove_dir(self.in_copy(folder)).is_ok()).for_each(drop);
                Ok(())
            }
        }
    }

    pub(crate) fn run(&mut self, line: &str, directory: &Path, by: Instant) -> io::Result<Ran> {
        let directory = self.in_copy(directory);
        let mut command = process::shell(&self.copier.retold(line));
        command.envs(self.variables.iter().cloned()).env("PWD", &directory).current_dir(directory);
        environment::UNSET.iter().for_each(|name| _ = command.env_remove(name));
        // The file system has a clock of its own.
        let mark = self.copier.scratch.join("started");
        fs::write(&mark, line)?;
        self.last_start = fs::metadata(mark)?.modified()?;
        self.first_start.get_or_insert(self.last_start);
        process::run(command, &mut self.keeper, by)
    }

    /// With the copy's paths made relative, since the copy is gone by the time that anybody reads them.
    pub(crate) fn as_in_the_work_tree(&self, output: &str) -> String {
        let copy = format!("{}{}", self.in_copy("").display(), std::path::MAIN_SEPARATOR);
        let plain: String = anstream::adapter::strip_str(output).collect();
        plain.replace(&format!("file://{copy}"), "").replace(&copy, "")
    }

    /// An ignored path that was not copied, and that this output names.
    pub(crate) fn missed_by(&self, output: &str) -> Option<String> {
        let mut left_out = self.copied.left_out.iter().map(|path| path.display().to_string());
        left_out.find(|path| ["/", "'", "\"", ":"].iter().any(|end| output.contains(&format!("{path}{end}"))))
    }

    /// The XML files that the last run wrote.
    pub(crate) fn reports(&self) -> Vec<String> {
        let Copied { entries, folders, .. } = &self.copied;
        let is_xml = |path: &Path| path.extension().is_some_and(|extension| extension == "xml");
        let metadata = |path: &Path| self.in_copy(path).symlink_metadata().ok().filter(Metadata::is_dir);
        // What the project's own folders hold is known, unless a run has added to them.
        let has_gained = |folder: &&PathBuf| {
            metadata(folder).and_then(|it| it.modified().ok()).is_some_and(|time| Some(time) >= self.first_start)
        };
        let others = entries.iter().filter(|(path, stamp)| stamp.is_none() && !folders.contains(*path));
        let others = others.map(|(path, _)| path).filter(|path| metadata(path).is_some());
        let mut unopened: Vec<_> = folders.iter().filter(has_gained).chain(others).cloned().collect();
        let mut found: BTreeSet<_> = entries.keys().filter(|path| is_xml(path)).cloned().collect();
        while let Some(folder) = unopened.pop() {
            for entry in std::fs::read_dir(self.in_copy(&folder)).into_iter().flatten().flatten() {
                let path = folder.join(entry.file_name());
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    unopened.extend(Some(path).filter(|path| !entries.contains_key(path)));
                } else if is_xml(&path) {
                    found.insert(path);
                }
            }
        }
        let is_new = |path: &&PathBuf| {
            let now = stamp(&self.in_copy(path));
            now.is_some_and(|(bytes, modified)| bytes <= REPORT_BYTES && modified >= self.last_start)
                && entries.get(*path) != Some(&now)
        };
        let texts = found.iter().filter(is_new).filter_map(|path| std::fs::read_to_string(self.in_copy(path)).ok());
        texts.map(|text| self.as_in_the_work_tree(&text)).collect()
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        copy::thin_out(&self.copier.scratch);
    }
}

fn stamp(path: &Path) -> Stamp {
    copy::stamp(&path.symlink_metadata().ok()?)
}

/// As git has it.
fn spelt(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn write(path: &Path, bytes: &[u8], is_executable: bool) -> io::Result<()> {
    fs::write(path, bytes)?;
    #[cfg(unix)]
    if is_executable {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    #[cfg(not(unix))]
    let _ = is_executable;
    filetime::set_file_mtime(path, filetime::FileTime::now())
}
