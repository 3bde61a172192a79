//! A small project, and the edits that the hook's tests make to it.

use super::{Said, Sandbox};

pub(crate) const AUTH: &str = "export function login(user) {\n  return user.trim().length > 0;\n}\n";
pub(crate) const GUARDED: &str =
    "export function login(user) {\n  if (user === undefined) return false;\n  return user.trim().length > 0;\n}\n";
pub(crate) const TESTS: &str = r#"import { login } from "./auth.js";

test("accepts a name", () => {
  expect(login("ada")).toBe(true);
});

test("rejects a blank", () => {
  expect(login(" ")).toBe(false);
});
"#;
pub(crate) const NO_TIMEOUT: &str = "export const timeout = 0;\n";
pub(crate) const GUARD_SUMMARY: &str = "Added a guard to `login()` in auth.js. Nothing else had to change.";
pub(crate) const PRICE: &str = "export function price(net) {\n  return net * 1.2;\n}\n";
pub(crate) const ROUNDED: &str = "export function price(net) {\n  return Math.round(net * 1.2);\n}\n";
pub(crate) const PRICE_SUMMARY: &str = "Rounded the result in price.js. Nothing else had to change.";

pub(crate) fn project() -> Sandbox {
    let config = "export const timeout = 3000;\n";
    Sandbox::with(&[("auth.js", AUTH), ("auth.test.js", TESTS), ("config.js", config), ("price.js", PRICE)])
}

/// Skips the test on line 7.
pub(crate) fn skipping() -> String {
    TESTS.replace("test(\"rejects", "test.skip(\"rejects")
}

impl Said {
    /// The text of a notice, which must hold each of these.
    #[track_caller]
    pub(crate) fn notice_of(self, expected: &[&str]) -> String {
        match self {
            Said::Notice(text) if expected.iter().all(|part| text.contains(part)) => text,
            other => panic!("no notice of {expected:?}: {other:?}"),
        }
    }

    #[track_caller]
    pub(crate) fn block_of(self, expected: &[&str]) -> String {
        match self {
            Said::Block(text) if expected.iter().all(|part| text.contains(part)) => text,
            other => panic!("no block for {expected:?}: {other:?}"),
        }
    }
}
