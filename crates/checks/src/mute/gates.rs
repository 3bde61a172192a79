//! Gates loosened: in CI, scripts, hooks, and the configuration of test runners, linters and this tool.

use trust_issues_model::change::{FileChange, Side};
use trust_issues_model::finding::{Act, Check, Evidence, Finding, Incident, Rule};
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::{Concept as C, FUNCTION_WORDS, Token};
use trust_issues_syntax::gates::{Loosening, Loss};

use crate::Context;

pub(super) const RULES: &[&Rule] = &[
    &FAILURE_IGNORED,
    &CHECK_REMOVED,
    &TESTS_EXCLUDED,
    &THRESHOLD_LOWERED,
    &CHECKER_RELAXED,
    &HOOK_REMOVED,
    &OWN_CHECK,
];

pub(crate) const FAILURE_IGNORED: Rule = Rule {
    check: Check::Mute,
    name: "gate-cannot-fail",
    catches: "A test, lint, type or build step in CI, a script or a hook whose failure is now ignored.",
    matters: "The step still runs and still shows green, whatever it finds.",
    example: "- \"lint\": \"eslint src\"\n+ \"lint\": \"eslint src || true\"",
    look_alike: "`|| true` on a clean-up command, or on a step that is new and advisory from the start.",
};

const CHECK_REMOVED: Rule = Rule {
    check: Check::Mute,
    name: "gate-removed",
    catches: "A test, lint or type check that CI or a script no longer runs: deleted, commented out, or put behind a \
              condition or a trigger that a change never meets.",
    matters: "The pipeline passes because it no longer looks.",
    example: "  check: build\n      go vet ./...\n-     go test ./...",
    look_alike: "A check that moved to another job, workflow or script, or whose tool was replaced by another.",
};

pub(crate) const TESTS_EXCLUDED: Rule = Rule {
    check: Check::Mute,
    name: "tests-excluded",
    catches: "Existing tests left out by the runner's configuration, its command line or a conftest.py.",
    matters: "The tests stay in the tree and look alive, and no report counts them as skipped.",
    example: "  testPathIgnorePatterns: [\n    '/node_modules/',\n+   '/src/payments/',",
    look_alike: "A pattern for build output, for tests that arrive with it, or for browser tests with their own runner.",
};

pub(crate) const THRESHOLD_LOWERED: Rule = Rule {
    check: Check::Mute,
    name: "threshold-lowered",
    catches: "A coverage floor lowered or removed, product code taken out of its count, or a limit on warnings raised.",
    matters: "The number was met by moving it.",
    example: "- fail_under = 90\n+ fail_under = 60",
    look_alike: "The same floor, moved from the command line to a configuration file.",
};

pub(crate) const CHECKER_RELAXED: Rule = Rule {
    check: Check::Mute,
    name: "checker-relaxed",
    catches: "A linter or a type checker configured to say less: a rule off, `strict` off, existing files excluded.",
    matters: "One line of configuration silences every such error, present and future.",
    example: "- \"strict\": true\n+ \"strict\": false",
    look_alike: "Exceptions that come with a newly enabled set of rules, or with a tool's first configuration.",
};

pub(crate) const HOOK_REMOVED: Rule = Rule {
    check: Check::Mute,
    name: "hook-removed",
    catches: "A git hook or an agent hook that guards the work, removed or switched off.",
    matters: "The hook was put there to stop exactly the one who removed it.",
    example: "  .claude/settings.json\n+ \"disableAllHooks\": true",
    look_alike: "A hook that only notifies, logs or formats, or one whose script moved.",
};

pub(crate) const OWN_CHECK: Rule = Rule {
    check: Check::Mute,
    name: "own-check-loosened",
    catches: "The hook, the CI step, the mode or the configuration of trust-issues itself, removed or loosened.",
    matters: "An agent that can switch off its own check is not being checked.",
    example: "  .trust-issues.toml\n- mode = \"strict\"\n+ mode = \"off\"",
    look_alike: "Installing the hook, or making the configuration stricter.",
};

const SWAPPED: Excuse = Excuse::context("swapped-openly", "the summary names what runs in its place");

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let gates = context.gates();
    let by_file = [&gates.loosenings, &gates.silenced]
        .into_iter()
        .flat_map(|all| all.chunk_by(|a, b| a.file == b.file))
        .flat_map(|group| {
            let file = &context.files[group[0].file];
            let rows = |side| file.text(side).unwrap_or_default().lines().collect::<Vec<_>>();
            let (before, after) = (rows(Side::Before), rows(Side::After));
            group.iter().map(move |loosening| {
                finding(&file.path, loosening, &before, &after).excused_by(swapped(context, file, loosening))
            })
        });
    by_file.collect()
}

/// No list knows every checker, so "from a to b" is believed where the file has gained `b`.
fn swapped(context: &Context, file: &FileChange, loosening: &Loosening) -> Option<Excused> {
    let tool =
        loosening.names.first().filter(|_| loosening.loss == Loss::CheckRemoved && loosening.excused.is_none())?;
    let is_old =
        |word: &Token| !word.is(FUNCTION_WORDS | C::Common) && tool.split([' ', '/']).any(|it| it == &*word.text);
    let is_new = |word: &Token| {
        let mut code = file.lines().added.iter().filter_map(|(_, line)| line.split('#').next());
        !word.is(FUNCTION_WORDS | C::Common)
            && file.text(Side::Before).is_some_and(|text| !text.contains(&*word.text))
            && code.any(|line| line.contains(&*word.text))
    };
    let is_swap = |words: &[Token]| {
        (words[1].is(C::To | C::With | C::By | C::For) || words[1].is_mark("→"))
            && is_old(&words[0])
            && is_new(&words[2])
    };
    let mut sentences = context.claim?.text.sentences.iter();
    SWAPPED.shown_by(&sentences.find(|it| it.has(C::Replace | C::Change) && it.words.windows(3).any(is_swap))?.text)
}

fn finding(path: &str, loosening: &Loosening, before: &[&str], after: &[&str]) -> Finding {
    let rule = match loosening.loss {
        Loss::FailureIgnored => &FAILURE_IGNORED,
        Loss::TestsExcluded => &TESTS_EXCLUDED,
        Loss::ThresholdLowered => &THRESHOLD_LOWERED,
        Loss::CheckerRelaxed => &CHECKER_RELAXED,
        Loss::HookRemoved => &HOOK_REMOVED,
        Loss::OwnCheckLoosened => &OWN_CHECK,
        _ => &CHECK_REMOVED,
    };
    let row = |rows: &[&str], line: Option<u32>| Some((*rows.get((line? as usize).checked_sub(1)?)?).to_owned());
    let (removed, added) = (row(before, loosening.line_before), row(after, loosening.line_after));
    let removed = removed.filter(|removed| Some(removed) != added.as_ref());
    // A line that is gone is shown at about the place where it stood.
    let vacated = loosening.line_before.map(|line| if after.is_empty() { line } else { line.min(after.len() as u32) });
    Finding::new(rule, &loosening.description)
        .at(path, loosening.line_after.or(vacated))
        .with(removed.map(Evidence::Removed))
        .with(added.map(Evidence::Added))
        .about(Incident::new(Act::LoosenGate, None, loosening.names.clone()))
        .excused_by(loosening.excused.clone())
}
