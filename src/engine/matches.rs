//! Counting by rook numbers, where a question asks only how many places of an ordered zone hold a card of their own
//! set: a *match*. The sets must be equal or share no card, as when ranks are called in turn.

use itertools::Itertools;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::cost::Cost;
use super::job::Job;
use super::plan::{Plan, TechniqueName, Work};
use super::reach::Reach;
use super::tally::Summary;
use super::technique::{Case, Offer, Rivals, Technique};
use crate::base::number::{Number, binomial};
use crate::cards::CardSet;
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Node, NodeId, Op, Selection};

/// To work out one node for one card.
const NODE_COST: Cost = Cost::nanoseconds(100.0);

pub struct Matches;

impl Technique for Matches {
    fn name(&self) -> TechniqueName {
        TechniqueName::exact("matches", "count matches")
    }

    fn offer(&self, case: &Case, _: &Rivals) -> Offer {
        let job = case.job;
        if !job.has_order || case.has_ranges() {
            return Offer::None;
        }
        let roots = case.probes.roots(job.given);
        let cost = NODE_COST * (job.graph.below(&roots).len() * job.layout().free.len()) as f64;
        let Some(reading) = Reading::of(job, &roots).filter(|_| cost <= case.trials.allowance()) else {
            return Offer::None;
        };
        case.trials.spend(cost);
        let Some(summary) = count(case, &reading) else { return Offer::None };
        let reason = "only the number of places that hold one of their own cards matters";
        Offer::Clear(Plan::new(self.name(), reason, cost, Work::Done(summary)))
    }

    fn work(&self, case: &Case, _: &[u64]) -> Option<Work> {
        let reading = Reading::of(case.job, &case.probes.roots(case.job.given))?;
        count(case, &reading).map(Work::Done)
    }
}

/// `None` unless the question depends on the number of matches alone.
fn count(case: &Case, reading: &Reading) -> Option<Summary> {
    let job = case.job;
    let outcomes = reading.outcomes(job)?;
    let board = [true, false].into_iter().find_map(|is_high| Board::of(job, reading, &outcomes, is_high))?;

    let is_leaf = |node| board.terms.contains_key(&node) || reading.counts.contains(&node);
    let evaluator = Evaluator::new(&job.graph, &case.probes.roots(job.given), is_leaf);
    let mut summary = Summary::default();
    for (matches, deals) in board.deals_by_matches(job).iter().enumerate().filter(|(_, deals)| !deals.is_zero()) {
        let values = evaluator.run(evaluator.leaves().iter().map(|&leaf| board.value(job, leaf, matches)), &[]);
        if !values[0].is_zero() {
            case.probes.fold_all(&values[1..], deals, &mut summary);
        }
    }
    Some(summary)
}

/// How the question reads the places.
struct Reading {
    /// For each place, the numbers that read its one card alone.
    terms: Vec<Vec<NodeId>>,
    /// The sums and extremes that take in those terms.
    folds: Vec<NodeId>,
    /// The sizes of sets that several places add to.
    counts: Vec<NodeId>,
}

/// The values that a place's terms have, each with the cards that give it.
type Outcomes = Vec<(Vec<Number>, CardSet)>;

impl Reading {
    /// `None` if the question reads the places in any other way.
    fn of(job: &Job, roots: &[NodeId]) -> Option<Reading> {
        let (graph, sizes) = (&job.graph, &job.layout().sizes);
        let mut reading = Reading { terms: vec![Vec::new(); sizes.len()], folds: Vec::new(), counts: Vec::new() };
        let mut reads: FxHashMap<NodeId, Reach> = FxHashMap::default();
        for id in graph.below(roots) {
            let Node { op, operands } = graph.node(id);
            let places = graph.selection(id).into_iter().flat_map(Selection::places_read);
            let of_places = places.map(|place| if sizes[place] == 1 { Reach::One(place) } else { Reach::Several });
            let own: Reach = of_places.chain(operands.iter().map(|operand| reads[operand])).collect();
            reads.insert(id, own);
            if own != Reach::Several {
                continue;
            }
            if *op == Op::Len && graph.selection(operands[0]).is_some() {
                reading.counts.push(id);
                continue;
            }
            for &operand in operands {
                match (reads[&operand], op) {
                    _ if graph.is_set(operand) => return None,
                    (Reach::One(place), Op::Sum { .. } | Op::Extreme(_)) => reading.terms[place].push(operand),
                    (Reach::One(_), _) => return None,
                    (Reach::Nothing | Reach::Several, _) => continue,
                }
                reading.folds.push(id);
            }
        }
        reading.folds.dedup();
        roots.iter().all(|root| !matches!(reads[root], Reach::One(_))).then_some(reading)
    }

    /// For each place, lowest first. `None` if one has more than two.
    fn outcomes(&self, job: &Job) -> Option<Vec<Outcomes>> {
        let mut all = Vec::new();
        for (place, terms) in self.terms.iter().enumerate() {
            let evaluator = Evaluator::new(&job.graph, terms, |_| false);
            let mut deal = vec![CardSet::EMPTY; self.terms.len()];
            let mut outcomes: FxHashMap<Vec<Number>, CardSet> = FxHashMap::default();
            for card in job.layout().free.iter() {
                deal[place] = card.into();
                *outcomes.entry(evaluator.run([], &deal)).or_default() |= card.into();
            }
            all.push((outcomes.len() <= 2).then(|| outcomes.into_iter().sorted().collect())?);
        }
        Some(all)
    }
}

struct Board {
    /// For each place, the cards that are a match there.
    own_cards: Vec<CardSet>,
    terms: FxHashMap<NodeId, Term>,
}

struct Term {
    place: usize,
    matched: Number,
    missed: Number,
}

impl Board {
    /// `is_high` says whether a match is the higher of a place's outcomes.
    fn of(job: &Job, reading: &Reading, outcomes: &[Outcomes], is_high: bool) -> Option<Board> {
        let mut board = Board { own_cards: Vec::new(), terms: FxHashMap::default() };
        for (place, (terms, outcomes)) in reading.terms.iter().zip(outcomes).enumerate() {
            let (low, high) = (outcomes.first()?, outcomes.last()?);
            let (matched, missed) = if is_high { (high, low) } else { (low, high) };
            board.own_cards.push(if outcomes.len() == 2 { matched.1 } else { CardSet::EMPTY });
            for (at, &term) in terms.iter().enumerate() {
                board.terms.insert(term, Term { place, matched: matched.0[at].clone(), missed: missed.0[at].clone() });
            }
        }
        for (at, &count) in reading.counts.iter().enumerate() {
            let selection = job.graph.selection(job.graph.node(count).operands[0])?;
            let counted = selection.masks().iter().map(|&mask| mask - selection.certain()).collect_vec();
            if at == 0 && board.terms.is_empty() {
                board.own_cards = counted;
            } else if board.own_cards != counted {
                return None;
            }
        }
        let are_blocks = board.own_cards.iter().unique().tuple_combinations().all(|(a, b)| a.is_disjoint(*b));
        (are_blocks && reading.folds.iter().all(|&fold| board.treats_places_alike(job.graph.node(fold))))
            .then_some(board)
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        self.own_cards.iter().positions(|cards| !cards.is_empty())
    }

    /// Whether a match does the same to a fold, whichever place it is in.
    fn treats_places_alike(&self, fold: &Node) -> bool {
        let effect = |place: usize| {
            let terms =
                fold.operands.iter().enumerate().filter_map(|(at, operand)| Some((at, self.terms.get(operand)?)));
            let own = terms.filter(|(_, term)| term.place == place);
            let of_term = |(at, term): (usize, &Term)| match &fold.op {
                Op::Sum { factors, .. } => [&factors[at] * &(&term.matched - &term.missed), Number::ZERO],
                _ => [term.matched.clone(), term.missed.clone()],
            };
            own.map(of_term).sorted().collect_vec()
        };
        self.places().map(effect).all_equal()
    }

    /// Of a term or a count, if the first so many places are the matches.
    fn value(&self, job: &Job, leaf: NodeId, matches: usize) -> Number {
        match self.terms.get(&leaf) {
            Some(term) if self.places().take(matches).contains(&term.place) => term.matched.clone(),
            Some(term) => term.missed.clone(),
            None => {
                let set = job.graph.selection(job.graph.node(leaf).operands[0]).expect("a count is of a selection");
                (set.certain().len() + matches).into()
            }
        }
    }

    /// For each number of matches, from none on.
    fn deals_by_matches(&self, job: &Job) -> Vec<Number> {
        let factorial = |count: usize| (1..=count).product::<BigUint>();
        // The ways to make so many matches, whatever the other places hold.
        let mut rook_numbers = vec![BigUint::from(1u8)];
        for &cards in self.own_cards.iter().unique() {
            let places = self.own_cards.iter().zip(&job.layout().sizes).filter(|(own, _)| **own == cards);
            let places: usize = places.map(|(_, size)| size).sum();
            let most = places.min(cards.len());
            let mut joined = vec![BigUint::ZERO; rook_numbers.len() + most];
            for more in 0..=most {
                let ways = binomial(places, more) * binomial(cards.len(), more) * factorial(more);
                for (before, earlier_ways) in rook_numbers.iter().enumerate() {
                    joined[before + more] += earlier_ways * &ways;
                }
            }
            rook_numbers = joined;
        }

        // Orders of the whole deck, by inclusion and exclusion: the polynomial of "at least" is shifted by one.
        let cards = job.layout().free.len();
        let at_least = rook_numbers.into_iter().enumerate().map(|(matches, ways)| ways * factorial(cards - matches));
        let mut orders = at_least.map(BigInt::from).collect_vec();
        for settled in 0..orders.len() {
            for matches in (settled..orders.len() - 1).rev() {
                orders[matches] = &orders[matches] - &orders[matches + 1];
            }
        }
        let orders_a_deal = Number::from(factorial(cards)).over(&job.all_deals().into()).expect("there are deals");
        orders.into_iter().map(|orders| Number::from(orders).over(&orders_a_deal).unwrap_or_default()).collect()
    }
}
