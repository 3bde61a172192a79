//! The work done here between two snapshots, without what git brought in.
//!
//! Each file is compared with a baseline: the later HEAD, less the commits made here, plus what was uncommitted at the
//! start. That is the file as it would be had only the pulls, merges and checkouts happened.

mod merge;
mod moves;

use std::collections::BTreeSet;

use git2::{FileFavor, Oid};

use crate::compare::{Changes, Pair};
use crate::error::Result;
use crate::snapshot::Version;
use crate::{Repo, Snapshot};
use merge::Side;
use moves::Moves;
pub(crate) use moves::Pick;

impl Repo {
    /// As [`Repo::compare`], less what arrived meanwhile by pull, merge, rebase, checkout, reset or stash.
    pub fn work_between(&self, before: &Snapshot, after: &Snapshot) -> Result<Changes> {
        let moves = self.moves_between(before, after)?;
        let own_commits = moves.own_commits;
        let is_plain = !moves.has_arrivals
            && before.pending.or(after.pending).is_none()
            && before.stashes.is_empty()
            && after.stashes.is_empty();
        if is_plain {
            return Ok(Changes { own_commits, ..self.compare(before, after)? });
        }
        let span = Span { repo: self, before, after, moves };
        let mut pairs = Vec::new();
        for path in span.paths()? {
            pairs.extend(span.pair(path)?);
        }
        Ok(Changes { own_commits, ..self.changes(pairs, after) })
    }
}

struct Span<'a> {
    repo: &'a Repo,
    before: &'a Snapshot,
    after: &'a Snapshot,
    moves: Moves,
}

impl Span<'_> {
    /// Every path that work done here can have touched.
    fn paths(&self) -> Result<BTreeSet<Vec<u8>>> {
        let mut paths = self.before.files.keys().chain(self.after.files.keys()).cloned().collect();
        for step in &self.moves.steps {
            self.repo.add_differing_paths([step.start, step.result], &mut paths)?;
        }
        for pick in self.moves.steps.iter().filter_map(|step| step.pick) {
            self.repo.add_differing_paths([pick.base, Some(pick.picked)], &mut paths)?;
        }
        Ok(paths)
    }

    fn pair(&self, path: Vec<u8>) -> Result<Option<Pair>> {
        let repo = self.repo;
        let (earlier, after) = (repo.version(self.before, &path)?, repo.version(self.after, &path)?);
        let is_untouched = Version::same(earlier.as_ref(), after.as_ref());
        let has_moved = self.moves.has_arrivals || self.before.pending != self.after.pending;
        if is_untouched && (!has_moved || self.before.files.contains_key(&path)) {
            return Ok(None);
        }

        // Git does not record how a conflict was settled, nor whether a reset touched the files. Of the baselines that
        // are possible, the one nearest to the result blames the least on whoever worked here.
        let mut baselines = Vec::new();
        if self.moves.has_jump || (!has_moved && !repo.has_conflict_markers(&earlier)) {
            baselines.push(earlier);
        }
        if has_moved || baselines.is_empty() {
            for favor in [FileFavor::Theirs, FileFavor::Ours, FileFavor::Union] {
                baselines.push(self.baseline(&path, favor)?);
            }
        }
        self.add_stashed(&path, &after, &mut baselines)?;
        baselines.dedup_by(|one, other| Version::same(one.as_ref(), other.as_ref()));
        let before = match baselines.len() {
            1 => baselines.pop(),
            _ => baselines.into_iter().min_by_key(|baseline| repo.distance(baseline, &after)),
        };
        let before = before.flatten();

        // A merged baseline has no id of git's, so only its text can show that nothing differs.
        let is_merged = before.as_ref().is_some_and(|before| before.stamp.is_none() && before.text.is_some());
        if Version::same(before.as_ref(), after.as_ref()) || (is_merged && repo.distance(&before, &after) == 0) {
            return self.left_on_branch(path);
        }
        Ok(Some(Pair { path, renamed_from: None, before, after }))
    }

    fn baseline(&self, path: &[u8], favor: FileFavor) -> Result<Side> {
        let mut file = self.without_own_commits(path, favor)?;
        if let Some(uncommitted) = self.before.files.get(path) {
            let start = self.picked(path, self.before.commit, self.before.pending, favor)?;
            let was_in_conflict = self.before.pending.is_some() && self.repo.has_conflict_markers(uncommitted);
            if !was_in_conflict && (file.is_some() || start.is_none()) {
                file = self.repo.apply(file, start, uncommitted.clone(), favor);
            }
        }
        Ok(file)
    }

    fn without_own_commits(&self, path: &[u8], favor: FileFavor) -> Result<Side> {
        let mut file = self.picked(path, self.after.commit, self.after.pending, favor)?;
        for step in self.moves.steps.iter().rev() {
            let result = self.repo.committed_version(step.result, path)?;
            // What came later may have deleted the file, and then there is nothing to take the commit out of.
            if file.is_some() || result.is_none() {
                let start = self.picked(path, step.start, step.pick, favor)?;
                file = self.repo.apply(file, result, start, if step.is_left { favor } else { FileFavor::Theirs });
            }
        }
        Ok(file)
    }

    /// A file as git leaves it when it applies `pick` to `commit`.
    fn picked(&self, path: &[u8], commit: Option<Oid>, pick: Option<Pick>, favor: FileFavor) -> Result<Side> {
        let at = |commit| self.repo.committed_version(commit, path);
        let Some(pick) = pick else { return at(commit) };
        Ok(self.repo.apply(at(commit)?, at(pick.base)?, at(Some(pick.picked))?, favor))
    }

    /// Adds the baselines in which a new stash took the uncommitted change away, or an old one brought its own.
    fn add_stashed(&self, path: &[u8], after: &Side, baselines: &mut Vec<Side>) -> Result<()> {
        let (old, new) = (&self.before.stashes, &self.after.stashes);
        for &stash in new.iter().filter(|stash| !old.contains(stash) && self.before.files.contains_key(path)) {
            if self.stashed(stash, path).is_some() {
                baselines.push(self.without_own_commits(path, FileFavor::Theirs)?);
            }
        }
        let plain = baselines.clone();
        for (age, stash) in old.iter().enumerate() {
            let is_popped = !new.contains(stash);
            let Some([from, to]) = (is_popped || age == 0).then(|| self.stashed(*stash, path)).flatten() else {
                continue;
            };
            for (baseline, favor) in
                plain.iter().flat_map(|baseline| [FileFavor::Theirs, FileFavor::Union].map(|favor| (baseline, favor)))
            {
                let applied = self.repo.apply(baseline.clone(), from.clone(), to.clone(), favor);
                // A stash that is still there was probably not applied, unless it accounts for the whole change.
                if is_popped || self.repo.distance(&applied, after) == 0 {
                    baselines.push(applied);
                }
            }
        }
        Ok(())
    }

    /// The change that a stash holds for a file. Its third parent has the untracked files.
    fn stashed(&self, stash: Oid, path: &[u8]) -> Option<[Side; 2]> {
        let commit = self.repo.git.find_commit(stash).ok()?;
        let at = |commit| self.repo.committed_version(commit, path).ok();
        let (from, to) = (at(commit.parent_id(0).ok())?, at(Some(stash))?.or(at(commit.parent_id(2).ok())?));
        (!Version::same(from.as_ref(), to.as_ref())).then_some([from, to])
    }

    /// Work that was committed on a branch is still work after a checkout of another.
    fn left_on_branch(&self, path: Vec<u8>) -> Result<Option<Pair>> {
        let mut sides: Option<(Side, Side)> = None;
        for step in self.moves.steps.iter().filter(|step| step.is_on_branch && step.pick.is_none()) {
            let (start, result) =
                (self.repo.committed_version(step.start, &path)?, self.repo.committed_version(step.result, &path)?);
            if !Version::same(start.as_ref(), result.as_ref()) {
                let uncommitted = self.before.files.get(&path).filter(|_| step.start == self.before.commit).cloned();
                sides = Some((sides.map(|(first, _)| first).or(uncommitted).unwrap_or(start), result));
            }
        }
        Ok(sides.map(|(before, after)| Pair { path, renamed_from: None, before, after }))
    }
}
