//! Any text as one line that no terminal, log viewer or model reads as anything but text.

/// A character that moves the cursor, reorders its neighbours or cannot be seen.
pub(crate) fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}' | '\u{feff}' | '\u{ffa0}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e0fff}')
}

/// Spells out each hidden character, so that two names that differ only in one still look different.
pub(crate) fn visible(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        if is_hidden(character) {
            line.extend(character.escape_default());
        } else if character == '[' && line.ends_with("##") {
            // CI runners obey `##[command]` anywhere in a line of the log.
            line.push_str("\\[");
        } else {
            line.push(character);
        }
    }
    line
}

/// At most `width` characters, the last of which says that there were more.
pub(crate) fn shortened(text: &str, width: usize) -> String {
    if text.chars().nth(width).is_none() {
        return text.to_owned();
    }
    text.chars().take(width.saturating_sub(1)).chain(['…']).collect()
}

/// As [`shortened`], but keeps the end, which is the telling part of a path.
pub(crate) fn shortened_at_start(text: &str, width: usize) -> String {
    match text.chars().count().checked_sub(width) {
        Some(excess @ 1..) => ['…'].into_iter().chain(text.chars().skip(excess + 1)).collect(),
        _ => text.to_owned(),
    }
}

/// "1 file", "2 files".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
