//! The poker equity of hands and ranges against each other.

use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use crate::base::error::{BadInput, Error, Result};
use crate::batch::{Observer, Options, Plan, Runner};
use crate::cards::{CardSet, Deck, Suited, written_suits};
use crate::games::poker::written_size;
use crate::output::{Table, equity};
use crate::scenario::{Approach, Draft, Scenario, choose};

/// Omaha ranges on a flop or a turn are counted if that takes no more than this on one thread.
const OMAHA_SECONDS: f64 = 60.0;

/// The question of `dealodds equity`.
///
/// ```
/// use dealodds::{BigRational, Cell, Equity, Options};
///
/// let mut equity = Equity::new(["AhKh", "QsQd"]);
/// equity.board = "2h 7h 9c 3s".to_owned();
/// let table = equity.table(&Options::new())?;
///
/// // Nine hearts, three aces and three kings win.
/// let first = table.typed_column("equity").unwrap().next().unwrap();
/// assert_eq!(first, Cell::Fraction(BigRational::new(15.into(), 44.into())));
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Equity {
    /// Two to ten: known cards such as `AhKh`, a range such as `QQ+, AKs`, or `random`.
    pub players: Vec<String>,
    /// The cards on the board so far.
    pub board: String,
    /// Cards that are out of play.
    pub dead: String,
    /// The game that is played.
    pub game: PokerGame,
    /// What each player's figures are split by.
    pub by: Option<EquitySplit>,
}

/// A poker game with a board of five cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PokerGame {
    /// Texas hold'em.
    #[default]
    Holdem,
    /// With four to six cards a hand, as many as are given.
    Omaha,
    /// Omaha high-low, eight or better.
    OmahaHilo,
    /// Hold'em with 36 cards, where a straight beats three of a kind.
    Short,
    /// Hold'em with 36 cards, where three of a kind beats a straight.
    ShortTrips,
}

impl PokerGame {
    pub(crate) const NAMED: [(&str, PokerGame); 5] = [
        ("holdem", PokerGame::Holdem),
        ("omaha", PokerGame::Omaha),
        ("omaha_hilo", PokerGame::OmahaHilo),
        ("short", PokerGame::Short),
        ("short_trips", PokerGame::ShortTrips),
    ];
}

/// Takes the names of `--game`.
impl FromStr for PokerGame {
    type Err = Error;

    fn from_str(name: &str) -> Result<PokerGame> {
        choose(name, "game", &PokerGame::NAMED)
    }
}

/// What a player's figures are split by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EquitySplit {
    /// The kind of the two cards, such as `AKs`.
    StartingHand,
    /// The category of the final hand.
    Category,
}

impl EquitySplit {
    pub(crate) const NAMED: [(&str, EquitySplit); 3] = [
        ("starting_hand", EquitySplit::StartingHand),
        ("hand", EquitySplit::StartingHand),
        ("category", EquitySplit::Category),
    ];
}

/// Takes the names of `--by`.
impl FromStr for EquitySplit {
    type Err = Error;

    fn from_str(name: &str) -> Result<EquitySplit> {
        choose(name, "split", &EquitySplit::NAMED)
    }
}

#[derive(Debug, thiserror::Error)]
enum EquityError {
    #[error("expected two to ten players, found {0}")]
    PlayerCount(usize),
    #[error("in Omaha every hand has as many cards, from four to six, but `{0}` has {1}")]
    OmahaHand(String, usize),
    #[error("starting hands are kinds of two cards, so Omaha has none")]
    NoStartingHands,
}

impl BadInput for EquityError {}

enum Player {
    Random,
    /// So many cards.
    Known(usize),
    Range,
}

impl Player {
    fn read(text: &str, deck: &Deck) -> Player {
        if text.trim().eq_ignore_ascii_case("random") {
            return Player::Random;
        }
        // `AKs` is a range, not two spades. So are more cards than any hand has.
        match deck.take(text, CardSet::EMPTY).map(|cards| cards.len()) {
            Ok(cards) if written_suits(text) == cards && cards <= 6 => Player::Known(cards),
            _ => Player::Range,
        }
    }
}

impl Equity {
    pub(crate) const PLAYERS: RangeInclusive<usize> = 2..=10;

    /// Hold'em before the flop.
    pub fn new(players: impl IntoIterator<Item = impl Into<String>>) -> Equity {
        Equity { players: players.into_iter().map(Into::into).collect(), ..Equity::default() }
    }

    /// The wins, ties and equity of each player, with the columns of `dealodds equity --format csv`.
    /// Warnings about the ranges go to the [`log`] crate.
    pub fn table(&self, options: &Options) -> Result<Table> {
        equity::table(&self.players, &self.tables(options, &options.listener)?)
    }

    /// The tables of the scenario, which have three values for each player in turn.
    pub(crate) fn tables(&self, options: &Options, observer: &dyn Observer) -> Result<Vec<Table>> {
        if !Equity::PLAYERS.contains(&self.players.len()) {
            return Err(EquityError::PlayerCount(self.players.len()).error());
        }
        let scenario = self.scenario()?;
        let options = self.options(options.clone(), &scenario)?;
        let tables = Runner::new(&options, observer)?.run(&scenario)?;
        for warning in tables.iter().flat_map(Table::warnings).unique() {
            log::warn!("{}: {warning}", scenario.name());
        }
        Ok(tables)
    }

    fn is_omaha(&self) -> bool {
        matches!(self.game, PokerGame::Omaha | PokerGame::OmahaHilo)
    }

    /// Omaha has so many hands that a count on a flop may outlast the usual budget, and people expect it all the same.
    fn options(&self, options: Options, scenario: &Scenario) -> Result<Options> {
        let deck = Deck::Suited(Suited::poker());
        let has_range =
            self.is_omaha() && self.players.iter().any(|text| matches!(Player::read(text, &deck), Player::Range));
        let has_flop = deck.take(&self.board, CardSet::EMPTY).is_ok_and(|board| board.len() >= 3);
        let wants_sample =
            options.settings.samples.is_some() || options.precision.is_some() || options.time_limit.is_some();
        if !has_range || !has_flop || wants_sample || options.settings.method.is_some() {
            return Ok(options);
        }
        let exact = options.clone().method(Approach::Exact);
        let plans = Runner::new(&exact, &exact.listener)?.plan(scenario);
        let is_quick = plans.is_ok_and(|plans| plans.iter().map(Plan::seconds).sum::<f64>() <= OMAHA_SECONDS);
        Ok(if is_quick { exact } else { options })
    }

    /// The zone of each player, in TOML.
    fn zones(&self, deck: &Deck) -> Result<Vec<String>> {
        let cards = |text: &String| match Player::read(text, deck) {
            Player::Random => None,
            Player::Known(cards) => Some(cards),
            Player::Range => written_size(text),
        };
        let size = if self.is_omaha() { self.players.iter().find_map(cards).unwrap_or(4).clamp(4, 6) } else { 2 };
        let zone = |text: &String| match Player::read(text, deck) {
            Player::Random => Ok(size.to_string()),
            Player::Known(cards) if cards == size => Ok(Draft::quoted(text)),
            Player::Known(cards) if self.is_omaha() => {
                let help = "write each card, as in `AsAhKsKh`, with `x` for one that may be any, as in `AsAhxx`";
                Err(EquityError::OmahaHand(text.clone(), cards).error().help(help))
            }
            _ if self.is_omaha() => Ok(format!("{{ range = {}, size = {size} }}", Draft::quoted(text))),
            _ => Ok(format!("{{ range = {} }}", Draft::quoted(text))),
        };
        self.players.iter().map(zone).collect()
    }

    fn scenario(&self) -> Result<Scenario> {
        let (deck, ranking) = match self.game {
            PokerGame::Short => ("short", "short"),
            PokerGame::ShortTrips => ("short", "short_trips"),
            _ => ("poker", "standard"),
        };
        let mut draft = Draft::default();
        draft.text("deck", deck).text("ranking", ranking).section("deal");
        let players = (1..=self.players.len()).map(|player| format!("player{player}")).collect_vec();
        players.iter().zip(self.zones(&Deck::named(deck)?)?).for_each(|(player, zone)| _ = draft.set(player, zone));
        draft.set("board", format!("{{ known = {}, size = 5 }}", Draft::quoted(&self.board))).text("dead", &self.dead);

        draft
            .section("let")
            .text("high(hand)", if self.is_omaha() { "omaha(hand, board)" } else { "strength(hand + board)" });
        draft.text("low(hand)", "omaha_low(hand, board)");
        for player in &players {
            let all = |value: &str| {
                [player]
                    .into_iter()
                    .chain(players.iter().filter(|other| *other != player))
                    .map(|hand| format!("{value}({hand})"))
                    .join(", ")
            };
            let (high, lows) = (format!("share({})", all("high")), all("low"));
            let split = format!("if max({lows}) == 0 then {high} else ({high} + share({lows})) / 2");
            draft.text(&format!("pot_of_{player}"), if self.game == PokerGame::OmahaHilo { &split } else { &high });
        }

        // Split figures take a table for each player, and the others one for all.
        for group in players.chunks(if self.by.is_some() { 1 } else { players.len() }) {
            draft.section("[table]").text("name", &group[0]);
            match (self.by, self.is_omaha()) {
                (None, _) => &mut draft,
                (Some(EquitySplit::StartingHand), true) => {
                    return Err(EquityError::NoStartingHands.error().help("try `--by category`"));
                }
                (Some(EquitySplit::StartingHand), false) => {
                    draft.section("table.by").text("starting_hand", &format!("starting_hand({})", group[0]))
                }
                (Some(EquitySplit::Category), true) => {
                    draft.section("table.by").text("category", &format!("omaha_category({}, board)", group[0]))
                }
                (Some(EquitySplit::Category), false) => {
                    draft.section("table.by").text("category", &format!("category({} + board)", group[0]))
                }
            };
            draft.section("table.values");
            for player in group {
                draft.text(&format!("wins_of_{player}"), &format!("P(pot_of_{player} == 1)"));
                draft.text(&format!("ties_of_{player}"), &format!("P(0 < pot_of_{player} < 1)"));
                draft.text(&format!("equity_of_{player}"), &format!("E(pot_of_{player})"));
            }
        }
        draft.finish("equity")
    }
}
