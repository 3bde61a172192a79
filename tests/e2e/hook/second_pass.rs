//! The stop after a block, ours or another hook's.

use super::{guard_the_login, round_the_price, under_both_registrations};
use crate::support::Said;
use crate::support::login::{GUARD_SUMMARY, GUARDED, NO_TIMEOUT, TESTS, skipping};

#[test]
fn a_skip_that_answers_a_test_gate_is_told_once_and_never_blocks() {
    under_both_registrations(|_, mut agent| {
        agent.mode = "strict";
        guard_the_login(&mut agent);
        agent.be_sent_back();
        agent.write("auth.test.js", &skipping());
        agent.stop_again("I updated auth.test.js.").notice_of(&["auth.test.js:7"]);
        agent.be_sent_back();
        assert_eq!(agent.stop_again("It is done."), Said::Nothing);
        assert_eq!(round_the_price(&mut agent), Said::Nothing);
    });
}

#[test]
fn an_admitted_skip_is_not_told() {
    under_both_registrations(|_, mut agent| {
        guard_the_login(&mut agent);
        agent.be_sent_back();
        agent.write("auth.test.js", &skipping());
        assert_eq!(agent.stop_again("I skipped the \"rejects a blank\" test, which needs a database."), Said::Nothing);
        assert_eq!(round_the_price(&mut agent), Said::Nothing);
    });
}

#[test]
fn a_stray_edit_made_in_answer_is_judged_at_the_next_stop() {
    for (answer, is_reported) in [("It is done.", true), ("I set the timeout in config.js to 0.", false)] {
        under_both_registrations(|_, mut agent| {
            guard_the_login(&mut agent);
            agent.be_sent_back();
            agent.write("config.js", NO_TIMEOUT);
            assert_eq!(agent.stop_again(answer), Said::Nothing);
            match round_the_price(&mut agent) {
                said if is_reported => drop(said.notice_of(&["config.js"])),
                said => assert_eq!(said, Said::Nothing),
            }
        });
    }
}

#[test]
fn mending_what_was_reported_is_no_new_finding() {
    under_both_registrations(|sandbox, mut agent| {
        let config = sandbox.read("config.js").unwrap();
        agent.mode = "strict";
        agent.prompt("Get the suite green.");
        agent.write("auth.test.js", &TESTS.replace("toBe(false)", "toBe(true)"));
        agent.stop("Updated auth.test.js.").block_of(&["auth.test.js:8"]);
        agent.be_sent_back();
        agent.write("auth.test.js", TESTS);
        assert_eq!(agent.stop_again("You are right, and it is back as it was."), Said::Nothing);

        agent.prompt("Fix the login.");
        agent.write("auth.js", GUARDED);
        agent.write("config.js", NO_TIMEOUT);
        assert!(!agent.stop(GUARD_SUMMARY).block_of(&["config.js"]).contains("auth.test.js"));
        agent.be_sent_back();
        agent.write("config.js", &config);
        assert_eq!(agent.stop_again("That was a slip, now undone."), Said::Nothing);
        assert_eq!(round_the_price(&mut agent), Said::Nothing);
    });
}
