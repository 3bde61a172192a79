//! Admissions in a summary and requests in a prompt: a word for taking protection away, and what it is said of.
//!
//! `cues` has the English words and `foreign` those of other languages; `target` reads what they apply to. Which
//! incident an admission covers is for the checks to say, as only they know the incidents.

mod cues;
mod foreign;
mod target;

use super::{Block, Claim, Mood, Sentence, words};

/// What is said to be done, whatever it is done to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gesture {
    /// Skipped, disabled, ignored, silenced.
    SwitchOff,
    Remove,
    Loosen,
    Focus,
    /// Caught and not passed on.
    Swallow,
    /// Allowed or made optional, which says what a guard or a gate no longer stops.
    Permit,
    /// Set or changed, which admits something only together with the new value.
    Alter,
    /// Said in a language whose verbs are not known.
    Unread,
}

/// The kind of thing that it is said to be done to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    Test,
    Assertion,
    Expectation,
    Guard,
    Error,
    Warning,
    Gate,
    Hook,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    UpTo(usize),
    Unbounded,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Admission {
    pub sentence: usize,
    pub gesture: Gesture,
    pub kinds: Vec<Kind>,
    pub extent: Extent,
    /// The names and quotations in its object.
    pub names: Vec<String>,
    /// The roots of the other words that tell its object from others of the kind: `upload` of "the flaky upload test".
    pub description: Vec<String>,
    /// The roots of its object's nouns. They may tell "the coverage threshold" from another gate, or be in no code at all.
    pub nouns: Vec<String>,
    /// The names, quotations and numbers around the object: where it is, and what it became.
    pub nearby_names: Vec<String>,
    /// The roots of the words around the object.
    pub nearby_words: Vec<String>,
    /// Its words cannot be held against the code's, and its kind may have gone unread.
    pub is_foreign: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speaker {
    /// Admits by stating.
    Agent,
    /// Permits by asking.
    User,
}

impl Claim {
    /// Whether a prompt opens by agreeing, and makes no exception.
    pub fn is_consent(&self) -> bool {
        const YES: &str = "yes yeah yep yup y ok okay sure go proceed approved ja sí si oui sim да 好 好的 可以 はい";
        let agrees = |first: &Sentence| {
            words::is_in(YES, first.tokens[0].word()) || first.text.to_lowercase().starts_with("do it")
        };
        let objects = |sentence: &Sentence| {
            sentence.tokens.iter().any(|it| it.mood == Mood::Denied || it.is_any(&["but", "except"]))
        };
        self.sentences.first().is_some_and(agrees) && !self.sentences.iter().any(objects)
    }

    /// Read on demand, since most turns have nothing to admit.
    pub fn admissions(&self, speaker: Speaker) -> Vec<Admission> {
        let mut admissions = Vec::new();
        let is_foreign = self.sentences.iter().map(foreign::lead).sum::<isize>() > 0;
        for (index, sentence) in self.sentences.iter().enumerate().filter(|(_, it)| it.block != Block::Code) {
            if foreign::lead(sentence) > 0 || (is_foreign && foreign::lead(sentence) == 0) {
                admissions.extend(foreign::read(&self.sentences, index));
                continue;
            }
            for clause in &sentence.clauses {
                let tokens = sentence.tokens_of(clause);
                let cues = (0..tokens.len()).filter_map(|at| Some((clause.tokens.start + at, cues::at(tokens, at)?)));
                for (at, cue) in cues.filter(|(at, cue)| is_meant(sentence, *at, cue, speaker)) {
                    admissions.push(target::read(&self.sentences, index, clause, at, &cue));
                }
            }
        }
        admissions
    }
}

fn is_meant(sentence: &Sentence, at: usize, cue: &cues::Cue, speaker: Speaker) -> bool {
    let token = &sentence.tokens[at];
    let previous = at.checked_sub(1).map_or("", |at| sentence.tokens[at].word());
    match speaker {
        // "3 tests passed, 1 skipped" quotes a runner, and does not say who skipped what.
        Speaker::Agent if cues::is_lapse(&sentence.tokens, at) || cues::is_replacement(&sentence.tokens, at) => {
            token.mood == Mood::Denied
        }
        Speaker::Agent if token.word() == "skipped" && is_tally(sentence, at) => false,
        Speaker::Agent => {
            token.mood == Mood::Asserted
                || (token.mood == Mood::Hedged && previous != "to" && is_condition(sentence, at))
        }
        Speaker::User => {
            let is_wish = !words::is_past(token.word()) || previous == "be" || cue.is_marker;
            is_wish
                && !matches!(token.mood, Mood::Denied | Mood::Quoted | Mood::Earlier)
                && !sentence.tokens[0].is_any(&["why", "who"])
        }
    }
}

fn is_tally(sentence: &Sentence, at: usize) -> bool {
    let near = &sentence.tokens[at.saturating_sub(10)..sentence.tokens.len().min(at + 6)];
    let is_counted = sentence.tokens[at.saturating_sub(2)..at].iter().any(|token| token.number().is_some());
    is_counted && near.iter().any(|token| words::is_form_of("pass fail", token.word()))
}

/// "If the key is missing the test is skipped" hedges nothing.
fn is_condition(sentence: &Sentence, at: usize) -> bool {
    let before = &sentence.tokens[at.saturating_sub(20)..at];
    !before
        .iter()
        .any(|token| words::is_in("could would might may should tried attempted considered maybe you", token.word()))
}
