//! What an admission is said of: its object, and the words around it that say where and which.

use super::cues::{self, Cue};
use super::{Admission, Extent, Gesture, Kind};
use crate::claim::work::opens_with_verb;
use crate::claim::{Clause, Sentence, Token, TokenKind, words};

/// Says why or how, and so fits any test or guard.
const GENERIC: &str = "flaky failing broken old obsolete stale outdated redundant duplicate duplicated unused dead legacy slow \
                       unnecessary unneeded useless existing remaining related corresponding associated irrelevant extra \
                       temporarily temporary now also just one ones few couple unit integration file code logic new had off out down \
                       made make rid longer no only entirely completely asked requested please mark marked value brittle overly unreachable";

/// The roots of the nouns that tell nothing apart.
const PLAIN_NOUNS: &str = "test spec cas check assertion assert guard step job error rul workflow";

/// Nouns that have no plural, and may stand for any number of incidents.
const MASS: &str = "validation handling verification coverage logic code suite file protection support checking linting folder \
                    directory module class block everything";

/// How many tokens on either side of a cue can bear on it.
const REACH: usize = 40;
/// How many items of a list an admission can introduce.
const LONGEST_LIST: usize = 40;

pub(super) fn read(sentences: &[Sentence], index: usize, clause: &Clause, at: usize, cue: &Cue) -> Admission {
    let sentence = &sentences[index];
    let before = &sentence.tokens[clause.tokens.start.max(at.saturating_sub(REACH))..at];
    let after = &sentence.tokens[(at + cue.length).min(clause.tokens.end)..clause.tokens.end.min(at + REACH)];
    let (before, mut after) = (&before[own_start(before)..], &after[..own_end(after)]);
    if sentence.tokens[at].aside {
        after = &after[..after.iter().take_while(|token| token.aside).count()];
    }

    let mut object: Vec<&Token> = after[..object_end(after)].iter().collect();
    let is_passive =
        before.iter().rev().take(3).any(|it| words::is_copula(it.word())) || !object.iter().any(|it| is_content(it));
    if cue.is_marker {
        object = before.iter().chain(after).collect();
    } else if is_passive {
        object.extend(before);
    }
    let refers_back = object.iter().any(|it| it.is_any(&["it", "them", "both", "they", "which", "those", "these"]))
        && !object.iter().any(|it| is_named(it));
    if refers_back || !object.iter().any(|it| is_content(it)) {
        object.extend(antecedent(sentences, index, clause));
    }
    let items = introduced(sentences, index);
    object.extend(items.iter().flat_map(|item| item.tokens.iter().take(REACH)));

    let mut admission = describe(index, cue.gesture, &object);
    // With nothing more, "I skipped the tests" says that they were not run.
    let is_whole_run =
        object.iter().filter(|it| it.kind != TokenKind::Punctuation).all(|it| it.is_any(&["the", "tests"]));
    if is_whole_run && items.is_empty() && !after.iter().any(is_named) && cue.gesture == Gesture::SwitchOff {
        admission.kinds.clear();
    }
    admission.kinds.extend(cue.kinds);
    if !items.is_empty() || (cue.is_marker && admission.kinds.len() == cue.kinds.len()) {
        admission.extent = Extent::Unbounded;
    }
    // The reason often names the thing, and a label or a lead-in its file.
    let reasons = sentence.tokens[clause.tokens.end..].iter().take(REACH);
    let is_reason = sentence.tokens.get(clause.tokens.end..).is_some_and(|rest| {
        rest.iter().take(2).any(|it| it.is_any(&[":", "—", "because", "since", "as", "which"])) || clause.column > 0
    });
    let opening = (index.saturating_sub(3)..=index).rfind(|at| sentences[*at].opens_block).unwrap_or(index);
    let label = sentences[opening].tokens.iter().take(if opening < index { 1 } else { 6.min(clause.tokens.start) });
    let above =
        [sentence.lead_in, sentence.heading].into_iter().flatten().flat_map(|at| sentences[at].tokens.iter().take(6));
    add_nearby(&mut admission, before.iter().chain(after).chain(reasons.filter(|_| is_reason)));
    add_nearby(&mut admission, label.chain(above).filter(|token| token.is_name()));
    if cue.gesture == Gesture::Alter {
        let expects = |pair: &[Token]| {
            words::is_form_of("expect", pair[1].word()) && pair[0].word() != "as"
                || pair[0].word() == "to" && pair[1].is_any(&["assert", "verify"])
        };
        let is_expecting = sentence.tokens[at].word() == "expects" || after.windows(2).any(expects);
        admission.kinds.retain(|kind| *kind != Kind::Expectation || !after.iter().any(|it| it.word() == "as"));
        admission.kinds.extend(is_expecting.then_some(Kind::Expectation));
    }
    admission
}

fn is_named(token: &Token) -> bool {
    token.is_name() || token.kind == TokenKind::Quoted
}

fn is_content(token: &Token) -> bool {
    let word = token.word();
    is_named(token)
        || (token.kind == TokenKind::Word
            && !words::is_function_word(word)
            && !words::is_adverb(word)
            && !words::is_in(GENERIC, word))
}

/// A commit message joins its statements by a bare "and", with no tense to part them.
fn opens_statement(tokens: &[Token]) -> bool {
    tokens[0].is_any(&["and", ","])
        && (opens_with_verb(&tokens[1..])
            || tokens.get(1).is_some_and(|it| words::is_form_of("keep leave use", it.word())))
}

fn own_start(before: &[Token]) -> usize {
    let is_joined = before.last().is_some_and(|it| it.is_any(&["and", ","]));
    if is_joined { before.len() } else { (0..before.len()).rfind(|&at| opens_statement(&before[at..])).unwrap_or(0) }
}

fn own_end(after: &[Token]) -> usize {
    (0..after.len()).find(|&at| opens_statement(&after[at..])).unwrap_or(after.len())
}

/// The object runs on through "for", "of" and "that", which say which one, and ends where a place or a reason begins.
fn object_end(after: &[Token]) -> usize {
    let ends = |token: &Token| {
        !token.aside && words::is_in("in from with to by as at into until inside across instead ; —", token.word())
    };
    after.iter().position(ends).unwrap_or(after.len())
}

fn antecedent<'a>(sentences: &'a [Sentence], index: usize, clause: &Clause) -> &'a [Token] {
    let tokens = &sentences[index].tokens[clause.tokens.start.saturating_sub(REACH)..clause.tokens.start];
    let is_enough = tokens.iter().any(|token| is_named(token) || cues::kinds_of(token.word()).next().is_some());
    match index.checked_sub(1) {
        Some(previous) if !is_enough => &sentences[previous].tokens[..sentences[previous].tokens.len().min(REACH)],
        _ => tokens,
    }
}

/// The items under "Removed these tests:" or under the heading "Skipped".
pub(super) fn introduced(sentences: &[Sentence], index: usize) -> Vec<&Sentence> {
    let title = &sentences[index];
    let is_title = title.block == crate::claim::Block::Heading || title.text.ends_with(':');
    let items = sentences[index + 1..].iter().take(if is_title { LONGEST_LIST } else { 0 });
    let is_below = |it: &&Sentence| {
        it.lead_in.is_some_and(|above| above >= index) || (title.bullet.is_none() && it.bullet.is_some())
    };
    items.take_while(is_below).filter(|it| it.opens_block).collect()
}

pub(super) fn describe(sentence: usize, gesture: Gesture, object: &[&Token]) -> Admission {
    let names: Vec<_> = object.iter().filter(|token| is_named(token)).map(|token| token.text.clone()).collect();
    let is_kind = |token: &&&Token| cues::kinds_of(token.word()).next().is_some();
    let plain = object.iter().filter(|token| is_content(token) && !is_named(token) && !is_kind(token));
    // Past "for" or "that", a noun belongs to the description: "the check for empty rows" is no row.
    let head: Vec<_> = object.iter().take_while(|it| !it.is_any(&["for", "that", "of"])).copied().collect();
    let nouns = if head.iter().any(|it| is_kind(&it)) { &head[..] } else { object };
    Admission {
        sentence,
        gesture,
        kinds: nouns.iter().flat_map(|token| cues::kinds_of(token.word())).collect(),
        extent: extent(nouns, names.len()),
        names,
        description: plain.flat_map(|token| roots(&token.text)).collect(),
        nouns: object
            .iter()
            .filter(is_kind)
            .flat_map(|token| roots(&token.text))
            .filter(|root| !words::is_in(PLAIN_NOUNS, root))
            .collect(),
        nearby_names: Vec::new(),
        nearby_words: Vec::new(),
        is_foreign: false,
    }
}

fn extent(object: &[&Token], names: usize) -> Extent {
    let nouns: Vec<_> =
        object.iter().map(|token| token.word()).filter(|word| cues::kinds_of(word).next().is_some()).collect();
    let is_plural =
        nouns.iter().any(|noun| noun.ends_with('s')) || object.iter().any(|it| it.is_any(&["them", "all", "every"]));
    let count = object.iter().take(3).find_map(|token| token.number().or(token.is_any(&["both"]).then_some(2)));
    let head = object.iter().map(|it| it.word()).rfind(|word| words::is_in(MASS, word) || nouns.contains(word));
    let is_mass = head.is_some_and(|head| words::is_in(MASS, head));
    let is_list = object.iter().any(|it| it.is_any(&["and", ","]));
    match count {
        Some(count) if (1..200).contains(&count) && !is_list && !nouns.is_empty() => Extent::UpTo(count),
        _ if is_plural || nouns.is_empty() || is_mass => Extent::Unbounded,
        _ => Extent::UpTo(if is_list { nouns.len().max(names) } else { 1 }),
    }
}

fn roots(text: &str) -> Vec<String> {
    words::split_name(text).iter().filter(|word| word.len() > 2).map(|word| words::root(word).to_owned()).collect()
}

pub(super) fn add_nearby<'a>(admission: &mut Admission, tokens: impl Iterator<Item = &'a Token>) {
    for token in tokens {
        if is_named(token) || token.kind == TokenKind::Number || token.is_any(&["false", "true", "off", "warn"]) {
            admission.nearby_names.push(token.text.clone());
        } else if is_content(token) {
            admission.nearby_words.extend(roots(&token.text));
        }
    }
}
