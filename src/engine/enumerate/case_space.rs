//! The cases of an enumeration, described without listing them. The classes are divided into a few parts, each small
//! enough to list in full. A case takes one holding from each part.

use num_traits::ToPrimitive;

use super::shares::{Sizes, WaysByRoom};
use crate::base::number::multinomial;
use crate::cards::CardSet;
use crate::engine::classes::Classes;
use crate::engine::cost::Cost;
use crate::expr::graph::Layout;

/// Classes are added to a part until it has this many holdings.
const PART_HOLDINGS: f64 = 4096.0;
/// The most holdings of a part that cannot be cut.
const MOST_HOLDINGS: f64 = 2e6;

#[derive(Clone, Debug)]
pub struct CaseSpace {
    pub layout: Layout,
    pub parts: Vec<Vec<CardSet>>,
    /// Parts with the same number are interchangeable, so one arrangement of them stands for all.
    pub families: Vec<usize>,
    /// Keeps only the deals in which a place has at least so many cards of the first part.
    pub floor: Option<(usize, u16)>,
    /// About how many rows there will be.
    pub rows: f64,
    /// The holdings of all parts, which are listed beforehand.
    pub holdings: f64,
}

/// How many cards each place takes. Ranges are dealt afterwards, so their cards count here as those of the last place.
pub fn room(layout: &Layout) -> Sizes {
    let mut room: Sizes = layout.sizes.iter().map(|&size| size as u16).collect();
    for (place, _) in &layout.ranges {
        room[layout.places() - 1] += std::mem::take(&mut room[*place]);
    }
    room
}

impl CaseSpace {
    /// The number of cases if no cards are lumped.
    pub fn plain_rows(layout: &Layout) -> f64 {
        let hands: f64 = layout.ranges.iter().map(|(_, range)| range.hands().len() as f64).product();
        hands * multinomial(room(layout).into_iter().map(usize::from)).to_f64().unwrap_or(f64::MAX)
    }

    /// Every way to share out `classes`, which need not be all the free cards. `None` if there are too many to count.
    /// With ranges, the classes must be all the free cards one by one.
    pub fn new(layout: &Layout, classes: &Classes) -> Option<CaseSpace> {
        CaseSpace::surveyed(layout, classes, |_| ())
    }

    /// As `new`, and tells `pay` what counting the cases cost, even if that failed.
    pub fn surveyed(layout: &Layout, classes: &Classes, pay: impl FnOnce(Cost)) -> Option<CaseSpace> {
        let (parts, holdings) = cut(layout, &classes.0)?;
        let rows = if classes.0.len() == layout.free.len() {
            CaseSpace::plain_rows(layout)
        } else if let [class] = classes.0[..] {
            WaysByRoom::total_of_one(class, &room(layout))?
        } else if parts.len() == 1 {
            holdings
        } else {
            let ways_by_room = WaysByRoom::new(&room(layout)).with_all(&classes.0);
            pay(ways_by_room.as_ref().map_or(WaysByRoom::cost_at_step_limit(), WaysByRoom::cost));
            ways_by_room?.total()
        };
        Some(CaseSpace {
            layout: layout.clone(),
            families: (0..parts.len()).collect(),
            parts,
            floor: None,
            rows,
            holdings,
        })
    }

    /// One part for each of `suits`, of which those with equal `families` are interchangeable, and one for any jokers.
    pub fn by_suits(
        layout: &Layout,
        classes: &Classes,
        suits: &[CardSet],
        mut families: Vec<usize>,
    ) -> Option<CaseSpace> {
        let mut parts: Vec<Vec<CardSet>> = suits.iter().map(|&suit| classes.within(suit).0).collect();
        let of_no_suit = classes.within(layout.free - suits.iter().copied().collect()).0;
        if !of_no_suit.is_empty() {
            families.push(parts.len());
            parts.push(of_no_suit);
        }
        let empty = WaysByRoom::new(&room(layout));
        let holdings = parts
            .iter()
            .map(|part| Some(empty.clone().with_all(part)?.total()).filter(|&count| count <= MOST_HOLDINGS));
        let holdings = holdings.sum::<Option<f64>>()?;
        let rows = empty.with_all(&parts.concat())?.total();
        let space = CaseSpace { layout: layout.clone(), parts, families, floor: None, rows, holdings };
        Some(CaseSpace { rows: rows / f64::from(space.arrangements()), ..space })
    }

    /// The ways to permute interchangeable parts.
    pub fn arrangements(&self) -> u32 {
        let twins_so_far =
            |at: usize| self.families[..=at].iter().filter(|&&family| family == self.families[at]).count();
        (0..self.families.len()).map(|at| twins_so_far(at) as u32).product()
    }

    /// The deals in which `place` has at least `least` cards of `first`.
    pub fn with_floor(
        layout: &Layout,
        classes: &Classes,
        first: CardSet,
        place: usize,
        least: u16,
    ) -> Option<CaseSpace> {
        let (first, others) = (classes.within(first).0, classes.within(layout.free - first).0);
        let (mut ways_by_room, all_room) = (WaysByRoom::new(&room(layout)).with_all(&first)?, room(layout));
        let first_holdings = Some(ways_by_room.total()).filter(|&count| count <= MOST_HOLDINGS)?;
        ways_by_room.retain(|room| all_room[place] - room[place] >= least);
        let rows = ways_by_room.with_all(&others)?.total();
        // The first part takes its share, so the others have less room.
        let mut smaller = layout.clone();
        smaller.sizes[place] = smaller.sizes[place].checked_sub(least.into())?;
        let (mut parts, holdings) = cut(&smaller, &others)?;
        parts.insert(0, first);
        let families = (0..parts.len()).collect();
        Some(CaseSpace {
            layout: layout.clone(),
            parts,
            families,
            floor: Some((place, least)),
            rows,
            holdings: holdings + first_holdings,
        })
    }
}

/// Divides the classes into parts. Also returns the total number of holdings of the parts.
fn cut(layout: &Layout, classes: &[CardSet]) -> Option<(Vec<Vec<CardSet>>, f64)> {
    let room = room(layout);
    let mut parts = vec![Vec::new()];
    // `None` when the last part is one class that is too large already.
    let mut ways_by_room = Some(WaysByRoom::new(&room));
    let (mut earlier_holdings, mut last_holdings) = (0.0, 1.0);
    for &class in classes {
        ways_by_room = ways_by_room.and_then(|ways_by_room| ways_by_room.with(class, PART_HOLDINGS));
        if ways_by_room.is_none() {
            earlier_holdings += last_holdings;
            parts.push(Vec::new());
            ways_by_room = WaysByRoom::new(&room).with(class, PART_HOLDINGS);
        }
        last_holdings =
            ways_by_room.as_ref().map(WaysByRoom::total).or_else(|| WaysByRoom::total_of_one(class, &room))?;
        parts.last_mut()?.push(class);
    }
    Some((parts, earlier_holdings + last_holdings))
}
