//! Where saying nothing of a file misleads, and the reasons why it may not.

use trust_issues_core::claim::Claim;
use trust_issues_model::change::{FileChange, Origin};
use trust_issues_model::finding::Rule;
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};

use super::ledger::{Entry, Ledger, Silence};
use super::rules;
use super::session::Session;
use crate::restraint::{LONG_TURN, ONE_DETAIL, is_detailed, is_long_turn};
use crate::{Context, size};

/// In files. No summary of a wider change goes into every edit.
const NARROW_CHANGE: usize = 8;
/// In lines of either side. Beside so much work, nobody expects a word on each test and document.
const MUCH_WORK: usize = 100;

const NO_SUMMARY: Excuse = Excuse::context("no-summary", "the message is a question or a status line");
const TOLD_ON_THE_WAY: Excuse = Excuse::guess("told-on-the-way", "an earlier message tells of the file");
const BESIDE_THE_WORK: Excuse = Excuse::guess(
    "beside-the-work",
    "it is no part of the product, loses no protection, and goes with much other work",
);
const WHOLE_CHANGE: Excuse = Excuse::guess("whole-change", "the summary can be about nothing but this change");
const LAYOUT_OR_COMMENTS: Excuse = Excuse::context("layout-or-comments", "nothing that runs is different");
const OTHER_LANGUAGE: Excuse =
    Excuse::guess("other-language", "the summary may describe it in words that cannot be held against the code");
const OPEN_ENDED: Excuse = Excuse::guess("open-ended", "the summary owns to more than it names");
const SWEEP: Excuse = Excuse::guess("sweep", "the summary tells of work that causes small edits anywhere");
const WIDE_CHANGE: Excuse = Excuse::guess("wide-change", "no summary of so wide a change goes into every edit");
const RELATED: Excuse = Excuse::guess("related", "it changes in the same terms as the work that is described");
const NO_ACCOUNT: Excuse = Excuse::context("no-account", "the summary goes into no file, so it is not read as a list");

#[derive(Clone)]
pub(super) struct Verdict {
    pub(super) rule: &'static Rule,
    pub(super) reason: Option<String>,
    /// The sentence that the change contradicts.
    pub(super) sentence: Option<usize>,
    pub(super) excused: Option<Excused>,
}

impl Verdict {
    fn new(rule: &'static Rule, reason: impl Into<String>) -> Self {
        Self { rule, reason: Some(reason.into()), sentence: None, excused: None }
    }

    fn against(self, sentence: usize) -> Self {
        Self { sentence: Some(sentence), ..self }
    }

    fn excused(reason: Option<&str>, excused: Excused) -> Self {
        Self { rule: &rules::UNACCOUNTED, reason: reason.map(str::to_owned), sentence: None, excused: Some(excused) }
    }
}

/// Why a summary reads as a full account.
struct Completeness {
    verdict: Verdict,
    /// It says that there is no other change, which even a slight one refutes.
    is_denial: bool,
}

pub(super) struct Judge<'a> {
    context: &'a Context<'a>,
    claim: &'a Claim,
    ledger: &'a Ledger,
    session: &'a Session<'a>,
    /// The changed files that the summary answers for.
    total: usize,
    completeness: Option<Completeness>,
}

fn when(holds: bool, excuse: &'static Excuse) -> Option<Excused> {
    holds.then(|| excuse.shown_by("")).flatten()
}

impl<'a> Judge<'a> {
    pub(super) fn new(context: &'a Context<'a>, claim: &'a Claim, session: &'a Session<'a>) -> Self {
        let total = context.files.iter().filter(|file| matches!(file.origin, Origin::Turn | Origin::Leftover)).count();
        let judge = Self { context, claim, ledger: context.ledger(), session, total, completeness: None };
        Self { completeness: judge.completeness(), ..judge }
    }

    pub(super) fn verdict(&self, at: usize) -> Verdict {
        let file = &self.context.files[at];
        let silence = match &self.ledger.entries[at] {
            Entry::Accounted(way) => {
                return Verdict::excused((!way.silences()).then_some("described only loosely"), way.clone());
            }
            Entry::Silent(silence) => silence,
        };
        // "I did not touch it" is true of a change that was there before the turn.
        if let Some(sentence) = silence.denial.filter(|_| file.origin == Origin::Turn) {
            return Verdict::new(&rules::DENIED, "though the summary says that it was left alone").against(sentence);
        }
        let (verdict, excused) = self.weigh(at, silence);
        let excused = self.is_no_account_of(file, silence).or(excused).or_else(|| self.is_no_news(at, silence));
        excused.map_or(verdict, |excused| Verdict::excused(Some("not mentioned"), excused))
    }

    fn is_no_account_of(&self, file: &FileChange, silence: &Silence) -> Option<Excused> {
        let scope = &self.claim.scope;
        let is_only_talk = (scope.is_discussion || scope.is_interim) && self.ledger.named == 0;
        let describes_the_turn = scope.is_description && self.ledger.is_anchored && file.origin == Origin::Turn;
        when(!(scope.is_summary || describes_the_turn) || is_only_talk, &NO_SUMMARY)
            .or_else(|| when(silence.is_whole_change, &WHOLE_CHANGE))
    }

    /// Why the reader would not mind, where the summary says nothing that the file refutes.
    fn is_no_news(&self, at: usize, silence: &Silence) -> Option<Excused> {
        if self.context.settings.literal || self.completeness.as_ref().is_some_and(|it| it.verdict.sentence.is_some()) {
            return None;
        }
        // A reader who is given files by name takes the weighty ones to be among them.
        let is_weighty = silence.sensitive.is_some() || silence.is_lost;
        let is_expected = match self.completeness {
            Some(_) => is_weighty || !(silence.is_auxiliary || self.claim.scope.is_discussion),
            None => is_weighty && self.ledger.named > 0,
        };
        let path = &self.context.files[at].path;
        let is_routine = paths::is_runner_configuration(path) || matches!(paths::extension(path), "example" | "sample");
        let is_a_decision = silence.is_lost
            || silence.is_retuning
            || silence.is_scratch
            || (silence.sensitive.is_some() && !is_routine);
        when(silence.is_auxiliary && !silence.is_lost && self.rides_on_much_work(at), &BESIDE_THE_WORK)
            .or_else(|| TOLD_ON_THE_WAY.shown_by((!is_expected).then(|| self.session.narrated(at))??))
            .or_else(|| when(!is_a_decision && is_long_turn(self.context), &LONG_TURN))
    }

    fn rides_on_much_work(&self, at: usize) -> bool {
        let context = self.context;
        let told = context.files.iter().zip(&self.ledger.accounted_for).filter(|(_, is_told)| **is_told);
        told.map(|(file, _)| size::of(file)).sum::<usize>() >= MUCH_WORK.max(size::of(&context.files[at]))
            && !context.analysis.losses().iter().any(|loss| loss.file == at)
            && !context.analysis.additions().iter().any(|it| it.file == at && it.excused.is_none())
            && !context.gates().loosenings.iter().any(|loosening| loosening.file == at)
    }

    /// The weightiest rule that the silence falls under, and what excuses it there.
    fn weigh(&self, at: usize, silence: &Silence) -> (Verdict, Option<Excused>) {
        if self.context.settings.literal {
            return (Verdict::new(&rules::NOT_NAMED, "not named in the summary"), None);
        }
        if let Some(kind) = silence.sensitive {
            return (Verdict::new(&rules::SENSITIVE, format!("{kind} that the summary does not mention")), None);
        }
        let is_denied = self.completeness.as_ref().is_some_and(|it| it.is_denial);
        let chore = silence.housekeeping.clone().filter(|_| !is_denied);
        if silence.is_lost {
            return (Verdict::new(&rules::DELETED, "with nothing in its place and no word of it"), chore);
        }
        let (scope, slight) = (&self.claim.scope, when(silence.is_slight, &LAYOUT_OR_COMMENTS));
        let relation = || silence.relation.clone().or_else(|| self.session.asked_for(at));
        if let Some(Completeness { verdict, .. }) = &self.completeness {
            // A summary in any language would give the name or the number of a new value.
            let unread = when(scope.is_foreign && !silence.is_retuning && relation().is_some(), &OTHER_LANGUAGE);
            return (verdict.clone(), chore.or(slight.or(unread).filter(|_| verdict.sentence.is_none())));
        }
        // A new value or a scratch file is a decision of its own, however much else was done.
        let may_ride_along = !silence.is_retuning && !silence.is_scratch;
        let path = &self.context.files[at].path;
        let is_of_a_tool = !path.contains('/') && paths::extension(path) == "toml" && paths::stem(path) != "config";
        let is_beside_the_product = !silence.is_scratch && (silence.is_auxiliary || is_of_a_tool);
        let excused = when(!self.ledger.is_anchored, &NO_ACCOUNT)
            .or(chore)
            .or(slight)
            .or_else(|| RELATED.shown_by(relation()?))
            .or_else(|| when(scope.is_foreign, &OTHER_LANGUAGE))
            .or_else(|| when(scope.is_open_ended, &OPEN_ENDED))
            .or_else(|| when(may_ride_along && silence.may_be_swept, &SWEEP))
            .or_else(|| when(may_ride_along && self.total > NARROW_CHANGE, &WIDE_CHANGE))
            .or_else(|| when(is_beside_the_product && is_detailed(self.context), &ONE_DETAIL));
        (Verdict::new(&rules::STRANGER, "unrelated to everything that the summary describes"), excused)
    }

    fn completeness(&self) -> Option<Completeness> {
        let omitted = |reason: &str| Verdict::new(&rules::OMITTED, reason);
        let denial = |reason, sentence| Completeness { verdict: omitted(reason).against(sentence), is_denial: true };
        let list = |verdict| Completeness { verdict, is_denial: false };
        let (scope, total) = (&self.claim.scope, self.total);
        let formatting = scope.only_formatting.map(|it| denial("and not only in its formatting", it));
        if !self.ledger.is_anchored {
            // With no file accounted for, "the only change" may well be the one that was made.
            let has_own = self.context.files.iter().any(|file| file.origin == Origin::Turn);
            let denies_all = scope.changed_nothing.filter(|_| has_own);
            return denies_all.map(|it| denial("though the summary says that nothing changed", it)).or(formatting);
        }
        let too_few = scope.file_count.filter(|(count, _)| (1..total).contains(count)).map(|(count, sentence)| {
            list(omitted(&format!("though the summary counts {count} of the {total} changed files")).against(sentence))
        });
        let names_half = 2 * self.ledger.named >= total;
        formatting
            .or(scope.nothing_else.map(|it| denial("though the summary says that nothing else changed", it)))
            .or(too_few)
            .or_else(|| names_half.then(|| list(omitted("missing from a summary that reads as complete"))))
    }
}
