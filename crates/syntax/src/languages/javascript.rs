//! JavaScript and TypeScript: Jest, Vitest, Mocha, Chai, Jasmine, node:test, Bun, Deno, AVA, Playwright and Cypress.

use super::marks::mute_when;
use crate::facts::Assertion;
use crate::name;
use crate::profile::{Mark, Marks, Place, Profile, Role, Silence};
use crate::tree::{Chain, Expr, Token};

pub(super) const JAVASCRIPT: Profile =
    dialect(&["js", "jsx", "mjs", "cjs"], || tree_sitter_javascript::LANGUAGE.into());
pub(super) const TYPESCRIPT: Profile =
    dialect(&["ts", "mts", "cts"], || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into());
pub(super) const TSX: Profile = dialect(&["tsx"], || tree_sitter_typescript::LANGUAGE_TSX.into());

const fn dialect(extensions: &'static [&'static str], grammar: fn() -> tree_sitter::Language) -> Profile {
    Profile {
        extensions,
        roles: ROLES,
        finds_tests_by_file_name: true,
        call,
        test_openers: &["it(", "test(", "it.skip(", "test.skip(", "it.only(", "test.only(", "xit("],
        ..Profile::of(grammar)
    }
}

const ROLES: &[(Role, &[&str])] = &[
    (Role::Transparent, &["expression_statement", "lexical_declaration", "variable_declaration", "await_expression"]),
    (Role::Comment, &["comment"]),
    (Role::Text, &["string", "template_string", "regex", "jsx_text"]),
    (Role::Generics, &["type_arguments", "type_parameters"]),
    (Role::Import, &["import_statement"]),
    (Role::Type, &["class_declaration", "abstract_class_declaration", "interface_declaration", "enum_declaration"]),
    (Role::Type, &["type_alias_declaration", "internal_module"]),
    (Role::Function, &["function_declaration", "generator_function_declaration", "method_definition"]),
    (Role::Closure, &["arrow_function", "function_expression", "generator_function"]),
    (Role::Parameters, &["formal_parameters"]),
    (Role::Attribute, &["decorator"]),
    (Role::Block, &["statement_block"]),
    (Role::Binding, &["variable_declarator", "assignment_expression", "field_definition", "public_field_definition"]),
    (Role::Call, &["call_expression", "member_expression"]),
    (Role::If, &["if_statement"]),
    (Role::Else, &["else_clause"]),
    (Role::Loop, &["for_statement", "for_in_statement", "while_statement"]),
    (Role::Switch, &["switch_statement"]),
    (Role::Arm, &["switch_case", "switch_default"]),
    (Role::Try, &["try_statement"]),
    (Role::Catch, &["catch_clause"]),
    (Role::Continue, &["continue_statement"]),
    (Role::Return, &["return_statement"]),
    (Role::Throw, &["throw_statement"]),
];

const MODIFIERS: &[&str] = &[
    "",
    "skip",
    "only",
    "todo",
    "each",
    "for",
    "fails",
    "failing",
    "fail",
    "fixme",
    "ignore",
    "skipIf",
    "runIf",
    "if",
    "todoIf",
    "concurrent",
    "sequential",
    "serial",
    "parallel",
    "shuffle",
    "describe",
    "test",
    "effect",
];

fn call<'s>(chain: &Chain<'s>, place: Place) -> Marks<'s> {
    let (is_suite, prefix) = match chain.head() {
        "it" | "test" | "specify" => (chain.link(&["describe"]).is_some(), None),
        "describe" | "suite" => (true, None),
        "context" if place.in_test_code => (true, None),
        "xit" | "xtest" | "xspecify" => (false, Some(Silence::Skipped)),
        "xdescribe" | "xcontext" => (true, Some(Silence::Skipped)),
        "fit" if place.in_test_code => (false, Some(Silence::Focused)),
        "fdescribe" => (true, Some(Silence::Focused)),
        "Deno" | "t" if chain.links.get(1).is_some_and(|link| link.name == "test") => (false, None),
        _ if place.in_test_code => match alias(chain) {
            Some(marks) => return marks,
            None => return in_test_code(chain),
        },
        _ => return Vec::new(),
    };
    let arguments = chain.arguments();
    if !chain.ends_in_call() || !chain.links[1..].iter().all(|link| MODIFIERS.contains(&link.name)) {
        return Vec::new();
    }
    let has_body = arguments.iter().skip(1).any(|argument| argument.closure().is_some());
    let title = arguments.first().and_then(|first| first.string());
    let is_annotation =
        matches!(chain.name(), "skip" | "fixme" | "fail") && !has_body && (title.is_none() || place.in_test);
    if is_annotation {
        let silence = if chain.name() == "fail" { Silence::ExpectedToFail } else { Silence::Skipped };
        return mute_when(silence, arguments.first().copied().filter(|_| title.is_none()), true).into_iter().collect();
    }
    let Some(first) = arguments.first().filter(|_| has_body || (title.is_some() && place.in_test_code)) else {
        return Vec::new();
    };

    let mut marks =
        vec![if is_suite { Mark::Suite } else { Mark::Test }, Mark::Name(title.unwrap_or(first.text()).to_owned())];
    marks.extend(prefix.map(Mark::Mute));
    marks.extend(
        chain
            .links
            .iter()
            .filter_map(|link| modifier(link.name, link.inside.filter(|_| link.name.ends_with(['f', 'h', 'r'])))),
    );
    let options =
        arguments.iter().skip(1).filter(|argument| argument.has_at(0, "{")).filter_map(|options| options.group(0));
    for (key, value) in options.flat_map(|options| options.split(&[","])).filter_map(Expr::labelled) {
        marks.extend(match key {
            "skip" | "ignore" | "todo" => {
                mute_when(Silence::Skipped, Some(value).filter(|value| value.string().is_none()), true)
            }
            "only" | "fails" if value.is("true") => modifier(key, None),
            _ => None,
        });
    }
    if arguments.len() == 1 && !is_suite {
        marks.retain(|mark| !matches!(mark, Mark::Mute(_)));
        marks.push(Mark::Mute(Silence::Pending));
    }
    marks
}

/// `(isCi ? it.skip : it)(…)`, and names such as `describeIfOnline` that stand for the like.
fn alias<'s>(chain: &Chain<'s>) -> Option<Marks<'s>> {
    let [link] = &chain.links[..] else { return None };
    let callee = chain.expr.until(link.inside?);
    let arguments = link.arguments();
    let title =
        arguments.first()?.string().filter(|_| arguments.get(1).is_some_and(|body| body.closure().is_some()))?;
    let meant = stands_for(link.name, callee);
    let says = |choices| meant.unwrap_or(callee).words().any(|word| name::has_word(word, choices));
    if meant.is_none() && !says(&["it", "test", "describe"]) {
        return None;
    }
    let kind = if says(&["describe", "xdescribe"]) { Mark::Suite } else { Mark::Test };
    let mut marks = vec![kind, Mark::Name(title.to_owned())];
    match meant.map(Expr::chain).filter(|meant| meant.rest.is_empty()) {
        Some(meant) if meant.head().starts_with('x') => marks.push(Mark::Mute(Silence::Skipped)),
        Some(meant) => marks.extend(modifier(meant.name(), None)),
        None if says(&["skip", "if", "unless", "maybe", "when"]) => marks.push(Mark::MuteIf(Silence::Skipped)),
        None => {}
    }
    Some(marks)
}

/// The `it.skip` of a `const later = it.skip` near the top of the file.
fn stands_for<'s>(name: &str, callee: Expr<'s>) -> Option<Expr<'s>> {
    const MOST_STATEMENTS: usize = 100;
    let statements = callee.source.root().children().take(MOST_STATEMENTS);
    let mut bindings = statements.filter(|node| node.role() == Role::Binding).map(|node| node.expr());
    let (_, value) = bindings.find(|binding| binding.has_at(0, name))?.split_once(&["="])?;
    let declares = |(_, token): (usize, &Token)| token.is_any(&["it", "test", "describe", "xit", "xtest", "xdescribe"]);
    (value.top().any(declares) && !value.has("=>") && !value.chain().ends_in_call()).then_some(value)
}

fn modifier<'s>(name: &str, argument: Option<Expr<'s>>) -> Option<Mark<'s>> {
    match name {
        "skip" | "fixme" | "ignore" | "todo" => Some(Mark::Mute(Silence::Skipped)),
        "only" => Some(Mark::Mute(Silence::Focused)),
        "fails" | "failing" | "fail" => Some(Mark::Mute(Silence::ExpectedToFail)),
        "skipIf" | "todoIf" => mute_when(Silence::Skipped, argument, true),
        "runIf" | "if" => mute_when(Silence::Skipped, argument, false),
        "each" | "for" => argument.map(Mark::Table),
        _ => None,
    }
}

fn in_test_code<'s>(chain: &Chain<'s>) -> Marks<'s> {
    let arguments = chain.arguments();
    let is_context = chain.links.len() == 2 && matches!(chain.head(), "this" | "t" | "ctx" | "context" | "testInfo");
    let matching = |subject, matcher, values| {
        Assertion::matching(chain.expr, subject, matcher, values, false).into_iter().map(Mark::Assertion).collect()
    };
    match (chain.name(), arguments.split_first()) {
        _ if !chain.ends_in_call() => Vec::new(),
        ("skip" | "todo" | "fixme", _) if is_context => {
            mute_when(Silence::Skipped, arguments.first().copied().filter(|first| first.string().is_none()), true)
                .into_iter()
                .collect()
        }
        ("pending", _) if chain.links.len() == 1 => vec![Mark::Mute(Silence::Skipped)],
        // Cypress: `.should('have.text', 'a')`.
        ("should" | "and", Some((matcher, values))) => match (matcher.string(), chain.link(&["should"])) {
            (Some(matcher), Some(should)) => matching(should.receiver, matcher, values),
            _ => Vec::new(),
        },
        // AVA and tape: `t.is(actual, expected)`.
        (matcher, Some((&subject, values))) if is_context && chain.head() == "t" => match matcher {
            "is" | "equal" | "equals" | "deepEqual" | "same" | "strictEqual" | "notEqual" | "regex" | "match" => {
                matching(subject, matcher, &values[..values.len().min(1)])
            }
            "true" | "false" | "truthy" | "falsy" | "ok" | "notOk" | "throws" | "throwsAsync" => {
                matching(subject, matcher, values)
            }
            _ => Vec::new(),
        },
        // Supertest: `request(app).get('/').expect(200)`.
        _ => {
            let expectations =
                chain.links.iter().skip(1).filter(|link| link.name == "expect" && link.receiver.has("("));
            let request = chain.link(&["expect"]).map_or(chain.expr, |first| first.receiver);
            let read = expectations
                .flat_map(|link| Assertion::matching(chain.expr, request, "equal", &link.arguments(), false));
            read.map(Mark::Assertion).collect()
        }
    }
}
