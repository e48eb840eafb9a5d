//! Counts the trios of two-card hands that share no card, by which of the three are best, on many boards at once.
//!
//! Each trio is counted at its first winner, the hero. The pairs of hands that the two villains can hold against one
//! hand of the hero follow by inclusion-exclusion: the product of their totals, less the pairs with a card in common,
//! card by card, plus the pairs of identical hands, which have been taken away twice. So the work grows with the square
//! of the hands, and not with their cube.

use crate::base::bits::set_bits;
use crate::engine::ranges::boards::DEAD;
use crate::engine::ranges::count::Count;
use crate::engine::ranges::showdown::PLAYERS;

/// The boards that are counted at once.
pub const TILE: usize = 64;
/// The slots of an ordinary deck.
const CARDS: usize = 64;

/// One number for each board.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Tile<C>(pub [C; TILE]);

impl<C: Count> Tile<C> {
    #[inline(always)]
    pub fn zeros() -> Tile<C> {
        Tile([C::default(); TILE])
    }

    #[inline(always)]
    pub fn of(value: impl Fn(usize) -> C) -> Tile<C> {
        let mut tile = Tile::zeros();
        for row in 0..TILE {
            tile.0[row] = value(row);
        }
        tile
    }

    #[inline(always)]
    fn increase(&mut self, by: impl Fn(usize) -> C) {
        for row in 0..TILE {
            self.0[row] = self.0[row] + by(row);
        }
    }
}

#[inline(always)]
fn only_if<C: Count>(holds: bool, count: C) -> C {
    std::hint::select_unpredictable(holds, count, C::default())
}

pub struct Hand<C> {
    /// A bit for each card.
    pub slots: u64,
    pub weight: C,
    pub values: Tile<C>,
}

/// How a value stands to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Above,
    Level,
    Below,
}

impl Standing {
    pub const ALL: [Standing; 3] = [Standing::Above, Standing::Level, Standing::Below];

    /// `weight` on the boards where `own` stands so to `other`.
    #[inline(always)]
    fn weigh<C: Count>(self, own: &Tile<C>, other: &Tile<C>, weight: C) -> Tile<C> {
        match self {
            Standing::Above => Tile::of(|row| only_if(own.0[row] > other.0[row], weight)),
            Standing::Level => Tile::of(|row| only_if(own.0[row] == other.0[row], weight)),
            Standing::Below => Tile::of(|row| only_if(own.0[row] < other.0[row], weight)),
        }
    }
}

/// The weight of a villain's hands that the hero does not block, and that stand in one way to the hero's.
struct Unblocked<C> {
    total: Tile<C>,
    by_card: [Tile<C>; CARDS],
}

impl<C: Count> Unblocked<C> {
    /// Only the `shared` cards are tallied.
    #[inline(always)]
    fn gather(&mut self, hands: &[Hand<C>], standing: Standing, hero: &Hand<C>, shared: u64) {
        for card in set_bits(shared) {
            self.by_card[card] = Tile::zeros();
        }
        let mut total = Tile::zeros();
        for hand in hands {
            if hand.slots & hero.slots != 0 {
                continue;
            }
            let weights = standing.weigh(&hand.values, &hero.values, hand.weight);
            total.increase(|row| weights.0[row]);
            for card in set_bits(hand.slots & shared) {
                self.by_card[card].increase(|row| weights.0[row]);
            }
        }
        self.total = total;
    }
}

pub struct TrioCounter<C> {
    /// By how the winners stand to the best value of the board, and then by the winners, with a bit for each player.
    pub counts: [[Tile<C>; 1 << PLAYERS]; 3],
    /// For each villain, the hands that lose and those that tie.
    unblocked: [[Unblocked<C>; 2]; 2],
    /// For each hand that both villains have, its index among the hands of each.
    identical: Vec<[usize; 2]>,
}

impl<C: Count> TrioCounter<C> {
    pub fn new() -> Box<TrioCounter<C>> {
        let unblocked = |_| Unblocked { total: Tile::zeros(), by_card: [Tile::zeros(); CARDS] };
        Box::new(TrioCounter {
            counts: [[Tile::zeros(); 1 << PLAYERS]; 3],
            unblocked: std::array::from_fn(|_| std::array::from_fn(unblocked)),
            identical: Vec::new(),
        })
    }

    /// Sets the counts for the `standings`. Each player's hands are in the order of their slots.
    #[inline(always)]
    pub fn count(&mut self, players: [&[Hand<C>]; PLAYERS], board_best: &Tile<C>, standings: &[Standing]) {
        for &standing in standings {
            self.counts[standing as usize].fill(Tile::zeros());
        }
        for (player, villains) in [(0, [1, 2]), (1, [0, 2]), (2, [0, 1])] {
            self.count_with_hero(players, player, villains, board_best, standings);
        }
    }

    #[inline(always)]
    fn count_with_hero(
        &mut self,
        players: [&[Hand<C>]; PLAYERS],
        player: usize,
        villains: [usize; 2],
        board_best: &Tile<C>,
        standings: &[Standing],
    ) {
        const BEATEN_OR_TIED: [Standing; 2] = [Standing::Below, Standing::Level];
        let hands = [players[villains[0]], players[villains[1]]];
        let cards = |hands: &[Hand<C>]| hands.iter().fold(0, |cards, hand| cards | hand.slots);
        let in_both = cards(hands[0]) & cards(hands[1]);
        self.find_identical(hands);
        // A tie with an earlier player is counted at that player.
        let ways = villains.map(|villain| if villain < player { &BEATEN_OR_TIED[..1] } else { &BEATEN_OR_TIED[..] });

        for hand in players[player] {
            // Where the hero's hand is dead it gets the value 0, so that it beats and ties no hand.
            let values = Tile::of(|row| only_if(hand.values.0[row] != C::of(DEAD.into()), hand.values.0[row]));
            let hero = Hand { values, ..*hand };
            let shared = in_both & !hero.slots;
            for villain in 0..2 {
                for (unblocked, &way) in self.unblocked[villain].iter_mut().zip(ways[villain]) {
                    unblocked.gather(hands[villain], way, &hero, shared);
                }
            }
            for (first_ties, &first_way) in ways[0].iter().enumerate() {
                for (second_ties, &second_way) in ways[1].iter().enumerate() {
                    let [first, second] = [&self.unblocked[0][first_ties], &self.unblocked[1][second_ties]];
                    let mut pairs = Tile::of(|row| first.total.0[row] * second.total.0[row]);
                    for card in set_bits(shared) {
                        let [first, second] = [&first.by_card[card], &second.by_card[card]];
                        pairs.increase(|row| C::default() - first.0[row] * second.0[row]);
                    }
                    self.add_identical(&mut pairs, hands, [first_way, second_way], &hero);

                    let winners = 1 << player | first_ties << villains[0] | second_ties << villains[1];
                    for &standing in standings {
                        let weights = standing.weigh(&hero.values, board_best, hero.weight);
                        self.counts[standing as usize][winners].increase(|row| pairs.0[row] * weights.0[row]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn add_identical(&self, pairs: &mut Tile<C>, hands: [&[Hand<C>]; 2], standings: [Standing; 2], hero: &Hand<C>) {
        for &[first, second] in &self.identical {
            let [first, second] = [&hands[0][first], &hands[1][second]];
            if first.slots & hero.slots == 0 {
                let weights = standings[0].weigh(&first.values, &hero.values, first.weight * second.weight);
                let holds = standings[1].weigh(&second.values, &hero.values, C::of(1));
                pairs.increase(|row| only_if(holds.0[row] != C::default(), weights.0[row]));
            }
        }
    }

    fn find_identical(&mut self, [firsts, seconds]: [&[Hand<C>]; 2]) {
        self.identical.clear();
        let mut second = 0;
        for (first, hand) in firsts.iter().enumerate() {
            while seconds.get(second).is_some_and(|other| other.slots < hand.slots) {
                second += 1;
            }
            // An absent player has no cards to share.
            if hand.slots != 0 && seconds.get(second).is_some_and(|other| other.slots == hand.slots) {
                self.identical.push([first, second]);
            }
        }
    }
}
