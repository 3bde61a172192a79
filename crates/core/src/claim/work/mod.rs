//! Claims of work: a verb of change, in the writer's own voice, bound to its object.
//!
//! `voice` and `results` find the words that report the writer's own deeds, `phrase` reads what they are said of, and
//! `objects` turns that into [`Work`]. `listing` does the same for lists and tables, which need no verb, and `frame`
//! weighs each report against the rest of the message.

mod frame;
mod listing;
mod objects;
mod phrase;
mod results;
mod verbs;
mod voice;

use super::{Sentence, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deed {
    Add,
    Remove,
    Change,
    Fix,
    Rename,
    Move,
    Implement,
    /// Said to be done or to work, which claims no change of any one name or file.
    Finish,
    Commit,
}

/// What the words around a name say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Noun {
    Unsaid,
    File,
    /// A function, a class or another thing that is defined once and used elsewhere.
    Definition,
    /// A field, a parameter, a key, an option.
    Member,
    Flag,
    Dependency,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Name {
    pub text: String,
    /// The same, read as a path. Only the tree can tell whether it is one.
    pub path: String,
    pub noun: Noun,
    /// Set as code or as a link, and so meant literally.
    pub is_literal: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Object {
    Named(Name),
    Renamed {
        from: Name,
        to: Name,
    },
    Tests {
        count: Option<usize>,
        are_cases: bool,
    },
    /// In words alone: these, in lower case. Empty where the verb has no object ("Committed.").
    Described(Vec<String>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Work {
    pub sentence: usize,
    pub deed: Deed,
    pub object: Object,
    /// Where it is said to have been done: "in `a.py`", "from `parse()`".
    pub places: Vec<Name>,
    /// The object is put somewhere or taken from somewhere, named or not: "removed `a.py` from the build".
    pub is_placed: bool,
    /// Worded as a commit message words it, which from an agent is an instruction to its reader.
    pub is_imperative: bool,
}

impl Work {
    fn new(sentence: usize, deed: Deed, object: Object) -> Self {
        Self { sentence, deed, object, places: Vec::new(), is_placed: false, is_imperative: false }
    }
}

/// Checks read the whole sentence again for each claim in it.
const MOST_IN_A_SENTENCE: usize = 64;

pub(super) fn read(sentences: &[Sentence]) -> Vec<Work> {
    let (is_commit_message, superseded) = (frame::is_commit_message(sentences), frame::superseded(sentences));
    let mut all = Vec::new();
    for (index, sentence) in sentences.iter().enumerate().filter(|(index, _)| !superseded.contains(index)) {
        let mut work = listing::read(sentences, index);
        for report in voice::reports(sentence, is_commit_message) {
            work.extend(objects::of(index, &report));
        }
        if work.is_empty() || frame::is_answered_no(sentence) || frame::is_hearsay(sentences, sentence) {
            continue;
        }
        if frame::is_undone(sentences, index) {
            work.retain(|work| matches!(work.deed, Deed::Remove | Deed::Commit));
        }
        if let [only] = &mut work[..]
            && only.places.is_empty()
            && !matches!(only.deed, Deed::Commit | Deed::Finish)
        {
            only.places = frame::place(sentences, sentence, only.deed);
        }
        all.extend(work.into_iter().take(MOST_IN_A_SENTENCE));
    }
    all
}

pub(super) fn opens_with_verb(tokens: &[Token]) -> bool {
    verbs::at(tokens).is_some()
}

#[cfg(test)]
mod tests;
