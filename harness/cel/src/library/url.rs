//! URLs.

use crdmatrix_core::go::url::Url;

use super::type_pattern::*;
use super::{CallContext, EvalResult, KubernetesCost, Library};
use crate::env::types::SimpleType;
use crate::value::{EvalError, Map, Val, fail};

const URL: TypePattern = TypePattern::Simple(SimpleType::Url);

pub(super) fn declare_functions(library: &mut Library) {
    library.add_function("url", &[STRING], URL, parse_url).set_cost(KubernetesCost::ParseUrl);
    library.add_function("isURL", &[STRING], BOOL, |call| {
        Ok(Url::parse_request_uri(call.get_string(0)?, call.capabilities).is_ok().into())
    });
    library.add_method("getScheme", &[URL], STRING, |call| Ok(get_url_arg(call)?.scheme().into()));
    library.add_method("getHost", &[URL], STRING, |call| Ok(get_url_arg(call)?.host().into()));
    library.add_method("getHostname", &[URL], STRING, |call| Ok(get_url_arg(call)?.hostname().into()));
    library.add_method("getPort", &[URL], STRING, |call| Ok(get_url_arg(call)?.port().into()));
    library.add_method("getEscapedPath", &[URL], STRING, |call| Ok(get_url_arg(call)?.escaped_path().into()));
    library.add_method("getQuery", &[URL], TypePattern::Map(&STRING, &STRING_LIST), |call| {
        let mut query = Map::empty();
        get_url_arg(call)?
            .parse_query(call.capabilities)
            .into_iter()
            .for_each(|(name, values)| query.set(name.into(), Some(Val::from_strings(values))));
        Ok(Val::Map(query))
    });
}

fn get_url_arg<'c>(call: &'c CallContext) -> Result<&'c Url, EvalError> {
    if let Val::Url(url) = &call.args[0] { Ok(url) } else { Err(EvalError::no_such_overload()) }
}

fn parse_url<'s>(call: &mut CallContext<'_, 's>) -> EvalResult<'s> {
    let text = call.get_string(0)?;
    match Url::parse_request_uri(text, call.capabilities).and_then(|_| Url::parse(text, call.capabilities)) {
        Ok(url) => Ok(Val::Url(url.into())),
        Err(reason) => fail!("URL parse error during conversion from string: {reason}"),
    }
}
