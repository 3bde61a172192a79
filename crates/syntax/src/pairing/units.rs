//! Finds, for each test and function of the base, what it has become.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::words::Bag;
use super::{AFTER, At, BEFORE, Change};
use crate::facts::UnitKind;
use crate::tree::{hash_all, hash_text};

/// Past this many comparisons, each unit is compared only with those nearest in order.
const MOST_COMPARISONS: usize = 100_000;

/// From the surest sign of sameness to the least sure, each pass taking what the earlier ones left.
pub(super) fn pair(change: &mut Change) {
    let mut left = Unpaired { sides: [change.units(BEFORE).collect(), change.units(AFTER).collect()], change };
    let path = |at: At| hash_all(at.lineage().map(|outer| hash_text(&outer.name)).chain(at.owner.map(hash_text)));
    let has_substance = |at: At| at.kind != UnitKind::File && at.body().len() > 4;
    left.by(|at| Some((at.file.index, at.kind, path(at), at.hash)));
    left.by(|at| Some((at.file.index, at.kind, path(at))));
    left.by(|at| Some((at.kind, &at.get().name, at.hash)));
    left.by(|at| has_substance(at).then(|| (at.file.index, at.kind, at.body().hash())));
    left.by(|at| has_substance(at).then(|| (at.kind, at.body().hash())));
    left.by_likeness();
    // A test that became a plain function, which nothing calls, is still that test.
    let called: HashSet<_> = left.change.units(AFTER).flat_map(|at| &at.get().calls).map(|call| call.name).collect();
    let is_lapsed = |at: At| match at.side {
        BEFORE => at.kind == UnitKind::Test,
        _ => at.kind == UnitKind::Function && !called.contains(&*at.name),
    };
    left.by(|at| is_lapsed(at).then(|| at.body().hash()));
    left.by(|at| is_lapsed(at).then(|| (at.file.index, hash_all(Bag::of_title(&at.name).iter()))));
}

struct Unpaired<'s, 'c> {
    change: &'c mut Change<'s>,
    sides: [Vec<At<'s>>; 2],
}

impl<'s> Unpaired<'s, '_> {
    fn link(&mut self, old: At<'s>, new: At<'s>) {
        self.change.partners.extend([(old.id(), new), (new.id(), old)]);
    }

    fn drop_paired(&mut self) {
        self.sides.iter_mut().for_each(|side| side.retain(|at| !self.change.partners.contains_key(&at.id())));
    }

    fn by<K: Hash + Eq>(&mut self, key: impl Fn(At<'s>) -> Option<K>) {
        if self.sides.iter().any(Vec::is_empty) {
            return;
        }
        let mut waiting: HashMap<K, VecDeque<At>> = HashMap::new();
        for (key, new) in self.sides[AFTER].iter().filter_map(|&new| Some((key(new)?, new))) {
            waiting.entry(key).or_default().push_back(new);
        }
        for old in self.sides[BEFORE].clone() {
            if let Some(new) = key(old).and_then(|key| waiting.get_mut(&key)?.pop_front()) {
                self.link(old, new);
            }
        }
        self.drop_paired();
    }

    fn by_likeness(&mut self) {
        if self.sides.iter().any(Vec::is_empty) {
            return;
        }
        let [old, new] = self.sides.each_ref().map(|side| {
            let units =
                side.iter().filter(|at| matches!(at.kind, UnitKind::Test | UnitKind::Function | UnitKind::Callback));
            units.map(|&at| (at, Bag::of_title(&at.name), Bag::of(at.body()))).collect::<Vec<_>>()
        });
        let window = (MOST_COMPARISONS / old.len().max(1)).max(8);
        let mut candidates = Vec::new();
        for (position, (before, title, body)) in old.iter().enumerate() {
            let nearest =
                (position * new.len() / old.len()).saturating_sub(window / 2).min(new.len().saturating_sub(window));
            for (after, new_title, new_body) in
                new.iter().skip(nearest).take(window).filter(|(after, ..)| after.kind == before.kind)
            {
                let (title, body) = (title.likeness(new_title), body.likeness(new_body));
                let stayed = before.file.index == after.file.index;
                let is_same = match (before.kind, stayed) {
                    (UnitKind::Test, true) => title + body >= 0.85,
                    (UnitKind::Test, false) => title + body >= 1.3,
                    (_, true) => title + body >= 1.2 || body >= 0.75,
                    (_, false) => title == 1.0 && body >= 0.6,
                };
                candidates.extend(is_same.then_some((title + body + if stayed { 0.1 } else { 0.0 }, *before, *after)));
            }
        }
        candidates.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, old, new) in candidates {
            if self.change.partner(old).is_none() && self.change.partner(new).is_none() {
                self.link(old, new);
            }
        }
        self.drop_paired();
    }
}
