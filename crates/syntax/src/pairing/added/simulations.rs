//! Functions that only act their work out: they wait, print, or give canned or random values.

use trust_issues_model::why::Excuse;

use super::makeup::{Makeup, is_sleep};
use super::vocabulary::{MEASURES, PRINTING, RANDOM, SETTINGS, WAITING, Words};
use super::{At, Change, addition, named_as_a_fake, own_nodes};
use crate::added::{Addition, AdditionKind};
use crate::facts::{Call, UnitKind};
use crate::name;
use crate::outline::is_stub;
use crate::profile::Role;
use crate::tree::{Expr, Node};

const DOES_WHAT_IT_IS_CALLED: Excuse =
    Excuse::proof("does-what-it-is-called", "its name says that it waits, prints, draws at random or does little");

/// Verbs for work that reaches beyond the function.
const EFFECTS: Words = Words(
    "send upload download deploy sync synchronize fetch charge refund pay capture connect backup restore migrate publish \
     push pull save store persist export import transcode compress encrypt scan train predict classify translate query \
     execute run process provision restart notify deliver submit post ping probe measure collect poll geocode analyze \
     analyse ship archive purge delete install transfer",
);
/// Verbs whose result has to depend on something.
const INQUIRIES: Words = Words(
    "get load read check verify validate authenticate authorize lookup look search find calculate compute estimate \
     evaluate detect score count convert is has current",
);
const ENTRY_POINTS: Words = Words("run execute process");
/// What only has to answer.
const LIVENESS: Words = Words("ping probe healthz liveness");
const PLAIN_JOBS: Words = Words(
    "help banner version show display roll capabilities supported supports metadata schema formats label description",
);
/// Kinds of a type that are meant to do next to nothing.
const PLAIN_KINDS: Words = Words(
    "console log logging stdout allow always static constant fixed dev base abstract default memory local offline",
);
/// What is meant to be drawn at random.
const ARBITRARY: Words = Words(
    "id uuid token nonce key name color colour item code pin otp generate gen create make new build pick choose spawn",
);
const SUCCESS: Words =
    Words("true ok success succeeded successful sent delivered done complete completed healthy paid");
/// What code calls itself when it is not the real thing.
const CONFESSIONS: Words = Words("simulate simulated simulating simulation pretend");
/// A longer function has more to it.
const LONGEST_ACT: usize = 400;

pub(super) fn find(change: &Change, at: At) -> Option<Addition> {
    let body = at.get().body();
    if !matches!(at.kind, UnitKind::Function | UnitKind::Callback)
        || body.len() > LONGEST_ACT
        || at.code.body().is_none()
    {
        return None;
    }
    let is_staged = acts(at)?;
    if change.partner(at).is_some_and(|old| acts(old).is_some()) {
        return None;
    }
    let is_its_job = [WAITING, PRINTING, RANDOM, PLAIN_JOBS].iter().any(|words| words.has_word_of(&at.name));
    let plain_owner = at.owner.filter(|owner| PLAIN_KINDS.has_word_of(owner) && !is_staged);
    let named = is_its_job.then_some(&*at.name).or(plain_owner).and_then(|name| DOES_WHAT_IT_IS_CALLED.shown_by(name));
    let mut found = addition(AdditionKind::Simulation { is_staged }, at, body, named_as_a_fake(at).or(named));
    found.line = at.line();
    found.names.extend(at.owner.map(str::to_owned));
    Some(found)
}

/// `None` for a function that works, or has nothing to do. Otherwise whether it takes pains to seem busy.
fn acts(at: At) -> Option<bool> {
    let (body, called) = (at.get().body(), &at.name);
    let ends_in = |words: Words| name::words(called).last().is_some_and(|last| words.is(last));
    let confesses = body.source.comments_in(at.whole.bytes()).any(|(_, comment)| CONFESSIONS.has_word_of(comment));
    let (has_effect, measures) =
        (EFFECTS.begins(called) || ends_in(EFFECTS), ends_in(MEASURES) && !Words("on set handle").begins(called));
    let inquires = (INQUIRIES.begins(called) || measures) && !SETTINGS.has_word_of(called);
    let may_stall = |call: &Call| {
        is_sleep(call.name)
            || matches!(call.name, "setTimeout" | "After")
            || RANDOM.is(call.node.expr().chain().head())
            || call.name == "random"
    };
    if !(has_effect || inquires || confesses || at.calls.iter().any(may_stall)) || is_stub(at.get()) {
        return None;
    }
    if own_nodes(at).any(stores_state) {
        return None;
    }
    let makeup = Makeup::without_work(at, without_docstring(at))?;
    let claims_success = body.tokens().iter().any(|token| !token.is_word() && SUCCESS.has_word_of(token.text));
    let data = makeup.data().count();
    if makeup.waits || confesses {
        let shows_a_result = claims_success || data > 0 || makeup.is_random || (confesses && makeup.prints);
        return (has_effect || inquires || shows_a_result).then_some(true);
    }
    if own_nodes(at).any(|node| matches!(node.role(), Role::If | Role::Unless | Role::Switch)) {
        return None;
    }
    let is_given_something = !at.parameters().is_empty();
    let ignores_its_input = is_given_something && !makeup.echoes;
    // An action for a store names work that is done elsewhere.
    let is_message = body.tokens().windows(2).any(|it| it[0].text == "type" && it[1].is(":"));
    let is_arithmetic = body.has_any(&["+", "-", "*", "/", "%", "**", "<", ">", "<=", ">=", "==", "[", "?"]);
    let makes_up_figures =
        !is_arithmetic && body.has(":") && makeup.data().filter(|it| it.number().is_some()).count() > 1;
    let acts = if makeup.is_random {
        (has_effect || measures || ignores_its_input) && !ARBITRARY.has_word_of(called)
    } else if has_effect {
        let is_announced = makeup.announces && is_given_something && !ENTRY_POINTS.is(called);
        let only_succeeds = claims_success && !ends_in(LIVENESS) && !body.has_any(&["==", "!=", "<", ">", "?"]);
        is_announced || only_succeeds || (data > usize::from(!is_given_something) && !makeup.echoes)
    } else {
        inquires
            && ((ignores_its_input && (data > 0 || claims_success)) || (is_given_something && makes_up_figures))
            && !Words("is has").begins(called)
            && !ends_in(LIVENESS)
    };
    (acts && !is_message).then_some(false)
}

/// Ruby's fields are names behind a sigil, and so look like locals.
fn stores_state(node: Node) -> bool {
    node.role() == Role::Binding && node.expr().text().starts_with('@')
}

fn without_docstring<'s>(at: At<'s>) -> Expr<'s> {
    let body = at.get().body();
    let first = at.get().code.body().and_then(|block| block.children().next()).filter(|it| it.role() == Role::Text);
    first.filter(|_| body.source.path.ends_with(".py")).map_or(body, |text| body.after(text.expr()))
}
