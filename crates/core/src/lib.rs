//! The types that every part of trust-issues shares, and the readers of what an agent said and did.
//!
//! This crate knows nothing of git, grammars or output.

pub mod change;

pub mod claim;

pub mod finding;

pub mod hosts;

pub mod limits;

pub mod paths;

pub mod runs;

pub mod text;

pub mod turn;
