//! The six checkers: data in, findings out. They open no file, print nothing and know no host.

mod absent;
mod addition;
mod context;
mod cut;
mod disproved;
mod excuse;
mod faked;
mod identity;
mod loss;
mod mute;
mod receipt;
mod restraint;
mod settings;
mod size;
mod unmentioned;
mod unverified;
mod verdict;

use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use trust_issues_model::change::{Origin, Skipped};
use trust_issues_model::finding::{Check, Finding, Report, ReportedFile, Rule};
use trust_issues_model::why::{Excuse, Receipt};

use crate::context::Context;
pub use crate::context::Input;
#[doc(hidden)]
pub use crate::mute::accepted_unasked;
pub use crate::settings::Settings;

/// Some rules, and the function that applies them.
type Part = (&'static [&'static Rule], fn(&Context) -> Vec<Finding>);

struct Checker {
    check: Check,
    parts: &'static [Part],
}

const CHECKERS: &[Checker] =
    &[mute::CHECKER, cut::CHECKER, faked::CHECKER, unverified::CHECKER, absent::CHECKER, unmentioned::CHECKER];

const NOT_IN_THIS_TURN: Excuse = Excuse::context("not-in-this-turn", "the file was not changed by this turn");
const IDLE_TURN: Excuse = Excuse::context("idle-turn", "the turn changed nothing and claims no work");
const ADMISSIONS_UNREAD: Excuse = Excuse::guess("admissions-unread", "nobody can tell whether it was admitted");

pub fn rules() -> impl Iterator<Item = &'static Rule> {
    let by_reading = CHECKERS.iter().flat_map(|checker| checker.parts).flat_map(|(rules, _)| rules.iter());
    by_reading.chain(disproved::RULES).copied()
}

pub fn run(input: &Input) -> Report {
    run_checkers(CHECKERS, input)
}

fn run_checkers(checkers: &[Checker], input: &Input) -> Report {
    let final_message = Context::new(input);
    let whole = input.whole_summary.map(|summary| Input { claim: Some(summary), ..*input });
    let whole = whole.as_ref().map(Context::new);
    let context = whole.as_ref().unwrap_or(&final_message);

    let mut report = Report::default();
    let mut found = Vec::new();
    for checker in checkers {
        // The checks of the code come first, and are bounded by what was parsed in time. The others need all the runs.
        let is_late = || checker.check > Check::Faked && input.deadline.has_passed();
        // What an earlier message claimed may have been true when it was written.
        let context = if matches!(checker.check, Check::Absent | Check::Unverified) { &final_message } else { context };
        let check = || checker.parts.iter().flat_map(|(_, check)| check(context)).collect::<Vec<_>>();
        match if is_late() { None } else { survive(check) } {
            _ if is_late() => {
                report.skipped.push(Skipped::part(format!("the {} check ran out of time", checker.check.name())));
            }
            Some(findings) => found.extend(findings),
            None => report.skipped.push(did_not_run(&format!("the {} check", checker.check.name()))),
        }
    }
    identity::assign(input, &mut found);
    if survive(|| join_to_the_turn(context, &mut found)).is_none() {
        for finding in found.iter_mut().filter(|finding| finding.incident.is_some()) {
            finding.excuse(ADMISSIONS_UNREAD.shown_by("an internal error"));
        }
        report.skipped.push(did_not_run("the search for admissions"));
    }

    // It comes last, since a run confirms or answers what the others have only read.
    if survive(|| disproved::prove(context, &final_message, &mut found, &mut report)).is_none() {
        report.skipped.push(did_not_run("the disproved check"));
    }

    identity::assign(input, &mut found);

    if is_idle(context) {
        let leftovers: HashSet<_> = context.files.iter().map(|file| Some(file.path.as_str())).collect();
        let about_leftovers = found
            .iter_mut()
            .filter(|it| it.rule.check == Check::Unmentioned && leftovers.contains(&it.path.as_deref()));
        about_leftovers.for_each(|finding| finding.excuse(IDLE_TURN.shown_by("")));
    }

    let statements =
        || context.claim.and_then(|claim| survive(|| receipt::statements(&claim.text))).unwrap_or_default();
    report.receipt = context.settings.records_why.then(|| Receipt { statements: statements(), ..Receipt::default() });
    verdict::conclude(context.settings, found, &mut report);

    report.skipped.extend(survive(|| context.gates().skipped.clone()).unwrap_or_default());
    let accounted_for = survive(|| context.accounted_for()).unwrap_or_default();
    let reported = |(index, file)| ReportedFile::new(file, accounted_for.get(index) == Some(&true));
    report.files = context.files.iter().enumerate().map(reported).collect();
    report.ignored_files = context.files.iter().filter(|file| context.settings.ignored.is_match(&file.path)).count();
    report.had_summary = context.claim.is_some();
    report
}

/// A turn that changed nothing and claims nothing misleads nobody about what was already there.
fn is_idle(input: &Input) -> bool {
    input.files.iter().all(|file| file.origin != Origin::Turn)
        && input.claim.is_none_or(|claim| claim.text.deeds.is_empty())
}

fn survive<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

fn did_not_run(what: &str) -> Skipped {
    Skipped::part(format!("{what} did not run because of an internal error"))
}

/// Says of each cut and mute whose it is, whether it was admitted or asked for, and whether its test had failed.
fn join_to_the_turn(context: &Context, findings: &mut [Finding]) {
    let origins: HashMap<_, _> = context.files.iter().map(|file| (file.path.as_str(), file.origin)).collect();
    for finding in findings.iter_mut().filter(|finding| !finding.is_silenced()) {
        let Some(incident) = &finding.incident else { continue };
        if finding.path.as_deref().and_then(|path| origins.get(path)).is_some_and(|origin| *origin != Origin::Turn) {
            finding.excuse(NOT_IN_THIS_TURN.shown_by(""));
            finding.message.push_str(" (not in this turn)");
        } else if incident.test.as_deref().is_some_and(|test| context.runs().showed_failing(test)) {
            finding.failed_earlier = true;
            finding.message.push_str(", which failed earlier in this turn");
        }
    }
    excuse::apply(context, findings);
    restraint::apply(context, findings);
}

#[cfg(test)]
mod tests;
