//! What a declarer may choose from, once the talon is taken.

use itertools::Itertools;

use super::builtin::{Body, Builtin, Decks, Takes, suited};
use super::preference::{by_suit, hand_in, is_clean_misere, named, suits_in_auction};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::vector::Column;
use crate::cards::{CardSet, Rank};
use crate::expr::compile::{Compiler, Item, Labels, Operand, Value};
use crate::expr::graph::{Extreme, Graph, Grid, Kernel, NodeId, Op, Reads, SetColumns, SetFunction, SetOperator};
use crate::games::preference::play::Strain;
use crate::games::preference::{HAND_SIZE, Holding, MisereTest, RISK_UNITS, misere_risk};

const TWELVE: (&str, Takes) = ("cards", Takes::Sized(HAND_SIZE + 2..=HAND_SIZE + 2));
/// A suit of so many cards may be trumps however long another is.
const LONG_SUIT: usize = 4;
/// With fewer aces and kings, and no suit that may run, trumps do better than none.
const NO_TRUMP_TOPS: usize = 4;

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "talon_strains",
        parameters: &[TWELVE, ("lowest", Takes::Term)],
        decks: Decks::Preference,
        help: "the strains worth trying with twelve cards, from `lowest` up in the auction's order: the longest suits, \
               those of four or more, and those of three with two tricks if none has five. `'no_trump'` needs four aces \
               and kings, an ace in a suit of five, or a `lowest` above spades",
        body: Body::Native(talon_strains),
    },
    Builtin {
        name: "talon_discards",
        parameters: &[TWELVE, ("strain", Takes::Term)],
        decks: Decks::Preference,
        help: "the pairs worth discarding from twelve cards: the lowest cards of their suits, no trumps, and no ace if others will do. For \
               `'misere'` they are the highest, and leave at most one hole more than need be; if some leave it clean \
               whoever leads, only those",
        body: Body::Native(talon_discards),
    },
    Builtin {
        name: "misere_risk",
        parameters: &[("hand", Takes::Cards), ("discard", Takes::Cards)],
        decks: Decks::Preference,
        help: "a quick [measure](preference.md#a-misère) of the tricks that a misère may be given, to three decimals. The \
               discard that leaves the least is mostly the best",
        body: Body::Native(risk),
    },
];

/// Of a hand and its discard.
#[derive(Debug, PartialEq, Eq, Hash)]
struct MisereRisk;

impl SetFunction for MisereRisk {
    /// The defenders can force four tricks at most in a suit, and its length adds less than two.
    fn range(&self) -> Grid {
        Grid::whole(0, 4 * 6 * i64::from(RISK_UNITS))
    }

    fn cost(&self) -> f64 {
        10.0
    }

    fn reads(&self) -> Reads {
        Reads::Cards
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        misere_risk(sets[0].into(), sets[1].into())
    }

    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        out.set(|row| misere_risk(hand_in(columns.suits(0), row), hand_in(columns.suits(1), row)));
    }
}

fn risk(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let operands = [arguments[0].cards()?, arguments[1].cards()?];
    let units = compiler.graph().add(Op::Kernel(Kernel::new(MisereRisk)), operands);
    let unit = Number::fraction(1, RISK_UNITS.into());
    Ok(Value::Number(compiler.graph().linear(Number::ZERO, [(unit, units)])))
}

fn practical_tricks(compiler: &mut Compiler, cards: NodeId, suit: CardSet) -> NodeId {
    let held = compiler.graph().within(cards, suit);
    let of_suits = by_suit(compiler, held, |held| held.tricks().into());
    compiler.graph().sum(of_suits)
}

fn talon_strains(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let cards = arguments[0].cards()?;
    let games = &Strain::NAMED[..Strain::NAMED.len() - 1];
    let is_lowest = named(compiler, &arguments[1], "a strain of a game for tricks", games)?;
    let suits = suits_in_auction(compiler);
    let tricks = suits.iter().map(|&suit| practical_tricks(compiler, cards, suit)).collect_vec();
    let [aces, kings] = [Rank::ACE, Rank::KING].map(|rank| suited(compiler).rank(rank));
    let graph = compiler.graph();
    let lengths = suits.iter().map(|&suit| graph.len_within(cards, suit)).collect_vec();
    let longest = graph.add(Op::Extreme(Extreme::Max), lengths.clone());
    let (two, long) = (graph.number(2), graph.number(LONG_SUIT));
    let is_forced = graph.not(is_lowest[0]);
    let top_cards = graph.len_within(cards, aces | kings);
    let enough = graph.number(NO_TRUMP_TOPS);
    let mut reasons = vec![is_forced, graph.at_most(enough, top_cards)];
    for (&suit, &length) in suits.iter().zip(&lengths) {
        let may_run = [graph.len_within(cards, suit & aces), graph.less(long, length)];
        reasons.push(graph.all(may_run));
    }
    let suits_no_trump = graph.any(reasons);

    let labels = Labels::listed(games.iter().map(|(name, _)| *name), false, "a strain");
    let mut items = Vec::new();
    for rank in 0..games.len() {
        let mut conditions = vec![graph.any(is_lowest[..=rank].iter().copied())];
        if let Some(&length) = lengths.get(rank) {
            let is_short_but_good =
                [graph.at_most(longest, long), graph.less(Graph::TRUE, tricks[rank]), graph.less(two, length)];
            let reasons = [graph.at_most(long, length), graph.equal(longest, length), graph.all(is_short_but_good)];
            conditions.push(graph.any(reasons));
        } else {
            conditions.push(suits_no_trump);
        }
        items.push(Item { present: graph.all(conditions), value: Value::Label(graph.number(rank), labels.clone()) });
    }
    Ok(Value::List(items.into()))
}

fn talon_discards(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let cards = arguments[0].cards()?;
    let is_strain = named(compiler, &arguments[1], "a strain", &Strain::NAMED)?;
    let is_misere = is_strain[Strain::NAMED.len() - 1];
    let suits = suits_in_auction(compiler);

    let mut discards = Vec::new();
    let mut are_open = Vec::new();
    for pair in (0..suits.len()).combinations_with_replacement(2) {
        let graph = compiler.graph();
        let mut parts = Vec::new();
        let mut conditions = Vec::new();
        for (count, &suit) in pair.iter().dedup_with_count() {
            let lowest = first_held(graph, cards, suits[suit].iter().map(CardSet::from).collect(), count);
            let from_top = suits[suit].iter().map(CardSet::from).collect_vec().into_iter().rev().collect();
            let highest = first_held(graph, cards, from_top, count);
            parts.push(graph.choose(is_misere, highest, lowest));

            let (length, count) = (graph.len_within(cards, suits[suit]), graph.number(count));
            conditions.push(graph.at_most(count, length));
            conditions.push(graph.not(is_strain[suit]));
        }
        discards.push(graph.union(parts));
        are_open.push(graph.all(conditions));
    }

    let mut are_present = suit_a_game(compiler, &discards, &are_open);
    if is_misere != Graph::FALSE {
        let suit_a_misere = suit_a_misere(compiler, cards, &discards, &are_open);
        let graph = compiler.graph();
        for (is_present, suits_it) in are_present.iter_mut().zip(suit_a_misere) {
            *is_present = graph.choose(is_misere, suits_it, *is_present);
        }
    }
    let items =
        discards.into_iter().zip(are_present).map(|(discard, present)| Item { present, value: Value::set(discard) });
    Ok(Value::List(items.collect()))
}

/// Of the cards `in_order`, the first `count` that are held.
fn first_held(graph: &mut Graph, held: NodeId, in_order: Vec<CardSet>, count: usize) -> NodeId {
    let (count, nothing) = (graph.number(count), graph.cards(CardSet::EMPTY));
    let mut before = CardSet::EMPTY;
    let mut parts = Vec::new();
    for card in in_order {
        let held_before = graph.len_within(held, before);
        let is_early = graph.less(held_before, count);
        let if_held = graph.within(held, card);
        parts.push(graph.choose(is_early, if_held, nothing));
        before |= card;
    }
    graph.union(parts)
}

/// For each discard, whether it is open and has no ace that could be kept.
fn suit_a_game(compiler: &mut Compiler, discards: &[NodeId], are_open: &[NodeId]) -> Vec<NodeId> {
    let aces = suited(compiler).rank(Rank::ACE);
    let graph = compiler.graph();
    let mut keep_aces = Vec::new();
    for (&discard, &is_open) in discards.iter().zip(are_open) {
        let aces_lost = graph.len_within(discard, aces);
        let has_none = graph.equals(aces_lost, 0);
        keep_aces.push(graph.all([is_open, has_none]));
    }
    let some_keep_aces = graph.any(keep_aces.clone());
    keep_aces.into_iter().zip(are_open).map(|(keeps, &is_open)| graph.choose(some_keep_aces, keeps, is_open)).collect()
}

/// For each discard, whether it is open and not plainly worse for a misère than another.
fn suit_a_misere(compiler: &mut Compiler, cards: NodeId, discards: &[NodeId], are_open: &[NodeId]) -> Vec<NodeId> {
    let mut holes = Vec::new();
    let mut are_clean = Vec::new();
    for (&discard, &is_open) in discards.iter().zip(are_open) {
        let kept = compiler.graph().combine(SetOperator::Difference, cards, discard);
        let of_suits = by_suit(compiler, kept, |held: Holding| held.hole_count().into());
        let is_clean = is_clean_misere(compiler, kept, MisereTest::OwnLead);
        let graph = compiler.graph();
        let (own, too_many) = (graph.sum(of_suits), graph.number(2 * HAND_SIZE));
        holes.push(graph.choose(is_open, own, too_many));
        are_clean.push(graph.all([is_open, is_clean]));
    }
    let graph = compiler.graph();
    let fewest = graph.add(Op::Extreme(Extreme::Min), holes.clone());
    let most = graph.sum([fewest, Graph::TRUE]);
    let some_are_clean = graph.any(are_clean.clone());
    let suits_it = |(holes, is_clean)| {
        let has_few = graph.at_most(holes, most);
        graph.choose(some_are_clean, is_clean, has_few)
    };
    holes.into_iter().zip(are_clean).map(suits_it).collect()
}
