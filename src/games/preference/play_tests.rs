//! The solver against two that share nothing with it.

use proptest::prelude::*;
use textbook::Textbook;

use super::play::{Card, Cards, Deal, Seat, Solver, Strain, best_line, lead_values};
use crate::testing::seeded;

/// Cards are numbered as in [`Cards`], and `trick` holds those played so far.
fn minimax(hands: &mut [Vec<u8>; 3], strain: Strain, leader: usize, trick: &[u8]) -> u8 {
    if let [led, ..] = *trick
        && trick.len() == 3
    {
        let winner = (leader + winning_turn(strain, led, trick)) % 3;
        return u8::from(winner == 0) + minimax(hands, strain, winner, &[]);
    }
    let seat = (leader + trick.len()) % 3;
    let values = allowed(&hands[seat], strain, trick).into_iter().map(|card| {
        hands[seat].retain(|&held| held != card);
        let value = minimax(hands, strain, leader, &[trick, &[card]].concat());
        hands[seat].push(card);
        value
    });
    if (seat == 0) != (strain == Strain::Misere) { values.max() } else { values.min() }.unwrap_or(0)
}

fn allowed(hand: &[u8], strain: Strain, trick: &[u8]) -> Vec<u8> {
    let those = |test: &dyn Fn(u8) -> bool| hand.iter().copied().filter(|card| test(card / 8)).collect::<Vec<_>>();
    let Some(led) = trick.first() else { return hand.to_vec() };
    let duties = [those(&|suit| suit == led / 8), those(&|suit| strain == Strain::Trumps(suit))];
    duties.into_iter().find(|cards| !cards.is_empty()).unwrap_or_else(|| hand.to_vec())
}

fn winning_turn(strain: Strain, led: u8, trick: &[u8]) -> usize {
    let trumped = trick.iter().map(|card| card / 8).find(|&suit| strain == Strain::Trumps(suit));
    (0..3).filter(|&turn| trick[turn] / 8 == trumped.unwrap_or(led / 8)).max_by_key(|&turn| trick[turn]).unwrap()
}

fn number(card: Card) -> u8 {
    8 * card.suit() + card.rank()
}

fn lists(deal: &Deal) -> [Vec<u8>; 3] {
    Seat::NAMED.map(|(_, seat)| deal.hand(seat).iter().map(number).collect())
}

/// One layout and leader in every strain. Few suits make long ones, where ranks matter most.
fn deals(sizes: std::ops::RangeInclusive<usize>) -> impl Strategy<Value = [Deal; 6]> {
    (sizes, 2..=4usize, 0..3usize).prop_flat_map(|(size, suits, leader)| {
        Just((0..8 * suits.max((3 * size).div_ceil(8))).collect::<Vec<_>>()).prop_shuffle().prop_map(move |pack| {
            let hands = [0, 1, 2].map(|seat| Cards(pack[seat * size..][..size].iter().map(|card| 1 << card).sum()));
            Strain::NAMED.map(|(_, strain)| Deal::new(hands, strain, Seat::Declarer.after(leader)).unwrap())
        })
    })
}

fn check_against_minimax(deal: &Deal) {
    let tricks = minimax(&mut lists(deal), deal.strain, deal.leader as usize, &[]);
    Solver::with(|solver| {
        assert_eq!(solver.tricks(deal), tricks, "{deal:?}");
        (0..=11).for_each(|target| assert_eq!(solver.reaches(deal, target), tricks >= target, "{deal:?}"));
    });
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn short_endings_and_their_leads_agree_with_minimax(deals in deals(0..=4)) {
        for deal in deals {
            check_against_minimax(&deal);
            for (lead, tricks) in Solver::with(|solver| lead_values(solver, &deal)) {
                let (mut hands, leader) = (lists(&deal), deal.leader as usize);
                hands[leader].retain(|&card| card != number(lead));
                prop_assert_eq!(tricks, minimax(&mut hands, deal.strain, leader, &[number(lead)]));
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn five_card_endings_agree_with_minimax(deals in deals(5..=5)) {
        deals.iter().for_each(check_against_minimax);
    }
}

proptest! {
    #![proptest_config(seeded(1))]

    #[test]
    fn six_card_endings_agree_with_minimax(deals in deals(6..=6)) {
        deals.iter().for_each(check_against_minimax);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn long_deals_agree_with_the_textbook_solver(deals in deals(6..=10)) {
        for deal in deals {
            let trumps = if let Strain::Trumps(suit) = deal.strain { Some(suit) } else { None };
            let hands = Seat::NAMED.map(|(_, seat)| deal.hand(seat).0);
            let tricks = Textbook::default().tricks(hands, trumps, deal.strain == Strain::Misere, deal.leader as usize);
            prop_assert_eq!(Solver::with(|solver| solver.tricks(&deal)), tricks);
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_best_line_is_legal_and_reaches_the_count(deals in deals(1..=10)) {
        for deal in deals {
            let (mut hands, mut leader, mut taken) = (lists(&deal), deal.leader as usize, 0);
            for trick in Solver::with(|solver| best_line(solver, &deal)) {
                prop_assert_eq!(trick.leader as usize, leader);
                let cards = trick.cards.map(number);
                for turn in 0..3 {
                    let hand = &mut hands[(leader + turn) % 3];
                    prop_assert!(allowed(hand, deal.strain, &cards[..turn]).contains(&cards[turn]));
                    hand.retain(|&card| card != cards[turn]);
                }
                leader = (leader + winning_turn(deal.strain, cards[0], &cards)) % 3;
                prop_assert_eq!(trick.winner as usize, leader);
                taken += u8::from(leader == 0);
            }
            prop_assert!(hands.iter().all(Vec::is_empty));
            prop_assert_eq!(Solver::with(|solver| solver.tricks(&deal)), taken);
        }
    }
}
