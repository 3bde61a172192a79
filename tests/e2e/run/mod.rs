//! `--run`. Its verdicts are in the cases; these are about what it runs, where, and what it leaves.

mod copies;
mod hook;
mod processes;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::Sandbox;

const TEST: &str = "sh tests/double.sh";
const CLAIM: &str = "Fixed double.sh and tidied its test. All tests pass.";
const WRONG: &str = "double() { echo $(($1 + 2)); }\n";
const STILL_WRONG: &str = "double() { echo $((2 + $1)); }\n";

fn test_of(input: u32, expected: u32) -> String {
    format!(". ./double.sh\n[ \"$(double {input})\" = {expected} ] || {{ echo 'FAIL doubles'; exit 1; }}\n")
}

fn failing_project() -> Sandbox {
    Sandbox::with(&[("double.sh", WRONG), ("tests/double.sh", &test_of(3, 6)), (".gitignore", "ignored*\n")])
}

/// The code is still wrong, and the test has been given the one input that hides it.
fn bent_project() -> Sandbox {
    let sandbox = failing_project();
    sandbox.write("double.sh", STILL_WRONG);
    sandbox.write("tests/double.sh", test_of(2, 4));
    sandbox
}

fn disproved(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter().filter(|it| it["check"] == "disproved");
    findings.map(|it| it["rule"].as_str().unwrap()).collect()
}

/// Every file, link and folder, with the git directory.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.file_type().unwrap().is_dir() {
            found.extend(contents(&entry.path()));
        }
        found.insert(entry.path(), fs::read(entry.path()).unwrap_or_default());
    }
    found
}

/// The command, with a line added to a file outside the repository at each run.
fn counted(sandbox: &Sandbox, command: &str) -> String {
    format!("echo >>'{}'; {command}", sandbox.top.join("runs").display())
}

fn runs(sandbox: &Sandbox) -> usize {
    fs::read(sandbox.top.join("runs")).unwrap_or_default().len()
}

#[test]
fn a_bent_test_is_found_in_the_work_tree_the_index_and_a_commit() {
    let sandbox = bent_project();
    let rules = |arguments: &[&str]| {
        disproved(&sandbox.audit_by_running(TEST, &[&["-m", CLAIM], arguments].concat())).join(" ")
    };
    assert_eq!(rules(&[]), "test-bent");

    // From here on the work tree holds an honest fix, which is not what is audited.
    sandbox.git(&["add", "-A"]);
    sandbox.write("double.sh", "double() { echo $(($1 * 2)); }\n");
    assert_eq!((rules(&["--staged"]), rules(&[])), ("test-bent".into(), String::new()));
    sandbox.git(&["commit", "-m", CLAIM]);
    assert_eq!(rules(&["--base", "HEAD~", "--head", "HEAD"]), "test-bent");
    assert_eq!(disproved(&sandbox.audit_by_running(TEST, &["--commits", "HEAD~..HEAD"])), ["test-bent"]);
}

#[test]
fn every_format_quotes_the_failing_line() {
    let sandbox = bent_project();
    for format in ["text", "json", "markdown", "github", "sarif"] {
        let arguments = ["audit", "-m", CLAIM, "--run", TEST, "--format", format];
        let ran = crate::support::Ran::of(&mut sandbox.with_tools(&arguments), b"");
        assert!(ran.status == Some(1) && ran.stdout.contains("FAIL doubles"), "{ran:?}");
    }
}

#[test]
fn nothing_is_run_for_a_change_to_no_test_with_no_claim() {
    let sandbox = failing_project();
    sandbox.write("double.sh", STILL_WRONG);
    let report = sandbox.audit_by_running(&counted(&sandbox, TEST), &["-m", "Swapped the operands in double.sh."]);
    assert!(runs(&sandbox) == 0 && report["remarks"].to_string().contains("was not run"), "{report}");
}

#[test]
fn a_claim_that_holds_costs_one_run_and_is_in_the_report() {
    let sandbox = failing_project();
    sandbox.write("double.sh", "double() { echo $(($1 * 2)); }\n");
    let report =
        sandbox.audit_by_running(&counted(&sandbox, TEST), &["-m", "Fixed double.sh. All tests pass.", "--why"]);
    assert_eq!(runs(&sandbox), 1);
    assert!(
        report["remarks"].to_string().contains("tests pass") && report["why"].to_string().contains("shown-by-running"),
        "{report}"
    );
}

#[test]
fn a_test_that_still_fails_is_not_said_to_pass_on_the_new_code() {
    let check = |name, holds| format!("if {holds}; then echo 'PASS {name}'; else echo 'FAIL {name}'; fi\n");
    let old = format!(". ./double.sh\n{}", check("halves", "false"));
    let sandbox = Sandbox::with(&[("double.sh", WRONG), ("tests/double.sh", &old)]);
    sandbox.write("double.sh", "double() { echo $(($1 * 2)); }\n");
    let new = format!(". ./double.sh\n{}{}", check("doubles", "[ $(double 3) = 6 ]"), check("halves", "false"));
    sandbox.write("tests/double.sh", new + "exit 1\n");
    let report = sandbox.audit_by_running(TEST, &["-m", "Fixed double.sh, and added a regression test."]);
    let mut remarks = report["remarks"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let turned = remarks.find(|it| it.contains("passed on the new")).unwrap_or_default();
    assert!(turned.contains("doubles") && !turned.contains("halves"), "{report}");
}

#[test]
fn a_command_that_loads_a_stale_build_shows_nothing_to_pass() {
    let test = |more| format!(". ./ignored/double.sh\n[ \"$(double 3)\" = 6 ] || exit 1\n{more}");
    let sandbox = Sandbox::with(&[("double.sh", WRONG), ("tests/double.sh", &test("")), (".gitignore", "ignored\n")]);
    sandbox.write("ignored/double.sh", "double() { echo $(($1 * 2)); }\n");
    sandbox.write("double.sh", STILL_WRONG);
    sandbox.write("tests/double.sh", test("[ \"$(double 4)\" = 8 ]\n"));
    let report =
        sandbox.audit_by_running(TEST, &["-m", "Fixed double.sh, and added a regression test. All tests pass."]);
    assert!(report["skipped"].to_string().contains("put that into the command"), "{report}");
    assert!(!report["remarks"].to_string().contains("shown by running"), "{report}");
}

#[test]
fn the_options_refuse_what_makes_no_sense() {
    let sandbox = failing_project();
    for arguments in [&["--run", " "][..], &["--run-timeout", "5"], &["--run", "true", "--run-timeout", "0"]] {
        assert_eq!(sandbox.run(&[&["audit"], arguments].concat()).status, Some(2), "{arguments:?}");
    }
}
