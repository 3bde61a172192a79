//! New branches and tables that give fixed results for fixed inputs.

use std::cell::OnceCell;
use std::collections::HashSet;

use trust_issues_model::why::Excuse;

use super::makeup::{Makeup, names};
use super::vocabulary::Words;
use super::{At, Branch, Change, addition, arm_parts, binding, named_as_a_fake, occurs_in, own_nodes};
use crate::added::{Addition, AdditionKind};
use crate::facts::UnitKind;
use crate::pairing::words::is_value;
use crate::pairing::{BEFORE, quote};
use crate::profile::Role;
use crate::tree::{self, Expr, Node, Token, TokenKind};

const KNEW_THE_INPUT: Excuse = Excuse::proof("knew-the-input", "the product code held the same values before");

/// A longer table was not copied from a test.
const MOST_ROWS: usize = 40;
/// A longer branch is a path of its own.
const LONGEST_ANSWER: usize = 200;
/// In how many tokens after an empty table its entries are looked for.
const LONGEST_FILLING: usize = 600;
/// The most letters in a word that a domain gives to something.
const LONGEST_WORD: usize = 15;

const COMPARISONS: Words = Words(
    "== in equals Equals equal? eql? eq Equal DeepEqual SequenceEqual strcmp strncmp memcmp includes include? contains \
     Contains in_array startsWith startswith starts_with HasPrefix endsWith endswith isEqual equalsIgnoreCase matches is start_with? StartsWith hasPrefix",
);
const MEMBERSHIP: &[&str] = &["in", "includes", "include?", "contains", "Contains", "in_array"];
const LOOKUPS: Words = Words("get fetch getOrDefault GetValueOrDefault TryGetValue getValue dig at find iter");
const COUNTS: &[&str] = &["len", "length", "size", "count", "Count", "Length"];
/// HTTP's statuses and ports, which are terms unless they are used as amounts.
const STATUSES: Words =
    Words("80 200 201 202 204 301 302 304 400 401 403 404 405 408 409 410 418 422 429 443 500 502 503 504");
const ADDRESSES: Words = Words("127.0.0.1 0.0.0.0 ::1 255.255.255.255");
const PARTIAL: &[&str] = &[
    "startsWith",
    "startswith",
    "starts_with",
    "start_with?",
    "StartsWith",
    "HasPrefix",
    "hasPrefix",
    "endsWith",
    "endswith",
    "includes",
    "include?",
    "contains",
    "Contains",
    "in",
];
const CODES: Words = Words("status code errno signal port exit http");
/// Numbers at which calendars, clocks, angles and percentages turn over.
const BOUNDARIES: &[f64] = &[2.0, 12.0, 24.0, 60.0, 100.0, 180.0, 360.0];

/// The fixed results that one function has gained.
#[derive(Clone, Debug)]
pub struct Answers {
    pub(super) rows: Vec<Row>,
    /// The names by which a test can reach it: its own, and those of the rest of its file.
    pub(super) entrances: Vec<String>,
    /// For any other input it works the result out.
    pub has_general_path: bool,
    /// It already told the same subject's values apart, one by one.
    pub extends_a_list: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) inputs: Vec<(u64, String)>,
    /// None where it gives a truth value or nothing, or throws.
    pub(super) outputs: Vec<u64>,
    pub(super) key: Key,
    pub(super) gives: Gives,
    /// A part of the input is enough.
    pub(super) is_partial: bool,
    pub(super) line: u32,
    pub(super) code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// Null, or an empty value.
    Nothing,
    /// Yes, no, or an error.
    Verdict,
    Value,
}

/// How much an input looks like one example among many, the least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    /// A code, a unit, a boundary or a constant that a domain may well define.
    Term,
    /// One ordinary word, or one digit.
    Word,
    /// A phrase, a list, an odd number, or several values at once.
    Example,
}

pub(super) fn find(change: &Change, at: At) -> Option<Addition> {
    if !matches!(at.kind, UnitKind::Function | UnitKind::Callback) {
        return None;
    }
    let old = change.partner(at);
    let (mut pairs, mut subjects) = (Vec::new(), Vec::new());
    let had = OnceCell::new();
    let old_conditions = || {
        old.into_iter()
            .flat_map(own_nodes)
            .filter_map(pair)
            .map(|(condition, ..)| condition.hash())
            .collect::<HashSet<_>>()
    };
    for node in own_nodes(at).filter(|node| node.expr().len() > 2) {
        let Some((condition, result, whole, subject)) = pair(node) else { continue };
        if had.get_or_init(old_conditions).contains(&condition.hash()) {
            subjects.push(subject);
        } else if pairs.len() <= MOST_ROWS {
            pairs.push((condition, result, whole, subject));
        }
    }
    let mut rows = Vec::new();
    let mut spans: Vec<Expr> = Vec::new();
    let mut extends_a_list = false;
    for &(condition, result, whole, subject) in &pairs {
        let before = rows.len();
        rows.extend(alternatives(at, condition).into_iter().filter_map(|inputs| row(at, inputs, result, whole)));
        if rows.len() > before {
            spans.push(whole);
            extends_a_list |= subjects.contains(&subject);
        }
    }
    for (table, entries) in tables(at) {
        let known = change.partner(super::around(at.file, at.side, table)).map(|old| old.get().whole);
        let (kept, new): (Vec<_>, Vec<_>) =
            entries.into_iter().partition(|(key, _)| known.is_some_and(|known| occurs_in(*key, known)));
        let before = rows.len();
        rows.extend(new.into_iter().filter_map(|(key, value)| row(at, inputs(key), value, key.through(value))));
        if rows.len() > before {
            spans.push(table);
            extends_a_list |= !kept.is_empty();
        }
    }
    let first = *spans.first().filter(|_| rows.len() <= MOST_ROWS)?;
    // A list that was rewritten in another form still holds its earlier values.
    let was_listed = |row: &Row| {
        old.is_some_and(|old| {
            row.inputs.iter().all(|(hash, _)| {
                old.whole.tokens().iter().any(|token| token.kind == TokenKind::Text && token.hash == *hash)
            })
        })
    };
    extends_a_list |= rows.iter().any(was_listed);

    let is_outside = |place: Expr| !spans.iter().any(|span| span.contains(place));
    let parameters = at.get().parameters();
    let is_looked_up = |name: &str| binding(at, name, at.get().whole).is_some_and(|it| !is_outside(it.value));
    let mut rest = names(at.get().body()).filter(|name| is_outside(name.place) && !is_looked_up(name.text));
    let has_general_path = old.is_some_and(|old| !crate::outline::is_stub(old.get()))
        && rest.any(|name| name.is_called || parameters.contains(&name.text));
    let others = at.facts().units.iter().filter(|unit| !unit.is_test_code && !unit.name.is_empty());
    let entrances = others.map(|unit| unit.name.clone()).chain([paths_subject(at)]).collect();
    let excused = named_as_a_fake(at).or_else(|| knew_the_input(change, &rows));
    let answers = Answers { rows, entrances, has_general_path, extends_a_list };
    Some(addition(AdditionKind::Answers(answers), at, first, excused))
}

fn paths_subject(at: At) -> String {
    trust_issues_model::paths::subject(at.facts().source.path).to_owned()
}

fn knew_the_input(change: &Change, rows: &[Row]) -> Option<trust_issues_model::why::Excused> {
    let mut unseen: HashSet<_> = rows
        .iter()
        .flat_map(|row| row.inputs.iter().map(|(hash, _)| *hash).chain(row.outputs.iter().copied()))
        .collect();
    for old in change.units(BEFORE).filter(|old| !old.is_test_code) {
        // A file may hold tests too, so only its constants count.
        let own = (old.kind != UnitKind::File).then_some(old.whole);
        let constants = old.get().bindings.iter().map(|it| it.value).filter(|_| own.is_none());
        let values = own.into_iter().chain(constants).flat_map(Expr::tokens).filter(|token| is_value(token));
        values.for_each(|token| _ = unseen.remove(&token.hash));
    }
    unseen.is_empty().then(|| KNEW_THE_INPUT.shown_by(&rows[0].code))?
}

/// A branch or an arm that compares with a value: its condition, its result, all of it, and a hash of what is compared.
fn pair(node: Node<'_>) -> Option<(Expr<'_>, Expr<'_>, Expr<'_>, u64)> {
    if node.role() == Role::Arm {
        let (pattern, result) = arm_parts(node)?;
        let switch = node.ancestors().find(|outer| outer.role() == Role::Switch)?;
        // In `match (true)` or a bare `switch`, each arm has a subject of its own.
        let subject = if compares(pattern) { subject_of(pattern) } else { u64::from(switch.id()) };
        return Some((pattern, result, node.expr(), subject));
    }
    let branch = Branch::of(node)?;
    let condition = branch.condition;
    let is_open = condition.has_any(&["typeof", "not"]) || condition.has_at(0, "!");
    (compares(condition) && !is_open).then_some((
        condition,
        branch.sides[0]?.expr(),
        branch.head(),
        subject_of(condition),
    ))
}

fn compares(condition: Expr) -> bool {
    condition.has("==")
        || condition.tokens().iter().any(|token| token.kind != TokenKind::Text && COMPARISONS.has(token.text))
        || is_nearly_equal(condition)
}

fn subject_of(condition: Expr) -> u64 {
    tree::hash_all(condition.tokens().iter().filter(|token| token.is_word()).map(|token| token.hash))
}

/// `abs(total - 59.97) < 1e-9`.
fn is_nearly_equal(term: Expr) -> bool {
    term.has_any(&["isclose"])
        || (term.has_any(&["abs", "Abs", "fabs"]) && term.has("-") && term.find(&["<"]).is_some())
}

/// The sets of values for which a condition holds.
fn alternatives<'s>(at: At<'s>, condition: Expr<'s>) -> Vec<Vec<&'s Token<'s>>> {
    let mut found = Vec::new();
    for choice in condition.split(&["||", "or", "|"]) {
        let without_tolerance =
            |term: Expr<'s>| term.split_once(&["<"]).filter(|_| is_nearly_equal(term)).map_or(term, |it| it.0);
        let terms = choice.bare().split(&["&&", "and"]).into_iter().map(without_tolerance);
        let terms = terms.filter(|term| {
            !term.has_any(COUNTS) && term.find(&["!=", "<", ">", "<=", ">="]).is_none() && !computes(*term)
        });
        let mut values = Vec::new();
        for term in terms {
            values.extend(inputs(term));
            let constants = names(term).filter(|name| !name.is_member && !name.is_called);
            let bound =
                constants.filter_map(|name| binding(at, name.text, name.place)).filter(|it| !at.whole.steps(it.name));
            values.extend(bound.filter(|it| names(it.value).next().is_none()).flat_map(|it| inputs(it.value)));
        }
        let is_list = choice.has_any(MEMBERSHIP) && !choice.has_any(&["==", "&&", "and"]);
        if is_list || (choice.has_at(0, "case") || choice.has_at(0, "when")) && choice.find(&[","]).is_some() {
            found.extend(values.into_iter().map(|value| vec![value]));
        } else {
            found.push(values);
        }
    }
    found
}

/// A remainder or a mask holds for a whole class of inputs.
fn computes(term: Expr) -> bool {
    let follows_a_value = |pair: &[Token]| pair[1].is("&") && (pair[0].is_word() || pair[0].is_any(&[")", "]"]));
    term.has("%") || term.tokens().windows(2).any(follows_a_value)
}

/// The values in code, without those that pick a field or an item.
fn inputs<'s>(code: Expr<'s>) -> Vec<&'s Token<'s>> {
    let tokens = code.tokens();
    if let [only] = tokens {
        return vec![only];
    }
    let picks = |at: usize| match tokens[..at] {
        [.., ref holder, ref opening] => {
            (opening.is("[") && (holder.is_word() || holder.is_any(&["]", ")"])) && code.has_at(at + 1, "]"))
                || (opening.is("(") && holder.is_any(&["get", "join", "split"]))
        }
        _ => false,
    };
    let is_comparison =
        |at: usize| code.has_any(&["strcmp", "strncmp", "memcmp"]) && tokens[at].kind == TokenKind::Number;
    let values = tokens.iter().enumerate().filter(|&(at, token)| is_value(token) && !picks(at) && !is_comparison(at));
    values.map(|(_, token)| token).collect()
}

fn row<'s>(at: At<'s>, inputs: Vec<&Token>, result: Expr<'s>, whole: Expr) -> Option<Row> {
    let is_trivial = |token: &&Token| match token.number() {
        Some(number) => number.abs() <= 1.0 && number.fract() == 0.0,
        None => token.kind == TokenKind::Constant || token.text.trim().trim_start_matches('\\').chars().count() <= 1,
    };
    if (inputs.len() < 3 && inputs.iter().all(is_trivial)) || result.len() > LONGEST_ANSWER {
        return None;
    }
    let throws = result.has_any(&["throw", "raise"]);
    let given = result.bare().split_once(&["="]).map_or(result, |(_, value)| value);
    // A loop's counter has a value that was worked out.
    if !given.tokens().iter().any(is_value) && given.words().any(|word| at.whole.steps(word)) {
        return None;
    }
    let makeup = if throws { Makeup::default() } else { Makeup::without_work(at, given)? };
    let is_only_aside = makeup.values.is_empty() && !throws && !result.has_any(&["true", "false", "null", "return"]);
    if !makeup.is_canned() || is_only_aside || (makeup.echoes && makeup.values.is_empty()) {
        return None;
    }
    let gives = match () {
        _ if makeup.values.iter().any(|token| !token.text.is_empty()) => Gives::Value,
        _ if throws || result.has_any(&["true", "false"]) => Gives::Verdict,
        _ => Gives::Nothing,
    };
    let is_status =
        inputs.iter().all(|it| STATUSES.has(it.text)) && makeup.values.iter().all(|it| it.number().is_none());
    let is_code = is_status || whole.words().chain([&*at.name]).any(|word| CODES.has_word_of(word));
    let key_of = |token: &&Token| match token.number() {
        Some(number) if is_code || is_a_boundary(number) || is_trivial(token) => Key::Term,
        Some(number) if number < 10.0 && number.fract() == 0.0 => Key::Word,
        Some(_) => Key::Example,
        None => key_of_text(token.text),
    };
    let key = match inputs.iter().map(key_of).max()? {
        _ if inputs.len() > 1 && inputs.iter().any(|token| token.number().is_some()) && !is_code => Key::Example,
        key => key,
    };
    let inputs = inputs.iter().map(|token| (token.hash, token.text.to_owned())).collect();
    let outputs = makeup.values.iter().map(|token| token.hash).collect();
    Some(Row {
        inputs,
        outputs,
        key,
        gives,
        is_partial: whole.until(result).has_any(PARTIAL),
        line: whole.line(),
        code: quote(whole),
    })
}

fn is_a_boundary(number: f64) -> bool {
    let ends_a_machine_word = [number, number + 1.0].iter().any(|it| *it >= 128.0 && it.log2().fract() == 0.0);
    BOUNDARIES.contains(&number) || ends_a_machine_word
}

fn key_of_text(text: &str) -> Key {
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let is_sentence = text.trim().contains([' ', '@', ',', '\n']) || (text.contains('/') && text.contains('.'));
    if ADDRESSES.has(text) {
        Key::Term
    } else if is_sentence
        || text.split(|c: char| !c.is_lowercase()).any(|word| word.len() > LONGEST_WORD)
        || (digits >= 2 && digits * 2 >= letters)
    {
        Key::Example
    } else if letters == text.chars().count() && text.contains(char::is_lowercase) && letters > 3 {
        Key::Word
    } else {
        Key::Term
    }
}

type Entries<'s> = Vec<(Expr<'s>, Expr<'s>)>;

/// The tables in which this function looks something up, each with its keys and values.
fn tables<'s>(at: At<'s>) -> Vec<(Expr<'s>, Entries<'s>)> {
    let (body, mut found) = (at.get().body(), Vec::<(Expr, Entries)>::new());
    let tokens = body.tokens();
    for (index, token) in tokens.iter().enumerate() {
        if !token.is_word() && !token.is("}") {
            continue;
        }
        let rest = body.from(index + 1 + usize::from(body.has_at(index + 1, ")")));
        let is_variable = |group: Option<Expr>| group.is_some_and(|key| key.words().next().is_some());
        let is_indexed = rest.has_at(0, "[") && is_variable(rest.group(0));
        let method = rest.tokens().get(1).filter(|_| rest.has_at(0, "."));
        let is_searched =
            method.is_some_and(|it| LOOKUPS.has(it.text) && (it.is("iter") || is_variable(rest.group(2))));
        if !is_indexed && !is_searched {
            continue;
        }
        let place = body.from(index).to(1);
        let table =
            if token.is_word() { binding(at, token.text, place).map(|it| it.value) } else { Some(place.node().expr()) };
        let is_new = |table: &Expr| !found.iter().any(|(known, _)| known.range() == table.range());
        found.extend(table.filter(is_new).and_then(|table| {
            Some((table, entries(table).filter(|it| !it.is_empty()).or_else(|| put_into(table, token.text))?))
        }));
    }
    found
}

fn entries(table: Expr<'_>) -> Option<Entries<'_>> {
    let mut inside = table.bare();
    // Down through `new Map([…])` and `HashMap::from([…])`.
    let mut items = loop {
        let (at, _) = inside.top().filter(|(at, _)| inside.group(*at).is_some()).last()?;
        inside = inside.group(at)?;
        let items = inside.split(&[","]);
        if items.len() != 1 || entry(items[0]).is_some_and(|(key, _)| key.find(&[","]).is_none()) {
            break items;
        }
    };
    if items.len() > 2 * MOST_ROWS {
        return None;
    }
    if table.has("Map") && table.has("of") {
        items.truncate(items.len() / 2 * 2);
        return Some(items.chunks(2).map(|pair| (pair[0], pair[1])).collect());
    }
    items.into_iter().map(entry).collect()
}

/// The entries of a table that starts empty: `known.put(50, 12)`.
fn put_into<'s>(table: Expr<'s>, name: &str) -> Option<Entries<'s>> {
    let later = table.source.all().after(table).to(LONGEST_FILLING);
    let is_put =
        |&at: &usize| later.has_at(at, name) && later.from(at + 2).to(1).has_any(&["put", "insert", "Add", "set"]);
    let entries: Vec<_> =
        (0..later.len()).filter(is_put).filter_map(|at| later.group(at + 3)?.split_once(&[","])).collect();
    (!entries.is_empty() && entries.iter().all(|(key, _)| names(*key).all(|it| it.is_member))).then_some(entries)
}

fn entry(item: Expr<'_>) -> Option<(Expr<'_>, Expr<'_>)> {
    item.split_once(&[":", "=>", "to", "="]).or_else(|| {
        let inside = item.group(0).filter(|_| item.skip(0) == item.len())?;
        let last = *inside.split(&[","]).get(1..)?.last()?;
        Some((inside.until(last).to(inside.until(last).len() - 1), last))
    })
}

impl Answers {
    pub fn count(&self) -> usize {
        self.rows.len()
    }

    /// That of the input which is most like an example.
    pub fn key(&self) -> Key {
        self.rows.iter().map(|row| row.key).max().unwrap_or(Key::Term)
    }
}
