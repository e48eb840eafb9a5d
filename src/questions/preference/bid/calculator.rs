//! Puts questions about a situation to the expression language, which alone knows the scoring and the formulas.

use super::situation::Situation;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::questions::preference::computing::Computing;
use crate::questions::preference::notation::Notation;
use crate::scenario::Fields;

pub struct Calculator<'a> {
    pub computing: Computing<'a>,
    pub situation: &'a Situation,
}

impl Calculator<'_> {
    /// The expression may use `system`, `players`, `hand` and `seen`.
    pub fn number(&self, expression: &str) -> Result<Number> {
        let Situation { hand, seen, rules, .. } = *self.situation;
        let cards = |cards| format!("cards('{}')", Notation::LATIN.hand(cards));
        let definitions = Fields::new().with("hand", cards(hand)).with("seen", cards(seen));
        let table = Fields::new().with("name", "bid").with("values", expression);
        let scenario = rules.scenario().with("let", definitions).with("table", vec![table]);
        Ok(self.computing.count(&scenario)?.values()?.remove(0))
    }

    pub fn holds(&self, condition: &str) -> Result<bool> {
        Ok(!self.number(condition)?.is_zero())
    }
}
