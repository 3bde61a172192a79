//! What sort of text a sentence belongs to. A commit or a pull request is described in the present: "Add a flag".

use crate::token::Words;
use crate::{Block, Concept as C, Sentence, deed, lexicon};

/// For each sentence, whether it describes a change in the present. Anywhere else that tells the reader what to do.
pub(crate) fn descriptions(sentences: &[Sentence]) -> Vec<bool> {
    let is_commit = is_commit_message(sentences);
    let lists_changes = |sentence: &Sentence| {
        let above = sentence.lead_in.or(sentence.heading).map(|at| &sentences[at]);
        sentence.block == Block::Item && sentence.opens_block && above.is_none_or(introduces_changes)
    };
    let opens_description =
        |index: usize| index == 0 && sentences[0].words[0].is(C::Present) && deed::is_verb(&sentences[0].words[0]);
    let describes = |(index, sentence)| is_commit || lists_changes(sentence) || opens_description(index);
    sentences.iter().enumerate().map(describes).collect()
}

/// "Summary", "Changes:", "This PR adds a flag."
fn introduces_changes(above: &Sentence) -> bool {
    let mut words = above.words.iter().take(8).filter(|word| !word.is_punctuation());
    let is_title = above.is_title()
        && words.all(|word| word.is(C::Title | C::Edit | C::Proposal | C::In | C::Of | C::Demonstrative));
    is_title || (above.words[0].is(C::Demonstrative) && above.words.at(1).is(C::Proposal))
}

pub(crate) fn is_commit_message(sentences: &[Sentence]) -> bool {
    let Some(subject) = sentences.first().filter(|it| it.block == Block::Paragraph) else { return false };
    let stands_alone = sentences.get(1).is_none_or(|next| next.opens_block);
    let is_open = !subject.words.last().is_some_and(|last| last.is_mark(".:!?"));
    let has_type = subject.text.split_once(": ").is_some_and(|(label, _)| {
        lexicon::meaning(&label.split(['(', '!']).next().unwrap_or(label).to_lowercase()).has(C::CommitType)
    });
    let opener = &subject.words[0];
    let lists_orders = sentences
        .get(1)
        .is_some_and(|it| it.block == Block::Item && it.words[0].is(C::Base) && !it.words[0].is(C::Noun));
    let is_verb = deed::is_verb(opener)
        || (opener.is(C::Base) && !opener.is(C::Noun | C::Run))
        || opener.is(C::Keep | C::Support | C::SwitchOff);
    let is_command = is_verb && !opener.is(C::Past | C::Gerund | C::Done);
    stands_alone
        && is_open
        && (has_type || is_command || (lists_orders && subject.words.len() > 3))
        && !subject.has(C::Reader)
}

/// A squashed commit lists the messages of its steps below its subject, which has a number or is that of the first.
pub(crate) fn is_squashed(sentences: &[Sentence]) -> bool {
    let is_merged = sentences.first().is_some_and(|subject| subject.text.ends_with(')') && subject.text.contains("(#"));
    let mut steps = sentences.iter().filter(|it| it.block == Block::Item && it.bullet == Some('*'));
    steps
        .next()
        .is_some_and(|first| is_merged || (first.text == sentences[0].text && sentences[0].block != Block::Item))
}
