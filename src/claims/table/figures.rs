//! Reads one cell as a figure, with what is known to be wrong with it.

use std::sync::Arc;

use itertools::Itertools;

use super::heading::is_approximate;
use super::layout::{Layout, Line};
use super::request::{CORRECT, DIFFERS, NOTE, PUBLISHED, Request};
use super::series::Series;
use crate::base::error::{BadInput, Result};
use crate::base::number::{Number, is_digits};
use crate::base::source::{Located, Source};
use crate::claims::error::ClaimError;
use crate::claims::figure::{Figure, Form, Scale, Tolerance};
use crate::scenario::{ClaimSpec, Erratum};

/// One published figure.
#[derive(Clone, Debug)]
pub struct Printed {
    /// For each of our key columns, which of the table's texts for it; `None` where the table leaves the key out.
    pub keys: Vec<Option<usize>>,
    /// Which of the table's series it is in.
    pub series: usize,
    pub text: Located<String>,
    pub figure: Figure,
    /// Whether it is a number that shows no unit.
    pub is_bare: bool,
    /// Whether the row's first keys were missing, so that a total may be that of the whole table.
    pub is_in_short_row: bool,
    /// Whether it may belong under another column.
    pub is_in_doubt: bool,
    /// What its row pays, if it is a return and that can be read.
    pub pays: Option<Number>,
    pub erratum: Erratum,
    pub correct: Option<Correction>,
}

/// The figure that an erratum gives in place of the printed one.
#[derive(Clone, Debug)]
pub struct Correction {
    pub figure: Figure,
    pub text: Located<String>,
    /// The table itself, or its list of errata.
    pub source: Arc<Source>,
}

/// Reads figures, by what a claim and its table say of how they are written.
pub struct FigureReader<'a> {
    spec: &'a ClaimSpec,
    series: &'a Series,
    is_approximate: bool,
    tolerance: Option<Tolerance>,
}

impl<'a> FigureReader<'a> {
    pub fn new(spec: &'a ClaimSpec, series: &'a Series, scenario: &Arc<Source>) -> Result<FigureReader<'a>> {
        let parse = |text: &Located<String>| {
            Tolerance::parse(&text.value, spec.decimal).map_err(|error| error.at(text.span).in_source(scenario))
        };
        let tolerance = spec.tolerance.as_ref().map(parse).transpose()?;
        Ok(FigureReader { spec, series, is_approximate: is_approximate(&series.name), tolerance })
    }

    /// The figure, and whether it is a bare number.
    fn figure(&self, text: &Located<String>) -> Result<(Figure, bool)> {
        let scale = &self.series.scale;
        let as_odds = bookmakers_odds(&text.value).filter(|_| *scale == Scale::odds());
        let written = as_odds.as_deref().unwrap_or(&text.value);
        let figure = Figure::parse(written, self.series.decimal).map_err(|error| error.at(text.span))?;
        let Some(numeric) = &figure.numeric else { return Ok((figure, false)) };
        let is_bare = numeric.is_bare();
        // No chance is `833/352`, so under "1 in" that is the N.
        let is_fraction_above_one = numeric.form == Form::Exact && numeric.printed.value > Number::ONE;
        let is_settled_by_header = is_fraction_above_one || numeric.scale == Scale::OneTo && *scale == Scale::OneIn;
        Ok((if is_bare || is_settled_by_header { figure.read_as(scale) } else { figure }, is_bare))
    }

    /// A figure with no keys yet. `source` is where the erratum is written.
    pub fn printed(&self, text: Located<String>, erratum: Erratum, source: &Arc<Source>) -> Result<Printed> {
        let (mut figure, is_bare) = self.figure(&text)?;
        if let Some(numeric) = &mut figure.numeric {
            numeric.tolerance.clone_from(&self.tolerance);
            if self.is_approximate {
                numeric.take_zeros_as_rounded();
            }
            if let (Some(unit), Form::Rounded) = (&self.spec.round_to, numeric.form) {
                numeric.printed.unit = unit.clone();
            }
        }
        let correct = match erratum.correct.clone() {
            Some(text) => Some(Correction { figure: self.figure(&text)?.0, text, source: Arc::clone(source) }),
            None => None,
        };
        let note = erratum.note.or_else(|| self.spec.erratum.note.clone());
        Ok(Printed {
            keys: Vec::new(),
            series: 0,
            text,
            figure,
            is_bare,
            is_in_short_row: false,
            is_in_doubt: false,
            pays: None,
            erratum: Erratum { note, ..erratum },
            correct,
        })
    }
}

/// `9/2` or `9-2` as `9 : 2`, which they are in a column of odds. `1/509` is still a chance.
fn bookmakers_odds(text: &str) -> Option<String> {
    let (against, chances) = text.split_once(['/', '-', '–'])?;
    let is_number = against.trim().chars().all(|c| c.is_ascii_digit() || " .,".contains(c));
    let first_digits = against.trim().replace([' ', ','], "").parse::<f64>().ok()?;
    let is_above_one = first_digits > f64::from(chances.trim().parse::<u8>().ok()?);
    (is_number && is_above_one).then(|| format!("{against} : {chances}"))
}

/// The optional columns of a list in our own form.
pub(super) struct Remarks {
    pub published: Option<usize>,
    correct: Option<usize>,
    note: Option<usize>,
    differs: Option<usize>,
}

impl Remarks {
    pub fn find(layout: &Layout, request: &Request) -> Remarks {
        let keys = request.keys.iter().map(|key| key.name.as_str()).collect_vec();
        let column = |name| layout.column(name, &keys).filter(|_| layout.is_our_list);
        Remarks { published: column(PUBLISHED), correct: column(CORRECT), note: column(NOTE), differs: column(DIFFERS) }
    }

    pub fn read(&self, line: &Line, source: &Source) -> Result<Erratum> {
        for column in self.published.into_iter().chain(self.correct) {
            self.check_whole(line, column, source)?;
        }
        let cell = |column: Option<usize>| Some(line.cells[column?].clone()).filter(|cell| !cell.value.is_empty());
        let (correct, differs) = (cell(self.correct), cell(self.differs));
        if let (Some(differs), None) = (&differs, &correct) {
            return Err(ClaimError::DiffersAlone.at(differs.span).help("give our model's figure under `correct`"));
        }
        Ok(Erratum { correct, note: cell(self.note).map(|cell| cell.value), differs: differs.map(|cell| cell.value) })
    }

    /// Refuses a figure whose decimal comma has put its end under the next column, as in `3,0,0017`.
    fn check_whole(&self, line: &Line, column: usize, source: &Source) -> Result<()> {
        let next = Some(column + 1);
        if ![self.correct, self.note, self.differs].contains(&next) {
            return Ok(());
        }
        let (whole, end) = (&line.cells[column], &line.cells[column + 1]);
        // Under `correct`, a plain whole number is the correction of another.
        let is_odd =
            next != self.correct || end.value.ends_with('%') || end.value.len() > 1 && end.value.starts_with('0');
        if is_digits(whole.value.trim_start_matches(['-', '−']))
            && is_digits(end.value.trim_end_matches('%'))
            && is_odd
            && source.text.get(whole.span.end..end.span.start) == Some(",")
        {
            let error = ClaimError::SplitFigure(format!("{},{}", whole.value, end.value)).at(whole.span.to(end.span));
            return Err(error.help("put the whole figure in quotes, or the second cell if they are two"));
        }
        Ok(())
    }
}
