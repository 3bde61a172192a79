//! Vitest, and the other JavaScript runners that are configured in the same way: Playwright and Mocha.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{Reach, SCRIPTS, Syntax};

pub(super) const FORMAT: Format = Format {
    applies: |_, name| {
        ["vitest.config.", "vite.config.", "playwright.config.", ".mocharc."].iter().any(|it| name.starts_with(it))
    },
    read,
};

fn read(source: &Source, facts: &mut Facts) {
    let tests = Reach::Tests(SCRIPTS);
    for config in source.root.leaves() {
        if !source.name.starts_with("vite") {
            let tool = if source.name.starts_with('.') { "Mocha" } else { "Playwright" };
            let ignored = config.get("testIgnore").or(config.get("ignore")).or(config.get("exclude"));
            facts.tool(tool, Loss::TestsExcluded).exclude(ignored, Syntax::Glob, tests);
            continue;
        }
        let test = config.get("test");
        let mut settings = facts.tool("Vitest", Loss::TestsExcluded);
        // With projects, what the top level leaves out may be run by one of them.
        if !test.get("projects").or(test.get("workspace")).exists() {
            settings.exclude(test.get("exclude"), Syntax::Glob, tests);
            settings.include("include", test.get("include"), Syntax::Glob, tests);
        }
        settings.loss = Loss::FailureIgnored;
        settings.lax("dangerouslyIgnoreUnhandledErrors", test.get("dangerouslyIgnoreUnhandledErrors"));
        let mut coverage = facts.tool("coverage", Loss::ThresholdLowered);
        let floors = test.at("coverage.thresholds").or(test.get("coverage"));
        floors.entries().for_each(|(key, floor)| coverage.floor(key, floor));
        if floors.entries().any(|(_, floor)| floor.number().is_some()) {
            coverage.exclude(test.at("coverage.exclude"), Syntax::Glob, Reach::Product(SCRIPTS));
        }
    }
}
