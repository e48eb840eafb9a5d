//! The values of a scenario's parameters, and how a caller changes them.

use super::document::Entry;
use super::model::Scenario;
use super::syntax::parse_value;
use super::values::read_values;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::expr::compile::Scalar;

impl Scenario {
    /// The names of its parameters, in the order written. Those that cases set are left out, and `case` stands for them.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter(|parameter| !parameter.is_set_by_cases()).map(|parameter| &*parameter.name)
    }

    /// The values of a parameter, each as [`Scenario::set`] takes it. `None` if there is no such parameter.
    pub fn parameter_values(&self, parameter: &str) -> Option<impl ExactSizeIterator<Item = String> + use<'_>> {
        Some(self.parameters.find(parameter)?.values.iter().map(Scalar::to_string))
    }

    /// Gives a parameter another value, written as for `--set`: `5`, `oblique`, `[1, 2]` or `12..22`.
    pub fn set(&mut self, parameter: &str, value: &str) -> Result<()> {
        self.parameters.set(parameter, value).map_err(|error| error.in_source(&self.source))?;
        self.overrides.push((parameter.to_owned(), value.to_owned()));
        Ok(())
    }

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
        let read = parse_value(toml, 0).and_then(|node| read_values(Entry::new(&node, toml)));
        let (values, is_swept) = read.map_err(|error| {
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
