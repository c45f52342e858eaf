//! The stored objects of one server, and reads of them that become part of a cache key.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crdmatrix_core::{CapabilityTracker, GroupKind, ObjectKey, Str, Value};

use crate::field_manager::ManagedFields;

/// An object in etcd. Servers that share a cached result also share its allocation.
pub(crate) struct StoredObject {
    /// In the storage version. Not pruned or defaulted by that version's schema, which happens on each read.
    pub(crate) encoded: Value,
    /// The other keys under which reads find this object.
    index_keys: Vec<ObjectKey>,
    pub(super) managed_fields: LazyManagedFields,
    derived: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// Computes the managed fields of a stored object on demand, because few objects are updated.
pub(super) type LazyManagedFields = Box<dyn Fn(&CapabilityTracker) -> ManagedFields + Send + Sync>;

impl fmt::Debug for StoredObject {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("StoredObject").field("encoded", &self.encoded).finish_non_exhaustive()
    }
}

impl StoredObject {
    pub(super) fn new(encoded: Value, index_keys: Vec<ObjectKey>, managed_fields: LazyManagedFields) -> Self {
        Self { encoded, index_keys, managed_fields, derived: OnceLock::new() }
    }

    /// Creates an object without managed fields.
    pub(crate) fn from_value(encoded: Value) -> Self {
        Self::new(encoded, Vec::new(), Box::new(|_| ManagedFields::default()))
    }

    /// Returns the cache for what a reader derives from this object, such as a compiled policy. Returns `None` if
    /// another type is already cached.
    pub(crate) fn get_derived<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.derived.get_or_init(|| Box::new(T::default())).downcast_ref()
    }
}

type Objects = BTreeMap<ObjectKey, Arc<StoredObject>>;

/// A snapshot of one server's objects, which another server of the same release can read. Cheap to clone.
#[derive(Debug, Clone, Default)]
pub struct InstalledObjects(Option<Arc<Objects>>);

/// The objects of one server.
#[derive(Debug, Clone, Default)]
pub(crate) struct ObjectStore {
    objects: Objects,
    /// Visible to reads, unless `objects` has the same key. A request never updates one of them.
    pub(crate) installed: InstalledObjects,
}

impl ObjectStore {
    pub(crate) fn get(&self, key: &ObjectKey) -> Option<&Arc<StoredObject>> {
        self.objects.get(key)
    }

    /// Stores `object` under `key`, or deletes `key` if `object` is `None`. No later request can refer to a generated
    /// name, so such an object is not retained.
    pub(crate) fn write_object(&mut self, key: ObjectKey, object: Option<Arc<StoredObject>>) {
        if let Some(old) = self.objects.remove(&key) {
            old.index_keys.iter().for_each(|index_key| drop(self.objects.remove(index_key)));
        }
        if let Some(object) = object.filter(|_| !key.name.is_empty()) {
            self.objects.extend(object.index_keys.iter().map(|index_key| (index_key.clone(), object.clone())));
            self.objects.insert(key, object);
        }
    }

    /// Returns true if both stores hold the same allocations. An object has one key, so keys are not compared.
    pub(crate) fn is_identical_to(&self, other: &Self) -> bool {
        self.installed.0.as_ref().map(Arc::as_ptr) == other.installed.0.as_ref().map(Arc::as_ptr)
            && self.objects.values().map(Arc::as_ptr).eq(other.objects.values().map(Arc::as_ptr))
    }

    pub(crate) fn into_snapshot(self) -> InstalledObjects {
        InstalledObjects(Some(Arc::new(self.objects)))
    }

    /// Returns the objects that match `selector`, in which an empty namespace or name matches any: the installed ones,
    /// and then the server's own, each ordered by key.
    fn select_objects<'a>(&'a self, selector: &'a ObjectKey) -> impl Iterator<Item = &'a Arc<StoredObject>> {
        let matches = |selected: &Str, actual: &Str| selected.is_empty() || selected == actual;
        let is_selected = move |key: &ObjectKey| {
            key.group == selector.group
                && key.kind == selector.kind
                && matches(&selector.namespace, &key.namespace)
                && matches(&selector.name, &key.name)
        };
        let select = move |objects: &'a Objects| objects.range(selector..).take_while(move |(key, _)| is_selected(key));
        let installed = self.installed.0.as_deref().into_iter().flat_map(select);
        installed
            .filter(|(key, _)| !self.objects.contains_key(key))
            .chain(select(&self.objects))
            .map(|(_, object)| object)
    }
}

/// The selectors that one computation read from a store, each with the objects that matched.
#[derive(Debug, Default)]
pub(super) struct ReadSet(Vec<(ObjectKey, Vec<Arc<StoredObject>>)>);

impl ReadSet {
    /// Returns true if each read has the same result in `store`, so that the computation is valid for it too.
    pub(super) fn matches_store(&self, store: &ObjectStore) -> bool {
        self.0.iter().all(|(selector, objects)| {
            store.select_objects(selector).map(Arc::as_ptr).eq(objects.iter().map(Arc::as_ptr))
        })
    }
}

/// Reads an [`ObjectStore`] and records each read, as a [`CapabilityTracker`] does for capabilities.
#[derive(Debug)]
pub(crate) struct StoreReader<'a> {
    store: &'a ObjectStore,
    reads: RefCell<ReadSet>,
}

impl<'a> StoreReader<'a> {
    pub(super) fn new(store: &'a ObjectStore) -> Self {
        Self { store, reads: RefCell::default() }
    }

    pub(super) fn into_read_set(self) -> ReadSet {
        self.reads.into_inner()
    }
}

impl StoreReader<'_> {
    /// Returns the object `name`. `namespace` is empty if `kind` is cluster-scoped.
    pub(crate) fn get_object(&self, kind: GroupKind, namespace: &str, name: &str) -> Option<Arc<StoredObject>> {
        if name.is_empty() { None } else { self.read_objects(kind, namespace, name).pop() }
    }

    /// Returns the objects of `kind` in `namespace`, or in all namespaces if it is empty.
    pub(crate) fn list_objects(&self, kind: GroupKind, namespace: &str) -> Vec<Arc<StoredObject>> {
        self.read_objects(kind, namespace, "")
    }

    fn read_objects(
        &self,
        GroupKind { group, kind }: GroupKind,
        namespace: &str,
        name: &str,
    ) -> Vec<Arc<StoredObject>> {
        let selector =
            ObjectKey { group: group.into(), kind: kind.into(), namespace: namespace.into(), name: name.into() };
        let objects: Vec<_> = self.store.select_objects(&selector).cloned().collect();
        self.reads.borrow_mut().0.push((selector, objects.clone()));
        objects
    }
}
