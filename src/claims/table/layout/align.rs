//! Puts the cells of a short row under their columns, by how the cells of the other rows are written.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Layout, Line};
use crate::claims::table::cells::Style;
use crate::claims::table::heading::{Heading, Kind};
use crate::claims::table::keys::KeyReader;

/// Makes every row as wide as the header. One that could be placed in two ways, or in none, is marked as in doubt.
/// `may_end_early` is for files that programs write, which leave out the empty cells at the end of a row and no others.
pub fn place_short_rows(layout: &mut Layout, may_end_early: bool) {
    let width = layout.header.len();
    let longest = layout.lines.iter().map(|line| line.cells.len().min(width)).max().unwrap_or(width);
    let kinds = layout.header.iter().map(|header| Heading::read(&header.text.value).kind).collect_vec();
    let lacks_column = kinds[longest..].iter().any(|kind| *kind != Some(Kind::Notes));
    let mut usual = FxHashSet::default();
    for line in layout.lines.iter().filter(|line| line.cells.len() >= longest) {
        usual.extend(line.styles.iter().copied().enumerate());
    }

    for line in &mut layout.lines {
        let is_total = KeyReader::is_total(&line.cells[0].value);
        if line.cells.len() >= longest {
            // A total pays nothing, so a figure there has slipped from its own column.
            let has_pays =
                line.styles.iter().zip(&kinds).any(|(style, kind)| style.is_figure() && *kind == Some(Kind::Pays));
            line.is_in_doubt = lacks_column && !may_end_early || is_total && has_pays && line.filled() < width;
        } else {
            let fits = |cell: usize, column: usize| match line.styles[cell] {
                Style::Blank => true,
                _ if is_total && kinds[column] == Some(Kind::Pays) => false,
                Style::Whole if matches!(&*line.cells[cell].value, "0" | "1") => {
                    usual.contains(&(column, Style::Whole)) || usual.contains(&(column, Style::Decimal))
                }
                style => usual.contains(&(column, style)),
            };
            let leftmost = first_fit(1..line.cells.len(), 1..longest, fits);
            let rightmost = first_fit((1..line.cells.len()).rev(), (1..longest).rev(), fits);
            let is_filled = |&(cell, _): &(usize, usize)| line.styles[cell] != Style::Blank;
            let filled = |places: &Vec<(usize, usize)>| places.iter().copied().filter(is_filled).sorted().collect_vec();
            let (leftmost, rightmost) = (leftmost.as_ref().map(filled), rightmost.as_ref().map(filled));
            let stays = leftmost.as_ref().is_none_or(|places| places.iter().all(|(cell, column)| cell == column));
            line.is_in_doubt = !(may_end_early && stays) && (leftmost.is_none() || leftmost != rightmost);
            move_cells(line, leftmost.unwrap_or_default(), width);
        }
        line.widen(width);
    }
}

/// Each cell with the first column after that of the cell before, in which it fits.
fn first_fit(
    cells: impl Iterator<Item = usize>,
    mut columns: impl Iterator<Item = usize>,
    fits: impl Fn(usize, usize) -> bool,
) -> Option<Vec<(usize, usize)>> {
    cells.map(|cell| Some((cell, columns.find(|&column| fits(cell, column))?))).collect()
}

fn move_cells(line: &mut Line, places: Vec<(usize, usize)>, width: usize) {
    line.widen(width);
    for (cell, column) in places.into_iter().rev() {
        line.cells.swap(cell, column);
        line.styles.swap(cell, column);
    }
}
