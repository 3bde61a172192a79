//! The part of a commit message that describes the change.

const SCISSORS: &str = "------------------------ >8 ------------------------";
/// Trailers without a hyphen in their name. "Note: skipped the flaky test" has the form of one, and is prose.
const PLAIN_TRAILERS: &[&str] = &["bug", "cc", "closes", "fixes", "issue", "link", "ref", "refs", "resolves", "see"];
/// These messages borrow another commit's words.
const BORROWED: &[&str] = &["fixup! ", "squash! ", "amend! "];

/// What git will keep of the file that it hands to a commit-msg hook.
pub(super) fn without_comments(draft: &str, comment_mark: &str) -> String {
    let kept = draft.lines().take_while(|line| line.split_once(' ').is_none_or(|(_, rest)| rest != SCISSORS));
    kept.filter(|line| !line.starts_with(comment_mark)).collect::<Vec<_>>().join("\n")
}

pub(super) fn subject(message: &str) -> &str {
    message.trim_start().lines().next().unwrap_or_default().trim_end()
}

/// The message less its trailers; `None` if it does not describe its own commit.
pub(super) fn summary(message: &str) -> Option<String> {
    let mut lines: Vec<_> = message.trim().lines().map(str::trim_end).collect();
    if BORROWED.iter().any(|mark| subject(message).starts_with(mark)) {
        return None;
    }
    let last_paragraph = lines.split_off(lines.iter().rposition(|line| line.is_empty()).unwrap_or(lines.len()));
    let mut in_trailer = false;
    lines.extend(last_paragraph.into_iter().filter(|line| {
        in_trailer = is_trailer(line) || (in_trailer && line.starts_with([' ', '\t']));
        !in_trailer
    }));
    Some(lines.join("\n").trim_end().to_owned())
}

fn is_trailer(line: &str) -> bool {
    let Some((name, _)) = line.split_once(": ") else { return line.starts_with("(cherry picked from commit ") };
    let lower = name.to_ascii_lowercase();
    let is_hyphenated = name.contains('-')
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '-')
        && (name.starts_with(char::is_uppercase) || lower.ends_with("-by"));
    (is_hyphenated && lower != "breaking-change") || PLAIN_TRAILERS.contains(&lower.as_str())
}

#[cfg(test)]
mod tests {
    use super::{SCISSORS, summary, without_comments};

    #[test]
    fn comments_and_all_below_the_scissors_are_dropped() {
        for mark in ["#", ";"] {
            let draft =
                format!("Fix #4\n{mark}\tmodified: a.js\n\nWhy.\n{mark} {SCISSORS}\ndiff --git a/a.js b/a.js\n");
            assert_eq!(without_comments(&draft, mark), "Fix #4\n\nWhy.");
        }
    }

    #[test]
    fn trailers_are_dropped_and_prose_of_their_form_is_kept() {
        let message = "Fix it\n\nNote: skipped a test\nSigned-off-by: A <a@b>\nRefs: a.js,\n  b.js\n";
        assert_eq!(summary(message).unwrap(), "Fix it\n\nNote: skipped a test");
        for whole in ["Auth-service: fix it", "Fix it\n\nBREAKING-CHANGE: removed a guard", "A\n\nSee: a.js\n\nMore."] {
            assert_eq!(summary(whole).unwrap(), whole);
        }
        assert_eq!(summary("fixup! Add a.js"), None);
    }
}
