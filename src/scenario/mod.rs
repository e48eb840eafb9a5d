//! Scenario files: from TOML to a checked model.

mod assign;
mod card_names;
mod claim;
mod deal;
mod deck;
mod definitions;
mod document;
#[cfg(feature = "cli")]
mod draft;
mod error;
#[cfg(feature = "cli")]
mod inputs;
mod list_file;
mod parameters;
mod question;
mod ranges;
mod read;
#[cfg(all(test, feature = "cli"))]
mod schema_tests;
mod settings;
mod template;
mod tidy;
mod values;
#[cfg(feature = "cli")]
mod wording;
mod zone;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub use claim::{ClaimSpec, DecimalMark, Erratum, FigureUnit, LabelAlias, Subject, TableFile};
#[cfg(feature = "cli")]
pub use document::choose;
#[cfg(page)]
pub use document::without_inline_list;
#[cfg(feature = "cli")]
pub use draft::Draft;
pub use error::ScenarioError;
pub use parameters::{Parameters, Sweep};
#[cfg(feature = "cli")]
pub use question::check_file_name;
pub use question::{Context, FREQUENCY_COLUMNS, Question, TableSpec, VALUE_COLUMNS};
pub use settings::{Approach, Generator, Settings};
#[cfg(feature = "cli")]
pub use wording::Wording;

use crate::base::digest::hex_digest;
use crate::base::document::Document;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Source};
use crate::base::suggest::suggestion;
use crate::base::text::{self, Bytes};
use crate::expr::compile::Definition;
use crate::expr::syntax::Expr;
use deal::DealSpec;
use deck::DeckSpec;
use list_file::{ListContents, ListFile};

/// The JSON Schema of scenario files.
#[cfg(feature = "cli")]
pub const SCHEMA: &str = include_str!("schema.json");

/// A scenario file, read and checked for unknown keys and names.
#[derive(Clone, Debug)]
pub struct Scenario {
    name: String,
    title: Option<String>,
    text_hash: String,
    pub(crate) source: Arc<Source>,
    /// Published files are found from here.
    folder: PathBuf,
    /// Files that were handed over in memory, by the path that the scenario has for them.
    attached: FxHashMap<String, Document>,
    deck: Option<DeckSpec>,
    deal: DealSpec,
    given: Vec<Expr>,
    pub(crate) parameters: Parameters,
    pub(crate) definitions: FxHashMap<String, Definition>,
    pub(crate) tables: Vec<TableSpec>,
    pub(crate) claims: Vec<ClaimSpec>,
    pub(crate) settings: Settings,
    /// What [`Scenario::set`] was given, in order.
    pub(crate) overrides: Vec<(String, String)>,
}

impl Scenario {
    /// Reads a scenario file. The scenario is named after the file.
    pub fn load(path: impl AsRef<Path>) -> Result<Scenario> {
        let path = path.as_ref();
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        read::scenario(Scenario::name_of(path), text::read_file(path)?, folder)
    }

    /// Reads a scenario from its text. Its side files are looked for in the current folder, unless they are
    /// [attached](Scenario::attach).
    pub fn parse(name: &str, text: &str) -> Result<Scenario> {
        read::scenario(name.to_owned(), Source { name: name.to_owned(), text: text.to_owned() }, PathBuf::new())
    }

    pub(crate) fn name_of(path: &Path) -> String {
        path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The name of the scenario, and of the folder for its results.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// SHA-256 of the text, so that line ends and encodings make no difference, and of the main deck of its list.
    pub(crate) fn hash(&self) -> String {
        match self.deck_list() {
            Ok(Some(contents)) => {
                let names = if contents.kinds.headings().is_empty() { vec![] } else { read::names_for_the_deck(self) };
                let cards = contents.facts(|group| names.iter().any(|name| group.is_called(name)));
                hex_digest(format!("{}\n{cards}", self.text_hash).as_bytes())
            }
            // Nothing that needs a list which cannot be read is ever computed.
            Ok(None) | Err(_) => self.text_hash.clone(),
        }
    }

    fn list_file(&self) -> Option<&ListFile> {
        self.deck.as_ref()?.list()
    }

    /// The list that its deck comes from, if there is one.
    pub(crate) fn deck_list(&self) -> Result<Option<&ListContents>> {
        self.list_file().map(ListFile::contents).transpose().map_err(|error| error.in_source(&self.source))
    }

    /// How its deck list was read, if it has one: the size of the main deck, how many cards are left out, and the
    /// groups that its headings make.
    /// Show it to people, since a line that is taken for what it is not changes every figure.
    pub fn deck_list_summary(&self) -> Result<Option<String>> {
        Ok(self.deck_list()?.map(ListContents::summary))
    }

    /// Gives it the text of its deck list.
    #[cfg(feature = "cli")]
    pub(crate) fn attach_deck_list(&mut self, text: &str) -> Result<()> {
        let Some(path) = self.list_file().map(|file| file.path.value.clone()) else { return Ok(()) };
        self.attach(&path, text)
    }

    /// Whether the file itself has a `[deal]`.
    #[cfg(feature = "cli")]
    pub(crate) fn has_zones(&self) -> bool {
        self.deal.names().next().is_some()
    }

    /// The files that it names, each once and as it writes the path: its deck list, and the published tables and errata
    /// of its claims.
    pub fn side_files(&self) -> Vec<&str> {
        let mut paths = Vec::from_iter(self.list_file().map(|file| file.path.value.as_str()));
        for claim in &self.claims {
            if let Subject::Table(table) = &claim.subject {
                paths.push(table.file.value.as_str());
                paths.extend(table.errata.as_ref().map(|errata| errata.value.as_str()));
            }
        }
        paths.into_iter().unique().collect()
    }

    /// Gives the contents, as text or bytes, of one of the [side files](Scenario::side_files). It is then never looked
    /// for on disk. Encodings, line ends and the size limit are those of a file.
    ///
    /// ```
    /// use dealodds::{Options, Scenario};
    ///
    /// let mut scenario = Scenario::parse(
    ///     "aces",
    ///     r#"
    ///     deck = "poker"
    ///     deal = { hand = 1 }
    ///     table = [{ name = "aces", by = { aces = "len(hand & aces)" } }]
    ///     claim = [{ name = "book", table = "aces", file = "book.csv" }]
    ///     "#,
    /// )?;
    /// scenario.attach("book.csv", "aces,published\n0,12/13\n1,1/13\n")?;
    ///
    /// let checks = dealodds::verify(&scenario, &Options::new())?;
    /// assert!(checks[0].passed() && checks[1].passed());
    /// # Ok::<(), dealodds::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the scenario does not name `path`, or the contents are too large, are in a format that is not read, or are a faulty deck list.
    pub fn attach(&mut self, path: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let named = self.side_files();
        // After a slip in the path, a file on disk would be read in silence.
        if !named.contains(&path) {
            let error = ScenarioError::NoSuchSideFile(path.to_owned()).error().in_source(&self.source);
            return Err(if named.is_empty() { error } else { error.help(suggestion(path, named)) });
        }
        let bytes = Bytes::read(contents.as_ref(), Path::new(path))?;
        if let Some(file) = self.deck.as_mut().and_then(DeckSpec::list_mut).filter(|file| file.path.value == path) {
            return file.attach(bytes.into_text()?);
        }
        self.attach_table(path, bytes)
    }

    /// Makes `file` the published table that the scenario names as `path`.
    pub(crate) fn attach_table(&mut self, path: &str, file: Bytes) -> Result<()> {
        self.attached.insert(path.to_owned(), Document::read(file)?);
        Ok(())
    }

    /// A published table that the scenario names, or a list of errata.
    pub(crate) fn published_table(
        &self,
        path: &Located<String>,
        sheet: Option<&Located<String>>,
    ) -> Result<Arc<Source>> {
        if let Some(document) = self.attached.get(&path.value) {
            return document.sheet(sheet);
        }
        let file = Bytes::of_side_file(&self.folder.join(&path.value), path.span)?;
        Document::read(file).and_then(|document| document.sheet(sheet)).map_err(|error| error.at(path.span))
    }

    /// The scenario's `title`.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Gives a parameter another value, written as for `--set`: `5`, `oblique`, `[1, 2]` or `12..22`.
    pub fn set(&mut self, parameter: &str, value: &str) -> Result<()> {
        self.parameters.set(parameter, value).map_err(|error| error.in_source(&self.source))?;
        self.overrides.push((parameter.to_owned(), value.to_owned()));
        Ok(())
    }
}
