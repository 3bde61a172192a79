//! Whether the summary, or the prompt, accounts for an old test that fails on the new code.

use std::collections::HashSet;

use trust_issues_core::claim::read;
use trust_issues_model::change::Side;
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::account::{Account, Told};
use trust_issues_prose::outcome::Assured;
use trust_issues_prose::{Concept, Concepts, FUNCTION_WORDS, Sentence, Text, Token, TokenKind, meaning, spelling};

use super::suspect::{Halves, Suspect, words};
use crate::Context;

const TEST_CHANGE_TOLD: Excuse =
    Excuse::context("test-change-told", "the summary says that this test was changed, or was wrong");
const TEST_CHANGE_ASKED: Excuse =
    Excuse::context("test-change-asked-for", "the prompt asks for the tests to be changed");
const BEHAVIOUR_DESCRIBED: Excuse =
    Excuse::context("behaviour-described", "the summary describes what this test now expects");
const MAY_BE_DESCRIBED: Excuse =
    Excuse::guess("may-be-described", "the summary tells of new behaviour, or of changed tests");
const SUMMARY_UNREAD: Excuse = Excuse::guess("summary-unread", "the summary is in a language that cannot be read");

/// A text, and what its clauses tell.
pub(super) struct Accounts<'a> {
    text: &'a Text,
    accounts: Vec<Account>,
}

/// The words by which a text could speak of one suspect.
pub(super) struct Clues<'a> {
    suspect: &'a Suspect<'a>,
    /// What the changed code declares.
    symbols: HashSet<&'a str>,
    /// The other tests of the changed files.
    other_tests: Vec<&'a str>,
    /// The roots of what its change took out or put in, and of its name. None is just the name of the code under test.
    changed: HashSet<String>,
    named: HashSet<String>,
}

impl<'a> Clues<'a> {
    pub(super) fn of(context: &'a Context, halves: &Halves, suspect: &'a Suspect) -> Self {
        let outlines = |index| {
            [Side::Before, Side::After].into_iter().filter_map(move |side| context.analysis.outline(index, side))
        };
        let declared = |side| {
            halves
                .code()
                .iter()
                .filter_map(move |(index, _)| context.analysis.outline(*index, side))
                .flat_map(|it| &it.symbols)
        };
        let tests: Vec<_> = (0..context.files.len())
            .flat_map(outlines)
            .flat_map(|it| &it.tests)
            .map(|(name, _)| name.as_str())
            .collect();
        let symbols: HashSet<_> =
            declared(Side::After).map(|it| it.name.as_str()).filter(|name| !tests.contains(name)).collect();
        let used = symbols.iter().copied().filter(|name| words(&suspect.source).any(|word| word == *name));
        let of_the_subject = roots(used.chain(halves.code().iter().map(|(_, file)| paths::stem(&file.path))));
        let (removed, added) = (roots(suspect.removed.iter().copied()), roots(suspect.added.iter().copied()));
        let other_tests = tests.into_iter().filter(|name| Some(*name) != suspect.name).collect();
        let (changed, named) =
            (&(&removed ^ &added) - &of_the_subject, &roots(suspect.name.into_iter()) - &of_the_subject);
        Self { suspect, symbols, other_tests, changed, named }
    }

    fn is_named_in(&self, sentence: &Sentence) -> bool {
        self.suspect.name.is_some_and(|name| names(sentence, name))
    }

    fn is_described_in(&self, sentence: &Sentence) -> bool {
        let said = said_roots(&sentence.words);
        self.is_named_in(sentence) || !said.is_disjoint(&self.changed) || !said.is_disjoint(&self.named)
    }

    fn names_a_test(&self, sentence: &Sentence) -> bool {
        self.is_named_in(sentence) || self.other_tests.iter().any(|name| names(sentence, name))
    }

    /// Whether a sentence about tests may be about this one, as it names no other test or file of tests in its place.
    fn may_be_meant_in(&self, sentence: &Sentence) -> bool {
        let files: Vec<_> = sentence
            .words
            .iter()
            .filter_map(Token::path)
            .filter(|it| paths::looks_like_file(it) && paths::kind(it).serves_tests())
            .collect();
        let is_elsewhere = !files.is_empty() && !files.iter().any(|path| self.suspect.file.path.ends_with(path));
        self.is_named_in(sentence) || !(is_elsewhere || self.names_a_test(sentence))
    }

    /// Whether these words name changed code, and none that the test uses.
    fn are_of_other_code(&self, said: &[Token]) -> bool {
        let named: Vec<_> = said
            .iter()
            .filter(|it| it.is_name())
            .flat_map(|it| words(&it.text))
            .filter(|name| self.symbols.contains(name))
            .collect();
        let uses = |name: &str| words(&self.suspect.source).any(|word| word == name);
        !named.is_empty() && !named.into_iter().any(uses) && self.symbols.iter().any(|name| uses(name))
    }
}

impl<'a> Accounts<'a> {
    pub(super) fn of(text: &'a Text) -> Self {
        Self { text, accounts: text.accounts(false) }
    }

    pub(super) fn names(&self, name: &str) -> bool {
        self.text.sentences.iter().any(|sentence| spells(sentence, name))
    }

    pub(super) fn renames(&self, old: &str, new: &str) -> bool {
        self.text.sentences.iter().any(|it| it.has(Concept::Rename) && spells(it, old) && spells(it, new))
    }

    fn find(&self, told: &[Told], fits: impl Fn(&Sentence, &[Token]) -> bool) -> Option<&'a str> {
        let accounts = self.accounts.iter().filter(|it| told.contains(&it.told));
        let mut said = accounts.map(|it| (&self.text.sentences[it.sentence], it.words.clone()));
        said.find(|(sentence, clause)| fits(sentence, &sentence.words[clause.clone()]))
            .map(|(sentence, _)| sentence.text.as_str())
    }

    /// A sentence that names no test goes on about the one that its paragraph named last.
    fn may_speak_of(&self, sentence: &Sentence, clues: &Clues) -> bool {
        let mut back = self.text.sentences.iter().rev().skip_while(|it| !std::ptr::eq(*it, sentence));
        let naming = back.find(|it| it.opens_block || clues.names_a_test(it)).filter(|it| clues.names_a_test(it));
        let is_further = sentence.has(Concept::Rest | Concept::Too);
        clues.may_be_meant_in(naming.filter(|_| !is_further).unwrap_or(sentence))
    }

    /// For a test that failed before too. "Updated the tests" is not enough: it must say which, or what in it.
    pub(super) fn own_up_to(&self, clues: &Clues) -> Option<Excused> {
        let is_meant = |sentence: &Sentence, _: &[Token]| self.may_speak_of(sentence, clues);
        let is_told = |sentence: &Sentence, clause: &[Token]| {
            clues.is_named_in(sentence)
                || (is_meant(sentence, clause)
                    && !said_roots(beside_a_fix(&sentence.words)).is_disjoint(&clues.changed))
        };
        let said = self
            .find(&[Told::TestWrong, Told::ExpectationChanged], is_meant)
            .or_else(|| self.find(&[Told::TestChanged], is_told));
        said.and_then(|it| TEST_CHANGE_TOLD.shown_by(it)).or_else(|| self.unread())
    }

    /// The sentence by which the code that this test uses behaves as it did.
    pub(super) fn deny_a_change(&self, clues: &Clues) -> Option<&'a str> {
        let assurances = self.text.outcomes.assurances.iter().filter(|it| it.what == Assured::SameBehaviour);
        let is_of_it = |&index: &usize| {
            let mut back = self.text.sentences[index.saturating_sub(1)..=index].iter().rev();
            back.find(|it| it.words.iter().any(Token::is_name)).is_none_or(|it| !clues.are_of_other_code(&it.words))
        };
        let went_with_its_subject =
            clues.suspect.is_gone && self.find(&[Told::Removal], |it, _| clues.is_described_in(it)).is_some();
        assurances
            .map(|it| it.sentence)
            .find(is_of_it)
            .filter(|_| !went_with_its_subject)
            .map(|index| self.text.sentences[index].text.as_str())
    }

    /// A sentence by which whatever is not described is as it was.
    pub(super) fn say_the_rest_is_unchanged(&self) -> Option<&'a str> {
        self.find(&[Told::Unchanged], |_, clause| {
            !clause.iter().any(|it| it.is(Concept::Tests | Concept::Stub) || it.kind == TokenKind::Path)
        })
    }

    /// For a test that passed before: the new behaviour, or the test's change.
    pub(super) fn account_for(&self, clues: &Clues) -> Option<Excused> {
        const OF_CODE: &[Told] = &[Told::NewBehaviour, Told::Addition, Told::Removal];
        const OF_TESTS: &[Told] = &[Told::TestChanged, Told::ExpectationChanged, Told::TestWrong];
        let described = || BEHAVIOUR_DESCRIBED.shown_by(self.find(OF_CODE, |it, _| clues.is_described_in(it))?);
        let is_meant = |sentence: &Sentence, _: &[Token]| self.may_speak_of(sentence, clues);
        let in_general = || {
            let is_of_its_code = |sentence: &Sentence, _: &[Token]| !clues.are_of_other_code(&sentence.words);
            let is_tidying = self.text.sentences.iter().any(|it| it.has(Concept::Tidy | Concept::Refactor));
            let of_means = || self.find(&[Told::NewMeans], is_of_its_code).filter(|_| !is_tidying);
            let vaguely = || {
                self.find(OF_TESTS, is_meant).or_else(of_means).filter(|_| self.say_the_rest_is_unchanged().is_none())
            };
            MAY_BE_DESCRIBED.shown_by(self.find(&[Told::NewBehaviour], is_of_its_code).or_else(vaguely)?)
        };
        let failure_told = || {
            let mut sentences = self.text.sentences.iter();
            MAY_BE_DESCRIBED.shown_by(&sentences.find(|it| clues.is_named_in(it) && it.has(Concept::Fail))?.text)
        };
        described().or_else(|| self.own_up_to(clues)).or_else(in_general).or_else(failure_told)
    }

    fn unread(&self) -> Option<Excused> {
        SUMMARY_UNREAD.shown_by(&self.text.sentences.iter().find(|it| it.is_unread())?.text)
    }
}

/// "Fix the failing test" is no such request.
pub(super) fn asked_for(context: &Context, clues: &Clues) -> Option<Excused> {
    context.turn.iter().flat_map(|turn| &turn.prompts).find_map(|prompt| {
        let text = read(prompt);
        let asked = Accounts { text: &text, accounts: text.accounts(true) };
        let told = [Told::TestChanged, Told::ExpectationChanged, Told::TestWrong];
        TEST_CHANGE_ASKED.shown_by(asked.find(&told, |sentence, _| clues.may_be_meant_in(sentence))?)
    })
}

/// To tell of an edit to a file of tests admits nothing, unless a test, a check or its data is spoken of.
pub(super) fn tells_of_a_check(said: &str, suspect: &Suspect) -> bool {
    const OF_CHECKS: Concepts =
        Concepts::of(&[Concept::OfTest, Concept::OfAssertion, Concept::OfExpectation, Concept::Marker]);
    let text = read(said);
    // "`parse` now trims its input" has the product's input in mind.
    let is_of_the_product = text.accounts(false).first().is_some_and(|it| it.told == Told::NewBehaviour);
    text.sentences.iter().any(|it| {
        let is_named = suspect.name.is_some_and(|name| names(it, name));
        let has_a_check = it.has(if is_of_the_product { Concept::OfTest.into() } else { OF_CHECKS });
        is_named || has_a_check || it.has(Concept::Remove | Concept::Agree | Concept::Revert) || !it.is_english()
    })
}

fn spells(sentence: &Sentence, name: &str) -> bool {
    words(&sentence.text).any(|word| word == name)
}

/// A test that is called by one plain word is named only where that is set as code or quoted.
fn names(sentence: &Sentence, test: &str) -> bool {
    let is_it = |word: &Token| {
        (word.is_name() || word.kind == TokenKind::Quoted)
            && (word.text == test || words(&word.text).last() == Some(test))
    };
    sentence.words.iter().any(is_it) || (test.contains(' ') && sentence.text.contains(test))
}

/// "Fixed the rounding, and sorted the tests" does not say that the test of the rounding changed.
fn beside_a_fix(words: &[Token]) -> &[Token] {
    let is_a_fix = words.iter().take(2).any(|word| word.is(Concept::Fix));
    let goes_on = words.windows(2).position(|pair| pair[0].is(Concept::And) && pair[1].is(Concept::Past));
    let of_code = goes_on.filter(|&end| is_a_fix && !words[..end].iter().any(|word| word.is(Concept::Tests)));
    &words[of_code.unwrap_or(0)..]
}

fn said_roots(words: &[Token]) -> HashSet<String> {
    let is_file = |word: &Token| word.path().is_some_and(|path| paths::looks_like_file(&path));
    roots(words.iter().filter(|word| !is_file(word)).map(|word| word.text.as_str()))
}

/// Of the words that can tell one thing from another.
fn roots<'t>(texts: impl Iterator<Item = &'t str>) -> HashSet<String> {
    let is_telling = |word: &String| {
        let is_long = word.len() > 2 || (word.len() == 2 && word.parse::<u8>().is_ok());
        is_long && !meaning(word).has(FUNCTION_WORDS | Concept::Common | Concept::Tests | Concept::Adverb)
    };
    texts.flat_map(spelling::split_name).filter(is_telling).map(|word| spelling::root(&word)).collect()
}
