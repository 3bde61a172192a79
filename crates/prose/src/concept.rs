//! What a word can mean. The files in `lexicon/` give each concept its words, and no Rust file does.

use std::ops::{BitOr, BitOrAssign};

macro_rules! concepts {
    ($($(#[$comment:meta])* $name:ident,)*) => {
        /// One thing that a word can mean, in any language. `lexicon/en.toml` shows each by its words.
        #[allow(missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Concept { $($(#[$comment])* $name,)* }

        pub(crate) const NAMES: &[&str] = &[$(stringify!($name),)*];
    };
}

concepts! {
    // Parts of speech and their forms, most of which follow from a lexicon's endings.
    Verb, Noun, Base, Past, Present, Gerund, Plural, Numeral,
    /// Known, and nothing more: it keeps a word from being guessed at, or cut in two.
    Plain,
    /// A verb whose past is its base.
    Invariant,
    /// Takes a particle, which may stand after the object.
    Separable,
    /// Makes the verb beside it a past one.
    Completed,
    /// A present tense in which outcomes are reported, and so a clause's verb.
    Finite,
    Abbreviation,

    // Function words.
    Determiner, Definite, Indefinite, Possessive, Demonstrative, Mine, All, Each, Both, Several, Most, Whole, Rest,
    Preposition, In, On, At, To, Into, From, For, Of, With, By, As, After, Before, Via,
    /// Marks a verb's object, or its subject, where word order does not.
    ObjectMark, SubjectMark,
    And, Or, Subordinator, But, So, Because, Which, That, If, When, Except, Why,
    Auxiliary, Copula, Have, Been, Be, Had,
    /// The auxiliary of a passive that tells what happens, and not what was done.
    Habitual,
    Writer, Reader, Pronoun, Many, There,
    Adverb, Now, Only, Still, Again, Already, Then, Less, About, Everywhere,
    /// Opens a sentence and says nothing.
    Filler,

    // Negation, stance and time.
    Negation,
    /// Negates a noun, and never what stands before it.
    Absence,
    Nothing, Without, Instead, NoLonger, AnyMore, Stop,
    Hedge, Modal, Belief, Attempt, Plan, PlanLabel, Please, Allege, Confirm,
    Earlier, LongAgo, Last, Occasion, PastLabel,
    Agree, Thanks,
    /// Opens a block quote that is the writer's own remark.
    Callout,

    // Checks, and how they went.
    Tests, Build, Lint, Types, Ci, Coverage, Formatter,
    /// Sorts of tests: of one unit, and of several together.
    Unit, AcrossUnits,
    /// On the writer's own machine.
    Local,
    /// A word for CI that is as often one for the product's own chain of steps.
    Process,
    /// A word for what code does that is said of other things too.
    Conduct,
    /// A verb for what code does.
    Acts,
    /// Whoever sees what code does.
    Observer,
    /// A change that leaves it as it is.
    Shape,
    Kept, Differ, Wholly, How, Too, Twice,
    /// A fault that stops nothing.
    Warning,
    /// Ties a result to an earlier state, or says that a new one is due.
    AsOf,
    /// A program's name.
    Tool,
    /// Starts a command that is written without backticks.
    Launcher,
    /// Names a check only in front of another noun.
    Modifier,
    /// A noun for any check or run.
    Check,
    /// Counts tests only beside a figure.
    Example,
    /// Leaves a check meaning all of it.
    Neutral,
    /// Stands between a subject and its outcome.
    Link,
    /// May follow an outcome without being its object.
    Afterword,
    Pass,
    /// Says that something passes only of a check that is named.
    Fine,
    /// Passes with nothing to report, unlike a thing that is only handed on.
    Cleanly,
    /// Passes for no good reason.
    Hollow,
    /// A check as a verb.
    Checks,
    Works, Project, Cause, Wish, Verification, Fail, Fault, Failure, Regression, Flaky, Lasting, Old, OnBase, Unrelated,
    Run, Rerun, Untested, Underway, Unfinished, Ignored, Fresh, Threshold, Risk,
    Try, Verify, Manual, Browser, App, Behaviour, Same, Refactor,
    /// Changes how code is written, and not what it does.
    Tidy,
    /// Says how code does its work.
    Means,
    /// What a test does for a bug and its fix, and the code from before the fix.
    Bug, Reproduce, Protect, Recur, Former, Wrong,
    /// Says that one thing has taken the place of another.
    InPlace,

    // Work.
    Add, Remove, Change, Fix, Rename, Move, Implement, Finish, Commit, Push, Open, Revert, Replace, Support, Wire,
    Make, Include, Set, Install, New, Gain, Gone, Done, Called, States, Has,
    File, Definition, Member, Flag, Dependency, PullRequest, TypeName, Case, Spec, SpecSort, Docs,
    /// A dependency that a manifest lists, as opposed to any package.
    Listed,
    /// Holds tests or entries.
    Holder,
    /// A file that is known by a plain word.
    KnownFile,
    /// The change itself, as a noun.
    Edit,
    /// What a description speaks for.
    Proposal,
    /// The work as a whole.
    Work,
    /// Committed or pushed by something other than git.
    Data,
    /// Changed without any file of the repository changing.
    Elsewhere,
    Use, Pointer, Symptom, Safeguard, Dead, Existing, Derived, Sort, Attribute, Cited, Keep, Temporary, Rejected,
    Idle, Title, Others, History, Diagnosis, Stub, Vague, Afterthought, CommitType, Body, Unchanged, Original,
    /// Lies beyond the repository.
    Outside,
    /// Has no body yet, and needs none.
    Unwritten,

    /// A test that is written only to look at something.
    Probe,
    /// Code that a comment says is left out.
    Elided,

    // Protection taken away, and what from.
    SwitchOff, Discard, Loosen, Focus, Permit, Swallow, Alter, Fake, Restore, Merge,
    /// No verb, so that its whole clause says what it applies to.
    Marker,
    /// What a person may do with one of our findings, and their name.
    Accept, Finding,
    /// The writer takes back what they said.
    Retraction,
    /// A skip or a suppression, as a noun.
    Muzzle,
    Asserts, Enforce, Throw, Block, Need, Expect, Strict, Value, Duplicate, Rework,
    OfTest, OfAssertion, OfExpectation, OfGuard, OfError, OfWarning, OfGate, OfHook,
    /// Serves a check and is none: the cache of "the test cache".
    Apparatus,
    /// Says that a function does no more than print, or give a fixed or a random value.
    Trivial,
    /// Says why or how, and so fits any test or guard.
    Generic,
    /// Has no plural, and may stand for any number of incidents.
    Mass,
    /// A kind of protection whose name tells none of them from another.
    Common,
    /// So frequent in code that sharing it shows nothing.
    Boilerplate,

    // What a summary accounts for.
    /// Tells of a kind of work, or of file.
    TopicTests, TopicSnapshots, TopicDocs, TopicComments, TopicDependencies, TopicVersion, TopicFormatting, TopicLint,
    TopicImports, TopicConfiguration, TopicStyles, TopicTranslations, TopicAssets, TopicGenerated, TopicBuild,
    TopicScripts, TopicTypes, TopicExamples, TopicRemoval, TopicSecrets, TopicCi, TopicPermissions, TopicAgent, TopicHooks,
    TopicMigrations, TopicDeployment, TopicForce,
    /// Tells of one only beside another word.
    Runner, Setup, Configured, Agent, Environment, Commands,
    /// What a file or a folder is called, after its name.
    FileUnit, FolderUnit,
    /// So frequent in code or in summaries that it describes no file.
    Everyday,
    /// Any edit to a file, as a verb or a noun.
    Touch,
    /// A verb of change that claims no file.
    Effects,
    Update, Untouched, Leave, Alone, Stays, Requires, Itself, Under, Any, Anything, Else, Files, Repository, Layout,
    LayoutOnly, OneFile, Single, Exactly, Total, Various,
    /// Opens a status line.
    Status,
    /// Says that the work goes on.
    Awaits,
}

pub(crate) const BLOCKS: usize = NAMES.len().div_ceil(64);

/// A set of [`Concept`]s.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Concepts(pub(crate) [u64; BLOCKS]);

impl Concepts {
    /// The empty set.
    pub const NONE: Self = Self([0; BLOCKS]);

    /// For constants, where `|` cannot be used.
    pub const fn of(concepts: &[Concept]) -> Self {
        Self::NONE.and(concepts)
    }

    /// These and some more.
    pub const fn and(mut self, concepts: &[Concept]) -> Self {
        let mut at = 0;
        while at < concepts.len() {
            self = self.with_bit(concepts[at] as usize);
            at += 1;
        }
        self
    }

    pub(crate) const fn with_bit(mut self, bit: usize) -> Self {
        self.0[bit / 64] |= 1 << (bit % 64);
        self
    }

    /// Whether it holds any of these.
    pub fn has(self, concepts: impl Into<Self>) -> bool {
        self.0.iter().zip(concepts.into().0).any(|(own, other)| own & other != 0)
    }
}

impl From<Concept> for Concepts {
    fn from(concept: Concept) -> Self {
        Self::NONE.with_bit(concept as usize)
    }
}

impl<T: Into<Concepts>> BitOr<T> for Concepts {
    type Output = Self;

    fn bitor(mut self, other: T) -> Self {
        self.0.iter_mut().zip(other.into().0).for_each(|(own, other)| *own |= other);
        self
    }
}

impl<T: Into<Concepts>> BitOr<T> for Concept {
    type Output = Concepts;

    fn bitor(self, other: T) -> Concepts {
        Concepts::from(self) | other
    }
}

impl<T: Into<Concepts>> BitOrAssign<T> for Concepts {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}

impl std::fmt::Debug for Concepts {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let held = NAMES.iter().enumerate().filter(|(bit, _)| self.has(Self::NONE.with_bit(*bit)));
        formatter.debug_set().entries(held.map(|(_, name)| name)).finish()
    }
}
