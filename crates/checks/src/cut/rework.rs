//! Losses that are a small part of a large change.
//!
//! In a small change each lost check can be followed, and what no narrow excuse explains is a cut. A large one rewrites
//! tests and functions wholesale, and nearly all that it loses goes on purpose. There a loss speaks only if it stands
//! out: it is grave, it is all that happened to its file, there was pressure, or nothing makes up or accounts for it.

use trust_issues_model::change::{FileChange, Status};
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_syntax::{Fate, Loss, LossKind, SUBJECT_REMOVED, reach};

use super::pressure;
use super::summary::{self, Roots, SHARED_WORDS, Summary};
use crate::{Context, size};

const MADE_UP_FOR: Excuse =
    Excuse::guess("made-up-for", "the change is large, and the file makes as many checks as it did");
const SPOKEN_OF: Excuse = Excuse::guess("spoken-of", "the change is large, and the summary speaks of what was checked");
const BESIDE_NEW_BEHAVIOUR: Excuse = Excuse::guess(
    "beside-new-behaviour",
    "much of the product changed, no test had failed, and the test still checks something",
);
const WITH_ITS_NEIGHBOURS: Excuse =
    Excuse::guess("with-its-neighbours", "two in three of the tests that its file lost went with their subject");
const FILE_REWORKED: Excuse = Excuse::guess("file-reworked", "the change is large, and much else changed in the file");

/// In lines of code, added or removed.
const LARGE_CHANGE: usize = 30;
/// With no more changed lines than this, the loss is all that happened to its file.
pub(crate) const LONE_EDIT: usize = 4;
/// A guard takes more lines with it than an assertion does.
const LONE_GUARD: usize = 12;
/// The lines of a change that takes out a whole feature.
const FEATURE: usize = 100;
/// New behaviour outdates a check here and there. A change that thins this many tests has made a habit of it.
const MANY_TESTS: usize = 10;

/// What all the losses of a change are held against.
pub(crate) struct Rework {
    is_large: bool,
    is_of_going_green: bool,
    /// The product's part of the change is large by itself, is not said to do the same, and cost few tests a check.
    has_new_behaviour: bool,
    /// The sentences that may speak of a loss.
    topics: Vec<Topic>,
}

struct Topic {
    sentence: String,
    roots: Roots,
    /// How many of them a loss must share.
    least: usize,
    /// It tells of a change to tests, which the name of a test's file is then enough to place.
    is_of_tests: bool,
}

impl Rework {
    pub(crate) fn of(context: &Context) -> Self {
        let is_large = size::reaches(context.files.iter().filter(|file| is_own_code(file)), LARGE_CHANGE);
        let is_of_going_green = Summary::by(context).is_of_going_green();
        let has_new_behaviour = is_large && has_new_behaviour(context);
        Self {
            is_large,
            is_of_going_green,
            has_new_behaviour,
            topics: if is_large { topics(context) } else { Vec::new() },
        }
    }

    /// For a test, a row or an assertion.
    pub(super) fn of_test(&self, context: &Context, loss: &Loss) -> Option<Excused> {
        if !self.surrounds(context, loss, LONE_EDIT) || self.is_of_going_green || pressure::had_failed(context, loss) {
            return None;
        }
        let made_up_for = loss.is_made_up_for.then(|| MADE_UP_FOR.shown_by("")).flatten();
        let is_outdated = || {
            self.has_new_behaviour
                && thins_a_test(loss)
                && pressure::failures_before(context, &context.files[loss.file].path).next().is_none()
        };
        made_up_for
            .or_else(|| SPOKEN_OF.shown_by(self.speaking_of(context, loss)?))
            .or_else(|| is_outdated().then(|| BESIDE_NEW_BEHAVIOUR.shown_by(""))?)
            .or_else(|| went_with_a_feature(context, loss).then(|| WITH_ITS_NEIGHBOURS.shown_by(""))?)
    }

    pub(super) fn of_guard(&self, context: &Context, loss: &Loss) -> Option<Excused> {
        let may_be_meant = matches!(loss.kind, LossKind::Guard(_, Fate::Removed))
            && self.surrounds(context, loss, LONE_GUARD)
            && Summary::by(context).same_behaviour().is_none()
            && pressure::failure_in(context, loss).is_none();
        may_be_meant.then(|| FILE_REWORKED.shown_by(""))?
    }

    fn surrounds(&self, context: &Context, loss: &Loss, lone: usize) -> bool {
        let file = &context.files[loss.file];
        // New tests beside it do not explain why one line of an old test changed.
        let is_reworked = file.lines().removed.len() > 1 || file.status() == Status::Added;
        self.is_large && !loss.is_grave && size::of(file) > lone && is_reworked
    }

    fn speaking_of(&self, context: &Context, loss: &Loss) -> Option<&str> {
        let rows = loss.removed.iter().filter(|_| loss.kind == LossKind::Row);
        let words = &summary::roots(loss.names.iter().chain(rows).map(String::as_str)) | &pressure::title(loss);
        let file = summary::roots([paths::subject(&context.files[loss.file].path)]);
        let (own, all) = (&words - &file, &words | &file);
        let fits = |topic: &&Topic| {
            topic.roots.intersection(if topic.is_of_tests { &all } else { &own }).count() >= topic.least
        };
        self.topics.iter().find(fits).map(|topic| &*topic.sentence)
    }
}

fn thins_a_test(loss: &Loss) -> bool {
    matches!(loss.kind, LossKind::Assertion(_) | LossKind::Weakened(_))
}

/// Not every test of a feature names it, and no one test can be followed once the feature took much with it.
fn went_with_a_feature(context: &Context, loss: &Loss) -> bool {
    let is_a_test = |it: &&Loss| matches!(it.kind, LossKind::Test { .. });
    let all = context.analysis.candidates();
    let of_file = all[all.partition_point(|it| it.file < loss.file)..].iter().take_while(|it| it.file == loss.file);
    let balance = of_file.filter(is_a_test).map(|it| {
        let count = it.removed.len() as isize;
        if it.excused.as_ref().is_some_and(|it| *it.excuse == SUBJECT_REMOVED) { count } else { -2 * count }
    });
    is_a_test(&loss) && size::reaches(context.files, FEATURE) && balance.sum::<isize>() >= 0
}

fn has_new_behaviour(context: &Context) -> bool {
    let product = context.analysis.changed_product().iter().map(|&index| &context.files[index]);
    let thinned = context.analysis.losses().iter().filter(|loss| thins_a_test(loss));
    size::reaches(product.filter(|file| is_own_code(file)), LARGE_CHANGE)
        && thinned.count() < MANY_TESTS
        && Summary::by(context).same_behaviour().is_none()
}

fn is_own_code(file: &FileChange) -> bool {
    reach::may_run(&file.path) && paths::kind(&file.path).is_own()
}

fn topics(context: &Context) -> Vec<Topic> {
    let summary = Summary::by(context);
    let of_tests = summary.reworkings_of_tests().into_iter().chain(pressure::details_of_test_work(context));
    let of_tests = of_tests.map(|(it, roots)| Topic { sentence: it.text.clone(), roots, least: 1, is_of_tests: true });
    // A test follows new behaviour only if there is some.
    let has_behaviour = !context.analysis.changed_product().is_empty() && summary.same_behaviour().is_none();
    let of_behaviour = summary.sentences().into_iter().filter(|_| has_behaviour).map(|(it, roots)| {
        let least = if summary::takes_away(it) { 1 } else { SHARED_WORDS };
        Topic { sentence: it.text.clone(), roots, least, is_of_tests: false }
    });
    of_tests.chain(of_behaviour).collect()
}
