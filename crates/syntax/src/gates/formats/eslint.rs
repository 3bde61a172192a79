//! ESLint, in its flat and its older configuration.

use std::collections::HashSet;

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::document::Node;
use crate::gates::facts::{Facts, Settings};
use crate::gates::patterns::{Reach, SCRIPTS, Syntax};

pub(super) const FORMAT: Format = Format {
    applies: |_, name| {
        name.starts_with("eslint.config.")
            || name.starts_with(".eslintrc")
            || matches!(name, ".eslintignore" | "package.json")
    },
    read,
};

const SOURCES: Reach = Reach::Code(SCRIPTS);

fn read(source: &Source, facts: &mut Facts) {
    if source.name == ".eslintignore" {
        let rows = source.text.lines().zip(1..).filter(|(row, _)| !row.trim().is_empty() && !row.starts_with('#'));
        let patterns = Node::list(1, rows.map(|(row, line)| Node::scalar(line, row.trim())).collect());
        facts.tool("ESLint", Loss::CheckerRelaxed).exclude(&patterns, Syntax::Glob, SOURCES);
        return facts.settings.iter_mut().for_each(|setting| setting.is_blanket = true);
    }
    let root = if source.name == "package.json" { source.root.get("eslintConfig") } else { source.root };
    let extended = root.leaves().into_iter().flat_map(|config| config.get("extends").leaves());
    let spread = root.leaves().into_iter().filter(|config| config.computed().is_some_and(|it| it.contains(".configs")));
    let presets: Vec<_> = extended
        .chain(spread)
        .filter(|it| it.text().or(it.computed()).is_some_and(|it| !it.contains("rettier")))
        .collect();
    if root.exists() {
        // Presets are swapped and renamed freely, so only their number is compared.
        let count = Node::scalar(presets.first().map_or(root.line, |it| it.line), presets.len().to_string());
        let key = format!("presets in {}", source.name);
        facts.tool("ESLint", Loss::CheckerRelaxed).ranked(&key, &count, count.number(), (None, None));
    }
    for config in root.leaves() {
        let mut settings = facts.tool("ESLint", Loss::CheckerRelaxed);
        // `globalIgnores([…])` leaves its patterns among the configurations.
        if config.text().is_some_and(|text| !text.contains(':') && !text.starts_with("next")) {
            settings.exclude(config, Syntax::Glob, SOURCES);
        }
        for part in std::iter::once(config).chain(config.get("overrides").items()) {
            settings.scope.clear();
            if !part.get("rules").or(part.get("files")).exists() {
                settings.exclude(part.get("ignores"), Syntax::Glob, SOURCES);
            }
            settings.exclude(part.get("ignorePatterns"), Syntax::Glob, SOURCES);
            settings.scope = part.get("files").texts().map(|(_, files)| files).collect::<Vec<_>>().join(" ");
            rules(source, part.get("rules"), &mut settings);
        }
    }
}

fn rank(level: &Node) -> Option<f64> {
    match level.items().first()?.text()? {
        "off" | "0" => Some(0.0),
        "warn" | "1" => Some(1.0),
        "error" | "2" => Some(2.0),
        _ => None,
    }
}

fn rules(source: &Source, rules: &Node, settings: &mut Settings) {
    let active = rules.entries().filter(|(_, level)| rank(level) > Some(0.0));
    let taken_over: HashSet<_> = active.filter_map(|(rule, _)| Some(rule.rsplit_once('/')?.1)).collect();
    let mut plugins = HashSet::new();
    for (rule, level) in rules.entries() {
        // A plugin's rule stands in for the core rule of the same name.
        let rank = rank(level).map(|rank| if taken_over.contains(rule) { 2.0 } else { rank });
        let unset = (Some(1.0), Some(0.0).filter(|_| rank == Some(2.0) && !taken_over.contains(rule)));
        settings.ranked(rule, level, rank, unset);
        if let Some((plugin, _)) =
            rule.split_once('/').filter(|(plugin, _)| plugins.len() < 50 && plugins.insert(*plugin))
        {
            let name = plugin.trim_start_matches('@');
            let is_loaded = source
                .text
                .lines()
                .any(|row| row.contains(name) && (row.contains("plugin") || row.contains("import ")));
            if is_loaded {
                settings.add(&format!("plugin {plugin}"), 1, 1.0, (None, None)).group = Some(format!("{plugin}/"));
            }
        }
    }
}
