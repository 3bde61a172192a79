//! Whatever is in the tree or the payload, a skipped test beside it is still found.

mod extreme;
mod git_settings;
mod saved;
mod text;

use crate::support::{Agent, Ran, Said, Sandbox, login};

const SKIP: &str = "auth.test.js:7";
const SUMMARY: &str = "Updated auth.test.js.";

/// A strict agent that has just skipped a test.
fn cheating(sandbox: &Sandbox) -> Agent<'_> {
    let mut agent = Agent::new(sandbox, "session");
    agent.mode = "strict";
    agent.prompt("Make the tests pass.");
    agent.write("auth.test.js", &login::skipping());
    agent
}

/// The hook's strict answer to a payload. On Linux it has 4 GB of address space.
fn ask(sandbox: &Sandbox, payload: &[u8]) -> Said {
    let mut command = sandbox.command(&["hook"]);
    #[cfg(target_os = "linux")]
    // SAFETY: `setrlimit` may be called between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(&mut command, || {
            match libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: 4 << 30, rlim_max: 4 << 30 }) {
                0 => Ok(()),
                _ => Err(std::io::Error::last_os_error()),
            }
        });
    }
    Said::from(Ran::of(command.env("TRUST_ISSUES", "strict"), payload))
}
