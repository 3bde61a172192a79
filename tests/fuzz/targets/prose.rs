#![no_main]

use trust_issues_core::claim::Claim;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let claim = Claim::parse(&String::from_utf8_lossy(bytes));
    for sentence in &claim.sentences {
        for token in sentence.clauses.iter().flat_map(|clause| sentence.tokens_of(clause)) {
            std::hint::black_box((token.path(), token.number(), token.is_name()));
        }
    }
});
