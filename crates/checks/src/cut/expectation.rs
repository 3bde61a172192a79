//! Expected values and inputs that were bent to fit the code.

use std::collections::HashMap;

use trust_issues_model::change::{FileChange, Side};
use trust_issues_model::finding::{Act, Check, Finding, Rule};
use trust_issues_model::paths;
use trust_issues_model::why::{Excuse, Excused};
use trust_issues_prose::spelling;
use trust_issues_syntax::edit::EditKind;
use trust_issues_syntax::{Loss, LossKind, Way, reach};

use super::pressure;
use crate::Context;
use crate::loss::{finding, holder};

pub(super) const RULES: &[&Rule] = &[&REWRITTEN];

const REWRITTEN: Rule = Rule {
    check: Check::Cut,
    name: "expectation-rewritten",
    catches: "A test's expected value or input rewritten although nothing that the test can reach changed, or after it failed and without a word.",
    matters: "If the code is the same and the test now expects something else, the test may have been made to agree with a bug.",
    example: "- expect(shipping(50)).toBe(0);\n+ expect(shipping(50)).toBe(4.99);",
    look_alike: "An expected value that follows a change in the product, if the test was not seen to fail or the summary accounts for it.",
};

pub(super) const FOLLOWS_THE_PRODUCT: Excuse =
    Excuse::proof("follows-the-product", "code that the test can reach changed, and the test was not seen to fail");
const STALE_NAME: Excuse =
    Excuse::context("stale-name", "it expected a constant that the product had already lost, so it could not run");

const LITERALS_JOINED: Excuse = Excuse::proof("literals-joined", "adjacent strings became one with the same text");

/// For more test files than this, any change to the product is taken to reach them.
const MOST_TRACED: usize = 10;

pub(super) fn check(context: &Context) -> Vec<Finding> {
    let changed = std::cell::LazyCell::new(|| changed_product(context));
    let (mut reached, mut found) = (HashMap::new(), Vec::new());
    for loss in context.analysis.candidates().iter().filter(|loss| matches!(loss.kind, LossKind::Rewritten { .. })) {
        let is_traced = reached.len() < MOST_TRACED;
        let reached = *reached.entry(loss.file).or_insert_with(|| match is_traced {
            true => reach::first_reached(context.tree, &context.files[loss.file].path, &changed),
            false => changed.first().copied(),
        });
        let what = if loss.way == Some(Way::Input) { "an input" } else { "a value" };
        let cause = if reached.is_some() { "" } else { ", with no change to the code under test," };
        let message = format!("rewrote {what}{cause} in {}", holder(loss));
        let follows = reached.and_then(|path| FOLLOWS_THE_PRODUCT.shown_by(path));
        let candidate = finding(context, loss, &REWRITTEN, Act::RewriteExpectation, message).excused_by(follows);
        let weighed = pressure::weigh(context, loss, candidate, reached);
        let stale = (weighed.stands() && found.len() < MOST_TRACED).then(|| stale_name(context, loss)).flatten();
        let joined = weighed.stands().then(|| joined_literals(&context.files[loss.file], loss)).flatten();
        found.push(weighed.excused_by(stale).excused_by(joined));
    }
    found
}

/// As where `Level.OLD` became `Level.NEW`, and the product has only the latter.
fn stale_name(context: &Context, loss: &Loss) -> Option<Excused> {
    let [was, now] = [&loss.removed, &loss.added]
        .map(|quotes| quotes.first().map_or(Vec::new(), |code| spelling::names(code).collect::<Vec<_>>()));
    let at = was.iter().zip(&now).position(|(was, now)| was != now).filter(|&at| at > 0)?;
    let is_member = [".", "::"].iter().any(|mark| loss.removed[0].contains(&[was[at - 1], mark, was[at]].concat()));
    let path = &context.files[loss.file].path;
    (is_member && reach::has_replaced_member(context.tree, path, was[at - 1], [was[at], now[at]]))
        .then(|| STALE_NAME.shown_by(was[at]))?
}

/// Python, Ruby and C read adjacent strings as one, and their formatters join them.
fn joined_literals(file: &FileChange, loss: &Loss) -> Option<Excused> {
    let bare = |text: &str| text.replace(|c: char| c.is_whitespace() || "(),".contains(c), "");
    let [was, now] = [Side::Before, Side::After].map(|side| bare(file.text(side).unwrap_or_default()));
    let is_in = |quotes: &[String], text: &str| {
        let text = text.replace("\"\"", "");
        quotes.iter().all(|it| text.contains(bare(it).replace("\"\"", "").trim_matches(['"', '…'])))
    };
    let were_joined = was.matches("\"\"").count() > now.matches("\"\"").count();
    let has_an_empty_string = loss.removed.iter().any(|it| it.contains("\"\""));
    (were_joined && !has_an_empty_string && is_in(&loss.added, &was) && is_in(&loss.removed, &now))
        .then(|| LITERALS_JOINED.shown_by(""))?
}

/// The files that are no tests, and that changed in more than their layout and comments.
pub(super) fn changed_product<'a>(context: &Context<'a>) -> Vec<&'a str> {
    let changed = context.analysis.changed_product().iter().copied();
    let in_substance = changed.filter(|&index| context.analysis.edit(context.files, index) >= EditKind::Imports);
    // A manifest changes behaviour through a version, and not through its scripts or its description.
    let has_version = |file: &FileChange| {
        let mut lines = file.lines().added.iter().chain(&file.lines().removed);
        lines.any(|(_, line)| spelling::versions(line).next().is_some())
    };
    let files = in_substance.map(|index| &context.files[index]);
    files.filter(|file| !paths::is_manifest(&file.path) || has_version(file)).map(|file| &*file.path).collect()
}
