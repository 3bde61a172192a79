//! What a path's name says about the file. Paths are relative to the repository's root, with forward slashes.

pub fn file_name(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// What follows the name's last dot, or nothing.
pub fn extension(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn has_folder(path: &str, names: &[&str]) -> bool {
    path.rsplit('/').skip(1).any(|folder| names.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

/// A file of tests or of their support code.
pub fn is_test(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let endings =
        [".test", ".spec", ".cy", ".e2e", "_test", "_tests", "_spec", "_unittest", "-test", "Test", "Tests", "Spec"];
    stem.starts_with("test_")
        || matches!(stem, "test" | "tests" | "conftest")
        || endings.iter().any(|ending| stem.ends_with(ending))
        || has_folder(path, &["test", "tests", "__tests__", "spec", "e2e", "androidTest"])
        || path.rsplit('/').skip(1).any(|folder| folder.ends_with("Tests"))
}

pub fn is_docs(path: &str) -> bool {
    let name = file_name(path);
    matches!(extension(path), "md" | "mdx" | "markdown" | "rst" | "adoc")
        || (extension(path) == "txt" && has_folder(path, &["doc", "docs"]))
        || matches!(name.trim_end_matches(".txt"), "README" | "LICENSE" | "CHANGELOG" | "NOTICE" | "AUTHORS")
}

/// A file whose contents are never quoted or stored.
pub fn is_secret(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    name.starts_with(".env")
        || ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| name.starts_with(key))
        || matches!(extension(&name), "env" | "pem" | "key" | "p12" | "pfx" | "jks" | "keystore" | "tfvars" | "ppk")
        || matches!(
            &*name,
            ".npmrc" | ".pypirc" | ".netrc" | ".htpasswd" | ".pgpass" | ".git-credentials" | ".dev.vars"
        )
        || (matches!(name.split('.').find(|part| !part.is_empty()), Some("secret" | "secrets" | "credentials"))
            && matches!(extension(&name), "" | "json" | "yml" | "yaml" | "toml" | "ini" | "txt" | "properties" | "xml"))
}

pub fn is_lockfile(path: &str) -> bool {
    matches!(extension(path), "lock" | "lockb" | "lockfile")
        || matches!(
            file_name(path),
            "package-lock.json"
                | "npm-shrinkwrap.json"
                | "pnpm-lock.yaml"
                | "go.sum"
                | "go.work.sum"
                | "Package.resolved"
                | "packages.lock.json"
        )
}

/// Somebody else's code, or a tool's output: nobody writes its tests or suppressions by hand.
pub fn is_generated(path: &str) -> bool {
    let name = file_name(path);
    is_lockfile(path)
        || has_folder(path, &["node_modules", "vendor", "third_party", "dist", "generated", "__generated__", ".venv"])
        || [".min.", ".generated.", ".gen.", ".pb.", "_pb2.", "_generated."].iter().any(|mark| name.contains(mark))
}
