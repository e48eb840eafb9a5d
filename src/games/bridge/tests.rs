//! Each way to ask the solver, against the rules as they are written.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Deal, Hand, Play, Seat, reaches, tricks, tricks_of_each_declarer};
use crate::testing::{generator, seeds};

#[derive(Clone, Copy, Debug, PartialEq)]
struct Card {
    suit: usize,
    rank: usize,
}

fn hand_of(cards: &[Card]) -> Hand {
    let mut hand = Hand::default();
    cards.iter().for_each(|card| hand.0[card.suit] |= 1 << card.rank);
    hand
}

/// The declarer's tricks by plain minimax, after the cards `played` to this trick.
fn plain(play: Play, hands: &[Vec<Card>; 4], leader: Seat, played: &[Card]) -> u8 {
    let is_declaring = |seat: Seat| seat == play.declarer || seat == play.declarer.after(2);
    if played.len() == 4 {
        let power = |card: Card| (Some(card.suit) == play.trumps, card.suit == played[0].suit, card.rank);
        let winner = leader.after((0..4).max_by_key(|&turn| power(played[turn])).unwrap());
        return u8::from(is_declaring(winner)) + plain(play, hands, winner, &[]);
    }
    let seat = leader.after(played.len());
    let hand = &hands[seat as usize];
    let follows = |card: &Card| played.first().is_some_and(|lead| lead.suit == card.suit);
    let legal = hand.iter().filter(|card| follows(card) || !hand.iter().any(follows));
    let results = legal.map(|&card| after(play, hands, leader, played, card));
    if is_declaring(seat) { results.max() } else { results.min() }.unwrap_or(0)
}

fn after(play: Play, hands: &[Vec<Card>; 4], leader: Seat, played: &[Card], card: Card) -> u8 {
    let mut left = hands.clone();
    left[leader.after(played.len()) as usize].retain(|&other| other != card);
    plain(play, &left, leader, &[played, &[card]].concat())
}

#[test]
fn values_targets_and_leads_agree_with_minimax_on_endings() {
    for seed in seeds(150) {
        let mut random = generator(seed);
        let size = if seed % 15 == 0 { 4 } else { random.random_range(1..=3) };
        let ranks = random.random_range(4..=13);
        let mut pack: Vec<Card> = (0..4).flat_map(|suit| (0..ranks).map(move |rank| Card { suit, rank })).collect();
        pack.shuffle(&mut random);
        let hands = [0, 1, 2, 3].map(|seat| pack[seat * size..][..size].to_vec());
        let deal = Deal::new(hands.each_ref().map(|cards| hand_of(cards))).unwrap();
        let trumps = Some(random.random_range(0..5)).filter(|&suit| suit < 4);
        let play = Play { deal, trumps, declarer: Seat::North.after(random.random_range(0..4)) };

        // The first lead is solved alone, and the others together.
        let leads = hands[play.leader() as usize].iter().map(|&card| Some(card));
        for lead in leads.chain([None]) {
            let expected = match lead {
                Some(card) => after(play, &hands, play.leader(), &[], card),
                None => plain(play, &hands, play.leader(), &[]),
            };
            let lead = lead.map(|card| hand_of(&[card]));
            for target in 0..=size as u8 + 1 {
                assert_eq!(reaches(play, lead, target), expected >= target, "{play:?}, {lead:?}, {target}");
            }
            assert_eq!(tricks(play, lead), expected, "{play:?}, {lead:?}");
        }
        assert_eq!(tricks_of_each_declarer(deal, trumps)[play.declarer as usize], tricks(play, None));
    }
}
