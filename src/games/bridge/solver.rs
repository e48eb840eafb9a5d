//! The declarer's tricks, from the crate pons-dds. That is a port of DDS, by Bo Haglund and Søren Hein.

use std::cell::RefCell;

use contract_bridge as library;
use pons_dds::{Board, CurrentTrick, Objective, Target, TrickCount};
use rustc_hash::FxHashMap;

use super::deal::{Deal, Hand, Play, Seat};

/// The megabytes of a thread's table of positions: what it keeps between deals, and what it may grow to in one. With half
/// as much, the hardest deals take three times as long.
const KEPT_MEGABYTES: u32 = 64;
const MOST_MEGABYTES: u32 = 256;
/// More than one column of deals asks for.
const REMEMBERED_PLAYS: usize = 4096;

/// The declarer's tricks. `lead` is one of the leader's cards; without it, the leader finds the best.
pub fn tricks(play: Play, lead: Option<Hand>) -> u8 {
    with_solver(|solver| solver.known_tricks(play, lead).unwrap_or_else(|| solver.tricks(play, lead)))
}

/// Whether [`tricks`] is at least `target`, which is quicker to find.
pub fn reaches(play: Play, lead: Option<Hand>, target: u8) -> bool {
    if target == 0 || target > play.deal.size() {
        return target == 0;
    }
    with_solver(|solver| match solver.known_tricks(play, lead) {
        Some(tricks) => tricks >= target,
        None if lead.is_some() => solver.can_take(play, lead, target),
        None => !solver.can_take(play, None, play.deal.size() - target + 1),
    })
}

/// From north clockwise. In a full deal the four searches share their work.
pub fn tricks_of_each_declarer(deal: Deal, trumps: Option<usize>) -> [u8; 4] {
    let Ok(full_deal) = builder(Seat::NAMED.map(|(_, seat)| cards(deal.hand(seat)))).build_full() else {
        return Seat::NAMED.map(|(_, declarer)| tricks(Play { deal, trumps, declarer }, None));
    };
    with_solver(|solver| {
        solver.search.set_strain(strain(trumps));
        let row = solver.search.solve(full_deal);
        library::Seat::ALL.map(|seat| row.get(seat).get())
    })
}

struct Solver {
    search: pons_dds::Solver,
    /// An expression often asks several things about one play.
    known: FxHashMap<Play, Known>,
}

#[derive(Default)]
struct Known {
    /// The declarer's tricks against the best lead.
    tricks: Option<u8>,
    first_lead_asked: Option<Hand>,
    /// For each run of touching cards that may be led, the defenders' tricks. It is empty until they are solved.
    leads: Vec<pons_dds::Play>,
}

fn with_solver<T>(work: impl FnOnce(&mut Solver) -> T) -> T {
    thread_local!(static SOLVER: RefCell<Solver> = RefCell::new(Solver {
        search: pons_dds::Solver::with_memory(library::Strain::Notrump, KEPT_MEGABYTES, MOST_MEGABYTES),
        known: FxHashMap::default(),
    }));
    SOLVER.with_borrow_mut(work)
}

impl Solver {
    /// One search for all the leads takes as long as three for single ones. So it is made when a second is asked for.
    fn known_tricks(&mut self, play: Play, lead: Option<Hand>) -> Option<u8> {
        if self.known.len() >= REMEMBERED_PLAYS {
            self.known.clear();
        }
        let known = self.known.entry(play).or_default();
        let Some(lead) = lead else { return known.tricks };
        if known.leads.is_empty() && *known.first_lead_asked.get_or_insert(lead) != lead {
            let objective = Objective { board: board(play, None), target: Target::Legal };
            known.leads = self.search.solve_board(&objective).plays.to_vec();
        }
        let led = card(lead);
        let has_lead =
            |run: &&pons_dds::Play| run.card == led || (run.card.suit == led.suit && run.equals.contains(led.rank));
        Some(play.deal.size() - known.leads.iter().find(has_lead)?.score.get())
    }

    fn tricks(&mut self, play: Play, lead: Option<Hand>) -> u8 {
        let of_side_to_play = self.score(play, lead, Target::Any(None));
        if lead.is_some() {
            return of_side_to_play;
        }
        *self.known.entry(play).or_default().tricks.insert(play.deal.size() - of_side_to_play)
    }

    /// Whether the side that plays next takes so many tricks. After a lead, that is the declarer's.
    fn can_take(&mut self, play: Play, lead: Option<Hand>, tricks: u8) -> bool {
        self.score(play, lead, Target::Any(Some(TrickCount::new(tricks)))) >= tricks
    }

    /// The tricks of the side that plays next; 0 if it misses a target.
    fn score(&mut self, play: Play, lead: Option<Hand>, target: Target) -> u8 {
        let found = self.search.solve_board(&Objective { board: board(play, lead), target });
        found.plays.first().map_or(0, |best| best.score.get())
    }
}

fn board(play: Play, lead: Option<Hand>) -> Board {
    let leader = play.leader() as usize;
    let mut hands = Seat::NAMED.map(|(_, seat)| cards(play.deal.hand(seat)));
    let mut trick = CurrentTrick::new(strain(play.trumps), library::Seat::ALL[leader]);
    if let Some(led) = lead.map(card) {
        hands[leader].remove(led);
        trick.try_push(led).expect("the trick is empty");
    }
    let remaining = builder(hands).build_partial().expect("a deal has no card twice");
    Board::try_new(remaining, trick).expect("the hands are of one size, and the lead is the leader's")
}

fn builder([north, east, south, west]: [library::Hand; 4]) -> library::Builder {
    library::Builder::new().north(north).east(east).south(south).west(west)
}

/// The names of the suits make no difference to the play, so ours go to the library's by their places.
fn cards(hand: Hand) -> library::Hand {
    let [a, b, c, d] = hand.0.map(|ranks| library::Holding::from_bits_truncate(ranks << 2));
    library::Hand::new(a, b, c, d)
}

fn card(single: Hand) -> library::Card {
    cards(single).iter().next().expect("a lead is a card")
}

fn strain(trumps: Option<usize>) -> library::Strain {
    trumps.map_or(library::Strain::Notrump, |suit| library::Suit::ASC[suit].into())
}
