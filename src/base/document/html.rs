//! The tables of a web page.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

use super::cells::{Budget, Cells, Position};
use crate::base::error::Result;
use crate::base::source::Source;

/// Elements whose text no reader sees.
const UNSEEN: [&str; 4] = ["script", "style", "template", "annotation"];
/// Elements that have no end tag.
const VOID: [&str; 6] = ["br", "col", "hr", "img", "input", "wbr"];
/// Elements that part the words around them.
const BREAKS: [&str; 4] = ["br", "div", "li", "p"];
/// HTML's own limit for `colspan`.
const LONGEST_SPAN: usize = 1000;

/// The text of each table. `None` if the source is no HTML.
pub fn tables(source: &Source) -> Result<Option<Vec<String>>> {
    let lower = source.text.to_ascii_lowercase();
    if !["<table", "<html", "<!doctype html"].iter().any(|tag| lower.contains(tag)) {
        return Ok(None);
    }
    let mut page = Page { budget: Budget::new(&source.name), open: Vec::new(), closed: Vec::new(), hidden: None };
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for Ok(token) in Tokenizer::new_with_emitter(&source.text, emitter) {
        match token {
            Token::StartTag(tag) => page.start(&tag)?,
            Token::EndTag(tag) => page.end(&String::from_utf8_lossy(&tag.name))?,
            Token::String(text) => page.write(&String::from_utf8_lossy(&text)),
            _ => {}
        }
    }
    while !page.open.is_empty() {
        page.close_table()?;
    }
    Ok(Some(page.closed))
}

struct Page<'a> {
    budget: Budget<'a>,
    /// A table may stand in a cell of another. The innermost is last.
    open: Vec<OpenTable>,
    closed: Vec<String>,
    hidden: Option<Hidden>,
}

/// An element that is not shown, such as a key for sorting.
struct Hidden {
    name: String,
    /// How many elements of its name are open, itself included.
    depth: usize,
}

#[derive(Default)]
struct OpenTable {
    cells: Cells,
    rows: usize,
    next_column: usize,
    cell: Option<Cell>,
}

struct Cell {
    text: String,
    first: Position,
    last: Position,
    /// Whether its text now goes into a `<sup>`.
    is_raised: bool,
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).replace(' ', "").to_lowercase())
}

fn is_hidden(tag: &StartTag<()>, name: &str) -> bool {
    // The end tags of a table's own parts may be left out, so there would be no telling where they end.
    let has_end = !VOID.contains(&name) && !["table", "tbody", "tr", "td", "th", "p", "li"].contains(&name);
    let is_styled_away = attribute(tag, "style").is_some_and(|style| style.contains("display:none"));
    UNSEEN.contains(&name) || has_end && !tag.self_closing && (is_styled_away || attribute(tag, "hidden").is_some())
}

/// A power or a footnote's number, in raised digits, so that it does not join the figure before it.
fn raised(c: char) -> char {
    match c.to_digit(10) {
        Some(digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize).unwrap_or(c),
        None if "-−–".contains(c) => '⁻',
        None => c,
    }
}

impl Page<'_> {
    fn start(&mut self, tag: &StartTag<()>) -> Result<()> {
        let name = String::from_utf8_lossy(&tag.name);
        if let Some(hidden) = &mut self.hidden {
            hidden.depth += usize::from(hidden.name == name);
            return Ok(());
        }
        // A whole table in a hidden part of the page, such as a closed tab, is still one of its tables.
        if !self.open.is_empty() && is_hidden(tag, &name) {
            self.hidden = Some(Hidden { name: name.into_owned(), depth: 1 });
            return Ok(());
        }
        match (&*name, self.open.last_mut()) {
            ("table", _) => self.open.push(OpenTable::default()),
            ("tr", Some(table)) => table.start_row(&mut self.budget)?,
            ("td" | "th", Some(table)) => table.start_cell(tag, &mut self.budget)?,
            ("sup", Some(OpenTable { cell: Some(cell), .. })) => cell.is_raised = true,
            (name, _) if BREAKS.contains(&name) => self.write(" "),
            _ => {}
        }
        Ok(())
    }

    fn end(&mut self, name: &str) -> Result<()> {
        if let Some(hidden) = &mut self.hidden {
            hidden.depth -= usize::from(hidden.name == name);
            // The end of a cell also ends what was left open in it.
            self.hidden.take_if(|hidden| hidden.depth == 0 || matches!(name, "td" | "th" | "tr"));
            return Ok(());
        }
        match (name, self.open.last_mut()) {
            ("table", _) => self.close_table()?,
            ("td" | "th" | "tr", Some(table)) => table.end_cell(&mut self.budget)?,
            ("sup", Some(OpenTable { cell: Some(cell), .. })) => cell.is_raised = false,
            (name, _) if BREAKS.contains(&name) => self.write(" "),
            _ => {}
        }
        Ok(())
    }

    fn write(&mut self, text: &str) {
        if let (Some(OpenTable { cell: Some(cell), .. }), None) = (self.open.last_mut(), &self.hidden) {
            cell.text.extend(text.chars().map(|c| if cell.is_raised { raised(c) } else { c }));
        }
    }

    fn close_table(&mut self) -> Result<()> {
        if let Some(mut table) = self.open.pop() {
            table.end_cell(&mut self.budget)?;
            self.closed.extend(table.cells.into_text(&mut self.budget)?);
        }
        Ok(())
    }
}

impl OpenTable {
    fn start_row(&mut self, budget: &mut Budget) -> Result<()> {
        self.end_cell(budget)?;
        self.rows += 1;
        self.next_column = 0;
        Ok(())
    }

    fn start_cell(&mut self, tag: &StartTag<()>, budget: &mut Budget) -> Result<()> {
        self.end_cell(budget)?;
        self.rows = self.rows.max(1);
        let mut first = Position { row: self.rows - 1, column: self.next_column };
        while self.cells.is_taken(first) {
            first.column += 1;
        }
        let span = |name| attribute(tag, name).and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, LONGEST_SPAN);
        let last = Position { row: first.row + span("rowspan") - 1, column: first.column + span("colspan") - 1 };
        self.next_column = last.column + 1;
        self.cell = Some(Cell { text: String::new(), first, last, is_raised: false });
        Ok(())
    }

    fn end_cell(&mut self, budget: &mut Budget) -> Result<()> {
        let Some(cell) = self.cell.take() else { return Ok(()) };
        self.cells.put(cell.first, &cell.text, budget)?;
        self.cells.merge(cell.first, cell.last, budget)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<String>> {
        Ok(tables(&Source { name: "t".into(), text: text.into() })?.unwrap())
    }

    #[test]
    fn a_cell_has_the_text_that_a_browser_shows() {
        let page = "<script>let t = '<table>';</script><table><tr><th>Poker<br>hand<th>Chance\
                    <tr><td><a href=x>Royal</a>\n flush<sup>[1]</sup><td><span style='display: none'>7</span>1.5&times;10<sup>-6</sup>";
        assert_eq!(read(page).unwrap(), ["Poker hand\tChance\nRoyal flush[¹]\t1.5×10⁻⁶\n"]);
    }

    #[test]
    fn merged_cells_keep_the_others_in_their_columns() {
        let page = "<table><tr><th rowspan=2>Total<th colspan=2>Up<tr><th>2<th>3\
                    <tr><td>17<td colspan=2>Stand<tr><td colspan=2>Sum<td>9</table>";
        assert_eq!(read(page).unwrap(), ["Total\tUp\t\n\t2\t3\n17\tStand\tStand\nSum\t\t9\n"]);
    }

    #[test]
    fn a_table_that_only_lays_out_the_page_is_none() {
        let page = "<table><tr><td><table><tr><td>a<td>1<tr><td>b<td>2</table></td></tr></table>";
        assert_eq!(read(page).unwrap(), ["a\t1\nb\t2\n"]);
    }

    #[test]
    fn spans_cannot_make_a_small_page_huge() {
        let page = format!("<table><tr>{}", "<td rowspan=1000 colspan=1000>x".repeat(100));
        assert!(read(&page).unwrap_err().message().contains("limit"));
    }
}
