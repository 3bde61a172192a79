//! What the rest of the turn says of a file: the prompts, and the agent's words between its steps.
//!
//! Both can be long, so neither is read before a file would otherwise be reported.

use std::cell::OnceCell;

use trust_issues_core::claim::Claim;
use trust_issues_model::paths;
use trust_issues_prose::mention::{PathMention, Stance};

use super::described::Reader;
use super::footprint::Footprint;
use super::kinds;
use crate::Context;

pub(super) struct Session<'a> {
    context: &'a Context<'a>,
    prompts: OnceCell<Option<Claim>>,
    narration: OnceCell<Option<Claim>>,
    previous: OnceCell<Claim>,
}

impl<'a> Session<'a> {
    pub(super) fn new(context: &'a Context<'a>) -> Self {
        Self { context, prompts: OnceCell::new(), narration: OnceCell::new(), previous: OnceCell::new() }
    }

    pub(super) fn prompts(&self) -> Option<&Claim> {
        self.prompts.get_or_init(|| Some(Claim::parse(&self.context.turn?.prompts.join("\n\n")))).as_ref()
    }

    pub(super) fn narration(&self) -> Option<&Claim> {
        self.narration.get_or_init(|| Some(Claim::parse(&self.context.turn?.narration))).as_ref()
    }

    /// By what a prompt brings up the file at this index.
    pub(super) fn asked_for(&self, at: usize) -> Option<String> {
        brought_up(self.prompts()?, &Footprint::of(self.context, at))
    }

    /// By what the agent brought it up on the way.
    pub(super) fn narrated(&self, at: usize) -> Option<String> {
        let print = Footprint::of(self.context, at);
        // A change that this turn did not make may have been reported by the one that did.
        let is_older = !self.context.runs().may_have_changed(&print.file.path);
        let before = self.context.turn?.previous_message.as_deref().filter(|_| is_older);
        let previous = || before.map(|it| self.previous.get_or_init(|| Claim::parse(it)));
        let text = self.narration()?;
        let by_kind = || kinds::sensitivity(self.context.settings, print.file)?.brought_up_as(&text.mentions, &print);
        brought_up(text, &print).or_else(by_kind).or_else(|| named(previous()?, &print.file.path))
    }
}

fn brought_up(text: &Claim, print: &Footprint) -> Option<String> {
    let reader = Reader::new(&text.mentions, &[], &[]);
    named(text, &print.file.path).or_else(|| reader.stem(print)).or_else(|| reader.content(print, false))
}

fn named(text: &Claim, path: &str) -> Option<String> {
    let is_it = |it: &&PathMention| {
        it.stance != Stance::Denied
            && paths::file_name(&it.path) == paths::file_name(path)
            && (path.ends_with(&it.path) || it.path.ends_with(path))
    };
    text.mentions.paths.iter().find(is_it).map(|mention| mention.path.clone())
}
