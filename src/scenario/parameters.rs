//! `[params]` and `[[case]]`, and the points of a sweep.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::document::{Entry, Section, Value, require_name};
use super::error::ScenarioError;
use super::syntax::parse_value;
use super::values::{distinct_values, kind, read_values, stepped};
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::SWEEP_POINTS;
use crate::base::number::Number;
use crate::base::source::{Located, Span};
use crate::base::suggest::suggestion;
use crate::expr::compile::{Binding, Scalar};
use crate::expr::syntax::{Expr, parse};

const CASE: &str = "case";

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Arc<str>,
    pub span: Span,
    pub values: Arc<[Scalar]>,
    pub swept: bool,
    /// If not, only `--set` has made it a sweep.
    pub is_swept_in_file: bool,
    /// For a sweep over the names of cards, the expression that lists them. Until then `values` holds only its text.
    pub(super) card_names: Option<Expr>,
    /// The values in the file, which `--set` does not change.
    declared: Arc<[Scalar]>,
    /// For a parameter that cases set, its value in each case. `values` then holds only the first.
    by_case: Vec<(Scalar, Scalar)>,
}

/// In the order written.
#[derive(Clone, Debug, Default)]
pub struct Parameters(Vec<Parameter>);

/// The points at which one question is asked: every combination of the swept parameters that it depends on.
#[derive(Clone, Debug)]
pub struct Sweep {
    parameters: Parameters,
    /// Indices of parameters; the first changes slowest.
    axes: Vec<usize>,
    /// Indices of the other parameters that the question uses.
    fixed: Vec<usize>,
    points: usize,
}

impl Parameter {
    fn new(name: &Located<String>, values: Vec<Scalar>, swept: bool) -> Parameter {
        let values: Arc<[Scalar]> = values.into();
        Parameter {
            name: name.value.as_str().into(),
            span: name.span,
            declared: values.clone(),
            values,
            swept,
            is_swept_in_file: swept,
            card_names: None,
            by_case: vec![],
        }
    }

    /// Those that cases give it too.
    pub(super) fn all_values(&self) -> impl Iterator<Item = &Scalar> {
        self.values.iter().chain(self.by_case.iter().map(|(_, value)| value))
    }

    /// The values that the file sweeps it over, and that are no longer among its own.
    pub fn dropped_values(&self) -> Vec<Scalar> {
        let own: FxHashSet<&Scalar> = self.values.iter().collect();
        self.declared.iter().filter(|value| self.is_swept_in_file && !own.contains(value)).cloned().collect()
    }

    pub fn is_set_by_cases(&self) -> bool {
        !self.by_case.is_empty()
    }

    fn misfit(&self, value: impl ToString) -> Error {
        let (parameter, value) = (self.name.to_string(), value.to_string());
        ScenarioError::BadSetting { parameter, value, kind: kind(&self.values[0]) }.error()
    }

    /// One value written without quotes, as on the command line or in a published table.
    pub fn parse(&self, text: &str) -> Option<Scalar> {
        match self.values[0] {
            Scalar::Text(_) => Some(Scalar::Text(text.into())),
            Scalar::Truth(_) => text.trim().to_lowercase().parse().ok().map(Scalar::Truth),
            Scalar::Number(_) => Number::parse_fraction(text).map(Scalar::Number),
        }
    }
}

impl Parameters {
    pub(super) fn read(root: Section) -> Result<Parameters> {
        let mut parameters = Parameters::default();
        for (name, entry) in root.optional("params", Entry::section)?.into_iter().flat_map(Section::entries) {
            require_name(&name)?;
            let (values, swept) = read_values(entry)?;
            let listed = entry.as_text().and_then(|text| Some(entry.expression_in(text, expression_place(text)?)));
            let card_names = listed.transpose()?;
            let parameter = Parameter::new(&name, values, swept || card_names.is_some());
            parameters.0.push(Parameter { card_names, ..parameter });
        }
        parameters.read_cases(&root.repeated(CASE)?)?;
        parameters.0.sort_by_key(|parameter| parameter.span.start);
        Ok(parameters)
    }

    fn read_cases(&mut self, cases: &[Section]) -> Result<()> {
        let Some(first) = cases.first() else { return Ok(()) };
        if let Some(own) = self.find(CASE) {
            return Err(ScenarioError::NameTaken { name: CASE.into(), other: "the sweep over `[[case]]`" }.at(own.span));
        }
        let names: Vec<Entry> = cases.iter().map(|case| case.require("name")).try_collect()?;
        names.iter().try_for_each(|name| name.string().map(drop))?;
        let names = distinct_values(&names)?;
        let keys = cases.iter().flat_map(|case| case.entries()).map(|(key, _)| key);
        for key in keys.filter(|key| key.value != "name").unique_by(|key| key.value.clone()) {
            require_name(&key)?;
            let default = self.0.iter().position(|known| *known.name == key.value).map(|at| self.0.remove(at));
            if key.value == CASE || default.as_ref().is_some_and(|default| default.swept) {
                let error = ScenarioError::NameTaken { name: key.value, other: "a swept parameter" };
                return Err(error.at(key.span).help("sweep a parameter or set it in cases, not both"));
            }
            let mut values: Vec<Scalar> = Vec::new();
            for (case, name) in cases.iter().zip(&names) {
                let own = case.optional(&key.value, Entry::scalar)?;
                let value = own.or_else(|| Some(default.as_ref()?.values[0].clone())).ok_or_else(|| {
                    let error = ScenarioError::CaseLacks { case: name.to_string(), parameter: key.value.clone() };
                    error.at(case.span).help("set it in every case, or give it a default under `[params]`")
                })?;
                if let Some(first) = values.first().filter(|first| kind(first) != kind(&value)) {
                    return Err(ScenarioError::WrongType { expected: kind(first), found: kind(&value) }.at(case.span));
                }
                values.push(value);
            }
            let by_case = names.iter().cloned().zip(values.iter().cloned()).collect();
            self.0.push(Parameter { values: values[..1].into(), by_case, ..Parameter::new(&key, values, false) });
        }
        self.0.push(Parameter::new(&Located::new(CASE.to_owned(), first.span), names, true));
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Parameter> {
        self.0.iter()
    }

    pub fn find(&self, name: &str) -> Option<&Parameter> {
        self.0.iter().find(|parameter| *parameter.name == *name)
    }

    fn require(&self, name: &str) -> Result<&Parameter> {
        self.find(name).ok_or_else(|| {
            let help = suggestion(name, self.iter().map(|parameter| &*parameter.name));
            ScenarioError::UnknownChoice { what: "parameter", found: name.to_owned() }.error().help(help)
        })
    }

    pub(super) fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let parameter = self.require(name)?;
        let list = parse_value(text, 0).ok().filter(|node| matches!(node.value, Value::List(_)));
        let ends =
            text.split_once("..").and_then(|(from, to)| Number::parse(from.trim()).zip(Number::parse(to.trim())));
        let values = match (&list, ends, parameter.parse(text)) {
            (Some(list), ..) => read_values(Entry::new(list, text)).ok().map(|(values, _)| values),
            (None, _, Some(value)) => Some(vec![value]),
            (None, Some((from, to)), None) => Some(stepped(&from, &to, None)?),
            (None, None, None) => None,
        };
        let help = "write one value, a list such as `[1, 2]` or `[\"a\", \"b\"]`, or a range such as `12..22`";
        let values = values.ok_or_else(|| parameter.misfit(text).help(help))?;
        // The text is in no file, so its errors point at the parameter.
        let start = parameter.span.start;
        let card_names = expression_place(text).map(|place| parse(&text[place], &|_| start)).transpose()?;
        self.replace(name, values)?;
        let parameter = self.find_mut(name);
        parameter.swept |= card_names.is_some();
        parameter.card_names = card_names;
        Ok(())
    }

    fn find_mut(&mut self, name: &str) -> &mut Parameter {
        self.0.iter_mut().find(|parameter| *parameter.name == *name).expect("the name has been checked")
    }

    /// A swept parameter stays swept, so that a table keeps its columns.
    pub fn replace(&mut self, name: &str, values: Vec<Scalar>) -> Result<()> {
        let has_cases = self.iter().any(Parameter::is_set_by_cases);
        let parameter = self.require(name)?;
        if kind(&values[0]) != kind(&parameter.values[0]) {
            return Err(parameter.misfit(&values[0]));
        }
        if let Some(stranger) =
            values.iter().find(|value| has_cases && name == CASE && !parameter.declared.contains(value))
        {
            let cases = parameter.declared.iter().map(Scalar::to_string).collect_vec();
            let help = suggestion(&stranger.to_string(), cases.iter().map(String::as_str));
            return Err(ScenarioError::UnknownChoice { what: CASE, found: stranger.to_string() }.error().help(help));
        }
        let parameter = self.find_mut(name);
        parameter.card_names = None;
        parameter.swept |= values.len() > 1;
        if matches!(values[0], Scalar::Text(_)) {
            parameter.declared = parameter.declared.iter().chain(&values).unique().cloned().collect();
        }
        (parameter.values, parameter.by_case) = (values.into(), vec![]);
        Ok(())
    }

    /// These parameters, except that those which the file sweeps have all the values that they have in `whole`.
    pub(super) fn with_sweeps_of(&self, whole: &Parameters) -> Parameters {
        let pick = |(own, whole): (&Parameter, &Parameter)| if own.is_swept_in_file { whole } else { own }.clone();
        Parameters(self.iter().zip(whole.iter()).map(pick).collect())
    }

    /// The sweep of a question that mentions the parameters for which `is_used` holds.
    pub(super) fn sweep(self, is_used: impl Fn(&str) -> bool) -> Result<Sweep> {
        let uses_cases = self.iter().any(|parameter| parameter.is_set_by_cases() && is_used(&parameter.name));
        let is_axis = |parameter: &Parameter| {
            parameter.swept && (is_used(&parameter.name) || uses_cases && *parameter.name == *CASE)
        };
        let axes = self.iter().positions(is_axis).collect_vec();
        let mut points = 1usize;
        for axis in axes.iter().map(|&axis| &self.0[axis]) {
            points = points.saturating_mul(axis.values.len());
            if points > SWEEP_POINTS {
                return Err(ScenarioError::TooManyPoints
                    .at(axis.span)
                    .help("sweeps multiply; shorten one, or split the file"));
            }
        }
        let fixed = self.iter().positions(|parameter| !parameter.swept && is_used(&parameter.name)).collect();
        Ok(Sweep { parameters: self, axes, fixed, points })
    }
}

/// The place of the expression in a parameter's text, if that asks for names. It may have the braces of a template.
/// Any other text is a label.
fn expression_place(text: &str) -> Option<Range<usize>> {
    let has_braces = text.starts_with('{') && text.ends_with('}');
    let place = if has_braces { 1..text.len() - 1 } else { 0..text.len() };
    text[place.clone()].trim_start().starts_with("names(").then_some(place)
}

impl Sweep {
    pub fn points(&self) -> usize {
        self.points
    }

    pub(super) fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// Every value of each parameter that the question uses.
    pub(super) fn signature(&self) -> String {
        let used = self.axes.iter().chain(&self.fixed).map(|&at| &self.parameters.0[at]);
        used.map(|own| format!("{}={}", own.name, own.all_values().map(Scalar::exactly).join(","))).join(";")
    }

    pub fn axes(&self) -> impl DoubleEndedIterator<Item = &Parameter> {
        self.axes.iter().map(|&axis| &self.parameters.0[axis])
    }

    /// The value of each axis at one point.
    pub fn keys(&self, mut point: usize) -> Vec<Scalar> {
        let mut keys = Vec::with_capacity(self.axes.len());
        for axis in self.axes().rev() {
            keys.push(axis.values[point % axis.values.len()].clone());
            point /= axis.values.len();
        }
        keys.reverse();
        keys
    }

    /// For messages: `n = 5, kind = oblique`.
    pub fn describe(&self, point: usize) -> String {
        self.axes().zip(self.keys(point)).map(|(axis, key)| format!("{} = {key}", axis.name)).join(", ")
    }

    /// The parameters that the question uses and no column shows: `players = 4`, or `k = 2 (draw), 3 (play)` by case.
    pub fn describe_fixed(&self) -> Vec<String> {
        let describe = |Parameter { name, values, by_case, .. }: &Parameter| match &by_case[..] {
            [] => format!("{name} = {}", values[0]),
            cases => format!("{name} = {}", cases.iter().map(|(case, value)| format!("{value} ({case})")).join(", ")),
        };
        self.fixed.iter().map(|&at| describe(&self.parameters.0[at])).collect()
    }

    /// Every parameter at one point. Those that the question does not use take their first value.
    pub fn bindings(&self, point: usize) -> Vec<Binding> {
        let first = |parameter: &Parameter| Binding {
            name: parameter.name.clone(),
            value: parameter.values[0].clone(),
            swept: (parameter.declared.len() > 1).then(|| parameter.declared.clone()),
        };
        let mut bindings = self.parameters.iter().map(first).collect_vec();
        for (&axis, key) in self.axes.iter().zip(self.keys(point)) {
            bindings[axis].value = key;
        }
        let case = bindings.iter().find(|binding| *binding.name == *CASE).map(|binding| binding.value.clone());
        for (binding, parameter) in bindings.iter_mut().zip(self.parameters.iter()) {
            if let Some((_, value)) = parameter.by_case.iter().find(|(name, _)| Some(name) == case.as_ref()) {
                binding.value = value.clone();
            }
        }
        bindings
    }
}
