//! New values for a parameter, read as those of `[params]` are.

use toml::de::DeValue;

use super::document::Entry;
use super::values::read_values;
use super::{Scenario, ScenarioError};
use crate::base::error::{BadInput, Result};
use crate::base::source::Source;
use crate::base::stack;
use crate::expr::compile::Scalar;

impl Scenario {
    /// Gives a parameter other values, written as under `[params]`: `5`, `"oblique"`, `[1, 2]` or
    /// `{ from = 12, to = 22 }`. Unlike in [`Scenario::set`], text has quotes, and a list of one value is swept too.
    ///
    /// ```
    /// use dealodds::{Options, Scenario};
    ///
    /// let mut scenario = Scenario::parse("halves", "params.n = 1\ntable = [{ name = 't', values = 'n / 2' }]")?;
    /// scenario.assign("n", "{ from = 2, to = 6, step = 2 }")?;
    ///
    /// assert_eq!(dealodds::run(&scenario, &Options::new())?[0].rows().count(), 3);
    /// # Ok::<(), dealodds::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no such parameter, or the values are not of its type.
    pub fn assign(&mut self, parameter: &str, toml: &str) -> Result<()> {
        // TOML may nest deeply.
        let (values, is_swept) = stack::with_room(|| read(toml)).map_err(|error| {
            error.in_source(&Source { name: format!("params.{parameter}"), text: toml.to_owned() }.into())
        })?;
        let mut replace =
            |values| self.parameters.replace(parameter, values).map_err(|error| error.in_source(&self.source));
        if is_swept {
            // Two values make a parameter swept, and it then stays so.
            replace(vec![values[0].clone(); 2])?;
        }
        replace(values)?;
        self.overrides.push((parameter.to_owned(), toml.to_owned()));
        Ok(())
    }
}

/// The values, and whether they are swept.
fn read(toml: &str) -> Result<(Vec<Scalar>, bool)> {
    let value = DeValue::parse(toml).map_err(|cause| ScenarioError::Toml(cause.message().to_owned()).error())?;
    read_values(Entry::new(&value, toml))
}
