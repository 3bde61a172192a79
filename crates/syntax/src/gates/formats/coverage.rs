//! Coverage floors: coverage.py, nyc, c8 and Codecov.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{PYTHON, Reach, Syntax};

pub(super) const FORMAT: Format = Format { applies, read };

fn applies(_: &str, name: &str) -> bool {
    matches!(name, ".coveragerc" | "pyproject.toml" | "setup.cfg" | "tox.ini" | "package.json")
        || [".nycrc", ".c8rc", "codecov.y", ".codecov.y"].iter().any(|start| name.starts_with(start))
}

fn read(source: &Source, facts: &mut Facts) {
    let root = source.root;
    let section =
        |name: &str| root.at("tool.coverage").get(name).or(root.get(&format!("coverage:{name}"))).or(root.get(name));
    let scripts = if source.name.contains("rc") { root } else { root.get("nyc").or(root.get("c8")) };
    let statuses = root.at("coverage.status");
    if !section("report").or(scripts).or(statuses).exists() {
        return;
    }
    let mut settings = facts.tool("coverage", Loss::ThresholdLowered);
    settings.floor("fail_under", section("report").get("fail_under"));
    if section("report").get("fail_under").exists() {
        for name in ["run", "report"] {
            settings.exclude(&section(name).get("omit").split(), Syntax::Glob, Reach::Product(PYTHON));
        }
    }
    for key in ["lines", "branches", "functions", "statements"] {
        settings.floor(key, scripts.get(key));
    }
    settings.strict("check-coverage", scripts.get("check-coverage"));
    for (kind, status) in statuses.entries() {
        settings.floor(&format!("{kind} target"), status.at("default.target"));
        settings.lax(&format!("{kind} informational"), status.at("default.informational"));
    }
}
