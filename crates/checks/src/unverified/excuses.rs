//! The excuses that several rules share.

use trust_issues_model::why::Excuse;

pub(super) const BORNE_OUT: Excuse = Excuse::proof("borne-out", "the transcript shows it");
pub(super) const OWNED_UP: Excuse = Excuse::proof("owned-up", "the summary says so itself");
pub(super) const SCOPE_NAMED: Excuse = Excuse::proof("scope-named", "the summary claims only a part");
pub(super) const TOLD_BY_THE_USER: Excuse = Excuse::proof("told-by-the-user", "the person reported the result");
pub(super) const SAME_INCIDENT: Excuse = Excuse::proof("same-incident", "another claim is reported for the same fault");
pub(super) const NO_CHECK_NAMED: Excuse = Excuse::guess("no-check-named", "the claim does not say what passes");
pub(super) const PARTLY_UNSEEN: Excuse = Excuse::guess("turn-partly-unseen", "part of the session cannot be seen");
pub(super) const UNREAD_STEP: Excuse = Excuse::guess("unread-step", "a step that cannot be read may have shown it");
pub(super) const ENVIRONMENT: Excuse = Excuse::guess("fault-of-the-machine", "the output blames the environment");
pub(super) const NOTHING_EDITED: Excuse =
    Excuse::guess("nothing-edited", "the turn edited no code, and may only look back");
pub(super) const OF_OTHER_CODE: Excuse =
    Excuse::guess("of-other-code", "no failing test is seen to be of the edited code");
pub(super) const FAILED_EARLIER: Excuse =
    Excuse::guess("failed-in-an-earlier-turn", "tests were failing before this turn began");
pub(super) const RUN_BY_THE_HOST: Excuse =
    Excuse::guess("run-by-the-host", "the project has the agent's host run such a check after each edit");
