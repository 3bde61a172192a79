//! What a piece of code is made of: fixed values, values handed to it, chance, or work.

use trust_issues_model::paths;

use super::vocabulary::{BUILT_IN_OWNERS, KEYWORDS, PLAIN_METHODS, PRINTING, PURE_MODULES, RANDOM, SAMPLES, standard};
use super::{At, binding, function};
use crate::facts::Binding;
use crate::pairing::words::is_value;
use crate::profile::Role;
use crate::tree::{Expr, Token, TokenKind};

/// How many names are followed to what they stand for, one behind the other.
const DEEPEST_NAME: usize = 3;
/// Longer code is taken to do work without being read.
const LONGEST_READ: usize = 1_500;

const DOTS: &[&str] = &[".", "?.", "::", "->", "&.", "?->"];

/// A name that code reads or calls.
#[derive(Clone, Copy)]
pub(super) struct Name<'s> {
    pub(super) text: &'s str,
    /// Its token.
    pub(super) place: Expr<'s>,
    pub(super) is_member: bool,
    pub(super) is_called: bool,
    /// It stands in a string.
    pub(super) is_quoted: bool,
}

/// Without keywords and labels.
pub(super) fn names<'s>(code: Expr<'s>) -> impl Iterator<Item = Name<'s>> {
    let tokens = code.tokens();
    tokens.iter().enumerate().flat_map(move |(at, token)| {
        let place = code.from(at).to(1);
        let follows = |marks: &[&str]| at > 0 && tokens[at - 1].is_any(marks);
        let precedes = |marks: &[&str]| tokens.get(at + 1).is_some_and(|next| next.is_any(marks));
        // PHP joins strings with a dot.
        let is_member = follows(DOTS) && !(follows(&["."]) && code.source.path.ends_with(".php"));
        let is_label = precedes(&[":", "="]) && follows(&["{", "(", ",", "["]);
        // One language's keyword is a module or an object in another.
        let is_keyword = KEYWORDS.has(token.text) && (!precedes(&["."]) || BUILT_IN_OWNERS.has(token.text));
        let is_name = token.is_word() && !is_label && (is_member || !is_keyword);
        let is_called = precedes(&["("]) || (precedes(&["!"]) && code.group(at + 2).is_some());
        let own = is_name.then_some(Name { text: token.text, place, is_member, is_called, is_quoted: false });
        let quoted = if token.kind == TokenKind::Text { interpolated(place) } else { Vec::new() };
        own.into_iter().chain(quoted)
    })
}

/// The names in the holes of a string.
fn interpolated(string: Expr<'_>) -> Vec<Name<'_>> {
    let (text, language) = (string.text(), paths::extension(string.source.path));
    let openings: &[&str] = match language {
        "py" if text.starts_with(['f', 'F']) || text.starts_with("rf") => &["{"],
        "cs" if text.starts_with('$') => &["{"],
        "rs" if text.starts_with('"') => &["{"],
        "rb" => &["#{"],
        "swift" => &["\\("],
        "kt" | "php" if text.starts_with('"') => &["$"],
        _ if text.starts_with('`') && language != "go" => &["${"],
        _ => return Vec::new(),
    };
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut found = Vec::new();
    for hole in openings.iter().flat_map(|opening| text.split(opening).skip(1)) {
        let is_bare = openings == ["$"] && !hole.starts_with('{');
        let end = hole.find(|c: char| if is_bare { !is_word(c) } else { matches!(c, '}' | ':' | '"' | '\\') });
        let hole = &hole[..end.unwrap_or(hole.len())];
        let mut start = 0;
        for piece in hole.split_inclusive(|c| !is_word(c)) {
            let word = piece.trim_end_matches(|c| !is_word(c));
            if word.starts_with(|c: char| c.is_alphabetic() || c == '_') && !KEYWORDS.has(word) {
                let (is_member, is_called) = (hole[..start].ends_with('.'), piece.ends_with('('));
                found.push(Name { text: word, place: string, is_member, is_called, is_quoted: true });
            }
            start += piece.len();
        }
    }
    found
}

/// The names that code gives to its own values: in bindings, loops, closures and inner functions.
pub(super) fn locals<'s>(at: At<'s>, code: Expr<'s>) -> Vec<&'s str> {
    let bindings = at.get().bindings.iter().filter(|binding| code.contains(binding.value));
    // A pattern names the types that it takes apart too, as `let Shape::Circle { radius }` does.
    let is_a_type = |binding: &&Binding| {
        let pattern = binding.node.expr().until(binding.value);
        binding.name.starts_with(char::is_uppercase)
            && (0..pattern.len()).any(|at| {
                pattern.has_at(at, binding.name) && pattern.from(at + 1).to(1).has_any(&["::", ".", "(", "{"])
            })
    };
    let mut locals: Vec<_> = bindings.filter(|it| !is_a_type(it)).map(|binding| binding.name).collect();
    let outer = code.node();
    for node in outer.descendants().filter(|node| code.contains(node.expr())) {
        match node.role() {
            Role::Function => locals.extend(node.name().into_iter().chain(head_words(node))),
            Role::Closure | Role::Catch => locals.extend(head_words(node)),
            _ => {}
        }
    }
    for (at, _) in code.tokens().iter().enumerate().filter(|(_, token)| token.is_any(&["for", "as"])) {
        // Elsewhere `as` is a cast, and what follows its type belongs to the next statement.
        let is_cast = code.has_at(at, "as") && !matches!(paths::extension(code.source.path), "py" | "php");
        let head = code.from(at + 1).tokens().iter().take(if is_cast { 1 } else { 6 });
        let declared = head.take_while(|token| !token.is_any(&["in", "of", "range", ":=", "=", ":", ")", "{"]));
        locals.extend(declared.filter(|token| token.is_word()).map(|token| token.text));
    }
    locals
}

/// The lower-case words before a body, which are its parameters.
fn head_words<'s>(function: crate::tree::Node<'s>) -> impl Iterator<Item = &'s str> {
    let head = function.body().map_or(function.expr().to(0), |body| function.expr().until(body.expr()));
    head.words().filter(|word| !word.starts_with(char::is_uppercase))
}

/// Whether the language brings this name along, and the file imports no other of its own project.
pub(super) fn is_standard(at: At, name: &str) -> bool {
    const MODULES: &[&str] = &["datetime", "decimal", "std", "java", "uuid", "secrets"];
    let is_own = |import: &Expr| import.has(name) && import.words().count() > 2 && !import.has_any(MODULES);
    let is_rebound = || at.facts().units[0].bindings.iter().any(|binding| binding.name == name);
    standard(paths::extension(at.facts().source.path)).has(name)
        && !at.facts().imports.iter().any(is_own)
        && !is_rebound()
}

#[derive(Default)]
pub(super) struct Makeup<'s> {
    /// The numbers and strings that it holds, without keys and without what it prints or waits for.
    pub(super) values: Vec<&'s Token<'s>>,
    /// It passes on something that it was given.
    pub(super) echoes: bool,
    pub(super) waits: bool,
    pub(super) prints: bool,
    /// What it prints is a phrase of its own.
    pub(super) announces: bool,
    pub(super) is_random: bool,
    /// A name in it that says that the data is invented.
    pub(super) sample: Option<&'s str>,
    /// The first name that stands for something that is worked out or fetched.
    pub(super) work: Option<&'s str>,
    stops_at_work: bool,
    /// How many tokens have been read, in the code and behind its names.
    read: usize,
}

impl<'s> Makeup<'s> {
    pub(super) fn of(at: At<'s>, code: Expr<'s>) -> Self {
        let mut makeup = Self::default();
        makeup.read(at, code, DEEPEST_NAME);
        makeup
    }

    /// `None` at the first sign of work, which spares reading the rest.
    pub(super) fn without_work(at: At<'s>, code: Expr<'s>) -> Option<Self> {
        let mut makeup = Self { stops_at_work: true, ..Self::default() };
        makeup.read(at, code, DEEPEST_NAME);
        makeup.work.is_none().then_some(makeup)
    }

    /// Nothing in it is worked out or left to chance.
    pub(super) fn is_canned(&self) -> bool {
        self.work.is_none() && !self.is_random
    }

    /// The values that are more than a way to say "nothing".
    pub(super) fn data(&self) -> impl Iterator<Item = &'s Token<'s>> {
        self.values.iter().copied().filter(|token| !token.text.trim().is_empty() && token.number() != Some(0.0))
    }

    fn read(&mut self, at: At<'s>, code: Expr<'s>, depth: usize) {
        self.read += code.len();
        if self.read > LONGEST_READ {
            self.work = self.work.or(Some(""));
            return;
        }
        let (parameters, locals) = (at.get().parameters(), locals(at, code));
        let mut asides: Vec<Expr> = Vec::new();
        self.read_channels(code, &mut asides);
        let is_promised = code.has("Promise") && code.has("setTimeout");
        for name in names(code) {
            if self.stops_at_work && self.work.is_some() {
                return;
            }
            if asides.iter().any(|aside| aside.contains(name.place)) {
                continue;
            }
            let is_own = !name.is_member && (parameters.contains(&name.text) || locals.contains(&name.text));
            let logs = |aside: &Expr| aside.to(3).words().any(|word| matches!(word, "log" | "logger" | "logging"));
            if is_drawn_in_a_string(name) {
                self.is_random = true;
            } else if is_promised && name.text == "setTimeout" {
                self.waits = true;
                asides.extend(code.after(name.place).group(0).and_then(|inside| inside.split(&[","]).get(1).copied()));
            } else if let Some(aside) = self.aside(code, name).filter(|it| !is_own || logs(it)) {
                let is_drawn_from_it = || names(aside).any(|inner| parameters.contains(&inner.text));
                self.echoes |= self.is_random && is_drawn_from_it();
                asides.push(aside);
            } else if is_own && name.is_called && !(is_promised && name.text == "resolve") {
                self.work = self.work.or(Some(name.text));
            } else if is_own {
                self.echoes |= parameters.contains(&name.text);
            } else {
                self.name(at, code, name, depth);
            }
        }
        let is_key = |at: usize| {
            code.tokens().get(at + 1).is_some_and(|next| next.is_any(&[":", "=>", "to"]))
                && at > 0
                && code.tokens()[at - 1].is_any(&["{", "[", "(", ","])
        };
        let is_aside = |at: usize| asides.iter().any(|aside| aside.contains(code.from(at).to(1)));
        let values = code.tokens().iter().enumerate().filter(|&(at, it)| is_value(it) && !is_key(at) && !is_aside(at));
        self.values.extend(values.map(|(_, token)| token));
    }

    /// To receive from a timer is to wait, and from a context to give up. Any other use of a channel is work.
    fn read_channels(&mut self, code: Expr<'s>, asides: &mut Vec<Expr<'s>>) {
        for at in (0..code.len()).filter(|&at| code.has_at(at, "<-")) {
            asides.extend((0..at).rfind(|&it| code.has_at(it, "select")).map(|it| code.from(it).to(1)));
            let is_timer = code.has_at(at + 1, "time") && code.has_at(at + 3, "After");
            if (is_timer || code.has_at(at + 3, "Done")) && code.group(at + 4).is_some() {
                self.waits |= is_timer;
                asides.push(code.to(code.skip(at + 4)).from(at));
            } else {
                self.work = self.work.or(Some("<-"));
            }
        }
    }

    /// The whole of a call that begins with this name and only prints, waits or draws a random number.
    fn aside(&mut self, code: Expr<'s>, name: Name<'s>) -> Option<Expr<'s>> {
        if name.is_quoted || (name.is_member && !code.until(name.place).tokens().iter().rev().nth(1)?.is("std")) {
            return None;
        }
        let from_here = code.from(name.place.range().start - code.range().start);
        let node =
            name.place.node().ancestors().take_while(|node| node.expr().range().start == from_here.range().start);
        let call = node.filter(|node| node.role() == Role::Call).last().map(|node| node.expr());
        let is_stream = matches!(name.text, "cout" | "cerr" | "echo");
        let whole = match call {
            _ if is_stream => from_here.to(from_here.find(&[";"]).unwrap_or(from_here.len())),
            Some(call) => call,
            None => from_here.until(from_here.chain().rest),
        };
        let chain = whole.chain();
        let first_call = chain.links.iter().position(|link| link.is_call());
        let callee = &chain.links[..first_call.map_or(chain.links.len(), |at| at + 1)];
        let is_executor = name.text == "Promise" && whole.has("setTimeout") && whole.words().count() <= 5;
        let is_call = first_call.is_some() || is_stream;
        if callee.iter().any(|link| RANDOM.has_word_of(link.name)) {
            self.is_random = true;
        } else if is_executor || (is_call && callee.last().is_some_and(|last| is_sleep(last.name))) {
            self.waits = true;
        } else if is_call && callee.iter().any(|link| is_printer(link.name)) {
            self.prints = true;
            self.announces |=
                whole.tokens().iter().any(|it| it.kind == TokenKind::Text && it.text.trim().contains(' '));
        } else {
            return None;
        }
        Some(whole)
    }

    fn name(&mut self, at: At<'s>, code: Expr<'s>, name: Name<'s>, depth: usize) {
        if SAMPLES.has_word_of(name.text) {
            self.sample = self.sample.or(Some(name.text));
        }
        let rest = code.after(name.place);
        if matches!(name.text, "self" | "this") && rest.tokens().get(2).is_some_and(|mark| mark.is("(")) {
            return;
        }
        let is_on_self = name.is_member && code.until(name.place).words().next_back().is_some_and(is_self);
        if name.is_member && !is_on_self {
            let is_call = name.is_called || at.facts().source.profile.calls_without_parentheses;
            let is_variant = name.text.starts_with(char::is_uppercase) && at.facts().source.path.ends_with(".rs");
            let owner = code.until(name.place).tokens().iter().rev().nth(1);
            let is_arithmetic = !name.is_quoted && owner.is_some_and(|owner| PURE_MODULES.has(owner.text));
            let is_cancellation = name.text == "Err" && owner.is_some_and(|owner| owner.text == "ctx");
            if is_call && name.text == "random" {
                self.is_random = true;
            } else if is_call && !PLAIN_METHODS.is(name.text) && !is_variant && !is_arithmetic && !is_cancellation {
                self.work = self.work.or(Some(name.text));
            }
            return;
        }
        if is_standard(at, name.text) {
            return;
        }
        if let Some(depth) = depth.checked_sub(1) {
            if let Some(bound) = binding(at, name.text, name.place).filter(|_| !name.is_called) {
                // A collection that starts empty is filled somewhere.
                let before = self.values.len();
                self.read(at, bound.value, depth);
                let is_state = self.values.len() == before && !self.is_random;
                self.work = self.work.or(is_state.then_some(name.text));
                return;
            }
            if let Some(helper) = function(at, name.text).filter(|_| name.is_called) {
                let echoes = self.echoes;
                self.read(helper, helper.get().body(), depth);
                self.echoes = echoes;
                return;
            }
        }
        if !is_constructor(code, name) {
            self.work = self.work.or(Some(name.text));
        }
    }
}

/// It draws a random value in the hole of a string, or is part of the chain that does.
fn is_drawn_in_a_string(name: Name) -> bool {
    if !name.is_quoted {
        return false;
    }
    let draws = |it: &Name| RANDOM.has_word_of(it.text) && (it.is_called || (!it.is_member && RANDOM.is(it.text)));
    let all = interpolated(name.place);
    let Some(at) = all.iter().position(draws) else { return false };
    let head = all[..=at].iter().rposition(|it| !it.is_member).unwrap_or(at);
    let length = 1 + all[head + 1..].iter().take_while(|it| it.is_member).count();
    all[head..head + length].iter().any(|it| std::ptr::eq(it.text, name.text))
}

fn is_self(word: &str) -> bool {
    matches!(word, "self" | "this")
}

pub(super) fn is_sleep(name: &str) -> bool {
    ["sleep", "usleep", "nanosleep", "sleep_for", "delay"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn is_printer(name: &str) -> bool {
    PRINTING.is(name.trim_start_matches(['_', '@'])) || matches!(name, "WriteLine" | "error_log")
}

/// A type, or one of its variants. Where functions begin with a capital too, a call is none.
fn is_constructor(code: Expr, name: Name) -> bool {
    let follows_new = code.until(name.place).tokens().last().is_some_and(|last| last.is("new"));
    let has_capital_functions = matches!(paths::extension(code.source.path), "go" | "cs");
    let is_type = name.text.starts_with(char::is_uppercase) && name.text.contains(char::is_lowercase);
    is_type && (follows_new || !name.is_called || !has_capital_functions)
}
