//! A summary, parsed once as Markdown into typed statements.

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Claim {}

impl Claim {
    pub fn parse(_markdown: &str) -> Self {
        Self::default()
    }
}
