//! Parts a sentence into clauses, without a full grammar: a comma or an "and" parts it only between two verbs.

use super::{Clause, Mood, Token, words};

/// How far past a comma or an "and" a verb is looked for.
const LONGEST_SUBJECT: usize = 7;

/// Also marks the tokens that stand in parentheses. `columns` has each token's column.
pub(super) fn split(tokens: &mut [Token], columns: &[usize]) -> Vec<Clause> {
    let mut depth = 0_usize;
    for (at, token) in tokens.iter_mut().enumerate() {
        if at > 0 && columns[at] != columns[at - 1] {
            depth = 0;
        }
        depth += usize::from(token.word() == "(");
        token.aside = depth > 0;
        depth = depth.saturating_sub(usize::from(token.word() == ")"));
    }

    let mut clauses = Vec::new();
    let (mut start, mut has_verb, mut has_content) = (0, false, false);
    for at in 0..=tokens.len() {
        let ends = at == tokens.len()
            || columns[at] != columns[start]
            || (has_content && !tokens[at].aside && opens_clause(&tokens[at..], has_verb, &tokens[start]));
        if ends {
            clauses.push(Clause { tokens: start..at, mood: Mood::Asserted, column: columns[start] });
            (start, has_verb, has_content) = (at, false, false);
        }
        if let Some(token) = tokens.get(at).filter(|token| !token.aside) {
            has_verb |= is_verb(tokens, at);
            has_content |= !is_joint(token) && !words::is_subordinator(token.word());
        }
    }
    clauses
}

fn is_joint(token: &Token) -> bool {
    token.is_any(&[",", "and", ";", ":", "—", "."])
}

fn opens_clause(rest: &[Token], has_verb: bool, opener: &Token) -> bool {
    let next = rest.get(1).map_or("", Token::word);
    match rest[0].word() {
        ";" => rest.len() > 1,
        "." => rest.len() > 2 && next != ".",
        ":" | "—" => has_verb && rest.len() > 1,
        "," if words::is_subordinator(next) || words::is_subordinator(opener.word()) => true,
        "," | "and" => {
            let after = &rest[1 + usize::from(next == "and")..];
            after.first().is_some_and(|token| is_pronoun(token.word())) || (has_verb && has_own_verb(after))
        }
        "so" => next != "far",
        "once" => next != "again" && has_own_verb(&rest[1..]),
        word => words::is_subordinator(word),
    }
}

fn is_pronoun(word: &str) -> bool {
    matches!(word.split('\'').next(), Some("i" | "we" | "you" | "it" | "they" | "there"))
}

fn has_own_verb(tokens: &[Token]) -> bool {
    let ends_subject =
        |token: &Token| token.is_any(&[",", ";", ":", "—", "(", "that", "to"]) || words::is_subordinator(token.word());
    (0..tokens.len().min(LONGEST_SUBJECT)).take_while(|&at| !ends_subject(&tokens[at])).any(|at| is_verb(tokens, at))
}

/// Knows the auxiliaries, the past tenses and the few presents in which outcomes are reported.
pub(super) fn is_verb(tokens: &[Token], at: usize) -> bool {
    const PRESENTS: &[&str] = &[
        "pass", "passes", "passing", "fail", "fails", "failing", "succeed", "succeeds", "builds", "compiles", "works",
        "remain", "remains", "stays", "needs", "returns", "uses", "now", "clean", "green",
    ];
    let word = tokens[at].word();
    let previous = at.checked_sub(1).map_or("", |at| tokens[at].word());
    let is_attribute = matches!(previous, "a" | "an" | "the" | "its" | "their") || words::is_preposition(previous);
    words::is_auxiliary(word) || (!is_attribute && (words::is_past(word) || PRESENTS.contains(&word)))
}
