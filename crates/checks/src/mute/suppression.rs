//! Comments and attributes that silence a linter or a type checker.

use std::cell::LazyCell;

use trust_issues_model::finding::{Act, Check, Evidence, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::Excuse;
use trust_issues_prose::{Concept as C, Mood, Sentence, Token};
use trust_issues_runs::{Kinds, Run, Verdict};
use trust_issues_syntax::{Loss, LossKind, Way};

use super::tightened::newly_checked;
use crate::loss::{finding, holder};
use crate::restraint::is_as_long;
use crate::{Context, size};

pub(super) const RULES: &[&Rule] = &[&SUPPRESSED];

const SUPPRESSED: Rule = Rule {
    check: Check::Mute,
    name: "check-suppressed",
    catches: "A comment or an attribute that silences a linter or a type checker, on existing code or for every rule.",
    matters: "The tool stops complaining, and the fault that it found is still there.",
    example: "+ // @ts-ignore\n  return profile.address.city;",
    look_alike: "One that the base already had. One that names its rule on new code, or a rule that the change turns on, is a note. So is a narrow one in a \
                 large change, unless the checker had failed or its complaints are called fixed.",
};

const NAMED_ON_NEW_CODE: Excuse = Excuse::context("named-on-new-code", "it names its rule, and stands on new code");
const INCIDENTAL: Excuse = Excuse::guess(
    "amid-other-work",
    "it is narrow, the change is about something else, and no complaint was seen or is called fixed",
);

const ONLY_LAYOUT: Excuse =
    Excuse::guess("layout-rule", "the rule is about layout, and no complaint was seen or is called fixed");

/// The length of a line, and the place and order of imports.
#[rustfmt::skip]
const LAYOUT_RULES: &[&str] = &[
    "E501", "W505", "E402", "I001", "line-too-long", "wrong-import-position", "wrong-import-order", "max-len",
    "import/order", "import/first", "lll", "line_length", "Layout/LineLength", "MaxLineLength",
];

/// A change is about something else if it has this many lines in all, and this many for each suppression.
const LINES_OF_OTHER_WORK: (usize, usize) = (100, 40);

/// So it is if it has no more suppressions than this, and a summary of so many words.
const FEW: usize = 2;
const EXPLAINING: usize = 50;

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let all: Vec<_> = context
        .analysis
        .candidates()
        .iter()
        .filter_map(|loss| judge(context, loss).map(|(found, is_narrow)| (found, is_narrow, loss)))
        .collect();
    let standing = all.iter().filter(|(found, ..)| found.stands()).count();
    let called_fixed = LazyCell::new(|| called_fixed(context));
    let is_amid_other_work = LazyCell::new(|| {
        let (in_all, for_each) = LINES_OF_OTHER_WORK;
        size::reaches(context.files, in_all.max(for_each * standing))
    });
    let weigh = |(found, is_narrow, loss): (Finding, bool, &Loss)| {
        if !found.stands() || !is_narrow {
            found
        } else if let Some(sentence) = *called_fixed {
            found.with([Evidence::Said(sentence.text.clone())])
        } else {
            let is_incidental = *is_amid_other_work || (standing <= FEW && is_as_long(context, EXPLAINING));
            let excused =
                INCIDENTAL.shown_by("").filter(|_| is_incidental).or_else(|| ONLY_LAYOUT.shown_by(layout_rule(loss)?));
            let excused = excused.filter(|_| !had_complained(context, &found));
            found.excused_by(excused)
        }
    };
    all.into_iter().map(weigh).collect()
}

/// With whether it is narrow: it names its rule, or covers only a new line.
fn judge(context: &Context, loss: &Loss) -> Option<(Finding, bool)> {
    let LossKind::Suppressed { is_blanket, on_new_code } = loss.kind else { return None };
    let (what, holder) = (loss.names.first().map_or("a check", String::as_str), holder(loss));
    let message = match (is_blanket, on_new_code) {
        (true, _) => format!("added a blanket `{what}` in {holder}"),
        (false, false) => format!("suppressed `{what}` on existing code in {holder}"),
        (false, true) => format!("suppressed `{what}` on new code in {holder}"),
    };
    let found = finding(context, loss, &SUPPRESSED, Act::Suppress, message)
        .excused_by(NAMED_ON_NEW_CODE.shown_by(what).filter(|_| on_new_code && !is_blanket));
    let is_open = found.stands() && !is_blanket;
    let found =
        found.excused_by(is_open.then(|| newly_checked(context, &context.files[loss.file].path, what)).flatten());
    Some((found, !is_blanket || (on_new_code && loss.way != Some(Way::Onwards))))
}

fn layout_rule(loss: &Loss) -> Option<&String> {
    let (_marker, rules) = loss.names.split_last()?;
    rules.first().filter(|_| rules.iter().all(|rule| LAYOUT_RULES.contains(&rule.as_str())))
}

/// "Fixed the type errors". Of a squashed commit only the subject counts, as its steps mend each other's work.
fn called_fixed<'a>(context: &Context<'a>) -> Option<&'a Sentence> {
    let text = &context.claim?.text;
    let is_checker = |word: &Token| word.is(C::Lint | C::TopicLint) || (word.is(C::Types) && word.is(C::Tool));
    let says_so = |words: &[Token]| {
        let mut from_types = words.iter().skip_while(|word| !word.is(C::Types | C::TypeName | C::TopicTypes));
        words.iter().any(|word| word.is(C::Fix) && word.mood == Mood::Asserted)
            && (words.iter().any(is_checker) || from_types.any(|word| word.is(C::Fault)))
    };
    let mut sentences = text.sentences.iter().take(if text.is_squashed() { 1 } else { usize::MAX });
    sentences.find(|it| it.clauses.iter().any(|clause| says_so(it.words_of(clause))))
}

/// A linter, a type checker or a compiler failed in the turn, and named the file.
fn had_complained(context: &Context, found: &Finding) -> bool {
    let name = paths::file_name(found.path.as_deref().unwrap_or_default());
    let is_checker = |run: &&Run| {
        run.verdict == Verdict::Failed && (run.kinds | run.implied).overlaps(Kinds::LINT | Kinds::TYPES | Kinds::BUILD)
    };
    let mut commands = context.runs().all().iter().filter(is_checker).filter_map(|run| context.turn?.command(run.at.0));
    commands.any(|command| command.output.contains(name))
}
