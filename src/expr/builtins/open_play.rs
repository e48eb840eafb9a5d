//! The tricks that a preference hand takes with open cards.

use itertools::Itertools;

use super::builtin::{Body, Builtin, Decks, Takes, suited};
use super::hands_in_play::{named_cards, require_equal_sizes, require_no_shared_card, strain_cards};
use super::preference::{by_suit, hand_in, named, suits_in_auction};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::vector::Column;
use crate::cards::{CardSet, Suited};
use crate::expr::compile::{Compiler, Labels, Operand, Value, Vocabulary};
use crate::expr::graph::{Graph, Grid, Kernel, Op, Reads, SetColumns, SetFunction};
use crate::games::preference::play::{MOST_CARDS, Question, Seat, Strain};
use crate::games::preference::{Hand, Holding};
use crate::games::words::words_for;

const HAND: Takes = Takes::Sized(0..=MOST_CARDS);

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "tricks",
        parameters: &[
            ("declarer", HAND),
            ("left", HAND),
            ("right", HAND),
            ("strain", Takes::Term),
            ("leader", Takes::Term),
        ],
        decks: Decks::Preference,
        help: "the declarer's tricks when all see the three hands, of equal size, and play best. `strain` is `'spades'`, \
               `'clubs'`, `'diamonds'`, `'hearts'`, `'no_trump'` or `'misere'`, and may differ from deal to deal; \
               `leader` is `'declarer'`, `'left'` or `'right'`",
        body: Body::Native(tricks),
    },
    Builtin {
        name: "best_trumps",
        parameters: &[("hand", Takes::Cards)],
        decks: Decks::Preference,
        help: "the hand's best trump suit, as a strain: the longest; of those, the one with most practical tricks, then \
               with the higher cards, then the last of ♠ ♣ ♦ ♥",
        body: Body::Native(best_trumps),
    },
];

/// Of the three hands and the strain. The strain is a set too, so that the planner sees which suit it names.
impl SetFunction for Question {
    fn range(&self) -> Grid {
        Grid::whole(0, self.most().into())
    }

    fn cost(&self) -> f64 {
        Question::cost(*self)
    }

    fn reads(&self) -> Reads {
        Reads::Cards
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        let cards = [0, 1, 2, 3].map(|at| Hand::from(sets[at]).into());
        self.answer(cards).into()
    }

    #[inline(always)]
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        let cards = |row: usize| [0, 1, 2, 3].map(|set| hand_in(columns.suits(set), row).into());
        out.set(|row| if columns.live[row] == 0 { 0 } else { self.answer(cards(row)).into() });
    }

    fn is_search(&self) -> bool {
        true
    }

    /// A yes or no takes one search, where the number of tricks takes several.
    fn at_least(&self, target: i64) -> Option<Kernel> {
        let target = u8::try_from(target).ok()?;
        Question::at_least(*self, target).map(Kernel::new)
    }
}

fn tricks(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let hands = named_cards(&Seat::NAMED.map(|(name, _)| name), arguments)?;
    let suits = suits_in_auction(compiler);
    let cards_of = |strain| match strain {
        Strain::Trumps(suit) => suits[usize::from(suit)],
        Strain::NoTrump => CardSet::EMPTY,
        Strain::Misere => suits.iter().copied().collect(),
    };
    let strains = Strain::NAMED.map(|(name, strain)| (name, cards_of(strain)));
    let are_named = named(compiler, &arguments[3], "a strain", &strains)?;
    let strain = strain_cards(compiler.graph(), &strains, &are_named);
    let may_be_misere = are_named.last() != Some(&Graph::FALSE);
    let leader = compiler.choice(&arguments[4], "a seat", &Seat::NAMED)?;
    require_equal_sizes(compiler, "tricks", &hands, "take the discard out of the declarer's hand", span);
    require_no_shared_card(compiler, "tricks", &hands, span);

    let graph = compiler.graph();
    let question = Question::tricks(leader, graph.set_bounds(hands[0].cards).most, may_be_misere);
    let operands = hands.iter().map(|hand| hand.cards).chain([strain]).collect_vec();
    Ok(Value::Number(graph.add(Op::Kernel(Kernel::new(question)), operands)))
}

/// Made of ordinary nodes, so that the planner sees that the last tie-break tells the suits apart.
fn best_trumps(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let worst_first = Holding::all().sorted_by_key(|held| (held.len(), held.tricks(), held.0)).collect_vec();
    let merit = |held| worst_first.iter().position(|&other| other == held).unwrap_or(0).into();
    let merits = by_suit(compiler, arguments[0].cards()?, merit);
    let (deck, order, graph) = (suited(compiler), Suited::preference().suits, compiler.graph());
    let best = graph.any(merits.clone());
    let mut label = Graph::FALSE;
    for (code, suit) in order.iter().enumerate() {
        let at = deck.suits.iter().position(|other| other == suit).expect("the deck has all four suits");
        let (is_best, code) = (graph.equal(merits[at], best), graph.number(Number::from(code)));
        label = graph.choose(is_best, code, label);
    }
    let labels = Labels::listed(order.iter().map(|suit| suit.name()), false, "a suit");
    Ok(Value::Label(label, labels.with_vocabulary(&SUIT_WORDS)))
}

static SUIT_WORDS: Vocabulary = Vocabulary { words: words_for, includes: &[], is_notation: false };
