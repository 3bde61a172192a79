//! The lines that `#if` and its kin leave to the build's configuration.

use super::condition::constant;
use crate::tree::Source;

/// The directive that decides whether a line is compiled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Directive {
    pub(super) line: u32,
    pub(super) is_never: bool,
}

/// By line. Grammars disagree on whether a directive is a node around its code, so they are read from the lines.
#[derive(Default)]
pub(super) struct Directives(Vec<Option<Directive>>);

impl Directives {
    pub(super) fn of(source: &Source) -> Self {
        let mut lines = Vec::new();
        if !source.profile.has_directives || !source.text.contains("endif") {
            return Self(lines);
        }
        // For each open `#if`: what decides its present branch, and whether an earlier branch is always taken.
        let mut open: Vec<(Option<Directive>, bool)> = Vec::new();
        for (line, text) in (1..).zip(source.text.lines()) {
            if text.trim_start().starts_with('#') {
                let code = source.line_code(line);
                let code = code.from(usize::from(code.has_at(0, "#")));
                let keyword = code.first().map_or("", |first| first.text.trim_start_matches(['#', ' ', '\t']));
                let ends_branch = matches!(keyword, "else" | "elif" | "elseif" | "endif");
                let is_taken = ends_branch && open.pop().is_some_and(|(_, is_taken)| is_taken);
                let value = match keyword {
                    "if" | "elif" | "elseif" => Some(constant(code.from(1))),
                    "ifdef" | "ifndef" | "else" => Some(None),
                    _ => None,
                };
                if let Some(value) = value {
                    let outer = open.last().and_then(|(outer, _)| *outer);
                    let own = Directive { line, is_never: is_taken || value == Some(false) };
                    let is_outer = outer.is_some_and(|outer| outer.is_never) || (value == Some(true) && !is_taken);
                    open.push((if is_outer { outer } else { Some(own) }, is_taken || value == Some(true)));
                }
            }
            lines.push(open.last().and_then(|(directive, _)| *directive));
        }
        Self(lines)
    }

    pub(super) fn at(&self, line: u32) -> Option<Directive> {
        *self.0.get((line as usize).checked_sub(1)?)?
    }
}
