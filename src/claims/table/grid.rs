//! The grid as it was read, with a role for each column, so that people can see a wrong reading and correct it.

use itertools::Itertools;

use super::Request;
use super::columns::{Columns, Place};
use super::keys::KeyKind;
use super::layout::Layout;
use super::role::{AUTO, KEY, Role};
use super::series::{Basis, Series};
use crate::base::error::Error;
use crate::claims::error::ClaimError;
use crate::expr::syntax::is_name;

/// So many of the first rows are kept, and as many of the later ones that are last or in doubt.
const SHOWN_ROWS: usize = 6;
/// In a message, a wider grid is cut off after so many columns, and a cell after so many characters.
const SHOWN_COLUMNS: usize = 16;
const SHOWN_CHARACTERS: usize = 28;

#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub headers: Vec<String>,
    /// The words of `roles`. It is empty if the table was refused before its columns were known.
    pub roles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    omitted_rows: usize,
}

impl Grid {
    pub(super) fn without_roles(layout: &Layout) -> Grid {
        let (first, later) = layout.lines.split_at(layout.lines.len().min(SHOWN_ROWS));
        let is_of_note = |&at: &usize| later[at].is_in_doubt || at + 1 == later.len();
        let later = (0..later.len()).filter(is_of_note).take(SHOWN_ROWS).map(|at| &later[at]);
        let lines = first.iter().chain(later);
        let rows = lines.map(|line| line.cells.iter().map(|cell| cell.value.clone()).collect()).collect_vec();
        Grid {
            headers: (0..layout.header.len()).map(|column| layout.name(column)).collect(),
            roles: Vec::new(),
            omitted_rows: layout.lines.len() - rows.len(),
            rows,
        }
    }

    pub(super) fn new(layout: &Layout, columns: &Columns, series: &[Series], request: &Request) -> Grid {
        let mut roles = vec![Role::Skip.name().to_owned(); layout.header.len()];
        for (key, place) in request.keys.iter().zip(&columns.places) {
            let is_plain = request.keys.iter().filter(|key| key.kind != KeyKind::Name || key.is_needed).count() == 1;
            let hides_role = series.iter().any(|own| own.role.name() == key.name);
            if let Place::Down(column) = *place {
                roles[column] = if is_plain && !hides_role { KEY.to_owned() } else { key.name.clone() };
            }
        }
        for own in series.iter().filter(|own| own.role.is_judged() || own.role == Role::Pays) {
            for &column in &own.members {
                // The only value of a table may be a mean or a word, which nobody would call a probability.
                let only_value = request.context.question.values.iter().map(|(name, _)| name).exactly_one().ok();
                let only_value = only_value.filter(|name| own.role == Role::Probability && is_name(&name.value));
                let value = columns.values[column].as_ref().filter(|_| own.role.is_judged()).or(only_value);
                roles[column] = value.map_or_else(|| own.role.name().to_owned(), |value| value.value.clone());
            }
        }
        Grid { roles, ..Grid::without_roles(layout) }
    }

    /// For a refusal that comes before anything is computed. A guess that has not been tried is no advice.
    pub(super) fn without_guesses(&self, series: &[Series]) -> Grid {
        let mut grid = self.clone();
        for own in series.iter().filter(|own| own.basis == Basis::Guess && own.role.is_judged()) {
            own.members.iter().for_each(|&column| grid.roles[column] = AUTO.to_owned());
        }
        grid
    }

    /// The grid in aligned columns, under a line that says what it is.
    pub fn lines(&self) -> Vec<String> {
        let shown = |cell: &String| cell.replace(char::is_control, " ").chars().take(SHOWN_CHARACTERS).collect();
        let rows = [&self.headers, &self.roles].into_iter().filter(|row| !row.is_empty()).chain(&self.rows);
        let rows: Vec<Vec<String>> = rows.map(|row| row.iter().take(SHOWN_COLUMNS).map(shown).collect()).collect();
        let width =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();

        let mut lines = vec!["the table was read as this grid:".to_owned()];
        for row in &rows {
            let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column).unwrap_or(0)));
            lines.push(format!("  {}", cells.format(" | ")).trim_end().to_owned());
        }
        if self.omitted_rows > 0 {
            lines.push(format!("  and {} more rows", self.omitted_rows));
        }
        lines
    }

    /// The roles as a flag and as the key of a claim.
    pub fn advice(&self) -> String {
        let flag = shell_word(&self.roles.join(","));
        let list = self.roles.iter().map(|role| format!("{role:?}")).join(", ");
        format!("say what each column is, as in `--roles {flag}` or `roles = [{list}]`")
    }

    /// A refusal, with the grid and the roles to correct.
    pub fn shown_with(&self, error: Error) -> Error {
        let error = error.note(self.lines().join("\n"));
        // Roles that leave nothing to check are no way out.
        let has_nothing = matches!(error.cause(), Some(ClaimError::NoFigures | ClaimError::NotAFigure(_)));
        if self.roles.is_empty() || has_nothing { error } else { error.note(self.advice()) }
    }
}

/// The text as one argument of a command.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "_,=".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
