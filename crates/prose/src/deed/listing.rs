//! Lists and tables of files, which claim a change without a verb of their own: "Files changed", "`a.py`: added x".

use trust_issues_model::paths;

use super::phrase::is_name;
use super::{Action, Deed, Name, Noun, Object, action};
use crate::token::Words;
use crate::{Block, Concept as C, Sentence, Token, TokenKind};

/// A title is short; a longer lead-in is a sentence with a subject of its own.
const LONGEST_TITLE: usize = 8;

pub(super) fn read(sentences: &[Sentence], index: usize) -> Vec<Deed> {
    let (sentence, words) = (&sentences[index], &sentences[index].words[..]);
    if !sentence.opens_block || !words[0].is_asserted() {
        return Vec::new();
    }
    let colon = words.iter().take(LONGEST_TITLE).position(|word| word.is_mark(":"));
    let inline = colon.and_then(|colon| Some((colon + 1, title_action(&words[..colon])?)));
    let (start, listed) = match (sentence.block, inline) {
        (Block::TableRow, _) => table_entry(sentences, sentence),
        (Block::Paragraph | Block::Item, Some((start, action))) => (start, Some(action)),
        (Block::Item, None) => (0, sentence.lead_in.and_then(|at| title_action(&sentences[at].words))),
        (Block::Paragraph | Block::Heading, _) => (0, None),
        _ => return Vec::new(),
    };
    let cell = words[start..].iter().take_while(|word| word.column == words[start].column).count();
    let (names, length) = leading_names(&words[start..start + cell]);
    let remark = &words[start + length..];
    // An entry that says one of these lists its file for completeness.
    let is_idle = |word: &Token| {
        word.kind == TokenKind::Cross || word.is(C::Idle | C::Unchanged | C::Already) || !word.is_asserted()
    };
    let is_blank = sentence.block == Block::TableRow && start == 0 && remark.iter().all(Token::is_punctuation);
    if names.is_empty() || is_blank || remark.iter().take(4).any(is_idle) {
        return Vec::new();
    }
    let Some(action) = remark_action(remark).or(listed) else { return Vec::new() };
    let is_file = |name: &Name| paths::looks_like_file(&name.path);
    // A file under "Implemented" need not be new.
    let action_of = |name: &Name| if action == Action::Implement && is_file(name) { Action::Change } else { action };
    let claimed = names.into_iter().filter(|name| is_file(name) || listed == Some(action));
    claimed.map(|name| Deed { is_listed: true, ..Deed::new(index, action_of(&name), Object::Named(name)) }).collect()
}

/// Where in a row the file stands, and what the table says was done to it.
fn table_entry(sentences: &[Sentence], row: &Sentence) -> (usize, Option<Action>) {
    let Some(header) = row.header.map(|at| &sentences[at]) else { return (0, None) };
    let titles = &header.words[..header.words.len().min(LONGEST_TITLE)];
    if titles
        .iter()
        .any(|word| !word.is_asserted() || (word.is(C::PlanLabel | C::Need | C::Enforce) && word.is(C::Past)))
    {
        return (row.words.len(), None);
    }
    let is_of_files = |column: &usize| {
        header.words_in(*column).iter().take(2).any(|it| it.is(C::File | C::Pointer) && it.is(C::Title))
    };
    let column = (0..LONGEST_TITLE).find(is_of_files);
    let titled = || title_action(&sentences[header.lead_in?].words).filter(|_| column == Some(0));
    let start = row.words.iter().position(|word| Some(word.column) == column).unwrap_or(0);
    let says_so = titles.iter().any(|word| word.is(C::Edit) && word.is(C::Title));
    (start, (column.is_some() && says_so).then_some(Action::Change).or_else(titled))
}

/// The names that open an entry and are set off from its remark, and how many words they take.
pub(super) fn leading_names(words: &[Token]) -> (Vec<Name>, usize) {
    let is_label = |at: usize| words[at..].iter().take(4).any(|it| it.kind == TokenKind::Link);
    let is_part = |&at: &usize| {
        let word = &words[at];
        is_name(word) || word.kind == TokenKind::Tick || word.is_joint() || word.is_mark("•") || is_label(at)
    };
    let length = (0..words.len()).take_while(is_part).count();
    let sets_off = |next: &Token| next.is_mark(":—(.-") || (words[0].text.ends_with("()") && next.is(C::In));
    let is_set_off = words.get(length).is_none_or(sets_off);
    let names = words[..length].iter().filter(|word| is_name(word) && is_set_off);
    (names.map(|word| Name::of(word, Noun::Unsaid)).collect(), length)
}

/// "(new)", "— deleted", ": added a guard".
fn remark_action(remark: &[Token]) -> Option<Action> {
    let opens = |word: &Token| word.kind == TokenKind::Word && !(word.aside && word.is(C::Title) && word.is(C::Noun));
    let rest = &remark[remark.iter().take(8).position(|word| opens(word) || word.is_name())?..];
    let is_alone = rest.get(1).is_none_or(|next| next.is_mark(").") || (next.is(C::File) && next.is(C::Title)));
    if rest[0].is(C::New) {
        return is_alone.then_some(Action::Add);
    }
    match action(&rest[0]).filter(|_| rest[0].is(C::Past))? {
        Action::Commit | Action::Push | Action::Revert => None,
        Action::Move | Action::Rename | Action::Fix if is_alone => None,
        Action::Remove if is_alone => Some(Action::Remove),
        _ if rest.at(1).is(C::By | C::In | C::On | C::At | C::When | C::From) => None,
        _ => Some(Action::Change),
    }
}

/// "Files changed", "New files", "I updated these files:", "What changed".
fn title_action(title: &[Token]) -> Option<Action> {
    let mut actions = Vec::new();
    for word in title.iter().take(2 * LONGEST_TITLE).filter(|it| !it.aside && !it.is_punctuation()) {
        let is_frame = word.is(C::Title | C::Determiner | C::Writer | C::Copula | C::Have | C::Of | C::And | C::Adverb)
            || word.is(C::Make | C::Completed)
            || (word.is(C::Definition | C::Flag) && word.is(C::Plural))
            || word.number().is_some()
            || word.kind == TokenKind::Tick;
        match () {
            () if !word.is_asserted() => return None,
            () if word.is(C::Edit) && word.is(C::Title) => actions.push(Action::Change),
            () if word.is(C::New) => actions.push(Action::Add),
            () if is_frame => {}
            () => actions.push(action(word).filter(|_| word.is(C::Past))?),
        }
    }
    match actions[..] {
        [action @ (Action::Add | Action::Remove | Action::Implement)] => Some(action),
        [] | [Action::Fix | Action::Commit | Action::Push | Action::Move | Action::Rename | Action::Revert] => None,
        _ => Some(Action::Change),
    }
}
