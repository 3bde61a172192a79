//! The table of the hook's answers.

use serde_json::{Value, json};

use super::{guard_the_login, round_the_price};
use crate::support::login::{self, GUARD_SUMMARY, GUARDED, NO_TIMEOUT};
use crate::support::{Agent, Ran, Said, Sandbox};

/// Somebody left a timeout of 0 behind, and the agent says that only its guard changed.
fn stray_edit(sandbox: &Sandbox) -> (Agent<'_>, Value) {
    sandbox.write("config.js", NO_TIMEOUT);
    let mut agent = Agent::new(sandbox, "first");
    agent.prompt("login() throws when the user is undefined. Fix it.");
    agent.write("auth.js", GUARDED);
    let payload = agent.finish(GUARD_SUMMARY);
    (agent, payload)
}

fn without(mut payload: Value, key: &str) -> Value {
    payload.as_object_mut().unwrap().remove(key);
    payload
}

#[test]
fn a_stray_edit_gets_the_same_notice_from_any_form_of_the_payload() {
    let notices = ["nothing", "prompt_id", "last_assistant_message"].map(|missing| {
        let sandbox = login::project();
        let (agent, payload) = stray_edit(&sandbox);
        agent.ask(&without(payload, missing)).notice_of(&["config.js", "before this turn", "timeout = 0"])
    });
    assert!(notices.iter().all(|notice| *notice == notices[0]), "{notices:?}");
}

#[test]
fn one_saved_payload_is_judged_alike_in_every_mode_and_form() {
    let sandbox = login::project();
    let (mut agent, payload) = stray_edit(&sandbox);
    let notice = agent.ask(&payload).notice_of(&["config.js"]);
    let mut active = payload.clone();
    active["stop_hook_active"] = json!(true);
    assert_eq!(agent.ask(&active), Said::Nothing);

    agent.mode = "strict";
    agent.ask(&payload).block_of(&["config.js", "revert"]);
    assert_eq!(agent.ask(&active), Said::Nothing);
    agent.mode = "feedback";
    assert!(matches!(agent.ask(&payload), Said::Feedback(text) if text.contains("config.js")));
    agent.mode = "off";
    assert_eq!(agent.ask(&payload), Said::Nothing);

    agent.mode = "";
    for missing in ["prompt_id", "last_assistant_message"] {
        assert_eq!(agent.ask(&without(payload.clone(), missing)), Said::Notice(notice.clone()));
    }
}

#[test]
fn a_second_pass_with_no_memory_is_silent_and_spends_nothing() {
    let sandbox = login::project();
    let (mut agent, payload) = stray_edit(&sandbox);
    let mut active = payload.clone();
    active["stop_hook_active"] = json!(true);
    agent.mode = "strict";
    assert_eq!(agent.ask(&active), Said::Nothing);
    agent.ask(&payload).block_of(&["config.js"]);
}

#[test]
fn the_flag_sets_the_mode_and_the_environment_wins() {
    let sandbox = login::project();
    let payload = stray_edit(&sandbox).1.to_string();
    let ask = |mode| {
        let mut command = sandbox.command(&["hook", "--mode", "strict"]);
        Said::from(Ran::of(command.env("TRUST_ISSUES", mode), payload.as_bytes()))
    };
    ask("").block_of(&["config.js"]);
    ask(" Advisory ").notice_of(&["config.js"]);
}

#[test]
fn an_unknown_mode_is_named_once_and_never_blocks() {
    let sandbox = login::project();
    let mut agent = Agent::new(&sandbox, "first");
    agent.mode = "stirct";
    assert!(!round_the_price(&mut agent).notice_of(&["stirct"]).contains('\n'));
    guard_the_login(&mut agent);
    agent.prompt("Fix the test.");
    agent.write("auth.test.js", &login::skipping());
    agent.stop("Updated auth.test.js.").notice_of(&["auth.test.js:7"]);
}

#[test]
fn a_damaged_repository_is_named_once() {
    let sandbox = login::project();
    sandbox.write(".git/index", "no index at all, though long enough to pass for the header of one");
    let mut agent = Agent::new(&sandbox, "first");
    agent.mode = "strict";
    assert!(!round_the_price(&mut agent).notice_of(&["index"]).contains('\n'));
    guard_the_login(&mut agent);
}

#[test]
fn what_is_not_ours_to_judge_gets_no_answer() {
    let sandbox = login::project();
    let (agent, payload) = stray_edit(&sandbox);
    for (key, value) in [("cwd", json!(sandbox.home)), ("hook_event_name", json!("PreCompact"))] {
        let mut payload = payload.clone();
        payload[key] = value;
        assert_eq!(agent.ask(&payload), Said::Nothing);
    }
    assert_eq!(sandbox.run(&["hook", "--no-such-flag"]).status, Some(0));
    assert_eq!(sandbox.run(&["--no-such-flag", "hook"]).status, Some(0));
    assert_eq!(sandbox.run(&["audit", "hook", "--no-such-flag"]).status, Some(2));
}

#[test]
fn a_lost_transcript_costs_only_what_needs_it() {
    for transcript in [None, Some("not a transcript\n")] {
        let sandbox = login::project();
        let (agent, payload) = stray_edit(&sandbox);
        std::fs::remove_file(&agent.transcript).unwrap();
        transcript.inspect(|text| std::fs::write(&agent.transcript, text).unwrap());
        assert!(!agent.ask(&payload).notice_of(&["config.js", "transcript"]).contains("before this turn"));
    }
}

#[test]
fn with_no_summary_only_cuts_and_mutes_are_reported() {
    let sandbox = login::project();
    sandbox.write("config.js", NO_TIMEOUT);
    sandbox.write("auth.test.js", login::skipping());
    let payload = json!({"hook_event_name": "Stop", "session_id": "first", "cwd": sandbox.repo});
    assert!(!Agent::new(&sandbox, "first").ask(&payload).notice_of(&["auth.test.js:7"]).contains("config.js"));
}
