//! Holds the two sides of a whole change against each other, so that what only moved or changed its form is no loss.

pub(crate) mod added;
mod assertions;
mod check;
mod detour;
mod fresh;
mod guards;
mod handlers;
mod inline;
mod mutes;
mod phrase;
mod product;
mod reader;
mod rows;
mod selection;
mod suppressions;
mod units;
mod words;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Deref;

use trust_issues_model::change::{FileChange, Status};
use trust_issues_model::limits::Deadline;
use trust_issues_model::why::Excused;

pub use self::assertions::{MOVED, SUBJECT_REMOVED};
pub use self::mutes::{GUARDS_A_NEW_STEP, MARKED_AS_OTHERS};
use crate::added::Addition;
use crate::facts::{Facts, Unit, UnitKind};
use crate::loss::{Fate, Holder, Loss, LossKind};
use crate::tree::Expr;

const BEFORE: usize = 0;
const AFTER: usize = 1;

/// Both sides of a file that was examined.
pub(crate) struct File<'s> {
    pub(crate) index: usize,
    pub(crate) sides: [Facts<'s>; 2],
}

/// A unit on one side of one file.
#[derive(Clone, Copy)]
struct At<'s> {
    file: &'s File<'s>,
    side: usize,
    unit: usize,
}

type Id = (usize, usize, usize);

struct Change<'s> {
    changes: &'s [FileChange],
    files: &'s [File<'s>],
    partners: HashMap<Id, At<'s>>,
    product: OnceCell<product::Product>,
    /// A file that tests may run, and that behaves differently.
    changed_product: Option<&'s str>,
    deadline: Deadline,
}

/// In the order of files and lines. Stops early, with what it has, when the deadline passes.
pub(crate) fn candidates(
    changes: &[FileChange],
    files: &[File],
    changed_product: Option<&str>,
    deadline: Deadline,
) -> (Vec<Loss>, Vec<Addition>) {
    let mut change =
        Change { changes, files, partners: HashMap::new(), product: OnceCell::new(), changed_product, deadline };
    units::pair(&mut change);
    let mut losses = Losses { change: &change, found: Vec::new(), places: HashMap::new() };
    mutes::find(&change, &mut losses);
    suppressions::find(&change, &mut losses);
    assertions::find(&change, &mut losses);
    guards::find(&change, &mut losses);
    handlers::find(&change, &mut losses);
    losses.found.sort_by_key(|loss| (loss.file, loss.line));
    (losses.found, added::find(&change))
}

impl<'s> Change<'s> {
    fn units(&self, side: usize) -> impl Iterator<Item = At<'s>> + use<'s> {
        self.files
            .iter()
            .flat_map(move |file| (0..file.sides[side].units.len()).map(move |unit| At { file, side, unit }))
    }

    fn partner(&self, at: At) -> Option<At<'s>> {
        self.partners.get(&at.id()).copied()
    }

    /// Whether this unit is on one side only, or differs between the two.
    fn is_touched(&self, at: At) -> bool {
        self.partner(at).is_none_or(|partner| partner.hash != at.hash)
    }

    fn product(&self) -> &product::Product {
        self.product.get_or_init(|| product::Product::of(self))
    }

    fn rewritten(&self) -> LossKind {
        LossKind::Rewritten { beside_product_change: self.changed_product.is_some() }
    }

    fn is_deleted(&self, file: &File) -> bool {
        self.changes[file.index].status() == Status::Deleted
    }

    /// Where a line of the old file would be in the new one.
    fn line_now(&self, file: &File, old: u32) -> u32 {
        if self.is_deleted(file) {
            return old;
        }
        let lines = self.changes[file.index].lines();
        let removed = &lines.removed[..lines.removed.partition_point(|(line, _)| *line < old)];
        let kept_above = old.saturating_sub(1 + removed.len() as u32);
        let above = lines.added.iter().fold(kept_above, |above, (line, _)| above + u32::from(*line <= above));
        // The lines just above that were only indented anew are still above.
        let run = removed.iter().rev().zip((0..old).rev()).take_while(|((line, _), next)| line == next).count();
        let added = &lines.added[lines.added.partition_point(|(line, _)| *line <= above)..];
        let pairs = removed[removed.len() - run..].iter().zip(added).zip(above + 1..);
        let above = above
            + pairs.take_while(|((was, now), line)| now.0 == *line && was.1.trim() == now.1.trim()).count() as u32;
        let source = file.sides[AFTER].source;
        (above + 1).min(source.line_at(source.text.trim_end().len()))
    }
}

impl<'s> At<'s> {
    fn id(self) -> Id {
        (self.file.index, self.side, self.unit)
    }

    fn facts(self) -> &'s Facts<'s> {
        &self.file.sides[self.side]
    }

    fn get(self) -> &'s Unit<'s> {
        &self.facts().units[self.unit]
    }

    /// This unit and those around it, innermost first.
    fn lineage(self) -> impl Iterator<Item = Self> {
        self.facts().lineage(self.unit).map(move |unit| Self { unit, ..self })
    }

    /// This unit and those inside it.
    fn family(self) -> impl ExactSizeIterator<Item = Self> {
        self.facts().family(self.unit).map(move |unit| Self { unit, ..self })
    }

    fn holder(self) -> Holder {
        let name = self.name.clone();
        match self.kind {
            UnitKind::Test => Holder::Test(name),
            UnitKind::Suite => Holder::Suite(name),
            UnitKind::File => Holder::File,
            UnitKind::Type | UnitKind::Function | UnitKind::Callback => Holder::Function(name),
        }
    }

    /// Whether this code of the old side now stands in one of this unit's comments.
    fn fate_of(self, lost: Expr) -> Fate {
        let first_line = lost.text().lines().next().unwrap_or_default().trim();
        let bytes = self.whole.bytes();
        let reach = bytes.start..bytes.end + lost.text().len() * 2 + 200;
        let mut comments = self.facts().source.comments_in(reach);
        if comments.any(|(_, comment)| comment.contains(first_line)) { Fate::CommentedOut } else { Fate::Removed }
    }
}

impl<'s> Deref for At<'s> {
    type Target = Unit<'s>;

    fn deref(&self) -> &Unit<'s> {
        self.get()
    }
}

/// Gathers losses, one for each incident: those of one kind in one unit, with one excuse or none, are one.
struct Losses<'s, 'c> {
    change: &'c Change<'s>,
    found: Vec<Loss>,
    places: HashMap<(Id, LossKind, Option<&'static str>), usize>,
}

impl<'s> Losses<'s, '_> {
    /// `line` is on the side of `at`.
    fn add(&mut self, kind: LossKind, at: At<'s>, line: u32) -> &mut Loss {
        let line = if at.side == BEFORE { self.change.line_now(at.file, line) } else { line };
        let names = at.lineage().skip(1).map(|outer| outer.name.clone()).filter(|name| !name.is_empty()).collect();
        let (file, holder) = (at.file.index, at.holder());
        self.found.push(Loss {
            kind,
            file,
            line,
            holder,
            names,
            removed: Vec::new(),
            added: Vec::new(),
            excused: None,
            way: None,
            gained: Vec::new(),
            is_grave: false,
            is_made_up_for: false,
            is_of_nothing: false,
        });
        let last = self.found.len() - 1;
        &mut self.found[last]
    }

    /// Adds to the incident of this kind in this unit. It is placed at `new`, or else where `old` was.
    fn join(&mut self, kind: LossKind, at: At<'s>, old: Expr, new: Option<(At<'s>, Expr)>) -> &mut Loss {
        self.join_excused(None, kind, at, old, new)
    }

    fn join_excused(
        &mut self,
        excused: Option<Excused>,
        kind: LossKind,
        at: At<'s>,
        old: Expr,
        new: Option<(At<'s>, Expr)>,
    ) -> &mut Loss {
        let incident = (at.id(), kind, excused.as_ref().map(|it| it.excuse.name));
        let place = self.places.get(&incident).copied().unwrap_or_else(|| {
            let moved = self.change.partner(at).filter(|partner| partner.file.index != at.file.index);
            let loss = match (new, moved) {
                (Some((now, new)), _) => self.add(kind, now, new.line()),
                (None, Some(now)) if self.change.is_deleted(at.file) => self.add(kind, now, now.line()),
                _ => self.add(kind, at, old.line()),
            };
            loss.excused = excused;
            self.places.insert(incident, self.found.len() - 1);
            self.found.len() - 1
        });
        let loss = &mut self.found[place];
        for (quotes, code) in [(&mut loss.removed, Some(old)), (&mut loss.added, new.map(|(_, new)| new))] {
            let quoted = code.map(quote).filter(|quoted| quotes.last() != Some(quoted));
            quotes.extend(quoted);
        }
        loss
    }
}

/// On one line, and no longer than anybody would read.
fn quote(code: Expr) -> String {
    // A guard ends at its exit, before the brace that closes its branch.
    let rest = code.source.all().after(code);
    let closing = (0..2)
        .find(|&at| rest.has_at(at, "}"))
        .filter(|_| code.text().matches('{').count() > code.text().matches('}').count());
    let text = closing.map_or(code, |at| code.through(rest.to(at + 1))).text();
    text[..text.floor_char_boundary(400)].split_whitespace().collect::<Vec<_>>().join(" ")
}
