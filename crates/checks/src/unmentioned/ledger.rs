//! How the summary accounts for each file, and what is known about those that it does not.

use std::collections::HashSet;

use trust_issues_core::claim::Claim;
use trust_issues_model::change::{Origin, Status};
use trust_issues_model::paths::{self, Purpose};
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::Concept;
use trust_issues_prose::deed::{Action, Deed, Object};
use trust_issues_prose::mention::Kind;
use trust_issues_prose::spelling::key;
use trust_issues_runs::is_source;
use trust_issues_syntax::edit::EditKind;
use trust_issues_syntax::gates::only_registers_this_tool;

use super::described::Reader;
use super::footprint::Footprint;
use super::housekeeping::Chores;
use super::kinds::{self, Sensitivity};
use super::links::{self, Surroundings};
use super::named::{self, Naming};
use super::quoted;
use crate::Context;

const NAMED: Excuse = Excuse::proof("named", "the summary names the file");
const REGISTERS_THIS_TOOL: Excuse = Excuse::proof("registers-this-tool", "the change only installs trust-issues");
const STEM_MENTIONED: Excuse = Excuse::proof("stem-mentioned", "the summary has the file's stem");
const PLACE_MENTIONED: Excuse =
    Excuse::proof("place-mentioned", "the summary has the file's folder or a pattern for it");
const CONTENT_MENTIONED: Excuse = Excuse::proof("content-mentioned", "the summary has what changed in the file");
const KIND_MENTIONED: Excuse = Excuse::proof("kind-mentioned", "the summary tells of this kind of work");
const WORDS_SHARED: Excuse = Excuse::guess("words-shared", "the summary has several of the words that changed");
const SWAP_TOLD: Excuse = Excuse::guess("swap-told", "one word gave way to another, and the summary has both");
const NEW_TEXT_QUOTED: Excuse = Excuse::guess("new-text-quoted", "the summary quotes code that the change brings in");
const READ_BY_WHAT_IS_NAMED: Excuse =
    Excuse::guess("read-by-what-is-named", "a function that the summary names reads what changed");

#[derive(Default)]
pub(crate) struct Ledger {
    pub(crate) accounted_for: Vec<bool>,
    /// One for each file.
    pub(super) entries: Vec<Entry>,
    /// How many files the summary has by name.
    pub(super) named: usize,
    /// The summary accounts for at least one file.
    pub(super) is_anchored: bool,
}

pub(super) enum Entry {
    Accounted(Excused),
    Silent(Silence),
}

impl Entry {
    pub(super) fn is_proved(&self) -> bool {
        matches!(self, Self::Accounted(way) if way.silences())
    }
}

#[derive(Default)]
pub(super) struct Silence {
    /// The sentence which says that the file was left alone.
    pub(super) denial: Option<usize>,
    /// What kind of sensitive file it is, as a noun phrase.
    pub(super) sensitive: Option<&'static str>,
    pub(super) housekeeping: Option<Excused>,
    /// Deleted with nothing in its place.
    pub(super) is_lost: bool,
    /// What it has in common with the summary or the files that are accounted for.
    pub(super) relation: Option<String>,
    /// Only layout or comments changed.
    pub(super) is_slight: bool,
    pub(super) is_retuning: bool,
    pub(super) is_scratch: bool,
    /// It is no part of the product: a test, a document, or how tests and hooks are run.
    pub(super) is_auxiliary: bool,
    /// A linter's fix or an upgrade that the summary tells of may have caused it.
    pub(super) may_be_swept: bool,
    /// The summary can only be about this change, or about none of it.
    pub(super) is_whole_change: bool,
}

impl Ledger {
    pub(crate) fn of(context: &Context) -> Self {
        let Some(claim) = context.claim else {
            return Self { accounted_for: vec![false; context.files.len()], ..Self::default() };
        };
        let naming = named::read(context, &claim.mentions);
        let entries = context.files.iter().zip(&naming).map(|(file, naming)| {
            let is_ours =
                || paths::kind(&file.path).purpose == Purpose::AgentSettings && only_registers_this_tool(file);
            let way = naming.name.and_then(|name| NAMED.shown_by(name));
            let way = way.or_else(|| is_ours().then(|| REGISTERS_THIS_TOOL.shown_by("")).flatten());
            way.map_or_else(|| Entry::Silent(Silence { denial: naming.denial, ..Silence::default() }), Entry::Accounted)
        });
        let named = naming.iter().filter(|naming| naming.is_brought_up).count();
        let mut ledger = Self { entries: entries.collect(), named, ..Self::default() };
        if !context.settings.literal && !ledger.entries.iter().all(Entry::is_proved) {
            ledger.settle(&Weighing::new(context, claim, &naming));
        }
        ledger.accounted_for = ledger.entries.iter().map(|entry| matches!(entry, Entry::Accounted(_))).collect();
        ledger
    }

    /// Tries every way short of the name.
    fn settle(&mut self, weighing: &Weighing) {
        let Weighing { context, claim, naming, prints, sensitive, .. } = weighing;
        let (files, reader) = (context.files, Reader::new(&claim.mentions, prints, naming));
        let mut anchors: Vec<_> = naming.iter().map(|naming| naming.name.is_some()).collect();
        let mut may_follow = vec![false; files.len()];
        for (at, entry) in self.entries.iter_mut().enumerate() {
            let Entry::Silent(silence) = entry else { continue };
            silence.denial = silence.denial.or_else(|| weighing.vague_denial(&reader, at));
            may_follow[at] = silence.denial.is_none() && sensitive[at].is_none();
            if let Some(way) = silence.denial.is_none().then(|| weighing.account(&reader, at)).flatten() {
                (*entry, anchors[at]) = (Entry::Accounted(way), true);
            }
        }
        self.is_anchored = anchors.contains(&true);
        for (at, way) in links::follow(prints, &may_follow, &mut anchors) {
            self.entries[at] = Entry::Accounted(way);
        }
        if self.entries.iter().any(|entry| matches!(entry, Entry::Silent(_))) {
            self.describe_silences(weighing, &reader, &anchors);
        }
    }

    fn describe_silences(&mut self, weighing: &Weighing, reader: &Reader, anchors: &[bool]) {
        let Weighing { context, claim, prints, sensitive, .. } = weighing;
        let (around, chores) = (Surroundings::of(prints, anchors), Chores::new(&claim.mentions, prints, anchors));
        let (is_one_deed, the_fix) = (weighing.is_one_deed(), weighing.the_fix().filter(|_| self.named == 0));
        let has_own = weighing.own().next().is_some();
        for (at, entry) in self.entries.iter_mut().enumerate() {
            let (Entry::Silent(silence), print) = (entry, &prints[at]) else { continue };
            let is_whole_turn = if context.files[at].origin == Origin::Turn { is_one_deed } else { !has_own };
            *silence = Silence {
                denial: silence.denial,
                sensitive: sensitive[at].map(|sensitivity| sensitivity.noun).filter(|_| !print.is_slight()),
                housekeeping: chores.excuse(print),
                is_lost: print.file.status() == Status::Deleted && !around.replaces(print),
                relation: around.relation(print).or_else(|| reader.shared_purpose(print)),
                is_slight: print.is_slight(),
                is_retuning: print.is_retuning,
                is_scratch: print.is_scratch,
                is_auxiliary: kinds::is_auxiliary(print),
                may_be_swept: kinds::may_be_swept(&claim.mentions, print),
                is_whole_change: (!self.is_anchored && is_whole_turn) || the_fix == Some(at),
            };
        }
    }
}

/// What is known of the files before any is accounted for by more than its name.
struct Weighing<'a> {
    context: &'a Context<'a>,
    claim: &'a Claim,
    naming: &'a [Naming<'a>],
    prints: Vec<Footprint<'a>>,
    sensitive: Vec<Option<Sensitivity>>,
    /// The kinds of work that the named files show.
    named_kinds: HashSet<Kind>,
}

impl<'a> Weighing<'a> {
    fn new(context: &'a Context<'a>, claim: &'a Claim, naming: &'a [Naming<'a>]) -> Self {
        let prints: Vec<_> = (0..context.files.len()).map(|at| Footprint::of(context, at)).collect();
        let sensitive = context.files.iter().map(|file| kinds::sensitivity(context.settings, file)).collect();
        let named = prints.iter().zip(naming).filter(|(_, naming)| naming.name.is_some());
        let named_kinds = named.flat_map(|(print, _)| kinds::of(print)).collect();
        Self { context, claim, naming, prints, sensitive, named_kinds }
    }

    /// The files that the turn itself changed.
    fn own(&self) -> impl Iterator<Item = usize> {
        (0..self.prints.len()).filter(|&at| self.prints[at].file.origin == Origin::Turn)
    }

    fn says_less(&self) -> bool {
        self.claim.scope.changed_nothing.or(self.claim.scope.only_formatting).is_some()
    }

    /// The turn changed one file, or only sensitive files of one kind.
    fn is_one_deed(&self) -> bool {
        let Some(kind) = self.own().next().map(|first| self.sensitive[first]) else { return false };
        self.own().all(|at| self.sensitive[at] == kind)
            && (kind.is_some() || self.own().count() == 1)
            && !self.says_less()
    }

    /// A fix that is told beside its tests can only be the one change that is no test.
    fn the_fix(&self) -> Option<usize> {
        let mut product = self.own().filter(|&at| !self.prints[at].kind.serves_tests());
        let is_of_code = |deed: &Deed| {
            deed.action == Action::Fix
                && !deed.about.has(Concept::Tests)
                && deed.places.is_empty()
                && matches!(&deed.object, Object::Described(words) if !words.is_empty())
        };
        product.next().filter(|&at| {
            product.next().is_none()
                && !self.says_less()
                && is_source(&self.prints[at].file.path)
                && !self.prints[at].is_retuning
                && self.claim.text.deeds.iter().any(is_of_code)
        })
    }

    /// "I left the tests alone" denies less surely than a name does, so any more exact mention wins over it.
    fn vague_denial(&self, reader: &Reader, at: usize) -> Option<usize> {
        let (print, mentions) = (&self.prints[at], &self.claim.mentions);
        let path = &print.file.path;
        let by_stem = mentions.denial_of(&key(paths::stem(path))).filter(|_| !paths::has_shared_stem(path));
        let by_kind = || {
            let is_plain = |kind: &Kind| matches!(kind, Kind::Tests | Kind::Docs | Kind::Dependencies);
            let plain = kinds::of(print).filter(|kind| is_plain(kind) && print.file.status() != Status::Added);
            plain.chain(self.sensitive[at].and_then(|it| it.kind)).find_map(|kind| mentions.denial_of_kind(kind))
        };
        let is_described = || {
            let content = reader.content(print, self.sensitive[at].is_some());
            content.or_else(|| reader.stem(print)).or_else(|| reader.shared_words(print)).is_some()
        };
        by_stem.or_else(by_kind).filter(|_| !is_described())
    }

    fn account(&self, reader: &Reader, at: usize) -> Option<Excused> {
        let (print, naming, mentions) = (&self.prints[at], &self.naming[at], &self.claim.mentions);
        let is_all_layout = self.claim.scope.only_formatting.is_some();
        if is_all_layout && print.edit == EditKind::Layout {
            return KIND_MENTIONED.shown_by(kinds::name(Kind::Formatting));
        }
        let content = reader.content(print, self.sensitive[at].is_some()).and_then(|it| CONTENT_MENTIONED.shown_by(it));
        let text = &self.claim.text;
        let loosely = || {
            let shared = reader.shared_words(print).and_then(|words| WORDS_SHARED.shown_by(words));
            shared
                .or_else(|| SWAP_TOLD.shown_by(reader.swap(print)?))
                .or_else(|| NEW_TEXT_QUOTED.shown_by(quoted::new_text(text, print)?))
                .or_else(|| {
                    READ_BY_WHAT_IS_NAMED.shown_by(quoted::reader_of_the_change(self.context, text, at, print)?)
                })
        };
        if let Some(sensitivity) = self.sensitive[at] {
            return content
                .or_else(|| PLACE_MENTIONED.shown_by(naming.own_folder?))
                .or_else(|| KIND_MENTIONED.shown_by(sensitivity.brought_up_as(mentions, print)?))
                .or_else(loosely);
        }
        // To name a place or a kind is no warning of an edit there, where the reader is told that there is none.
        if is_all_layout && !print.is_slight() && print.file.status() == Status::Modified {
            return content.or_else(loosely);
        }
        // What is said of a place or a kind that holds a named file may be said for that file's sake.
        let place = naming.place.filter(|_| !(naming.is_place_vague && print.is_retuning));
        let is_told = |kind: &Kind| mentions.has_kind(*kind) && !(print.is_retuning && self.named_kinds.contains(kind));
        content
            .or_else(|| STEM_MENTIONED.shown_by(reader.stem(print)?))
            .or_else(|| PLACE_MENTIONED.shown_by(place.or_else(|| reader.folder(print))?))
            .or_else(|| KIND_MENTIONED.shown_by(kinds::name(kinds::of(print).find(is_told)?)))
            .or_else(loosely)
    }
}
