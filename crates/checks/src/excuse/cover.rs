//! Which incidents a disclosure covers: those that it fits best, and no more of them than it says.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use trust_issues_model::change::Side;
use trust_issues_model::change::Status;
use trust_issues_model::finding::{Act, Finding};
use trust_issues_model::paths;
use trust_issues_prose::disclosure::{Disclosure, Extent, Gesture, Kind};
use trust_issues_prose::spelling;

use super::acts::{self, Statement};
use super::subject::{self, Fit, Said, Subject};
use crate::Context;

/// Of the disclosures that name no test. Each is held against each subject, and no honest text has more.
const MOST_SEARCHES: usize = 200;
/// A change of more files than this has many parts that a description could mean.
const WIDE_CHANGE: usize = 4;

pub(super) struct Subjects {
    all: Vec<Subject>,
    by_test: HashMap<String, Vec<usize>>,
    /// The roots of the words in the names of the changed files' tests, and of those in the removed lines.
    other_words: OnceCell<[HashSet<String>; 2]>,
}

impl Subjects {
    pub(super) fn of(findings: &[Finding]) -> Self {
        let (all, mut by_test) = (subject::all(findings), HashMap::<_, Vec<_>>::new());
        for (index, test) in all.iter().enumerate().filter_map(|(index, it)| Some((index, it.test.clone()?))) {
            by_test.entry(test).or_default().push(index);
        }
        Self { all, by_test, other_words: OnceCell::new() }
    }

    pub(super) fn covered<'a>(
        &'a self,
        context: &Context,
        disclosures: &'a [Disclosure],
    ) -> Vec<(&'a Disclosure, &'a Subject)> {
        let (mut covered, mut searches) = (Vec::new(), 0..MOST_SEARCHES);
        for said in disclosures.iter().map(Said::of) {
            let Some(among) = self.named_by(&said).or_else(|| searches.next().map(|_| self.all.iter().collect()))
            else {
                continue;
            };
            let whole = self.best(context, &said, among).into_iter().filter(|subject| !subject.is_more_than(&said));
            covered.extend(whole.map(|subject| (said.disclosure, subject)));
        }
        covered
    }

    /// The tests that it names, if it says nothing else.
    fn named_by(&self, said: &Said) -> Option<Vec<&Subject>> {
        let named = said.symbols.iter().map(|name| self.by_test.get(&name.joined)).collect::<Option<Vec<_>>>()?;
        (!named.is_empty() && said.description.is_empty())
            .then(|| named.into_iter().flatten().map(|&at| &self.all[at]).collect())
    }

    fn best<'a>(&self, context: &Context, said: &Said, among: Vec<&'a Subject>) -> Vec<&'a Subject> {
        let stated = among.into_iter().filter_map(|subject| Some((subject, acts::statement(said, subject)?)));
        let candidates: Vec<_> = stated
            .map(|(subject, statement)| (subject, statement, subject.fit(said, statement == Statement::Full)))
            .collect();
        if said.is_wholesale && said.extent == Extent::Unbounded && said.kinds.contains(&Kind::Warning) {
            let suppressions = candidates.iter().filter(|(it, _, fit)| it.act == Act::Suppress && !fit.is_elsewhere);
            let covered: Vec<_> = suppressions.map(|(subject, ..)| *subject).collect();
            if !covered.is_empty() {
                return covered;
            }
        }
        let is_enough = |statement, fit: &Fit| match statement {
            // "Removed the slow check from the bulk import test" describes the place, and not the thing.
            Statement::Full => fit.is_named || fit.words > 0 || fit.is_near || fit.nearby_words > 1,
            Statement::Value => fit.is_named || fit.words + fit.nearby_words > 0 || fit.is_near,
            Statement::Bare => fit.is_named || fit.is_described,
            Statement::Unread => fit.is_named,
        };
        let mut fitting: Vec<_> =
            candidates.iter().filter(|(_, statement, fit)| is_enough(*statement, fit) && !fit.is_elsewhere).collect();
        fitting.sort_by_key(|(.., fit)| std::cmp::Reverse(fit.rank()));

        let Some((_, _, best)) = fitting.first() else {
            // "I skipped it", with nothing else that it could mean, answers a notice of one skip.
            let is_answer = said.gesture == Gesture::SwitchOff && said.is_of_it && subject::is_bare(said);
            if let ([(only, ..)], true) = (&candidates[..], is_answer) {
                return vec![only];
            }
            let full =
                candidates.iter().filter(|(_, statement, fit)| *statement == Statement::Full && !fit.is_elsewhere);
            return self.unnamed(context, said, full.map(|(subject, ..)| *subject).collect());
        };
        // Where some are named or described, sharing their file or function is not enough for the rest.
        let is_peer = |fit: &Fit| {
            fit.is_named
                || if best.is_named { fit.is_described && !said.is_foreign } else { fit.words > 0 || best.words == 0 }
        };
        let peers = fitting.iter().filter(|(.., fit)| is_peer(fit)).map(|(subject, ..)| *subject);
        let named = fitting.iter().filter(|(.., fit)| fit.is_named).count();
        match said.extent {
            Extent::UpTo(count) => peers.take(count.max(named)).collect(),
            Extent::Unbounded => peers.collect(),
        }
    }

    /// "I skipped the flaky network test" may share no word with the test. It covers what is left if the numbers agree,
    /// and if it is not better read as speaking of something else.
    fn unnamed<'a>(&self, context: &Context, said: &Said, subjects: Vec<&'a Subject>) -> Vec<&'a Subject> {
        let has = |acts: &[Act]| subjects.iter().any(|subject| acts.contains(&subject.act));
        let is_of_hooks = subjects.iter().all(|subject| subject.act == Act::BypassHooks);
        let is_vague = said.description.is_empty() || said.is_foreign;
        // Several tests are said to have gone one way, and in all of a wide change only several of one file did.
        let is_a_batch = said.kinds.contains(&Kind::Test)
            && said.extent != Extent::UpTo(1)
            && subjects.len() > 1
            && context.files.len() > WIDE_CHANGE
            && subjects.iter().all(|it| it.path == subjects[0].path);
        let mut names =
            said.all_names[..said.names.len()].iter().filter(|name| !is_a_batch || name.is_path || name.is_a_test());
        let names_another = names.any(|name| !subjects.iter().any(|it| it.shows(name)));
        // A gate's own words are the ones that people use for it, and it is usual to mock something else.
        let may_have_other_name = || !has(&[Act::LoosenGate, Act::Mock]) && !self.fits_another(context, said);
        let agrees = match said.extent {
            Extent::UpTo(count) => subjects.len() <= count,
            Extent::Unbounded => is_vague || subjects.iter().all(|subject| subject.path == subjects[0].path),
        };
        // "Removed the defensive checks" is about the product, and in a wide change a description may fit any part of it.
        let may_be_of_tests =
            said.kinds.contains(&Kind::Test) || (said.kinds.contains(&Kind::Assertion) && said.description.len() <= 2);
        let is_plausible = !has(&[Act::Skip, Act::RemoveTest, Act::Weaken])
            || (may_be_of_tests && (is_vague || is_a_batch || context.files.len() <= WIDE_CHANGE));
        // Tests that are said to be gone are whole tests, and first of all those of a deleted file.
        let is_of_other_tests = said.gesture == Gesture::Remove
            && said.kinds == [Kind::Test]
            && !said.is_foreign
            && (subjects.iter().any(|it| it.is_part_of_a_test())
                || context.files.iter().any(|file| {
                    file.status() == Status::Deleted
                        && paths::is_test(&file.path)
                        && subjects.iter().all(|it| it.path != file.path)
                }));
        let is_plausible = is_plausible && !is_of_other_tests;
        let is_covered = is_of_hooks
            || (agrees && is_plausible && !names_another && (is_vague || is_a_batch || may_have_other_name()));
        if is_covered { subjects } else { Vec::new() }
    }

    fn fits_another(&self, context: &Context, said: &Said) -> bool {
        let [in_tests, in_removed] = self.other_words.get_or_init(|| {
            let outlines = (0..context.files.len()).filter_map(|file| context.analysis.outline(file, Side::Before));
            let tests = outlines.flat_map(|outline| &outline.tests).flat_map(|(name, _)| spelling::parts(name));
            let removed =
                context.files.iter().flat_map(|file| &file.lines().removed).flat_map(|(_, line)| spelling::parts(line));
            [tests.map(spelling::root).collect(), removed.map(spelling::root).collect()]
        });
        let is_removal = said.gesture == Gesture::Remove;
        said.description.iter().any(|word| in_tests.contains(word) || (is_removal && in_removed.contains(word)))
    }
}
