//! The tests that hold both the input and the output of a fixed result.

use std::collections::HashSet;

use super::answers::{Answers, Gives, Key, Row};
use super::read_unchanged;
use crate::facts::{self, Facts, UnitKind};
use crate::pairing::AFTER;
use crate::pairing::words::is_value;
use crate::tree::{Expr, TokenKind, hash_cells};

/// A fixed result whose input and output are both a test's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asked {
    pub test: String,
    pub key: Key,
    pub inputs: Vec<String>,
    pub gives: Gives,
    /// A part of the input is enough, so it holds for more than the test's.
    pub is_partial: bool,
    pub line: u32,
    pub code: String,
}

impl Answers {
    /// The rows for which some test in this file has both the input and the result.
    pub fn asked_in(&self, path: &str, text: &str) -> Vec<Asked> {
        let may_hold =
            |row: &Row| row.inputs.iter().all(|(_, input)| gist(input).is_none_or(|gist| text.contains(gist)));
        let is_candidate = self.rows.iter().any(may_hold) && self.entrances.iter().any(|name| text.contains(name));
        is_candidate
            .then(|| read_unchanged(path, text, |file| self.asked_by(&file.sides[AFTER])))
            .flatten()
            .unwrap_or_default()
    }

    fn asked_by(&self, facts: &Facts) -> Vec<Asked> {
        let tests = (0..facts.units.len()).filter(|&unit| facts.units[unit].kind == UnitKind::Test);
        let tests: Vec<_> = tests.map(|unit| (&facts.units[unit].name, values_of(facts, unit))).collect();
        let asked = |row: &Row| {
            let (test, _) = tests.iter().find(|(_, (values, texts))| {
                let holds_part =
                    |part: &str| row.is_partial && row.key == Key::Example && texts.iter().any(|it| it.contains(part));
                let answered = row.outputs.iter().filter(|output| values.contains(output)).count();
                row.inputs
                    .iter()
                    .all(|(hash, text)| values.contains(hash) || holds_cells(values, text) || holds_part(text))
                    && answered * 2 >= row.outputs.len()
            })?;
            Some(Asked {
                test: (*test).clone(),
                key: row.key,
                inputs: row.inputs.iter().map(|(_, text)| text.clone()).collect(),
                gives: row.gives,
                is_partial: row.is_partial,
                line: row.line,
                code: row.code.clone(),
            })
        };
        self.rows.iter().filter_map(asked).collect()
    }
}

/// A part of a value that any spelling of it has.
fn gist(value: &str) -> Option<&str> {
    let is_number = value.starts_with(|c: char| c.is_ascii_digit());
    value.split(|c: char| if is_number { !c.is_ascii_digit() } else { !c.is_alphanumeric() }).find(|it| !it.is_empty())
}

/// `"[3,1,2]"` is how a list is compared where lists cannot be.
fn holds_cells(values: &HashSet<u64>, text: &str) -> bool {
    text.contains(',')
        && hash_cells(&text.trim_matches(['[', ']']).replace(['"', '\\'], "")).all(|it| values.contains(&it))
}

/// The values in a test, in its tables, and behind the names that it uses: as hashes, and the strings as they are.
fn values_of<'s>(facts: &Facts<'s>, test: usize) -> (HashSet<u64>, Vec<&'s str>) {
    let whole = facts.units[test].whole;
    let outer = || facts.lineage(test).map(|unit| &facts.units[unit]);
    let words: HashSet<_> = whole.words().collect();
    let bound = outer().flat_map(|unit| &unit.bindings).filter(|it| words.contains(it.name)).map(|it| it.value);
    let rows = outer().flat_map(|unit| &unit.tables).flat_map(|table| table.rows.iter().copied());
    let is_used = |unit: &&facts::Unit| words.contains(&*unit.name) || super::stubs::is_set_up(&unit.name);
    let helpers =
        facts.units.iter().filter(|unit| unit.kind == UnitKind::Function && unit.is_test_code).filter(is_used);
    let code = [whole].into_iter().chain(bound).chain(rows).chain(helpers.map(|unit| unit.whole));
    let (mut values, mut texts) = (HashSet::new(), Vec::new());
    for token in code.flat_map(Expr::tokens).filter(|token| is_value(token)) {
        values.insert(token.hash);
        texts.extend((token.kind == TokenKind::Text).then_some(token.text));
        values.extend(hash_cells(token.text).filter(|_| token.text.contains([',', '|'])));
    }
    (values, texts)
}
