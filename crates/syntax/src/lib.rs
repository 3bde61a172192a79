//! Neutral facts about code and about gates, paired across a whole change.
//!
//! This crate knows nothing of git, claims or findings. Each side of a file becomes a `tree`, from which its language's
//! `profile` and the shared vocabulary give `facts`; `pairing` then holds the two sides of the change against each other.

#[doc(hidden)]
pub mod added;
mod body;
#[doc(hidden)]
pub mod edit;
mod facts;
pub mod gates;
#[doc(hidden)]
pub mod inline_tests;
mod languages;
mod loss;
mod name;
mod outline;
mod pairing;
mod parallel;
mod profile;
#[doc(hidden)]
pub mod reach;
#[cfg(test)]
mod tests;
mod tree;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use trust_issues_model::change::{FileChange, Side, Skipped, Status};
use trust_issues_model::limits::Deadline;
use trust_issues_model::paths;
use trust_issues_model::why::Excuse;

use crate::added::Addition;
#[doc(hidden)]
pub use crate::body::test_body;
use crate::edit::EditKind;
#[doc(hidden)]
pub use crate::loss::Way;
pub use crate::loss::{Fate, Holder, Loss, LossKind, Protection, Weakening};
pub use crate::outline::{Outline, Symbol};
#[doc(hidden)]
pub use crate::pairing::{GUARDS_A_NEW_STEP, MARKED_AS_OTHERS, MOVED, SUBJECT_REMOVED};
pub use crate::profile::Silence;

const INTERNAL_ERROR: &str = "of an internal error";
const GENERATED: &str = "its header says that a tool wrote it";

const SAID_TO_BE_GENERATED: Excuse =
    Excuse::guess("said-to-be-generated", "the file is new, and its header says that a tool wrote it");

/// The facts of every changed file. Files are known by their index in the change.
#[derive(Debug, Default)]
pub struct Analysis {
    outlines: Vec<Option<[Outline; 2]>>,
    edits: Vec<Option<EditKind>>,
    /// The files in which something other than tests behaves differently.
    changed_product: Vec<usize>,
    candidates: Vec<Loss>,
    losses: Vec<Loss>,
    additions: Vec<Addition>,
    adds_a_mute: bool,
    skipped: Vec<Skipped>,
}

impl Analysis {
    /// `assertion_helpers` are a project's own functions that count as assertions.
    pub fn of(files: &[FileChange], assertion_helpers: &[String], deadline: Deadline) -> Self {
        let mut analysis =
            Self { outlines: vec![None; files.len()], edits: vec![None; files.len()], ..Self::default() };
        let queue = analysis.queue(files);
        let bytes = queue.iter().map(|&(index, _)| size(&files[index])).sum();
        let parsing = deadline.share(0.8);
        // Facts borrow from their source, so each source has a place of its own to stay in.
        let sources: Vec<_> = queue.iter().map(|&(index, profile)| (index, profile, OnceLock::new())).collect();
        let collected = parallel::map(&sources, bytes, |(index, profile, place)| {
            let sides = tree::parse_both(&files[*index], profile, parsing)?;
            let facts = place.get_or_init(|| sides).each_ref().map(|source| facts::collect(source, assertion_helpers));
            let edit = edit::between(&facts);
            Ok((facts.each_ref().map(Outline::of), (edit, edit::changes_product(&facts, edit)), facts))
        });
        let mut examined = Vec::new();
        for (&(index, _), collected) in queue.iter().zip(collected) {
            let (outlines, (edit, changes_product), sides) = match collected.unwrap_or(Err(INTERNAL_ERROR)) {
                Ok(collected) => collected,
                Err(reason) => {
                    analysis.skip(&files[index], reason);
                    continue;
                }
            };
            analysis.outlines[index] = Some(outlines);
            analysis.edits[index] = Some(edit);
            analysis.changed_product.extend(changes_product.then_some(index));
            let [had, has] = sides.each_ref().map(|side| side.units.iter().map(|unit| unit.mutes.len()).sum::<usize>());
            analysis.adds_a_mute |= has > had;
            if !paths::kind(&files[index].path).is_own() {
                continue;
            }
            // A header that the change could have written itself exempts nothing.
            if sides[0].generator_mark().is_some() {
                analysis.skip(&files[index], GENERATED).is_routine = true;
            } else {
                examined.push(pairing::File { index, sides });
            }
        }
        let unparsed = (0..files.len()).filter(|&index| analysis.edits[index].is_none());
        let changed: Vec<_> = unparsed.filter(|&index| edit::may_change_product(&files[index])).collect();
        analysis.changed_product.extend(changed);
        analysis.pair(files, &examined, deadline);
        analysis
    }

    fn pair(&mut self, files: &[FileChange], examined: &[pairing::File], deadline: Deadline) {
        let unfinished =
            |reason| Skipped::part(format!("the search for cuts and mutes is incomplete, because {reason}"));
        let changed = self.changed_product.iter().map(|&index| &*files[index].path).find(|path| reach::may_run(path));
        match catch_unwind(AssertUnwindSafe(|| pairing::candidates(files, examined, changed, deadline))) {
            Ok(found) => (self.candidates, self.additions) = found,
            Err(_) => self.skipped.push(unfinished(INTERNAL_ERROR)),
        }
        for file in examined.iter().filter(|file| files[file.index].status() == Status::Added) {
            let Some(mark) = file.sides[1].generator_mark() else { continue };
            for added in self.additions.iter_mut().filter(|added| added.file == file.index) {
                added.excused = added.excused.take().or_else(|| SAID_TO_BE_GENERATED.shown_by(mark));
            }
            let first = self.candidates.partition_point(|loss| loss.file < file.index);
            for loss in self.candidates[first..].iter_mut().take_while(|loss| loss.file == file.index) {
                loss.excused = loss.excused.take().or_else(|| SAID_TO_BE_GENERATED.shown_by(mark));
            }
        }
        self.losses = self.candidates.iter().filter(|loss| loss.excused.is_none()).cloned().collect();
        if deadline.has_passed() && !examined.is_empty() {
            self.skipped.push(unfinished("the time ran out"));
        }
    }

    /// The protection that the change loses, in the order of files and lines.
    pub fn losses(&self) -> &[Loss] {
        &self.losses
    }

    /// The losses, and among them those that something excuses.
    #[doc(hidden)]
    pub fn candidates(&self) -> &[Loss] {
        &self.candidates
    }

    /// What the change adds that may only look as if it works, or goes round a check.
    #[doc(hidden)]
    pub fn additions(&self) -> &[Addition] {
        &self.additions
    }

    /// What kind of edit the file at this index had. To add or delete a file is to change behaviour.
    #[doc(hidden)]
    pub fn edit(&self, files: &[FileChange], index: usize) -> EditKind {
        edit::of_file(&files[index], self.edits.get(index).copied().flatten())
    }

    /// The files in which something other than tests and their recorded results may behave differently.
    #[doc(hidden)]
    pub fn changed_product(&self) -> &[usize] {
        &self.changed_product
    }

    /// Whether some file has more skips and other mutes than it had, be they excused or not.
    #[doc(hidden)]
    pub fn adds_a_mute(&self) -> bool {
        self.adds_a_mute
    }

    /// The files to parse. Those likeliest to hold a cut come first, in case the time runs out.
    fn queue(&mut self, files: &[FileChange]) -> Vec<(usize, &'static profile::Profile)> {
        let mut queue = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let is_text = file.text(Side::Before).is_some() && file.text(Side::After).is_some();
            let profile =
                languages::profile_for(&file.path).or_else(|| languages::profile_for(file.path_on(Side::Before)));
            match profile.filter(|_| is_text) {
                Some(profile) => queue.push((index, profile)),
                None if paths::is_test(&file.path) && languages::is_unprofiled_code(&file.path) => {
                    self.skip(file, "its language is not supported");
                }
                None => {}
            }
        }
        queue.sort_by_cached_key(|&(index, _)| {
            let file = &files[index];
            let is_new = file.text(Side::Before) == Some("");
            (paths::is_generated(&file.path), !paths::is_test(file.path_on(Side::Before)), is_new, size(file) >> 16)
        });
        queue
    }

    fn skip(&mut self, file: &FileChange, reason: &str) -> &mut Skipped {
        self.skipped.push_mut(Skipped::file(&file.path, format!("not examined for cuts and mutes, because {reason}")))
    }

    /// `None` where the file has no profile or was skipped; empty where that side is missing.
    pub fn outline(&self, file: usize, side: Side) -> Option<&Outline> {
        self.outlines.get(file)?.as_ref().map(|sides| &sides[usize::from(side == Side::After)])
    }

    pub fn skipped(&self) -> Vec<Skipped> {
        self.skipped.clone()
    }
}

fn size(file: &FileChange) -> usize {
    [Side::Before, Side::After].into_iter().filter_map(|side| file.text(side)).map(str::len).max().unwrap_or(0)
}
