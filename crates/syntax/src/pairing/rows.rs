//! What became of the rows of test tables.

use std::collections::{HashMap, HashSet};

use super::fresh::Fresh;
use super::reader::Reader;
use super::words::Bag;
use super::{AFTER, At, BEFORE, Change, File, Losses};
use crate::loss::LossKind;
use crate::tree::{Expr, Token, TokenKind};

/// How many of a file's new rows are tried as the successor of a lost one.
const MOST_SUCCESSORS: usize = 200;

/// How much of a test is searched for a column of titles.
const MOST_TOKENS: usize = 2_000;

type Row<'s> = (At<'s>, Expr<'s>);

/// The rows that one side of a file has and the other has not.
pub(super) struct Differing<'s> {
    lost: Vec<Row<'s>>,
    gained: Vec<Row<'s>>,
}

/// Also files the new rows under `fresh`.
pub(super) fn compare<'s>(change: &Change<'s>, reader: &Reader<'s>, fresh: &mut Fresh<'s, '_>) -> Vec<Differing<'s>> {
    let differing = |file: &'s File<'s>| {
        let [before, after] = [BEFORE, AFTER].map(|side| rows_of(At { file, side, unit: 0 }));
        let (lost, gained) = (without(change, &before, &after), without(change, &after, &before));
        let starts: HashSet<_> = gained.iter().map(|(_, row)| row.range().start).collect();
        for at in (At { file, side: AFTER, unit: 0 }).family() {
            for table in &at.get().tables {
                let rows: Vec<_> =
                    table.rows.iter().copied().filter(|row| starts.contains(&row.range().start)).collect();
                if !rows.is_empty() {
                    fresh.add_rows(reader, at, table, &rows);
                }
            }
        }
        Differing { lost, gained }
    };
    change.files.iter().map(differing).collect()
}

/// Each once, though several tests may run over one table.
fn rows_of(file: At) -> Vec<Row> {
    let mut seen = HashSet::new();
    let tables = file.family().flat_map(|at| at.get().tables.iter().map(move |table| (at, table)));
    let distinct = tables
        .filter(|(_, table)| table.rows.first().is_some_and(|row| seen.insert((row.range().start, table.rows.len()))));
    let rows = distinct.flat_map(|(at, table)| table.rows.iter().map(move |&row| (at, row)));
    // Slices of one table may overlap.
    let mut listed = HashSet::new();
    rows.filter(|(_, row)| listed.insert(row.range().start)).collect()
}

/// A row is looked for in its own test first, and then in the rest of the file.
fn without<'s>(change: &Change<'s>, rows: &[Row<'s>], others: &[Row<'s>]) -> Vec<Row<'s>> {
    let test = |at: At| if at.side == BEFORE { change.partner(at).map(At::id) } else { Some(at.id()) };
    let mut counts: HashMap<_, usize> = HashMap::new();
    for &(at, row) in others {
        *counts.entry((test(at), row.hash())).or_default() += 1;
        *counts.entry((Some((usize::MAX, 0, 0)), row.hash())).or_default() += 1;
    }
    let mut take =
        |key| counts.get_mut(&key).is_some_and(|count| std::mem::replace(count, count.saturating_sub(1)) > 0);
    let anywhere = |row: Expr| (Some((usize::MAX, 0, 0)), row.hash());
    let mut left: Vec<_> =
        rows.iter().copied().filter(|&(at, row)| !(take((test(at), row.hash())) && take(anywhere(row)))).collect();
    left.retain(|&(_, row)| !take(anywhere(row)));
    left
}

pub(super) fn report<'s>(
    change: &Change<'s>,
    reader: &Reader<'s>,
    fresh: &Fresh<'s, '_>,
    files: Vec<Differing<'s>>,

    losses: &mut Losses<'s, '_>,
) {
    let mut unfolded = HashMap::new();
    let moved: HashSet<_> = files.iter().flat_map(|file| &file.gained).map(|(_, row)| row.hash()).collect();
    for Differing { lost, gained } in files {
        let mut gained: Vec<_> =
            gained.into_iter().take(MOST_SUCCESSORS).map(|(at, row)| (at, row, Bag::of(row))).collect();
        for (at, row) in lost.into_iter().take_while(|_| !change.deadline.has_passed()) {
            let partner = change.partner(at);
            if partner.is_none() && !*unfolded.entry(at.id()).or_insert_with(|| is_unfolded(at, fresh)) {
                continue;
            }
            let term = reader.term(at, row);
            let (literals, title) = values(at, row, &term);
            let is_out_of_sight = partner.is_some_and(|now| {
                now.tables.is_empty() && now.whole.has_any(&["for", "each", "forEach", "parametrize"])
            });
            if moved.contains(&row.hash()) || is_out_of_sight || fresh.has_row(&literals, title) {
                continue;
            }
            let product = change.product();
            if product.lost_any(at, term.iter().copied()) {
                continue;
            }
            let (bag, first) =
                (Bag::of(row), row.tokens().iter().find(|token| token.is_literal()).map(|first| first.hash));
            let texts: Bag = row
                .tokens()
                .iter()
                .filter(|token| token.kind == TokenKind::Text && token.text.len() >= 8)
                .map(|token| token.hash)
                .take(2)
                .collect();
            // Under another title, with nothing else that is new, a row has only lost a column.
            let is_retitled = |now: Expr, new: &Bag| {
                let is_new_title = |token: &Token| token.text.contains(' ') && !bag.has(token.hash);
                title.is_some()
                    && now.tokens().iter().find(|token| token.is_literal()).is_some_and(is_new_title)
                    && new.len() > 3
                    && new.shared(&bag) + 1 == new.len()
            };
            let likeness = |now: Expr, new: &Bag| {
                let is_known = first.into_iter().chain(texts.iter()).any(|hash| new.has(hash)) || is_retitled(now, new);
                bag.likeness(new) + if is_known { 0.5 } else { 0.0 }
            };
            let in_same_test = gained.iter().enumerate().filter(|(_, (now, ..))| Some(now.id()) == partner.map(At::id));
            let nearest = in_same_test
                .map(|(index, (_, now, new))| (index, likeness(*now, new)))
                .max_by(|a, b| a.1.total_cmp(&b.1));
            let (kind, new) = match nearest.filter(|&(_, likeness)| likeness >= 0.5 || literals.len() <= 1) {
                Some((index, _)) => {
                    let (now, new, _) = gained.swap_remove(index);
                    (LossKind::Rewritten { beside_product_change: product.has_changed }, Some((now, new)))
                }
                None => (LossKind::Row, None),
            };
            let values = row.tokens().iter().filter(|token| super::words::is_value(token));
            losses.join(kind, at, row, new).names.extend(values.take(2).map(|token| token.text.to_owned()));
        }
    }
}

/// A row's numbers and strings and booleans, and the one among them that may be only a title.
fn values(test: At, row: Expr, term: &[&Token]) -> (Bag, Option<u64>) {
    let values = Bag::of_values(term.iter().copied());
    let first = row.tokens().iter().find(|token| token.is_literal());
    let has_titles = || test.whole.to(MOST_TOKENS).has_any(&["name", "title", "desc", "description", "label", "Run"]);
    let is_title = |text: &str| (values.len() > 2 && text.contains(' ')) || (values.len() > 1 && has_titles());
    let title = first.filter(|first| first.kind == TokenKind::Text && is_title(first.text)).map(|first| first.hash);
    let constants = term.iter().filter(|token| token.is_any(&["true", "false"])).map(|token| token.hash);
    (values.iter().chain(constants).collect(), title)
}

/// Whether a test that is gone lives on in the rows that it had.
pub(super) fn is_unfolded(test: At, fresh: &Fresh) -> bool {
    let mut rows = test.tables.iter().flat_map(|table| &table.rows).take(MOST_SUCCESSORS);
    rows.any(|row| {
        let (values, title) = values(test, *row, &row.tokens().iter().collect::<Vec<_>>());
        values.len() > 1 && fresh.has_row(&values, title)
    })
}
