//! Functions of card sets that belong to no one game.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::builtin::{Body, Builtin, Decks, Takes};
use super::rank::rank;
use super::suit_lengths::{lengths, shape};
use crate::base::error::{BadInput, Result};
use crate::base::number::{Number, binomial};
use crate::base::source::{Located, Span};
use crate::cards::{CardSet, Deck, JOKER, is_separator, parse_ranks, parse_suits};
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Item, Operand, Origin, Reduction, Text, Value};
use crate::expr::graph::{Graph, NodeId, SetOperator};

const HAND_AND_CARDS: &[(&str, Takes)] = &[("hand", Takes::Cards), ("cards", Takes::Other)];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "cards",
        parameters: &[("text", Takes::Other)],
        decks: Decks::Any,
        help: "the cards that `text` names, with all their copies, as in `cards('As Ks')` or `cards('Lightning Bolt')`; also whole suits and ranks, as `'h'`, `'hearts'` or `'aces'`; or those of a list, as `cards(['A', 'B'])`",
        body: Body::Native(|compiler, arguments, _| cards_named(compiler, &arguments[0]).map(Value::set)),
    },
    Builtin {
        name: "has",
        parameters: HAND_AND_CARDS,
        decks: Decks::Any,
        help: "whether the hand holds at least one of the cards. Here and in the next two, `cards` is a set, a name such as `'Lightning Bolt'`, or a list of either",
        body: Body::Native(has),
    },
    Builtin {
        name: "has_all",
        parameters: HAND_AND_CARDS,
        decks: Decks::Any,
        help: "whether the hand holds every copy of each of the cards",
        body: Body::Native(has_all),
    },
    Builtin {
        name: "names",
        parameters: &[("cards", Takes::Other)],
        decks: Decks::Any,
        help: "a list with the name of each different card, as a label, in the deck's order. A fold or a [sweep](scenarios.md#a-row-for-each-card) can go over it",
        body: Body::Native(names),
    },
    Builtin {
        name: "len",
        parameters: &[("a", Takes::Other)],
        decks: Decks::Any,
        help: "the number of cards in a set, or of items in a list",
        body: Body::Native(len),
    },
    Builtin {
        name: "rank",
        parameters: &[("cards", Takes::Cards)],
        decks: Decks::Suited,
        help: "the highest rank, from 2 to 14 for an ace, or 0 for no cards or a joker",
        body: Body::Lazy(rank),
    },
    Builtin {
        name: "suit",
        parameters: &[("cards", Takes::Cards)],
        decks: Decks::Suited,
        help: "the whole suit of a card, or all the suits of several, as in `len(hand & suit(upcard))`",
        body: Body::Written("sum(s in suits where len(cards & s) > 0: s)"),
    },
    Builtin {
        name: "subsets",
        parameters: &[("cards", Takes::Cards), ("k", Takes::Optional(&Takes::Number))],
        decks: Decks::Any,
        help: "the list of all sets of `k` of the cards; without `k`, of every size from none to all",
        body: Body::Native(subsets),
    },
    Builtin {
        name: "shape",
        parameters: &[("hand", Takes::Cards)],
        decks: Decks::Suited,
        help: "the suit lengths, longest first, as a label such as `'5-3-3-2'`. It also compares with `'5332'`",
        body: Body::Native(shape),
    },
    Builtin {
        name: "lengths",
        parameters: &[("hand", Takes::Cards)],
        decks: Decks::Suited,
        help: "the suit lengths in the deck's order, as a label such as `'4-4-1-4'`. It also compares with `'4414'`",
        body: Body::Native(lengths),
    },
    Builtin {
        name: "points",
        parameters: &[("hand", Takes::Cards), ("values", Takes::Text)],
        decks: Decks::Any,
        help: "the sum of the cards' values, given by rank, suit, card or kind, as in `'A=11 T=10'` or `'h=1 Qs=13'`",
        body: Body::Native(points),
    },
    Builtin {
        name: "hcp",
        parameters: &[("hand", Takes::Cards)],
        decks: Decks::Suited,
        help: "high-card points: ace 4, king 3, queen 2, jack 1",
        body: Body::Written("sum(card in hand: max(rank(card) - 10, 0))"),
    },
];

/// The cards of a name, or of a list of names.
fn cards_named(compiler: &mut Compiler, names: &Operand) -> Result<NodeId> {
    let Value::List(items) = &names.value else { return cards_of_one_name(compiler, names) };
    let graph = compiler.graph();
    let none = graph.cards(CardSet::EMPTY);
    let mut all = none;
    for item in items.iter() {
        let named = cards_of_one_name(compiler, &Located::new(item.value.clone(), names.span))?;
        let named = compiler.graph().choose(item.present, named, none);
        all = compiler.graph().combine(SetOperator::Union, all, named);
    }
    Ok(all)
}

fn cards_of_one_name(compiler: &mut Compiler, name: &Operand) -> Result<NodeId> {
    // The cards of a .ydk file are numbers.
    let text = match name.value {
        Value::Number(_) if compiler.workspace.setup.deck.kinds().is_some() => compiler.constant(name)?.to_string(),
        _ => name.text()?.text.to_string(),
    };
    let cards = compiler.workspace.setup.deck.every_copy(&text).map_err(|error| error.at(name.origin()))?;
    Ok(compiler.named_cards(&text, cards))
}

/// A card set, or what `cards` makes one of.
fn set_or_names(compiler: &mut Compiler, operand: &Operand) -> Result<NodeId> {
    match &operand.value {
        Value::Cards(set, _) => Ok(*set),
        Value::List(items) if items.iter().any(|item| matches!(item.value, Value::Cards(_, _))) => {
            let union = compiler.reduce(Reduction::Sum, std::slice::from_ref(operand), operand.span)?;
            Located::new(union, operand.span).cards()
        }
        Value::Truth(_) | Value::Range(..) => Err(operand.mismatch("a card set")),
        _ => cards_named(compiler, operand),
    }
}

fn has(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let (hand, wanted) = (arguments[0].cards()?, set_or_names(compiler, &arguments[1])?);
    let held = compiler.graph().combine(SetOperator::Intersection, hand, wanted);
    let count = compiler.size_of(held);
    Ok(Value::Truth(compiler.graph().less(Graph::FALSE, count)))
}

fn has_all(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let (hand, wanted) = (arguments[0].cards()?, set_or_names(compiler, &arguments[1])?);
    Ok(Value::Truth(compiler.is_subset(wanted, hand)))
}

fn names(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let set = set_or_names(compiler, &arguments[0])?;
    let deck = compiler.workspace.setup.deck.clone();
    let graph = compiler.graph();
    let possible = graph.set_bounds(set).possible;
    let mut items = Vec::new();
    for copies in deck.faces() {
        let Some(copy) = (copies & possible).first() else { continue };
        let held = graph.len_within(set, copies);
        let name = Text { text: deck.list(copy.into()).into(), origin: Origin::Deck };
        items.push(Item { present: graph.positive(held), value: Value::Text(name) });
    }
    compiler.spend(items.len() as u64, span)?;
    Ok(Value::List(items.into()))
}

fn len(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    if let Value::List(_) | Value::Range(..) = arguments[0].value {
        let items = compiler.items(&arguments[0])?;
        return Ok(Value::Number(compiler.graph().sum(items.iter().map(|item| item.present))));
    }
    Ok(Value::Number(compiler.size_of_cards(&arguments[0])?))
}

fn subsets(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let set = Located::new(arguments[0].value.clone(), span);
    let item = |(present, cards)| Item { present, value: Value::set(cards) };
    if arguments.len() == 1 {
        let most = compiler.most_cards_in(set.cards()?);
        compiler.spend(1u64.checked_shl(most as u32).unwrap_or(u64::MAX), span)?;
        let mut items = Vec::new();
        for size in 0..=most {
            items.extend(subsets_of(compiler, &set, size)?.into_iter().map(item));
        }
        return Ok(Value::List(items.into()));
    }
    let size = compiler.constant(&arguments[1])?.to_i64().and_then(|size| usize::try_from(size).ok());
    let size = size.ok_or_else(|| ExprError::OutOfRange("a whole number of cards").at(arguments[1].span))?;
    let subsets = subsets_of(compiler, &set, size)?;
    if subsets.is_empty() {
        return Ok(Value::List([Item::absent(compiler.first_cards(size))].into()));
    }
    Ok(Value::List(subsets.into_iter().map(item).collect()))
}

/// Each subset, after the condition that the set is large enough to have it.
pub fn subsets_of(compiler: &mut Compiler, set: &Operand, size: usize) -> Result<Vec<(NodeId, NodeId)>> {
    let cards = compiler.items(set)?;
    if size > cards.len() {
        return Ok(Vec::new());
    }
    compiler.spend((binomial(cards.len(), size) * size.max(1)).to_u64().unwrap_or(u64::MAX), set.span)?;
    let graph = compiler.graph();
    let subset = |members: Vec<&Item>| {
        let sets =
            members.iter().filter_map(|card| if let Value::Cards(card, _) = card.value { Some(card) } else { None });
        // The cards come in order, so the others are there if the last one is.
        let present = members.last().map_or(Graph::TRUE, |last| last.present);
        (present, graph.union(sets))
    };
    Ok(cards.iter().combinations(size).map(subset).collect())
}

fn points(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let (hand, text) = (arguments[0].cards()?, &arguments[1].text()?.text);
    let values = card_values(&compiler.workspace.setup.deck, text).map_err(|error| error.at(arguments[1].origin()))?;
    let graph = compiler.graph();
    let term = |(cards, value): (CardSet, Number)| {
        let count = graph.len_within(hand, cards);
        graph.linear(Number::ZERO, [(value, count)])
    };
    let terms = values.into_iter().map(term).collect();
    Ok(Value::Number(compiler.add_up(terms, span)))
}

fn card_values(deck: &Deck, text: &str) -> Result<Vec<(CardSet, Number)>> {
    let mut values: Vec<(CardSet, Number)> = Vec::new();
    let tidy = text.split('=').map(str::trim).join("=");
    let mut rest = tidy.trim_matches(is_separator);
    while !rest.is_empty() {
        // Only the name of a named card may have a space.
        let start = rest.find('=').filter(|_| deck.separator() != " ").unwrap_or(0);
        let (entry, later) = rest.split_at(rest[start..].find(is_separator).map_or(rest.len(), |end| start + end));
        rest = later.trim_start_matches(is_separator);
        let parsed = entry.split_once('=').and_then(|(name, value)| Some((name, Number::parse(value)?)));
        let (name, value) = parsed.filter(|(name, _)| !name.is_empty()).ok_or(ExprError::BadPoints(text.to_owned()))?;
        let cards: CardSet = match (deck.suited(), parse_ranks(name), parse_suits(name)) {
            (Some(deck), ..) if deck.jokers > 0 && name.eq_ignore_ascii_case(JOKER) => deck.joker_set(),
            (Some(deck), Ok(ranks), _) => ranks.into_iter().map(|rank| deck.rank(rank)).collect(),
            (Some(deck), _, Ok(suits)) => suits.into_iter().map(|suit| deck.suit(suit)).collect(),
            _ => deck.every_copy(name)?,
        };
        if cards.is_empty() {
            return Err(ExprError::WrongDeck { name: entry.to_owned(), needs: "a deck that has such cards" }.into());
        }
        if values.iter().any(|(earlier, _)| !earlier.is_disjoint(cards)) {
            return Err(ExprError::PointsTwice(name.to_owned()).error().help("to add both, add two calls of `points`"));
        }
        values.push((cards, value));
    }
    if values.is_empty() { Err(ExprError::BadPoints(text.to_owned()).into()) } else { Ok(values) }
}
