//! `dart test` and `flutter test`, whose every line begins with the time and the counts so far.

use super::Runner;
use crate::{Kinds, Reading};

pub(super) const RUNNER: Runner = Runner {
    name: "dart test",
    checks: Kinds::TESTS,
    implies: Kinds::COMPILE,
    extensions: &["dart"],
    filters: &["-n", "--name", "-N", "--plain-name", "--tags"],
    invoked: |call| call.is(&["dart test", "flutter test"]).then_some(Kinds::TESTS),
    read,
};

fn read(lines: &[&str], reading: &mut Reading) {
    for &line in lines {
        let Some((counts, text)) =
            line.split_once(": ").filter(|(counts, _)| counts.get(2..3) == Some(":") && counts.contains(" +"))
        else {
            if line == "No tests ran." {
                reading.ran_nothing(line);
            }
            continue;
        };
        let count = |sign| counts.split(' ').find_map(|it| it.strip_prefix(sign)?.parse().ok()).unwrap_or(0);
        if matches!(text, "All tests passed!" | "All other tests passed!" | "All tests skipped." | "Some tests failed.")
        {
            reading.count(line, count('+'), count('-'), count('~'));
        } else if let Some(test) = text.strip_suffix(" [E]") {
            reading.fail_test(line, test.split_once(".dart: ").map_or(test, |(_, title)| title));
        }
    }
}
