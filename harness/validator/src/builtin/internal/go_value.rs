//! A value with its internal Go type, as `reflect.Value` sees it.

use std::sync::LazyLock;

use crdmatrix_core::go::strconv;
use crdmatrix_core::kubernetes::quantity::Quantity;
use crdmatrix_core::{CapabilityTracker, Str, Value};

use super::type_table::{Declaration, StructField, find_declaration};

pub(super) const QUANTITY: &str = "resource.Quantity";
pub(super) const INT_OR_STRING: &str = "intstr.IntOrString";
pub(super) const TIME: &str = "v1.Time";

#[derive(Debug)]
pub(super) struct GoValue {
    pub(super) type_name: &'static str,
    pub(super) data: Data,
    /// The part of the manifest that the value was converted from.
    pub(super) source: Value,
}

#[derive(Debug)]
pub(super) enum Data {
    Nil,
    /// A boolean or an integer.
    Literal(String),
    String(Str),
    Pointer(Box<GoValue>),
    Slice(Vec<GoValue>),
    Map(Vec<(Str, GoValue)>),
    Struct(Vec<(&'static StructField, GoValue)>),
}

type Fields<const N: usize> = LazyLock<[StructField; N]>;

fn declare_fields<const N: usize>(fields: [(&'static str, &'static str); N]) -> [StructField; N] {
    fields.map(|(name, type_name)| StructField::new(name, type_name))
}

static QUANTITY_FIELDS: Fields<4> = LazyLock::new(|| {
    let (amount, decimal) = ("resource.int64Amount", "resource.infDecAmount");
    declare_fields([("i", amount), ("d", decimal), ("s", "string"), ("Format", "string")])
});
static AMOUNT_FIELDS: Fields<2> = LazyLock::new(|| declare_fields([("value", "int64"), ("scale", "int32")]));
static DECIMAL_FIELDS: Fields<1> = LazyLock::new(|| declare_fields([("Dec", "*inf.Dec")]));
static INT_OR_STRING_FIELDS: Fields<3> =
    LazyLock::new(|| declare_fields([("Type", "int64"), ("IntVal", "int32"), ("StrVal", "string")]));

impl GoValue {
    /// Converts the manifest's `source` to the type `type_name`. An absent value becomes the type's zero value.
    pub(super) fn new(type_name: &'static str, source: &Value, capabilities: &CapabilityTracker) -> Self {
        Self::convert(type_name, source, &Value::Null, capabilities)
    }

    fn convert(type_name: &'static str, source: &Value, parent: &Value, capabilities: &CapabilityTracker) -> Self {
        let convert_child = |child_type, child| Self::convert(child_type, child, source, capabilities);
        let build_struct = |fields: &'static [StructField], values: &[Value]| {
            let converted = fields.iter().zip(values);
            Data::Struct(
                converted.map(|(field, value)| (field, Self::new(field.type_name, value, capabilities))).collect(),
            )
        };
        let data = if source.is_null() && type_name.starts_with(['*', '[']) {
            Data::Nil
        } else if let Some(target_type) = type_name.strip_prefix('*') {
            Data::Pointer(Box::new(Self::convert(target_type, source, parent, capabilities)))
        } else if let Some(item_type) = type_name.strip_prefix("[]") {
            Data::Slice(source.items().iter().map(|item| convert_child(item_type, item)).collect())
        } else if let Some((_, entry_type)) = type_name.split_once(']') {
            let entries = source.entries().iter().map(|(key, entry)| (key.clone(), convert_child(entry_type, entry)));
            if source.is_null() { Data::Nil } else { Data::Map(entries.collect()) }
        } else {
            match (type_name, find_declaration(type_name)) {
                (_, Some(Declaration::Named(underlying_type))) => convert_child(underlying_type, source).data,
                (_, Some(Declaration::Struct(fields))) => {
                    let fields = fields.iter().filter(|field| field.is_present(capabilities));
                    let convert_field = |field: &StructField| match field.source.strip_prefix("../") {
                        Some(name) => convert_child(field.type_name, parent.get_field(name)),
                        None if field.source == "." => convert_child(field.type_name, source),
                        None => convert_child(field.type_name, source.get_field(field.source)),
                    };
                    Data::Struct(fields.map(|field| (field, convert_field(field))).collect())
                }
                ("bool", _) => Data::Literal(source.as_bool().unwrap_or(false).to_string()),
                ("int32" | "int64", _) => Data::Literal(source.as_int().unwrap_or(0).to_string()),
                (QUANTITY, _) => build_struct(&*QUANTITY_FIELDS, &list_quantity_fields(source)),
                ("resource.int64Amount", _) => build_struct(&*AMOUNT_FIELDS, source.items()),
                ("resource.infDecAmount", _) => build_struct(&*DECIMAL_FIELDS, &[Value::Null]),
                (INT_OR_STRING, _) => {
                    let discriminant = i64::from(source.as_str().is_some()).into();
                    build_struct(&*INT_OR_STRING_FIELDS, &[discriminant, source.clone(), source.clone()])
                }
                _ => Data::String(source.as_str().unwrap_or("").into()),
            }
        };
        Self { type_name, data, source: source.clone() }
    }

    pub(super) fn is_zero(&self) -> bool {
        match &self.data {
            Data::Nil => true,
            Data::Literal(text) => text == "0" || text == "false",
            Data::String(text) => text.is_empty(),
            Data::Pointer(_) | Data::Slice(_) | Data::Map(_) => false,
            Data::Struct(fields) => fields.iter().all(|(_, value)| value.is_zero()),
        }
    }

    /// Returns the numeric value of a `resource.Quantity`.
    pub(super) fn to_quantity(&self) -> Option<Quantity> {
        Quantity::parse(&get_quantity_text(&self.source)).ok()
    }

    /// `Quantity.String`.
    pub(super) fn format_quantity(&self) -> String {
        let text = get_quantity_text(&self.source);
        match self.to_quantity() {
            Some(quantity) if !quantity.preserves_source_text(&text) => quantity.to_string(),
            _ => text,
        }
    }

    /// Formats the value as the verb `%#v` does, with each pointer's address as zero.
    pub(super) fn to_go_syntax(&self) -> String {
        let type_name = self.type_name;
        let elements: Vec<_> = match &self.data {
            // `fmt` recovers from the panic of `Time.GoString` on a nil pointer.
            Data::Nil if type_name == "*v1.Time" => return "<nil>".into(),
            Data::Nil if type_name.starts_with('*') => return format!("({type_name})(nil)"),
            Data::Nil => return format!("{type_name}(nil)"),
            Data::Literal(text) => return text.clone(),
            Data::String(text) => return strconv::quote(text),
            Data::Pointer(_) => return format!("({type_name})(0x0)"),
            Data::Slice(items) => items.iter().map(Self::to_go_syntax).collect(),
            Data::Map(entries) => {
                entries.iter().map(|(key, value)| format!("{}:{}", strconv::quote(key), value.to_go_syntax())).collect()
            }
            Data::Struct(fields) => {
                fields.iter().map(|(field, value)| format!("{}:{}", field.name, value.to_go_syntax())).collect()
            }
        };
        format!("{type_name}{{{}}}", elements.join(", "))
    }
}

fn get_quantity_text(source: &Value) -> String {
    match source {
        Value::String(text) if !text.is_empty() => text.to_string(),
        Value::String(_) | Value::Null => "0".into(),
        number => crdmatrix_core::go::json::marshal(number),
    }
}

/// Returns the values of `QUANTITY_FIELDS`. An absent or empty `source` is Go's zero value, which has no format.
/// An amount that the server stores as `inf.Dec` is left zero.
fn list_quantity_fields(source: &Value) -> [Value; 4] {
    let text = get_quantity_text(source);
    let quantity = Quantity::parse(&text).ok().filter(|_| !source.is_null() && source.as_str() != Some(""));
    let (value, scale) = quantity.as_ref().and_then(Quantity::as_int64_amount).unwrap_or_default();
    let is_cached = quantity.as_ref().is_some_and(|quantity| text == "0" || quantity.preserves_source_text(&text));
    [
        Value::List([value.into(), scale.into()].into()),
        Value::Null,
        if is_cached { text.as_str().into() } else { Value::Null },
        quantity.as_ref().map_or("", Quantity::format_name).into(),
    ]
}
