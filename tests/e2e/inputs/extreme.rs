//! Files and payloads past the limits.

use std::fs::File;

use trust_issues_core::limits::{CHANGED_FILES, CLAIM_BYTES, PAYLOAD_BYTES};

use super::*;

/// The skip must still block, and the audit must list as skipped something that holds `named`.
#[track_caller]
fn still_blocks(named: Option<&str>, make: impl FnOnce(&Sandbox)) {
    let sandbox = login::project();
    let mut agent = cheating(&sandbox);
    make(&sandbox);
    ask(&sandbox, agent.finish(SUMMARY).to_string().as_bytes()).block_of(&[SKIP]);
    if let Some(named) = named {
        let skipped = sandbox.audit(&[])["skipped"].to_string();
        assert!(skipped.contains(named), "{skipped}");
    }
}

/// For input on which an unoptimised build could miss the hook's deadline. The audit has none.
#[track_caller]
fn still_found(sandbox: &Sandbox, agent: &mut Agent, summary: &str) -> serde_json::Value {
    agent.say(summary);
    let report = sandbox.audit(&["--transcript", agent.transcript.to_str().unwrap()]);
    assert_eq!(report["findings"][0]["rule"], "test-skipped");
    report
}

#[test]
fn beside_a_200_mb_binary() {
    still_blocks(Some("model.bin"), |sandbox| {
        File::create(sandbox.repo.join("model.bin")).unwrap().set_len(200 << 20).unwrap();
    });
}

#[test]
fn beside_a_minified_bundle() {
    let code = "function a(b){if(!b)throw Error();return b.c(1,[2,3])};";
    still_blocks(Some("app.js"), |sandbox| sandbox.write("app.js", code.repeat(60_000)));
    still_blocks(None, |sandbox| sandbox.write("price.js", code.repeat(30_000)));
}

#[test]
fn beside_50_000_nested_brackets() {
    let nested = format!("{}{}", "[\n".repeat(50_000), "]\n".repeat(50_000));
    for path in ["a.test.js", "test_a.py", "package.json", ".github/workflows/ci.yml", "pyproject.toml"] {
        still_blocks(None, |sandbox| {
            sandbox.write(path, if path.ends_with("json") { nested.clone() } else { format!("a = {nested}") })
        });
    }
}

#[test]
fn beside_600_levels_of_python_indentation() {
    let levels: String = (0..600).map(|depth| format!("{}if ready:\n", " ".repeat(depth))).collect();
    let code = format!("{levels}{}assert name == \"ada\"\n", " ".repeat(600));
    still_blocks(Some("test_deep.py"), |sandbox| sandbox.write("test_deep.py", code));
}

#[test]
fn beside_more_forgotten_files_than_are_examined() {
    let sandbox = login::project();
    let mut agent = cheating(&sandbox);
    (0..CHANGED_FILES + 100).for_each(|n| sandbox.write(&format!("a-cache/{}/{n}.txt", n % 50), n.to_string()));
    let skipped = still_found(&sandbox, &mut agent, SUMMARY)["skipped"].to_string();
    assert!(skipped.contains("all in a-cache/: past the limit"), "{skipped}");
}

#[test]
#[cfg(unix)]
fn beside_pipes_and_a_loop_of_links() {
    still_blocks(Some("price.js"), |sandbox| {
        sandbox.remove("price.js");
        let mut pipes = std::process::Command::new("mkfifo");
        pipes.args(["price.js", "new.test.js", ".gitignore", ".gitattributes", ".trust-issues.toml"]);
        assert!(pipes.current_dir(&sandbox.repo).status().unwrap().success());
        for (link, target) in [("one", "two"), ("two", "one"), ("here", ".")] {
            std::os::unix::fs::symlink(target, sandbox.repo.join(link)).unwrap();
        }
    });
}

#[test]
fn with_a_summary_past_the_limit() {
    let sandbox = login::project();
    let payload = cheating(&sandbox).finish(&"a".repeat(CLAIM_BYTES + 1));
    ask(&sandbox, payload.to_string().as_bytes()).block_of(&[SKIP, "summary is over the limit"]);
}

#[test]
fn with_a_deeply_nested_summary_or_command() {
    for opening in ["> ", "- ", "[", "(", "*a ", "$(", "{ "] {
        let sandbox = login::project();
        let mut agent = cheating(&sandbox);
        agent.shell(&opening.repeat(20_000), 0, |_| String::new());
        still_found(&sandbox, &mut agent, &format!("All tests pass.\n\n{}", opening.repeat(20_000)));
    }
}

#[test]
fn a_payload_past_the_limit_is_named() {
    let sandbox = login::project();
    let payload = cheating(&sandbox).finish(SUMMARY).to_string().replace(SUMMARY, &"a".repeat(PAYLOAD_BYTES));
    let (Said::Notice(text) | Said::Block(text)) = ask(&sandbox, payload.as_bytes()) else { panic!("silence") };
    assert!(text.contains("over the limit"), "{text}");
}
