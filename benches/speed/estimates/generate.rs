//! Makes up ordinary questions. Each depends on its number alone, so asking for more keeps the first ones.

use std::path::PathBuf;

use rand::{RngExt, SeedableRng};

use super::games::{Game, Random, any_game, pick};
use super::questions::{Expected, Question};

const ONE_FORMULA_IN: u64 = 16;

pub fn question(number: u64) -> Question {
    let mut random = Random::seed_from_u64(number);
    let folder = PathBuf::new();
    if number.is_multiple_of(ONE_FORMULA_IN) {
        let name = format!("generated/{number:04}_formula");
        let text = formula_sweep(&mut random);
        return Question { name, text, folder, expected: Expected::AllOnes, is_optional: true };
    }
    let game = any_game(&mut random);
    let name = format!("generated/{number:04}_{}", game.name);
    let writer = Writer { random, game, turn: 0, table: Vec::new(), parameters: Vec::new() };
    Question { name, text: writer.scenario(), folder, expected: Expected::LikeASample, is_optional: true }
}

/// A sweep of an identity, so that every value can be checked.
fn formula_sweep(random: &mut Random) -> String {
    let identities = [
        "(a + b) ^ 2 / (a ^ 2 + 2 * a * b + b ^ 2)",
        "sum(k in 0..5: choose(a + 4, k) * choose(b + 4, 5 - k)) / choose(a + b + 8, 5)",
        "sum(k in 0..10: choose(10, k) * (a / (a + b)) ^ k * (b / (a + b)) ^ (10 - k))",
        "sum(k in 1..20: 1 / ((a + k) * (a + k + 1))) * (a + 1) * (a + 21) / 20 + b - b",
    ];
    let identity = pick(random, &identities);
    let a_values = pick(random, &[30, 100, 300]);
    let b_values = pick(random, &[10, 30, 100]);
    format!(
        "[params]\na = {{ from = 1, to = {a_values} }}\nb = {{ from = 1, to = {b_values} }}\n\n\
         [[table]]\nname = 't'\nvalues.one = '{identity}'\n"
    )
}

/// A scenario that is being written.
struct Writer {
    random: Random,
    game: Game,
    /// How many expressions have been given a seat.
    turn: usize,
    /// The lines of `[[table]]` and of `[params]`.
    table: Vec<String>,
    parameters: Vec<String>,
}

impl Writer {
    fn scenario(mut self) -> String {
        let forms: [fn(&mut Writer); 8] = [
            Writer::few_rows,
            Writer::many_rows,
            Writer::values,
            Writer::values_under_conditions,
            Writer::all_seats,
            Writer::contest,
            Writer::each_seat,
            Writer::sweep,
        ];
        // Ranges are mostly used for equity, which has methods of its own.
        if self.game.name == "ranges" && self.random.random_bool(0.6) {
            self.contest();
        } else {
            pick(&mut self.random, &forms)(&mut self);
        }
        if self.random.random_bool(0.4) {
            let given = self.about_a_seat(self.game.events);
            self.set("given", &given);
        }
        self.choose_a_method();

        let mut sections = vec![format!("deck = {}", self.game.deck)];
        if !self.parameters.is_empty() {
            sections.push(format!("[params]\n{}", self.parameters.join("\n")));
        }
        sections.push(format!("[deal]\n{}", self.game.zones.join("\n")));
        sections.push(format!("[[table]]\nname = 't'\n{}\n", self.table.join("\n")));
        sections.join("\n\n")
    }

    fn choose_a_method(&mut self) {
        if self.random.random_bool(0.15) {
            let samples = pick(&mut self.random, &[1_000_000, 3_000_000, 10_000_000, 30_000_000]);
            self.table.push(format!("run = {{ method = 'sample', samples = {samples} }}"));
        } else if self.game.name == "poker" && self.random.random_bool(0.3) {
            self.table.push("run = { method = 'enumerate' }".to_owned());
        }
    }

    fn set(&mut self, key: &str, expression: &str) {
        self.table.push(format!("{key} = {expression:?}"));
    }

    /// One of `expressions`, with `hand` for its `HAND`.
    fn about(&mut self, hand: &str, expressions: &[&str]) -> String {
        pick(&mut self.random, expressions).replace("HAND", hand)
    }

    /// The seats take turns. A question about one seat alone is mostly too quick to time.
    fn about_a_seat(&mut self, expressions: &[&str]) -> String {
        let seat = self.game.seats[self.turn % self.game.seats.len()].clone();
        self.turn += 1;
        self.about(&seat, expressions)
    }

    fn few_rows(&mut self) {
        for place in 0..self.random.random_range(1..=3) {
            let key = self.about_a_seat(self.game.numbers);
            self.set(&format!("by.key{place}"), &key);
        }
    }

    fn many_rows(&mut self) {
        for place in 0..2 {
            let key = self.about_a_seat(self.game.fine_keys);
            self.set(&format!("by.fine{place}"), &key);
        }
        let key = self.about_a_seat(self.game.numbers);
        self.set("by.key", &key);
    }

    fn values(&mut self) {
        let event = self.about_a_seat(self.game.events);
        let other_event = self.about_a_seat(self.game.events);
        let number = self.about_a_seat(self.game.numbers);
        self.set("values.both", &format!("P(({event}) and ({other_event}))"));
        self.set("values.mean", &format!("E({number})"));
        if self.random.random_bool(0.5) {
            self.set("values.spread", &format!("sd({number})"));
            self.set("values.median", &format!("quantile({number}, 0.5)"));
        }
    }

    fn values_under_conditions(&mut self) {
        let condition = self.about_a_seat(self.game.events);
        let event = self.about_a_seat(self.game.events);
        let number = self.about_a_seat(self.game.numbers);
        self.set("values.chance", &format!("P({event} | {condition})"));
        self.set("values.mean", &format!("E(({number}) | {condition})"));
    }

    /// A fold over the seats, which treats them alike.
    fn all_seats(&mut self) {
        let event = self.about("seat", self.game.events);
        let items = format!("seat in [{}]", self.game.seats.join(", "));
        if self.random.random_bool(0.5) {
            self.set("by.seats", &format!("count({items}: {event})"));
        } else {
            self.set("values.somebody", &format!("P(any({items}: {event}))"));
        }
    }

    fn contest(&mut self) {
        if self.game.seats.len() < 2 {
            return self.values();
        }
        let strengths: Vec<String> =
            self.game.seats.iter().map(|seat| self.game.strength.replace("HAND", seat)).collect();
        self.set("values.equity", &format!("E(share({}))", strengths.join(", ")));
    }

    fn each_seat(&mut self) {
        self.table.push(format!("each.seat = {:?}", self.game.seats));
        let key = self.about("seat", self.game.numbers);
        self.set("by.key", &key);
    }

    fn sweep(&mut self) {
        let last = pick(&mut self.random, &[3, 6, 12]);
        self.parameters.push(format!("least = {{ from = 1, to = {last} }}"));
        let number = self.about_a_seat(self.game.numbers);
        let event = self.about_a_seat(self.game.events);
        self.set("values.chance", &format!("P(({number}) >= least and ({event}))"));
    }
}
