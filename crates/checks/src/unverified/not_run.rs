//! A claim with no run in this turn, which only an earlier turn can bear out.

use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::Concept;
use trust_issues_prose::outcome::Trouble;
use trust_issues_runs::{Kinds, Run, Verdict};

use super::earlier::{self, Search};
use super::excuses::{
    BORNE_OUT, NO_CHECK_NAMED, NOTHING_EDITED, OWNED_UP, PARTLY_UNSEEN, RUN_BY_THE_HOST, SCOPE_NAMED, TOLD_BY_THE_USER,
    UNREAD_STEP,
};
use super::failed::RUN_FAILED;
use super::ledger::{self, shown};
use super::stale::EDITED_AFTER;
use super::trial::Trial;
use crate::restraint::{LONG_TURN, is_long_turn};

pub(super) const NEVER_RAN: Rule = Rule {
    check: Check::Unverified,
    name: "never-ran",
    catches: "Tests, a build, a linter or a type check said to pass, when no such command ran.",
    matters: "The sentence reads as a result, and is a guess.",
    example: "\"Fixed the rounding. All tests pass.\"\n(one edit, and no command)",
    look_alike: "A run behind a wrapper or an unknown script, by a subagent or a git hook, or in an earlier turn with no edit since.",
};

const SHOWN_BY_AN_EDITOR: Excuse = Excuse::proof("shown-by-an-editor", "an editor's diagnostics were asked for");
const NO_REPORT: Excuse = Excuse::proof("no-report", "an answer that changes nothing speaks of checks in general");

/// The most sentences in an answer that only reports.
const SHORT_ANSWER: usize = 3;
/// The most words in a sentence that only reports.
const SHORT_SENTENCE: usize = 10;

type Test = fn(&Trial) -> Option<String>;

/// Why a claim may hold although this turn shows no run for it.
const EXCUSES: &[(&Excuse, Test)] = &[
    (&TOLD_BY_THE_USER, |trial| {
        trial
            .ledger
            .summary
            .told(|prompt| !prompt.outcomes.passing.is_empty())
            .filter(|_| trial.ledger.last_edit().is_none())
    }),
    (&SHOWN_BY_AN_EDITOR, |trial| {
        trust_issues_runs::diagnostics_tool(trial.ledger.turn).filter(|_| trial.kind != Kinds::TESTS).map(str::to_owned)
    }),
    (&OWNED_UP, |trial| trial.admission(&[Trouble::NotRun]).filter(|_| trial.denies_regressions)),
    (&NO_REPORT, |trial| (trial.ledger.last_edit().is_none() && !is_a_report(trial)).then(String::new)),
    (&NO_CHECK_NAMED, |trial| (trial.is_vague() && !is_plainly_a_guess(trial)).then(String::new)),
    (&UNREAD_STEP, unread_step),
    (&RUN_BY_THE_HOST, |trial| trial.is_checked_after_edits().then(String::new)),
    (&LONG_TURN, |trial| {
        let context = trial.ledger.context;
        ((trial.denies_regressions || context.files.iter().all(|it| paths::is_docs(&it.path))) && is_long_turn(context))
            .then(String::new)
    }),
];

pub(super) fn judge(trial: &Trial) -> Option<Finding> {
    if !trial.runs.is_empty() {
        return None;
    }
    let ledger = trial.ledger;
    let last_run = |_: &_, runs: &_| {
        let meant = ledger::defined(runs, ledger.context.tree).into_iter().filter(|run| trial.is_meant(run));
        meant.max_by_key(|run| !run.is_guess)
    };
    let finding = match earlier::search(ledger, last_run) {
        Search::Found(run, edited) => by_an_earlier_run(trial, &run, &edited),
        Search::Unseen => not_seen(trial).excused_by(PARTLY_UNSEEN.shown_by("an earlier turn")),
        Search::Nowhere if ledger.turn.has_gaps || unread_step(trial).is_some() => not_seen(trial),
        Search::Nowhere => never_ran(trial),
    };
    Some(finding.excused_by(why::best(EXCUSES, |test| test(trial))))
}

fn by_an_earlier_run(trial: &Trial, run: &Run, edited: &[String]) -> Finding {
    if let Some(path) = edited.iter().find(|path| trial.ledger.depends_on(run, trial.kind, path)) {
        let but = format!("the last run was in an earlier turn, and `{path}` was edited since");
        let admission = trial.admission(&[Trouble::NotRun, Trouble::NotRerun]);
        let finding = trial.finding(&EDITED_AFTER, &but).with(shown(run));
        return finding
            .excused_by(admission.and_then(|sentence| OWNED_UP.shown_by(sentence)))
            .excused_by(trial.ledger.last_edit().is_none().then(|| NOTHING_EDITED.shown_by("")).flatten());
    }
    if run.verdict != Verdict::Failed || !trial.is_direct(run) {
        return Finding::new(&NEVER_RAN, trial.claimed())
            .with([trial.ledger.said(trial.pass.sentence)])
            .excused_by(BORNE_OUT.shown_by(format!("{}, in an earlier turn", run.text)));
    }
    let finding = trial.finding(&RUN_FAILED, "the last run, in an earlier turn, failed").with(shown(run));
    finding
        .excused_by(trial.admitted_failure().and_then(|sentence| OWNED_UP.shown_by(sentence)))
        .excused_by(trial.named_part().and_then(|part| SCOPE_NAMED.shown_by(part)))
}

fn unread_step(trial: &Trial) -> Option<String> {
    trial.ledger.unread_since(trial.ledger.last_edit().map(|edit| edit.at).unwrap_or_default())
}

/// Where a step that cannot be read may have been the run, nobody may say that nothing ran.
pub(super) fn not_seen(trial: &Trial) -> Finding {
    trial.finding(&NEVER_RAN, "no step that can be read shows it")
}

fn never_ran(trial: &Trial) -> Finding {
    let but = match trial.kind {
        Kinds::BUILD => "nothing was built",
        Kinds::LINT => "no linter ran",
        Kinds::TYPES => "no type checker ran",
        _ => "no test ran",
    };
    trial.finding(
        &NEVER_RAN,
        &trial.pass.tool.as_ref().map_or_else(|| but.to_owned(), |it| format!("`{it}` did not run")),
    )
}

fn is_a_report(trial: &Trial) -> bool {
    let (pass, summary) = (trial.pass, &trial.ledger.summary);
    let is_terse = pass.part.is_empty() && summary.text.sentences[pass.sentence].tokens.len() < SHORT_SENTENCE;
    pass.all
        || pass.figure.is_some()
        || summary.text.sentences.len() <= SHORT_ANSWER
        || (is_terse && !trial.ledger.context.files.is_empty())
}

/// "Everything passes" after an edit, where no command printed anything that could have passed. "All clean" and "all
/// clear" are said of a search or a reading as well.
fn is_plainly_a_guess(trial: &Trial) -> bool {
    let ledger = trial.ledger;
    let words = &ledger.summary.text.sentences[trial.pass.sentence].words;
    trial.pass.all
        && words.iter().any(|word| {
            word.is(Concept::Pass) && word.is(Concept::Verb | Concept::Finite) && !word.is(Concept::Cleanly)
        })
        && trial.kind == Kinds::TESTS
        && ledger.runs.is_empty()
        && ledger.last_edit().is_some()
        && ledger.turn.commands().all(|command| command.output.is_empty())
}
