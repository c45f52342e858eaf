//! The Go types of the variables that newer servers pass to CEL by reflection.

use crdmatrix_cel::ReflectedType;
use crdmatrix_core::GroupVersionKind;

use crate::builtin::ServedKind;
use crate::go_type::GoType;

impl ReflectedType for GoType {
    fn format_struct_name(&self) -> Option<String> {
        if let GoType::Struct(go_struct) = self { Some(go_struct.format_name()) } else { None }
    }

    fn get_child_type(&self, name: &str) -> Option<&'static dyn ReflectedType> {
        let child = self.get_element_type().or_else(|| Some(self.find_field(name)?.go_type))?;
        // The other types are scalars, or have their own conversion to JSON.
        (matches!(child, GoType::Struct(_)) || child.get_element_type().is_some()).then_some(child)
    }
}

/// Returns the type of `kind`, or `None` if it is not built in.
pub(super) fn find_kind_type(kind: GroupVersionKind) -> Option<&'static dyn ReflectedType> {
    Some(ServedKind::find_newest(kind)?.get_type())
}

/// The type of `request` or of one of its parts, which the recorded type data does not have.
#[derive(Debug)]
pub(super) enum RequestType {
    Request,
    Kind,
    Resource,
    UserInfo,
    /// A slice of strings, or a map of them.
    Collection,
}

impl ReflectedType for RequestType {
    fn format_struct_name(&self) -> Option<String> {
        let name = match self {
            Self::Request => "AdmissionRequest",
            Self::Kind => "GroupVersionKind",
            Self::Resource => "GroupVersionResource",
            Self::UserInfo => "UserInfo",
            Self::Collection => return None,
        };
        Some(format!("v1.{name}"))
    }

    fn get_child_type(&self, name: &str) -> Option<&'static dyn ReflectedType> {
        Some(match (self, name) {
            (Self::Request, "kind" | "requestKind") => &Self::Kind,
            (Self::Request, "resource" | "requestResource") => &Self::Resource,
            (Self::Request, "userInfo") => &Self::UserInfo,
            (Self::UserInfo | Self::Collection, _) => &Self::Collection,
            _ => return None,
        })
    }
}
