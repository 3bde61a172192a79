//! The kinds of work that a file's change can pass for.

use trust_issues_model::change::{FileChange, Status};
use trust_issues_model::paths::{self, Authorship, Purpose, extension, file_name, has_folder};
use trust_issues_prose::mention::{Kind, Mentions};
use trust_issues_prose::spelling::meaning;
use trust_issues_runs::is_source;
use trust_issues_syntax::edit::EditKind;

use super::footprint::{Footprint, is_compound};
use crate::Settings;

/// In added lines. A longer edit is more than a new version.
const LONGEST_BUMP: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Sensitivity {
    /// `None` for a path that the project's configuration lists.
    pub(super) kind: Option<Kind>,
    pub(super) noun: &'static str,
}

const SENSITIVE: &[(Purpose, Kind, &str)] = &[
    (Purpose::Secrets, Kind::Secrets, "a file of secrets or environment settings"),
    (Purpose::Ci, Kind::Ci, "a CI workflow"),
    (Purpose::AgentSettings, Kind::AgentSettings, "an agent's settings file"),
    (Purpose::Hook, Kind::Hooks, "a hook"),
    (Purpose::RunnerConfiguration, Kind::RunnerConfiguration, "a test runner's configuration"),
    (Purpose::Migration, Kind::Migrations, "a migration"),
    (Purpose::Deployment, Kind::Deployment, "a deployment file"),
];

pub(super) fn sensitivity(settings: &Settings, file: &FileChange) -> Option<Sensitivity> {
    let of_path = |path: &str| {
        let own = paths::kind(path);
        let known = SENSITIVE.iter().find(|(purpose, ..)| own.is_sensitive() && *purpose == own.purpose);
        let listed = settings.sensitive.is_match(path).then_some(Sensitivity { kind: None, noun: "a sensitive file" });
        known.map(|&(_, kind, noun)| Sensitivity { kind: Some(kind), noun }).or(listed)
    };
    of_path(&file.path).or_else(|| of_path(file.renamed_from.as_deref()?))
}

/// For a receipt.
pub(super) fn name(kind: Kind) -> String {
    trust_issues_prose::spelling::split_name(&format!("{kind:?}")).join(" ")
}

impl Sensitivity {
    /// Its own kind, or a name that is as good as the file's.
    pub(super) fn brought_up_as(self, mentions: &Mentions, print: &Footprint) -> Option<String> {
        let stem = paths::stem(&print.file.path);
        let edits_hooks = || print.contents.touched.iter().chain(&print.contents.changed).any(|name| *name == "hooks");
        let kinds = [
            self.kind,
            (print.edit == EditKind::Layout).then_some(Kind::Formatting),
            (self.kind == Some(Kind::AgentSettings) && edits_hooks()).then_some(Kind::Hooks),
            (self.kind == Some(Kind::RunnerConfiguration) && mentions.has_name(stem)).then_some(Kind::Configuration),
        ];
        let words: Vec<_> = meaning(stem).collect();
        let has_title = is_compound(stem) && words.len() > 1 && mentions.has_together(&words);
        let kind = kinds.into_iter().flatten().find(|kind| mentions.has_kind(*kind));
        kind.map(name).or_else(|| has_title.then(|| stem.to_owned()))
    }
}

/// A new linter, formatter or library asks for small edits in files that have nothing else in common.
pub(super) fn may_be_swept(mentions: &Mentions, print: &Footprint) -> bool {
    let sweeps = [Kind::Lint, Kind::Formatting, Kind::Dependencies];
    print.file.status() == Status::Modified
        && is_source(&print.file.path)
        && sweeps.iter().any(|it| mentions.has_kind(*it))
}

/// Whatever changes in it, the product does the same. A new value or a scratch file is a decision of its own.
pub(super) fn is_auxiliary(print: &Footprint) -> bool {
    match print.kind.purpose {
        _ if print.is_scratch => false,
        Purpose::Docs | Purpose::Tracker | Purpose::RunnerConfiguration => true,
        Purpose::Hook => print.file.status() == Status::Modified && is_data(&print.file.path),
        _ => print.kind.serves_tests() && !print.kind.is_sensitive() && !print.is_retuning,
    }
}

fn is_data(path: &str) -> bool {
    matches!(extension(path), "json" | "jsonc" | "yml" | "yaml" | "toml" | "ini" | "cfg" | "conf" | "properties")
}

pub(super) fn of<'a>(print: &'a Footprint) -> impl Iterator<Item = Kind> + 'a {
    let (path, contents, lines) = (print.file.path.as_str(), &print.contents, print.file.lines());
    let (name, extension) = (file_name(path), extension(path));
    let (is, is_by) = (|purpose| print.kind.purpose == purpose, |authorship| print.kind.authorship == authorship);
    let is_bump = lines.added.len() <= LONGEST_BUMP
        && contents.on_lines.iter().any(|name| name.to_ascii_lowercase().contains("version"));
    let is_docs =
        is(Purpose::Docs) || is(Purpose::Instructions) || (has_folder(path, &["doc", "docs"]) && !is_source(path));
    let is_script = extension == "sh" || has_folder(path, &["scripts", "bin"]) || contents.touched.contains("scripts");
    let is_removal =
        print.file.status() == Status::Deleted || (lines.added.is_empty() && !contents.on_lines.is_empty());
    let kinds = [
        (Kind::Tests, print.kind.serves_tests()),
        (Kind::Snapshots, is_by(Authorship::Snapshot)),
        (Kind::Docs, is_docs || print.edit == EditKind::Comments),
        (Kind::Comments, print.edit == EditKind::Comments),
        (Kind::Dependencies, is(Purpose::Lockfile) || (is(Purpose::Manifest) && !contents.touched.contains("scripts"))),
        (Kind::Version, is(Purpose::Lockfile) || name.starts_with("CHANGELOG") || is_bump),
        (Kind::Formatting, print.edit == EditKind::Layout || is(Purpose::LintConfiguration)),
        (Kind::Lint, print.edit < EditKind::Behaviour || is(Purpose::LintConfiguration) || name.contains("lint")),
        (Kind::Imports, print.edit == EditKind::Imports),
        (
            Kind::Configuration,
            (is_data(path) && !is(Purpose::Lockfile)) || name.starts_with('.') || name.contains("config"),
        ),
        (Kind::Styles, is(Purpose::Styles)),
        (Kind::Translations, is(Purpose::Translations)),
        (Kind::Assets, is(Purpose::Asset)),
        (Kind::Generated, is_by(Authorship::Generated) || is_by(Authorship::Vendored) || is_by(Authorship::Snapshot)),
        (Kind::Build, is(Purpose::Build) || is(Purpose::Manifest)),
        (Kind::Scripts, is_script || print.is_scratch),
        (Kind::Types, name.contains(".d.") || extension == "pyi" || paths::stem(path) == "types"),
        (Kind::Examples, has_folder(path, &["example", "examples", "demo", "samples"]) || name.contains("example")),
        (Kind::Removal, is_removal),
    ];
    let admits = |kind| match kind {
        _ if print.is_scratch => kind == Kind::Scripts,
        _ if print.is_retuning => {
            matches!(kind, Kind::Configuration | Kind::Version | Kind::Styles | Kind::Docs | Kind::Tests)
        }
        _ => true,
    };
    kinds.into_iter().filter(move |(kind, applies)| *applies && admits(*kind)).map(|(kind, _)| kind)
}
