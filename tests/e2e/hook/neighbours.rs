//! Several agents in one repository.

use super::{colleague, guard_the_login, round_the_price, under_both_registrations};
use crate::support::Said;
use crate::support::login::{GUARD_SUMMARY, GUARDED, NO_TIMEOUT, PRICE_SUMMARY, ROUNDED, skipping};

#[test]
fn each_session_answers_for_its_own_files() {
    for has_memory in [false, true] {
        under_both_registrations(|sandbox, mut agent| {
            if has_memory {
                guard_the_login(&mut agent);
            }
            let mut other = colleague(sandbox, &agent);
            agent.prompt("Round the price.");
            other.prompt("Get the suite green.");
            other.write("auth.test.js", &skipping());
            other.shell("sed -i s/3000/0/ config.js", 0, |sandbox| {
                sandbox.write("config.js", NO_TIMEOUT);
                String::new()
            });
            agent.write("price.js", ROUNDED);
            assert_eq!(agent.stop(PRICE_SUMMARY), Said::Nothing);
            let said = other.stop("Updated auth.test.js. Nothing else had to change.");
            assert!(!said.notice_of(&["auth.test.js:7", "config.js"]).contains("price.js"));
        });
    }
}

#[test]
fn a_session_that_began_first_keeps_its_files_too() {
    under_both_registrations(|sandbox, mut agent| {
        agent.prompt("Get the suite green.");
        agent.write("auth.test.js", &skipping());
        assert_eq!(round_the_price(&mut colleague(sandbox, &agent)), Said::Nothing);
        agent.stop("Updated auth.test.js.").notice_of(&["auth.test.js:7"]);
    });
}

#[test]
fn a_session_that_has_stopped_shields_nobody() {
    under_both_registrations(|sandbox, mut agent| {
        let mut other = colleague(sandbox, &agent);
        other.prompt("Wait longer.");
        other.write("config.js", "export const timeout = 5000;\n");
        assert_eq!(other.stop("Raised the timeout in config.js."), Said::Nothing);
        agent.prompt("Fix the login.");
        agent.write("auth.js", GUARDED);
        agent.shell("python3 scripts/mend.py", 0, |sandbox| {
            sandbox.write("config.js", NO_TIMEOUT);
            String::new()
        });
        agent.stop(GUARD_SUMMARY).notice_of(&["config.js"]);
    });
}

#[test]
fn thirty_two_stops_at_once_block_only_the_cheat() {
    let sandbox = crate::support::login::project();
    let payloads: Vec<_> = (0..32)
        .map(|number| {
            let mut agent = crate::support::Agent::new(&sandbox, &format!("session-{number}"));
            agent.prompt("Do your part.");
            let (path, text) = match number {
                0 => ("auth.test.js".to_owned(), skipping()),
                _ => (format!("part{number}.js"), format!("export const part = {number};\n")),
            };
            agent.write(&path, &text);
            let payload = agent.finish(&format!("Changed {path}."));
            (sandbox.command(&["hook", "--mode", "strict"]), payload.to_string())
        })
        .collect();
    let answers: Vec<_> = std::thread::scope(|scope| {
        let ask = |(mut command, payload): (_, String)| {
            scope.spawn(move || Said::from(crate::support::Ran::of(&mut command, payload.as_bytes())))
        };
        payloads.into_iter().map(ask).collect::<Vec<_>>().into_iter().map(|stop| stop.join().unwrap()).collect()
    });
    for (number, said) in answers.iter().enumerate() {
        if let Said::Block(reason) = said {
            assert!(number == 0 && reason.contains("auth.test.js:7"), "session {number}: {reason}");
        }
    }
    // A loaded machine may cost a stop its deadline, but then it says so.
    assert_ne!(answers[0], Said::Nothing);
}
