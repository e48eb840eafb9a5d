//! The scenario files that a command works on.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::console::{Console, say};
use super::error::CommandError;
use super::flags::assignment;
use crate::base::error::{BadInput, Result};
use crate::base::suggest::suggestion;
use crate::batch::{Inputs, discover};
use crate::output::terminal::printable;
use crate::scenario::Scenario;

#[derive(Args)]
pub struct Scenarios {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Give a parameter another value, a list such as [1,2] or a range such as 12..22
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

pub struct Loaded {
    pub scenarios: Vec<Scenario>,
    /// The names of those that could not be loaded, and why.
    pub failed: Vec<(String, String)>,
    /// The files of both kinds, and those that they name.
    pub inputs: Inputs,
}

/// Says each of the `warnings` about a scenario once.
pub fn warn_of(scenario: &Scenario, warnings: impl IntoIterator<Item = String>) {
    for warning in warnings.into_iter().unique() {
        say(&printable(&format!("warning: {}: {warning}", scenario.name())));
    }
}

pub fn tell_of_deck_list(scenario: &Scenario, is_quiet: bool) -> Result<()> {
    if let Some(summary) = scenario.deck_list_summary()?.filter(|_| !is_quiet) {
        say(&printable(&summary));
    }
    Ok(())
}

/// Applies the settings that name one of the scenario's parameters.
fn apply(scenario: &mut Scenario, settings: &[(String, String)]) -> Result<()> {
    for (name, value) in settings {
        if scenario.parameters.find(name).is_some() {
            scenario.set(name, value)?;
        }
    }
    Ok(())
}

impl Scenarios {
    /// A bad file is reported and left out, so that it does not stop the others.
    pub fn load(&self, console: &mut Console, is_quiet: bool) -> Result<Loaded> {
        let mut loaded = Loaded { scenarios: Vec::new(), failed: Vec::new(), inputs: Inputs::default() };
        for path in discover(&self.paths)? {
            let name = path.as_deref().map(Scenario::name_of).unwrap_or_default();
            let prepare = |mut scenario: Scenario| {
                apply(&mut scenario, &self.set)?;
                tell_of_deck_list(&scenario, is_quiet)?;
                Ok(scenario)
            };
            let file = path.as_ref().ok().cloned();
            file.iter().for_each(|file| loaded.inputs.add(file));
            match path.and_then(Scenario::load).and_then(prepare) {
                Ok(scenario) => {
                    loaded.inputs.add_side_files(&scenario);
                    loaded.scenarios.push(scenario);
                }
                Err(error) => {
                    file.iter().for_each(|file| loaded.inputs.add_possible_side_files(file));
                    console.fail(&error);
                    loaded.failed.push((name, error.message()));
                }
            }
        }
        let known = || {
            loaded.scenarios.iter().flat_map(|scenario| scenario.parameters.iter()).map(|parameter| &*parameter.name)
        };
        match self.set.iter().find(|(name, _)| loaded.failed.is_empty() && !known().any(|known| known == name)) {
            Some((name, _)) => Err(CommandError::NoSuch { what: "parameter", name: name.clone() }
                .error()
                .help(suggestion(name, known()))),
            None => Ok(loaded),
        }
    }

    /// Where to write. Results with other parameters must not pass for the scenario's own, so they need an `--out`.
    pub fn folder<'a>(&self, out: Option<&'a Path>) -> Option<&'a Path> {
        out.or(self.set.is_empty().then_some(Path::new("results")))
    }
}
