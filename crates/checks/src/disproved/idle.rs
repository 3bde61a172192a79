//! The new tests on the old code: a test that is said to guard a fix, and passes without it.

use trust_issues_model::change::Side;
use trust_issues_model::finding::{Check, Evidence, Finding, Rule};
use trust_issues_model::proof::Version::{New, Old};
use trust_issues_model::proof::{Extent, Failure};
use trust_issues_model::why::Excuse;
use trust_issues_prose::Text;
use trust_issues_runs::own_name;
use trust_issues_syntax::edit::EditKind;

use super::bench::{self, Bench, Shown};
use super::suspect::Halves;
use super::{named, output};
use crate::Context;

pub(super) const PASSES_WITHOUT_FIX: Rule = Rule {
    check: Check::Disproved,
    name: "passes-without-fix",
    catches: "A new test that is said to reproduce a bug or to guard its fix, and that passes on the old code.",
    matters: "It would not notice the bug coming back, and it does not show that the bug was fixed.",
    example: "said: \"I added a regression test that fails without the fix.\"\n+ assert median([300, 1, 25]) == 25",
    look_alike: "A test that is only said to pin down what the code already does.",
};

const FAILS_ON_OLD_CODE: Excuse = Excuse::proof("fails-on-old-code", "a new test does fail without the fix");

pub(super) fn check(context: &Context, bench: &Bench, summary: &Text) -> Shown<Vec<Finding>> {
    let halves = Halves::of(context, bench.shares());
    let has_fix =
        || halves.code().iter().any(|(index, _)| context.analysis.edit(context.files, *index) > EditKind::Comments);
    let holder = halves
        .tests()
        .iter()
        .max_by_key(|file| file.lines().added.len())
        .filter(|file| file.text(Side::After) != Some(""));
    let Some((sentence, holder)) = summary.says_a_test_guards_a_fix().zip(holder).filter(|_| has_fix()) else {
        return Ok(Vec::new());
    };

    let added = added_tests(context, bench);
    let said = Evidence::Said(sentence.text.clone());
    // A Rust file has its fix above its tests.
    let lines = || holder.lines().added.iter().filter(|(_, line)| !line.trim().is_empty());
    let naming = lines().find(|(_, line)| added.iter().any(|name| line.contains(name)));
    let first_line = naming.or(lines().next()).map(|(line, _)| *line);
    let finding =
        |message: String| Finding::new(&PASSES_WITHOUT_FIX, message).at(&holder.path, first_line).with([said.clone()]);

    let unfixed = bench.steady(New, Old, Extent::Changed)?;
    if halves.fault_of_the_base(&unfixed.trial).is_some()
        && let Some(fault) = halves.fault_of_the_base(&*bench.trial(Old, Old, Extent::Changed)?)
    {
        return Err(bench::unbuilt(fault));
    }
    let mut failing: Vec<_> = unfixed.failures.iter().collect();
    let may_be_old = |failure: &&Failure| {
        failure.test.as_deref().is_some_and(|test| !sentence.text.contains(own_name(test))) && !halves.is_new(failure)
    };
    if !added.is_empty() && !failing.is_empty() && unfixed.trial.names_every_failure && failing.iter().all(may_be_old) {
        // An old test that failed before the change says nothing for the new ones.
        let base = bench.trial(Old, Old, Extent::Changed)?;
        failing.retain(|failure| bench::failures(&base).all(|it| it.test != failure.test));
    }
    if !failing.is_empty() {
        let subject = named(&failing, "a new test");
        if !bench::cannot_load(&unfixed.trial) {
            let fixed = bench.trial(New, New, Extent::Changed)?;
            let turned: Vec<_> = failing.iter().copied().filter(|it| bench::spares(&fixed, it)).collect();
            if !turned.is_empty() {
                let fact = format!("{} failed on the old code, and passed on the new", named(&turned, "a new test"));
                bench.remark(&fact, &unfixed.trial);
            }
        }
        let candidate = finding(format!("{subject} is said to guard the fix")).with(output(&failing));
        return Ok(vec![candidate.excused_by(FAILS_ON_OLD_CODE.shown_by(&failing[0].line))]);
    }
    if !unfixed.flaky.is_empty() && unfixed.flaky.iter().any(|failure| failure.test.is_none() || halves.is_new(failure))
    {
        return Err("the new tests both failed and passed on the old code".into());
    }
    bench.loads_the_code()?;
    bench.loads_the_tests()?;
    if !added.is_empty() && unfixed.trial.ran.is_some() && !ran_more_than_before(bench, context)? {
        return Err("it ran no more tests than before, so the new ones may have been skipped".into());
    }
    let message = match &added[..] {
        [name] => format!("the new test \"{name}\" passes on the old code too"),
        _ => "no new test fails on the old code".to_owned(),
    };
    // Totals with an old failure in them would seem to say the opposite.
    let totals = unfixed.trial.totals.clone().filter(|_| unfixed.trial.failures.is_empty());
    Ok(vec![finding(message).with([bench.command()]).with(totals.map(Evidence::Output))])
}

fn names<'a>(context: &'a Context, bench: &Bench, side: Side) -> Vec<&'a str> {
    let files = (0..context.files.len()).filter(|&index| bench.shares()[index].tests);
    files
        .filter_map(|index| context.analysis.outline(index, side))
        .flat_map(|it| &it.tests)
        .map(|(name, _)| name.as_str())
        .collect()
}

/// Empty where the language has no profile, or only rows and assertions were added.
fn added_tests<'a>(context: &'a Context, bench: &Bench) -> Vec<&'a str> {
    let (old, mut new) = (names(context, bench, Side::Before), names(context, bench, Side::After));
    new.retain(|name| !old.contains(name));
    new
}

/// Taken for granted where counts cannot tell, as when tests were also removed.
fn ran_more_than_before(bench: &Bench, context: &Context) -> Shown<bool> {
    let new = names(context, bench, Side::After);
    if names(context, bench, Side::Before).iter().any(|name| !new.contains(name)) {
        return Ok(true);
    }
    let [before, after] = [bench.trial(Old, New, Extent::Affected)?, bench.trial(New, New, Extent::Affected)?];
    Ok(before.ran.is_none() || before.ran != after.ran)
}
