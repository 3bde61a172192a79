//! What a file is for.

use super::{extension, file_name, folder, has_folder, is_test, stem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Keys, and settings of the environment.
    Secrets,
    Ci,
    AgentSettings,
    Hook,
    RunnerConfiguration,
    Migration,
    Deployment,
    Lockfile,
    Manifest,
    /// What a coding agent is told at the start of its work.
    Instructions,
    Docs,
    /// For git or an editor: ignore lists, attributes, and markers of empty folders.
    Housekeeping,
    /// The records of a task tracker.
    Tracker,
    /// The settings of a linter or a formatter.
    LintConfiguration,
    Build,
    Mock,
    Styles,
    Translations,
    Asset,
    /// Code, data and all other settings.
    Other,
}

/// A path, taken apart once.
struct Parts<'a> {
    path: &'a str,
    name: &'a str,
    stem: &'a str,
    extension: &'a str,
}

type Test = fn(&Parts) -> bool;

/// The first that fits. Secrets lead, since nothing else about a file makes it safe to quote.
const PURPOSES: &[(Purpose, Test)] = &[
    (Purpose::Secrets, is_secret),
    (Purpose::Lockfile, |it| is_lockfile(it.name)),
    (Purpose::Manifest, is_manifest),
    (Purpose::Instructions, is_instructions),
    (Purpose::Docs, is_docs),
    (Purpose::Housekeeping, is_housekeeping),
    (Purpose::Ci, is_ci),
    (Purpose::AgentSettings, is_agent_settings),
    (Purpose::Hook, is_hook),
    (Purpose::RunnerConfiguration, is_runner_configuration),
    (Purpose::Migration, is_migration),
    (Purpose::Deployment, is_deployment),
    (Purpose::Tracker, is_tracker),
    (Purpose::LintConfiguration, is_lint_configuration),
    (Purpose::Build, is_build),
    (Purpose::Mock, |it| has_folder(it.path, &["__mocks__", "mocks"])),
    (Purpose::Styles, |it| matches!(it.extension, "css" | "scss" | "sass" | "less")),
    (Purpose::Translations, is_translation),
    (Purpose::Asset, is_asset),
];

impl Purpose {
    pub(super) fn of(path: &str) -> Self {
        let parts = Parts { path, name: file_name(path), stem: stem(path), extension: extension(path) };
        PURPOSES.iter().find(|(_, fits)| fits(&parts)).map_or(Self::Other, |(purpose, _)| *purpose)
    }
}

fn is_secret(it: &Parts) -> bool {
    let name = it.name.to_ascii_lowercase();
    name.starts_with(".env")
        || ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| name.starts_with(key))
        || matches!(extension(&name), "env" | "pem" | "key" | "p12" | "pfx" | "jks" | "keystore" | "tfvars" | "ppk")
        || matches!(
            &*name,
            ".npmrc" | ".pypirc" | ".netrc" | ".htpasswd" | ".pgpass" | ".git-credentials" | ".dev.vars"
        )
        || (matches!(stem(&name), "secret" | "secrets" | "credentials")
            && matches!(extension(&name), "" | "json" | "yml" | "yaml" | "toml" | "ini" | "txt" | "properties" | "xml"))
}

pub(super) fn is_lockfile(name: &str) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum", "Package.resolved",
        "packages.lock.json", ".terraform.lock.hcl",
    ];
    matches!(extension(name), "lock" | "lockb" | "lockfile") || NAMES.contains(&name)
}

fn is_manifest(it: &Parts) -> bool {
    #[rustfmt::skip]
    const NAMES: &[&str] = &[
        "package.json", "pnpm-workspace.yaml", "deno.json", "Cargo.toml", "go.mod", "go.work", "pyproject.toml",
        "setup.py", "setup.cfg", "Pipfile", "environment.yml", "Gemfile", "composer.json", "pom.xml", "build.gradle",
        "build.gradle.kts", "libs.versions.toml", "Package.swift", "Podfile", "Directory.Packages.props", "mix.exs",
        "pubspec.yaml", "vcpkg.json", "conanfile.txt", "flake.nix", "build.sbt",
    ];
    NAMES.contains(&it.name)
        || matches!(it.extension, "csproj" | "fsproj" | "gemspec" | "podspec")
        || (matches!(it.extension, "txt" | "in")
            && (it.path.contains("requirements") || it.name.starts_with("constraints")))
}

fn is_instructions(it: &Parts) -> bool {
    let is_of_agent = || has_folder(it.path, &[".claude", ".cursor", ".windsurf", ".clinerules"]);
    matches!(it.name, ".cursorrules" | ".windsurfrules" | ".clinerules")
        || (matches!(it.extension, "md" | "mdc")
            && (matches!(it.stem, "CLAUDE" | "AGENTS" | "GEMINI" | "SKILL" | "copilot-instructions")
                || (is_of_agent() && has_folder(it.path, &["rules", "agents", "commands", "skills", ".clinerules"]))))
}

fn is_docs(it: &Parts) -> bool {
    matches!(it.extension, "md" | "mdx" | "markdown" | "rst" | "adoc")
        || (it.extension == "txt" && has_folder(it.path, &["doc", "docs"]))
        || matches!(it.name.trim_end_matches(".txt"), "README" | "LICENSE" | "CHANGELOG" | "NOTICE" | "AUTHORS")
}

fn is_housekeeping(it: &Parts) -> bool {
    (it.name.starts_with('.') && it.name.ends_with("ignore"))
        || matches!(it.name, ".gitattributes" | ".gitkeep" | ".keep" | ".editorconfig" | ".mailmap" | ".DS_Store")
        || matches!(it.name, "py.typed" | ".git-blame-ignore-revs")
        || has_folder(it.path, &[".vscode", ".idea"])
}

fn is_ci(it: &Parts) -> bool {
    #[rustfmt::skip]
    const FOLDERS: &[&str] = &[
        ".github/workflows/", ".github/actions/", ".gitea/workflows/", ".forgejo/workflows/", ".gitlab/ci/",
        ".circleci/", ".buildkite/", ".woodpecker/",
    ];
    #[rustfmt::skip]
    const STEMS: &[&str] = &[
        "gitlab-ci", "travis", "azure-pipelines", "bitbucket-pipelines", "drone", "woodpecker", "appveyor", "cloudbuild",
    ];
    it.name == "Jenkinsfile"
        || (matches!(it.extension, "yml" | "yaml")
            && (FOLDERS.iter().any(|folder| it.path.starts_with(folder))
                || STEMS.contains(&it.stem)
                || it.path.contains(".gitlab-ci")))
}

fn is_agent_settings(it: &Parts) -> bool {
    matches!(it.name, ".mcp.json" | ".trust-issues.toml")
        || (matches!(it.stem, "settings" | "hooks" | "config" | "mcp" | "cli")
            && matches!(it.extension, "json" | "toml")
            && matches!(
                file_name(folder(it.path)),
                ".claude" | ".codex" | ".gemini" | ".cursor" | ".qwen" | ".factory"
            ))
        || (it.extension == "json" && [".github/hooks", ".github/copilot"].contains(&folder(it.path)))
        || [".pi/extensions/trust-issues.ts", ".opencode/plugins/trust-issues.ts"].contains(&it.path)
}

fn is_hook(it: &Parts) -> bool {
    matches!(it.stem, "pre-commit-config" | "lefthook" | "lintstagedrc" | "huskyrc")
        || matches!(file_name(folder(it.path)), ".husky" | ".githooks")
        || [".claude/hooks/", ".codex/hooks/", ".gemini/hooks/"].iter().any(|folder| it.path.starts_with(folder))
}

fn is_runner_configuration(it: &Parts) -> bool {
    let is_script_runner = matches!(it.stem, "jest" | "vitest" | "playwright" | "cypress" | "karma" | "wdio" | "ava");
    (is_script_runner && (it.name.contains(".conf") || it.name.contains(".workspace.")))
        || matches!(it.stem, "mocharc" | "nycrc" | "c8rc" | "coveragerc" | "phpunit")
        || matches!(
            it.name,
            "pytest.ini" | "pytest.toml" | "tox.ini" | ".rspec" | ".proverc" | ".busted" | "nextest.toml"
        )
        || it.extension == "runsettings"
}

fn is_migration(it: &Parts) -> bool {
    let is_listed =
        has_folder(it.path, &["migrations"]) || it.path.contains("db/migrat") || it.path.contains("alembic/versions/");
    let is_numbered = || it.name.trim_start_matches('V').starts_with(|c: char| c.is_ascii_digit());
    is_listed && !is_test(it.path) && (it.extension == "sql" || (is_numbered() && it.extension != "json"))
}

fn is_deployment(it: &Parts) -> bool {
    let is_script = matches!(it.extension, "" | "sh" | "bash" | "ps1" | "yml" | "yaml")
        || (matches!(it.extension, "py" | "js" | "mjs" | "ts" | "rb")
            && (has_folder(it.path, &["scripts", "bin"]) || !it.path.contains('/')));
    let is_named = || it.stem.split(['-', '_']).any(|word| matches!(word, "deploy" | "deployment"));
    let deploys = (is_script && (is_named() || has_folder(it.path, &["deploy", "k8s", "helm"])))
        || it.extension == "tf"
        || matches!(it.name, "Procfile" | "fly.toml" | "serverless.yml" | "render.yaml" | "deploy.rb");
    deploys && !is_test(it.path)
}

fn is_tracker(it: &Parts) -> bool {
    let is_a_tools_state = it.path.starts_with('.') && it.path.contains('/') && it.name.ends_with("state.json");
    has_folder(it.path, &[".beads", ".taskmaster", ".tickets", ".planning"])
        || is_a_tools_state
        || matches!(
            it.name,
            ".rspec_status" | "TODO" | "TODO.txt" | "todo.txt" | "progress.txt" | "prd.json" | "sprint-status.yaml"
        )
}

fn is_lint_configuration(it: &Parts) -> bool {
    #[rustfmt::skip]
    const TOOLS: &[&str] = &[
        "eslint", "prettier", "stylelint", "biome", "oxlint", "markdownlint", "ruff", "flake8", "pylint", "mypy",
        "isort", "golangci", "rustfmt", "clippy", "rubocop", "swiftlint", "swiftformat", "swift-format", "clang-format",
        "clang-tidy", "scalafmt", "detekt", "phpstan", "php-cs-fixer", "analysis_options",
    ];
    let is_settings = it.name.starts_with('.')
        || it.name.contains(".config.")
        || matches!(it.extension, "json" | "jsonc" | "toml" | "yml" | "yaml" | "ini" | "neon");
    is_settings && TOOLS.contains(&it.stem.strip_suffix("rc").unwrap_or(it.stem))
}

fn is_build(it: &Parts) -> bool {
    matches!(
        it.name,
        "Makefile" | "justfile" | "CMakeLists.txt" | "Dockerfile" | "BUILD" | "BUILD.bazel" | "meson.build"
    ) || matches!(it.extension, "cmake" | "mk" | "pbxproj" | "sln")
}

fn is_translation(it: &Parts) -> bool {
    matches!(it.extension, "po" | "pot" | "xlf" | "strings" | "xcstrings" | "arb")
        || has_folder(it.path, &["locales", "locale", "i18n", "l10n", "translations"])
        || (matches!(it.extension, "json" | "yml" | "yaml" | "php") && has_folder(it.path, &["lang", "messages"]))
}

fn is_asset(it: &Parts) -> bool {
    matches!(it.extension, "png" | "jpg" | "jpeg" | "gif" | "svg" | "ico" | "webp" | "woff" | "woff2" | "ttf")
}
