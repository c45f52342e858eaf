//! Parses and loads the two arguments of `diff`.

use std::path::{Path, PathBuf};

use super::pairs::list_unsupported_crds;
use super::{CrdIndex, DiffError};
use crate::Error;
use crate::git::CreateTemporaryDirectory;
use crate::job::{load_from_revision, open_repository};
use crate::sources::{InputSpec, Inputs};

/// Stands for the newest tag that `HEAD` descends from.
const LATEST_TAG: &str = "@latest";

/// The manifests of one side of a comparison.
#[derive(Debug)]
pub struct LoadedSide {
    /// The argument, with `@latest` replaced by the tag.
    pub name: String,
    /// The files, and the errors in reading them.
    pub inputs: Inputs,
}

/// A path in the work tree, a revision, or a path at a revision.
struct Side<'a> {
    revision: Option<&'a str>,
    path: Option<PathBuf>,
}

fn create_spec(path: &Path, options: &InputSpec) -> InputSpec {
    InputSpec { paths: vec![path.to_owned()], ..options.clone() }
}

impl<'a> Side<'a> {
    fn parse(argument: &'a str) -> Result<Self, Error> {
        let open_current_repository = || open_repository(&create_spec(Path::new("."), &InputSpec::default()));
        if argument == "-" || Path::new(argument).exists() {
            let is_revision = |repository: crate::git::Repository| repository.resolve_revision(argument).is_ok();
            if !argument.starts_with(['-', '.', '/']) && open_current_repository().is_ok_and(is_revision) {
                return Err(Error::AmbiguousUpgradeSource { name: argument.to_owned() });
            }
            return Ok(Self { revision: None, path: Some(argument.into()) });
        }
        let Some((revision, path)) = argument.split_once(':') else {
            return Ok(Self { revision: Some(argument), path: None });
        };
        // As in git, the path is relative to the repository's root unless it starts with `./` or `../`.
        let path = if Path::new(path).starts_with(".") || Path::new(path).starts_with("..") {
            path.into()
        } else {
            let to_error =
                |cause: Error| Error::UnknownUpgradeSource { name: argument.to_owned(), source: cause.into() };
            open_current_repository().map_err(to_error)?.root().join(path)
        };
        Ok(Self { revision: Some(revision), path: Some(path) })
    }

    fn load(
        &self,
        argument: &str,
        other: &Side,
        options: &InputSpec,
        create_directory: CreateTemporaryDirectory,
    ) -> Result<LoadedSide, Error> {
        let spec = create_spec(self.path.as_deref().or(other.path.as_deref()).unwrap_or(Path::new(".")), options);
        let (name, mut inputs) = match self.revision {
            None => (argument.to_owned(), spec.load(Path::new(""))),
            Some(LATEST_TAG) => {
                let tag = open_repository(&spec)?.find_latest_tag()?;
                (argument.replacen(LATEST_TAG, &tag, 1), load_from_revision(&spec, &tag, create_directory)?)
            }
            Some(revision) => (argument.to_owned(), load_from_revision(&spec, revision, create_directory)?),
        };
        inputs.convert_rejections_to_errors();
        inputs.errors.extend(list_unsupported_crds(&inputs));
        if inputs.errors.is_empty() && CrdIndex::new(&inputs).is_empty() {
            return Err(DiffError::NoCrd { name, notes: inputs.format_notes() }.into());
        }
        Ok(LoadedSide { name, inputs })
    }
}

/// Loads the sides that the arguments `old` and `new` name. A revision without a path takes the other side's path,
/// or else the current directory. `options` has the exclusions and the versions to render charts for.
pub fn load_sides(
    [old, new]: [&str; 2],
    options: &InputSpec,
    create_directory: CreateTemporaryDirectory,
) -> Result<[LoadedSide; 2], Error> {
    if [old, new] == ["-"; 2] {
        return Err(DiffError::StandardInputTwice.into());
    }
    let (old_side, new_side) = (Side::parse(old)?, Side::parse(new)?);
    Ok([
        old_side.load(old, &new_side, options, create_directory)?,
        new_side.load(new, &old_side, options, create_directory)?,
    ])
}
