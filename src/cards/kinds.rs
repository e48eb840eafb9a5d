//! Decks of cards that have only names, and the groups that they are sorted into.

use indexmap::IndexMap;
use itertools::Itertools;

use super::error::DeckError;
use super::list::{DeckList, GroupDoubt, HeadingGroup, bare_names};
use super::notation::{is_separator, plain_spelling};
use super::set::{CardSet, NamedCards, Slot};
use crate::base::error::{BadInput, Error, Result};
use crate::base::suggest::{did_you_mean, listing, nearest};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kinds {
    /// Each different card.
    kinds: Vec<Kind>,
    /// The copies of a card that a list names with their printing, as `Nora CCC 185`.
    printings: Vec<Kind>,
    /// For each slot, the place of its card in `kinds`.
    kind_of_slot: Vec<usize>,
    groups: Vec<NamedCards>,
    /// The groups that the headings of a list make. Any other name hides one.
    headings: Vec<(HeadingGroup, CardSet)>,
    /// The cards of a list that are not dealt, as in a sideboard. Only messages use them.
    left_out: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Kind {
    name: String,
    spelling: String,
    slots: Vec<usize>,
}

impl Kind {
    fn new(name: &str) -> Kind {
        Kind { name: name.to_owned(), spelling: plain_spelling(name), slots: Vec::new() }
    }

    fn cards(&self) -> CardSet {
        self.slots.iter().copied().map(Slot::new).collect()
    }
}

impl Kinds {
    /// The copies must be within the limit on a deck.
    pub(super) fn new(counts: Vec<(String, usize)>) -> Kinds {
        let mut deck = Kinds::default();
        for (place, (name, copies)) in counts.into_iter().enumerate() {
            let slots = deck.add_slots(place, copies);
            deck.kinds.push(Kind { slots, ..Kind::new(&name) });
        }
        deck
    }

    /// The main deck of a list. The printings of one card add up, though their slots stay in the order of the lines.
    pub fn of_list(list: &DeckList) -> Kinds {
        let mut deck = Kinds::default();
        let mut kinds: IndexMap<String, Kind> = IndexMap::new();
        let mut kind_of_line = Vec::new();
        for ((name, copies), bare_name) in list.main.iter().zip(bare_names(&list.main)) {
            let kind = Kind::new(bare_name);
            let entry = kinds.entry(kind.spelling.clone());
            let slots = deck.add_slots(entry.index(), *copies);
            kind_of_line.push(entry.index());
            entry.or_insert(kind).slots.extend(&slots);
            if name != bare_name {
                deck.printings.push(Kind { slots, ..Kind::new(name) });
            }
        }
        deck.kinds = kinds.into_values().collect();
        for group in &list.groups {
            let cards = group.cards.iter().map(|&line| deck.kinds[kind_of_line[line]].cards()).collect();
            deck.headings.push((group.clone(), cards));
        }
        let left_out = list.others.iter().map(|(name, _)| name.as_str()).chain(bare_names(&list.others));
        deck.left_out = left_out.unique().map(str::to_owned).collect();
        deck
    }

    /// Gives the next slots to so many copies of a card.
    fn add_slots(&mut self, kind: usize, copies: usize) -> Vec<usize> {
        let first = self.kind_of_slot.len();
        self.kind_of_slot.resize(first + copies, kind);
        (first..first + copies).collect()
    }

    pub fn add_group(&mut self, name: &str, cards: CardSet) {
        self.groups.push(NamedCards { name: name.to_owned(), copies: cards });
    }

    pub(super) fn cards(&self) -> CardSet {
        (0..self.kind_of_slot.len()).map(Slot::new).collect()
    }

    pub fn faces(&self) -> Vec<CardSet> {
        self.kinds.iter().map(Kind::cards).collect()
    }

    /// The copies of each printing.
    pub(super) fn printings(&self) -> impl Iterator<Item = CardSet> {
        self.printings.iter().map(Kind::cards)
    }

    /// Whether some card has a printing that only some of its copies are of.
    pub fn joins_printings(&self) -> bool {
        let is_part = |printing: &Kind| {
            printing.slots.first().is_some_and(|&slot| self.kinds[self.kind_of_slot[slot]].slots != printing.slots)
        };
        self.printings.iter().any(is_part)
    }

    /// The groups that the headings of its list make, with their cards.
    pub fn headings(&self) -> &[(HeadingGroup, CardSet)] {
        &self.headings
    }

    /// In the order of [`Kinds::faces`].
    pub fn card_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.kinds.iter().map(|kind| kind.name.as_str())
    }

    /// Of the groups, and then of the cards.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        let groups = self.groups.iter().map(|group| group.name.as_str());
        let headings = self.headings.iter().map(|(group, _)| group.name.as_str());
        groups.chain(headings).chain(self.card_names())
    }

    fn kinds_and_printings(&self) -> impl Iterator<Item = &Kind> {
        self.kinds.iter().chain(&self.printings)
    }

    /// The group or the card of just this name, or else the cards under such a heading.
    pub fn named_set(&self, name: &str) -> Option<Result<CardSet>> {
        let group = self.groups.iter().find(|group| group.name == name).map(|group| group.copies);
        let own = group.or_else(|| self.kinds.iter().find(|kind| kind.name == name).map(Kind::cards));
        own.map(Ok).or_else(|| self.under_heading(name))
    }

    pub fn is_group(&self, name: &str) -> bool {
        self.groups.iter().any(|group| group.name == name) || self.under_heading(name).is_some()
    }

    fn under_heading(&self, name: &str) -> Option<Result<CardSet>> {
        let (group, cards) = self.headings.iter().find(|(group, _)| group.is_called(name))?;
        if self.find(name).is_some() {
            return None;
        }
        let name = group.name.clone();
        Some(match group.doubt {
            None => Ok(*cards),
            Some(GroupDoubt::OpenEnd { line }) => Err(DeckError::DoubtfulGroup { group: name, line }.error().help(
                "in the list, put a heading such as `Other:` above that line, or remove the blank line or comment above it",
            )),
            Some(GroupDoubt::Miscounted { line }) => Err(DeckError::MiscountedGroup { group: name, line }.error().help(
                "in the list, correct the number, or put a heading such as `Other:` above the cards that do not belong",
            )),
        })
    }

    /// The card of this name, or else the only one that is spelt so but for [`plain_spelling`].
    fn find(&self, name: &str) -> Option<&Kind> {
        self.kinds_and_printings().find(|kind| kind.name == name).or_else(|| {
            let spelling = plain_spelling(name);
            self.kinds_and_printings().filter(|kind| kind.spelling == spelling).exactly_one().ok()
        })
    }

    /// The copies of one card, or the cards under one heading.
    pub fn copies_of(&self, name: &str) -> Result<CardSet> {
        let copies = self.find(name).map(|kind| Ok(kind.cards()));
        copies.or_else(|| self.under_heading(name)).unwrap_or_else(|| Err(self.unknown(name)))
    }

    fn unknown(&self, name: &str) -> Error {
        let error = DeckError::NoSuchCard(name.to_owned()).error();
        let spelling = plain_spelling(name);
        if self.left_out.iter().any(|other| plain_spelling(other) == spelling) {
            return error.help("the list has it, but not in the main deck, and only that is dealt");
        }
        if self.is_group(name) {
            return error.help("that is a group, and here each card is named by itself");
        }
        // Players call `Ysolt, the Heir` and `Rook // Ruin` by their first words.
        let is_called_so =
            |kind: &&Kind| kind.spelling.strip_prefix(&spelling).is_some_and(|rest| rest.starts_with([' ', ',', '/']));
        let called_so = self.kinds.iter().filter(is_called_so).map(|kind| kind.name.as_str()).collect_vec();
        error.help(match (&called_so[..], nearest(name, self.names())) {
            ([meant], _) => did_you_mean(meant),
            ([], Some(meant)) => did_you_mean(meant),
            ([], None) => listing(&self.card_names().collect_vec()),
            (several, _) => listing(several),
        })
    }

    /// Each card that `text` names. A name may have spaces and commas itself, so the longest that fits is taken.
    pub(super) fn look_up(&self, text: &str) -> Result<Vec<NamedCards>> {
        let most_words =
            self.kinds_and_printings().map(|kind| kind.name.split(is_separator).count()).max().unwrap_or(0);
        let mut found = Vec::new();
        let mut rest = text.trim_matches(is_separator);
        while !rest.is_empty() {
            let word_ends = rest.match_indices(is_separator).map(|(at, _)| at).chain([rest.len()]);
            let word_ends =
                word_ends.filter(|&end| !rest[..end].ends_with(is_separator)).take(most_words + 1).collect_vec();
            let Some((end, kind)) = word_ends.iter().rev().find_map(|&end| Some((end, self.find(&rest[..end])?)))
            else {
                return Err(self.unknown(self.meant_name(rest, &word_ends)));
            };
            found.push(NamedCards { name: kind.name.clone(), copies: kind.cards() });
            rest = rest[end..].trim_start_matches(is_separator);
        }
        Ok(found)
    }

    /// The start of `text` that was most likely meant as one name.
    fn meant_name<'a>(&self, text: &'a str, word_ends: &[usize]) -> &'a str {
        if self.separator() == " " {
            return &text[..word_ends[0]];
        }
        let names = self.kinds.iter().map(|kind| &kind.name).chain(&self.left_out).map(String::as_str);
        let mut starts = word_ends.iter().map(|&end| &text[..end]);
        let like_a_name = starts.clone().rfind(|start| nearest(start, names.clone()).is_some());
        like_a_name.or(starts.rfind(|start| !start.contains([',', ';']))).unwrap_or(text)
    }

    /// What stands between the cards of a list: a space, unless a name has one.
    pub(super) fn separator(&self) -> &'static str {
        if self.kinds_and_printings().any(|kind| kind.name.contains(is_separator)) { "; " } else { " " }
    }

    pub(super) fn list(&self, cards: CardSet) -> String {
        let kinds = cards.iter().map(|slot| self.kind_of_slot[slot.index()]).sorted();
        kinds.map(|kind| &self.kinds[kind].name).join(self.separator())
    }
}

#[cfg(test)]
mod tests {
    use crate::cards::{CardSet, Deck};

    fn deck() -> Deck {
        let names = ["Ysolt, the Ferryman's Heir", "Rook // Ruin", "Rook", "Déjà Brew", "8472357"];
        Deck::with_kinds(names.map(|name| (name.to_owned(), 2)).into()).unwrap()
    }

    fn read(text: &str) -> String {
        deck().take(text, CardSet::EMPTY).map_or_else(|error| error.to_string(), |cards| deck().list(cards))
    }

    #[test]
    fn names_with_spaces_and_commas_are_told_apart() {
        let listed = "Ysolt, the Ferryman's Heir; Rook // Ruin; Rook; Rook";
        assert_eq!(read("Rook, Ysolt, the Ferryman's Heir, Rook // Ruin Rook"), listed);
        assert_eq!(read(listed), listed);
    }

    #[test]
    fn a_name_is_found_however_it_is_typed() {
        assert_eq!(read("ysolt, the ferryman’s  heir"), "Ysolt, the Ferryman's Heir");
        assert_eq!(read("Rook/Ruin"), "Rook // Ruin");
        assert_eq!(read("De\u{301}ja\u{300}\u{a0}Brew"), "Déjà Brew");
        assert_eq!(read("08472357"), "8472357");
    }

    #[test]
    fn a_slip_is_named_with_the_nearest_card() {
        assert!(read("Rook, Deja Brew, Rook").contains("no card `Deja Brew`"));
        assert!(read("Deja Brew").contains("did you mean `Déjà Brew`?"));
        assert!(read("Ysolt").contains("did you mean `Ysolt, the Ferryman's Heir`?"));
    }
}
