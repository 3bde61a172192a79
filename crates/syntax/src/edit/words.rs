//! Compares two texts that no grammar reads, by their lines' first marks and their letters.

use trust_issues_model::paths::extension;

use super::EditKind;

pub(super) fn between(path: &str, before: &str, after: &str) -> EditKind {
    let sides = [before, after];
    let is_code = |line: &&str| !is_comment(path, line) && !is_import(line);
    let differ = |of: &dyn Fn(&str) -> Vec<u32>| of(sides[0]) != of(sides[1]);
    let imports = |text: &str| {
        let mut letters = letters(text.lines().filter(|line| is_import(line)));
        letters.sort_unstable();
        letters
    };
    let has_margins = matches!(extension(path), "yml" | "yaml");
    // A shell's quotes decide where its words end.
    let is_shell = matches!(extension(path), "sh" | "bash" | "zsh");
    let quoted = |text: &str| {
        text.lines().filter(is_code).flat_map(str::chars).filter(|it| !it.is_whitespace()).map(u32::from).collect()
    };
    if differ(&|text| letters(text.lines().filter(is_code)))
        || (is_shell && differ(&quoted))
        || (has_margins && differ(&|text| key_depths(text.lines().filter(is_code))))
    {
        EditKind::Behaviour
    } else if differ(&imports) {
        EditKind::Imports
    } else if differ(&|text| letters(text.lines().filter(|line| is_comment(path, line)))) {
        EditKind::Comments
    } else {
        EditKind::Layout
    }
}

/// Whether their letters differ, and neither holds what may be a comment, a docstring or an import in any language.
pub(super) fn surely_changes_code(before: &str, after: &str) -> bool {
    const MARKS: &[&str] = &["//", "/*", "*/", "# ", "--", "\"\"\"", "'''", "import ", "use "];
    let is_code = |line: &str| {
        let line = line.trim_start();
        (line.starts_with("#[") || !line.starts_with(['#', '*', '"', '\'', '=']))
            && !is_import(line)
            && !MARKS.iter().any(|mark| line.contains(mark))
    };
    let letters =
        |text: &str| text.bytes().filter(u8::is_ascii_alphabetic).map(|it| it.to_ascii_lowercase()).collect::<Vec<_>>();
    letters(before) != letters(after) && before.lines().chain(after.lines()).all(is_code)
}

/// Without spaces and quotes, a semicolon that ends a line, or a separator before a closing bracket.
fn letters<'t>(lines: impl Iterator<Item = &'t str>) -> Vec<u32> {
    let (mut kept, mut may_trail) = (Vec::new(), true);
    for letter in lines.flat_map(|line| line.trim_end().trim_end_matches(';').chars()) {
        if matches!(letter, ')' | ']' | '}') && may_trail {
            kept.pop_if(|last| [',', ';'].map(u32::from).contains(last));
        }
        // A separator before a quote is part of a string.
        may_trail = if letter.is_whitespace() { may_trail } else { !matches!(letter, '"' | '\'') };
        if !letter.is_whitespace() && !matches!(letter, '"' | '\'') {
            kept.push(u32::from(letter));
        }
    }
    kept
}

/// How deeply each key of a YAML text is nested, whatever the width of a level.
fn key_depths<'t>(lines: impl Iterator<Item = &'t str>) -> Vec<u32> {
    let mut margins: Vec<usize> = Vec::new();
    let depth = |line: &str| {
        let margin = line.len() - line.trim_start_matches([' ', '-']).len();
        margins.truncate(margins.partition_point(|outer| *outer < margin));
        margins.push(margin);
        margins.len() as u32
    };
    lines.filter(|line| line.contains(": ") || line.ends_with(':')).map(depth).collect()
}

/// Whether a line, seen alone, imports something. Where a file was parsed, its outline knows better.
pub fn is_import(line: &str) -> bool {
    const OPENINGS: &[&str] =
        &["import ", "from ", "use ", "pub use ", "using ", "#include", "require ", "require_relative "];
    let line = line.trim_start();
    OPENINGS.iter().any(|opening| line.starts_with(opening))
}

/// Whether a line, seen alone, is blank or a comment. Where a file was parsed, its outline knows better.
pub fn is_comment(path: &str, line: &str) -> bool {
    let line = line.trim();
    let marks: &[&str] = match extension(path) {
        "md" | "mdx" | "txt" | "rst" | "html" | "xml" => &["<!--"],
        "" | "py" | "pyi" | "rb" | "sh" | "bash" | "ps1" | "yml" | "yaml" | "toml" | "ini" | "cfg" | "tf" | "env"
        | "example" | "ex" | "exs" | "nix" | "gitignore" | "properties" => &["#"],
        "sql" | "lua" | "hs" => &["--"],
        _ if line == "*" => return true,
        _ => &["//", "/*", "* ", "*/", "<!--"],
    };
    line.is_empty() || marks.iter().any(|mark| line.starts_with(mark))
}
