//! Cost and result size estimates for function calls.

use crdmatrix_core::Capability;

use super::paths::PathSegment;
use super::size::SizeEstimate;
use super::{Estimator, saturating_sum};
use crate::env::types::{SimpleType, Type};
use crate::library::{CostFormula, KubernetesCost};
use crate::parser::{ExprId, Literal};

/// The maximum argument count of any function, including the receiver.
const MAX_ARGUMENTS: usize = 4;

#[derive(Debug, Clone, Copy, Default)]
struct Argument {
    id: ExprId,
    cost: u64,
    known_size: Option<SizeEstimate>,
}

/// The cost of a call, excluding its arguments, and the size of its result.
type CallEstimate = (u64, Option<SizeEstimate>);

impl Estimator<'_, '_> {
    pub(super) fn estimate_call(&mut self, id: ExprId, is_method: bool, arg_ids: &[ExprId]) -> u64 {
        let mut args = [Argument::default(); MAX_ARGUMENTS];
        let args = &mut args[..arg_ids.len()];
        let first_arg_index = usize::from(is_method);
        for index in (first_arg_index..arg_ids.len()).chain(0..first_arg_index) {
            args[index] = Argument {
                id: arg_ids[index],
                cost: self.estimate_expr(arg_ids[index]),
                known_size: self.compute_known_size(arg_ids[index]),
            };
        }
        let (mut max_cost, mut size) = (0, None);
        for overload in self.checked.callees[id].iter().flat_map(|callee| callee.iter_overloads()) {
            let (cost, result_size) = self.estimate_overload(id, overload.cost, args);
            let args_cost = match (overload.cost, &*args) {
                (CostFormula::Conditional, [condition, truthy, falsy]) => {
                    saturating_sum([condition.cost, truthy.cost.max(falsy.cost)])
                }
                _ => saturating_sum(args.iter().map(|arg| arg.cost)),
            };
            max_cost = max_cost.max(saturating_sum([cost, args_cost]));
            size = [size, result_size].into_iter().flatten().reduce(SizeEstimate::union);
            if let CostFormula::IndexList | CostFormula::IndexMap = overload.cost {
                size = self.get_entry_size(arg_ids[0]).map(|contents| contents.values);
                self.estimates[id].path = self.paths.append(self.estimates[arg_ids[0]].path, PathSegment::Elements);
            }
            size = size.or_else(|| self.compute_known_size(id));
        }
        self.estimates[id].size = size;
        max_cost
    }

    fn estimate_overload(&mut self, id: ExprId, formula: CostFormula, args: &[Argument]) -> CallEstimate {
        self.estimates[id].entry_size = match (formula, args) {
            (CostFormula::Dyn, [arg]) => self.get_entry_size(arg.id),
            (
                CostFormula::Conditional | CostFormula::ConcatenateText | CostFormula::ConcatenateLists,
                [.., left, right],
            ) => self.get_entry_size(left.id).zip(self.get_entry_size(right.id)).map(|(left, right)| left.union(right)),
            _ => self.estimates[id].entry_size,
        };
        let arg_size = |index: usize| self.resolve_size(args[index].id, args[index].known_size);
        let traversal_cost = |index| CostFormula::compute_traversal(arg_size(index).max);
        let cost = match formula {
            CostFormula::Unit | CostFormula::IndexList | CostFormula::IndexMap => 1,
            CostFormula::Logic => 0,
            CostFormula::Conditional => return (0, Some(arg_size(1).union(arg_size(2)))),
            CostFormula::Equals => {
                self.estimate_equality(args, CostFormula::compute_traversal(arg_size(0).max.min(arg_size(1).max)))
            }
            CostFormula::Compare => CostFormula::compute_traversal(arg_size(0).max.min(arg_size(1).max)),
            CostFormula::ConcatenateText => return estimate_string_result(arg_size(0).saturating_add(arg_size(1))),
            CostFormula::ConcatenateLists => return (1, Some(arg_size(0).saturating_add(arg_size(1)))),
            CostFormula::Dyn => return (1, args[0].known_size.filter(|_| self.is_tracking_sizes())),
            CostFormula::InList => CostFormula::multiply_by_factor(arg_size(1).max, 1.0),
            CostFormula::Affix => traversal_cost(1),
            CostFormula::Contains => CostFormula::compute_search(arg_size(0).max, arg_size(1).max),
            CostFormula::GlobalMatches if !self.env.has_capability(Capability::CelGlobalMatchesCost) => 1,
            CostFormula::Matches | CostFormula::GlobalMatches => {
                CostFormula::compute_regex_match(arg_size(0).max, arg_size(1).max)
            }
            CostFormula::StringToBytes => {
                return (traversal_cost(0), Some(SizeEstimate { max: arg_size(0).max.wrapping_mul(4), ..arg_size(0) }));
            }
            CostFormula::BytesToString => {
                return (traversal_cost(0), Some(SizeEstimate { min: arg_size(0).min / 4, ..arg_size(0) }));
            }
            CostFormula::Quote => {
                let SizeEstimate { min, max } = arg_size(0);
                return (
                    traversal_cost(0),
                    Some(SizeEstimate { min: min.wrapping_add(2), max: max.wrapping_mul(2).wrapping_add(2) }),
                );
            }
            CostFormula::Format => traversal_cost(0),
            CostFormula::Sets { pass_count: passes } => {
                let pairs =
                    self.estimate_library_arg_size(args[0]).saturating_mul(self.estimate_library_arg_size(args[1]));
                saturating_sum([CostFormula::multiply_by_factor(pairs.max, passes.into()), 1])
            }
            CostFormula::Slice
            | CostFormula::Flatten
            | CostFormula::Range
            | CostFormula::Reverse
            | CostFormula::Distinct
            | CostFormula::Sort { .. } => {
                return self.estimate_list_extension(formula, args);
            }
            CostFormula::Kubernetes(formula) => return self.estimate_kubernetes_call(formula, args),
        };
        (cost, None)
    }

    /// Returns the size of `arg` as library cost estimators see it: they query the schema and ignore scalar types.
    fn estimate_library_arg_size(&self, arg: Argument) -> SizeEstimate {
        arg.known_size.or_else(|| self.get_schema_bound(arg.id, None)).unwrap_or(SizeEstimate::UNKNOWN)
    }

    fn get_int_literal(&self, arg: Option<&Argument>) -> Option<i64> {
        if let Some(Literal::Int(value)) = self.checked.ast.get_literal(arg?.id) { Some(*value) } else { None }
    }

    fn estimate_equality(&self, args: &[Argument], size_based_cost: u64) -> u64 {
        use SimpleType::{Cidr, Format, Ip, Url};
        let type_based_cost = match [0, 1].map(|index| &self.checked.types[args[index].id]) {
            [left, right] if left != right => size_based_cost,
            [Type::Simple(Url), _] => CostFormula::compute_traversal(args[1].known_size.map_or(1, |size| size.max)),
            [Type::Simple(Format), _] => CostFormula::compute_traversal(64),
            [Type::Simple(simple), _] if simple.is_message() || matches!(simple, Ip | Cidr) => 1,
            _ => size_based_cost,
        };
        self.env.select_by_capability(Capability::CelLibraryEqualityCost, type_based_cost, size_based_cost)
    }

    fn estimate_list_extension(&self, formula: CostFormula, args: &[Argument]) -> CallEstimate {
        let get_constant_arg =
            |index, default| self.get_int_literal(args.get(index)).map_or(default, |value| value.max(0) as u64);
        let [first, last] = [0, args.len() - 1].map(|index| self.estimate_library_arg_size(args[index]));
        let (size, factor) = match formula {
            CostFormula::Slice => {
                (SizeEstimate::fixed(get_constant_arg(2, first.max).wrapping_sub(get_constant_arg(1, 0))), 1.0)
            }
            CostFormula::Range => (SizeEstimate::fixed(get_constant_arg(0, u64::MAX)), 1.0),
            CostFormula::Flatten if args.len() == 2 => (first, get_constant_arg(1, u64::MAX) as f64),
            CostFormula::Distinct => (first.saturating_mul(first), CostFormula::get_comparison_factor(false)),
            CostFormula::Sort { is_text } => (last.saturating_mul(last), CostFormula::get_comparison_factor(is_text)),
            _ => (first, 1.0),
        };
        (CostFormula::add_list_creation(CostFormula::multiply_by_factor(size.max, factor)), Some(size))
    }

    fn estimate_kubernetes_call(&self, formula: KubernetesCost, args: &[Argument]) -> CallEstimate {
        let arg_size = |index: usize| self.estimate_library_arg_size(args[index]);
        let target_size = arg_size(0);
        let item_type = self.checked.types[args[0].id].parameters().first();
        let item_size =
            || self.get_schema_bound(args[0].id, Some(PathSegment::Elements)).unwrap_or(SizeEstimate::UNKNOWN);
        let traversal_cost = CostFormula::compute_traversal(target_size.max);
        let cost = match formula {
            KubernetesCost::Scan | KubernetesCost::Includes => match item_type {
                Some(Type::Simple(SimpleType::String | SimpleType::Bytes)) => {
                    target_size.max.saturating_mul(1 + CostFormula::compute_traversal(item_size().max))
                }
                None if formula == KubernetesCost::Scan => traversal_cost,
                _ => target_size.max,
            },
            KubernetesCost::Transform => return estimate_string_result(target_size),
            KubernetesCost::ParseUrl if self.env.has_capability(Capability::CelLibraryEqualityCost) => {
                return estimate_string_result(target_size);
            }
            KubernetesCost::Replace => {
                return (
                    CostFormula::compute_double_traversal(target_size.max),
                    Some(estimate_replace_size(target_size, arg_size(1), arg_size(2))),
                );
            }
            KubernetesCost::Split => {
                let max_items = self.get_int_literal(args.get(2)).map_or(target_size.max, |limit| limit as u64);
                return (
                    CostFormula::compute_double_traversal(target_size.max),
                    Some(SizeEstimate::with_max(max_items)),
                );
            }
            KubernetesCost::Join => {
                let items_size = item_type.map_or(SizeEstimate::fixed(0), |_| target_size.saturating_mul(item_size()));
                let separator_count =
                    SizeEstimate { min: target_size.min.saturating_sub(1), max: target_size.max.saturating_sub(1) };
                return estimate_string_result(if args.len() > 1 {
                    items_size.saturating_add(separator_count.saturating_mul(arg_size(1)))
                } else {
                    items_size
                });
            }
            KubernetesCost::Find => {
                return (
                    CostFormula::compute_regex_match(target_size.max, arg_size(1).max),
                    Some(SizeEstimate::with_max(target_size.max)),
                );
            }
            KubernetesCost::Parse | KubernetesCost::ParseUrl => traversal_cost,
            KubernetesCost::ParseQuantity => {
                self.env.select_by_capability(Capability::CelQuantityCost, traversal_cost, 1)
            }
            KubernetesCost::ParseAndFormat => CostFormula::compute_double_traversal(target_size.max),
            KubernetesCost::ContainsIp { .. } | KubernetesCost::ContainsCidr { .. } => {
                formula.compute_containment(16, arg_size(1).max)
            }
            KubernetesCost::Validate => {
                CostFormula::multiply_by_factor(CostFormula::compute_traversal(arg_size(1).max), 32.0)
            }
            KubernetesCost::Authorize => KubernetesCost::AUTHORIZATION_CHECK_COST,
            KubernetesCost::Selector => KubernetesCost::compute_selector(arg_size(1).max),
        };
        (cost, None)
    }
}

/// Returns the estimate for a call that produces a string of `size`.
fn estimate_string_result(size: SizeEstimate) -> CallEstimate {
    (CostFormula::compute_traversal(size.max), Some(size))
}

fn estimate_replace_size(text: SizeEstimate, old: SizeEstimate, new: SizeEstimate) -> SizeEstimate {
    let compute_bound = |text: u64, old: u64, new: u64, is_unchanged: bool| match old {
        0 => text.saturating_add(1).saturating_mul(new).saturating_add(text),
        _ if is_unchanged => text,
        _ => ((text as f64 / old as f64).ceil() as u64).saturating_mul(new),
    };
    SizeEstimate {
        min: compute_bound(text.min, old.max, new.min, old.max <= new.min),
        max: compute_bound(text.max, old.min, new.max, new.max <= old.min),
    }
}
