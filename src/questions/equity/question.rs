//! The players and the cards that are known, and the scenario that they stand for.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::answer::EquityAnswer;
use super::game::{EquitySplit, PokerGame};
use crate::base::error::{BadInput, Error, Result};
use crate::batch::{Observer, Options, Plan, Runner};
use crate::cards::{CardSet, Deck, Suited, written_suits};
use crate::games::poker::{RangeError, ReadRange, written_size};
use crate::output::Table;
use crate::questions::error::QuestionError;
use crate::scenario::{Fields, Method, Scenario};

const BOARD_SIZE: usize = 5;
const OMAHA_SIZES: RangeInclusive<usize> = 4..=6;
/// Omaha ranges on a flop or a turn are counted if that takes no more than this on one thread.
const OMAHA_SECONDS: f64 = 60.0;

/// The question of `dealodds equity`.
///
/// ```
/// use dealodds::{BigRational, Cell, Equity, Options};
///
/// let mut equity = Equity::new(["AhKh", "QsQd"]);
/// equity.board = "2h 7h 9c 3s".to_owned();
/// let answer = equity.answer(&Options::new())?;
///
/// // Nine hearts, three aces and three kings win.
/// assert_eq!(answer.rows()[0].equity(), Cell::Fraction(BigRational::new(15.into(), 44.into())));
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

    /// The wins, ties and equity of each player. Warnings about the ranges go to the [`log`] crate.
    pub fn answer(&self, options: &Options) -> Result<EquityAnswer> {
        self.answer_for(options, &options.listener)
    }

    /// The [table](EquityAnswer::table) of the answer.
    pub fn table(&self, options: &Options) -> Result<Table> {
        Ok(self.answer(options)?.table())
    }

    pub(crate) fn answer_for(&self, options: &Options, observer: &dyn Observer) -> Result<EquityAnswer> {
        if !Equity::PLAYERS.contains(&self.players.len()) {
            return Err(QuestionError::PokerPlayers(self.players.len()).error());
        }
        let fields = self.fields().map_err(|error| self.explained(error))?;
        let scenario = Scenario::from_fields("equity", &fields)?;
        let options = self.options(options.clone(), &scenario)?;
        let tables = Runner::new(&options, observer)?.run(&scenario).map_err(|error| self.explained(error))?;
        for warning in tables.iter().flat_map(Table::warnings).unique() {
            log::warn!("{}: {warning}", scenario.name());
        }
        EquityAnswer::new(&self.players, &tables)
    }

    /// A range is unreadable in hold'em if it was meant for Omaha, and then the mistake is in the game.
    fn explained(&self, error: Error) -> Error {
        if self.game.is_omaha() || error.cause::<RangeError>().is_none() {
            return error;
        }
        let omaha_hand = |text: &String| {
            let size = written_size(text).filter(|size| OMAHA_SIZES.contains(size))?;
            Some(QuestionError::HoldemHand(text.clone(), size).with_hint())
        };
        self.players.iter().find_map(omaha_hand).unwrap_or(error)
    }

    /// Omaha has so many hands that a count on a flop may outlast the usual budget, and people expect it all the same.
    fn options(&self, options: Options, scenario: &Scenario) -> Result<Options> {
        let deck = Deck::Suited(Suited::poker());
        let has_range =
            self.game.is_omaha() && self.players.iter().any(|text| matches!(Player::read(text, &deck), Player::Range));
        let has_flop = deck.take(&self.board, CardSet::EMPTY).is_ok_and(|board| board.len() >= 3);
        let wants_sample =
            options.settings.samples.is_some() || options.precision.is_some() || options.time_limit.is_some();
        if !has_range || !has_flop || wants_sample || options.settings.method.is_some() {
            return Ok(options);
        }
        let exact = options.clone().method(Method::Exact);
        let plans = Runner::new(&exact, &exact.listener)?.plan(scenario);
        let is_quick = plans.is_ok_and(|plans| plans.iter().map(Plan::seconds).sum::<f64>() <= OMAHA_SECONDS);
        Ok(if is_quick { exact } else { options })
    }

    fn fields(&self) -> Result<Fields> {
        let names = (1..=self.players.len()).map(|number| format!("player{number}")).collect_vec();
        // Split figures take a table for each player, and the others one for all.
        let groups = names.chunks(if self.by.is_some() { 1 } else { names.len() });
        let tables: Vec<Fields> = groups.map(|group| self.table_of(group)).try_collect()?;
        Ok(Fields::new()
            .with("deck", self.game.deck())
            .with("ranking", self.game.ranking())
            .with("deal", self.deal(&names)?)
            .with("let", self.pots(&names))
            .with("table", tables))
    }

    /// A zone for each player, under these names, and then the board and the dead cards.
    fn deal(&self, names: &[String]) -> Result<Fields> {
        let deck = Deck::named(self.game.deck())?;
        let size = self.hand_size(&deck);
        let mut deal = Fields::new();
        let mut known = CardSet::EMPTY;
        for (number, (name, text)) in (1..).zip(names.iter().zip(&self.players)) {
            let in_hand = |error: Error| error.note(format!("in the hand of player {number}"));
            match Player::read(text, &deck) {
                Player::Random => deal.add(name, size),
                Player::Known(cards) if cards == size => {
                    known |= deck.take(text, known).map_err(in_hand)?;
                    deal.add(name, text.as_str());
                }
                Player::Known(cards) if self.game.is_omaha() => {
                    let help = "write each card, as in `AsAhKsKh`, with `x` for one that may be any, as in `AsAhxx`";
                    return Err(QuestionError::OmahaHand(text.clone(), cards).error().help(help));
                }
                _ => {
                    // A scenario would take these for a size or an expression, and advise on how to write a file.
                    if text.parse::<usize>().is_ok() || text.starts_with('{') {
                        ReadRange::unless_any_hand(text, &deck, size).map_err(in_hand)?;
                    }
                    deal.add(name, Fields::new().with("range", text.as_str()).with("size", size));
                }
            }
        }

        let board = deck.take(&self.board, known).map_err(|error| error.in_field("board").note("on the board"))?;
        if board.len() > BOARD_SIZE {
            return Err(QuestionError::BoardSize(board.len()).error().in_field("board"));
        }
        deck.take(&self.dead, known | board).map_err(|error| error.in_field("dead").note("in the dead cards"))?;
        deal.add("board", Fields::new().with("known", self.board.as_str()).with("size", BOARD_SIZE));
        deal.add("dead", self.dead.as_str());
        Ok(deal)
    }

    /// In Omaha, that of the first player who shows it.
    fn hand_size(&self, deck: &Deck) -> usize {
        if !self.game.is_omaha() {
            return 2;
        }
        let size = |text: &String| match Player::read(text, deck) {
            Player::Random => None,
            Player::Known(cards) => Some(cards),
            Player::Range => written_size(text),
        };
        let (least, most) = OMAHA_SIZES.into_inner();
        self.players.iter().find_map(size).unwrap_or(least).clamp(least, most)
    }

    /// Defines `pot_of_NAME`, the share of the pot that each player takes.
    fn pots(&self, names: &[String]) -> Fields {
        let high = if self.game.is_omaha() { "omaha(hand, board)" } else { "strength(hand + board)" };
        let mut definitions = Fields::new().with("high(hand)", high).with("low(hand)", "omaha_low(hand, board)");
        for name in names {
            let others = names.iter().filter(|other| *other != name);
            let own_first = [name].into_iter().chain(others).collect_vec();
            let highs = own_first.iter().map(|hand| format!("high({hand})")).join(", ");
            let lows = own_first.iter().map(|hand| format!("low({hand})")).join(", ");
            let pot = match self.game {
                PokerGame::OmahaHilo => {
                    format!("if max({lows}) == 0 then share({highs}) else (share({highs}) + share({lows})) / 2")
                }
                _ => format!("share({highs})"),
            };
            definitions.add(format!("pot_of_{name}"), pot);
        }
        definitions
    }

    /// It has three values for each of these players in turn.
    fn table_of(&self, names: &[String]) -> Result<Fields> {
        let first = names[0].as_str();
        let mut table = Fields::new().with("name", first);
        if let Some(split) = self.by {
            let (column, expression) = match (split, self.game.is_omaha()) {
                (EquitySplit::StartingHand, true) => {
                    return Err(QuestionError::NoStartingHands.with_hint().in_field("by"));
                }
                (EquitySplit::StartingHand, false) => ("starting_hand", format!("starting_hand({first})")),
                (EquitySplit::Category, true) => ("category", format!("omaha_category({first}, board)")),
                (EquitySplit::Category, false) => ("category", format!("category({first} + board)")),
            };
            table.add("by", Fields::new().with(column, expression));
        }
        let mut values = Fields::new();
        for name in names {
            values.add(format!("wins_of_{name}"), format!("P(pot_of_{name} == 1)"));
            values.add(format!("ties_of_{name}"), format!("P(0 < pot_of_{name} < 1)"));
            values.add(format!("equity_of_{name}"), format!("E(pot_of_{name})"));
        }
        Ok(table.with("values", values))
    }
}
