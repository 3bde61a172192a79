//! Suppressions that the base did not have.

use std::collections::{HashMap, HashSet};

use trust_issues_core::change::Status;

use super::words::Bag;
use super::{AFTER, At, BEFORE, Change, File, Losses};
use crate::facts::{Suppression, UnitKind};
use crate::loss::LossKind;
use crate::tree::{Expr, hash_all, hash_text};

/// How much of a function is searched for a line.
const MOST_LINES: usize = 2_000;

type Placed<'s> = (&'s File<'s>, &'s Suppression<'s>);

pub(super) fn find<'s>(change: &Change<'s>, losses: &mut Losses<'s, '_>) {
    let all = |side: usize| {
        change.files.iter().flat_map(move |file| file.sides[side].suppressions.iter().map(move |one| (file, one)))
    };
    let (mut old, mut new): (Vec<Placed>, Vec<Placed>) = (all(BEFORE).collect(), all(AFTER).collect());
    let directive =
        |one: &Suppression| hash_all(one.rules.iter().map(|rule| hash_text(rule)).chain([hash_text(one.marker)]));
    let target = |one: &Suppression| one.target.map_or(0, Expr::hash);
    cancel(&mut old, &mut new, |(file, one)| [file.index as u64, directive(one), target(one)]);
    cancel(&mut old, &mut new, |(_, one)| [0, directive(one), target(one)]);
    // One that is narrowed, or written for another tool, stands on the same code and names no more.
    let narrowed: HashMap<_, _> = old.iter().map(|(file, one)| ((file.index, target(one)), one.rules.len())).collect();
    let is_no_wider = |had: usize, has: usize| had == 0 || (1..=had).contains(&has);
    new.retain(|(file, one)| {
        !narrowed.get(&(file.index, target(one))).is_some_and(|&had| is_no_wider(had, one.rules.len()))
    });
    cancel(&mut old, &mut new, |(file, one)| [file.index as u64, directive(one), 0]);
    cancel(&mut old, &mut new, |(_, one)| [0, directive(one), 0]);

    let mut places = HashMap::new();
    let mut added_lines: HashMap<usize, HashSet<u32>> = HashMap::new();
    for (file, one) in new.into_iter().take_while(|_| !change.deadline.has_passed()) {
        let facts = &file.sides[AFTER];
        let code = one.target.unwrap_or(facts.source.all());
        let last = facts.units.partition_point(|unit| unit.whole.range().start <= code.range().start).saturating_sub(1);
        let is_around = |at: &At| at.kind == UnitKind::File || (one.target.is_some() && at.whole.contains(code.to(1)));
        let root = At { file, side: AFTER, unit: 0 };
        let at = At { unit: last, ..root }.lineage().find(is_around).unwrap_or(root);
        let added = added_lines
            .entry(file.index)
            .or_insert_with(|| change.changes[file.index].lines().added.iter().map(|(line, _)| *line).collect());
        let on_new_code =
            change.changes[file.index].status() == Status::Added || is_on_new_code(change, at, one, added);
        let kind = LossKind::Suppressed { is_blanket: one.rules.is_empty(), on_new_code };
        let place = *places.entry((at.id(), kind, directive(one))).or_insert_with(|| {
            let loss = losses.add(kind, at, one.line);
            loss.names =
                one.rules.iter().filter(|rule| !rule.is_empty()).cloned().chain([one.marker.to_owned()]).collect();
            losses.found.len() - 1
        });
        losses.found[place].added.push(facts.source.line_text(one.line).to_owned());
    }
}

/// Drops the pairs of an old and a new one that have the same key.
fn cancel<'s>(old: &mut Vec<Placed<'s>>, new: &mut Vec<Placed<'s>>, key: impl Fn(Placed<'s>) -> [u64; 3]) {
    let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
    old.iter().enumerate().for_each(|(index, &one)| waiting.entry(key(one)).or_default().push(index));
    let mut is_left = vec![true; old.len()];
    new.retain(|&one| waiting.get_mut(&key(one)).and_then(Vec::pop).map(|index| is_left[index] = false).is_none());
    let mut is_left = is_left.into_iter();
    old.retain(|_| is_left.next() == Some(true));
}

/// Whether the line that it stands on is neither one of the base's nor a small edit of one.
fn is_on_new_code(change: &Change, at: At, one: &Suppression, added: &HashSet<u32>) -> bool {
    let Some(target) = one.target else {
        let next = at.facts().source.line_code(one.line + 1);
        let has_end = at
            .facts()
            .source
            .comments()
            .any(|(_, comment)| comment.contains("enable") || comment.contains("NOLINTEND"));
        return has_end && added.contains(&next.line());
    };
    let Some(old) = change.partner(at) else { return true };
    if !added.contains(&target.line()) {
        return false;
    }
    let copies = |at: At| {
        at.whole
            .lines()
            .take(MOST_LINES)
            .filter(|&line| at.facts().source.line_code(line).hash() == target.hash())
            .count()
    };
    let had = copies(old);
    if had > 0 {
        return copies(at) > had;
    }
    let (bag, lines) = (Bag::of(target), old.whole.lines());
    let removed = change.changes[old.file.index].lines().removed.iter().filter(|(line, _)| lines.contains(line));
    !removed.take(MOST_LINES).any(|(line, _)| Bag::of(old.facts().source.line_code(*line)).likeness(&bag) >= 0.75)
}
