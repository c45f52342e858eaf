//! Size estimates.

/// The minimum and maximum number of characters, bytes, items or entries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SizeEstimate {
    pub min: u64,
    pub max: u64,
}

/// The key and value sizes of a list or map that the expression constructs.
#[derive(Debug, Clone, Copy)]
pub struct EntrySizeEstimate {
    pub is_list: bool,
    pub keys: SizeEstimate,
    pub values: SizeEstimate,
}

impl SizeEstimate {
    pub const UNKNOWN: SizeEstimate = SizeEstimate::with_max(u64::MAX);

    pub const fn fixed(size: u64) -> Self {
        Self { min: size, max: size }
    }

    pub const fn with_max(max: u64) -> Self {
        Self { min: 0, max }
    }

    pub fn saturating_add(self, other: SizeEstimate) -> Self {
        Self { min: self.min.saturating_add(other.min), max: self.max.saturating_add(other.max) }
    }

    pub fn saturating_mul(self, other: SizeEstimate) -> Self {
        Self { min: self.min.saturating_mul(other.min), max: self.max.saturating_mul(other.max) }
    }

    pub fn union(self, other: SizeEstimate) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

impl EntrySizeEstimate {
    pub fn union(self, other: EntrySizeEstimate) -> Self {
        Self { keys: self.keys.union(other.keys), values: self.values.union(other.values), ..self }
    }
}
