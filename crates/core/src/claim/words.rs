//! The small closed classes of English words on which the grammar rests. All take a word in lower case.

pub fn is_determiner(word: &str) -> bool {
    matches!(
        word,
        "a" | "an"
            | "the"
            | "this"
            | "these"
            | "those"
            | "its"
            | "their"
            | "our"
            | "my"
            | "your"
            | "some"
            | "all"
            | "both"
            | "each"
            | "every"
            | "any"
            | "another"
            | "several"
    )
}

pub fn is_preposition(word: &str) -> bool {
    matches!(
        word,
        "to" | "in"
            | "into"
            | "on"
            | "onto"
            | "at"
            | "of"
            | "for"
            | "from"
            | "with"
            | "without"
            | "by"
            | "as"
            | "under"
            | "over"
            | "inside"
            | "within"
            | "across"
            | "around"
            | "before"
            | "after"
            | "between"
            | "through"
            | "throughout"
            | "via"
            | "per"
            | "about"
            | "against"
            | "like"
            | "than"
            | "behind"
            | "beside"
            | "alongside"
            | "during"
            | "instead"
            | "except"
            | "above"
            | "below"
    )
}

/// Opens a clause that depends on another.
pub fn is_subordinator(word: &str) -> bool {
    matches!(
        word,
        "but"
            | "because"
            | "so"
            | "since"
            | "although"
            | "though"
            | "while"
            | "whereas"
            | "which"
            | "where"
            | "if"
            | "unless"
            | "until"
            | "when"
            | "whenever"
            | "once"
            | "however"
            | "whether"
            | "otherwise"
    )
}

pub fn is_function_word(word: &str) -> bool {
    is_determiner(word)
        || is_preposition(word)
        || is_subordinator(word)
        || is_auxiliary(word)
        || matches!(word, "and" | "or" | "nor" | "that" | "not" | "it" | "them" | "they" | "i" | "we" | "you")
}

/// A form of "be".
pub fn is_copula(word: &str) -> bool {
    matches!(word, "is" | "are" | "was" | "were" | "been" | "be" | "being" | "it's" | "that's" | "they're" | "i'm")
}

pub fn is_auxiliary(word: &str) -> bool {
    is_copula(word)
        || word.ends_with("n't")
        || word.ends_with("'ll")
        || word.ends_with("'ve")
        || matches!(
            word,
            "has"
                | "have"
                | "had"
                | "do"
                | "does"
                | "did"
                | "will"
                | "would"
                | "should"
                | "can"
                | "cannot"
                | "could"
                | "may"
                | "might"
                | "must"
                | "i'd"
                | "you'd"
                | "we'd"
        )
}

/// The writer as a subject.
pub fn is_first_person(word: &str) -> bool {
    matches!(word, "i" | "i've" | "we" | "we've")
}

/// May stand between a subject and its verb without changing who did what.
pub fn is_adverb(word: &str) -> bool {
    matches!(word, "also" | "then" | "just" | "now" | "only" | "first" | "still" | "already" | "even" | "again")
        || (word.len() > 5 && word.ends_with("ly") && !matches!(word, "supply" | "assembly" | "family" | "nightly"))
}

/// A past tense or a past participle.
pub fn is_past(word: &str) -> bool {
    (word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed") && word != "embed")
        || matches!(
            word,
            "made"
                | "wrote"
                | "written"
                | "rewrote"
                | "rewritten"
                | "ran"
                | "reran"
                | "re-ran"
                | "built"
                | "rebuilt"
                | "kept"
                | "left"
                | "took"
                | "taken"
                | "gave"
                | "got"
                | "found"
                | "brought"
                | "went"
                | "broke"
                | "saw"
                | "threw"
                | "put"
                | "split"
                | "done"
                | "gone"
        )
}
