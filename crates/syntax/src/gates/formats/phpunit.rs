//! PHPUnit.

use super::{Format, Source};
use crate::gates::Loss;
use crate::gates::facts::Facts;
use crate::gates::patterns::{Reach, Syntax};

pub(super) const FORMAT: Format =
    Format { applies: |_, name| name.starts_with("phpunit.") && name.contains(".xml"), read };

fn read(source: &Source, facts: &mut Facts) {
    let mut settings = facts.tool("PHPUnit", Loss::TestsExcluded);
    for (_, path) in source.root.get("testsuites").descendants().filter(|(key, _)| *key == "exclude") {
        settings.exclude(path, Syntax::Glob, Reach::Tests(&["php"]));
    }
    for (line, group) in source.root.at("groups.exclude").entries().flat_map(|(_, group)| group.texts()) {
        settings.exempt(group, line);
    }
    settings.loss = Loss::FailureIgnored;
    source
        .root
        .entries()
        .filter(|(key, _)| key.starts_with("failOn"))
        .for_each(|(key, on)| _ = settings.strict(key, on));
}
