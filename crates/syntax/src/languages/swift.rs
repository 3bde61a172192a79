//! Swift: XCTest, Swift Testing, Quick and Nimble.

use super::marks::{asserted, bases, has_modifier, has_tests, mute_when, skip_when};
use crate::facts::{Assertion, Strength, conditions};
use crate::profile::{Definition, Mark, Marks, Profile, Role, Silence, Surroundings};
use crate::tree::{Chain, Expr, Link, Node};

pub(super) const PROFILE: Profile = Profile {
    extensions: &["swift"],
    records_failures: true,
    roles: &[
        (Role::Transparent, &["modifiers", "statements", "call_suffix", "else", "await_expression"]),
        (Role::Comment, &["comment", "multiline_comment"]),
        (Role::Text, &["line_string_literal", "multi_line_string_literal", "raw_string_literal", "regex_literal"]),
        (Role::Generics, &["type_arguments", "type_parameters"]),
        (Role::Import, &["import_declaration"]),
        (Role::Type, &["class_declaration", "protocol_declaration", "typealias_declaration"]),
        (Role::Function, &["function_declaration", "init_declaration", "protocol_function_declaration"]),
        (Role::Closure, &["lambda_literal"]),
        (Role::Attribute, &["attribute"]),
        (Role::Block, &["function_body", "computed_property"]),
        (Role::Binding, &["property_declaration", "assignment"]),
        (Role::Call, &["call_expression", "macro_invocation"]),
        (Role::If, &["if_statement"]),
        (Role::Unless, &["guard_statement"]),
        (Role::Loop, &["for_statement", "while_statement"]),
        (Role::Switch, &["switch_statement"]),
        (Role::Arm, &["switch_entry"]),
        (Role::Try, &["do_statement"]),
        (Role::Catch, &["catch_block"]),
        (Role::Jump, &["control_transfer_statement"]),
        (Role::Special, &["try_expression"]),
    ],
    has_directives: true,
    has_loose_conditions: true,
    prepare,
    definition,
    attribute,
    call,
    special,
    test_openers: &["func test", "@Test"],
    ..Profile::of(|| tree_sitter_swift::LANGUAGE.into())
};

/// The grammar takes the block of `while await done { … }` for a trailing closure, and loses the rest of the file.
fn prepare(text: &str) -> Result<Option<String>, &'static str> {
    let mut shown: Option<String> = None;
    for (at, word) in text.match_indices("await ") {
        if ["while ", "where ", "if "].iter().any(|keyword| text[..at].ends_with(keyword)) {
            shown.get_or_insert_with(|| text.to_owned()).replace_range(at..at + word.len(), "      ");
        }
    }
    Ok(shown)
}

fn definition<'s>(definition: &Definition<'s, '_>) -> Marks<'s> {
    let Definition { node, name, place, .. } = *definition;
    let is_found = if node.role() == Role::Type {
        bases(node).words().any(|base| base.ends_with("TestCase") || matches!(base, "QuickSpec" | "AsyncSpec"))
            || (place.in_test_code && (name.ends_with("Tests") || name.ends_with("Test")))
            || has_tests(node, |attribute| attribute == "Test")
    } else {
        // XCTest finds a method by its name, if it can call it without arguments.
        place.in_suite
            && name.starts_with("test")
            && node.role() == Role::Function
            && node.parameters().is_none_or(|parameters| parameters.children().next().is_none())
            && !has_modifier(node, &["private", "fileprivate", "static", "class"])
            && uses_xctest(node)
    };
    is_found.then_some(Mark::Test).into_iter().collect()
}

fn uses_xctest(node: Node) -> bool {
    let imports = || node.source.root().children().take(100).filter(|node| node.role() == Role::Import);
    imports().any(|import| import.expr().has("XCTest")) || !imports().any(|import| import.expr().has("Testing"))
}

fn attribute<'s>(chain: &Chain<'s>) -> Marks<'s> {
    let kind = match chain.name() {
        "Test" => Mark::Test,
        "Suite" => Mark::Suite,
        _ => return Vec::new(),
    };
    let read = |argument: Expr<'s>| match argument.labelled() {
        Some(("arguments", rows)) => Some(Mark::Table(rows)),
        _ if argument.has_at(0, ".") => condition_trait(argument.from(1).chain().links.first()?),
        _ => None,
    };
    [kind].into_iter().chain(chain.arguments().into_iter().filter_map(read)).collect()
}

/// `.disabled("why")`, `.disabled(if: …)` and `.enabled(if: …)`.
fn condition_trait(link: &Link) -> Option<Mark<'static>> {
    let condition = link.labelled(&["if"]).or(link.block);
    match link.name {
        "disabled" => mute_when(Silence::Skipped, condition, true),
        "enabled" => mute_when(Silence::Skipped, condition, false),
        _ => None,
    }
}

fn call<'s>(chain: &Chain<'s>, place: Surroundings) -> Marks<'s> {
    let Some(link) = chain.links.first().filter(|_| place.in_test_code) else { return Vec::new() };
    let (expr, arguments) = (chain.expr, link.arguments());
    let is_macro = expr.bare().has_at(0, "#");
    match (link.name, arguments.first().copied()) {
        ("XCTSkip", _) => vec![Mark::Mute(Silence::Skipped)],
        ("XCTSkipIf", _) => skip_when(chain, true),
        ("XCTSkipUnless", _) => skip_when(chain, false),
        ("XCTExpectFailure" | "withKnownIssue", _) => vec![Mark::Mute(Silence::ExpectedToFail)],
        ("Test", _) if chain.is(&["Test", "cancel"]) => vec![Mark::Mute(Silence::Skipped)],
        ("Issue", _) if chain.is(&["Issue", "record"]) => vec![Mark::Failure],
        ("XCTUnwrap", Some(value)) => asserted(Assertion::matching(expr, value, "null", &[], true)),
        ("XCTAssertThrowsError" | "XCTAssertNoThrow", Some(run)) => {
            asserted(Assertion::matching(expr, run, "throws", &[], link.name == "XCTAssertNoThrow"))
        }
        ("expect" | "require", first) if is_macro => match (link.labelled(&["throws"]), first) {
            (Some(error), _) => {
                let run = link.block.or(link.labelled(&["performing"])).unwrap_or(expr);
                asserted(Assertion::matching(expr, run, "throws", &[error], error.has("Never")))
            }
            (None, Some(condition)) => asserted(conditions(expr, condition, false)),
            (None, None) => vec![Mark::Assertion(Assertion::new(expr, link.block.unwrap_or(expr), Strength::Unknown))],
        },
        (keyword, Some(title)) if link.block.is_some() && !place.in_test => quick(keyword, title).unwrap_or_default(),
        _ => Vec::new(),
    }
}

fn quick<'s>(keyword: &str, title: Expr<'s>) -> Option<Marks<'s>> {
    let (silence, plain) = match keyword.split_at_checked(1)? {
        ("x", plain) => (Some(Silence::Skipped), plain),
        ("f", plain) => (Some(Silence::Focused), plain),
        _ if keyword == "pending" => (Some(Silence::Skipped), "it"),
        _ => (None, keyword),
    };
    let kind = match plain {
        "it" => Mark::Test,
        "describe" | "context" => Mark::Suite,
        _ => return None,
    };
    Some([kind, Mark::Name(title.string()?.to_owned())].into_iter().chain(silence.map(Mark::Mute)).collect())
}

/// A `try?` whose result nobody looks at.
fn special(node: Node, _: Surroundings) -> Marks {
    let expr = node.expr();
    let is_optional = node.kind() == "try_expression" && expr.has_at(1, "?");
    let is_discarded = |parent: Node| match parent.role() {
        Role::Block => node.next().is_some() || node.previous().is_some() || !returns_value(parent),
        _ => parent.expr().has_at(0, "_"),
    };
    (is_optional && node.parent().is_some_and(is_discarded)).then(|| Mark::Swallow(expr.from(2))).into_iter().collect()
}

/// A body of one expression returns it.
fn returns_value(block: Node) -> bool {
    block.parent().is_some_and(|owner| match owner.role() {
        Role::Function => owner.expr().until(block.expr()).find(&["->"]).is_some(),
        role => matches!(role, Role::Closure | Role::Binding),
    })
}
