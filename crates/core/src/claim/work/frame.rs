//! What the rest of the message does to a report of work: it may make it a commit's, somebody else's or a thing of the
//! past, or say in which file it was done.

use std::ops::Range;

use super::{Deed, Name, Noun, listing, verbs};
use crate::claim::{Block, Clause, Mood, Sentence, Token, TokenKind, words};

/// In a commit message "Add a flag" reports work. Anywhere else it tells the reader what to do.
pub(super) fn is_commit_message(sentences: &[Sentence]) -> bool {
    let Some(subject) = sentences.first().filter(|it| it.block == Block::Paragraph) else { return false };
    let stands_alone = sentences.get(1).is_none_or(|next| next.opens_block);
    let is_open = !subject.text.ends_with(['.', ':', '!', '?']);
    let has_type = subject.text.split_once(": ").is_some_and(|(label, _)| {
        let kind = label.split(['(', '!']).next().unwrap_or(label).to_lowercase();
        words::is_in("feat fix chore docs refactor perf test tests build ci style revert", &kind)
    });
    let opener = subject.tokens[0].word();
    let is_verb = verbs::at(&subject.tokens).is_some()
        || words::is_in("use handle allow support prevent avoid keep show stop", opener);
    let is_command = is_verb && !words::is_past(opener) && !opener.ends_with("ing") && opener != "complete";
    stands_alone && is_open && (has_type || is_command) && !subject.has_any(&["you", "your"])
}

/// A squashed commit lists the messages of its steps, and each step but the last may have been undone by a later one.
pub(super) fn superseded(sentences: &[Sentence]) -> Range<usize> {
    let is_merged = sentences.first().is_some_and(|subject| subject.text.ends_with(')') && subject.text.contains("(#"));
    let is_step = |it: &Sentence| it.block == Block::Item && it.bullet == Some('*');
    let is_squashed = is_merged && sentences.get(1).is_some_and(is_step);
    if is_squashed { 1..sentences.iter().rposition(is_step).unwrap_or(1) } else { 0..0 }
}

/// The tokens of a sentence that frames others. A long one is read only in part, as it is read for each of them.
fn title(sentence: &Sentence) -> &[Token] {
    &sentence.tokens[..sentence.tokens.len().min(24)]
}

/// "1.2 Parser" is a section, and no version.
fn is_numbering(title: &[Token]) -> bool {
    title[0].kind == TokenKind::Number && title[0].text.matches('.').count() == 1
}

/// Whether it stands in a list of what others did: under "Upstream changes:" or "New in 2.1:".
pub(super) fn is_hearsay(sentences: &[Sentence], sentence: &Sentence) -> bool {
    const SOURCES: &str = "upstream blame incoming pulled teammate colleague contributor theirs";
    let is_version = |token: &Token| {
        let figures = token.text.trim_start_matches('v');
        figures.contains('.') && figures.chars().all(|c| c.is_ascii_digit() || c == '.')
    };
    let tells = |above: usize| {
        let title = title(&sentences[above]);
        let is_title = sentences[above].block == Block::Heading || sentences[above].text.ends_with(':');
        let is_own = title.iter().any(|token| token.is_any(&["i", "i've", "my"]));
        let cites_git =
            title.windows(2).any(|pair| pair[0].is_any(&["git", "commit"]) && pair[1].is_any(&["log", "history"]));
        cites_git
            || is_title
                && !is_own
                && title
                    .iter()
                    .any(|token| words::is_in(SOURCES, token.word()) || is_version(token) && !is_numbering(title))
    };
    let headings = std::iter::successors(sentence.heading, |at| sentences[*at].heading);
    sentence.lead_in.into_iter().chain(headings).any(tells)
}

/// "Tests added: none", "| Committed | no |".
pub(super) fn is_answered_no(sentence: &Sentence) -> bool {
    let answer = |clause: &Clause| {
        sentence.tokens_of(clause).iter().find(|it| it.kind != TokenKind::Punctuation).map(Token::word)
    };
    let is_alone = |clause: &&Clause| {
        sentence.tokens_of(clause).iter().filter(|it| !it.aside && it.kind != TokenKind::Punctuation).count() < 3
    };
    sentence.clauses.get(1).filter(is_alone).and_then(answer).is_some_and(|word| words::is_in("none no not 0", word))
}

/// Whether the writer goes on to say that it was taken back: "I added a probe, then removed it again".
pub(super) fn is_undone(sentences: &[Sentence], index: usize) -> bool {
    let takes_back = |tokens: &[Token]| {
        tokens.windows(3).any(|near| {
            let (previous, verb, next) = (near[0].word(), near[1].word(), near[2].word());
            let is_removal = words::is_in("removed deleted dropped discarded backed rolled took undid", verb);
            let is_of_it = words::is_in("it them that those both back afterwards again", next)
                || words::is_in("since later", previous);
            matches!(near[1].mood, Mood::Asserted | Mood::Hedged)
                && (is_removal && is_of_it || matches!(verb, "reverted" | "undone"))
        })
    };
    let sentence = &sentences[index];
    let next = sentences.get(index + 1).filter(|next| !next.opens_block && !next.tokens.iter().any(Token::is_name));
    sentence.has_any(&["temporary", "temporarily", "temp", "scratch", "throwaway", "one-off"])
        || takes_back(&sentence.tokens)
        || next.is_some_and(|next| takes_back(&next.tokens))
}

/// The file that is set apart as the place of the work: as the title above it, up front, or alone in parentheses.
pub(super) fn place(sentences: &[Sentence], sentence: &Sentence, deed: Deed) -> Vec<Name> {
    let tokens = title(sentence);
    let is_file =
        |token: &&Token| token.is_name() && token.path().is_some_and(|path| crate::paths::looks_like_file(&path));
    let fronted = tokens.get(1).filter(|_| tokens[0].word() == "in");
    let aside = tokens.windows(3).skip(1).find(|it| it[0].word() == "(" && it[2].word() == ")").map(|it| &it[1]);
    // A fix is as often cited by where the fault showed, and a line number marks a citation.
    let aside = aside.filter(|it| {
        !matches!(deed, Deed::Fix | Deed::Move) && sentence.clauses.len() == 1 && it.kind != TokenKind::Link
    });
    if let Some(token) = fronted.or(aside).filter(is_file) {
        return vec![Name::of(token, Noun::File)];
    }
    let above = sentence.lead_in.filter(|_| sentence.block == Block::Item).map(|above| &sentences[above]);
    let Some((above, (names, length))) = above.map(|above| (above, listing::leading_names(title(above)))) else {
        return Vec::new();
    };
    let is_only_a_name = above.tokens.len() <= length + 1 && deed != Deed::Move;
    names.into_iter().filter(|name| is_only_a_name && crate::paths::looks_like_file(&name.path)).collect()
}
