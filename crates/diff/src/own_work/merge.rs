//! Three-way merges of one file, in memory.

use std::collections::HashMap;

use git2::{FileFavor, MergeFileInput, MergeFileOptions};

use crate::Repo;
use crate::objects::Unread;
use crate::snapshot::Version;

pub(super) type Side = Option<Version>;

impl Repo {
    /// Makes in `onto` the change that leads `from` one version `to` another. `favor` settles a conflict.
    pub(super) fn apply(&self, onto: Side, from: Side, to: Side, favor: FileFavor) -> Side {
        let same = |one: &Side, other: &Side| Version::same(one.as_ref(), other.as_ref());
        if same(&from, &to) || same(&onto, &to) {
            return onto;
        } else if same(&onto, &from) {
            return to;
        }
        let merged = || {
            let (onto, to) = (onto.as_ref()?, to.as_ref()?);
            let from = from.as_ref().map_or(Ok("".into()), |from| self.text(from)).ok()?;
            let texts = [from, self.text(onto).ok()?, self.text(to).ok()?];
            let [from, ours, theirs] = texts.each_ref().map(|text| {
                let mut input = MergeFileInput::new();
                input.content(text.as_bytes());
                input
            });
            let merged = git2::merge_file(&from, &ours, &theirs, Some(MergeFileOptions::new().favor(favor))).ok()?;
            let text = Some(Ok(String::from_utf8_lossy(merged.content()).into()));
            Some(Version { id: self.hash.blob(merged.content()), text, ..Version::new(onto.kind) })
        };
        merged().or(if favor == FileFavor::Theirs { to } else { onto })
    }

    /// How many lines only one of two versions has.
    pub(super) fn distance(&self, one: &Side, other: &Side) -> usize {
        if Version::same(one.as_ref(), other.as_ref()) {
            return 0;
        }
        let text = |side: &Side| side.as_ref().map_or(Ok("".into()), |version| self.text(version));
        let (Ok::<_, Unread>(one), Ok(other)) = (text(one), text(other)) else { return usize::MAX };
        let mut surplus: HashMap<&str, isize> = HashMap::new();
        one.lines().for_each(|line| *surplus.entry(line).or_default() += 1);
        other.lines().for_each(|line| *surplus.entry(line).or_default() -= 1);
        usize::from(one != other) + surplus.values().map(|surplus| surplus.unsigned_abs()).sum::<usize>()
    }

    pub(super) fn has_conflict_markers(&self, side: &Side) -> bool {
        let text = side.as_ref().and_then(|version| self.text(version).ok());
        text.is_some_and(|text| {
            ["<<<<<<< ", ">>>>>>> "].iter().all(|mark| text.lines().any(|line| line.starts_with(mark)))
        })
    }
}
