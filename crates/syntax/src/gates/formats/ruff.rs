//! Ruff, and Flake8, whose rule codes and keys it took over.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{PYTHON, Reach, Syntax};

pub(super) const FORMAT: Format = Format {
    applies: |_, name| {
        matches!(name, "ruff.toml" | ".ruff.toml" | "pyproject.toml" | ".flake8" | "setup.cfg" | "tox.ini")
    },
    read,
};

fn read(source: &Source, facts: &mut Facts) {
    let (tool, root) = match source.name {
        "pyproject.toml" => ("Ruff", source.root.at("tool.ruff")),
        "ruff.toml" | ".ruff.toml" => ("Ruff", source.root),
        _ => ("Flake8", source.root.get("flake8")),
    };
    for (key, value) in root.entries().chain(root.get("lint").entries()) {
        let mut settings = facts.tool(tool, Loss::CheckerRelaxed);
        match key.replace('_', "-").trim_start_matches("extend-") {
            "select" => {
                for (line, code) in value.words() {
                    settings.require(code, line).group = Some(if code == "ALL" { "" } else { code }.to_owned());
                }
            }
            "ignore" => value.words().for_each(|(line, code)| settings.exempt(code, line).is_blanket = code == "ALL"),
            "exclude" => settings.exclude(&value.split(), Syntax::Glob, Reach::Code(PYTHON)),
            "per-file-ignores" => {
                let listed = value.texts().filter_map(|(line, row)| Some((line, row.split_once(':')?)));
                let listed = listed
                    .flat_map(|(line, (files, codes))| codes.split(',').map(move |code| (files, line, code.trim())));
                let tabled = value
                    .entries()
                    .flat_map(|(files, codes)| codes.words().map(move |(line, code)| (files, line, code)));
                for (files, line, code) in listed.chain(tabled) {
                    files.clone_into(&mut settings.scope);
                    settings.exempt(code, line).is_blanket = code == "ALL";
                }
            }
            _ => {}
        }
    }
}
