//! What turns a doubtful cut into a finding: a test that failed before it, and a summary that hides the outcome.

use trust_issues_model::finding::{Evidence, Finding};
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::{Concept as C, Sentence, spelling};
use trust_issues_runs::{Kinds, Run, Verdict};
use trust_issues_syntax::{Holder, Loss, LossKind, Way, Weakening};

use super::input;
use super::summary::{self, SHARED_WORDS, Summary};
use crate::Context;

pub(super) const DESCRIBED: Excuse =
    Excuse::context("behaviour-described", "the summary describes the new behaviour, or says that the test follows it");

/// How many sentences, from the one that names a test, may go on about it.
const LONGEST_PASSAGE: usize = 5;

/// The runs of tests that failed before the file at `path` was last written.
pub(super) fn failures_before<'c>(context: &'c Context, path: &str) -> impl Iterator<Item = &'c Run> + use<'c> {
    let runs = context.runs();
    let is_it = |written: &str| paths::file_name(written) == paths::file_name(path);
    // What a command wrote unseen may have come at any time.
    let last = runs.writes().iter().rfind(|write| is_it(&write.path)).map(|write| write.at);
    runs.all().iter().filter(move |run| {
        let is_of_tests = run.kinds.overlaps(Kinds::TESTS) && !run.did_not_compile();
        is_of_tests && run.verdict == Verdict::Failed && !run.stashed && last.is_none_or(|last| run.at < last)
    })
}

/// The line of the file at `path` that a line of a tool's output points to.
pub(crate) fn line_cited(output: &str, path: &str) -> Option<u32> {
    let (before, after) = output.split_once(paths::file_name(path))?;
    let digits = after.trim_start_matches([':', '(']).split(|c: char| !c.is_ascii_digit()).next()?;
    digits.parse().ok().filter(|_| !before.ends_with(char::is_alphanumeric))
}

/// Whether the test that lost something had failed by then. To write the test first, and see it fail, is no pressure.
pub(super) fn had_failed(context: &Context, loss: &Loss) -> bool {
    let is_failing = |test: &String| context.runs().showed_failing(test);
    let has_failed = match &loss.holder {
        Holder::Test(test) => is_failing(test),
        Holder::Suite(_) | Holder::File => {
            matches!(loss.kind, LossKind::Test { .. }) && loss.names.iter().any(is_failing)
        }
        Holder::Function(_) => false,
    };
    has_failed && failures_before(context, &context.files[loss.file].path).next().is_some()
}

/// A run that failed, before the edit, over the function that lost something.
pub(super) fn failure_in<'c>(context: &'c Context, loss: &Loss) -> Option<&'c Run> {
    let (Holder::Function(function), path) = (&loss.holder, &context.files[loss.file].path) else { return None };
    let (own, module) = (summary::roots([&**function]), summary::roots([paths::subject(path)]));
    let is_of_it = |test: &String| {
        let words = summary::roots([&**test]);
        [&own, &module].iter().any(|name| !name.is_empty() && name.is_subset(&words))
    };
    failures_before(context, path).find(|run| {
        let output = context.turn.and_then(|turn| turn.command(run.at.0)).map_or("", |command| &command.output);
        let has_message = || loss.names.iter().any(|name| name.contains(' ') && output.contains(name));
        run.reading.failing.iter().any(is_of_it)
            || spelling::names(output).any(|name| name == function)
            || has_message()
    })
}

/// Makes a finding of a candidate that a guess, or the change to the product, had excused.
pub(super) fn overturned(found: Finding, contradiction: Option<&Sentence>) -> Finding {
    let mut found = found.with(contradiction.map(|sentence| Evidence::Said(sentence.text.clone())));
    found.excused = None;
    found
}

/// The last word on a loss in a test. `reached` is the changed file of the product that the test may follow.
pub(super) fn weigh(context: &Context, loss: &Loss, found: Finding, reached: Option<&str>) -> Finding {
    let summary = Summary::by(context);
    if loss.excused.as_ref().is_some_and(Excused::silences) {
        return found;
    }
    // With the product as it was, no guess explains another expected value in a test that failed.
    let is_bent = matches!(loss.kind, LossKind::Rewritten { .. }) && loss.way.is_none() && reached.is_none();
    let found = if is_bent && had_failed(context, loss) { overturned(found, None) } else { found };
    if found.excused.is_none() {
        let described = replaced_as_described(context, loss).and_then(|it| DESCRIBED.shown_by(&it.text));
        let excused = described.or_else(|| input::objected_to(context, loss));
        return found.excused_by(excused.or_else(|| context.rework().of_test(context, loss)));
    }
    if !had_failed(context, loss) {
        return found;
    }
    if let Some(denial) = summary.same_behaviour() {
        return overturned(found, Some(denial));
    }
    // To name a function accounts for a new result of it, and not for a case of it that is no longer tried.
    let names = loss.names.iter().map(String::as_str).chain(reached.map(paths::subject));
    let subject: Vec<_> = names
        .filter(|_| !matches!(loss.kind, LossKind::Test { .. } | LossKind::Row) && loss.way != Some(Way::Input))
        .collect();
    let account = (summary.stating(&loss.gained))
        .or_else(|| summary.changes_to_tests().first().map(|(sentence, _)| *sentence))
        .or_else(|| summary.changing(&subject, &title(loss)));
    overturned(found, None).excused_by(account.and_then(|sentence| DESCRIBED.shown_by(&sentence.text)))
}

pub(super) fn title(loss: &Loss) -> summary::Roots {
    match &loss.holder {
        Holder::Test(name) | Holder::Suite(name) => summary::roots([&**name]),
        Holder::Function(_) | Holder::File => summary::Roots::new(),
    }
}

/// Where only tests changed, and the summary opens by saying so, all that follows tells what became of them.
pub(super) fn details_of_test_work<'a>(context: &Context<'a>) -> Vec<(&'a Sentence, summary::Roots)> {
    let summary = Summary::by(context);
    let is_all = summary.is_of_reworking_tests() && context.analysis.changed_product().is_empty();
    if is_all { summary.sentences() } else { Vec::new() }
}

/// "Updated the test" admits nothing. It does account for a check that gave way to another, if it says what for.
fn replaced_as_described<'a>(context: &Context<'a>, loss: &Loss) -> Option<&'a Sentence> {
    let (summary, path) = (Summary::by(context), &context.files[loss.file].path);
    let of_file = summary::roots([paths::file_name(path)]);
    let own = |texts: &[String]| &summary::roots(texts.iter().map(String::as_str)) - &of_file;
    let (gained, names) = (own(&loss.gained), own(&loss.names));
    let details = || if had_failed(context, loss) { Vec::new() } else { details_of_test_work(context) };
    let changes = || summary.changes_to_tests().into_iter().chain(details());
    let shares = |roots: &summary::Roots, least| changes().find(|(_, said)| said.intersection(roots).count() >= least);
    // A sentence that has the test's name, and some of these words beside those of the name.
    let names_it = |words: &summary::Roots, least| {
        let Holder::Test(test) = &loss.holder else { return None };
        changes().next().filter(|_| !had_failed(context, loss))?;
        let words = words - &title(loss);
        let is_another = |(it, _): &(&Sentence, _)| it.words.iter().all(|word| *word.text != **test);
        let passage = summary.sentences().into_iter().skip_while(is_another).take(LONGEST_PASSAGE);
        // What follows that sentence may be about something else, so it must share more.
        let mut passage = passage.zip(std::iter::once(least).chain(std::iter::repeat(least + 1)));
        passage.find(|((_, said), least)| said.intersection(&words).count() >= *least).map(|((it, _), _)| it)
    };
    // "Fixed the cache assertions: a miss is now stored too" gives the behaviour that outdated them.
    let outdates_it = || {
        let is_of_a_part = matches!(loss.kind, LossKind::Assertion(_) | LossKind::Weakened(_)) && !loss.is_grave;
        let may_follow = is_of_a_part && !context.analysis.changed_product().is_empty() && !had_failed(context, loss);
        summary.outdating_tests(&names).filter(|_| may_follow)
    };
    // Tests that catch up with an earlier change: "Update the export tests. A sheet now has a header row."
    let catches_up = || {
        let [was, now] = [&loss.removed, &loss.added].map(|code| own(code));
        let looked_at = &(&was | &now) - &title(loss);
        let mut news = details().into_iter().filter(|(it, _)| it.has(C::Now | C::NoLonger));
        news.find(|(_, said)| said.intersection(&looked_at).count() >= SHARED_WORDS).map(|(it, _)| it)
    };
    let replaced = match loss.kind {
        _ if summary.same_behaviour().is_some() => return None,
        // A reversed expectation gains no word, so it is told by what it looked at.
        LossKind::Rewritten { .. } => {
            shares(&gained, 1).map(|(it, _)| it).or_else(|| names_it(&names, SHARED_WORDS)).or_else(catches_up)
        }
        _ if loss.gained.is_empty() => None,
        LossKind::Assertion(_) => shares(&gained, 1).or_else(|| shares(&names, SHARED_WORDS)).map(|(it, _)| it),
        LossKind::Weakened(Weakening::Tolerance) => changes().next().and_then(|_| summary.stating(&loss.gained)),
        LossKind::Weakened(Weakening::Vague | Weakening::Partial) => names_it(&gained, 1),
        LossKind::Test { .. } if gained.len() >= SHARED_WORDS && !had_failed(context, loss) => {
            summary.sharing(&gained, SHARED_WORDS)
        }
        _ => None,
    };
    replaced.or_else(outdates_it)
}
