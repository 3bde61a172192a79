//! The spellings of `safe.directory` that git accepts and libgit2 does not.

use std::env;
use std::path::{Path, PathBuf};

use git2::Config;

/// Whether the user has marked the work tree around `directory` as safe: by `folder/*`, or through the environment.
/// The repository's own configuration has no say.
pub(crate) fn is_marked_safe(directory: &Path) -> bool {
    let Ok(directory) = directory.canonicalize() else { return false };
    let Some(root) = directory.ancestors().find(|folder| folder.join(".git").exists()) else { return false };
    let covers = |value: &str| match value.strip_suffix("/*") {
        Some(parent) => place(&format!("{parent}/")).is_some_and(|parent| root != parent && root.starts_with(parent)),
        None => value == "*" || place(value).is_some_and(|place| place == root),
    };
    // An empty value clears the list.
    listed().iter().rev().take_while(|value| !value.is_empty()).any(|value| covers(value))
}

fn place(value: &str) -> Option<PathBuf> {
    let path = value.strip_prefix("~/").map_or(Some(value.into()), |rest| Some(env::home_dir()?.join(rest)))?;
    path.is_absolute().then(|| path.canonicalize().ok())?
}

fn listed() -> Vec<String> {
    let mut values = Vec::new();
    let config = env::var_os("GIT_CONFIG_GLOBAL").map_or_else(Config::open_default, |file| Config::open(file.as_ref()));
    let _ = config.and_then(|config| {
        config.multivar("safe.directory", None)?.for_each(|entry| {
            values.push(if entry.has_value() { entry.value().unwrap_or_default().to_owned() } else { String::new() });
        })
    });
    let count = env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok()).unwrap_or(0);
    let pairs = (0..count).map_while(|n: usize| {
        env::var(format!("GIT_CONFIG_KEY_{n}")).ok().zip(env::var(format!("GIT_CONFIG_VALUE_{n}")).ok())
    });
    values.extend(pairs.filter(|(key, _)| key.eq_ignore_ascii_case("safe.directory")).map(|(_, value)| value));
    values
}
