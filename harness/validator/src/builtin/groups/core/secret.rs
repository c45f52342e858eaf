//! Secret.

use crdmatrix_core::go::{base64, json_syntax};
use crdmatrix_core::{CapabilityTracker, Map, Value};

use super::config_map::{
    IMMUTABLE_DATA_MESSAGE, MAX_DATA_SIZE, decode_bytes, validate_binary_data, validate_immutable_flag,
};
use super::tls_key_pair::validate_key_pair;
use crate::builtin::common::*;
use crate::builtin::{Cursor, KindStrategy, ValueEdit};

const TLS_TYPE: &str = "kubernetes.io/tls";

pub(super) const STRATEGY: KindStrategy = KindStrategy {
    set_defaults: |secret, _| secret.set_if_zero("type", "Opaque"),
    convert_to_internal: merge_string_data,
    warn_on_create: warn_about_key_pair,
    warn_on_update: |secret, _| warn_about_key_pair(secret),
    ..KindStrategy::new("", "Secret", validate_secret, validate_update)
};

fn merge_string_data(secret: &mut Value, _: &CapabilityTracker) {
    let Some(string_data) = secret.remove_field("stringData").filter(|data| !data.entries().is_empty()) else { return };
    let encode = |text: &Value| base64::encode(text.as_str().unwrap_or("").as_bytes()).into();
    let encoded = string_data.entries().iter().map(|(key, text)| (key.clone(), encode(text)));
    let retained = secret.get_field("data").entries().iter().filter(|(key, _)| string_data.get(key).is_none());
    let data: Map = retained.cloned().chain(encoded).collect();
    secret.set_field("data", data);
}

fn validate_secret(secret: Cursor) {
    validate_object_meta(secret, &validate_subdomain_name);
    let data = secret.child("data");
    if validate_binary_data(data) > MAX_DATA_SIZE {
        data.too_long(MAX_DATA_SIZE);
    }
    let is_missing = |key: &str| data.value().get(key).is_none();
    match secret.get_str("type") {
        "kubernetes.io/service-account-token" => {
            get_annotation(secret, "kubernetes.io/service-account.name").require("");
        }
        "kubernetes.io/dockercfg" => validate_docker_config(data, ".dockercfg"),
        "kubernetes.io/dockerconfigjson" => validate_docker_config(data, ".dockerconfigjson"),
        "kubernetes.io/basic-auth" if is_missing("username") && is_missing("password") => {
            data.key("username").required("");
            data.key("password").required("");
        }
        "kubernetes.io/ssh-auth" => {
            data.key("ssh-privatekey").require("");
        }
        TLS_TYPE => {
            ["tls.crt", "tls.key"].into_iter().filter(|key| is_missing(key)).for_each(|key| data.key(key).required(""));
        }
        _ => {}
    }
}

fn validate_docker_config(data: Cursor, key: &str) {
    let entry = data.key(key);
    if data.value().get(key).is_none() {
        return entry.required("");
    }
    let config = decode_bytes(entry);
    let format_type_error =
        |json_type| format!("json: cannot unmarshal {json_type} into Go value of type map[string]interface {{}}");
    let detail = match (json_syntax::validate(&config), config.trim_ascii_start().first()) {
        (Err(error), _) => error.to_string(),
        (_, Some(b'{' | b'n')) => return,
        (_, Some(b'[')) => format_type_error("array"),
        (_, Some(b'"')) => format_type_error("string"),
        (_, Some(b't' | b'f')) => format_type_error("bool"),
        _ => format_type_error("number"),
    };
    entry.invalid_value("<secret contents redacted>", &detail);
}

fn validate_update(secret: Cursor, old: Cursor) {
    validate_object_meta_update(secret);
    validate_immutable_as(secret.child("type"), old.child("type"), "core.SecretType");
    if validate_immutable_flag(secret, old) && !is_deeply_equal_to_stored(secret.child("data"), old.child("data")) {
        secret.child("data").forbidden(IMMUTABLE_DATA_MESSAGE);
    }
    validate_secret(secret);
}

fn warn_about_key_pair(secret: Cursor) {
    let data = secret.child("data");
    if secret.get_str("type") == TLS_TYPE
        && let Err(warning) = validate_key_pair(&decode_bytes(data.key("tls.crt")), &decode_bytes(data.key("tls.key")))
    {
        secret.warn_verbatim(warning);
    }
}
