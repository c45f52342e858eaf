//! The nodes of a plan.

use crdmatrix_core::Str;
use crdmatrix_core::go::regexp::Regexp;

use crate::library::{Callee, CostFormula};
use crate::messages::WellKnownType;
use crate::value::{List, Val};

#[derive(Debug)]
pub struct Plan {
    pub(super) root: Interpretable,
    /// The number of variables, both declared and local. The declared variables have the first slots.
    pub(super) variable_count: usize,
}

/// The index of a variable in the [`Interpreter`].
pub(super) type Slot = usize;

#[derive(Debug)]
pub(super) enum Interpretable {
    Constant(Val<'static>),
    Attribute(Box<Attribute>),
    PresenceTest(Box<Attribute>),
    /// `||` or `&&`. An operand equal to `short_circuit_value` determines the result, even if the other is an error.
    Logical {
        short_circuit_value: bool,
        operands: Box<[Interpretable; 2]>,
    },
    /// `@not_strictly_false`, the loop condition of `all` and `exists`.
    NotStrictlyFalse(Box<Interpretable>),
    /// `in` on a constant list of scalars, which costs 0.
    SetMembership(Box<Interpretable>, List<'static>),
    /// `or`, or `orValue` if `should_unwrap` is set.
    OptionalOr {
        should_unwrap: bool,
        operands: Box<[Interpretable; 2]>,
    },
    Call(Box<Invocation>),
    List(Vec<Element>),
    Map(Vec<(Interpretable, Element)>),
    /// Holds the type name as it appears in error messages. A type that is not well known is a declared one.
    Message(Option<WellKnownType>, Str, Vec<(Str, Element)>),
    Fold(Box<Fold>),
    /// Binds the value of the first node to the slot, and evaluates the second.
    Bind(Slot, Box<[Interpretable; 2]>),
}

/// A root value and the field and index qualifiers applied to it.
#[derive(Debug)]
pub(super) struct Attribute {
    pub(super) root: AttributeRoot,
    pub(super) qualifiers: Vec<Qualifier>,
    /// Whether every qualifier is a non-optional field whose name contains no escape sequence.
    pub(super) has_only_plain_fields: bool,
}

#[derive(Debug)]
pub(super) enum AttributeRoot {
    Variable(Slot),
    /// A name that is declared in the checker but undefined at run time.
    Unbound(Str),
    Relative(Interpretable),
    /// `condition ? first : second`
    Conditional(Interpretable, Box<[Attribute; 2]>),
}

#[derive(Debug)]
pub(super) struct Qualifier {
    pub(super) key: QualifierKey,
    pub(super) access: AccessMode,
}

#[derive(Debug)]
pub(super) enum QualifierKey {
    Constant(Val<'static>),
    Computed(Box<Attribute>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum AccessMode {
    Required,
    Optional,
    /// The last field of `has()`.
    PresenceTest,
}

#[derive(Debug)]
pub(super) struct Invocation {
    pub(super) callee: Callee,
    pub(super) cost: CostFormula,
    pub(super) args: Vec<Interpretable>,
    pub(super) pattern: Option<Regexp>,
    /// Whether an argument error skips the evaluation of the remaining arguments.
    pub(super) stops_on_error: bool,
    /// The slot of the accumulator, if it is the first argument and the result replaces it, so it can grow in place.
    pub(super) accumulator_slot: Option<Slot>,
}

#[derive(Debug)]
pub(super) struct Element {
    pub(super) value: Interpretable,
    pub(super) is_optional: bool,
}

#[derive(Debug)]
pub(super) struct Fold {
    /// The one or two iteration variables use the following slots.
    pub(super) accumulator: Slot,
    pub(super) has_two_variables: bool,
    pub(super) range: Interpretable,
    pub(super) initial: Interpretable,
    pub(super) condition: Interpretable,
    pub(super) step: Interpretable,
    pub(super) result: Interpretable,
}
