//! The errors of the commands, and their exit codes.

use std::io;
use std::path::PathBuf;

use crdmatrix_core::Version;
use crdmatrix_core::release::ReleaseError;
use crdmatrix_engine::Exit;
use crdmatrix_engine::crd_sources::SourceError;
use crdmatrix_engine::sources::InputError;
use std::ffi::OsString;

/// An error that prevents a command from producing a result. A rejected manifest is a result, not an error.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Engine(#[from] crdmatrix_engine::Error),
    #[error(transparent)]
    Cluster(#[from] crdmatrix_cluster::Error),
    #[error(transparent)]
    Hunt(#[from] crdmatrix_differential::Error),
    #[error(transparent)]
    UnsupportedVersion(#[from] ReleaseError),
    #[error(transparent)]
    CrdSource(#[from] SourceError),
    #[error("--catalog: {0}")]
    InvalidCatalog(SourceError),
    #[error("{0}")]
    Input(InputError),
    #[error("invalid CRDMATRIX_LOG {value:?} (expected off, error, warn, info, debug or trace)")]
    InvalidLogLevel { value: OsString },
    #[error("cannot start a thread: {0}")]
    SpawnThread(#[source] io::Error),
    #[error("cannot write standard output: {0}")]
    Stdout(#[source] io::Error),
    #[error("cannot write {}: the path is given for two reports", path.display())]
    DuplicateReportPath { path: PathBuf },
    #[error("cannot write {}: the file exists and crdmatrix did not write it; remove it or pass another path", path.display())]
    ForeignOutputFile { path: PathBuf },
    /// `feature` is a command or an option.
    #[error("{feature} does not support --backend existing: {reason}")]
    ExistingBackendUnsupported { feature: &'static str, reason: &'static str },

    // `check` and `run`
    #[error(
        "nothing to validate: pass files or directories, - for standard input, -k DIR, --helm CHART or --matrix FILE"
    )]
    NoJobInputs,
    #[error("{reason}; use `crdmatrix run`")]
    UnsupportedServerSetting { reason: String },
    #[error("missing required option --k8s (example: --k8s 1.30,1.34)")]
    MissingVersions,

    // `bisect`
    #[error("nothing to validate: pass files or directories, -k DIR or --helm CHART")]
    NoBisectInputs,
    #[error("--find divergence requires a server; remove --offline")]
    OfflineDivergenceSearch,
    #[error("{} is in neither --good nor --bad; if it is generated, pass the command with --generate", path.display())]
    PathNotInHistory { path: PathBuf },
    #[error("cannot confirm the result: {failure}")]
    ConfirmationFailed { failure: String },

    // `test` and `eval`
    #[error("the options for servers require --live")]
    ServerOptionWithoutLive,
    #[error("invalid {option}: {reason}")]
    InvalidEvalInput { option: &'static str, reason: String },

    // `record`
    #[error("nothing to record: no manifest was found")]
    NothingToRecord,
    #[error("a case must be a file, because its recording is written next to it")]
    CaseNotOnDisk,
    #[error(
        "{name} may share values with a Secret through an alias or a missing `---`, so its recording cannot be redacted"
    )]
    UnredactableCase { name: String },
    #[error("{name} and {other_name} would share a recording; rename one")]
    SharedRecording { name: String, other_name: String },
    #[error("{version}: {failure}")]
    ServerFailed { version: Version, failure: String },

    // `init`
    #[error("cannot write {}: the file exists; remove it or pass another path with --out", path.display())]
    MatrixExists { path: PathBuf },
    #[error("{} already exists; delete it to write a new workflow", path.display())]
    WorkflowExists { path: PathBuf },
    #[error("--github requires {} to be in a git repository", path.display())]
    NoRepositoryForWorkflow { path: PathBuf },
    #[error("{reason}")]
    InvalidVersions { reason: String },
    #[error("{}", format!("no manifest was found. {}", notes.join(". ")).trim_end())]
    NoManifestForMatrix { notes: Vec<String> },
    #[error("the URL of --catalog has credentials or a query, which a matrix file must not store; pass it to `check`")]
    CatalogWithCredentials,

    // Other commands
    #[error("there is no source to act on: pass one, as `crdmatrix crds --help` describes")]
    NoCrdSources,
    #[error("nothing to mutate: pass a PATH that contains a CRD")]
    NothingToMutate,
    #[error("nothing to plan: pass --matrix or --k8s")]
    NothingToPlan,
    #[error("nothing to estimate: no CustomResourceDefinition was found")]
    NothingToEstimate,
    #[error("no CustomResourceDefinition was found")]
    NoCrdForSchema,
    #[error("unknown finding or capability `{name}` (closest match: `{nearest}`); run `crdmatrix explain` for a list")]
    UnknownTopic { name: String, nearest: &'static str },
    #[error(transparent)]
    ListWorkspaces(crdmatrix_cluster::Error),
}

impl Error {
    /// Returns `Exit::NoServer` if a server was unavailable or crashed, and otherwise `Exit::BadInput`.
    pub fn exit_code(&self) -> Exit {
        use crdmatrix_differential::Error as HuntError;
        use crdmatrix_engine::Error as EngineError;
        match self {
            Self::Cluster(crdmatrix_cluster::Error::InvalidOptions(_)) => Exit::BadInput,
            Self::Cluster(_)
            | Self::Engine(EngineError::Server(_))
            | Self::Hunt(HuntError::TooManyServerFailures | HuntError::Engine(EngineError::Server(_)))
            | Self::ConfirmationFailed { .. }
            | Self::ServerFailed { .. } => Exit::NoServer,
            _ => Exit::BadInput,
        }
    }
}
