//! Runs the real binary, with a throwaway home and no git on its PATH.

#![expect(clippy::unwrap_used, reason = "a helper that fails should fail its test")]

mod cases;

mod demo;

mod hook;

mod support;
