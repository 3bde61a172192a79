//! The runs of tests, builds, linters and type checkers in a turn.

use crate::turn::Turn;

#[derive(Clone, Debug, Default)]
pub struct Runs {}

impl Runs {
    /// `test_commands` are a project's own ways to run its tests.
    pub fn of(_turn: &Turn, _test_commands: &[String]) -> Self {
        Self::default()
    }

    /// Whether a run showed this test failing, by its name or title as its source file has it.
    pub fn showed_failing(&self, _test: &str) -> bool {
        false
    }
}
