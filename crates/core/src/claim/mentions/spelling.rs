//! One spelling for names in code and words in prose, so that `UserService` meets "the user services".

use std::collections::HashSet;
use std::sync::LazyLock;

use crate::claim::words::{self, is_function_word};

/// The identifiers, words and numbers of a text. A hyphen between two letters joins them: `drain-seconds`.
pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
    pieces.map(|piece| piece.trim_matches(['-', '_'])).filter(|piece| !piece.is_empty())
}

/// The words of a name: `parseHTTPDate_v2` has `parse`, `HTTP`, `Date` and `v2`.
pub fn parts(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_alphanumeric()).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let bytes = rest.as_bytes();
            let is_hump = |&at: &usize| {
                let opens_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase) && &bytes[at + 1..] != b"s";
                bytes[at].is_ascii_uppercase() && (!bytes[at - 1].is_ascii_uppercase() || opens_word)
            };
            let (part, tail) = rest.split_at((1..bytes.len()).find(is_hump).unwrap_or(bytes.len()));
            rest = tail;
            (!part.is_empty()).then_some(part)
        })
    })
}

/// The numbers with a dot in them: `4.0.1`, `0.75`.
pub fn versions(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').map(|it| it.trim_matches('.')).filter(|it| it.contains('.'))
}

/// A name in lower case without its separators.
pub fn key(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The [`words::root`] of a word in any case.
pub fn root(word: &str) -> String {
    words::root(&word.to_lowercase()).to_owned()
}

/// Whether a [`root`] is so frequent in code or in summaries that sharing it shows nothing.
pub fn is_common(word: &str) -> bool {
    static COMMON: LazyLock<HashSet<&str>> =
        LazyLock::new(|| KEYWORDS.split(' ').chain(EVERYDAY.split(' ')).map(words::root).collect());
    word.len() < 3 || word.starts_with(|c: char| c.is_ascii_digit()) || is_function_word(word) || COMMON.contains(word)
}

/// Whether a name is part of a language or of its everyday tools, and so is nobody's own.
pub fn is_keyword(key: &str) -> bool {
    static ALL: LazyLock<HashSet<&str>> = LazyLock::new(|| KEYWORDS.split(' ').collect());
    key.len() < 2 || ALL.contains(key)
}

const KEYWORDS: &str = "abstract and any as assert async await bool boolean break case catch char class const continue \
    def default defer del do double dyn elif else end enum err error except expect export extends false final finally \
    float fmt fn for from fun func function go if impl implements import in include int interface internal is it let \
    long match mod module mut namespace new nil none not null number object of ok or override package pass private \
    protected pub public raise range readonly ref require return run self some static str string struct super switch \
    test tests this throw throws trait true try type undefined use using val var void when where while with yield \
    npm npx pnpm yarn bun cargo git pip python node make src lib";

const EVERYDAY: &str = "add added adding also already always back because been before being both call change changed \
    check clean code could current data does done each every everything exist file first fix found get had has have \
    here how index instead issue item its just keep key last left line list longer made main many max min more most \
    much must name need next nothing now off old once one only other out own path previous rather read remove result \
    same see set should since still such summary take than that their them then there these they thing this those \
    three time two unless until update used value verify want was way were what which who why will work would yet \
    you your they any were does have after into under over only app util utils helper common core page args ctx len log print info message text";

#[cfg(test)]
mod tests {
    use super::{parts, root};

    #[test]
    fn names_part_at_humps_and_separators() {
        assert_eq!(parts("parseHTTPDate_v2-éÜ").collect::<Vec<_>>(), ["parse", "HTTP", "Date", "v2", "éÜ"]);
        assert_eq!(parts("userIDs").collect::<Vec<_>>(), ["user", "IDs"]);
    }

    #[test]
    fn forms_of_a_word_share_a_root() {
        for forms in [["retry", "retries", "Retried"], ["cache", "caches", "caching"], ["skip", "skips", "skipped"]] {
            assert!(forms.iter().all(|form| root(form) == root(forms[0])), "{forms:?}");
        }
        assert_eq!(root("classes"), root("class"));
    }
}
