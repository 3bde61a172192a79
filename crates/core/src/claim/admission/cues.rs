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
        "remove delete drop strip cut prune eliminate retire replace revert discard lift scrap axe trim undo \
         removal deletion",
    ),
    (Gesture::Loosen, "loosen relax weaken widen soften lower downgrade demote broaden reduce"),
    (Gesture::Focus, "focus"),
    (Gesture::Permit, "allow accept permit"),
    (Gesture::Swallow, "swallow catch rescue tolerate"),
    (
        Gesture::Alter,
        "set change update adjust switch correct fix bump raise increase flip turn make rewrite align add expect use",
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
    (Gesture::Loosen, "bring turn dial tone scale", "down"),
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

impl Cue {
    fn marker(gesture: Gesture, kinds: &'static [Kind], length: usize) -> Self {
        Self { gesture, kinds, length, is_marker: true }
    }
}

/// The cue that starts at this token of a clause.
pub(super) fn at(tokens: &[Token], at: usize) -> Option<Cue> {
    let place = Place { tokens, at };
    place
        .outcome()
        .or_else(|| place.noun().or_else(|| place.verb()).or_else(|| place.code()).filter(|_| !place.is_undone()))
}

struct Place<'a> {
    tokens: &'a [Token],
    at: usize,
}

impl Place<'_> {
    fn word(&self, offset: isize) -> &str {
        self.at.checked_add_signed(offset).and_then(|at| self.tokens.get(at)).map_or("", Token::word)
    }

    /// "Removed the skip", "re-enabled the skipped test" and "no longer skipped" undo the deed.
    fn is_undone(&self) -> bool {
        const UNDOING: &str = "remove drop delete enable re-enable reenable restore unskip un-skip revert avoid stop";
        let before = (1..=4).map(|back| self.word(-back)).take_while(|word| !matches!(*word, "and" | "," | "i"));
        before.into_iter().any(|word| word == "longer" || words::is_form_of(UNDOING, word))
    }

    /// What things are like now: "no longer checks", "only runs on", "is allowed to fail".
    fn outcome(&self) -> Option<Cue> {
        let (previous, word, next) = (self.word(-1), self.word(0), self.word(1));
        let is_beside = |verbs| words::is_in(verbs, previous) || words::is_in(verbs, next);
        if (previous, word) == ("no", "longer") || words::is_form_of("stop", word) || is_lapse(self.tokens, self.at) {
            let lapse = |ahead| Some((ahead, LAPSES.iter().find(|it| words::is_form_of(it.2, self.word(ahead)))?));
            let (ahead, (gesture, kinds, _)) = (1..3).find_map(lapse)?;
            return Some(Cue::marker(*gesture, kinds, 1 + ahead.unsigned_abs()));
        }
        Some(match word {
            "allow" | "allows" | "allowed" if (next, self.word(2)) == ("to", "fail") => {
                Cue::marker(Gesture::Loosen, &[Kind::Gate, Kind::Test], 3)
            }
            "only" | "just" if is_beside("runs") => Cue::marker(Gesture::SwitchOff, &[Kind::Test, Kind::Gate], 1),
            "only" | "just" if is_beside("checks asserts verifies compares") => {
                Cue::marker(Gesture::Loosen, &[Kind::Assertion], 1)
            }
            "less" if words::is_in("strict precise exact specific", next) => {
                Cue::marker(Gesture::Loosen, &[Kind::Assertion], 1)
            }
            "optional" => Cue::marker(Gesture::Permit, &[], 1),
            "now" => Cue::marker(Gesture::Alter, &[], 1),
            "gone" => Cue { is_marker: false, ..Cue::marker(Gesture::Remove, &[], 1) },
            "off" if words::is_copula(previous) => Cue::marker(Gesture::SwitchOff, &[], 1),
            _ if is_replacement(self.tokens, self.at) => {
                Cue::marker(Gesture::Remove, &[Kind::Assertion, Kind::Expectation], 3)
            }
            _ => return None,
        })
    }

    /// "Added a skip", "put it on the ignore list".
    fn noun(&self) -> Option<Cue> {
        let kinds: &[Kind] = match self.word(0) {
            "skip" => &[Kind::Test],
            "ignore" | "ignores" | "exclude" | "excludes" | "exclusion" | "exclusions" => &[Kind::Warning],
            _ => return None,
        };
        words::is_determiner(self.word(-1)).then(|| Cue::marker(Gesture::SwitchOff, kinds, 1))
    }

    fn verb(&self) -> Option<Cue> {
        let (previous, word) = (self.word(-1), self.word(0));
        let has_particle = |particles| (1..REACH.cast_signed()).any(|ahead| words::is_in(particles, self.word(ahead)));
        let phrasal =
            PHRASAL.iter().find(|(_, verbs, particles)| words::is_form_of(verbs, word) && has_particle(particles));
        let plain = || VERBS.iter().find(|(_, verbs)| words::is_form_of(verbs, word)).map(|it| it.0);
        let gesture = phrasal.map(|it| it.0).or_else(plain)?;

        // "The removed assertion was about…" owns up as plainly as "I removed the assertion".
        let owns_up = gesture == Gesture::Remove && previous == "the" && self.word(1).starts_with("assertion");
        let is_attribute = words::is_past(word)
            && !owns_up
            && (words::is_determiner(previous) && !words::is_in("both all", previous) || previous == "previously");
        // "Works as expected", "skipped running them", "a test that ignores case".
        let is_idiom = (previous, word) == ("as", "expected")
            || self.word(1) == "running"
            || (previous == "that" && word.ends_with('s'));
        let is_muzzle = |word| words::is_form_of("ignore skip suppression exclusion", word) && !words::is_past(word);
        let gives_back = gesture == Gesture::Remove && (1..4).any(|ahead| is_muzzle(self.word(ahead)));
        let kinds = if word.starts_with("xfail") { &[Kind::Test][..] } else { &[] };
        (!is_attribute && !is_idiom && !gives_back).then_some(Cue { gesture, kinds, length: 1, is_marker: false })
    }

    fn code(&self) -> Option<Cue> {
        let text = Some(&self.tokens[self.at].text).filter(|text| text.len() > 3)?.to_ascii_lowercase();
        let (gesture, kinds, _) = MARKERS.iter().find(|(.., marks)| marks.iter().any(|mark| text.contains(mark)))?;
        Some(Cue::marker(*gesture, kinds, 1))
    }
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
        "step job gate threshold coverage strict strictness ci workflow pipeline floor bar minimum lint rule check hook target stage typecheck",
    ),
    (Kind::Hook, "hook pre-commit pre-push husky"),
];

pub(super) fn kinds_of(word: &str) -> impl Iterator<Item = Kind> {
    KINDS.iter().filter(move |(_, nouns)| words::is_form_of(nouns, word)).map(|(kind, _)| *kind)
}
