//! Preference's vocabulary.

use super::builtin::{Body, Builtin, Decks, Takes, suited};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::cards::{CardSet, Rank, Suited};
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, Value, unknown_label};
use crate::expr::graph::{Graph, NodeId, Op, SuitColumns};
use crate::games::preference::{Hand, Holding, MisereTest, WeightModel};
use crate::games::words::name_for;

const HAND: Takes = Takes::Sized(10..=10);
const SUIT_SIZE: usize = 8;

pub const BUILTINS: &[Builtin] = &[
    Builtin {
        name: "weight",
        parameters: &[("hand", Takes::Cards), ("model", Takes::Text)],
        decks: Decks::Preference,
        help: "the tricks that the suits take, each played alone. `model` is `'sure'` (the worst split), `'practical'` \
               (the same, but four missing cards do not lie 4–0) or `'expected'` (the mean, each split by its chance)",
        body: Body::Native(weight),
    },
    Builtin {
        name: "suit_chance",
        parameters: &[("holding", Takes::Other), ("tricks", Takes::Number)],
        decks: Decks::Preference,
        help: "the probability that cards of one suit, played alone, take at least so many tricks. `holding` is a set, \
               or ranks such as `'AQx'`",
        body: Body::Native(suit_chance),
    },
    Builtin {
        name: "clean_misere",
        parameters: &[("hand", Takes::Cards), ("test", Takes::Text)],
        decks: Decks::Preference,
        help: "whether the hand cannot be given a trick. `test` is `'defenders_lead'`, `'own_lead'` (some suit held can \
               also be led once) or `'every_suit'` (every suit held can)",
        body: Body::Native(clean_misere),
    },
    Builtin {
        name: "is_deal",
        parameters: &[
            ("kind", Takes::Choice("a kind of deal", &["standard", "oblique", "skewed", "balanced", "average", "bad"])),
            ("a", HAND),
            ("b", HAND),
            ("c", HAND),
        ],
        decks: Decks::Preference,
        help: "whether each of the three hands: is anything (`'standard'`), has a suit of five or more (`'oblique'`), \
               lacks a suit that both others hold (`'skewed'`), has two or more of every suit (`'balanced'`), or has a \
               practical weight of at most 5 (`'average'`) or 2.5 (`'bad'`)",
        body: Body::Written(
            "if kind == 'oblique' then all(hand in [a, b, c]: any(s in suits: len(hand & s) >= 5))
             else if kind == 'skewed' then all(hand in [a, b, c]: any(s in suits:
                 len(hand & s) == 0 and count(other in [a, b, c]: len(other & s) > 0) == 2))
             else if kind == 'balanced' then all(hand in [a, b, c]: all(s in suits: len(hand & s) >= 2))
             else if kind == 'average' then all(hand in [a, b, c]: weight(hand, 'practical') <= 5)
             else if kind == 'bad' then all(hand in [a, b, c]: weight(hand, 'practical') <= 2.5)
             else true",
        ),
    },
    Builtin {
        name: "is_talon",
        parameters: &[
            ("kind", Takes::Choice("a kind of talon", &["any", "two_aces", "two_sevens", "marriage"])),
            ("talon", Takes::Sized(2..=2)),
        ],
        decks: Decks::Preference,
        help: "whether the talon is `'any'`, `'two_aces'`, `'two_sevens'` or a `'marriage'` (king and queen of one suit)",
        body: Body::Written(
            "if kind == 'two_aces' then len(talon & aces) == 2
             else if kind == 'two_sevens' then len(talon & sevens) == 2
             else if kind == 'marriage' then any(s in suits: len(talon & s & (kings + queens)) == 2)
             else true",
        ),
    },
];

/// The cards of each suit in the auction's order, which need not be the deck's.
pub fn suits_in_auction(compiler: &Compiler) -> Vec<CardSet> {
    let deck = suited(compiler);
    Suited::preference().suits.iter().map(|&suit| deck.suit(suit)).collect()
}

/// `function` of the hand's holding in each suit.
pub fn by_suit(compiler: &mut Compiler, hand: NodeId, function: impl Fn(Holding) -> Number) -> Vec<NodeId> {
    let (deck, graph) = (suited(compiler), compiler.graph());
    let of_mask = |mask: &Number| function(Holding(mask.to_i64().unwrap_or(0) as u8));
    let of_suit = |suit| {
        let held = graph.within(hand, suit);
        let mask = graph.add(Op::Holding { shift: Rank::SEVEN.bit() }, [held]);
        graph.tabulate(mask, of_mask).expect("a suit has 256 holdings")
    };
    deck.suit_sets().into_iter().map(of_suit).collect()
}

fn weight(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let model = compiler.choice(&arguments[1], "a weight model", &WeightModel::NAMED)?;
    if model == WeightModel::Expected {
        compiler.workspace.revisions.insert("hypergeometric expected weight");
    }
    let weights = by_suit(compiler, arguments[0].cards()?, |holding| model.weight(holding).clone());
    Ok(Value::Number(compiler.graph().sum(weights)))
}

fn suit_chance(compiler: &mut Compiler, arguments: &[Operand], span: Span) -> Result<Value> {
    let holding = match &arguments[0].value {
        Value::Text(ranks) => {
            let cards = compiler.workspace.setup.deck.take(&format!("♠{}", ranks.text), CardSet::EMPTY);
            let cards = cards.map_err(|error| error.at(arguments[0].span))?;
            compiler.graph().cards(cards)
        }
        _ => arguments[0].cards()?,
    };
    let suits_held = by_suit(compiler, holding, |held| (!held.is_empty()).into());
    let graph = compiler.graph();
    let suits_held = graph.sum(suits_held);
    let has_several = graph.less(Graph::TRUE, suits_held);
    let error = ExprError::OutOfRange("cards of one suit").error().help("take one suit, as in `hand & spades`");
    compiler.raise(has_several, error, span);

    let wanted = arguments[1].number()?;
    let mut chance = Graph::FALSE;
    for tricks in (0..=SUIT_SIZE).rev() {
        let graph = compiler.graph();
        let count = graph.number(tricks);
        let is_enough = graph.at_most(wanted, count);
        // The three suits that are not held add nothing.
        let of_suits = match tricks {
            0 => vec![Graph::TRUE],
            _ => by_suit(compiler, holding, |held| held.chance_of(tricks).clone()),
        };
        let graph = compiler.graph();
        let reaches = graph.sum(of_suits);
        chance = graph.choose(is_enough, reaches, chance);
    }
    Ok(Value::Number(chance))
}

fn clean_misere(compiler: &mut Compiler, arguments: &[Operand], _: Span) -> Result<Value> {
    let (hand, test) = (arguments[0].cards()?, compiler.choice(&arguments[1], "a misère test", &MisereTest::NAMED)?);
    Ok(Value::Truth(is_clean_misere(compiler, hand, test)))
}

pub fn is_clean_misere(compiler: &mut Compiler, hand: NodeId, test: MisereTest) -> NodeId {
    let safe =
        |held: Holding| held.is_misere_safe() && (test != MisereTest::EverySuit || held.is_misere_safe_on_lead());
    let mut conditions = by_suit(compiler, hand, |held| safe(held).into());
    if test == MisereTest::OwnLead {
        let leads = by_suit(compiler, hand, |held| (!held.is_empty() && held.is_misere_safe_on_lead()).into());
        conditions.push(compiler.graph().any(leads));
    }
    compiler.graph().all(conditions)
}

/// For each of `choices`, whether a label names it. The label may differ from deal to deal.
pub fn named<T>(compiler: &mut Compiler, operand: &Operand, what: &str, choices: &[(&str, T)]) -> Result<Vec<NodeId>> {
    let places: Vec<(&str, usize)> = choices.iter().map(|(name, _)| *name).zip(0..).collect();
    let mut are_named = vec![Graph::FALSE; choices.len()];
    if let Value::Cards(..) = operand.value {
        return Err(operand.mismatch("a label").help(format!("write {what} in quotes, as in `'{}'`", choices[0].0)));
    }
    let Value::Label(label, labels) = &operand.value else {
        are_named[compiler.choice(operand, what, &places)?] = Graph::TRUE;
        return Ok(are_named);
    };
    for (code, word) in &labels.entries {
        let Some(&(_, place)) = places.iter().find(|(name, _)| *name == name_for(word)) else {
            return Err(unknown_label(word, what, places.iter().map(|(name, _)| *name)).at(operand.span));
        };
        let graph = compiler.graph();
        let is_this = graph.equals(*label, *code);
        are_named[place] = graph.any([are_named[place], is_this]);
    }
    Ok(are_named)
}

/// One row of a kernel's operand.
#[inline(always)]
pub fn hand_in(suits: SuitColumns, row: usize) -> Hand {
    Hand::from_planes(suits.map(|suit| suit[row]))
}
