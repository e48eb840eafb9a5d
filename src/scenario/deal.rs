//! `deck` and `[deal]`: as written, and as they turn out at one point of a sweep.

use std::sync::Arc;

use itertools::Itertools;

use super::ScenarioError;
use super::document::{Entry, Section, choose, require_name};
use crate::base::error::{BadInput, Result};
use crate::base::limits::{DECK_CARDS, ZONES};
use crate::base::source::{Located, Span};
use crate::cards::{CardSet, Deck, Suited, parse_ranks, parse_suits};
use crate::expr::compile::{Compiler, Names, Scalar, Setup, Workspace};
use crate::expr::graph::{Layout, Selection};
use crate::expr::syntax::Expr;
use crate::poker::{HandRange, RangeError, Ranking};

/// A value, or in braces an expression of parameters.
#[derive(Clone, Debug)]
enum Template {
    Plain(Located<Scalar>),
    Braced(Expr),
}

#[derive(Clone, Debug)]
pub struct DeckSpec {
    cards: DeckCards,
    ranking: Option<Template>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
enum DeckCards {
    Named(Template),
    Suited { ranks: Option<Template>, suits: Option<Template>, copies: Option<Template> },
    Kinds(Vec<(Located<String>, Template)>),
}

#[derive(Clone, Debug, Default)]
pub struct DealSpec {
    zones: Vec<(Located<String>, ZoneSpec)>,
    /// Where each zone's cards are written.
    pub(super) spans: Vec<Span>,
}

#[derive(Clone, Debug)]
enum ZoneSpec {
    /// A size or known cards; a template may turn out to be either.
    Plain(Template),
    Range(Template),
    Detailed {
        known: Option<Template>,
        size: Option<Template>,
    },
}

impl Template {
    fn read(entry: Entry) -> Result<Template> {
        match entry.value.as_str() {
            Some(text) if text.starts_with('{') && text.ends_with('}') => {
                Ok(Template::Braced(entry.expression_in(text, 1..text.len() - 1)?))
            }
            _ => Ok(Template::Plain(Located::new(entry.scalar()?, entry.span))),
        }
    }

    fn expression(&self) -> Option<&Expr> {
        if let Template::Braced(expr) = self { Some(expr) } else { None }
    }

    fn span(&self) -> Span {
        match self {
            Template::Plain(plain) => plain.span,
            Template::Braced(expr) => expr.span,
        }
    }

    fn value(&self, names: Names) -> Result<Scalar> {
        let expr = match self {
            Template::Plain(plain) => return Ok(plain.value.clone()),
            Template::Braced(expr) => expr,
        };
        let mut workspace = Workspace::new(setup(None, &DealSpec::default(), names)?);
        let output = Compiler::new(&mut workspace, names).over_all_deals(expr)?;
        let constant = |node| workspace.graph.constant(node).expect("with no deal everything is constant");
        match workspace.faults.error(constant(output.fault)) {
            Some(error) => Err(error.clone()),
            None => Ok(output.meaning.scalar(constant(output.node))),
        }
    }

    fn count(&self, names: Names) -> Result<usize> {
        let count = if let Scalar::Number(number) = self.value(names)? { number.to_i64() } else { None };
        count.and_then(|count| usize::try_from(count).ok()).ok_or_else(|| {
            let error = ScenarioError::Expected("a whole number of cards, 0 or more").at(self.span());
            error.help("write a number such as `5`, or an expression of parameters such as `\"{size}\"`")
        })
    }

    /// Reads the text with `parse`, and points its errors here.
    fn parsed<T>(&self, names: Names, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let Scalar::Text(text) = self.value(names)? else {
            return Err(ScenarioError::Expected("text").at(self.span()).help("put it in double quotes"));
        };
        parse(&text).map_err(|error| match names.parameters.iter().any(|binding| binding.name == text) {
            true => error.at(self.span()).help(format!("to use the parameter, write `\"{{{text}}}\"`")),
            false if text.parse::<usize>().is_ok() => {
                error.at(self.span()).help("a number of random cards is written without quotes")
            }
            false => error.at(self.span()),
        })
    }
}

impl DeckSpec {
    pub(super) fn read(root: Section) -> Result<Option<DeckSpec>> {
        let ranking = root.optional("ranking", Template::read)?;
        let Some(entry) = root.get("deck") else {
            return ranking.map_or(Ok(None), |ranking| Err(ScenarioError::Needs("ranking", "deck").at(ranking.span())));
        };
        let cards = if entry.value.is_table() {
            let section = entry.section()?.only(&["ranks", "suits", "copies", "cards"])?;
            section.exclude("cards", &["ranks", "suits", "copies"])?;
            let part = |key| section.optional(key, Template::read);
            match section.optional("cards", Entry::section)? {
                Some(kinds) => DeckCards::Kinds(named(kinds, Template::read)?),
                None => DeckCards::Suited { ranks: part("ranks")?, suits: part("suits")?, copies: part("copies")? },
            }
        } else {
            DeckCards::Named(Template::read(entry)?)
        };
        Ok(Some(DeckSpec { cards, ranking, span: entry.span }))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &Located<String>> {
        let kinds = if let DeckCards::Kinds(kinds) = &self.cards { &kinds[..] } else { &[] };
        kinds.iter().map(|(name, _)| name)
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let templates = match &self.cards {
            DeckCards::Named(name) => vec![name],
            DeckCards::Suited { ranks, suits, copies } => [ranks, suits, copies].into_iter().flatten().collect(),
            DeckCards::Kinds(kinds) => kinds.iter().map(|(_, count)| count).collect(),
        };
        templates.into_iter().chain(&self.ranking).filter_map(Template::expression)
    }

    fn resolve(&self, names: Names) -> Result<(Deck, Ranking)> {
        let deck = match &self.cards {
            DeckCards::Named(name) => Ok(name.parsed(names, Deck::named)?),
            DeckCards::Suited { ranks, suits, copies } => Deck::with_suits(
                ranks.as_ref().map_or(Ok(Suited::poker().ranks), |ranks| ranks.parsed(names, parse_ranks))?,
                suits.as_ref().map_or(Ok(Suited::poker().suits), |suits| suits.parsed(names, parse_suits))?,
                copies.as_ref().map_or(Ok(1), |copies| copies.count(names))?,
            ),
            DeckCards::Kinds(kinds) => Deck::with_kinds(
                kinds
                    .iter()
                    .map(|(name, count)| count.count(names).map(|count| (name.value.clone(), count)))
                    .try_collect()?,
            ),
        };
        let help = format!("a deck has from 1 to {DECK_CARDS} cards, and lists each rank and suit once");
        let deck = deck.map_err(|cause| cause.at(self.span).help(help))?;
        let ranking = match &self.ranking {
            Some(ranking) => ranking.parsed(names, |name| choose(name, "ranking", &Ranking::NAMED))?,
            None if matches!(self.cards, DeckCards::Named(_)) && deck.suited() == Some(&Suited::short()) => {
                Ranking::Short
            }
            None => Ranking::Standard,
        };
        Ok((deck, ranking))
    }
}

fn named<T>(section: Section, read: impl Fn(Entry) -> Result<T>) -> Result<Vec<(Located<String>, T)>> {
    section.entries().map(|(name, entry)| require_name(&name).and_then(|()| Ok((name, read(entry)?)))).collect()
}

impl ZoneSpec {
    fn read(entry: Entry) -> Result<ZoneSpec> {
        if !entry.value.is_table() {
            return Ok(ZoneSpec::Plain(Template::read(entry)?));
        }
        let section = entry.section()?.only(&["known", "size", "range"])?;
        section.exclude("range", &["known", "size"])?;
        if let Some(range) = section.optional("range", Template::read)? {
            return Ok(ZoneSpec::Range(range));
        }
        if section.get("known").is_none() {
            section.require("size")?;
        }
        Ok(ZoneSpec::Detailed {
            known: section.optional("known", Template::read)?,
            size: section.optional("size", Template::read)?,
        })
    }

    /// The known cards, and how many more are dealt at random.
    fn resolve(&self, deck: &Deck, taken: CardSet, names: Names) -> Result<(CardSet, usize)> {
        let (known, size) = match self {
            ZoneSpec::Plain(cards) if matches!(cards.value(names)?, Scalar::Text(_)) => (Some(cards), None),
            ZoneSpec::Range(_) => return Ok((CardSet::EMPTY, 2)),
            ZoneSpec::Plain(size) => (None, Some(size)),
            ZoneSpec::Detailed { known, size } => (known.as_ref(), size.as_ref()),
        };
        let known = known.map_or(Ok(CardSet::EMPTY), |known| known.parsed(names, |text| deck.take(text, taken)))?;
        let Some(written) = size else { return Ok((known, 0)) };
        let size = written.count(names)?;
        let random = size.checked_sub(known.len()).ok_or_else(|| {
            let error = ScenarioError::KnownExceedsSize { known: known.len(), size };
            error.at(written.span()).help("`size` counts the known cards too")
        })?;
        Ok((known, random))
    }
}

impl DealSpec {
    pub(super) fn read(entry: Entry) -> Result<DealSpec> {
        let section = entry.section()?;
        let zones = named(section, ZoneSpec::read)?;
        match zones.get(ZONES) {
            Some((name, _)) => {
                Err(ScenarioError::TooManyZones(zones.len()).at(name.span).help("join zones that nothing mentions"))
            }
            None => Ok(DealSpec { zones, spans: section.entries().map(|(_, entry)| entry.span).collect() }),
        }
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Located<String>> {
        self.zones.iter().map(|(name, _)| name)
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let templates = self.zones.iter().flat_map(|(_, zone)| match zone {
            ZoneSpec::Plain(only) | ZoneSpec::Range(only) => vec![only],
            ZoneSpec::Detailed { known, size } => known.iter().chain(size).collect(),
        });
        templates.filter_map(Template::expression)
    }
}

/// The ranges among the zones that have a place. One that has every hand alike is just two random cards.
fn resolve_ranges<'a>(
    dealt: impl Iterator<Item = &'a ZoneSpec>,
    deck: &Deck,
    free: CardSet,
    names: Names,
) -> Result<Vec<(usize, Arc<HandRange>)>> {
    let mut ranges: Vec<(usize, Arc<HandRange>)> = Vec::new();
    for (place, zone) in dealt.enumerate() {
        let ZoneSpec::Range(written) = zone else { continue };
        let range = written.parsed(names, |text| HandRange::parse(text, deck))?.within(free);
        if range.hands().is_empty() {
            return Err(RangeError::Emptied
                .at(written.span())
                .help("check the board, the dead cards and the known hands"));
        }
        if range != HandRange::any_two(free) {
            ranges.push((place, Arc::new(range)));
        }
        if !HandRange::can_be_dealt(&ranges.iter().map(|(_, range)| &**range).collect_vec()) {
            return Err(RangeError::Crowded.at(written.span()).help("widen one of the ranges"));
        }
    }
    Ok(ranges)
}

pub(super) fn setup(deck: Option<&DeckSpec>, deal: &DealSpec, names: Names) -> Result<Setup> {
    let (deck, ranking) = deck.map_or(Ok((Deck::none(), Ranking::Standard)), |deck| deck.resolve(names))?;
    let (mut taken, mut needed, mut zones) = (CardSet::EMPTY, 0, Vec::new());
    let mut first_too_many = None;
    for (name, zone) in &deal.zones {
        let (known, random) = zone.resolve(&deck, taken, names)?;
        taken |= known;
        needed += known.len() as u128 + random as u128;
        first_too_many = first_too_many.or((needed > deck.cards().len() as u128).then_some(name.span));
        zones.push((name, known, random));
    }
    if let Some(span) = first_too_many {
        let error = ScenarioError::TooManyCards { needed, available: deck.cards().len() };
        return Err(error.at(span).help("make the zones smaller, or take a larger deck"));
    }
    let free = deck.cards() - taken;
    let mut sizes = zones.iter().map(|&(_, _, random)| random).filter(|&random| random > 0).collect_vec();
    let undealt = free.len() - sizes.iter().sum::<usize>();
    let is_dealt = |zone: &(_, (_, CardSet, usize))| zone.1.2 > 0;
    let dealt = deal.zones.iter().zip(zones.iter().copied()).filter(is_dealt).map(|((_, zone), _)| zone);
    let ranges = resolve_ranges(dealt, &deck, free, names)?;
    if undealt > 0 || sizes.is_empty() || ranges.last().is_some_and(|(place, _)| place + 1 == sizes.len()) {
        sizes.push(undealt);
    }
    let (layout, mut places) = (Layout { free, sizes, ranges }, 0..);
    let zone = |(name, known, random): (&Located<String>, CardSet, usize)| {
        (name.value.clone(), Selection::zone(&layout, known, if random > 0 { places.next() } else { None }))
    };
    Ok(Setup { deck, ranking, zones: zones.into_iter().map(zone).collect(), layout })
}
