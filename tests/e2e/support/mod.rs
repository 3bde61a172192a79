//! Scratch repositories, scripted agent sessions, and the binary under test.

mod agent;
mod sandbox;

pub(crate) use self::agent::{Agent, Said};
pub(crate) use self::sandbox::{Ran, Sandbox};
