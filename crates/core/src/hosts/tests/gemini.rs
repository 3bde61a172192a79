use super::*;

fn message(kind: &str, text: &str) -> Value {
    json!({"id": text, "type": kind, "content": text})
}

#[test]
fn a_blocks_reason_is_no_prompt() {
    let blocked = |reason| {
        let lines = [("user", "Fix it."), ("gemini", "Fixed."), ("user", reason), ("gemini", "Mended.")];
        Written::new(&lines.map(|(kind, text)| message(kind, text)))
    };
    let by_us = blocked("trust issues: a test was skipped").turn();
    let by_another = blocked("The tests fail.").read(&Span { request: Some("Fix it.".into()), ..span() });
    for turn in [by_us, by_another] {
        assert_eq!((turn.prompts, turn.closing_messages), (vec!["Fix it.".into()], vec!["Fixed.".into()]));
    }
}

#[test]
fn a_subagents_work_comes_from_its_log() {
    let read = |name| fs::read(sample(name)).unwrap();
    let file = Written::raw(read("gemini/subagent/transcript.jsonl"));
    assert!(file.turn().has_gaps);
    file.beside("e1458afa/ad39ec12-ed1e-4239-b8b4-9264eef1554d.jsonl", read("gemini/subagent/subagent.jsonl"));
    assert_eq!(events(&file.turn()), ["edit auth.js", "sub npm test Exited(0)"]);
    assert!(!file.turn().has_gaps);
}

#[test]
fn a_commands_outcome_is_in_its_text() {
    for (output, expected) in [
        ("Output: Exit Code: 3 is documented\nProcess Group PGID: 9", "make Exited(0)"),
        ("Output: (empty)\nExit Code: 2\nProcess Group PGID: 9", "make Exited(2)"),
        ("Command was automatically cancelled because it exceeded the timeout", "make TimedOut"),
        ("Command moved to background (PID: 9). Output hidden.", "make Running"),
    ] {
        let result = json!([{"functionResponse": {"response": {"output": output}}}]);
        let call = json!({"id": "a", "name": "run_shell_command", "args": {"command": "make"}, "status": "success"});
        let calls = json!({"toolCalls": [with(call, json!({"result": result}))]});
        assert_eq!(events(&Written::new(&[with(message("gemini", ""), calls)]).turn()), [expected]);
    }
}
