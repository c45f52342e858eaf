//! Creates the backend that the options select.

use crdmatrix_engine::config::{BackendName, BackendOptions, ServerSettings};

use crate::backend::{
    Backend, ContainerBackend, ExistingBackend, ImageTemplate, KindBackend, ProcessBackend, ServerFlags,
};
use crate::binaries::BinaryResolver;
use crate::{OptionsError, Result};

/// Creates the backend that `options` selects, with `settings` added to the kube-apiserver flags.
pub(super) fn create_selected_backend(options: &BackendOptions, settings: &ServerSettings) -> Result<Box<dyn Backend>> {
    let name = options.backend.unwrap_or_default();
    let flags = ServerFlags::new(&settings.feature_gates, &settings.flags)
        .map_err(|error| OptionsError::ServerFlags(error.into()))?;
    match (name, &options.context) {
        (BackendName::Existing, None) => Err(OptionsError::MissingContext.into()),
        (BackendName::Existing, _) if !flags.is_empty() => Err(OptionsError::UnsupportedServerSettings.into()),
        (BackendName::Existing, _) | (_, None) => create_backend(options, name, flags),
        (_, Some(_)) => Err(OptionsError::UnexpectedContext.into()),
    }
}

/// Like [`create_selected_backend`], with the ValidatingAdmissionPolicy plugin. Returns `None` for an existing cluster.
pub(super) fn create_policy_backend(
    options: &BackendOptions,
    settings: &ServerSettings,
) -> Result<Option<Box<dyn Backend>>> {
    let mut settings = settings.clone();
    settings.flags.push("--enable-admission-plugins=ValidatingAdmissionPolicy".to_owned());
    (options.backend != Some(BackendName::Existing)).then(|| create_selected_backend(options, &settings)).transpose()
}

/// Creates the backend `name`, regardless of `options.backend`.
pub fn create_backend(options: &BackendOptions, name: BackendName, flags: ServerFlags) -> Result<Box<dyn Backend>> {
    let resolve_image =
        |option: &Option<String>, default: &str| ImageTemplate(option.as_deref().unwrap_or(default).into());
    Ok(match name {
        BackendName::Process => {
            let resolver = BinaryResolver::from_environment(options.assets.clone())
                .map_err(|error| OptionsError::BinarySources(error.into()))?;
            Box::new(ProcessBackend { resolver, flags, should_detach: options.keep })
        }
        BackendName::Kind => {
            Box::new(KindBackend { image: resolve_image(&options.node_image, KindBackend::IMAGE), flags })
        }
        BackendName::Container => Box::new(ContainerBackend {
            api_server_image: resolve_image(&options.apiserver_image, ContainerBackend::API_SERVER_IMAGE),
            etcd_image: resolve_image(&options.etcd_image, ContainerBackend::ETCD_IMAGE),
            flags,
        }),
        BackendName::Existing => Box::new(ExistingBackend { context: options.context.clone() }),
    })
}
