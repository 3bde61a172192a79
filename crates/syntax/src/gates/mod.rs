//! Gates: the CI steps, scripts, hooks and settings that decide whether a change may pass.
