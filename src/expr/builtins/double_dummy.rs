//! The tricks of a bridge deal, double dummy.

use itertools::Itertools;

use super::builtin::{Body, Builtin, Decks, Takes, suited};
use super::hands_in_play::{NamedCards, named_cards, require_equal_sizes, require_no_shared_card, strain_cards};
use super::preference::named;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::vector::Column;
use crate::cards::CardSet;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::{Grid, Kernel, NodeId, Op, Reads, SetColumns, SetFunction};
use crate::games::bridge::{self, Deal, HAND_SIZE, Hand, Play, STRAINS, Seat};

pub const NAME: &str = "bridge_tricks";
const HAND: Takes = Takes::Sized(0..=HAND_SIZE);
/// The four hands, the trumps and the lead.
const SETS: usize = 6;

pub const BUILTINS: &[Builtin] = &[Builtin {
    name: NAME,
    parameters: &[
        ("north", HAND),
        ("east", HAND),
        ("south", HAND),
        ("west", HAND),
        ("strain", Takes::Term),
        ("declarer", Takes::Term),
        ("lead", Takes::Optional(&Takes::Sized(1..=1))),
    ],
    decks: Decks::Bridge,
    help: "the declarer's tricks, [double dummy](bridge.md#double-dummy). `strain` is `'spades'`, `'hearts'`, `'diamonds'`, \
           `'clubs'` or `'no_trump'`, and `declarer` is `'north'` and so on. `lead`, a card of the player after the \
           declarer, may be left out",
    body: Body::Native(bridge_tricks),
}];

#[derive(Debug, thiserror::Error)]
#[error("the opening lead against {} must be one of {}'s cards", .0.name(), .0.after(1).name())]
struct NotTheLeaders(Seat);

impl BadInput for NotTheLeaders {}

/// Of the four hands, the cards of the trump suit and the lead, and then the declarer's number. The trumps and the lead
/// may be empty sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct DoubleDummy {
    /// With a target the answer is 1 if the declarer takes so many tricks, and else 0.
    target: Option<u8>,
    /// These two serve only to estimate the cost.
    size: usize,
    has_lead: bool,
}

impl DoubleDummy {
    /// Cards that make no deal give 0.
    fn of(self, [north, east, south, west, trumps, lead]: [Hand; SETS], declarer: u16) -> u16 {
        let Some(deal) = Deal::new([north, east, south, west]) else { return 0 };
        let play = Play { deal, trumps: trumps.first_suit(), declarer: Seat::North.after(declarer.into()) };
        let lead = match lead.len() {
            0 => None,
            1 if deal.hand(play.leader()).has_any(lead) => Some(lead),
            _ => return 0,
        };
        match self.target {
            Some(target) => bridge::reaches(play, lead, target).into(),
            None => bridge::tricks(play, lead).into(),
        }
    }
}

impl SetFunction for DoubleDummy {
    fn range(&self) -> Grid {
        Grid::whole(0, if self.target.is_some() { 1 } else { HAND_SIZE as i64 })
    }

    /// Leads are mostly asked for together, and then share a search. Each card fewer takes a third of the time.
    fn cost(&self) -> f64 {
        let full_deal = match (self.has_lead, self.target) {
            (true, _) => 4e6,
            (false, Some(_)) => 8e6,
            (false, None) => 2e7,
        };
        2e5 + full_deal / f64::from(3u32.pow((HAND_SIZE - self.size) as u32))
    }

    fn reads(&self) -> Reads {
        Reads::Cards
    }

    fn evaluate(&self, sets: &[CardSet], counts: &[u16]) -> u16 {
        self.of(std::array::from_fn(|set| Hand(sets[set].suits())), counts[0])
    }

    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        let cards = |row: usize| std::array::from_fn(|set| Hand(columns.suits(set).map(|suit| suit[row])));
        let declarers = columns.all[4 * SETS];
        out.set(|row| if columns.live[row] == 0 { 0 } else { self.of(cards(row), declarers[row]) });
    }

    fn is_search(&self) -> bool {
        true
    }

    /// A yes or no takes one search, where the number of tricks takes several.
    fn at_least(&self, target: i64) -> Option<Kernel> {
        let target = u8::try_from(target).ok().filter(|_| self.target.is_none())?;
        Some(Kernel::new(DoubleDummy { target: Some(target), ..*self }))
    }
}

fn bridge_tricks(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let hands = named_cards(&Seat::NAMED.map(|(name, _)| name), arguments)?;
    let deck = suited(compiler);
    let strains = STRAINS.map(|(name, trumps)| (name, trumps.map_or(CardSet::EMPTY, |suit| deck.suit(suit))));
    let is_strain = named(compiler, &arguments[4], "a strain", &strains)?;
    let trumps = strain_cards(compiler.graph(), &strains, &is_strain);
    let is_declarer = named(compiler, &arguments[5], "a seat", &Seat::NAMED)?;
    require_equal_sizes(compiler, NAME, &hands, "give each of the four zones 13 cards", span);
    require_no_shared_card(compiler, NAME, &hands, span);
    let lead = arguments.get(6).map(Operand::cards).transpose()?;
    if let Some(lead) = lead {
        require_leaders_card(compiler, lead, &hands, &is_declarer, arguments[6].span);
    }

    let graph = compiler.graph();
    let size = graph.set_bounds(hands[0].cards).most.min(HAND_SIZE);
    let kernel = Kernel::new(DoubleDummy { target: None, size, has_lead: lead.is_some() });
    let lead = lead.unwrap_or_else(|| graph.cards(CardSet::EMPTY));
    let declarer = graph.linear(Number::ZERO, (0..Seat::NAMED.len()).map(Number::from).zip(is_declarer));
    let operands = hands.iter().map(|hand| hand.cards).chain([trumps, lead, declarer]).collect_vec();
    Ok(Value::Number(graph.add(Op::Kernel(kernel), operands)))
}

fn require_leaders_card(
    compiler: &mut Compiler,
    lead: NodeId,
    hands: &[NamedCards],
    is_declarer: &[NodeId],
    span: Span,
) {
    for ((_, declarer), &is_declarer) in Seat::NAMED.into_iter().zip(is_declarer) {
        let is_held = compiler.is_subset(lead, hands[declarer.after(1) as usize].cards);
        let graph = compiler.graph();
        let is_anothers = graph.not(is_held);
        let is_wrong = graph.all([is_declarer, is_anothers]);
        compiler.raise(is_wrong, NotTheLeaders(declarer).error().help("the player on the declarer's left leads"), span);
    }
}
