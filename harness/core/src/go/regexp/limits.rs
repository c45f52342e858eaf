//! Go's limits on the nesting depth, size and repeat counts of a pattern.
//!
//! Go computes the metrics after factoring common prefixes out of alternations; this module does not factor them.

const MAX_HEIGHT: u32 = 1000;
const MAX_INSTRUCTIONS: u64 = (128 << 20) / 40;
pub(super) const MAX_RANGES: usize = (128 << 20) / 8;
pub(super) const MAX_REPEAT: u32 = 1000;

/// The node kinds that Go merges with adjacent nodes, so that they add no height.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NodeKind {
    Char,
    Literal,
    Class,
    Concat,
    Alternate,
    Other,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct NodeMetrics {
    kind: NodeKind,
    pub(super) height: u32,
    instruction_count: u64,
    /// The maximum product of nested repeat counts.
    pub(super) repeat_product: u32,
}

impl NodeMetrics {
    pub(super) fn new_leaf(kind: NodeKind) -> Self {
        Self { kind, height: 1, instruction_count: 1, repeat_product: 1 }
    }

    fn with_parent(self, instruction_count: u64) -> Self {
        Self { kind: NodeKind::Other, height: self.height + 1, instruction_count: instruction_count.max(1), ..self }
    }

    pub(super) fn with_capture(self) -> Self {
        self.with_parent(self.instruction_count + 2)
    }

    pub(super) fn with_repeat(self, min: u32, max: Option<u32>) -> Self {
        let instruction_count = match max {
            None if min == 0 => self.instruction_count + 2,
            None => u64::from(min) * self.instruction_count + 1,
            Some(max) => u64::from(max) * self.instruction_count + u64::from(max - min),
        };
        let repeat_product =
            if max == Some(0) { 1 } else { self.repeat_product.saturating_mul(max.unwrap_or(min).max(1)) };
        Self { repeat_product, ..self.with_parent(instruction_count) }
    }

    /// Returns the metrics of a [`NodeKind::Concat`] or [`NodeKind::Alternate`] node with the given `children`.
    pub(super) fn from_children(kind: NodeKind, children: &[Self]) -> Self {
        let instruction_count = children.iter().map(|child| child.instruction_count).sum::<u64>();
        let has_only_kinds = |kinds: [NodeKind; 2]| children.iter().all(|child| kinds.contains(&child.kind));
        match (kind, children) {
            (_, []) => Self::new_leaf(NodeKind::Other),
            (_, [only]) => *only,
            (NodeKind::Concat, _) if has_only_kinds([NodeKind::Char, NodeKind::Literal]) => {
                Self { instruction_count, ..Self::new_leaf(NodeKind::Literal) }
            }
            (NodeKind::Alternate, _) if has_only_kinds([NodeKind::Char, NodeKind::Class]) => {
                Self::new_leaf(NodeKind::Class)
            }
            _ => Self {
                kind,
                height: children.iter().map(|child| child.height + u32::from(child.kind != kind)).max().unwrap_or(1),
                instruction_count: instruction_count
                    + if kind == NodeKind::Alternate { children.len() as u64 - 1 } else { 0 },
                repeat_product: children.iter().map(|child| child.repeat_product).max().unwrap_or(1),
            },
        }
    }

    /// Returns Go's error message if a limit is exceeded.
    pub(super) fn find_exceeded_limit(self) -> Option<&'static str> {
        if self.instruction_count > MAX_INSTRUCTIONS {
            return Some("expression too large");
        }
        (self.height > MAX_HEIGHT).then_some("expression nests too deeply")
    }
}
