//! What an expression is compiled against, and what compiling gives.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::apart::DealtPile;
use super::definitions::Definitions;
use super::meaning::Meaning;
use super::pile::Pile;
use super::tables::Tables;
use super::undealt::Undealt;
use super::value::{Scalar, Value};
use crate::base::error::Error;
use crate::base::number::Number;
use crate::base::source::{Located, Span};
use crate::cards::Deck;
use crate::expr::graph::{Graph, Layout, NodeId, Selection};
use crate::expr::syntax::Expr;
use crate::games::poker::Ranking;

/// A deck and the zones dealt from it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Setup {
    pub deck: Deck,
    pub ranking: Ranking,
    pub layout: Layout,
    /// None in a staged deal, whose steps are compiled.
    pub zones: Vec<(String, Selection)>,
    /// The places of each ordered zone, one for each card.
    pub orders: Vec<(String, Range<usize>)>,
    pub is_staged: bool,
}

impl Setup {
    /// A deck from which nothing is dealt.
    pub fn undealt(deck: Deck, ranking: Ranking) -> Setup {
        let layout = Layout::new(deck.cards(), vec![deck.cards().len()]);
        Setup { deck, ranking, layout, zones: Vec::new(), orders: Vec::new(), is_staged: false }
    }
}

/// A parameter at one point of a sweep.
#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Arc<str>,
    pub value: Scalar,
    /// All the values of a swept parameter.
    pub swept: Option<Arc<[Scalar]>>,
}

/// The user's own names.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub definitions: &'a Definitions,
    pub parameters: &'a [Binding],
    pub tables: &'a dyn Tables,
    /// What the names of `each` stand for.
    pub aliases: &'a [(&'a str, &'a Expr)],
}

/// A number taken over all deals.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statistic {
    pub kind: StatisticKind,
    pub value: NodeId,
    /// What follows `|`.
    pub condition: NodeId,
    pub fault: NodeId,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum StatisticKind {
    Probability,
    Mean,
    Deviation,
    Variance,
    Quantile(Number),
    Deals,
}

impl StatisticKind {
    /// Whether it needs the sum of the squares of its argument.
    pub fn has_squares(&self) -> bool {
        matches!(self, StatisticKind::Deviation | StatisticKind::Variance)
    }
}

/// The two inputs that stand for a statistic in the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatisticInput {
    Value(usize),
    /// 1 if no deal meets the statistic's condition.
    IsUndefined(usize),
}

impl StatisticInput {
    pub fn from_index(index: usize) -> StatisticInput {
        if index.is_multiple_of(2) { Self::Value(index / 2) } else { Self::IsUndefined(index / 2) }
    }

    pub fn statistic(self) -> usize {
        self.index() / 2
    }

    pub fn index(self) -> usize {
        match self {
            Self::Value(statistic) => 2 * statistic,
            Self::IsUndefined(statistic) => 2 * statistic + 1,
        }
    }
}

/// What can go wrong in a deal. A fault node is 0 in a deal where nothing does, and otherwise the code of an error.
#[derive(Clone, Debug, Default)]
pub struct Faults {
    errors: Vec<Error>,
    /// The place of each error, by where it arises and by its message.
    places: FxHashMap<(Span, String), usize>,
}

impl Faults {
    /// Codes count down from here. The largest code wins, so an error hides those that follow from it.
    const FIRST_CODE: usize = 30_000;

    pub fn code(&mut self, error: Error, span: Span) -> usize {
        let index = *self.places.entry((span, error.message())).or_insert_with(|| {
            self.errors.push(error.at(span));
            self.errors.len() - 1
        });
        Faults::FIRST_CODE - index.min(Faults::FIRST_CODE - 1)
    }

    pub fn error(&self, code: &Number) -> Option<&Error> {
        let code = usize::try_from(code.to_i64()?).ok().filter(|&code| code > 0)?;
        self.errors.get(Faults::FIRST_CODE.checked_sub(code)?)
    }

    /// Whether so many more errors would leave half of the codes free.
    pub fn has_room_for(&self, errors: usize) -> bool {
        self.errors.len() + errors <= Faults::FIRST_CODE / 2
    }
}

/// A set that a choice splits in two.
#[derive(Clone, Copy, Debug)]
pub struct Partition {
    pub whole: NodeId,
    pub chosen: NodeId,
    pub rest: NodeId,
}

/// A step, or a name of a round's state.
#[derive(Clone, Debug)]
pub struct NamedStep {
    pub name: Located<String>,
    /// `None` until the step has been compiled.
    pub value: Option<StepValue>,
    /// If it belongs to a pass: the place of that round among the named steps.
    pub round: Option<usize>,
}

#[derive(Clone, Debug)]
pub enum StepValue {
    /// A set, and its order if it is a pile.
    Cards(NodeId, Option<Arc<Pile>>),
    Other(NodeId, Meaning),
}

impl StepValue {
    pub fn value(&self) -> Value {
        match self {
            StepValue::Cards(set, order) => Value::Cards(*set, order.clone()),
            StepValue::Other(node, meaning) => meaning.value(*node),
        }
    }
}

/// All that is compiled for one setup. The points of a sweep share it, and with it whatever nodes they have in common.
#[derive(Clone, Debug)]
pub struct Workspace {
    pub setup: Setup,
    pub graph: Graph,
    pub faults: Faults,
    /// Where each node was first written, for explaining a plan.
    pub origins: FxHashMap<NodeId, Span>,
    /// Names the functions in use whose values differ from those of an earlier release. Stored work is looked up by
    /// these too, so that what was tallied with the old values is not taken up.
    pub revisions: BTreeSet<&'static str>,
    /// The steps of a staged deal, at the point that is being compiled.
    pub steps: Vec<NamedStep>,
    /// One for each of its choices of a subset.
    pub partitions: Vec<Partition>,
    /// The rounds whose passes are being compiled, by their places among the steps. The innermost is last.
    pub(super) open_rounds: Vec<usize>,
    /// Whether a round is compiled only to find what its state can be. A label that is unknown may then turn up later.
    pub(super) is_inferring: bool,
    /// Whether the passes of a round are being written out. Its labels have been checked in its loop, and an early
    /// pass may know fewer.
    pub(super) is_writing_out: bool,
    /// Of a staged deal, as far as it has been compiled.
    pub(super) undealt: Option<Undealt>,
    pub(super) dealt_piles: Vec<DealtPile>,
    /// The order of each ordered zone of a deal that is not staged.
    pub(super) orders: FxHashMap<String, Arc<Pile>>,
    /// The most cards of each `until` whose condition shows that.
    pub longest_draws: FxHashMap<NodeId, usize>,
}

impl Workspace {
    pub fn new(setup: Setup) -> Workspace {
        let mut graph = Graph::new(setup.layout.clone());
        let mut orders = FxHashMap::default();
        for (name, places) in &setup.orders {
            let (_, zone) = setup.zones.iter().find(|(zone, _)| zone == name).expect("an ordered zone is a zone");
            graph.select(zone.clone());
            let cards =
                Selection::of_each_place(&setup.layout, places.clone()).map(|card| graph.select(card)).collect();
            orders.insert(name.clone(), Arc::new(Pile::of_cards(cards, graph.number(places.len()))));
        }
        Workspace {
            graph,
            steps: Vec::new(),
            partitions: Vec::new(),
            open_rounds: Vec::new(),
            is_inferring: false,
            is_writing_out: false,
            undealt: None,
            dealt_piles: Vec::new(),
            orders,
            longest_draws: FxHashMap::default(),
            setup,
            faults: Faults::default(),
            origins: FxHashMap::default(),
            revisions: BTreeSet::new(),
        }
    }

    /// Adds the name of the round that is being compiled, if there is one.
    pub(super) fn in_the_open_round(&self, error: Error) -> Error {
        match self.open_rounds.last() {
            Some(&round) => error.note(format!("in the round `{}`", self.steps[round].name.value)),
            None => error,
        }
    }
}

/// A compiled number, truth value or label.
#[derive(Clone, Debug)]
pub struct Output {
    pub node: NodeId,
    pub meaning: Meaning,
    pub fault: NodeId,
}
