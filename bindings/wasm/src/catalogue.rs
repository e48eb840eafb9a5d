//! The bundled scenarios, with the published tables and deck lists beside them.

use dealodds::Scenario;
use include_dir::{Dir, File, include_dir};
use serde_json::{Value, json};

static SCENARIOS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../scenarios");

/// In the order of their paths.
pub fn all() -> Value {
    let mut files = files_in(&SCENARIOS);
    files.sort_by_key(|file| file.path());
    files.into_iter().filter_map(entry).collect()
}

fn files_in(folder: &'static Dir) -> Vec<&'static File<'static>> {
    folder.files().chain(folder.dirs().flat_map(files_in)).collect()
}

fn entry(file: &File) -> Option<Value> {
    let path = file.path();
    let text = file.contents_utf8()?;
    let title = match path.extension()?.to_str()? {
        "toml" => {
            let scenario = Scenario::parse(path.file_stem()?.to_str()?, text).ok()?;
            Some(scenario.title().unwrap_or(scenario.name()).to_owned())
        }
        "csv" | "txt" => None,
        _ => return None,
    };
    Some(json!({ "folder": path.parent(), "file": path.file_name()?.to_str(), "title": title, "text": text }))
}
