//! `crdmatrix crds`.

use std::path::PathBuf;

use crdmatrix_cluster::SystemNetwork;
use crdmatrix_engine::Exit;
use crdmatrix_engine::config::matrix::Matrix;
use crdmatrix_engine::crd_sources::{CrdSource, Lock, SourceError, SourceStore};
use crdmatrix_engine::text::{escape_multiline, escape_single_line, format_count};

use crate::{Error, console};

#[derive(Debug, clap::Args)]
#[command(after_help = "\
Sources:
  https://HOST/PATH                        a YAML or JSON file
  git+URL@TAG[#PATH]                       the files under PATH at a tag or a commit
  helm+URL/CHART@VERSION[#KEY=VALUE,...]   a chart in an https or oci repository
  cluster:CONTEXT                          the CRDs of a kubeconfig context, read-only

Example:
  crdmatrix crds add git+https://github.com/kubernetes-sigs/gateway-api@v1.2.1#config/crd/standard")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    /// Use the sources of this matrix file, and the crdmatrix.lock next to it [default: crdmatrix.yaml, if it exists]
    #[arg(long, value_name = "FILE", global = true)]
    matrix: Option<PathBuf>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Download sources and pin their digests [default: the matrix file's]
    Add(SourceArgs),
    /// Download pinned sources again and pin their new digests, or move one to another version [default: all]
    Update(SourceArgs),
    /// Fill the cache with pinned sources, and verify their digests [default: all]
    Fetch(SourceArgs),
    /// Unpin sources
    Remove(SourceArgs),
}

#[derive(Debug, clap::Args)]
struct SourceArgs {
    /// A source, in the syntax that `crdmatrix crds --help` shows
    // It is a string because a parser's error would repeat the credentials of a URL.
    #[arg(value_name = "SOURCE")]
    sources: Vec<String>,
}

/// Changes a copy of the lock file. Each method returns the line to print.
struct LockEditor<'a> {
    store: &'a SourceStore,
    lock: Lock,
    is_changed: bool,
}

pub fn execute(args: &Args) -> Result<Exit, Error> {
    let matrix = Matrix::find(args.matrix.as_deref(), true)?;
    let store = matrix.as_ref().map(Matrix::create_source_store).unwrap_or_default().with_network(&SystemNetwork);
    let mut editor = LockEditor { store: &store, lock: store.read_lock()?.clone(), is_changed: false };
    let mut exit = Exit::Success;
    let sources = args.action.select_sources(matrix.as_ref(), &editor.lock)?;
    for source in &sources {
        let result = match args.action {
            Action::Add(_) if editor.lock.find_pin(source).is_none() => editor.pin_source(source),
            Action::Add(_) | Action::Fetch(_) => editor.fetch_source(source),
            Action::Update(_) => editor.update_source(source, &sources),
            Action::Remove(_) => editor.remove_source(source),
        };
        match result {
            Ok(line) => console::print_styled(&format!("{}\n", escape_single_line(&line)))?,
            Err(error) => {
                console::print_error(format!("{source}: {error}"));
                exit = Exit::BadInput;
            }
        }
    }
    if editor.is_changed {
        editor.lock.write(&store.get_lock_path())?;
    }
    Ok(exit)
}

impl Action {
    /// Returns the arguments, or else the default sources. The matrix file's come first, because they may have the
    /// credentials that the lock file lacks.
    fn select_sources(&self, matrix: Option<&Matrix>, lock: &Lock) -> Result<Vec<CrdSource>, Error> {
        let (Self::Add(args) | Self::Update(args) | Self::Fetch(args) | Self::Remove(args)) = self;
        let mut sources = args.sources.iter().map(|text| text.parse()).collect::<Result<Vec<CrdSource>, _>>()?;
        if sources.is_empty() && !matches!(self, Self::Remove(_)) {
            let sets = matrix.iter().flat_map(|matrix| matrix.sets.iter().map(|set| matrix.resolve_inputs(set)));
            sources = sets.flat_map(|inputs| inputs.crd_sources).collect::<Result<_, _>>()?;
            if !matches!(self, Self::Add(_)) {
                // A pin that an update moves to the matrix file's version is not also updated in place.
                let is_moved = |pinned: &CrdSource, named: &CrdSource| {
                    matches!(self, Self::Update(_)) && lock.find_pin(named).is_none() && named.has_same_location(pinned)
                };
                let pinned_sources = lock.pins.iter().map(|pin| pin.source.clone());
                let other_sources: Vec<_> =
                    pinned_sources.filter(|pinned| !sources.iter().any(|named| is_moved(pinned, named))).collect();
                sources.extend(other_sources);
            }
        }
        let mut names = foldhash::HashSet::default();
        sources.retain(|source| names.insert(source.to_string()));
        if sources.is_empty() { Err(Error::NoCrdSources) } else { Ok(sources) }
    }
}

impl LockEditor<'_> {
    fn pin_source(&mut self, source: &CrdSource) -> Result<String, SourceError> {
        let (pin, warning) = self.store.create_pin(source)?;
        if let Some(warning) = warning {
            console::print_stderr(&format!("note: {}\n", escape_multiline(&format!("{source}: {warning}"))));
        }
        let is_unchanged = self.lock.find_pin(source).is_some_and(|old_pin| old_pin.sha256 == pin.sha256);
        let line = format!(
            "{} {source} (sha256:{:.12}, {})",
            if is_unchanged { "unchanged" } else { "pinned" },
            pin.sha256,
            format_count(pin.kinds.len(), "kind")
        );
        self.lock.insert_pin(pin);
        self.is_changed = true;
        Ok(line)
    }

    fn fetch_source(&self, source: &CrdSource) -> Result<String, SourceError> {
        let is_downloaded = self.store.fetch_source(source, self.lock.get_pin(source)?)?;
        Ok(format!("{} {source}", if is_downloaded { "fetched" } else { "cached" }))
    }

    /// A version that is not pinned replaces the pinned versions of the same repository path or chart, except those
    /// among `all_sources`.
    fn update_source(&mut self, source: &CrdSource, all_sources: &[CrdSource]) -> Result<String, SourceError> {
        let Err(error) = self.lock.get_pin(source).map(drop) else { return self.pin_source(source) };
        let pinned_sources = self.store.read_lock()?.pins.iter().map(|pin| &pin.source);
        let old_sources: Vec<_> = pinned_sources.filter(|pinned| pinned.has_same_location(source)).collect();
        if old_sources.is_empty() {
            return Err(error);
        }
        let line = self.pin_source(source)?;
        for old_source in old_sources {
            if all_sources.iter().all(|other| other.to_string() != old_source.to_string()) {
                self.lock.remove_pin(old_source);
            }
        }
        Ok(line)
    }

    fn remove_source(&mut self, source: &CrdSource) -> Result<String, SourceError> {
        self.lock.get_pin(source)?;
        self.lock.remove_pin(source);
        self.is_changed = true;
        Ok(format!("removed {source}"))
    }
}
