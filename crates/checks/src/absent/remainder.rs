//! "All" uses said to be replaced or removed, while some remain in code.

use trust_issues_model::change::Side;
use trust_issues_model::finding::{Check, Evidence, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::deed::Deed;
use trust_issues_prose::{Concept, Sentence, spelling};
use trust_issues_syntax::edit::{is_comment, is_import};

use super::lines::whole_words;
use super::names::{SEARCHED_FILES, identifier, is_called, is_file};
use super::{Inquiry, candidate, shown};

pub(super) const RULE: Rule = Rule {
    check: Check::Absent,
    name: "uses-remain",
    catches: "A name of which every use is said to be replaced or removed, while some remain in code.",
    matters: "The reader deletes the old code, or stops looking for the rest.",
    example: "Summary: \"Replaced all `print()` calls with the logger.\"\nStill in report.py: print(total)",
    look_alike: "A use in a comment or a string, outside the place that is named, or that the summary excepts.",
};

const EXCEPTED: Excuse = Excuse::context("excepted", "the summary makes an exception");
const ONLY_IN_TESTS: Excuse = Excuse::guess("only-in-tests", "the uses that remain are in tests");
const SCOPE_IN_WORDS: Excuse = Excuse::guess("scope-in-words", "the claim is narrowed to a place that has no path");
const PART_OF_THE_REPLACEMENT: Excuse =
    Excuse::guess("part-of-the-replacement", "the use is new or within what replaces the rest");

/// A use that remains.
struct Use<'a> {
    inquiry: &'a Inquiry<'a>,
    deed: &'a Deed,
    name: &'a str,
    path: &'a str,
    line: u32,
    text: String,
}

type Test = fn(&Use) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&EXCEPTED, excepted),
    (&ONLY_IN_TESTS, |it| {
        shown(paths::kind(it.path).serves_tests() && !it.inquiry.files.iter().any(|file| paths::is_test(&file.path)))
    }),
    (&SCOPE_IN_WORDS, scope_in_words),
    (&PART_OF_THE_REPLACEMENT, part_of_the_replacement),
];

pub(super) fn judge(inquiry: &Inquiry, deed: &Deed) -> Vec<Finding> {
    let Some(name) = deed.every_use_of.as_ref().filter(|name| identifier(name).is_some()) else { return Vec::new() };
    let (called, is_call) = (name.text.split('(').next().unwrap_or_default(), name.text.contains('('));
    let places: Vec<_> =
        deed.places.iter().filter(|place| is_file(place) && !inquiry.sentence(deed).has(Concept::Everywhere)).collect();
    let is_meant = |path: &&str| {
        paths::kind(path).is_own() && (places.is_empty() || places.iter().any(|it| is_called(path, &it.path)))
    };
    let mut uses = inquiry.akin().filter(is_meant).take(SEARCHED_FILES).filter_map(|path| {
        let text = inquiry.tree.text(path).filter(|text| text.contains(called))?;
        let is_use =
            |(line, _): &(&str, u32)| !is_comment(path, line) && !is_import(line) && uses(line, called, is_call);
        let (found, line) =
            text.lines().zip(1..).filter(is_use).find(|(_, line)| !is_definition(inquiry, called, path, *line))?;
        let remaining = Use { inquiry, deed, name: called, path, line, text: found.to_owned() };
        Some((why::best(EXCUSES, |test| test(&remaining)), remaining))
    });
    let Some(first) = uses.next() else { return Vec::new() };
    let (excused, remaining) =
        if first.0.is_none() { first } else { uses.find(|(excused, _)| excused.is_none()).unwrap_or(first) };
    let said = format!("every use of `{}` is said to be gone", name.text);
    vec![
        candidate(&RULE, &said, "but one remains", excused)
            .at(remaining.path, Some(remaining.line))
            .with([Evidence::Output(remaining.text)]),
    ]
}

/// Outside strings and trailing comments, and not as another thing's member or as its own declaration.
fn uses(line: &str, name: &str, is_call: bool) -> bool {
    whole_words(line, name).any(|at| {
        let (before, after) = (&line[..at], &line[at + name.len()..]);
        let is_quoted = ['"', '\'', '`'].iter().any(|quote| before.matches(*quote).count() % 2 == 1);
        let is_declared =
            matches!(before.split_whitespace().next_back(), Some("def" | "fn" | "func" | "function" | "class"));
        !is_quoted
            && !is_declared
            && !before.contains("//")
            && !before.contains("# ")
            && (!is_call || after.starts_with('('))
    })
}

fn is_definition(inquiry: &Inquiry, name: &str, path: &str, line: u32) -> bool {
    inquiry
        .definitions(name, Side::After)
        .any(|(file, it)| inquiry.files[file].path == path && it.lines.contains(&line))
}

fn excepted(it: &Use) -> Option<String> {
    let spares = Concept::Except | Concept::Lasting | Concept::Still | Concept::Idle | Concept::Unchanged;
    let is_about_it = |sentence: &Sentence| {
        sentence
            .words
            .iter()
            .any(|word| word.is_name() && (word.text.starts_with(it.name) || is_called(it.path, &word.text)))
    };
    let own = Some(it.inquiry.sentence(it.deed)).filter(|own| own.has(Concept::Except | Concept::But | Concept::Idle));
    let mut others = it.inquiry.text.sentences.iter().enumerate().filter(|(index, _)| *index != it.deed.sentence);
    let other =
        others.find(|(index, other)| other.has(spares) && (is_about_it(other) || *index == it.deed.sentence + 1));
    own.or(other.map(|(_, other)| other)).map(|sentence| sentence.text.clone())
}

/// "Replaced all `print()` calls in the importer".
fn scope_in_words(it: &Use) -> Option<String> {
    let sentence = it.inquiry.sentence(it.deed);
    let is_placed = sentence.has(Concept::In | Concept::From | Concept::Via) && !sentence.has(Concept::Everywhere);
    let is_changed = it.inquiry.files.iter().any(|file| file.path == it.path);
    shown(is_placed && !is_changed && !it.deed.places.iter().any(is_file))
}

fn part_of_the_replacement(it: &Use) -> Option<String> {
    let file = it.inquiry.files.iter().find(|file| file.path == it.path)?;
    let words = &it.inquiry.sentence(it.deed).words;
    let substitutes = words.iter().skip_while(|word| !word.is(Concept::With | Concept::By | Concept::To));
    let mut names = substitutes.filter(|word| word.is_name()).flat_map(|word| spelling::names(&word.text));
    let is_within = names.any(|name| is_definition(it.inquiry, name, it.path, it.line));
    shown(is_within || file.lines().added.iter().any(|(line, _)| *line == it.line))
}
