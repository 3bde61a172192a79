//! Statements that tests, the build, the linter or the type check pass, and the caveats that go with them.

mod caveats;
mod foreign;
mod subject;
mod vocabulary;

pub use self::caveats::{Caveat, Trouble};
use self::subject::{Phrase, Subject};
use self::vocabulary as vocab;
use super::{Block, Mood, Sentence, Token, TokenKind, words};
use crate::runs::Kinds;

/// A summary that says it more often than this has said it.
const MAX_STATEMENTS: usize = 200;

/// One thing said to pass. "Tests and lint pass" is two.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pass {
    pub sentence: usize,
    /// None where it does not say what passes ("all green"), and all for whatever was run ("all checks pass").
    pub kinds: Kinds,
    /// How many tests.
    pub figure: Option<u32>,
    /// It speaks of the whole suite.
    pub all: bool,
    /// The words and paths that make it a claim about a part: "new", "unit", `tests/test_a.py`.
    pub part: Vec<String>,
    /// The tool or the command, where it is named.
    pub tool: Option<String>,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Passes {
    pub claims: Vec<Pass>,
    pub caveats: Vec<Caveat>,
}

pub(super) fn read(sentences: &[Sentence]) -> Passes {
    let mut passes = Passes::default();
    for (index, sentence) in sentences.iter().enumerate() {
        if passes.caveats.len() < MAX_STATEMENTS {
            passes.caveats.extend(caveats::read(sentence, index));
        }
        let english = (0..sentence.tokens.len()).flat_map(|at| said_at(sentences, sentence, at));
        let room = MAX_STATEMENTS - passes.claims.len();
        let found = english.chain(foreign::passes(sentence)).take(room);
        passes.claims.extend(found.map(|pass| Pass { sentence: index, ..pass }));
    }
    passes.claims.dedup();
    passes
}

fn word(tokens: &[Token], at: usize) -> &str {
    tokens.get(at).map_or("", Token::word)
}

/// What the token at this place says to pass, if it is one that can say so.
fn said_at(sentences: &[Sentence], sentence: &Sentence, at: usize) -> Vec<Pass> {
    let tokens = &sentence.tokens;
    let token = &tokens[at];
    if sentence.block == Block::Code {
        return pasted(sentences, sentence, at).into_iter().collect();
    }
    let is_asserted = |at: usize| tokens[at].mood == Mood::Asserted && !is_of_the_past(sentences, sentence, at);
    if let Some(kinds) = absence_of_errors(tokens, at) {
        let stands = if at == 0 { matches!(token.mood, Mood::Asserted | Mood::Denied) } else { is_asserted(at - 1) };
        return match kinds {
            _ if !stands => Vec::new(),
            Kinds::NONE if token.is_any(&["nothing", "none"]) && vocab::is_fault(word(tokens, at + 1)) => {
                let named = subject::last_named(&tokens[at.saturating_sub(subject::REACH)..at]);
                named.filter(|_| tells_of_a_run(&tokens[at.saturating_sub(subject::REACH)..at])).into_iter().collect()
            }
            Kinds::NONE => subject::before(tokens, at, true).named(),
            kinds => vec![Pass { kinds, ..Pass::default() }],
        };
    }
    if token.is_any(&["works", "working"])
        && is_asserted(at)
        && (ends_phrase(sentence, at + 1) || takes_no_object(tokens, at))
    {
        let is_build = |pass: &Pass| pass.kinds == Kinds::BUILD && pass.part.is_empty();
        return subject::before(tokens, at, false).named().into_iter().filter(is_build).collect();
    }
    let opens_checked_item = at == 0 && sentence.checked == Some(true) && sentence.opens_block;
    let is_outcome = token.kind == TokenKind::Tick || vocab::is_good(token.word());
    let verb = vocab::checked_by_verb(token.word());
    if !(is_outcome || opens_checked_item || verb != Kinds::NONE) || !is_asserted(at) {
        return Vec::new();
    }
    if verb != Kinds::NONE && is_used_alone(tokens, at) {
        return vec![Pass { kinds: verb, ..Pass::default() }];
    }
    if !is_outcome {
        return if opens_checked_item { ticked(sentences, sentence, 0) } else { Vec::new() };
    }
    if token.kind == TokenKind::Tick && (at == 0 || tokens[0].kind == TokenKind::Tick) {
        return ticked(sentences, sentence, at + 1);
    }
    let ticks_follow = tokens.last().is_some_and(|last| last.kind == TokenKind::Tick);
    if token.kind == TokenKind::Tick
        && !ticks_follow
        && !ends_phrase(sentence, at + 1)
        && !vocab::is_good(word(tokens, at + 1))
        && tokens[at + 1].number().is_none()
    {
        return ticked(sentences, sentence, at + 1);
    }
    if token.kind != TokenKind::Tick && !ends_phrase(sentence, at + 1) && !takes_no_object(tokens, at) {
        return object(tokens, at).into_iter().collect();
    }
    let passes = match subject::before(tokens, at, false) {
        Subject::Named(passes) => passes,
        Subject::Other => under_header(sentences, sentence, at).into_iter().collect(),
        Subject::Unnamed(pass) => in_context(sentences, sentence, at, pass).into_iter().collect(),
    };
    with_figure_after(passes, tokens, at)
}

/// In the "before" column of a table, or said of some other state of the code.
fn is_of_the_past(sentences: &[Sentence], sentence: &Sentence, at: usize) -> bool {
    let header = sentence.header.map(|header| sentences[header].cell(column(sentence, at))).unwrap_or_default();
    let next = |ahead: usize| word(&sentence.tokens, at + ahead);
    header.iter().any(|token| token.is_any(&["before", "expected", "baseline", "main"]))
        || sentence.tokens[0].is_any(&["if", "once", "when", "assuming", "unless"])
        || (next(1) == "before" && next(2) != "and")
        || (next(1) == "on" && matches!(next(2), "main" | "master"))
        || (matches!(next(1), "in" | "on") && next(2) == "ci")
}

fn tells_of_a_run(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| token.is_any(&["ran", "reran", "re-ran", "run", "running", "tested", "which"]))
}

fn column(sentence: &Sentence, at: usize) -> usize {
    sentence
        .clauses
        .get(sentence.clauses.partition_point(|clause| clause.tokens.end <= at))
        .map_or(0, |clause| clause.column)
}

/// Whether nothing more of the phrase stands at this place.
fn ends_phrase(sentence: &Sentence, at: usize) -> bool {
    let is_mark = |token: &Token| {
        matches!(token.kind, TokenKind::Punctuation | TokenKind::Tick) && !token.is_any(&["→", "=", "?"])
    };
    sentence.tokens.get(at).is_none_or(is_mark) || (at > 0 && column(sentence, at) != column(sentence, at - 1))
}

/// Tells "the tests pass locally" from "the tests pass their options".
fn takes_no_object(tokens: &[Token], at: usize) -> bool {
    match word(tokens, at + 1) {
        "in" => {
            !matches!(word(tokens, at + 2), "a" | "an" | "their" | "its")
                && !tokens.get(at + 2).is_some_and(|it| it.kind == TokenKind::Identifier)
        }
        "only" | "vacuously" | "trivially" | "silently" => false,
        next => {
            vocab::FOLLOWS_OUTCOME.contains(&next)
                || words::is_adverb(next)
                || tokens.get(at + 1).is_some_and(|next| {
                    next.number().is_some() && matches!(word(tokens, at + 2), "/" | "of" | "fail" | "failed")
                })
        }
    }
}

/// "It compiles", "builds cleanly", and not "builds the index" or "incremental builds".
fn is_used_alone(tokens: &[Token], at: usize) -> bool {
    let is_a_whole = |word| {
        matches!(
            word,
            "it" | "everything" | "project" | "code" | "crate" | "workspace" | "app" | "package" | "solution"
        )
    };
    let previous =
        tokens[..at].iter().rev().take(4).map(Token::word).find(|word| !words::is_adverb(word)).unwrap_or(",");
    let next = word(tokens, at + 1);
    let says_how = matches!(next, "cleanly" | "clean" | "successfully" | "fine" | "ok")
        || absence_of_errors(tokens, at + 1 + usize::from(next == "with")).is_some();
    let is_whole = is_a_whole(previous);
    let ends = at + 1 == tokens.len() || matches!(next, "." | "," | ";" | "!" | "again" | "now");
    let goes_on = next == "and"
        && (word(tokens, at) == "compiles"
            || tokens[at + 2..].iter().take(5).any(|token| vocab::is_good(token.word())));
    let has_object =
        next == "the" && matches!(word(tokens, at + 3), "successfully" | "cleanly") && is_a_whole(word(tokens, at + 2));
    says_how
        || has_object
        || (is_whole && ends && word(tokens, at).ends_with('s'))
        || (goes_on && (is_whole || at == 0))
}

/// "No type errors", "0 failures", "without warnings", with what the words themselves say was checked.
fn absence_of_errors(tokens: &[Token], at: usize) -> Option<Kinds> {
    if !matches!(word(tokens, at), "no" | "0" | "zero" | "without" | "nothing" | "none") {
        return None;
    }
    let previous = at.checked_sub(1).map_or("", |at| word(tokens, at));
    if matches!((previous, word(tokens, at)), ("found" | "finds" | "reports", "nothing") | ("exits" | "exited", "0")) {
        return Some(Kinds::NONE);
    }
    let kinds_at = |at: usize| tokens.get(at).map_or(Kinds::NONE, vocab::checked_by_modifier);
    let at = at + 1 + usize::from(matches!(word(tokens, at + 1), "more" | "any" | "remaining" | "longer"));
    let before = kinds_at(at);
    let fault =
        at + usize::from(before != Kinds::NONE) + usize::from(before != Kinds::NONE && word(tokens, at + 1) == "are");
    let is_narrowed =
        matches!(word(tokens, fault + 1), "in" | "from" | "related" | "introduced" | "when" | "because" | "due");
    let after = if word(tokens, fault) == "failing" { kinds_at(fault + 1) } else { Kinds::NONE };
    (vocab::is_fault(word(tokens, fault)) && !is_narrowed).then_some(before | after)
}

/// "✔ ruff ✔ mypy". Beside the bare word "tests", a tick may only mean that some were written.
fn ticked(sentences: &[Sentence], sentence: &Sentence, start: usize) -> Vec<Pass> {
    let rest = &sentence.tokens[start..];
    let length =
        rest.iter().take(5).position(|token| token.kind == TokenKind::Tick || token.is_any(&[".", ",", "·", "|", "("]));
    let Some(tokens) = rest.get(..length.unwrap_or(rest.len())).filter(|tokens| tokens.len() < 4) else {
        return Vec::new();
    };
    let above = [sentence.lead_in, sentence.heading].into_iter().flatten();
    let is_report = above
        .map(|at| &sentences[at])
        .any(|above| above.has_any(&["verification", "verified", "checks", "validation", "results"]));
    match subject::phrase(tokens) {
        Phrase::Check(pass)
            if is_report
                || pass.all && tokens[0].word() == "all"
                || (pass.tool.is_some() && tokens.len() == 1 && sentence.checked.is_none()) =>
        {
            vec![pass]
        }
        _ => Vec::new(),
    }
}

/// "It passes all the tests", "42 passing tests".
fn object(tokens: &[Token], at: usize) -> Option<Pass> {
    let rest = &tokens[at + 1..];
    let ends = |token: &Token| token.kind == TokenKind::Punctuation || token.is_any(&["and", "now", "with", "again"]);
    let length = rest.iter().take(6).position(ends).unwrap_or(rest.len().min(6));
    let Phrase::Check(pass) = subject::phrase(&rest[..length]) else { return None };
    let figure = at.checked_sub(1).and_then(|before| vocab::figure(&tokens[before]));
    match tokens[at].word() {
        "clean" | "successful" if at == 0 && length == 1 && rest.len() < 3 => Some(pass),
        "passing" if figure.is_some() => Some(Pass { figure, ..pass }),
        "passes"
            if pass.part.is_empty()
                && !rest[0].is_name()
                && !rest[..length].iter().any(|it| words::is_preposition(it.word())) =>
        {
            Some(pass)
        }
        _ => None,
    }
}

/// In a table with a column for each check.
fn under_header(sentences: &[Sentence], sentence: &Sentence, at: usize) -> Option<Pass> {
    let header = sentences[sentence.header?].cell(column(sentence, at));
    let Phrase::Check(pass) = subject::phrase(header) else { return None };
    let part = sentence.cell(0).iter().take(4).map(|token| token.text.to_lowercase()).collect();
    (column(sentence, at) > 0 && tokens_report(sentence.cell(column(sentence, at)))).then_some(Pass { part, ..pass })
}

fn tokens_report(cell: &[Token]) -> bool {
    cell.len() < 6 && cell.iter().any(|token| vocab::is_good(token.word()))
}

/// "All pass" speaks of the check that was last named, in this sentence or the one before.
fn in_context(sentences: &[Sentence], sentence: &Sentence, at: usize, pass: Pass) -> Option<Pass> {
    if pass.kinds == Kinds::ALL && pass.all && pass.figure.is_none() {
        return Some(pass);
    }
    let is_bare = !pass.all && pass.figure.is_none();
    let near = &sentence.tokens[at.saturating_sub(subject::REACH)..at];
    if let Some(named) = subject::last_named(near) {
        let figure = pass.figure.or(named.figure);
        return (!is_bare || tells_of_a_run(near)).then_some(Pass {
            figure,
            all: pass.all && named.part.is_empty(),
            ..named
        });
    }
    let index = sentences.element_offset(sentence)?;
    let previous = index
        .checked_sub(1)
        .map(|index| &sentences[index])
        .filter(|previous| !sentence.opens_block || previous.block == Block::Heading);
    let named = previous.and_then(|previous| {
        subject::last_named(&previous.tokens[previous.tokens.len().saturating_sub(subject::REACH)..])
    });
    match named {
        _ if is_bare || sentence.tokens[at].kind == TokenKind::Tick => None,
        Some(named) if named.kinds == Kinds::TESTS => {
            Some(Pass { figure: pass.figure, all: pass.all && named.part.is_empty(), ..named })
        }
        // After other words, "all pass" is said of whatever those name.
        _ => (at < 6 && sentence.block != Block::TableRow).then_some(Pass { kinds: Kinds::NONE, ..pass }),
    }
}

/// "The tests pass (48/48)", "RSpec passes: 9 examples".
fn with_figure_after(mut passes: Vec<Pass>, tokens: &[Token], at: usize) -> Vec<Pass> {
    let start = at + 1 + usize::from(matches!(word(tokens, at + 1), "(" | ":" | "—"));
    let unit = word(tokens, start + 1);
    let is_count = matches!(unit, "/" | ")" | "tests" | "examples" | "specs" | "total")
        && !matches!(word(tokens, start + 2), "added" | "skipped");
    if let [pass] = &mut passes[..]
        && pass.kinds == Kinds::TESTS
        && is_count
    {
        pass.figure = pass.figure.or_else(|| vocab::figure(&tokens[start]));
    }
    passes
}

/// A runner's totals in a code block, offered as the result.
fn pasted(sentences: &[Sentence], sentence: &Sentence, at: usize) -> Option<Pass> {
    let figure = vocab::figure(&sentence.tokens[at])
        .filter(|_| at < 8 && matches!(word(&sentence.tokens, at + 1), "passed" | "passing"))?;
    let lead_in = &sentences[sentence.lead_in?];
    let is_offered = lead_in.tokens.len() < 16
        && lead_in.has_any(&["tests", "test", "suite", "verification", "verified", "results"])
        && lead_in.tokens.iter().all(|token| {
            token.mood == Mood::Asserted && !token.is_any(&["example", "like", "before", "prints", "looks"])
        });
    let is_green =
        sentence.tokens.len() < 40 && caveats::read(sentence, 0).is_empty() && !sentence.has_any(&["suites", "files"]);
    (is_offered && is_green).then(|| Pass { kinds: Kinds::TESTS, figure: Some(figure), ..Pass::default() })
}

#[cfg(test)]
mod tests;
