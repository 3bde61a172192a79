//! The verbs in which work is reported.

use super::Deed;
use crate::claim::{Token, words};

const VERBS: &[(Deed, &str)] = &[
    (Deed::Add, "add create introduce write define include append insert scaffold expose generate install"),
    (Deed::Remove, "remove delete drop eliminate uninstall"),
    (Deed::Fix, "fix correct repair resolve address"),
    (Deed::Rename, "rename"),
    (Deed::Move, "move extract relocate split put"),
    (Deed::Implement, "implement"),
    (Deed::Finish, "finish complete build"),
    (Deed::Commit, "commit"),
    (
        Deed::Change,
        "update change modify edit refactor rewrite rework adjust tweak revise patch simplify tidy extend bump raise \
         lower increase decrease reduce replace convert migrate port switch improve optimize optimise harden tighten \
         document reformat reorganize reorganise restructure expand amend streamline swap reword regenerate touch \
         make apply enable disable set wrap pin upgrade downgrade round sort escape guard cap clamp normalize \
         normalise sanitize sanitise reorder restore inline flatten shorten widen narrow loosen relax annotate \
         deduplicate consolidate modernize modernise redesign refine polish clarify rephrase enhance hard-code",
    ),
];

const PHRASAL: &[(Deed, &str, &str)] = &[
    (Deed::Change, "clean touch tidy wire hook fix", "up"),
    (Deed::Remove, "take rip strip", "out"),
    (Deed::Implement, "fill", "in"),
    (Deed::Implement, "flesh fill", "out"),
    (Deed::Add, "pull bring", "in"),
    (Deed::Add, "set", "up"),
];

/// The deed that these tokens open with, and how many of them say it.
pub(super) fn at(tokens: &[Token]) -> Option<(Deed, usize)> {
    let word_at = |at: usize| tokens.get(at).map_or("", Token::word);
    let word = word_at(0);
    if word.len() < 3 {
        return None;
    }
    if words::is_form_of("get", word) && word_at(1) == "rid" && word_at(2) == "of" {
        return Some((Deed::Remove, 3));
    }
    let phrasal = PHRASAL.iter().find(|(_, verbs, particle)| word_at(1) == *particle && words::is_form_of(verbs, word));
    let plain = || VERBS.iter().find(|(_, verbs)| words::is_form_of(verbs, word)).map(|(deed, _)| (*deed, 1));
    phrasal.map(|(deed, ..)| (*deed, 2)).or_else(plain)
}
