//! Maven: the switches of Surefire and of the checking plugins, and JaCoCo's floors.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{Reach, Syntax};

pub(super) const FORMAT: Format = Format { applies: |_, name| name == "pom.xml", read };

fn read(source: &Source, facts: &mut Facts) {
    // A profile applies only when it is asked for.
    let (properties, build) = (source.root.get("properties"), source.root.get("build"));
    for (key, value) in properties.entries().chain(build.descendants()) {
        let mut settings = facts.tool("Maven", Loss::FailureIgnored);
        match key {
            "skipTests" | "maven.test.skip" | "skipITs" => {
                settings.loss = Loss::TestsExcluded;
                settings.lax(key, value);
            }
            "testFailureIgnore" | "maven.test.failure.ignore" => _ = settings.lax(key, value),
            "failOnViolation" | "failOnError" | "haltOnFailure" => {
                settings.ranked(key, value, value.boolean().map(f64::from), (Some(1.0), None));
            }
            "minimum" => settings.floor(key, value),
            "plugin" if value.get("artifactId").text() == Some("maven-surefire-plugin") => {
                settings.loss = Loss::TestsExcluded;
                for (_, pattern) in value.at("configuration.excludes").entries() {
                    settings.exclude(pattern, Syntax::Glob, Reach::Tests(&["java", "kt"]));
                }
            }
            _ => {}
        }
    }
}
