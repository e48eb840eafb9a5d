//! The built-in functions. Each is declared once, and the reference in the docs is made from the declarations.
//!
//! A body only builds graph nodes, so the planner sees through every function down to its kernels.

mod all_pass;
mod bridge;
mod builtin;
mod cards;
mod declaring;
mod double_dummy;
mod hands_in_play;
mod let_block;
mod listing;
mod numbers;
mod open_play;
mod order;
mod poker;
mod poker_kernels;
mod preference;
mod rank;
mod rankings;
#[cfg(test)]
mod reference;
mod rummy;
mod scoring;
mod statistics;
mod suit_lengths;
pub mod synonyms;
mod talon_formulas;
mod talon_hands;
mod totals;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use builtin::check_count;
pub use listing::{Function, functions};

use super::ExprError;
use super::compile::{Compiler, Value};
use super::syntax::{Call, Expr, parse};
use crate::base::error::{BadInput, Result};
use crate::base::source::Span;
use builtin::{Body, Builtin};

/// The functions by topic, as the reference lists them.
const TOPICS: [(&str, &[Builtin]); 17] = [
    ("Over all deals", statistics::BUILTINS),
    ("Numbers and lists", numbers::BUILTINS),
    ("Any game", cards::BUILTINS),
    ("Piles", order::BUILTINS),
    ("Poker: ranking a hand", rankings::BUILTINS),
    ("Poker: hold'em and Omaha", poker::BUILTINS),
    ("Blackjack and baccarat", totals::BUILTINS),
    ("Gin rummy", rummy::BUILTINS),
    ("Bridge", bridge::BUILTINS),
    ("Bridge: double dummy", double_dummy::BUILTINS),
    ("Preference", preference::BUILTINS),
    ("Preference: scoring", scoring::BUILTINS),
    ("Preference: the talon formulas", talon_formulas::BUILTINS),
    ("Preference: the talon for a hand", talon_hands::BUILTINS),
    ("Preference: open play", open_play::BUILTINS),
    ("Preference: the all-pass", all_pass::BUILTINS),
    ("Preference: declaring", declaring::BUILTINS),
];

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TOPICS.into_iter().flat_map(|(_, builtins)| builtins)
}

pub fn find(name: &str) -> Option<&'static Builtin> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Builtin>> = LazyLock::new(|| all().map(|own| (own.name, own)).collect());
    BY_NAME.get(name).copied()
}

impl Builtin {
    pub fn call<'a>(&'static self, compiler: &mut Compiler<'a>, call: &'a Call, span: Span) -> Result<Value> {
        if !self.decks.admit(&compiler.workspace.setup.deck) {
            let error = ExprError::WrongDeck { name: self.name.to_owned(), needs: self.decks.describe() };
            return Err(error.at(span).help("check the scenario's `deck`"));
        }
        let usage = || format!("`{}`: {}", self.signature(), self.help);
        check_count(call, self.arity(), span).map_err(|error| error.help(usage()))?;
        match self.body {
            Body::Statistic(kind) => statistics::call(compiler, self, kind, call, span),
            Body::Lazy(body) => body(compiler, call, span),
            Body::Native(body) => {
                let arguments = self.arguments(compiler, call, span)?;
                compiler.once_for(self.name, &arguments, |compiler| body(compiler, &arguments, span))
            }
            Body::Written(_) => {
                let arguments = self.arguments(compiler, call, span)?;
                let bound = self.parameters.iter().zip(&arguments).map(|(&(name, _), own)| (name, own.value.clone()));
                compiler.once_for(self.name, &arguments, |compiler| {
                    compiler.expand_built_in(self.written(), bound.collect(), span)
                })
            }
        }
    }

    fn written(&self) -> &'static Expr {
        static PARSED: LazyLock<FxHashMap<&str, Expr>> = LazyLock::new(|| {
            let parsed = |builtin: &Builtin| match builtin.body {
                Body::Written(text) => Some((builtin.name, parse(text, &|at| at).expect("built-ins are well formed"))),
                _ => None,
            };
            all().filter_map(parsed).collect()
        });
        &PARSED[self.name]
    }
}
