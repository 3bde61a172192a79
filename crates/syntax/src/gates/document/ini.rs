//! INI, as Python's tools write it. A value of several lines becomes a list.

use std::collections::HashMap;

use ini::{Ini, ParseOption};

use super::{Node, Value};

pub(super) fn parse(text: &str) -> Result<Node, String> {
    let option = ParseOption {
        enabled_quote: false,
        enabled_escape: false,
        enabled_indented_mutiline_value: true,
        ..ParseOption::default()
    };
    let ini = Ini::load_from_str_opt(text, option).map_err(|error| format!("{} on line {}", error.msg, error.line))?;
    let places = places(text);
    let sections = ini.iter().map(|(section, entries)| {
        let section = section.unwrap_or_default();
        let line_of = |text: &str| places.get(&(section, text)).copied();
        let entries = entries.iter().map(|(key, value)| {
            let line = line_of(key).unwrap_or(1);
            let rows = value.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with(['#', ';']));
            let mut rows: Vec<_> =
                rows.map(|row| Node::scalar(line_of(row).unwrap_or(line), uncommented(row))).collect();
            let value = if rows.len() == 1 { rows.remove(0) } else { Node { line, value: Value::List(rows) } };
            (key.to_owned(), value)
        });
        (section.to_owned(), Node { line: line_of("").unwrap_or(1), value: Value::Table(entries.collect()) })
    });
    Ok(Node { line: 1, value: Value::Table(sections.collect()) })
}

fn uncommented(row: &str) -> &str {
    row.split_once(" #").map_or(row, |(value, _)| value.trim_end())
}

/// The parser keeps no positions. This gives the line of each key and each continuation row, by section.
fn places(text: &str) -> HashMap<(&str, &str), u32> {
    let mut places = HashMap::new();
    let mut section = "";
    for (row, line) in text.lines().zip(1..) {
        let name = if let Some(header) = row.strip_prefix('[') {
            section = header.split(']').next().unwrap_or(header).trim();
            ""
        } else if row.starts_with([' ', '\t']) {
            row
        } else {
            row.split(['=', ':']).next().unwrap_or(row)
        };
        places.entry((section, name.trim())).or_insert(line);
    }
    places
}
