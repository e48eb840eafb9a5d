//! The fourth stage of reading a table: finds the role of each column that is not a key. That depends on the claim's
//! `roles`, the headers and how the cells are written, and never on our computed values.

use itertools::Itertools;

use super::cells::{Style, bare_number, has_number, may_hold_figure};
use super::columns::Columns;
use super::heading::{Heading, Kind, bound_sign, is_ordinal, whole_of_share};
use super::layout::Layout;
use super::request::{PUBLISHED, Request};
use super::role::{Given, Role};
use crate::base::error::{BadInput, Result};
use crate::base::number::Number;
use crate::base::sheet::folded;
use crate::claims::column::Column;
use crate::claims::error::ClaimError;
use crate::claims::figure::Scale;
use crate::scenario::DecimalMark;

/// A column of a list, or the columns of a grid that differ only in their key.
#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub role: Role,
    pub basis: Basis,
    /// The column of our own result that its numbers are compared with, where they have no unit of their own.
    pub column: Column,
    /// The unit of those numbers.
    pub scale: Scale,
    pub decimal: Option<DecimalMark>,
    /// Its columns in the published table.
    pub members: Vec<usize>,
}

/// What a role rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The claim's `roles` state it.
    Roles,
    /// The header names the role and nothing else, or the table has no other figures.
    Header,
    /// The role is guessed, so the series is judged only if most of its figures agree with ours.
    Guess,
}

/// Columns that become one series.
struct Candidate {
    name: String,
    heading: Heading,
    given: Option<Given>,
    members: Vec<usize>,
    /// How each of its cells is written, in the order of the rows. Blank cells are left out.
    styles: Vec<Style>,
}

/// Groups the columns that are not keys into series, and gives each its role.
pub fn choose(columns: &Columns) -> Result<Vec<Series>> {
    let Columns { layout, request, .. } = *columns;
    let candidates = columns.candidates();
    let mut roles = candidates.iter().map(|candidate| columns.role(candidate)).collect_vec();

    let asked = if layout.is_our_list { Some(PUBLISHED) } else { request.published_column() };
    if let Some(asked) = asked {
        let column = layout.column(asked, &[]);
        let is_asked =
            |own: &Candidate| folded(&own.name) == folded(asked) || column.is_some_and(|at| own.has(at, layout));
        if !candidates.iter().any(is_asked) {
            let Some(column) = column else { return Err(layout.no_such_header(asked)) };
            let help =
                "give each column its role with `roles` or `--roles`, and `skip` those that are not to be checked";
            return Err(ClaimError::NoColumnOfItsOwn(asked.to_owned()).at(layout.header[column].text.span).help(help));
        }
        for (candidate, role) in candidates.iter().zip(&mut roles) {
            *role = match *role {
                role if is_asked(candidate) && role.is_judged() => role,
                _ if is_asked(candidate) => Role::Probability,
                _ if layout.is_our_list => Role::Other(""),
                role @ (Role::Pays | Role::Other(_)) => role,
                _ => Role::Skip,
            };
        }
    }
    // A table of values may call its figures anything. So if only one column has figures, it is checked.
    if !request.is_of_frequencies()
        && request.file.roles.is_empty()
        && let Ok(only) = candidates.iter().positions(|own| own.is_of_figures(request)).exactly_one()
    {
        roles[only] = Role::Probability;
    }

    let is_alone = roles.iter().filter(|role| role.is_judged()).count() == 1;
    candidates.iter().zip(roles).map(|(candidate, role)| columns.series(candidate, role, is_alone)).collect()
}

impl Columns<'_> {
    fn candidates(&self) -> Vec<Candidate> {
        let layout = self.layout;
        let mut candidates: Vec<Candidate> = Vec::new();
        for column in (0..layout.header.len()).filter(|&column| !self.is_key(column)) {
            let header = &layout.header[column];
            let styles = layout.lines.iter().map(|line| line.styles[column]).filter(|&style| style != Style::Blank);
            let words = self.across[column].as_ref().map_or_else(|| header.whole(), |key| self.grid_name(&key.rest));
            let mut heading = Heading::read(&words);
            let mut name = if self.across[column].is_some() { words } else { layout.name(column) };
            if header.is_in_brackets {
                // The header's unit is that of the first figure in the cell.
                heading.unit = None;
                name = format!("{} (in brackets)", name.trim_end_matches(" (in brackets)")).trim().to_owned();
            }
            let given = self.given[column].clone();
            let is_same = |own: &&mut Candidate| {
                let are_of_grid = self.across[column].is_some() && self.across[own.members[0]].is_some();
                are_of_grid && own.name == name && own.given == given
            };
            match candidates.iter_mut().find(is_same) {
                Some(candidate) => {
                    candidate.members.push(column);
                    candidate.styles.extend(styles);
                }
                None => {
                    candidates.push(Candidate { name, heading, given, members: vec![column], styles: styles.collect() })
                }
            }
        }
        candidates
    }

    /// The words that say what a grid's figures are: those above its keys, or else a unit in its corner.
    fn grid_name(&self, rest: &str) -> String {
        let names_figures = |heading: Heading| heading.is_plain || heading.kind.is_some_and(|kind| kind != Kind::Count);
        let corner = &self.layout.header[0].text.value;
        match rest.trim() {
            rest if names_figures(Heading::read(rest)) => rest.to_owned(),
            _ if Heading::read(corner).kind == Some(Kind::Percent) => match whole_of_share(corner) {
                whole if whole == 100.into() => "%".to_owned(),
                whole => format!("per {whole}"),
            },
            _ => String::new(),
        }
    }

    fn cells<'a>(&'a self, candidate: &'a Candidate) -> impl Iterator<Item = &'a str> {
        let places = self.layout.lines.iter().cartesian_product(&candidate.members);
        places.map(|(line, &column)| line.cells[column].value.as_str())
    }

    /// `Probability` stands for a row's own figure in any unit, which `series` settles.
    fn role(&self, candidate: &Candidate) -> Role {
        match &candidate.given {
            Some(Given::Role(role)) => return *role,
            Some(_) => return Role::Probability,
            None => {}
        }
        let (heading, request) = (candidate.heading, self.request);
        let is_of_figures = candidate.is_of_figures(request);
        let is_of_grid = self.across[candidate.members[0]].is_some();
        let lacks_grid_key = self.across.iter().any(Option::is_some) && !is_of_grid;
        // A header such as `Source A` or `Calculation` may stand over real figures, so the cells decide. A cell with a
        // formula is not a plain figure.
        let is_plain_figure = |cell: &&str| {
            !matches!(Style::of(cell), Style::Blank | Style::Text | Style::Fraction)
                && !cell.contains('=')
                && may_hold_figure(cell)
        };
        let has_plain_figures = || 2 * self.cells(candidate).filter(is_plain_figure).count() >= candidate.styles.len();
        let is_distinct = heading.kind == Some(Kind::Distinct) && heading.is_plain;
        let trusts_header = |_: &&str| !is_of_figures || is_distinct || heading.is_plain && !has_plain_figures();
        if let Some(content) = heading.kind.and_then(Kind::other_content).filter(trusts_header) {
            return Role::Other(content);
        }
        match heading.kind {
            Some(Kind::Pays) if matches!(heading.unit, None | Some(Kind::Odds)) => Role::Pays,
            _ if self.numbers_the_rows(candidate) => Role::Other("the numbers of the rows"),
            _ if !is_of_figures
                && !self.cells(candidate).any(|cell| Style::of(cell).is_figure() || may_hold_figure(cell)) =>
            {
                Role::Other("")
            }
            _ if !is_of_figures || lacks_grid_key => Role::Unknown,
            _ if !request.is_of_frequencies() => Role::Probability,
            Some(Kind::Cumulative) => match bound_sign(&candidate.name) {
                Some('≥') => Role::AtLeast,
                Some('≤') => Role::AtMost,
                Some('>') => Role::MoreThan,
                Some(_) => Role::LessThan,
                None => Role::Cumulative,
            },
            Some(Kind::Return) => Role::Return,
            Some(Kind::Unrelated) => Role::Unknown,
            _ => Role::Probability,
        }
    }

    /// Whether it is a column such as `Rank` before the keys, or counts up by ones.
    fn numbers_the_rows(&self, candidate: &Candidate) -> bool {
        let column = candidate.members[0];
        let header = self.layout.header[column].whole();
        if candidate.members.len() > 1 || candidate.heading.kind.is_some() {
            return false;
        }
        let filled = self.cells(candidate).filter(|cell| has_number(cell));
        let numbers: Option<Vec<u32>> = filled.map(|cell| cell.trim_end_matches('.').parse().ok()).collect();
        let Some(numbers) = numbers else { return false };
        let is_before_keys = (0..column).all(|earlier| !self.is_key(earlier));
        let counts_up = numbers
            .first()
            .is_some_and(|&first| first <= 1 && numbers.iter().copied().eq((first..).take(numbers.len())));
        let are_small = numbers.iter().all(|&number| number as usize <= self.layout.lines.len().max(MOST_RANKS));
        is_before_keys && counts_up || is_ordinal(&header) && are_small && (is_before_keys || counts_up)
    }

    fn series(&self, candidate: &Candidate, role: Role, is_alone: bool) -> Result<Series> {
        let request = self.request;
        let is_sure = candidate.heading.is_plain && self.header_can_be_ours(candidate);
        let mut series = Series {
            name: candidate.name.clone(),
            role,
            basis: match candidate.given {
                Some(_) => Basis::Roles,
                None if role.is_derived() && self.request.published_column().is_none() => Basis::Guess,
                None if is_alone || is_sure || self.across[candidate.members[0]].is_some() => Basis::Header,
                None => Basis::Guess,
            },
            column: Column::Value,
            scale: Scale::Plain,
            decimal: request.spec.decimal,
            members: candidate.members.clone(),
        };
        if !role.is_judged() {
            return Ok(series);
        }
        if matches!(candidate.given, Some(Given::Role(_))) && !role.is_derived() {
            return Ok(series.read_as(role, request.is_of_frequencies()));
        }

        // The claim's `column` and `unit` apply if this is the only judged series, or if its header and cells do not
        // say.
        let printed_scale = self.printed_scale(candidate);
        let may_count = request.is_of_frequencies() && role != Role::Return && printed_scale.is_none();
        let has_counts = may_count && self.has_counts(candidate);
        let says_count = has_counts && candidate.heading.unit.is_some();
        let given_scale = request.file.unit.filter(|_| is_alone || printed_scale.is_none() && !says_count);
        let given_column = Column::named(request.file, request.context)?;
        let given_column = given_column.filter(|_| is_alone || candidate.heading.kind.is_none());
        series.column = match given_column.or_else(|| Column::headed(&candidate.name, request.context)) {
            // In another's table, a count means a number of all deals, and not the hits of our sample.
            Some(Column::Count) if !self.is_in_our_form => Column::Deals,
            Some(column) => column,
            None if given_scale.is_none() && (says_count || has_counts && !self.is_in_our_form) => Column::Deals,
            None => Column::Value,
        };
        if series.column == Column::Value {
            let is_unsaid = may_count && candidate.heading.unit.is_none() && !self.is_in_our_form;
            let likely_scale = || (is_unsaid && self.has_bare_percentages(candidate)).then(Scale::percent);
            series.scale = given_scale.map(Scale::from).or(printed_scale).or_else(likely_scale).unwrap_or(Scale::Plain);
        }
        if !role.is_derived() {
            series.role = own_role(&series, candidate.style());
        }
        Ok(series)
    }

    /// Whether the header plainly names the kind of figure that we compute. `Combinations` does so for a frequency
    /// table, but not for a table of values.
    fn header_can_be_ours(&self, candidate: &Candidate) -> bool {
        let is_in_brackets = self.layout.header[candidate.members[0]].is_in_brackets;
        let is_chance = !matches!(candidate.heading.kind, Some(Kind::Count | Kind::Frequency));
        let names_unit = candidate.heading.kind == candidate.heading.unit;
        match is_in_brackets {
            true => candidate.style().is_chance(),
            false => names_unit && (self.request.is_of_frequencies() || is_chance),
        }
    }

    /// The unit that the table itself gives the series, in its header or its first row.
    fn printed_scale(&self, candidate: &Candidate) -> Option<Scale> {
        // Books often print the sign in the first row only, and perhaps in the total.
        let has_sign_at_top = match &candidate.styles[..] {
            [Style::Percent, middle @ .., _] => !middle.is_empty() && !middle.contains(&Style::Percent),
            _ => false,
        };
        match candidate.heading.unit {
            Some(Kind::Percent) => Some(Scale::Per(whole_of_share(&candidate.name))),
            Some(Kind::OneIn) => Some(Scale::OneIn),
            Some(Kind::Odds) => Some(Scale::odds()),
            _ => (has_sign_at_top && !self.is_in_our_form).then(Scale::percent),
        }
    }

    /// Whether its cells are counts. Data frames and spreadsheets write those as `624.0`, but a column of only `0.0`
    /// and `1.0` may hold probabilities.
    fn has_counts(&self, candidate: &Candidate) -> bool {
        let numbers = || self.cells(candidate).filter_map(bare_number);
        let has_zero_decimals = || numbers().all(|own| own.is_whole()) && numbers().any(|own| own > Number::ONE);
        match (candidate.heading.unit, candidate.style()) {
            (None | Some(Kind::Count | Kind::Frequency), Style::Whole) => true,
            // A last row may hold an average.
            (Some(Kind::Count), Style::Decimal) if numbers().filter(|own| !own.is_whole()).count() == 1 => {
                numbers().filter(|own| own.is_whole() && *own > Number::ONE).count() > 1
            }
            (Some(Kind::Count | Kind::Frequency), Style::Decimal) => has_zero_decimals(),
            _ => false,
        }
    }

    /// Whether it has decimals with no `%`, of which at least half are above 1 and so cannot be probabilities.
    fn has_bare_percentages(&self, candidate: &Candidate) -> bool {
        let above_one = || self.cells(candidate).filter_map(bare_number).filter(|number| *number > Number::ONE).count();
        candidate.style() == Style::Decimal && 2 * above_one() >= candidate.styles.len()
    }
}

/// Starting hands in hold'em are ranked from 1 to 169. A larger number under `#` is more likely a count.
const MOST_RANKS: usize = 169;

/// The role that says how most figures of a series are written.
fn own_role(series: &Series, style: Style) -> Role {
    match (style, &series.scale, series.column) {
        (Style::Percent, ..) => Role::Percent,
        (Style::OneIn, ..) | (_, Scale::OneIn, _) | (_, _, Column::OneIn) => Role::OneIn,
        (Style::Odds, ..) | (_, Scale::OddsAgainst(_), _) => Role::Odds,
        (_, Scale::Per(_), _) => Role::Percent,
        (_, _, Column::Value) => Role::Probability,
        _ => Role::Count,
    }
}

impl Candidate {
    /// Whether it is this column, or the figures in brackets beside it.
    fn has(&self, column: usize, layout: &Layout) -> bool {
        let first = self.members[0];
        self.members == [column] || first == column + 1 && layout.header[first].is_in_brackets
    }

    /// Whether at least half of its filled cells are numbers. If our values are words, any filled cell counts.
    fn is_of_figures(&self, request: &Request) -> bool {
        let figures = self.styles.iter().filter(|style| style.is_figure()).count();
        !self.styles.is_empty() && (2 * figures >= self.styles.len() || !request.preview.values_are_numbers)
    }

    /// The commonest way to write its figures.
    fn style(&self) -> Style {
        let counts = self.styles.iter().copied().filter(|style| style.is_figure()).counts();
        let styles = [Style::Percent, Style::OneIn, Style::Odds, Style::Fraction, Style::Decimal, Style::Whole];
        let commonest = styles.into_iter().rev().max_by_key(|style| counts.get(style));
        match commonest {
            Some(Style::Whole) if counts.contains_key(&Style::Decimal) => Style::Decimal,
            Some(style) if !counts.is_empty() => style,
            _ => Style::Decimal,
        }
    }
}

impl Series {
    /// The series of a claim about one value.
    pub fn of_one(decimal: Option<DecimalMark>) -> Series {
        let (role, basis, column, scale) = (Role::Probability, Basis::Roles, Column::Value, Scale::Plain);
        Series { name: String::new(), role, basis, column, scale, decimal, members: Vec::new() }
    }

    /// The same columns in another role. A derived role keeps the unit.
    pub fn read_as(&self, role: Role, is_of_frequencies: bool) -> Series {
        let (column, scale) = match role {
            Role::Count if is_of_frequencies => (Column::Deals, Scale::Plain),
            Role::Count | Role::Probability => (Column::Value, Scale::Plain),
            Role::Percent => (Column::Value, Scale::Per(whole_of_share(&self.name))),
            Role::OneIn => (Column::Value, Scale::OneIn),
            Role::Odds => (Column::Value, Scale::odds()),
            _ => (self.column, self.scale.clone()),
        };
        Series { role, column, scale, ..self.clone() }
    }

    /// The name in a message.
    pub fn shown(&self) -> String {
        if self.name.is_empty() { "the cells".to_owned() } else { format!("`{}`", self.name) }
    }

    /// What most of its figures are, in a word or two.
    pub fn meaning(&self, is_of_frequencies: bool) -> &'static str {
        match (self.role, self.column) {
            (_, Column::Total) => "totals",
            (_, Column::Numerator) => "numerators",
            (_, Column::Denominator) => "denominators",
            (Role::Count, Column::Count | Column::Deals) => "counts of deals",
            (Role::Percent, _) if whole_of_share(&self.name) != 100.into() => "shares of the number in its header",
            (Role::Percent, _) => "percentages",
            (Role::OneIn, _) => "\"1 in N\"",
            (Role::Odds, _) => "odds against",
            (Role::AtLeast, _) => "the row or any higher",
            (Role::AtMost, _) => "the row or any lower",
            (Role::MoreThan, _) => "any higher row",
            (Role::LessThan, _) => "any lower row",
            (Role::Cumulative, _) => "the sum of the rows so far",
            (Role::Return, _) => "pays times probability",
            _ if is_of_frequencies => "probabilities from 0 to 1",
            _ => "plain values",
        }
    }
}
