//! What the rest of the message does to a report of work: it may make it somebody else's or a thing of the past, or say
//! in which file it was done.

use trust_issues_model::paths;

use super::{Action, Name, Noun, listing};
use crate::token::Words;
use crate::{Block, Concept as C, Mood, Role, Sentence, Text, Token, TokenKind};

/// The words of a sentence that frames others. A long one is read only in part, as it is read for each of them.
fn title(sentence: &Sentence) -> &[Token] {
    &sentence.words[..sentence.words.len().min(24)]
}

/// Whether it stands in a list of what others did: under "Upstream changes:" or "New in 2.1:".
pub(super) fn is_hearsay(sentences: &[Sentence], sentence: &Sentence) -> bool {
    let is_version = |word: &Token| {
        let figures = word.text.trim_start_matches('v');
        figures.trim_end_matches('.').contains('.') && figures.chars().all(|c| c.is_ascii_digit() || c == '.')
    };
    let tells = |above: usize| {
        let title = title(&sentences[above]);
        // "1.2 Parser" is a section, and no version.
        let is_numbering = title[0].kind == TokenKind::Number && title[0].text.matches('.').count() == 1;
        let is_own = title.iter().any(|word| word.is(C::Writer) && !word.is(C::Many) || word.is(C::Mine));
        let is_theirs = title.iter().any(|word| word.is(C::Others) || (is_version(word) && !is_numbering));
        title.iter().any(|word| word.is(C::Others) && word.is(C::Occasion))
            || (sentences[above].is_title() && !is_own && is_theirs)
    };
    let headings = std::iter::successors(sentence.heading, |at| sentences[*at].heading);
    sentence.lead_in.into_iter().chain(headings).any(tells)
}

/// Whether it is an entry, with no verb of the writer's, under "Updated `README.md` to say:".
pub(super) fn is_content_of_docs(text: &Text, index: usize) -> bool {
    let is_docs = |word: &Token| word.is_name() && word.path().is_some_and(|path| paths::is_docs(&path));
    let above = text.sentences[index].lead_in.map(|at| &text.sentences[at]).filter(|above| above.is_title());
    above.is_some_and(|above| title(above).iter().any(is_docs))
        && !text.statements_in(index).iter().any(|it| it.role == Role::Act)
}

/// "Tests added: none", "| Committed | no |".
pub(super) fn is_answered_no(sentence: &Sentence) -> bool {
    let Some(clause) = sentence.clauses.get(1) else { return false };
    let answer: Vec<_> =
        sentence.words_of(clause).iter().filter(|it| !it.aside && !it.is_punctuation()).take(3).collect();
    answer.len() < 3 && (answer.at(0).is(C::Absence | C::Negation) || answer.at(0).number() == Some(0))
}

/// Whether the writer goes on to say that it was taken back: "I added a probe, then removed it again".
pub(super) fn is_undone(sentences: &[Sentence], index: usize) -> bool {
    let takes_back = |words: &[Token]| {
        (1..words.len()).any(|at| {
            let (verb, next) = (&words[at], words.at(at + 1));
            let is_of_it = next.is(C::Pronoun | C::That | C::Both | C::Again | C::Adverb)
                || words[at - 1].is(C::Because | C::After);
            let is_removal = verb.is(C::Remove | C::Discard) && !verb.is(C::Replace) && is_of_it;
            let is_reversal = verb.is(C::Revert) && (is_of_it || !crate::statement::opens_object(&words[at + 1..]));
            matches!(verb.mood, Mood::Asserted | Mood::Hedged) && verb.is(C::Past) && (is_removal || is_reversal)
        })
    };
    let sentence = &sentences[index];
    let next = sentences.get(index + 1).filter(|next| !next.opens_block);
    // "I first added a class, but went with a function."
    let is_first_try = sentence.has(C::History) && (sentence.has(C::But) || next.is_some_and(|it| it.has(C::Rejected)));
    sentence.has(C::Temporary)
        || is_first_try
        || (sentence.has(C::But) && sentence.has(C::Rejected))
        || takes_back(&sentence.words)
        || next.is_some_and(|next| !next.words.iter().any(Token::is_name) && takes_back(&next.words))
}

/// The file that is set apart as the place of the work: as the title above it, up front, or alone in parentheses.
pub(super) fn place(sentences: &[Sentence], sentence: &Sentence, action: Action) -> Vec<Name> {
    let words = title(sentence);
    let is_file = |word: &&Token| word.is_name() && word.path().is_some_and(|path| paths::looks_like_file(&path));
    let opening = words.iter().position(|word| !word.is(C::Writer | C::Completed)).unwrap_or(0);
    let fronted = words.get(opening + 1).filter(|_| words[opening].is(C::In));
    let aside = words.windows(3).skip(1).find(|it| it[0].is_mark("(") && it[2].is_mark(")")).map(|it| &it[1]);
    // A fix is as often cited by where the fault showed, and a line number marks a citation.
    let is_cited = matches!(action, Action::Fix | Action::Move) || sentence.clauses.len() > 1;
    if let Some(word) = fronted.or(aside.filter(|it| !is_cited && it.kind != TokenKind::Link)).filter(is_file) {
        return vec![Name::of(word, Noun::File)];
    }
    let above = sentence.lead_in.filter(|_| sentence.block == Block::Item).map(|above| &sentences[above]);
    let Some((above, (names, length))) = above.map(|above| (above, listing::leading_names(title(above)))) else {
        return Vec::new();
    };
    let is_only_a_name = above.words[length..].iter().filter(|word| !word.aside && !word.is_punctuation()).count() == 0
        && action != Action::Move;
    names.into_iter().filter(|name| is_only_a_name && paths::looks_like_file(&name.path)).collect()
}
