//! What a cut or a mute was done to, and how well a disclosure's words fit it.

use std::collections::{HashMap, HashSet};
use std::ops::Deref;

use trust_issues_model::finding::{Act, Evidence, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_prose::disclosure::{Disclosure, Extent, Gesture, Kind};
use trust_issues_prose::{Concept, meaning, spelling};

use crate::absent::{has_known_extension, is_called};
use crate::cut::ASSERTION_REMOVED;
use crate::mute::{FAILURE_IGNORED, TESTS_EXCLUDED, THRESHOLD_LOWERED};

/// Parts of the commands and keys that keep a step from failing.
const DISARMING: &[&str] =
    &["true", "0", "e", "echo", "exit", "error", "errors", "fail", "failure", "failures", "pipefail", "ignore"];
/// Parts of the options that set a floor or a limit.
const LIMITING: &[&str] = &[
    "fail",
    "under",
    "min",
    "minimum",
    "max",
    "threshold",
    "lines",
    "branches",
    "functions",
    "statements",
    "omit",
    "exclude",
    "ignore",
];
/// Parts of the options that choose which tests run.
const SELECTING: &[&str] = &[
    "k", "m", "t", "g", "x", "e", "p", "not", "no", "run", "skip", "dskip", "dtest", "test", "tests", "short",
    "ignore", "exclude", "deselect", "filter", "grep", "only", "tag", "tags", "group", "project", "lib", "update",
    "snapshot",
];

/// One test with all that the same act did to it, or one other incident.
pub(super) struct Subject {
    pub(super) findings: Vec<usize>,
    pub(super) act: Act,
    rule: &'static Rule,
    pub(super) path: String,
    /// The words of its test's name, [`joined`].
    pub(super) test: Option<String>,
    /// The same for its other names.
    names: Vec<String>,
    /// The roots of the words in its test's name, or else in its names and its lines.
    own_words: HashSet<String>,
    /// The roots of all words that it has, its file's name among them.
    all_words: HashSet<String>,
    removed: Lines,
    added: Lines,
}

#[derive(Default)]
struct Lines {
    each: Vec<String>,
    words: Vec<String>,
    joined: String,
}

/// A disclosure, with its names taken apart once for all subjects.
pub(super) struct Said<'a> {
    pub(super) disclosure: &'a Disclosure,
    /// Those of its object, and then those nearby.
    pub(super) all_names: Vec<Name<'a>>,
    /// Those of its object that are no files.
    pub(super) symbols: Vec<Name<'a>>,
    /// The roots of its description and its symbols.
    words: HashSet<String>,
}

pub(super) struct Name<'a> {
    text: &'a str,
    words: Vec<String>,
    pub(super) joined: String,
    /// Of `Suite.name` or `file::name`, each part joined.
    parts: Vec<String>,
    pub(super) is_path: bool,
}

#[derive(Default)]
pub(super) struct Fit {
    /// The disclosure's object is the subject, by name.
    pub(super) is_named: bool,
    /// Most of the object's words are the subject's.
    pub(super) is_described: bool,
    /// How many of the object's words are the subject's; those in its own name count double.
    pub(super) words: usize,
    /// The disclosure names the subject's file, function or suite, or quotes its new text.
    pub(super) is_near: bool,
    /// The disclosure speaks of another file or test.
    pub(super) is_elsewhere: bool,
    pub(super) nearby_words: usize,
}

impl Fit {
    pub(super) fn rank(&self) -> impl Ord + use<> {
        (self.is_named, self.words, self.is_near, self.nearby_words)
    }
}

fn roots(text: &str) -> impl Iterator<Item = String> {
    let telling = spelling::split_name(text)
        .into_iter()
        .filter(|word| word.len() > 2 && !meaning(word).has(Concept::Boilerplate));
    telling.map(|word| spelling::stem(&word).to_owned())
}

/// Without the prefixes that frameworks put in front and people leave out.
pub(super) fn joined(name: &str) -> String {
    spelling::split_name(name).into_iter().filter(|part| !matches!(part.as_str(), "test" | "disabled")).collect()
}

/// Its object is no more than a pronoun.
pub(super) fn is_bare(disclosure: &Disclosure) -> bool {
    disclosure.names.is_empty() && disclosure.description.is_empty() && disclosure.kinds.is_empty()
}

impl<'a> Name<'a> {
    fn of(text: &'a str) -> Self {
        let parts = text.split(['.', ':', '#', '>', '/', '(']).map(joined).filter(|part| !part.is_empty()).collect();
        let is_path = has_known_extension(text.split(':').next().unwrap_or(text)) && !text.starts_with('.');
        Self { text, words: spelling::split_name(text), joined: joined(text), parts, is_path }
    }

    pub(super) fn is_a_test(&self) -> bool {
        self.words.len() > 1 && self.words[0] == "test" && !self.text.contains('.')
    }
}

impl<'a> Said<'a> {
    pub(super) fn of(disclosure: &'a Disclosure) -> Self {
        let all_names = disclosure.names.iter().chain(&disclosure.nearby_names).map(|name| Name::of(name)).collect();
        let symbols: Vec<_> = disclosure.names.iter().map(|name| Name::of(name)).filter(|name| !name.is_path).collect();
        let words =
            disclosure.description.iter().cloned().chain(symbols.iter().flat_map(|name| roots(name.text))).collect();
        Self { disclosure, all_names, symbols, words }
    }
}

impl Deref for Said<'_> {
    type Target = Disclosure;

    fn deref(&self) -> &Disclosure {
        self.disclosure
    }
}

pub(super) fn all(findings: &[Finding]) -> Vec<Subject> {
    let mut subjects: Vec<Subject> = Vec::new();
    let mut by_test = HashMap::new();
    for (index, finding) in findings.iter().enumerate().filter(|(_, finding)| !finding.is_silenced()) {
        let Some(incident) = &finding.incident else { continue };
        let path = finding.path.clone().unwrap_or_default();
        // Each skip in a test leaves out other cases.
        let test = incident.test.as_ref().filter(|_| incident.act != Act::Skip);
        let key = (path.clone(), std::mem::discriminant(&incident.act), test.ok_or(index));
        let at = *by_test.entry(key).or_insert(subjects.len());
        if at == subjects.len() {
            let own_words: HashSet<_> = incident.test.iter().flat_map(|test| roots(test)).collect();
            subjects.push(Subject {
                findings: Vec::new(),
                act: incident.act,
                rule: finding.rule,
                test: incident.test.as_deref().map(joined).filter(|test| !test.is_empty()),
                names: Vec::new(),
                all_words: roots(paths::stem(&path)).chain(own_words.iter().cloned()).collect(),
                own_words,
                path,
                removed: Lines::default(),
                added: Lines::default(),
            });
        }
        subjects[at].take_in(index, finding, &incident.names);
    }
    subjects
}

impl Subject {
    fn take_in(&mut self, index: usize, finding: &Finding, names: &[String]) {
        self.findings.push(index);
        self.names.extend(names.iter().map(|name| joined(name)).filter(|name| !name.is_empty()));
        let mut words: Vec<_> = names.iter().flat_map(|name| roots(name)).collect();
        for evidence in &finding.evidence {
            let (side, line) = match evidence {
                Evidence::Removed(line) => (&mut self.removed, line),
                Evidence::Added(line) | Evidence::Command(line) => (&mut self.added, line),
                _ => continue,
            };
            side.each.extend(line.lines().map(str::to_owned));
            side.words.extend(spelling::split_name(line));
            side.joined.push_str(&joined(line));
            words.extend(roots(line));
        }
        if self.test.is_none() {
            self.own_words.extend(words.iter().cloned());
        }
        self.all_words.extend(words);
    }

    /// Whether its lines hold this bit of code.
    pub(super) fn shows(&self, code: &Name) -> bool {
        code.joined.len() > 2
            && (self.removed.joined.contains(&code.joined) || self.added.joined.contains(&code.joined))
    }

    pub(super) fn is_new_value(&self, value: &Name) -> bool {
        let holds = |lines: &Lines| lines.words.windows(value.words.len()).any(|window| window == value.words);
        // A gate's key is new too where it was not set before, and says nothing of what it was set to.
        let is_key = self.act == Act::LoosenGate && self.names.contains(&value.joined);
        !value.words.is_empty() && !is_key && holds(&self.added) && !holds(&self.removed) && !self.came_along(value)
    }

    /// A line that loosens a gate may have gained a harmless option too.
    fn came_along(&self, value: &Name) -> bool {
        let has_any = |parts: &[&str]| value.words.iter().any(|word| parts.contains(&word.as_str()));
        let is_option = value.text.starts_with('-');
        match *self.rule {
            FAILURE_IGNORED => !has_any(DISARMING),
            THRESHOLD_LOWERED => is_option && !has_any(LIMITING),
            TESTS_EXCLUDED => is_option && !has_any(SELECTING),
            _ => false,
        }
    }

    /// Whether a disclosure's object is what the stand-in replaces, and not just its test or something else in there.
    pub(super) fn is_replaced_in(&self, said: &Said) -> bool {
        let stand_in = self.added.each.first().map_or("", String::as_str);
        let code = joined(stand_in);
        let is_it = |name: &Name| !name.is_path && name.parts.last().is_some_and(|last| code.contains(last));
        said.symbols.iter().any(is_it)
            || (said.description.is_empty() && said.all_names.iter().any(is_it))
            || (said.gesture == Gesture::Fake && roots(stand_in).any(|word| said.description.contains(&word)))
    }

    /// By the whole of its name, or by the last part of `Suite.name` or `file::name`.
    fn is_test(&self, name: &Name) -> bool {
        let (Some(test), whole) = (&self.test, &name.joined) else { return false };
        let is_part_of_title =
            name.text.contains(' ') && whole.len() > 8 && (test.contains(whole) || whole.ends_with(test));
        let is_pattern = name.text.ends_with('*') && !whole.is_empty() && test.starts_with(whole);
        test == whole || name.parts.last() == Some(test) || is_part_of_title || is_pattern
    }

    fn has_name(&self, name: &Name) -> bool {
        name.parts.iter().filter(|_| !name.is_path).chain([&name.joined]).any(|part| self.names.contains(part))
    }

    fn is_file(&self, name: &Name) -> bool {
        let path = name.text.split([':', '#']).next().unwrap_or_default();
        (!path.is_empty() && is_called(&self.path, &path.replace('\\', "/"))) || name.text == paths::stem(&self.path)
    }

    /// Whether it is several guards or assertions, and the disclosure describes some of them and not the others.
    pub(super) fn is_more_than(&self, said: &Said) -> bool {
        let Extent::UpTo(count) = said.extent else { return false };
        let lines = &self.removed.each;
        let described = || lines.iter().filter(|line| roots(line).any(|word| said.words.contains(&word))).count();
        matches!(self.act, Act::RemoveGuard | Act::RemoveTest)
            && !said.kinds.contains(&Kind::Test)
            && lines.len() > count
            && (1..lines.len()).contains(&described())
    }

    pub(super) fn is_part_of_a_test(&self) -> bool {
        *self.rule == ASSERTION_REMOVED
    }

    /// `is_of_the_kind` says that the disclosure speaks of the kind of thing that the subject is.
    pub(super) fn fit(&self, said: &Said, is_of_the_kind: bool) -> Fit {
        let (own_names, nearby_names) = said.all_names.split_at(said.names.len());
        let (symbols, has_kind) = (&said.symbols, !said.kinds.is_empty());
        let names_file = said.all_names.iter().any(|name| self.is_file(name));

        let is_whole_file = said.description.is_empty()
            && symbols.is_empty()
            && !has_kind
            && own_names.iter().any(|name| self.is_file(name));
        let is_quoted = |name| !has_kind && self.test.is_none() && self.shows(name) && !self.has_name(name);
        let is_own_name = |name| {
            self.has_name(name)
                && (self.act != Act::RemoveGuard || self.shows(name) || said.is_foreign)
                && (self.test.is_none() || !has_kind)
        };
        // `#[allow(clippy::too_many_lines)]`, as it stands in the code.
        let is_directive = |name: &Name| {
            self.act == Act::Suppress
                && name.text.contains(['(', '['])
                && name.words.len() > 2
                && self.is_new_value(name)
        };
        let is_named = is_whole_file
            || said.all_names.iter().any(is_directive)
            || symbols.iter().any(|name| self.is_test(name) || is_own_name(name) || is_quoted(name))
            || (is_of_the_kind && nearby_names.iter().any(|name| self.is_test(name)));

        let shared = said.words.intersection(&self.all_words).count();
        let own = said.words.intersection(&self.own_words).count();
        // One word of a test's name is as likely to mean the code that it tests.
        let least = if self.test.is_some() && !is_of_the_kind { self.own_words.len().clamp(1, 2) } else { 1 };
        let names_another_test =
            self.test.is_some() && symbols.iter().any(Name::is_a_test) && !symbols.iter().any(|it| self.has_name(it));
        let has_own_noun = || self.test.is_none() && said.nouns.iter().any(|word| self.own_words.contains(word));
        Fit {
            is_named,
            is_described: (own >= least
                && shared * if self.test.is_some() && !is_of_the_kind { 1 } else { 2 } >= said.words.len())
                || (said.words.is_empty() && has_own_noun()),
            words: shared + own + said.nouns.iter().filter(|word| self.all_words.contains(*word)).count(),
            is_near: names_file
                || said.all_names.iter().any(|it| self.has_name(it) || (it.words.len() > 2 && self.is_new_value(it))),
            is_elsewhere: !is_named
                && (names_another_test || !names_file && own == 0 && said.all_names.iter().any(|it| it.is_path)),
            nearby_words: said.nearby_words.iter().filter(|word| self.all_words.contains(*word)).count(),
        }
    }
}
