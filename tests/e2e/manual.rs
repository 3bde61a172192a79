//! `explain`, completions, the man page, and the pages that are generated from the code.

use std::fs;
use std::path::Path;

use crate::support::Sandbox;

#[test]
fn generated_pages_are_fresh() {
    let pages = [("docs/rules.md", &["explain", "--markdown"][..]), ("docs/trust-issues.schema.json", &["schema"])];
    for (page, arguments) in pages {
        let (path, ran) = (Path::new(env!("CARGO_MANIFEST_DIR")).join(page), Sandbox::with(&[]).run(arguments));
        assert_eq!(ran.status, Some(0), "{ran:?}");
        if std::env::var_os("REGENERATE").is_some() {
            fs::write(&path, &ran.stdout).unwrap();
        }
        let is_fresh = fs::read_to_string(path).unwrap().lines().eq(ran.stdout.lines());
        assert!(is_fresh, "{page} is stale: run `just generate`, or `REGENERATE=1 cargo test --test e2e generated`");
    }
}

#[test]
fn every_rule_is_listed_and_explained() {
    let sandbox = Sandbox::with(&[]);
    let list = sandbox.run(&["explain"]).stdout;
    for rule in trust_issues_checks::rules() {
        let text = sandbox.run(&["explain", rule.name]).stdout;
        assert!(list.contains(rule.name) && text.matches("Why it matters").count() == 1, "{text}");
        for part in [rule.catches, rule.matters, rule.look_alike, rule.example.trim().lines().next().unwrap()] {
            assert!(!part.is_empty() && text.contains(part), "{text}");
        }
    }
}

#[test]
fn a_misspelt_rule_gets_the_nearest_one() {
    Sandbox::with(&[]).run(&["explain", "test_skiped"]).error_of("did you mean `test-skipped`?");
}

#[test]
fn completions_and_the_man_page_know_the_options() {
    let sandbox = Sandbox::with(&[]);
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        assert!(sandbox.run(&["completions", shell]).stdout.contains("warn-only"), "{shell}");
    }
    let page = sandbox.run(&["man"]).stdout;
    assert!(page.contains(".TH trust-issues 1") && page.contains(r"\-\-warn\-only"), "{page}");
}
