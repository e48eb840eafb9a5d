//! The yes/no search: does the declarer take so many tricks?

use super::bounds::settle;
use super::ducking::best_duck;
use super::order::Order;
use super::position::{DECLARER, MISERE, NO_TRUMP, Position, TOPS, TRUMPS, Trick, before, down_to, next, replies};
use super::proof::Proof;
use super::replies::best_reply;
use super::rules::{Deal, Strain};
use super::table::Table;

/// What it remembers from earlier deals makes it faster, and changes no answer.
pub struct Solver {
    table: Table,
    order: Order,
}

impl Solver {
    /// Runs `work` with this thread's solver. `work` must not ask for it again.
    pub fn with<T>(work: impl FnOnce(&mut Solver) -> T) -> T {
        thread_local!(static SOLVER: std::cell::RefCell<Solver> = Solver::new().into());
        SOLVER.with_borrow_mut(work)
    }

    pub fn new() -> Solver {
        Solver { table: Table::new(), order: Order::new() }
    }

    /// The declarer's tricks when both sides play best.
    pub fn tricks(&mut self, deal: &Deal) -> u8 {
        let position = Position::new(deal);
        let mut reaches = |target: u8| self.decide(deal.strain, &position, target);
        let guess = guess(deal.strain, &position);
        if reaches(guess) {
            (guess..deal.size()).find(|&tricks| !reaches(tricks + 1)).unwrap_or(deal.size())
        } else {
            (1..guess).rev().find(|&tricks| reaches(tricks)).unwrap_or(0)
        }
    }

    /// Whether [`Solver::tricks`] is at least `target`, which is quicker to find.
    pub fn reaches(&mut self, deal: &Deal, target: u8) -> bool {
        self.decide(deal.strain, &Position::new(deal), target)
    }

    fn decide(&mut self, strain: Strain, position: &Position, target: u8) -> bool {
        if target == 0 || i32::from(target) > position.size {
            return target == 0;
        }
        let proof = match strain {
            Strain::Trumps(_) => self.between_tricks::<TRUMPS>(position, target.into()),
            Strain::NoTrump => self.between_tricks::<NO_TRUMP>(position, target.into()),
            Strain::Misere => self.between_tricks::<MISERE>(position, target.into()),
        };
        proof.is_reached
    }

    /// `target` is from 1 to the number of tricks.
    #[inline(always)]
    fn between_tricks<const GAME: usize>(&mut self, position: &Position, target: i32) -> Proof {
        if position.size == 1 {
            return last_trick::<GAME>(position);
        }
        match position.leader {
            0 => self.on_lead::<GAME, 0>(position, target),
            1 => self.on_lead::<GAME, 1>(position, target),
            _ => self.on_lead::<GAME, 2>(position, target),
        }
    }

    #[inline(never)]
    fn on_lead<const GAME: usize, const LEADER: usize>(&mut self, position: &Position, target: i32) -> Proof {
        let position = &Position { leader: LEADER, ..*position };
        let slot = self.table.slot(GAME, position);
        if let Some(proof) = settle::<GAME>(position, target) {
            return proof;
        }

        if let Some(proof) = self.table.find(slot, position, target) {
            return proof;
        }
        let proof = self.lead::<GAME, LEADER>(position, target);

        self.table.add(slot, position, target, proof);
        proof
    }

    #[inline(always)]
    fn lead<const GAME: usize, const LEADER: usize>(&mut self, position: &Position, target: i32) -> Proof {
        let hand = position.hands[LEADER];
        let mut open = heads_of_runs(hand);
        let mut leads = self.order.leads::<GAME, LEADER>(position, open);
        let wanted = (LEADER == DECLARER) != (GAME == MISERE);
        let (mut failure, mut failed) = (Proof::new(!wanted, 0), 0);
        while open != 0 {
            let card = leads.take_best(open);
            let trick = Trick::default().with::<GAME>(0, LEADER, card);
            let proof = self.reply::<GAME, LEADER, 1>(position, trick, target);
            if proof.is_reached == wanted {
                self.order.learn(GAME, &leads, card, failed, position.size);
                return proof;
            }
            failed |= card;
            open &= failure.rule_out(card, hand, proof);
        }
        failure
    }

    /// The second or the third turn of a trick.
    #[inline(always)]
    fn reply<const GAME: usize, const LEADER: usize, const TURN: usize>(
        &mut self,
        position: &Position,
        trick: Trick,
        target: i32,
    ) -> Proof {
        let seat = (LEADER + TURN) % 3;
        let hand = position.hands[seat];
        let mut open = heads_of_runs(replies::<GAME>(hand, trick.cards[0]));
        let wanted = (seat == DECLARER) != (GAME == MISERE);
        let mut failure = Proof::new(!wanted, 0);
        loop {
            let card = match GAME {
                MISERE => best_duck::<TURN>(position, &trick, seat, open),
                _ => best_reply::<GAME, TURN>(position, &trick, seat, open),
            };
            let played = trick.with::<GAME>(TURN, seat, card);
            let proof = match TURN {
                1 => self.reply::<GAME, LEADER, 2>(position, played, target),
                _ => self.after_trick::<GAME, LEADER>(position, played, target),
            };
            if proof.is_reached == wanted {
                return proof;
            }
            open &= failure.rule_out(card, hand, proof);
            if open == 0 {
                return failure;
            }
        }
    }

    #[inline(always)]
    fn after_trick<const GAME: usize, const LEADER: usize>(
        &mut self,
        position: &Position,
        trick: Trick,
        target: i32,
    ) -> Proof {
        let (winners, target) = (trick.won_by_rank(), target - i32::from(trick.winner == DECLARER));
        if target == 0 || target == position.size {
            return Proof { is_reached: target == 0, ranks: down_to(winners), winners };
        }
        let (rest, gaps) = position.after::<LEADER>(trick.cards, trick.winner);
        let proof = self.between_tricks::<GAME>(&rest, target);
        Proof { is_reached: proof.is_reached, ranks: before(proof.ranks, gaps) | down_to(winners), winners }
    }
}

/// The highest of each run of touching cards stands for the run.
#[inline(always)]
fn heads_of_runs(cards: u32) -> u32 {
    cards & !(cards << 1 & !TOPS)
}

#[inline(always)]
fn last_trick<const GAME: usize>(position: &Position) -> Proof {
    let (mut trick, mut seat) = (Trick::default(), position.leader);
    for turn in 0..3 {
        trick = trick.with::<GAME>(turn, seat, position.hands[seat]);
        seat = next(seat);
    }
    // The winner is the top card of its suit.
    Proof::new(trick.winner == DECLARER, trick.won_by_rank())
}

/// Where to start asking. The nearer it is, the fewer searches are needed.
fn guess(strain: Strain, position: &Position) -> u8 {
    let count = |cards: u32| (position.hands[DECLARER] & cards).count_ones() as i32;
    let honours = 3 * count(TOPS) + 2 * count(TOPS << 1) + count(TOPS << 2);
    let tricks = match strain {
        Strain::Trumps(_) => (honours + 4 * position.length(DECLARER, 0) - 5) / 4,
        Strain::NoTrump => honours / 3,
        Strain::Misere => honours / 3 + 1,
    };
    tricks.min(position.size).max(1) as u8
}
