//! What a player wants to see: the worth of each lead, and a line of best play.

use super::rules::{Card, Deal, Seat, Strain};
use super::search::Solver;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trick {
    pub leader: Seat,
    /// In the order of play.
    pub cards: [Card; 3],
    pub winner: Seat,
}

/// The declarer's tricks after each opening lead.
pub fn lead_values(solver: &mut Solver, deal: &Deal) -> Vec<(Card, u8)> {
    deal.legal(&[]).iter().map(|card| (card, value(solver, deal, &[card]))).collect()
}

/// Among equally good cards a player takes the lowest, so the line depends on the deal alone.
pub fn best_line(solver: &mut Solver, deal: &Deal) -> Vec<Trick> {
    let (size, mut deal) = (deal.size(), *deal);
    let play_trick = |_| {
        let first = best(solver, &deal, &[]).0;
        let second = best(solver, &deal, &[first]).0;
        let (leader, cards) = (deal.leader, [first, second, best(solver, &deal, &[first, second]).0]);
        deal = deal.after(cards);
        Trick { leader, cards, winner: deal.leader }
    };
    (0..size).map(play_trick).collect()
}

fn best(solver: &mut Solver, deal: &Deal, played: &[Card]) -> (Card, u8) {
    let wants_many = (deal.leader.after(played.len()) == Seat::Declarer) != (deal.strain == Strain::Misere);
    let choices = deal.legal(played).iter().map(|card| (card, value(solver, deal, &[played, &[card]].concat())));
    let loss = |&(card, tricks): &(Card, u8)| (if wants_many { u8::MAX - tricks } else { tricks }, card.rank());
    choices.min_by_key(loss).expect("a trick is played only while there are cards")
}

fn value(solver: &mut Solver, deal: &Deal, played: &[Card]) -> u8 {
    let Ok(trick) = played.try_into() else { return best(solver, deal, played).1 };
    let rest = deal.after(trick);
    u8::from(rest.leader == Seat::Declarer) + solver.tricks(&rest)
}
