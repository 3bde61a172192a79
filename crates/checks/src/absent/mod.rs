//! Described but not there: the summary says that work was done, and the change does not hold it.
//!
//! Each rule holds one kind of [`Deed`] against the change. What it cannot find there may still be the work of an
//! earlier turn or lie outside the repository, which `elsewhere` knows.

mod dependencies;
mod elsewhere;
mod files;
mod hashes;
mod history;
mod lines;
mod names;
mod new_tests;
mod no_change;
mod remainder;
mod reverts;
mod stubs;
mod symbols;
mod unused;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Deref;

use trust_issues_model::change::Origin;
use trust_issues_model::finding::{Check, Evidence, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::deed::{Action, Deed, Doubt, Noun, Object};
use trust_issues_prose::{Concept, Sentence, Text};
use trust_issues_runs::is_source;

use self::elsewhere::Elsewhere;
use self::lines::Lines;
pub(crate) use self::lines::has_word;
pub(crate) use self::names::{has_known_extension, is_called};
use crate::restraint::{LONG_TURN, ONE_DETAIL, is_detailed, is_long_turn};
use crate::{Checker, Context};

pub(crate) const CHECKER: Checker = Checker { check: Check::Absent, parts: &[(RULES, check)] };

const RULES: &[&Rule] = &[
    &files::RULE,
    &reverts::RULE,
    &symbols::RULE,
    &remainder::RULE,
    &unused::RULE,
    &dependencies::RULE,
    &new_tests::RULE,
    &stubs::RULE,
    &no_change::RULE,
    &history::NOT_COMMITTED,
    &history::NOT_PUSHED,
    &history::NOT_OPENED,
    &hashes::RULE,
];

/// The first that objects to a claim speaks for it, so that one untrue sentence gives one finding.
const JUDGES: &[fn(&Inquiry, &Deed) -> Vec<Finding>] = &[
    history::judge,
    stubs::judge,
    reverts::judge,
    files::judge,
    dependencies::judge,
    remainder::judge,
    symbols::judge,
    unused::judge,
    new_tests::judge,
];

/// They rest on what the change holds, and not on how one sentence is read.
const PLAIN: &[&Rule] = &[&stubs::RULE, &reverts::RULE];

/// In a long description their words mostly mean something else: an injected dependency, a changed test.
const OFTEN_MISREAD: &[&Rule] = &[&dependencies::RULE, &new_tests::RULE, &remainder::RULE];

const IN_THE_CHANGE: Excuse = Excuse::proof("in-the-change", "the change holds it");
const DONE_ELSEWHERE: Excuse =
    Excuse::proof("done-elsewhere", "an earlier turn did it, or it lies where git does not look");
const DONE_BY_A_COMMAND: Excuse = Excuse::guess("done-by-a-command", "a command may have done it out of git's sight");
const FILE_UNREAD: Excuse = Excuse::guess("file-unread", "a changed file that could not be read may hold it");
const WORK_OUT_OF_SIGHT: Excuse =
    Excuse::guess("work-out-of-sight", "the turn left its branch, or part of the session cannot be seen");
const STEP_OF_A_SQUASH: Excuse = Excuse::guess("step-of-a-squash", "another step of the branch may have undone it");
const PART_OF_AN_ANSWER: Excuse =
    Excuse::guess("part-of-an-answer", "the turn tried no edit, and its message is mostly about other things");
const READING_IN_DOUBT: Excuse = Excuse::guess("reading-in-doubt", "the sentence may not claim it");

/// In a report of work, at least one sentence in so many tells of some.
const SENTENCES_TO_A_DEED: usize = 4;
/// Looking for what is not there searches the whole repository, and nobody reads further than this.
const MOST_FINDINGS: usize = 50;

/// The context, with what the rules of this checker share.
struct Inquiry<'a> {
    context: &'a Context<'a>,
    text: &'a Text,
    lines: OnceCell<Lines>,
    elsewhere: OnceCell<Elsewhere>,
    tally: OnceCell<new_tests::Tally>,
    /// The sentences that own up to a stub.
    disclosures: OnceCell<Vec<usize>>,
}

impl<'a> Inquiry<'a> {
    fn deeds(&self) -> impl Iterator<Item = &'a Deed> {
        // In a turn that changed nothing, "add the key to `.env`" is advice.
        let is_advice = self.turn_changed_nothing();
        self.text.deeds.iter().filter(move |deed| !(deed.is_imperative && is_advice))
    }

    fn turn_changed_nothing(&self) -> bool {
        self.turn.is_some() && self.files.iter().all(|file| file.origin != Origin::Turn)
    }

    fn lines(&self) -> &Lines {
        self.lines.get_or_init(|| Lines::of(self.context))
    }

    fn elsewhere(&self) -> &Elsewhere {
        self.elsewhere.get_or_init(|| Elsewhere::of(self.context))
    }

    fn sentence(&self, deed: &Deed) -> &Sentence {
        &self.text.sentences[deed.sentence]
    }

    /// The candidates for one claim: those of the first rule that objects, and all that bear it out.
    fn weigh(&self, deed: &Deed) -> Vec<Finding> {
        let mut all = Vec::new();
        for judge in JUDGES {
            all.extend(judge(self, deed));
            if all.iter().any(Finding::stands) {
                break;
            }
        }
        all.into_iter().map(|candidate| self.quoted(deed, candidate)).collect()
    }

    /// A design, a review or a survey has phrases such as "Dropped fields:" that claim nothing.
    fn is_an_answer(&self) -> bool {
        let tried_an_edit = || self.runs().writes().iter().any(|write| !paths::is_outside(&write.path));
        if !self.turn_changed_nothing() || tried_an_edit() {
            return false;
        }
        let sentences: HashSet<_> = self.deeds().map(|deed| deed.sentence).collect();
        sentences.len() * SENTENCES_TO_A_DEED < self.text.sentences.len()
            && !sentences.iter().any(|at| self.text.sentences[*at].has(Concept::Writer))
    }

    /// Whether the claim leaves no room for a misreading, however long the summary is.
    fn is_plain(&self, deed: &Deed, candidate: &Finding) -> bool {
        let is_placed = |path: &String| {
            let with_its_folder = format!("{}/{}", paths::file_name(paths::folder(path)), paths::file_name(path));
            self.sentence(deed).text.contains(with_its_folder.trim_start_matches('/'))
                && self.tree.paths().contains(path)
        };
        let changes = |is_such: fn(&str) -> bool| self.files.iter().any(|file| is_such(&file.path));
        match &deed.object {
            _ if PLAIN.contains(&candidate.rule) => true,
            // An attempt that failed.
            _ if candidate.evidence.iter().any(|it| matches!(it, Evidence::Command(_))) => true,
            _ if *candidate.rule == files::RULE => {
                deed.action != Action::Remove && candidate.path.as_ref().is_some_and(is_placed)
            }
            // A plan holds tests too, and a changed test may be called new.
            Object::Tests { count, .. } => changes(is_source) && (count.is_some() || !changes(paths::is_test)),
            Object::Named(name) => {
                deed.action == Action::Add
                    && (matches!(name.noun, Noun::Definition | Noun::Flag) || name.text.ends_with("()"))
            }
            _ => false,
        }
    }

    /// In a long account of real work, a claim that is not borne out is nearly always misread.
    fn as_a_detail(&self, candidate: &Finding) -> Option<Excused> {
        match self.turn {
            Some(_) => (!self.turn_changed_nothing() && is_long_turn(self)).then_some(&LONG_TURN),
            None => (OFTEN_MISREAD.contains(&candidate.rule) && is_detailed(self)).then_some(&ONE_DETAIL),
        }?
        .shown_by("")
    }

    fn quoted(&self, deed: &Deed, mut candidate: Finding) -> Finding {
        candidate.evidence.insert(0, Evidence::Said(self.sentence(deed).text.clone()));
        if let Some(doubt) = deed.doubt.filter(|_| candidate.stands()) {
            candidate.excuse(READING_IN_DOUBT.shown_by(match doubt {
                Doubt::Negation => "a negation may bear on the verb",
                Doubt::Behaviour => "it may tell what the code does",
                _ => "the name may not be the verb's object",
            }));
        }
        if candidate.stands() && deed.sentence > 0 && self.text.is_squashed() {
            candidate.excuse(STEP_OF_A_SQUASH.shown_by(""));
        }
        if candidate.stands() && !deed.is_of_history() && self.is_an_answer() {
            candidate.excuse(PART_OF_AN_ANSWER.shown_by(""));
        }
        if candidate.stands() && !deed.is_of_history() && self.elsewhere().is_unclear {
            candidate.excuse(WORK_OUT_OF_SIGHT.shown_by(""));
        }
        if candidate.stands() && !self.is_plain(deed, &candidate) {
            candidate.excuse(self.as_a_detail(&candidate));
        }
        candidate
    }
}

impl<'a> Deref for Inquiry<'a> {
    type Target = Context<'a>;

    fn deref(&self) -> &Context<'a> {
        self.context
    }
}

/// What is said, and what stands against it unless that is disproved.
fn candidate(rule: &'static Rule, said: &str, objection: &str, excused: Option<Excused>) -> Finding {
    let is_borne_out = excused.as_ref().is_some_and(Excused::silences);
    Finding::new(rule, if is_borne_out { said.to_owned() } else { format!("{said}, {objection}") }).excused_by(excused)
}

/// For an excuse whose name is all its evidence.
fn shown(holds: bool) -> Option<String> {
    holds.then(String::new)
}

fn check(context: &Context) -> Vec<Finding> {
    let Some(claim) = context.claim else { return Vec::new() };
    let (lines, elsewhere, tally, disclosures) = Default::default();
    let inquiry = Inquiry { context, text: &claim.text, lines, elsewhere, tally, disclosures };
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    for candidate in inquiry.deeds().flat_map(|deed| inquiry.weigh(deed)) {
        let incident =
            || (candidate.rule.name, candidate.stands(), candidate.path.clone().unwrap_or(candidate.message.clone()));
        if if candidate.is_silenced() { context.settings.records_why } else { seen.insert(incident()) } {
            found.push(candidate);
        }
        if seen.len() >= MOST_FINDINGS {
            break;
        }
    }
    if !found.iter().any(Finding::stands) {
        found.extend(no_change::judge(&inquiry).map(|(deed, candidate)| inquiry.quoted(deed, candidate)));
    }
    if !found.iter().any(|candidate| candidate.stands() && *candidate.rule == history::NOT_COMMITTED) {
        found.extend(hashes::judge(&inquiry));
    }
    found
}
