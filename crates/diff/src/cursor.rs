//! The encodings that git's binary files share. Every read is `None` past the end.

use git2::Oid;

pub(crate) struct Cursor<'a> {
    bytes: &'a [u8],
    pub(crate) at: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, at }
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    pub(crate) fn take(&mut self, length: usize) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.at..)?.get(..length)?;
        self.at += length;
        Some(taken)
    }

    /// The bytes before the next `end`, which is passed over.
    pub(crate) fn until(&mut self, end: u8) -> Option<&'a [u8]> {
        let taken = self.take(memchr::memchr(end, self.rest())?)?;
        self.at += 1;
        Some(taken)
    }

    /// A big-endian number of `width` bytes.
    pub(crate) fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Seven bits a byte, where each further byte also adds one.
    pub(crate) fn varint(&mut self) -> Option<usize> {
        let mut byte = self.number(1)?;
        let mut number = byte & 0x7f;
        while byte & 0x80 != 0 {
            byte = self.number(1)?;
            number = number.checked_add(1)?.checked_mul(0x80)? | byte & 0x7f;
        }
        Some(number)
    }

    /// A varint, and that many bytes.
    pub(crate) fn sized(&mut self) -> Option<&'a [u8]> {
        let length = self.varint()?;
        self.take(length)
    }

    pub(crate) fn id(&mut self, id_bytes: usize) -> Option<Oid> {
        Oid::from_bytes(self.take(id_bytes)?).ok()
    }
}
