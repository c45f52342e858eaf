//! Run-time call costs. The argument-dependent part is charged before the call, so a call over the limit never runs.

use crdmatrix_core::{Capability, CapabilityTracker};

use crate::env::Env;
use crate::library::{CostFormula, KubernetesCost, check_range_size};
use crate::value::{EvalError, Val};

pub fn compute_cost_before_call(
    formula: CostFormula,
    args: &[Val],
    capabilities: &CapabilityTracker,
) -> Result<u64, EvalError> {
    let arg_size = |index: usize| get_actual_size(&args[index]);
    let env = Env::for_stored_expressions(capabilities);
    Ok(match formula {
        CostFormula::Equals if args[0].is_library_type() => {
            env.select_by_capability(Capability::CelLibraryEqualityCost, 1, compute_comparison_cost(args, capabilities))
        }
        CostFormula::Equals | CostFormula::Compare => compute_comparison_cost(args, capabilities),
        CostFormula::ConcatenateText => CostFormula::compute_traversal(arg_size(0) + arg_size(1)),
        CostFormula::InList => arg_size(1),
        CostFormula::Affix => {
            let [receiver_cost, affix_cost] = [0, 1].map(|index| CostFormula::compute_traversal(arg_size(index)));
            env.select_by_capability(Capability::CelAffixCost, affix_cost, receiver_cost)
        }
        CostFormula::StringToBytes | CostFormula::BytesToString | CostFormula::Quote | CostFormula::Format => {
            CostFormula::compute_traversal(arg_size(0))
        }
        CostFormula::Contains => CostFormula::compute_search(arg_size(0), arg_size(1)),
        CostFormula::GlobalMatches if !capabilities.has(Capability::CelGlobalMatchesCost) => 1,
        CostFormula::Matches | CostFormula::GlobalMatches => CostFormula::compute_regex_match(arg_size(0), arg_size(1)),
        CostFormula::Sets { pass_count } => 1 + arg_size(0) * arg_size(1) * u64::from(pass_count),
        CostFormula::Slice => 0,
        CostFormula::Reverse => CostFormula::add_list_creation(arg_size(0)),
        CostFormula::Range => CostFormula::add_list_creation(match args[0] {
            Val::Int(count) if check_range_size(count, capabilities).is_ok() => count.max(0) as u64,
            _ => 1,
        }),
        CostFormula::Flatten => {
            let depth = if let Some(Val::Int(depth)) = args.get(1) { *depth as f64 } else { 1.0 };
            CostFormula::add_list_creation((arg_size(0) as f64 * depth) as u64)
        }
        CostFormula::Distinct | CostFormula::Sort { .. } => {
            return compute_pairwise_cost(&args[args.len() - 1], capabilities);
        }
        CostFormula::Kubernetes(formula) => compute_kubernetes_cost(formula, args, capabilities),
        CostFormula::Unit | CostFormula::Logic | CostFormula::Conditional | CostFormula::ConcatenateLists => 1,
        CostFormula::IndexList | CostFormula::IndexMap | CostFormula::Dyn => 1,
    })
}

pub fn compute_cost_after_call(formula: CostFormula, result: &Val) -> u64 {
    match formula {
        CostFormula::Slice => CostFormula::add_list_creation(get_actual_size(result)),
        CostFormula::Kubernetes(KubernetesCost::Join) => CostFormula::compute_double_traversal(get_actual_size(result)),
        _ => 0,
    }
}

fn compute_kubernetes_cost(formula: KubernetesCost, args: &[Val], capabilities: &CapabilityTracker) -> u64 {
    let arg_size = |index: usize| get_actual_size(&args[index]);
    match formula {
        KubernetesCost::Scan | KubernetesCost::Includes => compute_traversal_cost(&args[0], capabilities),
        KubernetesCost::Transform | KubernetesCost::Parse | KubernetesCost::ParseUrl => {
            CostFormula::compute_traversal(arg_size(0))
        }
        KubernetesCost::ParseQuantity => Env::for_stored_expressions(capabilities).select_by_capability(
            Capability::CelQuantityCost,
            CostFormula::compute_traversal(arg_size(0)),
            1,
        ),
        KubernetesCost::Replace | KubernetesCost::Split | KubernetesCost::ParseAndFormat => {
            CostFormula::compute_double_traversal(arg_size(0))
        }
        KubernetesCost::Join => 0,
        KubernetesCost::Find => CostFormula::compute_regex_match(arg_size(0), arg_size(1)),
        KubernetesCost::ContainsIp { .. } | KubernetesCost::ContainsCidr { .. } => {
            formula.compute_containment(arg_size(0), arg_size(1))
        }
        KubernetesCost::Validate => {
            if let Val::Format(format) = args[0] {
                CostFormula::compute_regex_match(arg_size(1), format.pattern_size)
            } else {
                1
            }
        }
        KubernetesCost::Authorize => KubernetesCost::AUTHORIZATION_CHECK_COST,
        KubernetesCost::Selector => KubernetesCost::compute_selector(arg_size(1)),
    }
}

fn get_actual_size(value: &Val) -> u64 {
    match value {
        Val::Ip(address) => u64::from(address.bit_len() / 8),
        Val::Cidr(network) => network.bits().div_ceil(8).into(),
        _ => value.size().unwrap_or(1) as u64,
    }
}

fn compute_comparison_cost(args: &[Val], capabilities: &CapabilityTracker) -> u64 {
    fn unwrap_optional<'v, 's>(value: &'v Val<'s>) -> &'v Val<'s> {
        if let Val::Optional(Some(inner)) = value { unwrap_optional(inner) } else { value }
    }
    let compute_min_size_cost = |left: &Val, right: &Val| match (left, right) {
        // Counts only up to the length of the shorter string.
        (Val::String(left), Val::String(right)) if left.len().max(right.len()) > 64 => {
            CostFormula::compute_traversal(left.chars().zip(right.chars()).count() as u64)
        }
        _ => CostFormula::compute_traversal(get_actual_size(left).min(get_actual_size(right))),
    };
    let wrapped_cost = compute_min_size_cost(&args[0], &args[1]);
    if !args.iter().any(|arg| matches!(arg, Val::Optional(Some(_)))) {
        return wrapped_cost;
    }
    Env::for_stored_expressions(capabilities).select_by_capability(
        Capability::CelTrackedSizes,
        compute_min_size_cost(unwrap_optional(&args[0]), unwrap_optional(&args[1])),
        wrapped_cost,
    )
}

fn compute_pairwise_cost(list: &Val, capabilities: &CapabilityTracker) -> Result<u64, EvalError> {
    let Val::List(list) = list else {
        return Err(EvalError::panic(format_args!(
            "interface conversion: {} is not traits.Lister: missing method Add",
            list.go_type()
        )));
    };
    let is_text = matches!(list.get(0, capabilities), Some(Val::String(_) | Val::Bytes(_)));
    Ok(CostFormula::add_list_creation(
        ((list.len() as f64).powi(2) * CostFormula::get_comparison_factor(is_text)) as u64,
    ))
}

fn compute_traversal_cost(value: &Val, capabilities: &CapabilityTracker) -> u64 {
    let bytes_cost = |length: usize| (length as f64 * CostFormula::STRING_TRAVERSAL_COST_FACTOR) as u64;
    match value {
        Val::String(text) => bytes_cost(text.len()),
        Val::Bytes(data) => bytes_cost(data.len()),
        Val::List(list) => list.iter(capabilities).map(|item| compute_traversal_cost(&item, capabilities)).sum(),
        Val::Map(map) => map
            .iter(capabilities)
            .map(|(key, value)| {
                compute_traversal_cost(&key, capabilities) + compute_traversal_cost(&value, capabilities)
            })
            .sum(),
        _ => 1,
    }
}
