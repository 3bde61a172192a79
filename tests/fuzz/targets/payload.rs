#![no_main]

use trust_issues_core::hosts::{Answer, Payload};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(payload) = Payload::parse(bytes) else { return };
    let text = payload.claim(None).unwrap_or_default();
    for answer in [Answer::Notice(text), Answer::Block(text), Answer::Feedback(text)] {
        assert!(!payload.answer(answer).contains('\n'), "an answer is one line");
    }
});
