//! YAML, built from the parser's events so that depth and aliases stay bounded.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser};

use super::{MAX_COPIED, MAX_DEPTH, MISSING, Node, TOO_DEEP, TOO_LARGE, Value};

/// A list or a table whose end has not come yet. A table's children are its keys and values in turn.
struct Open {
    line: u32,
    anchor: usize,
    children: Vec<Node>,
}

/// Of several documents, gives the last: GitLab puts a header before the pipeline.
pub(super) fn parse(text: &str) -> Result<Node, String> {
    let mut root = MISSING.clone();
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let mut copied = 0;
    let mut copy = |node: &Node, depth: usize| {
        let (bytes, own_depth) = node.measure();
        copied += bytes;
        match (copied > MAX_COPIED, depth + own_depth > MAX_DEPTH) {
            (true, _) => Err(TOO_LARGE),
            (_, true) => Err(TOO_DEEP),
            _ => Ok(node.clone()),
        }
    };

    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| format!("{} on line {}", error.info(), error.marker().line()))?;
        let line = span.start.line() as u32;
        let (node, anchor) = match event {
            Event::Scalar(text, _, anchor, _) => (Node::scalar(line, text), anchor),
            Event::Alias(anchor) => (copy(anchors.get(&anchor).unwrap_or(&MISSING), open.len())?, 0),
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() == MAX_DEPTH {
                    return Err(TOO_DEEP.into());
                }
                open.push(Open { line, anchor, children: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { line, anchor, children }) = open.pop() else { continue };
                let value = if event == Event::SequenceEnd { Value::List(children) } else { table(children) };
                (Node { line, value }, anchor)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, copy(&node, 0)?);
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None => root = node,
        }
    }
    Ok(root)
}

/// Entries merged in with `<<` go first, so that the table's own win.
fn table(children: Vec<Node>) -> Value {
    let (mut merged, mut own) = (Vec::new(), Vec::new());
    let mut children = children.into_iter();
    while let (Some(key), Some(node)) = (children.next(), children.next()) {
        match key.text().unwrap_or_default() {
            "<<" => {
                let entries = node.items().iter().rev().flat_map(Node::entries);
                merged.extend(entries.map(|(key, node)| (key.to_owned(), node.clone())));
            }
            name => own.push((name.to_owned(), Node { line: key.line, ..node })),
        }
    }
    merged.append(&mut own);
    Value::Table(merged)
}
