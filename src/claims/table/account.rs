//! The last stage: every cell becomes a key or a figure, is known to be neither, is waived, or is left unread.

use std::sync::Arc;

use itertools::Itertools;

use super::cells::{Style, figure_among_words, has_number, may_hold_figure, split_brackets};
use super::columns::{Columns, Place};
use super::figures::{FigureReader, Printed, Remarks};
use super::grid::Grid;
use super::keys::{Key, KeyKind, KeyReader, read_keys};
use super::layout::Line;
use super::mark;
use super::role::Role;
use super::row_keys::RowKeys;
use super::series::Series;
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::source::{Located, Source, Span};
use crate::claims::error::ClaimError;
use crate::claims::figure::{FORMS, Figure, Scale};
use crate::scenario::{ClaimSpec, Context, DecimalMark};

pub const ROW_IN_DOUBT: &str =
    "It is not clear which column each cell of its row is in. Put a dash in each cell that is empty.";
const LINE_LIKE_A_ROW: &str = "This line could be a row, and was not read as one. If it is, write it as the other rows \
                               are written. If it is not, start it with `# `.";
const FIGURE_IN_KEY: &str = "This figure stands in a key. Give it a column of its own, or remove it.";

/// A published table whose figures have been read.
#[derive(Default)]
pub struct Published {
    pub figures: Vec<Printed>,
    /// The numbers that cannot be judged.
    pub unread: Vec<Unread>,
    /// How many figures the user has waived. A line that is a comment counts as one.
    pub waived: usize,
    pub waived_lines: Vec<usize>,
    /// In words, how many of the waived figures are for values of a parameter that were not chosen.
    pub unchosen: Vec<String>,
    /// For each of our key columns, the different texts that the table has for it.
    pub key_texts: Vec<Vec<Located<String>>>,
    /// The key of `by` along which a cumulative figure is summed.
    pub summed_key: Option<usize>,
    pub series: Vec<Series>,
    /// The mark that the claim gives, or else that the figures show.
    pub decimal: Option<DecimalMark>,
    /// Whether it is a list or a grid under our own column names, which is taken at its word.
    pub is_in_our_form: bool,
    pub grid: Grid,
    /// Where each key was found, in words.
    pub key_places: Vec<String>,
    /// The numbers of the lines that were skipped as text.
    pub skipped_lines: Vec<usize>,
    pub source: Arc<Source>,
}

/// A number that cannot be judged.
pub struct Unread {
    pub text: String,
    pub line: usize,
    /// The series that it is in, if it is in one.
    pub series: Option<usize>,
    /// What to do about it. `None` if `roles` is the way.
    pub advice: Option<&'static str>,
}

impl Published {
    /// The figure of a claim about one value, as a table of one cell.
    pub fn of_one(text: &Located<String>, spec: &ClaimSpec, context: &Context) -> Result<Published> {
        let source = &context.scenario.source;
        let series = Series::of_one(spec.decimal);
        let printed = FigureReader::new(spec, &series, source)?.printed(text.clone(), spec.erratum.clone(), source)?;
        // The parameters, and the name of the value.
        let keys = context.sweep.axes().count() + 1;
        Ok(Published {
            figures: vec![Printed { keys: vec![None; keys], ..printed }],
            key_texts: vec![Vec::new(); keys],
            series: vec![series],
            decimal: spec.decimal,
            is_in_our_form: true,
            source: Arc::clone(source),
            ..Published::default()
        })
    }

    /// What each of `key_texts` means.
    pub fn read_keys(&self, readers: &[KeyReader]) -> Result<Vec<Vec<Key>>> {
        read_keys(readers, &self.key_texts, self.decimal).map_err(|error| error.in_source(&self.source))
    }
}

pub(super) fn read(columns: &Columns, mut series: Vec<Series>, grid: Grid) -> Result<Published> {
    let Columns { layout, request, .. } = *columns;
    if let Some(refusal) = &columns.refusal {
        return Err(refusal.clone());
    }
    let decimal = request.spec.decimal.or_else(|| mark::settle(columns, &mut series));
    let mut account = Account {
        columns,
        series: &series,
        line_starts: layout.source.text.match_indices('\n').map(|(at, _)| at + 1).collect(),
        keys: RowKeys::new(columns),
        figures: Vec::new(),
        unread: Vec::new(),
        waived: 0,
    };
    account.read_rows()?;
    for line in &layout.unread {
        account.leave_unread(line, None, Some(LINE_LIKE_A_ROW));
    }
    let skipped_lines = layout.skipped.iter().map(|&span| account.line_of(span)).sorted().collect();
    let waived_lines = layout.waived.iter().map(|&span| account.line_of(span)).collect();

    let Account { figures, unread, waived, keys, .. } = account;
    if figures.is_empty() {
        let mut cells = layout.lines.iter().flat_map(|line| line.cells.iter().zip(&line.styles).skip(1));
        return Err(match cells.find(|(cell, style)| **style == Style::Text && may_hold_figure(&cell.value)) {
            Some((cell, _)) => ClaimError::NotAFigure(cell.value.clone()).at(cell.span).help(FORMS),
            None => ClaimError::NoFigures
                .at(layout.header[0].text.span)
                .help("give a column its role with `roles` or `--roles`"),
        });
    }
    Ok(Published {
        unchosen: Vec::new(),
        figures,
        unread,
        waived: waived + layout.waived.len(),
        waived_lines,
        key_texts: keys.texts,
        summed_key: summed_key(columns),
        series,
        decimal,
        is_in_our_form: columns.is_in_our_form,
        grid,
        key_places: key_places(columns),
        skipped_lines,
        source: Arc::clone(&layout.source),
    })
}

/// Of the keys of `by`, the one across a grid, or else the one whose column is furthest to the right.
fn summed_key(columns: &Columns) -> Option<usize> {
    let rank = |key: usize| match columns.places[key] {
        Place::Across => Some(usize::MAX),
        Place::Down(column) => Some(column),
        Place::InRoles | Place::Nowhere => None,
    };
    columns.request.keys.iter().positions(|key| key.kind == KeyKind::By).max_by_key(|&key| rank(key))
}

fn key_places(columns: &Columns) -> Vec<String> {
    let describe = |(key, place): (&KeyReader, &Place)| match place {
        Place::Down(column) => Some(format!("`{}` as the key `{}`", columns.layout.name(*column), key.name)),
        Place::Across => Some(format!("the headers as the key `{}`", key.name)),
        Place::InRoles | Place::Nowhere => None,
    };
    columns.request.keys.iter().zip(&columns.places).filter_map(describe).collect()
}

struct Account<'a> {
    columns: &'a Columns<'a>,
    series: &'a [Series],
    /// Of all lines but the first.
    line_starts: Vec<usize>,
    keys: RowKeys<'a>,
    figures: Vec<Printed>,
    unread: Vec<Unread>,
    waived: usize,
}

impl Account<'_> {
    fn read_rows(&mut self) -> Result<()> {
        let Account { columns, series, .. } = *self;
        let Columns { layout, request, .. } = *columns;
        let new_reader = |own| FigureReader::new(request.spec, own, &request.context.scenario.source);
        let readers: Vec<FigureReader> = series.iter().map(new_reader).try_collect()?;
        let mut series_of = vec![None; layout.header.len()];
        for (at, own) in series.iter().enumerate() {
            own.members.iter().for_each(|&column| series_of[column] = Some(at));
        }
        let judged = series.iter().filter(|own| own.role.is_judged()).flat_map(|own| own.members.clone()).collect_vec();
        let remarks = Remarks::find(layout, request);

        for line in &layout.lines {
            let erratum = remarks.read(line, &layout.source)?;
            self.keys.read(line)?;
            if !columns.is_in_our_form {
                self.keys.check_is_new(line, judged.iter().copied())?;
            }
            // `House edge` is no row, and its figure is no pay, wherever it has come to stand.
            let is_stray = judged.iter().all(|&column| line.styles[column] == Style::Blank)
                && !line
                    .cells
                    .iter()
                    .enumerate()
                    .any(|(column, cell)| columns.is_key(column) && request.names_rows(&cell.value));
            for (column, cell) in line.cells.iter().enumerate() {
                let Some(at) = series_of[column] else {
                    self.look_into_key(cell);
                    continue;
                };
                let is_figure = line.styles[column].is_figure();
                match series[at].role {
                    role if !role.is_judged() && is_figure && line.is_in_doubt => {
                        self.leave_unread(cell, Some(at), Some(ROW_IN_DOUBT));
                    }
                    Role::Pays | Role::Other(_) if is_figure && is_stray => {
                        self.leave_unread(cell, None, Some(LINE_LIKE_A_ROW))
                    }
                    Role::Pays | Role::Other(_) => {}
                    Role::Skip => self.waived += usize::from(is_figure),
                    Role::Unknown if has_number(&cell.value) => self.leave_unread(cell, Some(at), None),
                    Role::Unknown => {}
                    _ if layout.is_our_list && cell.value.is_empty() => {
                        return Err(ClaimError::NoFigure.at(cell.span).help("fill it in, or remove the row"));
                    }
                    _ if line.styles[column] == Style::Blank && !layout.is_our_list => {}
                    _ => {
                        let printed = readers[at].printed(cell.clone(), erratum.clone(), &layout.source)?;
                        self.add_figure(printed, line, column, at);
                    }
                }
            }
        }
        Ok(())
    }

    /// A remark with one figure has become a column. `Flush (5108 of 2,598,960)` has figures that no column has.
    fn look_into_key(&mut self, cell: &Located<String>) {
        let Columns { layout, request, .. } = *self.columns;
        let Some((head, remark)) = split_brackets(&cell.value) else { return };
        let has_column = !layout.is_our_list && figure_among_words(remark).is_some() && request.is_key(head);
        if may_hold_figure(remark) && !has_column && !request.is_label(&cell.value) && !request.is_label(remark) {
            self.leave_unread(&Located::new(remark.to_owned(), cell.span), None, Some(FIGURE_IN_KEY));
        }
    }

    fn add_figure(&mut self, printed: Printed, line: &Line, column: usize, series: usize) {
        let Columns { layout, places, across, values, .. } = self.columns;
        for (key, place) in places.iter().enumerate() {
            let text = match place {
                Place::Across => across[column].as_ref().map_or(&layout.header[column].text, |key| &key.text),
                Place::InRoles => values[column].as_ref().unwrap_or(&layout.header[column].text),
                Place::Down(_) | Place::Nowhere => continue,
            };
            self.keys.set(key, text);
        }
        self.figures.push(Printed {
            keys: self.keys.current.clone(),
            series,
            is_in_short_row: line.was_short,
            is_in_doubt: line.is_in_doubt,
            pays: if self.series[series].role == Role::Return { self.pays(line, column, &printed) } else { None },
            ..printed
        });
    }

    /// From the nearest column of pays, the one to the left first. A table with none is one by what is paid.
    fn pays(&self, line: &Line, column: usize, printed: &Printed) -> Option<Number> {
        let columns = self.series.iter().filter(|own| own.role == Role::Pays);
        let columns = columns.flat_map(|own| own.members.iter().map(|&member| (member, own.decimal)));
        let nearest = columns.min_by_key(|&(member, _)| (member > column, member.abs_diff(column)));
        let key_column = || (0..line.cells.len()).rfind(|&column| self.columns.is_key(column));
        let (column, decimal) = nearest.or_else(|| Some((key_column()?, None)))?;

        let text = line.cells[column].value.replace(['$', '€', '£', '₽'], "").to_lowercase();
        let text = text.trim_end_matches(['x', '×']).trim_end_matches(" for 1");
        match text {
            "loss" | "lose" | "loses" | "проигрыш" | "verlust" => return Some((-1).into()),
            "even" | "evens" | "even money" => return Some(Number::ONE),
            "push" | "tie" => return Some(Number::ZERO),
            // An empty cell may be a loss too.
            _ if line.styles[column] == Style::Blank => {
                return printed.figure.value().filter(Number::is_zero);
            }
            _ => {}
        }
        // A casino prints `3-1` for 3 to 1.
        let odds = text
            .split_once(['-', '–'])
            .filter(|(pays, _)| !pays.is_empty())
            .map(|(pays, stake)| format!("{pays}:{stake}"));
        let text = odds.as_deref().unwrap_or(text);
        let numeric = Figure::parse(text, decimal).ok().or_else(|| Figure::parse_with_thousands(text))?.numeric?;
        match &numeric.scale {
            Scale::OddsAgainst(stake) => numeric.printed.value.over(stake),
            Scale::OneTo => Number::ONE.over(&numeric.printed.value),
            _ => numeric.value(),
        }
    }

    fn line_of(&self, span: Span) -> usize {
        1 + self.line_starts.partition_point(|&start| start <= span.start)
    }

    fn leave_unread(&mut self, text: &Located<String>, series: Option<usize>, advice: Option<&'static str>) {
        self.unread.push(Unread { text: text.value.clone(), line: self.line_of(text.span), series, advice });
    }
}
