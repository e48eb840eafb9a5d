//! Gives each figure of a claim its verdict. Before a figure is called wrong, its other readings are tried.

use std::cell::OnceCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::column::Column;
use super::figure::{Figure, Form, Numeric, Scale};
use super::index::{Found, Index, Pick};
use super::reading::Reading;
use super::table::{COLUMN, Key, KeyReader, Listed, Printed, Published, Rows, key_readers};
use super::unit::UnitEvidence;
use super::verdict::{self, Verdict};
use super::{Check, Claim, ClaimedRow};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::engine::Answer;
use crate::expr::compile::Meaning;
use crate::scenario::{DecimalMark, Subject};

/// Likely causes of a contradiction that lie in how the figure was copied.
const ABSENT: &str = "No deal has this key, so it is checked as zero. Keys must match exactly: write a third as `1/3`.";
const THOUSANDS: &str = "It agrees if the point marks thousands; to read it so, set `decimal = \",\"`.";

const STRAY: &str = "Nearly all of its column differs where another agrees, so the column may be another quantity. \
                     To judge it all the same, name it with `published_column`.";

const NEARLY_BEST: &str = "With `lookahead` our player is only nearly best, which may account for a difference.";
const OTHER_TOTAL: &str = "The outcomes of a staged deal are not equally likely, so its counts depend on the total that \
                           the source chose. Check a column of probabilities.";

/// A key column, and what a row has in the other key columns.
type Siblings = (usize, Vec<Option<usize>>);

struct Judge<'a> {
    claim: &'a Claim<'a>,
    table: &'a Published,
    readers: &'a [KeyReader],
    keys: &'a [Vec<Key>],
    /// The rows that the table lists, sums apart. Few tables need them.
    listed: &'a OnceCell<FxHashMap<Siblings, Listed<'a>>>,
    index: Index<'a>,
    tolerated: f64,
}

pub fn all(claim: &Claim, answer: &Answer) -> Result<Vec<Check>> {
    let table = &claim.published;
    let meanings = answer.points.iter().filter_map(|point| Some(&point.tallied.as_ref()?.key_meanings[..]));
    let readers = key_readers(claim.spec, &claim.context, meanings);
    let keys = table.read_keys(&readers)?;
    let listed = OnceCell::new();
    let mut judge = Judge {
        claim,
        table,
        readers: &readers,
        keys: &keys,
        listed: &listed,
        index: Index::new(&claim.context, &readers, answer),
        tolerated: verdict::tolerated_errors(table.figures.len()),
    };

    let mut checks = Vec::with_capacity(table.figures.len());
    let mut evidence = UnitEvidence::new(table);
    for printed in &table.figures {
        checks.push(judge.check(printed, &mut evidence).map_err(|error| error.in_source(&printed.source))?);
    }
    if claim.context.is_staged() {
        spare_figures_of_a_game(&mut checks, table, answer);
    }
    if matches!(claim.spec.subject, Subject::Table(_)) {
        let strays = evidence.stray_series();
        for (check, printed) in checks.iter_mut().zip(&table.figures) {
            if strays.contains(&printed.series) && check.accuses() && check.remark.is_none() {
                *check = check.clone().inconclusive(STRAY.to_owned());
            }
        }
        let warnings = evidence.conclude()?;
        checks[0].reading = Some(Arc::new(Reading { text: table.reading.iter().chain(&warnings).join("\n") }));
    }
    Ok(checks)
}

/// Takes back the accusations that rest on our own player, or on our own denominator.
fn spare_figures_of_a_game(checks: &mut [Check], table: &Published, answer: &Answer) {
    let mut accused_less_others = vec![0; table.series.len()];
    for (check, printed) in checks.iter().zip(&table.figures) {
        accused_less_others[printed.series] += if check.accuses() { 1 } else { -1 };
    }
    for (check, printed) in checks.iter_mut().zip(&table.figures) {
        let is_count = matches!(table.series[printed.series].column, Column::Count | Column::Deals);
        if check.accuses() && check.is_sampled && answer.is_nearly_best {
            *check = check.clone().inconclusive(NEARLY_BEST.to_owned());
        } else if check.accuses() && is_count && accused_less_others[printed.series] > 0 {
            *check = check.clone().inconclusive(OTHER_TOTAL.to_owned());
        }
    }
}

impl<'a> Judge<'a> {
    fn keys_of(&self, printed: &Printed) -> Vec<Option<&'a Key>> {
        printed.keys.iter().zip(self.keys).map(|(place, keys)| Some(&keys[(*place)?])).collect()
    }

    fn check(&mut self, printed: &'a Printed, evidence: &mut UnitEvidence<'a>) -> Result<Check> {
        let blank = self.blank(printed);
        let picks = self.picks(printed);
        let column = self.column(printed);
        let found = match self.index.find(&picks, column) {
            Ok(found) => found,
            Err(gap) => return Ok(blank.without_value(&gap)),
        };
        if printed.figure.numeric.is_none() && found.meaning == Meaning::Number && !self.table.is_in_our_form {
            return Ok(blank.inconclusive(format!("`{}` cannot be read as a figure.", printed.text.value)));
        }
        let mut check = blank.judged(printed, &printed.figure, &found, self.tolerated)?;
        if let Subject::Table(file) = &self.claim.spec.subject
            && !self.claim.spec.changes_a_fixed_parameter(self.claim.context.scenario)
        {
            check.row = found.keys.clone().map(|keys| ClaimedRow { table: file.table, keys, column });
        }
        if check.accuses() || check.verdict == Verdict::Near {
            check = self.with_other_scale(check, printed, &found);
        }
        if check.accuses() {
            check = self.with_other_rows(check, printed, &found);
        }
        let plain = check.accuses().then(|| self.index.find(&picks, Column::Value).ok()?.estimate.ok()).flatten();
        evidence.add(printed, &check, found.estimate.as_ref().ok(), plain.as_ref());
        Ok(check)
    }

    /// A check with no verdict yet.
    fn blank(&self, printed: &Printed) -> Check {
        let spec = self.claim.spec;
        let keys = self.keys_of(printed).into_iter().zip(self.readers);
        let mut parts = keys.filter_map(|(key, reader)| Some(format!("{}{}", reader.name, key?.rows))).collect_vec();
        if self.table.series.len() > 1 {
            parts.push(format!("{COLUMN}={}", self.table.series[printed.series].name));
        }
        let name = if parts.is_empty() { spec.name.clone() } else { format!("{}[{}]", spec.name, parts.join(",")) };
        Check { erratum: printed.erratum.clone(), ..Check::blank(self.claim, name, &printed.text.value) }
    }

    /// A figure that says that it is a chance is one, also in a column of counts.
    fn column(&self, printed: &Printed) -> Column {
        let is_chance = printed.figure.numeric.as_ref().is_some_and(|numeric| numeric.scale != Scale::Plain);
        match self.table.series[printed.series].column {
            Column::Count | Column::Deals | Column::OneIn if is_chance => Column::Value,
            column => column,
        }
    }

    fn picks(&self, printed: &Printed) -> Vec<Pick<'a>> {
        let pick = |(at, key): (usize, Option<&'a Key>)| match key {
            None => Pick::Only,
            Some(Key { rows: Rows::Rest, .. }) => Pick::NoneOf(self.listed(printed, at)),
            Some(key) => Pick::Among(&key.rows),
        };
        self.keys_of(printed).into_iter().enumerate().map(pick).collect()
    }

    /// The rows that the table lists in one key column, beside the other keys of `printed`, which is a sum there.
    fn listed(&self, printed: &Printed, key: usize) -> &'a Listed<'a> {
        let siblings = |printed: &Printed, key: usize| {
            let mut others = printed.keys.clone();
            others.remove(key);
            (key, others)
        };
        let listed = self.listed.get_or_init(|| {
            let mut listed: FxHashMap<Siblings, Listed> = FxHashMap::default();
            for figure in &self.table.figures {
                for (at, place) in figure.keys.iter().enumerate() {
                    let Some(place) = *place else { continue };
                    listed.entry(siblings(figure, at)).or_default().add(&self.keys[at][place].rows);
                }
            }
            listed
        });
        &listed[&siblings(printed, key)]
    }

    fn agreeing(&self, printed: &Printed, figure: &Figure, found: &Found) -> Option<Check> {
        let check = self.blank(printed).judged(printed, figure, found, self.tolerated).ok()?;
        check.verdict.agrees().then_some(check)
    }

    /// Some forms are printed with two meanings. The usual one gives the verdict, and the note tells of the other.
    fn with_other_scale(&self, mut check: Check, printed: &Printed, found: &Found) -> Check {
        let Some(numeric) = printed.figure.numeric.as_ref().filter(|_| printed.correct.is_none()) else {
            return check;
        };
        let fits = |scale: Scale| {
            let other = self.agreeing(printed, &printed.figure.read_as(&scale), found);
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
                if to_two_places(&printed.figure).is_some_and(|figure| self.agreeing(printed, &figure, found).is_some())
                {
                    return check.inconclusive("It is read as exact, and agrees only if it is rounded.".to_owned());
                }
                let rounded = as_one_in(&printed.figure).and_then(|figure| self.agreeing(printed, &figure, found));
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
    fn with_other_rows(&mut self, check: Check, printed: &Printed, found: &Found) -> Check {
        let keys = self.keys_of(printed);
        let usual = self.picks(printed);
        let mut readings: Vec<(Vec<Pick>, String)> = Vec::new();
        for (at, key) in keys.iter().enumerate() {
            let Some(key) = key else { continue };
            let mut picks = usual.clone();
            if let Some(wider) = key.wider.as_ref().filter(|_| !self.table.is_in_our_form) {
                picks[at] = Pick::Among(wider);
                readings.push((
                    picks,
                    format!("It is read as {}{wider}, since only one has a row.", self.readers[at].name),
                ));
            } else if key.rows == Rows::All {
                picks[at] = Pick::AnyOf(self.listed(printed, at));
                readings.push((picks, "It is read as the total of the rows that are listed.".to_owned()));
            }
        }
        if printed.is_in_short_row && keys.iter().flatten().any(|key| key.rows == Rows::All) {
            let whole = keys.iter().map(|key| if key.is_some() { Pick::Among(&Rows::All) } else { Pick::Only });
            readings.push((whole.collect(), "It is read as the total of the whole table.".to_owned()));
        }
        for (picks, remark) in readings {
            let other = self.index.find(&picks, self.column(printed)).ok();
            if let Some(other) = other.and_then(|other| self.agreeing(printed, &printed.figure, &other)) {
                return Check { remark: Some(remark), ..other };
            }
        }
        match self.doubt(printed, found) {
            Some(doubt) => check.inconclusive(format!("It differs, but {doubt}.")),
            None => self.with_likely_cause(check, printed, found),
        }
    }

    /// Why the computed value may not be the one that the figure is about.
    fn doubt(&self, printed: &Printed, found: &Found) -> Option<String> {
        for (at, key) in self.keys_of(printed).into_iter().enumerate() {
            let text = printed.keys[at].map_or("", |place| &self.table.key_texts[at][place].value);
            match key {
                Some(_) if !self.table.is_in_our_form && may_be_two_keys(text) => {
                    return Some(format!("`{text}` is read as a fraction, and may be two keys"));
                }
                Some(Key { doubt: Some(doubt), .. }) => return Some(doubt.clone()),
                Some(Key { rows: Rows::Rest, .. }) if self.listed(printed, at).has_unknown => {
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
    (other.numeric.as_ref()?.value() == figure.numeric.as_ref()?.value()).then_some(other)
}
