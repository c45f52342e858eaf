//! Compiles a schema's rules, and checks their estimated costs against the cost limits.

use crdmatrix_cel::OLD_SELF_VARIABLE;
use crdmatrix_core::field_path::FieldPath;
use crdmatrix_core::schema::{AdditionalProperties, ListType, Schema, SchemaType};
use crdmatrix_core::{Capability, CapabilityTracker, Release, Str, Value};
use foldhash::HashSet;

use super::RuleTree;
use super::rule::{CompileMode, ResultType, Rule, SelfType, format_compile_error, get_expression_field};
use super::tree::NullType;
use crate::ErrorKind;
use crate::field_error::{BadValue, ErrorList, ErrorType, FieldError};
use crate::rest::limits::MAX_REQUEST_BYTES;

/// The maximum estimated cost of one expression, multiplied by its cardinality.
pub const EXPRESSION_BUDGET: u64 = 10_000_000;
/// The maximum total estimated cost of all expressions in one schema.
pub const SCHEMA_BUDGET: u64 = 100_000_000;

/// The estimated cost of one rule or message expression.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RuleCost {
    /// The field path of the expression, as the server reports it.
    pub field: String,
    /// The source of the expression.
    pub expression: String,
    /// The estimated cost of one evaluation.
    pub estimate: u64,
    /// The maximum number of evaluations that the server assumes; 1 for a message expression.
    pub cardinality: u64,
    /// Whether `cardinality` derives from bounds in the schema, rather than from the maximum request size.
    pub is_bounded: bool,
}

impl RuleCost {
    /// Returns `estimate * cardinality`, the cost that counts toward the limits.
    pub fn total_cost(&self) -> u64 {
        self.estimate.saturating_mul(self.cardinality)
    }
}

/// The expressions of the old CRD in an update. They compile in the `StoredExpressions` environment, with all features.
#[derive(Debug, Default)]
pub(crate) struct StoredExpressions {
    rules: HashSet<Str>,
    message_expressions: HashSet<Str>,
}

impl StoredExpressions {
    pub(crate) fn add_schema(&mut self, schema: &Schema) {
        for rule in &schema.rules {
            self.rules.insert(rule.get_str("rule").into());
            if let Some(Value::String(message)) = rule.get("messageExpression") {
                self.message_expressions.insert(message.clone());
            }
        }
        schema.children().filter(|child| child.subtree.has_rules).for_each(|child| self.add_schema(child));
    }

    fn get_compile_mode(&self, result_type: ResultType, source: &str) -> CompileMode {
        let stored = if result_type == ResultType::Bool { &self.rules } else { &self.message_expressions };
        if stored.contains(source) { CompileMode::ValidateStored } else { CompileMode::ValidateNew }
    }
}

/// Compiles the rules of one schema, and validates their costs.
pub(crate) struct RuleValidator<'a> {
    pub(crate) stored_expressions: &'a StoredExpressions,
    /// Whether the schema equals the stored one, which exempts it from the per-expression cost limit.
    pub(crate) is_unchanged: bool,
    /// Returns true if a node has a keyword error in its subtree. The rules of such a node are not compiled.
    pub(crate) has_keyword_error: &'a dyn Fn(&Schema) -> bool,
    /// Whether to return every cost, not only those that can appear in an error.
    pub(crate) should_list_all_costs: bool,
}

#[derive(Default)]
struct TotalCost {
    total: u64,
    rule_costs: Vec<RuleCost>,
}

#[derive(Clone, Copy)]
struct CelSchemaContext<'p> {
    path: FieldPath<'p>,
    /// The product of the ancestors' size bounds, or `None` if any ancestor is unbounded.
    cardinality: Option<u64>,
    /// The path of the outermost ancestor whose children cannot be correlated with old values.
    uncorrelatable_path: Option<FieldPath<'p>>,
}

impl RuleValidator<'_> {
    pub(crate) fn validate_rules(&self, tree: &RuleTree, path: FieldPath, errors: &mut ErrorList) -> Vec<RuleCost> {
        let mut costs = TotalCost::default();
        self.validate_node(
            tree,
            CelSchemaContext { path, cardinality: Some(1), uncorrelatable_path: None },
            &mut costs,
            errors,
        );
        if costs.total > SCHEMA_BUDGET {
            let mut most_expensive: Vec<_> =
                costs.rule_costs.iter().filter(|cost| is_significant_cost(cost.total_cost())).collect();
            most_expensive.sort_by_key(|cost| std::cmp::Reverse(cost.total_cost()));
            for cost in most_expensive.into_iter().take(4) {
                let detail =
                    "contributed to estimated rule cost total exceeding cost limit for entire OpenAPIv3 schema";
                errors.add_with_kind(
                    ErrorKind::SchemaCostContributor,
                    FieldError::forbidden(FieldPath::new(&cost.field), detail),
                );
            }
            let subject = "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema";
            let detail = format_cost_error(subject, costs.total, SCHEMA_BUDGET);
            errors.add_with_kind(ErrorKind::SchemaOverBudget, FieldError::forbidden(path, &detail));
        }
        costs.rule_costs
    }

    fn validate_node(&self, tree: &RuleTree, context: CelSchemaContext, costs: &mut TotalCost, errors: &mut ErrorList) {
        let cardinality = context.cardinality.zip(get_max_elements(&tree.schema)).map(|(a, b)| a.saturating_mul(b));
        let child_context = CelSchemaContext { cardinality, ..context };
        if let Some(values) = &tree.values {
            self.validate_node(
                values,
                CelSchemaContext { path: context.path.child("additionalProperties"), ..child_context },
                costs,
                errors,
            );
        }
        let properties_path = context.path.child("properties");
        let map_type = tree.schema.source.get_field("x-kubernetes-map-type").as_str();
        let is_correlatable = matches!(map_type, None | Some("atomic" | "granular"));
        let uncorrelatable_path = context.uncorrelatable_path.or((!is_correlatable).then_some(context.path));
        for (name, property) in &tree.properties {
            self.validate_node(
                property,
                CelSchemaContext { path: properties_path.key(name), uncorrelatable_path, ..child_context },
                costs,
                errors,
            );
        }
        if let Some(items) = &tree.items {
            let uncorrelatable_path =
                context.uncorrelatable_path.or((tree.schema.list_type != ListType::Map).then_some(context.path));
            self.validate_node(
                items,
                CelSchemaContext { path: context.path.child("items"), cardinality, uncorrelatable_path },
                costs,
                errors,
            );
        }
        if tree.rules.is_empty() || (self.has_keyword_error)(&tree.schema) {
            return;
        }
        let rules_path = context.path.child("x-kubernetes-validations");
        if tree.null_type == NullType::Current && errors.has_capability(Capability::UntypedDefaults) {
            let detail = "failed to convert to declType for CEL validation rules";
            return errors.add_error(ErrorType::Internal, rules_path, BadValue::Omitted, detail);
        } else if tree.null_type != NullType::None {
            let detail = "the server panics, and drops the connection, on a rule under the `items` or \
                          `additionalProperties` of a type that has no elements";
            let error = FieldError::new(ErrorType::Internal, rules_path, BadValue::Omitted, detail);
            return errors.add_with_kind(ErrorKind::ServerPanic, error);
        }
        let Some(self_type) = &tree.validation_type else {
            let detail = "internal error: failed to construct type information for x-kubernetes-validations rules: \
                          unable to convert structural schema to CEL declarations";
            return errors.add_error(ErrorType::Internal, rules_path, BadValue::Omitted, detail);
        };
        for (index, rule) in tree.rules.iter().enumerate() {
            self.validate_rule(
                rule,
                self_type,
                CelSchemaContext { path: rules_path.index(index), ..context },
                costs,
                errors,
            );
        }
    }

    fn validate_rule(
        &self,
        rule: &Rule,
        self_type: &SelfType,
        context: CelSchemaContext,
        costs: &mut TotalCost,
        errors: &mut ErrorList,
    ) {
        let uses_old_self = self.validate_expression(rule, ResultType::Bool, self_type, context, costs, errors);
        if uses_old_self.is_some() && !rule.get_expression(ResultType::String).is_empty() {
            self.validate_expression(rule, ResultType::String, self_type, context, costs, errors);
        }
        if uses_old_self == Some(true) {
            if let Some(ancestor_path) = context.uncorrelatable_path {
                let detail = format!(
                    "oldSelf cannot be used on the uncorrelatable portion of the schema within {ancestor_path}"
                );
                errors.invalid(context.path.child("rule"), rule.get_str("rule"), &detail);
            }
        } else if let Some(optional) = rule.get_optional_old_self(errors.capabilities) {
            errors.invalid(
                context.path.child("optionalOldSelf"),
                optional,
                "may not be set if oldSelf is not used in rule",
            );
        }
    }

    /// Validates one expression. Returns whether it uses `oldSelf`, or `None` if it does not compile.
    fn validate_expression(
        &self,
        rule: &Rule,
        result_type: ResultType,
        self_type: &SelfType,
        context: CelSchemaContext,
        costs: &mut TotalCost,
        errors: &mut ErrorList,
    ) -> Option<bool> {
        let (source, path) = (rule.get_expression(result_type), context.path.child(get_expression_field(result_type)));
        let program = match rule.compile_expression(
            result_type,
            self.stored_expressions.get_compile_mode(result_type, source),
            self_type,
            errors.capabilities,
        ) {
            Ok(program) => program,
            Err(error) => {
                let (value, detail) =
                    (rule.to_bad_value(errors.capabilities), format_compile_error(result_type, error));
                errors.add_with_kind(ErrorKind::from_compile_error(error), FieldError::invalid(path, value, &detail));
                return None;
            }
        };
        let bound = if result_type == ResultType::Bool { context.cardinality } else { Some(1) };
        let cardinality = bound.unwrap_or_else(|| {
            MAX_REQUEST_BYTES as u64
                / (crdmatrix_cel::compute_min_serialized_size(&self_type.schema, self_type.is_resource_root) + 1)
        });
        let estimate = program.estimated_cost();
        let total = estimate.saturating_mul(cardinality);
        if total > EXPRESSION_BUDGET && !self.is_unchanged {
            let subject = format!("estimated {} cost", get_expression_field(result_type));
            let detail = format_cost_error(&subject, total, EXPRESSION_BUDGET);
            errors.add_with_kind(ErrorKind::ExpressionOverBudget, FieldError::forbidden(path, &detail));
        }
        costs.total = costs.total.saturating_add(total);
        if self.should_list_all_costs || is_significant_cost(total) {
            let (field, expression) = (path.to_string(), source.to_owned());
            costs.rule_costs.push(RuleCost { field, expression, estimate, cardinality, is_bounded: bound.is_some() });
        }
        Some(program.references_variable(OLD_SELF_VARIABLE))
    }
}

fn is_significant_cost(cost: u64) -> bool {
    cost >= SCHEMA_BUDGET / 100
}

/// Returns the maximum number of children per child schema in one value of `schema`, or `None` if unbounded.
fn get_max_elements(schema: &Schema) -> Option<u64> {
    let limit = match schema.schema_type {
        SchemaType::Object if !matches!(schema.additional_properties, AdditionalProperties::Unset) => {
            schema.value_validation()?.max_properties?
        }
        SchemaType::Array => schema.value_validation()?.max_items?,
        _ => 1,
    };
    Some(limit.max(0) as u64)
}

fn format_cost_error(subject: &str, cost: u64, budget: u64) -> String {
    let factor = match cost as f64 / budget as f64 {
        factor @ ..1.5 => format!("{factor:.6}x"),
        factor @ ..=100.0 => format!("{factor:.1}x"),
        _ => "more than 100x".into(),
    };
    format!(
        "{subject} exceeds budget by factor of {factor} (try simplifying the rule, or adding maxItems, maxProperties, \
         and maxLength where arrays, maps, and strings are declared)"
    )
}

/// Returns the estimated cost of each expression in a new schema.
pub(crate) fn estimate_costs(tree: &RuleTree, path: FieldPath, capabilities: &CapabilityTracker) -> Vec<RuleCost> {
    let stored_expressions = &StoredExpressions::default();
    let validator = RuleValidator {
        stored_expressions,
        is_unchanged: false,
        has_keyword_error: &|_| false,
        should_list_all_costs: true,
    };
    validator.validate_rules(tree, path, &mut ErrorList::new(capabilities))
}

/// Returns the estimated cost of each expression in the root schema `schema`, for each of `releases`.
pub fn estimate_schema_costs(schema: &Value, releases: &[Release]) -> Vec<Vec<RuleCost>> {
    let tree = RuleTree::new(&Schema::from_value(schema));
    let estimate =
        |release: &Release| Some(estimate_costs(tree.as_ref()?, FieldPath::ROOT, &release.track_capabilities()));
    releases.iter().map(|release| estimate(release).unwrap_or_default()).collect()
}
