//! The schema nodes that have rules in their subtree, each with its CEL type.

use std::sync::Arc;

use crdmatrix_cel::has_type;
use crdmatrix_core::Str;
use crdmatrix_core::schema::{Schema, SchemaType};

use super::rule::{Rule, SelfType};

#[derive(Debug)]
pub(crate) struct RuleTree {
    pub(super) schema: Arc<Schema>,
    pub(super) rules: Vec<Rule>,
    /// The type of `self` in CRD validation; `None` if this node, or one between it and a rule above, has no CEL type.
    pub(super) validation_type: Option<SelfType>,
    /// The type of `self` in evaluation; `None` if evaluation never reaches this node.
    pub(super) evaluation_type: Option<SelfType>,
    pub(super) null_type: NullType,
    /// Sorted by name.
    pub(super) properties: Vec<(Str, RuleTree)>,
    pub(super) items: Option<Box<RuleTree>>,
    pub(super) values: Option<Box<RuleTree>>,
}

/// Under a rule, `items` or `additionalProperties` of a type without elements inherits a null type from its parent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum NullType {
    #[default]
    None,
    Current,
    /// The server dereferences an ancestor's null type to find this node's type.
    Ancestor,
}

/// The state that a node inherits. Under a rule, a node has the type that its parent assigns, which in a resource's
/// metadata differs from the declared type.
#[derive(Default)]
struct InheritedContext {
    is_under_rule: bool,
    is_untyped: bool,
    null_type: NullType,
    validation_type: Option<Arc<Schema>>,
    evaluation_type: Option<Arc<Schema>>,
}

impl RuleTree {
    /// Builds the tree of a version's schema. Returns `None` if the schema has no rules.
    pub(crate) fn new(root: &Arc<Schema>) -> Option<Self> {
        Self::build_node(
            root,
            true,
            InheritedContext { evaluation_type: Some(root.clone()), ..InheritedContext::default() },
        )
    }

    /// Builds the tree that validates the default of `schema`, ignoring the ancestors of `schema`.
    pub(crate) fn for_default(schema: &Arc<Schema>, is_resource_root: bool) -> Option<Self> {
        Self::build_node(
            schema,
            is_resource_root,
            InheritedContext { evaluation_type: Some(schema.clone()), ..InheritedContext::default() },
        )
    }

    /// Returns true if evaluation reaches this node and uses its declared schema as the type of `self`.
    pub(crate) fn is_evaluated_as_declared(&self) -> bool {
        self.evaluation_type.as_ref().is_some_and(|self_type| Arc::ptr_eq(&self_type.schema, &self.schema))
    }

    /// Returns true if evaluation reaches any rule in this tree.
    pub(crate) fn has_evaluated_rules(&self) -> bool {
        let elements = [&self.items, &self.values].into_iter().flatten().map(|child| &**child);
        let mut children = self.properties.iter().map(|(_, property)| property).chain(elements);
        (self.evaluation_type.is_some() && !self.rules.is_empty()) || children.any(Self::has_evaluated_rules)
    }

    pub(crate) fn items(&self) -> Option<&RuleTree> {
        self.items.as_deref()
    }

    pub(crate) fn get_property(&self, name: &str) -> Option<&RuleTree> {
        let index = self.properties.binary_search_by(|(key, _)| key.as_str().cmp(name)).ok()?;
        Some(&self.properties[index].1)
    }

    fn build_node(schema: &Arc<Schema>, is_resource_root: bool, inherited: InheritedContext) -> Option<Self> {
        if !schema.subtree.has_rules {
            return None;
        }
        let to_self_type =
            |schema: Arc<Schema>| has_type(&schema, is_resource_root).then_some(SelfType { schema, is_resource_root });
        let validation_type =
            to_self_type(inherited.validation_type.unwrap_or_else(|| schema.clone())).filter(|_| !inherited.is_untyped);
        let evaluation_type = inherited.evaluation_type.and_then(to_self_type);
        let is_under_rule = inherited.is_under_rule || !schema.rules.is_empty();
        let build_child = |child_schema: &Arc<Schema>, name: Option<&str>| {
            let element = match schema.schema_type {
                SchemaType::Array => schema.items.as_ref(),
                SchemaType::Object => schema.get_map_value_schema(),
                _ => None,
            };
            let element = element.filter(|_| !schema.int_or_string);
            let schema_from_parent = |parent: &SelfType| {
                name.map_or_else(|| Some(child_schema.clone()), |name| parent.get_property_schema(name))
            };
            let is_selectable = || name.is_none_or(|name| crdmatrix_cel::escape(name).is_some());
            let child_context = InheritedContext {
                is_under_rule,
                is_untyped: is_under_rule && validation_type.is_none(),
                null_type: match inherited.null_type {
                    NullType::None
                        if is_under_rule && validation_type.is_some() && name.is_none() && element.is_none() =>
                    {
                        NullType::Current
                    }
                    NullType::Current => {
                        if is_selectable() {
                            NullType::Ancestor
                        } else {
                            NullType::None
                        }
                    }
                    null_type => null_type,
                },
                validation_type: validation_type.as_ref().filter(|_| is_under_rule).and_then(schema_from_parent),
                evaluation_type: evaluation_type.as_ref().and_then(|parent| {
                    if is_selectable() { schema_from_parent(parent) } else { Some(child_schema.clone()) }
                }),
            };
            Self::build_node(child_schema, child_schema.embedded_resource, child_context)
        };
        let properties_with_rules = schema.properties.iter().filter(|(_, property)| property.subtree.has_rules);
        Some(Self {
            properties: properties_with_rules
                .filter_map(|(name, property)| Some((name.clone(), build_child(property, Some(name))?)))
                .collect(),
            items: schema.items.as_ref().and_then(|items| build_child(items, None)).map(Box::new),
            values: schema.get_map_value_schema().and_then(|values| build_child(values, None)).map(Box::new),
            schema: schema.clone(),
            rules: schema.rules.iter().map(Rule::new).collect(),
            validation_type,
            evaluation_type,
            null_type: inherited.null_type,
        })
    }
}

impl SelfType {
    /// Returns the schema of the property `name` as seen by a rule on this type.
    fn get_property_schema(&self, name: &str) -> Option<Arc<Schema>> {
        if self.schema.schema_type != SchemaType::Object || self.schema.int_or_string {
            return None;
        }
        crdmatrix_cel::get_property_schema(&self.schema, self.is_resource_root, name).cloned()
    }
}
