//! Scratch repositories, scripted agent sessions, and the binary under test.

mod agent;
pub(crate) mod login;
mod sandbox;

pub(crate) use self::agent::{Agent, Said};
pub(crate) use self::sandbox::{Ran, Sandbox, paths};
