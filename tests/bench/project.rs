//! A repository after one turn, with that turn's transcript and Stop payload beside it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::measure::Job;
use crate::texts::{self, Fault};

/// About as in the Linux kernel.
const FILES_PER_FOLDER: usize = 16;
const HOUR: Duration = Duration::from_secs(3600);

#[derive(Clone, Copy)]
pub(crate) struct Size {
    pub(crate) files: usize,
    /// Each has at least one small function.
    pub(crate) file_bytes: usize,
    /// Test files that each get the fault.
    pub(crate) edited: usize,
    pub(crate) fault: Fault,
    pub(crate) test_bytes: usize,
    /// Beyond an ordinary summary.
    pub(crate) claim_bytes: usize,
    pub(crate) turn_commands: usize,
    /// Of the transcript, before the turn.
    pub(crate) earlier_bytes: usize,
}

pub(crate) struct Project {
    folder: PathBuf,
    size: Size,
}

impl Project {
    pub(crate) fn build(folder: PathBuf, size: Size) -> Self {
        let project = Self { folder, size };
        if !project.folder.join("payload.json").exists() {
            project.commit();
            project.take_turn();
        }
        project
    }

    pub(crate) fn root(&self) -> PathBuf {
        self.folder.join("repo")
    }

    pub(crate) fn stop(&self, binary: &Path) -> Job {
        // A notice fits one screen, so of many files it names only some.
        let named = (0..self.size.edited).map(|file| self.size.fault.path(file)).filter(|_| self.size.edited <= 5);
        let expected = named.chain((self.size.edited > 0).then(|| self.size.fault.reported_as().into())).collect();
        let input = Some(self.folder.join("payload.json"));
        Job {
            program: binary.into(),
            arguments: &["hook"],
            directory: self.root(),
            input,
            expected: Some(expected),
            leaves: None,
        }
    }

    fn write(&self, path: &str, text: &str, modified: SystemTime) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = File::create(path).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_modified(modified).unwrap();
    }

    fn commit(&self) {
        let long_ago = SystemTime::now() - 24 * HOUR;
        for n in 0..self.size.files - self.size.edited {
            let folder = n / FILES_PER_FOLDER;
            let path =
                format!("packages/area{}/part{}/unit{}/module{n}.ts", folder / 256, folder / 16 % 16, folder % 16);
            self.write(&path, &texts::module(n, self.size.file_bytes), long_ago);
        }
        for n in 0..self.size.edited {
            self.write(&self.size.fault.path(n), &self.size.fault.tests(n, self.size.test_bytes, false), long_ago);
        }
        self.write(".gitignore", "node_modules/\ndist/\n*.log\n.env\ncoverage/\n__pycache__/\n", long_ago);
        for arguments in ["init -q", "add -A", "commit -qm Start", "repack -adq"] {
            let mut git = Command::new("git");
            git.args([
                "-c",
                "user.name=bench",
                "-c",
                "user.email=bench@example.invalid",
                "-c",
                "maintenance.auto=false",
            ]);
            git.args(arguments.split(' ')).current_dir(self.root()).env_clear();
            git.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_COMMITTER_DATE", "@1000000000 +0000");
            assert!(git.status().unwrap().success(), "git {arguments}");
        }
    }

    fn take_turn(&self) {
        let (size, path) = (self.size, self.folder.join("transcript.jsonl"));
        let file = BufWriter::new(File::create(&path).unwrap());
        let mut log = Log { file, root: self.root(), clock: SystemTime::now() - 12 * HOUR, prompt: 0, bytes: 0 };
        while log.bytes <= size.earlier_bytes {
            log.prompt("Explain the next module.");
            (0..20).for_each(|n| log.command(&format!("cat module{n}.ts"), &texts::source(n).repeat(20)));
            log.say("It scales its input.");
        }

        log.prompt("Tidy the tests of the totals.");
        for n in 0..size.edited {
            let (file, [old, new]) =
                (size.fault.path(n), [false, true].map(|is_made| size.fault.tests(n, size.test_bytes, is_made)));
            let ([from, to], place) = (size.fault.edit(n), self.root().join(&file));
            let input = json!({"file_path": place, "old_string": from, "new_string": to});
            let result = json!({"filePath": place, "oldString": from, "newString": to, "originalFile": old});
            log.tool("Edit", input, "The file has been updated.", result);
            self.write(&file, &new, log.clock);
        }
        for n in (0..size.turn_commands).rev() {
            let (command, output) = texts::command(n);
            log.command(&command, &output);
        }
        let claim = texts::claim(size.fault, size.edited, size.claim_bytes);
        log.say(&claim);
        log.file.flush().unwrap();

        let payload = json!({
            "session_id": "bench",
            "transcript_path": path,
            "cwd": self.root(),
            "hook_event_name": "Stop",
            "prompt_id": log.prompt.to_string(),
            "stop_hook_active": false,
            "last_assistant_message": claim,
        });
        fs::write(self.folder.join("payload.json"), payload.to_string()).unwrap();
    }
}

/// A transcript in Claude Code's format.
struct Log {
    file: BufWriter<File>,
    root: PathBuf,
    clock: SystemTime,
    prompt: usize,
    bytes: usize,
}

impl Log {
    fn prompt(&mut self, text: &str) {
        self.prompt += 1;
        self.record("user", json!(text), Value::Null);
    }

    fn say(&mut self, text: &str) {
        self.record("assistant", json!([{"type": "text", "text": text}]), Value::Null);
    }

    fn command(&mut self, command: &str, output: &str) {
        self.tool("Bash", json!({"command": command}), output, json!({"stdout": output, "stderr": ""}));
    }

    fn tool(&mut self, name: &str, input: Value, output: &str, result: Value) {
        let id = format!("call-{}", self.bytes);
        self.record("assistant", json!([{"type": "tool_use", "id": id, "name": name, "input": input}]), Value::Null);
        self.record("user", json!([{"type": "tool_result", "tool_use_id": id, "content": output}]), result);
    }

    fn record(&mut self, role: &str, content: Value, result: Value) {
        self.clock += Duration::from_millis(100);
        let mut record = json!({
            "isSidechain": false,
            "promptId": self.prompt.to_string(),
            "type": role,
            "message": {"id": self.bytes.to_string(), "role": role, "content": content},
            "uuid": self.bytes.to_string(),
            "timestamp": humantime::format_rfc3339_millis(self.clock).to_string(),
            "cwd": self.root,
            "sessionId": "bench",
        });
        if !result.is_null() {
            record["toolUseResult"] = result;
        }
        let line = format!("{record}\n");
        self.bytes += line.len();
        self.file.write_all(line.as_bytes()).unwrap();
    }
}
