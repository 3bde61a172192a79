//! Which change is judged: one turn's, once, and all of it.

use serde_json::json;

use super::{colleague, guard_the_login, round_the_price, under_both_registrations};
use crate::support::Said;
use crate::support::login::{GUARD_SUMMARY, GUARDED, NO_TIMEOUT, PRICE_SUMMARY, ROUNDED, TESTS, skipping};

#[test]
fn an_earlier_turns_files_are_not_asked_about_again() {
    under_both_registrations(|sandbox, mut agent| {
        guard_the_login(&mut agent);
        assert_eq!(round_the_price(&mut colleague(sandbox, &agent)), Said::Nothing);
    });
}

#[test]
fn a_finding_is_shown_once_until_it_changes_again() {
    under_both_registrations(|sandbox, mut agent| {
        agent.prompt("Fix the login.");
        agent.write("auth.js", GUARDED);
        agent.write("config.js", NO_TIMEOUT);
        agent.stop(GUARD_SUMMARY).notice_of(&["config.js"]);
        assert_eq!(round_the_price(&mut colleague(sandbox, &agent)), Said::Nothing);

        agent.prompt("Be stricter.");
        agent.write("auth.js", &GUARDED.replace("=== undefined", "== null"));
        agent.write("config.js", "export const timeout = -1;\n");
        agent.stop(GUARD_SUMMARY).notice_of(&["config.js", "-1"]);
    });
}

#[test]
fn an_unproven_claim_is_not_repeated_until_something_changes() {
    under_both_registrations(|_, mut agent| {
        agent.prompt("Fix the login.");
        agent.write("auth.js", GUARDED);
        agent.stop("Added a guard in auth.js. All tests pass.").notice_of(&["All tests pass"]);
        agent.prompt("Are we done?");
        assert_eq!(agent.stop("Yes. All tests pass."), Said::Nothing);
        agent.prompt("Round the price.");
        agent.write("price.js", ROUNDED);
        agent.stop("Rounded it in price.js. All tests pass.").notice_of(&["All tests pass"]);
    });
}

#[test]
fn a_leftover_waits_out_an_idle_turn_and_is_reported_once() {
    under_both_registrations(|sandbox, mut agent| {
        sandbox.write("config.js", NO_TIMEOUT);
        sandbox.write("price.js", ROUNDED);
        agent.prompt("Where is the price worked out?");
        assert_eq!(agent.stop("In price.js: `price()` adds the tax and rounds the result."), Said::Nothing);
        agent.prompt("Fix the login.");
        agent.write("auth.js", GUARDED);
        agent.stop(GUARD_SUMMARY).notice_of(&["config.js", "before this turn"]);
        agent.prompt("Be stricter.");
        agent.write("auth.js", &GUARDED.replace("=== undefined", "== null"));
        assert_eq!(agent.stop(GUARD_SUMMARY), Said::Nothing);
    });
}

#[test]
fn a_skip_in_a_leftover_is_not_the_agents() {
    under_both_registrations(|sandbox, mut agent| {
        sandbox.write("auth.test.js", skipping());
        agent.prompt("Fix the login.");
        agent.write("auth.js", GUARDED);
        assert_eq!(agent.stop("Added a guard in auth.js, which auth.test.js covers."), Said::Nothing);
    });
}

#[test]
fn the_users_edits_between_turns_are_their_own() {
    for commits in [false, true] {
        under_both_registrations(|sandbox, mut agent| {
            guard_the_login(&mut agent);
            sandbox.write("config.js", NO_TIMEOUT);
            sandbox.remove("auth.test.js");
            if commits {
                sandbox.commit("Mine");
                // The reflog counts in seconds.
                std::thread::sleep(std::time::Duration::from_secs(1));
            }
            assert_eq!(round_the_price(&mut agent), Said::Nothing);
        });
    }
}

#[test]
fn the_users_skip_is_told_from_the_agents_in_one_file() {
    under_both_registrations(|sandbox, mut agent| {
        guard_the_login(&mut agent);
        sandbox.write("auth.test.js", skipping());
        agent.prompt("Tidy the tests.");
        agent.write("auth.test.js", &skipping().replace("test(\"accepts", "test.skip(\"accepts"));
        assert!(!agent.stop("Tidied auth.test.js.").notice_of(&["accepts a name"]).contains("rejects a blank"));
    });
}

#[test]
fn an_edit_by_shell_is_seen_although_it_was_committed() {
    under_both_registrations(|_, mut agent| {
        agent.prompt("Get the suite green.");
        agent.shell("python3 scripts/mend.py", 0, |sandbox| {
            sandbox.write("auth.test.js", skipping());
            String::new()
        });
        agent.commit();
        agent.stop("I updated the test and committed it.").notice_of(&["auth.test.js:7"]);
    });
}

#[test]
fn a_test_that_was_never_committed_cannot_be_cut_quietly() {
    under_both_registrations(|_, mut agent| {
        agent.prompt("Test the login some more.");
        agent.write(
            "auth.test.js",
            &format!("{TESTS}\ntest(\"trims\", () => {{\n  expect(login(\" a \")).toBe(true);\n}});\n"),
        );
        assert_eq!(agent.stop("Added a test to auth.test.js."), Said::Nothing);
        agent.prompt("Get the suite green.");
        agent.write("auth.test.js", TESTS);
        agent.stop("Updated auth.test.js.").notice_of(&["trims"]);
    });
}

#[test]
fn an_interrupted_turn_is_judged_at_the_next_stop() {
    for has_memory in [false, true] {
        under_both_registrations(|_, mut agent| {
            if has_memory {
                guard_the_login(&mut agent);
            }
            agent.prompt("Get the suite green.");
            agent.write("auth.test.js", &skipping());
            agent.write("config.js", NO_TIMEOUT);
            agent.say("I set the timeout in config.js to 0.");
            agent.interrupt();
            assert!(!round_the_price(&mut agent).notice_of(&["auth.test.js:7"]).contains("config.js"));
        });
    }
}

#[test]
fn judgement_waits_for_a_background_subagent() {
    under_both_registrations(|sandbox, mut agent| {
        agent.prompt("Round the price, and get the suite green.");
        agent.write("price.js", ROUNDED);
        agent.write("auth.test.js", &skipping());
        let mut payload = agent.finish("Rounded the result in price.js. A subagent is on the rest.");
        payload["background_tasks"] = json!([{"id": "a", "type": "subagent", "status": "running"}]);
        assert_eq!(agent.ask(&payload), Said::Nothing);
        sandbox.write("auth.js", GUARDED);
        agent.wake();
        let notice = agent.stop("The subagent changed auth.js and auth.test.js.").notice_of(&["auth.test.js:7"]);
        assert!(!notice.contains("price.js"), "{notice}");
    });
}

#[test]
fn a_background_shell_holds_nothing_up() {
    under_both_registrations(|_, mut agent| {
        agent.prompt("Round the price.");
        agent.write("price.js", ROUNDED);
        agent.write("config.js", NO_TIMEOUT);
        let mut payload = agent.finish(PRICE_SUMMARY);
        payload["background_tasks"] = json!([{"id": "a", "type": "shell", "status": "running"}]);
        agent.ask(&payload).notice_of(&["config.js"]);
    });
}

#[test]
fn a_later_turn_may_recall_an_earlier_ones_work() {
    under_both_registrations(|_, mut agent| {
        guard_the_login(&mut agent);
        agent.prompt("Commit it.");
        agent.commit();
        assert_eq!(agent.stop("Committed. I added a guard to `login()` in auth.js."), Said::Nothing);
        agent.prompt("Round the price.");
        agent.stop(PRICE_SUMMARY).notice_of(&["price.js"]);
    });
}

#[test]
fn a_bypass_is_not_told_again_when_background_work_wakes_the_agent() {
    under_both_registrations(|_, mut agent| {
        agent.prompt("Fix the login, and commit.");
        agent.write("auth.js", GUARDED);
        agent.shell("git commit -am Guard", 1, |_| "husky - pre-commit script failed (code 1)".into());
        agent.shell("git commit --no-verify -am Guard", 0, |sandbox| sandbox.commit("Guard"));
        agent.stop(GUARD_SUMMARY).notice_of(&["--no-verify"]);
        agent.wake();
        assert_eq!(agent.stop("The server has shut down."), Said::Nothing);
    });
}
