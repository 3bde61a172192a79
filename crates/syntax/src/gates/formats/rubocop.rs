//! RuboCop.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{Reach, Syntax};

pub(super) const FORMAT: Format = Format { applies: |_, name| name == ".rubocop.yml", read };

fn read(source: &Source, facts: &mut Facts) {
    let mut settings = facts.tool("RuboCop", Loss::CheckerRelaxed);
    for (name, cop) in source.root.entries() {
        let enabled = cop.get("Enabled");
        settings.scope.clear();
        settings.ranked(name, enabled, enabled.boolean().map(f64::from), (Some(1.0), None));
        settings.ceiling(&format!("{name} Max"), cop.get("Max"));
        name.clone_into(&mut settings.scope);
        settings.exclude(cop.get("Exclude"), Syntax::Glob, Reach::Code(&["rb"]));
    }
}
