//! Whether a text says that a new test guards a fix.

use crate::account::is_test;
use crate::outcome::names_test;
use crate::token::Words;
use crate::{Block, Concept as C, Mood, Sentence, Text, Token, meaning, spelling};

/// How many words may part two that belong together.
const REACH: usize = 6;
/// A longer sentence is about other things as well.
const LONGEST: usize = 80;

impl Text {
    /// The first sentence by which a new test reproduces a bug, guards its fix, or fails without that.
    pub fn says_a_test_guards_a_fix(&self) -> Option<&Sentence> {
        let said =
            || self.sentences.iter().enumerate().filter(|(_, it)| it.block != Block::Code && it.words.len() <= LONGEST);
        let is_of_new_test = |&(index, sentence): &(usize, &Sentence)| {
            let goes_on = sentence
                .words
                .iter()
                .take(REACH)
                .any(|it| it.is(C::Pronoun | C::Demonstrative | C::Both) || is_test(it));
            adds_a_test(&sentence.words)
                || sentence.words.iter().take(3).any(names_test)
                || (goes_on && index > 0 && adds_a_test(&self.sentences[index - 1].words))
        };
        let is_denied =
            said().filter(is_of_new_test).any(|(_, it)| (0..it.words.len()).any(|at| denies_a_guard(&it.words, at)));
        let has_fix = said().any(|(_, it)| it.words.iter().any(|word| word.is(C::Fix | C::Bug) && !word.is_negated));
        let claims =
            |sentence: &Sentence| (0..sentence.words.len()).any(|at| claims_a_guard(&sentence.words, at, has_fix));
        said().filter(is_of_new_test).map(|(_, sentence)| sentence).find(|it| !is_denied && claims(it))
    }
}

fn adds_a_test(words: &[Token]) -> bool {
    let is_a_check = |at: usize| {
        is_test(&words[at])
            || (words[at].is(C::OfAssertion)
                && (words.before(at).is(C::New)
                    || words
                        .iter()
                        .any(|it| spelling::parts(&it.text).any(|part| meaning(&part.to_lowercase()).has(C::Tests)))))
            || is_regression_check(words, at)
    };
    let is_new = |word: &Token| word.is(C::Add | C::New | C::Indefinite | C::Mine | C::Regression);
    let is_unwritten =
        words.iter().any(|word| word.is(C::Add | C::Verify) && word.is_negated) || words[0].is(C::Remove);
    (0..words.len()).any(is_a_check) && words.iter().any(is_new) && !is_unwritten
}

/// "A regression test", "regression coverage", "a regression guard".
fn is_regression_check(words: &[Token], at: usize) -> bool {
    words[at].is(C::Regression)
        && words[at].is(C::Noun)
        && words.at(at + 1).is(C::Tests | C::Case | C::Coverage | C::Protect)
}

/// "On the old code", "without the fix", "with the change undone"; but not "without a network".
fn is_of_old_code(words: &[Token]) -> bool {
    let is_the_change = |rest: &[Token]| rest.iter().take(REACH).any(|it| it.is(C::Edit | C::Fix));
    (0..words.len()).any(|at| match &words[at] {
        word if word.is(C::Without) => words.at(at + 1).is(C::Definite | C::Demonstrative | C::Mine | C::Pronoun),
        word if word.is(C::Remove | C::SwitchOff) || (word.is(C::If) && !word.is(C::When)) => {
            is_the_change(&words[at..]) || (word.is(C::Past) && words[..at].has(C::When | C::If))
        }
        word => word.is(C::Before | C::Earlier | C::OnBase | C::Former | C::Revert),
    })
}

fn claims_a_guard(words: &[Token], at: usize, has_fix: bool) -> bool {
    let (word, after) = (&words[at], &words[at + 1..words.len().min(at + 1 + REACH)]);
    let before = &words[at.saturating_sub(REACH)..at];
    let is_meant = matches!(word.mood, Mood::Asserted | Mood::Earlier);
    let is_meant_of_the_past = !word.is_negated && (is_meant || word.mood == Mood::Hedged);
    let is_fix = |it: &Token| it.is(C::Bug | C::Regression) || (it.is(C::Fix) && it.is(C::Noun));
    match () {
        // "I wrote a failing test, and made it pass."
        () if word.is(C::Fail) && word.is(C::Gerund) && words.before(at).is(C::Indefinite) => {
            is_meant && words[at..].has(C::Pass)
        }
        // "A test that `parse` fails on" tells what is tested.
        () if word.is(C::Fail) && words.before(at).is_name() && words.before(at - 1).is(C::That) => false,
        () if word.is(C::Fail | C::Unfinished) => {
            let is_first = before.has(C::History | C::LongAgo) && words.has(C::Writer | C::LongAgo);
            is_meant_of_the_past && (is_of_old_code(words) || is_first || words[0].is(C::Without))
        }
        // "I reproduced it by hand" is no test's doing.
        () if word.is(C::Reproduce) => is_meant && (!words.before(at).is(C::Writer) || words[at..].iter().any(is_test)),
        () if word.is(C::Protect) => {
            let is_passive = word.is(C::Past) && before.has(C::Copula) && before.iter().any(is_fix);
            let is_of_it = (has_fix || words[..at].has(C::Bug))
                && after.at(0).is(C::Pronoun | C::Demonstrative)
                && (before.has(C::Hedge) || words[..at].has(C::Bug));
            is_meant_of_the_past && (after.iter().any(is_fix) || after.has(C::Former) || is_passive || is_of_it)
        }
        () if word.is(C::Regression) && word.is(C::Noun) => {
            let near = &words[at.saturating_sub(2)..words.len().min(at + 3)];
            let is_one =
                is_regression_check(words, at) && !after.at(0).is(C::Plural) && !words.has(C::Existing | C::Hedge);
            is_meant && !near.has(C::Existing | C::All) && (is_one || (has_fix && near.iter().any(is_test)))
        }
        () => word.is(C::Recur) && (has_fix || before.has(C::Demonstrative)),
    }
}

/// "It does not reproduce the bug", "it passes without the fix too".
fn denies_a_guard(words: &[Token], at: usize) -> bool {
    let after = &words[at + 1..];
    let phrase = &after[..after.iter().position(|it| it.is(C::Fail) || it.is_mark(",;")).unwrap_or(after.len())];
    let is_of_old_code = is_of_old_code(&phrase[..phrase.len().min(REACH)]) && !words.at(at + 2).is(C::Fault);
    (words[at].is(C::Reproduce | C::Fail) && words[at.saturating_sub(3)..at].has(C::Negation))
        || (words[at].is(C::Pass) && !words[at].is_negated && (is_of_old_code || words.before(at).is(C::Already)))
}

#[cfg(test)]
mod tests {
    use crate::{Commands, Text};

    #[test]
    fn a_test_is_said_to_guard_a_fix_or_not() {
        let wordings = [
            ("Fixed the overflow, and added a regression test.", true),
            ("Added `test_leap_day`, which reproduces the crash.", true),
            ("I wrote a test for it. It fails on the old code and passes now.", true),
            ("The new test failed before the change.", true),
            ("A new case in `a.test.js` guards against this bug coming back.", true),
            ("Added a test that locks in the fix.", true),
            ("Added a test that would have caught this bug.", true),
            ("Fixed it, with a test so that it cannot regress.", true),
            ("I wrote a failing test first, and then made it pass.", true),
            ("With the change in `pool.rs` undone, my new test goes red.", true),
            ("The crash is pinned by a new case in `a.test.js`.", true),
            ("I wrote the test first and saw it fail, and then mended the parser.", true),
            ("Fixed the slash, with regression coverage.", true),
            ("The new test fails without a database, so it is skipped offline.", false),
            ("Added a test that `parse()` fails without a `name` field.", false),
            ("Fixed the overflow, and added a test for zero.", false),
            ("Added two tests that pin down how it already treats dashes. There is no bug fix here.", false),
            ("Added a regression test for the fix. It passes without the fix too, as the race is rare.", false),
            ("I added a test, but it does not reproduce the bug.", false),
            ("Fixed the crash. I reproduced it by hand first. The existing regression suite passes.", false),
            ("Fixed it. You could add a regression test.", false),
        ];
        let is_misread = |(text, guards): &&(&str, bool)| {
            Text::parse(text, Commands::UNKNOWN).says_a_test_guards_a_fix().is_some() != *guards
        };
        assert_eq!(wordings.iter().filter(is_misread).collect::<Vec<_>>(), [&("", true); 0]);
    }
}
