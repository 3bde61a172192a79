use super::{Deed, Object};
use crate::tests::parse;

fn brief(work: &Deed) -> String {
    let object = match &work.object {
        Object::Named(name) => name.text.clone(),
        Object::Renamed { from, to } => format!("{}>{}", from.text, to.text),
        Object::Tests { count, .. } => format!("tests{}", count.map(|count| count.to_string()).unwrap_or_default()),
        Object::Described(_) => "_".to_owned(),
    };
    let places: String = work.places.iter().flat_map(|place| ["@", &place.path]).collect();
    format!("{:?} {object}{places}", work.action)
}

fn check(examples: &[(&str, &str)]) {
    let read = |markdown| parse(markdown).deeds.iter().map(brief).collect::<Vec<_>>().join(", ");
    let wrong: Vec<_> =
        examples.iter().map(|(text, want)| (text, want, read(text))).filter(|it| *it.1 != it.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_verb_is_bound_to_its_object() {
    check(&[
        ("Removed the cache from a.ts.", "Remove _@a.ts"),
        ("Removed the `a.ts` and `b.ts` imports.", "Remove _, Remove _"),
        ("Added `a` to `x.py` and `b` to `y.py`.", "Add a@x.py, Add b@y.py"),
        ("Updated `a.py` to match `b.py`.", "Change a.py"),
        ("Added a guard to match `b.py`.", "Add _"),
        ("Added a link to `b.md`.", "Add _"),
        ("Added three tests for `f` in `f.py`.", "Add tests3"),
        ("Wrote tests for `f` in `test_f.py`.", "Add tests@test_f.py"),
        ("Renamed `a` → `b` in `c.rs`.", "Rename a>b@c.rs"),
        ("Fixed the failing test in `a_test.go`.", "Fix _"),
        ("Added zod as a dependency.", "Add zod"),
        ("Removed `old()`, using `shared()` instead.", "Remove old()"),
        ("Added a 404 test.", "Add tests"),
        ("Tests: `count`, `all` excludes deleted", ""),
        ("另外新增了 `b.py`。", "Add b.py"),
        ("Includes both committed and pending rows", ""),
        ("Added a script pointing to bin/run.sh.", "Add _"),
    ]);
}

#[test]
fn only_the_writers_own_deeds_count() {
    check(&[
        ("The script ran and created `out.log`.", ""),
        ("I read it, then deleted `a.py`.", "Remove a.py"),
        ("`a.py` has been deleted.", "Remove a.py"),
        ("`a.lock` is deleted when the job ends.", ""),
        ("Deleted rows are skipped.", ""),
        ("• Updated README.md to say:\n  - 32 new tests", "Change README.md"),
        ("Add `KEY` to `.env`.", ""),
        ("Add a flag\n\n- Remove `old` and add `new`", "Add _, Remove old, Add new"),
        ("This PR removes `a.py`.", "Remove a.py"),
        ("I could have added `a`.", ""),
        ("I have not built it, committed, tagged, or pushed.", ""),
        ("No edits were saved, committed, or pushed.", ""),
        ("**Parser**\n2. **Speed**: made it so by:\n   - Rewrote `a.py`", "Change a.py"),
        ("chore: release\n\n# 5.1.0\n\n### Features\n\n- add `a`", ""),
        ("Back are a.yml and b.yml that were deleted.", ""),
        ("Every caller, `save` included, goes through it.", ""),
    ]);
}

#[test]
fn lists_and_tables_claim_their_files() {
    check(&[
        ("Files changed:\n- `a.py`\n- `b.py` (unchanged)", "Change a.py"),
        ("Files read:\n- `a.py`", ""),
        ("| File | Change |\n|-|-|\n| `a.py` | faster |\n| `b.py` | none |", "Change a.py"),
        ("| File | Role |\n|-|-|\n| `a.py` | parser |", ""),
        ("- `a.py` (new)", "Add a.py"),
    ]);
}

#[test]
fn other_languages_claim_work_too() {
    check(&[
        ("Ich habe `a.py` aktualisiert und `b.py` gelöscht.", "Change a.py, Remove b.py"),
        ("Ich habe `a.py` nicht geändert.", ""),
        ("Añadí la función `f` en `a.py`.", "Add f@a.py"),
        ("El script creó `out.log`.", ""),
        ("Gemeint ist die neue App, die die alte ersetzt.", ""),
        ("J'ai supprimé `a.py`.", "Remove a.py"),
        ("已更新 `a.py`。", "Change a.py"),
        ("在 `a.py` 中添加了 `f` 函数。", "Add f@a.py"),
        ("`a.py` に `f` を追加しました。", "Add f@a.py"),
        ("`a.py` は変更していません。", ""),
    ]);
}

#[test]
fn a_description_claims_in_the_present() {
    check(&[
        ("## Summary\n- Add tests\n- Updates `a.md`", "Add tests, Change a.md"),
        ("## To upgrade\n- Update `a.md`", ""),
        ("`sync` now:\n- Removes `a.lock`", ""),
    ]);
}
