//! Solves the linear equations of states that come back to each other, exactly.
//!
//! Elimination in fractions would spend all its time on reducing them. So this is Dixon's method: the matrix is factored
//! once modulo a prime p, which gives the solution digit by digit in base p. Euclid's algorithm then finds the fractions
//! that have those digits, and they are checked in the equations themselves.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};
use rustc_hash::{FxHashMap, FxHashSet};

use super::MOST_BITS;
use super::shares::{product_cost, reducing_cost};
use crate::base::number::Whole;
use crate::engine::stages::fractions::Fractions;
use crate::engine::stages::meter::{Meter, Outcome, Stop};

/// The largest below 2^62. The next is tried only if a pivot is a multiple of one.
const PRIMES: [u64; 4] = [(1 << 62) - 57, (1 << 62) - 87, (1 << 62) - 117, (1 << 62) - 143];
const BITS_A_DIGIT: u64 = 61;

/// For each unknown x: its total times x, less the ways times the unknown of each of its couplings, is a given number.
///
/// From every unknown the couplings must lead to one whose total is more than the ways of its couplings, or else the
/// other way round. Then no pivot is zero, in whatever order they are taken.
pub struct System {
    pub totals: Vec<Whole>,
    pub couplings: Vec<Coupling>,
}

pub struct Coupling {
    pub equation: usize,
    pub unknown: usize,
    pub ways: Whole,
}

pub struct Factored<'a> {
    system: System,
    prime: Prime,
    pivots: Vec<Pivot>,
    limits: Limits<'a>,
}

struct Pivot {
    unknown: usize,
    inverse: u64,
    /// The later unknowns of its equation, and the multiples of that which are taken from the later equations.
    row: Vec<Entry>,
    column: Vec<Entry>,
}

#[derive(Clone, Copy)]
struct Entry {
    place: usize,
    value: u64,
}

#[derive(Clone, Copy)]
struct Prime(u64);

/// A system is solved in one go, so it is not paused at the end of a stride.
#[derive(Clone, Copy)]
struct Limits<'a> {
    meter: &'a Meter<'a>,
    step: usize,
}

impl Limits<'_> {
    fn spend(self, nanoseconds: f64) -> Outcome<()> {
        self.meter.add(nanoseconds);
        match self.meter.allow(self.step) {
            Err(Stop::Paused) if !self.meter.control.must_stop() => Ok(()),
            allowed => allowed,
        }
    }
}

impl Prime {
    fn of(self, number: &Whole) -> u64 {
        let remainder = number.to_i128().map(|small| small.rem_euclid(self.0.into()) as u64);
        remainder
            .or_else(|| number.to_big().mod_floor(&self.0.into()).to_u64())
            .expect("a remainder is below the prime")
    }

    /// `minuend` less `a` times `b`.
    #[inline]
    fn less_product(self, minuend: u64, a: u64, b: u64) -> u64 {
        ((u128::from(minuend) + u128::from(self.0 - a) * u128::from(b)) % u128::from(self.0)) as u64
    }

    fn times(self, a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % u128::from(self.0)) as u64
    }

    fn inverse(self, number: u64) -> Option<u64> {
        let (number, prime) = (i128::from(number), i128::from(self.0));
        (number != 0).then(|| number.extended_gcd(&prime).x.rem_euclid(prime) as u64)
    }
}

/// What is left of the equations during elimination, modulo a prime.
struct Matrix {
    prime: Prime,
    diagonal: Vec<u64>,
    /// The other entries, by their equations.
    rows: Vec<FxHashMap<usize, u64>>,
    /// For each unknown, the other equations that have it.
    columns: Vec<FxHashSet<usize>>,
}

impl Matrix {
    /// The most entries that this pivot would add.
    fn fill_of(&self, unknown: usize) -> usize {
        self.rows[unknown].len() * self.columns[unknown].len()
    }

    fn subtract(&mut self, equation: usize, unknown: usize, [a, b]: [u64; 2]) {
        let entry = if equation == unknown {
            &mut self.diagonal[equation]
        } else {
            self.columns[unknown].insert(equation);
            self.rows[equation].entry(unknown).or_default()
        };
        *entry = self.prime.less_product(*entry, a, b);
    }

    /// `None` if the pivot is a multiple of the prime.
    fn eliminate(&mut self, unknown: usize) -> Option<Pivot> {
        let inverse = self.prime.inverse(self.diagonal[unknown])?;
        let row = std::mem::take(&mut self.rows[unknown])
            .into_iter()
            .map(|(place, value)| Entry { place, value })
            .collect_vec();
        row.iter().for_each(|entry| _ = self.columns[entry.place].remove(&unknown));
        let mut column = Vec::new();
        for equation in std::mem::take(&mut self.columns[unknown]) {
            let multiple =
                self.prime.times(self.rows[equation].remove(&unknown).expect("the column lists it"), inverse);
            row.iter().for_each(|entry| self.subtract(equation, entry.place, [multiple, entry.value]));
            column.push(Entry { place: equation, value: multiple });
        }
        Some(Pivot { unknown, inverse, row, column })
    }
}

impl System {
    /// `step` is blamed if the work outgrows its limits.
    pub fn factor<'a>(self, meter: &'a Meter<'a>, step: usize) -> Outcome<Factored<'a>> {
        let limits = Limits { meter, step };
        for prime in PRIMES.map(Prime) {
            if let Some(pivots) = self.pivots(prime, limits)? {
                return Ok(Factored { system: self, prime, pivots, limits });
            }
        }
        Err(Stop::TooLarge(step))
    }

    /// Gaussian elimination. Each pivot is the one that can add the fewest entries, by Markowitz's rule.
    fn pivots(&self, prime: Prime, limits: Limits) -> Outcome<Option<Vec<Pivot>>> {
        let unknowns = self.totals.len();
        let mut matrix = Matrix {
            prime,
            diagonal: self.totals.iter().map(|total| prime.of(total)).collect(),
            rows: vec![FxHashMap::default(); unknowns],
            columns: vec![FxHashSet::default(); unknowns],
        };
        self.couplings
            .iter()
            .for_each(|coupling| matrix.subtract(coupling.equation, coupling.unknown, [prime.of(&coupling.ways), 1]));
        let mut waiting: BinaryHeap<_> = (0..unknowns).map(|own| Reverse((matrix.fill_of(own), own))).collect();
        let (mut pivots, mut entries) = (Vec::new(), 0);
        let mut is_done = vec![false; unknowns];
        while let Some(Reverse((fill, unknown))) = waiting.pop() {
            if fill != matrix.fill_of(unknown) || std::mem::replace(&mut is_done[unknown], true) {
                continue;
            }
            let Some(pivot) = matrix.eliminate(unknown) else { return Ok(None) };
            waiting.extend(
                pivot.row.iter().chain(&pivot.column).map(|entry| Reverse((matrix.fill_of(entry.place), entry.place))),
            );
            entries += pivot.row.len() + pivot.column.len();
            limits.spend(1500.0 + 40.0 * fill as f64)?;
            limits.meter.hold(limits.step, 100 * entries)?;
            pivots.push(pivot);
        }
        Ok(Some(pivots))
    }

    /// The left sides of the equations.
    fn apply(&self, unknowns: &[Whole]) -> Vec<Whole> {
        let mut taken = vec![Whole::ZERO; unknowns.len()];
        self.couplings
            .iter()
            .for_each(|coupling| taken[coupling.equation].add_product(&unknowns[coupling.unknown], &coupling.ways));
        let side = |((total, unknown), taken): ((&Whole, &Whole), Whole)| {
            let mut side = total * unknown;
            side -= &taken;
            side
        };
        self.totals.iter().zip(unknowns).zip(taken).map(side).collect()
    }
}

impl Factored<'_> {
    /// `given` are the right sides of the equations.
    pub fn solve(&self, given: &Fractions) -> Outcome<Fractions> {
        let prime = Whole::from(self.prime.0);
        let longest = |numbers: &[Whole]| numbers.iter().map(Whole::bits).max().unwrap_or(0);
        let entries: usize = self.pivots.iter().map(|pivot| 1 + pivot.row.len() + pivot.column.len()).sum();
        let of_couplings = self.system.couplings.len() as f64 * product_cost(62.0, longest(&self.system.totals) as f64);
        let mut rests = given.numerators.clone();
        let mut digits: Vec<Vec<u64>> = Vec::new();
        let mut next_try = 1;
        while digits.len() as u64 * BITS_A_DIGIT < 3 * (2 * MOST_BITS + longest(&given.numerators)) / 2 {
            let digit = self.solve_modulo(rests.iter().map(|rest| self.prime.of(rest)).collect());
            for (rest, side) in
                rests.iter_mut().zip(self.system.apply(&digit.iter().map(|&own| own.into()).collect_vec()))
            {
                *rest -= &side;
                *rest = &*rest / &prime;
            }
            digits.push(digit);
            self.limits.spend(
                12.0 * entries as f64
                    + of_couplings
                    + 3.0 * rests.len() as f64 * product_cost(62.0, longest(&rests) as f64),
            )?;
            self.limits.meter.hold(self.limits.step, 3 * 8 * digits.len() * rests.len())?;
            if digits.len() == next_try {
                next_try += next_try.div_ceil(2);
                if let Some(Fractions { numerators, denominator }) = self.fractions_of(&digits, &given.numerators)? {
                    return Ok(Fractions { numerators, denominator: &denominator * &given.denominator });
                }
            }
        }
        Err(Stop::TooLarge(self.limits.step))
    }

    fn solve_modulo(&self, mut numbers: Vec<u64>) -> Vec<u64> {
        let prime = self.prime;
        for pivot in &self.pivots {
            let own = numbers[pivot.unknown];
            pivot
                .column
                .iter()
                .for_each(|entry| numbers[entry.place] = prime.less_product(numbers[entry.place], entry.value, own));
        }
        for pivot in self.pivots.iter().rev() {
            let rest = pivot.row.iter().fold(numbers[pivot.unknown], |rest, entry| {
                prime.less_product(rest, entry.value, numbers[entry.place])
            });
            numbers[pivot.unknown] = prime.times(rest, pivot.inverse);
        }
        numbers
    }

    /// The solution, if the digits are enough to tell it.
    fn fractions_of(&self, digits: &[Vec<u64>], given: &[Whole]) -> Outcome<Option<Fractions>> {
        let modulus = BigInt::from(self.prime.0).pow(digits.len() as u32);
        let bits = modulus.bits() as f64;
        // A wrong fraction is as long as the modulus allows, so a margin shows it at once.
        let bound = BigInt::one() << (modulus.bits() / 2 - 12);
        let mut denominator = BigInt::one();
        let mut numerators: Vec<BigInt> = Vec::new();
        for unknown in (0..given.len()).rev() {
            let mut residue = BigInt::zero();
            for digit in digits.iter().rev() {
                residue *= self.prime.0;
                residue += digit[unknown];
            }
            let residue = (residue * &denominator).mod_floor(&modulus);
            self.limits.spend(3.0 * product_cost(bits, bits / 2.0))?;
            let [numerator, factor] = fraction_of(residue, &modulus, &bound);
            self.limits.spend(reducing_cost(bits) * factor.bits() as f64 / bits)?;
            denominator *= &factor;
            if denominator > bound {
                return Ok(None);
            }
            if !factor.is_one() {
                numerators.iter_mut().for_each(|earlier| *earlier *= &factor);
            }
            numerators.push(numerator);
        }
        let (numerators, denominator) =
            (numerators.into_iter().rev().map(Whole::from).collect_vec(), Whole::from(denominator));
        let is_right =
            self.system.apply(&numerators).iter().zip(given).all(|(side, given)| *side == given * &denominator);
        Ok(is_right.then_some(Fractions { numerators, denominator }))
    }
}

/// The first numerator within the bound, and its denominator, whose quotient is the residue.
fn fraction_of(residue: BigInt, modulus: &BigInt, bound: &BigInt) -> [BigInt; 2] {
    let (mut remainders, mut factors) = ([modulus.clone(), residue], [BigInt::zero(), BigInt::one()]);
    while remainders[1] > *bound {
        let (quotient, remainder) = remainders[0].div_rem(&remainders[1]);
        remainders[0] = remainder;
        factors[0] -= quotient * &factors[1];
        remainders.swap(0, 1);
        factors.swap(0, 1);
    }
    let ([_, numerator], [_, denominator]) = (remainders, factors);
    [if denominator.sign() == Sign::Minus { -numerator } else { numerator }, denominator.abs()]
}
