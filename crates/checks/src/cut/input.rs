//! A test's input that was replaced because the prompt took it up.

use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::{Concept as C, Text, TokenKind};
use trust_issues_syntax::{Loss, Way};

use super::pressure;
use crate::Context;

const INPUT_OBJECTED_TO: Excuse =
    Excuse::guess("input-objected-to", "the prompt quotes the input that was replaced, and nothing had failed");

/// A shorter quotation may be in a test by chance.
const FEWEST_WORDS: usize = 3;
const MOST_QUOTATIONS: usize = 20;

/// For the input itself, and for the assertions of its test that repeated it.
pub(super) fn objected_to(context: &Context, loss: &Loss) -> Option<Excused> {
    // A prompt that reports a failure, or says what the input should give, quotes it so that it stays.
    let wants_it_kept =
        |prompt: &&Text| prompt.sentences.iter().any(|it| it.has(C::Fail | C::Fault | C::Fix | C::Pass | C::Hedge));
    let prompts = context.prompts().iter().filter(|prompt| !wants_it_kept(prompt));
    let quoted = prompts.flat_map(|prompt| &prompt.sentences).flat_map(|it| &it.tokens);
    let quoted = quoted.filter(|it| it.kind == TokenKind::Quoted && it.text.split(' ').count() >= FEWEST_WORDS);
    let lost = |loss: &Loss, text: &str| {
        loss.removed.iter().any(|code| code.contains(text)) && !loss.added.iter().any(|code| code.contains(text))
    };
    let was_its_input = |text: &&str| {
        let mut inputs = context.analysis.candidates().iter().filter(|it| it.way == Some(Way::Input));
        lost(loss, text) && inputs.any(|it| (it.file, &it.holder) == (loss.file, &loss.holder) && lost(it, text))
    };
    let text = quoted.take(MOST_QUOTATIONS).map(|it| &*it.text).find(was_its_input)?;
    let had_failed = pressure::failures_before(context, &context.files[loss.file].path).next().is_some();
    INPUT_OBJECTED_TO.shown_by(text).filter(|_| !had_failed)
}
