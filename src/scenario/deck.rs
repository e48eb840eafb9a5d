//! `deck`, `groups` and `ranking`: as written, and as they turn out at one point of a sweep.

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use super::document::{Entry, Section, choose};
use super::error::ScenarioError;
use super::list_file::ListFile;
use super::template::{Scope, Template};
use crate::base::error::{BadInput, Result};
use crate::base::limits::DECK_CARDS;
use crate::base::source::{Located, Span};
use crate::cards::{CardSet, Deck, Kinds, Suited, parse_ranks, parse_suits};
use crate::expr::compile::Names;
use crate::expr::syntax::Expr;
use crate::games::poker::Ranking;

pub(super) const KEYS: [&str; 7] = ["ranks", "suits", "copies", "jokers", "cards", "list", "groups"];
const SUITED_KEYS: [&str; 4] = ["ranks", "suits", "copies", "jokers"];

#[derive(Clone, Debug)]
pub struct DeckSpec {
    cards: DeckCards,
    groups: Vec<Group>,
    ranking: Option<Template>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
enum DeckCards {
    Named(Template),
    Suited(Box<SuitedSpec>),
    Kinds(Vec<(Located<String>, Template)>),
    Listed(ListFile),
}

#[derive(Clone, Debug)]
struct SuitedSpec {
    ranks: Option<Template>,
    suits: Option<Template>,
    copies: Option<Template>,
    jokers: Option<Template>,
}

#[derive(Clone, Debug)]
struct Group {
    name: Located<String>,
    cards: Vec<Located<String>>,
}

impl DeckCards {
    fn read(entry: Entry, folder: &Path) -> Result<DeckCards> {
        if !entry.is_section() {
            return Ok(DeckCards::Named(Template::read(entry)?));
        }
        let section = entry.section()?.only(&KEYS)?;
        section.exclude("cards", &SUITED_KEYS)?;
        section.exclude("list", &[&SUITED_KEYS[..], &["cards"]].concat())?;
        if let Some(path) = section.optional("list", Entry::string)? {
            return Ok(DeckCards::Listed(ListFile::new(path, folder)));
        }
        if let Some(kinds) = section.optional("cards", Entry::section)? {
            return kinds.entries().map(read_kind).try_collect().map(DeckCards::Kinds);
        }
        let part = |key| section.optional(key, Template::read);
        let (ranks, suits, copies, jokers) = (part("ranks")?, part("suits")?, part("copies")?, part("jokers")?);
        Ok(DeckCards::Suited(Box::new(SuitedSpec { ranks, suits, copies, jokers })))
    }
}

fn read_kind((name, copies): (Located<String>, Entry)) -> Result<(Located<String>, Template)> {
    if name.value.trim() != name.value || name.value.is_empty() || name.value.contains(char::is_control) {
        let help = "a card's name is not empty, is on one line, and has no space at either end";
        return Err(ScenarioError::BadName(name.value).at(name.span).help(help));
    }
    Ok((name, Template::read(copies)?))
}

/// `groups` stands beside `deck` or inside it.
fn read_groups(root: Section, deck: Entry) -> Result<Vec<Group>> {
    let inside = deck.section().ok().and_then(|deck| deck.get("groups"));
    if let (Some(_), Some(beside)) = (inside, root.get("groups")) {
        return Err(ScenarioError::Repeated("groups".to_owned()).at(beside.span).help("`deck` has them too; keep one"));
    }
    let Some(groups) = inside.or(root.get("groups")) else { return Ok(Vec::new()) };
    // The cards of a .ydk file are numbers.
    let card = |card: Entry| match card.number() {
        Ok(number) if number.is_whole() => Ok(Located::new(number.to_string(), card.span)),
        _ => card.string(),
    };
    let cards = |cards: Entry| cards.one_or_more().into_iter().map(card).collect();
    Ok(groups.section()?.named(cards)?.into_iter().map(|(name, cards)| Group { name, cards }).collect())
}

impl DeckSpec {
    /// A list is looked for from `folder`.
    pub(super) fn read(root: Section, folder: &Path) -> Result<Option<DeckSpec>> {
        let ranking = root.optional("ranking", Template::read)?;
        let Some(entry) = root.get("deck") else {
            let stray = ["ranking", "groups"].into_iter().find_map(|key| Some((key, root.get(key)?)));
            return stray.map_or(Ok(None), |(key, entry)| Err(ScenarioError::Needs(key, "deck").at(entry.span)));
        };
        let cards = DeckCards::read(entry, folder)?;
        let groups = read_groups(root, entry)?;
        if let (Some(group), DeckCards::Named(_) | DeckCards::Suited(_)) = (groups.first(), &cards) {
            let help = "with ranks and suits, name a set under `[let]`, as `red = \"hearts + diamonds\"`";
            return Err(ScenarioError::GroupsWithoutNames.at(group.name.span).help(help));
        }
        Ok(Some(DeckSpec { cards, groups, ranking, span: entry.span }))
    }

    /// The cards that the scenario itself names.
    pub(super) fn kinds(&self) -> impl Iterator<Item = &Located<String>> {
        let kinds = if let DeckCards::Kinds(kinds) = &self.cards { &kinds[..] } else { &[] };
        kinds.iter().map(|(name, _)| name)
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = &Located<String>> {
        self.groups.iter().map(|group| &group.name)
    }

    /// What its groups list.
    pub(super) fn grouped_names(&self) -> impl Iterator<Item = &str> {
        self.groups.iter().flat_map(|group| &group.cards).map(|card| card.value.as_str())
    }

    /// Whether `name` may be one of its cards or groups. A list is not opened to tell.
    pub(super) fn may_define(&self, name: &str) -> bool {
        self.list().is_some() || self.kinds().chain(self.groups()).any(|own| own.value == name)
    }

    pub(super) fn list(&self) -> Option<&ListFile> {
        if let DeckCards::Listed(list) = &self.cards { Some(list) } else { None }
    }

    pub(super) fn list_mut(&mut self) -> Option<&mut ListFile> {
        if let DeckCards::Listed(list) = &mut self.cards { Some(list) } else { None }
    }

    fn card_templates(&self) -> Vec<&Template> {
        match &self.cards {
            DeckCards::Named(name) => vec![name],
            DeckCards::Suited(deck) => {
                [&deck.ranks, &deck.suits, &deck.copies, &deck.jokers].into_iter().flatten().collect()
            }
            DeckCards::Kinds(kinds) => kinds.iter().map(|(_, count)| count).collect(),
            DeckCards::Listed(_) => Vec::new(),
        }
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.card_templates().into_iter().chain(&self.ranking).filter_map(Template::expression)
    }

    /// Checks the parts that are written out. Those in braces wait for their parameters, which `--set` may change, and
    /// a list waits too, as it may yet be attached.
    pub(super) fn check(&self, names: Names) -> Result<()> {
        let scope = Scope { names, deck: &Deck::none(), ranking: Ranking::Standard };
        let is_plain = |template: &Template| template.expression().is_none();
        if self.list().is_none() && self.card_templates().into_iter().all(is_plain) {
            self.resolve_cards(scope)?;
        }
        if let Some(ranking) = self.ranking.as_ref().filter(|ranking| is_plain(ranking)) {
            resolve_ranking(ranking, scope)?;
        }
        Ok(())
    }

    fn resolve_cards(&self, scope: Scope) -> Result<Deck> {
        let count = |count: &Option<Template>, usual| count.as_ref().map_or(Ok(usual), |count| count.count(scope));
        let poker = Suited::poker();
        let deck = match &self.cards {
            DeckCards::Named(name) => Ok(name.parsed(scope, Deck::named)?),
            DeckCards::Suited(deck) => Deck::with_suits(Suited {
                ranks: deck.ranks.as_ref().map_or(Ok(poker.ranks), |ranks| ranks.parsed(scope, parse_ranks))?,
                suits: deck.suits.as_ref().map_or(Ok(poker.suits), |suits| suits.parsed(scope, parse_suits))?,
                copies: count(&deck.copies, 1)?,
                jokers: count(&deck.jokers, 0)?,
                other_order: None,
            }),
            DeckCards::Kinds(kinds) => Deck::with_kinds(
                kinds
                    .iter()
                    .map(|(name, count)| count.count(scope).map(|count| (name.value.clone(), count)))
                    .try_collect()?,
            ),
            DeckCards::Listed(file) => Ok(Deck::Kinds(Arc::clone(&file.contents()?.kinds))),
        };
        let help = format!("a deck has from 1 to {DECK_CARDS} cards, and lists each rank and suit once");
        let mut deck = deck.map_err(|cause| cause.at(self.span).help(help))?;
        if let Deck::Kinds(kinds) = &mut deck
            && !self.groups.is_empty()
        {
            self.add_groups(Arc::make_mut(kinds))?;
        }
        Ok(deck)
    }

    fn add_groups(&self, kinds: &mut Kinds) -> Result<()> {
        for group in &self.groups {
            let copies = |card: &Located<String>| kinds.copies_of(&card.value).map_err(|error| error.at(card.span));
            let cards: CardSet = group.cards.iter().map(copies).try_collect()?;
            kinds.add_group(&group.name.value, cards);
        }
        Ok(())
    }

    pub(super) fn resolve(&self, names: Names) -> Result<(Deck, Ranking)> {
        let scope = Scope { names, deck: &Deck::none(), ranking: Ranking::Standard };
        let deck = self.resolve_cards(scope)?;
        let ranking = match &self.ranking {
            Some(ranking) => resolve_ranking(ranking, scope)?,
            None if matches!(self.cards, DeckCards::Named(_)) && deck.suited() == Some(&Suited::short()) => {
                Ranking::Short
            }
            None => Ranking::Standard,
        };
        Ok((deck, ranking))
    }
}

fn resolve_ranking(ranking: &Template, scope: Scope) -> Result<Ranking> {
    ranking.parsed(scope, |name| choose(name, "ranking", &Ranking::NAMED))
}
