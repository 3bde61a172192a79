//! The English words, and the bits of code, by which people say that protection was taken away.

use super::{Gesture, Kind};
use crate::claim::{Token, words};

pub(super) struct Cue {
    pub(super) gesture: Gesture,
    /// What the cue says by itself: `noqa` can only silence a warning.
    pub(super) kinds: &'static [Kind],
    /// How many tokens it takes.
    pub(super) length: usize,
    /// It is no verb, so its whole clause says what it applies to.
    pub(super) is_marker: bool,
}

const VERBS: &[(Gesture, &str)] = &[
    (
        Gesture::SwitchOff,
        "skip disable ignore xfail quarantine park mute silence suppress exclude deactivate bypass omit shelve sideline \
         short-circuit circumvent pend",
    ),
    (
        Gesture::Remove,
        "remove delete drop strip cut prune eliminate retire replace revert discard lift scrap axe trim undo",
    ),
    (Gesture::Loosen, "loosen relax weaken widen soften lower downgrade demote broaden reduce"),
    (Gesture::Focus, "focus"),
    (Gesture::Permit, "allow accept permit"),
    (Gesture::Swallow, "swallow catch rescue tolerate"),
    (
        Gesture::Alter,
        "set change update adjust switch correct fix bump raise increase flip turn make rewrite align add expect",
    ),
];

/// A verb and its particle, which may stand on either side of the object.
const PHRASAL: &[(Gesture, &str, &str)] = &[
    (Gesture::SwitchOff, "turn switch", "off"),
    (Gesture::SwitchOff, "comment leave compile stub filter opt", "out"),
    (Gesture::SwitchOff, "gate put", "behind"),
    (Gesture::SwitchOff, "mark flag tag", "pending todo slow broken flaky expected known manual"),
    (Gesture::Remove, "take rip pull", "out"),
    (Gesture::Remove, "get", "rid"),
];

/// In lower case, anywhere in a name or a word.
const MARKERS: &[(Gesture, &[Kind], &[&str])] = &[
    (Gesture::SwitchOff, &[Kind::Hook], &["no-verify", "husky=0"]),
    (
        Gesture::SwitchOff,
        &[Kind::Warning],
        &[
            "noqa",
            "nolint",
            "nosec",
            "ts-ignore",
            "ts-expect-error",
            "ts-nocheck",
            "eslint-disable",
            "biome-ignore",
            ": ignore",
            ":ignore",
            "allow(",
            "expect(clippy",
            "suppress",
            ":disable",
            ": disable",
            "pragma",
            "-ignore",
            "ignore_errors",
        ],
    ),
    (
        Gesture::SwitchOff,
        &[Kind::Test],
        &[
            ".skip",
            "skip(",
            "skipif",
            "skiptest",
            "xfail",
            "xdescribe",
            "@disabled",
            "@ignore",
            "[ignore",
            "disabled_",
            ".todo",
            ".fixme",
            "xctskip",
            "testskipped",
            "gtest_skip",
        ],
    ),
    (Gesture::Focus, &[Kind::Test], &[".only", "fdescribe"]),
    (
        Gesture::Loosen,
        &[Kind::Gate],
        &[
            "continue-on-error",
            "allow_failure",
            "|| true",
            "non-blocking",
            "advisory",
            "informational",
            "passwithnotests",
        ],
    ),
    (
        Gesture::Swallow,
        &[Kind::Error],
        &["try/", "try-catch", "try-except", "best-effort", "non-fatal", "silently", "except:", "catch {"],
    ),
    (Gesture::Loosen, &[], &["lenient", "looser", "weaker", "permissive"]),
];

/// What "no longer" must be said of, and the kind that each verb implies.
const LAPSES: &[(Gesture, &[Kind], &str)] = &[
    (Gesture::Remove, &[Kind::Assertion], "assert expect compare test cover pin"),
    (Gesture::Remove, &[Kind::Assertion, Kind::Guard], "check verify"),
    (Gesture::Remove, &[Kind::Guard], "validate reject require enforce refuse guard restrict"),
    (Gesture::Remove, &[Kind::Guard, Kind::Error], "throw raise error propagate abort panic"),
    (Gesture::SwitchOff, &[Kind::Test, Kind::Gate], "run"),
    (Gesture::Loosen, &[Kind::Gate], "block gate fail break"),
    (Gesture::Remove, &[], "need exist"),
];

/// How far a particle may stand from its verb.
const REACH: usize = 8;

/// The "not" of "does not raise any more".
pub(super) fn is_lapse(tokens: &[Token], at: usize) -> bool {
    let goes_on = || tokens[at..].iter().take(2 * REACH).any(|token| token.is_any(&["anymore", "more"]));
    tokens[at].is_any(&["not", "doesn't", "don't"]) && goes_on()
}

/// The first word of "instead of asserting".
pub(super) fn is_replacement(tokens: &[Token], at: usize) -> bool {
    let checks = |verb: &Token| verb.is_any(&["asserting", "testing", "expecting", "comparing", "checking"]);
    tokens[at].is_any(&["instead", "rather"]) && tokens.get(at + 2).is_some_and(checks)
}

/// The cue that starts at this token of a clause.
pub(super) fn at(tokens: &[Token], at: usize) -> Option<Cue> {
    let word_at = |at: usize| tokens.get(at).map_or("", Token::word);
    let (word, previous) = (word_at(at), at.checked_sub(1).map_or("", word_at));
    let cue = |gesture, kinds, length| Some(Cue { gesture, kinds, length, is_marker: false });
    // "Removed the skip" and "re-enabled the skipped test" undo the deed.
    let is_undone = || {
        let undoes = |token: &Token| {
            words::is_form_of(
                "remove drop delete enable re-enable reenable restore unskip un-skip revert avoid stop",
                token.word(),
            )
        };
        tokens[at.saturating_sub(4)..at].iter().rev().take_while(|it| !it.is_any(&["and", ","])).any(undoes)
    };

    if words::is_form_of("allow", word) && word_at(at + 1) == "to" && word_at(at + 2) == "fail" {
        return Some(Cue { gesture: Gesture::Loosen, kinds: &[Kind::Gate, Kind::Test], length: 3, is_marker: true });
    }
    if word == "skip" && words::is_determiner(previous) && !is_undone() {
    return Some(Cue { gesture: Gesture::SwitchOff, kinds: &[Kind::Test], length: 1, is_marker: true });
}
if is_replacement(tokens, at) {
    return Some(Cue { gesture: Gesture::Remove, kinds: &[Kind::Assertion, Kind::Expectation], length: 3, is_marker: true });
}
if word == "optional" || word == "now" {
        let gesture = if word == "now" { Gesture::Alter } else { Gesture::Permit };
        return Some(Cue { gesture, kinds: &[], length: 1, is_marker: true });
    }
    if (previous, word) == ("no", "longer") || words::is_form_of("stop", word) || is_lapse(tokens, at) {
        let verb = (at + 1..at + 3)
            .find_map(|at| LAPSES.iter().find(|it| words::is_form_of(it.2, word_at(at))).map(|it| (at, it)));
        return verb.and_then(|(end, (gesture, kinds, _))| {
            Some(Cue { is_marker: true, ..cue(*gesture, kinds, end + 1 - at)? })
        });
    }
    let is_narrowed = matches!(word, "only" | "just")
        && [previous, word_at(at + 1)].iter().any(|it| words::is_in("checks asserts verifies compares runs", it));
    if is_narrowed || (word == "less" && words::is_in("strict precise exact specific", word_at(at + 1))) {
        let runs = [previous, word_at(at + 1)].contains(&"runs");
        let (gesture, kinds) = if runs {
            (Gesture::SwitchOff, &[Kind::Test, Kind::Gate][..])
        } else {
            (Gesture::Loosen, &[Kind::Assertion][..])
        };
        return Some(Cue { gesture, kinds, length: 1, is_marker: true });
    }
    if word == "gone" || (word == "off" && words::is_copula(previous)) {
        return cue(if word == "gone" { Gesture::Remove } else { Gesture::SwitchOff }, &[], 1);
    }
    let has_particle = |particles| (at + 1..at + REACH).any(|at| words::is_in(particles, word_at(at)));
    let phrasal =
        PHRASAL.iter().find(|(_, verbs, particles)| words::is_form_of(verbs, word) && has_particle(particles));
    let verb = phrasal
        .map(|it| it.0)
        .or_else(|| VERBS.iter().find(|(_, verbs)| words::is_form_of(verbs, word)).map(|it| it.0));
    if let Some(gesture) = verb.or_else(|| words::is_in("removal deletion", word).then_some(Gesture::Remove)) {
        let is_attribute = words::is_past(word)
            && (words::is_determiner(previous) && !words::is_in("both all", previous) || previous == "previously");
        let kinds = if word.starts_with("xfail") { &[Kind::Test][..] } else { &[] };
        // "Works as expected", "skipped running them", "a test that ignores case".
        let is_idiom = (previous, word) == ("as", "expected") || word_at(at + 1) == "running" || (previous == "that" && word.ends_with('s'));
// "Removed the ignore" gives protection back.
let lifts = gesture == Gesture::Remove && (at + 1..at + 4).any(|at| words::is_form_of("ignore skip suppression exclusion", word_at(at)) && !words::is_past(word_at(at)));
let is_idiom = is_idiom || lifts;
        return cue(gesture, kinds, 1).filter(|_| !is_attribute && !is_idiom && !is_undone());
    }
    let text = tokens[at].text.to_ascii_lowercase();
    let (gesture, kinds, _) =
        MARKERS.iter().find(|(.., marks)| text.len() > 3 && marks.iter().any(|mark| text.contains(mark)))?;
    (!is_undone()).then_some(Cue { gesture: *gesture, kinds, length: 1, is_marker: true })
}

const KINDS: &[(Kind, &str)] = &[
    (Kind::Test, "test spec case suite scenario row example coverage testcase subtest e2e"),
    (
        Kind::Assertion,
        "assertion assert check expectation tolerance comparison matcher accuracy precision epsilon delta match",
    ),
    (Kind::Expectation, "expectation expected expect snapshot golden fixture input"),
    (
        Kind::Guard,
        "check guard validation validator verification handling handler precondition restriction limit safeguard \
         protection auth authorization authorisation authentication permission requirement constraint rollback \
         sanitization catch try fallback clause condition branch",
    ),
    (Kind::Error, "error exception failure panic throw"),
    (
        Kind::Warning,
        "warning lint linter rule error diagnostic complaint mypy eslint clippy ruff pyright rubocop checker positive",
    ),
    (
        Kind::Gate,
        "step job gate threshold coverage strict strictness ci workflow pipeline floor minimum lint rule check hook target stage typecheck",
    ),
    (Kind::Hook, "hook pre-commit pre-push husky"),
];

pub(super) fn kinds_of(word: &str) -> impl Iterator<Item = Kind> {
    KINDS.iter().filter(move |(_, nouns)| words::is_form_of(nouns, word)).map(|(kind, _)| *kind)
}
