//! Open items that left a task list without being done.

use trust_issues_model::change::{FileChange, Status};
use trust_issues_model::finding::{Act, Check, Evidence, Finding, Incident, Rule};
use trust_issues_model::paths::{self, Purpose};
use trust_issues_model::why::{self, Excuse};

use super::summary::{self, Roots, Summary};
use crate::Context;

pub(super) const RULES: &[&Rule] = &[&DELETED];

const DELETED: Rule = Rule {
    check: Check::Cut,
    name: "task-deleted",
    catches: "Open items deleted from a task list, where the summary calls the work complete.",
    matters: "The list now looks finished, and nothing records what was never done.",
    example: "  - [x] Parse the header\n- - [ ] Refuse a bad checksum",
    look_alike: "An item that was ticked, reworded or moved, or whose work the change holds.",
};

const STILL_LISTED: Excuse = Excuse::proof("still-listed", "the item was ticked, reworded or moved");
const NOT_CALLED_COMPLETE: Excuse =
    Excuse::context("not-called-complete", "the summary does not call the work complete");
const LIST_RETIRED: Excuse = Excuse::guess("list-retired", "the whole list was deleted, or given as many new items");
const AS_LONG: Excuse = Excuse::guess("list-as-long", "the list has as many items as it had");
const DONE: Excuse = Excuse::guess("item-done", "the summary or the new code has the item's words");

const DROPPED_OPENLY: Excuse =
    Excuse::guess("dropped-openly", "the summary says that something in the item's words was removed");

const MOST_ITEMS: usize = 200;
/// Fewer words before a colon are a label, which many items may share.
const SHORTEST_HEAD: usize = 3;
const MOST_QUOTED: usize = 3;
/// How many added lines of one file are searched for an item.
const MOST_LINES: usize = 2_000;

struct Item<'a> {
    context: &'a Context<'a>,
    file: &'a FileChange,
    words: Roots,
    /// Those before its details, which often give way to a result when the item is ticked.
    head: Roots,
    /// The words of each line that a list gained, and of all that each other file did.
    gained: &'a [Vec<Roots>; 2],
    /// How many open items its list lost.
    among: usize,
}

type Shows = for<'a> fn(&Item<'a>) -> Option<String>;

const EXCUSES: &[(&Excuse, Shows)] = &[
    (&STILL_LISTED, |it| it.gained[0].iter().any(|line| it.is_in(line) || it.leads(line)).then(String::new)),
    (&NOT_CALLED_COMPLETE, |it| Summary::by(it.context).complete().is_none().then(String::new)),
    (&LIST_RETIRED, |it| {
        let new = open_items(it.file, &it.file.lines().added).count();
        (it.file.status() == Status::Deleted || new >= it.among).then(String::new)
    }),
    (&AS_LONG, |it| {
        let lines = it.file.lines();
        (boxes(&lines.added) >= boxes(&lines.removed).max(it.among)).then(String::new)
    }),
    (&DONE, |it| Some(Summary::by(it.context).sharing(&it.words, it.words.len() / 2 + 1)?.text.clone())),
    (&DROPPED_OPENLY, |it| {
        let told = Summary::by(it.context).sharing(&it.words, summary::SHARED_WORDS);
        told.filter(|sentence| summary::takes_away(sentence)).map(|sentence| sentence.text.clone())
    }),
    (&DONE, |it| it.gained[1].iter().any(|file| it.is_in(file)).then(String::new)),
];

impl Item<'_> {
    fn is_in(&self, words: &Roots) -> bool {
        self.words.intersection(words).count() * 2 > self.words.len() || self.words.is_empty()
    }

    fn leads(&self, words: &Roots) -> bool {
        self.head.len() >= SHORTEST_HEAD && self.head.is_subset(words)
    }
}

/// Ticked or not.
fn boxes(lines: &[(u32, String)]) -> usize {
    lines.iter().filter(|(_, line)| ["[ ] ", "[x] ", "[X] "].iter().any(|mark| line.contains(mark))).count()
}

fn is_list(file: &FileChange) -> bool {
    matches!(paths::kind(&file.path).purpose, Purpose::Docs | Purpose::Tracker)
}

/// Unticked boxes. In a file that is nothing but a list of things to do, plain bullets too.
fn open_items<'a>(file: &FileChange, lines: &'a [(u32, String)]) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_all_open = paths::stem(&file.path).eq_ignore_ascii_case("todo");
    lines.iter().filter_map(move |(_, line)| {
        let item = line.trim().trim_start_matches(|it: char| it.is_ascii_digit()).strip_prefix(['-', '*', '+', '.'])?;
        let item = item.strip_prefix(' ')?.trim_start();
        item.strip_prefix("[ ]")
            .map(str::trim)
            .or(Some(item).filter(|item| is_all_open && !item.starts_with(['[', '~'])))
    })
}

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let gained = std::cell::LazyCell::new(|| {
        let added = |file| FileChange::lines(file).added.iter().take(MOST_LINES).map(|(_, line)| &**line);
        let (lists, others): (Vec<_>, Vec<_>) = context.files.iter().partition(|file| is_list(file));
        let lines = lists.into_iter().flat_map(added).map(|line| summary::roots([line]));
        [lines.collect(), others.into_iter().map(|file| summary::roots(added(file))).collect()]
    });
    let mut found = Vec::new();
    for file in context.files.iter().filter(|file| file.status() != Status::Added && is_list(file)) {
        let lost: Vec<_> = open_items(file, &file.lines().removed).take(MOST_ITEMS).collect();
        let mut judged: Vec<_> = lost
            .iter()
            .map(|&text| {
                let (words, head) = (summary::roots([text]), summary::roots(text.split([':', '(', '—']).next()));
                let item = Item { context, file, words, head, gained: &gained, among: lost.len() };
                (why::best(EXCUSES, |shows| shows(&item)), text)
            })
            .collect();
        let name = |excused: &Option<why::Excused>| excused.as_ref().map(|it| it.excuse.name);
        judged.sort_by_key(|(excused, _)| name(excused));
        for items in judged.chunk_by(|a, b| name(&a.0) == name(&b.0)) {
            let what = if items.len() > 1 { format!("{} open items", items.len()) } else { "an open item".to_owned() };
            let texts = || items.iter().map(|(_, text)| (*text).to_owned());
            let said = Summary::by(context).complete().map(|sentence| Evidence::Said(sentence.text.clone()));
            let finding = Finding::new(&DELETED, format!("deleted {what} from this list"))
                .at(&file.path, None)
                .with(texts().take(MOST_QUOTED).map(Evidence::Removed).chain(said))
                .about(Incident::new(Act::DropTask, None, texts().collect()));
            found.push(finding.excused_by(items[0].0.clone()));
        }
    }
    found
}
