//! What git takes from the user's home and environment.

use super::*;

#[test]
fn the_users_ignore_rules_apply_wherever_git_finds_them() {
    let sandbox = login::project();
    sandbox.write("notes.swp", "a");
    let is_listed = |variables: &[(&str, &str)]| {
        let ran = Ran::of(sandbox.command(&["audit", "--format", "json"]).envs(variables.iter().copied()), b"");
        ran.json()["files"].to_string().contains("notes.swp")
    };
    let rules = sandbox.beside("rules", "*.swp\n").replace('\\', "/");
    let config = sandbox.beside("config", format!("[core]\nexcludesFile = {rules}\n"));
    assert!(is_listed(&[]) && is_listed(&[("GIT_CONFIG_GLOBAL", if cfg!(unix) { "/dev/null" } else { "" })]));
    assert!(!is_listed(&[("GIT_CONFIG_GLOBAL", &config)]));
    sandbox.beside("home/.config/git/ignore", "*.swp\n");
    assert!(cfg!(windows) || !is_listed(&[]));
}

#[test]
#[cfg(unix)]
fn another_users_repository_needs_safe_directory() {
    let sandbox = login::project();
    sandbox.git(&["config", "safe.directory", "*"]);
    // Only root may give a folder away.
    let Ok(()) = std::os::unix::fs::chown(&sandbox.repo, Some(65534), None) else { return };
    sandbox.run(&["audit"]).error_of("safe.directory");

    let pair = [("GIT_CONFIG_COUNT", "1"), ("GIT_CONFIG_KEY_0", "safe.directory"), ("GIT_CONFIG_VALUE_0", "*")];
    assert_eq!(Ran::of(sandbox.command(&["audit"]).envs(pair), b"").status, Some(0));
    let (repo, top) = (sandbox.repo.display(), sandbox.top.display());
    for (value, status) in
        [(format!("{repo}"), 0), (format!("{top}/*"), 0), (format!("{top}"), 2), ("*\ndirectory =".into(), 2)]
    {
        sandbox.beside("home/.gitconfig", format!("[safe]\ndirectory = {value}\n"));
        assert_eq!(sandbox.run(&["audit"]).status, Some(status), "{value}");
    }
}
