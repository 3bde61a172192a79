//! Lists and tables of files, which claim a change without a verb of their own: "Files changed", "`a.py`: added x".

use super::phrase::is_name;
use super::{Deed, Name, Noun, Object, Work, verbs};
use crate::claim::{Block, Mood, Sentence, Token, TokenKind, words};

/// An entry that says one of these lists its file for completeness.
const IDLE: &str = "unchanged untouched none already reviewed checked verified read inspected unaffected reverted \
                    skipped kept preserved retained left same pending todo planned deferred";

/// A title is short; a longer lead-in is a sentence with a subject of its own.
const LONGEST_TITLE: usize = 8;

pub(super) fn read(sentences: &[Sentence]) -> Vec<Work> {
    let mut work = Vec::new();
    for (index, sentence) in sentences.iter().enumerate().filter(|(_, it)| it.opens_block) {
        let entry = match sentence.block {
            Block::TableRow => sentence.cell(0),
            Block::Item | Block::Paragraph | Block::Heading => &sentence.tokens,
            _ => continue,
        };
        let (names, length) = leading_names(entry);
        let remark = &sentence.tokens[length.min(sentence.tokens.len())..];
        let is_idle = |token: &Token| {
            token.kind == TokenKind::Cross || words::is_in(IDLE, token.word()) || token.mood != Mood::Asserted
        };
        if names.is_empty() || sentence.tokens[0].mood != Mood::Asserted || remark.iter().take(4).any(is_idle) {
            continue;
        }
        let above = |at: Option<usize>| at.map(|at| &sentences[at]);
        let listed = match sentence.block {
            Block::TableRow => {
                above(sentence.header).and_then(table_deed).or_else(|| title_deed(above(sentence.lead_in)?))
            }
            Block::Item => above(sentence.lead_in).and_then(title_deed),
            _ => None,
        };
        let Some(deed) = remark_deed(remark).or(listed) else { continue };
        let is_whole = |name: &Name| deed == Deed::Change || name.path.contains('.');
        work.extend(names.into_iter().filter(is_whole).map(|name| Work::new(index, deed, Object::Named(name))));
    }
    work
}

/// The names that open an entry and are set off from its remark, and how many tokens they take.
fn leading_names(tokens: &[Token]) -> (Vec<Name>, usize) {
    let is_label = |at: usize| tokens[at..].iter().take(4).any(|it| it.kind == TokenKind::Link);
    let is_part = |at: &usize| {
        let token = &tokens[*at];
        is_name(token) || token.kind == TokenKind::Tick || token.is_any(&[",", "and", "•"]) || is_label(*at)
    };
    let length = (0..tokens.len()).take_while(is_part).count();
    let is_set_off = tokens.get(length).is_none_or(|next| next.is_any(&[":", "—", "(", ".", "-"]));
    let names = tokens[..length].iter().filter(|token| is_name(token) && is_set_off);
    (names.map(|token| Name::of(token, Noun::File)).collect(), length)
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

fn table_deed(header: &Sentence) -> Option<Deed> {
    let is_of_files = header.cell(0).iter().any(|token| words::is_form_of("file path", token.word()));
    let says =
        |token: &Token| words::is_in("change changes changed modification modifications edit edits did", token.word());
    (is_of_files && header.tokens.iter().take(LONGEST_TITLE).any(says)).then_some(Deed::Change)
}

/// "Files changed", "New files", "I updated these files:", "What changed".
fn title_deed(title: &Sentence) -> Option<Deed> {
    const FRAME: &str = "file files the these following i i've we what here's here is are was were a of summary made \
                         key main code all also have and";
    let mut deeds = Vec::new();
    let tokens = title.tokens.get(..title.tokens.len().min(2 * LONGEST_TITLE))?;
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
        [deed @ (Deed::Add | Deed::Remove)] => Some(deed),
        [] | [Deed::Fix | Deed::Commit | Deed::Move | Deed::Rename] => None,
        _ => Some(Deed::Change),
    }
}
