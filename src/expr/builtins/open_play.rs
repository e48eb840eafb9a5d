//! The tricks that a preference hand takes with open cards.

use itertools::Itertools;

use super::builtin::{Body, Builtin, Decks, Takes, suited};
use super::preference::{by_suit, hand_in, named, suits_in_auction};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::vector::Column;
use crate::cards::{CardSet, Suited};
use crate::expr::compile::{Compiler, Labels, Operand, Value, Vocabulary};
use crate::expr::graph::{Graph, Grid, Kernel, NodeId, Op, Reads, SetColumns, SetFunction, SetOperator};
use crate::games::preference::play::{MOST_CARDS, Question, Seat, Strain};
use crate::games::preference::{Hand, Holding, words_for};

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

#[derive(Debug, thiserror::Error)]
enum PlayError {
    #[error("`tricks` needs three hands of equal size")]
    Unequal,
    #[error("`tricks` needs hands with no card in common, but {} and {} share one", .0.name(), .1.name())]
    Shared(Seat, Seat),
}

impl BadInput for PlayError {}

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
    let hands = [arguments[0].cards()?, arguments[1].cards()?, arguments[2].cards()?];
    let (strain, may_be_misere) = strain(compiler, &arguments[3])?;
    let leader = compiler.choice(&arguments[4], "a seat", &Seat::NAMED)?;
    check_deal(compiler, hands, span);
    let graph = compiler.graph();
    let question = Question::tricks(leader, graph.set_bounds(hands[0]).most, may_be_misere);
    Ok(Value::Number(graph.add(Op::Kernel(Kernel::new(question)), [hands[0], hands[1], hands[2], strain])))
}

fn check_deal(compiler: &mut Compiler, hands: [NodeId; 3], span: Span) {
    let graph = compiler.graph();
    let sizes = hands.map(|hand| graph.len(hand));
    let equal = [graph.equal(sizes[0], sizes[1]), graph.equal(sizes[0], sizes[2])];
    let equal = graph.all(equal);
    let unequal = graph.not(equal);
    compiler.raise(unequal, PlayError::Unequal.error().help("take the discard out of the declarer's hand"), span);
    for ((_, a), (_, b)) in Seat::NAMED.into_iter().tuple_combinations() {
        let graph = compiler.graph();
        let common = graph.combine(SetOperator::Intersection, hands[a as usize], hands[b as usize]);
        let count = graph.len(common);
        let is_shared = graph.positive(count);
        let help = "make known cards a zone of `[deal]`, so that they are dealt to nobody else";
        compiler.raise(is_shared, PlayError::Shared(a, b).error().help(help), span);
    }
}

/// The strain as the set that the kernel takes, and whether it can be misère.
fn strain(compiler: &mut Compiler, operand: &Operand) -> Result<(NodeId, bool)> {
    let suits = suits_in_auction(compiler);
    let cards = |strain| match strain {
        Strain::Trumps(suit) => suits[usize::from(suit)],
        Strain::NoTrump => CardSet::EMPTY,
        Strain::Misere => suits.iter().copied().collect(),
    };
    let are_named = named(compiler, operand, "a strain", &Strain::NAMED)?;
    let graph = compiler.graph();
    let mut set = graph.cards(CardSet::EMPTY);
    let mut may_be_misere = false;
    for ((_, strain), is_named) in Strain::NAMED.into_iter().zip(are_named) {
        let own = graph.cards(cards(strain));
        set = graph.choose(is_named, own, set);
        may_be_misere |= strain == Strain::Misere && is_named != Graph::FALSE;
    }
    Ok((set, may_be_misere))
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

static SUIT_WORDS: Vocabulary = Vocabulary { words: words_for, includes: &[] };
