//! TOML.

use toml::de::{DeTable, DeValue};

use super::{LineStarts, MAX_DEPTH, Node, TOO_DEEP, Value};

pub(super) fn parse(text: &str) -> Result<Node, String> {
    let lines = LineStarts::of(text);
    let root = DeTable::parse(text).map_err(|error| {
        format!("{} on line {}", error.message(), lines.line(error.span().unwrap_or_default().start))
    })?;
    convert(&DeValue::Table(root.into_inner()), 0, &lines, 0)
}

fn convert(toml: &DeValue, offset: usize, lines: &LineStarts, depth: usize) -> Result<Node, String> {
    if depth > MAX_DEPTH {
        return Err(TOO_DEEP.into());
    }
    let value = match toml {
        DeValue::String(string) => Value::Scalar(string.to_string()),
        DeValue::Integer(number) => Value::Scalar(number.as_str().into()),
        DeValue::Float(number) => Value::Scalar(number.as_str().into()),
        DeValue::Boolean(boolean) => Value::Scalar(boolean.to_string()),
        DeValue::Datetime(time) => Value::Scalar(time.to_string()),
        DeValue::Array(array) => {
            let items = array.iter().map(|item| convert(item.get_ref(), item.span().start, lines, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                Ok((key.get_ref().to_string(), convert(value.get_ref(), key.span().start, lines, depth + 1)?))
            });
            Value::Table(entries.collect::<Result<_, String>>()?)
        }
    };
    Ok(Node { line: lines.line(offset), value })
}
