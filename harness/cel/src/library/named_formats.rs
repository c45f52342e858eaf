//! The `format` library: Kubernetes' validators for names and other strings.

use crdmatrix_core::go::url::Url;
use crdmatrix_core::kubernetes::formats::Format;
use crdmatrix_core::kubernetes::names::{self, mask_trailing_dash};

use super::type_pattern::*;
use super::{FunctionBinding, KubernetesCost, Library};
use crate::env::types::SimpleType;
use crate::value::{EvalError, NamedFormat, Val};

const FORMAT: TypePattern = TypePattern::Simple(SimpleType::Format);

/// Defines [`FORMATS`] and, for each format, a CEL function that returns it.
macro_rules! formats {
    ($($name:literal $size:literal $validate:expr;)*) => {
        static FORMATS: &[NamedFormat] = &[$(NamedFormat { name: $name, pattern_size: $size, validate: $validate }),*];
        static GETTERS: &[(&str, FunctionBinding)] = &[$((concat!("format.", $name), |_| Ok(find_format($name).unwrap_or_default()))),*];
    };
}

formats! {
    "dns1123Label" 30 names::validate_dns1123_label;
    "dns1123Subdomain" 60 names::validate_dns1123_subdomain;
    "dns1035Label" 30 names::validate_dns1035_label;
    "qualifiedName" 60 names::validate_qualified_name;
    "dns1123LabelPrefix" 30 |text, capabilities| names::validate_dns1123_label(&mask_trailing_dash(text), capabilities);
    "dns1123SubdomainPrefix" 60 |text, capabilities| names::validate_dns1123_subdomain(&mask_trailing_dash(text), capabilities);
    "dns1035LabelPrefix" 30 |text, capabilities| names::validate_dns1035_label(&mask_trailing_dash(text), capabilities);
    "labelValue" 40 names::validate_label_value;
    "uri" 1103 |text, capabilities| Url::parse_request_uri(text, capabilities).err().iter().map(ToString::to_string).collect();
    "uuid" 70 |text, capabilities| to_error_list(Format::Uuid.is_valid(text, capabilities), "does not match the UUID format");
    "byte" 84 |text, capabilities| to_error_list(Format::Byte.is_valid(text, capabilities), "invalid base64");
    "date" 71 |text, capabilities| to_error_list(Format::Date.is_valid(text, capabilities), "invalid date");
    "datetime" 71 |text, capabilities| to_error_list(Format::DateTime.is_valid(text, capabilities), "invalid datetime");
}

pub(super) fn declare_functions(library: &mut Library) {
    for &(name, binding) in GETTERS {
        library.add_function(name, &[], FORMAT, binding);
    }
    library.add_function("format.named", &[STRING], TypePattern::Optional(&FORMAT), |call| {
        Ok(Val::from_option(find_format(call.get_string(0)?)))
    });
    let validate: FunctionBinding = |call| {
        let Val::Format(format) = call.args[0] else { return Err(EvalError::no_such_overload()) };
        let errors = (format.validate)(call.get_string(1)?, call.capabilities);
        Ok(Val::from_option((!errors.is_empty()).then(|| Val::from_strings(errors))))
    };
    library
        .add_method("validate", &[FORMAT, STRING], TypePattern::Optional(&STRING_LIST), validate)
        .set_cost(KubernetesCost::Validate);
}

fn find_format<'s>(name: &str) -> Option<Val<'s>> {
    FORMATS.iter().find(|format| format.name == name).map(Val::Format)
}

fn to_error_list(is_valid: bool, message: &str) -> Vec<String> {
    if is_valid { Vec::new() } else { vec![message.into()] }
}
