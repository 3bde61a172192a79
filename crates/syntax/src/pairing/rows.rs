//! What became of the rows of test tables.

use std::collections::{HashMap, HashSet};

use super::check::Reader;
use super::fresh::Fresh;
use super::words::Bag;
use super::{AFTER, At, BEFORE, Change, File, Losses};
use crate::loss::LossKind;
use crate::tree::{Expr, TokenKind};

/// How many of a file's new rows are tried as the successor of a lost one.
const MOST_SUCCESSORS: usize = 200;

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
    let distinct = tables.filter(|(_, table)| table.rows.first().is_some_and(|row| seen.insert(row.range().start)));
    distinct.flat_map(|(at, table)| table.rows.iter().map(move |&row| (at, row))).collect()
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
    removed_tests: &[At<'s>],
    losses: &mut Losses<'s, '_>,
) {
    let removed_tests: HashSet<_> = removed_tests.iter().map(|test| test.id()).collect();
    let moved: HashSet<_> = files.iter().flat_map(|file| &file.gained).map(|(_, row)| row.hash()).collect();
    for Differing { lost, gained } in files {
        let mut gained: Vec<_> =
            gained.into_iter().take(MOST_SUCCESSORS).map(|(at, row)| (at, row, Bag::of(row))).collect();
        for (at, row) in lost.into_iter().take_while(|_| !change.deadline.has_passed()) {
            let Some(partner) = change.partner(at).filter(|_| !removed_tests.contains(&at.id())) else { continue };
            let term = reader.term(at, row);
            let literals: Bag = term.iter().filter(|token| token.is_literal()).map(|token| token.hash).collect();
            let title = row
                .tokens()
                .iter()
                .find(|token| token.is_literal())
                .filter(|first| first.kind == TokenKind::Text && literals.len() > 2);
            let is_out_of_sight =
                partner.tables.is_empty() && partner.whole.has_any(&["for", "each", "forEach", "parametrize"]);
            if moved.contains(&row.hash()) || is_out_of_sight || fresh.has_row(&literals, title.map(|title| title.hash))
            {
                continue;
            }
            let product = change.product();
            if product.lost_any(at, term.iter().copied()) {
                continue;
            }
            let (bag, first) =
                (Bag::of(row), row.tokens().iter().find(|token| token.is_literal()).map(|first| first.hash));
            let likeness =
                |new: &Bag| bag.likeness(new) + if first.is_some_and(|first| new.has(first)) { 0.5 } else { 0.0 };
            let in_same_test = gained.iter().enumerate().filter(|(_, (now, ..))| now.id() == partner.id());
            let nearest =
                in_same_test.map(|(index, (.., new))| (index, likeness(new))).max_by(|a, b| a.1.total_cmp(&b.1));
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
