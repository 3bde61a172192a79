//! The audit's report as GitHub Actions workflow commands, which become annotations on the diff.

use crate::plain::visible;
use crate::view::{self, View};
use crate::wording::{NOT_EXAMINED, PREFIX, totals};

pub(crate) fn render(views: &[View], by_commit: bool) -> String {
    let mut lines = Vec::new();
    for view in views {
        for (level, entries) in [("error", &view.findings), ("notice", &view.notes)] {
            lines.extend(entries.iter().map(|entry| {
                command(level, entry.path, entry.line, entry.rule.name, &entry.in_full(view.commit.as_ref()))
            }));
        }
        let gaps = view.skipped.iter();
        lines.extend(gaps.map(|gap| command("warning", gap.path, None, NOT_EXAMINED, &gap.described(usize::MAX))));
    }
    lines.extend(view::remarks(views).into_iter().map(|remark| format!("note: {remark}")));
    lines.push(format!("{PREFIX} {}\n", totals(views, by_commit)));
    lines.join("\n")
}

fn command(level: &str, path: Option<&str>, line: Option<u32>, title: &str, message: &str) -> String {
    let file = path.map(|path| format!("file={},", property(&visible(path)))).unwrap_or_default();
    let line = line.map(|line| format!("line={line},")).unwrap_or_default();
    format!("::{level} {file}{line}title={}::{}", property(&format!("trust-issues ({title})")), data(message))
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
