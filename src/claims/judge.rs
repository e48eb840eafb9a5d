//! Gives one figure its verdict. Before it is called wrong, its other readings are tried.

use std::borrow::Cow;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::chart::options_on_offer;
use super::error::ClaimError;
use super::expected::{Expected, Keys, Sense};
use super::figure::{Figure, Form, Numeric, Scale};
use super::fit::is_within_chance;
use super::index::{Found, Index, Pick};
use super::table::{COLUMN, Key, KeyReader, Printed, Published, ROW_IN_DOUBT, Role, Rows};
use super::verdict::{self, Verdict};
use super::{Check, Claim, ClaimedRow};
use crate::base::error::{Error, Result};
use crate::base::number::Number;
use crate::engine::Answer;
use crate::expr::compile::Meaning;
use crate::scenario::{DecimalMark, Subject};

/// Likely causes of a contradiction that lie in how the figure was copied.
const ABSENT: &str = "No deal has this key, so it is checked as zero. Keys must match exactly: write a third as `1/3`.";
const THOUSANDS: &str = "It agrees if the point marks thousands; to read it so, set `decimal = \",\"`.";

pub struct Judge<'a> {
    pub claim: &'a Claim<'a>,
    pub table: &'a Published,
    pub keys: &'a Keys<'a>,
    pub expected: Expected<'a>,
    /// Reads figures that are words.
    pub words: KeyReader,
    /// Those of a strategy table.
    pub options: FxHashSet<String>,
    names_columns: bool,
    tolerated: f64,
}

impl<'a> Judge<'a> {
    pub fn new(claim: &'a Claim, keys: &'a Keys<'a>, answer: &'a Answer) -> Judge<'a> {
        let table = keys.table;
        let meanings = answer.points.iter().flat_map(|point| &point.rows).map(|row| &row.meaning);
        let judged = table.series.iter().filter(|series| series.role.is_judged());
        Judge {
            claim,
            table,
            keys,
            expected: Expected::new(keys, Index::new(&claim.context, keys.readers, answer)),
            words: match claim.context.question.strategy {
                Some(_) => KeyReader::of_options(claim.spec, meanings),
                None => KeyReader::of_words(claim.spec, meanings),
            },
            options: options_on_offer(answer),
            names_columns: !judged.map(|series| &series.name).all_equal(),
            tolerated: verdict::tolerated_errors(table.figures.len()),
        }
    }

    pub fn check(&mut self, printed: &Printed, sense: Sense) -> Result<Check> {
        let check = self.check_as_placed(printed, sense).map_err(|error| error.in_source(&self.table.source))?;
        Ok(if printed.is_in_doubt && check.accuses() { check.unchecked(ROW_IN_DOUBT.to_owned()) } else { check })
    }

    fn check_as_placed(&mut self, printed: &Printed, sense: Sense) -> Result<Check> {
        if self.claim.context.question.strategy.is_some() {
            return Ok(self.check_option(printed, sense));
        }
        let blank = self.blank(printed);
        let picks = self.keys.picks(printed);
        let found = match self.expected.find(printed, &picks, sense) {
            Ok(found) => found,
            Err(gap) if matches!(gap.cause(), Some(ClaimError::NotAdditive)) => {
                return self.check_each(printed, &picks, sense, &gap);
            }
            Err(gap) => return Ok(blank.without_value(&gap)),
        };
        let figure = match self.figure(printed, &found, sense) {
            Ok(figure) => figure,
            Err(why) => return Ok(blank.inconclusive(why)),
        };
        let mut check = blank.judged(printed, &figure, &found, self.tolerated)?;
        check.row = self.claimed_row(printed, &found, sense);
        if check.accuses() && printed.correct.is_none() && self.is_within_chance(&figure, &found) {
            return Ok(Check { verdict: Verdict::Consistent, passed: true, ..check });
        }
        if check.accuses() || check.verdict == Verdict::Near {
            check = self.with_other_scale(check, printed, &figure, &found);
        }
        if check.accuses() {
            check = self.with_other_rows(check, printed, &figure, &found, sense);
        }
        Ok(check)
    }

    /// The row of the scenario's own table that a figure is about, if there is one.
    pub fn claimed_row(&self, printed: &Printed, found: &Found, sense: Sense) -> Option<ClaimedRow> {
        let Subject::Table(file) = &self.claim.spec.subject else { return None };
        if self.claim.spec.changes_a_fixed_parameter(self.claim.context.scenario) || sense.series.role.is_derived() {
            return None;
        }
        Some(ClaimedRow { table: file.table, keys: found.keys.clone()?, column: sense.column(printed) })
    }

    /// Names one of the rows that a cell stands for.
    pub fn where_it_differs(&self, found: &Found) -> Option<String> {
        let named = self.keys.readers.iter().zip(found.keys.as_ref()?).filter(|(reader, _)| reader.is_needed);
        Some(format!("It differs at {}.", named.map(|(reader, key)| format!("{}={key}", reader.name)).join(",")))
    }

    /// The figure in the unit of the sense, or as our label. The error says why it cannot be read.
    fn figure<'p>(&self, printed: &'p Printed, found: &Found, sense: Sense) -> Result<Cow<'p, Figure>, String> {
        let (own, text) = (&printed.figure, &printed.text.value);
        if found.meaning != Meaning::Number {
            return match self.words.word(text) {
                Ok(label) => Ok(Cow::Owned(Figure { text: label, numeric: None })),
                Err(_) if matches!(self.claim.spec.subject, Subject::Value { .. }) => Ok(Cow::Borrowed(own)),
                Err(help) => Err(format!("`{text}` is none of our values; {help}.")),
            };
        }
        match &own.numeric {
            None if !self.table.is_in_our_form => {
                Err(format!("`{text}` cannot be read as a figure. Mend it, or put a dash in its place."))
            }
            Some(numeric) if printed.is_bare && numeric.scale != sense.series.scale => {
                Ok(Cow::Owned(own.read_as(&sense.series.scale)))
            }
            _ => Ok(Cow::Borrowed(own)),
        }
    }

    fn is_within_chance(&self, figure: &Figure, found: &Found) -> bool {
        let published = figure.value();
        published
            .zip(found.estimate.as_ref().ok())
            .is_some_and(|(published, ours)| is_within_chance(&published, ours, self.tolerated))
    }

    /// A chart has one cell for a range of keys, such as `13–16`, and it must hold for each. A number there may be a
    /// mean over them, and so is never called wrong.
    fn check_each(&mut self, printed: &Printed, picks: &[Pick], sense: Sense, gap: &Error) -> Result<Check> {
        let mut checks = Vec::new();
        for found in self.expected.index.find_each(picks, sense.column(printed))? {
            let check = match self.figure(printed, &found, sense) {
                Ok(figure) => self.blank(printed).judged(printed, &figure, &found, self.tolerated)?,
                Err(why) => return Ok(self.blank(printed).inconclusive(why)),
            };
            if check.accuses() && found.meaning == Meaning::Number {
                return Ok(self.blank(printed).without_value(gap));
            }
            let remark = self.where_it_differs(&found).filter(|_| check.accuses());
            checks.push(Check { remark: remark.or(check.remark.clone()), ..check });
        }
        Ok(Check::worst(checks).unwrap_or_else(|| self.blank(printed).without_value(gap)))
    }

    /// A check with no verdict yet.
    pub fn blank(&self, printed: &Printed) -> Check {
        let mut parts = Vec::new();
        for (at, key) in self.keys.of(printed).into_iter().enumerate() {
            let name = &self.keys.readers[at].name;
            parts.extend(key.map(|key| match key.is_split {
                true => format!("{name}={}", self.key_text(printed, at)),
                false => format!("{name}{}", key.rows),
            }));
        }
        let column = &self.table.series[printed.series].name;
        if self.names_columns && !column.is_empty() {
            parts.push(format!("{COLUMN}={column}"));
        }
        let own_name = &self.claim.spec.name;
        let name = if parts.is_empty() { own_name.clone() } else { format!("{own_name}[{}]", parts.join(",")) };
        Check { erratum: printed.erratum.clone(), ..self.claim.blank_check(name, &printed.text.value) }
    }

    fn key_text(&self, printed: &Printed, key: usize) -> &str {
        printed.keys[key].map_or("", |place| &self.table.key_texts[key][place].value)
    }

    fn agreeing(&self, printed: &Printed, figure: &Figure, found: &Found) -> Option<Check> {
        let check = self.blank(printed).judged(printed, figure, found, self.tolerated).ok()?;
        check.verdict.agrees().then_some(check)
    }

    /// Some forms are printed with two meanings. The usual one gives the verdict, and the note tells of the other.
    fn with_other_scale(&self, mut check: Check, printed: &Printed, figure: &Figure, found: &Found) -> Check {
        let Some(numeric) = figure.numeric.as_ref().filter(|_| printed.correct.is_none()) else {
            return check;
        };
        let fits = |scale: Scale| {
            let other = self.agreeing(printed, &figure.read_as(&scale), found);
            other.is_some_and(|other| other.verdict != Verdict::Near)
        };
        let is_wrong = check.accuses();
        match &numeric.scale {
            Scale::OneTo if fits(Scale::OneIn) => {
                let remark =
                    "It is read as odds, and agrees only as \"one in N\"; to read it so, set `unit` to `one_in`.";
                check.remark = Some(remark.to_owned());
                if is_wrong {
                    check = check.inconclusive(remark.to_owned());
                }
            }
            Scale::OneTo if is_wrong && fits(Scale::OddsFor(Number::ONE)) => {
                let remark = "It is read as one chance for and N against, and agrees only the other way round.";
                check = check.inconclusive(remark.to_owned());
            }
            Scale::OddsAgainst(other) if is_wrong && !printed.is_bare && fits(Scale::OddsFor(other.clone())) => {
                check = check.inconclusive("It is read as odds against, and agrees only as odds in favour.".to_owned());
            }
            Scale::OddsAgainst(_) if is_wrong && fits(Scale::OneIn) => {
                check.remark = Some("This is the N of \"one in N\". The odds against are N − 1 to 1.".to_owned());
            }
            Scale::Plain if is_wrong && !self.table.is_in_our_form => {
                if to_two_places(figure).is_some_and(|other| self.agreeing(printed, &other, found).is_some()) {
                    return check.inconclusive("It is read as exact, and agrees only if it is rounded.".to_owned());
                }
                let rounded = as_one_in(figure).and_then(|other| self.agreeing(printed, &other, found));
                if let Some(rounded) = rounded {
                    let remark = Some("It is read as \"one in N\", with N rounded.".to_owned());
                    check = Check { remark, row: check.row, ..rounded };
                }
            }
            _ => {}
        }
        check
    }

    /// A key may stand for other rows than it seems to.
    fn with_other_rows(
        &mut self,
        check: Check,
        printed: &Printed,
        figure: &Figure,
        found: &Found,
        sense: Sense,
    ) -> Check {
        let all = self.keys;
        let keys = all.of(printed);
        let usual = all.picks(printed);
        let mut readings: Vec<(Vec<Pick>, String)> = Vec::new();
        for (at, key) in keys.iter().enumerate() {
            let Some(key) = key else { continue };
            let mut picks = usual.clone();
            if let Some(wider) = key.wider.as_ref().filter(|_| !self.table.is_in_our_form) {
                picks[at] = Pick::Among(wider);
                readings
                    .push((picks, format!("It is read as {}{wider}, since only one has a row.", all.readers[at].name)));
            } else if key.rows == Rows::All {
                picks[at] = Pick::AnyOf(all.listed(printed, at));
                readings.push((picks, "It is read as the total of the rows that are listed.".to_owned()));
            }
        }
        if printed.is_in_short_row && keys.iter().flatten().any(|key| key.rows == Rows::All) {
            let whole = keys.iter().map(|key| if key.is_some() { Pick::Among(&Rows::All) } else { Pick::Only });
            readings.push((whole.collect(), "It is read as the total of the whole table.".to_owned()));
        }
        for (picks, remark) in readings {
            let other = self.expected.find(printed, &picks, sense).ok();
            if let Some(other) = other.and_then(|other| self.agreeing(printed, figure, &other)) {
                return Check { remark: Some(remark), ..other };
            }
        }
        match self.doubt(printed, found, sense) {
            Some(doubt) => check.inconclusive(format!("It differs, but {doubt}.")),
            None => self.with_likely_cause(check, printed, found),
        }
    }

    /// Why the computed value may not be the one that the figure is about.
    pub fn doubt(&self, printed: &Printed, found: &Found, sense: Sense) -> Option<String> {
        if sense.series.role == Role::Return && self.keys.is_total(printed) {
            let keys = self.table.figures.iter().flat_map(|row| self.keys.of(row)).flatten();
            return keys.filter_map(|key| key.doubt.clone()).next();
        }
        for (at, key) in self.keys.of(printed).into_iter().enumerate() {
            let text = self.key_text(printed, at);
            match key {
                Some(_) if !self.table.is_in_our_form && may_be_two_keys(text) => {
                    return Some(format!("`{text}` is read as a fraction, and may be two keys"));
                }
                Some(Key { doubt: Some(doubt), .. }) => return Some(doubt.clone()),
                Some(Key { rows: Rows::Rest, .. }) if self.keys.listed(printed, at).has_unknown => {
                    return Some("what is left over is not known while another key matches nothing".to_owned());
                }
                _ => {}
            }
        }
        found.is_loose_sum.then(|| "it is summed over a sweep or over values, which may not be all".to_owned())
    }

    fn with_likely_cause(&self, mut check: Check, printed: &Printed, found: &Found) -> Check {
        let agrees_as_thousands = || {
            let text = &printed.text.value;
            let may_have_thousands = text.contains('.') && !text.starts_with("0.");
            let figure = Figure::parse(text, Some(DecimalMark::Comma)).ok().filter(|_| may_have_thousands);
            self.claim.spec.decimal.is_none()
                && figure.is_some_and(|figure| self.agreeing(printed, &figure, found).is_some())
        };
        if check.is_absent && found.keys.is_some() {
            check.remark = Some(ABSENT.to_owned());
        } else if check.remark.is_none() && agrees_as_thousands() {
            check.remark = Some(THOUSANDS.to_owned());
        }
        check
    }
}

/// Whether a key is like `2/3`, which may be printed for "2 or 3".
fn may_be_two_keys(text: &str) -> bool {
    let Some((first, second)) = text.split_once('/') else { return false };
    let number = |text: &str| text.trim().parse::<u8>().ok().map(u16::from);
    number(first).is_some_and(|first| number(second) == Some(first + 1))
}

/// `0` as `0.00`, which a spreadsheet shows so.
fn to_two_places(figure: &Figure) -> Option<Figure> {
    let mut other = figure.clone();
    let numeric = other.numeric.as_mut().filter(|numeric| numeric.printed.unit == Number::ONE)?;
    numeric.printed.unit = Number::power_of_ten(-2);
    Some(other)
}

/// `1/509` as `1 in 509`, which is what most tables mean by it.
fn as_one_in(figure: &Figure) -> Option<Figure> {
    let Numeric { form: Form::Exact, tolerance, .. } = figure.numeric.as_ref()? else { return None };
    let text = figure.text.strip_prefix('1')?.trim_start().strip_prefix('/')?;
    let mut other = Figure::parse_with_thousands(&format!("1 in {text}"))?;
    other.numeric.as_mut()?.tolerance.clone_from(tolerance);
    // The two readings differ in their rounding alone.
    (other.value() == figure.value()).then_some(other)
}
