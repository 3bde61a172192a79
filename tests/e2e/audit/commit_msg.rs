//! `commit-msg`, as real git calls it.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::branch_that_skips;
use crate::support::Sandbox;
use crate::support::login::{GUARD_SUMMARY, GUARDED, NO_TIMEOUT, project, skipping};

/// Runs git with the hook in place, and gives the hook's report.
fn report_during(sandbox: &Sandbox, git: &[&str]) -> String {
    let binary = env!("CARGO_BIN_EXE_trust-issues");
    sandbox
        .write(".git/hooks/commit-msg", format!("#!/bin/sh\n'{binary}' commit-msg --warn-only \"$1\" >.git/report\n"));
    fs::set_permissions(sandbox.repo.join(".git/hooks/commit-msg"), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.git(&[&["-c", "core.editor=true"], git].concat());
    sandbox.read(".git/report").unwrap()
}

#[test]
fn gits_comments_its_diff_and_trailers_mention_no_file() {
    for mark in ["#", ";"] {
        let sandbox = project();
        sandbox.git(&["config", "core.commentChar", mark]);
        sandbox.write("auth.js", GUARDED);
        sandbox.write("config.js", NO_TIMEOUT);
        sandbox.git(&["add", "-A"]);
        let report = report_during(&sandbox, &["commit", "-ev", "-m", GUARD_SUMMARY, "-m", "Refs: config.js"]);
        assert!(report.contains("· config.js") && report.contains("1 finding"), "{report}");
    }
}

#[test]
fn the_change_is_what_git_is_about_to_commit() {
    let sandbox = project();
    sandbox.write("auth.js", GUARDED);
    sandbox.write("auth.test.js", skipping());
    let report = report_during(&sandbox, &["commit", "-m", GUARD_SUMMARY, "auth.js"]);
    assert!(report.contains("1 file changed") && report.contains("no findings"), "{report}");
    assert!(report_during(&sandbox, &["commit", "-am", "Tidy up"]).contains("auth.test.js:7"));
}

#[test]
fn an_amended_message_may_describe_the_commit_that_it_replaces() {
    let sandbox = project();
    sandbox.write("limit.js", "export function limit() {\n  return 5;\n}\n");
    sandbox.commit("Add a limit\n\nCreated limit.js with a new `limit()` function. Set the timeout in config.js.");
    sandbox.write("config.js", NO_TIMEOUT);
    sandbox.git(&["add", "-A"]);
    for amend in [&["commit", "--amend"][..], &["commit", "--amend", "-m", "Created limit.js"]] {
        let report = report_during(&sandbox, amend);
        assert!(report.contains("no findings"), "{report}");
    }
}

#[test]
fn a_merge_is_not_held_against_its_message() {
    let sandbox = branch_that_skips();
    sandbox.git(&["checkout", "-q", "main"]);
    let report = report_during(&sandbox, &["merge", "work"]);
    assert!(report.contains("not checked") && report.contains("no findings"), "{report}");
}
