//! Jest.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{Reach, SCRIPTS, Syntax};

pub(super) const FORMAT: Format =
    Format { applies: |_, name| name.starts_with("jest.config.") || name == "package.json", read };

fn read(source: &Source, facts: &mut Facts) {
    let root = if source.name == "package.json" { source.root.get("jest") } else { source.root };
    let tests = Reach::Tests(SCRIPTS);
    for config in root.leaves() {
        let mut settings = facts.tool("Jest", Loss::TestsExcluded);
        for project in std::iter::once(config).chain(config.get("projects").items()) {
            settings.exclude(project.get("testPathIgnorePatterns"), Syntax::Regex, tests);
            settings.exclude(project.get("modulePathIgnorePatterns"), Syntax::Regex, tests);
        }
        settings.include("testMatch", config.get("testMatch"), Syntax::Glob, tests);
        settings.include("testRegex", config.get("testRegex"), Syntax::Regex, tests);
        settings.include("roots", config.get("roots"), Syntax::Glob, tests);
        let mut coverage = facts.tool("coverage", Loss::ThresholdLowered);
        coverage.exclude(config.get("coveragePathIgnorePatterns"), Syntax::Regex, Reach::Product(SCRIPTS));
        coverage.include(
            "collectCoverageFrom",
            config.get("collectCoverageFrom"),
            Syntax::Glob,
            Reach::Product(SCRIPTS),
        );
        for (scope, floors) in config.get("coverageThreshold").entries() {
            coverage.scope = if scope == "global" { String::new() } else { scope.to_owned() };
            floors.entries().for_each(|(key, floor)| coverage.floor(key, floor));
        }
    }
}
