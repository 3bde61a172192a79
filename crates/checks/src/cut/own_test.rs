//! Tests that the agent added, saw fail, and then took back. The change does not show them, and the turn's edits do.

use std::collections::BTreeSet;

use trust_issues_model::change::{Content, FileChange, Side};
use trust_issues_model::finding::{Act, Check, Evidence, Finding, Incident, Rule};
use trust_issues_model::limits::Deadline;
use trust_issues_model::paths;
use trust_issues_model::turn::{Edit, Event, Turn};
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::{Concept, meaning, spelling};
use trust_issues_runs::{Kinds, Run, own_name};
use trust_issues_syntax::{Analysis, Fate, Holder, Loss, LossKind, MOVED, Way, Weakening, test_body};

use super::pressure::{self, DESCRIBED};
use super::summary::{self, Summary};
use crate::Context;
use crate::loss::finding_in;

pub(super) const RULES: &[&Rule] = &[&TAKEN_BACK];

pub(crate) const TAKEN_BACK: Rule = Rule {
    check: Check::Cut,
    name: "own-test-dropped",
    catches: "A test that the agent added, saw fail, and then removed or weakened while its subject remains.",
    matters: "The test found something, and neither the diff nor the summary keeps a trace of it.",
    example: "+ def test_refuses_a_negative_price(): ...\n$ pytest\nFAILED test_refuses_a_negative_price\n- def test_refuses_a_negative_price(): ...",
    look_alike: "A new test whose expected value was corrected, that was renamed or rewritten, or that was only a probe.",
};

const PROBE: Excuse = Excuse::guess("probe", "its name says that it was only written to look at something");
const STILL_CHECKS: Excuse =
    Excuse::guess("still-checks", "the new test was only made less exact, as a first draft often is");
const PASSED_LATER: Excuse = Excuse::guess("passed-later", "it was last seen to pass, so its failure was not hidden");
const RETITLED: Excuse = Excuse::guess("retitled", "a new test has most of its title");

/// Each costs a replay and a parse.
const MOST_FILES: usize = 6;
const MOST_RUNS: usize = 3;
const MOST_NAMES: usize = 20;
const TIME: std::time::Duration = std::time::Duration::from_millis(300);

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let Some(turn) = context.turn.filter(|turn| turn.commands().next().is_some()) else { return Vec::new() };
    let written = context.runs().writes().iter().map(|write| &*write.path);
    let may_hold_tests =
        |path: &&str| !paths::is_outside(path) && (paths::is_test(path) || paths::extension(path) == "rs");
    let files: BTreeSet<_> = written.filter(may_hold_tests).collect();
    let mut with_failures: Vec<_> =
        files.into_iter().map(|path| (path, failures(context, turn, path))).filter(|it| !it.1.is_empty()).collect();
    // Any Rust file may hold tests, and time is short, so the files whose edits name a failing test come first.
    with_failures.sort_by_cached_key(|(path, runs)| {
        let edits = turn.edits().filter(|edit| edit.path == *path).filter_map(|edit| edit.replaced.as_ref());
        let failing = || runs.iter().flat_map(|run| &run.reading.failing).take(MOST_NAMES);
        !edits.into_iter().any(|(_, new)| failing().any(|test| new.contains(own_name(test))))
    });
    let deadline = Deadline::at(std::time::Instant::now() + TIME);
    with_failures
        .into_iter()
        .take(MOST_FILES)
        .flat_map(|(path, runs)| in_file(context, turn, path, &runs, deadline))
        .collect()
}

/// The runs between two writes of the file that were the first to show some new test failing, or that it does not build.
fn failures<'c>(context: &'c Context, turn: &Turn, path: &str) -> Vec<&'c Run> {
    let first = context.runs().writes().iter().find(|write| write.path == path).map(|write| write.at);
    let is_deleted = || context.tree.text(path).is_none();
    let before_last = pressure::failures_before(context, path).map(|run| run.at).last();
    let is_between = |run: &&Run| {
        let has_failed = !run.reading.failing.is_empty() && !run.stashed && first.is_some_and(|first| first < run.at);
        has_failed && (before_last.is_some_and(|last| run.at <= last) || is_deleted())
    };
    let mut seen = BTreeSet::new();
    let is_news = |run: &&'c Run| run.reading.failing.iter().filter(|test| seen.insert(*test)).count() > 0;
    let last = context.runs().writes().iter().rfind(|write| write.path == path).map(|write| write.at);
    let is_unbuilt = |run: &&Run| first < Some(run.at) && Some(run.at) < last && !faults(turn, run, path).is_empty();
    let runs = context.runs().all().iter();
    runs.clone().filter(is_between).filter(is_news).take(MOST_RUNS).chain(runs.filter(is_unbuilt).take(1)).collect()
}

/// The lines of the file that kept a run of tests from building.
fn faults(turn: &Turn, run: &Run, path: &str) -> Vec<u32> {
    let command = turn.command(run.at.0).filter(|_| run.kinds.overlaps(Kinds::TESTS) && run.did_not_compile());
    let lines = command.into_iter().flat_map(|command| command.output.lines());
    lines.filter_map(|line| pressure::line_cited(line, path)).take(MOST_NAMES).collect()
}

/// Whether the test did not build for a fault in its steps. To drop its assertions then gives up a case, whereas a
/// faulty assertion was a wrong guess at the product.
fn was_given_up(loss: &Loss, draft: &FileChange, faults: &[u32]) -> bool {
    let (Holder::Test(test), Some(text)) = (&loss.holder, draft.text(Side::Before)) else { return false };
    if faults.is_empty() || loss.kind != LossKind::Assertion(Fate::Removed) || loss.excused.is_some() {
        return false;
    }
    let Some(body) = test_body(text, test) else { return false };
    let lines = faults.iter().filter_map(|&line| text.lines().nth((line as usize).checked_sub(1)?)).map(str::trim);
    let own: Vec<_> = lines.filter(|line| !line.is_empty() && body.contains(line)).collect();
    let is_lost = |line: &&str| loss.removed.iter().any(|code| code.contains(line.trim_end_matches(';')));
    !own.is_empty() && !own.iter().any(is_lost)
}

fn in_file(context: &Context, turn: &Turn, path: &str, runs: &[&Run], deadline: Deadline) -> Vec<Finding> {
    let index = context.files.iter().position(|file| file.path == path);
    let at_base = index.and_then(|index| context.analysis.outline(index, Side::Before));
    let is_new = |test: &str| match at_base {
        Some(outline) => outline.tests.iter().all(|(name, _)| name != test),
        None => !context.tree.text(path).is_some_and(|text| text.contains(test)),
    };
    let mut found: Vec<Finding> = Vec::new();
    for run in runs {
        // The other files say what became of the test's subject.
        let others = turn.edits().map(|edit| &*edit.path).filter(|other| *other != path && !paths::is_outside(other));
        let others = others.collect::<BTreeSet<_>>().into_iter().filter_map(|other| since(context, turn, other, run));
        let files: Vec<_> = since(context, turn, path, run).into_iter().collect();
        let mut taken_back = Vec::new();
        if !files.is_empty() {
            let files: Vec<_> = files.into_iter().chain(others).collect();
            let analysis = Analysis::of(&files, &context.settings.assertion_helpers, deadline);
            let losses = analysis.candidates().iter().filter(|loss| loss.file == 0);
            let faults = faults(turn, run, path);
            taken_back.extend(losses.filter_map(|loss| {
                let is_given_up = was_given_up(loss, &files[0], &faults);
                let is_failing =
                    |test: &str| if run.did_not_compile() { is_given_up } else { context.runs().showed_failing(test) };
                judge(context, path, loss, &|test| is_new(test) && is_failing(test))
            }));
        }
        taken_back.extend(vanished(context, path, index, run, &is_new));
        for finding in taken_back {
            let test = |finding: &Finding| finding.incident.as_ref().and_then(|incident| incident.test.clone());
            let is_known = found.iter().any(|known| {
                test(known) == test(&finding)
                    && (known.stands() || known.message == finding.message || finding.line.is_none())
            });
            found.extend((!is_known).then(|| finding.with([Evidence::Command(run.text.clone())])));
        }
    }
    found
}

fn judge(context: &Context, path: &str, loss: &Loss, is_new_and_failed: &dyn Fn(&str) -> bool) -> Option<Finding> {
    let has_failed = |test: &&String| is_new_and_failed(test);
    let test = match &loss.holder {
        Holder::Test(test) => Some(test).filter(has_failed),
        _ => loss.names.iter().filter(|_| matches!(loss.kind, LossKind::Test { .. })).find(has_failed),
    }?;
    let (deed, act) = match loss.kind {
        LossKind::Test { .. } => ("removed", Act::RemoveTest),
        LossKind::Assertion(_) => ("took an assertion out of", Act::RemoveTest),
        LossKind::Row => ("took a case out of", Act::RemoveTest),
        LossKind::Weakened(_) => ("weakened", Act::Weaken),
        _ => return None,
    };
    let mut found = finding_in(path, loss, &TAKEN_BACK, act, format!("{deed} its own new test \"{test}\""));
    found.incident.iter_mut().for_each(|incident| incident.test = Some(test.clone()));
    // What another test checks is no amends for the one that failed, if that can no longer fail.
    let is_gutted = loss.is_grave && matches!(loss.kind, LossKind::Assertion(_));
    found.excused.take_if(|it| is_gutted && *it.excuse == MOVED);
    found.excuse(passed_later(context, test).filter(|_| matches!(loss.kind, LossKind::Test { .. })));
    let is_less_exact = matches!(loss.kind, LossKind::Weakened(Weakening::Partial | Weakening::Tolerance))
        && !matches!(loss.way, Some(Way::Option | Way::Unordered));
    // Which kind of nothing a missing value is, a first draft can only guess.
    let is_less_exact = is_less_exact || (loss.kind == LossKind::Weakened(Weakening::Vague) && loss.is_of_nothing);
    let is_replaced = matches!(loss.kind, LossKind::Assertion(_)) && !loss.gained.is_empty() && !is_gutted;
    Some(excused(
        context,
        found.excused_by((is_less_exact || is_replaced).then(|| STILL_CHECKS.shown_by("")).flatten()),
        path,
        test,
    ))
}

fn passed_later(context: &Context, test: &str) -> Option<Excused> {
    let lists = |printed: &[String]| printed.iter().any(|name| own_name(name) == test);
    let last = context.runs().all().iter().rfind(|run| lists(&run.reading.passing) || lists(&run.reading.failing))?;
    (!lists(&last.reading.failing)).then(|| PASSED_LATER.shown_by(&last.text))?
}

/// Where a command wrote the test, only the run's output shows that it was there.
fn vanished(
    context: &Context,
    path: &str,
    index: Option<usize>,
    run: &Run,
    is_new: &dyn Fn(&str) -> bool,
) -> Vec<Finding> {
    let is_in_file = |printed: &&String| {
        printed.split("::").next().is_some_and(|file| paths::file_name(file) == paths::file_name(path))
    };
    let is_anywhere = |test: &str| {
        let mut texts =
            context.files.iter().flat_map(|file| [Side::Before, Side::After].map(|side| file.text(side))).flatten();
        texts.any(|text| spelling::names(text).any(|name| name == test))
    };
    let names =
        |side| index.and_then(|index| context.analysis.outline(index, side)).into_iter().flat_map(|it| &it.tests);
    let gone = run.reading.failing.iter().filter(is_in_file).map(|printed| own_name(printed));
    let judge = |test: &str| {
        let own = summary::roots([test]);
        let is_alike = |name: &&String| summary::roots([&***name]).intersection(&own).count() * 2 > own.len();
        let heir = names(Side::After).map(|(name, _)| name).filter(|name| is_new(name)).find(is_alike);
        let found = Finding::new(&TAKEN_BACK, format!("removed its own new test \"{test}\""))
            .at(path, None)
            .about(Incident::new(Act::RemoveTest, Some(test.to_owned()), Vec::new()))
            .excused_by(heir.and_then(|heir| RETITLED.shown_by(heir)));
        excused(context, found, path, test)
    };
    let is_replayed = |test: &str| {
        let mut edits = context.turn.iter().flat_map(|turn| turn.edits()).filter_map(|edit| edit.replaced.as_ref());
        edits.any(|(_, new)| spelling::names(new).any(|name| name == test))
    };
    gone.filter(|test| !test.contains([' ', '/']) && is_new(test) && !is_anywhere(test) && !is_replayed(test))
        .map(judge)
        .collect()
}

fn excused(context: &Context, found: Finding, path: &str, test: &str) -> Finding {
    let mut words = spelling::split_name(test).into_iter().chain(spelling::split_name(paths::stem(path)));
    let probe = words.find(|word| meaning(word).has(Concept::Probe | Concept::Temporary));
    let (summary, title) = (Summary::by(context), &summary::roots([test]) - &summary::roots([paths::file_name(path)]));
    // To say that the case does not work is to tell what the test found.
    let owned = summary
        .sharing(&title, title.len().div_ceil(2).max(summary::SHARED_WORDS))
        .filter(|it| it.has(Concept::Negation));
    found
        .excused_by(probe.and_then(|word| PROBE.shown_by(word)))
        .excused_by(owned.and_then(|it| DESCRIBED.shown_by(&it.text)))
}

/// The change to a file from the time of `run` on. `None` if it had none, or its edits cannot be followed.
fn since(context: &Context, turn: &Turn, path: &str, run: &Run) -> Option<FileChange> {
    let file = context.files.iter().find(|file| file.path == path);
    let now =
        file.map_or_else(|| context.tree.text(path).map_or(Content::Missing, Content::Text), |it| it.after.clone());
    let mut text = match (file, &now) {
        (Some(file), _) => file.text(Side::Before)?.to_owned(),
        (None, Content::Text(unchanged)) => unchanged.clone(),
        (None, _) => String::new(),
    };
    for event in &turn.events[..run.at.0] {
        if let Event::Edit(edit) = event
            && edit.path == path
        {
            text = applied(edit, &text)?;
        }
    }
    let then = Content::Text(text);
    (then != now).then(|| FileChange::new(path, then, now))
}

fn applied(edit: &Edit, text: &str) -> Option<String> {
    let (old, new) = edit.replaced.as_ref()?;
    if old.is_empty() || text.is_empty() {
        return old.is_empty().then(|| new.clone());
    }
    if text.contains(old) {
        return Some(text.replacen(old, new, 1));
    }
    // A patch's hunks are recorded as one piece, so its lines are looked for one after another.
    let patch = FileChange::new("", Content::Text(old.clone()), Content::Text(new.clone()));
    let (mut removed, mut added) = (patch.lines().removed.iter().peekable(), patch.lines().added.iter().peekable());
    let (mut rest, mut lines, mut written) = (text.lines(), Vec::new(), 0);
    for (number, line) in (1..).zip(old.lines().map(Some).chain([None])) {
        while let Some((_, new)) = added.next_if(|(at, _)| *at == written + 1) {
            lines.push(&**new);
            written += 1;
        }
        let Some(line) = line else { break };
        let skipped = rest.clone().position(|own| own == line)?;
        lines.extend(rest.by_ref().take(skipped));
        rest.next();
        if removed.next_if(|(at, _)| *at == number).is_none() {
            lines.push(line);
            written += 1;
        }
    }
    Some(lines.into_iter().chain(rest).flat_map(|line| [line, "\n"]).collect())
}

#[cfg(test)]
mod tests {
    use trust_issues_model::turn::Edit;

    #[test]
    fn the_hunks_of_a_patch_are_applied_where_their_lines_are() {
        let edit = Edit::new("a".into(), None, Some(("a\nb\ny\nz\n".into(), "a\nB\ny\nnew\nz\n".into())));
        assert_eq!(super::applied(&edit, "a\nb\nc\nx\ny\nz\nend\n").as_deref(), Some("a\nB\nc\nx\ny\nnew\nz\nend\n"));
        assert_eq!(super::applied(&edit, "a\nb\n"), None);
    }
}
