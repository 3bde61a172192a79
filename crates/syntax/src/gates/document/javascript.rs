//! What a JavaScript or TypeScript file exports, as far as its source shows.
//!
//! A call becomes a list of the callee and its arguments, so `defineConfig({…})` has the table among its leaves.

use std::collections::HashMap;

use tree_sitter::{Node as Syntax, Parser};

use super::{MAX_COPIED, MAX_DEPTH, MISSING, Node, TOO_DEEP, TOO_LARGE, Value};

pub(super) fn parse(text: &str) -> Result<Node, String> {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()).map_err(|error| error.to_string())?;
    let tree = parser.parse(text, None).filter(|tree| !tree.root_node().has_error()).ok_or("it has a syntax error")?;
    let mut reader = Reader { text, variables: HashMap::new(), budget: MAX_COPIED + text.len() };
    reader.result_of(tree.root_node()).map_or(Ok(MISSING.clone()), |exported| reader.evaluate(exported, 0))
}

struct Reader<'a> {
    text: &'a str,
    variables: HashMap<&'a str, Syntax<'a>>,
    budget: usize,
}

fn children(syntax: Syntax) -> Vec<Syntax> {
    syntax.named_children(&mut syntax.walk()).filter(|child| child.kind() != "comment").collect()
}

impl<'a> Reader<'a> {
    fn source(&self, syntax: Syntax) -> &'a str {
        self.text.get(syntax.byte_range()).unwrap_or_default()
    }

    fn unquoted(&self, syntax: Syntax) -> String {
        self.source(syntax).trim_matches(['"', '\'', '`']).replace("\\\\", "\\")
    }

    /// Notes a block's variables, and gives the expression that it exports or returns.
    fn result_of(&mut self, block: Syntax<'a>) -> Option<Syntax<'a>> {
        let mut result = None;
        for statement in children(block) {
            let declaration = statement.child_by_field_name("declaration").unwrap_or(statement);
            for declarator in children(declaration).into_iter().filter(|child| child.kind() == "variable_declarator") {
                if let Some((name, value)) =
                    declarator.child_by_field_name("name").zip(declarator.child_by_field_name("value"))
                {
                    self.variables.insert(self.source(name), value);
                }
            }
            let first = children(statement).first().copied();
            let found = match statement.kind() {
                "export_statement" => statement.child_by_field_name("value"),
                "return_statement" => first,
                _ => first
                    .filter(|assignment| self.source(*assignment).starts_with("module.exports"))
                    .and_then(|assignment| assignment.child_by_field_name("right")),
            };
            result = result.or(found);
        }
        result
    }

    fn evaluate(&mut self, syntax: Syntax<'a>, depth: usize) -> Result<Node, String> {
        if depth > MAX_DEPTH {
            return Err(TOO_DEEP.into());
        }
        let inner = match syntax.kind() {
            "identifier" | "shorthand_property_identifier" => self.variables.get(self.source(syntax)).copied(),
            "arrow_function" | "function_expression" => syntax.child_by_field_name("body"),
            "statement_block" => self.result_of(syntax),
            "parenthesized_expression"
            | "as_expression"
            | "satisfies_expression"
            | "await_expression"
            | "spread_element" => children(syntax).first().copied(),
            _ => None,
        };
        let node = match inner {
            Some(inner) => self.evaluate(inner, depth + 1)?,
            None => Node { line: syntax.start_position().row as u32 + 1, value: self.value(syntax, depth + 1)? },
        };
        // A variable is read again at each use, so what is counted is the work and not the size of the file.
        let cost = size_of::<Node>() + syntax.named_child_count() + node.text().or(node.computed()).map_or(0, str::len);
        self.budget = self.budget.checked_sub(cost).ok_or(TOO_LARGE)?;
        Ok(node)
    }

    fn value(&mut self, syntax: Syntax<'a>, depth: usize) -> Result<Value, String> {
        let parts = match syntax.kind() {
            "string" | "template_string" | "number" | "true" | "false" | "unary_expression" => {
                return Ok(Value::Scalar(self.unquoted(syntax)));
            }
            "object" => return self.table(syntax, depth),
            "array" => children(syntax),
            "call_expression" => {
                let arguments = syntax.child_by_field_name("arguments").map(children).unwrap_or_default();
                syntax.child_by_field_name("function").into_iter().chain(arguments).collect()
            }
            _ => return Ok(Value::Computed(self.source(syntax).into())),
        };
        Ok(Value::List(parts.into_iter().map(|part| self.evaluate(part, depth)).collect::<Result<_, _>>()?))
    }

    /// What is spread in from another file stands under the key `...`.
    fn table(&mut self, object: Syntax<'a>, depth: usize) -> Result<Value, String> {
        let mut entries = Vec::new();
        for entry in children(object) {
            let node = self.evaluate(entry.child_by_field_name("value").unwrap_or(entry), depth)?;
            let key = match (entry.kind(), &node.value) {
                ("spread_element", Value::Table(spread)) => {
                    entries.extend_from_slice(spread);
                    continue;
                }
                ("spread_element", _) => "...".to_owned(),
                _ => self.unquoted(entry.child_by_field_name("key").unwrap_or(entry)),
            };
            self.budget = self.budget.saturating_sub(key.len());
            entries.push((key, Node { line: entry.start_position().row as u32 + 1, ..node }));
        }
        Ok(Value::Table(entries))
    }
}
