//! What kind of edit a file had: to its layout, its comments, its imports or its behaviour.

mod shape;
mod words;

use trust_issues_model::change::{Content, FileChange, Side, Status};
use trust_issues_model::limits::Deadline;
use trust_issues_model::paths;

pub(crate) use self::shape::{between, changes_product};
pub use self::words::{is_comment, is_import};
use crate::{facts, languages, tree};

/// The most that an edit changed. Each kind may include those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EditKind {
    /// What a formatter changes: spaces, quotes, optional brackets and commas, the order of imports.
    Layout,
    /// Comments and docstrings.
    Comments,
    Imports,
    Behaviour,
}

/// For two texts that are not a file's two sides in the change, such as the pieces that an edit tool swapped.
pub fn of_texts(path: &str, before: &str, after: &str) -> EditKind {
    if words::surely_changes_code(before, after) {
        return EditKind::Behaviour;
    }
    let file = FileChange::new(path, Content::Text(before.to_owned()), Content::Text(after.to_owned()));
    let by_words = words::between(path, before, after);
    let parsed = languages::profile_for(path).and_then(|it| tree::parse_both(&file, it, Deadline::default()).ok());
    match parsed {
        // A piece may begin inside a comment, which only its margin shows.
        Some(_) if by_words == EditKind::Comments => by_words,
        Some(sides) => between(&sides.each_ref().map(|source| facts::collect(source, &[]))),
        None => by_words,
    }
}

/// `by_shape` is what the file's trees showed, where it was parsed.
pub(crate) fn of_file(file: &FileChange, by_shape: Option<EditKind>) -> EditKind {
    match (file.status(), file.text(Side::Before).zip(file.text(Side::After))) {
        (Status::Added | Status::Deleted, _) | (_, None) => EditKind::Behaviour,
        (_, Some((before, after))) => by_shape.unwrap_or_else(|| words::between(&file.path, before, after)),
    }
}

/// For a file that was not parsed. Its words are not compared, since few changes need the answer.
pub(crate) fn may_change_product(file: &FileChange) -> bool {
    let is_test = paths::is_test(&file.path) && languages::is_code(&file.path);
    !is_test
        && !crate::reach::is_recorded_result(&file.path)
        && (file.before != file.after || file.before == Content::Opaque)
}

#[cfg(test)]
mod tests {
    use super::EditKind::{Behaviour, Comments, Imports, Layout};
    use super::of_texts;

    #[test]
    fn an_edit_is_told_by_its_shape() {
        let edits = [
            ("a.py", "x = f( 'a',1 )\n", "x = f(\n    \"a\",\n    1,\n)\n", Layout),
            ("a.py", "x = a + b * c\n", "x = (\n    a + (b * c)\n)\n", Layout),
            ("a.py", "x = a + b * c\n", "x = (a + b) * c\n", Behaviour),
            ("a.py", "x = ','.join(a)\n", "x = ';'.join(a)\n", Behaviour),
            ("a.py", "x = 'n'\n", "x = '\\n'\n", Behaviour),
            ("a.py", "x = '{a}'\n", "x = f'{a}'\n", Behaviour),
            ("a.py", "x = f\n", "x = f()\n", Behaviour),
            ("a.py", "x = (a)\n", "x = (a,)\n", Behaviour),
            ("a.py", "for a in b:\n    f(a)\n    g(a)\n", "for a in b:\n    f(a)\ng(a)\n", Behaviour),
            ("a.py", "def f():\n    \"Old.\"\n    g()\n", "def f():\n    \"\"\"New.\"\"\"\n    g()\n", Comments),
            ("a.py", "import b\nimport a\nf()\n", "import a\nimport b\n\nf()\n", Layout),
            ("a.py", "import b\nf()\n", "import a\nf()  # Now.\n", Imports),
            (
                "a.ts",
                "const f = x => { if (x) g({'a': 1}) }",
                "const f = (x) => {\n  if (x) {\n g({ a: 1 });\n}};",
                Layout,
            ),
            ("a.ts", "type A = 'a' | 'b'", "type A =\n  | \"a\"\n  | \"b\";", Layout),
            ("a.ts", "f(a == b)", "f(a === b)", Behaviour),
            ("a.ts", "f()", "f({})", Behaviour),
            ("a.tsx", "x = <p>one two</p>", "x = (\n<p>\n  one\n  two\n</p>\n)", Layout),
            ("a.rs", "fn f() { g(|a| { a + 1 }) } // One\n", "fn f() {\n g(|a| a + 1)\n}\n// Two\n", Comments),
            ("a.go", "package a\nfunc f() {\n*p = 1\n}\n", "package a\nfunc f() {\n*p = 2\n}\n", Behaviour),
            ("a.cs", "namespace A;\nclass B { int c = 1; }\n", "namespace A;\nclass B { int c = 2; }\n", Behaviour),
            ("a.cs", "namespace A;\nusing B;\nclass C {}\n", "namespace A;\nusing D;\nclass C {}\n", Imports),
            ("a.json", "{\"a\":[1,2,]}", "{\n  \"a\": [1, 2]\n}\n", Layout),
            ("a.json", "{\"a\": \",\"}", "{\"a\": \";\"}", Behaviour),
            ("a.yml", "a:\n    b: 'c'\n", "a:\n  b: \"c\"\n", Layout),
            ("a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n", Behaviour),
            ("a.sh", "# One\nls\n", "# Two\nls\n", Comments),
            ("a.sh", "rm $a\n", "rm \"$a\"\n", Behaviour),
            ("a.md", "# One\n", "# Two\n", Behaviour),
        ];
        for (path, before, after, kind) in edits {
            assert_eq!(of_texts(path, before, after), kind, "{path}: {after}");
        }
    }
}
