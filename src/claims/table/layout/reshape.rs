//! Reshapes a table that is printed in blocks, across, or with several figures in a cell.

use itertools::Itertools;

use super::{Header, Layout, Line, header};
use crate::base::sheet::Row;
use crate::base::source::Located;
use crate::claims::table::cells::{Style, figure_among_words, may_hold_figure, several_figures, split_brackets};
use crate::claims::table::heading::Heading;
use crate::claims::table::request::Request;

impl Layout {
    /// The width after which the headers repeat. With no header, it is that after which further keys follow.
    fn width_of_blocks(&self, request: &Request) -> Option<usize> {
        let names = self.header.iter().map(Header::whole).collect_vec();
        let column = |at: usize| self.lines.iter().map(move |line| &line.cells[at].value).filter(|key| !key.is_empty());
        let is_next_key = |at: usize| {
            let last = column(0).next_back().and_then(|key| key.parse::<i32>().ok());
            let counts_on = last.is_some_and(|last| column(at).next() == Some(&(i64::from(last) + 1).to_string()));
            counts_on || column(at).next().is_some_and(|key| request.is_label(key))
        };
        let repeats = |&width: &usize| match names[0].is_empty() {
            true => names.len().is_multiple_of(width) && names.iter().all(String::is_empty) && is_next_key(width),
            false => names.iter().enumerate().all(|(at, name)| *name == names[at % width]),
        };
        (2..names.len()).find(repeats)
    }

    /// A long table is often printed in two or three blocks, side by side.
    pub(super) fn stack_blocks(&mut self, request: &Request) {
        let given = request.width_of_given_blocks().filter(|_| request.file.roles.len() == self.header.len());
        let is_one_block = request.file.roles.len() == self.header.len() && given.is_none();
        let Some(width) = given.or_else(|| self.width_of_blocks(request)).filter(|_| !is_one_block) else { return };
        let mut stacked = Vec::new();
        for start in (0..self.header.len()).step_by(width) {
            for line in &self.lines {
                let mut block = Line::new(line.cells.iter().skip(start).take(width).cloned().collect());
                if block.filled() > 0 {
                    block.widen(width);
                    block.is_in_doubt = line.is_in_doubt;
                    stacked.push(block);
                }
            }
        }
        self.header.truncate(width);
        self.lines = stacked;
    }

    /// A short table is often printed across, with the keys in its first row and a row for each kind of figure.
    pub(super) fn turn(&mut self, request: &Request) {
        // `1 in` is no key, though it reads as one that counts something.
        let is_key = |text: &str| request.is_label(text) || request.is_key(text) && !Heading::read(text).is_plain;
        if self.lines.iter().any(|line| is_key(&line.cells[0].value)) {
            return;
        }
        let is_named = |line: &Line| line.styles[0] == Style::Text;
        let names_kind =
            |line: &Line| !line.styles[0].is_figure() && Heading::read(&line.cells[0].value).kind.is_some();
        let has_row_names =
            self.lines.iter().any(names_kind) || request.needed_keys() == 1 && self.lines.iter().all(is_named);
        if !has_row_names || !header::has_keys(self.header.iter().map(|header| &header.text), request) {
            return;
        }
        let mut columns: Vec<Row> = self.header.iter().map(|header| vec![header.text.clone()]).collect();
        for line in &self.lines {
            for (column, cell) in columns.iter_mut().zip(&line.cells) {
                column.push(cell.clone());
            }
        }
        self.header = columns.remove(0).into_iter().map(Header::new).collect();
        let is_in_doubt = self.lines.iter().any(|line| line.is_in_doubt);
        self.lines = columns.into_iter().map(|cells| Line { is_in_doubt, ..Line::new(cells) }).collect();
    }

    /// A column whose cells are like `4.75% (1 in 21)` becomes two, and so does one of keys like `Flush (5108 ways)`.
    pub(super) fn split_double_columns(&mut self, request: &Request) {
        let parts = |cell: &Located<String>| {
            let (head, remark) = split_brackets(&cell.value).unwrap_or_default();
            let is_key =
                !head.is_empty() && !request.is_label(&cell.value) && request.is_key(head) && !request.is_label(remark);
            let in_key = figure_among_words(remark).filter(|figure| is_key && may_hold_figure(figure));
            let texts = in_key.map(|figure| vec![&cell.value, figure]).or_else(|| several_figures(&cell.value))?;
            Some(texts.into_iter().map(|text| Located::new(text.to_owned(), cell.span)).collect_vec())
        };
        for column in (0..self.header.len()).rev() {
            let Some(width) = self.lines.iter().filter_map(|line| Some(parts(&line.cells[column])?.len())).max() else {
                continue;
            };
            let is_lone_chance = |line: &Line| line.styles[column].is_chance() && parts(&line.cells[column]).is_none();
            let is_of_chances = self.lines.iter().any(is_lone_chance);
            let further = Header { is_in_brackets: true, ..self.header[column].clone() };
            self.header.splice(column + 1..column + 1, vec![further; width - 1]);
            for line in &mut self.lines {
                let mut cells = parts(&line.cells[column]).unwrap_or_else(|| vec![line.cells[column].clone()]);
                // The count in `304 = 4.26%` must not come to stand among percentages.
                cells.sort_by_key(|cell| is_of_chances && !Style::of(&cell.value).is_chance());
                cells.resize(width, Located::new(String::new(), line.span()));
                line.styles.splice(column..=column, cells.iter().map(|cell| Style::of(&cell.value)));
                line.cells.splice(column..=column, cells);
            }
        }
    }
}
