//! Pester, which exits with 0 after a failure unless it is told otherwise.

use super::Runner;
use crate::output::{after, untimed};
use crate::{Kinds, Reading};

pub(super) const RUNNER: Runner = Runner {
    name: "Pester",
    checks: Kinds::TESTS,
    implies: Kinds::NONE,
    extensions: &["ps1", "psm1"],
    filters: &["-FullNameFilter", "-TagFilter", "-Tag"],
    invoked: |call| call.is(&["Invoke-Pester"]).then_some(Kinds::TESTS),
    read,
};

fn read(lines: &[&str], reading: &mut Reading) {
    for &line in lines {
        if line.starts_with("Tests Passed: ") {
            reading.count(line, after(line, &["Passed"]), after(line, &["Failed"]), after(line, &["Skipped"]));
        } else if let Some((test, _)) =
            line.strip_suffix("s)").and_then(|it| it.rsplit_once(" (")).filter(|(_, times)| times.contains("s|"))
            && let Some((_, title)) =
                untimed(test).rsplit_once('.').filter(|_| !test.starts_with("[+]") && !test.contains(".ps1"))
        {
            reading.name_failing(title);
        }
    }
}
