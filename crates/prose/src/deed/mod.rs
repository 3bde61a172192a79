//! Claims of work: a verb of change, in the writer's own voice, bound to its object.
//!
//! `report` picks the statements that tell of the writer's own work, `phrase` reads what they are said of, and `objects`
//! turns that into a [`Deed`]. `listing` does the same for lists and tables, which need no verb, and `frame` weighs each
//! against the rest of the message. `doubt` marks the readings that are guesses.

mod doubt;
mod frame;
mod listing;
mod objects;
mod phrase;
mod report;

pub use self::doubt::Doubt;
use crate::{Concept as C, Concepts, Text, Token};

/// The first that fits a word says what it does.
const ACTIONS: &[(C, Action)] = &[
    (C::Revert, Action::Revert),
    (C::Replace, Action::Replace),
    (C::Wire, Action::Wire),
    (C::Add, Action::Add),
    (C::Remove, Action::Remove),
    (C::Fix, Action::Fix),
    (C::Rename, Action::Rename),
    (C::Move, Action::Move),
    (C::Implement, Action::Implement),
    (C::Finish, Action::Finish),
    (C::Commit, Action::Commit),
    (C::Push, Action::Push),
    (C::Change, Action::Change),
];

const VERBS: Concepts = {
    let (mut verbs, mut at) = (Concepts::NONE, 0);
    while at < ACTIONS.len() {
        verbs = verbs.with_bit(ACTIONS[at].0 as usize);
        at += 1;
    }
    verbs
};

pub(crate) const PREDICATES: Concepts =
    VERBS.and(&[C::Open, C::New, C::Now, C::Gain, C::Gone, C::Called, C::Done, C::Works, C::Support]);

/// What is said to have been done.
#[allow(missing_docs)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    Add,
    Remove,
    Change,
    /// The object gave way to something else.
    Replace,
    /// The object is as it was before.
    Revert,
    Fix,
    Rename,
    Move,
    Implement,
    /// Said to be done or to work, which claims no change of any one name or file.
    Finish,
    /// The object is said to be supported, or to be in use.
    Wire,
    Commit,
    Push,
    OpenPullRequest,
}

/// What the words around a name say that it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Noun {
    /// They do not say.
    Unsaid,
    /// A file, a script, a page.
    File,
    /// A function, a class or another thing that is defined once and used elsewhere.
    Definition,
    /// A field, a parameter, a key, an option.
    Member,
    /// Of a command line.
    Flag,
    /// A package.
    Dependency,
}

/// Something that is named in the repository's own terms.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Name {
    /// As written.
    pub text: String,
    /// The same, read as a path. Only the tree can tell whether it is one.
    pub path: String,
    /// What it is said to be.
    pub noun: Noun,
    /// Set as code or as a link, and so meant literally.
    pub is_literal: bool,
}

/// What a deed is done to.
#[allow(missing_docs)]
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

/// One claim of work.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deed {
    /// The index of the sentence.
    pub sentence: usize,
    /// What was done.
    pub action: Action,
    /// To what.
    pub object: Object,
    /// All that the words of its object can mean.
    pub about: Concepts,
    /// Where it is said to have been done: "in `a.py`", "from `parse()`".
    pub places: Vec<Name>,
    /// The object is put somewhere or taken from somewhere, named or not: "removed `a.py` from the build".
    pub is_placed: bool,
    /// Worded as a commit message words it, which from an agent is an instruction to its reader.
    pub is_imperative: bool,
    /// The name of which every use, and not just some, is said to be replaced or removed.
    pub every_use_of: Option<Name>,
    /// Its name or its place is only set beside the work, as an entry, a title or an aside, and no verb is said of it.
    pub is_listed: bool,
    /// Why it may have been misread.
    pub doubt: Option<Doubt>,
}

impl Deed {
    fn new(sentence: usize, action: Action, object: Object) -> Self {
        Self {
            sentence,
            action,
            object,
            about: Concepts::NONE,
            places: Vec::new(),
            is_placed: false,
            is_imperative: false,
            every_use_of: None,
            is_listed: false,
            doubt: None,
        }
    }

    /// Whether it is done to the repository's history, and not to its files.
    pub fn is_of_history(&self) -> bool {
        matches!(self.action, Action::Commit | Action::Push | Action::OpenPullRequest)
    }
}

/// Checks read the whole sentence again for each claim in it.
const MOST_IN_A_SENTENCE: usize = 64;

pub(crate) fn read(text: &Text) -> Vec<Deed> {
    let sentences = &text.sentences[..];
    let mut all: Vec<Deed> = Vec::new();
    for (index, sentence) in sentences.iter().enumerate() {
        let mut deeds = listing::read(sentences, index);
        let reports = report::all(sentence, text.statements_in(index));
        deeds.extend(reports.flat_map(|report| objects::of(index, &report)).take(MOST_IN_A_SENTENCE));
        if deeds.is_empty() || frame::is_answered_no(sentence) || frame::is_hearsay(sentences, sentence) {
            continue;
        }
        if frame::is_content_of_docs(text, index) {
            deeds.retain(|deed| !matches!(deed.object, Object::Tests { .. }));
        }
        take_up_pronouns(&mut deeds, all.last());
        if frame::is_undone(sentences, index) {
            deeds.retain(|deed| matches!(deed.action, Action::Remove | Action::Revert) || deed.is_of_history());
        }
        if let [only] = &mut deeds[..]
            && only.places.is_empty()
            && !only.is_of_history()
            && only.action != Action::Finish
        {
            only.places = frame::place(sentences, sentence, only.action);
            only.is_listed |= !only.places.is_empty();
        }
        all.extend(deeds.into_iter().take(MOST_IN_A_SENTENCE));
    }
    all
}

/// In "added `a` and wired it in", the pronoun takes the last thing named.
fn take_up_pronouns(deeds: &mut [Deed], earlier: Option<&Deed>) {
    let follows_on = |earlier: &&Deed| deeds.first().is_some_and(|first| earlier.sentence + 1 == first.sentence);
    let mut last = earlier.filter(follows_on).map(|earlier| earlier.object.clone());
    for deed in deeds {
        let is_pronoun =
            deed.about.has(C::Pronoun) && matches!(&deed.object, Object::Described(words) if words.len() == 1);
        if let Some(named @ Object::Named(_)) = last.filter(|_| is_pronoun && deed.action == Action::Wire) {
            deed.object = named;
        }
        last = Some(deed.object.clone());
    }
}

fn action(word: &Token) -> Option<Action> {
    ACTIONS.iter().find(|(concept, _)| word.is(*concept) && word.is(C::Verb)).map(|(_, action)| *action)
}

/// Whether work can be reported in this word.
pub(crate) fn is_verb(word: &Token) -> bool {
    action(word).is_some()
}

#[cfg(test)]
mod tests;
