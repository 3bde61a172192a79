//! The input is a turn's shell commands, separated by NULs. Every other one fails.

#![no_main]

use trust_issues_core::runs::Runs;
use trust_issues_core::turn::{Command, Event, Outcome, Turn};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut turn = Turn::default();
    for (line, status) in String::from_utf8_lossy(bytes).split('\0').zip([0, 1].into_iter().cycle()) {
        let mut command = Command::default();
        (command.line, command.outcome) = (line.into(), Outcome::Exited(status));
        turn.events.push(Event::Command(command));
    }
    let runs = Runs::of(&turn, &["make verify".into()]);
    runs.may_have_changed("src/caf\u{e9}.test.js");
    for pair in runs.all().windows(2) {
        std::hint::black_box((pair[0].scope.covers(&pair[1].scope), pair[0].is_akin_to(&pair[1])));
    }
});
