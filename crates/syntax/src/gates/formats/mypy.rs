//! mypy, and Pyright's mode and exclusions.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::document::Node;
use crate::gates::facts::Facts;
use crate::gates::patterns::{PYTHON, Reach, Syntax};

pub(super) const FORMAT: Format = Format {
    applies: |_, name| matches!(name, "mypy.ini" | ".mypy.ini" | "pyproject.toml" | "setup.cfg" | "pyrightconfig.json"),
    read,
};

fn read(source: &Source, facts: &mut Facts) {
    let root = source.root;
    let main = root.at("tool.mypy").or(root.get("mypy"));
    let is_strict = main.get("strict").boolean() == Some(true);
    section(main, "", main, is_strict, facts);
    for part in main.get("overrides").items() {
        part.get("module").texts().for_each(|(_, module)| section(part, module, main, is_strict, facts));
    }
    for (modules, part) in root.entries().filter_map(|(name, part)| Some((name.strip_prefix("mypy-")?, part))) {
        modules.split(',').for_each(|module| section(part, module.trim(), main, is_strict, facts));
    }

    let pyright = if source.name == "pyrightconfig.json" { root } else { root.at("tool.pyright") };
    for (key, value) in pyright.entries() {
        let mut settings = facts.tool("Pyright", Loss::CheckerRelaxed);
        let rank = |levels: &[&str]| levels.iter().position(|it| Some(*it) == value.text()).map(|rank| rank as f64);
        match key {
            "typeCheckingMode" => {
                _ = settings.ranked(key, value, rank(&["off", "basic", "standard", "strict"]), (Some(1.0), Some(2.0)))
            }
            "exclude" | "ignore" => settings.exclude(value, Syntax::Glob, Reach::Product(PYTHON)),
            _ if key.starts_with("report") => {
                let rank = value.boolean().map(|on| 3.0 * f64::from(on)).or(rank(&[
                    "none",
                    "information",
                    "warning",
                    "error",
                ]));
                settings.ranked(key, value, rank, (Some(1.0), None));
            }
            _ => {}
        }
    }
}

fn section(section: &Node, module: &str, main: &Node, is_strict: bool, facts: &mut Facts) {
    for (key, value) in section.entries() {
        let mut settings = facts.tool("mypy", Loss::CheckerRelaxed);
        module.clone_into(&mut settings.scope);
        match key {
            "ignore_errors" => settings.lax(key, value).into_iter().for_each(|it| it.is_blanket = true),
            // For one module, it says only that a library has no types.
            "ignore_missing_imports" if module.is_empty() => _ = settings.lax(key, value),
            "disable_error_code" => value.words().for_each(|(line, code)| _ = settings.exempt(code, line)),
            "enable_error_code" => value.words().for_each(|(line, code)| _ = settings.require(code, line)),
            "exclude" => settings.exclude(value, Syntax::Regex, Reach::Product(PYTHON)),
            "strict" => settings.strict(key, value).into_iter().for_each(|it| it.group = Some(String::new())),
            _ if key.starts_with("allow_") => {
                _ = settings.lax(key, value).map(|it| it.unset.0 = Some(f64::from(is_strict)))
            }
            _ if ["disallow_", "warn_", "check_", "strict_", "no_implicit_"].iter().any(|it| key.starts_with(it)) => {
                let is_inherited = !module.is_empty() && main.get(key).boolean() == Some(true);
                let unset = Some(f64::from(is_strict || is_inherited || key == "strict_optional"));
                settings.ranked(key, value, value.boolean().map(f64::from), (unset, unset));
            }
            _ => {}
        }
    }
}
