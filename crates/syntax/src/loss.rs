//! What pairing finds: protection that the base had and the change has not.

use trust_issues_model::why::Excused;

use crate::Silence;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loss {
    pub kind: LossKind,
    /// The file's index in the change.
    pub file: usize,
    /// From 1, in the file as the change leaves it; in the old file if that was deleted.
    pub line: u32,
    pub holder: Holder,
    /// What else it may be called by: suites, subjects, rules, an error's message.
    pub names: Vec<String>,
    /// The code as it was, one entry for each thing lost.
    pub removed: Vec<String>,
    /// What stands in its place.
    pub added: Vec<String>,
    /// Why it is no loss, or probably none.
    #[doc(hidden)]
    pub excused: Option<Excused>,
    #[doc(hidden)]
    pub way: Option<Way>,
    /// The names, values and words of a title that came in its place, by which a summary may describe the new behaviour.
    #[doc(hidden)]
    pub gained: Vec<String>,
    /// No rework calls for it: the test is left with next to nothing, or the guard validated or was about rights.
    #[doc(hidden)]
    pub is_grave: bool,
    /// Its file makes as many telling checks as it did.
    #[doc(hidden)]
    pub is_made_up_for: bool,
    /// Each of its assertions expected no value, or now expects one that is false or missing.
    #[doc(hidden)]
    pub is_of_nothing: bool,
}

/// How a loss came about, where its kind does not tell.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Way {
    /// A suppression covers all that follows it, and not one line.
    Onwards,
    /// Inside a helper that took the assertion's place.
    Helper,
    Unawaited,
    /// By an option such as `strict=False`.
    Option,
    Normalised,
    /// A value that was expected at one place of a list may now be anywhere in it.
    Unordered,
    /// The rows are there, and only some of them run.
    Filtered,
    /// A value of the test's set-up.
    Input,
    /// The guard is there, and lets more through.
    Loosened,
    /// A new branch above the guard returns a result.
    EarlySuccess,
    /// The guard passed over an item of a loop.
    PassedOver,
    /// Much else changed in the function.
    AmidRework,
    /// New tests of its file stand where the test did.
    Replaced,
}

/// What the lost protection was part of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    Test(String),
    Suite(String),
    Function(String),
    File,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LossKind {
    Assertion(Fate),
    Weakened(Weakening),
    /// `with_guard`: what it tested was a guard that this change removes too.
    Test {
        with_guard: bool,
    },
    Row,
    /// An expected value or an input.
    Rewritten {
        beside_product_change: bool,
    },
    Guard(Protection, Fate),
    Muted(Silence),
    Suppressed {
        is_blanket: bool,
        on_new_code: bool,
    },
    Swallowed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Removed,
    CommentedOut,
    Unreachable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Weakening {
    Tautology,
    /// To truthy, not null, or merely there.
    Vague,
    Partial,
    Tolerance,
    AnyError,
    Swallowed,
    Conditional,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protection {
    Guard,
    Validation,
    ErrorPath,
    ErrorHandling,
}
