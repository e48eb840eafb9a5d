//! The grid as it was read, with a role for each column, so that people can see a wrong reading and correct it.

use itertools::Itertools;

use crate::base::error::Error;
use crate::base::suggest::shell_word;
use crate::claims::error::ClaimError;

/// In a message, a wider grid is cut off after so many columns, and a cell after so many characters.
const SHOWN_COLUMNS: usize = 16;
const SHOWN_CHARACTERS: usize = 28;

#[derive(Clone, Debug, Default)]
pub struct Grid {
    pub headers: Vec<String>,
    /// The words of `roles`. It is empty if the table was refused before its columns were known.
    pub roles: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub(super) omitted_rows: usize,
}

impl Grid {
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
