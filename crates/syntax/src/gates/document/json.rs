//! JSON, with comments and trailing commas.

use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;

use super::{LineStarts, MAX_DEPTH, MISSING, Node, TOO_DEEP, Value};

pub(super) fn parse(text: &str) -> Result<Node, String> {
    let parsed = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| error.to_string())?;
    parsed.value.map_or(Ok(MISSING.clone()), |root| convert(&root, root.start(), &LineStarts::of(text), 0))
}

fn convert(json: &Json, offset: usize, lines: &LineStarts, depth: usize) -> Result<Node, String> {
    if depth > MAX_DEPTH {
        return Err(TOO_DEEP.into());
    }
    let value = match json {
        Json::StringLit(string) => Value::Scalar(string.value.to_string()),
        Json::NumberLit(number) => Value::Scalar(number.value.into()),
        Json::BooleanLit(boolean) => Value::Scalar(boolean.value.to_string()),
        Json::NullKeyword(_) => Value::Missing,
        Json::Array(array) => {
            let items = array.elements.iter().map(|item| convert(item, item.start(), lines, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        Json::Object(object) => {
            let entries = object.properties.iter().map(|entry| {
                Ok((entry.name.as_str().to_owned(), convert(&entry.value, entry.start(), lines, depth + 1)?))
            });
            Value::Table(entries.collect::<Result<_, String>>()?)
        }
    };
    Ok(Node { line: lines.line(offset), value })
}
