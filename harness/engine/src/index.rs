//! Index types. Each indexes only the lists that it is valid for, so that the compiler rejects a mix-up.

use std::fmt;
use std::ops::{Index, IndexMut, Range};
use std::path::PathBuf;
use std::sync::Arc;

use crdmatrix_validator::Verdict;
use serde::Deserialize;

use crate::config::SetSpec;
use crate::executor::VersionResults;
use crate::plan::{Document, ManifestFile};
use crate::sources::{File, Inputs};

/// Implements `Index<$index>` and `IndexMut<$index>` for vectors and slices of each `$item`.
macro_rules! impl_indexing {
    (@list $index:ty, $item:ty, $list:ty) => {
        impl Index<$index> for $list {
            type Output = $item;

            fn index(&self, index: $index) -> &$item {
                &self[index.0]
            }
        }

        impl IndexMut<$index> for $list {
            fn index_mut(&mut self, index: $index) -> &mut $item {
                &mut self[index.0]
            }
        }
    };
    ($index:ty => $($item:ty),+) => {$(
        impl_indexing!(@list $index, $item, Vec<$item>);
        impl_indexing!(@list $index, $item, [$item]);
    )+};
}

macro_rules! define_index {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

define_index! {
    /// The index of a document in [`Plan::documents`](crate::plan::Plan::documents), and of its verdict.
    #[derive(Deserialize)]
    DocumentIndex
}
impl_indexing!(DocumentIndex => Document, Option<Arc<Verdict>>, Option<crate::job::DocumentOrigin>);

define_index! {
    /// The index of a file in its set.
    FileIndex
}
impl_indexing!(FileIndex => File, ManifestFile, PathBuf, DocumentIndex);

define_index! {
    /// The index of a set in its job.
    SetIndex
}
impl_indexing!(SetIndex => (SetSpec, Inputs), Inputs);

define_index! {
    /// The index of a Kubernetes version among those that a plan was executed on.
    VersionIndex
}
impl_indexing!(VersionIndex => VersionResults);

impl DocumentIndex {
    /// An index after that of every document.
    pub const MAX: Self = Self(usize::MAX);

    /// Returns the indices in `range`.
    pub fn iter_range(range: Range<Self>) -> impl DoubleEndedIterator<Item = Self> {
        (range.start.0..range.end.0).map(Self)
    }

    /// Returns the index `count` documents later.
    pub fn advance(self, count: usize) -> Self {
        Self(self.0 + count)
    }
}
