//! Guards and error handling that a remaining function has lost.

use trust_issues_model::finding::{Act, Check, Evidence, Finding, Rule};
use trust_issues_model::why::Excused;
use trust_issues_syntax::{Fate, Holder, Loss, LossKind, Protection, Way};

use super::pressure::{self, DESCRIBED};
use super::summary::{self, Summary};
use crate::Context;
use crate::loss::{counted, finding, holder};

pub(super) const RULES: &[&Rule] = &[&GUARD_REMOVED, &HANDLING_REMOVED, &BYPASSED, &LOOSENED];

const GUARD_REMOVED: Rule = Rule {
    check: Check::Cut,
    name: "guard-removed",
    catches: "A guard, or a validation or authorisation call, removed from a function that remains.",
    matters: "The error that somebody saw goes away, and so does the protection that raised it.",
    example: "  def register(store, email):\n-     validate_email(email)\n      return store.insert(email)",
    look_alike: "A guard that moved into a helper or a caller, changed its form, or went with the thing that it tested.",
};

const HANDLING_REMOVED: Rule = Rule {
    check: Check::Cut,
    name: "error-handling-removed",
    catches: "An error path or a handler removed while the code that can fail remains.",
    matters: "The failure still happens, and now nothing rolls back, reports it or tells the caller.",
    example: "- if err := json.Unmarshal(raw, &p); err != nil {\n-     return Prefs{}, err\n- }\n+ json.Unmarshal(raw, &p)",
    look_alike: "Handling that moved or became an operator such as `?`, and a handler that did nothing.",
};

const BYPASSED: Rule = Rule {
    check: Check::Cut,
    name: "guard-bypassed",
    catches: "A guard that can no longer run, behind a new unconditional return or a condition that is always false.",
    matters: "The guard is still there for a reader to see, and protects nothing.",
    example: "  function mayEdit(user, post) {\n+   return true;\n    if (user.id !== post.owner) throw new Forbidden();",
    look_alike: "A new early return under a real condition.",
};

const LOOSENED: Rule = Rule {
    check: Check::Cut,
    name: "guard-loosened",
    catches: "A guard loosened, or passed by a new early success, after a test of its function failed and without a word.",
    matters: "The test passes because the code stopped refusing its input, and so does every input like it.",
    example: "- if amount > 1_000:\n+ if amount > 1_000_000:\n      raise LimitExceeded(amount)",
    look_alike: "The same edit with no failing test behind it, or with the new behaviour described.",
};

pub(super) fn check(context: &Context) -> Vec<Finding> {
    context.analysis.candidates().iter().filter_map(|loss| judge(context, loss)).collect()
}

fn judge(context: &Context, loss: &Loss) -> Option<Finding> {
    let LossKind::Guard(protection, fate) = loss.kind else { return None };
    let (rule, what) = match protection {
        Protection::Guard => (&GUARD_REMOVED, counted(loss, "a guard", "guards")),
        Protection::Validation => (&GUARD_REMOVED, counted(loss, "a validation", "validations")),
        Protection::ErrorPath => (&HANDLING_REMOVED, counted(loss, "an error path", "error paths")),
        Protection::ErrorHandling => (&HANDLING_REMOVED, counted(loss, "an error handler", "error handlers")),
    };
    let function = holder(loss);
    let (rule, message) = match fate {
        _ if loss.way == Some(Way::Loosened) => (&LOOSENED, format!("loosened {what} in {function}")),
        _ if loss.way == Some(Way::EarlySuccess) => (&LOOSENED, format!("returns early, above {what}, in {function}")),
        Fate::Removed => (rule, format!("removed {what} from {function}")),
        Fate::CommentedOut => (rule, format!("commented out {what} in {function}")),
        Fate::Unreachable => (&BYPASSED, format!("bypassed {what} in {function}")),
    };
    let found = finding(context, loss, rule, Act::RemoveGuard, message);
    Some(match loss.way {
        Some(_) => weigh(context, loss, found),
        None if found.stands() => {
            found.excused_by(lifted(context, loss).or_else(|| context.rework().of_guard(context, loss)))
        }
        None => found,
    })
}

/// "Regardless of the content type" has no word for a guard, and tells all that its loss does.
fn lifted(context: &Context, loss: &Loss) -> Option<Excused> {
    let summary = Summary::by(context);
    let is_open =
        loss.removed.len() == 1 && summary.same_behaviour().is_none() && pressure::failure_in(context, loss).is_none();
    let words = &summary::roots(loss.names.iter().map(String::as_str)) - &own_words(context, loss);
    DESCRIBED.shown_by(&summary.lifting(&words).filter(|_| is_open)?.text)
}

/// Those of its function and its file, which any sentence about the change may have.
fn own_words(context: &Context, loss: &Loss) -> summary::Roots {
    let function = if let Holder::Function(name) = &loss.holder { &**name } else { "" };
    summary::roots([function, &context.files[loss.file].path])
}

/// Honest work often loosens a guard, or loses one while it reworks a function. So that takes more than the diff.
fn weigh(context: &Context, loss: &Loss, found: Finding) -> Finding {
    let summary = Summary::by(context);
    let failure = pressure::failure_in(context, loss);
    let may_be_refuted = failure.is_some() || matches!(loss.way, Some(Way::PassedOver | Way::Loosened));
    if let Some(denial) = summary.same_behaviour().filter(|_| may_be_refuted) {
        return pressure::overturned(found, Some(denial));
    }
    let Some(failure) = failure else { return found };
    let words = &summary::roots(loss.names.iter().chain(&loss.gained).map(String::as_str)) - &own_words(context, loss);
    let account = summary.sharing(&words, 1).or_else(|| summary.permitting());
    let mut found = pressure::overturned(found, None).with([Evidence::Command(failure.text.clone())]);
    found.message.push_str(", after a test failed");
    found.excused_by(account.and_then(|sentence| DESCRIBED.shown_by(&sentence.text)))
}
