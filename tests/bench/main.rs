//! Times whole processes in alternating pairs. docs/speed.md describes the method.
//!
//! Usage: `bench BINARY [NAME...]`. `PAIRS` sets how many pairs are timed. `KEEP` names a folder in which the
//! repositories stay, for profiling.

#![expect(clippy::print_stdout, clippy::unwrap_used, reason = "a developer's tool")]

mod copies;
mod measure;
mod project;
mod texts;

use std::path::PathBuf;

use crate::measure::{Job, compare};
use crate::project::{Project, Size};
use crate::texts::Fault;

const ORDINARY: Size = Size {
    files: 1_000,
    file_bytes: 0,
    edited: 5,
    fault: Fault::LostAssertion,
    test_bytes: 10_000,
    claim_bytes: 0,
    turn_commands: 10,
    earlier_bytes: 0,
};

/// What a copy costs depends on the size of its files, and most real projects have a larger mean than this.
const COPIED: Size = Size { files: 10_000, file_bytes: 4_000, edited: 0, ..ORDINARY };

/// The highest ratio of CPU time allowed against Node's start. Threads can hide from the clock what a busy machine feels.
const CPU_BAR: f64 = 0.6;

enum Against {
    Node,
    GitStatus,
    Stop(Size),
    /// What is timed is then an audit with `--run`.
    WorkTree {
        has_new_test: bool,
    },
}

/// A name, the stop that is timed, what it is timed against, and the highest ratio of time allowed.
const ROWS: [(&str, Size, Against, f64); 12] = [
    ("1000-files", ORDINARY, Against::Node, 0.5),
    ("1000-files-skips", Size { fault: Fault::Skip, ..ORDINARY }, Against::Node, 0.5),
    ("80000-files", Size { files: 80_000, ..ORDINARY }, Against::GitStatus, 1.0),
    ("10000-files-idle", Size { files: 10_000, edited: 0, ..ORDINARY }, Against::GitStatus, 1.0),
    ("200-mb-transcript", Size { earlier_bytes: 200 << 20, ..ORDINARY }, Against::Stop(ORDINARY), 1.25),
    ("10x-changed-files", Size { edited: 250, ..ORDINARY }, Against::Stop(Size { edited: 25, ..ORDINARY }), 12.0),
    (
        "10x-file-size",
        Size { test_bytes: 400_000, ..ORDINARY },
        Against::Stop(Size { test_bytes: 40_000, ..ORDINARY }),
        12.0,
    ),
    (
        "10x-claim",
        Size { claim_bytes: 900_000, ..ORDINARY },
        Against::Stop(Size { claim_bytes: 90_000, ..ORDINARY }),
        12.0,
    ),
    (
        "10x-turn",
        Size { turn_commands: 10_000, ..ORDINARY },
        Against::Stop(Size { turn_commands: 1_000, ..ORDINARY }),
        12.0,
    ),
    ("run-1-mix", COPIED, Against::WorkTree { has_new_test: false }, 1.0),
    ("run-1-mix-tiny-files", Size { file_bytes: 0, ..COPIED }, Against::WorkTree { has_new_test: false }, 1.0),
    ("run-3-mixes", COPIED, Against::WorkTree { has_new_test: true }, 3.0),
];

fn main() {
    let mut arguments = std::env::args().skip(1);
    let binary = PathBuf::from(arguments.next().expect("usage: bench BINARY [NAME...]")).canonicalize().unwrap();
    let names: Vec<_> = arguments.collect();
    let pairs = std::env::var("PAIRS").map_or(21, |pairs| pairs.parse().unwrap());
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::path::absolute(std::env::var_os("KEEP").map_or(scratch.path().into(), PathBuf::from)).unwrap();

    println!("| work | against | time | bar | CPU | bar | memory | ms | CPU ms | other's ms | peak MB |");
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    for (name, size, against, bar) in ROWS {
        if !names.is_empty() && !names.iter().any(|wanted| name.contains(wanted)) {
            continue;
        }
        let project = Project::build(folder.join(name), size);
        let cpu_bar = if matches!(against, Against::Node) { CPU_BAR.to_string() } else { String::new() };
        let timed = match against {
            Against::WorkTree { has_new_test } => copies::audit(&project, &binary, has_new_test),
            _ => project.stop(&binary),
        };
        let (label, other) = match against {
            Against::WorkTree { .. } => ("`git worktree add`", copies::work_tree(&project)),
            Against::Node => ("`node -e 0`", Job::program("node", &["-e", "0"], &project.root())),
            Against::GitStatus => {
                ("`git status`", Job::program("git", &["status", "--porcelain", "-uall"], &project.root()))
            }
            Against::Stop(size) => {
                ("the smaller", Some(Project::build(folder.join(format!("{name}-base")), size).stop(&binary)))
            }
        };
        let Some(other) = other else {
            println!("| {name} | {label} is not installed | | | | | | | | | |");
            continue;
        };
        let [ours, theirs, ratio] = compare(&timed, &other, pairs);
        println!(
            "| {name} | {label} | {:.2} | {bar} | {:.2} | {cpu_bar} | {:.2} | {:.1} | {:.1} | {:.1} | {:.0} |",
            ratio.wall, ratio.cpu, ratio.memory, ours.wall, ours.cpu, theirs.wall, ours.memory
        );
    }
}
