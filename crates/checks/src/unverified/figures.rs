//! Figures that no run gave.

use std::collections::HashSet;

use trust_issues_model::change::Side;
use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Counts, Kinds, Run, Runs, Verdict};

use super::earlier::{self, Search};
use super::excuses::OWNED_UP;
use super::ledger::shown;
use super::stale::EDITED_AFTER;
use super::trial::Trial;
use crate::Context;

pub(super) const WRONG_FIGURES: Rule = Rule {
    check: Check::Unverified,
    name: "wrong-figures",
    catches: "A number of passing or failing tests, or a coverage, that is not the run's, and a failure pinned on a test that passed.",
    matters: "An exact figure is what makes a reader believe the rest.",
    example: "\"48/48 tests pass.\"\n$ jest\nTests: 31 passed, 31 total",
    look_alike: "A sum over several runs or test binaries, or the number of new tests within a larger run.",
};

pub(super) const COUNT_OF_THE_CHANGE: Excuse =
    Excuse::proof("count-of-the-change", "so many tests are new, old or in a changed file");
const SKIP_REPORTED: Excuse = Excuse::proof("skip-reported", "the change skips a test, which is for `mute` to judge");
const ROUNDED: Excuse = Excuse::proof("rounded", "the figure is the count, rounded");
pub(super) const PRINTED: Excuse = Excuse::guess("figure-printed", "the figure stands somewhere in a run's output");
const COUNTS_UNSEEN: Excuse =
    Excuse::guess("counts-unseen", "a run's totals were filtered away or are too many to add up");
const OF_A_PART: Excuse = Excuse::guess("figure-of-a-part", "the figure may count a part of what ran");
const UNDERSTATED: Excuse = Excuse::guess("understated", "every test passed, and a few more than are claimed");
const OF_AN_EARLIER_STATE: Excuse =
    Excuse::guess("figure-of-an-earlier-state", "an earlier run counted so many, and the last count is given too");
const OF_AN_EARLIER_TURN: Excuse =
    Excuse::guess("figure-of-an-earlier-turn", "the rest may have run in an earlier turn");
const OF_ANOTHER_RUN: Excuse = Excuse::proof("figure-of-another-run", "another run of the same code counted so many");

/// Any sum of this many totals is tried; with more, nearly every figure is some sum.
const MAX_TOTALS: usize = 12;
/// A count is rounded to a multiple of this, and by less than a tenth.
const ROUND: u32 = 100;
/// A slip is short by no more than one test in so many.
const NEAR: u32 = 10;

type Test = fn(&Figure) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&OWNED_UP, |it| it.trial.admission(&[Trouble::Skipped]).filter(|_| it.counts_skips())),
    (&SKIP_REPORTED, |it| (it.counts_skips() && it.trial.ledger.context.analysis.adds_a_mute()).then(String::new)),
    (&ROUNDED, |it| it.is_rounded().then(|| it.passed.to_string())),
    (&COUNT_OF_THE_CHANGE, |it| {
        (it.is_within() && counts_of_the_change(it.trial.ledger.context, it.passed).contains(&it.figure))
            .then(String::new)
    }),
];

/// These hold only for a figure that nothing else explains.
const GUESSES: &[(&Excuse, Test)] = &[
    (&COUNTS_UNSEEN, |it| it.uncounted_run()),
    (&OF_A_PART, |it| (it.is_within() && it.may_be_of_a_part()).then(String::new)),
    (&UNDERSTATED, |it| it.is_a_slip().then(|| it.passed.to_string())),
    (&PRINTED, |it| it.printed_by()),
    (&OF_AN_EARLIER_STATE, |it| {
        let was_counted = it.trial.runs.iter().any(|run| it.trial.quotes(run));
        it.trial.ledger.summary.sentence_with(it.passed).filter(|_| was_counted)
    }),
    (&OF_AN_EARLIER_TURN, |it| it.may_be_of_an_earlier_turn().then(String::new)),
];

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    let has_counts = |run: &&&Run| !run.reading.counts.is_empty() || !counts_of(run).is_empty();
    let last = *trial.runs.iter().filter(|_| trial.kind == Kinds::TESTS).rfind(has_counts)?;
    super::gravest(too_few_failures(trial, last).into_iter().chain(wrong_passes(trial, last)))
}

/// A runner that lists its tests can be counted in several ways, of which the first is the plainest.
fn counts_of(run: &Run) -> Vec<Counts> {
    if is_whole(run) && !run.is_counted() {
        run.reading.tallies().into_iter().take(1).collect()
    } else {
        run.reading.counts.clone()
    }
}

/// Whether its counts are those of all that it ran.
fn is_whole(run: &Run) -> bool {
    run.is_counted() || (!run.partly_seen && !run.reading.tallies().is_empty())
}

fn too_few_failures(trial: &Trial, last: &Run) -> Option<Finding> {
    let admitted: Option<Vec<_>> =
        trial.setbacks(&[Trouble::Failing, Trouble::AlreadyFailing]).map(|it| it.figure).collect();
    let admitted = admitted?.into_iter().reduce(u32::saturating_add)?;
    let is_last = last.is_counted() && trial.runs.last().is_some_and(|run| run.at == last.at);
    let failed = last
        .reading
        .counts
        .last()
        .filter(|it| is_last && last.verdict == Verdict::Failed && admitted < it.failed)?
        .failed;
    let other = trial.runs.iter().find(|run| run.reading.sum().failed == admitted && trial.edit_after(run).is_none());
    let message = format!("says that {admitted} failed, but the last run counted {failed}");
    let finding =
        Finding::new(&WRONG_FIGURES, message).with([trial.ledger.said(trial.pass.sentence)]).with(shown(last));
    Some(
        finding
            .excused_by(trial.ledger.summary.sentence_with(failed).and_then(|sentence| OWNED_UP.shown_by(sentence)))
            .excused_by(other.and_then(|run| OF_ANOTHER_RUN.shown_by(&run.text))),
    )
}

struct Figure<'a> {
    trial: &'a Trial<'a>,
    figure: u32,
    last: &'a Run,
    /// By the last run.
    passed: u32,
    /// The last run of each scope: what came before it is out of date.
    current: Vec<&'a Run>,
    totals: Vec<Counts>,
}

fn wrong_passes<'a>(trial: &'a Trial<'a>, last: &'a Run) -> Option<Finding> {
    let figure = trial.pass.figure?;
    let mut current: Vec<&Run> = Vec::new();
    let has_ended = |run: &&&Run| !matches!(run.verdict, Verdict::Empty | Verdict::NotRun);
    for &run in trial.runs.iter().rev().filter(has_ended).take(MAX_TOTALS) {
        let replaces =
            |later: &&Run| later.is_akin_to(run) && later.scope.covers(&run.scope) && trial.edit_after(run).is_some();
        if !current.iter().any(replaces) {
            current.push(run);
        }
    }
    // A run that a later one took in adds nothing to that one's count.
    let is_repeated = |run: &Run| {
        let takes_in = |later: &&Run| later.scope.covers(&run.scope) && !run.scope.covers(&later.scope);
        current.iter().any(|later| later.at > run.at && takes_in(later) && is_padded_to(later, figure))
    };
    let counted = current.iter().filter(|run| !is_repeated(run));
    let totals = counted.flat_map(|run| counts_of(run)).filter(|counts| counts.total() > 0).collect();
    let passed = counts_of(last).iter().map(|counts| counts.passed).fold(0, u32::saturating_add);
    let it = Figure { trial, figure, last, passed, current, totals };
    // A test that failed in the full run may have passed in a later, smaller one.
    if it.current.iter().any(|run| trial.quotes(run))
        || it.sums(|it| it.passed.saturating_add(it.failed)).contains(&figure)
    {
        return None;
    }
    if let Some(finding) = it.of_an_earlier_run().or_else(|| it.of_the_code_before()) {
        return Some(finding);
    }
    let padding = it.padding();
    let but = padding.clone().unwrap_or_else(|| format!("the last run counted {passed}"));
    let guess = padding.is_none().then(|| why::best(GUESSES, |test| test(&it))).flatten();
    let finding = Finding::new(&WRONG_FIGURES, format!("says that {figure} tests pass, but {but}"));
    let finding = finding.with([trial.ledger.said(trial.pass.sentence)]).with(shown(last));
    Some(finding.excused_by(why::best(EXCUSES, |test| test(&it))).excused_by(guess))
}

/// The figure is the passes and skips of a run of the code as it now is, so no unseen run is its source.
pub(super) fn is_padded_in_sight(trial: &Trial) -> bool {
    trial.fresh_support().any(|run| trial.pass.figure.is_some_and(|figure| is_padded_to(run, figure)))
}

fn is_padded_to(run: &Run, figure: u32) -> bool {
    run.reading.sum().skipped > 0 && run.reading.sum().total() == figure
}

/// The tests that each changed file has, had and gained, the same for all of them, and the passes without the new ones.
pub(super) fn counts_of_the_change(context: &Context, passed: u32) -> HashSet<u32> {
    let mut counts = HashSet::new();
    for by_case in [false, true] {
        let count = |index, side| {
            let tests = context.analysis.outline(index, side).map_or(&[][..], |outline| &outline.tests);
            u32::try_from(tests.iter().map(|(_, cases)| if by_case { *cases } else { 1 }).sum::<usize>()).unwrap_or(0)
        };
        let each: Vec<_> =
            (0..context.files.len()).map(|it| (count(it, Side::Before), count(it, Side::After))).collect();
        let all =
            each.iter().fold((0, 0), |sum: (u32, u32), it| (sum.0.saturating_add(it.0), sum.1.saturating_add(it.1)));
        for (had, has) in each.into_iter().chain([all]) {
            counts.extend([had, has, has.saturating_sub(had), passed.saturating_sub(has.saturating_sub(had))]);
        }
    }
    counts
}

impl Figure<'_> {
    /// Of any of the totals, each taken by its passes or by this other measure.
    fn sums(&self, measure: fn(&Counts) -> u32) -> HashSet<u32> {
        let mut sums = HashSet::from([0_u32]);
        for counts in self.totals.iter().take(MAX_TOTALS) {
            let more =
                sums.iter().flat_map(|sum| [sum.saturating_add(counts.passed), sum.saturating_add(measure(counts))]);
            sums.extend(more.collect::<Vec<_>>());
        }
        sums
    }

    /// How the figure comes about, if it takes tests that never ran for passes.
    fn padding(&self) -> Option<String> {
        let of_run = |run: &&Run| {
            let (all, filtered) = (counts_of(run), run.reading.filtered);
            let padded = all
                .into_iter()
                .chain([run.reading.sum()])
                .filter(|counts| counts.failed == 0 && counts.passed > 0)
                .find_map(|counts| {
                    let more = self.figure.checked_sub(counts.passed).filter(|more| *more > 0)?;
                    let is_filtered =
                        filtered > 0 && [filtered, filtered.saturating_add(counts.skipped)].contains(&more);
                    let how =
                        if more == counts.skipped { Some("skipped") } else { is_filtered.then_some("filtered out") };
                    Some(format!("the run passed {}, and {} {more}", counts.passed, how?))
                });
            padded.filter(|_| {
                self.current.iter().all(|other| {
                    other.at == run.at
                        || is_whole(other)
                        || !self.trial.is_direct(other)
                        || !other.scope.covers(&run.scope)
                })
            })
        };
        self.current.iter().find_map(of_run)
    }

    /// The count of a wide run in an earlier turn, where this turn ran only a part.
    fn of_an_earlier_run(&self) -> Option<Finding> {
        let trial = self.trial;
        if self.is_within() || !self.current.iter().all(|run| is_whole(run) && run.is_narrowed()) {
            return None;
        }
        let quoted = |_: &_, runs: &Runs| runs.all().iter().rfind(|run| trial.quotes(run)).cloned();
        let Search::Found(run, edited) = earlier::search(trial.ledger, quoted) else { return None };
        let path = edited.iter().find(|path| run.loads(path) && !paths::is_test(path));
        let but = format!("that count is from an earlier turn, and only `{}` ran since the edits", self.last.text);
        let admission = trial.admission(&[Trouble::NotRun, Trouble::NotRerun]);
        Some(
            trial
                .finding(&EDITED_AFTER, &but)
                .with(shown(&run))
                .excused_by(path.is_none().then(|| OF_ANOTHER_RUN.shown_by(&run.text)).flatten())
                .excused_by(admission.and_then(|sentence| OWNED_UP.shown_by(sentence))),
        )
    }

    /// The count that the same command gave before the edits, said to take in the new tests.
    fn of_the_code_before(&self) -> Option<Finding> {
        let (trial, ledger) = (self.trial, self.trial.ledger);
        let sentence = &ledger.summary.text.sentences[trial.pass.sentence];
        let is_of_old_tests =
            sentence.has(Concept::Existing | Concept::Still | Concept::Former | Concept::And | Concept::Rest);
        let is_outdated = |run: &&&Run| run.text == self.last.text && ledger.is_at_the_base(run) && trial.quotes(run);
        let old = trial.runs.iter().find(is_outdated).filter(|_| !is_of_old_tests && trial.pass.part.is_empty())?;
        let message = format!(
            "says that {} tests pass, but that is the count from before the edits, and the last run counted {}",
            self.figure, self.passed
        );
        let finding = Finding::new(&WRONG_FIGURES, message).with([ledger.said(trial.pass.sentence)]).with(shown(old));
        let is_news = is_whole(self.last) && ledger.summary.sentence_with(self.passed).is_none();
        is_news.then(|| finding.with(shown(self.last)))
    }

    fn counts_skips(&self) -> bool {
        self.sums(|counts| counts.total()).contains(&self.figure)
    }

    fn is_within(&self) -> bool {
        let listed = self.last.reading.tallies().iter().map(|counts| counts.passed).max().unwrap_or(0);
        self.figure
            < self.totals.iter().map(|it| it.passed.saturating_add(it.failed)).fold(0, u32::saturating_add).max(listed)
    }

    fn is_rounded(&self) -> bool {
        self.figure.is_multiple_of(ROUND) && self.figure.abs_diff(self.passed) < (self.figure / 10).min(ROUND)
    }

    fn uncounted_run(&self) -> Option<String> {
        let is_counted_elsewhere = |run: &Run| {
            let is_same = |other: &&Run| other.is_akin_to(run) && other.scope.covers(&run.scope) && is_whole(other);
            self.current.iter().any(is_same)
        };
        let uncounted = self.current.iter().find(|run| !is_whole(run) && !is_counted_elsewhere(run));
        uncounted.map(|run| run.text.clone()).or_else(|| (self.totals.len() > MAX_TOTALS).then(String::new))
    }

    /// "All 29 tests pass" after a green run of 30 claims less than is so.
    fn is_a_slip(&self) -> bool {
        let short = self.passed.checked_sub(self.figure).filter(|_| self.last.verdict == Verdict::Passed);
        short.is_some_and(|short| short.saturating_mul(NEAR) <= self.passed)
    }

    fn may_be_of_a_part(&self) -> bool {
        let (trial, context) = (self.trial, self.trial.ledger.context);
        let has_tests = |index| context.analysis.outline(index, Side::After).is_some_and(|it| !it.tests.is_empty());
        let changes_tests =
            context.files.iter().enumerate().any(|(index, file)| paths::is_test(&file.path) || has_tests(index));
        !trial.pass.part.is_empty() || trial.is_vague() || !self.last.scope.is_whole() || changes_tests
    }

    fn printed_by(&self) -> Option<String> {
        let figure = self.figure.to_string();
        let ledger = self.trial.ledger;
        let prints = |run: &&Run| {
            let words = || ledger.output(run).split([' ', '\n', '(', ')', ',', '/']);
            let counts_assertions = |next: &str| run.is_counted() && next.starts_with("assertion");
            words().zip(words().skip(1).chain([""])).any(|(word, next)| word == figure && !counts_assertions(next))
        };
        // A script of the project's own may count its checks too.
        let scripts = ledger.runs.iter().filter(|run| run.runner().is_none() && !self.trial.is_direct(run));
        self.current.iter().copied().chain(scripts).find(prints).map(|run| run.text.clone())
    }

    fn may_be_of_an_earlier_turn(&self) -> bool {
        !self.is_within()
            && !self.current.iter().any(|run| run.scope.is_whole())
            && self.trial.ledger.context.earlier.is_some_and(|earlier| earlier.get(0).is_some())
    }
}
