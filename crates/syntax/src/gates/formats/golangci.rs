//! golangci-lint, versions 1 and 2.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{Reach, Syntax};

pub(super) const FORMAT: Format = Format { applies: |_, name| name.starts_with(".golangci."), read };

const SOURCES: Reach = Reach::Code(&["go"]);
/// Version 2 merged these into others, or has them on without a word.
const STANDARD: &[&str] =
    &["gosimple", "stylecheck", "typecheck", "errcheck", "govet", "ineffassign", "staticcheck", "unused"];

fn read(source: &Source, facts: &mut Facts) {
    let root = source.root;
    let (linters, issues, exclusions) = (root.get("linters"), root.get("issues"), root.at("linters.exclusions"));
    let starts_empty =
        linters.get("disable-all").boolean() == Some(true) || linters.get("default").text() == Some("none");
    let mut settings = facts.tool("golangci-lint", Loss::CheckerRelaxed);
    if linters.get("enable-all").boolean() == Some(true) || linters.get("default").text() == Some("all") {
        settings.require("all linters", linters.line).group = Some(String::new());
    }
    let enabled: Vec<_> = linters.get("enable").texts().chain(root.at("formatters.enable").texts()).collect();
    for &(line, linter) in enabled.iter().filter(|(_, linter)| !STANDARD[..3].contains(linter)) {
        settings.require(linter, line).group = Some(linter.to_owned());
    }
    for linter in STANDARD[3..].iter().filter(|it| !starts_empty && !enabled.iter().any(|(_, name)| name == *it)) {
        settings.require(linter, linters.line);
    }
    linters.get("disable").texts().for_each(|(line, linter)| _ = settings.exempt(linter, line));
    for paths in [
        exclusions.get("paths"),
        issues.get("exclude-dirs"),
        issues.get("exclude-files"),
        root.at("run.skip-dirs"),
        root.at("run.skip-files"),
    ] {
        settings.exclude(paths, Syntax::Regex, SOURCES);
    }
    issues.get("exclude").texts().for_each(|(line, text)| _ = settings.exempt(text, line));
    for rule in exclusions.get("rules").items().iter().chain(issues.get("exclude-rules").items()) {
        let place = rule.get("path").or(rule.get("text")).or(rule.get("source")).text().unwrap_or_default();
        let mut names: Vec<_> = rule.get("linters").texts().collect();
        names.extend(names.is_empty().then_some((rule.line, "every linter")));
        names.into_iter().for_each(|(line, linter)| _ = settings.exempt(&format!("{linter} on {place}"), line));
    }
    let tests = root.at("run.tests");
    settings.ranked("run.tests", tests, tests.boolean().map(f64::from), (Some(1.0), None));
    settings.loss = Loss::FailureIgnored;
    let status = root.at("run.issues-exit-code");
    settings.ranked("issues-exit-code", status, status.number().map(|code| code.min(1.0)), (Some(1.0), None));
}
