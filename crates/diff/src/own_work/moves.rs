//! Which moves of HEAD were work done here, and which brought work from elsewhere.

use git2::Oid;

use crate::error::Result;
use crate::objects::parse_id;
use crate::reflog::{MOST_MOVES, Move};
use crate::{Repo, Snapshot, disk};

/// Only the newest stashes are remembered.
const MOST_STASHES: usize = 16;
/// How far back the original of a rebased or picked commit is looked for.
const MOST_PICKED: usize = 200;

/// What git brings in by a merge, a rebase step or a cherry-pick: the difference between two commits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pick {
    pub(crate) base: Option<Oid>,
    pub(crate) picked: Oid,
}

/// Work that was committed here: what `result` has beyond `start` and the pick.
pub(super) struct Step {
    pub(super) start: Option<Oid>,
    pub(super) pick: Option<Pick>,
    pub(super) result: Option<Oid>,
    /// A later checkout or reset left it out of HEAD's history.
    pub(super) is_left: bool,
    /// It was left on a branch that is still there.
    pub(super) is_on_branch: bool,
}

#[derive(PartialEq)]
enum Made {
    /// With the pick whose conflict the commit settles, if there was one.
    Here(Option<Pick>),
    Elsewhere,
}

#[derive(Default)]
pub(super) struct Moves {
    pub(super) steps: Vec<Step>,
    pub(super) own_commits: usize,
    pub(super) has_arrivals: bool,
    /// After a checkout or a reset, earlier work may be made again without git knowing: by a squash, say.
    pub(super) has_jump: bool,
}

impl Repo {
    pub(super) fn moves_between(&self, before: &Snapshot, after: &Snapshot) -> Result<Moves> {
        if before.commit == after.commit && before.mark == after.mark {
            return Ok(Moves::default());
        }
        let log = self.reflog("HEAD", MOST_MOVES);
        let end = after.mark.and_then(|mark| mark.find(&log)).map_or(log.len(), |last| last + 1);
        let start = match before.mark.and_then(|mark| mark.find(&log[..end])) {
            Some(last) => Some(last + 1),
            None if before.mark.is_none() => log[..end].iter().position(|entry| entry.old == before.commit),
            None => log[..end].iter().rposition(|entry| entry.old == before.commit),
        };
        match start.map(|start| log[..end].split_at(start)) {
            Some((earlier, log)) if log.last().map_or(before.commit, |last| last.new) == after.commit => {
                self.sort_moves(earlier, log, after.commit)
            }
            _ => self.guess_moves(before.commit, after.commit),
        }
    }

    /// Without a reflog, commits on top of the earlier HEAD count as made here, and any other move as an arrival.
    fn guess_moves(&self, before: Option<Oid>, after: Option<Oid>) -> Result<Moves> {
        let own_commits = match (before, after) {
            (Some(before), Some(after)) => match self.git.graph_ahead_behind(after, before)? {
                (ahead, 0) => ahead,
                _ => return Ok(Moves { has_arrivals: true, has_jump: true, ..Moves::default() }),
            },
            _ => usize::from(after.is_some()),
        };
        let step = Step { start: before, pick: None, result: after, is_left: false, is_on_branch: false };
        Ok(Moves { steps: vec![step], own_commits, ..Moves::default() })
    }

    fn sort_moves(&self, earlier: &[Move], log: &[Move], head: Option<Oid>) -> Result<Moves> {
        let mut moves = Moves::default();
        // The steps from here on are in HEAD's history, though perhaps rebased.
        let mut on_head = 0;
        let starts_a_rebase = |entry: &Move| entry.action().ends_with("(start)");
        let mut before_rebase = earlier.iter().rfind(|entry| starts_a_rebase(entry)).and_then(|start| start.old);
        for entry in log.iter().filter(|entry| entry.old != entry.new) {
            let (command, made) = (entry.command(), self.how_made(entry, before_rebase));
            if starts_a_rebase(entry) {
                before_rebase = entry.old;
            }
            moves.has_arrivals |= made != Made::Here(None);

            if let Made::Here(pick) = made {
                moves.own_commits += 1;
                match moves.steps[on_head..].last_mut() {
                    Some(last) if pick.is_none() && last.result == entry.old => last.result = entry.new,
                    _ => moves.steps.push(Step {
                        start: entry.old,
                        pick,
                        result: entry.new,
                        is_left: false,
                        is_on_branch: false,
                    }),
                }
            } else if matches!(command, "checkout" | "reset") {
                moves.has_jump = true;
                let branch =
                    entry.message.strip_prefix("checkout: moving from ").and_then(|rest| rest.split(' ').next());
                let is_on_branch =
                    branch.is_some_and(|name| matches!(self.resolve_ref(&format!("refs/heads/{name}")), Ok(Some(_))));
                for step in &mut moves.steps[on_head..] {
                    step.is_left = !self.is_in_history(step.result, head);
                    step.is_on_branch = step.is_left && is_on_branch;
                }
                on_head = moves.steps.len();
            }
        }
        Ok(moves)
    }

    fn how_made(&self, entry: &Move, before_rebase: Option<Oid>) -> Made {
        let resolved = |pick: Option<Pick>| if pick.is_some() { Made::Here(pick) } else { Made::Elsewhere };
        match (entry.command(), entry.action()) {
            (_, "commit (amend)") => Made::Here(None),
            (_, "commit (cherry-pick)") => resolved(self.original_of(entry.new, None)),
            ("commit", _) => Made::Here(self.merged_by(entry.new)),
            ("rebase" | "pull", action) if action.ends_with("(continue)") => {
                resolved(self.original_of(entry.new, before_rebase))
            }
            ("pull" | "merge" | "rebase" | "checkout" | "reset" | "cherry-pick" | "clone" | "fetch" | "Branch", _) => {
                Made::Elsewhere
            }
            _ => Made::Here(None),
        }
    }

    fn is_in_history(&self, commit: Option<Oid>, head: Option<Oid>) -> bool {
        commit == head
            || commit.zip(head).is_some_and(|(commit, head)| self.git.graph_descendant_of(head, commit) == Ok(true))
    }

    fn merged_by(&self, merge: Option<Oid>) -> Option<Pick> {
        let merge = self.git.find_commit(merge?).ok()?;
        let (ours, picked) = (merge.parent_id(0).ok()?, merge.parent_id(1).ok()?);
        Some(Pick { base: self.git.merge_base(ours, picked).ok(), picked })
    }

    /// The commit that `copy` was made from, which has the same author time: among the ancestors of `tip`, or of any branch.
    fn original_of(&self, copy: Option<Oid>, tip: Option<Oid>) -> Option<Pick> {
        let copy = self.git.find_commit(copy?).ok()?;
        let mut walk = self.git.revwalk().ok()?;
        match tip {
            Some(tip) => walk.push(tip).ok()?,
            None => walk.push_glob("refs/heads").and_then(|()| walk.push_glob("refs/remotes")).ok()?,
        }
        walk.hide(copy.id()).ok()?;
        let mut commits = walk.take(MOST_PICKED).filter_map(|id| self.git.find_commit(id.ok()?).ok());
        let original = commits.find(|commit| {
            commit.author().when() == copy.author().when() && commit.summary_bytes() == copy.summary_bytes()
        })?;
        self.pick_of(original.id())
    }

    pub(super) fn pick_of(&self, commit: Oid) -> Option<Pick> {
        Some(Pick { base: self.git.find_commit(commit).ok()?.parent_id(0).ok(), picked: commit })
    }

    /// What git has put into the work tree and not yet committed, having stopped for a conflict or been told to.
    pub(crate) fn pending_pick(&self) -> Option<Pick> {
        let file = |name| disk::read(&self.git_dir().join(name), 1 << 20).ok();
        let first_id = |text: &[u8]| text.split(u8::is_ascii_whitespace).find_map(parse_id);
        if let Some(picked) = file("MERGE_HEAD").or_else(|| file("SQUASH_MSG")).and_then(|text| first_id(&text)) {
            return Some(Pick { base: self.git.merge_base(self.resolve_ref("HEAD").ok()??, picked).ok(), picked });
        }
        // REBASE_HEAD can outlast its rebase.
        let is_rebasing = ["rebase-merge", "rebase-apply"].iter().any(|folder| self.git_dir().join(folder).exists());
        let name = if is_rebasing { "REBASE_HEAD" } else { "CHERRY_PICK_HEAD" };
        self.pick_of(if self.uses_reftable { self.resolve_ref(name).ok()?? } else { first_id(&file(name)?)? })
    }

    pub(crate) fn stashes(&self) -> Vec<Oid> {
        if self.uses_reftable && !matches!(self.resolve_ref("refs/stash"), Ok(Some(_))) {
            return Vec::new();
        }
        self.reflog("refs/stash", MOST_STASHES).iter().rev().filter_map(|entry| entry.new).take(MOST_STASHES).collect()
    }
}
