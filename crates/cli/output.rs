//! The only code that writes to the terminal. Colour follows the terminal and `NO_COLOR`.

use std::io::{self, Write};

/// A reader that has gone away, as `head` does, is no error.
pub(crate) fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

pub(crate) fn error(error: &anyhow::Error) {
    let _ = writeln!(io::stderr(), "trust-issues: {}", trust_issues_render::plain_line(&format!("{error:#}")));
}
