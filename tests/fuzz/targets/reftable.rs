#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    trust_issues_diff::fuzz::reftable(bytes);
});
