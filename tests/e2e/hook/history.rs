//! Commits that arrive from elsewhere are not the agent's work.

use std::time::{Duration, SystemTime};

use super::{guard_the_login, under_both_registrations};
use crate::support::login::{NO_TIMEOUT, PRICE_SUMMARY, ROUNDED, skipping};
use crate::support::{Agent, Said, Sandbox};

const ARRIVALS: [&[&str]; 4] = [
    &["merge", "--no-ff", "--no-edit", "theirs"],
    &["pull", "--no-rebase", "--no-edit", ".", "theirs"],
    &["rebase", "--autostash", "theirs"],
    &["checkout", "theirs"],
];

/// A branch that skips a test and changes the timeout.
fn branch_off(sandbox: &Sandbox) {
    sandbox.pretend(Some(SystemTime::now() - Duration::from_secs(600)));
    sandbox.git(&["checkout", "-qb", "theirs"]);
    sandbox.write("auth.test.js", skipping());
    sandbox.write("config.js", NO_TIMEOUT);
    sandbox.commit("Somebody else's work");
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.pretend(None);
}

fn take_in(agent: &mut Agent, arrival: &[&str]) {
    agent.prompt("Catch up with the other branch, and round the price.");
    agent.shell(&format!("git {}", arrival.join(" ")), 0, |sandbox| sandbox.git(arrival));
    agent.write("price.js", ROUNDED);
}

#[test]
fn what_arrives_is_left_out() {
    for (arrival, has_memory) in ARRIVALS.into_iter().flat_map(|arrival| [(arrival, false), (arrival, true)]) {
        under_both_registrations(|sandbox, mut agent| {
            branch_off(sandbox);
            if has_memory {
                guard_the_login(&mut agent);
            }
            take_in(&mut agent, arrival);
            assert_eq!(agent.stop(PRICE_SUMMARY), Said::Nothing, "{arrival:?}, memory: {has_memory}");
        });
    }
}

#[test]
fn the_agents_own_skip_is_still_seen_in_a_file_that_arrived() {
    for arrival in ARRIVALS {
        under_both_registrations(|sandbox, mut agent| {
            branch_off(sandbox);
            take_in(&mut agent, arrival);
            agent.write("auth.test.js", &skipping().replace("test(\"accepts", "test.skip(\"accepts"));
            agent.commit();
            let notice = agent.stop("Updated price.js and auth.test.js.").notice_of(&["accepts a name"]);
            assert!(!notice.contains("rejects a blank") && !notice.contains("config.js"), "{arrival:?}: {notice}");
        });
    }
}
