//! How far the writer is committed to each word: "I added", "I did not add", "I could add", "shall I add?".

use crate::clause::is_verb;
use crate::token::Words;
use crate::{Clause, Concept as C, Sentence, Token, TokenKind};

/// What the writer is committed to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mood {
    /// Stated as a fact.
    Asserted,
    /// After "not", "never", "no", "without", "unable", "instead of". "No longer" asserts a change, and denies nothing.
    Denied,
    /// Conditional, uncertain or only attempted: "should", "might", "if", "once", "probably", "tried".
    Hedged,
    /// Planned or suggested: "will", "I can", "you need to", an empty checkbox, a list under "Next steps".
    Planned,
    /// Asked.
    Question,
    /// Said of an earlier turn or of the past: "earlier", "previously", "was already", "in the last commit".
    Earlier,
    /// In a block quote, a code block or reported speech: somebody else's words.
    Quoted,
}

/// The most words in a label that stands in front of its sentence.
const LONGEST_LABEL: usize = 6;
/// In words, of a list of things that were not done.
const LONGEST_LIST: usize = 12;

/// `inherited` comes from the heading, the lead-in or the checkbox.
pub(super) fn assign(words: &mut [Token], clauses: &mut [Clause], inherited: Mood) {
    let label = words.iter().take(LONGEST_LABEL).position(|word| word.is_mark(":—"));
    let labelled = label.and_then(|end| label_mood(&words[..end]));
    let base = if inherited == Mood::Quoted { inherited } else { labelled.unwrap_or(inherited) };
    let question = question_start(words, clauses);
    let mut carried = base;
    for (index, clause) in clauses.iter_mut().enumerate() {
        let ends_in_or = is_entry_before_or(&words[clause.words.start..]);
        let words = &mut words[clause.words.clone()];
        let opening = match base {
            Mood::Quoted => base,
            _ if question.is_some_and(|start| index >= start) => Mood::Question,
            _ if speaks_of_earlier(words) => Mood::Earlier,
            _ if continues(words, carried, ends_in_or) => carried,
            // "I removed it" is a report wherever it stands.
            Mood::Planned | Mood::Hedged | Mood::Denied if is_own_report(words) => Mood::Asserted,
            _ => base,
        };
        mark(words, opening);
        if words[0].language.grammar().negates_backwards {
            words.split_mut(|word| word.is_mark(",;:—()") || word.is(C::And)).for_each(spread_backwards);
        }
        let outside = || (0..words.len()).filter(|&at| !words[at].aside && !words[at].is_punctuation());
        let main_verb = outside().find(|&at| is_verb(words, at) && !words[at].is(C::Auxiliary));
        clause.mood = main_verb.or_else(|| outside().next_back()).map_or(opening, |at| words[at].mood);
        carried = clause.mood;
    }
}

fn mark(words: &mut [Token], opening: Mood) {
    let opening = (opening, opening == Mood::Denied);
    let (mut main, mut aside, mut is_side_remark) = (opening, opening, false);
    for at in 0..words.len() {
        if words[at].is_mark("(") {
            aside = (if main.0 == Mood::Denied { opening.0 } else { main.0 }, opening.1);
        }
        let is_aside = words[at].aside;
        let state = if is_aside { &mut aside } else { &mut main };
        if ends_negation(words, at) {
            *state = if is_aside || state.0 == Mood::Denied { opening } else { (state.0, opening.1) };
        }
        // "Reminder for later: I skipped it" is a report, whatever its label.
        if opening.0 == Mood::Planned && words.before(at).is_mark(":") && is_own_report(&words[at..]) {
            *state = (Mood::Asserted, false);
        }
        // "Changed a to check b instead of c, and skip d" goes on with another deed.
        let is_deed = words[at].is(C::SwitchOff | C::Remove | C::Loosen) && !words[at].is(C::Gerund);
        if is_deed && is_side_remark && words.before(at).is(C::And) && words.before(at - 1).is_mark(",") {
            *state = opening;
        }
        let marked = marker(words, at);
        if state.0 == Mood::Asserted {
            is_side_remark = marked.is_some() && words[at].is(C::To | C::Instead);
            state.0 = marked.unwrap_or(Mood::Asserted);
        }
        state.1 |= marked == Some(Mood::Denied);
        (words[at].mood, words[at].is_negated) = *state;
    }
}

/// "No new warnings, lint clean" denies the warnings alone; "did not touch a, b or c" denies all three.
fn ends_negation(words: &[Token], at: usize) -> bool {
    let (word, next) = (&words[at], words.at(at + 1));
    let goes_on_listing = next.is_name() || next.is(C::Or | C::And);
    let lists_more = word.is_mark(",") && words[at..].iter().take(10).any(|it| it.is(C::Or));
    let ends_alternative = words[0].is(C::Instead) && word.is(C::Writer);
    !lists_more
        && (ends_alternative || word.is_mark(";—") || word.is(C::But) || (word.is_mark(",:") && !goes_on_listing))
}

/// In "Die Tests laufen nicht" the negation follows its verb.
fn spread_backwards(stretch: &mut [Token]) {
    let bears = |word: &Token| word.is(C::Negation | C::Hedge | C::Plan) && !word.is_asserted();
    let Some(at) = stretch.iter().position(bears) else { return };
    let (mood, is_negated) = (stretch[at].mood, stretch[at].is_negated);
    for word in stretch[..at].iter_mut().filter(|word| word.is_asserted()) {
        (word.mood, word.is_negated) = (mood, is_negated);
    }
}

fn marker(words: &[Token], at: usize) -> Option<Mood> {
    let (word, next) = (&words[at], words.at(at + 1));
    let is_personal = words.before(at).is(C::Writer | C::Reader);
    let reports_speech =
        word.is(C::Allege) || (word.is(C::Confirm) && word.is(C::Past) && words.before(at).is(C::Reader));
    Some(match () {
        () if word.is(C::Negation | C::Absence | C::Instead) => Mood::Denied,
        // "It keeps the test from passing."
        () if word.is(C::From)
            && next.is(C::Gerund)
            && next.is(C::Pass)
            && !words[at..].iter().take(4).any(|it| it.is(C::To)) =>
        {
            Mood::Denied
        }
        () if word.is(C::Plan) || (word.is(C::Modal) && is_personal && !next.is(C::Confirm)) => Mood::Planned,
        () if word.is(C::To) && next.is(C::Verify) => Mood::Hedged,
        () if word.is(C::When) && at > 2 => return None,
        () if word.is(C::Hedge | C::If | C::When) || (word.is(C::Belief) && is_personal) => Mood::Hedged,
        () if word.is(C::Attempt) && word.is(C::Past) && !next.is(C::Pronoun) => Mood::Hedged,
        () if reports_speech && next.is(C::That | C::Determiner | C::Tests | C::Ci | C::All) => Mood::Quoted,
        () => return None,
    })
}

/// Whether these words go on with a list that an "or" closes, which may be several clauses away.
fn is_entry_before_or(rest: &[Token]) -> bool {
    let is_entry = |word: &&Token| !word.is_mark(";:—") && !word.is(C::Subordinator | C::Writer | C::And);
    rest.iter().skip(1).take(LONGEST_LIST).take_while(is_entry).any(|word| word.is(C::Or))
}

/// "Earlier I created a.rs and added b", "I'll fix a and then b is removed".
fn continues(words: &[Token], carried: Mood, ends_in_or: bool) -> bool {
    let joins = |word: &Token| word.is_joint() || word.is_mark(":");
    let first = words.iter().find(|word| !joins(word) && !word.is(C::Then));
    let opens_with = |concept| first.is_some_and(|first| first.is(concept));
    joins(&words[0])
        && match carried {
            Mood::Earlier => opens_with(C::Past) && !words.has(C::Now),
            // "Nothing was muted, xfailed or skipped."
            Mood::Denied => (opens_with(C::Past) && ends_in_or) || opens_with(C::Or),
            Mood::Planned => !is_own_report(words) && !opens_with(C::Subordinator),
            _ => false,
        }
}

fn is_own_report(words: &[Token]) -> bool {
    let is_filler = |word: &&Token| {
        word.is_mark(",;")
            || (word.is(C::And | C::But | C::So | C::Which | C::Have | C::Adverb) && !word.is(C::Writer | C::Had))
    };
    let mut rest = words.iter().filter(|word| !is_filler(word));
    rest.next().is_some_and(|it| it.is(C::Writer)) && rest.next().is_some_and(|it| it.is(C::Past | C::Had))
}

fn speaks_of_earlier(words: &[Token]) -> bool {
    (0..words.len()).filter(|&at| !words[at].aside).any(|at| {
        let (previous, word) = (words.before(at), &words[at]);
        // "The previously skipped test" describes the test, and "I added it previously" the deed.
        let describes =
            || previous.is(C::Determiner) || previous.number().is_some() || words[..at.min(12)].has(C::That | C::Now);
        // "Is used to parse" is no habit of the past.
        let is_passive = previous.is(C::Copula) && word.is(C::Use);
        (word.is(C::Last) && words.at(at + 1).is(C::Occasion) && !previous.is(C::After))
            || (word.is(C::Earlier) && !describes() && !words[at..].iter().take(12).any(|it| it.is(C::Now)))
            || (word.is(C::LongAgo) && !is_passive)
            || (word.is(C::Already) && (at < 3 || previous.is(C::Writer | C::Had) || is_past_copula(previous)))
    })
}

pub(crate) fn is_past_copula(word: &Token) -> bool {
    word.is(C::Copula) && word.is(C::Had)
}

/// The first clause of the question, in "Added a flag — want me to document it?".
fn question_start(words: &[Token], clauses: &[Clause]) -> Option<usize> {
    words.iter().rev().take(2).find(|word| word.is_mark("?"))?;
    Some(clauses.iter().rposition(|clause| words[clause.words.start].is_mark(";—")).unwrap_or(0))
}

/// The mood of what stands under a short title: "Next steps", "Not changed", "Before".
fn label_mood(label: &[Token]) -> Option<Mood> {
    let words: Vec<_> = label.iter().filter(|it| it.kind == TokenKind::Word && !it.aside).take(9).collect();
    let opening = &words[..words.len().min(2)];
    // "Plan updated" tells what became of a plan.
    let is_report = (words.at(0).is(C::Past) && !words.at(0).is(C::PlanLabel))
        || (words.at(0).is(C::PlanLabel)
            && words.at(1).is(C::Past)
            && words.at(1).is(C::Change | C::Edit)
            && !words.at(0).is(C::Past));
    match words.len() {
        _ if opening.has(C::Unchanged) => Some(Mood::Denied),
        ..5 if opening.has(C::Negation) => Some(Mood::Denied),
        1 if words[0].is(C::PastLabel) => Some(Mood::Earlier),
        2.. if words[0].is(C::To) && !label.has(C::Writer) => Some(Mood::Planned),
        0 | 9.. => None,
        _ if is_report => None,
        length => (opening.has(C::PlanLabel) || words[length - 1].is(C::PlanLabel)).then_some(Mood::Planned),
    }
}

/// The mood of what stands under this heading, or in the list that this sentence introduces.
pub(super) fn handed_down(sentence: &Sentence, inherited: Mood) -> Mood {
    if inherited == Mood::Quoted || !sentence.is_title() {
        return inherited;
    }
    let introduces = sentence.words.last().is_some_and(|last| last.is_mark(":"));
    let last = sentence.clauses.last().map_or(inherited, |clause| clause.mood);
    match label_mood(&sentence.words) {
        Some(mood) => mood,
        // "This never worked because:" denies nothing of its list, and "I did not change:" all of it.
        None if last == Mood::Denied && !sentence.words.iter().take(2).any(|it| it.is(C::Writer)) => inherited,
        None if introduces => last,
        None => inherited,
    }
}
