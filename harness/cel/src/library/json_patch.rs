//! The JSON patch library, which is available where the patch types are declared.

use super::type_pattern::STRING;
use super::{KubernetesCost, Library};

pub(super) fn declare_functions(library: &mut Library) {
    library
        .add_function("jsonpatch.escapeKey", &[STRING], STRING, |call| {
            Ok(call.get_string(0)?.replace('~', "~0").replace('/', "~1").into())
        })
        .set_cost(KubernetesCost::Transform);
}
