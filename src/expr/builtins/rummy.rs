//! Gin rummy's vocabulary.

use super::builtin::{Body, Builtin, Decks, Takes};
use crate::base::vector::Column;
use crate::cards::CardSet;
use crate::expr::compile::Value;
use crate::expr::graph::{Grid, Kernel, Op, Reads, SetColumns, SetFunction};
use crate::games::rummy::{MOST_CARDS, MOST_POINTS, deadwood, deadwoods};

pub const BUILTINS: &[Builtin] = &[Builtin {
    name: "deadwood",
    parameters: &[("hand", Takes::Sized(0..=MOST_CARDS))],
    decks: Decks::Plain,
    help: "the least points left outside sets and runs of three or more. The ace is low and counts 1, and a face card 10",
    body: Body::Native(|compiler, arguments, _| {
        Ok(Value::Number(compiler.graph().add(Op::Kernel(Kernel::new(Deadwood)), [arguments[0].cards()?])))
    }),
}];

#[derive(Debug, PartialEq, Eq, Hash)]
struct Deadwood;

impl SetFunction for Deadwood {
    fn range(&self) -> Grid {
        Grid::whole(0, MOST_POINTS.into())
    }

    fn cost(&self) -> f64 {
        3.0
    }

    fn reads(&self) -> Reads {
        Reads::Cards
    }

    fn evaluate(&self, sets: &[CardSet], _: &[u16]) -> u16 {
        deadwood(sets[0].suits())
    }

    #[inline(always)]
    fn run(&self, columns: &SetColumns, out: &mut Column<u16>) {
        deadwoods(columns.suits(0), out);
    }
}
