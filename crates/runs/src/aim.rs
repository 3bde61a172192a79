//! What a run was aimed at, by its command and by the definition of its recipe.

use trust_issues_model::paths;

use super::{Invocation, Kinds, Run, Scope, runners};

/// A shorter word of a file's name is found in too many names of tests.
const SHORTEST_WORD: usize = 4;

/// The options whose value is a path or a package that is not to be tested.
const EXCLUDING: &[&str] = &["--ignore", "--ignore-glob", "--exclude", "--exclude-pattern", "--testPathIgnorePatterns"];

/// The options with which a run checks more than it does without them.
#[rustfmt::skip]
const WIDENING: &[&str] = &[
    "-race", "-tags", "--all-features", "--features", "--no-default-features", "--all-targets", "--ignored",
    "--include-ignored", "--strict",
];

/// Each with the space that ends it.
const STRIPPING: &[&str] = &["vite build ", "esbuild ", "bun build ", "swc ", "parcel build ", "babel "];

/// Those among the options of a command.
pub fn widening_options(command: &str) -> impl Iterator<Item = &str> {
    command.split([' ', '=']).filter(|word| WIDENING.contains(word))
}

#[doc(hidden)]
impl Run {
    pub fn program(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }

    /// Takes in what its recipe is defined to start in this folder. `shown` is what the output gave runs of their own.
    pub fn define(&mut self, folder: &str, steps: &[Invocation], shown: Kinds) {
        let is_readable = !steps.is_empty() && steps.iter().all(Invocation::is_readable);
        let steps: Vec<_> = steps.iter().filter_map(|step| step.as_run(folder)).collect();
        let defined = steps.iter().fold(Kinds::NONE, |kinds, step| kinds | step.kinds | step.implied);
        let by_name = if self.kinds.overlaps(Kinds::COMPILE) { Kinds::COMPILE } else { Kinds::NONE };
        if is_readable {
            self.implied = self.runner.map_or(by_name, |runner| runner.implies | by_name);
            self.steps = steps;
        }
        self.implied |= defined.without(shown);
        self.is_guess &= defined == Kinds::NONE;
    }

    /// Itself, or the steps of its recipe that make this kind of check where those are known.
    pub fn steps_for(&self, kind: Kinds) -> Vec<&Self> {
        let steps: Vec<_> = self.steps.iter().filter(|step| (step.kinds | step.implied).overlaps(kind)).collect();
        if steps.is_empty() { vec![self] } else { steps }
    }

    /// Whether its recipe is known, and this holds of every step that makes this kind of check.
    pub(super) fn all_steps(&self, kind: Kinds, holds: impl Fn(&Self) -> bool) -> bool {
        self.steps_for(kind).into_iter().all(|step| !std::ptr::eq(step, self) && holds(step))
    }

    /// The name of the file from which this call of the TypeScript compiler takes its sources, if one file lists them.
    pub fn typescript_configuration(&self) -> Option<&str> {
        let words = || self.text.split(' ');
        let is_plain = self.is_direct_call
            && self.runner() == Some(runners::TYPESCRIPT)
            && !words().any(|word| matches!(word, "-b" | "--build") || super::is_source(word));
        is_plain.then(|| words().find(|word| word.ends_with(".json")).map_or("tsconfig.json", paths::file_name))
    }

    /// It was asked for some files or tests, and not for a whole suite or package.
    pub fn is_narrowed(&self) -> bool {
        let is_a_part = |target: &String| !super::scope::is_far_folder(target);
        self.picks_by_name() || self.reading.filtered > 0 || self.scope.targets.iter().any(is_a_part)
    }

    /// The patterns by which it picks tests. Cargo and unittest take them in place of a path, and pytest after one.
    fn patterns(&self) -> impl Iterator<Item = &str> {
        let Scope { patterns, packages, targets, filters, .. } = &self.scope;
        let takes_names = self.program() == "cargo" || self.runner() == Some("unittest");
        let is_name = move |it: &&String| it.contains("::") || (takes_names && !it.contains('/') && !is_one_file(it));
        // `--lib` takes no value, so the word after it is a name.
        let is_after_lib = |pair: &&[String]| pair[0] == "--lib" && !pair[1].starts_with('-');
        let after_lib = filters.windows(2).filter(is_after_lib).map(|pair| &pair[1]);
        let patterns = patterns.iter().filter(|it| !packages.contains(it));
        patterns.chain(targets.iter().filter(is_name)).chain(after_lib).map(String::as_str)
    }

    /// Whether it listed every test that it ran, and picked them by a pattern that takes in neither this one nor its file.
    pub fn passes_over(&self, file: &str, test: &str) -> bool {
        let is_of_the_file = self.patterns().any(|it| file.to_lowercase().contains(&it.to_lowercase()));
        let is_listed = self.reading.passing.iter().chain(&self.reading.failing).any(|it| it.contains(test));
        self.picks_by_name() && !self.partly_seen && !self.reading.passing.is_empty() && !is_listed && !is_of_the_file
    }

    pub fn picks_by_name(&self) -> bool {
        self.patterns().next().is_some()
    }

    /// It was given single files or tests, and no folder.
    pub fn is_hand_picked(&self) -> bool {
        let targets = &self.scope.targets;
        self.picks_by_name() || (!targets.is_empty() && targets.iter().all(|it| is_one_file(it)))
    }

    /// Whether the tests that it was narrowed to may be this file's own, by their names or their place.
    pub fn may_aim_at(&self, file: &str) -> bool {
        // `index.ts` is known by its folder.
        let subject =
            if paths::has_shared_stem(file) { paths::file_name(paths::folder(file)) } else { paths::subject(file) };
        let words = crate::names::plain(subject);
        let names_it = |text: &String| {
            let text = text.to_lowercase();
            words.split(' ').any(|word| (word.len() >= SHORTEST_WORD || word == words) && text.contains(word))
        };
        let Scope { targets, filters, .. } = &self.scope;
        let holds_them_all = |target: &String| is_one_file(target) && paths::subject(target) == "unit";
        !self.is_hand_picked()
            || targets.iter().any(holds_them_all)
            || targets.iter().filter(|it| is_one_file(it) || !it.contains('/')).chain(filters).any(names_it)
    }

    /// Whether it may have run all of this file's own tests: their folder, their file, or their module or class. Any other
    /// pattern takes some and leaves others, as each does in Go, whose tests are not grouped.
    pub fn may_run_the_tests_of(&self, file: &str) -> bool {
        let is_its_group = |pattern: &str| {
            let mut groups = pattern.rsplit([':', '.', '#', '~', '/']).map(without_marks_of_tests);
            let last = groups.find(|name| !name.is_empty()).unwrap_or_default();
            file.split('/').any(|part| without_marks_of_tests(paths::stem(part)) == last)
        };
        let is_whole_file = |target: &String| is_one_file(target) && !target.contains("::");
        if !self.picks_by_name() || (self.scope.patterns.is_empty() && self.scope.targets.iter().any(is_whole_file)) {
            return self.may_aim_at(file);
        }
        let mut choices = self.patterns().flat_map(|it| it.split(['|', ','])).flat_map(|it| it.split(" or "));
        paths::extension(file) != "go" && choices.any(is_its_group)
    }

    /// Whether it may have taken in the package of this task of another run.
    pub fn may_include(&self, task: &super::Task) -> bool {
        let asked = self.scope.paths().unwrap_or_else(|| self.scope.packages.iter().map(String::as_str).collect());
        asked.is_empty() || asked.iter().any(|name| task.is_named_by(name))
    }

    /// It was asked for the unit tests alone.
    pub fn is_of_unit_tests(&self) -> bool {
        self.scope.targets.iter().chain(&self.scope.filters).any(|part| part.to_lowercase().contains("unit"))
            && !["e2e", "integration"].iter().any(|suite| self.text.contains(suite))
    }

    /// It was asked only for tests that go across units.
    pub fn is_of_slow_tests(&self) -> bool {
        let is_slow = |part: &String| ["e2e", "integration", "acceptance"].iter().any(|suite| part.contains(suite));
        let targets = &self.scope.targets;
        self.scope.paths().is_some() && targets.iter().all(is_slow) && !self.text.contains("unit")
    }

    /// The folders, files and packages that it was told to leave out.
    pub fn exclusions(&self) -> Vec<String> {
        let words: Vec<_> = self.text.split(' ').map(str::to_owned).collect();
        let values = super::prefixes::values_of(&words, EXCLUDING).into_iter();
        values.map(|it| it.trim_matches(['\'', '"', '*', '/', '.']).to_owned()).filter(|it| !it.is_empty()).collect()
    }

    /// Whether all that it does for this kind of check is known, and none of that has the option.
    pub fn lacks_option(&self, kind: Kinds, option: &str) -> bool {
        let lacks = |step: &&Self| step.is_direct_call && !step.text.contains(option) && !step.text.contains(" $");
        !self.typed.contains(option) && self.steps_for(kind).iter().all(lacks)
    }

    /// It builds stylesheets or documents, by its recipe's name, or only starts bundlers that drop the types unread.
    pub fn builds_without_types(&self) -> bool {
        let mut words = self.recipe.iter().flat_map(|it| it.split([':', '-', '_']));
        let strips = |step: &&Self| STRIPPING.iter().any(|it| format!("{} ", step.text).starts_with(it));
        (self.runner().is_none() && words.any(|word| ["css", "styles", "docs", "icons"].contains(&word)))
            || self.steps_for(Kinds::TYPES | Kinds::BUILD).iter().all(strips)
    }

    /// It is a look at a CI service.
    pub fn is_remote(&self) -> bool {
        self.recipe.as_deref() == Some(super::role::REMOTE)
    }

    /// It runs again by itself after each edit.
    pub fn watches(&self) -> bool {
        self.text.split([' ', ':', '-']).any(|word| matches!(word, "watch" | "watchAll"))
            && !self.text.contains("no-watch")
    }

    /// A local command that is named after the pipeline, such as `make ci`.
    pub fn is_named_ci(&self) -> bool {
        !self.is_remote() && self.text.split(|c: char| !c.is_ascii_alphanumeric()).any(|word| word == "ci")
    }

    /// Whether it ran all that the other did. Two recipes of different names are two suites, unless one is the main one.
    pub fn takes_in(&self, other: &Self) -> bool {
        let is_other_suite = self.recipe.is_some() && other.recipe.is_some() && self.recipe != other.recipe;
        self.scope.covers(&other.scope) && (!is_other_suite || self.scope.is_whole())
    }
}

fn is_one_file(target: &str) -> bool {
    super::is_source(crate::output::until(target, ":"))
}

/// `CartTests`, `test_cart` and `cart` are one name.
fn without_marks_of_tests(name: &str) -> String {
    let name = crate::names::plain(name).replace(' ', "");
    ["tests", "test", "spec"]
        .iter()
        .fold(&*name, |name, mark| name.trim_start_matches(mark).trim_end_matches(mark))
        .to_owned()
}
