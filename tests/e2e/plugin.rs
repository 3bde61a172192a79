//! The plugin, started as Claude Code and Codex CLI start it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Agent, Ran, Said, Sandbox};

fn manifest(path: PathBuf) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn plugin_root() -> PathBuf {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    top.join(manifest(top.join(".claude-plugin/marketplace.json"))["plugins"][0]["source"].as_str().unwrap())
}

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::with(&[("test_a.py", "def test_adds():\n    assert add(1, 2) == 3\n")]);
    fs::create_dir(sandbox.top.join("bin")).unwrap();
    for tool in ["sh", "cat", "mkdir"] {
        symlink(Path::new("/bin").join(tool), sandbox.top.join("bin").join(tool)).unwrap();
    }
    symlink(plugin_root(), sandbox.top.join("the plugin")).unwrap();
    sandbox
}

fn fire(sandbox: &Sandbox, event: &str, payload: &Value) -> Said {
    let hooks = manifest(plugin_root().join("hooks/hooks.json"));
    let mut command = sandbox.shell(hooks["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap());
    command
        .env("CLAUDE_PLUGIN_ROOT", sandbox.top.join("the plugin"))
        .env("CLAUDE_PLUGIN_DATA", sandbox.top.join("data"));
    Said::from(Ran::of(&mut command, payload.to_string().as_bytes()))
}

#[test]
fn it_has_the_version_of_the_binary() {
    assert_eq!(manifest(plugin_root().join(".claude-plugin/plugin.json"))["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn it_hands_the_payload_to_the_binary() {
    let sandbox = sandbox();
    sandbox.put_on_path();
    let mut agent = Agent::new(&sandbox, "one");
    agent.prompt("Fix the test.");
    agent.write("test_a.py", &format!("@pytest.mark.skip\n{}", sandbox.read("test_a.py").unwrap()));
    let said = fire(&sandbox, "Stop", &agent.finish("Updated test_a.py."));
    assert!(matches!(&said, Said::Notice(notice) if notice.contains("test_a.py:")), "{said:?}");
}

#[test]
fn without_the_binary_it_says_once_how_to_get_it() {
    let sandbox = sandbox();
    assert_eq!(fire(&sandbox, "UserPromptSubmit", &Value::Null), Said::Nothing);
    assert!(matches!(fire(&sandbox, "Stop", &Value::Null), Said::Notice(notice) if notice.contains("cargo install")));
    assert_eq!(fire(&sandbox, "Stop", &Value::Null), Said::Nothing);
}
