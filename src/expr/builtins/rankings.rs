//! The functions that rank a poker hand, for high and for low.

use std::sync::Arc;

use super::builtin::{Body, Builtin, Decks, Takes, check_size, suited};
use super::poker_kernels::{AnyHand, BestFive};
use crate::base::error::{BadInput, Result};
use crate::base::limits::DECK_CARDS;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::cards::{CardSet, Rank};
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Labels, Operand, Value, Vocabulary};
use crate::expr::graph::{Graph, Kernel, NodeId, Op, SetOperator};
use crate::games::poker::{Category, Evaluator, Flushes, Game, HAND_SIZES, HandValue, Ranking, Reading, Valuer, Wilds};

const HIGH: &[(&str, Takes)] =
    &[("cards", Takes::Cards), ("wild", Takes::Optional(&Takes::Other)), ("'bug'", Takes::Optional(&Takes::Other))];
const THREE: &[(&str, Takes)] = &[("cards", Takes::Sized(3..=3))];
const LOW: &[(&str, Takes)] = &[("cards", Takes::Sized(5..=DECK_CARDS)), ("kind", Takes::Text)];

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "category",
        parameters: HIGH,
        decks: Decks::Suited,
        help: "the category of the best five, an ordered label: `high_card`, `pair`, `two_pair`, `three_of_a_kind`, \
               `straight`, `flush`, `full_house`, `four_of_a_kind`, `straight_flush`, `royal_flush`, and where it can \
               occur `five_of_a_kind`. Jokers are [wild](poker.md#wild-cards), and so is the set `wild`, which may be \
               left out. With `'bug'` its cards are only aces, or fill a straight or a flush",
        body: Body::Native(|compiler, arguments, _| {
            let cards = RankedCards::read(compiler, arguments)?;
            Ok(Value::Label(cards.category(compiler), cards.categories(compiler)))
        }),
    },
    Builtin {
        name: "strength",
        parameters: HIGH,
        decks: Decks::Suited,
        help: "the place of the same five among all classes of hands, kickers included: from 1 up to 7462 in 52 cards. \
               [Fewer cards](poker.md#any-number-of-cards) fall between those",
        body: Body::Native(|compiler, arguments, _| {
            Ok(Value::Number(RankedCards::read(compiler, arguments)?.strength(compiler)))
        }),
    },
    Builtin {
        name: "three_card_category",
        parameters: THREE,
        decks: Decks::Suited,
        help: "an ordered label: `high_card`, `pair`, `flush`, `straight`, `three_of_a_kind`, `straight_flush`. A-2-3 is \
               the lowest straight. Jokers are wild here and below",
        body: Body::Native(|compiler, arguments, _| {
            let place =
                RankedCards::of(compiler, arguments[0].cards()?).value(compiler, Game::ThreeCard, Reading::Category);
            Ok(Value::Label(place, labels(&Game::ThreeCard.order(), "a category of three cards")))
        }),
    },
    Builtin {
        name: "three_card_strength",
        parameters: THREE,
        decks: Decks::Suited,
        help: "the place among all classes of three cards: from 1 up to 741 in 52 cards",
        body: Body::Native(|compiler, arguments, _| {
            let cards = RankedCards::of(compiler, arguments[0].cards()?);
            Ok(Value::Number(cards.value(compiler, Game::ThreeCard, Reading::Strength)))
        }),
    },
    Builtin {
        name: "low",
        parameters: LOW,
        decks: Decks::Suited,
        help: "the strength of the best five for [low](poker.md#lowball), where more is better. `kind` is \
               `'ace_to_five'` (1 to 6175 in 52 cards) or `'deuce_to_seven'` (1 to 7462)",
        body: Body::Native(|compiler, arguments, _| low(compiler, arguments, Reading::Strength)),
    },
    Builtin {
        name: "low_top",
        parameters: LOW,
        decks: Decks::Suited,
        help: "the rank of the highest of those five, or 0 if they have a pair, or a straight or flush that counts",
        body: Body::Native(|compiler, arguments, _| low(compiler, arguments, Reading::LowTop)),
    },
];

static CATEGORY_WORDS: Vocabulary = Vocabulary {
    is_notation: false,
    words: |label| {
        let category = Game::High(Ranking::Standard).order().into_iter().find(|category| category.label() == label);
        category.into_iter().flat_map(Category::everyday_words).map(str::to_owned).collect()
    },
    includes: &[(Category::StraightFlush.label(), Category::RoyalFlush.label())],
};

fn labels(order: &[Category], what: &str) -> Arc<Labels> {
    Labels::listed(order.iter().map(|category| category.label()), true, what).with_vocabulary(&CATEGORY_WORDS)
}

pub fn evaluator(compiler: &Compiler) -> Arc<Evaluator> {
    Evaluator::new(&suited(compiler), compiler.workspace.setup.ranking)
}

fn low(compiler: &mut Compiler, arguments: &[Operand], reading: Reading) -> Result<Value> {
    let game = compiler.choice(&arguments[1], "a kind of lowball", &Game::LOWBALLS)?;
    Ok(Value::Number(RankedCards::of(compiler, arguments[0].cards()?).value(compiler, game, reading)))
}

/// A hand, and the cards of the deck that would be wild in it.
pub struct RankedCards {
    cards: NodeId,
    wild: Wilds<NodeId>,
    /// Of the text that gives the cards, if their number has still to be checked.
    span: Option<Span>,
}

impl RankedCards {
    /// With the jokers wild.
    pub fn of(compiler: &mut Compiler, cards: NodeId) -> RankedCards {
        let jokers = suited(compiler).joker_set();
        let graph = compiler.graph();
        RankedCards { cards, wild: Wilds { full: graph.cards(jokers), bugs: graph.cards(CardSet::EMPTY) }, span: None }
    }

    fn read(compiler: &mut Compiler, arguments: &[Operand]) -> Result<RankedCards> {
        let mut ranked = RankedCards::of(compiler, arguments[0].cards()?);
        ranked.span = Some(arguments[0].span);
        let Some(wild) = arguments.get(1) else { return Ok(ranked) };
        let help = "name the wild cards, as in `category(hand, twos)` or `category(hand, jokers, 'bug')`";
        let wild = wild.cards().map_err(|error| error.help(help))?;
        let Some(role) = arguments.get(2) else {
            ranked.wild.full = compiler.graph().combine(SetOperator::Union, ranked.wild.full, wild);
            return Ok(ranked);
        };
        if compiler.choice(role, "a kind of wild card", &[("wild", true), ("bug", false)])? {
            return RankedCards::read(compiler, &arguments[..2]);
        }
        if !suited(compiler).ranks.contains(&Rank::ACE) {
            return Err(ExprError::WrongDeck { name: "bug".to_owned(), needs: "a deck with aces" }.at(role.span));
        }
        ranked.wild =
            Wilds { full: compiler.graph().combine(SetOperator::Difference, ranked.wild.full, wild), bugs: wild };
        Ok(ranked)
    }

    /// The labels of its category.
    pub fn categories(&self, compiler: &mut Compiler) -> Arc<Labels> {
        let mut order = Game::High(compiler.workspace.setup.ranking).order();
        if !self.may_be_five_of_a_kind(compiler) {
            order.pop();
        }
        labels(&order, "a poker category")
    }

    fn may_be_five_of_a_kind(&self, compiler: &mut Compiler) -> bool {
        let deck = suited(compiler);
        let [full, bugs] = [self.wild.full, self.wild.bugs].map(|wild| compiler.graph().set_bounds(wild).possible);
        let alike = |rank: Rank| deck.rank(rank) | full | if rank == Rank::ACE { bugs } else { CardSet::EMPTY };
        deck.ranks.iter().any(|&rank| alike(rank).len() >= 5)
    }

    pub fn category(&self, compiler: &mut Compiler) -> NodeId {
        if self.suits_the_evaluator(compiler) {
            return self.best_five(compiler, HandValue::Category);
        }
        self.value(compiler, Game::High(compiler.workspace.setup.ranking), Reading::Category)
    }

    pub fn strength(&self, compiler: &mut Compiler) -> NodeId {
        if self.suits_the_evaluator(compiler) {
            return self.best_five(compiler, HandValue::Strength);
        }
        let game = Game::High(compiler.workspace.setup.ranking);
        let whole = self.value(compiler, game, Reading::Strength);
        if self.span.is_none() || compiler.graph().sizes(self.cards).start() >= HAND_SIZES.start() {
            return whole;
        }
        let hundredths = self.value(compiler, game, Reading::Hundredths);
        compiler.graph().linear(Number::ZERO, [(Number::ONE, whole), (Number::fraction(1, 100), hundredths)])
    }

    fn best_five(&self, compiler: &mut Compiler, value: HandValue) -> NodeId {
        let kernel = Kernel::new(BestFive { evaluator: evaluator(compiler), value, flushes: Flushes::Counted });
        compiler.graph().add(Op::Kernel(kernel), [self.cards])
    }

    /// Whether they are five to seven cards of a plain deck, none of them wild.
    fn suits_the_evaluator(&self, compiler: &mut Compiler) -> bool {
        let is_plain = suited(compiler).is_plain();
        let graph = compiler.graph();
        let has_wilds = [self.wild.full, self.wild.bugs].iter().any(|&wild| graph.set_bounds(wild).most > 0);
        if !is_plain || has_wilds {
            return false;
        }
        let Some(span) = self.span else { return true };
        let sizes = graph.sizes(self.cards);
        let fits = HAND_SIZES.contains(sizes.start()) && HAND_SIZES.contains(sizes.end());
        if fits {
            // This guards the evaluator. What it costs also decides how a sample is cut up, and so its deals.
            check_size(compiler, "category", self.cards, &HAND_SIZES, span);
        }
        fits
    }

    fn value(&self, compiler: &mut Compiler, game: Game, reading: Reading) -> NodeId {
        let valuer = Valuer::new(&suited(compiler), game);
        let most = match reading {
            Reading::Category if matches!(game, Game::High(_)) => self.categories(compiler).entries.len() as u16 - 1,
            _ => valuer.most(reading),
        };
        let graph = compiler.graph();
        let mut naturals = self.cards;
        let mut counts = Vec::new();
        let mut most_wilds = 0;
        for wild in [self.wild.full, self.wild.bugs] {
            if graph.set_bounds(wild).most == 0 {
                counts.push(Graph::FALSE);
                continue;
            }
            let held = graph.combine(SetOperator::Intersection, self.cards, wild);
            most_wilds += graph.set_bounds(held).most;
            counts.push(graph.len(held));
            naturals = without(graph, naturals, wild, valuer.deck().naturals());
        }
        let kernel = AnyHand::kernel(valuer, reading, most, most_wilds);
        graph.add(Op::Kernel(kernel), [naturals, counts[0], counts[1]])
    }
}

/// Written as an intersection, from which the graph learns that the wild cards are not among the rest.
fn without(graph: &mut Graph, cards: NodeId, wild: NodeId, all: CardSet) -> NodeId {
    let all = graph.cards(all);
    let others = graph.combine(SetOperator::Difference, all, wild);
    graph.combine(SetOperator::Intersection, cards, others)
}
