//! Counts the rows of a machine by their outputs.

use super::seen_keys::SeenKeys;
use super::trials::Trials;
use super::wide_rows::WideRows;
use super::{Aggregation, Summary, Weight};
use crate::base::number::Number;
use crate::base::vector::{Column, ROWS};
use crate::expr::columns::{Machine, Program, Readout};

/// Distinct rows that are held before they are folded, which bounds memory however many deals are seen.
pub const HELD_ROWS: usize = 1 << 15;
/// With fewer live rows than this it pays to look for them.
const FEW_ROWS: usize = ROWS / 8;

pub enum Histogram<W> {
    Packed(Vec<W>, SeenKeys),
    Wide(WideRows<W>),
}

fn live_rows(live: &Column<u16>) -> impl Iterator<Item = usize> {
    let blocks = live.as_chunks::<16>().0.iter().enumerate().filter(|(_, block)| **block != [0; 16]);
    blocks.flat_map(|(block, _)| block * 16..block * 16 + 16).filter(|&row| live[row] != 0)
}

impl<W: Weight> Histogram<W> {
    pub fn new(readout: &Readout) -> Histogram<W> {
        match readout.packed_keys {
            Some(keys) => Histogram::Packed(vec![W::zero(); keys.next_power_of_two()], SeenKeys::new(keys)),
            None => Histogram::Wide(WideRows::new(readout)),
        }
    }

    /// Adds the machine's `live` rows, each once or by its weight.
    pub fn add(&mut self, machine: &Machine, readout: &Readout, live: usize, weights: Option<&[W]>) {
        let one = W::one();
        let weight = |row: usize| weights.map_or(&one, |weights| &weights[row]);
        match self {
            Histogram::Packed(counts, seen) => {
                if weights.is_none() && live >= FEW_ROWS && seen.add(machine, readout, live, counts) {
                    return;
                }
                // Rows that are not live hold any key at all.
                let (keys, mask) = (machine.keys(readout), counts.len() - 1);
                let slot = |key: u16| usize::from(key) & mask;
                match weights {
                    None if live >= FEW_ROWS => {
                        for (&key, &live) in keys.iter().zip(machine.live().iter()) {
                            counts[slot(key)].increase(&u32::from(live).into());
                        }
                    }
                    Some(weights) if live == ROWS => {
                        keys.iter().zip(weights).for_each(|(&key, weight)| counts[slot(key)].increase(weight));
                    }
                    _ => live_rows(machine.live()).for_each(|row| counts[slot(keys[row])].increase(weight(row))),
                }
            }
            Histogram::Wide(counts) => {
                counts.add(machine, readout, live_rows(machine.live()).map(|row| (row, weight(row))))
            }
        }
    }

    pub fn held_rows(&self) -> usize {
        if let Histogram::Wide(counts) = self { counts.len() } else { 0 }
    }

    /// Empties the histogram into `sink`, one row of the readout's numerators at a time.
    pub fn drain(&mut self, readout: &Readout, mut sink: impl FnMut(&[i64], W)) {
        match self {
            Histogram::Packed(counts, _) => {
                for (key, count) in counts.iter_mut().enumerate().filter(|(_, count)| !count.is_zero()) {
                    sink(&readout.numerators_of(key), std::mem::replace(count, W::zero()));
                }
            }
            Histogram::Wide(counts) => counts.drain(sink),
        }
    }
}

/// One thread's counts for a program whose readouts are the outputs of `aggregation`.
pub struct Tally<'a, W> {
    program: &'a Program,
    aggregation: &'a Aggregation,
    /// What a weight of one stands for.
    multiplier: Number,
    histograms: Vec<Histogram<W>>,
    summary: Summary,
}

impl<'a, W: Weight> Tally<'a, W> {
    pub fn new(program: &'a Program, aggregation: &'a Aggregation, multiplier: Number) -> Tally<'a, W> {
        Tally {
            program,
            aggregation,
            multiplier,
            histograms: program.readouts.iter().map(Histogram::new).collect(),
            summary: Summary::default(),
        }
    }

    pub fn add(&mut self, machine: &Machine, live: usize, weights: Option<&[W]>) {
        if live == 0 {
            return;
        }
        for (histogram, readout) in self.histograms.iter_mut().zip(&self.program.readouts) {
            histogram.add(machine, readout, live, weights);
        }
        if self.histograms.iter().map(Histogram::held_rows).sum::<usize>() > HELD_ROWS {
            self.fold();
        }
    }

    fn fold(&mut self) {
        for (outputs, (histogram, readout)) in self.histograms.iter_mut().zip(&self.program.readouts).enumerate() {
            let mut trials = Trials::new(self.aggregation, outputs, readout, &self.multiplier, &mut self.summary);
            histogram.drain(readout, |numerators, count| trials.add(numerators, count));
            trials.finish();
        }
    }

    pub fn held_rows(&self) -> usize {
        self.summary.rows()
    }

    /// All that has been added since the last call.
    pub fn take(&mut self) -> Summary {
        self.fold();
        std::mem::take(&mut self.summary)
    }
}
