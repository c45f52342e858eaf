//! The IP address and CIDR libraries.

use crdmatrix_core::Capability;
use crdmatrix_core::go::netip::{Addr, Prefix};
use crdmatrix_core::go::strconv::quote;

use super::type_pattern::*;
use super::{CallContext, EvalResult, FunctionBinding, KubernetesCost, Library, conversions};
use crate::env::types::SimpleType;
use crate::value::{EvalError, Val, fail};

const IP: TypePattern = TypePattern::Simple(SimpleType::Ip);
const CIDR: TypePattern = TypePattern::Simple(SimpleType::Cidr);
const CIDR_PARSE_ERROR: &str = "network address parse error during conversion from string";

pub(super) fn declare_functions(library: &mut Library) {
    library.add_function("ip", &[STRING], IP, |call| get_ip_arg(call, 0).map(Val::Ip)).set_cost(KubernetesCost::Parse);
    library
        .add_function("isIP", &[STRING], BOOL, |call| Ok(get_ip_arg(call, 0).is_ok().into()))
        .set_cost(KubernetesCost::Parse);
    library.add_function("ip.isCanonical", &[STRING], BOOL, is_canonical).set_cost(KubernetesCost::ParseAndFormat);
    library.add_method("family", &[IP], INT, |call| Ok(Val::Int(if get_ip_arg(call, 0)?.is4() { 4 } else { 6 })));
    let predicates: [(_, FunctionBinding); 5] = [
        ("isUnspecified", |call| Ok(get_ip_arg(call, 0)?.is_unspecified().into())),
        ("isLoopback", |call| Ok(get_ip_arg(call, 0)?.is_loopback().into())),
        ("isLinkLocalMulticast", |call| Ok(get_ip_arg(call, 0)?.is_link_local_multicast().into())),
        ("isLinkLocalUnicast", |call| Ok(get_ip_arg(call, 0)?.is_link_local_unicast().into())),
        ("isGlobalUnicast", |call| Ok(get_ip_arg(call, 0)?.is_global_unicast().into())),
    ];
    for (name, binding) in predicates {
        library.add_method(name, &[IP], BOOL, binding);
    }

    library
        .add_function("cidr", &[STRING], CIDR, |call| get_cidr_arg(call, 0).map(Val::Cidr))
        .set_cost(KubernetesCost::Parse);
    library
        .add_function("isCIDR", &[STRING], BOOL, |call| Ok(get_cidr_arg(call, 0).is_ok().into()))
        .set_cost(KubernetesCost::Parse);
    library
        .add_method("containsIP", &[CIDR, STRING], BOOL, contains_ip)
        .set_cost(KubernetesCost::ContainsIp { parses_argument: true });
    library
        .add_method("containsIP", &[CIDR, IP], BOOL, contains_ip)
        .set_cost(KubernetesCost::ContainsIp { parses_argument: false });
    library
        .add_method("containsCIDR", &[CIDR, STRING], BOOL, contains_cidr)
        .set_cost(KubernetesCost::ContainsCidr { parses_argument: true });
    library
        .add_method("containsCIDR", &[CIDR, CIDR], BOOL, contains_cidr)
        .set_cost(KubernetesCost::ContainsCidr { parses_argument: false });
    library.add_method("ip", &[CIDR], IP, |call| Ok(Val::Ip(get_cidr_arg(call, 0)?.addr())));
    library.add_method("prefixLength", &[CIDR], INT, |call| Ok(Val::Int(get_cidr_arg(call, 0)?.bits().into())));
    library.add_method("masked", &[CIDR], CIDR, |call| Ok(Val::Cidr(get_cidr_arg(call, 0)?.masked())));
    for arg_type in [IP, CIDR] {
        library.add_function("string", &[arg_type], STRING, |call| conversions::convert_to_string(&call.args[0]));
    }
}

/// Returns the argument at `index` as an IP address, parsing it if it is a string.
fn get_ip_arg(call: &CallContext, index: usize) -> Result<Addr, EvalError> {
    if let Val::Ip(address) = call.args[index] {
        return Ok(address);
    }
    let text = call.get_string(index)?;
    match Addr::parse(text, call.capabilities) {
        Err(reason) => fail!("IP Address {} parse error during conversion from string: {reason}", quote(text)),
        Ok(address) if address.has_zone() => fail!("IP address {} with zone value is not allowed", quote(text)),
        Ok(address) if address.is4_in6() => fail!("IPv4-mapped IPv6 address {} is not allowed", quote(text)),
        Ok(address) => Ok(address),
    }
}

/// Returns the argument at `index` as a CIDR, parsing it if it is a string.
fn get_cidr_arg(call: &CallContext, index: usize) -> Result<Prefix, EvalError> {
    if let Val::Cidr(network) = call.args[index] {
        return Ok(network);
    }
    let text = call.get_string(index)?;
    match Prefix::parse(text, call.capabilities) {
        Err(reason) => fail!("{CIDR_PARSE_ERROR}: {CIDR_PARSE_ERROR}: {reason}"),
        Ok(network) if network.addr().is4_in6() => {
            fail!("{CIDR_PARSE_ERROR}: IPv4-mapped IPv6 address {} is not allowed", quote(text))
        }
        Ok(network) => Ok(network),
    }
}

fn is_canonical<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    Ok((get_ip_arg(call, 0)?.to_string() == call.get_string(0)?).into())
}

fn contains_ip<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    Ok(get_cidr_arg(call, 0)?.contains(get_ip_arg(call, 1).map_err(|_| EvalError::no_such_overload())?).into())
}

fn contains_cidr<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let (outer, inner) = (get_cidr_arg(call, 0)?, get_cidr_arg(call, 1)?);
    let has_same_start = outer.masked().addr() == inner.addr();
    let contains = outer.overlaps(inner) && outer.bits() <= inner.bits();
    Ok((contains && (has_same_start || call.capabilities.has(Capability::CelContainsOffsetCidr))).into())
}
