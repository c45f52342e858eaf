//! Cost formulas for function calls. The static estimator and the run-time cost tracker apply them differently.

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum CostFormula {
    Unit,

    // cel-go selects a formula by overload, so a call that matches several overloads costs 1 at run time.
    Logic,
    Conditional,
    Equals,
    /// `!=`, and the ordering operators on strings and bytes.
    Compare,
    ConcatenateText,
    ConcatenateLists,
    IndexList,
    IndexMap,
    Dyn,
    InList,
    /// `startsWith` and `endsWith`.
    Affix,
    Contains,
    Matches,
    /// `matches` called as a function.
    GlobalMatches,
    StringToBytes,
    BytesToString,
    Quote,
    Format,
    Sets {
        pass_count: u8,
    },
    Slice,
    Flatten,
    Range,
    Reverse,
    Distinct,
    Sort {
        is_text: bool,
    },

    // Kubernetes selects a formula by function name.
    Kubernetes(KubernetesCost),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum KubernetesCost {
    /// One pass over a list or a string.
    Scan,
    /// Like `Scan`, but the estimate assumes that a receiver of unknown type is a list.
    Includes,
    /// Produces a string no longer than its input.
    Transform,
    Replace,
    Split,
    Join,
    Find,
    Parse,
    ParseUrl,
    ParseQuantity,
    ParseAndFormat,
    ContainsIp {
        parses_argument: bool,
    },
    ContainsCidr {
        parses_argument: bool,
    },
    Validate,
    Authorize,
    Selector,
}

impl CostFormula {
    pub const LIST_CREATE_BASE_COST: u64 = 10;
    pub const MAP_CREATE_BASE_COST: u64 = 30;
    pub const STRUCT_CREATE_BASE_COST: u64 = 40;
    /// The cost per character of a string.
    pub const STRING_TRAVERSAL_COST_FACTOR: f64 = 0.1;

    pub fn multiply_by_factor(size: u64, factor: f64) -> u64 {
        (size as f64 * factor).ceil() as u64
    }

    pub fn compute_traversal(size: u64) -> u64 {
        CostFormula::multiply_by_factor(size, CostFormula::STRING_TRAVERSAL_COST_FACTOR)
    }

    pub fn compute_double_traversal(size: u64) -> u64 {
        CostFormula::multiply_by_factor(size, 2.0 * CostFormula::STRING_TRAVERSAL_COST_FACTOR)
    }

    pub fn compute_search(text_size: u64, substring_size: u64) -> u64 {
        CostFormula::compute_traversal(text_size).saturating_mul(CostFormula::compute_traversal(substring_size))
    }

    pub fn compute_regex_match(text_size: u64, pattern_size: u64) -> u64 {
        CostFormula::compute_traversal(text_size.saturating_add(1))
            .saturating_mul(CostFormula::multiply_by_factor(pattern_size, 0.25))
    }

    /// Returns the cost per pair of items that a sort may compare.
    pub fn get_comparison_factor(is_text: bool) -> f64 {
        if is_text { 2.0 + CostFormula::STRING_TRAVERSAL_COST_FACTOR } else { 2.0 }
    }

    /// Returns the cost of a call that creates a list: `base_cost` plus the call and the allocation.
    pub fn add_list_creation(base_cost: u64) -> u64 {
        base_cost.saturating_add(1 + CostFormula::LIST_CREATE_BASE_COST)
    }
}

impl KubernetesCost {
    pub const AUTHORIZATION_CHECK_COST: u64 = 350_000;

    /// Returns the cost of `containsIP` or `containsCIDR`. `network_size` is in bytes.
    pub fn compute_containment(self, network_size: u64, argument_size: u64) -> u64 {
        let (parses_argument, masking_cost) = match self {
            KubernetesCost::ContainsCidr { parses_argument } => {
                (parses_argument, CostFormula::compute_traversal(network_size) + 1)
            }
            _ => (self == KubernetesCost::ContainsIp { parses_argument: true }, 0),
        };
        CostFormula::compute_double_traversal(network_size)
            + masking_cost
            + if parses_argument { CostFormula::compute_traversal(argument_size) } else { 0 }
    }

    pub fn compute_selector(length: u64) -> u64 {
        (CostFormula::LIST_CREATE_BASE_COST + CostFormula::compute_traversal(length))
            .saturating_add(CostFormula::multiply_by_factor(CostFormula::multiply_by_factor(length, 0.5), 50.0))
    }
}

impl From<KubernetesCost> for CostFormula {
    fn from(formula: KubernetesCost) -> Self {
        CostFormula::Kubernetes(formula)
    }
}
