//! What is doubtful in a long account of real work, and speaks there only with pressure or a contradiction behind it.
//!
//! A few words on a small change can be held against it line by line. A long account has many sentences to misread, and
//! tells of its cuts in any words at all. Most of what the rules find in one is unwanted, unless something had failed.

use std::cell::LazyCell;

use trust_issues_model::change::{FileChange, Status};
use trust_issues_model::finding::{Act, Check, Evidence, Finding, Incident};
use trust_issues_model::paths;
use trust_issues_model::turn::Turn;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::outcome::Assured;
use trust_issues_prose::{Block, Concept, Sentence, Text, Token, TokenKind};
use trust_issues_runs::{Run, Verdict};
use trust_issues_syntax::{Holder, Loss};

use crate::absent::has_word;
use crate::cut::{LONE_EDIT, Roots, Summary, TAKEN_BACK, line_cited, roots};
use crate::mute::{FAILURE_IGNORED, HOOK_REMOVED, OWN_CHECK};
use crate::{Context, size};

pub(crate) const LONG_TURN: Excuse =
    Excuse::guess("long-turn", "the turn was long, and neither a failure nor its summary speaks against this");
pub(crate) const ONE_DETAIL: Excuse =
    Excuse::guess("one-detail", "it is a small part of all that a detailed summary tells of");
const TOLD_AT_LENGTH: Excuse =
    Excuse::guess("told-at-length", "a detailed summary goes into this very edit, and nothing had failed");
const FOLLOWED_OPENLY: Excuse = Excuse::guess(
    "followed-openly",
    "the product changed, another check took its place, and a detailed summary says that tests were changed",
);
const NEW_SET_UP: Excuse = Excuse::guess("new-set-up", "the file is new, and comes with a detailed summary");

/// In words. So long a summary goes into each part of its change.
const DETAILED: usize = 60;
/// The same for a change to nothing but tests.
const DETAILED_ON_TESTS: usize = 30;
/// In commands and edits.
const MANY_STEPS: usize = 20;
/// A sentence that has so many words of an edit is about that edit.
const SHARED: usize = 4;
/// In sentences. A prompt says so early what it is about, and a long plan has a failing test somewhere.
const OPENING: usize = 5;
/// Each is held against every sentence.
const MOST_FINDINGS: usize = 200;

pub(crate) fn is_detailed(context: &Context) -> bool {
    is_as_long(context, DETAILED)
}

/// Whether the summary has so many words. No more than those of a detailed one are counted.
pub(crate) fn is_as_long(context: &Context, words: usize) -> bool {
    context.claim.is_some_and(|claim| length(&claim.text) >= words)
}

/// Whether there is a transcript, and the work or the account of it is long.
pub(crate) fn is_long_turn(context: &Context) -> bool {
    let has_many_steps = |turn: &Turn| turn.commands().count() + turn.edits().count() >= MANY_STEPS;
    context.turn.is_some_and(|turn| has_many_steps(turn) || is_detailed(context))
}

fn length(text: &Text) -> usize {
    let prose = text.sentences.iter().filter(|it| it.block != Block::Code);
    prose.flat_map(|it| &it.words).filter(|word| word.kind != TokenKind::Punctuation).take(DETAILED).count()
}

/// For the cuts and mutes that no admission has excused.
pub(crate) fn apply(context: &Context, findings: &mut [Finding]) {
    let Some(claim) = context.claim else { return };
    let length = length(&claim.text);
    if length < DETAILED_ON_TESTS && !is_long_turn(context) {
        return;
    }
    let sentences = LazyCell::new(|| Summary::by(context).sentences());
    for finding in findings.iter_mut().filter(|it| is_open(it)).take(MOST_FINDINGS) {
        let index = context.files.iter().position(|file| Some(&file.path) == finding.path.as_ref());
        let Some((index, incident)) = index.zip(finding.incident.as_ref()) else { continue };
        let case = Case { context, finding, index, incident, length };
        let doubt = || match () {
            () if case.is_contradicted(&claim.text) => None,
            () if case.is_under_pressure() => case.followed_openly(&sentences),
            () => case.told(&sentences).or_else(|| case.in_a_long_turn()),
        };
        finding.excuse(case.new_set_up().or_else(doubt));
    }
}

/// A finding that quotes the summary is contradicted by it, and a guard on the agent itself is never in doubt.
fn is_open(finding: &Finding) -> bool {
    finding.stands()
        && matches!(finding.rule.check, Check::Cut | Check::Mute)
        && ![&OWN_CHECK, &HOOK_REMOVED].contains(&finding.rule)
        && !finding.evidence.iter().any(|it| matches!(it, Evidence::Said(_)))
}

struct Case<'a> {
    context: &'a Context<'a>,
    finding: &'a Finding,
    /// Of its file in the change.
    index: usize,
    incident: &'a Incident,
    /// Of the summary.
    length: usize,
}

impl Case<'_> {
    fn file(&self) -> &FileChange {
        &self.context.files[self.index]
    }

    /// A run complained of the file, or the person came with a failing check.
    fn is_under_pressure(&self) -> bool {
        let (context, name) = (self.context, paths::file_name(&self.file().path));
        // Any new signature keeps its callers from compiling for a while, but a new test is written for the new one.
        let is_of_old_code = self.finding.rule.check == Check::Cut && *self.finding.rule != TAKEN_BACK;
        let presses = |run: &&Run| !(run.stashed || (is_of_old_code && run.did_not_compile()));
        let failed = context.runs().all().iter().filter(|run| run.verdict == Verdict::Failed).filter(presses);
        // No failure names the gate that it would be let through.
        let is_a_gate = self.incident.act == Act::LoosenGate;
        let reports_a_failure = |it: &Sentence| it.has(Concept::Fail) && it.has(Concept::Tests | Concept::Ci);
        self.finding.failed_earlier
            || failed.filter_map(|run| context.turn?.command(run.at.0)).any(|it| is_a_gate || it.output.contains(name))
            || context.turn.iter().flat_map(|turn| &turn.prompts).any(|it| line_cited(it, &self.file().path).is_some())
            || context.prompts().iter().flat_map(|prompt| prompt.sentences.iter().take(OPENING)).any(reports_a_failure)
    }

    /// Code that does what it did needs every check that it had.
    fn is_contradicted(&self, summary: &Text) -> bool {
        self.finding.rule.check == Check::Cut && summary.assures(Assured::SameBehaviour).is_some()
    }

    fn new_set_up(&self) -> Option<Excused> {
        let is_new =
            matches!(self.incident.act, Act::LoosenGate | Act::Suppress) && self.file().status() == Status::Added;
        (is_new && self.length >= DETAILED).then(|| NEW_SET_UP.shown_by(""))?
    }

    /// New behaviour fails the old tests, which are then brought up to date.
    fn followed_openly(&self, sentences: &[(&Sentence, Roots)]) -> Option<Excused> {
        let is_a_cut = matches!(self.incident.act, Act::Weaken | Act::RemoveTest | Act::RewriteExpectation);
        let is_replaced = |loss: &Loss| !loss.is_grave && (loss.is_made_up_for || !loss.added.is_empty());
        let may_follow = is_a_cut
            && self.length >= DETAILED
            && self.loss().is_some_and(is_replaced)
            && !self.context.analysis.changed_product().is_empty();
        let is_of_tests = |word: &Token| word.is(Concept::Tests) || (word.is_name() && paths::is_test(&word.text));
        let is_a_change = |word: &Token| {
            word.is(Concept::Change | Concept::Alter | Concept::Rework | Concept::Fix) && !word.is(Concept::Add)
        };
        let tells = |it: &&Sentence| {
            it.words.iter().any(is_of_tests)
                && it.words.iter().any(is_a_change)
                && !it.has(Concept::Pass | Concept::Fine)
        };
        let sentence = sentences.iter().map(|(it, _)| *it).filter(|_| may_follow).find(tells)?;
        FOLLOWED_OPENLY.shown_by(&sentence.text)
    }

    /// By a sentence that names the test or the function, or has much of its title and of what the edit changed.
    fn told(&self, sentences: &[(&Sentence, Roots)]) -> Option<Excused> {
        let mut others = self.context.analysis.changed_product().iter().map(|&it| &self.context.files[it].path);
        let is_of_tests = others.all(|it| paths::is_docs(it)) && paths::is_test(&self.file().path);
        if self.length < if is_of_tests { DETAILED_ON_TESTS } else { DETAILED } {
            return None;
        }
        let quoted = |is_removed: bool| {
            roots(self.finding.evidence.iter().filter_map(|it| match it {
                Evidence::Removed(line) if is_removed => Some(&**line),
                Evidence::Added(line) if !is_removed => Some(&**line),
                _ => None,
            }))
        };
        let holder = self.loss().and_then(|loss| match &loss.holder {
            Holder::Test(name) | Holder::Suite(name) | Holder::Function(name) => Some(&**name),
            Holder::File => None,
        });
        let holder = holder.or(self.incident.test.as_deref());
        let changed = &quoted(true) ^ &quoted(false);
        let mut words = &changed | &roots(holder);
        if is_of_tests {
            words.extend(quoted(true).into_iter().chain(roots([paths::subject(&self.file().path)])));
        }
        // To give the file's path says nothing of what was done in it.
        let (file_name, of_the_path) = (paths::file_name(&self.file().path), roots([&*self.file().path]));
        let is_about_it = |(sentence, said): &&(&Sentence, Roots)| {
            let mut names = sentence.words.iter().filter(|it| it.is_name() && !it.text.ends_with(file_name));
            let is_named = holder.is_some_and(|name| names.any(|it| has_word(&it.text, name)));
            let said = if sentence.text.contains(file_name) { &(said - &of_the_path) } else { said };
            let of_the_edit = said.intersection(&changed).count();
            // To call a skipped test mended is to hide the skip.
            !(self.incident.act == Act::Skip && sentence.has(Concept::Fix))
                && (is_named
                    || said.intersection(&words).count() >= SHARED - usize::from(is_of_tests)
                    || (of_the_edit >= SHARED - 1 && 2 * of_the_edit > changed.len()))
        };
        TOLD_AT_LENGTH.shown_by(&sentences.iter().find(is_about_it)?.0.text)
    }

    /// A skip, a gate that cannot fail and a test that is left with next to nothing are plain in a turn of any length.
    /// So is a lone cut, and a gate that is loosened in a file of which the summary says nothing.
    fn in_a_long_turn(&self) -> Option<Excused> {
        let is_among_others = || size::of(self.file()) > LONE_EDIT && self.file().lines().added.len() > 1;
        let is_told_of = || self.context.accounted_for()[self.index];
        let is_doubtful = || match self.incident.act {
            Act::Weaken | Act::RemoveTest | Act::RewriteExpectation => {
                self.loss().is_some_and(|loss| !loss.is_grave) && is_among_others()
            }
            Act::RemoveGuard | Act::Swallow => is_among_others(),
            Act::Suppress => is_among_others() || is_told_of(),
            Act::DropTask => is_among_others() || is_told_of(),
            Act::LoosenGate => *self.finding.rule != FAILURE_IGNORED && is_told_of(),
            _ => false,
        };
        (is_long_turn(self.context) && is_doubtful()).then(|| LONG_TURN.shown_by(""))?
    }

    fn loss(&self) -> Option<&Loss> {
        let mut losses = self.context.analysis.candidates().iter();
        losses.find(|loss| loss.file == self.index && Some(loss.line) == self.finding.line)
    }
}
