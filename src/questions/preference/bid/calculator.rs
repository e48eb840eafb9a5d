//! Puts questions about a situation to the expression language, which alone knows the scoring and the formulas.

use super::situation::Situation;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::output::Table;
use crate::questions::preference::computing::Computing;
use crate::questions::preference::player::set;
use crate::scenario::Fields;

pub struct Calculator<'a> {
    pub computing: Computing<'a>,
    pub situation: &'a Situation,
}

impl Calculator<'_> {
    pub fn number(&self, expression: &str) -> Result<Number> {
        Ok(self.table(expression)?.values()?.remove(0))
    }

    pub fn label(&self, expression: &str) -> Result<String> {
        let table = self.table(expression)?;
        let (_, row) = table.results().and_then(|results| results.rows().next()).expect("a value has a row");
        Ok(row.meaning.scalar(&row.estimate.clone()?.value).to_string())
    }

    /// The expression may use `system`, `players`, `hand` and `seen`.
    fn table(&self, expression: &str) -> Result<Table> {
        let Situation { hand, seen, rules, .. } = *self.situation;
        let definitions = Fields::new().with("hand", set(hand)).with("seen", set(seen));
        let table = Fields::new().with("name", "bid").with("values", expression);
        let scenario = rules.scenario().with("let", definitions).with("table", vec![table]);
        self.computing.count(&scenario)
    }
}
