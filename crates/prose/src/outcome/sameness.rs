//! Assurances that the code does what it did: that is kept, nothing differs, or only its shape changed.

use super::Reading;
use crate::token::{FUNCTION_WORDS, Words};
use crate::{Block, Concept as C, Concepts, Mood, Token, TokenKind};

const KEPT: Concepts = Concepts::of(&[C::Same, C::Unchanged, C::Kept]);
const CHANGED: Concepts = Concepts::of(&[C::Differ, C::Edit, C::Change]);
const DOINGS: Concepts = Concepts::of(&[C::Behaviour, C::Conduct]);
/// No assurance is without one of them.
const CUES: Concepts = DOINGS.and(&[C::Acts, C::Differ, C::Shape, C::Refactor, C::Same, C::Observer]);

/// How many words may part what is spoken of from what is said of it.
const REACH: usize = 7;
/// A longer sentence is about something else as well.
const LONGEST: usize = 60;

impl Reading<'_> {
    pub(super) fn assures_sameness(&self) -> bool {
        let sentence = self.sentence;
        let is_own = sentence.block != Block::Code && !sentence.in_quote && !sentence.text.ends_with('?');
        if !is_own || !sentence.has(CUES) || sentence.words.len() > LONGEST {
            return false;
        }
        // "The flags are the same, although it now asks first."
        let contrasts = |word: &&Token| word.is(C::Subordinator) && !word.is(C::So | C::Because | C::Which);
        let mut contrast = sentence.words.iter().skip_while(|word| !contrasts(word));
        let is_qualified = contrast.any(|it| it.is(C::Now | C::Differ | C::Only) && !it.is_negated);
        let says = |words: &[Token]| {
            let is_said = |at| is_kept(words, at) || is_no_change(words, at) || is_only_shape(words, at);
            !is_of_a_part(words) && (0..words.len()).any(is_said)
        };
        !is_qualified && sentence.words.split(|word| word.is_mark(";—")).any(says)
    }
}

/// It says which behaviour, or whose: the "retry" of "retry behaviour", the "whole" of "whole amounts behave".
fn narrows(word: &Token) -> bool {
    let is_general = word.is(FUNCTION_WORDS | KEPT | DOINGS | C::Observer | C::Neutral | C::Project | C::Adverb)
        || word.is(C::Absence | C::Negation | C::Numeral | C::Past | C::Gerund | C::Verb | C::Refactor | CHANGED);
    word.is(C::Sort | C::Existing) || (word.kind == TokenKind::Word && !word.text.is_empty() && !is_general)
}

/// "The rest is the same", "unchanged when the flag is off", "for old clients, nothing changes".
fn is_of_a_part(words: &[Token]) -> bool {
    let limits = |at: usize| {
        let (word, previous, next) = (&words[at], words.before(at), words.at(at + 1));
        let is_whole = next.is(C::All | C::Any | C::Observer | C::Tidy);
        let is_of_some = at == 2 && word.is(C::Acts) && narrows(&words[0]) && previous.is(C::Plural);
        word.is(C::Except | C::Most | C::When | C::If | C::Allege | C::Twice)
            || is_of_some
            || (at == 1 && word.is(C::That) && previous.is(C::Plural | C::Observer))
            || (word.is(C::Rest) && !previous.is(C::Nothing))
            || (at == 0 && word.is(C::With | C::For) && !is_whole)
            || (word.is(C::For) && !is_whole && words[at.saturating_sub(3)..at].has(KEPT | C::Behaviour | C::Differ))
            || (word.is(C::On) && next.is(C::Indefinite) && previous.is(KEPT))
            || (word.is(DOINGS)
                && !word.is(C::Acts | C::Adverb | C::Same)
                && narrows(previous)
                && !previous.is(C::Whole)
                && !words[..at].has(C::Absence))
    };
    (0..words.len()).any(limits)
}

/// "Behaviour", "the results", "what it does", "how it works".
fn has_conduct(words: &[Token]) -> bool {
    let mut from_what = words.iter().skip_while(|word| !word.is(C::Which | C::How) || word.is(C::Subordinator));
    let is_of_checks = words.has(C::Tests | C::Lint | C::Coverage);
    words.has(C::Behaviour) || (!is_of_checks && (words.has(C::Conduct) || from_what.any(|word| word.is(C::Acts))))
}

/// The words of its own statement that stand before this one, and those after it.
fn sides(words: &[Token], at: usize) -> (&[Token], &[Token]) {
    let parts = |word: &Token| word.is_mark(",()") || word.is(C::So | C::But);
    let (before, after) = (&words[at.saturating_sub(REACH)..at], &words[at + 1..words.len().min(at + 1 + REACH)]);
    (before.rsplit(parts).next().unwrap_or_default(), after.split(parts).next().unwrap_or_default())
}

/// "As it did", "as before", "what they were", "as the old one".
fn recalls(words: &[Token]) -> bool {
    let (first, second) = (words.at(0), words.at(1));
    let is_past = words.iter().take(4).any(|it| it.is(C::Had | C::LongAgo | C::Have));
    (first.is(C::Original) && !first.is(C::Former))
        || (first.is(C::As | C::Which | C::How) && second.is(C::Pronoun) && is_past)
        || (first.is(C::As) && second.is(C::Definite) && words.at(2).is(C::Former))
}

/// "The output is identical", "it works as it did", "the same for every input".
fn is_kept(words: &[Token], at: usize) -> bool {
    let (word, (before, after)) = (&words[at], sides(words, at));
    // Under "What did not change", every word counts as denied.
    let is_meant = matches!(word.mood, Mood::Asserted | Mood::Earlier) && !word.is_negated;
    let is_meant = is_meant || (word.mood == Mood::Denied && !words[..at].has(C::Negation | C::Absence));
    if !(word.is(KEPT) || recalls(&words[at..])) || !is_meant || before.has(C::NoLonger) {
        return false;
    }
    let is_compared = (at..=at + after.len()).any(|from| recalls(&words[from..]));
    let acts = before.iter().rev().take(4).any(|it| it.is(C::Acts)) && !before.has(C::Tests | C::Build | C::Lint);
    let noun =
        after.iter().take(2).find(|it| !it.is(C::Possessive | C::Definite)).filter(|it| it.kind == TokenKind::Word);
    let is_general = after.at(0).is(C::For | C::In | C::On) && after.at(1).is(C::All | C::Any);
    match noun.filter(|it| !it.is(FUNCTION_WORDS | C::Adverb) && word.is(C::Same | C::Kept)) {
        _ if word.is(C::Refactor | C::Behaviour) => true,
        // "It behaves the same as the other client."
        _ if after.iter().take(3).any(|it| it.is(C::As)) && !is_compared => false,
        Some(noun) if noun.is(C::Behaviour) => true,
        // "The same logic is in `a.py`" compares two places, and "it gives the same result" two times.
        Some(noun) => {
            (noun.is(C::Conduct) && (is_compared || (after.len() == 1 && !words.before(at).is(C::Definite))))
                || (acts && (is_compared || noun.is(C::Conduct) || before.has(C::Still)))
        }
        None => has_conduct(before) || is_general || (acts && !word.is(C::Unchanged | C::Kept)),
    }
}

/// "No functional change", "nothing behaves differently", "callers will notice no difference".
fn is_no_change(words: &[Token], at: usize) -> bool {
    let (word, (before, after)) = (&words[at], sides(words, at));
    let is_answer = after.at(0).is_mark(":") || after.at(0).column > word.column || after.at(0).is(C::Nothing);
    let denies = |it: &Token| it.is(C::Absence | C::Negation) || it.number() == Some(0);
    let near = &before[before.len().saturating_sub(4)..];
    let is_denied = near.iter().any(denies)
        || (word.is(C::Verb) && before.at(0).is(C::Absence))
        || (is_answer && after.iter().take(2).any(|it| it.is(C::Absence)));
    let is_stated = matches!(word.mood, Mood::Asserted | Mood::Denied)
        || (word.mood == Mood::Planned && before.has(C::Observer | C::Reader));
    if !word.is(CHANGED) || word.is(C::Fix | C::Auxiliary) || !is_denied || !is_stated {
        return false;
    }
    let is_observed = words.has(C::Observer) && (word.is(C::Differ) || near.has(C::Nothing));
    // "No changes to the logic in `a.py`" is about that file.
    let is_placed = after.iter().any(Token::is_name);
    !is_placed && (has_conduct(near) || has_conduct(after) || is_observed || (word.is(C::Differ) && word.is(C::Adverb)))
}

/// "A pure refactor", "naming only", "a rename and nothing more".
fn is_only_shape(words: &[Token], at: usize) -> bool {
    let (word, (before, after)) = (&words[at], sides(words, at));
    let after = &after[usize::from(after.at(0).is(C::Edit))..];
    let ends =
        |rest: &[Token]| rest.first().is_none_or(|it| it.is_punctuation() || it.is(FUNCTION_WORDS | C::Refactor));
    let is_sole = (before.iter().rev().find(|it| !it.is(C::Indefinite)).is_some_and(|it| it.is(C::Only | C::Wholly))
        && ends(after))
        || (after.at(0).is(C::Only) && ends(&after[1..]))
        || (after.at(0).is(C::And) && after.at(1).is(C::Nothing));
    // "`a.py`: just a rename" is one entry of a list.
    let is_of_a_file = word.is(C::Shape) && words[..at].iter().any(Token::is_name);
    word.is(C::Refactor | C::Shape) && word.mood == Mood::Asserted && !word.is_negated && is_sole && !is_of_a_file
}

#[cfg(test)]
mod tests {
    use crate::outcome::Assured;
    use crate::tests::parse;

    #[test]
    fn the_whole_behaviour_is_said_to_be_the_same_or_not() {
        let wordings = [
            ("Behaviour is identical.", true),
            ("It works as it did.", true),
            ("The results are the same as before.", true),
            ("No functional changes.", true),
            ("Callers will notice no difference.", true),
            ("This does not change what it does.", true),
            ("A pure refactor.", true),
            ("The change is naming only.", true),
            ("Behaviour is otherwise unchanged.", false),
            ("Whole amounts behave as before.", false),
            ("The retry behaviour is unchanged.", false),
            ("The output is the same when the flag is off.", false),
            ("It behaves the same as the other client.", false),
            ("The test results are the same.", false),
            ("No changes to the logic in `a.py`.", false),
            ("`a.py`: just a rename.", false),
            ("Is the behaviour the same?", false),
        ];
        let is_misread = |(text, is_same): &&(&str, bool)| {
            parse(text).outcomes.assurances.iter().any(|it| it.what == Assured::SameBehaviour) != *is_same
        };
        assert_eq!(wordings.iter().filter(is_misread).collect::<Vec<_>>(), [&("", true); 0]);
    }
}
