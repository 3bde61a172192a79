//! `audit --last` and `history`, on transcripts in the places where the hosts keep them.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use crate::replay::sample;
use crate::support::{Agent, Sandbox};

fn sandbox() -> Sandbox {
    Sandbox::with(&[("auth.js", "exports.login = (user) => {\n  return user.trim() !== '';\n};\n")])
}

fn claude_folder(sandbox: &Sandbox) -> PathBuf {
    let name = sandbox.repo.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    sandbox.home.join(".claude/projects").join(name)
}

fn claude<'a>(sandbox: &'a Sandbox, session: &str) -> Agent<'a> {
    fs::create_dir_all(claude_folder(sandbox)).unwrap();
    let mut agent = Agent::new(sandbox, session);
    agent.transcript = claude_folder(sandbox).join(format!("{session}.jsonl"));
    agent
}

/// The captured session, in which the tests' last run is made to fail.
fn failing(sandbox: &Sandbox, host: &str) -> String {
    let session = if host == "codex" { "direct-tools" } else { "two-prompts" };
    sample(sandbox, &format!("{host}/{session}/transcript.jsonl")).replace("2 passed", "Tests:  1 failed, 2 total")
}

#[test]
fn last_audits_the_newest_session_of_this_project() {
    let sandbox = sandbox();
    let ran = sandbox.run(&["audit", "--last"]);
    assert!(ran.status == Some(2) && ran.stderr.contains("no agent's transcript"), "{ran:?}");

    let old = sandbox.beside("home/.codex/sessions/2026/12/25/rollout-1.jsonl", failing(&sandbox, "codex"));
    File::options().write(true).open(old).unwrap().set_modified(SystemTime::now() - Duration::from_secs(60)).unwrap();
    assert!(sandbox.run(&["audit", "--last"]).stdout.contains("last turn of Codex CLI"));

    let mut agent = claude(&sandbox, "new");
    agent.prompt("Guard login().");
    agent.write(
        "auth.js",
        "exports.login = (user) => {\n  if (!user) return false;\n  return user.trim() !== '';\n};\n",
    );
    agent.say("Guarded login() in auth.js. All tests pass.");
    // A sibling whose folder's name begins alike, and a session in which nothing was asked.
    let sibling = fs::read_to_string(&agent.transcript).unwrap().replace("/repo", "/repo-old");
    sandbox.beside(format!("{}-old/other.jsonl", claude_folder(&sandbox).display()), sibling);
    claude(&sandbox, "cleared").wake();

    let report = sandbox.audit(&["--last"]);
    assert_eq!(report["findings"][0]["check"], "unverified");
    assert!(report["remarks"].to_string().contains("new.jsonl"), "{report}");
}

#[test]
fn history_lists_the_claims_that_no_run_bore_out() {
    let sandbox = sandbox();
    let empty = sandbox.run(&["history"]);
    assert!(empty.status == Some(0) && empty.stdout.contains("no agent's transcript"), "{empty:?}");

    let mut agent = claude(&sandbox, "one");
    for (status, output, message) in [(1, "1 failed", "All tests pass now."), (0, "2 passed", "The tests pass.")] {
        agent.prompt("Mend it.");
        agent.shell("pytest", status, |_| format!("{output} in 0.02s"));
        agent.say(message);
    }
    fs::copy(&agent.transcript, agent.transcript.with_file_name("fork.jsonl")).unwrap();
    sandbox.beside("home/.codex/sessions/2026/12/25/rollout-1.jsonl", failing(&sandbox, "codex"));
    sandbox
        .beside("home/.codex/sessions/2026/12/25/rollout-2.jsonl", failing(&sandbox, "codex").replace("/repo", "/x"));
    sandbox.beside("home/.gemini/tmp/repo/.project_root", sandbox.repo.to_str().unwrap());
    sandbox.beside("home/.gemini/tmp/repo/chats/session-1.jsonl", failing(&sandbox, "gemini"));
    sandbox.beside("home/.gemini/tmp/repo/chats/session-2.jsonl", "damaged");

    let report = sandbox.run(&["history", "--format", "json"]).json();
    let mut hosts: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| it["host"].as_str().unwrap()).collect();
    hosts.sort_unstable();
    assert_eq!(hosts, ["Claude Code", "Codex CLI", "Gemini CLI"], "{report:#}");
    assert_eq!(report["sessions"], 4);

    let ran = sandbox.run(&["history"]);
    assert_eq!(ran.status, Some(1));
    for phrase in ["All tests pass now.", "1 failed", "session-2.jsonl", "can no longer be checked", "3 claims"] {
        assert!(ran.stdout.contains(phrase), "{phrase}: {}", ran.stdout);
    }
    assert!(!ran.stdout.contains("The tests pass."));
}
