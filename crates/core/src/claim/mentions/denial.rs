//! Which tokens name something that is said to have been left alone.
//!
//! Only a direct object or a subject is denied: "I did not change the timeout in a.js" leaves `a.js` a mention.

use crate::claim::words::{is_adverb, is_auxiliary, is_determiner, is_preposition};
use crate::claim::{Block, Mood, Sentence, Token, TokenKind};

const VERBS: &[&str] = &[
    "touch",
    "touched",
    "touching",
    "change",
    "changed",
    "changing",
    "modify",
    "modified",
    "modifying",
    "edit",
    "edited",
    "editing",
    "alter",
    "altered",
    "altering",
    "update",
    "updated",
];
const NOUNS: &[&str] = &["change", "changes", "edits", "modifications", "updates", "nothing", "anything"];
const STATES: &[&str] = &["unchanged", "untouched", "unmodified", "unaltered"];
/// Whole phrases, in languages whose grammar is not read here. They deny each name in their clause.
const FOREIGN: &[&str] = &[
    "nicht angefasst",
    "nicht angerührt",
    "nicht geändert",
    "nicht verändert",
    "unverändert",
    "no toqué",
    "no he tocado",
    "no modifiqué",
    "no he modificado",
    "sin cambios",
    "pas touché",
    "pas modifié",
    "inchangé",
    "não alterei",
    "não mexi",
    "não modifiquei",
    "non ho toccato",
    "non ho modificato",
    "не трогал",
    "не менял",
    "не изменял",
    "没有修改",
    "未修改",
    "没有改动",
    "未改动",
    "変更していません",
    "触っていません",
];

/// One flag for each token.
pub(super) fn denied_tokens(sentence: &Sentence, all: &[Sentence]) -> Vec<bool> {
    let tokens = &sentence.tokens;
    let mut denied = vec![false; tokens.len()];
    if sentence.in_quote || sentence.block == Block::Code {
        return denied;
    }
    for clause in &sentence.clauses {
        let (tokens, denied) = (sentence.tokens_of(clause), &mut denied[clause.tokens.clone()]);
        // "Otherwise unchanged" and "unchanged except for…" own to a change.
        if !tokens.iter().any(|token| token.is_any(&["otherwise", "except", "apart", "beyond", "else", "other"])) {
            mark_clause(tokens, denied);
        }
    }
    let under_denial = |parent: usize| {
        let title = &all[parent].tokens;
        let denies = |it: &Token| it.is_any(STATES) || (it.mood == Mood::Denied && it.is_any(VERBS));
        title.len() < 10 && title.iter().any(denies)
    };
    let row_denies = sentence.block == Block::TableRow && {
        let cell: Vec<_> = sentence.cell(1).iter().map(Token::word).filter(|word| *word != "|").take(3).collect();
        matches!(cell[..], ["unchanged" | "untouched"] | ["no" | "not", "change" | "changes" | "changed" | "touched"])
    };
    let is_listed = sentence.block == Block::Item && tokens[0].mood == Mood::Denied;
    if row_denies || (is_listed && sentence.lead_in.is_some_and(under_denial)) {
        mark_object(tokens, &mut denied, 0);
    }
    if sentence.text.len() < 300 && sentence.clauses.len() == 1 && tokens.iter().filter(|it| it.is_name()).count() == 1
    {
        let text = sentence.text.to_lowercase();
        let has_rest = text.contains([',', '，', '、']) || text.contains("sonst");
        if !has_rest && FOREIGN.iter().any(|phrase| text.contains(phrase)) {
            tokens.iter().zip(&mut denied).for_each(|(token, denied)| *denied |= token.is_name());
        }
    }
    denied
}

fn mark_clause(tokens: &[Token], denied: &mut [bool]) {
    let word = |at: usize| tokens.get(at).map_or("", Token::word);
    for (at, token) in tokens.iter().enumerate() {
        let is_denied = token.mood == Mood::Denied;
        let previous = at.checked_sub(1).map_or("", word);
        if is_denied && token.is_any(NOUNS) && (previous == "no" || previous == "any" || word(at).ends_with("thing")) {
            // "No changes were needed to a.js", "nothing in a.js changed", "a.js needed no changes".
            let is_filler =
                |word: &str| is_auxiliary(word) || ["needed", "made", "required", "changed"].contains(&word);
            let link = (at + 1..at + 4).find(|&at| !is_filler(word(at))).unwrap_or(at);
            let is_of_change = !word(at).ends_with("thing")
                || tokens[at.saturating_sub(1)..].iter().take(8).any(|token| token.is_any(VERBS));
            if is_of_change && matches!(word(link), "to" | "in" | "under") {
                mark_object(tokens, denied, link + 1);
            } else if is_of_change && at > 1 && matches!(word(at - 2), "needed" | "needs" | "required" | "requires") {
                mark_subject(tokens, denied, at - 2);
            }
        } else if is_denied && word(at) == "changes" && at > 1 && word(at - 2) == "no" {
            denied[at - 1] = true;
        } else if is_denied && token.is_any(VERBS) {
            let lead = &tokens[at.saturating_sub(3)..at];
            let is_passive = word(at).ends_with("ed")
                && lead.iter().any(|it| it.is_any(&["was", "were", "wasn't", "weren't", "is", "are", "isn't", "been"]));
            let is_direct =
                lead.iter().any(|it| it.is_any(&["not", "never", "without", "no"]) || it.word().ends_with("n't"));
            if is_passive || (is_direct && word(at).ends_with("ed") && matches!(word(at + 1), "" | "." | ")")) {
                mark_subject(tokens, denied, at);
            } else if is_direct {
                mark_object(tokens, denied, at + 1 + usize::from(word(at + 1) == ":"));
            }
        } else if token.is_any(STATES) && at == 0 && word(1) == ":" {
            mark_object(tokens, denied, 2);
        } else if token.is_any(STATES) && !is_determiner(previous) && !matches!(previous, "pass" | "passes") {
            mark_subject(tokens, denied, at);
        } else if matches!(word(at), "left" | "leaving" | "kept")
            && let Some(end) = (at + 1..at + 8).find(|&at| {
                matches!(word(at), "alone" | "as-is") || (word(at) == "as" && matches!(word(at + 1), "is" | "it"))
            })
        {
            mark_subject(tokens, denied, if end == at + 1 { at } else { end });
        }
    }
}

/// Keeps a sentence of many denials linear.
const LONGEST_PHRASE: usize = 24;

fn joins(token: &Token) -> bool {
    token.is_any(&[",", "or", "nor", "and"])
}

fn is_noun(token: &Token) -> bool {
    let word = token.word();
    token.is_name()
        || (token.kind == TokenKind::Word && !crate::claim::words::is_function_word(word) && !is_adverb(word))
}

/// "`a.js` behaviour" and "`a.js`'s exports" are less than the file.
fn is_whole(tokens: &[Token], at: usize) -> bool {
    const WHOLES: &[&str] = &["file", "files", "module", "folder", "directory", "package", "itself", "either", "yet"];
    let narrows = |next: &Token| {
        let is_predicate = next.is_any(STATES) || next.is_any(&["needed", "needs", "required", "requires", "alone"]);
        let is_link = next.is_any(&["remains", "remain", "stays", "stay", "stayed", "remained", "left", "never"]);
        next.is_any(&["'", "’"]) || (next.kind == TokenKind::Word && is_noun(next) && !is_predicate && !is_link)
    };
    !tokens.get(at + 1).is_some_and(|next| narrows(next) && !next.is_any(WHOLES))
}

fn mark_object(tokens: &[Token], denied: &mut [bool], start: usize) {
    for at in (start..tokens.len()).take(LONGEST_PHRASE) {
        let token = &tokens[at];
        if is_noun(token) && !crate::claim::words::is_past(token.word()) {
            denied[at] = !token.is_name() || is_whole(tokens, at);
        } else if !(joins(token) || is_determiner(token.word()) || (token.word() == "of" && at == start + 1)) {
            return;
        }
    }
}

fn mark_subject(tokens: &[Token], denied: &mut [bool], verb: usize) {
    let is_link = |token: &Token| {
        let links = ["not", "never", "remains", "remain", "remained", "stays", "stay", "stayed", "left", "—", ":", "("];
        is_auxiliary(token.word()) || is_adverb(token.word()) || token.is_any(&links)
    };
    let reach = verb.saturating_sub(LONGEST_PHRASE);
    let Some(last) = (reach..verb).rfind(|&at| !is_link(&tokens[at])) else { return };
    let is_part = |token: &Token| {
        let is_verb = crate::claim::words::is_past(token.word());
        (is_noun(token) && !is_verb) || joins(token) || is_determiner(token.word())
    };
    let before = (reach..=last).rfind(|&at| !is_part(&tokens[at]));
    let mut first = before.map_or(reach, |at| at + 1);
    // In "the logic in a.js is unchanged" and "fixed a.js, and b.js is unchanged", a.js belongs to what precedes it.
    if before.is_some_and(|at| !tokens[at].is_any(&["left", "kept", "leaving"]) && tokens[at].kind == TokenKind::Word) {
        let word = before.map_or("", |at| tokens[at].word());
        if is_preposition(word) || crate::claim::words::is_past(word) {
            first = (first..=last).rfind(|&at| joins(&tokens[at])).unwrap_or(last) + 1;
        }
    }
    for at in first..=last {
        denied[at] = is_noun(&tokens[at]) && (!tokens[at].is_name() || is_whole(tokens, at));
    }
}
