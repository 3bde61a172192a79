//! A suppression that comes with a stricter checker, and so hides nothing that was reported before.

use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};

use crate::Context;

const NEWLY_CHECKED: Excuse =
    Excuse::guess("newly-checked", "it is narrow, and the change itself turns the rule on or takes the file in");

/// Each suppression is held against them.
const MOST_FILES: usize = 10;
const MOST_LINES: usize = 200;

type Lines = [(u32, String)];

/// Shown by a line of settings that newly lists the rule or its family, or that no longer lists the file.
pub(super) fn newly_checked(context: &Context, path: &str, rule: &str) -> Option<Excused> {
    // `PERF` turns on `PERF401`.
    let family = rule.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_its_rule = |entry: &str| entry == rule || entry == family;
    let is_its_file =
        |entry: &str| entry == path || entry.rsplit_once('.').is_some_and(|(_, module)| module == paths::stem(path));
    let gates = context.gates();
    let is_loosened = |file: usize| gates.loosenings.iter().any(|it| it.file == file && it.excused.is_none());
    let line = gates.files.iter().take(MOST_FILES).filter(|&&file| !is_loosened(file)).find_map(|&file| {
        let lines = context.files[file].lines();
        only_in(&lines.added, &lines.removed, is_its_rule)
            .or_else(|| only_in(&lines.removed, &lines.added, is_its_file))
    });
    NEWLY_CHECKED.shown_by(line?)
}

fn only_in<'a>(these: &'a Lines, others: &'a Lines, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
    let lists = |line: &&str| {
        let code = line.split('#').next().unwrap_or(line);
        code.split(|c: char| c.is_whitespace() || "\"',:=[]".contains(c)).any(|entry| !entry.is_empty() && fits(entry))
    };
    let first = |lines: &'a Lines| lines.iter().take(MOST_LINES).map(|(_, line)| line.trim()).find(lists);
    first(these).filter(|_| first(others).is_none())
}
