//! The mode, as the environment and the command line choose it.

use clap::ValueEnum;

use crate::config::Mode;

pub(super) struct Chosen {
    /// `None` leaves the choice to the configuration file.
    pub(super) mode: Option<Mode>,
    pub(super) problem: Option<String>,
}

impl Chosen {
    pub(super) fn before_the_file(flag: Option<Mode>) -> Self {
        match from_environment() {
            Ok(mode) => Self { mode: mode.or(flag), problem: None },
            // Nobody knows what was meant, so nothing blocks.
            Err(problem) => Self { mode: Some(Mode::Advisory), problem: Some(problem) },
        }
    }
}

/// The error is one line for the person.
pub(crate) fn from_environment() -> Result<Option<Mode>, String> {
    let value = std::env::var_os("TRUST_ISSUES").unwrap_or_default();
    match value.to_string_lossy().trim() {
        "" => Ok(None),
        value => Mode::from_str(value, true)
            .map(Some)
            .map_err(|_| format!("TRUST_ISSUES={value} is no mode: use advisory, strict, feedback or off")),
    }
}
