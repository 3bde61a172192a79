//! The nearest right spelling of a name that a person typed.

/// Below this likeness, a guess misleads more than it helps.
const LEAST_LIKENESS: f64 = 0.75;
/// More choices than this do not fit a one-line error.
const MOST_LISTED: usize = 10;

/// "did you mean `x`?", or else the choices.
pub(crate) fn advice(typed: &str, choices: &[&str]) -> String {
    let typed: String = typed.chars().take(100).collect::<String>().to_lowercase().replace(['_', ' '], "-");
    let scored = choices.iter().map(|choice| (strsim::jaro_winkler(&typed, choice), choice));
    match scored.max_by(|left, right| left.0.total_cmp(&right.0)) {
        Some((likeness, nearest)) if likeness >= LEAST_LIKENESS => format!("did you mean `{nearest}`?"),
        _ if choices.len() <= MOST_LISTED => format!("use one of {}", choices.join(", ")),
        _ => "`trust-issues explain` lists them all".to_owned(),
    }
}
