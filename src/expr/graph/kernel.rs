//! Functions of whole sets of cards, which the planner cannot see into. It knows of one only what that one declares.

use std::any::Any;
use std::fmt::Debug;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, RangeInclusive};
use std::sync::Arc;

use super::bounds::Grid;
use crate::base::vector::{Column, Level};
use crate::cards::CardSet;

/// In nanoseconds. It decides the size of a sample's chunks, and so which deals a seed gives.
const SLOW_SEARCH: f64 = 2e6;

/// A set of cards in every row: one column of ranks for each suit.
pub type SuitColumns<'a> = [&'a Column<u16>; 4];

/// What a kernel's column form works on.
pub struct SetColumns<'a> {
    /// The [planes](SetFunction::planes) of each set among the operands, and then a column for each count.
    pub all: &'a [&'a Column<u16>],
    /// Only the rows that are not zero here need a value.
    pub live: &'a Column<u16>,
}

impl<'a> SetColumns<'a> {
    /// The nth set, in an ordinary deck.
    #[inline(always)]
    pub fn suits(&self, nth: usize) -> SuitColumns<'a> {
        let planes = &self.all[4 * nth..];
        [planes[0], planes[1], planes[2], planes[3]]
    }
}

/// What a function can tell apart. The less that is, the fewer deals an exact count must visit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// How many cards of each rank a set has.
    Ranks,
    /// The cards themselves, though not which copy of one it is.
    Cards,
}

/// A function from sets of cards, which may be followed by counts of cards, to a small whole number.
///
/// It must treat all suits alike, since counts rely on that symmetry. One that favours a suit takes that suit's cards
/// as an operand. Two values that are equal must be the same function, since their nodes become one.
pub trait SetFunction: Any + Debug + Send + Sync {
    /// The values that it can take. Sets of a size that it is not defined for must give one of them too.
    fn range(&self) -> Grid;

    /// Rough nanoseconds a deal. Plans and the sizes of chunks depend on it.
    fn cost(&self) -> f64;

    fn reads(&self) -> Reads;

    /// How many planes of each set its column form gets. By default the deck is ordinary, and they are its suits.
    fn planes(&self) -> usize {
        4
    }

    /// The value for one deal.
    fn evaluate(&self, sets: &[CardSet], counts: &[u16]) -> u16;

    /// The same for a column of deals. To be vectorised, this and all that it calls must be `#[inline(always)]`.
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>);

    /// Whether it takes so long that no row should be computed in vain.
    fn is_search(&self) -> bool {
        false
    }

    /// A function that is 1 where this one is at least `target` and else 0, if that is quicker than the value.
    fn at_least(&self, _target: i64) -> Option<Kernel> {
        None
    }

    /// A quicker function of the first set alone, which agrees with this one where that set has one of these sizes.
    fn for_sizes(&self, _sizes: RangeInclusive<usize>) -> Option<Kernel> {
        None
    }

    /// If suits matter only in deals with many cards of one suit: how many each set needs.
    fn suit_thresholds(&self) -> Option<Vec<usize>> {
        None
    }

    /// A function of ranks that agrees with this one below its thresholds. It comes with [`Self::suit_thresholds`].
    fn without_suits(&self) -> Option<Kernel> {
        None
    }
}

/// What can be done only where the function's own type is known. It is written once for all of them.
trait AnySetFunction: SetFunction {
    fn equals(&self, other: &dyn Any) -> bool;
    fn hash_into(&self, state: &mut dyn Hasher);
    fn run_at(&self, level: Level, columns: &SetColumns, out: &mut Column<u16>);
}

impl<F: SetFunction + Eq + Hash> AnySetFunction for F {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn hash_into(&self, mut state: &mut dyn Hasher) {
        self.hash(&mut state);
    }

    /// A call through `dyn` is not inlined, and so leaves the caller's instruction set. This enters it again.
    fn run_at(&self, level: Level, columns: &SetColumns, out: &mut Column<u16>) {
        level.run(
            #[inline(always)]
            || self.run(columns, out),
        );
    }
}

/// A [`SetFunction`] as a node holds it.
#[derive(Clone, Debug)]
pub struct Kernel(Arc<dyn AnySetFunction>);

impl Kernel {
    pub fn new(function: impl SetFunction + Eq + Hash) -> Kernel {
        Kernel(Arc::new(function))
    }

    pub fn sees_ranks_only(&self) -> bool {
        self.0.reads() == Reads::Ranks
    }

    /// Whether it is a search that takes so long that a column of deals would take seconds.
    pub fn is_slow(&self) -> bool {
        self.0.is_search() && self.0.cost() >= SLOW_SEARCH
    }

    /// A kernel with no thresholds stays as it is.
    pub fn without_suits(&self) -> Kernel {
        self.0.without_suits().unwrap_or_else(|| self.clone())
    }

    pub fn run(&self, level: Level, columns: &SetColumns, out: &mut Column<u16>) {
        self.0.run_at(level, columns, out);
    }
}

impl Deref for Kernel {
    type Target = dyn SetFunction;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for Kernel {
    fn eq(&self, other: &Kernel) -> bool {
        self.0.equals(&*other.0)
    }
}

impl Eq for Kernel {}

impl Hash for Kernel {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash_into(state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cards::{Deck, Suited};
    use crate::expr::graph::{Graph, Layout, Op, Selection};

    /// Each `KIND` is a type of its own, whose values hash as those of the others do.
    #[derive(Debug, PartialEq, Eq, Hash)]
    struct CappedSize<const KIND: u8>(u16);

    impl<const KIND: u8> SetFunction for CappedSize<KIND> {
        fn range(&self) -> Grid {
            Grid::whole(0, self.0.into())
        }

        fn cost(&self) -> f64 {
            1.0
        }

        fn reads(&self) -> Reads {
            Reads::Ranks
        }

        fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
            self.0.min(sets[0].len() as u16)
        }

        fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
            out.set(|row| self.evaluate(&[CardSet::from_planes(columns.suits(0).map(|suit| suit[row]))], &[]));
        }
    }

    #[test]
    fn kernels_share_a_node_only_if_type_and_value_are_equal() {
        let layout = Layout::new(Deck::Suited(Suited::poker()).cards(), vec![5, 47]);
        let hand = Selection::zone(&layout, CardSet::EMPTY, Some(0));
        let mut graph = Graph::new(layout);
        let hand = graph.select(hand);
        let mut node = |kernel| graph.add(Op::Kernel(kernel), [hand]);

        let first = node(Kernel::new(CappedSize::<0>(3)));
        assert_eq!(first, node(Kernel::new(CappedSize::<0>(3))));
        assert_ne!(first, node(Kernel::new(CappedSize::<0>(4))));
        assert_ne!(first, node(Kernel::new(CappedSize::<1>(3))));
    }
}
