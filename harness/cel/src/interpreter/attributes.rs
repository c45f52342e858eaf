//! Attribute resolution: chains of field and index qualifiers, which may be optional.

use crdmatrix_core::schema::SchemaType;
use crdmatrix_core::{Capability, CapabilityTracker, Value};

use super::{AccessMode, Attribute, AttributeRoot, Interpreter, Qualifier, QualifierKey};
use crate::value::{EvalError, List, Map, Opaque, Val, fail};

/// The intermediate result of applying an attribute's qualifiers.
enum Resolution<'s> {
    Required(Val<'s>),
    /// An optional value or a `?` qualifier was encountered, so the result is optional.
    Optional(Val<'s>),
    Absent,
}

/// Errors unless `key` is a scalar that can be a map key or list index.
pub(super) fn check_key(key: Val) -> Result<Val, EvalError> {
    match key.into_result()? {
        key @ (Val::String(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_) | Val::Bool(_)) => Ok(key),
        key => fail!("invalid qualifier type: {}", key.go_type()),
    }
}

impl Attribute {
    /// Returns the cost excluding qualifiers. It is not charged for a branch or an index of another attribute.
    pub(super) fn get_base_cost(&self) -> u64 {
        (!matches!(self.root, AttributeRoot::Conditional(..))).into()
    }
}

impl<'p, 's> Interpreter<'p, 's> {
    pub(super) fn resolve_attribute(&mut self, attribute: &'p Attribute) -> Val<'s> {
        if let Some(value) = self.try_resolve_fast(attribute) {
            self.add_cost(attribute.qualifiers.len() as u64);
            return value;
        }
        match self.apply_qualifiers(attribute) {
            Ok(Resolution::Required(value)) => value,
            Ok(Resolution::Optional(value)) => Val::from_option(Some(value)),
            Ok(Resolution::Absent) => Val::Optional(None),
            Err(error) => error.into(),
        }
    }

    /// Fast path for the common case of plain field selections on a resource, which avoids intermediate values.
    /// Returns `None` if the general path is needed.
    fn try_resolve_fast(&self, attribute: &Attribute) -> Option<Val<'s>> {
        let (AttributeRoot::Variable(slot), true) = (&attribute.root, attribute.has_only_plain_fields) else {
            return None;
        };
        let (mut map, mut decl_type) = match self.get_evaluated_variable(*slot)? {
            Val::Map(Map::Json(map, Some(decl_type))) => (map, *decl_type),
            Val::Optional(_) => return None,
            value => return attribute.qualifiers.is_empty().then(|| value.clone()),
        };
        for (index, qualifier) in attribute.qualifiers.iter().enumerate() {
            let (QualifierKey::Constant(Val::String(name)), is_presence_test) =
                (&qualifier.key, qualifier.access == AccessMode::PresenceTest)
            else {
                return None;
            };
            let Some(value) = map.get(name) else { return is_presence_test.then_some(Val::Bool(false)) };
            decl_type = decl_type.get_entry(name).filter(|_| !value.is_null())?;
            match value {
                Value::Map(inner)
                    if decl_type.schema.schema_type == SchemaType::Object && !decl_type.schema.int_or_string =>
                {
                    if is_presence_test {
                        return Some(Val::Bool(true));
                    }
                    map = inner;
                }
                _ if index + 1 < attribute.qualifiers.len() => return None,
                _ => {
                    let value = Val::from_json(value, Some(decl_type), self.capabilities);
                    return Some(if is_presence_test && !matches!(value, Val::Error(_)) {
                        Val::Bool(true)
                    } else {
                        value
                    });
                }
            }
        }
        Some(Val::Map(Map::Json(map.clone(), Some(decl_type))))
    }

    fn apply_qualifiers(&mut self, attribute: &'p Attribute) -> Result<Resolution<'s>, EvalError> {
        let capabilities = self.capabilities;
        let to_resolution = |value: Val<'s>| match value {
            Val::Error(error) => Err(error),
            Val::Optional(None) => Ok(Resolution::Absent),
            Val::Optional(Some(value)) if capabilities.has(Capability::CelOptionalContents) => {
                Ok(Resolution::Optional(Val::clone(&value)))
            }
            Val::Optional(Some(value)) => Ok(Resolution::Optional(value.round_trip_native())),
            value => Ok(Resolution::Required(value)),
        };
        let mut resolution = match &attribute.root {
            AttributeRoot::Variable(slot) => to_resolution(self.resolve_variable(*slot))?,
            AttributeRoot::Unbound(name) => return Err(EvalError::no_such_attribute(name)),
            AttributeRoot::Relative(operand) => to_resolution(self.evaluate_node(operand))?,
            AttributeRoot::Conditional(condition, branches) => match self.evaluate_node(condition) {
                Val::Bool(is_true) => self.apply_qualifiers(&branches[usize::from(!is_true)])?,
                other => return Err(other.to_overload_error()),
            },
        };
        for qualifier in &attribute.qualifiers {
            resolution = match resolution {
                Resolution::Absent => break,
                Resolution::Required(value) if qualifier.access != AccessMode::Optional => {
                    let element = self.apply_qualifier(&value, qualifier, qualifier.access == AccessMode::PresenceTest);
                    self.add_cost(1);
                    Resolution::Required(match qualifier.access {
                        AccessMode::PresenceTest => element?.is_some().into(),
                        _ => element?.unwrap_or_default(),
                    })
                }
                Resolution::Required(value) | Resolution::Optional(value) => {
                    let element = self.apply_qualifier(&value, qualifier, true)?;
                    self.add_cost(element.is_some().into());
                    element.map_or(Resolution::Absent, Resolution::Optional)
                }
            };
        }
        Ok(resolution)
    }

    fn apply_qualifier(
        &mut self,
        value: &Val<'s>,
        qualifier: &'p Qualifier,
        allow_missing: bool,
    ) -> Result<Option<Val<'s>>, EvalError> {
        let key = match &qualifier.key {
            QualifierKey::Constant(key) => key,
            QualifierKey::Computed(key) => &check_key(self.resolve_attribute(key))?,
        };
        if let (Val::Opaque(Opaque::LazyObject), Val::String(name)) = (value, key)
            && let Some(field) = (self.options.resolve_lazy_field)(name)
        {
            return Ok(Some(field?.0));
        }
        lookup_element(value, key, allow_missing, self.capabilities)
    }
}

fn lookup_element<'s>(
    value: &Val<'s>,
    key: &Val,
    allow_missing: bool,
    capabilities: &CapabilityTracker,
) -> Result<Option<Val<'s>>, EvalError> {
    let element = match value {
        Val::Error(error) => return Err(error.clone()),
        Val::Map(map) => map.get(key, capabilities).map(Val::into_result).transpose()?,
        Val::Opaque(Opaque::Object(object)) => object.fields.get(key, capabilities),
        Val::List(list) => {
            let index = match (key.as_integer().map(i64::try_from), key) {
                (Some(Ok(index)), _) => index,
                (_, Val::Double(_) | Val::Uint(_)) => fail!("unsupported index value {key} in list"),
                _ => fail!("unsupported index type '{}' in list", key.type_name(capabilities)),
            };
            match usize::try_from(index).ok().and_then(|index| list.get(index, capabilities)) {
                None if !allow_missing => fail!("index out of bounds: {key}"),
                Some(_) if list.schema().is_some() && !matches!(key, Val::Int(_)) => {
                    Some(EvalError::new(format_args!("unsupported index: {key}")).into())
                }
                Some(_) if matches!(list, List::Reflected(_)) && !matches!(key, Val::Int(_)) => {
                    Some(EvalError::new(format_args!("unsupported index type: {}", key.go_type())).into())
                }
                element => element,
            }
        }
        _ => None,
    };
    if element.is_none() && !allow_missing { Err(EvalError::no_such_key(key)) } else { Ok(element) }
}
