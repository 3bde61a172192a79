//! The smallest pieces of a sentence.

use super::Mood;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// With its hyphens and apostrophes: `pre-existing`, `didn't`. An unbroken run of Chinese, Japanese or Korean is one.
    Word,
    /// `12`, `1,024`, `0.5`. `48/48` is two numbers around a `/`.
    Number,
    /// Bare text shaped like code: `snake_case`, `camelCase`, `call()`, `A::b`, `--flag`.
    Identifier,
    /// Bare text with a slash or an inner dot. Only the tree can tell `a.js` from `Node.js`, `user.name` or `and/or`.
    Path,
    /// A code span without its backticks.
    Code,
    /// What stands between quotation marks of any style.
    Quoted,
    /// The target of a Markdown link to a file. It follows the tokens of the link's label.
    Link,
    /// A web address, bare or as a link's target.
    Url,
    /// ✅ ✓ ✔ ☑ 🟢
    Tick,
    /// ❌ ✗ ✘ ✖ 🔴
    Cross,
    /// One other character. Every dash between words is `—`, every arrow `→`, and full-width marks are their ASCII twins.
    Punctuation,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Token {
    pub kind: TokenKind,
    pub text: String,
    /// What the writer is committed to at this point. A marker acts from where it stands, so in "tests pass with no
    /// warnings" `pass` is asserted and `warnings` denied, and in "tests should pass" only `tests` is asserted.
    pub mood: Mood,
    /// Inside parentheses, or one of them.
    pub aside: bool,
    lower: String,
}

impl Token {
    pub(super) fn new(kind: TokenKind, text: &str) -> Self {
        let is_plain = matches!(kind, TokenKind::Word | TokenKind::Number | TokenKind::Punctuation);
        let lower = if is_plain { text.to_lowercase().replace('’', "'") } else { String::new() };
        Self { kind, text: text.to_owned(), mood: Mood::Asserted, aside: false, lower }
    }

    /// A word in lower case with straight apostrophes, a number or a punctuation mark; empty for every other kind.
    pub fn word(&self) -> &str {
        &self.lower
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.contains(&self.word())
    }

    /// A whole number, in digits or as an English word up to twenty.
    pub fn number(&self) -> Option<usize> {
        const WORDS: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen \
                             fifteen sixteen seventeen eighteen nineteen twenty";
        match self.kind {
            TokenKind::Number => self.text.replace(',', "").parse().ok(),
            TokenKind::Word if self.lower == "dozen" => Some(12),
            TokenKind::Word => WORDS.split(' ').position(|word| word == self.lower),
            _ => None,
        }
    }

    /// Whether it names something in the repository's own terms, as opposed to being prose.
    pub fn is_name(&self) -> bool {
        matches!(self.kind, TokenKind::Identifier | TokenKind::Path | TokenKind::Code | TokenKind::Link)
    }

    /// Read as a path: with forward slashes, and without `./`, `:12`, `:3-9`, `#L4` or `::test`. Globs and braces stay.
    /// Any code span, quotation or identifier can be read so (`Makefile`), which is why callers ask the tree.
    pub fn path(&self) -> Option<String> {
        if !self.is_name() && self.kind != TokenKind::Quoted {
            return None;
        }
        let mut path = self.text.trim().replace('\\', "/");
        if self.kind == TokenKind::Link {
            path = path.replace("%20", " ").replace("%5B", "[").replace("%5D", "]");
        }
        let path = path.trim_start_matches("file://").trim_start_matches("./");
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let name = &path[name_start..];
        let is_place = |at: usize| {
            let rest = name[at + 1..].trim_start_matches(['L', '~']);
            rest.starts_with(|c: char| c.is_ascii_digit()) || name[..at].contains('.')
        };
        let end = name.find([':', '#']).filter(|&at| is_place(at)).map_or(path.len(), |at| name_start + at);
        (end > 0).then(|| path[..end].to_owned())
    }
}
