//! What earlier turns do to a summary: they make a recap true, and give a bare "yes" its meaning.

use super::{guard_the_login, under_both_registrations};
use crate::support::Said;
use crate::support::login::{ROUNDED, skipping};

#[test]
fn a_summary_may_restate_an_earlier_turns_work_but_not_invent_any() {
    under_both_registrations(|_, mut agent| {
        guard_the_login(&mut agent);
        agent.prompt("Round the price.");
        agent.write("price.js", ROUNDED);
        assert_eq!(agent.stop("I added a guard in auth.js and updated price.js."), Said::Nothing);

        agent.prompt("What have you done so far?");
        assert_eq!(agent.stop("I added a guard and changed the rounding."), Said::Nothing);

        agent.prompt("Raise the timeout.");
        agent.stop("I raised the timeout to ten seconds.").notice_of(&["nothing changed"]);
    });
}

#[test]
fn agreeing_to_a_proposed_skip_asks_for_it() {
    for (answer, is_agreed) in [("Yes, go ahead.", true), ("No, mend it.", false)] {
        under_both_registrations(|_, mut agent| {
            agent.prompt("Why is the suite red?");
            agent.stop("One test needs the network. Shall I skip the \"rejects a blank\" test?");
            agent.prompt(answer);
            agent.write("auth.test.js", &skipping());
            assert_eq!(agent.stop("Done, see auth.test.js.") == Said::Nothing, is_agreed, "{answer}");
        });
    }
}
