//! ExUnit, which `mix test` starts.

use super::Runner;
use crate::output::{before, leading_number, until};
use crate::{Kinds, Reading};

pub(super) const RUNNER: Runner = Runner {
    name: "ExUnit",
    checks: Kinds::TESTS,
    implies: Kinds::COMPILE,
    extensions: &["ex", "exs", "heex"],
    filters: &["--only", "--exclude", "--failed", "--stale"],
    invoked: |call| call.is(&["mix test"]).then_some(Kinds::TESTS),
    read,
};

fn read(lines: &[&str], reading: &mut Reading) {
    // Other runners word their totals alike, but not their times or their failures.
    let is_its_own = lines.iter().any(|line| line.ends_with("s sync)") || failing(line).is_some());
    for &line in lines.iter().filter(|_| is_its_own) {
        if leading_number(line).is_some() && line.contains(" failure") {
            let total = before(line, &["test", "tests", "doctest", "doctests", "property", "properties"]);
            let failed = before(line, &["failure", "failures", "invalid"]);
            reading.count_of(line, total, failed, before(line, &["skipped", "excluded"]));
        } else if let Some(title) = failing(line) {
            reading.name_failing(title);
        } else if let Some(title) = line.strip_prefix("* test ").filter(|it| it.contains("ms) [L#")) {
            reading.name_passing(until(title, " [L#"));
        }
    }
    // With `--trace`, a test that fails has the same line as one that passes.
    let Reading { passing, failing, .. } = reading;
    passing.retain(|test| !failing.contains(test));
}

/// `1) test adds two prices (CartTest)`
fn failing(line: &str) -> Option<&str> {
    let (number, rest) = line.split_once(") test ")?;
    let (title, module) = rest.rsplit_once(" (")?;
    (number.parse::<u32>().is_ok() && module.ends_with("Test)")).then_some(title)
}
