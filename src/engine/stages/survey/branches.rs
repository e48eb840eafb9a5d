//! Follows a sample of the branches of one layer, and charges for all of them.

use std::ops::Range;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rand::seq::index::sample;

use super::sample::{Family, Past, Share, Visit};
use super::{BRANCH_COST, LAYER_COST, Role, Survey};
use crate::base::control::Control;
use crate::engine::cost::Cost;
use crate::engine::stages::layer::Phase;
use crate::engine::stages::meter::{Meter, Outcome};
use crate::engine::stages::state::{Fork, Frame, Move, Rows, hash_of};
use crate::engine::stages::tail::Endings;
use crate::engine::stages::tree::{Dealing, Moves, Reach};
use crate::engine::stages::verdict::Ways;
use crate::expr::graph::digits::DIGITS;

/// A layer with no more branches than these is followed whole.
const WHOLE_LAYER: f64 = 2000.0;
/// The branches that are followed from a larger one. For enough to meet, they go with the square root of all.
const FOLLOWED_A_ROOT: f64 = 4.0;
const FEWEST_FOLLOWED: f64 = 600.0;
const MOST_FOLLOWED: f64 = 12_000.0;
const MOST_LISTED: f64 = 250_000.0;
/// In a long survey, a draw that has come to so many cards is taken to go on alike to the end of its pack.
const LONG_DRAW: f64 = 100.0;
const JUDGED_STATES: usize = 50;
/// A mean is taken to have so many different values.
const DIFFERENT_MEANS: u64 = 1000;
/// The branches of a sample that has one state in so many are as good as sampled one by one.
const NEARLY_WHOLE: f64 = 1.5;
/// After so many cards, the states of one family are taken to be strangers.
const GENERATIONS: f64 = 3.0;
const LONG_SURVEY: Cost = Cost::seconds(0.25);
const MOST_A_LAYER: Cost = Cost::seconds(0.02);
/// The rounds that a strategy is taken to need, each going through the states above it a few times.
const STRATEGY_PASSES: f64 = 8.0;

/// Some of the branches of some states.
struct Followed {
    rows: Rows,
    families: Vec<Family>,
}

/// The moves of a sample of a layer's states.
struct Listed {
    visit: Visit,
    moves: Moves,
    /// How many of their branches are worth following.
    wanted: f64,
    /// The part of their branches that the moves have. It is less than 1 for random draws.
    share: f64,
    /// Rough nanoseconds for all of them, and for what other states need not repeat.
    cost: f64,
    cost_once: f64,
    is_one_card: bool,
}

impl Followed {
    fn picked(&self, places: &[usize]) -> Followed {
        let families = places.iter().map(|&place| self.families[place]).collect();
        Followed { rows: self.rows.picked(places.iter().copied()), families }
    }
}

impl Survey<'_> {
    pub(super) fn deal(&mut self, frame: &Frame, visit: &Visit) -> Outcome<()> {
        let (tree, step, past) = (self.role.tree(), frame.step, visit.past);
        let Listed { visit: own, moves, wanted, share, cost, cost_once, is_one_card } = self.list(frame, visit)?;
        let forks = &moves.branching.forks;
        let branches = forks.iter().map(|fork| fork.leaving.len() + fork.drawn.len()).sum::<usize>() as f64;
        let scale = visit.states / own.rows.len() as f64;
        // A state that more branches lead to is met more often. Unless that is undone, the sample drifts towards such
        // states from layer to layer, and seems to come from far fewer.
        let is_evened = is_one_card && (scale > 1.0 || branches > wanted);
        let orders = if is_evened { mean_orders(frame, &moves.draws) } else { 1.0 };
        let thinning = (wanted * orders / branches.max(1.0)).min(1.0);
        let is_new_generation = past.cards % GENERATIONS == GENERATIONS - 1.0;
        let families = if is_new_generation { self.new_families(own.rows.len()) } else { own.families };
        let families = (scale > NEARLY_WHOLE).then_some(&families[..]);
        let options = self.thinned(&moves.options, forks.iter().map(|fork| fork.leaving.clone()), families, thinning);
        let all_draws = self.thinned(&moves.draws, forks.iter().map(|fork| fork.drawn.clone()), families, thinning);
        let orders = all_draws.rows.len() as f64;
        let draws = if is_evened { self.evened(frame, &all_draws) } else { all_draws };
        let orders = orders / draws.rows.len().max(1) as f64;

        let [of_options, of_draws] = [(); 2].map(|()| Meter::new(self.meter.resources, Control::default()));
        let after_options = tree.drawn(step, options.rows, Reach::Over, &of_options);
        let (ending, draws) = self.split_off_endings(frame, draws, moves.reach, &of_draws);
        let after_endings = tree.drawn(step, ending.rows, Reach::Over, &of_draws);
        let after_draws = tree.drawn(step, draws.rows, moves.reach, &of_draws);
        let following = of_options.spent().in_nanoseconds() + orders * of_draws.spent().in_nanoseconds();
        let bits = past.bits + (frame.pack.len().max(1) as f64).log2();
        let of_sample = cost + (following / thinning + branches * self.cost_of_adding(step, bits)) / share;
        let goes_on_alike = past.cards > LONG_DRAW && self.meter.spent() > LONG_SURVEY;
        let layers = if goes_on_alike { frame.cards_left(own.rows.get(0)) as f64 } else { 1.0 };
        self.charge(step, layers * scale * of_sample + cost_once);
        let spent = (of_options.spent() + of_draws.spent()).in_nanoseconds();
        self.meter.add(LAYER_COST + cost + cost_once + spent + branches * frame.row_cost() / 4.0);

        let each = scale / share / thinning;
        let past = Past { bits, cards: 0.0, ..past };
        self.record(&after_options, &options.families, Share::of_states(layers * each), past);
        let is_within_a_draw = is_one_card && moves.reach == Reach::Within;
        let share = Share {
            branches: orders * each,
            states: each,
            is_within_a_draw: is_within_a_draw && is_evened,
            is_with_replacement: is_evened || share < 1.0,
        };
        let of_endings =
            Share { branches: layers * share.branches, states: layers * each, is_within_a_draw: false, ..share };
        self.record(&after_endings, &ending.families, of_endings, past);
        if !goes_on_alike {
            let cards = if is_within_a_draw { visit.past.cards + 1.0 } else { 0.0 };
            self.record(&after_draws, &draws.families, share, Past { cards, ..past });
        }
        Ok(())
    }

    fn list(&mut self, frame: &Frame, visit: &Visit) -> Outcome<Listed> {
        let (tree, turn, first) = (self.role.tree(), visit.turn, visit.rows.get(0));
        let dealing = tree.dealing(turn, first, visit.states as usize);
        let is_at_once = dealing == Dealing::AtOnce;
        let each = if is_at_once { tree.draws_at_once(frame, first) } else { frame.most_branches(first) as f64 };
        let has_endings = turn.phase == Phase::Start && tree.tails.until_at(turn.step).is_some();
        let has_terms = turn.phase == Phase::Start && tree.tails.blockers_at(turn.step).is_some();
        let wanted = match visit.states * each {
            _ if self.meter.spent() > LONG_SURVEY || has_endings => FEWEST_FOLLOWED,
            ..=WHOLE_LAYER => WHOLE_LAYER,
            all => (FOLLOWED_A_ROOT * all.sqrt()).clamp(FEWEST_FOLLOWED, MOST_FOLLOWED),
        };
        let wanted = wanted.min(MOST_A_LAYER.in_nanoseconds() / (frame.leaving_cost() + frame.row_cost()));
        let count = match () {
            _ if is_at_once => wanted,
            _ if has_endings => wanted / each,
            _ => wanted.min(MOST_LISTED / each),
        };
        let count = (count.ceil() as usize).max(4).min(visit.rows.len());
        let visit =
            visit.picked(&sample(&mut self.generator, visit.rows.len(), count).into_iter().sorted().collect_vec());

        let [listing, once] = [(); 2].map(|()| Meter::new(self.meter.resources, Control::default()));
        let (mut moves, share) = if is_at_once && each * count as f64 > 2.0 * wanted {
            let moves = self.random_draws(frame, &visit.rows, (wanted / count as f64).ceil() as usize);
            let all: f64 = visit.rows.iter().map(|row| tree.draws_at_once(frame, row)).sum();
            let share = moves.draws.len() as f64 / all;
            (moves, share)
        } else {
            (tree.moves(turn, &visit.rows, dealing, &listing, &once)?, 1.0)
        };
        if let Move::Mean { digits } = &frame.action {
            guess_means(digits, &mut moves.options);
        }
        if matches!(self.role, Role::Playing(..)) && tree.frames.has_rule(turn.step) {
            let has_keeps = self.role.link(turn.step).is_some_and(|link| link.model.tree.tails.keeps.is_some());
            let weighed = if has_keeps { 3 * count } else { moves.options.len() + moves.draws.len() };
            listing.add(weighed as f64 * (frame.row_cost() + BRANCH_COST));
            self.choose_at_random(&mut moves);
        }
        let is_one_card =
            !is_at_once && !has_terms && !moves.draws.is_empty() && (!has_endings || moves.reach == Reach::Within);
        let [cost, cost_once] = [listing, once].map(|meter| meter.spent().in_nanoseconds());
        Ok(Listed { visit, moves, wanted, share, cost, cost_once, is_one_card })
    }

    /// The draws that a solver takes straight to the next step, and the others.
    fn split_off_endings(&self, frame: &Frame, draws: Followed, reach: Reach, meter: &Meter) -> (Followed, Followed) {
        let may_end = matches!(self.role, Role::Solving(_)) && reach == Reach::Within;
        let are_over = may_end.then(|| frame.draws_that_end(&draws.rows, meter)).flatten().unwrap_or_default();
        let (ending, others): (Vec<usize>, Vec<usize>) =
            (0..draws.rows.len()).partition(|&draw| are_over.get(draw) == Some(&true));
        (draws.picked(&ending), draws.picked(&others))
    }

    /// For one branch.
    fn cost_of_adding(&self, step: usize, bits: f64) -> f64 {
        // A mean has the digits of the steps below it, which are not known yet. Those above are about as many.
        let once = if bits < 120.0 { BRANCH_COST } else { BRANCH_COST * (4.0 + bits.min(1000.0) / 100.0) };
        if self.role.waits_for_a_strategy(step) { once * STRATEGY_PASSES } else { once }
    }

    /// This share of each state's branches. They begin families of their own, unless the states have some.
    fn thinned(
        &mut self,
        rows: &Rows,
        of_states: impl Iterator<Item = Range<usize>>,
        families: Option<&[Family]>,
        share: f64,
    ) -> Followed {
        let (mut kept, mut states) = (Vec::new(), Vec::new());
        for (state, branches) in of_states.enumerate() {
            let count = ((branches.len() as f64 * share + self.generator.random::<f64>()) as usize).min(branches.len());
            kept.extend(sample(&mut self.generator, branches.len(), count).iter().map(|nth| branches.start + nth));
            states.resize(kept.len(), state);
        }
        let families = match families {
            Some(families) => states.into_iter().map(|state| families[state]).collect(),
            None => self.new_families(kept.len()),
        };
        Followed { rows: rows.picked(kept), families }
    }

    /// Of the branches that lead to one state, one is kept on average.
    fn evened(&mut self, frame: &Frame, draws: &Followed) -> Followed {
        let is_kept = |row: &[u64]| self.generator.random_range(0..frame.last_cards(row)) == 0;
        let kept = draws.rows.iter().positions(is_kept).collect_vec();
        draws.picked(&kept)
    }

    /// So many for each state.
    fn random_draws(&mut self, frame: &Frame, rows: &Rows, draws: usize) -> Moves {
        let Move::Draw { left } = frame.action else { unreachable!("only a sized draw is made at once") };
        let mut drawn = Rows::new(rows.width());
        for row in rows.iter() {
            let cards = frame.available(row).iter().map(|card| 1 << card.index()).collect_vec();
            for _ in 0..draws {
                frame.take_all(drawn.push(row), cards.sample(&mut self.generator, row[left] as usize).sum());
            }
        }
        let ends = (1..=rows.len()).map(|states| states * draws).collect();
        Moves::of_endings(Endings { ways: Ways::Small(vec![1; drawn.len()]), rows: drawn, ends }, frame, Reach::Over)
    }

    /// Leaves only the branches of one thing that each chooser may do.
    fn choose_at_random(&mut self, moves: &mut Moves) {
        for fork in &mut moves.branching.forks {
            if !fork.drawn.is_empty() && self.generator.random_bool(0.6) {
                fork.leaving = 0..0;
            } else {
                let option = self.generator.random_range(fork.leaving.clone());
                *fork = Fork { leaving: option..option + 1, drawn: 0..0 };
            }
        }
    }
}

/// About how many branches lead to each of these states.
fn mean_orders(frame: &Frame, drawn: &Rows) -> f64 {
    let some = drawn.iter().step_by(drawn.len().div_ceil(JUDGED_STATES)).map(|row| frame.last_cards(row)).collect_vec();
    some.iter().sum::<usize>() as f64 / some.len() as f64
}

/// A survey does not work the means out, but they keep states apart.
fn guess_means(digits: &[Option<usize>], rows: &mut Rows) {
    let (Some(numerator), Some(denominator)) = (digits[0], digits[DIGITS / 2]) else { return };
    for row in rows.iter_mut() {
        row[numerator] = hash_of(row) % DIFFERENT_MEANS;
        row[denominator] = DIFFERENT_MEANS;
    }
}
