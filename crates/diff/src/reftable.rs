//! The reftable store of refs and their logs, which libgit2 cannot read. Tables are searched from the start, without
//! their indexes: that takes under a millisecond for thousands of refs.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use git2::Oid;
use miniz_oxide::inflate::TINFLStatus;
use miniz_oxide::inflate::core::{DecompressorOxide, decompress, inflate_flags};

use crate::cursor::Cursor;
use crate::disk;
use crate::error::{Error, Result};
use crate::reflog::Move;

const MOST_BYTES: usize = 1 << 30;

#[derive(Debug, PartialEq)]
pub(crate) enum Value {
    Deleted,
    Id(Oid),
    Symbolic(String),
}

/// The tables of one git directory, newest first.
pub(crate) struct Stack(Vec<Table>);

struct Table {
    /// Without the footer.
    bytes: Vec<u8>,
    header: usize,
    id_bytes: usize,
    logs_at: usize,
}

impl Stack {
    pub(crate) fn load(git_dir: &Path) -> Result<Self> {
        // Git may compact the tables between our reading of the list and of what it names.
        Self::load_once(git_dir).or_else(|_| Self::load_once(git_dir))
    }

    fn load_once(git_dir: &Path) -> Result<Self> {
        let folder = git_dir.join("reftable");
        let list = match disk::read_linked(&folder.join("tables.list"), MOST_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            list => list.map_err(|error| Error::io(&folder, &error))?,
        };
        let tables = list.rsplit(|&byte| byte == b'\n').filter(|name| !name.is_empty()).map(|name| {
            let file = disk::inside(&folder, name).ok_or_else(|| Error::damaged(&folder))?;
            let bytes = disk::read(&file, MOST_BYTES).map_err(|error| Error::io(&file, &error))?;
            Table::parse(bytes).ok_or_else(|| Error::damaged(&file))
        });
        tables.collect::<Result<_>>().map(Self)
    }

    /// `None` where a table is damaged.
    pub(crate) fn find(&self, name: &str) -> Option<Value> {
        for table in &self.0 {
            if let Some(value) = table.find(name.as_bytes())? {
                return Some(value);
            }
        }
        Some(Value::Deleted)
    }

    /// The newest entries of a ref's log, oldest first. A damaged table gives what came before the damage.
    pub(crate) fn log(&self, name: &str, most: usize) -> Vec<Move> {
        let mut entries = BTreeMap::new();
        for table in &self.0 {
            table.log(name.as_bytes(), most, &mut entries);
        }
        entries.into_values().flatten().collect()
    }
}

impl Table {
    fn parse(mut bytes: Vec<u8>) -> Option<Self> {
        let (header, id_bytes) = match bytes.get(..28)? {
            [b'R', b'E', b'F', b'T', 1, ..] => (24, 20),
            [b'R', b'E', b'F', b'T', 2, .., b's', b'h', b'a', b'1'] => (28, 20),
            [b'R', b'E', b'F', b'T', 2, .., b's', b'2', b'5', b'6'] => (28, 32),
            _ => return None,
        };
        // The footer repeats the header, then has five positions and a checksum.
        let footer = bytes.len().checked_sub(header + 5 * 8 + 4)?;
        let logs_at = Cursor::new(&bytes, footer + header + 3 * 8).number(8)?;
        if bytes[..header] != bytes[footer..][..header] {
            return None;
        }
        bytes.truncate(footer);
        Some(Self { bytes, header, id_bytes, logs_at })
    }

    /// The type, the length and the first record's offset of the block at `start`. The first block holds the header too.
    fn block(&self, start: usize) -> Option<(u8, usize, usize)> {
        let mut cursor = Cursor::new(&self.bytes, if start == 0 { self.header } else { start });
        Some((cursor.number(1)? as u8, cursor.number(3)?, cursor.at - start))
    }

    fn find(&self, name: &[u8]) -> Option<Option<Value>> {
        let (mut start, mut key) = (0, Vec::new());
        while let Some((b'r', length, first)) = self.block(start) {
            let mut cursor = records(self.bytes.get(start..)?.get(..length)?, first)?;
            while !cursor.rest().is_empty() {
                let kind = next_key(&mut cursor, &mut key)?;
                let _update_index = cursor.varint()?;
                let value = match kind {
                    0 => &[][..],
                    1 | 2 => &cursor.take(kind * self.id_bytes)?[..self.id_bytes],
                    3 => cursor.sized()?,
                    _ => return None,
                };
                if key[..] > *name {
                    return Some(None);
                } else if key == name {
                    return Some(Some(match kind {
                        0 => Value::Deleted,
                        3 => Value::Symbolic(String::from_utf8_lossy(value).into_owned()),
                        _ => Value::Id(Oid::from_bytes(value).ok()?),
                    }));
                }
            }
            start += length;
            start += self.bytes[start..].iter().take_while(|&&padding| padding == 0).count();
        }
        Some(None)
    }

    /// Adds entries by their update index, where no newer table has. `None` marks a deleted one.
    fn log(&self, name: &[u8], mut most: usize, entries: &mut BTreeMap<u64, Option<Move>>) -> Option<()> {
        let (mut start, mut key) = (self.logs_at, Vec::new());
        while let Some((b'g', length, first)) = self.block(start) {
            let mut block = vec![0; length.checked_sub(first)?];
            let flags =
                inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER | inflate_flags::TINFL_FLAG_USING_NON_WRAPPING_OUTPUT_BUF;
            let deflated = &self.bytes[start + first..];
            let (TINFLStatus::Done, read, _) =
                decompress(&mut DecompressorOxide::new(), deflated, &mut block, 0, flags)
            else {
                return None;
            };
            start += first + read;
            let mut cursor = records(&block, 0)?;
            while !cursor.rest().is_empty() {
                let kind = next_key(&mut cursor, &mut key)?;
                let (owner, reversed_index) = key.split_last_chunk()?;
                let (owner, position) = (owner.strip_suffix(b"\0")?, !u64::from_be_bytes(*reversed_index));
                let entry = if kind == 0 { None } else { Some(self.log_entry(&mut cursor, position)?) };
                if owner > name {
                    return Some(());
                } else if owner == name {
                    entries.entry(position).or_insert(entry.filter(|entry| entry.old.or(entry.new).is_some()));
                    most = most.checked_sub(1)?;
                }
            }
        }
        Some(())
    }

    fn log_entry(&self, cursor: &mut Cursor, position: u64) -> Option<Move> {
        let (old, new) = (cursor.id(self.id_bytes)?, cursor.id(self.id_bytes)?);
        let (_name, _email, time, _zone) = (cursor.sized()?, cursor.sized()?, cursor.varint()?, cursor.take(2)?);
        Some(Move::new(old, new, time as u64, cursor.sized()?, position))
    }
}

/// A block's records, which end where its table of restart points begins.
fn records(block: &[u8], first: usize) -> Option<Cursor<'_>> {
    let (rest, restarts) = block.split_last_chunk()?;
    let end = rest.len().checked_sub(3 * usize::from(u16::from_be_bytes(*restarts)))?;
    (first <= end).then(|| Cursor::new(&block[..end], first))
}

/// Turns the previous key into the next, and gives the type of its value.
fn next_key(cursor: &mut Cursor, key: &mut Vec<u8>) -> Option<usize> {
    let (kept, length_and_type) = (cursor.varint()?, cursor.varint()?);
    key.get(..kept)?;
    key.truncate(kept);
    key.extend_from_slice(cursor.take(length_and_type >> 3)?);
    Some(length_and_type & 7)
}

/// Searches whatever parses, and gives the length of HEAD's log.
#[cfg(any(test, fuzzing))]
#[cfg_attr(not(fuzzing), expect(unreachable_pub))]
pub fn read_anything(bytes: &[u8]) -> Option<usize> {
    let stack = Stack(vec![Table::parse(bytes.to_vec())?]);
    for name in ["HEAD", "refs/heads/main", "~"] {
        std::hint::black_box((stack.find(name), stack.log(name, 1)));
    }
    Some(stack.log("HEAD", usize::MAX).len())
}
