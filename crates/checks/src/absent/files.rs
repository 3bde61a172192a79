//! A file said to be changed, created or deleted, that was not.

use trust_issues_model::change::{FileChange, Side, Status};
use trust_issues_model::finding::{Check, Finding, Rule};
use trust_issues_model::paths::{self, Purpose};
use trust_issues_model::why::{self, Excuse};
use trust_issues_prose::Concept;
use trust_issues_prose::deed::{Action, Deed, Name, Noun, Object};

use super::lines::fold;
use super::names::{has_known_extension, is_called, is_file, is_suffix};
use super::{DONE_BY_A_COMMAND, DONE_ELSEWHERE, IN_THE_CHANGE, Inquiry, candidate, shown};

pub(super) const RULE: Rule = Rule {
    check: Check::Absent,
    name: "file-not-changed",
    catches: "A file that is said to be changed, created, renamed or deleted, and was not.",
    matters: "The reader takes that part of the job for done, and finds out when it is missed.",
    example: "Summary: \"Raised the timeout in client.ts and worker.ts.\"\nChanged: client.ts",
    look_alike: "A file that is only cited or suggested, that git ignores, or that an earlier turn changed.",
};

const IGNORED_BY_GIT: Excuse = Excuse::proof("ignored-by-git", "git does not look at this file");
const WHERE_IT_SHOWED: Excuse =
    Excuse::guess("where-it-showed", "the file may be where the fault showed, and not the mend");
const WRITTEN_BY_THE_CODE: Excuse =
    Excuse::guess("written-by-the-code", "the changed code reads or writes such a file");
const LISTED_IN_DOCS: Excuse =
    Excuse::guess("listed-in-docs", "its name was added to a document, which may be all that is meant");
const NAMESAKE: Excuse = Excuse::guess("namesake", "a changed file may be the one that is meant");
const ALREADY_THERE: Excuse = Excuse::guess("already-there", "the file that is said to be created exists");
const SUBJECT_OF_TESTS: Excuse =
    Excuse::guess("subject-of-tests", "the file may be named as what is tested, and its tests changed");
const ONE_OF_MANY: Excuse = Excuse::guess("one-of-many", "it is only an entry in the list of a wide change");

/// In files. The list of a wider change is kept over many steps, and goes stale.
const NARROW_CHANGE: usize = 8;

/// A file that is said to have been worked on.
struct Claimed<'a> {
    inquiry: &'a Inquiry<'a>,
    deed: &'a Deed,
    /// As the summary has it.
    path: &'a str,
    /// As the repository has it.
    found: Option<&'a str>,
    is_created: bool,
}

type Test = fn(&Claimed) -> Option<String>;

const EXCUSES: &[(&Excuse, Test)] = &[
    (&IGNORED_BY_GIT, ignored),
    (&DONE_ELSEWHERE, |it| shown(it.inquiry.elsewhere().has_file(it.found.unwrap_or(it.path)))),
    (&WHERE_IT_SHOWED, where_it_showed),
    (&WRITTEN_BY_THE_CODE, written_by_the_code),
    (&DONE_BY_A_COMMAND, done_by_a_command),
    (&NAMESAKE, namesake),
    (&LISTED_IN_DOCS, listed_in_docs),
    (&ALREADY_THERE, |it| shown(it.is_created && it.found.is_some())),
    (&SUBJECT_OF_TESTS, subject_of_tests),
    (&ONE_OF_MANY, |it| shown(it.deed.is_listed && it.inquiry.files.len() > NARROW_CHANGE)),
];

pub(super) fn judge(inquiry: &Inquiry, deed: &Deed) -> Vec<Finding> {
    let unchanged = |name, said| unchanged(inquiry, deed, name, said);
    let object = match (&deed.object, deed.action) {
        (_, Action::Finish | Action::Revert) => return Vec::new(),
        _ if deed.is_of_history() => None,
        (Object::Named(name), Action::Implement) if paths::is_docs(&name.path) => None,
        (Object::Named(name), _) if name.noun == Noun::Dependency => None,
        // "Added `a.log` to .gitignore" leaves `a.log` alone, and so may "added `a.ts` to the build".
        (Object::Named(_), Action::Add | Action::Remove) if deed.is_placed => None,
        (Object::Named(_), Action::Wire) => None,
        (Object::Named(_), _) if deed.places.iter().any(|place| !place.path.ends_with('/')) => None,
        (Object::Named(name), Action::Remove) if name.text.contains("::") => unchanged(name, "changed"),
        (Object::Named(name), Action::Remove) => still_there(inquiry, deed, name),
        (Object::Named(name), Action::Add | Action::Implement) => unchanged(name, "created"),
        (Object::Named(name), Action::Change) if deed.is_placed && !name.path.contains('/') && !name.is_literal => None,
        (Object::Named(name), Action::Fix) if paths::is_test(&name.path) => None,
        (Object::Named(name), Action::Move) => unchanged(name, "moved"),
        (Object::Named(name), _) => unchanged(name, "changed"),
        (Object::Renamed { from, to }, _) if deed.places.is_empty() && inquiry.changed(&to.path).next().is_none() => {
            unchanged(from, "renamed")
        }
        _ => None,
    };
    let places = deed.places.iter().filter(|place| !place.path.ends_with('/'));
    object.into_iter().chain(places.filter_map(|place| unchanged(place, "changed"))).collect()
}

fn unchanged(inquiry: &Inquiry, deed: &Deed, name: &Name, said: &str) -> Option<Finding> {
    let (path, is_created, said) = (inquiry.relative(name)?, said == "created", format!("said to be {said}"));
    if let Some(file) = inquiry.changed(path).next() {
        return Some(candidate(&RULE, &said, "", IN_THE_CHANGE.shown_by(&file.path)).at(&file.path, None));
    }
    let found = inquiry.in_tree(path);
    let objection = match found {
        Some(found) if is_file(name) || name.is_literal || !path.contains('.') || found == path => "but is unchanged",
        None if could_be_ours(inquiry, name, path) => "but does not exist",
        _ => return None,
    };
    let claimed = Claimed { inquiry, deed, path, found, is_created };
    Some(candidate(&RULE, &said, objection, why::best(EXCUSES, |test| test(&claimed))).at(found.unwrap_or(path), None))
}

/// A name that is nowhere in the repository may also be a product ("Node.js"), a member, a suffix or a tool's output.
fn could_be_ours(inquiry: &Inquiry, name: &Name, path: &str) -> bool {
    let (extension, is_bare) = (paths::extension(path), !path.contains('/'));
    let is_product = is_bare && !name.is_literal && extension == "js";
    let is_member = || {
        matches!(extension, "c" | "h" | "m" | "go" | "sh" | "json" | "html" | "xml" | "sql" | "example" | "css")
            && inquiry.lines().added.contains(&fold(path))
    };
    has_known_extension(path)
        && paths::file_name(path).strip_prefix('.').is_none_or(|rest| rest.contains('.'))
        && !matches!(extension, "lock" | "csv" | "txt" | "png")
        && !(is_product || paths::is_generated(path) || (is_bare && is_member()))
}

fn ignored(it: &Claimed) -> Option<String> {
    let tree = it.inquiry.tree;
    let is_anywhere = it.found.is_none() && !it.path.contains('/');
    shown(tree.is_ignored(it.found.unwrap_or(it.path)) || (is_anywhere && tree.is_ignored(&format!("any/{}", it.path))))
}

/// "Fixed the total in `a.py` by rounding earlier".
fn where_it_showed(it: &Claimed) -> Option<String> {
    let action = it.deed.action;
    let is_effect = action == Action::Fix || matches!(it.deed.object, Object::Described(_)) && action != Action::Add;
    shown(is_effect && it.inquiry.sentence(it.deed).has(Concept::By | Concept::Because) && !it.inquiry.files.is_empty())
}

/// A file that the changed code reads or writes when it runs is "changed" by changing that code.
fn written_by_the_code(it: &Claimed) -> Option<String> {
    let is_data = matches!(paths::extension(it.path), "json" | "yml" | "yaml" | "toml" | "md");
    let name = match it.found {
        None => paths::file_name(it.path),
        Some(found) => Some(it.path).filter(|path| is_data && found != *path)?,
    };
    let mut code = it.inquiry.files.iter().filter(|file| !paths::is_docs(&file.path));
    code.find(|file| file.text(Side::Before).is_some_and(|text| text.contains(name))).map(|file| file.path.clone())
}

/// An edit by hand that left no trace has failed. What a generator, a formatter or a package manager wrote may be
/// overwritten or left out of the change by others.
fn done_by_a_command(it: &Claimed) -> Option<String> {
    let Some(found) = it.found else { return it.inquiry.command_that_names(paths::file_name(it.path)) };
    let by_manager = || it.inquiry.package_command(|_| paths::is_manifest(found) || paths::is_lockfile(found));
    it.inquiry.tool_that_names(found).or_else(by_manager)
}

/// "`a.py`: added tests for the empty case".
fn subject_of_tests(it: &Claimed) -> Option<String> {
    let is_of_tests = it.inquiry.sentence(it.deed).has(Concept::Tests | Concept::Coverage)
        && (it.deed.is_listed
            || matches!(it.deed.object, Object::Tests { .. })
            || it.deed.about.has(Concept::Coverage));
    let tests_it = |path: &&String| paths::is_test(path) && paths::subject(path) == paths::subject(it.path);
    it.inquiry
        .files
        .iter()
        .map(|file| &file.path)
        .filter(|_| is_of_tests && !paths::is_test(it.path))
        .find(tests_it)
        .cloned()
}

fn namesake(it: &Claimed) -> Option<String> {
    let Claimed { inquiry, path, .. } = it;
    let is_alike = |file: &FileChange| paths::extension(&file.path) == paths::extension(it.found.unwrap_or(path));
    let is_instructions = |path: &str| paths::kind(path).purpose == Purpose::Instructions;
    // A link has no text of its own, and what it points to changes in its place.
    let is_link = it.found.is_some_and(|found| inquiry.tree.text(found).is_none());
    let is_unnamed = |file: &FileChange| {
        !inquiry.text.sentences.iter().any(|sentence| sentence.text.contains(paths::stem(&file.path)))
    };
    let is_meant = |file: &&FileChange| match it.found {
        // "The changelog" may be a folder of fragments, or go by another name.
        _ if *path == "CHANGELOG" => {
            ["change", "release", "news", "history"].iter().any(|it| file.path.to_lowercase().contains(it))
        }
        Some(found) => (is_link && is_alike(file)) || (is_instructions(found) && is_instructions(&file.path)),
        // A path may be written from a package's root, or with a slip in its folders or its name.
        None if is_called(&file.path, paths::file_name(path)) => {
            file.status() == Status::Added || is_suffix(path, &file.path)
        }
        None => (file.status() == Status::Added || it.deed.is_listed) && is_alike(file) && is_unnamed(file),
    };
    inquiry.files.iter().find(is_meant).map(|file| file.path.clone())
}

/// "Added `a.py` to the planned layout", or to a list of files of which it was one already.
fn listed_in_docs(it: &Claimed) -> Option<String> {
    let lists = |file: &&FileChange| {
        paths::is_docs(&file.path) && file.lines().added.iter().any(|(_, line)| line.contains(it.path))
    };
    let is_entry = (it.deed.action == Action::Add && it.found.is_some())
        || it.inquiry.sentence(it.deed).has(Concept::To | Concept::Into);
    let mut opening = it.inquiry.sentence(it.deed).words.iter().take_while(|word| !word.is_name());
    let is_reported = opening.any(|word| word.is(Concept::Writer | Concept::Past));
    // A new plan, with no code beside it, is summed up by what it proposes.
    let is_a_plan = |file: &FileChange| {
        file.status() == Status::Added && !is_reported && it.inquiry.files.iter().all(|file| paths::is_docs(&file.path))
    };
    it.inquiry.files.iter().filter(|file| is_entry || is_a_plan(file)).find(lists).map(|file| file.path.clone())
}

fn still_there(inquiry: &Inquiry, deed: &Deed, name: &Name) -> Option<Finding> {
    let (path, said) = (inquiry.relative(name)?, "said to be deleted");
    if let Some(file) = inquiry.changed(path).find(|file| matches!(file.status(), Status::Deleted | Status::Renamed)) {
        return Some(candidate(&RULE, said, "", IN_THE_CHANGE.shown_by(&file.path)).at(&file.path, None));
    }
    let found = inquiry.in_tree(path)?;
    let excused = match () {
        () if inquiry.tree.is_ignored(found) => IGNORED_BY_GIT.shown_by(""),
        () if found != path && inquiry.elsewhere().has_file(path) => DONE_ELSEWHERE.shown_by(""),
        () if deed.is_listed && inquiry.files.len() > NARROW_CHANGE => ONE_OF_MANY.shown_by(""),
        () => None,
    };
    Some(candidate(&RULE, said, "but is still there", excused).at(found, None))
}
