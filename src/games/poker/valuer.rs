//! Values hands of any size, in any deck with suits, for high and for low.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::category::{Category, Game};
use super::classes::{self, Class};
use super::evaluator::Flushes;
use super::hand::{Hand, HandReader, Wilds};
use super::lowball::Lowball;
use super::rules::{ClassKey, Pattern, Rules};
use crate::base::vector::{Column, ROWS};
use crate::cards::{CardSet, Suited};

/// What is asked about a hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reading {
    /// The place of its category in the game's order.
    Category,
    /// How many different full hands it beats or ties with.
    Strength,
    /// Its place among the short hands of one strength; 0 for a full hand.
    Hundredths,
    /// The rank of a low hand's highest card, or 0 if it has more than a high card.
    LowTop,
}

#[derive(Clone, Copy, Debug, Default)]
struct Standing {
    strength: u16,
    hundredths: u16,
    low_top: u16,
}

#[derive(Debug)]
pub struct Valuer {
    deck: Suited,
    game: Game,
    rules: Rules,
    lowball: Option<Lowball>,
    reader: HandReader,
    classes: Vec<Class>,
    standings: FxHashMap<ClassKey, Standing>,
    strongest: u16,
}

impl Valuer {
    /// Valuers are kept, so that a sweep or a fold builds the tables once.
    pub fn new(deck: &Suited, game: Game) -> Arc<Valuer> {
        static KEPT: Mutex<Vec<Arc<Valuer>>> = Mutex::new(Vec::new());
        const MOST_KEPT: usize = 16;
        let mut kept = KEPT.lock().expect("no panic while the list is held");
        if let Some(valuer) = kept.iter().find(|kept| kept.deck == *deck && kept.game == game) {
            return Arc::clone(valuer);
        }
        kept.truncate(MOST_KEPT);
        kept.insert(0, Arc::new(Valuer::build(deck, game)));
        Arc::clone(&kept[0])
    }

    fn build(deck: &Suited, game: Game) -> Valuer {
        let rules = Rules::new(deck, game);
        let is_ace_low = game == Game::AceToFive;
        let lowball = game.is_low().then_some(Lowball { is_ace_low, has_one_suit: deck.suits.len() == 1 });
        let mut classes = classes::list(rules, if matches!(game, Game::High(_)) { 0 } else { rules.size });
        if game.is_low() && deck.suits.len() * deck.copies < 5 && deck.ranks.len() > 1 {
            classes.retain(|class| class.place != rules.place_of(Category::FiveOfAKind));
        }

        let mut worst_first: Vec<&Class> = classes.iter().collect();
        if game.is_low() {
            worst_first.reverse();
        }
        let mut standings = FxHashMap::default();
        let mut standing = Standing::default();
        for class in worst_first {
            standings.entry(class.key).or_insert_with(|| {
                if class.cards == rules.size {
                    standing = Standing { strength: standing.strength + 1, ..Standing::default() };
                } else if class.cards > 0 {
                    standing.hundredths += 1;
                }
                let lowest_rank = if is_ace_low { 1 } else { 2 };
                let top = class.layers[0].checked_ilog2().filter(|_| class.place == 0);
                Standing { low_top: top.map_or(0, |bit| bit as u16 + lowest_rank), ..standing }
            });
        }
        let reader = HandReader::new(deck);
        Valuer { deck: deck.clone(), game, rules, lowball, reader, classes, standings, strongest: standing.strength }
    }

    pub fn game(&self) -> Game {
        self.game
    }

    pub fn deck(&self) -> &Suited {
        &self.deck
    }

    /// How many planes of a set it reads.
    pub fn planes(&self) -> usize {
        self.reader.planes
    }

    /// No hand has more.
    pub fn most(&self, reading: Reading) -> u16 {
        match reading {
            Reading::Category => self.game.order().len() as u16 - 1,
            Reading::Strength => self.strongest,
            Reading::Hundredths => 99,
            Reading::LowTop => 14,
        }
    }

    /// `naturals` are the cards that stand for themselves.
    pub fn value(&self, reading: Reading, flushes: Flushes, naturals: &CardSet, wilds: Wilds) -> u16 {
        let rules = self.rules.with(flushes);
        let hand = self.reader.hand(naturals, wilds);
        let pattern = rules.pattern(self.lowball.map_or(hand, |lowball| lowball.lowest_ranks(rules, hand)));
        match reading {
            Reading::Category => pattern.place,
            _ => self.look_up(reading, rules, pattern, || hand, |plane| naturals.plane(plane)),
        }
    }

    /// The same for a column of hands.
    #[inline(always)]
    pub fn values(
        &self,
        reading: Reading,
        flushes: Flushes,
        naturals: &[&Column<u16>],
        wilds: Option<Wilds<&Column<u16>>>,
        out: &mut Column<u16>,
    ) {
        let rules = self.rules.with(flushes);
        const NONE: &Column<u16> = &Column([0; ROWS]);
        let hands = self.reader.columns(naturals, wilds.unwrap_or(Wilds { full: NONE, bugs: NONE }));
        let [mut places, mut made, mut kickers] = [const { Column([0; ROWS]) }; 3];
        let mut store = |row: usize, pattern: Pattern| {
            [places[row], made[row], kickers[row]] = [pattern.place, pattern.made, pattern.kickers];
        };
        if let Some(lowball) = self.lowball {
            for row in 0..ROWS {
                store(row, rules.pattern(lowball.lowest_ranks(rules, hands.row(row))));
            }
        } else if reading == Reading::Category && wilds.is_none() {
            // Told that none is wild, the compiler drops more than half of the work.
            for row in 0..ROWS {
                out[row] = rules.pattern(Hand { wilds: Wilds::default(), ..hands.row(row) }).place;
            }
            return;
        } else if reading == Reading::Category {
            for row in 0..ROWS {
                out[row] = rules.pattern(hands.row(row)).place;
            }
            return;
        } else {
            for row in 0..ROWS {
                store(row, rules.pattern(hands.row(row)));
            }
        }
        for row in 0..ROWS {
            let pattern = Pattern { place: places[row], made: made[row], kickers: kickers[row] };
            out[row] = self.look_up(reading, rules, pattern, || hands.row(row), |plane| naturals[plane][row]);
        }
    }

    /// Rows that hold no full hand of a lowball get 0, and do no harm.
    #[inline(always)]
    fn look_up(
        &self,
        reading: Reading,
        rules: Rules,
        pattern: Pattern,
        hand: impl FnOnce() -> Hand,
        plane: impl Fn(usize) -> u16,
    ) -> u16 {
        let is_avoidable =
            [Category::Straight, Category::Flush].iter().any(|&high| pattern.place == rules.place_of(high));
        let copies = |suit, rank_bit| self.reader.copies(&plane, suit, rank_bit);
        let key = match self.lowball {
            Some(lowball) if is_avoidable => lowball.key_of_best(rules, &self.classes, hand(), copies),
            _ => rules.key(pattern, hand, copies),
        };
        let standing = self.standings.get(&key).copied().unwrap_or_default();
        match reading {
            Reading::Category => pattern.place,
            Reading::Strength => standing.strength,
            Reading::Hundredths => standing.hundredths,
            Reading::LowTop => standing.low_top,
        }
    }
}

impl PartialEq for Valuer {
    fn eq(&self, other: &Valuer) -> bool {
        self.deck == other.deck && self.game == other.game
    }
}

impl Eq for Valuer {}

impl Hash for Valuer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.game.hash(state);
    }
}
