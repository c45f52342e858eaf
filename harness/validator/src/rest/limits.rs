//! Size limits of the API server and etcd.

use crate::{Rejection, Verdict};

/// The largest request body that a server accepts.
pub const MAX_REQUEST_BYTES: usize = 3 * 1024 * 1024;
/// etcd's default for `--max-request-bytes`.
const MAX_STORED_BYTES: usize = 1536 * 1024;
/// The server's etcd client does not send a larger message.
const MAX_GRPC_SEND_BYTES: usize = 2 * 1024 * 1024;

/// An upper bound on the ratio of managed fields size to object size.
const MAX_GROWTH_FACTOR: usize = 16;
/// An object that is smaller as JSON fits in etcd, whatever its managed fields.
pub(super) const MAX_UNCHECKED_BYTES: usize = MAX_STORED_BYTES / MAX_GROWTH_FACTOR;

/// Errors if etcd would reject an object of `length` bytes. `managed_fields_size` measures its managed fields.
pub(crate) fn check_etcd_size_limit(
    length: usize,
    key_length: usize,
    managed_fields_size: impl FnOnce() -> Option<usize>,
) -> Result<(), Rejection> {
    /// The size of the server-set metadata and of the enclosing etcd transaction.
    const OVERHEAD_BYTES: usize = 130;
    /// The size of a managed fields entry without its field set: manager, operation and time.
    const MANAGER_ENTRY_BYTES: usize = 215;
    if length < MAX_UNCHECKED_BYTES {
        return Ok(());
    }
    let message = match length
        + managed_fields_size().map_or(0, |size| size + MANAGER_ENTRY_BYTES)
        + 2 * key_length
        + OVERHEAD_BYTES
    {
        ..=MAX_STORED_BYTES => return Ok(()),
        total if total <= MAX_GRPC_SEND_BYTES => "etcdserver: request is too large".into(),
        total => format!(
            "rpc error: code = ResourceExhausted desc = trying to send message larger than max ({total} vs. {MAX_GRPC_SEND_BYTES})"
        ),
    };
    Err(Verdict::rejected(500, message).into())
}
