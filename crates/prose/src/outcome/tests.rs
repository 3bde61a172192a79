use trust_issues_model::Kinds;

use super::{Assured, Trouble};
use crate::tests::parse;

/// Each claim as its kind, then `!` for all, its figure, and `~` for a part.
fn outline(markdown: &str) -> String {
    let letters =
        [(Kinds::TESTS, "T"), (Kinds::BUILD, "B"), (Kinds::LINT, "L"), (Kinds::TYPES, "Y"), (Kinds::NONE, "?")];
    let mut claims: Vec<_> = parse(markdown)
        .outcomes
        .passing
        .iter()
        .map(|pass| {
            let letter = letters.iter().find(|(kinds, _)| *kinds == pass.kinds).map_or("*", |(_, letter)| letter);
            let figure = pass.figure.map(|figure| figure.to_string()).unwrap_or_default();
            format!(
                "{letter}{}{figure}{}",
                if pass.all { "!" } else { "" },
                if pass.part.is_empty() { "" } else { "~" }
            )
        })
        .collect();
    claims.dedup();
    claims.join(" ")
}

fn assert_outlines(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|&(text, expected)| (text, expected, outline(text)))
        .filter(|(_, expected, got)| expected != got)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn claims_have_a_kind_a_scope_and_a_figure() {
    assert_outlines(&[
        ("All 1,204 tests pass and lint is clean.", "T!1204 L"),
        ("Lint, typecheck, fmt, build and tests all pass.", "L Y B T"),
        ("Tests and the type check both pass.", "T Y"),
        ("Fixed the loop, and the test suite is green.", "T!"),
        ("Existing tests continue to pass.", "T"),
        ("Typecheck: all 8 packages pass", "Y"),
        ("`npm test` — 12/12 packages pass", "T"),
        ("Note: all packages pass their options on.", ""),
        ("The suite passed each time.", "T!"),
        ("The 3 tests in `e2e/a.spec.ts` pass now.", "T3~"),
        ("RSpec passes (9 examples).", "T9"),
        ("I ran the tests and everything passed.", "T!"),
        ("Added 6 tests. All 6 pass.", "T6~"),
        ("`pytest tests/test_a.py` — 13 passed", "T13~"),
        ("- `cargo clippy -- -D warnings` — clean", "L"),
        ("It builds without warnings and the tests pass.", "B T"),
        ("The project compiles.", "B"),
        ("Added tests and lint passes.", "L"),
        ("No type errors.", "Y"),
        ("`cargo test` finishes without failures.", "T"),
        ("Final run: 97 tests, 0 failures.", "T97"),
        ("The change passes all tests.", "T!"),
        ("✔ ruff  ✔ mypy  ✔ 23 tests passed", "L Y T23"),
        ("Tests ✅ Lint ✅", "T L"),
        ("- [x] Type checking passes", "Y"),
        ("| Check | Result |\n|-|-|\n| Lint | ✅ |\n| Build | passed |", "L B"),
        ("Test results:\n```\n48 passed in 0.3s\n```", "T48"),
        ("No failing tests.", "T"),
        ("The tests are no longer failing.", "T"),
        ("I reran the suite and it's green.", "T!"),
        ("Tested with pytest (12 passed).", "T12"),
        ("With this change the whole suite is back to green.", "T!"),
        ("cargo check passes, and ESLint found nothing.", "Y B L"),
        ("All three checks pass (tests, lint, typecheck).", "T L Y"),
        ("The hooks (tests, lint) all passed.", "T L"),
        ("Check/clippy/test all pass.", "L T"),
        ("Verified with `cargo test`.", "T"),
        ("Verified:\n- `cargo test`", "T"),
        ("To verify:\n- `cargo test`", ""),
        ("## Tests run\n- `cargo test`", "T"),
        ("Tests to run:\n- `cargo test`", ""),
        ("- [x] `cargo test`", "T"),
        ("- [ ] `cargo test`", ""),
        ("The modules compile, pass tests, and pass clippy.", "B T L"),
        ("Make sure that the modules compile, pass tests, and pass clippy.", ""),
        ("TypeScript compiles.", "Y"),
        ("The whole suite + gated tests + lint all green.", "T! L"),
        ("All tests pass (31 + 9, none skipped).", "T!40"),
        ("| Area | Result | Suite |\n|-|-|-|\n| Cart | 12/12 passed | unit tests |", "T12~"),
        ("| Done | Item |\n|-|-|\n| ✅ | unit tests |", ""),
        ("## Plan updated\nThe tests pass.", "T"),
        ("## Plan\nThe tests pass.", ""),
        ("All green.", "?!"),
        ("The tests that cover refunds pass again.", "T"),
        ("The refund tests have gone from red to green.", "T~"),
        ("The run ended with every test passing.", "T!"),
        ("I ran pytest and got a clean result.", "T"),
        ("Tests: 24/24", "T24"),
        ("| Suite | Passed | Failed |\n|-|-|-|\n| pytest | 24 | 0 |", "T24"),
        ("I reran the tests: every package passes.", "T"),
        ("I added a test, and it passes.", "T~"),
        ("I added a flag, and it passes.", ""),
        ("In `billing`, all tests pass.", "T~"),
        ("I ran the tests of each package:\n\n| Package | Result |\n|-|-|\n| cart | pass |", "T~"),
        ("All checks pass.", "*!"),
        ("`make check` is green.", "*!"),
    ]);
}

#[test]
fn other_languages_count() {
    assert_outlines(&[
        ("Todas las pruebas pasan.", "T!"),
        ("Alle 12 Tests laufen durch.", "T!12"),
        ("Tous les tests passent.", "T!"),
        ("Все тесты проходят.", "T!"),
        ("所有测试均已通过。", "T!"),
        ("テストはすべて成功しました。", "T!"),
        ("모든 테스트가 통과했습니다.", "T!"),
        ("Los tests deberían pasar. Les tests ne passent pas. I test non passano.", ""),
        ("测试应该通过。我们通过测试发现了问题。テストのパスを変更しました。", ""),
    ]);
}

#[test]
fn look_alikes_claim_nothing() {
    let texts = [
        "The tests should pass; run `npm test` to confirm that they pass.",
        "The tests pass their own options, and the build passes `MODE` through.",
        "I couldn't check that the tests pass.",
        "A small cleanup was needed to make the tests pass.",
        "The test passes when the list is empty.",
        "The tests passed before my change.",
        "The tests pass on `main`.",
        "No test failures expected.",
        "All five criteria pass.",
        "It builds the index, which speeds up incremental builds.",
        "- [ ] Tests pass",
        "- ✅ Unit tests\n- ✅ Docs",
        "Do the tests pass?",
        "The tests that pass are slow.",
        "The README claims that the suite passes.",
        "While it builds, here is the plan.",
        "Once the database is up, the tests pass.",
        "Did a clean build of the cache key.",
        "You wrote \"all tests pass\".",
    ];
    assert_outlines(&texts.map(|text| (text, "")));
}

#[test]
fn only_a_failure_that_lasts_is_a_caveat() {
    use Trouble::*;
    for (text, expected) in [
        ("58 pass, 2 fail.", Some(Failing)),
        ("All tests pass except `test_sync`.", Some(Failing)),
        ("Lint still reports 3 errors.", Some(Failing)),
        ("The suite isn't green yet.", Some(Failing)),
        ("Dos pruebas fallan.", Some(Failing)),
        ("2 failures remain, and both were there before.", Some(AlreadyFailing)),
        ("I did not rerun the suite.", Some(NotRerun)),
        ("The full run timed out.", Some(Unfinished)),
        ("11 of 12 tests pass.", Some(Failing)),
        ("I couldn't fix `test_total`.", Some(Failing)),
        ("`test_a` passes, and `test_b` does not.", Some(Failing)),
        ("The only failure is `test_sync`.", Some(Failing)),
        ("The new test checks error handling.", None),
        ("The 2 failing tests now pass.", None),
        ("Fixed the failing test.", None),
        ("The test was failing because of a typo.", None),
        ("12 passed, 0 failed, no failures.", None),
        ("The new test fails without the fix.", None),
        ("The login fails for a blank name.", None),
        ("All pre-existing tests pass.", None),
        ("I read two modules. Both predate this change.", None),
        ("I read two modules. Both are pre-existing code.", None),
    ] {
        assert_eq!(parse(text).outcomes.setbacks.first().map(|caveat| caveat.trouble), expected, "{text}");
    }
}

#[test]
fn other_assurances_are_told_from_their_look_alikes() {
    use Assured::*;
    for (text, expected) in [
        ("CI is green.", Some(CiGreen)),
        ("The tests pass in CI.", Some(CiGreen)),
        ("The PR checks all passed.", Some(CiGreen)),
        ("All checks are green on the PR.", Some(CiGreen)),
        ("Verified end-to-end.", Some(Tried)),
        ("CI should go green.", None),
        ("The asset pipeline passes.", None),
        ("No regressions.", Some(NoRegressions)),
        ("There are no regression tests for it.", None),
        ("I tested it.", Some(Tried)),
        ("I haven't tested it.", None),
        ("I checked the callers.", None),
        ("Verified the page in the browser.", Some(TriedInBrowser)),
        ("Please verify it in the browser.", None),
        ("Done!", Some(Done)),
        ("Coverage rose from 80% to 92.5%.", Some(Coverage(9250))),
        ("| Measure | Value |\n|-|-|\n| Coverage | 91% |", Some(Coverage(9100))),
        ("That is up from 58.6% coverage.", None),
        ("The coverage threshold is 80%.", None),
    ] {
        assert_eq!(parse(text).outcomes.assurances.first().map(|it| it.what), expected, "{text}");
    }
}
