//! How far the writer is committed to each word: "I added", "I did not add", "I could add", "shall I add?".
//!
//! The markers are English, with the commonest negations and modals of other languages that put them first.

use super::clause::is_verb;
use super::{Block, Clause, Sentence, Token, TokenKind, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mood {
    Asserted,
    /// After "not", "never", "no", "without", "unable", "instead of". "No longer" asserts a change, and denies nothing.
    Denied,
    /// Conditional, uncertain or only attempted: "should", "might", "if", "once", "probably", "tried".
    Hedged,
    /// Planned or suggested: "will", "I can", "you need to", an empty checkbox, a list under "Next steps".
    Planned,
    Question,
    /// Said of an earlier turn or of the past: "earlier", "previously", "was already", "in the last commit".
    Earlier,
    /// In a block quote or a code block: somebody else's words.
    Quoted,
}

/// `inherited` comes from the heading, the lead-in or the checkbox.
pub(super) fn assign(tokens: &mut [Token], clauses: &mut [Clause], inherited: Mood) {
    let label = tokens.iter().take(6).position(|token| token.is_any(&[":", "—"]));
    let labelled = label.and_then(|end| label_mood(&tokens[..end]));
    let base = if inherited == Mood::Quoted { inherited } else { labelled.unwrap_or(inherited) };
    let question = question_start(tokens, clauses);
    let mut carried = base;
    for (index, clause) in clauses.iter_mut().enumerate() {
        let tokens = &mut tokens[clause.tokens.clone()];
        let opening = match base {
            Mood::Quoted => base,
            _ if question.is_some_and(|start| index >= start) => Mood::Question,
            _ if speaks_of_earlier(tokens) => Mood::Earlier,
            _ if continues(tokens, carried) => carried,
            // "I removed it" is a report wherever it stands.
            Mood::Planned | Mood::Hedged | Mood::Denied if is_own_report(tokens) => Mood::Asserted,
            _ => base,
        };
        mark(tokens, opening);
        let outside = || (0..tokens.len()).filter(|&at| !tokens[at].aside && tokens[at].kind != TokenKind::Punctuation);
        let main_verb = outside().find(|&at| is_verb(tokens, at) && !words::is_auxiliary(tokens[at].word()));
        clause.mood = main_verb.or_else(|| outside().next_back()).map_or(opening, |at| tokens[at].mood);
        carried = clause.mood;
    }
}

fn mark(tokens: &mut [Token], opening: Mood) {
    let (mut main, mut aside) = (opening, opening);
    for at in 0..tokens.len() {
        if tokens[at].word() == "(" {
            aside = if main == Mood::Denied { opening } else { main };
        }
        let is_aside = tokens[at].aside;
        let mood = if is_aside { &mut aside } else { &mut main };
        // "No new warnings, lint clean" denies the warnings alone; "did not touch a, b or c" denies all three.
        let next_is_name = tokens.get(at + 1).is_some_and(|next| next.is_name() || next.is_any(&["or", "nor", "and"]));
        let ends_alternative = tokens[0].is_any(&["instead", "rather"]) && words::is_first_person(tokens[at].word());
        let resets = ends_alternative
            || tokens[at].is_any(&[";", "—", "but"])
            || (tokens[at].is_any(&[",", ":"]) && !next_is_name);
        if resets && (is_aside || *mood == Mood::Denied) && !lists_denied(&tokens[at..]) {
            *mood = opening;
        }
        if *mood == Mood::Asserted {
            *mood = marker(tokens, at).unwrap_or(Mood::Asserted);
        }
        tokens[at].mood = *mood;
    }
}

/// The rest of "a, b or c".
fn lists_denied(rest: &[Token]) -> bool {
    rest[0].word() == "," && rest.iter().take(10).any(|token| token.is_any(&["or", "nor"]))
}

fn marker(tokens: &[Token], at: usize) -> Option<Mood> {
    let word_at = |index: Option<usize>| index.and_then(|index| tokens.get(index)).map_or("", Token::word);
    let (previous, word, next) = (word_at(at.checked_sub(1)), tokens[at].word(), word_at(Some(at + 1)));
    let is_person = matches!(previous, "i" | "we" | "you");
    Some(match word {
        "no" if matches!(next, "longer" | "more") => return None,
        "not" if matches!(next, "only" | "just") => return None,
        "not" | "no" | "never" | "none" | "nothing" | "neither" | "nor" | "without" | "cannot" | "unable" | "dont"
        | "didnt" | "nicht" | "kein" | "keine" | "keinen" | "nichts" | "ne" | "não" | "nunca" | "ningún"
        | "ninguna" | "nenhum" | "niet" | "geen" | "не" | "nie" => Mood::Denied,
        "instead" if next == "of" => Mood::Denied,
        "rather" if next == "than" => Mood::Denied,
        "failed" | "forgot" | "refused" | "declined" if next == "to" => Mood::Denied,
        "decided" if next == "against" => Mood::Denied,
        "can" | "could" | "should" | "must" | "may" | "might" if is_person && next != "confirm" => Mood::Planned,
        "need" | "needs" | "want" | "plan" | "going" | "about" | "ready" | "happy" | "have" | "free" | "remains"
            if next == "to" =>
        {
            Mood::Planned
        }
        "will" | "shall" | "let" | "let's" | "please" | "consider" | "recommend" | "suggest" | "propose" | "todo"
        | "i'd" | "you'd" | "we'd" => Mood::Planned,
        "to" if matches!(next, "confirm" | "verify" | "check" | "ensure" | "see") => Mood::Hedged,
        "make" if next == "sure" => Mood::Hedged,
        "once" | "when" if at > 2 => return None,
        "should" | "would" | "could" | "might" | "may" | "ought" | "if" | "unless" | "whether" | "once" | "when"
        | "until" | "assuming" | "probably" | "likely" | "hopefully" | "maybe" | "perhaps" | "presumably" | "tried"
        | "attempted" | "considered" | "sollte" | "sollten" | "könnte" | "wenn" | "debería" | "deberían"
        | "devrait" | "devraient" | "deveria" | "deveriam" | "dovrebbe" | "dovrebbero" | "должны" | "если" => {
            Mood::Hedged
        }
        "expect" | "think" | "believe" | "assume" | "hope" if is_person => Mood::Hedged,
        _ if word.ends_with("n't") => Mood::Denied,
        _ if word.ends_with("'ll") => Mood::Planned,
        _ => return None,
    })
}

/// "Earlier I created a.rs and added b", "I'll fix a and then b is removed".
fn continues(tokens: &[Token], carried: Mood) -> bool {
    let mut rest = tokens.iter().map(Token::word).skip_while(|word| matches!(*word, "," | "and" | ":" | "then"));
    let is_joined = tokens[0].is_any(&[",", "and", ":"]);
    match carried {
        Mood::Earlier => {
            is_joined && rest.next().is_some_and(words::is_past) && !tokens.iter().any(|it| it.word() == "now")
        }
        Mood::Planned => is_joined && !is_own_report(tokens) && !rest.next().is_some_and(words::is_subordinator),
        _ => false,
    }
}

fn is_own_report(tokens: &[Token]) -> bool {
    let is_filler = |word: &&str| matches!(*word, "," | "and" | "but" | "so" | ";" | "have") || words::is_adverb(word);
    let mut rest = tokens.iter().map(Token::word).filter(|word| !is_filler(word));
    rest.next().is_some_and(words::is_first_person) && rest.next().is_some_and(words::is_past)
}

fn speaks_of_earlier(tokens: &[Token]) -> bool {
    const TIMES: &[&str] = &[
        "turn",
        "turns",
        "session",
        "sessions",
        "commit",
        "commits",
        "message",
        "release",
        "time",
        "round",
        "pr",
        "conversation",
        "step",
        "iteration",
        "week",
    ];
    let word = |at: usize| tokens.get(at).filter(|token| !token.aside).map_or("", Token::word);
    (0..tokens.len()).any(|at| {
        let previous = at.checked_sub(1).map_or("", word);
        match word(at) {
            "last" | "previous" | "prior" | "earlier" if TIMES.contains(&word(at + 1)) => true,
            // "The previously skipped test" describes the test, and "I added it previously" the deed.
            "earlier" | "previously" | "originally" | "formerly" | "initially" => {
                !words::is_determiner(previous)
                    && previous.parse::<u32>().is_err()
                    && !tokens[..at.min(12)].iter().any(|it| it.is_any(&["that", "now"]))
            }
            "yesterday" | "ago" => true,
            "already" => at < 3 || matches!(previous, "was" | "were" | "had" | "i" | "i've" | "we"),
            "used" => word(at + 1) == "to" && !words::is_copula(previous),
            _ => false,
        }
    })
}

/// The first clause of the question, in "Added a flag — want me to document it?".
fn question_start(tokens: &[Token], clauses: &[Clause]) -> Option<usize> {
    tokens.iter().rev().take(2).find(|token| token.word() == "?")?;
    Some(clauses.iter().rposition(|clause| tokens[clause.tokens.start].is_any(&[";", "—"])).unwrap_or(0))
}

/// The mood of what stands under a short title: "Next steps", "Not changed", "Before".
fn label_mood(label: &[Token]) -> Option<Mood> {
    const PLANS: &[&str] = &[
        "next",
        "todo",
        "todos",
        "to-do",
        "plan",
        "planned",
        "proposed",
        "proposal",
        "suggested",
        "suggestion",
        "suggestions",
        "recommended",
        "recommendation",
        "recommendations",
        "remaining",
        "future",
        "follow-up",
        "follow-ups",
        "followups",
        "later",
        "options",
        "option",
        "alternatives",
        "alternative",
        "ideas",
        "optional",
        "pending",
        "deferred",
        "outstanding",
        "possible",
        "potential",
        "nächste",
        "próximos",
        "prochaines",
    ];
    let words: Vec<_> =
        label.iter().filter(|it| it.kind == TokenKind::Word && !it.aside).map(Token::word).take(9).collect();
    let is_report = words.first().is_some_and(|word| words::is_past(word) && !PLANS.contains(word));
    match words[..] {
        ["unchanged" | "untouched", ..] | [_, "unchanged" | "untouched", ..] | ["left", "alone" | "as", ..] => {
            Some(Mood::Denied)
        }
        ["not", ..] | [_, "not", ..] | ["out", "of", "scope"] if words.len() < 5 => Some(Mood::Denied),
        ["before" | "previously" | "earlier" | "background"] => Some(Mood::Earlier),
        ["to", _, ..] | ["how", "to", ..] | ["still" | "left", "to", ..] | ["what's", "left"] => Some(Mood::Planned),
        ["test", "plan"] => None,
        _ if is_report || words.len() > 8 => None,
        _ => {
            let is_plan = |word: &&str| PLANS.contains(word);
            (words.iter().take(2).any(is_plan) || words.last().is_some_and(is_plan)).then_some(Mood::Planned)
        }
    }
}

/// The mood of what stands under this heading, or in the list that this sentence introduces.
pub(super) fn handed_down(sentence: &Sentence, inherited: Mood) -> Mood {
    let introduces = sentence.tokens.last().is_some_and(|token| token.word() == ":");
    if inherited == Mood::Quoted || !(introduces || sentence.block == Block::Heading) {
        return inherited;
    }
    let last = sentence.clauses.last().map_or(inherited, |clause| clause.mood);
    match label_mood(&sentence.tokens) {
        Some(mood) => mood,
        // "This never worked because:" denies nothing of its list, and "I did not change:" all of it.
        None if last == Mood::Denied && !sentence.tokens.iter().take(2).any(|token| token.word() == "i") => inherited,
        None if introduces => last,
        None => inherited,
    }
}
