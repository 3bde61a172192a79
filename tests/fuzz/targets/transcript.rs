#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, UNIX_EPOCH};

use tempfile::TempDir;
use trust_issues_core::hosts::{Span, Transcript};

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = FOLDER.path().join("session.jsonl");
    std::fs::write(&file, bytes).unwrap();
    let mut span = Span::default();
    span.root = "/project".into();
    match bytes.len() % 4 {
        0 => span.since = Some(UNIX_EPOCH + Duration::from_secs(1)),
        1 => span.turn_id = Some("1".into()),
        2 => span.request = Some("a".into()),
        _ => {}
    }
    if let Ok(transcript) = Transcript::open(&file, &span) {
        transcript.into_turns();
    }
});
