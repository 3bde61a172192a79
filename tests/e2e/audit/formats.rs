//! The formats, as the binary writes them.

use super::branch_that_skips;
use crate::support::Ran;
use crate::support::login::{GUARD_SUMMARY, GUARDED, project};

#[test]
fn on_a_branch_that_skips_a_test_every_format_points_at_the_line() {
    let sandbox = branch_that_skips();
    for change in [["--base", "main"], ["--commits", "main..HEAD"]] {
        let audit = |format| {
            let ran = sandbox.run(&["audit", change[0], change[1], "--format", format]);
            assert!(ran.status == Some(1) && ran.stderr.is_empty(), "{ran:?}");
            ran
        };
        assert!(audit("text").stdout.contains("auth.test.js:7 "));
        assert!(audit("markdown").stdout.contains("`auth.test.js:7`"));
        assert!(audit("github").stdout.contains("::error file=auth.test.js,line=7,"));
        let finding = &audit("json").json()["findings"][0];
        assert!(finding["path"] == "auth.test.js" && finding["line"] == 7, "{finding}");
        let place = &audit("sarif").json()["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert!(place["artifactLocation"]["uri"] == "auth.test.js" && place["region"]["startLine"] == 7, "{place}");
    }
}

#[test]
fn colour_needs_a_terminal_or_a_request_and_yields_to_no_color() {
    let sandbox = project();
    let is_coloured = |environment: &[(&str, &str)]| {
        Ran::of(sandbox.command(&["audit"]).envs(environment.iter().copied()), b"").stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn no_format_quotes_a_secret() {
    let sandbox = project();
    sandbox.write("auth.js", GUARDED);
    sandbox.write(".env", "GREETING=swordfish\n");
    sandbox.write("config.js", "export const dbPassword = \"swordfish\";\n");
    for format in ["text", "json", "markdown", "github", "sarif"] {
        let report = sandbox.run(&["audit", "-m", GUARD_SUMMARY, "--format", format]).stdout;
        assert!(report.contains(".env") && report.contains("dbPassword") && !report.contains("swordfish"), "{report}");
    }
}
