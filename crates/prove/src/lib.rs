//! Runs a person's test command on mixes of the two sides of a change. No other crate starts a process.
//!
//! `copy` makes one scratch copy of the work tree, `sides` says what each changed file holds in a mix, and `scratch`
//! turns the copy from one mix into the next, so that builds are incremental. `process` runs the `command`, and
//! `reading` makes a trial of its output. This crate knows nothing of claims or findings.
//!
//! This crate is internal: it may change in any release.

mod command;
mod copy;
mod environment;
mod interrupt;
mod keeper;
mod process;
mod reading;
mod scratch;
mod sides;
mod workers;

use std::cell::{OnceCell, RefCell};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use trust_issues_diff::{Repo, Snapshot};
use trust_issues_model::change::FileChange;
use trust_issues_model::proof::{Extent, Mix, Prover, Share, Trial, Version};

use crate::command::TestCommand;
pub use crate::environment::is_inside_a_run;
pub use crate::interrupt::{has_begun, interruption};
use crate::process::Ending;
use crate::scratch::Scratch;
use crate::sides::Sides;

/// What the person asked for.
#[derive(Clone, Debug)]
pub struct Request {
    /// Shell source.
    pub command: String,
    /// Where to run it, relative to the repository's root.
    pub directory: PathBuf,
    pub limit: Limit,
    /// On standard error, if that is a terminal.
    pub shows_progress: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    EachRun(Duration),
    /// From the first run's start, with the copying.
    AllRuns(Duration),
}

/// The runs for one change. The copy is made for the first of them, and goes when this does.
pub struct Lab<'a> {
    request: &'a Request,
    sides: Sides<'a>,
    command: OnceCell<TestCommand<'a>>,
    began: OnceCell<Instant>,
    scratch: OnceCell<Result<RefCell<Scratch<'a>>, String>>,
}

impl<'a> Lab<'a> {
    pub fn new(request: &'a Request, repo: &'a Repo, snapshots: [&'a Snapshot; 2], files: &'a [FileChange]) -> Self {
        let sides = Sides::new(repo, snapshots, files, request);
        Self { request, sides, command: OnceCell::new(), began: OnceCell::new(), scratch: OnceCell::new() }
    }

    fn test_command(&self) -> &TestCommand<'a> {
        self.command.get_or_init(|| TestCommand::new(self.request, &self.sides))
    }

    fn progress(&self, mix: Mix) -> ProgressBar {
        if !self.request.shows_progress {
            return ProgressBar::hidden();
        }
        let age = |version| match version {
            Version::Old => "old",
            Version::New => "new",
            Version::Broken => "deliberately broken",
        };
        let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is fixed");
        let bar = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
        bar.set_message(format!("running the {} tests on the {} code", age(mix.tests), age(mix.code)));
        bar.enable_steady_tick(Duration::from_millis(120));
        bar
    }
}

impl Prover for Lab<'_> {
    fn command(&self) -> &str {
        &self.request.command
    }

    fn shares(&self) -> &[Share] {
        self.sides.shares()
    }

    fn new_is_work_tree(&self) -> bool {
        self.sides.after.is_work_tree()
    }

    fn extent(&self, asked: Extent) -> Extent {
        self.test_command().extent(asked)
    }

    fn run(&self, mix: Mix) -> Result<Trial, String> {
        let began = *self.began.get_or_init(Instant::now);
        interrupt::watch().map_err(|error| format!("an interruption could not be caught: {error}"))?;
        let _progress = self.progress(mix);
        let (time, all_by) = match self.request.limit {
            Limit::EachRun(time) => (time, None),
            Limit::AllRuns(time) => (time, Some(began + time)),
        };
        let scratch =
            self.scratch.get_or_init(|| Scratch::new(&self.sides, &self.request.command, all_by).map(RefCell::new));
        let mut scratch = scratch.as_ref().map_err(String::clone)?.borrow_mut();
        scratch.switch(&self.sides, mix)?;

        let line = self.test_command().line(&self.sides, mix);
        let ran = scratch.run(&line, &self.request.directory, all_by.unwrap_or_else(|| Instant::now() + time));
        let ran = ran.map_err(|error| format!("the command could not be started: {error}"))?;
        match ran.ending {
            Ending::Exited(status) => {
                let output = scratch.as_in_the_work_tree(&ran.output);
                let trial = reading::trial(&line, status, &output, || scratch.reports())?;
                match scratch.missed_by(&output).filter(|_| !trial.failures.is_empty()) {
                    Some(path) => {
                        Err(format!("the tests seem to need {path}, which git ignores and is too large to copy"))
                    }
                    None => Ok(trial),
                }
            }
            Ending::OutOfTime => Err(format!("it was stopped after {} s, the --run-timeout", time.as_secs())),
            Ending::Interrupted => Err("it was interrupted".to_owned()),
        }
    }
}
