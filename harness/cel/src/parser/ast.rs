//! The abstract syntax tree, stored in one vector.

use std::ops::{Index, IndexMut};

use crdmatrix_core::Str;
use ecow::EcoVec;

/// The index of a node in its [`Ast`].
pub type ExprId = usize;

#[derive(Debug, Clone, Default)]
pub struct Ast {
    nodes: Vec<Node>,
    pub root: ExprId,
}

#[derive(Debug, Clone)]
pub struct Node {
    pub expr: Expr,
    /// The byte offset reported in errors: that of the operator, dot or opening bracket.
    pub offset: Option<usize>,
    /// The node that a macro copied this one from.
    pub original: Option<ExprId>,
    /// The nesting depth of this subtree, counting only the constructs that cel-go limits.
    pub nesting_depth: usize,
}

#[derive(Debug, Clone)]
pub enum Expr {
    /// The placeholder for an expression with a syntax error.
    Invalid,
    Literal(Literal),
    Ident(Str),
    Select {
        operand: ExprId,
        field: Str,
    },
    /// `operand.?field`
    OptionalSelect {
        operand: ExprId,
        field: Str,
    },
    /// `has(operand.field)`
    Has {
        operand: ExprId,
        field: Str,
    },
    /// A function or operator; a method's receiver is its first argument.
    Call {
        function: Str,
        is_method: bool,
        args: Vec<ExprId>,
    },
    List(Vec<Item>),
    Map(Vec<Entry>),
    /// `Name{field: value}`
    Message {
        name: Str,
        fields: Vec<(Str, usize, Item)>,
    },
    Comprehension(Box<Comprehension>),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Str),
    Bytes(EcoVec<u8>),
}

/// A value in a list, map or message literal; `is_optional` is set by a `?` prefix.
#[derive(Debug, Clone, Copy)]
pub struct Item {
    pub value: ExprId,
    pub is_optional: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Entry {
    pub key: ExprId,
    pub item: Item,
}

/// The loop that every macro except `has` expands to.
#[derive(Debug, Clone)]
pub struct Comprehension {
    pub iter_range: ExprId,
    /// One or two iteration variables; empty if the comprehension only binds `accu_var` for `result`.
    pub iter_vars: Vec<Str>,
    pub accu_var: Str,
    pub accu_init: ExprId,
    pub loop_condition: ExprId,
    pub loop_step: ExprId,
    pub result: ExprId,
}

impl Ast {
    pub fn add_node(&mut self, offset: Option<usize>, expr: Expr) -> ExprId {
        let mut nesting_depth = 0;
        expr.for_each_child(|child| nesting_depth = nesting_depth.max(self[child].nesting_depth));
        self.nodes.push(Node { expr, offset, original: None, nesting_depth });
        self.nodes.len() - 1
    }

    /// Copies the subtree at `id`, and returns the ID of the copy.
    pub fn copy_subtree(&mut self, id: ExprId) -> ExprId {
        let mut node = Node { original: Some(id), ..self[id].clone() };
        let mut copy_child = |child: &mut ExprId| *child = self.copy_subtree(*child);
        match &mut node.expr {
            Expr::Invalid | Expr::Literal(_) | Expr::Ident(_) => {}
            Expr::Select { operand, .. } | Expr::OptionalSelect { operand, .. } | Expr::Has { operand, .. } => {
                copy_child(operand);
            }
            Expr::Call { args, .. } => args.iter_mut().for_each(copy_child),
            Expr::List(items) => items.iter_mut().for_each(|item| copy_child(&mut item.value)),
            Expr::Map(entries) => {
                entries.iter_mut().flat_map(|entry| [&mut entry.key, &mut entry.item.value]).for_each(copy_child)
            }
            Expr::Message { fields, .. } => fields.iter_mut().for_each(|field| copy_child(&mut field.2.value)),
            Expr::Comprehension(comprehension) => {
                [
                    &mut comprehension.iter_range,
                    &mut comprehension.accu_init,
                    &mut comprehension.loop_condition,
                    &mut comprehension.loop_step,
                    &mut comprehension.result,
                ]
                .into_iter()
                .for_each(copy_child);
            }
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn get_literal(&self, id: ExprId) -> Option<&Literal> {
        if let Expr::Literal(literal) = &self[id].expr { Some(literal) } else { None }
    }

    pub fn get_ident(&self, id: ExprId) -> Option<&Str> {
        if let Expr::Ident(name) = &self[id].expr { Some(name) } else { None }
    }
}

impl Expr {
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        match self {
            Expr::Invalid | Expr::Literal(_) | Expr::Ident(_) => {}
            Expr::Select { operand, .. } | Expr::OptionalSelect { operand, .. } | Expr::Has { operand, .. } => {
                visit(*operand);
            }
            Expr::Call { args, .. } => args.iter().copied().for_each(visit),
            Expr::List(items) => items.iter().map(|item| item.value).for_each(visit),
            Expr::Map(entries) => entries.iter().flat_map(|entry| [entry.key, entry.item.value]).for_each(visit),
            Expr::Message { fields, .. } => fields.iter().map(|field| field.2.value).for_each(visit),
            Expr::Comprehension(comprehension) => {
                [
                    comprehension.iter_range,
                    comprehension.accu_init,
                    comprehension.loop_condition,
                    comprehension.loop_step,
                    comprehension.result,
                ]
                .into_iter()
                .for_each(visit);
            }
        }
    }
}

impl Index<ExprId> for Ast {
    type Output = Node;

    fn index(&self, id: ExprId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<ExprId> for Ast {
    fn index_mut(&mut self, id: ExprId) -> &mut Node {
        &mut self.nodes[id]
    }
}
