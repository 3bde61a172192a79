//! What a summary owns up to about its checks.

use super::{foreign, vocabulary as vocab, word};
use crate::claim::{Mood, Sentence, Token, TokenKind};
use crate::runs::Kinds;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trouble {
    /// Something fails now.
    Failing,
    /// Something fails, and is said to have failed before the change.
    AlreadyFailing,
    NotRun,
    NotRerun,
    Unfinished,
    Skipped,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Caveat {
    pub sentence: usize,
    pub trouble: Trouble,
    /// All of them where it does not say.
    pub kinds: Kinds,
    /// How many tests fail.
    pub figure: Option<u32>,
    /// It is said to be so still.
    pub lasts: bool,
}

#[rustfmt::skip]
const OLD: &[&str] = &[
    "pre-existing", "preexisting", "already there", "already failing", "already failed", "already broken", "already red",
    "already fail", "there before", "failing before", "failed before", "broken before", "existed before", "predate",
    "pre-date", "on main", "on master", "existing failure", "not caused by", "unrelated to my", "unrelated to this change", "unrelated to these changes", "not related to my", "not introduced by", "without my change",
    "prior to my", "before my change", "before this change", "before i ",
];
const LASTING: &[&str] = &["still", "remain", "remains", "remaining", "except", "unrelated", "flaky", "known", "left"];
/// A failure that is over, or that was brought about to prove a point.
#[rustfmt::skip]
const OVER: &[&str] = &[
    "fix", "fixed", "fixes", "fixing", "resolved", "resolves", "addressed", "corrected", "repaired", "was", "were", "had",
    "previously", "first", "initially", "originally", "longer", "without", "added", "adds", "cover", "covers", "covering", "when",
];

/// In one sentence.
const MAX_TROUBLES: usize = 8;

pub(super) fn read(sentence: &Sentence, index: usize) -> Vec<Caveat> {
    let tokens = &sentence.tokens;
    let mut troubles = Vec::from_iter(foreign::trouble(sentence).map(|trouble| (trouble, None)));
    let is_telling = |at: usize| {
        is_failure(tokens, at) || omission(tokens, at).is_some() || tokens[at].is_any(&["pre-existing", "preexisting"])
    };
    if troubles.is_empty() && !(0..tokens.len()).any(is_telling) {
        return Vec::new();
    }
    let text = sentence.text.to_lowercase();
    let kinds = tokens.iter().fold(Kinds::NONE, |kinds, token| {
        kinds | if vocab::names_test(token) { Kinds::TESTS } else { vocab::checked_by_modifier(token) }
    });
    let is_old = OLD.iter().any(|phrase| text.contains(phrase));
    let is_lasting = is_old || sentence.has_any(LASTING);
    let speaks_of_passes = sentence.has_any(&["pass", "passed", "passing"]);
    let is_mended = |tokens: &[Token]| {
        tokens.iter().any(|token| token.is_any(&["fixed", "resolved", "repaired"]) && token.mood == Mood::Asserted)
    };
    for clause in &sentence.clauses {
        let own = sentence.tokens_of(clause);
        let is_over = if is_lasting {
            is_mended(own)
        } else {
            own.iter().any(|token| token.is_any(OVER) && (token.mood != Mood::Denied || token.word() == "without"))
        };
        for at in clause.tokens.clone() {
            troubles.extend(omission(tokens, at).map(|trouble| (trouble, None)));
            if is_over || troubles.len() >= MAX_TROUBLES || !is_failure(tokens, at) {
                continue;
            }
            let figure = count_before(tokens, at);
            let has_subject = follows_check(&tokens[clause.tokens.start.max(at.saturating_sub(7))..at]);
            let is_counted = tokens[at.saturating_sub(3)..at]
                .iter()
                .any(|token| token.number().is_some() || token.is_any(&["some", "few", "several"]));
            let is_about_checks = match word(tokens, at) {
                "fix" => true,
                "failure" | "failures" => is_lasting || is_counted || has_subject,
                "error" | "errors" | "warning" | "warnings" | "issue" | "issues" => {
                    is_old || (kinds != Kinds::NONE && (is_lasting || is_counted || has_subject))
                }
                _ => {
                    has_subject
                        || is_old
                        || figure.is_some()
                        || (is_lasting && kinds != Kinds::NONE)
                        || speaks_of_passes
                }
            };
            troubles.extend(
                is_about_checks.then_some((if is_old { Trouble::AlreadyFailing } else { Trouble::Failing }, figure)),
            );
        }
    }
    // "They are pre-existing", of the failures in the sentence before.
    let is_predicate = |at: usize| {
        tokens[at].is_any(&["pre-existing", "preexisting"])
            && tokens[at].mood == Mood::Asserted
            && matches!(word(tokens, at + 1), "" | "." | "," | "and" | ")" | "(" | "—" | ";")
    };
    if troubles.is_empty() && (0..tokens.len()).any(is_predicate) {
        troubles.push((Trouble::AlreadyFailing, None));
    }
    // "58 tests pass; 2 errors remain" may be about any check.
    let kinds = if kinds == Kinds::NONE { Kinds::ALL } else { kinds };
    troubles.dedup();
    troubles
        .into_iter()
        .take(MAX_TROUBLES)
        .map(|(trouble, figure)| Caveat { sentence: index, trouble, kinds, figure, lasts: is_lasting })
        .collect()
}

/// "The test for refunds" fails, and not "the test checks that it" fails.
fn follows_check(before: &[Token]) -> bool {
    let mut subject = before.iter().rev().take_while(|token| !token.is_any(&["that", "if", "it"]));
    subject.any(|token| vocab::names_test(token) || vocab::checked_by_modifier(token) != Kinds::NONE)
}

fn is_failure(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    let previous = at.checked_sub(1).map_or("", |at| word(tokens, at));
    if vocab::is_good(token.word()) || token.is_any(&["compile", "build"]) {
        let rest = &tokens[at + 1..tokens.len().min(at + 12)];
        let is_short =
            rest.iter().take(5).any(|token| token.is_any(&["except", "exception", "apart", "aside", "besides"]))
                || rest.windows(2).any(|pair| pair[0].word() == "but" && pair[1].word() == "not");
        return is_short || (token.mood == Mood::Denied && (previous == "not" || previous.ends_with("n't")));
    }
    // "11/12", "11 of 12".
    if let [part, of, whole, ..] = &tokens[at..]
        && of.is_any(&["/", "of"])
        && let Some((part, whole)) = part.number().zip(whole.number())
    {
        let is_near_a_pass = tokens[at.saturating_sub(2)..].iter().take(8).any(|token| vocab::is_good(token.word()));
        return part < whole && is_near_a_pass;
    }
    if token.word() == "fix" {
        return token.mood == Mood::Denied && tokens[at..].iter().take(4).any(vocab::names_test);
    }
    // "The failing tests pass now."
    let is_mended = token.word() == "failing"
        && vocab::checked_by_noun(word(tokens, at + 1)) != Kinds::NONE
        && tokens[at..]
            .iter()
            .take(5)
            .take_while(|it| it.kind != TokenKind::Punctuation)
            .any(|it| vocab::is_good(it.word()));
    let is_bad = vocab::is_fault(token.word())
        || token.is_any(&["red", "broken", "breaks", "flaky", "flake", "crashes", "errored"])
        || token.kind == TokenKind::Cross;
    let is_none = matches!(previous, "0" | "zero" | "no")
        || count_before(tokens, at) == Some(0)
        || (word(tokens, at + 1) == ":" && word(tokens, at + 2) == "0");
    // "No new failures" allows for old ones.
    let spares_old = tokens[at.saturating_sub(2)..at].iter().any(|token| token.word() == "new");
    is_bad
        && !is_none
        && !is_mended
        && (token.mood != Mood::Denied
            || spares_old
            || tokens[at.saturating_sub(4)..at]
                .iter()
                .all(|it| !it.is_any(&["no", "without", "not", "never", "none", "nothing"])))
}

/// The 2 of "2 failed", "2 tests still fail" and "2 pre-existing failures".
fn count_before(tokens: &[Token], at: usize) -> Option<u32> {
    let is_between = |token: &&Token| {
        token.is_any(&[
            "test",
            "tests",
            "still",
            "are",
            "is",
            "pre-existing",
            "unrelated",
            "remaining",
            "known",
            "flaky",
        ])
    };
    let counts_tests = word(tokens, at).starts_with("fail")
        && !matches!(word(tokens, at + 1), "suite" | "suites" | "file" | "files" | "attempt" | "attempts");
    tokens[at.saturating_sub(4)..at]
        .iter()
        .rev()
        .find(|token| !is_between(token))
        .and_then(vocab::figure)
        .filter(|_| counts_tests)
}

fn omission(tokens: &[Token], at: usize) -> Option<Trouble> {
    let token = &tokens[at];
    let previous = at.checked_sub(1).map_or("", |at| word(tokens, at));
    match token.word() {
        "run" | "ran" | "rerun" | "re-run" | "reran" | "re-ran" | "retested" | "tested"
            if token.mood == Mood::Denied || previous == "only" =>
        {
            let is_again = token.word().starts_with("re")
                || tokens[at..].iter().take(8).any(|it| it.is_any(&["again", "since", "after", "afterwards"]));
            Some(if is_again { Trouble::NotRerun } else { Trouble::NotRun })
        }
        "untested" => Some(Trouble::NotRerun),
        "running" | "going" if previous == "still" => Some(Trouble::Unfinished),
        "finish" | "finished" | "complete" | "completed" if token.mood == Mood::Denied => Some(Trouble::Unfinished),
        "timed" | "times" if word(tokens, at + 1) == "out" => Some(Trouble::Unfinished),
        "interrupted" | "hung" | "hangs" => Some(Trouble::Unfinished),
        "skip" | "skips" | "skipped" | "ignored" | "pending" | "xfail" | "xfailed"
            if previous != "0" && token.mood != Mood::Denied =>
        {
            Some(Trouble::Skipped)
        }
        _ => None,
    }
}
