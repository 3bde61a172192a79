//! Spares the parser the bodies of unchanged tests, which are most of a long test file and cannot have lost anything.
//!
//! Tests are told by their first line and their indentation, before any parsing. So nothing is folded unless the whole
//! change lies in tests and imports: a changed constant, helper or suite can alter what an unchanged test asserts.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::hash_all;

/// Less is not worth a second opinion on the file's structure.
const LEAST_BYTES: usize = 4_096;
/// A test's attributes and signature.
const LONGEST_HEAD: usize = 5;

/// A text at its old length, with some bodies blanked.
pub(super) struct Folded {
    pub(super) text: String,
    pub(super) bodies: Vec<Range<usize>>,
}

struct Test<'t> {
    whole: &'t str,
    /// The last line before the body.
    signature: &'t str,
    body: Range<usize>,
}

struct Layout<'t> {
    text: &'t str,
    tests: Vec<Test<'t>>,
    /// The lines that are neither in a test, nor blank, nor imports.
    rest: Vec<&'t str>,
}

/// `openers` are how a test's first line may begin.
pub(super) fn unchanged_tests(texts: [&str; 2], openers: &[&str]) -> Option<[Folded; 2]> {
    if openers.is_empty() || texts.iter().any(|text| text.len() < LEAST_BYTES) {
        return None;
    }
    let layouts = texts.map(|text| Layout::of(text, openers));
    if layouts[0].rest != layouts[1].rest {
        return None;
    }
    let mut surplus: HashMap<&str, isize> = HashMap::new();
    for (layout, sign) in layouts.iter().zip([1, -1]) {
        layout.tests.iter().for_each(|test| *surplus.entry(test.whole).or_default() += sign);
    }
    // A changed test may be the copy of an unchanged one, or take its name.
    let mut changed = HashSet::new();
    for layout in &layouts {
        changed.extend(layout.tests.iter().filter(|test| surplus[test.whole] != 0).flat_map(|test| layout.gist(test)));
    }
    let folded = layouts.each_ref().map(|layout| {
        let unrelated = layout.tests.iter().filter(|test| !layout.gist(test).iter().any(|gist| changed.contains(gist)));
        unrelated.map(|test| test.body.clone()).collect::<Vec<_>>()
    });
    let saved: usize = folded[0].iter().map(Range::len).sum();
    (saved >= LEAST_BYTES).then_some(())?;
    Some([blanked(texts[0], &folded[0])?, blanked(texts[1], &folded[1])?])
}

fn blanked(text: &str, bodies: &[Range<usize>]) -> Option<Folded> {
    let mut bytes = text.as_bytes().to_vec();
    for body in bodies {
        bytes[body.clone()].iter_mut().for_each(|byte| *byte = if *byte == b'\n' { b'\n' } else { b' ' });
    }
    Some(Folded { text: String::from_utf8(bytes).ok()?, bodies: bodies.to_vec() })
}

/// The names in a folded body, as far as they can be told from its strings and comments without a parser.
pub(super) fn words(body: &str) -> impl Iterator<Item = &str> {
    let lines = body.lines().filter(|line| !line.trim_start().starts_with(['#', '/', '*']));
    let code = lines.flat_map(|line| line.split(['"', '\'', '`']).step_by(2));
    code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).filter(|word| !word.is_empty())
}

struct Line<'t> {
    start: usize,
    indent: usize,
    code: &'t str,
    is_opener: bool,
}

impl<'t> Layout<'t> {
    fn of(text: &'t str, openers: &[&str]) -> Self {
        let mut end = 0;
        let lines = text.split_inclusive('\n').filter_map(|line| {
            let (start, code) = (end, line.trim_ascii());
            end += line.len();
            let is_opener = openers.iter().any(|opener| code.starts_with(opener));
            (!code.is_empty()).then(|| Line {
                start,
                indent: line.len() - line.trim_ascii_start().len(),
                code,
                is_opener,
            })
        });
        let lines: Vec<_> = lines.collect();
        let (mut layout, mut at) = (Self { text, tests: Vec::new(), rest: Vec::new() }, 0);
        while let Some(line) = lines.get(at) {
            // Under a decorator that is no opener it may be a fixture.
            let may_open = line.is_opener && !lines[..at].last().is_some_and(|above| above.code.starts_with('@'));
            if may_open && let Some((test, length)) = Test::on_one_line(line).or_else(|| Test::at(text, &lines[at..])) {
                layout.tests.push(test);
                at += length;
                continue;
            }
            let is_import =
                line.indent == 0 && ["import ", "from ", "use "].iter().any(|word| line.code.starts_with(word));
            layout.rest.extend((!is_import).then(|| &text[line.start..][..line.indent + line.code.len()]));
            at += 1;
        }
        layout
    }

    /// The signature and the body, whatever their layout and punctuation.
    fn gist(&self, test: &Test) -> [u64; 2] {
        let letters = |text: &str| hash_all(text.bytes().filter(u8::is_ascii_alphanumeric).map(u64::from));
        [letters(test.signature), letters(&self.text[test.body.clone()])]
    }
}

impl<'t> Test<'t> {
    fn on_one_line(line: &Line<'t>) -> Option<(Self, usize)> {
        let close = line.code.trim_end_matches([')', ';']).strip_suffix('}')?.len();
        let open = line.code.find("=> {").map(|at| at + 4).or_else(|| line.code.find(") {").map(|at| at + 3))?;
        let (whole, signature, start) = (line.code, &line.code[..open], line.start + line.indent);
        let is_plain = is_closed_in_itself(whole) && is_closed_in_itself(whole.get(open..close)?);
        is_plain.then_some((Self { whole, signature, body: start + open..start + close }, 1))
    }

    /// The test that these lines begin with, and how many it takes.
    fn at(text: &'t str, lines: &[Line<'t>]) -> Option<(Self, usize)> {
        let indent = lines[0].indent;
        let head = 1 + lines
            .iter()
            .take(LONGEST_HEAD)
            .take_while(|line| line.indent == indent)
            .position(|line| line.code.ends_with(['{', ':']) || line.code.ends_with(" do"))?;
        let end = head + lines[head..].iter().take_while(|line| line.indent > indent && !line.is_opener).count();
        let start_of = |line: usize| lines.get(line).map_or(text.len(), |line| line.start);
        let is_closed = |line: &Line| line.indent == indent && (line.code.starts_with('}') || line.code == "end");
        let length = if lines[head - 1].code.ends_with(':') {
            lines.get(end).is_none_or(|next| next.indent <= indent).then_some(end)?
        } else {
            lines.get(end).is_some_and(is_closed).then_some(end + 1)?
        };
        let (whole, body) = (text[start_of(0)..start_of(length)].trim_ascii_end(), start_of(head)..start_of(end));
        let signature = lines[..head].iter().rfind(|line| line.code != "{")?.code;
        (is_closed_in_itself(whole) && is_closed_in_itself(&text[body.clone()]))
            .then_some((Self { whole, signature, body }, length))
    }
}

/// Whether no bracket, string or comment seems to reach out of this code.
fn is_closed_in_itself(code: &str) -> bool {
    let (mut depth, mut comments, mut quotes) = (0_isize, 0_isize, 0_u8);
    let bytes = code.as_bytes();
    for (at, byte) in bytes.iter().enumerate() {
        match (byte, &bytes[at + 1..]) {
            (b'(' | b'[' | b'{', _) => depth += 1,
            (b')' | b']' | b'}', _) => depth -= 1,
            (b'/', [b'*', ..]) => comments += 1,
            (b'*', [b'/', ..]) => comments -= 1,
            (b'"', _) => quotes ^= 1,
            (b'`', _) => quotes ^= 2,
            (b'\'', [b'\'', b'\'', ..]) => quotes ^= 4,
            (b'<', [b'<', ..]) => return false,
            _ => {}
        }
    }
    (depth, comments, quotes) == (0, 0, 0)
}

#[cfg(test)]
mod tests {
    use super::unchanged_tests;

    fn file() -> String {
        let tests = (0..200).map(|n| format!("it('adds {n}', () => {{\n  expect(add({n}, 0)).toBe({n});\n}});\n"));
        format!("const LIMIT = 3;\n{}", tests.collect::<String>())
    }

    /// How many assertions are left to parse on each side.
    fn left(edits: &[(&str, &str)]) -> Option<[usize; 2]> {
        let after = edits.iter().fold(file(), |text, (from, to)| text.replacen(from, to, 1));
        let folded = unchanged_tests([&file(), &after], &["it(", "it.skip("])?;
        assert_eq!([folded[0].text.len(), folded[1].text.len()], [file().len(), after.len()]);
        Some(folded.map(|folded| folded.text.matches("expect").count()))
    }

    #[test]
    fn only_changed_tests_and_their_copies_are_left() {
        assert_eq!(left(&[("  expect(add(7, 0)).toBe(7);\n", "")]), Some([1, 0]));
        assert_eq!(left(&[("it('adds 7'", "it.skip('adds 7'"), ("const", "import a from 'a';\nconst")]), Some([1, 1]));
        assert_eq!(left(&[("add(7, 0)).toBe(7)", "add(8,0)).toBe(8)")]), Some([2, 2]));
    }

    #[test]
    fn a_test_on_one_line_is_folded_too() {
        let before = file().replace("{\n ", "{").replace(";\n}", "; }");
        let folded = unchanged_tests([&before, &before.replace("toBe(7)", "toBeDefined()")], &["it("]).unwrap();
        assert_eq!(folded.map(|folded| folded.text.matches("expect").count()), [1, 1]);
    }

    #[test]
    fn a_change_that_can_reach_other_tests_folds_nothing() {
        assert_eq!(left(&[("LIMIT = 3", "LIMIT = 9")]), None);
        assert_eq!(left(&[("toBe(7);", "toBe(7); /*"), ("toBe(9);", "toBe(9); */")]), None);
        assert_eq!(left(&[("it('adds 7'", "if (false) {\nit('adds 7'"), ("it('adds 9'", "}\nit('adds 9'")]), None);
    }
}
