//! Java. Its frameworks are in `jvm`.

use super::jvm;
use crate::profile::{Profile, Role};

pub(super) const PROFILE: Profile = Profile {
    extensions: &["java"],
    roles: &[
        (Role::Transparent, &["expression_statement", "local_variable_declaration", "modifiers"]),
        (Role::Comment, &["line_comment", "block_comment"]),
        (Role::Text, &["string_literal", "character_literal"]),
        (Role::Generics, &["type_arguments", "type_parameters"]),
        (Role::Import, &["import_declaration", "package_declaration"]),
        (Role::Type, &["class_declaration", "interface_declaration", "enum_declaration", "record_declaration"]),
        (Role::Type, &["annotation_type_declaration"]),
        (Role::Function, &["method_declaration", "constructor_declaration", "compact_constructor_declaration"]),
        (Role::Closure, &["lambda_expression"]),
        (Role::Parameters, &["formal_parameters"]),
        (Role::Attribute, &["annotation", "marker_annotation"]),
        (Role::Block, &["block", "constructor_body"]),
        (Role::Binding, &["variable_declarator", "assignment_expression", "resource"]),
        (Role::Call, &["method_invocation", "object_creation_expression"]),
        (Role::If, &["if_statement"]),
        (Role::Loop, &["for_statement", "enhanced_for_statement", "while_statement"]),
        (Role::Switch, &["switch_expression"]),
        (Role::Arm, &["switch_block_statement_group", "switch_rule"]),
        (Role::Try, &["try_statement", "try_with_resources_statement"]),
        (Role::Catch, &["catch_clause"]),
        (Role::Continue, &["continue_statement"]),
        (Role::Return, &["return_statement"]),
        (Role::Throw, &["throw_statement"]),
        (Role::Assert, &["assert_statement"]),
    ],
    expected_comes_first: true,
    definition: jvm::definition,
    attribute: jvm::attribute,
    call: jvm::call,
    test_openers: &["@Test", "@Disabled"],
    ..Profile::of(|| tree_sitter_java::LANGUAGE.into())
};
