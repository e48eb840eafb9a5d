//! Finds the scenario files that paths stand for.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::BatchError;
use crate::base::error::{BadInput, Error, Result};
use crate::scenario::Scenario;

/// Each file once, in the order given and by name within a folder. A path that fails stands as its error, so that it
/// does not stop the others; two scenarios of one name do.
pub fn discover(paths: &[PathBuf]) -> Result<Vec<Result<PathBuf>>> {
    let (mut found, mut names) = (Vec::new(), FxHashMap::default());
    for file in paths.iter().flat_map(|path| files_under(path)) {
        if let Some(file) = file.as_ref().ok().filter(|file| file.exists()) {
            let identity = file.canonicalize().unwrap_or_else(|_| file.clone());
            match names.insert(Scenario::name_of(file).to_lowercase(), (identity.clone(), file.clone())) {
                Some((same, _)) if same == identity => continue,
                Some((_, other)) => return Err(BatchError::SameName(other, file.clone()).error().help("rename one")),
                None => {}
            }
        }
        found.push(file);
    }
    Ok(found)
}

fn files_under(path: &Path) -> Vec<Result<PathBuf>> {
    if !path.is_dir() {
        // A file that is missing fails when it is loaded, and so under its own name.
        return vec![Ok(path.to_owned())];
    }
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    let entries =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'));
    let is_scenario =
        |path: &PathBuf| path.is_file() && path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml"));
    let files = entries.map_ok(walkdir::DirEntry::into_path).filter_ok(is_scenario);
    let files = files.map(|file| file.map_err(|cause| Error::reading(path, cause.into()))).collect_vec();
    if files.is_empty() { vec![Err(BatchError::NoScenarios(path.to_owned()).into())] } else { files }
}
