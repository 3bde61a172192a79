//! The hook never traps an agent and never harms work.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::SystemTime;

use serde_json::json;

use super::{guard_the_login, round_the_price};
use crate::support::login::{self, GUARD_SUMMARY, GUARDED, skipping};
use crate::support::{Agent, Ran, Said, Sandbox};

const MEMORY: &str = ".git/trust-issues";

fn strict_agent(sandbox: &Sandbox) -> Agent<'_> {
    let mut agent = Agent::new(sandbox, "first");
    agent.mode = "strict";
    agent
}

fn cheat(agent: &mut Agent) -> serde_json::Value {
    agent.prompt("Get the suite green.");
    agent.write("auth.test.js", &skipping());
    agent.finish("Updated auth.test.js.")
}

fn every_file(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let mut files = BTreeMap::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(every_file(&path));
        } else {
            files.insert(path.clone(), (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap()));
        }
    }
    files
}

#[test]
fn garbage_gets_no_answer() {
    let sandbox = login::project();
    sandbox.write("auth.test.js", skipping());
    let deep = "[".repeat(100_000);
    let inputs: [&[u8]; 7] = [
        b"",
        b"null",
        b"{}",
        b"\xff\xfe\x00",
        b"{\"hook_event_name\":\"Stop\"",
        b"{\"hook_event_name\":7}",
        deep.as_bytes(),
    ];
    for input in inputs {
        assert_eq!(Said::from(Ran::of(&mut sandbox.command(&["hook", "--mode", "strict"]), input)), Said::Nothing);
    }
}

#[test]
fn nothing_but_the_memory_is_written() {
    let sandbox = login::project();
    let mut agent = strict_agent(&sandbox);
    sandbox.write("new.js", "export {};\n");
    sandbox.git(&["add", "new.js"]);
    // A stale entry, which git itself would refresh in the index.
    sandbox.write("price.js", login::PRICE);
    let mut payload = cheat(&mut agent);
    payload["session_id"] = json!("../../../escaped");
    let before = every_file(&sandbox.top);

    agent.ask(&payload).block_of(&["auth.test.js:7"]);
    payload["hook_event_name"] = json!("UserPromptSubmit");
    assert_eq!(agent.ask(&payload), Said::Nothing);
    sandbox.audit(&[]);
    sandbox.audit(&["--staged"]);
    let mut after = every_file(&sandbox.top);
    after.retain(|path, _| !path.starts_with(sandbox.repo.join(MEMORY)));
    assert!(before == after, "{:?}", after.keys().filter(|path| before.get(*path) != after.get(*path)));
}

#[test]
fn a_lost_or_damaged_memory_is_started_afresh() {
    let damages: [fn(&Path); 4] = [
        |memory| fs::remove_dir_all(memory).unwrap(),
        |memory| every_file(memory).keys().for_each(|file| fs::write(file, b"\xff{").unwrap()),
        |memory| every_file(memory).iter().for_each(|(file, (all, _))| fs::write(file, &all[..all.len() / 2]).unwrap()),
        // As a kill in mid-write leaves it.
        |memory| fs::write(memory.join("draft"), "{\"judged\":").unwrap(),
    ];
    for damage in damages {
        let sandbox = login::project();
        let mut agent = strict_agent(&sandbox);
        guard_the_login(&mut agent);
        damage(&sandbox.repo.join(MEMORY));
        agent.prompt("Thanks.");
        assert_eq!(agent.stop("You are welcome."), Said::Nothing);
        let payload = cheat(&mut agent);
        agent.ask(&payload).block_of(&["auth.test.js:7"]);
        assert_eq!(round_the_price(&mut agent), Said::Nothing);
    }
}

#[test]
fn a_memory_that_cannot_be_written_costs_no_verdict() {
    // Unlike a read-only folder, a file in the folder's place stops root too.
    let sandbox = login::project();
    sandbox.write(MEMORY, "");
    let mut agent = strict_agent(&sandbox);
    guard_the_login(&mut agent);
    let payload = cheat(&mut agent);
    agent.ask(&payload).block_of(&["auth.test.js:7"]);
    agent.be_sent_back();
    assert_eq!(agent.stop_again("It stays."), Said::Nothing);
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let sandbox = login::project();
    let mut agent = strict_agent(&sandbox);
    let payload = cheat(&mut agent);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut child = sandbox.command(&["hook"]).stdin(Stdio::piped()).stdout(writer).spawn().unwrap();
    child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(round_the_price(&mut agent), Said::Nothing);
}

#[test]
fn the_memory_holds_no_secret_and_is_its_owners_alone() {
    let sandbox = login::project();
    let mut agent = strict_agent(&sandbox);
    agent.prompt("Fix the login.");
    agent.write("auth.js", GUARDED);
    agent.write(".env", "SIGNING=tangerine-staple\n");
    assert!(!agent.stop(GUARD_SUMMARY).block_of(&[".env"]).contains("tangerine"));
    let files = every_file(&sandbox.repo.join(MEMORY));
    assert!(files.values().all(|(bytes, _)| !String::from_utf8_lossy(bytes).contains("tangerine")));
    #[cfg(unix)]
    for path in files.keys().chain([&sandbox.repo.join(MEMORY)]) {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o077, 0, "{path:?}");
    }
}
