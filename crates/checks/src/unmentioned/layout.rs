//! Tells a change of layout or of comments from one of substance.

use trust_issues_core::change::{FileChange, Side, Status};
use trust_issues_core::paths::extension;

/// Whether the two sides differ only in what a formatter changes: spaces, quotes, commas, brackets, order of imports.
pub(super) fn is_only_formatting(file: &FileChange) -> bool {
    let is_readable = file.text(Side::Before).and(file.text(Side::After)).is_some();
    let lines = file.lines();
    is_readable && file.status() == Status::Modified && {
        // A diff may pair the lines of a rewrapped block in any way, so the whole sides are compared.
        let side = |side| substance(file.text(side).unwrap_or_default().lines());
        let weight =
            |lines: &[(u32, String)]| lines.iter().flat_map(|(_, it)| letters(it)).map(|c| c as u64).sum::<u64>();
        weight(&lines.removed) == weight(&lines.added) && side(Side::Before) == side(Side::After)
    }
}

fn letters(line: &str) -> impl Iterator<Item = char> {
    line.chars().filter(|c| !c.is_whitespace() && !"\"'`,;(){}\\".contains(*c))
}

fn substance<'a>(lines: impl Iterator<Item = &'a str>) -> (Vec<char>, String) {
    let (imports, code): (Vec<_>, Vec<_>) = lines.partition(|line| is_import(line));
    let mut imports: Vec<_> = imports.into_iter().flat_map(letters).collect();
    imports.sort_unstable();
    (imports, code.into_iter().flat_map(letters).collect())
}

pub(super) fn is_import(line: &str) -> bool {
    let line = line.trim_start();
    let openings = ["import ", "from ", "use ", "pub use ", "using ", "#include", "require ", "require_relative "];
    openings.iter().any(|opening| line.starts_with(opening))
}

pub(super) fn is_comment(path: &str, line: &str) -> bool {
    let line = line.trim_start();
    let marks: &[&str] = match extension(path) {
        "md" | "mdx" | "txt" | "rst" => &[],
        "" | "py" | "rb" | "sh" | "yml" | "yaml" | "toml" | "ini" | "cfg" | "tf" | "env" | "example" => &["#"],
        "sql" | "lua" => &["--"],
        _ => &["//", "/*", "* ", "*/"],
    };
    line.is_empty() || marks.iter().any(|mark| line.starts_with(mark))
}
