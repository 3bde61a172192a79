//! Gates: the CI steps, scripts, hooks and settings that decide whether a change may pass.

mod document;
mod registration;

pub use self::registration::only_registers_this_tool;
