//! The input is a command on its first line, and then what it printed.

#![no_main]

use trust_issues_core::runs::{Runs, own_name};
use trust_issues_core::turn::{Command, Event, Outcome, Turn};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let Some((line, output)) = text.split_once('\n') else { return };
    let mut turn = Turn::default();
    // Behind a script, the runner has to be told from its output.
    for (line, status) in [(line, 0), ("make test", 1)] {
        let mut command = Command::default();
        (command.line, command.output, command.outcome) = (line.into(), output.into(), Outcome::Exited(status));
        turn.events.push(Event::Command(command));
    }
    for run in Runs::of(&turn, &[]).all() {
        std::hint::black_box((run.reading.sum().total(), run.reading.line(), run.is_counted(), run.did_not_compile()));
        run.reading.failing.iter().for_each(|test| _ = own_name(test));
    }
});
