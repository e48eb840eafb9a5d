//! The yes/no search: does the declarer take so many tricks?

use super::bounds::settle;
use super::ducking::best_reply;
use super::order::{Order, Traits};
use super::position::{DECLARER, MISERE, NO_TRUMP, Position, TOPS, TRUMPS, Trick, before, down_to, next, replies};
use super::proof::Proof;
use super::rules::{Deal, MOST_CARDS, Strain};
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
        let proof = match strain {
            Strain::Trumps(_) => self.between_tricks::<TRUMPS>(position, target.into()),
            Strain::NoTrump => self.between_tricks::<NO_TRUMP>(position, target.into()),
            Strain::Misere => self.between_tricks::<MISERE>(position, target.into()),
        };
        proof.is_reached
    }

    #[inline(always)]
    fn between_tricks<const GAME: usize>(&mut self, position: &Position, target: i32) -> Proof {
        if target <= 0 || target > position.size {
            return Proof::new(target <= 0, 0);
        }
        if position.size == 1 {
            return last_trick::<GAME>(position);
        }
        if let Some(proof) = settle::<GAME>(position, target).or_else(|| self.table.find(GAME, position, target)) {
            return proof;
        }
        let proof = self.turn::<GAME, 0>(position, Trick::default(), position.leader, target);
        self.table.add(GAME, position, target, proof);
        proof
    }

    fn turn<const GAME: usize, const TURN: usize>(
        &mut self,
        position: &Position,
        trick: Trick,
        seat: usize,
        target: i32,
    ) -> Proof {
        let hand = position.hands[seat];
        let legal = if TURN == 0 { hand } else { replies::<GAME>(hand, trick.cards[0]) };
        let mut open = heads_of_runs(legal);
        let (mut moves, mut count) = ([(0, Traits::default()); MOST_CARDS], 0);
        let mut scores = [0; MOST_CARDS];
        if open & (open - 1) == 0 {
            (moves[0].0, count) = (open, 1);
        } else {
            let mut rest = open;
            while rest != 0 {
                let card = rest & rest.wrapping_neg();
                let (score, traits) = self.order.judge::<GAME, TURN>(position, &trick, seat, card);
                (moves[count], scores[count]) = ((card, traits), score * 16 + count as i32);
                (rest, count) = (rest ^ card, count + 1);
            }
        }
        let wanted = (seat == DECLARER) != (GAME == MISERE);
        let (mut failure, mut failed) = (Proof::new(!wanted, 0), 0u32);
        while open != 0 {
            let score = |at: usize| if moves[at].0 & open != 0 { scores[at] } else { i32::MIN };
            let at = ((0..count).map(score).fold(i32::MIN, i32::max) & 15) as usize;
            let (card, traits) = moves[at];
            let proof = self.play::<GAME, TURN>(position, trick.with::<GAME>(TURN, seat, card), seat, target);
            if proof.is_reached == wanted {
                while failed != 0 {
                    self.order.reward(GAME, moves[failed.trailing_zeros() as usize].1, -position.size);
                    self.order.reward(GAME, traits, position.size);
                    failed &= failed - 1;
                }
                return proof;
            }
            failed |= 1 << at;
            open &= failure.rule_out(card, hand, proof);
        }
        failure
    }

    /// The second or third turn of a trick in misère.
    #[inline(always)]
    fn misere_reply<const TURN: usize>(
        &mut self,
        position: &Position,
        trick: Trick,
        seat: usize,
        target: i32,
    ) -> Proof {
        let hand = position.hands[seat];
        let mut open = heads_of_runs(replies::<MISERE>(hand, trick.cards[0]));
        let wanted = seat != DECLARER;
        let mut failure = Proof::new(!wanted, 0);
        while open != 0 {
            let card = best_reply::<TURN>(position, &trick, seat, open);
            let proof = self.play::<MISERE, TURN>(position, trick.with::<MISERE>(TURN, seat, card), seat, target);
            if proof.is_reached == wanted {
                return proof;
            }
            open &= failure.rule_out(card, hand, proof);
        }
        failure
    }

    #[inline(always)]
    fn play<const GAME: usize, const TURN: usize>(
        &mut self,
        position: &Position,
        trick: Trick,
        seat: usize,
        target: i32,
    ) -> Proof {
        match TURN {
            0 if GAME == MISERE => self.misere_reply::<1>(position, trick, next(seat), target),
            1 if GAME == MISERE => self.misere_reply::<2>(position, trick, next(seat), target),
            0 => self.turn::<GAME, 1>(position, trick, next(seat), target),
            1 => self.turn::<GAME, 2>(position, trick, next(seat), target),
            _ => {
                let (rest, gaps) = position.after(trick.cards, trick.winner);
                let proof = self.between_tricks::<GAME>(&rest, target - i32::from(trick.winner == DECLARER));
                let winners = trick.won_by_rank();
                let ranks = before(proof.ranks, gaps) | if winners == 0 { 0 } else { down_to(winners) };
                Proof { is_reached: proof.is_reached, ranks, winners }
            }
        }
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
