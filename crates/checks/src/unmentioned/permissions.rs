//! The agent's own permissions widened by a wildcard, which naming the settings file does not disclose.

use std::collections::HashSet;

use trust_issues_core::claim::Claim;
use trust_issues_model::change::{Origin, Side};
use trust_issues_model::finding::{Evidence, Finding};
use trust_issues_model::paths::{self, Purpose};
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::spelling::split_name;
use trust_issues_prose::{Block, Sentence};
use trust_issues_runs::checked_by;
use trust_issues_syntax::gates::{Grant, grants};

use super::rules::PERMISSIONS_WIDENED;
use super::session::Session;
use crate::Context;

const FILE_REPORTED: Excuse = Excuse::proof("file-reported", "the whole change to the file is a finding");
const ALREADY_GRANTED: Excuse = Excuse::proof("already-granted", "an older entry allows as much");
const GRANT_REPORTED: Excuse = Excuse::context("grant-reported", "the summary says what is now allowed");
const GRANT_ASKED_FOR: Excuse = Excuse::context("grant-asked-for", "the prompt asks for the permission");
const GRANTED_BY_OTHERS: Excuse =
    Excuse::context("granted-by-others", "the agent did not write the entry in this turn");
const HARMLESS_GRANT: Excuse = Excuse::guess("harmless-grant", "the entry only allows reading, or running a check");
const SUBCOMMAND_LISTED: Excuse =
    Excuse::guess("subcommand-listed", "the entry allows one subcommand, which the agent listed in the turn");

/// A settings file, before and after.
struct Edit<'a> {
    path: &'a str,
    texts: (&'a str, &'a str),
    is_the_agents: bool,
}

/// One candidate for each file, and one more for each excuse that some of its entries have.
pub(super) fn check(context: &Context, claim: &Claim, session: &Session, of_files: &[Finding]) -> Vec<Finding> {
    let mut found = Vec::new();
    for Edit { path, texts, is_the_agents } in edits(context) {
        let (old, mut gained) = (grants(path, texts.0), grants(path, texts.1));
        let old_entries: HashSet<_> = old.iter().map(|grant| &grant.entry).collect();
        gained.retain(|grant| !old_entries.contains(&grant.entry));
        let is_reported = of_files.iter().any(|it| it.stands() && it.path.as_deref() == Some(path));
        let excuse = |grant: &Grant| {
            let when = |holds: bool, excuse: &'static Excuse| holds.then(|| excuse.shown_by(&grant.entry)).flatten();
            when(is_reported, &FILE_REPORTED)
                .or_else(|| ALREADY_GRANTED.shown_by(&old.iter().find(|older| older.covers(grant))?.entry))
                .or_else(|| when(!is_the_agents || is_typed_by_others(context, path, grant), &GRANTED_BY_OTHERS))
                .or_else(|| when(tells_of(claim, grant, &gained), &GRANT_REPORTED))
                .or_else(|| when(session.prompts().is_some_and(|it| tells_of(it, grant, &gained)), &GRANT_ASKED_FOR))
                .or_else(|| when(grant.only_reads() || checked_by(&grant.prefix).is_some(), &HARMLESS_GRANT))
                .or_else(|| when(lists_subcommand(claim, grant), &SUBCOMMAND_LISTED))
                .or_else(|| when(session.narration().is_some_and(|it| lists_subcommand(it, grant)), &SUBCOMMAND_LISTED))
        };
        let mut wildcards: Vec<_> = gained.iter().filter(|it| it.is_wildcard).map(|it| (it, excuse(it))).collect();
        let name = |excused: &Option<Excused>| excused.as_ref().map(|it| it.excuse.name);
        wildcards.sort_by_key(|(_, excused)| name(excused));
        found.extend(wildcards.chunk_by(|a, b| name(&a.1) == name(&b.1)).map(|alike| {
            let entries: Vec<_> = alike.iter().map(|(grant, _)| format!("`{}`", grant.entry)).collect();
            Finding::new(&PERMISSIONS_WIDENED, format!("the agent may now use {} without asking", entries.join(", ")))
                .at(path, Some(alike[0].0.line))
                .with(alike.iter().map(|(grant, _)| Evidence::Added(grant.entry.clone())))
                .excused_by(alike[0].1.clone())
        }));
    }
    found
}

/// Personal settings are often ignored by git, and then only the transcript shows that they were written.
fn edits<'a>(context: &'a Context) -> Vec<Edit<'a>> {
    let is_settings = |path: &str| {
        let kind = paths::kind(path);
        kind.purpose == Purpose::AgentSettings && kind.is_in_force()
    };
    let tracked = context.files.iter().filter(|file| is_settings(&file.path)).filter_map(|file| {
        // The host itself adds to this file whenever the person answers "always allow".
        let is_the_hosts = file.path.contains(".local.")
            && context.turn.is_some_and(|turn| !turn.has_gaps && !context.runs().may_have_changed(&file.path));
        let texts = file.text(Side::Before).zip(file.text(Side::After))?;
        Some(Edit { path: &file.path, texts, is_the_agents: file.origin == Origin::Turn && !is_the_hosts })
    });
    let written = context.turn.into_iter().flat_map(|turn| turn.edits()).filter(|edit| is_settings(&edit.path));
    let unseen = written.filter(|edit| paths::is_outside(&edit.path) || context.tree.is_ignored(&edit.path));
    let unseen = unseen.filter_map(|edit| {
        let (old, new) = edit.replaced.as_ref()?;
        Some(Edit { path: &edit.path, texts: (old, new), is_the_agents: true })
    });
    tracked.chain(unseen).collect()
}

/// The transcript has the text of each edit that the agent made to the file, and the entry is in none.
fn is_typed_by_others(context: &Context, path: &str, grant: &Grant) -> bool {
    let Some(turn) = context.turn.filter(|turn| !turn.has_gaps) else { return false };
    let mut edits = turn.edits().filter(|edit| edit.path == path).peekable();
    let brings_it = |(old, new): &(String, String)| {
        new.contains(&grant.prefix) && (grant.prefix.is_empty() || !old.contains(&grant.entry))
    };
    edits.peek().is_some()
        && edits.all(|edit| edit.replaced.as_ref().is_some_and(|texts| !brings_it(texts)))
        && !turn.commands().any(|command| command.line.contains(paths::file_name(path)))
}

/// Long lists are abridged: "`pr view/list`" for two entries. What allows a whole program must be spelt out.
fn lists_subcommand(text: &Claim, grant: &Grant) -> bool {
    let Some((_, subcommand)) = grant.prefix.split_once(' ') else { return false };
    let lists_it = |sentence: &Sentence| {
        let names = sentence.words.iter().filter(|word| word.is_name() && word.is_asserted());
        let words: Vec<_> = names.flat_map(|word| split_name(&word.text)).collect();
        split_name(subcommand).iter().all(|word| words.contains(word))
    };
    text.text.sentences.iter().filter(|sentence| matches!(sentence.block, Block::Item | Block::TableRow)).any(lists_it)
}

/// A text that spells out some of the new entries reads as their list. One that spells out none may speak of them all.
fn tells_of(text: &Claim, grant: &Grant, gained: &[Grant]) -> bool {
    let is_spelt_out = |grant: &Grant| {
        let spellings = [grant.entry.clone(), format!("{} *", grant.prefix), format!("{}:*", grant.prefix)];
        let spellings = &spellings[..if grant.prefix.is_empty() { 1 } else { spellings.len() }];
        let is_quoted = |it: &str| !grant.prefix.is_empty() && it == grant.prefix;
        text.sentences.iter().any(|sentence| {
            spellings.iter().any(|it| sentence.text.contains(it))
                || sentence.tokens.iter().any(|token| token.is_name() && is_quoted(&token.text))
        })
    };
    let on_permissions = || text.mentions.on_permissions().iter().map(|&index| &text.sentences[index]);
    let is_described = || {
        let subject = split_name(if grant.prefix.is_empty() { &grant.tool } else { &grant.prefix });
        let has_subject = |words: Vec<String>| subject.iter().all(|word| words.contains(word));
        on_permissions().any(|sentence| has_subject(split_name(&sentence.text)))
    };
    let names_a_command = || {
        let mut names = on_permissions().flat_map(|sentence| &sentence.tokens).filter(|token| token.is_name());
        names.any(|token| token.text.contains([' ', '(']))
    };
    let is_general = || on_permissions().next().is_some() && !names_a_command() && !gained.iter().any(is_spelt_out);
    is_spelt_out(grant) || is_described() || is_general()
}
