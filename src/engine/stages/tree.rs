//! A game's frames with its tails: where each state goes next, and which layer it lands in.

use std::ops::Range;

use itertools::Itertools;

use super::layer::{Arrivals, Phase, Turn};
use super::meter::{Meter, Outcome};
use super::state::{BATCH_BRANCHES, Fork, Forks, Frame, Frames, Move, Rows, SuitGroup, selections};
use super::tail::{Endings, Tails, choose, planner};
use super::verdict::{Branching, Ways};

/// Drawing card by card merges the draws of different states on the way, which pays if there are many.
const MOST_STATES_AT_ONCE: usize = 512;
const MOST_DRAWS_AT_ONCE: f64 = 2.5e6;

pub struct Tree {
    pub frames: Frames,
    pub tails: Tails,
}

/// How the states of one layer get their cards, unless a tail lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dealing {
    OneByOne,
    /// All the cards of a draw in one move, up to suits.
    AtOnce,
    ByThePlanner,
}

/// The branches of some states, with the rows that they lead to.
pub struct Moves {
    pub branching: Branching,
    /// In these the step is over.
    pub options: Rows,
    pub draws: Rows,
    pub reach: Reach,
}

/// How far the draws of some moves have come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Within,
    Over,
    /// The rows are those of this later step, or of the end.
    At(usize),
}

impl Moves {
    pub fn of_forks(forks: Forks) -> Moves {
        let Forks { forks, leaving, drawn } = forks;
        let branching = Branching { forks, options: Ways::of(leaving.ways), draws: Ways::of(drawn.ways) };
        Moves { branching, options: leaving.rows, draws: drawn.rows, reach: Reach::Within }
    }

    pub fn of_endings(endings: Endings, frame: &Frame, reach: Reach) -> Moves {
        let ranges = [0].iter().chain(&endings.ends).tuple_windows().map(|(&start, &end)| start..end);
        let forks = ranges.map(|drawn: Range<usize>| Fork { leaving: 0..0, drawn }).collect();
        let branching = Branching { forks, options: Ways::Small(Vec::new()), draws: endings.ways };
        Moves { branching, options: Rows::new(frame.layout.width), draws: endings.rows, reach }
    }
}

impl Tree {
    /// Rows that are at the start of a step, or at the end.
    pub fn arriving(&self, step: usize, mut rows: Rows, meter: &Meter) -> Arrivals {
        let Some(frame) = self.frames.get(step) else {
            meter.add(15.0 * rows.len() as f64);
            return Arrivals::at(Turn { step, phase: Phase::Dealing, gone: 0 }, rows);
        };
        frame.admit(&mut rows, meter);
        let (has_tail, showdown) = (self.tails.begin_at(step), self.tails.showdown_at(step));
        let turn_of = |row: &[u64]| {
            let is_for_a_tail =
                has_tail && !frame.is_skipped(row) && showdown.is_none_or(|showdown| showdown.accepts(row));
            let phase = if is_for_a_tail { Phase::Start } else { Phase::Dealing };
            (!frame.is_ruled_out(row)).then(|| Turn { step, phase, gone: frame.gone(row) })
        };
        Arrivals { turns: rows.iter().map(turn_of).collect(), rows }
    }

    /// The rows that some draws of a step have come to.
    pub fn drawn(&self, step: usize, mut rows: Rows, reach: Reach, meter: &Meter) -> Arrivals {
        let frame = self.frames.at(step);
        match reach {
            Reach::Over => self.arriving(step + 1, frame.leave(&rows, meter), meter),
            Reach::At(later) => self.arriving(later, rows, meter),
            Reach::Within => {
                frame.normalise(&mut rows, meter);
                let turn_of = |row: &[u64]| Some(Turn { step, phase: Phase::Dealing, gone: frame.gone(row) });
                Arrivals { turns: rows.iter().map(turn_of).collect(), rows }
            }
        }
    }

    /// For a layer of so many states like this one.
    pub fn dealing(&self, turn: Turn, row: &[u64], states: usize) -> Dealing {
        let is_left_to_a_tail = turn.phase == Phase::Start && self.tails.blockers_at(turn.step).is_some();
        let Some(frame) = self.frames.get(turn.step).filter(|_| !is_left_to_a_tail) else { return Dealing::OneByOne };
        let Move::Draw { left } = frame.action else { return Dealing::OneByOne };
        let (left, at_once) = (row[left] as usize, self.draws_at_once(frame, row));
        if left < 2 || frame.layout.set_words > 1 || states > MOST_STATES_AT_ONCE || at_once > MOST_DRAWS_AT_ONCE {
            return Dealing::OneByOne;
        }
        let in_classes = frame.lumps.left_in_classes(&frame.pack, row);
        let on_the_way: f64 = selections(in_classes.iter().map(|&cards| cards.into()), left - 1).iter().sum();
        let alike = frame.most_alike().min(self.suits_of(frame, row).size() as f64);
        let one_by_one = on_the_way / alike * in_classes.len() as f64;
        if at_once < one_by_one && (states == 1 || at_once < 1e5) { Dealing::AtOnce } else { Dealing::OneByOne }
    }

    /// About how many draws a state of a sized draw has, up to suits.
    pub fn draws_at_once(&self, frame: &Frame, row: &[u64]) -> f64 {
        let Move::Draw { left } = frame.action else { return 1.0 };
        let all = choose(frame.cards_left(row), row[left] as usize);
        if frame.layout.set_words > 1 { all } else { all.min(1.3 * all / self.suits_of(frame, row).size() as f64) }
    }

    fn suits_of(&self, frame: &Frame, row: &[u64]) -> SuitGroup {
        frame.suits.fixing(&row[..frame.layout.sets])
    }

    /// How many states like this one a thread takes at a time.
    pub fn piece_size(&self, turn: Turn, row: &[u64], dealing: Dealing) -> usize {
        match (self.frames.get(turn.step), dealing) {
            (None, _) => 1024,
            (Some(_), Dealing::ByThePlanner) => 1,
            (Some(frame), Dealing::AtOnce) => {
                (BATCH_BRANCHES as f64 / self.draws_at_once(frame, row)).max(1.0) as usize
            }
            (Some(frame), Dealing::OneByOne) => frame.batch_size(row),
        }
    }

    /// Work that later states need not repeat is charged to `once`.
    pub fn moves(&self, turn: Turn, rows: &Rows, dealing: Dealing, meter: &Meter, once: &Meter) -> Outcome<Moves> {
        let (step, frame) = (turn.step, self.frames.at(turn.step));
        frame.check_faults(rows)?;
        if dealing == Dealing::ByThePlanner {
            return Ok(Moves::of_endings(
                planner::finish(&self.frames, step, rows, meter)?,
                frame,
                Reach::At(self.frames.end.step),
            ));
        }
        if turn.phase == Phase::Start {
            if let Some(endings) =
                self.tails.until_at(step).and_then(|until| until.finish(&self.frames, rows, meter, once))
            {
                return Ok(Moves::of_endings(endings, frame, Reach::At(step + 1)));
            }
            if let Some(blockers) = self.tails.blockers_at(step) {
                return Ok(Moves::of_endings(blockers.terms(frame, rows), frame, Reach::Within));
            }
        }
        let mut moves = match dealing {
            Dealing::AtOnce => Moves::of_endings(self.whole_draws(frame, rows), frame, Reach::Over),
            _ => Moves::of_forks(frame.forks(rows, self.frames.has_rule(step), meter)?),
        };
        if frame.should_leave_unmerged(&moves.draws) {
            moves.reach = Reach::Over;
        }
        Ok(moves)
    }

    fn whole_draws(&self, frame: &Frame, rows: &Rows) -> Endings {
        let Move::Draw { left } = frame.action else { unreachable!("only a sized draw is made at once") };
        let (mut drawn, mut ways, mut ends) = (Rows::new(rows.width()), Vec::new(), Vec::new());
        for row in rows.iter() {
            self.suits_of(frame, row).for_each_draw(
                frame.pack.words()[0] & !row[0],
                row[left] as usize,
                &mut |cards, copies| {
                    frame.take_all(drawn.push(row), cards);
                    ways.push(copies as i64);
                },
            );
            ends.push(ways.len());
        }
        Endings { rows: drawn, ways: Ways::Small(ways), ends }
    }
}
