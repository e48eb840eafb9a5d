//! The questions about one hand or one deal of preference. The structs have the fields of the classes in `_preference.py`.

use dealodds::preference::{self, BidQuestion, Call, DeclareQuestion, PassTricks, SolveQuestion};
use dealodds::{Card, Error};
use pyo3::prelude::*;

use crate::failure::without_panic;
use crate::hints::with_arguments;
use crate::options::Options;
use crate::results::{Shown, Table, figure};
use crate::work;

/// Read from a `WrittenGame` of `_writing.py`.
#[derive(FromPyObject)]
pub struct Game {
    system: String,
    players: usize,
    layouts: Option<u64>,
}

/// Read from a `WrittenBid` of `_writing.py`.
#[derive(FromPyObject)]
pub struct Bidder {
    hand: String,
    seen: String,
    pass_tricks: Option<String>,
    seat: Option<String>,
    weights: bool,
    play: bool,
    lowest_bid: Option<String>,
    game: Game,
}

impl Game {
    fn rules(&self) -> Result<preference::Rules, Error> {
        let mut rules = preference::Rules::default();
        rules.system = self.system.parse()?;
        rules.players = self.players;
        Ok(rules)
    }

    /// The library refuses too many, and says what it takes.
    fn layouts(&self) -> Option<u32> {
        self.layouts.map(|layouts| layouts.try_into().unwrap_or(u32::MAX))
    }
}

impl Bidder {
    fn for_library(self) -> Result<BidQuestion, Error> {
        let mut question = BidQuestion::new(self.hand);
        question.seen = vec![self.seen];
        question.rules = self.game.rules()?;
        question.pass_tricks = self.pass_tricks.as_deref().map(str::parse::<PassTricks>).transpose()?;
        question.seat = self.seat.as_deref().map(str::parse).transpose()?;
        question.weights = self.weights;
        question.play = self.play;
        question.lowest_bid = self.lowest_bid.as_deref().map(str::parse).transpose()?;
        question.layouts = self.game.layouts();
        Ok(question)
    }
}

fn named(cards: &[Card]) -> Vec<String> {
    cards.iter().map(Card::to_string).collect()
}

#[derive(IntoPyObject)]
pub struct BidAnswer<'py> {
    call: &'static str,
    level: Option<usize>,
    advice: String,
    tricks: usize,
    vists: Bound<'py, PyAny>,
    all_pass_vists: Option<Bound<'py, PyAny>>,
    seats: Vec<SeatValues>,
    table: Table,
    shown: Shown,
}

#[derive(IntoPyObject)]
struct BidValue {
    bid: String,
    vists: f64,
    std_error: Option<f64>,
}

#[derive(IntoPyObject)]
struct MisereValue {
    made: f64,
    vists: f64,
    std_error: Option<f64>,
}

#[derive(IntoPyObject)]
struct AllPassValue {
    tricks: Option<f64>,
    vists: f64,
    std_error: Option<f64>,
}

#[derive(IntoPyObject)]
struct SeatValues {
    seat: &'static str,
    call: &'static str,
    level: Option<usize>,
    auction: Vec<BidValue>,
    misere: Option<MisereValue>,
    all_pass: Option<AllPassValue>,
}

/// The kind of a call, and its level.
fn in_parts(call: Call) -> (&'static str, Option<usize>) {
    match call {
        Call::Pass => ("pass", None),
        Call::Game(level) => ("bid", Some(level)),
        Call::Misere => ("misere", None),
    }
}

fn seat_values(values: &preference::SeatValues) -> SeatValues {
    let bid = |own: &preference::BidValue| BidValue {
        bid: own.bid.to_string(),
        vists: own.vists.value,
        std_error: own.vists.std_error(),
    };
    let (call, level) = in_parts(values.call());
    SeatValues {
        seat: values.seat.name(),
        call,
        level,
        auction: values.auction.iter().map(bid).collect(),
        misere: values.misere.map(|own| MisereValue {
            made: own.made,
            vists: own.vists.value,
            std_error: own.vists.std_error(),
        }),
        all_pass: values.all_pass.map(|own| AllPassValue {
            tricks: own.tricks,
            vists: own.vists.value,
            std_error: own.vists.std_error(),
        }),
    }
}

#[pyfunction]
pub fn bid<'py>(py: Python<'py>, bidder: Bidder, options: Options<'py>) -> PyResult<BidAnswer<'py>> {
    let answer = work::computing(&options, move |options| bidder.for_library()?.answer(options))?;
    without_panic(|| {
        let (call, level) = in_parts(answer.call());
        Ok(BidAnswer {
            call,
            level,
            advice: answer.advice(with_arguments),
            tricks: answer.tricks(),
            vists: figure(py, answer.vists())?,
            all_pass_vists: answer.all_pass_vists().map(|vists| figure(py, vists)).transpose()?,
            seats: answer.seats().into_iter().map(seat_values).collect(),
            table: Table::of_preference(answer.table(with_arguments)),
            shown: Shown::of_several(&answer.views(with_arguments)),
        })
    })
}

#[pyfunction]
pub fn talons(bidder: Bidder, options: Options<'_>) -> PyResult<Table> {
    work::computing(&options, move |options| bidder.for_library()?.talons(options)).map(Table::of_preference)
}

#[derive(IntoPyObject)]
pub struct DeclareAnswer {
    declarations: Vec<Declaration>,
    advice: String,
    table: Table,
    shown: Shown,
}

#[derive(IntoPyObject)]
struct Declaration {
    seat: &'static str,
    discard: Vec<String>,
    contract: String,
    tricks: f64,
    made: f64,
    vists: f64,
    std_error: Option<f64>,
}

#[pyfunction]
pub fn declare(
    cards: String,
    seat: Option<String>,
    bid: String,
    game: Game,
    options: Options<'_>,
) -> PyResult<DeclareAnswer> {
    let fields = |declaration: &preference::Declaration| Declaration {
        seat: declaration.seat.name(),
        discard: named(&declaration.discard()),
        contract: declaration.contract.to_string(),
        tricks: declaration.tricks,
        made: declaration.made,
        vists: declaration.vists.value,
        std_error: declaration.vists.std_error(),
    };
    work::computing(&options, move |options| {
        let mut question = DeclareQuestion::new(cards);
        question.seat = seat.as_deref().map(str::parse).transpose()?;
        question.bid = bid.parse()?;
        question.rules = game.rules()?;
        question.layouts = game.layouts();
        let answer = question.answer(options)?;
        Ok(DeclareAnswer {
            declarations: answer.declarations().iter().map(fields).collect(),
            advice: answer.advice(),
            table: Table::of_preference(answer.table()),
            shown: Shown::of_several(&[answer.view()]),
        })
    })
}

#[derive(IntoPyObject)]
pub struct SolveAnswer {
    tricks: usize,
    /// Each card with the declarer's tricks.
    leads: Vec<(String, usize)>,
    line: Vec<Trick>,
    table: Table,
    shown: Shown,
}

#[derive(IntoPyObject)]
struct Trick {
    leader: &'static str,
    cards: Vec<String>,
    winner: &'static str,
}

#[pyfunction]
pub fn solve(py: Python<'_>, hands: [String; 3], strain: String, leader: String) -> PyResult<SolveAnswer> {
    let fields = |trick: &preference::Trick| Trick {
        leader: trick.leader.name(),
        cards: named(&trick.cards),
        winner: trick.winner.name(),
    };
    work::plain(py, move || {
        let answer = SolveQuestion::new(hands, strain.parse()?, leader.parse()?).answer()?;
        Ok(SolveAnswer {
            tricks: answer.tricks(),
            leads: answer.leads().iter().map(|lead| (lead.card.to_string(), lead.tricks)).collect(),
            line: answer.line().iter().map(fields).collect(),
            table: Table::of_preference(answer.table()),
            shown: Shown::of_several(&answer.views()),
        })
    })
}
