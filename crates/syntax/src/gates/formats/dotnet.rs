//! MSBuild: the properties that make the C# compiler strict.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;

pub(super) const FORMAT: Format =
    Format { applies: |_, name| name.ends_with(".csproj") || name == "Directory.Build.props", read };

fn read(source: &Source, facts: &mut Facts) {
    let mut settings = facts.tool("MSBuild", Loss::CheckerRelaxed);
    for (key, value) in source.root.descendants() {
        match key {
            "TreatWarningsAsErrors" => _ = settings.strict(key, value),
            "Nullable" => {
                _ = settings.ranked(key, value, Some(f64::from(value.text() == Some("enable"))), (None, Some(0.0)))
            }
            "NoWarn" | "WarningsNotAsErrors" => {
                let codes = value.text().unwrap_or_default().split([';', ',']).map(str::trim);
                codes
                    .filter(|code| code.starts_with(char::is_alphanumeric))
                    .for_each(|code| _ = settings.exempt(code, value.line));
            }
            _ => {}
        }
    }
}
