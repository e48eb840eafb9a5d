//! The deck list that a scenario names. It is read once, so that a long run has one deck whatever becomes of the file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::error::ScenarioError;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Source};
use crate::base::text;
use crate::cards::{CardSet, DeckList, EXPORT, HeadingGroup, Kinds};

#[derive(Clone, Debug)]
pub struct ListFile {
    /// As the scenario writes it.
    pub path: Located<String>,
    on_disk: PathBuf,
    contents: OnceLock<Arc<ListContents>>,
}

#[derive(Debug)]
pub struct ListContents {
    pub source: Arc<Source>,
    list: DeckList,
    pub kinds: Arc<Kinds>,
}

/// One of the different cards in the main deck of a deck list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ListedCard {
    /// As `cards` takes it in an expression.
    pub name: String,
    /// How many the main deck has, of all its printings.
    pub copies: usize,
    /// The groups that it is in by the list's headings, such as `lands`. A group whose end is in doubt has no cards.
    pub groups: Vec<String>,
}

impl ListContents {
    fn read(source: Source) -> Result<Arc<ListContents>> {
        let source = Arc::new(source);
        let list = DeckList::parse(&source.text).map_err(|error| error.in_source(&source))?;
        let kinds = Arc::new(Kinds::of_list(&list));
        Ok(Arc::new(ListContents { source, list, kinds }))
    }

    /// All that results depend on, as text. A heading counts only if it is among the `names` that the scenario has.
    pub fn facts(&self, names: &[&str]) -> String {
        let mut facts = self.list.main.iter().map(|(name, copies)| format!("{copies} {name}")).collect_vec();
        // Such a name takes in the lines with printings too, so it means more than its own line says.
        let has_more_copies =
            |(name, copies): &&(String, usize)| self.kinds.copies_of(name).is_ok_and(|all| all.len() > *copies);
        if self.kinds.joins_printings() {
            facts.extend(
                self.list.main.iter().filter(has_more_copies).map(|(name, _)| format!("all printings of {name}")),
            );
        }
        // A heading such as `2:` always counts, since a number that is worked out may name it, as in `cards(n + 1)`.
        let may_be_named = |group: &&HeadingGroup| {
            !group.name.contains(char::is_alphabetic) || names.iter().any(|name| group.is_called(name))
        };
        let named = self.list.groups.iter().filter(may_be_named);
        facts.extend(named.map(|group| format!("{}: {}", group.name, group.cards.iter().join(" "))));
        facts.join("\n")
    }

    pub fn cards(&self) -> Vec<ListedCard> {
        let listed = |(name, copies): (&str, CardSet)| {
            let headings = self.kinds.headings().iter();
            let own = headings.filter(|(group, cards)| group.doubt.is_none() && !cards.is_disjoint(copies));
            let groups = own.map(|(group, _)| group.name.clone()).collect();
            ListedCard { name: name.to_owned(), copies: copies.len(), groups }
        };
        self.kinds.card_names().zip(self.kinds.faces()).map(listed).collect()
    }

    /// How the list was read, in a line.
    pub fn summary(&self) -> String {
        let size = |cards: &[(String, usize)]| cards.iter().map(|&(_, copies)| copies).sum::<usize>();
        let (dealt, different) = (size(&self.list.main), self.kinds.faces().len());
        let mut summary = format!("{}: a main deck of {dealt} cards, {different} different", self.source.name);
        if !self.list.others.is_empty() {
            summary += &format!("; the {} outside it are not dealt", size(&self.list.others));
        }
        let usable = self.kinds.headings().iter().filter(|(group, _)| group.doubt.is_none());
        let groups = usable.map(|(group, cards)| format!("{} ({})", group.name, cards.len())).join(", ");
        if !groups.is_empty() {
            summary += &format!("; groups: {groups}");
        }
        summary
    }
}

impl ListFile {
    pub fn new(path: Located<String>, folder: &Path) -> ListFile {
        ListFile { on_disk: folder.join(&path.value), path, contents: OnceLock::new() }
    }

    pub fn attach(&mut self, source: Source) -> Result<()> {
        self.contents = OnceLock::from(ListContents::read(source)?);
        Ok(())
    }

    pub fn contents(&self) -> Result<&ListContents> {
        if let Some(contents) = self.contents.get() {
            return Ok(contents);
        }
        if self.path.value.contains("://") {
            return Err(ScenarioError::LinkAsList.at(self.path.span).help(EXPORT));
        }
        let source = text::read_side_file(&self.on_disk, self.path.span)?;
        let contents = ListContents::read(source)?;
        Ok(self.contents.get_or_init(|| contents))
    }
}
