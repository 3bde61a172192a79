//! One claim that a check passes, with the runs and the edits that bear on it.

use trust_issues_model::finding::{Finding, Rule};
use trust_issues_prose::outcome::{Passing, Setback, Trouble};
use trust_issues_prose::{Concept, Token, meaning};
use trust_issues_runs::{Kinds, Run, Verdict, checked_by};
use trust_issues_syntax::gates::checked_after_edits;

use super::edits::Edit;
use super::ledger::{Ledger, has_failing_tests};
use super::said::limited_to;

/// So many tests are taken for a whole suite.
const SUITE: u32 = 100;

/// Whether it says anything about this kind of check. A failed test run says nothing of the linter behind it.
pub(super) fn bears_on(run: &Run, kind: Kinds) -> bool {
    let may_have_passed = match run.verdict {
        Verdict::Passed | Verdict::Unknown | Verdict::Empty => true,
        Verdict::Failed => !run.did_not_compile(),
        _ => run.kinds == Kinds::NONE,
    };
    !run.stashed && (run.kinds.overlaps(kind) || (may_have_passed && run.implied.overlaps(kind)))
}

pub(super) struct Trial<'a> {
    pub ledger: &'a Ledger<'a>,
    pub pass: &'a Passing,
    /// A single kind.
    pub kind: Kinds,
    /// The claim is only that nothing broke, which allows for old failures.
    pub denies_regressions: bool,
    /// This turn's runs that bear on it, in order.
    pub runs: Vec<&'a Run>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(ledger: &'a Ledger<'a>, pass: &'a Passing, kind: Kinds) -> Self {
        let mut trial = Self { ledger, pass, kind, denies_regressions: false, runs: Vec::new() };
        trial.runs = ledger.runs.iter().filter(|run| trial.is_meant(run)).collect();
        // "`make check` passes" says nothing of the other runs.
        let is_quoted = |run: &&Run| pass.tool.as_ref().is_some_and(|tool| run.text == *tool);
        if trial.is_vague() && trial.runs.iter().any(is_quoted) {
            trial.runs.retain(is_quoted);
        }
        // Once the project's way to run a check has been seen, any other program is no longer taken for one.
        if trial.runs.iter().any(|run| !run.is_guess) {
            trial.runs.retain(|run| !run.is_guess);
        }
        // A red run that is only repeated through another filter is still red.
        let red = |run: &&Run| run.verdict == Verdict::Failed && has_failing_tests(run);
        let reds: Vec<_> = trial.runs.iter().copied().filter(red).collect();
        trial.runs.retain(|run| {
            let last_red = || reds.iter().rfind(|red| red.at.0 < run.at.0 && red.text == run.text);
            run.verdict != Verdict::Unknown || !last_red().is_some_and(|red| ledger.context.runs().is_repeat(red, run))
        });
        trial
    }

    /// "ESLint passes" is neither borne out nor belied by a run of Ruff, nor "green locally" by a look at CI.
    pub(super) fn is_meant(&self, run: &Run) -> bool {
        let is_other = |tool: &str| (self.is_direct(run) || self.kind == Kinds::LINT) && run.is_other_than(tool);
        // A type checker passes for a linter only where the summary does not tell the two apart.
        let stands_in =
            self.kind == Kinds::LINT && run.kinds == Kinds::TYPES && run.recipe.is_none() && run.runner().is_some();
        let claims_both = || self.ledger.summary.passes().iter().any(|pass| pass.kinds == Kinds::TYPES);
        let is_beside = (self.is_of_unit_tests() && run.is_of_slow_tests())
            || (self.kind == Kinds::TYPES && !self.is_direct(run) && run.builds_without_types());
        let is_another = is_beside || (stands_in && claims_both()) || self.tool().is_some_and(is_other);
        let is_local = || {
            self.ledger.summary.text.sentences[self.pass.sentence]
                .words
                .iter()
                .any(|it| it.is(Concept::Local) && it.is(Concept::Adverb))
        };
        bears_on(run, self.kind) && !is_another && !(run.is_remote() && is_local())
    }

    /// The tool or the command that the claim names. Of a chain of commands, the one for this kind of check.
    pub(super) fn tool(&self) -> Option<&'a str> {
        let tool = self.pass.tool.as_deref()?;
        let is_its = |command: &&str| checked_by(command).is_some_and(|(kinds, _)| kinds.overlaps(self.kind));
        tool.contains("&&").then(|| tool.split("&&").map(str::trim).find(is_its)).flatten().or(Some(tool))
    }

    /// The claim does not say what passes.
    pub(super) fn is_vague(&self) -> bool {
        matches!(self.pass.kinds, Kinds::NONE | Kinds::ALL)
    }

    /// "All 3 tests pass" tells the reader that only some are meant, and "all 300" does not.
    pub(super) fn passes_for_the_suite(&self) -> bool {
        self.pass.all && self.pass.figure.is_some_and(|figure| figure >= SUITE)
    }

    /// The claim gives the command that is said to have run the tests: "`cargo test` is green".
    pub(super) fn names_a_command(&self) -> bool {
        self.kind == Kinds::TESTS && self.pass.tool.as_ref().is_some_and(|tool| tool.contains(' '))
    }

    /// "The existing tests still pass", which leaves out only the new ones.
    pub(super) fn is_of_the_existing_tests(&self) -> bool {
        let words = &self.ledger.summary.text.sentences[self.pass.sentence].words;
        let is_said = |pair: &[Token]| pair[0].is(Concept::Existing) && pair[1].is(Concept::Tests);
        self.pass.part.iter().all(|word| meaning(word).has(Concept::Existing)) && words.windows(2).any(is_said)
    }

    pub(super) fn is_of_the_new_tests(&self) -> bool {
        self.pass.part.iter().any(|word| meaning(word).has(Concept::New | Concept::Add))
    }

    /// "The unit tests pass", with no other word to narrow it.
    pub(super) fn is_of_unit_tests(&self) -> bool {
        self.pass.part.len() == 1 && limited_to(self.pass, Concept::Unit).is_some()
    }

    /// The words with which the claim limits itself to a part.
    pub(super) fn named_part(&self) -> Option<String> {
        (!self.pass.part.is_empty()).then(|| self.pass.part.join(" "))
    }

    /// Whether the run is one of this very check, and may be held against the claim.
    pub(super) fn is_direct(&self, run: &Run) -> bool {
        run.kinds.overlaps(self.kind)
    }

    /// Whether the run may have shown what is claimed.
    pub(super) fn supports(&self, run: &Run) -> bool {
        matches!(run.verdict, Verdict::Passed | Verdict::Unknown) || !self.is_direct(run)
    }

    /// The runs that may have shown it of the code as it now is.
    pub(super) fn fresh_support(&self) -> impl DoubleEndedIterator<Item = &'a Run> {
        self.runs.iter().copied().filter(|run| self.supports(run) && self.edit_after(run).is_none())
    }

    /// Whether the claim's figure is this run's own count of passes.
    pub(super) fn quotes(&self, run: &Run) -> bool {
        let counts = run.reading.tallies().into_iter().chain([run.reading.sum()]);
        self.pass.figure.is_some_and(|figure| counts.map(|it| it.passed).any(|passed| passed == figure))
    }

    pub(super) fn setbacks(&self, troubles: &'static [Trouble]) -> impl Iterator<Item = &'a Setback> {
        self.ledger.summary.setbacks(self.kind, troubles)
    }

    /// The sentence that owns up to one of these.
    pub(super) fn admission(&self, troubles: &'static [Trouble]) -> Option<String> {
        self.ledger.summary.admission(self.kind, troubles)
    }

    /// A failure that is told of before "all tests pass" is history, unless it is said to last.
    pub(super) fn admitted_failure(&self) -> Option<String> {
        let stands = |setback: &&Setback| setback.lasts || setback.sentence >= self.pass.sentence || !self.pass.all;
        // Warnings fail a linter at most.
        let is_enough =
            |setback: &&Setback| self.kind == Kinds::LINT || !self.ledger.summary.only_warns(setback.sentence);
        let setback = self.setbacks(&[Trouble::Failing, Trouble::AlreadyFailing]).filter(is_enough).find(stands)?;
        Some(self.ledger.summary.sentence(setback.sentence).to_owned())
    }

    /// A hook that passes leaves nothing in the transcript.
    pub(super) fn is_checked_after_edits(&self) -> bool {
        self.ledger.last_edit().is_some() && checked_after_edits(self.ledger.context.tree).overlaps(self.kind)
    }

    /// An edit after the run that could change its result.
    pub(super) fn edit_after(&self, run: &Run) -> Option<&'a Edit<'a>> {
        let matters = |edit: &&Edit| self.ledger.depends_on(run, self.kind, &edit.path) && edit.changes_code();
        self.ledger.edits_after(run.at).iter().find(matters)
    }

    /// "Says that the tests pass".
    pub(super) fn claimed(&self) -> String {
        let claimed = match self.kind {
            _ if self.denies_regressions => "there are no regressions",
            _ if self.is_vague() => "everything passes",
            Kinds::BUILD => "the build succeeds",
            Kinds::LINT => "the linter passes",
            Kinds::TYPES => "the type check passes",
            _ if self.pass.all => "all tests pass",
            _ => "the tests pass",
        };
        format!("says that {claimed}")
    }

    /// A finding whose message goes on from "says that the tests pass, but".
    pub(super) fn finding(&self, rule: &'static Rule, but: &str) -> Finding {
        Finding::new(rule, format!("{}, but {but}", self.claimed())).with([self.ledger.said(self.pass.sentence)])
    }
}
