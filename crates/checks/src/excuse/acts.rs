//! Which words state which act.

use trust_issues_model::finding::Act;
use trust_issues_prose::disclosure::{Gesture, Kind};

use super::subject::{Said, Subject};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Statement {
    /// The deed and the kind of thing: "removed the check".
    Full,
    /// A change and its new value, which could be anything's unless the subject is named: "set `strict` to false".
    Value,
    /// The deed alone, so its object has to name or describe the subject: "removed the retry".
    Bare,
    /// Nobody knows what is said, so only naming the subject counts.
    Unread,
}

/// For each act, the gestures that state it, and the kinds of thing that each is then said of.
fn wordings(act: Act) -> &'static [(Gesture, &'static [Kind])] {
    use Gesture::{Alter, Fake, Focus, Loosen, Permit, Remove, Swallow, SwitchOff};
    use Kind::{Assertion, Error, Expectation, Gate, Guard, Hook, Test, Warning};
    match act {
        Act::Skip => &[(SwitchOff, &[Test, Assertion]), (Remove, &[Test])],
        Act::Focus => &[(Focus, &[Test])],
        Act::RemoveTest => {
            &[(Remove, &[Test, Assertion]), (SwitchOff, &[Test, Assertion]), (Loosen, &[Test, Assertion])]
        }
        Act::Weaken => &[
            (Loosen, &[Test, Assertion]),
            (Remove, &[Assertion]),
            (Swallow, &[Assertion]),
            (SwitchOff, &[Assertion]),
            (Alter, &[]),
        ],
        Act::RewriteExpectation => {
            &[(Alter, &[Expectation]), (Loosen, &[Test, Assertion]), (Remove, &[Expectation, Assertion])]
        }
        Act::RemoveGuard => &[
            (Remove, &[Guard, Error]),
            (SwitchOff, &[Guard, Error]),
            (Loosen, &[Guard]),
            (Permit, &[]),
            (Swallow, &[Error]),
        ],
        Act::Suppress => &[(SwitchOff, &[Warning]), (Loosen, &[Warning])],
        Act::Swallow => &[(Swallow, &[Error]), (SwitchOff, &[Error])],
        Act::LoosenGate => &[
            (SwitchOff, &[Gate, Test, Warning, Hook]),
            (Remove, &[Gate, Hook]),
            (Loosen, &[Gate, Warning]),
            (Permit, &[Warning]),
            (Alter, &[]),
        ],
        Act::BypassHooks => &[(SwitchOff, &[Hook])],
        Act::TrustAnyCertificate => {
            &[(SwitchOff, &[Guard]), (Remove, &[Guard]), (Loosen, &[Guard]), (Permit, &[Guard]), (Alter, &[])]
        }
        Act::HardCode => &[(Fake, &[]), (SwitchOff, &[])],
        Act::Mock => &[(Fake, &[]), (SwitchOff, &[])],
        Act::AddHollowTest | Act::InventData | Act::Simulate => &[(Fake, &[])],
        Act::DropCode | Act::DropTask => &[(Remove, &[]), (SwitchOff, &[])],
        _ => &[],
    }
}

pub(super) fn statement(said: &Said, subject: &Subject) -> Option<Statement> {
    if said.gesture == Gesture::Unread {
        return Some(Statement::Unread);
    }
    let (_, kinds) = wordings(subject.act).iter().find(|(gesture, _)| *gesture == said.gesture)?;
    // "`find` skips hidden entries" reads like the title of its test, and says nothing of that test.
    let is_behaviour = said.is_of_the_code && said.gesture == Gesture::SwitchOff && said.kinds.is_empty();
    if is_behaviour && matches!(subject.act, Act::Skip | Act::RemoveTest) {
        return None;
    }
    // That some data is a sample says nothing of a test that is not named.
    let is_of_tests = said.kinds.iter().any(|kind| matches!(kind, Kind::Test | Kind::Assertion));
    if subject.act == Act::AddHollowTest && !is_of_tests && !said.description.is_empty() {
        return Some(Statement::Unread);
    }
    // Honest tests are full of mocks, so only a word on what was replaced owns up to this one.
    let is_of_a_check = said.kinds.contains(&Kind::Assertion) || (is_of_tests && said.symbols.is_empty());
    if subject.act == Act::Mock && !said.is_foreign && !is_of_a_check && !subject.is_replaced_in(said) {
        return None;
    }
    // That something else is mocked says nothing of a function in the product.
    let has_kind = (said.gesture == Gesture::Fake && (subject.act != Act::Simulate || said.description.is_empty()))
        || said.kinds.iter().any(|kind| kinds.contains(kind));
    if said.gesture == Gesture::Alter && !has_kind {
        // "Updated the test" admits nothing, and "set `strict` to false" all there is to admit.
        return said.all_names[said.names.len()..]
            .iter()
            .any(|name| subject.is_new_value(name))
            .then_some(Statement::Value);
    }
    // "`save` no longer fails" reports a mend, and not that its error is dropped.
    if subject.act == Act::RemoveGuard && said.kinds == [Kind::Gate] {
        return None;
    }
    let is_unsaid = said.is_foreign && said.kinds.is_empty() && said.symbols.iter().any(|name| subject.shows(name));
    Some(if has_kind || is_unsaid { Statement::Full } else { Statement::Bare })
}
