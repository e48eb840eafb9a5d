//! The files that a scenario names: its deck list, its data files, and the published tables and errata of its claims.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::claim::Subject;
use super::deck::DeckSpec;
use super::error::ScenarioError;
use super::list_file::{ListContents, ListFile, ListedCard};
use super::model::Scenario;
use super::names::names_for_the_deck;
use crate::base::digest::hex_digest;
use crate::base::document::Document;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Source};
use crate::base::suggest::suggestion;
use crate::base::text::Bytes;

impl Scenario {
    /// SHA-256 of the text, so that line ends and encodings make no difference, with the main deck of its list and the
    /// cells of its data files.
    pub(crate) fn hash(&self) -> String {
        // Nothing that needs a file which cannot be read is ever computed.
        let cards = self.deck_list().ok().flatten().map(|contents| contents.facts(&names_for_the_deck(self)));
        let data = self.data.iter().filter_map(|file| file.contents().ok()).map(|contents| contents.facts());
        match cards.into_iter().chain(data).collect_vec() {
            facts if facts.is_empty() => self.text_hash.clone(),
            facts => hex_digest(format!("{}\n{}", self.text_hash, facts.join("\n")).as_bytes()),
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

    /// The different cards in the main deck of its deck list, in the order of their lines. It is empty without a list.
    pub fn deck_list_cards(&self) -> Result<Vec<ListedCard>> {
        Ok(self.deck_list()?.map(ListContents::cards).unwrap_or_default())
    }

    /// Gives it the text of its deck list.
    #[cfg(feature = "cli")]
    pub(crate) fn attach_deck_list(&mut self, text: &str) -> Result<()> {
        let Some(path) = self.list_file().map(|file| file.path.value.clone()) else { return Ok(()) };
        self.attach(&path, text)
    }

    /// The files that it names, each once and as it writes the path: its deck list, its data files, and the published
    /// tables and errata of its claims.
    pub fn side_files(&self) -> Vec<&str> {
        let mut paths = Vec::from_iter(self.list_file().map(|file| file.path.value.as_str()));
        paths.extend(self.data.iter().map(|file| file.path.value.as_str()));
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
    /// If the scenario does not name `path`, or the contents are too large, are in a format that is not read, or are
    /// a faulty deck list or data file.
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

    /// Makes `file` the published table or the data file that the scenario names as `path`.
    pub(crate) fn attach_table(&mut self, path: &str, file: Bytes) -> Result<()> {
        let document = Document::read(file)?;
        for data in self.data.iter_mut().filter(|data| data.path.value == path) {
            data.attach(&document)?;
        }
        self.attached.insert(path.to_owned(), document);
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

    /// The path that each of the [side files](Scenario::side_files) is read from.
    #[cfg(feature = "cli")]
    pub(crate) fn side_file_paths(&self) -> Vec<std::path::PathBuf> {
        let path_of = |written: &str| match self.attached.get(written) {
            // A document that was read from a file is named after it.
            Some(document) => document.name.clone().into(),
            None => self.folder.join(written),
        };
        self.side_files().into_iter().map(path_of).collect()
    }
}
