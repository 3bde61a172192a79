//! XML. An element that holds text is a scalar; any other is a table of its attributes and its children.

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::{LineStarts, MAX_DEPTH, MISSING, Node, TOO_DEEP, Value};

pub(super) fn parse(text: &str) -> Result<Node, String> {
    let lines = LineStarts::of(text);
    let mut open: Vec<(String, Node)> = Vec::new();
    let attach = |open: &mut Vec<(String, Node)>, entry| {
        if let Some((_, Node { value: Value::Table(entries), .. })) = open.last_mut() {
            entries.push(entry);
        }
    };
    for token in Tokenizer::from(text) {
        match token.map_err(|error| error.to_string())? {
            Token::ElementStart { .. } if open.len() == MAX_DEPTH => return Err(TOO_DEEP.into()),
            Token::ElementStart { local, span, .. } => {
                open.push((
                    local.to_string(),
                    Node { line: lines.line(span.start()), value: Value::Table(Vec::new()) },
                ));
            }
            Token::Attribute { local, value, span, .. } => {
                attach(&mut open, (local.to_string(), Node::scalar(lines.line(span.start()), value.as_str())));
            }
            Token::Text { text } if !text.trim().is_empty() => {
                open.last_mut().into_iter().for_each(|(_, node)| node.value = Value::Scalar(text.trim().to_owned()));
            }
            Token::ElementEnd { end: ElementEnd::Close(..) | ElementEnd::Empty, .. } => match open.pop() {
                Some((_, root)) if open.is_empty() => return Ok(root),
                Some(child) => attach(&mut open, child),
                None => {}
            },
            _ => {}
        }
    }
    if open.is_empty() { Ok(MISSING.clone()) } else { Err("an element is not closed".into()) }
}
