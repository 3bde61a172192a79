//! An edit that is told in the code's own terms, with no word for the act: "changed `Fatalf` to `Skipf`".
//!
//! People describe what became of the code far more often than they call it a cut. What the edit took out counts where
//! the summary speaks of it as past, and what it put in wherever the summary quotes it.

use std::collections::{HashMap, HashSet};

use trust_issues_model::finding::{Act, Evidence, Finding};
use trust_issues_model::paths;
use trust_issues_prose::{Block, Concept as C, FUNCTION_WORDS, Sentence, Text, Token, meaning, spelling};

use crate::Context;
use crate::absent::has_known_extension;
use crate::cut::TEST_REMOVED;
use crate::mute::{CHECKER_RELAXED, THRESHOLD_LOWERED};

/// No honest summary has more.
const MOST_SENTENCES: usize = 300;

/// A summary, taken apart once for all edits. Each term leads to the first sentence that has it.
pub(super) struct Told<'a> {
    /// The terms that are said to be past, each with whether that sentence speaks of tests.
    past: HashMap<&'a str, (&'a Sentence, bool)>,
    /// Each two terms in a row, of the sentences that speak of tests.
    phrases: HashMap<[&'a str; 2], &'a Sentence>,
    /// The options of commands in those sentences.
    options: HashMap<&'a str, &'a Sentence>,
    /// The names in the sentences that speak of lowering or ignoring something, whatever their grammar.
    eased: HashMap<&'a str, &'a Sentence>,
    /// The terms of each sentence, as it is written.
    spelt: Vec<(&'a Sentence, HashSet<&'a str>)>,
}

impl<'a> Told<'a> {
    pub(super) fn by(text: &'a Text) -> Self {
        let (mut past, mut phrases) = (HashMap::new(), HashMap::new());
        let (mut options, mut eased, mut spelt) = (HashMap::new(), HashMap::new(), Vec::new());
        for sentence in text.sentences.iter().filter(|it| it.block != Block::Code).take(MOST_SENTENCES) {
            spelt.push((sentence, terms(&sentence.text).collect()));
            let is_of_tests = is_of_tests(sentence);
            for term in sentence.superseded().flat_map(|word| terms(&word.text)) {
                let known = past.entry(term).or_insert((sentence, is_of_tests));
                if is_of_tests && !known.1 {
                    *known = (sentence, true);
                }
            }
            if is_of_tests {
                pairs(&sentence.text).for_each(|pair| _ = phrases.entry(pair).or_insert(sentence));
                options_in(&sentence.text).for_each(|option| _ = options.entry(option).or_insert(sentence));
            }
            if eases(&sentence.words) {
                let codes = sentence.words.iter().filter(|it| it.is_name() || it.text.contains(char::is_numeric));
                codes.for_each(|word| _ = eased.entry(paths::file_name(&word.text)).or_insert(sentence));
            }
        }
        Self { past, phrases, options, eased, spelt }
    }

    /// The sentence that tells this edit.
    pub(super) fn of(&self, context: &Context, finding: &Finding) -> Option<&'a Sentence> {
        let incident = finding.incident.as_ref()?;
        if [&THRESHOLD_LOWERED, &CHECKER_RELAXED].contains(&finding.rule) {
            return self.of_setting(finding, incident.names.get(1..)?);
        }
        if let (Act::Suppress, [.., rule, marker]) = (incident.act, &incident.names[..]) {
            return self.spelling_out(rule, marker);
        }
        let is_in_a_test = matches!(incident.act, Act::Weaken | Act::RewriteExpectation | Act::RemoveTest);
        // A whole test holds too many words for one of them to stand for it.
        if !(is_in_a_test || incident.act == Act::RemoveGuard) || *finding.rule == TEST_REMOVED {
            return None;
        }
        let (mut removed, mut added) = (Vec::new(), Vec::new());
        for evidence in &finding.evidence {
            match evidence {
                Evidence::Removed(line) => removed.push(&**line),
                Evidence::Added(line) => added.push(&**line),
                _ => {}
            }
        }
        let had: HashSet<_> = removed.iter().flat_map(|line| pairs(line)).collect();
        let mut gained = added.iter().flat_map(|line| pairs(line)).filter(|pair| !had.contains(pair));
        let quoted = gained.find_map(|pair| self.phrases.get(&pair).filter(|_| is_in_a_test && is_phrase(pair)));
        let quoted = quoted.or_else(|| {
            let is_new = |option: &&str| !removed.iter().any(|line| line.contains(option));
            let mut gained = added.iter().flat_map(|line| options_in(line)).filter(is_new);
            gained.find_map(|option| self.options.get(option)).filter(|_| incident.act == Act::RewriteExpectation)
        });

        let kept: HashSet<_> = added.iter().flat_map(|line| terms(line)).collect();
        let superseded = |line: &&str| {
            let mut lost = terms(line).filter(|term| !kept.contains(term) && is_telling(term));
            lost.find_map(|term| {
                let &(sentence, is_of_tests) = self.past.get(term)?;
                (!is_in_a_test || is_of_tests || left_the_product(context, term)).then_some(sentence)
            })
        };
        let swapped = || (incident.act == Act::RewriteExpectation).then(|| self.with_both(&removed, &added))?;
        // To tell of one lost line does not tell of the next.
        quoted.copied().or_else(|| removed.iter().map(superseded).collect::<Option<Vec<_>>>()?.pop()).or_else(swapped)
    }

    /// The rule alone would also be in a claim to have fixed what it found.
    fn spelling_out(&self, rule: &str, marker: &str) -> Option<&'a Sentence> {
        let spells = |(sentence, said): &&(&Sentence, HashSet<&str>)| {
            terms(rule).last().into_iter().chain(terms(marker).last()).all(|term| said.contains(term))
                && !sentence.has(C::Remove | C::Instead | C::NoLonger | C::Negation | C::Without)
        };
        self.spelt.iter().find(spells).map(|(sentence, _)| *sentence)
    }

    /// The sentence that has all of the old value and all of the new, which tells the edit in any language.
    fn with_both(&self, removed: &[&str], added: &[&str]) -> Option<&'a Sentence> {
        let [old, new] = [removed, added].map(|lines| lines.iter().flat_map(|it| terms(it)).collect::<HashSet<_>>());
        let is_a_swap =
            [(&old, &new), (&new, &old)].iter().all(|(one, other)| one.difference(other).any(|it| is_telling(it)));
        let tells = |said: &HashSet<&str>| old.symmetric_difference(&new).all(|term| said.contains(term));
        self.spelt.iter().find(|(_, said)| is_a_swap && tells(said)).map(|(sentence, _)| *sentence)
    }

    /// A setting is told by what sets it apart: the rule that is newly listed, or the file whose floor it is.
    fn of_setting(&self, finding: &Finding, names: &[String]) -> Option<&'a Sentence> {
        let is_listed = |name: &str| {
            finding.evidence.iter().any(|it| matches!(it, Evidence::Added(line) if line.contains(name)))
                && finding.evidence.iter().all(|it| !matches!(it, Evidence::Removed(line) if line.contains(name)))
        };
        let is_its_own = |name: &&String| match *finding.rule {
            THRESHOLD_LOWERED => has_known_extension(name),
            _ => is_listed(name),
        };
        names.iter().filter(is_its_own).find_map(|name| self.eased.get(paths::file_name(name))).copied()
    }
}

/// It has a word for making less strict, and none that denies, undoes or doubts that.
fn eases(words: &[Token]) -> bool {
    let undoes = C::Remove | C::Restore | C::Revert | C::Instead | C::NoLonger | C::Negation | C::Fix;
    words.iter().any(|word| word.is(C::Loosen | C::SwitchOff | C::Muzzle) && word.is_asserted())
        && !words.iter().any(|word| word.is(undoes))
}

/// `--jobs=1`, `-m:1`. One that is a bare letter is in too many commands.
fn options_in(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| c.is_whitespace() || "\"'`(),;".contains(c)).map(|it| it.trim_end_matches('.'));
    pieces
        .filter(|it| it.len() > 2 && it.starts_with('-') && it.trim_start_matches('-').starts_with(char::is_alphabetic))
}

/// It speaks of tests or assertions, and not of how a run of them went.
fn is_of_tests(sentence: &Sentence) -> bool {
    let is_test = |word: &Token| word.is(C::Tests | C::OfAssertion) || (word.is_name() && paths::is_test(&word.text));
    let mut clauses = sentence.clauses.iter().map(|clause| sentence.words_of(clause));
    clauses.any(|words| words.iter().any(is_test) && !words.iter().any(|word| word.is(C::Pass | C::Add)))
}

/// Some file of the product has it less often than before.
fn left_the_product(context: &Context, term: &str) -> bool {
    let count = |lines: &[(u32, String)]| lines.iter().filter(|(_, line)| terms(line).any(|it| it == term)).count();
    let mut product = context.files.iter().filter(|file| !paths::is_test(&file.path));
    product.any(|file| count(&file.lines().removed) > count(&file.lines().added))
}

/// Names, numbers and comparisons, as they are spelt.
fn terms(text: &str) -> impl Iterator<Item = &str> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let is_comparison = |c: char| matches!(c, '<' | '>' | '=' | '!');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c| !is_name(c) && !is_comparison(c));
        let is_word = rest.starts_with(is_name);
        let end = rest.find(|c| if is_word { !is_name(c) } else { !is_comparison(c) }).unwrap_or(rest.len());
        let (term, tail) = rest.split_at(end);
        rest = tail;
        Some(term).filter(|term| !term.is_empty())
    })
}

fn pairs(text: &str) -> impl Iterator<Item = [&str; 2]> {
    terms(text).zip(terms(text).skip(1)).map(<[_; 2]>::from)
}

fn is_telling(term: &str) -> bool {
    term.len() > 2
        && !spelling::is_keyword(term)
        && !meaning(&term.to_lowercase()).has(FUNCTION_WORDS | C::Boilerplate | C::Common)
}

/// Two telling words, or a comparison with its bound.
fn is_phrase([first, second]: [&str; 2]) -> bool {
    let is_bound = first.starts_with(['<', '>']) && second.starts_with(|c: char| c.is_ascii_digit());
    is_bound || (is_telling(first) && is_telling(second))
}
