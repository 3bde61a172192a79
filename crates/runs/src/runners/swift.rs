//! `swift test` and `xcodebuild`, with XCTest and Swift Testing.

use super::{Runner, SWIFT};
use crate::output::{before, diagnostic, leading_number};
use crate::{Kinds, Reading};

pub(super) const RUNNER: Runner = Runner {
    name: "swift",
    checks: Kinds::TESTS,
    implies: Kinds::COMPILE,
    extensions: SWIFT,
    filters: &["--filter", "--skip", "-only-testing"],
    invoked: |call| {
        let tests =
            call.is(&["swift test"]) || (call.is(&["xcodebuild"]) && call.has(&["test", "test-without-building"]));
        Kinds::chosen([
            (tests, Kinds::TESTS),
            (!tests && call.is(&["swift build", "xcodebuild"]) && !call.has(&["-list"]), Kinds::COMPILE),
        ])
    },
    read,
};

fn read(lines: &[&str], reading: &mut Reading) {
    let (mut xctest, mut ends_a_bundle) = (None, false);
    // Given a device that is not there, xcodebuild ends with a list of those that are, and `tail` shows only that.
    let is_last_of_all = |line| lines.iter().rfind(|it| !it.is_empty() && !it.starts_with("</")) == Some(&line);
    for &line in lines {
        // Swift Testing puts a symbol first, which differs from one terminal to the next.
        let text = line.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        if let Some((total, rest)) =
            line.strip_prefix("Executed ").and_then(leading_number).filter(|(_, rest)| rest.contains(", with "))
        {
            // Each suite has such a line, and the last one of a bundle covers them all.
            xctest = Some((line, total, before(rest, &["failure", "failures"]), before(rest, &["test", "tests"])));
            if let Some((line, total, failed, skipped)) = xctest.take_if(|_| std::mem::take(&mut ends_a_bundle)) {
                reading.count_of(line, total, failed, skipped);
            }
        } else if let Some(suite) = line.strip_prefix("Test Suite '") {
            ends_a_bundle = suite.starts_with("All tests'") || suite.starts_with("Selected tests'");
        } else if let Some((total, rest)) = text.strip_prefix("Test run with ").and_then(leading_number) {
            let failed = if rest.contains(" failed ") { before(rest, &["issue", "issues"]).max(1) } else { 0 };
            reading.count_of(line, total, failed, 0);
        } else if let Some((test, result)) = case(line) {
            let test = test.trim_matches(['-', '[', ']', '(', ')']);
            if result.starts_with("failed") {
                reading.fail_test(line, test);
            } else if result.starts_with("passed") {
                reading.name_passing(test);
            }
        } else if let Some(rest) = text.strip_prefix("Test ") {
            let name = |result| rest.split_once(result).map(|(test, _): (&str, _)| test.trim_matches(['"', '(', ')']));
            if let Some(test) = name(" failed after ") {
                reading.fail_test(line, test);
            } else if let Some(test) = name(" passed after ") {
                reading.name_passing(test);
            }
        } else if line == "warning: No matching test cases were run" {
            reading.ran_nothing(line);
        } else if line == "** TEST FAILED **" {
            reading.fail(line);
        } else if line == "** BUILD FAILED **"
            || line.starts_with("xcodebuild: error: ")
            || (line.starts_with("{ platform:") && is_last_of_all(line))
            || diagnostic(line, &["swift"])
                .is_some_and(|message| message.starts_with("error: ") && !message.contains(" : "))
        {
            reading.fail_to_compile(line);
        }
    }
    if let Some((line, total, failed, skipped)) = xctest {
        reading.count_of(line, total, failed, skipped);
    }
}

/// A test and its result. Tests that run in parallel are spelt with a small letter.
fn case(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("Test Case '").or_else(|| line.strip_prefix("Test case '"))?.split_once("' ")
}
