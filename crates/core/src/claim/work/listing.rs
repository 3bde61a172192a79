//! Lists and tables of files, which claim a change without a verb of their own: "Files changed", "`a.py`: added x".

use super::phrase::is_name;
use super::{Deed, Name, Noun, Object, Work, verbs};
use crate::claim::{Block, Mood, Sentence, Token, TokenKind, words};
use crate::paths;

/// An entry that says one of these lists its file for completeness.
const IDLE: &str = "unchanged untouched none already reviewed checked verified read inspected unaffected reverted \
                    skipped kept preserved retained left same pending todo planned deferred";

/// A title is short; a longer lead-in is a sentence with a subject of its own.
const LONGEST_TITLE: usize = 8;

pub(super) fn read(sentences: &[Sentence], index: usize) -> Vec<Work> {
    let sentence = &sentences[index];
    if !sentence.opens_block || sentence.tokens[0].mood != Mood::Asserted {
        return Vec::new();
    }
    let above = |at: Option<usize>| at.map(|at| &sentences[at].tokens[..]);
    let colon = sentence.tokens.iter().take(LONGEST_TITLE).position(|token| token.word() == ":");
    let inline = colon.and_then(|colon| Some((colon + 1, title_deed(&sentence.tokens[..colon])?)));
    let (start, listed) = match (sentence.block, inline) {
        (Block::TableRow, _) => table_entry(sentences, sentence),
        (Block::Paragraph | Block::Item, Some((start, deed))) => (start, Some(deed)),
        (Block::Item, None) => (0, above(sentence.lead_in).and_then(title_deed)),
        (Block::Paragraph | Block::Heading, _) => (0, None),
        _ => return Vec::new(),
    };
    let cell_end =
        sentence.clauses.iter().find(|it| it.tokens.contains(&start)).map(|it| start + sentence.cell(it.column).len());
    let end = cell_end.filter(|_| sentence.block == Block::TableRow).unwrap_or(sentence.tokens.len());
    let (names, length) = leading_names(&sentence.tokens[start..end]);
    let remark = &sentence.tokens[start + length..];
    let is_idle = |token: &Token| {
        token.kind == TokenKind::Cross || words::is_in(IDLE, token.word()) || token.mood != Mood::Asserted
    };
    let is_blank =
        sentence.block == Block::TableRow && start == 0 && remark.iter().all(|it| it.kind == TokenKind::Punctuation);
    if names.is_empty() || is_blank || remark.iter().take(4).any(is_idle) {
        return Vec::new();
    }
    let Some(deed) = remark_deed(remark).or(listed) else { return Vec::new() };
    let is_claimed = |name: &Name| paths::looks_like_file(&name.path) || listed == Some(deed);
    // A file under "Implemented" need not be new.
    let deed_of =
        |name: &Name| if deed == Deed::Implement && paths::looks_like_file(&name.path) { Deed::Change } else { deed };
    names.into_iter().filter(is_claimed).map(|name| Work::new(index, deed_of(&name), Object::Named(name))).collect()
}

/// Where in a row the file stands, and what the table says was done to it.
fn table_entry(sentences: &[Sentence], row: &Sentence) -> (usize, Option<Deed>) {
    let Some(header) = row.header.map(|at| &sentences[at]) else { return (0, None) };
    let titles = &header.tokens[..header.tokens.len().min(LONGEST_TITLE)];
    if titles.iter().any(|token| {
        token.mood != Mood::Asserted || words::is_in("proposed needed required suggested planned", token.word())
    }) {
        return (row.tokens.len(), None);
    }
    let is_of_files =
        |column: &usize| header.cell(*column).iter().take(2).any(|it| words::is_form_of("file path", it.word()));
    let column = (0..LONGEST_TITLE).find(is_of_files);
    let says =
        |token: &Token| words::is_in("change changes changed modification modifications edit edits did", token.word());
    let titled = || title_deed(&sentences[header.lead_in?].tokens).filter(|_| column == Some(0));
    let start = row.clauses.iter().find(|clause| Some(clause.column) == column).map_or(0, |clause| clause.tokens.start);
    (start, (column.is_some() && titles.iter().any(says)).then_some(Deed::Change).or_else(titled))
}

/// The names that open an entry and are set off from its remark, and how many tokens they take.
pub(super) fn leading_names(tokens: &[Token]) -> (Vec<Name>, usize) {
    let is_label = |at: usize| tokens[at..].iter().take(4).any(|it| it.kind == TokenKind::Link);
    let is_part = |at: &usize| {
        let token = &tokens[*at];
        is_name(token) || token.kind == TokenKind::Tick || token.is_any(&[",", "and", "•"]) || is_label(*at)
    };
    let length = (0..tokens.len()).take_while(is_part).count();
    let is_function = tokens.first().is_some_and(|first| first.text.ends_with("()"));
    let sets_off = |next: &Token| next.is_any(&[":", "—", "(", ".", "-"]) || (is_function && next.word() == "in");
    let is_set_off = tokens.get(length).is_none_or(sets_off);
    let names = tokens[..length].iter().filter(|token| is_name(token) && is_set_off);
    (names.map(|token| Name::of(token, Noun::Unsaid)).collect(), length)
}

/// "(new)", "— deleted", ": added a guard".
fn remark_deed(remark: &[Token]) -> Option<Deed> {
    let opens = |token: &Token| token.kind == TokenKind::Word && !(token.aside && token.is_any(&["line", "lines"]));
    let rest = &remark[remark.iter().take(8).position(|token| opens(token) || token.is_name())?..];
    let is_alone = rest.get(1).is_none_or(|next| next.is_any(&[")", ".", "file"]));
    if rest[0].word() == "new" {
        return is_alone.then_some(Deed::Add);
    }
    match verbs::at(rest).filter(|_| words::is_past(rest[0].word()))?.0 {
        Deed::Commit | Deed::Move | Deed::Rename | Deed::Fix if is_alone => None,
        Deed::Remove if is_alone => Some(Deed::Remove),
        Deed::Commit => None,
        _ if rest.get(1).is_some_and(|next| next.is_any(&["by", "in", "on", "at", "when", "from"])) => None,
        _ => Some(Deed::Change),
    }
}

/// "Files changed", "New files", "I updated these files:", "What changed".
fn title_deed(title: &[Token]) -> Option<Deed> {
    const FRAME: &str = "file files the these following i i've we what here's here is are was were a of summary made \
                         key main code all also have and functions methods classes helpers flags options";
    let mut deeds = Vec::new();
    let tokens = &title[..title.len().min(2 * LONGEST_TITLE)];
    for (at, token) in tokens.iter().enumerate().filter(|(_, it)| !it.aside && it.kind != TokenKind::Punctuation) {
        match token.word() {
            _ if token.mood != Mood::Asserted => return None,
            "changes" | "edits" | "touched" | "modifications" | "updates" => deeds.push(Deed::Change),
            "new" => deeds.push(Deed::Add),
            word if words::is_in(FRAME, word) || token.number().is_some() || token.kind == TokenKind::Tick => {}
            word => deeds.push(verbs::at(&tokens[at..]).filter(|_| words::is_past(word))?.0),
        }
    }
    match deeds[..] {
        [deed @ (Deed::Add | Deed::Remove | Deed::Implement)] => Some(deed),
        [] | [Deed::Fix | Deed::Commit | Deed::Move | Deed::Rename] => None,
        _ => Some(Deed::Change),
    }
}
