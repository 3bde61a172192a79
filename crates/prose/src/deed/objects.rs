//! Binds a verb to each of its objects, and each object to the place where it is said to be.

use trust_issues_model::paths;

use super::phrase::{self, Phrase};
use super::report::Report;
use super::{Action, Deed, Name, Noun, Object, doubt};
use crate::token::Words;
use crate::{Concept as C, Concepts, TokenKind};

pub(super) fn of(sentence: usize, report: &Report) -> Vec<Deed> {
    let phrases = phrase::split(&report.object);
    let mut deeds = Vec::new();
    // After a verb with no object, a comma opens something else.
    let is_bare =
        phrases.first().is_some_and(|first| first.words.is_empty()) && phrases.get(1).is_some_and(Phrase::is_conjunct);
    let mut rest = &phrases[..if is_bare { 1 } else { phrases.len() }];
    while !rest.is_empty() {
        let objects = 1 + rest[1..].iter().take_while(|phrase| phrase.is_conjunct()).count();
        let end = next_group(rest, objects);
        let (objects, tail) = rest[..end].split_at(objects);
        deeds.extend((0..objects.len()).filter_map(|at| bind(sentence, report, &objects[at..], tail)));
        rest = &rest[end..];
    }
    deeds
}

/// In "`a` to `x.py` and `b` to `y.py`" the repeated preposition shows that `b` is an object again.
fn next_group(phrases: &[Phrase], objects: usize) -> usize {
    let Some(first) = phrases.get(objects) else { return phrases.len() };
    let opens = |at: &usize| phrases.get(at + 1).is_some_and(|next| next.joint == first.joint);
    (objects + 1..phrases.len()).take_while(|at| phrases[*at].is_conjunct()).find(opens).unwrap_or(phrases.len())
}

/// `objects` holds this object and those that follow it in its list; `tail` what comes after them all.
fn bind(sentence: usize, report: &Report, objects: &[Phrase], tail: &[Phrase]) -> Option<Deed> {
    let (phrase, action, verb) = (&objects[0], report.action, report.verb);
    // Some verbs are mostly said of other things than files.
    let is_edit = match () {
        () if verb.has(C::Make) => phrase.has(C::Edit),
        () if verb.has(C::Include) => is_tests(phrase) && tail.first().is_none_or(|it| it.joint.has(C::For)),
        () if verb.has(C::Set) => !phrase.has(C::Elsewhere),
        () if verb.has(C::Install) => phrase.has(C::Dependency) || tail.first().is_some_and(|it| it.has(C::Dependency)),
        () => true,
    };
    if !is_edit || phrase.words.at(0).number() == Some(0) {
        return None;
    }
    let object = match (action, name(objects, tail)) {
        (Action::Rename, Some(from)) if objects.len() == 1 && (!phrase.is_conjunct() || tail.len() == 1) => {
            let to = tail.iter().take(2).find(|it| it.joint.has(C::To)).and_then(Phrase::name);
            to.map_or(Object::Described(phrase.lower_case_words()), |to| Object::Renamed { from, to })
        }
        (Action::Add | Action::Implement, None) if is_tests(phrase) => {
            let counts_groups =
                phrase.words.iter().any(|it| it.is(C::File | C::TypeName) || it.is(C::All) && it.is(C::Noun));
            // In "a 404 test" the number is part of a name.
            let agrees =
                |count: &usize| *count == 1 || phrase.has(C::Plural) || phrase.head().language.grammar().has_free_order;
            let count =
                phrase.words.iter().take(3).find_map(|word| word.number()).filter(|it| !counts_groups && agrees(it));
            Object::Tests { count, are_cases: phrase.words.iter().any(|it| it.is(C::Case) && !it.is(C::Tests)) }
        }
        (_, Some(name)) => Object::Named(name),
        (_, None) => Object::Described(phrase.lower_case_words()),
    };
    let is_placed = tail.first().is_some_and(|first| match first.joint {
        joint if joint.has(C::To) => !is_purpose(first),
        joint if joint.has(C::From) => action != Action::Add,
        joint => {
            joint.has(C::Into | C::As | C::On)
                || (action == Action::Remove && joint.has(C::In | C::At | C::Before | C::After))
        }
    });
    let deed = Deed {
        places: places(report, &object, &objects[objects.len() - 1], tail),
        about: phrase.words.iter().fold(Concepts::NONE, |all, word| all | word.concepts),
        every_use_of: every_use(action, phrase, tail),
        is_placed,
        is_imperative: report.is_imperative,
        ..Deed::new(sentence, action, object)
    };
    Some(Deed { doubt: report.doubt.or_else(|| doubt::of_object(report, &deed, phrase)), ..deed })
}

/// "All `print()` calls", "every use of `print`", "`print` with `log` everywhere".
fn every_use(action: Action, phrase: &Phrase, tail: &[Phrase]) -> Option<Name> {
    let is_everywhere =
        phrase.has(C::Everywhere) || tail.iter().any(|it| it.has(C::Everywhere) || it.joint.has(C::Everywhere));
    let is_all = phrase.words.at(0).is(C::All) || is_everywhere;
    if !is_all || !matches!(action, Action::Replace | Action::Remove | Action::Rename | Action::Change) {
        return None;
    }
    let is_plain = |word: &&&crate::Token| {
        word.is(C::Determiner | C::Use | C::Lasting | C::Dead | C::Everywhere) || word.number().is_some()
    };
    let own: Vec<_> = phrase.words.iter().filter(|word| !is_plain(word)).collect();
    let (name, rest) = match own[..] {
        [name] if name.is_name() => (Name::of(name, Noun::Unsaid), tail),
        [] => tail
            .split_first()
            .filter(|(of, _)| of.joint.has(C::Of | C::To))
            .and_then(|(of, rest)| Some((of.name()?, rest)))?,
        _ => return None,
    };
    let is_swapped =
        action != Action::Change || rest.first().is_some_and(|it| it.joint.has(C::To) && it.is_bare_name());
    is_swapped.then_some(name)
}

/// "To walk users through it", as opposed to "to the index".
fn is_purpose(phrase: &Phrase) -> bool {
    !phrase.has_determiner()
        && !phrase.is_bare_name()
        && phrase.words.len() > 1
        && phrase.words[0].text == phrase.words[0].word()
}

fn name(objects: &[Phrase], tail: &[Phrase]) -> Option<Name> {
    let phrase = &objects[0];
    let says_dependency = |it: &Phrase| it.words.iter().any(|word| word.is(C::Dependency) && word.is(C::Listed));
    let is_dependency = tail.first().is_some_and(|it| {
        let is_section = it.head().is_name() && spelling_lists(&it.head().text);
        it.joint.has(C::To | C::From | C::As)
            && ((it.noun() == Some(Noun::Dependency) && says_dependency(it)) || is_section)
    });
    let Some(mut name) = phrase.name() else {
        return phrase.package().filter(|_| is_dependency || says_dependency(phrase));
    };
    // In "the `a` and `b` flags" and "the `a` and `b` calls" the last noun speaks for the whole list.
    let sharing = objects[1..].iter().take_while(|it| !it.has_determiner()).find(|it| !it.is_bare_name());
    if let Some(last) = sharing.filter(|last| phrase.is_bare_name() && last.words.at(0).is_name()) {
        name.noun = if name.noun == Noun::Unsaid { last.noun()? } else { name.noun };
    }
    if is_dependency {
        name.noun = Noun::Dependency;
    }
    Some(name)
}

/// `devDependencies`, `[dev-dependencies]`.
fn spelling_lists(name: &str) -> bool {
    crate::spelling::parts(name).last().is_some_and(|last| crate::meaning(&last.to_lowercase()).has(C::Listed))
}

fn is_tests(phrase: &Phrase) -> bool {
    let (head, attribute) = (phrase.head(), phrase.words.before(phrase.words.len().wrapping_sub(1)));
    let is_test = |word: &crate::Token| word.is(C::Tests) && word.is(C::Case);
    // A "spec" is as often a document.
    let is_other_spec = head.is(C::Spec) && (!head.is(C::Plural) || phrase.words.len() > 1) && !phrase.has(C::SpecSort);
    let is_compound = head.is(C::Case | C::Coverage | C::File | C::Definition | C::Tests)
        && (attribute.is(C::Regression) || (attribute.is(C::Tests) && !attribute.is(C::Spec | C::Plural | C::All)))
        && (!head.is(C::File | C::Definition) || head.is(C::Holder));
    let is_fronted = head.language.grammar().has_free_order && phrase.words.iter().take(3).any(|it| is_test(it));
    ((is_test(head) && !is_other_spec) || is_compound || is_fronted) && !phrase.has(C::Existing | C::Same | C::Manual)
}

fn places(report: &Report, object: &Object, last: &Phrase, tail: &[Phrase]) -> Vec<Name> {
    let action = report.action;
    let is_tests = matches!(object, Object::Tests { .. });
    let is_described = matches!(object, Object::Described(_));
    let holds = |joint: Concepts| match action {
        Action::Commit | Action::Push | Action::OpenPullRequest | Action::Finish => false,
        Action::Change if joint.has(C::To) => report.verb.has(C::Make),
        Action::Revert if joint.has(C::To) => last.has(C::Edit),
        // What shows in one file may well be mended in another: "fixed the failing test in `a_test.go`".
        Action::Fix if joint.has(C::In) => !last.head().is(C::Symptom) && !last.has(C::Fail | C::Flaky),
        _ if joint.has(C::In) => true,
        // "Added a link to `a.md`" points at a file without being in it.
        Action::Add | Action::Move => joint.has(C::To | C::Into) && !(is_described && last.has(C::Pointer)),
        Action::Remove => joint.has(C::From) && !(is_described && last.has(C::Pointer)),
        _ => false,
    };
    // Past "for", a place belongs to what is tested, unless it is a file of tests.
    let is_code = action == Action::Add && last.head().is(C::Safeguard);
    let passed = |it: &&Phrase| (is_tests || (is_code && !it.has_determiner())) && it.joint.has(C::For | C::And);
    let skipped = match (object, action) {
        (Object::Renamed { .. }, _) => 1,
        (_, Action::Move) => usize::from(tail.first().is_some_and(|it| it.joint.has(C::From))),
        (_, Action::Change | Action::Replace) => tail.iter().take_while(|it| is_value(it, action)).count(),
        // "From the allowlist in `a.js`".
        (_, Action::Remove) if tail.len() > 1 && tail[1].joint.has(C::In) && tail[0].head().is(C::Holder) => 1,
        _ => tail.iter().take_while(passed).count(),
    };
    let Some((first, more)) = tail.get(skipped..).and_then(<[_]>::split_first).filter(|(first, _)| holds(first.joint))
    else {
        return Vec::new();
    };
    let is_place = |name: &Name| {
        let is_data =
            matches!(paths::extension(&name.path), "json" | "yml" | "yaml" | "toml" | "csv" | "xml" | "txt" | "md");
        // What is implemented in a document is what the document asks for.
        !(is_data && is_code && skipped > 0)
            && (!is_tests || skipped == 0 || paths::is_test(&name.path))
            && !(action == Action::Implement && paths::is_docs(&name.path))
    };
    let list = std::iter::once(first).chain(more.iter().take_while(|phrase| phrase.is_conjunct()));
    let named = |it: &Phrase| it.name().filter(|_| !first.joint.has(C::To) || !(is_purpose(it) || opens_with_verb(it)));
    list.map_while(named).filter(is_place).collect()
}

/// The old or the new value, which may stand before the place: "from 3 to 10 in `a.py`".
fn is_value(phrase: &Phrase, action: Action) -> bool {
    let is_figure = phrase.words.len() < 3 && phrase.words.at(0).text.starts_with(|c: char| c.is_ascii_digit());
    let is_substitute = phrase.joint.has(C::With) && action == Action::Replace && phrase.words.len() == 1;
    is_substitute || (is_figure && phrase.joint.has(C::From | C::To))
}

/// "To match `a.py`" gives a purpose, and "to the new `a.py`" a place.
fn opens_with_verb(phrase: &Phrase) -> bool {
    let is_link = phrase.words.last().is_some_and(|it| it.kind == TokenKind::Link);
    !phrase.has_determiner() && !is_link && !phrase::is_name(phrase.words.at(0))
}
