//! Validates each `default` against its schema.

use std::sync::Arc;

use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::Schema;
use crdmatrix_core::{Capability, CapabilityTracker, Map, Value};

use super::Validation;
use crate::field_error::ErrorList;
use crate::rules::RuleTree;
use crate::rules::evaluate::{self, BudgetExhausted, CostBudget, OldSelf};
use crate::structural::embedded::{self, MalformedMetadata, MetadataCoercer};
use crate::structural::openapi::{self, ValidationTarget};
use crate::structural::prune::Pruner;
use crate::structural::{for_each_child, is_meta_field};
use crate::{Cause, ErrorKind, FieldError, edit};

pub(super) fn validate_defaults(
    validation: &Validation,
    path: FieldPath,
    capabilities: &CapabilityTracker,
) -> Vec<Cause> {
    let mut validator = DefaultsValidator { errors: ErrorList::new(capabilities), budget: CostBudget::default() };
    let node = SchemaNode {
        schema: &validation.root,
        rules: validation.rules.as_ref(),
        is_resource: true,
        meta_context: None,
    };
    // An exhausted cost budget is already recorded in `errors`.
    let _ = validator.validate_node(node, path);
    validator.errors.causes
}

#[derive(Clone, Copy)]
struct SchemaNode<'a> {
    schema: &'a Arc<Schema>,
    rules: Option<&'a RuleTree>,
    is_resource: bool,
    meta_context: Option<MetaContext<'a>>,
}

/// A position under a resource's apiVersion, kind or metadata. A default there is validated within such a resource.
#[derive(Clone, Copy)]
struct MetaContext<'a> {
    resource_schema: &'a Schema,
    /// Builds a resource that contains only the given value at this position (upstream's `SurroundingObjectFunc`).
    build_surrounding_object: &'a dyn Fn(Value) -> Value,
}

struct DefaultsValidator<'b> {
    errors: ErrorList<'b>,
    budget: CostBudget,
}

impl DefaultsValidator<'_> {
    fn validate_node(&mut self, node: SchemaNode, path: FieldPath) -> Result<(), BudgetExhausted> {
        let schema = node.schema;
        if let Some(default) = &schema.default {
            self.validate_default(node, default, path.child("default"))?;
        }
        if let Some(items) = &schema.items {
            let rules = node.rules.and_then(RuleTree::items);
            self.validate_child(items, rules, node.meta_context, &|item| vec![item].into(), path.child("items"))?;
        }
        let (properties_path, root_context) = (
            path.child("properties"),
            MetaContext { resource_schema: schema, build_surrounding_object: &|resource| resource },
        );
        for (name, property) in schema.properties.iter().filter(|(_, property)| property.subtree.has_defaults) {
            let meta_context =
                if node.is_resource && is_meta_field(name) { Some(root_context) } else { node.meta_context };
            let wrap = |value| Map::from_iter([(name.clone(), value)]).into();
            self.validate_child(
                property,
                node.rules.and_then(|tree| tree.get_property(name)),
                meta_context,
                &wrap,
                properties_path.key(name),
            )?;
        }
        Ok(())
    }

    fn validate_child(
        &mut self,
        schema: &Arc<Schema>,
        rules: Option<&RuleTree>,
        parent_context: Option<MetaContext>,
        wrap: &dyn Fn(Value) -> Value,
        path: FieldPath,
    ) -> Result<(), BudgetExhausted> {
        let build_surrounding_object = |value| {
            parent_context.map_or(Value::Null, |parent_context| (parent_context.build_surrounding_object)(wrap(value)))
        };
        let meta_context = parent_context.filter(|_| !schema.embedded_resource).map(|parent_context| MetaContext {
            build_surrounding_object: &build_surrounding_object,
            ..parent_context
        });
        self.validate_node(SchemaNode { schema, rules, is_resource: schema.embedded_resource, meta_context }, path)
    }

    fn validate_default(&mut self, node: SchemaNode, default: &Value, path: FieldPath) -> Result<(), BudgetExhausted> {
        let (schema, mut value) = (node.schema, default.clone());
        if node.meta_context.is_none()
            && Pruner::with_nulls_preserved().prune_value(schema, default, node.is_resource, FieldPath::ROOT).is_some()
        {
            self.errors.invalid(path, default.clone(), "must not have unknown fields");
        }
        let has_valid_metadata = self.errors.run_check(|errors| match node.meta_context {
            Some(context) => validate_meta_default(context, default, path, errors),
            None => coerce_and_validate_resources(schema, &mut value, node.is_resource, path, errors),
        });
        if !has_valid_metadata
            || !self.errors.run_check(|errors| {
                openapi::validate_against_schema(schema, &value, None, ValidationTarget::Default, path, errors)
            })
        {
            return Ok(());
        }
        if schema.subtree.has_rules && !crdmatrix_cel::has_type(schema, node.is_resource) {
            reject_untyped_rules(schema, &value, path, &mut self.errors);
            return Ok(());
        }
        // Reuse the version's compiled programs, unless an ancestor changes the type that these rules see.
        let version_tree = node.rules.filter(|tree| tree.is_evaluated_as_declared());
        let standalone_tree =
            if version_tree.is_none() { RuleTree::for_default(schema, node.is_resource) } else { None };
        let Some(tree) = version_tree.or(standalone_tree.as_ref()) else { return Ok(()) };
        let (initial_error_count, budget) = (self.errors.causes.len(), self.budget);
        self.budget = evaluate::evaluate_rules(tree, &value, OldSelf::Same, path, budget, &mut self.errors)?;
        if self.errors.causes.len() == initial_error_count && self.errors.has_capability(Capability::Ratcheting) {
            self.budget =
                self.budget.min(evaluate::evaluate_rules(tree, &value, OldSelf::None, path, budget, &mut self.errors)?);
        }
        Ok(())
    }
}

/// Reports the rules of a schema without a CEL type, and of its items or values: they cannot run on a default.
fn reject_untyped_rules(schema: &Schema, value: &Value, path: FieldPath, errors: &mut ErrorList) {
    if !errors.has_capability(Capability::UntypedDefaults) {
        let detail =
            "this release panics, and drops the connection, on a default whose schema has rules but no CEL type";
        return errors.add_with_kind(ErrorKind::ServerPanic, FieldError::invalid(path, schema.type_name(), detail));
    }
    if !schema.rules.is_empty() && !value.is_null() {
        let detail = "rule compiler initialization error: failed to convert to declType for CEL validation rules";
        errors.invalid(path, schema.type_name(), detail);
    }
    if schema.properties.is_empty() {
        for_each_child(schema, value, path, |schema, value, path| reject_untyped_rules(schema, value, path, errors));
    }
}

/// Coerces the resources in `value`, and validates them if coercion succeeds.
fn coerce_and_validate_resources(
    schema: &Schema,
    value: &mut Value,
    is_resource: bool,
    path: FieldPath,
    errors: &mut ErrorList,
) {
    let mut coercer = MetadataCoercer::new(MalformedMetadata::Reject, errors.capabilities);
    edit::update_value(value, |value| coercer.coerce_value(schema, value, is_resource, path));
    if errors.run_check(|errors| errors.causes.append(&mut coercer.errors.causes)) {
        embedded::validate_embedded_resources(schema, value, is_resource, path, errors);
    }
}

fn validate_meta_default(context: MetaContext, default: &Value, path: FieldPath, errors: &mut ErrorList) {
    let mut resource = (context.build_surrounding_object)(default.clone());
    for (name, placeholder) in [("apiVersion", "validation/v1"), ("kind", "Validation")] {
        if resource.get(name).is_none() {
            edit::set_field(&mut resource, name, placeholder);
        }
    }
    let mut resource_errors = ErrorList::new(errors.capabilities);
    coerce_and_validate_resources(context.resource_schema, &mut resource, true, FieldPath::ROOT, &mut resource_errors);
    let mut messages: Vec<_> = resource_errors.causes.iter().map(Cause::to_string).collect();
    messages.dedup();
    let aggregate = match &messages[..] {
        [] => return,
        [only] => only.clone(),
        many => format!("[{}]", many.join(", ")),
    };
    errors.invalid(path, default.clone(), &format!("must result in valid metadata: {aggregate}"));
}
