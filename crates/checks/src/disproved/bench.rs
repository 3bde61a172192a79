//! The runs of one report, each made at most once, and the guards on what they show.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use trust_issues_model::change::Skipped;
use trust_issues_model::finding::{Evidence, Finding, Report};
use trust_issues_model::proof::Version::{Broken, New, Old};
use trust_issues_model::proof::{Cause, Extent, Failure, Mix, Prover, Share, Trial, Version};
use trust_issues_model::why::Excuse;

pub(super) const DID_NOT_REPEAT: Excuse =
    Excuse::guess("did-not-repeat", "the failure did not come again in a second run");

/// The error is a lower-case clause that says why nothing could be shown.
pub(super) type Shown<T> = Result<T, String>;

/// A mix, and whether this is its second run.
type Attempt = (Mix, bool);

/// Two runs of a mix, or one if that had no failure.
pub(super) struct Steady {
    pub(super) trial: Rc<Trial>,
    /// In both runs.
    pub(super) failures: Vec<Failure>,
    /// In the first alone.
    pub(super) flaky: Vec<Failure>,
}

pub(super) struct Bench<'a> {
    prover: &'a dyn Prover,
    /// Of the whole change.
    pub(super) changed: Share,
    trials: RefCell<HashMap<Attempt, Shown<Rc<Trial>>>>,
    remarks: RefCell<Vec<String>>,
    gaps: RefCell<Vec<String>>,
    /// The command was found not to load the copy, so that no run of it has shown anything.
    is_blind: Cell<bool>,
}

impl<'a> Bench<'a> {
    pub(super) fn new(prover: &'a dyn Prover) -> Self {
        let has = |half: fn(&Share) -> bool| prover.shares().iter().any(half);
        let changed = Share { tests: has(|it| it.tests), code: has(|it| it.code) };
        let (trials, remarks, gaps, is_blind) = Default::default();
        Self { prover, changed, trials, remarks, gaps, is_blind }
    }

    pub(super) fn shares(&self) -> &[Share] {
        self.prover.shares()
    }

    pub(super) fn command(&self) -> Evidence {
        Evidence::Command(self.prover.command().to_owned())
    }

    /// Whether the command is not known to leave tests out.
    pub(super) fn runs_everything(&self) -> bool {
        let scope = trust_issues_runs::checked_by(self.prover.command()).map(|(_, scope)| scope);
        scope.is_none_or(|scope| scope.targets.is_empty() && scope.filters.is_empty())
    }

    /// A question that cannot be answered is listed as skipped.
    pub(super) fn ask(&self, question: impl FnOnce() -> Shown<Vec<Finding>>) -> Vec<Finding> {
        question().unwrap_or_else(|why| {
            self.gap(why);
            Vec::new()
        })
    }

    fn gap(&self, why: String) {
        let mut gaps = self.gaps.borrow_mut();
        if !gaps.contains(&why) {
            gaps.push(why);
        }
    }

    /// What a run has shown to hold.
    pub(super) fn remark(&self, fact: &str, trial: &Trial) {
        let count = trial.ran.filter(|_| trial.failures.is_empty()).map(|ran| format!(" ({ran} ran)"));
        self.remarks.borrow_mut().push(format!("shown by running: {fact}{}", count.unwrap_or_default()));
    }

    pub(super) fn conclude(self, report: &mut Report) {
        let command = self.prover.command();
        report
            .skipped
            .extend(self.gaps.take().iter().map(|why| Skipped::part(format!("`{command}` showed nothing: {why}"))));
        report.remarks.extend(self.remarks.take().into_iter().filter(|_| !self.is_blind.get()));
        if self.trials.take().is_empty() {
            report
                .remarks
                .push(format!("`{command}` was not run: no test changed, and nothing is claimed of the tests"));
        }
    }

    /// Mixes that hold the same files are the same mix, and a run of more tests stands in for one of fewer.
    fn mix(&self, tests: Version, code: Version, extent: Extent) -> Mix {
        let settled = |version, has_changed: bool| if version == Old && !has_changed { New } else { version };
        let mix =
            |extent| Mix { tests: settled(tests, self.changed.tests), code: settled(code, self.changed.code), extent };
        let whole = mix(Extent::Whole);
        if self.trials.borrow().contains_key(&(whole, false)) { whole } else { mix(self.prover.extent(extent)) }
    }

    fn run(&self, mix: Mix, is_repeat: bool) -> Shown<Rc<Trial>> {
        let mut trials = self.trials.borrow_mut();
        // A command that hangs on one mix is not waited for on the next.
        let earlier = trials
            .iter()
            .find_map(|((mix, _), trial)| trial.as_ref().err().filter(|_| mix.tests == New && mix.code == New));
        let earlier = earlier.cloned();
        trials
            .entry((mix, is_repeat))
            .or_insert_with(|| earlier.map_or_else(|| self.prover.run(mix).map(Rc::new), Err))
            .clone()
    }

    pub(super) fn trial(&self, tests: Version, code: Version, extent: Extent) -> Shown<Rc<Trial>> {
        self.run(self.mix(tests, code, extent), false)
    }

    pub(super) fn steady(&self, tests: Version, code: Version, extent: Extent) -> Shown<Steady> {
        let mix = self.mix(tests, code, extent);
        let trial = self.run(mix, false)?;
        let again = if failures(&trial).next().is_some() { self.run(mix, true)? } else { trial.clone() };
        let repeats = |failure: &Failure| failures(&again).any(|it| it.test == failure.test);
        let (failures, flaky) = failures(&trial).cloned().partition(repeats);
        Ok(Steady { trial, failures, flaky })
    }

    /// Shows that the command loads the changed code from the copy, if need be by breaking it.
    pub(super) fn loads_the_code(&self) -> Shown<()> {
        if !self.changed.code || self.has_told_apart(|mix| mix.tests) || self.notices(New, Broken)? {
            return Ok(());
        }
        self.is_blind.set(true);
        Err("it did not notice that the changed code was broken in the copy, so it loads that from elsewhere or not at all; \
             if it needs a build, put that into the command"
            .into())
    }

    pub(super) fn loads_the_tests(&self) -> Shown<()> {
        if !self.changed.tests || self.has_told_apart(|mix| mix.code) || self.notices(Broken, New)? {
            return Ok(());
        }
        self.is_blind.set(true);
        Err("it did not notice that the changed tests were broken in the copy, so it loads them from elsewhere or not at all".into())
    }

    /// Shows that a run of the new side was not one of the work tree, where those differ.
    pub(super) fn loads_the_new_side(&self) -> Shown<()> {
        if self.prover.new_is_work_tree() { Ok(()) } else { self.loads_the_code() }
    }

    /// Whether two mixes that agree in one half have already had steadily different results.
    fn has_told_apart(&self, same: fn(&Mix) -> Version) -> bool {
        let trials = self.trials.borrow();
        let ran: Vec<_> = trials.iter().filter_map(|((mix, _), trial)| Some((*mix, trial.as_ref().ok()?))).collect();
        let is_steady = |mix: &Mix, trial: &Trial| ran.iter().all(|(other, its)| other != mix || !differ(trial, its));
        let steady: Vec<_> = ran.iter().filter(|(mix, trial)| is_steady(mix, trial)).collect();
        steady.iter().any(|(mix, trial)| {
            steady
                .iter()
                .any(|(other, its)| same(mix) == same(other) && mix.extent == other.extent && differ(trial, its))
        })
    }

    fn notices(&self, tests: Version, code: Version) -> Shown<bool> {
        let broken = self.trial(tests, code, Extent::Changed)?;
        // The new side need not be run for this, if what the broken one says cannot be mistaken.
        if failures(&broken).any(|failure| failure.cause == Cause::Load) && self.is_known_to_load() {
            return Ok(true);
        }
        let sound = self.trial(New, New, Extent::Changed)?;
        let is_new =
            |failure: &Failure| failures(&sound).all(|it| it.test != failure.test || it.cause != failure.cause);
        Ok(failures(&broken).any(is_new))
    }

    fn is_known_to_load(&self) -> bool {
        let trials = self.trials.borrow();
        trials.iter().any(|((mix, _), trial)| {
            mix.code == New && mix.tests != Broken && trial.as_ref().is_ok_and(|it| !cannot_load(it))
        })
    }
}

fn differ(one: &Trial, other: &Trial) -> bool {
    one.ran != other.ran || failures(one).map(|it| &it.test).ne(failures(other).map(|it| &it.test))
}

/// Of tests, and not of whatever else the command checks.
pub(super) fn failures(trial: &Trial) -> impl Iterator<Item = &Failure> {
    trial.failures.iter().filter(|failure| failure.cause != Cause::Gate)
}

pub(super) fn cannot_load(trial: &Trial) -> bool {
    trial.failures.iter().any(|failure| failure.cause == Cause::Load)
}

pub(super) fn unbuilt(fault: &Failure) -> String {
    format!("the tests cannot be built or run at the base: {}", fault.line)
}

/// Whether this run names the test that failed in another, as passing or as failing.
pub(super) fn names(trial: &Trial, failure: &Failure) -> bool {
    failure.test.as_ref().is_some_and(|test| {
        trial.passing.contains(test) || trial.failures.iter().any(|it| it.test.as_ref() == Some(test))
    })
}

/// Whether the test that failed in another run is known to pass in this one, or not to be there.
pub(super) fn spares(trial: &Trial, failure: &Failure) -> bool {
    let Some(test) = &failure.test else { return failures(trial).next().is_none() };
    let is_listed = || trial.passing.iter().any(|it| it == test);
    failures(trial).all(|it| it.test.as_ref() != Some(test)) && (trial.names_every_failure || is_listed())
}
