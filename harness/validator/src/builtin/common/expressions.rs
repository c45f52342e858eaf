//! CEL expressions in the fields of built-in kinds.

use crdmatrix_cel::{CelType, CompileError, Env, Program, VariableDecl};

use crate::builtin::Cursor;
use crate::{ErrorKind, ErrorType, FieldError};

/// Declares an object type. Each entry of `fields` has the names of the fields of one type.
pub(crate) fn declare_struct(type_name: &str, fields: &[(&[&str], CelType)]) -> CelType {
    let fields =
        fields.iter().flat_map(|(names, cel_type)| names.iter().map(|&name| VariableDecl::new(name, cel_type.clone())));
    CelType::Object { type_name: type_name.into(), fields: Some(fields.collect()) }
}

/// Compiles `source`, or reports the error at `field`. `format_type_error` receives the actual result type.
pub(crate) fn compile_expression(
    field: Cursor,
    source: &str,
    result_types: &[CelType],
    env: Env,
    format_type_error: impl FnOnce(&str) -> String,
) -> Option<Program> {
    let error = match crdmatrix_cel::compile(source, result_types, env) {
        Ok(program) => return Some(program),
        Err(error) => error,
    };
    field.report(|path, errors| {
        let field_error = match &error {
            CompileError::Invalid(issues) => {
                FieldError::invalid(path, source, &format!("compilation failed: {issues}"))
            }
            CompileError::WrongResultType { actual } => FieldError::invalid(path, source, &format_type_error(actual)),
            CompileError::Instantiation(reason) => {
                FieldError::new(ErrorType::Internal, path, "", &format!("program instantiation failed: {reason}"))
            }
        };
        errors.add_with_kind(ErrorKind::from_compile_error(&error), field_error);
    });
    None
}
