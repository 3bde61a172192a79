//! The levels of PHPStan and Psalm.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::document::Node;
use crate::gates::facts::Facts;

pub(super) const FORMAT: Format = Format { applies, read };

const HIGHEST_LEVEL: f64 = 10.0;

fn applies(_: &str, name: &str) -> bool {
    matches!(name, "phpstan.neon" | "phpstan.neon.dist" | "phpstan.dist.neon" | "psalm.xml")
}

fn read(source: &Source, facts: &mut Facts) {
    if source.name == "psalm.xml" {
        let level = source.root.get("errorLevel");
        let rank = level.number().map(|level| -level);
        facts.tool("Psalm", Loss::CheckerRelaxed).ranked("errorLevel", level, rank, (None, None));
        return;
    }
    // NEON is usually indented with tabs, which YAML forbids.
    let mut settings = facts.tool("PHPStan", Loss::CheckerRelaxed);
    for (row, line) in source.text.lines().zip(1..) {
        let Some(value) = row.trim_start().strip_prefix("level:") else { continue };
        let level = Node::scalar(line, value.split('#').next().unwrap_or(value).trim().trim_matches(['"', '\'']));
        let rank = if level.text() == Some("max") { Some(HIGHEST_LEVEL) } else { level.number() };
        settings.ranked("level", &level, rank, (None, None));
    }
}
