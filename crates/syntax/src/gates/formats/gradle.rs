//! Gradle. A build script is a program, so only plain statements directly inside a block are read.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::document::Node;
use crate::gates::facts::Facts;

pub(super) const FORMAT: Format = Format { applies: |_, name| name.starts_with("build.gradle"), read };

fn read(source: &Source, facts: &mut Facts) {
    // For each open block, whether it or one around it configures tests.
    let mut blocks = Vec::new();
    for (row, line) in source.text.lines().zip(1..) {
        let code = row.split("//").next().unwrap_or_default();
        for statement in code.split_inclusive(['{', '}', ';']).map(str::trim) {
            let in_tests = blocks.last() == Some(&true);
            if statement.ends_with('{') {
                blocks.push(
                    in_tests
                        || (statement.to_ascii_lowercase().contains("test") && !statement.contains("mplementation")),
                );
                continue;
            }
            let mut words = statement.split([' ', '=', '(', ')', '"', '\'', '}', ';']).filter(|word| !word.is_empty());
            let (key, value) = (words.next().unwrap_or_default(), Node::scalar(line, words.next().unwrap_or_default()));
            let mut settings = facts.tool("Gradle", Loss::TestsExcluded);
            match key.rsplit('.').next().unwrap_or(key) {
                "ignoreFailures" | "isIgnoreFailures" => {
                    settings.lax("ignoreFailures", &value).into_iter().for_each(|it| it.loss = Loss::FailureIgnored)
                }
                "minimum" => settings.floor(key, &value),
                "enabled" if in_tests || key.starts_with("test.") => {
                    settings.ranked("enabled", &value, value.boolean().map(f64::from), (Some(1.0), None));
                }
                "exclude" | "excludeTestsMatching" | "excludeTags" if in_tests && !statement.contains(':') => {
                    settings.exempt(value.text().unwrap_or_default(), line).written = Some(statement.to_owned());
                }
                _ => {}
            }
            if statement.ends_with('}') {
                blocks.pop();
            }
        }
    }
}
