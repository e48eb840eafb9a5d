//! Compares every pair of two-card hands in turn, on a whole column of boards at once. The buckets must be fixed.
//!
//! Against a long list of alike hands it is quicker to look up how many are below a value, and to compare only with the
//! blocked ones, which are then taken off.

use itertools::Itertools;

use super::below::look_up_all;
use super::counts::{Counts, PairCounter, Villains};
use super::plan::HeadsUp;
use super::player::{HERO, Hands, VILLAIN};
use crate::base::vector::{Column, LANES, LaneKernel, Lanes, Level, ROWS};
use crate::engine::ranges::boards::{DEAD, read_values};
use crate::expr::columns::Machine;

/// A board stands for 24 at most, so the weights of this many hands on all the boards of a lane fit it.
const MOST_VILLAINS: usize = u16::MAX as usize / 24 / (ROWS / LANES);

/// With more alike hands than this, a lookup pays. At most 101 of them are blocked.
pub const LONG_GROUP: usize = 200;

pub struct Pairwise<'a> {
    plan: &'a HeadsUp,
    hands: &'a [Hands; 2],
    buckets: [&'a [u16]; 2],
    groups: Vec<Group>,
    machines: [Machine<'a>; 2],
    /// For each player, the values of each hand on the boards.
    values: [Vec<Column<u16>>; 2],
}

/// Hands of the villain that have one bucket and one weight.
struct Group {
    villains: Vec<usize>,
    /// If the group is long: for each hand of the hero, the places in `villains` of the hands that it blocks.
    blocked: Option<Vec<Vec<u16>>>,
}

impl Group {
    fn new(villains: Vec<usize>, hands: &[Hands; 2]) -> Group {
        let slots = villains.iter().map(|&villain| hands[VILLAIN].all()[villain].slots).collect_vec();
        let blocked_by = |hero: u64| slots.iter().positions(|slots| slots & hero != 0).map(|at| at as u16).collect();
        let blocked = || hands[HERO].all().iter().map(|hero| blocked_by(hero.slots)).collect();
        Group { blocked: (villains.len() > LONG_GROUP).then(blocked), villains }
    }
}

impl<'a> Pairwise<'a> {
    pub fn new(plan: &'a HeadsUp, hands: &'a [Hands; 2]) -> Pairwise<'a> {
        let buckets = hands.each_ref().map(|hands| hands.fixed_buckets.as_deref().expect("the buckets are fixed"));
        let villains = hands[VILLAIN].all();
        let groups = (0..villains.len()).into_group_map_by(|&hand| (buckets[VILLAIN][hand], villains[hand].weight));
        Pairwise {
            plan,
            hands,
            buckets,
            groups: groups.into_values().map(|villains| Group::new(villains, hands)).collect(),
            machines: plan.players.each_ref().map(|player| Machine::new(&player.value_program, Level::current())),
            values: hands.each_ref().map(|hands| vec![Column([DEAD; ROWS]); hands.all().len()]),
        }
    }
}

impl PairCounter for Pairwise<'_> {
    fn count(&mut self, walked: &Machine, weights: &[u64], counts: &mut Counts) {
        let boards = self.plan.boards.column(walked, walked.live());
        for (at, player) in self.plan.players.iter().enumerate() {
            let machine = &mut self.machines[at];
            self.plan.boards.copy(walked, machine);
            walked.level().run(
                #[inline(always)]
                || {
                    for (&hand, values) in self.hands[at].all().iter().zip(&mut self.values[at]) {
                        boards.run_with(hand, player.place, machine);
                        read_values(machine, player.value_program.readouts.first(), player.shift, values);
                    }
                },
            );
        }
        let weights = Column(std::array::from_fn(|row| weights.get(row).map_or(0, |&weight| weight as u16)));
        walked.level().run_lanes(AllPairs { valued: self, weights: &weights, counts });
    }
}

struct AllPairs<'a> {
    valued: &'a Pairwise<'a>,
    /// Of the boards, and 0 in the rows that have none.
    weights: &'a Column<u16>,
    counts: &'a mut Counts,
}

impl LaneKernel for AllPairs<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Pairwise { hands, buckets, groups, values, .. } = self.valued;
        let villains = hands[VILLAIN].all();
        let mut weights = Column([0; ROWS]);
        let mut compared = Vec::new();
        let mut looked_up = Vec::new();
        for group in groups {
            let others = group.villains.iter().map(|&villain| &values[VILLAIN][villain]);
            looked_up.push(match &group.blocked {
                Some(blocked) => look_up_all::<V>(&values[HERO], &others.collect_vec(), blocked, self.weights),
                None => Vec::new(),
            });
        }
        for (at, (hero, own)) in hands[HERO].all().iter().zip(&values[HERO]).enumerate() {
            weights.set(|row| self.weights[row] & u16::from(own[row] != DEAD).wrapping_neg());
            for (group, looked_up) in groups.iter().zip(&looked_up) {
                let mut sums = [0; 3];
                if group.blocked.is_some() {
                    sums = looked_up[at];
                } else {
                    let possible = group.villains.iter().filter(|&&villain| hero.slots & villains[villain].slots == 0);
                    compared.clear();
                    compared.extend(possible.map(|&villain| &values[VILLAIN][villain]));
                    for others in compared.chunks(MOST_VILLAINS) {
                        sums.iter_mut().zip(compare::<V>(own, others, &weights)).for_each(|(sum, more)| *sum += more);
                    }
                }
                let first = group.villains[0];
                let bucket = usize::from(buckets[VILLAIN][first]);
                let weight = hero.weight * villains[first].weight;
                for (against, sum) in Villains::EACH.into_iter().zip(sums) {
                    self.counts.line(buckets[HERO][at].into(), against)[bucket] += u64::from(sum) * weight;
                }
            }
        }
    }
}

/// For each of [`Villains`], how many of `villains` are among them, added over the boards by their weights.
#[inline(always)]
fn compare<V: Lanes>(hero: &Column<u16>, villains: &[&Column<u16>], weights: &Column<u16>) -> [u32; 3] {
    let mut weighted = [V::splat(0); 3];
    for block in 0..ROWS / LANES {
        let own = V::load(&hero.blocks()[block]);
        let limits = [own, own.add(V::splat(1)), V::splat(DEAD)];
        let mut below = [V::splat(0); 3];
        for villain in villains {
            let other = V::load(&villain.blocks()[block]);
            for limit in 0..3 {
                // A comparison that holds gives -1.
                below[limit] = below[limit].sub(other.less(limits[limit]));
            }
        }
        for limit in 0..3 {
            weighted[limit] = weighted[limit].add(below[limit].mul_low(V::load(&weights.blocks()[block])));
        }
    }
    let mut totals = [0; 3];
    for (total, lanes) in totals.iter_mut().zip(weighted) {
        for lane in lanes.store() {
            *total += u32::from(lane);
        }
    }
    totals
}
