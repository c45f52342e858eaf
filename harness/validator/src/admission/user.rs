//! The user who sends the requests.

use std::sync::Arc;

use crdmatrix_core::{GroupKind, Map, ObjectKey, Value};

use crate::rest::{RequestContext, StoredObject};

const ADMINISTRATOR_NAME: &str = "crdmatrix";
const ADMINISTRATOR_GROUP: &str = "system:masters";
const AUTHENTICATED_GROUP: &str = "system:authenticated";
/// The user is kept in the object store under this kind, so that it is part of the cache key of whatever reads it.
const USER_INFO: GroupKind = GroupKind { group: "", kind: "UserInfo" };
const USER_INFO_NAME: &str = "self";

/// The user that admission policies see in `request.userInfo`. Cheap to clone.
#[derive(Debug, Clone)]
pub struct User(Arc<StoredObject>);

impl User {
    /// Creates the user `name` as impersonation does: without `groups`, a service account gets its usual ones.
    pub fn new(name: &str, groups: &[String]) -> Self {
        let mut groups = groups.to_vec();
        if groups.is_empty()
            && let Some((namespace, _)) = name.strip_prefix("system:serviceaccount:").and_then(|id| id.split_once(':'))
        {
            groups = vec!["system:serviceaccounts".into(), format!("system:serviceaccounts:{namespace}")];
        }
        if !groups.iter().any(|group| group == AUTHENTICATED_GROUP || group == "system:unauthenticated") {
            groups.push(if name == "system:anonymous" { "system:unauthenticated" } else { AUTHENTICATED_GROUP }.into());
        }
        let groups: Vec<Value> = groups.into_iter().map(Value::from).collect();
        let user_info = Map::from_iter([("username", name.into()), ("groups", groups.into())]);
        Self(Arc::new(StoredObject::from_value(user_info.into())))
    }

    /// Returns the user name.
    pub fn name(&self) -> &str {
        self.0.encoded.get_str("username")
    }

    /// Returns all groups, including the implicit ones.
    pub fn groups(&self) -> impl Iterator<Item = &str> {
        self.0.encoded.get_field("groups").items().iter().filter_map(Value::as_str)
    }

    pub(crate) fn to_store_entry(&self) -> (ObjectKey, Arc<StoredObject>) {
        let GroupKind { group, kind } = USER_INFO;
        let key =
            ObjectKey { group: group.into(), kind: kind.into(), namespace: "".into(), name: USER_INFO_NAME.into() };
        (key, self.0.clone())
    }
}

/// Returns `request.userInfo`. The default is the administrator of the servers that crdmatrix starts.
pub(super) fn get_user_info(request: &RequestContext) -> Value {
    match request.store.get_object(USER_INFO, "", USER_INFO_NAME) {
        Some(user) => user.encoded.clone(),
        None => Value::Map(Map::from_iter([
            ("username", ADMINISTRATOR_NAME.into()),
            ("uid", ADMINISTRATOR_NAME.into()),
            ("groups", vec![ADMINISTRATOR_GROUP.into(), AUTHENTICATED_GROUP.into()].into()),
        ])),
    }
}

pub(super) fn is_administrator(user_info: &Value) -> bool {
    user_info.get_field("groups").items().iter().any(|group| group.as_str() == Some(ADMINISTRATOR_GROUP))
}
