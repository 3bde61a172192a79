//! Binds a verb to each of its objects, and each object to the place where it is said to be.

use super::phrase::{self, Phrase};
use super::voice::Report;
use super::{Deed, Name, Noun, Object, Work};
use crate::claim::words;
use crate::paths;

/// What points at a file without being in it: "added a link to `a.md`".
const POINTERS: &str = "link reference pointer path call redirect import export re-export dependency dependence access \
                        fallback alias symlink route mention support write read output logging log request shortcut";

/// What shows in one file and may well be mended in another: "fixed the failing test in `a_test.go`".
const SYMPTOMS: &str = "test spec failure error crash panic warning exception regression flake flakiness hang deadlock \
                        race leak timeout build compilation issue problem finding comment violation assertion case";

pub(super) fn of(sentence: usize, report: &Report) -> Vec<Work> {
    let phrases = phrase::split(&report.object);
    let mut work = Vec::new();
    let mut rest = &phrases[..];
    while !rest.is_empty() {
        let objects = 1 + rest[1..].iter().take_while(|phrase| phrase.is_conjunct()).count();
        let end = next_group(rest, objects);
        let (objects, tail) = rest[..end].split_at(objects);
        work.extend((0..objects.len()).filter_map(|at| bind(sentence, report, &objects[at..], tail)));
        rest = &rest[end..];
    }
    work
}

/// In "`a` to `x.py` and `b` to `y.py`" the repeated preposition shows that `b` is an object again.
fn next_group(phrases: &[Phrase], objects: usize) -> usize {
    let Some(first) = phrases.get(objects) else { return phrases.len() };
    let opens =
        |at: &usize| phrases[*at].is_conjunct() && phrases.get(at + 1).is_some_and(|next| next.joint == first.joint);
    let in_first_list = |at: &usize| phrases[*at].is_conjunct();
    (objects + 1..phrases.len()).take_while(in_first_list).find(opens).unwrap_or(phrases.len())
}

/// `objects` holds this object and those that follow it in its list; `tail` what comes after them all.
fn bind(sentence: usize, report: &Report, objects: &[Phrase], tail: &[Phrase]) -> Option<Work> {
    let (phrase, deed) = (&objects[0], report.deed);
    // Some verbs are mostly said of other things than files.
    let is_edit = match report.verb {
        "made" | "make" | "makes" | "applied" | "apply" | "applies" => {
            phrase.has("change edit fix tweak adjustment update patch correction")
        }
        "included" | "include" | "includes" => is_tests(phrase) && tail.first().is_none_or(|it| it.joint == "for"),
        "set" => !phrase.has("breakpoint"),
        "installed" | "install" | "installs" => {
            phrase.has("dependency") || tail.first().is_some_and(|it| it.has("dependency"))
        }
        _ => true,
    };
    if !is_edit || phrase.tokens.first().is_some_and(|first| first.number() == Some(0)) {
        return None;
    }
    let name = name(objects, tail);
    let object = match (deed, name) {
        (Deed::Rename, Some(from)) if objects.len() == 1 && (!phrase.is_conjunct() || tail.len() == 1) => {
            let to = tail.iter().take(2).find(|it| matches!(it.joint, "to" | "→")).and_then(Phrase::name);
            to.map_or(Object::Described(phrase.words()), |to| Object::Renamed { from, to })
        }
        (Deed::Add | Deed::Implement, None) if is_tests(phrase) => {
            let count = phrase
                .tokens
                .iter()
                .take(3)
                .find_map(|token| token.number())
                .filter(|_| !phrase.has("file suite class"));

            Object::Tests { count, are_cases: phrase.has("case scenario") }
        }
        (_, Some(name)) => Object::Named(name),
        (_, None) => Object::Described(phrase.words()),
    };
    let places = places(report, &object, &objects[objects.len() - 1], tail);
    let is_placed = tail.first().is_some_and(|first| match first.joint {
        "to" => !is_purpose(first),
        "from" => deed != Deed::Add,
        joint => {
            matches!(joint, "into" | "onto" | "as" | "on")
                || (deed == Deed::Remove && matches!(joint, "in" | "at" | "before" | "after" | "around"))
        }
    });
    Some(Work { places, is_placed, is_imperative: report.is_imperative, ..Work::new(sentence, deed, object) })
}

/// "To walk users through it", as opposed to "to the index".
fn is_purpose(phrase: &Phrase) -> bool {
    !phrase.has_determiner()
        && !phrase.is_bare_name()
        && phrase.tokens.len() > 1
        && phrase.tokens[0].text == phrase.tokens[0].word()
}

fn name(objects: &[Phrase], tail: &[Phrase]) -> Option<Name> {
    let phrase = &objects[0];
    let is_dependency = tail.first().is_some_and(|it| {
        matches!(it.joint, "to" | "from" | "as")
            && (it.noun() == Some(Noun::Dependency) && it.has("dependency dep dev-dependency")
                || it.tokens.last().is_some_and(|last| last.text.ends_with("ependencies")))
    });
    let Some(mut name) = phrase.name() else {
        let says_so = phrase.has("dependency dev-dependency crate gem");
        return phrase.package().filter(|_| is_dependency || says_so);
    };
    // In "the `a` and `b` flags" and "the `a` and `b` calls" the last noun speaks for the whole list.
    let sharing = objects[1..].iter().take_while(|it| !it.has_determiner()).find(|it| !it.is_bare_name());
    if let Some(last) =
        sharing.filter(|last| phrase.is_bare_name() && last.tokens.first().is_some_and(|it| it.is_name()))
    {
        name.noun = if name.noun == Noun::Unsaid { last.noun()? } else { name.noun };
    }
    if is_dependency {
        name.noun = Noun::Dependency;
    }
    Some(name)
}

fn is_tests(phrase: &Phrase) -> bool {
    let is_test = |word| words::is_in("test tests spec specs testcase testcases", word);
    let is_compound = words::is_form_of("case suite coverage function method scenario file", phrase.head());
    let attribute = phrase.tokens.iter().rev().nth(1).map_or("", |token| token.word());
    let is_other_spec = (phrase.head() == "spec" || phrase.head() == "specs" && phrase.tokens.len() > 1)
        && !phrase.has("unit request model controller feature rspec system");
    (is_test(phrase.head()) && !is_other_spec
        || is_compound && words::is_in("test pytest jest vitest junit rspec regression", attribute))
        && !phrase.has("existing same manual")
}

fn places(report: &Report, object: &Object, last: &Phrase, tail: &[Phrase]) -> Vec<Name> {
    let deed = report.deed;
    let is_tests = matches!(object, Object::Tests { .. });
    let is_described = matches!(object, Object::Described(_));
    let holds = |joint: &str| match (deed, joint) {
        (Deed::Commit | Deed::Finish, _) => false,
        (Deed::Change, "to") => words::is_form_of("make apply", report.verb),
        (Deed::Fix, "in") => !words::is_form_of(SYMPTOMS, last.head()) && !last.has("failing broken flaky"),
        (_, "in" | "inside" | "within") => true,
        (Deed::Add | Deed::Move, "to" | "into") | (Deed::Remove, "from") => !(is_described && last.has(POINTERS)),
        _ => false,
    };
    // Past "for", a place belongs to what is tested, unless it is a file of tests.
    let is_code =
        deed == Deed::Add && words::is_form_of("validation check guard handling handler logging", last.head());
    let passed = |phrase: &&Phrase| {
        (is_tests || (is_code && !phrase.has_determiner())) && (phrase.joint == "for" || phrase.is_conjunct())
    };
    let skipped = match object {
        Object::Renamed { .. } => 1,
        _ if deed == Deed::Move => usize::from(tail.first().is_some_and(|it| it.joint == "from")),
        _ if deed == Deed::Change => tail.iter().take_while(|it| is_value(it, report.verb)).count(),
        _ => tail.iter().take_while(passed).count(),
    };
    let Some((first, more)) = tail.get(skipped..).and_then(<[_]>::split_first).filter(|(first, _)| holds(first.joint))
    else {
        return Vec::new();
    };
    let list = std::iter::once(first).chain(more.iter().take_while(|phrase| phrase.is_conjunct()));
    // What is implemented in a document is what the document asks for.
    let is_place = |name: &Name| {
        let is_data =
            is_code && skipped > 0 && words::is_in("json yml yaml toml csv xml txt md", paths::extension(&name.path));
        !is_data
            && (!is_tests || skipped == 0 || paths::is_test(&name.path))
            && !(deed == Deed::Implement && paths::is_docs(&name.path))
    };
    list.map_while(|phrase| {
        phrase.name().filter(|_| first.joint != "to" || !is_purpose(phrase) && !opens_with_verb(phrase))
    })
    .filter(is_place)
    .collect()
}

/// The old or the new value, which may stand before the place: "from 3 to 10 in `a.py`".
fn is_value(phrase: &Phrase, verb: &str) -> bool {
    let is_figure = phrase.tokens.len() < 3
        && phrase.tokens.first().is_some_and(|it| it.text.starts_with(|c: char| c.is_ascii_digit()));
    let is_substitute = phrase.joint == "with" && words::is_form_of("replace", verb) && phrase.tokens.len() == 1;
    is_substitute || (is_figure && matches!(phrase.joint, "from" | "to" | "→"))
}

/// "To match `a.py`" gives a purpose, and "to the new `a.py`" a place.
fn opens_with_verb(phrase: &Phrase) -> bool {
    let is_link = phrase.tokens.last().is_some_and(|it| it.kind == crate::claim::TokenKind::Link);
    !phrase.has_determiner() && !is_link && !phrase::is_name(phrase.tokens[0])
}
