//! Prepares a chart for rendering, and runs `helm template` for one Kubernetes version.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, iter};

use crdmatrix_core::release::MINORS;
use crdmatrix_core::{Release, Version};
use flate2::read::GzDecoder;
use tempfile::TempDir;

use super::api_versions::ApiVersions;
use super::process::{RenderError, create_scratch_directory, run_renderer};
use super::{ChartOptions, ChartRequest, RenderContext, chart_dependencies, post_render};
use crate::sources::HelmRelease;
use crate::sources::discovery::CHART_FILE_NAME;

/// Separates Helm's built-in API versions from ours; see capabilities.tpl.
const API_VERSIONS_MARKER: &str = "crdmatrix/marker";

/// Helm executes the template with the most path components first.
const CAPABILITIES_TEMPLATE_DEPTH: usize = 32;

/// The most bytes of one file, after decompression, that are searched for a use of `.Capabilities`.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;

/// What a chart's output may depend on. Each level includes the previous one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Dependency {
    ValuesOnly,
    KubeVersion,
    ApiVersions,
}

pub(super) struct Chart<'a> {
    pub request: &'a ChartRequest,
    pub dependency: Dependency,
    /// The argument of `helm template`.
    path: PathBuf,
    /// The options that do not depend on the version.
    arguments: Vec<OsString>,
    _scratch: TempDir,
}

impl<'a> Chart<'a> {
    pub fn prepare(request: &'a ChartRequest, context: &RenderContext) -> io::Result<Self> {
        let ChartRequest { candidate, options, .. } = request;
        let ChartOptions { value_files, inline_values, flags, release, .. } = options;
        let scratch = create_scratch_directory()?;
        let mut directory = unpack_chart(&candidate.path, &scratch.path().join("unpacked"))?;
        let mut dependency = directory.as_deref().map_or(Dependency::ApiVersions, find_dependency);
        if let Some(directory) = &mut directory {
            let destination = scratch.path().join("complete");
            let linked_charts = chart_dependencies::link_dependencies(directory, &destination, context)?;
            if let Some(linked_dependency) = linked_charts.iter().map(|path| find_dependency(path)).max() {
                (*directory, dependency) = (destination, dependency.max(linked_dependency));
            }
        }
        let mut value_paths = Vec::new();
        for path in value_files {
            // A pipe can be read only once, and Helm runs once for each version.
            let is_pipe = path.exists() && !path.is_file();
            value_paths.push(if is_pipe { write_values(fs::File::open(path)?, scratch.path())? } else { path.clone() });
        }
        for text in inline_values {
            value_paths.push(write_values(text.as_bytes(), scratch.path())?);
        }
        let mut arguments = Vec::new();
        for path in value_paths {
            dependency = dependency.max(find_dependency(&path));
            arguments.push(OsString::from_iter(["--values=".as_ref(), path.as_os_str()]));
        }
        for flag in flags {
            dependency = dependency.max(find_dependency_in_text(flag));
            arguments.push(flag.into());
        }
        let HelmRelease { name, namespace, .. } = release;
        arguments.extend(name.iter().map(|name| format!("--name-template={name}").into()));
        arguments.extend(namespace.iter().map(|namespace| format!("--namespace={namespace}").into()));
        let path = match directory {
            Some(directory) if dependency == Dependency::ApiVersions => {
                link_chart(&directory, &scratch.path().join("linked"))?
            }
            directory => directory.unwrap_or_else(|| candidate.path.clone()),
        };
        Ok(Self { request, dependency, path, arguments, _scratch: scratch })
    }

    /// Renders the chart for a default server of `version` that also serves `extra_apis`.
    pub fn render(&self, version: Version, extra_apis: &ApiVersions) -> Result<String, RenderError> {
        let newest_patch = MINORS.iter().find(|minor| minor.newest.minor == version.minor).map(|minor| minor.newest);
        let patch = version.patch.or(newest_patch.and_then(|newest| newest.patch)).unwrap_or(0);
        let kube_version = format!("v1.{}.{patch}", version.minor);
        let mut command = Command::new("helm");
        command.args(["template", "--include-crds", &format!("--kube-version={kube_version}")]).args(&self.arguments);
        if self.dependency == Dependency::ApiVersions {
            let mut apis = extra_apis.clone();
            // The served APIs of a version outside the release table are unknown, so Helm's own list stays.
            if let Ok(release) = Release::new(version) {
                command.arg(format!("--api-versions={API_VERSIONS_MARKER}"));
                apis.add_release(release);
            }
            command.args(apis.0.iter().map(|entry| format!("--api-versions={entry}")));
        }
        match run_renderer(command.env_remove("HELM_NAMESPACE").arg("--").arg(&self.path)) {
            Ok(output) => {
                // A template that prints `.Capabilities.KubeVersion` itself gets the map of capabilities.tpl.
                let (text, minor) = (&kube_version, version.minor);
                let printed_map = format!("map[GitVersion:{text} Major:1 Minor:{minor} String:{text} Version:{text}]");
                let output = output.text().replace(&printed_map, text);
                self.request.options.post_renderers.iter().try_fold(output, post_render::apply_post_renderer)
            }
            Err(RenderError::Failed { program, stderr }) => {
                Err(RenderError::Failed { program, stderr: self.clean_stderr(&stderr, &kube_version) })
            }
            Err(error) => Err(error),
        }
    }

    /// Removes what refers to the temporary directory or to one version, so that equal errors compare equal.
    fn clean_stderr(&self, stderr: &str, kube_version: &str) -> String {
        let is_noise = |line: &str| {
            line.is_empty() || line.contains("found symbolic link in path") || line.starts_with("Use --debug flag")
        };
        let text = stderr.lines().filter(|line| !is_noise(line)).collect::<Vec<_>>().join("\n");
        text.replace(&format!(" which is incompatible with Kubernetes {kube_version}"), "")
            .replace(&*self.path.to_string_lossy(), &self.request.candidate.name)
    }
}

/// Returns the directory of the chart at `location`. An archive or a remote chart is unpacked to `destination`, once
/// for all versions. Returns `None` if that gives no chart; `helm template` then reports the cause.
fn unpack_chart(location: &Path, destination: &Path) -> io::Result<Option<PathBuf>> {
    if location.is_dir() {
        return Ok(location.join(CHART_FILE_NAME).exists().then(|| location.to_owned()));
    }
    fs::create_dir(destination)?;
    let is_unpacked = if location.is_file() {
        tar::Archive::new(GzDecoder::new(fs::File::open(location)?)).unpack(destination).is_ok()
    } else {
        let mut command = Command::new("helm");
        run_renderer(command.args(["pull", "--untar", "--untardir"]).arg(destination).arg("--").arg(location)).is_ok()
    };
    let mut directories = fs::read_dir(destination)?.flatten().map(|entry| entry.path());
    Ok(directories.find(|directory| is_unpacked && directory.join(CHART_FILE_NAME).exists()))
}

fn write_values(mut contents: impl Read, directory: &Path) -> io::Result<PathBuf> {
    let (mut file, path) = tempfile::NamedTempFile::new_in(directory)?.keep()?;
    io::copy(&mut contents, &mut file)?;
    Ok(path)
}

/// Creates a chart at `destination` that consists of symlinks into `directory`, and capabilities.tpl.
fn link_chart(directory: &Path, destination: &Path) -> io::Result<PathBuf> {
    let templates = destination.join("templates");
    let first_directory: PathBuf = iter::repeat_n("crdmatrix", CAPABILITIES_TEMPLATE_DEPTH).collect();
    fs::create_dir_all(templates.join(&first_directory))?;
    fs::write(templates.join(first_directory).join("capabilities.yaml"), include_str!("capabilities.tpl"))?;
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        if entry.file_name() != "templates" {
            symlink(entry.path(), destination.join(entry.file_name()))?;
            continue;
        }
        for template in fs::read_dir(entry.path())? {
            let template = template?;
            symlink(template.path(), templates.join(template.file_name()))?;
        }
    }
    Ok(destination.to_owned())
}

/// Searches the file or directory at `path`. What cannot be searched is assumed to depend on everything.
fn find_dependency(path: &Path) -> Dependency {
    let search = || -> io::Result<Dependency> {
        if path.is_dir() && !path.is_symlink() {
            let paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
            let dependencies = paths.iter().filter(|path| !path.ends_with(".git")).map(|path| find_dependency(path));
            return Ok(dependencies.max().unwrap_or(Dependency::ValuesOnly));
        }
        if !path.is_file() {
            return Ok(Dependency::ApiVersions);
        }
        let is_archive = path.extension().is_some_and(|extension| extension == "tgz");
        let file = fs::File::open(path)?;
        let reader: Box<dyn Read> = if is_archive { Box::new(GzDecoder::new(file)) } else { Box::new(file) };
        let mut bytes = Vec::new();
        let is_truncated = reader.take(MAX_SEARCHED_BYTES).read_to_end(&mut bytes)? as u64 == MAX_SEARCHED_BYTES;
        let text = String::from_utf8_lossy(&bytes);
        let has_nested_archive = is_archive && text.contains(".tgz\0");
        Ok(if is_truncated || has_nested_archive { Dependency::ApiVersions } else { find_dependency_in_text(&text) })
    };
    search().unwrap_or(Dependency::ApiVersions)
}

fn find_dependency_in_text(text: &str) -> Dependency {
    if text.contains("APIVersions") {
        Dependency::ApiVersions
    } else if text.contains("Capabilities") || text.contains("kubeVersion") {
        Dependency::KubeVersion
    } else {
        Dependency::ValuesOnly
    }
}
