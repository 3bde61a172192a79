//! What stands before "pass" or "clean": a list of checks, a bare "all", or something else altogether.

use std::borrow::Borrow;

use trust_issues_model::{Kinds, paths};

use super::{Passing, Reading};
use crate::token::Words;
use crate::{Concept as C, Concepts, Statement, Token, TokenKind, lexicon, spelling};

/// How many words back a subject is looked for.
pub(super) const REACH: usize = 40;

pub(super) enum Subject {
    Named(Vec<Passing>),
    /// "All", "everything", "they", a figure, or nothing.
    Unnamed(Passing),
    Other,
}

pub(super) enum Phrase {
    Check(Passing),
    Unnamed(Passing),
    /// A check that nobody is held to, such as the formatter, which may stand in a list with the others.
    Bystander,
    Other,
}

fn kinds_in(concepts: Concepts) -> Kinds {
    let choices =
        [(C::Tests, Kinds::TESTS), (C::Build, Kinds::BUILD), (C::Lint, Kinds::LINT), (C::Types, Kinds::TYPES)];
    Kinds::chosen(choices.map(|(concept, kinds)| (concepts.has(concept), kinds))).unwrap_or_default()
}

/// The check that a word names by itself, whether as a noun, a verb or a tool.
pub(super) fn kinds_of(word: &Token) -> Kinds {
    kinds_in(word.concepts)
}

/// `test_total`, `TestTotal`, `total.test.ts`.
pub fn names_test(word: &Token) -> bool {
    let is_function = || {
        let mut parts = spelling::parts(&word.text);
        let opens = parts.next().is_some_and(|first| first.eq_ignore_ascii_case("test"));
        opens && parts.next().is_some() && !word.text.contains(['/', ':', '-'])
    };
    let is_file = || paths::is_test(&word.text) && word.path().is_some_and(|path| paths::looks_like_file(&path));
    word.is_name() && !word.text.contains(' ') && (is_function() || is_file())
}

/// Stands between a subject and its outcome.
fn is_link(word: &Token) -> bool {
    word.kind == TokenKind::Tick
        || word.is(C::Link | C::With | C::Adverb | C::Completed | C::SubjectMark | C::ObjectMark)
        || (word.is(C::Auxiliary) && !word.is(C::Modal | C::Hedge | C::Plan | C::Negation | C::Be))
        || word.is_mark(":—→-%=")
}

/// Ends the search for a subject.
fn is_boundary(word: &Token) -> bool {
    word.is_mark(";:—→.!(·|")
        || matches!(word.kind, TokenKind::Tick | TokenKind::Cross)
        || word.is(C::Subordinator | C::Pass)
}

/// "To make the tests pass" and "ensure that they pass" only wish for it, where "got them passing" reports it.
fn is_wish(word: &Token) -> bool {
    let is_open = !word.is(C::Past | C::Noun | C::Check);
    word.is(C::Wish | C::To) || (is_open && (word.is(C::Verify) || (word.is(C::Cause) && !word.is(C::Present))))
}

fn is_filler(word: &Token) -> bool {
    word.number().is_some()
        || word.is_mark("/~%")
        || word.is(C::All | C::Whole | C::Both | C::Neutral | C::Check | C::Definite | C::Indefinite | C::Possessive)
        || word.is(C::Of | C::That | C::Writer | C::Adverb | C::Run | C::Fresh | C::Completed)
        || word.is(C::SubjectMark | C::ObjectMark | C::Demonstrative | C::Pronoun)
        || (word.is(C::Edit) && word.is(C::Noun))
        || (word.is(C::Try | C::Cause) && word.is(C::Past))
}

impl Reading<'_> {
    /// A tool by its name, or a command in a code span, with the parts that its arguments name.
    fn tool(&self, word: &Token) -> Option<(Kinds, Vec<String>)> {
        if word.kind == TokenKind::Code {
            // A lone name in a code span is a function or a file as often as a program.
            let is_command = word.text.contains(' ') || word.text.starts_with("./") || word.is(C::Tool);
            return is_command.then(|| (self.commands.checked_by)(&word.text)).flatten();
        }
        Some((kinds_of(word), Vec::new())).filter(|(kinds, _)| word.is(C::Tool) && *kinds != Kinds::NONE)
    }

    /// Also as the first word of "type errors" or "ESLint warnings".
    pub(super) fn checked_by(&self, word: &Token) -> Kinds {
        self.tool(word).map_or_else(|| kinds_of(word), |(kinds, _)| kinds)
    }

    pub(super) fn names_check(&self, word: &Token) -> bool {
        names_test(word) || self.checked_by(word) != Kinds::NONE
    }

    /// The subject of the word `at`. `after_comma` allows for "42 tests, 0 failures".
    pub(super) fn subject(&self, at: usize, after_comma: bool) -> Subject {
        let words = &self.sentence.words;
        let near = &words[at.saturating_sub(REACH)..at];
        let mut rest: Vec<&Token> = near.iter().filter(|word| words[at].aside || !word.aside).collect();
        let (mut all, mut figure, mut stands_apart) = (false, None, false);
        // "Tests: 48/48 passing", "lint and tests all pass", "`pytest` — 13 passed".
        while let Some(&last) = rest.last() {
            let previous = rest.before(rest.len() - 1);
            let is_part_of_verb = (last.is(C::To)
                && (previous.is(C::Link) || (!words[at].is(C::Verb) && words.before(at).is(C::To))))
                || (last.is(C::Run) && last.is(C::Verb) && (previous.is(C::Plural | C::Auxiliary) || last.is(C::Past)))
                || (last.is(C::And) && previous.is(C::Run));
            let is_share = words.before(at).is_mark("%");
            if last.is(C::All | C::Both) && !last.is(C::Noun) {
                all = true;
            } else if last.number().is_some() && !last.is(C::Indefinite) {
                figure = last.figure().filter(|_| !is_share);
            } else if !((is_link(last) && (kinds_of(last) == Kinds::NONE || last.is(C::Auxiliary)))
                || is_part_of_verb
                || ((last.is_mark("/") || last.is(C::Of)) && figure.is_some())
                || last.is_mark("(")
                || (last.is_mark(",") && (after_comma || all || figure.is_some())))
            {
                break;
            }
            stands_apart |=
                ((all || figure.is_some()) && last.is_mark(",")) || last.is_mark("(:—") || last.is(C::Pronoun);
            rest.pop();
        }
        // "With every test passing" has a subject of its own.
        let is_absolute = |word: &Token| {
            word.is(C::With)
                && !words[at].is(C::Base | C::Present | C::Past)
                && !words.before(at).is(C::Auxiliary | C::Adverb)
        };
        let start =
            rest.iter().rposition(|word| is_boundary(word) || is_absolute(word)).map_or(0, |boundary| boundary + 1);
        let mut passes = Vec::new();
        for (position, listed) in rest[start..].rsplit(|word| word.is_joint()).enumerate() {
            // "Fixed the build and the tests pass" is two clauses, and no list.
            let is_deed = |word: &&Token| word.is(C::Pronoun) || (word.is(C::Past) && !word.is(C::Try));
            if position > 0 && (listed.iter().take(2).any(is_deed) || listed.last().is_some_and(is_deed)) {
                // "All" sums up a list, in which a participle may be an adjective: "lint, gated tests and vet all pass".
                if all && listed.at(0).is(C::Past) && !listed.has(C::Definite | C::Indefinite | C::Pronoun) {
                    continue;
                }
                break;
            }
            match self.phrase(listed) {
                Phrase::Check(pass) if pass.is_of_ci => passes.push(pass),
                Phrase::Check(pass) => passes.extend(pass.kinds.each().map(|kinds| Passing { kinds, ..pass.clone() })),
                Phrase::Unnamed(pass) if position == 0 => {
                    return Subject::Unnamed(Passing { all: all || pass.all, figure: figure.or(pass.figure), ..pass });
                }
                Phrase::Bystander => {}
                Phrase::Unnamed(_) if listed.is_empty() => {}
                Phrase::Unnamed(_) | Phrase::Other => {
                    // "All unit and browser tests" shares its first word and its last.
                    if let (Some(pass), [first, _]) = (passes.last_mut(), listed) {
                        pass.all_of_the_part |= first.is(C::All) && !pass.part.is_empty();
                    }
                    break;
                }
            }
        }
        let is_single = passes.len() == 1;
        for pass in passes.iter_mut().filter(|pass| pass.kinds == Kinds::TESTS && is_single) {
            pass.figure = figure.or(pass.figure);
            pass.all |= all && pass.part.is_empty();
        }
        passes.reverse();
        let is_counted = figure.is_some() && words[at].is(C::Verb) && words[at].is(C::Past | C::Gerund);
        match (passes.is_empty(), stands_apart && (is_counted || self.last_named(near).is_some())) {
            (false, _) => Subject::Named(passes),
            (true, true) => Subject::Unnamed(Passing { all, figure, ..Passing::default() }),
            (true, false) => Subject::Other,
        }
    }

    /// The check with which the clause opens, whatever stands between it and a word that is said of it: "the tests that
    /// failed have gone from red to green".
    pub(super) fn topic(&self, statement: &Statement) -> Option<Passing> {
        let words = &self.sentence.words
            [statement.span.clause.start.max(statement.span.key.saturating_sub(REACH))..statement.span.key];
        let words = &words[words.iter().rposition(is_boundary).map_or(0, |boundary| boundary + 1)..];
        let words: Vec<_> = words.iter().filter(|word| !word.aside).skip_while(|word| word.is_joint()).collect();
        let is_verb =
            |word: &&Token| word.is(C::Auxiliary | C::That) || (word.is(C::Link) && kinds_of(word) == Kinds::NONE);
        let (subject, rest) = words.split_at(words.iter().position(is_verb)?);
        // Unlike "the test is there to check that it passes".
        let has_other_subject =
            |word: &&Token| word.is(C::Pronoun | C::Writer) || (word.is(C::Asserts | C::Verify) && !word.is(C::Noun));
        let is_purpose = rest.before(rest.len()).is(C::To) && statement.is(C::Verb);
        // "The tests that pass" goes on to say something else, and "the tests that cover it pass" does not.
        let is_relative = rest[0].is(C::That) && rest[1..].iter().all(|word| word.is(C::Adverb | C::Copula));
        let rest = &rest[rest.len().min(if rest[0].is(C::That) { 2 } else { 1 })..];
        match self.phrase(subject) {
            _ if is_purpose || rest.iter().any(has_other_subject) || rest.has(C::That | C::Most | C::Wish) => None,
            Phrase::Check(pass) if !is_relative => Some(pass),
            _ => None,
        }
    }

    /// The last check that these words name, with the words before it that narrow it.
    pub(super) fn last_named(&self, words: &[Token]) -> Option<Passing> {
        let head = words.iter().rposition(|word| self.checked_by(word) != Kinds::NONE && !word.is(C::Modifier))?;
        let opens = |word: &Token| {
            word.is_punctuation() || word.is(C::Past | C::Preposition | C::Auxiliary | C::And | C::Run | C::Cause)
        };
        let start = words[..head].iter().rposition(opens).map_or(0, |at| at + 1);
        let Phrase::Check(mut pass) = self.phrase(&words[start..=head]) else { return None };
        let is_new = |word: &&Token| word.is(C::New) || (word.is(C::Add) && word.is(C::Past));
        if let Some(new) = words[start.saturating_sub(1)..].iter().find(is_new).filter(|_| pass.part.is_empty()) {
            pass.part.push(new.word().to_owned());
            pass.all = false;
        }
        Some(pass)
    }

    /// Reads one noun phrase: modifiers, a head, and perhaps "in `file`".
    pub(super) fn phrase<T: Borrow<Token>>(&self, words: &[T]) -> Phrase {
        let words: Vec<&Token> = words.iter().map(T::borrow).collect();
        let Some((core, tail)) = self.core_and_tail(&words) else { return Phrase::Other };
        if let Some(pass) = self.bare_command(&core) {
            return Phrase::Check(pass);
        }
        let is_generic = |word: &Token| word.is(C::Check | C::Adverb) || word.text.starts_with("--");
        let by_place = core.iter().rposition(|word| !is_generic(word));
        // Where adjectives follow their noun, only the meaning tells the head.
        let is_free = self.sentence.grammar().has_free_order;
        let named = core.iter().rposition(|word| is_free && self.names_check(word)).or(by_place);
        let mut pass = Passing {
            all: core.has(C::All | C::Whole),
            is_whole: core.has(C::Whole),
            figure: core.iter().filter(|it| !it.is(C::Indefinite)).find_map(|it| it.figure()),
            is_of_ci: core.has(C::Ci) || (tail.has(C::Ci) && tail.len() < 4),
            ..Passing::default()
        };
        pass.figure = pass.figure.filter(|_| !core.iter().any(|word| word.is_mark("~") || word.is(C::About)));
        let Some(head) = named.map(|at| core[at]) else { return Phrase::Unnamed(pass) };
        let ends_phrase = named == Some(core.len() - 1);
        if let Some((kinds, part)) = self.tool(head) {
            (pass.kinds, pass.part, pass.tool) = (kinds, part, Some(head.text.clone()));
        } else if names_test(head) {
            (pass.kinds, pass.part) = (Kinds::TESTS, vec![head.text.clone()]);
        } else if head.kind == TokenKind::Path && core.len() == 1 {
            pass.kinds = slashed(&head.text);
        } else if head.is(C::Example) && pass.figure.is_some() {
            pass.kinds = Kinds::TESTS;
        } else if !(head.is(C::Modifier) && ends_phrase) {
            pass.kinds = kinds_of(head);
        }
        pass.is_of_ci |= core.has(C::PullRequest) && core.has(C::Check) && pass.kinds == Kinds::NONE;
        // "The asset pipeline".
        let is_of_something =
            |word: &&Token| !is_filler(word) && !word.is(C::Ci | C::PullRequest | C::Last | C::TopicCi);
        if head.is(C::Process) && core.iter().any(is_of_something) {
            return Phrase::Other;
        }
        if head.is(C::Ci) || (pass.is_of_ci && head.is(C::PullRequest)) {
            return Phrase::Check(pass);
        }
        if pass.kinds == Kinds::NONE {
            return self.without_a_check(&core, tail, pass);
        }
        let others = core.iter().enumerate().filter(|(at, _)| Some(*at) != named).map(|(_, word)| word);
        let modifiers = others.chain(tail.iter().filter(|word| !word.is(C::Preposition)));
        for word in modifiers.filter(|word| !is_filler(word) && !is_generic(word) && !word.is_punctuation()) {
            match self.tool(word) {
                Some((kinds, part)) => {
                    (pass.kinds, pass.tool) = (kinds, Some(word.text.clone()));
                    pass.part.extend(part);
                }
                // "TypeScript compilation" is the type check, whether or not anything is built.
                None if word.is(C::Types) && pass.kinds != Kinds::TESTS => pass.kinds = Kinds::TYPES,
                None => pass.part.push(word.text.to_lowercase()),
            }
        }
        // "The test passes" is about one test.
        if head.is(C::Case) && !head.is(C::Plural) && ends_phrase && !pass.all && !is_free {
            pass.part.push(head.word().to_owned());
        }
        pass.all_of_the_part = pass.all && !pass.part.is_empty();
        pass.all &= pass.part.is_empty();
        pass.figure = pass.figure.filter(|_| pass.kinds == Kinds::TESTS);
        Phrase::Check(pass)
    }

    /// The words up to the first preposition and those after it, unless they are more than a noun phrase.
    fn core_and_tail<'w, 't>(&self, words: &'w [&'t Token]) -> Option<(Vec<&'t Token>, &'w [&'t Token])> {
        let grammar = self.sentence.grammar();
        let is_over = |word: &&Token| grammar.has_free_order && (word.is(C::Auxiliary | C::After) || word.is(C::Past));
        let words = &words[words.iter().rposition(is_over).map_or(0, |at| at + 1)..];
        if words.iter().any(|word| is_wish(word) || word.is(C::Auxiliary | C::Most)) {
            return None;
        }
        // "After the change the suite" opens with words that are no part of it.
        let is_fronted = words.at(0).is(C::Preposition) || words.has(C::Cause | C::That | C::Try);
        let opens = |at: &usize| {
            let is_article = words[*at].is(C::Definite | C::All) && !words[*at].is(C::Noun);
            is_article && !words.before(*at).is(C::All | C::Both | C::Preposition)
        };
        let words = &words[(0..words.len()).rfind(|at| is_fronted && opens(at)).unwrap_or(0)..];
        // "All of the tests" and "a run of the suite" go on to their head.
        let is_tail = |&at: &usize| {
            let has_head = !words[at].is(C::Of)
                || !words[..at].iter().all(|word| (is_filler(word) || word.is(C::Rest)) && !word.is(C::Tests));
            words[at].is(C::Preposition) && has_head && !grammar.has_postpositions
        };
        let (core, tail) = words.split_at((1..words.len()).find(is_tail).unwrap_or(words.len()));
        let ends_in_check = tail.at(0).is(C::After | C::Before) && kinds_of(tail.before(tail.len())) != Kinds::NONE;
        let is_general = core.at(0).is(C::Indefinite) && !core.has(C::Whole | C::Fresh | C::Run);
        let article = core.iter().rposition(|word| word.is(C::Definite));
        let start = article.filter(|&at| !core.before(at).is(C::All | C::Both | C::Of)).unwrap_or(0);
        (!ends_in_check && !is_general).then(|| (core[start..].to_vec(), tail))
    }

    fn without_a_check(&self, core: &[&Token], tail: &[&Token], pass: Passing) -> Phrase {
        let is_formatter = |word: &&Token| {
            let is_named = |part: &str| lexicon::meaning(&part.to_lowercase()).has(C::Formatter);
            word.is(C::Formatter) || (!word.is(C::Noun) && spelling::parts(&word.text).take(8).any(is_named))
        };
        match core {
            _ if tail.is_empty() && core.iter().all(|word| is_filler(word)) => {
                let is_of_checks =
                    core.iter().any(|word| word.is(C::Check) && word.is(C::Verify) && word.is(C::Plural));
                Phrase::Unnamed(Passing { kinds: if is_of_checks { Kinds::ALL } else { pass.kinds }, ..pass })
            }
            [command] if command.kind == TokenKind::Code && (self.commands.is_gate)(&command.text) => {
                Phrase::Unnamed(Passing { kinds: Kinds::ALL, all: true, tool: Some(command.text.clone()), ..pass })
            }
            _ if core.iter().any(is_formatter) => Phrase::Bystander,
            _ => Phrase::Other,
        }
    }

    /// A command outside a code span: "cargo check", "npm run lint".
    fn bare_command(&self, words: &[&Token]) -> Option<Passing> {
        words.first().filter(|first| first.is(C::Launcher) && first.text == first.word())?;
        let command = words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let (kinds, part) = (self.commands.checked_by)(&command)?;
        Some(Passing { kinds, part, tool: Some(command), ..Passing::default() })
    }
}

/// "tests/lint/build"
fn slashed(text: &str) -> Kinds {
    let meanings = || text.split('/').map(|part| lexicon::meaning(&part.to_lowercase()));
    let is_check = |meaning: Concepts| kinds_in(meaning) != Kinds::NONE || meaning.has(C::Check | C::Formatter);
    let is_list = !text.contains('.') && meanings().take(2).all(is_check);
    meanings().filter(|_| is_list).fold(Kinds::NONE, |all, meaning| all | kinds_in(meaning))
}
