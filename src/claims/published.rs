//! Reads the files of published tables.

use std::sync::Arc;

use itertools::Itertools;

use super::error::ClaimError;
use super::figure::{self, Figure, Form, Tolerance};
use crate::base::error::{BadInput, Result};
use crate::base::number::{Number, is_digits};
use crate::base::sheet::{self, Sheet, folded};
use crate::base::source::{Located, Source};
use crate::base::suggest::suggestion;
use crate::base::text;
use crate::expr::compile::Scalar;
use crate::scenario::{ClaimSpec, Context, Erratum, TableFile};

const NAME: &str = "name";
const REMARKS: [&str; 4] = ["published", "correct", "note", "differs"];

/// One published figure.
#[derive(Clone, Debug)]
pub struct Printed {
    /// In the order of the computed table's columns.
    pub keys: Vec<Key>,
    pub text: Located<String>,
    pub figure: Figure,
    pub erratum: Erratum,
    pub correct: Option<Figure>,
    pub source: Arc<Source>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub column: String,
    /// A number as results show it; anything else as written.
    pub shown: String,
}

impl Key {
    /// As `n=5,kind=oblique`.
    pub fn list(keys: &[Key]) -> String {
        keys.iter().map(|key| format!("{}={}", key.column, key.shown)).join(",")
    }
}

impl Printed {
    pub fn new(
        spec: &ClaimSpec,
        keys: Vec<Key>,
        text: Located<String>,
        erratum: Erratum,
        source: &Arc<Source>,
    ) -> Result<Printed> {
        let parse = |text: &Located<String>| {
            Figure::parse(&text.value, spec.decimal).map_err(|error| error.at(text.span).in_source(source))
        };
        let tolerance = spec
            .tolerance
            .as_ref()
            .map(|text| Tolerance::parse(&text.value, spec.decimal).map_err(|error| error.at(text.span)));
        let (mut figure, tolerance) = (parse(&text)?, tolerance.transpose()?);
        if let Some(numeric) = &mut figure.numeric {
            numeric.tolerance = tolerance;
            if let (Some(unit), Form::Rounded) = (&spec.round_to, numeric.form) {
                numeric.printed.unit = unit.clone();
            }
        }
        let correct = erratum.correct.as_ref().map(parse).transpose()?;
        Ok(Printed { keys, text, figure, erratum, correct, source: Arc::clone(source) })
    }
}

/// A key column of the computed table.
pub struct KeyColumn {
    pub name: String,
    /// A file may leave out a column that has one value only.
    is_needed: bool,
    /// Whether its keys are known to be text, so that `10` is not a number.
    is_text: bool,
}

pub fn key_columns(spec: &ClaimSpec, context: &Context) -> Vec<KeyColumn> {
    let axes = context.sweep.axes().map(|axis| KeyColumn {
        name: axis.name.to_string(),
        is_needed: axis.values.len() > 1 && !spec.is_pinned(&axis.name),
        is_text: matches!(axis.values[0], Scalar::Text(_)),
    });
    let by = context.question.by.iter().map(|(name, _)| KeyColumn {
        name: name.value.clone(),
        is_needed: true,
        is_text: false,
    });
    let values = context.question.values.len();
    axes.chain(by)
        .chain((values > 0).then(|| KeyColumn { name: NAME.to_owned(), is_needed: values > 1, is_text: true }))
        .collect()
}

/// A row's keys, its `published` and its erratum.
type ListRow = (Vec<Key>, Located<String>, Erratum);

struct Reader<'a> {
    spec: &'a ClaimSpec,
    context: &'a Context<'a>,
    columns: Vec<KeyColumn>,
}

pub fn read(spec: &ClaimSpec, file: &TableFile, context: &Context) -> Result<Vec<Printed>> {
    let reader = Reader { spec, context, columns: key_columns(spec, context) };
    let pivot = context.scenario.tables[file.table].pivot.as_ref().map(|pivot| pivot.value.as_str());
    let sheet = reader.open(&file.file, pivot)?;
    let figures = match pivot.filter(|_| sheet.column(REMARKS[0], &[]).is_none()) {
        Some(pivot) => reader.grid(&sheet, reader.laid_across(&sheet, pivot)),
        None => reader.list(&sheet),
    };
    let mut figures = figures.map_err(|error| error.in_source(&sheet.source))?;
    if let Some(errata) = &file.errata {
        let sheet = reader.open(errata, None)?;
        reader.correct(&sheet, &mut figures).map_err(|error| error.in_source(&sheet.source))?;
    }
    Ok(figures)
}

/// A grid whose corner is empty, or names both keys as `down\across` does, with the corner named `down`.
fn with_corner(source: Source, headings: &[&str], down: &str) -> Option<Sheet> {
    let mut sheet = Sheet::parse(source, headings).ok()?;
    let corner = &mut sheet.header[0].value;
    let named = corner.split(['\\', '/']).next().unwrap_or_default().trim();
    (corner.is_empty() || folded(named) == folded(down)).then(|| down.clone_into(corner))?;
    Some(sheet)
}

/// Refuses a figure at `at` whose decimal comma has put its end under the next column of `remarks`, as in `3,0,0017`.
fn check_whole(sheet: &Sheet, row: &sheet::Row, at: usize, remarks: &[Option<usize>; 4]) -> Result<()> {
    let Some(column) = remarks[1..].iter().position(|&place| place == Some(at + 1)) else { return Ok(()) };
    let (whole, end) = (&row[at], &row[at + 1]);
    // Under `correct`, a plain whole number is the correction of another.
    let is_odd = column > 0 || end.value.ends_with('%') || end.value.len() > 1 && end.value.starts_with('0');
    if is_digits(whole.value.trim_start_matches(['-', '−']))
        && is_digits(end.value.trim_end_matches('%'))
        && is_odd
        && sheet.source.text.get(whole.span.end..end.span.start) == Some(",")
    {
        let error = ClaimError::SplitFigure(format!("{},{}", whole.value, end.value)).at(whole.span.to(end.span));
        return Err(error.help("put the whole figure in quotes, or the second cell if they are two"));
    }
    Ok(())
}

impl Reader<'_> {
    fn names(&self) -> Vec<&str> {
        self.columns.iter().map(|column| column.name.as_str()).chain(REMARKS).collect()
    }

    fn open(&self, path: &Located<String>, pivot: Option<&str>) -> Result<Sheet> {
        let help = "the path starts from the scenario's folder";
        let source = text::read_file(&self.context.scenario.folder.join(&path.value))
            .map_err(|error| error.at(path.span).help(help))?;
        // A grid's header may have nothing but the pivot's values.
        let swept =
            self.context.sweep.axes().filter(|axis| Some(&*axis.name) == pivot).flat_map(|axis| axis.values.iter());
        let swept = swept.take(100).map(Scalar::to_string).collect_vec();
        let headings = swept.iter().map(String::as_str).collect_vec();
        let down = self.columns.iter().filter(|column| column.is_needed && Some(column.name.as_str()) != pivot);
        match down.collect_vec()[..] {
            [] => Sheet::parse(source, &[self.names(), headings].concat()),
            [down] => Sheet::parse(source.clone(), &self.names())
                .or_else(|error| with_corner(source, &headings, &down.name).ok_or(error)),
            _ => Sheet::parse(source, &self.names()),
        }
    }

    /// The pivot, unless the grid is turned, with the pivot as a column and one other key missing.
    fn laid_across<'a>(&'a self, sheet: &Sheet, pivot: &'a str) -> &'a str {
        let is_absent = |column: &&KeyColumn| column.is_needed && sheet.column(&column.name, &self.names()).is_none();
        let absent = self.columns.iter().filter(is_absent).exactly_one().ok();
        absent.filter(|_| sheet.column(pivot, &self.names()).is_some()).map_or(pivot, |column| &column.name)
    }

    /// Where each key column is in the sheet, if it is. `spread` is the one that a grid lays across.
    fn find_keys(&self, sheet: &Sheet, spread: Option<&str>) -> Result<Vec<Option<usize>>> {
        let find = |column: &KeyColumn| match sheet.column(&column.name, &self.names()) {
            None if column.is_needed && Some(column.name.as_str()) != spread => {
                let help = "the file needs a column for each key of the table, unless the claim's `at` fixes it";
                Err(ClaimError::MissingColumn(column.name.clone()).at(sheet.header[0].span).help(help))
            }
            found => Ok(found),
        };
        self.columns.iter().map(find).collect()
    }

    fn key(&self, column: &KeyColumn, cell: &Located<String>) -> Result<Key> {
        if cell.value.is_empty() {
            return Err(ClaimError::EmptyCell(column.name.clone()).at(cell.span).help("repeat the key in every row"));
        }
        let number = match Number::parse_fraction(&cell.value) {
            _ if column.is_text => None,
            Some(number) if cell.value.contains('/') => Some(number),
            _ => figure::decimal(&cell.value, self.spec.decimal)
                .map_err(|error| error.at(cell.span))?
                .map(|decimal| decimal.value),
        };
        Ok(Key {
            column: column.name.clone(),
            shown: number.map_or_else(|| cell.value.clone(), |number| number.to_string()),
        })
    }

    fn keys(&self, places: &[Option<usize>], row: &sheet::Row) -> Result<Vec<Key>> {
        self.columns.iter().zip(places).filter_map(|(column, place)| Some(self.key(column, &row[(*place)?]))).collect()
    }

    /// The rows of a file with one figure a row.
    fn rows(&self, sheet: &Sheet, required: &str) -> Result<Vec<ListRow>> {
        let names = self.names();
        let known = names.iter().filter_map(|name| sheet.column(name, &names)).collect_vec();
        if let Some((_, cell)) =
            sheet.header.iter().enumerate().find(|(at, cell)| !cell.value.is_empty() && !known.contains(at))
        {
            return Err(ClaimError::UnknownColumn(cell.value.clone())
                .at(cell.span)
                .help(suggestion(&cell.value, names)));
        }
        sheet
            .column(required, &names)
            .ok_or_else(|| ClaimError::MissingColumn(required.to_owned()).at(sheet.header[0].span))?;
        let (places, remarks) = (self.find_keys(sheet, None)?, REMARKS.map(|name| sheet.column(name, &names)));
        let read = |row: &sheet::Row| {
            remarks[..2].iter().flatten().try_for_each(|&at| check_whole(sheet, row, at, &remarks))?;
            let [published, correct, note, differs] =
                remarks.map(|at| Some(row[at?].clone()).filter(|cell| !cell.value.is_empty()));
            if let (Some(differs), None) = (&differs, &correct) {
                return Err(ClaimError::DiffersAlone.at(differs.span).help("give our model's figure under `correct`"));
            }
            let erratum =
                Erratum { correct, note: note.map(|cell| cell.value), differs: differs.map(|cell| cell.value) };
            Ok((
                self.keys(&places, row)?,
                published.unwrap_or_else(|| Located::new(String::new(), row[0].span)),
                erratum,
            ))
        };
        sheet.rows.iter().map(read).collect()
    }

    fn printed(&self, keys: Vec<Key>, text: Located<String>, erratum: Erratum, sheet: &Sheet) -> Result<Printed> {
        let note = erratum.note.or_else(|| self.spec.erratum.note.clone());
        let printed = Printed::new(self.spec, keys, text, Erratum { note, ..erratum }, &sheet.source);
        printed.map_err(|error| error.in_source(&self.context.scenario.source))
    }

    fn list(&self, sheet: &Sheet) -> Result<Vec<Printed>> {
        let printed = |(keys, text, erratum): (_, Located<String>, _)| match text.value.is_empty() {
            true => {
                Err(ClaimError::EmptyCell(REMARKS[0].to_owned()).at(text.span).help("fill it in, or remove the row"))
            }
            false => self.printed(keys, text, erratum, sheet),
        };
        self.rows(sheet, REMARKS[0])?.into_iter().map(printed).collect()
    }

    fn grid(&self, sheet: &Sheet, pivot: &str) -> Result<Vec<Printed>> {
        let mut places = self.find_keys(sheet, Some(pivot))?;
        let across = (0..sheet.header.len())
            .filter(|&at| !places.contains(&Some(at)) && !sheet.header[at].value.is_empty())
            .collect_vec();
        // The pivot's key is read from an extra cell at the end of the row.
        let spread = self.columns.iter().position(|column| column.name == pivot);
        spread.into_iter().for_each(|spread| places[spread] = Some(sheet.header.len()));
        let mut figures = Vec::new();
        for (row, &at) in sheet
            .rows
            .iter()
            .cartesian_product(&across)
            .filter(|&(row, &at)| !matches!(&*row[at].value, "" | "-" | "—"))
        {
            let mut heading = sheet.header[at].clone();
            if let Some((_, value)) =
                heading.value.split_once('=').filter(|(name, _)| folded(name.trim()) == folded(pivot))
            {
                heading.value = value.trim().to_owned();
            }
            let keyed = places.iter().map(|place| place.map(|place| row.get(place).unwrap_or(&heading)));
            let keys = self
                .columns
                .iter()
                .zip(keyed)
                .filter_map(|(column, cell)| Some(self.key(column, cell?)))
                .try_collect()?;
            figures.push(self.printed(keys, row[at].clone(), Erratum::default(), sheet)?);
        }
        if figures.is_empty() {
            return Err(ClaimError::MissingColumn(REMARKS[0].to_owned()).at(sheet.header[0].span));
        }
        Ok(figures)
    }

    fn correct(&self, errata: &Sheet, figures: &mut [Printed]) -> Result<()> {
        for (keys, quoted, erratum) in self.rows(errata, REMARKS[1])? {
            let is_about = |printed: &&mut Printed| {
                let clashes = |(a, b): (&Key, &Key)| a.column == b.column && !a.shown.eq_ignore_ascii_case(&b.shown);
                !keys.iter().cartesian_product(&printed.keys).any(clashes)
            };
            let printed = figures.iter_mut().find(is_about).ok_or_else(|| {
                ClaimError::StrayErratum(Key::list(&keys)).at(quoted.span).help("check its keys, and the header")
            })?;
            let fresh = self.printed(keys, quoted.clone(), erratum, errata)?;
            if !quoted.value.is_empty() && fresh.figure.numeric != printed.figure.numeric {
                return Err(ClaimError::ErratumMisquotes(quoted.value, printed.text.value.clone()).at(quoted.span));
            }
            if printed.correct.is_some() {
                return Err(ClaimError::RepeatedErratum.at(quoted.span).help("remove one"));
            }
            if let (Some(correct), Some(Figure { numeric: None, .. }), Some(_)) =
                (&fresh.erratum.correct, &fresh.correct, &printed.figure.numeric)
            {
                return Err(ClaimError::NotAFigure(correct.value.clone()).at(correct.span).help(figure::FORMS));
            }
            (printed.erratum, printed.correct) = (fresh.erratum, fresh.correct);
        }
        Ok(())
    }
}
