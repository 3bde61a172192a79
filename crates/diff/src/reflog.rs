//! How HEAD moved. libgit2 reads a log whole, and creates it where it is missing, so its end is read here.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use git2::Oid;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::cursor::Cursor;
use crate::objects::parse_id;
use crate::{Repo, disk};

/// More moves than any one turn makes.
pub(crate) const MOST_MOVES: usize = 2_000;
const LINE_BYTES: u64 = 256;

/// One entry of a reflog.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) old: Option<Oid>,
    pub(crate) new: Option<Oid>,
    /// In seconds since 1970.
    pub(crate) time: u64,
    pub(crate) message: String,
    position: u64,
}

/// Finds an entry again, also after git has expired older ones and so shifted it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    position: u64,
    digest: u64,
}

impl Mark {
    pub(crate) fn find(self, moves: &[Move]) -> Option<usize> {
        let exact = moves.iter().rposition(|entry| entry.position == self.position && entry.mark() == self);
        exact.or_else(|| moves.iter().rposition(|entry| entry.mark().digest == self.digest))
    }
}

impl Move {
    pub(crate) fn new(old: Oid, new: Oid, time: u64, message: &[u8], position: u64) -> Self {
        let [old, new] = [old, new].map(|id| (!id.is_zero()).then_some(id));
        Self { old, new, time, message: String::from_utf8_lossy(message).trim_end().to_owned(), position }
    }

    pub(crate) fn mark(&self) -> Mark {
        let Self { old, new, time, message, position } = self;
        let [old, new] = [old, new].map(|id| id.as_ref().map_or(&[][..], Oid::as_bytes));
        Mark { position: *position, digest: xxh3_64(&[old, new, &time.to_le_bytes(), message.as_bytes()].concat()) }
    }

    /// What the message has before its colon, such as `commit (amend)` or `pull --rebase (pick)`.
    pub(crate) fn action(&self) -> &str {
        self.message.split_once(": ").map_or(&self.message, |(action, _)| action)
    }

    /// The git command that made the move.
    pub(crate) fn command(&self) -> &str {
        self.action().split([' ', ':']).next().unwrap_or_default()
    }

    /// A line is `OLD NEW NAME <EMAIL> TIME ZONE`, then a tab and the message.
    fn parse(line: &[u8], position: u64) -> Option<Self> {
        let mut cursor = Cursor::new(line, 0);
        let (old, new) = (parse_id(cursor.until(b' ')?)?, parse_id(cursor.until(b' ')?)?);
        let signature = cursor.until(b'\t');
        let (signature, message) = signature.map_or((cursor.rest(), &[][..]), |signature| (signature, cursor.rest()));
        let time = str::from_utf8(signature.rsplit(|&byte| byte == b' ').nth(1)?).ok()?.parse().ok()?;
        Some(Self::new(old, new, time, message, position))
    }
}

impl Repo {
    /// About the newest `most` entries of a ref's log, oldest first. Empty where none is kept.
    pub(crate) fn reflog(&self, name: &str, most: usize) -> Vec<Move> {
        let home = self.home_of_ref(name);
        if self.uses_reftable {
            crate::reftable::Stack::load(home).map(|stack| stack.log(name, most)).unwrap_or_default()
        } else {
            read_end(&home.join("logs").join(name), (most as u64 * LINE_BYTES).max(2048)).unwrap_or_default()
        }
    }
}

fn read_end(file: &Path, most_bytes: u64) -> Option<Vec<Move>> {
    let (mut opened, size) = disk::open(file).ok()?;
    let mut position = opened.seek(SeekFrom::Start(size.saturating_sub(most_bytes))).ok()?;
    let mut bytes = vec![0; (size - position) as usize];
    opened.read_exact(&mut bytes).ok()?;
    // A first line that was cut short does not parse.
    let moves = bytes.split_inclusive(|&byte| byte == b'\n').filter_map(|line| {
        position += line.len() as u64;
        Move::parse(line.strip_suffix(b"\n")?, position)
    });
    Some(moves.collect())
}
