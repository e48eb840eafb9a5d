//! A draw that goes on until a condition holds, and after which only numbers are left, as a blackjack dealer's.
//!
//! Its endings do not depend on which other cards are gone; only their weights do. So they are listed once for each
//! way that the condition can begin, with the number of orders of each, and weighed for each state.

use std::ops::{AddAssign, Mul};
use std::sync::{Arc, RwLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::Endings;
use crate::base::number::Whole;
use crate::cards::{CardSet, Slot};
use crate::engine::stages::meter::Meter;
use crate::engine::stages::state::{Features, Frame, Frames, Move, RowSet, Rows};
use crate::engine::stages::verdict::Ways;

/// A longer list of draws is no shortcut.
const MOST_DRAWS: usize = 50_000;
/// The orders of more cards do not fit 128 bits, so no state could weigh such a draw.
const LONGEST_ORDER: usize = 34;
/// Past so many lists of either kind, they are made anew.
const MOST_LISTS: usize = 4096;
/// Rough nanoseconds to weigh one draw.
const WEIGHING_COST: f64 = 1.2;

pub struct Until {
    pub step: usize,
    features: Features,
    /// By what the condition reads of a state. `None` where the draws cannot be listed.
    listings: Cache<Option<Arc<Listing>>>,
    /// By that, and all the sets but the barred one.
    kinds: Cache<Option<Arc<Kinds>>>,
    /// By those, and all the numbers.
    outcomes: Cache<Option<Arc<Outcomes>>>,
}

#[derive(Default)]
struct Cache<T>(RwLock<FxHashMap<Box<[u64]>, T>>);

/// Every selection of cards that the draw can come to, each after one that has a card less.
struct Listing {
    /// Those that go on. The first has no cards.
    unfinished: Vec<Extension>,
    endings: Vec<Ending>,
    /// The cards of each ending.
    cards: Vec<Vec<Slot>>,
    longest: usize,
    /// Whether the ways to reach all the endings of one length always fit a word.
    fits_a_word: bool,
}

/// A draw, as a shorter one and one more card.
#[derive(Clone, Copy)]
struct Extension {
    /// Among the unfinished ones.
    shorter: u32,
    /// Of the card that it has more, and how many of that class the shorter one has.
    class: u16,
    earlier: u16,
}

#[derive(Clone, Copy)]
struct Ending {
    draw: Extension,
    /// The sequences of classes that come to it.
    orders: u64,
}

/// The endings of a listing, sorted into kinds by their features.
struct Kinds {
    listing: Arc<Listing>,
    /// One ending of each kind.
    examples: Vec<usize>,
    /// For each kind, and each length.
    endings: Vec<Vec<Vec<Ending>>>,
}

/// What the kinds come to in the next step.
struct Outcomes {
    kinds: Arc<Kinds>,
    states: RowSet,
    /// For each kind, the number of its state.
    of_kinds: Vec<usize>,
    /// The state that has the most endings. Those are not weighed, since it gets all the ways that the others leave.
    commonest: usize,
    /// Rough nanoseconds to weigh the others.
    cost: f64,
}

impl<T: Clone> Cache<T> {
    fn get(&self, key: &[u64], make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.read().expect("no holder panics").get(key) {
            return known.clone();
        }
        let made = make();
        let mut all = self.0.write().expect("no holder panics");
        if all.len() >= MOST_LISTS {
            all.clear();
        }
        all.insert(key.into(), made.clone());
        made
    }
}

impl Until {
    pub fn new(frames: &Frames, frame: &Frame) -> Option<Until> {
        let step = frame.step;
        let is_chance = matches!(frame.action, Move::DrawUntil { .. }) && !frames.has_rule(step);
        if !is_chance || frame.order.is_some() || frames.layout(step + 1).sets > 0 {
            return None;
        }
        Some(Until {
            step,
            features: Features::of_step(frames, step)?,
            listings: Cache::default(),
            kinds: Cache::default(),
            outcomes: Cache::default(),
        })
    }

    /// The states of the next step that each state comes to. `None` if some state has to be drawn card by card. Listing
    /// is charged to `once`, since it is not done again for other states.
    pub fn finish(&self, frames: &Frames, rows: &Rows, meter: &Meter, once: &Meter) -> Option<Endings> {
        let frame = frames.at(self.step);
        let (set_words, all_set_words) = (frame.layout.set_words, frame.layout.sets * frame.layout.set_words);
        let mut ended = Rows::new(frames.layout(self.step + 1).width);
        let (mut all_ways, mut ends) = (Vec::new(), Vec::new());
        let (mut keys, mut all_outcomes) = (RowSet::new(rows.width()), Vec::new());
        let mut key = vec![0; rows.width()];
        for row in rows.iter() {
            // A card that a set holds already would be told from the others of its class.
            let pack = &frame.pack.words()[..set_words];
            let has_drawable_cards =
                |set: &[u64]| set.iter().zip(pack).zip(row).any(|((set, pack), barred)| set & pack & !barred != 0);
            if row[set_words..all_set_words].chunks_exact(set_words).any(has_drawable_cards) {
                return None;
            }
            key[set_words..].copy_from_slice(&row[set_words..]);
            let number = keys.insert(&key);
            if number == all_outcomes.len() {
                all_outcomes.push(self.outcomes.get(&key, || self.find_outcomes(frame, &key, once))?);
            }
            let outcomes = &*all_outcomes[number];
            meter.add(2.0 * frame.row_cost() + outcomes.cost);
            let of_outcomes = outcomes.weigh(frame, row)?;
            for (state, &ways) in outcomes.states.rows().iter().zip(&of_outcomes).filter(|(_, ways)| **ways > 0) {
                ended.push(state);
                all_ways.push(Whole::from(ways));
            }
            ends.push(all_ways.len());
        }
        Some(Endings { rows: ended, ways: Ways::Large(all_ways), ends })
    }

    /// `row` bars no card.
    fn find_outcomes(&self, frame: &Frame, row: &[u64], meter: &Meter) -> Option<Arc<Outcomes>> {
        let Move::DrawUntil { read, .. } = &frame.action else { unreachable!("only such a draw has endings") };
        let mut row = row.to_vec();
        frame.lumps.tidy(&mut row);
        let mut key = row.clone();
        let numbers = frame.layout.sets * frame.layout.set_words..key.len();
        numbers.filter(|word| !read.contains(word)).for_each(|word| key[word] = 0);
        let kinds = self.kinds.get(&key, || self.sort_into_kinds(frame, &key, read, meter))?;

        let mut examples = Rows::new(row.len());
        for &example in &kinds.examples {
            let ended = examples.push(&row);
            kinds.listing.cards[example].iter().for_each(|&card| frame.take(ended, card));
        }
        let after = frame.leave(&examples, meter);
        let mut states = RowSet::new(after.width());
        let of_kinds = after.iter().map(|state| states.insert(state)).collect_vec();

        let mut endings = vec![0; states.len()];
        for (of_lengths, &state) in kinds.endings.iter().zip(&of_kinds) {
            endings[state] += of_lengths.iter().map(Vec::len).sum::<usize>();
        }
        let commonest = endings.iter().position_max()?;
        let weighed = kinds.listing.unfinished.len() + kinds.listing.endings.len() - endings[commonest];
        Some(Arc::new(Outcomes { kinds, states, of_kinds, commonest, cost: WEIGHING_COST * weighed as f64 }))
    }

    fn sort_into_kinds(&self, frame: &Frame, key: &[u64], read: &[usize], meter: &Meter) -> Option<Arc<Kinds>> {
        let layout = &frame.layout;
        let mut beginning = vec![0; key.len()];
        for words in layout.variables.iter().filter(|own| read.contains(&own.offset)).map(|own| layout.words_of(own)) {
            beginning[words.clone()].copy_from_slice(&key[words]);
        }
        frame.lumps.tidy(&mut beginning);
        let listing = self.listings.get(&beginning, || Listing::new(frame, &beginning, meter).map(Arc::new))?;

        let offsets = self.features.sets.iter().filter_map(|&set| layout.offset_of(set)).collect_vec();
        let mut sets = Vec::new();
        for cards in &listing.cards {
            let mut row = key.to_vec();
            cards.iter().for_each(|&card| frame.take(&mut row, card));
            offsets.iter().for_each(|&offset| sets.extend_from_slice(&row[offset..][..layout.set_words]));
            sets.extend(offsets.is_empty().then_some(0));
        }
        let features = self.features.of(&Rows::of_words((offsets.len() * layout.set_words).max(1), sets)?);
        meter.add(features.len() as f64 * (frame.row_cost() + self.features.cost()));

        let mut seen = RowSet::new(features.width());
        let (mut examples, mut endings) = (Vec::new(), Vec::new());
        for (ending, (features, cards)) in features.iter().zip(&listing.cards).enumerate() {
            let kind = seen.insert(features);
            examples.extend((kind == examples.len()).then_some(ending));
            endings.resize_with(examples.len(), || vec![Vec::new(); listing.longest + 1]);
            endings[kind][cards.len()].push(listing.endings[ending]);
        }
        Some(Arc::new(Kinds { listing, examples, endings }))
    }
}

impl Outcomes {
    /// The ways to reach each state, over one denominator: an ending of k cards is multiplied by the ways to deal the
    /// next `longest` − k in order.
    fn weigh(&self, frame: &Frame, row: &[u64]) -> Option<SmallVec<[u128; 8]>> {
        let (listing, cards) = (&self.kinds.listing, frame.cards_left(row));
        if cards < listing.longest + frame.reserved {
            return None;
        }
        // No count below is above the first of these.
        let mut paddings = [1u128; LONGEST_ORDER + 1];
        for length in (0..listing.longest).rev() {
            paddings[length] = paddings[length + 1].checked_mul((cards - length) as u128)?;
        }
        let in_class = frame.lumps.left_in_classes(&frame.pack, row);
        let mut ways = match listing.fits_a_word {
            true => self.ways_of_the_rarer::<u64>(&in_class, &paddings),
            false => self.ways_of_the_rarer::<u128>(&in_class, &paddings),
        };
        ways[self.commonest] = paddings[0] - ways.iter().sum::<u128>();
        Some(ways)
    }

    /// For all states but the commonest. `W` holds the sequences of cards of one length.
    fn ways_of_the_rarer<W>(&self, in_class: &[u16], paddings: &[u128]) -> SmallVec<[u128; 8]>
    where
        W: Copy + From<u64> + Into<u128> + Mul<Output = W> + AddAssign,
    {
        let unfinished = &self.kinds.listing.unfinished;
        let cards_for =
            |draw: &Extension| W::from(in_class[usize::from(draw.class)].saturating_sub(draw.earlier).into());
        let mut sequences = vec![W::from(1); unfinished.len()];
        for (at, draw) in unfinished.iter().enumerate().skip(1) {
            sequences[at] = sequences[draw.shorter as usize] * cards_for(draw);
        }
        let mut ways = smallvec![0; self.states.len()];
        let kinds = self.kinds.endings.iter().zip(&self.of_kinds);
        for (of_lengths, &state) in kinds.filter(|(_, state)| **state != self.commonest) {
            for (endings, padding) in of_lengths.iter().zip(paddings).filter(|(endings, _)| !endings.is_empty()) {
                let mut sum = W::from(0);
                for Ending { draw, orders } in endings {
                    sum += sequences[draw.shorter as usize] * (cards_for(draw) * W::from(*orders));
                }
                ways[state] += sum.into() * padding;
            }
        }
        ways
    }
}

impl Listing {
    /// `None` if there are too many draws, or if one is too long, runs out of cards or goes wrong. That may be a draw
    /// that no state can make, which drawing card by card will tell.
    ///
    /// A draw takes the highest cards of a class, since the sets of a tidy row hold the lowest. They can meet only in a
    /// draw that needs more cards of the class than are left, and its weight is zero.
    fn new(frame: &Frame, beginning: &[u64], meter: &Meter) -> Option<Listing> {
        let layout = &frame.layout;
        let held: CardSet = (1..layout.sets).map(|set| layout.cards(beginning, set * layout.set_words)).collect();
        let drawable = frame.pack - held;
        let members = (0..frame.lumps.classes.0.len()).map(|class| {
            frame.lumps.members(class).iter().rev().copied().take_while(|&card| drawable.contains(card)).collect_vec()
        });
        let members = members.collect_vec();
        let mut draws = vec![Extension { shorter: 0, class: 0, earlier: 0 }];
        let mut listing =
            Listing { unfinished: Vec::new(), endings: Vec::new(), cards: Vec::new(), longest: 0, fits_a_word: true };
        let mut rows = RowSet::new(beginning.len());
        rows.insert(beginning);
        let mut orders = vec![1u64];
        // With the whole pack to draw from, which bounds them for any state.
        let mut sequences = vec![1.0];
        let mut longer = beginning.to_vec();
        let mut of_length = 0..1;
        for length in 0..=LONGEST_ORDER.min(drawable.len().checked_sub(1)?) {
            let shorter_rows = rows.rows().picked(of_length.clone());
            let are_done = frame.are_done(&shorter_rows, meter).ok()?;
            listing.fits_a_word &=
                of_length.clone().map(|draw| sequences[draw] * orders[draw] as f64).sum::<f64>() < 1e19;
            for ((draw, row), is_done) in of_length.clone().zip(shorter_rows.iter()).zip(are_done) {
                let has = |card: &&Slot| row[card.index() / 64] >> (card.index() % 64) & 1 == 1;
                if is_done {
                    listing.longest = length;
                    listing.endings.push(Ending { draw: draws[draw], orders: orders[draw] });
                    listing
                        .cards
                        .push(members.iter().flat_map(|members| members.iter().take_while(has)).copied().collect());
                    continue;
                }
                let shorter = listing.unfinished.len() as u32;
                listing.unfinished.push(draws[draw]);
                for (class, members) in members.iter().enumerate() {
                    let earlier = members.iter().take_while(has).count();
                    let Some(&card) = members.get(earlier) else { continue };
                    longer.copy_from_slice(row);
                    frame.take(&mut longer, card);
                    let longer = rows.insert(&longer);
                    if longer == orders.len() {
                        orders.push(0);
                        sequences.push(sequences[draw] * (members.len() - earlier) as f64);
                        draws.push(Extension { shorter, class: class as u16, earlier: earlier as u16 });
                    }
                    orders[longer] = orders[longer].checked_add(orders[draw])?;
                    meter.add(frame.row_cost() / 2.0);
                }
                if rows.len() > MOST_DRAWS {
                    return None;
                }
            }
            of_length = of_length.end..rows.len();
            if of_length.is_empty() {
                return Some(listing);
            }
        }
        None
    }
}
