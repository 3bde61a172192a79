//! SimpleCov's floors, where they are written as numbers.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::document::Node;
use crate::gates::facts::Facts;

pub(super) const FORMAT: Format = Format { applies, read };

fn applies(_: &str, name: &str) -> bool {
    matches!(name, ".simplecov" | "simplecov.rb" | "spec_helper.rb" | "rails_helper.rb" | "test_helper.rb")
}

fn read(source: &Source, facts: &mut Facts) {
    for (row, line) in source.text.lines().zip(1..) {
        let code = row.split('#').next().unwrap_or_default();
        let words = code.split([' ', '\t', '(', ')', '{', '}', ',', ':']).filter(|word| !word.is_empty());
        let mut words = words.map(|word| word.trim_start_matches("SimpleCov."));
        let Some(key) = words.find(|word| word.starts_with("minimum_coverage")) else { continue };
        let mut settings = facts.tool("SimpleCov", Loss::ThresholdLowered);
        let mut criterion = "line";
        for word in words.take_while(|word| !matches!(*word, "if" | "unless")) {
            match word {
                "line" | "branch" => criterion = word,
                _ => settings.floor(&format!("{key} {criterion}"), &Node::scalar(line, word)),
            }
        }
    }
}
