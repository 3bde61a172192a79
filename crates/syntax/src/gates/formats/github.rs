//! GitHub Actions: workflows and composite actions.

use std::collections::HashSet;

use trust_issues_model::paths;

use super::clippy::rust_flags;
use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::document::Node;
use crate::gates::facts::{Facts, GateSite, Hold, Stage};
use crate::gates::patterns::{Reach, Syntax};
use crate::gates::registration::THIS_TOOL;

pub(super) const FORMAT: Format = Format {
    applies: |path, _| paths::is_ci(path) && (path.contains("/workflows/") || path.contains("/actions/")),
    read,
};

fn read(source: &Source, facts: &mut Facts) {
    let (root, triggers) = (source.root, source.root.get("on"));
    rust_flags(root.at("env.RUSTFLAGS"), facts);
    let read_outcomes: HashSet<_> = source.text.split(".outcome").filter_map(|head| head.rsplit('.').next()).collect();
    let composite = Some((paths::file_name(paths::folder(source.path)), root.get("runs")));
    for (name, job) in root.get("jobs").entries().chain(composite) {
        let place = conditioned(GateSite::new(Stage::Ci, name).lowered(true, hold_of(triggers), triggers.line), job);
        uses(&place, job, facts);
        let default = |key| job.at("defaults.run").get(key).or(root.at("defaults.run").get(key));
        let grouped = job.get("steps").items().iter().flat_map(|outer| {
            let inner = outer.get("parallel").or(outer).items().iter();
            inner.map(move |step| (outer, step))
        });
        let steps: Vec<_> = grouped.collect();
        std::iter::once(job)
            .chain(steps.iter().map(|(_, step)| *step))
            .for_each(|scope| rust_flags(scope.at("env.RUSTFLAGS"), facts));
        for (group, step) in steps {
            let mut own = conditioned(conditioned(place.clone(), group), step);
            // A later step may read the outcome and fail the job itself.
            let is_read_later = |id| read_outcomes.contains(id);
            if own.hold == Hold::Advisory && step.get("id").text().is_some_and(is_read_later) {
                own = place.clone();
            }
            own.title = step.get("name").text().map(str::to_owned);
            let directory = step.get("working-directory").or(default("working-directory"));
            own.directory = directory.text().unwrap_or_default().trim_start_matches("./").to_owned();
            uses(&own, step, facts);
            let prelude = if step.get("shell").or(default("shell")).exists() { "set -eo pipefail" } else { "set -e" };
            let run = step.get("run").or(step.at("with.run")).or(step.at("with.command"));
            for script in scripts_of(run, job) {
                facts.run(&own, run.text_line(), prelude, &without_expressions(script));
            }
        }
    }
    if facts.steps.iter().any(|step| step.kinds != Default::default()) {
        let mut settings = facts.tool("the workflow", Loss::CheckerRelaxed);
        settings.exclude(triggers.at("pull_request.paths-ignore"), Syntax::Glob, Reach::Code(&[]));
    }
}

/// Its own text, or each value that the job's matrix has for it.
fn scripts_of<'a>(run: &'a Node, job: &'a Node) -> Vec<&'a str> {
    let Some(key) = expression(run).strip_prefix("matrix.") else { return vec![run.text().unwrap_or_default()] };
    let matrix = job.at("strategy.matrix");
    let lists = matrix.get("include").items().iter().chain([matrix]);
    lists.flat_map(|it| it.get(key).texts()).map(|(_, script)| script).chain(run.text()).collect()
}

fn hold_of(triggers: &Node) -> Hold {
    let hold = |(event, filters): (&str, &Node)| match event {
        "pull_request" | "pull_request_target" | "merge_group" | "workflow_call" => Hold::Blocking,
        "push" if filters.get("branches").texts().any(|(_, branch)| branch.starts_with('*')) => Hold::Blocking,
        "push" if !filters.get("branches").or(filters.get("tags")).exists() => Hold::Blocking,
        "push" | "release" | "workflow_run" => Hold::Late,
        _ => Hold::Off,
    };
    let listed = triggers.texts().map(|(_, event)| (event, triggers));
    listed.chain(triggers.entries()).map(hold).max().unwrap_or(Hold::Blocking)
}

fn expression(node: &Node) -> &str {
    node.text().unwrap_or_default().trim().trim_start_matches("${{").trim_end_matches("}}").trim()
}

fn conditioned(place: GateSite, node: &Node) -> GateSite {
    let (condition, tolerance) = (node.get("if"), node.get("continue-on-error"));
    let is_never = |term: &str| {
        let is_by_hand =
            term.starts_with("github.event_name ==") && (term.contains("dispatch") || term.contains("schedule"));
        matches!(term, "false" | "0" | "!true") || is_by_hand
    };
    let never_holds = expression(condition).split("||").all(|choice| choice.split("&&").map(str::trim).any(is_never));
    place.lowered(never_holds, Hold::Off, condition.line).lowered(
        expression(tolerance) == "true",
        Hold::Advisory,
        tolerance.line,
    )
}

fn uses(place: &GateSite, node: &Node, facts: &mut Facts) {
    let Some(action) = node.get("uses").text().and_then(|action| action.split('@').next()) else { return };
    let is_own_code = action.starts_with("./") || action.contains("/workflows/") || action.starts_with("pre-commit/");
    let name = if action.contains(THIS_TOOL) { THIS_TOOL } else { action };
    let step = facts.start(place, node.get("uses").line, name);
    step.is_opaque = is_own_code;
    step.args = node.at("with.args").words().map(|(_, word)| word.to_owned()).collect();
    if action.contains("codecov") || action.contains("coveralls") || action.contains("comment") {
        step.kinds = Default::default();
    }
}

/// `${{ a || b }}` is no shell.
fn without_expressions(script: &str) -> String {
    let mut pieces = script.split("${{");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |done, piece| done + "$X" + piece.split_once("}}").map_or(piece, |(_, rest)| rest))
}
