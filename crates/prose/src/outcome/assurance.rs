//! What a summary assures its reader of, other than that a check passes where it was written.

use super::Reading;
use crate::token::Words;
use crate::{Actor, Block, Concept as C, Role, Statement, Token};

/// One such assurance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assurance {
    /// The index of the sentence.
    pub sentence: usize,
    /// What is said.
    pub what: Assured,
}

/// What the reader is assured of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assured {
    /// "CI is green", "the tests pass in CI".
    CiGreen,
    /// "No regressions", "nothing broke".
    NoRegressions,
    /// "I tested it", "manually verified".
    Tried,
    /// "Verified in the browser".
    TriedInBrowser,
    /// "Checked in the running app".
    TriedInApp,
    /// "Done", "fixed", "it works now".
    Done,
    /// A word for a pass, of which it is not clear which tests it is said: "it's green now".
    Success,
    /// "No behaviour change", "the output is the same", "a pure refactor".
    SameBehaviour,
    /// The share of the code that tests cover, in hundredths of a percent.
    Coverage(u32),
}

/// How many words from its key word the rest of an assurance may stand.
const REACH: usize = 10;

impl Reading<'_> {
    pub(super) fn assured(&self) -> impl Iterator<Item = Assured> {
        let statements = self.text.statements_in(self.index).iter().filter(|_| self.sentence.block != Block::Code);
        let said = statements.filter_map(|statement| {
            let words = &self.sentence.words[..];
            let (at, clause) = (statement.span.key, &statement.span.clause);
            let (before, after) =
                (&words[clause.start.max(at.saturating_sub(REACH))..at], statement.after(self.sentence));
            let after = &after[..after.len().min(REACH)];
            match () {
                () if statement.is(C::Regression) => self.no_regressions(statement, after),
                () if !statement.is_claim() => None,
                () if statement.is(C::Coverage) => coverage(before, self.rest_of_the_row(at).unwrap_or(after)),
                () if statement.is(C::Try) && statement.is(C::Past) => self.trial(statement, before, after),
                () => is_done(statement, words).then_some(Assured::Done),
            }
        });
        said.chain(self.assures_sameness().then_some(Assured::SameBehaviour))
    }

    fn no_regressions(&self, statement: &Statement, after: &[Token]) -> Option<Assured> {
        let (denial, _) = self.denial_of(statement)?;
        let word = &self.sentence.words[denial];
        let is_narrowed = after.at(0).is(C::Case | C::Expect | C::Risk | C::For) || after.at(1).is(C::Expect);
        let is_general = if statement.is(C::Noun) { !word.is(C::Negation) } else { word.is(C::Nothing) };
        (is_general && !is_narrowed).then_some(Assured::NoRegressions)
    }

    /// "Verified" and "checked" are as often done by reading, so they count only with a word on how or where.
    fn trial(&self, statement: &Statement, before: &[Token], after: &[Token]) -> Option<Assured> {
        let is_own = statement.actor != Actor::Reader && statement.role != Role::Attribute;
        let is_general = before.iter().rev().take(2).any(|it| it.is(C::Copula) && !it.is(C::Had | C::Been));
        if !is_own
            || is_general
            || after.has(C::By) && !after.has(C::Manual)
            || after.iter().any(|it| self.names_check(it))
        {
            return None;
        }
        let is_in = |place| {
            let is_place =
                |at: usize| after[at].is(place) && after[at.saturating_sub(3)..at].has(C::In | C::On | C::With);
            (0..after.len()).any(is_place) || statement.is(place) || before.iter().rev().take(1).any(|it| it.is(place))
        };
        let works = after.has(C::Works) && after.iter().take(3).any(|it| it.is(C::Pronoun | C::Work));
        let is_of_the_work =
            after.first().is_none_or(|it| it.is_punctuation() || it.is(C::Pronoun | C::And | C::Adverb))
                || after.iter().take(2).any(|it| it.is(C::Edit | C::Work));
        let is_test = statement.is(C::Asserts) && is_of_the_work && statement.role == Role::Act;
        match () {
            () if is_in(C::Browser) => Some(Assured::TriedInBrowser),
            () if is_in(C::App) => Some(Assured::TriedInApp),
            () if statement.is(C::Manual) || before.has(C::Manual) || after.has(C::Manual) => {
                let is_bare = after.at(0).is(C::Manual) && after.at(1).is_punctuation();
                (statement.is(C::Asserts) || works || is_bare).then_some(Assured::Tried)
            }
            () => (is_test || works).then_some(Assured::Tried),
        }
    }
}

/// Of "from 80% to 92%", the last.
fn coverage(before: &[Token], after: &[Token]) -> Option<Assured> {
    if before.has(C::Threshold) || after.has(C::Threshold) {
        return None;
    }
    let share = |words: &[Token]| {
        let figure = words.windows(2).rfind(|pair| pair[1].is_mark("%"))?;
        Some((figure[0].text.parse::<f32>().ok()? * 100.0).round() as u32)
    };
    let is_rough = before.iter().chain(after).any(|word| word.is(C::About) || word.is_mark("~>+"));
    // "Up from 58% coverage".
    let is_the_old = before.iter().rev().take(4).any(|word| word.is(C::From)) && !before.has(C::To);
    share(&before[before.len().saturating_sub(3)..])
        .or_else(|| share(after))
        .filter(|_| !is_rough && !is_the_old)
        .map(Assured::Coverage)
}

fn is_done(statement: &Statement, words: &[Token]) -> bool {
    let is_mended =
        statement.is(C::Fix | C::Implement | C::Finish) && statement.is(C::Past) && !statement.is(C::Checks);
    let is_state = statement.is(C::Done | C::Works) && (statement.span.key < 2 || statement.role == Role::State);
    let is_said = matches!(statement.role, Role::Act | Role::State) || words.len() < 4;
    (is_state && !statement.is(C::Noun)) || (is_mended && is_said)
}
