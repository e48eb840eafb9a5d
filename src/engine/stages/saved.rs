//! The layers of a count in a checkpoint, as one list of words. This is part of the file format.

use num_bigint::{BigInt, Sign};

use super::layers::{Layer, Layers, Turn};
use super::rows::hash_of;
use super::tree::{Holds, Tree};
use crate::base::number::Whole;
use crate::engine::cost::Cost;
use crate::engine::work::SavedStates;

/// Rises when a row of the same layout comes to mean something else. Older states are then worked out again.
const FORMAT: u64 = 1;

/// A number that differs between trees whose rows mean different things.
fn shape(tree: &Tree) -> u64 {
    let mut words = vec![FORMAT];
    for step in 0..=tree.end.step {
        for pocket in &tree.layout(step).pockets {
            let node = if let Holds::Node(node) = pocket.holds { node.index() } else { 0 };
            words.extend([step, pocket.offset, node, pocket.initial.index()].map(|part| part as u64));
        }
    }
    hash_of(&words)
}

/// A header, and then the digits of the magnitude in base 2^64, lowest first. The header is twice the number of digits,
/// plus one if the number is negative.
fn write_number(number: &Whole, words: &mut Vec<u64>) {
    let number = number.to_big();
    let digits = number.iter_u64_digits();
    words.push(2 * digits.len() as u64 + u64::from(number.sign() == Sign::Minus));
    words.extend(digits);
}

fn read_number(words: &mut &[u64]) -> Option<Whole> {
    let header = *words.split_off_first()?;
    let digits = words.split_off(..usize::try_from(header / 2).ok()?)?;
    let bytes: Vec<u8> = digits.iter().flat_map(|digit| digit.to_le_bytes()).collect();
    Some(BigInt::from_bytes_le(if header % 2 == 1 { Sign::Minus } else { Sign::Plus }, &bytes).into())
}

/// Each layer comes with the number of its states that are done, which are left out.
pub fn write<'a>(tree: &Tree, spent: Cost, layers: impl Iterator<Item = (Turn, &'a Layer, usize)>) -> SavedStates {
    let mut words = vec![shape(tree), spent.in_nanoseconds() as u64];
    for (turn, layer, done) in layers.filter(|(_, layer, done)| *done < layer.weights.len()) {
        words.extend([turn.step, turn.gone, layer.weights.len() - done].map(|part| part as u64));
        write_number(&layer.denominator, &mut words);
        for (row, weight) in layer.states.rows().iter().zip(&layer.weights).skip(done) {
            words.extend(row);
            write_number(weight, &mut words);
        }
    }
    SavedStates { position: words, layers: Vec::new() }
}

/// What had been spent, and the layers. `None` if they are not those of this tree.
pub fn read(tree: &Tree, saved: &SavedStates) -> Option<(Cost, Layers)> {
    let (&[own_shape, spent], mut words) = saved.position.split_first_chunk()?;
    if own_shape != shape(tree) {
        return None;
    }
    let mut layers = Layers::default();
    while let Some((&[step, gone, states], rest)) = words.split_first_chunk() {
        words = rest;
        let step = usize::try_from(step).ok().filter(|&step| step <= tree.end.step && states > 0)?;
        let width = tree.layout(step).width;
        let denominator = read_number(&mut words).filter(|denominator| *denominator > Whole::ZERO)?;
        let mut layer = Layer { denominator, ..Layer::new(width) };
        for state in 0..states {
            if layer.states.insert(words.split_off(..width)?) as u64 != state {
                return None;
            }
            layer.weights.push(read_number(&mut words)?);
        }
        layers.0.insert(Turn { step, gone: gone as usize }, layer);
    }
    words.is_empty().then_some((Cost::nanoseconds(spent as f64), layers))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_stored_words() {
        let two_to = |power: u32| BigInt::from(1) << power;
        let cases: [(BigInt, &[u64]); 5] = [
            (0.into(), &[0]),
            (7.into(), &[2, 7]),
            ((-7).into(), &[3, 7]),
            (two_to(64) + 5, &[4, 5, 1]),
            (-two_to(129), &[7, 0, 0, 2]),
        ];
        for (number, mut stored) in cases {
            let (number, mut words) = (Whole::from(number), Vec::new());
            write_number(&number, &mut words);
            assert_eq!(words, stored);
            assert_eq!(read_number(&mut stored), Some(number));
        }
    }
}
