//! Tokens, hashed so that the ways to spell one value compare equal.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    Number,
    Text,
    /// True, false and the words for nothing.
    Constant,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    /// Of a string, what is between the quotes. Of a constant, `true`, `false` or `null`.
    pub(crate) text: &'t str,
    pub(crate) kind: TokenKind,
    pub(crate) hash: u64,
    pub(super) start: u32,
    pub(super) end: u32,
    /// The index of the other bracket of a pair, or else this token's own.
    pub(super) partner: u32,
    /// The innermost node around it.
    pub(super) node: u32,
}

impl<'t> Token<'t> {
    pub(super) fn new(written: &'t str, is_text: bool) -> Self {
        let (kind, text) = match written {
            _ if is_text => (TokenKind::Text, unquoted(written)),
            "true" | "True" | "TRUE" => (TokenKind::Constant, "true"),
            "false" | "False" | "FALSE" => (TokenKind::Constant, "false"),
            "null" | "nil" | "None" | "undefined" | "NULL" | "nullptr" => (TokenKind::Constant, "null"),
            _ if written.trim_start_matches(['.', '-']).starts_with(|c: char| c.is_ascii_digit()) => {
                (TokenKind::Number, written)
            }
            "%w[" | "%w(" | "%w{" | "%W[" | "%W(" | "%i[" | "%i(" | "%I[" => (TokenKind::Mark, &written[2..]),
            _ if written.contains(|c: char| c.is_alphabetic() || c == '_') => (TokenKind::Word, written),
            "===" => (TokenKind::Mark, "=="),
            "!==" => (TokenKind::Mark, "!="),
            _ => (TokenKind::Mark, written),
        };
        let mut token = Self { text, kind, hash: 0, start: 0, end: 0, partner: 0, node: 0 };
        token.hash = token.number().map_or_else(|| hash_text(text), |number| hash_all([number.to_bits()]));
        token
    }

    /// Whether this is that word or mark, and not a string that holds it.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.text == text && self.kind != TokenKind::Text
    }

    pub(crate) fn is_any(&self, texts: &[&str]) -> bool {
        self.kind != TokenKind::Text && texts.contains(&self.text)
    }

    pub(crate) fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }

    pub(crate) fn is_literal(&self) -> bool {
        matches!(self.kind, TokenKind::Number | TokenKind::Text | TokenKind::Constant)
    }

    /// Punctuation that formatters add and drop.
    pub(crate) fn is_layout(&self) -> bool {
        self.kind == TokenKind::Mark && matches!(self.text, "(" | ")" | "{" | "}" | "," | ";" | "\\")
    }

    pub(crate) fn number(&self) -> Option<f64> {
        if self.kind != TokenKind::Number {
            return None;
        }
        self.text.parse().ok().or_else(|| {
            let digits = self.text.replace(['_', '\''], "").to_ascii_lowercase();
            if let Some(hex) = digits.strip_prefix("0x") {
                return u64::from_str_radix(hex, 16).ok().map(|number| number as f64);
            }
            digits.split(['u', 'i', 'f', 'l', 'm', 'd', 'n']).next()?.parse().ok()
        })
    }
}

fn unquoted(written: &str) -> &str {
    let quotes = ['"', '\'', '`'];
    let Some(opening) = written.find(quotes).filter(|&at| at <= 4 && !written.starts_with('/')) else { return written };
    let quoted = written[opening..].trim_end_matches('#');
    let width = if quoted.len() >= 6 && (quoted.starts_with("\"\"\"") || quoted.starts_with("'''")) { 3 } else { 1 };
    quoted.get(width..quoted.len().saturating_sub(width)).unwrap_or(written)
}

/// Leaves out what changes with the style of quotes, and the indentation inside a string of several lines.
pub(crate) fn hash_text(text: &str) -> u64 {
    let mut indenting = false;
    let kept = text.bytes().filter(|&byte| {
        indenting = byte == b'\n' || (indenting && matches!(byte, b' ' | b'\t'));
        byte == b'\n' || !(indenting || byte == b'\\')
    });
    kept.map(|byte| if byte == b'\'' { b'"' } else { byte })
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

/// The hashes that the values in a string such as `"3, 'ann'"` would have as tokens.
pub(crate) fn hash_cells(row: &str) -> impl Iterator<Item = u64> {
    row.split([',', '|', '\n']).map(|cell| Token::new(cell.trim().trim_matches('\''), false).hash)
}

pub(crate) fn hash_all(hashes: impl IntoIterator<Item = u64>) -> u64 {
    hashes.into_iter().fold(0x9e37_79b9, |all, hash| (all ^ hash).wrapping_mul(0x517c_c1b7_2722_0a95).rotate_left(23))
}
