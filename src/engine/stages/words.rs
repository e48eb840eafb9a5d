//! Unfinished work in a checkpoint, as one list of words. This is part of the file format.

use num_bigint::{BigInt, Sign};

use super::fractions::Fractions;
use super::layer::{Arrivals, Phase, Turn};
use super::state::{Frames, Rows, hash_of};
use crate::base::number::Whole;
use crate::engine::cost::Cost;
use crate::engine::work::SavedStates;

/// Rises when the same words come to mean something else. Older states are then worked out again.
const FORMAT: u64 = 2;

#[derive(Default)]
pub struct Writer(pub Vec<u64>);

/// Each method gives `None` if the words are not what it expects.
pub struct Reader<'a>(pub &'a [u64]);

/// A number that tells the saved states of these trees from those of others.
pub fn fingerprint<'a>(trees: impl Iterator<Item = &'a Frames>) -> u64 {
    hash_of(&trees.map(Frames::shape).chain([FORMAT]).collect::<Vec<u64>>())
}

impl Writer {
    /// The words of all saved states begin with a fingerprint and the work that has been spent.
    pub fn with_header(fingerprint: u64, spent: Cost) -> Writer {
        Writer(vec![fingerprint, spent.in_nanoseconds() as u64])
    }

    pub fn into_saved(self) -> SavedStates {
        SavedStates { position: self.0, layers: Vec::new() }
    }

    pub fn count(&mut self, count: usize) {
        self.0.push(count as u64);
    }

    pub fn list(&mut self, words: impl ExactSizeIterator<Item = u64>) {
        self.count(words.len());
        self.0.extend(words);
    }

    /// A header, and then the digits of the magnitude in base 2^64, lowest first. The header is twice the number of
    /// digits, plus one if the number is negative.
    pub fn whole(&mut self, number: &Whole) {
        if let Some(small) = number.to_i128().and_then(|small| i64::try_from(small).ok()) {
            return self.0.extend([2 + u64::from(small < 0), small.unsigned_abs()]);
        }
        let number = number.to_big();
        let digits = number.iter_u64_digits();
        self.0.push(2 * digits.len() as u64 + u64::from(number.sign() == Sign::Minus));
        self.0.extend(digits);
    }

    /// States of one layer, with their numbers.
    pub fn states(&mut self, turn: Turn, rows: &Rows, fractions: &Fractions) {
        [turn.step, turn.phase as usize, turn.gone].into_iter().for_each(|part| self.count(part));
        self.list(rows.words().iter().copied());
        self.whole(&fractions.denominator);
        fractions.numerators.iter().for_each(|numerator| self.whole(numerator));
    }
}

impl<'a> Reader<'a> {
    /// The work that had been spent, if the words have this fingerprint.
    pub fn header(&mut self, fingerprint: u64) -> Option<Cost> {
        self.word().filter(|&saved| saved == fingerprint)?;
        Some(Cost::nanoseconds(self.word()? as f64))
    }

    pub fn word(&mut self) -> Option<u64> {
        self.0.split_off_first().copied()
    }

    pub fn count(&mut self) -> Option<usize> {
        self.word()?.try_into().ok()
    }

    pub fn list(&mut self) -> Option<&'a [u64]> {
        let length = self.count()?;
        self.0.split_off(..length)
    }

    pub fn whole(&mut self) -> Option<Whole> {
        let header = self.count()?;
        let sign = if header % 2 == 1 { Sign::Minus } else { Sign::Plus };
        Some(match self.0.split_off(..header / 2)? {
            &[digit] if sign == Sign::Minus => (-i128::from(digit)).into(),
            &[digit] => i128::from(digit).into(),
            digits => {
                BigInt::from_bytes_le(sign, &digits.iter().flat_map(|digit| digit.to_le_bytes()).collect::<Vec<u8>>())
                    .into()
            }
        })
    }

    pub fn states(&mut self, frames: &Frames, numbers_each: usize) -> Option<(Arrivals, Fractions)> {
        let step = self.count().filter(|&step| step <= frames.end.step)?;
        let phase = *[Phase::Start, Phase::Dealing].get(self.count()?)?;
        let turn = Turn { step, phase, gone: self.count()? };
        let rows = Rows::of_words(frames.layout(step).width, self.list()?.to_vec())?;
        let denominator = self.whole().filter(|denominator| *denominator > Whole::ZERO)?;
        let numerators = (0..rows.len() * numbers_each).map(|_| self.whole()).collect::<Option<_>>()?;
        Some((Arrivals::at(turn, rows), Fractions { numerators, denominator }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_stored_words() {
        let two_to = |power: u32| BigInt::from(1) << power;
        let cases: [(BigInt, &[u64]); 5] = [
            (0.into(), &[2, 0]),
            (7.into(), &[2, 7]),
            ((-7).into(), &[3, 7]),
            (two_to(64) + 5, &[4, 5, 1]),
            (-two_to(129), &[7, 0, 0, 2]),
        ];
        for (number, stored) in cases {
            let (number, mut writer) = (Whole::from(number), Writer::default());
            writer.whole(&number);
            assert_eq!(writer.0, stored);
            assert_eq!(Reader(stored).whole(), Some(number));
        }
    }
}
