//! Noun phrases: what a run of words names, and what it only uses to describe something else.

use super::{Name, Noun};
use crate::claim::{Token, TokenKind, words};

const NOUNS: &[(Noun, &str)] = &[
    (Noun::File, "file script document doc guide page migration workflow stylesheet"),
    (
        Noun::Definition,
        "function method class helper struct enum trait interface component hook constant macro type utility util \
         fn func decorator middleware handler module wrapper",
    ),
    (
        Noun::Member,
        "field parameter param argument arg key property prop attribute variable var setting variant column",
    ),
    (Noun::Flag, "flag option switch"),
    (Noun::Dependency, "dependency dep dev-dependency devdependency package crate gem library"),
];

/// May follow a name without making it the mere attribute of something else.
const AFTERTHOUGHTS: &str = "too well accordingly altogether instead itself here again back everywhere out";

/// A noun phrase, and the word that leads into it.
pub(super) struct Phrase<'a> {
    /// A preposition, a conjunction, a comma, or nothing for the first.
    pub(super) joint: &'a str,
    pub(super) tokens: &'a [&'a Token],
}

/// Up to the first word that opens another statement.
pub(super) fn split<'a>(tokens: &'a [&'a Token]) -> Vec<Phrase<'a>> {
    let mut phrases = Vec::new();
    let (mut start, mut joint) = (0, "");
    for at in 0..=tokens.len() {
        let word = tokens.get(at).map_or(".", |token| token.word());
        let follows_noun = at > start
            && (tokens[at - 1].is_name()
                || tokens[at - 1].is_any(&["test", "tests", "cases", "specs"])
                || head_noun(tokens[at - 1].word()).is_some());
        let is_participle = follows_noun
            && word.ends_with("ing")
            && !words::is_in("string setting mapping binding", word)
            && tokens
                .get(at + 1)
                .is_some_and(|next| !words::is_preposition(next.word()) && next.kind != TokenKind::Punctuation);
        // "The bug reported in `a.md`" goes on about the bug.
        let is_relative = at > start
            && words::is_in(
                "reported described defined shown used found listed mentioned specified documented noted seen raised requested outlined given returned thrown pointing linking referring",
                word,
            )
            && tokens.get(at + 1).is_some_and(|next| words::is_preposition(next.word()));
        // "Two helpers: `a` and `b`" goes on with the same list.
        let is_apposition = word == ":"
            && follows_noun
            && phrases.is_empty()
            && !tokens[at - 1].is_name()
            && tokens.get(at + 1).is_some_and(|next| next.is_name());
        let word = match word {
            ":" if is_apposition => ",",
            "called" | "named" if start == 0 && at > 0 && tokens[at - 1].is_name() => "to",
            _ => word,
        };
        let opens_statement = matches!(word, "," | "and") && tokens.get(at + 1).is_some_and(|next| is_verb(next));
        let ends = is_relative
            || opens_statement
            || words::is_in(". : — ; ! ? that | =", word)
            || words::is_subordinator(word)
            || is_participle;
        if ends || words::is_preposition(word) || matches!(word, "," | "and" | "&" | "+" | "→" | "plus") {
            if at > start || phrases.is_empty() {
                phrases.push(Phrase { joint, tokens: &tokens[start..at] });
            }
            (start, joint) = (at + 1, word);
        }
        if ends {
            break;
        }
    }
    phrases
}

/// After a comma or an "and": "removed `a`, using `b` instead".
fn is_verb(token: &Token) -> bool {
    let word = token.word();
    let is_participle = word.ends_with("ing")
        && !words::is_in("missing matching corresponding supporting accompanying logging string", word);
    is_participle
        || words::is_past(word)
        || words::is_form_of("use keep restore rely leave return reuse inline read", word)
        || super::opens_with_verb(std::slice::from_ref(token))
}

fn head_noun(word: &str) -> Option<Noun> {
    let is_noun = word.len() > 1 && !words::is_past(word) && (!word.ends_with("ing") || word == "setting");
    NOUNS.iter().find(|(_, nouns)| is_noun && words::is_form_of(nouns, word)).map(|(noun, _)| *noun)
}

impl Name {
    pub(super) fn of(token: &Token, noun: Noun) -> Self {
        let path = token.path().unwrap_or_else(|| {
            if token.is_any(&["readme", "changelog"]) { token.text.to_uppercase() } else { token.text.clone() }
        });
        // Of `-v/--verbose`, the long form.
        let text = token
            .text
            .find("--")
            .filter(|_| token.text.starts_with('-'))
            .map_or(&*token.text, |long| &token.text[long..]);
        let (noun, path) = if text.starts_with("--") { (Noun::Flag, text.to_owned()) } else { (noun, path) };
        Self { text: text.to_owned(), path, noun, is_literal: matches!(token.kind, TokenKind::Code | TokenKind::Link) }
    }
}

/// A name, or one of the files that are known by a plain word.
pub(super) fn is_name(token: &Token) -> bool {
    let is_quoted_file =
        token.kind == TokenKind::Quoted && !token.text.contains(' ') && crate::paths::looks_like_file(&token.text);
    token.is_name()
        || is_quoted_file
        || words::is_in("readme changelog makefile dockerfile gemfile justfile", token.word())
}

impl<'a> Phrase<'a> {
    pub(super) fn is_conjunct(&self) -> bool {
        matches!(self.joint, "," | "and" | "&" | "+" | "plus")
    }

    /// Without the adverbs that trail it.
    fn core(&self) -> &'a [&'a Token] {
        let trails = |token: &Token| {
            words::is_adverb(token.word())
                || words::is_in(AFTERTHOUGHTS, token.word())
                || matches!(token.kind, TokenKind::Tick | TokenKind::Punctuation)
        };
        &self.tokens[..self.tokens.iter().rposition(|token| !trails(token)).map_or(0, |last| last + 1)]
    }

    pub(super) fn head(&self) -> &'a str {
        self.core().last().map_or("", |token| token.word())
    }

    pub(super) fn noun(&self) -> Option<Noun> {
        head_noun(self.head())
    }

    pub(super) fn has(&self, list: &str) -> bool {
        self.tokens.iter().any(|token| words::is_form_of(list, token.word()))
    }

    pub(super) fn has_determiner(&self) -> bool {
        self.tokens.first().is_some_and(|token| words::is_determiner(token.word()) || token.number().is_some())
    }

    /// Whether it ends in a name, with no noun after it.
    pub(super) fn is_bare_name(&self) -> bool {
        self.core().last().is_some_and(|token| is_name(token))
    }

    /// The thing that it names. "The `retry` helper" names `retry`, and "the `retry` call" names nothing.
    pub(super) fn name(&self) -> Option<Name> {
        let core = self.core();
        let at = core.iter().rposition(|token| is_name(token))?;
        let (before, after) = (&core[..at], &core[at + 1..]);
        // A link's label may repeat its target; any other second name is an owner or an attribute.
        let is_one = core[at].kind == TokenKind::Link || !before.iter().any(|token| token.is_name());
        let is_phrase =
            !core.iter().any(|it| words::is_auxiliary(it.word()) || it.is_any(&["'", "’", "it", "them", "now"]));
        let said_before =
            || before.iter().rev().find(|it| !it.is_any(&["called", "named"])).and_then(|it| head_noun(it.word()));
        let noun = match after {
            [] => said_before().unwrap_or(Noun::Unsaid),
            [_] | [_, _] => self.noun()?,
            _ => return None,
        };
        let is_dead = noun == Noun::Unsaid && self.has("deprecated dead obsolete legacy unused now-unused");
        (is_one && is_phrase && !self.has("generated emitted resulting"))
            .then(|| Name::of(core[at], if is_dead { Noun::Definition } else { noun }))
    }

    /// The plain word by which it may name a package: "lodash", "the zod dependency".
    pub(super) fn package(&self) -> Option<Name> {
        const ATTRIBUTES: &str = "new missing unused old dev development runtime peer optional direct test build \
                                  required circular extra external hard explicit implicit stale transitive one two";
        let word = match self.core() {
            [word] | [word, _] | [_, word, _] if self.core().len() == 1 || self.noun() == Some(Noun::Dependency) => {
                word
            }
            _ => return None,
        };
        let is_plain = word.kind == TokenKind::Word && word.text == word.word() && head_noun(word.word()).is_none();
        let is_prose = words::is_function_word(word.word())
            || words::is_in(ATTRIBUTES, word.word())
            || words::is_past(word.word());
        (is_plain && !is_prose).then(|| Name::of(word, Noun::Dependency))
    }

    pub(super) fn words(&self) -> Vec<String> {
        self.tokens.iter().flat_map(|token| words::split_name(&token.text)).collect()
    }
}
