//! Git's index, versions 2 to 4, split and sparse.
//!
//! Entries stay in the file's bytes and are decoded where they are used, on the scan's threads. The checksum is not
//! verified, as in `git status`.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::ops::Range;
use std::path::Path;

use git2::Oid;

use crate::cursor::Cursor;
use crate::disk::{self, Stat};
use crate::error::{Error, Result};
use crate::objects::{Item, Kind};

/// About ten million files. It also keeps every offset within 32 bits.
const MOST_BYTES: usize = 1 << 30;
const LONGEST_PATH: usize = 32 << 10;
const MODE_AT: usize = 24;
const ID_AT: usize = 40;

const ASSUME_UNCHANGED: u32 = 0x8000;
const EXTENDED: u32 = 0x4000;
const STAGE: u32 = 0x3000;
const SKIP_WORKTREE: u32 = 0x4000 << 16;
const INTENT_TO_ADD: u32 = 0x2000 << 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    at: u32,
    path_start: u32,
    path_end: u32,
    flags: u32,
}

impl Entry {
    pub(crate) fn is_conflicted(self) -> bool {
        self.flags & STAGE != 0
    }

    pub(crate) fn is_intent_to_add(self) -> bool {
        self.flags & INTENT_TO_ADD != 0
    }

    pub(crate) fn skips_work_tree(self) -> bool {
        self.flags & SKIP_WORKTREE != 0
    }

    /// Whether git stopped checking this entry's stat data, which then proves nothing.
    pub(crate) fn is_unwatched(self) -> bool {
        self.flags & (ASSUME_UNCHANGED | SKIP_WORKTREE) != 0
    }
}

#[derive(Default)]
pub(crate) struct Index {
    /// The file, then the shared index, then every path that the files do not spell out.
    bytes: Vec<u8>,
    /// Sorted by path. A sparse directory's path ends in a slash.
    pub(crate) entries: Vec<Entry>,
    id_bytes: usize,
    cache_tree: Range<usize>,
    pub(crate) is_sparse: bool,
    /// A file modified at this time or later may have changed again, unseen, within one tick of the clock.
    pub(crate) written: (u32, u32),
}

/// One index file.
#[derive(Default)]
struct Part {
    entries: Vec<Entry>,
    cache_tree: Range<usize>,
    link: Option<Range<usize>>,
    is_sparse: bool,
}

impl Index {
    /// Empty where there is no such file. A shared index lies in `git_dir`.
    pub(crate) fn load(file: &Path, git_dir: &Path, id_bytes: usize) -> Result<Self> {
        // Taken first, so that a rewrite in between makes the entries look less certain, not more.
        let written = file.metadata().map(|metadata| Stat::of(&metadata).modified).unwrap_or_default();
        let bytes = match disk::read_linked(file, MOST_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::default()),
            bytes => bytes.map_err(|error| Error::io(file, &error))?,
        };
        let shared = |id| disk::read_linked(&git_dir.join(format!("sharedindex.{id}")), MOST_BYTES).ok();
        Ok(Self { written, ..Self::parse(bytes, id_bytes, shared).ok_or_else(|| Error::damaged(file))? })
    }

    fn parse(bytes: Vec<u8>, id_bytes: usize, shared: impl FnOnce(Oid) -> Option<Vec<u8>>) -> Option<Self> {
        let mut index = Self { bytes, id_bytes, ..Self::default() };
        let part = index.parse_part(0)?;
        (index.entries, index.cache_tree, index.is_sparse) = (part.entries, part.cache_tree, part.is_sparse);
        if let Some(link) = part.link {
            let id = Cursor::new(&index.bytes[link.clone()], 0).id(id_bytes)?;
            if !id.is_zero() {
                let start = index.bytes.len();
                index.bytes.extend(shared(id)?);
                let base = index.parse_part(start)?.entries;
                index.join(base, link)?;
            }
        }
        index.entries.is_sorted_by_key(|&entry| index.path(entry)).then_some(index)
    }

    /// Reads the file that runs from `start` to the end of the bytes.
    fn parse_part(&mut self, start: usize) -> Option<Part> {
        let mut cursor = Cursor::new(&self.bytes[..self.bytes.len().checked_sub(self.id_bytes)?], start);
        let (b"DIRC", version @ 2..=4, count) = (cursor.take(4)?, cursor.number(4)?, cursor.number(4)?) else {
            return None;
        };
        let mut part = Part::default();
        part.entries.reserve(count.min(cursor.rest().len() / (ID_AT + self.id_bytes)));
        let (mut spelled, mut previous) = (Vec::new(), 0..0);
        for _ in 0..count {
            let at = cursor.at;
            cursor.take(ID_AT + self.id_bytes)?;
            let mut flags = cursor.number(2)? as u32;
            if flags & EXTENDED != 0 {
                flags |= (cursor.number(2)? as u32) << 16;
            }
            let path = if version == 4 {
                let (kept, start) = (previous.len().checked_sub(cursor.varint()?)?, spelled.len());
                spelled.extend_from_within(previous.start..previous.start + kept);
                spelled.extend_from_slice(cursor.until(0)?);
                previous = start..spelled.len();
                self.bytes.len() + previous.start..self.bytes.len() + previous.end
            } else {
                let start = cursor.at;
                let end = start + cursor.until(0)?.len();
                cursor.at = at + (cursor.at - at).next_multiple_of(8);
                start..end
            };
            if path.len() > LONGEST_PATH || path.end > 2 * MOST_BYTES {
                return None;
            }
            part.entries.push(Entry { at: at as u32, path_start: path.start as u32, path_end: path.end as u32, flags });
        }
        while !cursor.rest().is_empty() {
            let (name, length) = (cursor.take(4)?, cursor.number(4)?);
            let start = cursor.at;
            let content = start..start + cursor.take(length)?.len();
            match name {
                b"TREE" => part.cache_tree = content,
                b"link" => part.link = Some(content),
                b"sdir" => part.is_sparse = true,
                // Only an extension whose name begins with a capital may be passed over.
                [b'A'..=b'Z', ..] => {}
                _ => return None,
            }
        }
        self.bytes.append(&mut spelled);
        Some(part)
    }

    /// Lays a split index over its shared base: its first entries replace the marked ones, and the rest are new.
    fn join(&mut self, mut base: Vec<Entry>, link: Range<usize>) -> Option<()> {
        let mut cursor = Cursor::new(&self.bytes[link], self.id_bytes);
        let (deleted, replaced) = (bitmap(&mut cursor, base.len())?, bitmap(&mut cursor, base.len())?);
        let mut own = std::mem::take(&mut self.entries).into_iter();
        for (entry, _) in base.iter_mut().zip(replaced).filter(|(_, replaced)| *replaced) {
            *entry = Entry { path_start: entry.path_start, path_end: entry.path_end, ..own.next()? };
        }
        let kept = base.into_iter().zip(deleted).filter(|(_, deleted)| !deleted).map(|(entry, _)| entry);
        self.set_entries(kept.chain(own).collect());
        Some(())
    }

    pub(crate) fn set_entries(&mut self, mut entries: Vec<Entry>) {
        entries.sort_by_key(|&entry| (self.path(entry), entry.flags & STAGE));
        self.entries = entries;
    }

    /// An entry, not yet among the others, for a file of a sparse directory.
    pub(crate) fn sparse_entry(&mut self, path: &[u8], item: Item) -> Entry {
        let mode: u32 = match item.kind {
            Kind::Executable => 0o100755,
            Kind::Link => 0o120000,
            Kind::Repository => 0o160000,
            _ => 0o100644,
        };
        let at = self.bytes.len();
        self.bytes.resize(at + ID_AT, 0);
        self.bytes[at + MODE_AT..][..4].copy_from_slice(&mode.to_be_bytes());
        self.bytes.extend_from_slice(item.id.as_bytes());
        let path_start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(path);
        Entry { at: at as u32, path_start, path_end: self.bytes.len() as u32, flags: SKIP_WORKTREE }
    }

    pub(crate) fn path(&self, entry: Entry) -> &[u8] {
        &self.bytes[entry.path_start as usize..entry.path_end as usize]
    }

    fn word(&self, entry: Entry, offset: usize) -> u32 {
        self.bytes[entry.at as usize + offset..].first_chunk().map_or(0, |word| u32::from_be_bytes(*word))
    }

    pub(crate) fn kind(&self, entry: Entry) -> Kind {
        Kind::of_mode(self.word(entry, MODE_AT))
    }

    pub(crate) fn item(&self, entry: Entry) -> Item {
        let id = Cursor::new(&self.bytes, entry.at as usize + ID_AT).id(self.id_bytes);
        Item { kind: self.kind(entry), id: id.unwrap_or(Oid::ZERO_SHA1) }
    }

    pub(crate) fn stat(&self, entry: Entry) -> Stat {
        let word = |offset| self.word(entry, offset);
        Stat { changed: (word(0), word(4)), modified: (word(8), word(12)), inode: word(20), size: word(36).into() }
    }

    pub(crate) fn find(&self, path: &[u8]) -> Option<Entry> {
        self.entries.binary_search_by(|&entry| self.path(entry).cmp(path)).ok().map(|at| self.entries[at])
    }

    /// Splits the entries of a directory, whose path with its slash is `prefix` bytes long, by the next name.
    /// A subdirectory's name ends in a slash, so that the names come sorted.
    pub(crate) fn children<'a>(&'a self, prefix: usize, mut entries: &'a [Entry]) -> Vec<(&'a [u8], &'a [Entry])> {
        let mut children = Vec::new();
        while let Some(&first) = entries.first() {
            let rest = &self.path(first)[prefix..];
            let (name, count) = match memchr::memchr(b'/', rest) {
                Some(slash) => {
                    let name = &rest[..=slash];
                    (name, entries.partition_point(|&entry| self.path(entry)[prefix..].starts_with(name)))
                }
                None => (rest, 1 + entries[1..].iter().take_while(|&&next| &self.path(next)[prefix..] == rest).count()),
            };
            children.push((name, &entries[..count]));
            entries = &entries[count..];
        }
        children
    }

    /// The trees that git last computed from these entries and still vouches for, the root first, by path with its slash.
    pub(crate) fn cached_trees(&self, most: usize) -> HashMap<Vec<u8>, Oid> {
        let mut cursor = Cursor::new(&self.bytes[self.cache_tree.clone()], 0);
        let (mut trees, mut path) = (HashMap::new(), Vec::new());
        // For each directory on the way down: the length of its path, and its subdirectories still to come.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut next = || {
            while open.pop_if(|(_, left)| *left == 0).is_some() {}
            let (name, count, subtrees) = (cursor.until(0)?, cursor.until(b' ')?, cursor.until(b'\n')?);
            if let Some((length, left)) = open.last_mut() {
                *left -= 1;
                path.truncate(*length);
                path.extend([name, b"/"].concat());
            }
            if !count.starts_with(b"-") {
                trees.insert(path.clone(), cursor.id(self.id_bytes)?);
            }
            open.push((path.len(), str::from_utf8(subtrees).ok()?.parse().ok()?));
            (path.len() <= LONGEST_PATH).then_some(())
        };
        let _ = (0..most).try_for_each(|_| next());
        trees
    }
}

/// The first `length` bits of an EWAH bitmap: runs of equal words, each followed by some literal ones.
fn bitmap(cursor: &mut Cursor, length: usize) -> Option<Vec<bool>> {
    let (_bits, count) = (cursor.number(4)?, cursor.number(4)?);
    let mut words = cursor.take(count.checked_mul(8)?)?.as_chunks().0.iter().map(|word| u64::from_be_bytes(*word));
    cursor.take(4)?;
    let mut bits = Vec::new();
    while let Some(marker) = words.next() {
        let run = ((marker >> 1) as u32 as usize).saturating_mul(64);
        bits.resize(bits.len().saturating_add(run).min(length), marker & 1 == 1);
        for word in words.by_ref().take((marker >> 33) as usize) {
            bits.extend((0..64).map(|bit| word >> bit & 1 == 1));
        }
    }
    bits.resize(length, false);
    Some(bits)
}

/// Uses all of whatever parses, and gives the number of entries. What follows `SHARED` is the shared index.
#[cfg(any(test, fuzzing))]
#[cfg_attr(not(fuzzing), expect(unreachable_pub))]
pub fn read_anything(bytes: &[u8]) -> Option<usize> {
    let (own, shared) =
        memchr::memmem::find(bytes, b"SHARED").map_or((bytes, bytes), |at| (&bytes[..at], &bytes[at + 6..]));
    let index = [20, 32].into_iter().find_map(|width| Index::parse(own.to_vec(), width, |_| Some(shared.to_vec())))?;
    let mut pending = vec![(0, &index.entries[..])];
    while let Some((prefix, entries)) = pending.pop() {
        for (name, entries) in index.children(prefix, entries) {
            if name.ends_with(b"/") {
                pending.push((prefix + name.len(), entries));
            }
            assert!(index.find(index.path(entries[0])).is_some());
            std::hint::black_box((index.item(entries[0]), index.stat(entries[0]).modified_time()));
        }
    }
    index.cached_trees(usize::MAX);
    Some(index.entries.len())
}
