//! Random small scenarios. Each expression comes with a closure that computes it directly, so the oracle shares
//! nothing with the compiler, the graph or the columns.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::base::number::{Number, multinomial};
use crate::cards::{CardSet, Deck, Rank, Slot, Suit, Suited};
use crate::games::poker::{Flushes, Game, Ranking, Reading, Valuer, Wilds};

/// The zones, then the fold variables. `None` is a division by zero.
type Meaning<T> = Rc<dyn Fn(&[CardSet]) -> Option<T>>;

#[derive(Clone)]
pub struct Term<T> {
    pub text: String,
    pub meaning: Meaning<T>,
}

fn term<T>(text: String, meaning: impl Fn(&[CardSet]) -> Option<T> + 'static) -> Term<T> {
    Term { text: format!("({text})"), meaning: Rc::new(meaning) }
}

fn map<A: 'static, T>(text: String, a: Term<A>, function: impl Fn(A) -> T + 'static) -> Term<T> {
    term(text, move |sets| Some(function((a.meaning)(sets)?)))
}

fn join<A: 'static, T>(a: Term<A>, operator: &str, b: Term<A>, function: fn(A, A) -> Option<T>) -> Term<T>
where
    T: 'static,
{
    term(format!("{} {operator} {}", a.text, b.text), move |sets| function((a.meaning)(sets)?, (b.meaning)(sets)?))
}

fn conditional<T: 'static>(condition: Term<bool>, yes: Term<T>, no: Term<T>) -> Term<T> {
    let text = format!("if {} then {} else {}", condition.text, yes.text, no.text);
    term(text, move |sets| if (condition.meaning)(sets)? { (yes.meaning)(sets) } else { (no.meaning)(sets) })
}

/// 0 for a joker.
fn rank_of(deck: &Suited, slot: Slot) -> u8 {
    deck.card(slot).map_or(0, |card| card.rank.value())
}

/// With the cards of `wild` wild. The valuer has tests of its own.
fn value_of(deck: &Suited, game: Game, reading: Reading, cards: CardSet, wild: CardSet) -> u16 {
    let wilds = Wilds { full: (cards & wild).len() as u16, bugs: 0 };
    Valuer::new(deck, game).value(reading, Flushes::Counted, &(cards - wild), wilds)
}

pub struct Generator {
    pub rng: Xoshiro256PlusPlus,
    pub deck: Suited,
    /// Known cards, and the number of random ones.
    pub zones: Vec<(CardSet, usize)>,
    /// For the zones that are ranges: their text, and each hand with its whole weight.
    ranges: BTreeMap<usize, (String, Vec<(CardSet, u64)>)>,
    variables: usize,
    /// Whether expressions may name a suit or a card, which breaks the symmetry between suits.
    names_suits: bool,
    pub is_poker: bool,
}

impl Generator {
    pub fn new(mut rng: Xoshiro256PlusPlus, most_deals: u32, has_two_hands: bool) -> Generator {
        loop {
            let is_poker = rng.random_bool(0.25);
            let (ranks, suits) =
                if is_poker { (rng.random_range(5..=7), 2..=3) } else { (rng.random_range(2..=4), 2..=4) };
            let copies = if rng.random_bool(0.15) { 2 } else { 1 };
            let jokers = if rng.random_bool(0.2) { rng.random_range(1..=2) } else { 0 };
            let ranks = Rank::TWO.and_above().skip(13 - ranks).collect();
            let suits = Suit::ALL[..rng.random_range(suits)].to_vec();
            let deck = Suited { ranks, suits, copies, jokers, other_order: None };
            let whole = Deck::Suited(deck.clone());
            let mut cards = whole.cards().iter().collect_vec();
            cards.shuffle(&mut rng);
            let sizes = match is_poker {
                true if has_two_hands => vec![2, 2, rng.random_range(3..=4)],
                false if has_two_hands => {
                    [&[2, 2][..], &[2, 2, 1], &[2, 2, 2], &[2, 2, 3], &[2, 2, 1, 1]].choose(&mut rng).unwrap().to_vec()
                }
                true => [&[5][..], &[6], &[7], &[2, 3], &[2, 2, 3], &[2, 2, 4], &[1, 2, 5]]
                    .choose(&mut rng)
                    .unwrap()
                    .to_vec(),
                false => (0..rng.random_range(1..=4)).map(|_| rng.random_range(0..=3)).collect(),
            };
            if sizes.iter().sum::<usize>() > cards.len() {
                continue;
            }
            let (mut taken, knows) = (CardSet::EMPTY, rng.random_bool(0.45));
            let mut zone = |size: usize| {
                let count = if knows && (size != 2 || !has_two_hands) && rng.random_bool(0.7) {
                    rng.random_range(0..=size.min(2))
                } else {
                    0
                };
                let known = whole.take(&whole.list(cards.drain(..count).collect()), taken).unwrap();
                taken |= known;
                (known, size - count)
            };
            let zones = sizes.iter().map(|&size| zone(size)).collect_vec();
            let undealt = whole.cards().len() - sizes.iter().sum::<usize>();
            if multinomial(zones.iter().map(|zone| zone.1).chain([undealt])) <= most_deals.into() {
                return Generator {
                    names_suits: rng.random_bool(0.4),
                    rng,
                    deck,
                    zones,
                    ranges: BTreeMap::new(),
                    variables: 0,
                    is_poker,
                };
            }
        }
    }

    /// Turns some zones of two random cards into ranges, which treat suits alike or not.
    pub fn add_ranges(&mut self) {
        let whole = Deck::Suited(self.deck.clone());
        for zone in
            (0..self.zones.len()).filter(|&zone| self.zones[zone] == (CardSet::EMPTY, 2) && self.deck.copies == 1)
        {
            let (mut halves, mut by_ranks) = (Vec::new(), BTreeMap::new());
            for pair in self.deck.naturals().iter().array_combinations::<2>() {
                let fresh = *[0, 1, 2, 2].choose(&mut self.rng).unwrap();
                let ranks = pair.iter().map(|&slot| rank_of(&self.deck, slot)).sorted().collect_vec();
                halves.push((
                    CardSet::from_iter(pair),
                    if self.names_suits { fresh } else { *by_ranks.entry(ranks).or_insert(fresh) },
                ));
            }
            halves.retain(|&(_, halves)| halves > 0);
            let text = halves
                .iter()
                .map(|&(hand, halves)| format!("{}@{}", whole.list(hand).replace(' ', ""), 50 * halves))
                .join(", ");
            let unit = if halves.iter().all(|&(_, halves)| halves == 2) { 2 } else { 1 };
            if !halves.is_empty() && self.rng.random_bool(0.7) {
                self.ranges
                    .insert(zone, (text, halves.into_iter().map(|(hand, halves)| (hand, halves / unit)).collect()));
            }
        }
    }

    /// The product of the ranges' weights, which is 0 for a deal that they do not allow.
    pub fn weight(&self, deal: &[CardSet]) -> u64 {
        self.ranges
            .iter()
            .map(|(&zone, (_, hands))| hands.iter().find(|hand| hand.0 == deal[zone]).map_or(0, |hand| hand.1))
            .product()
    }

    /// A comparison of the first two zones' hands with the last zone.
    pub fn contest(&mut self) -> Term<Number> {
        let [first, second] = [0, 1].map(|player| {
            let hand = join(self.named(player), "+", self.named(self.zones.len() - 1), |a, b| Some(a | b));
            let deck = self.deck.clone();
            match self.is_poker {
                true => map(format!("strength({})", hand.text), hand, move |cards| {
                    value_of(&deck, Game::High(Ranking::Standard), Reading::Strength, cards, deck.joker_set())
                }),
                false => map(format!("rank({})", hand.text), hand, move |cards| {
                    cards.iter().map(|slot| rank_of(&deck, slot).into()).max().unwrap_or(0)
                }),
            }
        });
        let text = format!("share({}, {})", first.text, second.text);
        term(text, move |sets| {
            Some(Number::fraction((first.meaning)(sets)?.cmp(&(second.meaning)(sets)?) as i128 + 1, 2))
        })
    }

    /// The top of the scenario.
    pub fn heading(&self, given: &[Term<bool>]) -> String {
        let (ranks, suits) = (
            self.deck.ranks.iter().map(|rank| rank.letter()).join(" "),
            self.deck.suits.iter().map(|suit| suit.letter()).join(" "),
        );
        let zone = |(at, (known, random)): (usize, &(CardSet, usize))| {
            if let Some((range, _)) = self.ranges.get(&at) {
                return format!("z{at} = {{ range = '{range}' }}\n");
            }
            format!(
                "z{at} = {{ known = '{}', size = {} }}\n",
                Deck::Suited(self.deck.clone()).list(*known),
                known.len() + random
            )
        };
        let Suited { copies, jokers, .. } = self.deck;
        let zones = self.zones.iter().enumerate().map(zone).join("");
        let given = given.iter().map(|condition| format!("{:?}", condition.text)).join(", ");
        format!(
            "deck = {{ ranks = '{ranks}', suits = '{suits}', copies = {copies}, jokers = {jokers} }}\n\
             given = [{given}]\n[deal]\n{zones}"
        )
    }

    /// Every deal, one by one.
    pub fn deals(&self) -> Vec<Vec<CardSet>> {
        self.deals_of(&self.zones)
    }

    /// Every deal of other zones from the same deck.
    pub fn deals_of(&self, zones: &[(CardSet, usize)]) -> Vec<Vec<CardSet>> {
        let free = Deck::Suited(self.deck.clone()).cards() - zones.iter().map(|zone| zone.0).collect();
        zones.iter().fold(vec![vec![]], |deals, &(known, random)| {
            let extend = |deal: Vec<CardSet>| {
                let hands = (free - deal.iter().copied().collect()).iter().combinations(random);
                hands.map(move |hand| [&deal[..], &[known | hand.into_iter().collect()]].concat())
            };
            deals.into_iter().flat_map(extend).collect()
        })
    }

    /// How many deals [`Generator::deals`] would list.
    pub fn deal_count(&self) -> Number {
        let dealt: usize = self.zones.iter().map(|(known, random)| known.len() + random).sum();
        let undealt = Deck::Suited(self.deck.clone()).cards().len() - dealt;
        multinomial(self.zones.iter().map(|zone| zone.1).chain([undealt])).into()
    }

    /// One of those deals, whatever the ranges say.
    pub fn random_deal(&mut self) -> Vec<CardSet> {
        let known: CardSet = self.zones.iter().map(|zone| zone.0).collect();
        let mut free = (Deck::Suited(self.deck.clone()).cards() - known).iter().collect_vec();
        free.shuffle(&mut self.rng);
        self.zones.iter().map(|&(known, random)| known | free.drain(..random).collect()).collect()
    }

    pub fn has_ranges(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// A zone or a part of one, as a member of `each`.
    pub fn member(&mut self) -> Term<CardSet> {
        self.set(0)
    }

    /// Lets later terms use one more card set, and gives its name. Their meanings expect it after the zones.
    pub fn add_alias(&mut self) -> String {
        let name = format!("z{}", self.zones.len() + self.variables);
        self.variables += 1;
        name
    }

    fn named(&self, at: usize) -> Term<CardSet> {
        term(format!("z{at}"), move |sets| Some(sets[at]))
    }

    fn fixed_set(&mut self) -> Term<CardSet> {
        let (rank, suit) =
            (*self.deck.ranks.choose(&mut self.rng).unwrap(), *self.deck.suits.choose(&mut self.rng).unwrap());
        let (text, cards) = match self.rng.random_range(0..if self.names_suits { 6 } else { 3 }) {
            0 => ("deck".to_owned(), Deck::Suited(self.deck.clone()).cards()),
            1 | 2 => (rank.plural().to_owned(), self.deck.rank(rank)),
            3 => (format!("cards('{}{}')", rank.letter(), suit.letter()), self.deck.rank(rank) & self.deck.suit(suit)),
            _ => (suit.name().to_owned(), self.deck.suit(suit)),
        };
        term(text, move |_| Some(cards))
    }

    fn set(&mut self, depth: usize) -> Term<CardSet> {
        let zone = self.rng.random_range(0..self.zones.len());
        let zone = self.named(zone);
        match self.rng.random_range(0..if depth == 0 { 4 } else { 9 }) {
            0..=2 if self.variables > 0 => {
                let variable = self.zones.len() + self.rng.random_range(0..self.variables);
                if self.rng.random_bool(0.8) {
                    join(zone, "&", self.named(variable), |a, b| Some(a & b))
                } else {
                    self.named(variable)
                }
            }
            0 | 1 => zone,
            2 | 3 => join(zone, "&", self.fixed_set(), |a, b| Some(a & b)),
            4 => join(self.set(depth - 1), "+", self.set(depth - 1), |a, b| Some(a | b)),
            5 => join(self.fixed_set(), "-", self.set(depth - 1), |a, b| Some(a - b)),
            6 => join(self.set(depth - 1), "-", self.set(depth - 1), |a, b| Some(a - b)),
            7 => join(self.set(depth - 1), "+", self.fixed_set(), |a, b| Some(a | b)),
            _ => conditional(self.truth(depth - 1), self.set(depth - 1), self.set(depth - 1)),
        }
    }

    fn constant(&mut self) -> Term<Number> {
        let text = *["0", "1", "1", "2", "2", "3", "13", "-1", "0.5", "40000", "1e19"].choose(&mut self.rng).unwrap();
        term(text.to_owned(), move |_| Number::parse(text))
    }

    /// The strength or the category of a player's cards with the last zone.
    fn poker(&mut self) -> Term<Number> {
        let (player, board) = (self.rng.random_range(0..self.zones.len().max(2) - 1), self.zones.len() - 1);
        let hand = join(self.named(player), "+", self.named(board), |a, b| Some(a | b));
        let (deck, high) = (self.deck.clone(), Game::High(Ranking::Standard));
        let (wild_text, wild) = match self.rng.random_bool(0.2) {
            true => (", kings", deck.joker_set() | deck.rank(Rank::KING)),
            false => ("", deck.joker_set()),
        };
        match self.rng.random_range(0..10) {
            0..=4 => map(format!("strength({}{wild_text})", hand.text), hand, move |cards| {
                value_of(&deck, high, Reading::Strength, cards, wild).into()
            }),
            5 => {
                let (name, game) = *Game::LOWBALLS.choose(&mut self.rng).unwrap();
                map(format!("low({}, '{name}')", hand.text), hand, move |cards| {
                    value_of(&deck, game, Reading::Strength, cards, deck.joker_set()).into()
                })
            }
            _ => map(format!("if category({}{wild_text}) >= 'flush' then 1 else 0", hand.text), hand, move |cards| {
                (value_of(&deck, high, Reading::Category, cards, wild) >= 5).into()
            }),
        }
    }

    /// `name(variable in items: body)`, and the values of the body.
    fn fold<T: 'static>(&mut self, name: &str, depth: usize, body: fn(&mut Self, usize) -> Term<T>) -> Term<Vec<T>> {
        let fixed = |text: &str, sets: Vec<CardSet>| term(text.to_owned(), move |_| Some(sets.clone()));
        let items = match (self.rng.random_range(0..8), self.set(0)) {
            (0..=3, _) => fixed("suits", self.deck.suit_sets()),
            (4 | 5, _) => fixed("ranks", self.deck.rank_sets()),
            (6, set) => map(set.text.clone(), set, |cards| cards.iter().map(CardSet::from).collect()),
            (_, set) => map(format!("subsets({}, 2)", set.text), set, |cards| {
                cards.iter().combinations(2).map(CardSet::from_iter).collect()
            }),
        };
        let variable = self.zones.len() + self.variables;
        self.variables += 1;
        let filter = if self.rng.random_bool(0.25) && !name.starts_with('m') {
            self.truth(0)
        } else {
            term("true".to_owned(), |_| Some(true))
        };
        let body = body(self, depth);
        self.variables -= 1;
        let text = format!("{name}(z{variable} in {} where {}: {})", items.text, filter.text, body.text);
        term(text, move |sets| {
            let mut values = Vec::new();
            for item in (items.meaning)(sets)? {
                let sets = [sets, &[item]].concat();
                if (filter.meaning)(&sets)? {
                    values.push((body.meaning)(&sets)?);
                }
            }
            Some(values)
        })
    }

    pub fn number(&mut self, depth: usize) -> Term<Number> {
        if self.is_poker && self.variables == 0 && self.rng.random_bool(0.5) {
            return self.poker();
        }
        let (below, deck) = (depth.saturating_sub(1), self.deck.clone());
        match self.rng.random_range(0..if depth == 0 { 6 } else { 19 }) {
            0..=2 => {
                let set = self.set(below);
                map(format!("len({})", set.text), set, |cards| cards.len().into())
            }
            3 => self.constant(),
            4 => {
                let set = self.set(below);
                map(format!("rank({})", set.text), set, move |cards| {
                    cards.iter().map(|slot| rank_of(&deck, slot)).max().unwrap_or(0).into()
                })
            }
            5 => {
                let set = self.set(below);
                let points =
                    move |cards: CardSet| cards.iter().map(|slot| rank_of(&deck, slot).saturating_sub(10).into()).sum();
                map(format!("hcp({})", set.text), set, points)
            }
            6 | 7 => join(self.number(below), "+", self.number(below), |a, b| Some(&a + &b)),
            8 => join(self.number(below), "-", self.number(below), |a, b| Some(&a - &b)),
            9 => join(self.number(below), "*", self.number(below), |a, b| Some(&a * &b)),
            10 => join(self.number(below), "/", self.number(below), |a, b| a.over(&b)),
            11 => join(self.number(below), "%", term("3".to_owned(), |_| Some(3.into())), |a, b| {
                Some(&a - &(&b * &a.over(&b)?.floor()))
            }),
            12 => conditional(self.truth(below), self.number(below), self.number(below)),
            13 => {
                let number = self.number(below);
                map(format!("floor(abs({}) / 2)", number.text), number, |number| {
                    (&number.abs() * &Number::fraction(1, 2)).floor()
                })
            }
            14 | 15 => {
                let values = self.fold("sum", below, Self::number);
                map(values.text.clone(), values, |values| values.into_iter().sum())
            }
            16 => {
                let values = self.fold("count", below, Self::truth);
                map(values.text.clone(), values, |values| values.into_iter().map(Number::from).sum())
            }
            17 => {
                let values = self.fold("max", below, Self::number);
                term(values.text.clone(), move |sets| (values.meaning)(sets)?.into_iter().max())
            }
            _ => {
                let values = self.fold("min", below, Self::number);
                term(values.text.clone(), move |sets| (values.meaning)(sets)?.into_iter().min())
            }
        }
    }

    /// A condition that no convolution can count.
    pub fn uncountable(&self) -> Term<bool> {
        let aces = self.deck.rank(Rank::ACE);
        let text = "any(pair in subsets(deck - z0, 2): len(pair & aces) == 2)".to_owned();
        map(text, self.named(0), move |hand| (aces - hand).len() >= 2)
    }

    pub fn truth(&mut self, depth: usize) -> Term<bool> {
        let below = depth.saturating_sub(1);
        let lazy = |a: Term<bool>, operator: &str, b: Term<bool>, settles: bool| {
            term(format!("{} {operator} {}", a.text, b.text), move |sets| {
                if (a.meaning)(sets)? == settles { Some(settles) } else { (b.meaning)(sets) }
            })
        };
        match self.rng.random_range(0..if depth == 0 { 4 } else { 11 }) {
            0 => join(self.number(below), "<", self.number(below), |a, b| Some(a < b)),
            1 => join(self.number(below), "==", self.number(0), |a, b| Some(a == b)),
            2 => join(self.number(below), ">=", self.constant(), |a, b| Some(a >= b)),
            3 => join(self.number(below), "<=", self.constant(), |a, b| Some(a <= b)),
            4 => lazy(self.truth(below), "and", self.truth(below), false),
            5 => lazy(self.truth(below), "or", self.truth(below), true),
            6 => {
                let truth = self.truth(below);
                map(format!("not {}", truth.text), truth, |truth| !truth)
            }
            7 if self.deck.is_plain() => join(self.set(below), "in", self.set(below), |a, b| Some(a.is_subset(b))),
            7 => {
                let (part, whole) = (self.set(below), self.set(below));
                term(format!("has_all({}, {})", whole.text, part.text), move |sets| {
                    Some((part.meaning)(sets)?.is_subset((whole.meaning)(sets)?))
                })
            }
            8 => {
                let (a, b, suits) = (self.set(0), self.set(0), self.deck.suit_sets());
                let shape = move |cards: CardSet| suits.iter().map(|&suit| (cards & suit).len()).sorted().collect_vec();
                term(format!("shape({}) == shape({})", a.text, b.text), move |sets| {
                    Some(shape((a.meaning)(sets)?) == shape((b.meaning)(sets)?))
                })
            }
            9 => {
                let truths = self.fold("any", below, Self::truth);
                map(truths.text.clone(), truths, |truths| truths.contains(&true))
            }
            _ => {
                let truths = self.fold("all", below, Self::truth);
                map(truths.text.clone(), truths, |truths| !truths.contains(&false))
            }
        }
    }
}
