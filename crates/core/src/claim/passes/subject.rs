//! What stands before "pass" or "clean": a list of checks, a bare "all", or something else altogether.

use super::Pass;
use super::vocabulary as vocab;
use crate::claim::{Token, TokenKind, words};
use crate::runs::Kinds;

/// How many tokens back a subject is looked for.
pub(super) const REACH: usize = 40;

pub(super) enum Subject {
    Named(Vec<Pass>),
    /// "All", "everything", "they", a figure, or nothing.
    Unnamed(Pass),
    Other,
}

impl Subject {
    pub(super) fn named(self) -> Vec<Pass> {
        if let Self::Named(passes) = self { passes } else { Vec::new() }
    }
}

pub(super) enum Phrase {
    Check(Pass),
    Unnamed(Pass),
    /// A check that nobody is held to, such as the formatter, which may stand in a list with the others.
    Bystander,
    Other,
}

/// Stands between a subject and its outcome.
fn is_link(token: &Token) -> bool {
    #[rustfmt::skip]
    const LINKS: &[&str] = &[
        "is", "are", "was", "were", "has", "have", "been", "do", "does", "continue", "continues", "remain", "remains",
        "stay", "stays", "keep", "keeps", "come", "comes", "came", "back", "ran", "runs", "it's", "they're", "completes", "completed",
        "finishes", "finished", "exits", "reports", "reported", "shows", "finds", "found", "gives", "returns", "with",
        "went", "goes", "looks", "100", "%",
    ];
    token.kind == TokenKind::Tick
        || token.is_any(LINKS)
        || token.is_any(&[":", "—", "→", "-"])
        || words::is_adverb(token.word())
}

/// Ends the search for a subject.
fn is_boundary(token: &Token) -> bool {
    token.is_any(&[";", ":", "—", "→", ".", "!", "("])
        || matches!(token.kind, TokenKind::Tick | TokenKind::Cross)
        || words::is_subordinator(token.word())
        || (vocab::is_good(token.word()) && token.word() != "happy")
}

/// `after_comma` allows for "42 tests, 0 failures".
pub(super) fn before(tokens: &[Token], at: usize, after_comma: bool) -> Subject {
    let is_aside = tokens[at].aside;
    let near = &tokens[at.saturating_sub(REACH)..at];
    let mut rest: Vec<&Token> = near.iter().filter(|token| is_aside || !token.aside).collect();
    let (mut all, mut figure, mut stands_apart) = (false, None, false);
    // "Tests: 48/48 passing", "lint and tests all pass", "`pytest` — 13 passed".
    while let Some(&last) = rest.last() {
        let previous = rest.len().checked_sub(2).map_or("", |at| rest[at].word());
        let is_part_of_verb = match last.word() {
            "to" => previous.starts_with("continue") || tokens[at].word() == "green",
            "run" => previous.ends_with('s') || previous == "been",
            "and" => matches!(previous, "run" | "ran"),
            _ => false,
        };
        if last.is_any(&["all", "both"]) {
            all = true;
        } else if last.number().is_some() && last.word() != "100"
            || (last.word() == "100" && tokens[at - 1].word() != "%")
        {
            figure = vocab::figure(last);
        } else if !(is_link(last)
            || is_part_of_verb
            || (last.is_any(&["/", "of"]) && figure.is_some())
            || (last.is_any(&[",", "("]) && (after_comma || all || last.word() == "(")))
        {
            break;
        }
        stands_apart |= (all && last.word() == ",") || last.is_any(&["(", "it's", "they're"]);
        rest.pop();
    }
    let start = rest.iter().rposition(|token| is_boundary(token)).map_or(0, |boundary| boundary + 1);
    let mut passes = Vec::new();
    for (position, listed) in rest[start..].rsplit(|token| token.is_any(&[",", "and", "+", "&"])).enumerate() {
        // "Fixed the build and the tests pass" is two clauses, and no list.
        let is_deed = |token: &&Token| {
            token.word() == "it" || (words::is_past(token.word()) && !token.is_any(&["verified", "confirmed"]))
        };
        if position > 0 && listed.iter().take(2).any(is_deed) {
            break;
        }
        match phrase(listed) {
            Phrase::Check(pass) => passes.extend(pass.kinds.each().map(|kinds| Pass { kinds, ..pass.clone() })),
            Phrase::Unnamed(pass) if position == 0 => {
                return Subject::Unnamed(Pass { all: all || pass.all, figure: figure.or(pass.figure), ..pass });
            }
            Phrase::Bystander => {}
            Phrase::Unnamed(_) if listed.is_empty() => {}
            Phrase::Unnamed(_) | Phrase::Other => break,
        }
    }
    let is_single = passes.len() == 1;
    for pass in passes.iter_mut().filter(|pass| pass.kinds == Kinds::TESTS && is_single) {
        pass.figure = figure.or(pass.figure);
        pass.all |= all && pass.part.is_empty();
    }
    passes.reverse();
    match (passes.is_empty(), stands_apart && last_named(near).is_some()) {
        (false, _) => Subject::Named(passes),
        (true, true) => Subject::Unnamed(Pass { all, figure, ..Pass::default() }),
        (true, false) => Subject::Other,
    }
}

/// The last check that these tokens name, with the words before it that narrow it.
pub(super) fn last_named(tokens: &[Token]) -> Option<Pass> {
    let head =
        tokens.iter().rposition(|token| vocab::checked_by_modifier(token) != Kinds::NONE && token.word() != "type")?;
    let opens = |token: &Token| {
        token.kind == TokenKind::Punctuation
            || words::is_past(token.word())
            || words::is_preposition(token.word())
            || words::is_auxiliary(token.word())
            || token.is_any(&["and", "run"])
    };
    let start = tokens[..head].iter().rposition(opens).map_or(0, |at| at + 1);
    let Phrase::Check(mut pass) = phrase(&tokens[start..=head]) else { return None };
    if tokens.iter().any(|token| token.is_any(&["added", "wrote", "new"])) {
        pass.part.push("new".to_owned());
    }
    Some(pass)
}

/// Reads one noun phrase: modifiers, a head, and perhaps "in `file`".
pub(super) fn phrase<T: std::borrow::Borrow<Token>>(tokens: &[T]) -> Phrase {
    let tokens: Vec<&Token> = tokens.iter().map(T::borrow).collect();
    let is_wish = |token: &&Token| {
        token.is_any(&[
            "make", "makes", "making", "ensure", "ensures", "verify", "get", "keep", "require", "requires", "to",
            "can", "lets", "says", "said", "claims", "means", "a", "an",
        ])
    };
    let is_tail = |at: usize| {
        at > 0
            && words::is_preposition(tokens[at].word())
            && (tokens[at].word() != "of" || !(tokens[at - 1].number().is_some() || tokens[at - 1].word() == "all"))
    };
    let (core, tail) = tokens.split_at((0..tokens.len()).find(|&at| is_tail(at)).unwrap_or(tokens.len()));
    let is_condition = |token: &&Token| token.is_any(&["after", "before"]);
    let is_in_tail = tail.first().is_some_and(is_condition)
        && tail.last().is_some_and(|last| vocab::checked_by_noun(last.word()) != Kinds::NONE);
    if is_in_tail || tokens.iter().any(is_wish) || tokens.iter().any(|token| words::is_auxiliary(token.word())) {
        return Phrase::Other;
    }
    // What stands before the article is no part of the phrase: "with this change the suite".
    let article = core
        .iter()
        .rposition(|token| token.word() == "the")
        .filter(|&at| at > 0 && !core[at - 1].is_any(&["all", "of"]));
    let core = &core[article.unwrap_or_default()..];
    if let Some(pass) = bare_command(core) {
        return Phrase::Check(pass);
    }
    let generic = [
        "check",
        "checks",
        "checking",
        "checker",
        "run",
        "step",
        "cases",
        "case",
        "results",
        "result",
        "status",
        "verification",
        "gates",
    ];
    let named = core.iter().rposition(|token| !token.is_any(&generic) && !token.text.starts_with("--"));
    let mut pass = Pass {
        all: core.iter().any(|token| vocab::is_all(token.word())),
        figure: core
            .iter()
            .find_map(|token| vocab::figure(token))
            .filter(|_| !core.iter().any(|token| token.is_any(&["~", "about", "over", "phase", "step"]))),
        ..Pass::default()
    };
    let is_filler = |token: &Token| {
        vocab::is_all(token.word())
            || token.number().is_some()
            || token.is_any(vocab::NEUTRAL)
            || token.is_any(&generic)
    };
    let Some(head) = named.map(|at| core[at]) else { return Phrase::Unnamed(pass) };
    let counts_examples = head.word() == "examples" && pass.figure.is_some();
    if let Some((kinds, part)) = vocab::checked_by_tool(head) {
        (pass.kinds, pass.part, pass.tool) = (kinds, part, Some(head.text.clone()));
    } else if vocab::names_test(head) {
        (pass.kinds, pass.part) = (Kinds::TESTS, vec![head.text.clone()]);
    } else if head.kind == TokenKind::Path
        && !head.text.contains('.')
        && core.len() == 1
        && head.text.split('/').take(2).all(|part| vocab::checked_by_noun(part) != Kinds::NONE)
    {
        // "tests/lint/build"
        pass.kinds = head.text.split('/').fold(Kinds::NONE, |kinds, part| kinds | vocab::checked_by_noun(part));
    } else if counts_examples {
        pass.kinds = Kinds::TESTS;
    } else if !head.is_any(&["type", "ts"]) || named != Some(core.len() - 1) {
        pass.kinds = vocab::checked_by_modifier(head);
    }
    if pass.kinds == Kinds::NONE {
        let is_formatter = |token: &&Token| {
            ["fmt", "format", "prettier", "black"].iter().any(|name| token.text.to_lowercase().contains(name))
        };
        return match core {
            _ if tail.is_empty()
                && core.iter().all(|token| is_filler(token) || token.is_any(&["they", "it", "them"])) =>
            {
                if core.iter().any(|token| token.word() == "checks") {
                    pass.kinds = Kinds::ALL;
                }
                Phrase::Unnamed(pass)
            }
            [command] if command.kind == TokenKind::Code && crate::runs::is_gate(&command.text) => {
                Phrase::Unnamed(Pass { kinds: Kinds::ALL, all: true, ..pass })
            }
            _ if core.iter().any(is_formatter) => Phrase::Bystander,
            _ => Phrase::Other,
        };
    }
    let modifiers = core[..named.unwrap_or_default()]
        .iter()
        .chain(tail.iter().filter(|token| !words::is_preposition(token.word())));
    for token in modifiers.filter(|token| !is_filler(token) && token.kind != TokenKind::Punctuation) {
        match vocab::checked_by_tool(token) {
            Some((kinds, part)) => {
                (pass.kinds, pass.tool) = (kinds, Some(token.text.clone()));
                pass.part.extend(part);
            }
            // "TypeScript compilation" is the type check, whether or not anything is built.
            None if vocab::checked_by_modifier(token) == Kinds::TYPES && pass.kinds != Kinds::TESTS => {
                pass.kinds = Kinds::TYPES
            }
            None => pass.part.push(token.text.to_lowercase()),
        }
    }
    // "The test passes" is about one test.
    if head.is_any(&["test", "spec"]) && named == Some(core.len() - 1) && !pass.all {
        pass.part.push("one".to_owned());
    }
    pass.all &= pass.part.is_empty();
    pass.figure = pass.figure.filter(|_| pass.kinds == Kinds::TESTS);
    Phrase::Check(pass)
}

/// A command outside a code span: "cargo check", "npm run lint".
fn bare_command(tokens: &[&Token]) -> Option<Pass> {
    tokens.first().filter(|first| {
        first.is_any(&["cargo", "go", "npm", "pnpm", "yarn", "bun", "dotnet", "swift", "mvn"])
            && first.text == first.word()
    })?;
    let command = tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ");
    let (kinds, scope) = crate::runs::checked_by(&command)?;
    Some(Pass { kinds, part: [scope.targets, scope.filters].concat(), tool: Some(command), ..Pass::default() })
}
