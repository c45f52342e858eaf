//! This machine's environment variables and platform.

/// Returns the environment variable `name`. An empty value counts as unset.
pub(crate) fn get_env_var(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Returns this machine's platform in Go's naming, such as `linux-amd64`.
pub fn get_platform() -> String {
    let os = std::env::consts::OS.replace("macos", "darwin");
    let architecture = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "powerpc64" => "ppc64le",
        other => other,
    };
    format!("{os}-{architecture}")
}
