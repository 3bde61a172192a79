//! Finds a file's stem, its folder's name, or what changed in it among a summary's words. Each answer is what was found.

use std::collections::HashSet;

use trust_issues_model::change::Status;
use trust_issues_model::paths::{self, Purpose, file_name, folder};
use trust_issues_prose::mention::{LONGEST_PHRASE, Mentions};
use trust_issues_prose::spelling::{is_common, is_keyword, key, meaning, names, root, split_name, versions};

use super::footprint::{Footprint, is_compound};
use super::named::{Naming, folders};

/// How many of a change's words a summary must have, and one in how many those must be.
const SHARES: [(usize, usize); 2] = [(2, 2), (3, 8)];
/// So many shared words are enough however long the change is.
const MANY_SHARED: usize = 6;
/// A message that a summary repeats stands within the first lines of each side, and the first words of its line.
const MESSAGE_LINES: usize = 40;
const MESSAGE_WORDS: usize = 60;

pub(super) struct Reader<'a> {
    mentions: &'a Mentions,
    /// The keys that belong to the named files. To use one is to follow from them, which is weighed elsewhere.
    taken: HashSet<String>,
    named_folders: HashSet<&'a str>,
    /// The roots in the named files' paths. In prose they are about those files.
    named_words: HashSet<String>,
}

/// The same one of several on every run.
fn least<'a>(found: impl Iterator<Item = &'a str>) -> Option<String> {
    found.min().map(str::to_owned)
}

impl<'a> Reader<'a> {
    pub(super) fn new(mentions: &'a Mentions, prints: &'a [Footprint], naming: &[Naming]) -> Self {
        let named = || prints.iter().zip(naming).filter(|(_, naming)| naming.name.is_some()).map(|(print, _)| print);
        let code = named().filter(|print| !print.kind.is_test);
        let named_folders = named().flat_map(|print| folders(&print.file.path)).collect();
        let named_words = named().flat_map(|print| meaning(&print.file.path)).collect();
        Self { mentions, named_words, taken: code.flat_map(Footprint::offers).collect(), named_folders }
    }

    /// Whether the words of a name are said of a change, and are more than those of the named files.
    fn is_said_to_change(&self, name: &str) -> bool {
        let words: Vec<_> = meaning(name).collect();
        self.mentions.has_change_of(&words) && !words.iter().all(|word| self.named_words.contains(word))
    }

    fn has_all_words(&self, name: &str) -> bool {
        let words: Vec<_> = meaning(name).collect();
        words.len() > 1 && self.mentions.has_together(&words)
    }

    fn is_own(&self, name: &str) -> bool {
        !is_keyword(name) && !self.taken.contains(&key(name))
    }

    fn is_written(&self, name: &str) -> bool {
        if is_compound(name) { self.mentions.has_name(name) } else { self.mentions.has_term(&key(name)) }
    }

    pub(super) fn stem(&self, print: &Footprint) -> Option<String> {
        let has = |stem: &&str| {
            let is_in_prose = match print.is_retuning {
                true => self.mentions.has_name(stem) && self.is_said_to_change(stem),
                false => self.mentions.has_name(stem) || self.has_all_words(stem),
            };
            let is_borrowed = print.is_retuning && meaning(stem).all(|word| self.named_words.contains(&word));
            let is_term = self.mentions.has_term(&key(stem)) && !is_borrowed;
            self.mentions.has_file_called(stem) || (self.is_own(stem) && (is_in_prose || is_term))
        };
        let path = &print.file.path;
        let stem = if paths::has_shared_stem(path) { print.subject } else { paths::stem(path) };
        [stem].into_iter().chain(print.file.renamed_from.as_deref().map(paths::stem)).find(has).map(str::to_owned)
    }

    /// "The billing package", or a bare "billing". Where the folder holds a named file, that file is what is meant.
    pub(super) fn folder<'p>(&self, print: &Footprint<'p>) -> Option<&'p str> {
        let is_bare = |name: &str| !print.is_retuning && self.mentions.has_name(name) && self.is_said_to_change(name);
        let is_unit =
            |name: &str| self.mentions.has_folder_called(name) && (!print.is_retuning || self.is_said_to_change(name));
        let path = print.file.path.as_str();
        let mut open = folders(path).filter(|folder| !print.is_scratch && !self.named_folders.contains(folder));
        open.find(|it| is_unit(file_name(it)) || (*it == folder(path) && is_bare(file_name(it))))
    }

    /// A sensitive file needs one of its own names, where another may be described in the summary's own words.
    pub(super) fn content(&self, print: &Footprint, is_sensitive: bool) -> Option<String> {
        let (contents, mentions) = (&print.contents, self.mentions);
        if print.is_retuning && !is_sensitive {
            return self.setting(print);
        }
        let touched = contents.touched.iter().chain(&contents.retuned).copied();
        if print.is_scratch {
            return least(touched.filter(|name| self.is_written(name) && self.is_own(name)));
        }
        let is_said = |name: &&str| {
            (self.is_written(name) && !is_keyword(name)) || (!is_sensitive && self.is_said_to_change(name))
        };
        let is_term = |name: &&str| is_compound(name) && mentions.has_term(&key(name)) && self.is_own(name);
        least(touched.filter(is_said))
            .or_else(|| {
                least(contents.changed.iter().copied().filter(|name| self.is_written(name) && self.is_own(name)))
            })
            .or_else(|| least(contents.on_lines.iter().copied().filter(is_term)))
            .or_else(|| self.number(print, is_sensitive))
            .or_else(|| self.message(print))
    }

    /// Enough of the words that changed, though none of the names.
    pub(super) fn shared_words(&self, print: &Footprint) -> Option<String> {
        if print.is_scratch || print.is_retuning {
            return None;
        }
        let names = print.contents.changed.iter().filter(|name| self.is_own(name)).chain(&print.contents.retuned);
        let words: HashSet<_> = names.flat_map(|name| meaning(name)).collect();
        let mut shared: Vec<_> = words.iter().filter(|word| self.mentions.has_word(word)).map(String::as_str).collect();
        shared.sort_unstable();
        let is_enough =
            SHARES.iter().any(|(least, share)| shared.len() >= *least && shared.len() * share >= words.len())
                || (shared.len() >= MANY_SHARED && print.file.status() != Status::Deleted);
        is_enough.then(|| shared.join(", "))
    }

    /// The whole edit is one word put for another, as a renaming does in files that have nothing else in common.
    pub(super) fn swap(&self, print: &Footprint) -> Option<String> {
        let words =
            |lines: &[(u32, String)]| -> Vec<_> { lines.iter().flat_map(|(_, line)| split_name(line)).collect() };
        let lines = Some(print.file.lines())
            .filter(|it| it.removed.len() == it.added.len() && it.added.len() <= MESSAGE_LINES)?;
        let (old, new) = (words(&lines.removed), words(&lines.added));
        let mut swaps = old.iter().zip(&new).filter(|(old, new)| old != new);
        let (from, to) = swaps.next().filter(|first| old.len() == new.len() && swaps.all(|it| it == *first))?;
        let is_told = from.starts_with(char::is_alphabetic) && self.mentions.has_together(&[root(from), root(to)]);
        (is_told && !print.is_retuning).then(|| format!("{from} to {to}"))
    }

    /// A new value has few words to go by, so sharing one or two by chance must not be enough.
    fn setting(&self, print: &Footprint) -> Option<String> {
        let (contents, mentions) = (&print.contents, self.mentions);
        let has_words = |name: &str| {
            let words: Vec<_> = meaning(name).collect();
            mentions.has_change_of(&words) || words.windows(2).any(|pair| mentions.has_phrase(&pair.concat()))
        };
        least(contents.retuned.iter().copied().filter(|name| self.is_written(name) || has_words(name)))
            .or_else(|| least(contents.touched.iter().copied().filter(|it| self.is_written(it) && self.is_own(it))))
            .or_else(|| self.number(print, false))
    }

    fn number(&self, print: &Footprint, must_be_version: bool) -> Option<String> {
        let numbers = print.contents.new_numbers.iter().copied();
        least(
            numbers
                .filter(|number| !must_be_version || versions(number).next().is_some())
                .filter(|number| self.mentions.has_number(number)),
        )
    }

    /// A few words in a row from a changed line.
    fn message(&self, print: &Footprint) -> Option<String> {
        let lines = print.file.lines();
        let mut lines = lines.added.iter().take(MESSAGE_LINES).chain(lines.removed.iter().take(MESSAGE_LINES));
        lines.find_map(|(_, line)| {
            let words: Vec<_> = names(line).take(MESSAGE_WORDS).filter(|name| !is_compound(name)).collect();
            let is_new = |word: &&str| print.contents.changed.contains(word) && !is_common(word);
            let is_repeated = |run: &&[&str]| {
                run.iter().any(is_new) && self.mentions.has_phrase(&run.iter().map(|it| root(it)).collect::<String>())
            };
            words.windows(LONGEST_PHRASE - 1).find(is_repeated).map(|run| run.join(" "))
        })
    }

    /// A word that the change or its path has in common with the summary.
    pub(super) fn shared_purpose(&self, print: &Footprint) -> Option<String> {
        let of_path = print.file.path.rsplit('/').take(2).flat_map(|name| meaning(paths::stem(name)));
        let of_symbols = print.contents.touched.iter().flat_map(|name| meaning(name));
        // A dependency that only moves within its manifest is on both sides.
        let of_entries = print.contents.on_lines.iter().filter(|_| print.kind.purpose == Purpose::Manifest);
        let of_symbols =
            of_symbols.chain(of_entries.filter(|name| self.mentions.has_name(name)).flat_map(|name| meaning(name)));
        let words = print.words().into_iter().chain(of_path).chain(of_symbols);
        words.filter(|word| !print.is_scratch && self.mentions.has_word(word)).min()
    }
}
