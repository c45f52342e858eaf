//! `make bench`: benchmarks `check` and the baseline tools in the same run. See docs/performance.md.

mod built_in_inputs;
mod inputs;
mod measure;

use std::error::Error;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use crdmatrix_validator::{ApiServer, Manifest, Mode, Release};
use crdmatrix_yaml::Source;

use measure::{Sample, measure_command, measure_interleaved};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const ONE_VERSION: &str = "1.34";
const NINE_VERSIONS: &str = "1.29..1.37";
const SCHEMA_PATH_TEMPLATE: &str = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

fn main() -> Result<()> {
    let temp_directory = tempfile::tempdir()?;
    let (small, large) = (temp_directory.path().join("small"), temp_directory.path().join("large"));
    inputs::generate_inputs(&small, 1)?;
    inputs::generate_inputs(&large, 10)?;
    let directory = get_env_path("BENCH_INPUTS").unwrap_or_else(|| small.clone());
    benchmark_against_baselines(&directory, &temp_directory.path().join("schemas"))?;
    benchmark_scaling(&small, &large)?;
    // Runs last, because a child process inherits its parent's peak memory usage.
    benchmark_library(&directory)
}

fn get_env_path(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn build_command(program: impl AsRef<OsStr>, arguments: &[&str], paths: &[&Path]) -> Command {
    let mut command = Command::new(program);
    // Without this, kubectl-validate fetches schemas from the current cluster.
    command.args(arguments).args(paths).env("KUBECONFIG", "/dev/null");
    command
}

fn build_crdmatrix_command(arguments: &[&str], paths: &[&Path]) -> Command {
    // `make bench` builds both programs into one directory.
    build_command(env::current_exe().unwrap_or_default().with_file_name("crdmatrix"), arguments, paths)
}

fn build_check_command(versions: &str, paths: &[&Path]) -> Command {
    build_crdmatrix_command(&["check", "--k8s", versions], paths)
}

/// Returns the subdirectory `name` of `directory`, or `directory` itself if there is none.
fn resolve_input_directory(directory: &Path, name: &str) -> PathBuf {
    if directory.join(name).is_dir() { directory.join(name) } else { directory.to_owned() }
}

fn build_resource_check_command(versions: &str, directory: &Path) -> Command {
    let mut command = build_check_command(versions, &[&resolve_input_directory(directory, "resources")]);
    command.arg("--crds").arg(resolve_input_directory(directory, "used"));
    command
}

fn list_yaml_files(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "yaml" || extension == "yml"));
    files.sort();
    Ok(files)
}

fn benchmark_against_baselines(directory: &Path, schema_directory: &Path) -> Result<()> {
    let [crds, used_crds, resources, built_in_objects] =
        ["crds", "used", "resources", "builtin"].map(|name| resolve_input_directory(directory, name));
    let largest =
        list_yaml_files(&crds)?.into_iter().max_by_key(|file| file.metadata().map_or(0, |metadata| metadata.len()));
    let single_crd = get_env_path("BENCH_CRD").or(largest).ok_or("no YAML file found in the CRD input directory")?;
    let schema_arguments = ["schema", "--k8s", ONE_VERSION, "--out"];
    measure_command(&mut build_crdmatrix_command(&schema_arguments, &[schema_directory, &used_crds]))?;
    let build_kubectl_validate_command =
        |path: &Path| get_env_path("KUBECTL_VALIDATE").map(|program| build_command(program, &[], &[path]));
    let build_kubeconform_command = |path: &Path| {
        let schema_location = schema_directory.join(SCHEMA_PATH_TEMPLATE);
        let program = get_env_path("KUBECONFORM")?;
        Some(build_command(program, &["-strict", "-schema-location"], &[&schema_location, path]))
    };
    let rows = [
        (
            "One CRD on 1.30",
            build_check_command("1.30", &[&single_crd]),
            "kubectl-validate",
            build_kubectl_validate_command(&single_crd),
        ),
        (
            "All CRDs, nine versions",
            build_check_command(NINE_VERSIONS, &[&crds]),
            "kubectl-validate",
            build_kubectl_validate_command(&crds),
        ),
        (
            "Custom resources, one version",
            build_resource_check_command(ONE_VERSION, directory),
            "kubeconform",
            build_kubeconform_command(&resources),
        ),
        (
            "Custom resources, nine versions",
            build_resource_check_command(NINE_VERSIONS, directory),
            "kubeconform",
            build_kubeconform_command(&resources),
        ),
        (
            "Built-in objects, nine versions",
            build_check_command(NINE_VERSIONS, &[&built_in_objects]),
            "kubeconform",
            build_kubeconform_command(&built_in_objects),
        ),
    ];
    println!("| Work | crdmatrix | Baseline, one version | Times faster |\n|---|---|---|---|");
    for (workload, command, baseline_name, baseline) in rows {
        match &measure_interleaved([command].into_iter().chain(baseline).collect())?[..] {
            [sample, baseline_sample] => println!(
                "| {workload} | {sample} | {baseline_name}: {baseline_sample} | {:.1} |",
                baseline_sample.seconds / sample.seconds
            ),
            [sample, ..] => println!("| {workload} | {sample} | {baseline_name}: path not configured | |"),
            [] => {}
        }
    }
    Ok(())
}

fn benchmark_scaling(small: &Path, large: &Path) -> Result<()> {
    type CommandBuilder = fn(&Path) -> Command;
    let rows: [(_, CommandBuilder); 4] = [
        ("62 CRDs", |directory| build_check_command(NINE_VERSIONS, &[&directory.join("crds")])),
        ("10,000 resources", |directory| build_resource_check_command(NINE_VERSIONS, directory)),
        ("10,000 built-in objects", |directory| build_check_command(NINE_VERSIONS, &[&directory.join("builtin")])),
        ("A set of 1,000 items, applied twice", |directory| {
            build_check_command(NINE_VERSIONS, &[&directory.join("set.yaml")])
        }),
    ];
    println!(
        "\n| Generated work, nine versions | 1x input | 10x input | Time ratio | Memory ratio |\n|---|---|---|---|---|"
    );
    for (workload, build_workload_command) in rows {
        if let [small, large] =
            &measure_interleaved(vec![build_workload_command(small), build_workload_command(large)])?[..]
        {
            let compute_growth = |get_metric: fn(&Sample) -> f64| get_metric(large) / get_metric(small);
            let (time_growth, memory_growth) =
                (compute_growth(|sample| sample.seconds), compute_growth(|sample| sample.peak_memory_mib));
            println!("| {workload} | {small} | {large} | {time_growth:.1} | {memory_growth:.1} |");
        }
    }
    Ok(())
}

fn benchmark_library(directory: &Path) -> Result<()> {
    let read_manifests = |name| -> Result<Vec<Manifest>> {
        let mut manifests = Vec::new();
        for file in list_yaml_files(&resolve_input_directory(directory, name))? {
            let documents = crdmatrix_yaml::read(&Source::new(&fs::read(file)?));
            manifests.extend(documents.iter().flatten().map(|document| Manifest::new(document.value().clone())));
        }
        Ok(manifests)
    };
    println!("\n| Library, one thread, one version | Documents | Time per document |\n|---|---|---|");
    let mut server = ApiServer::new(ONE_VERSION.parse::<Release>()?);
    for (workload, name) in [("CRDs", "used"), ("Custom resources", "resources"), ("Built-in objects", "builtin")] {
        let manifests = read_manifests(name)?;
        let start = Instant::now();
        let accepted_count =
            manifests.iter().filter(|manifest| server.send(manifest, Mode::Apply).is_accepted()).count();
        let time_per_document = start.elapsed() / u32::try_from(manifests.len())?.max(1);
        println!("| {workload} | {}, of which {accepted_count} accepted | {time_per_document:.1?} |", manifests.len());
    }
    Ok(())
}
