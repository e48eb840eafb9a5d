//! Tables as people save or paste them: with commas, semicolons or tabs, or as Markdown, under any title.

use std::sync::Arc;

use super::error::{BadInput, Result};
use super::source::{Located, Source, Span};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many rows.
const TITLE_ROWS: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum SheetError {
    #[error("no header row was found")]
    NoHeader,
    #[error("the header has the column `{0}` twice")]
    RepeatedColumn(String),
    #[error("this row has `{0}` under no column")]
    StrayCell(String),
    #[error("a quote in this row is never closed")]
    OpenQuote,
    #[error("`{0}` is a spreadsheet's error, not a value")]
    BrokenCell(String),
    #[error("the table has a header but no rows")]
    NoRows,
}

impl BadInput for SheetError {}

#[derive(Debug)]
pub struct Sheet {
    pub source: Arc<Source>,
    pub header: Row,
    /// Without empty rows, and each as wide as the header.
    pub rows: Vec<Row>,
}

pub type Row = Vec<Located<String>>;

/// A column's name as it is compared: letter case, and spaces or hyphens for underscores, make no difference.
pub fn folded(name: &str) -> String {
    name.to_lowercase().replace([' ', '-', '\u{a0}'], "_")
}

impl Sheet {
    /// The header is the first row that names the most of `columns`, which decides the delimiter too.
    pub fn parse(source: Source, columns: &[&str]) -> Result<Sheet> {
        let source = Arc::new(source);
        Sheet::split(&source, columns).map_err(|error| error.in_source(&source))
    }

    fn split(source: &Arc<Source>, columns: &[&str]) -> Result<Sheet> {
        check_comments(&source.text)?;
        let wanted: Vec<String> = columns.iter().map(|column| folded(column)).collect();
        let score = |row: &Row| row.iter().filter(|cell| wanted.contains(&folded(&cell.value))).count();
        let candidates = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(&source.text, delimiter).take(TITLE_ROWS).enumerate().map(move |(at, row)| (delimiter, at, row))
        });
        let best = candidates.min_by_key(|(_, at, row)| (std::cmp::Reverse(score(row)), *at));
        let Some((delimiter, at, header)) = best.filter(|(_, _, header)| score(header) > 0) else {
            let shown = columns.iter().take(8).copied().collect::<Vec<_>>().join(", ");
            return Err(SheetError::NoHeader.error().help(format!("one row must name the columns, such as {shown}")));
        };
        if let Some(at) = (1..header.len())
            .find(|&at| !header[at].value.is_empty() && header[..at].iter().any(|cell| cell.value == header[at].value))
        {
            return Err(SheetError::RepeatedColumn(header[at].value.clone()).at(header[at].span).help("remove one"));
        }
        let fit = |mut row: Row| {
            let is_stray = |&(at, cell): &(usize, &Located<String>)| {
                !cell.value.is_empty() && (at >= header.len() || at > 0 && header[at].value.is_empty())
            };
            if let Some((_, cell)) = row.iter().enumerate().find(is_stray) {
                let help = "name its column; a cell with the delimiter in it, such as a decimal comma, goes in quotes";
                return Err(SheetError::StrayCell(cell.value.clone()).at(cell.span).help(help));
            }
            // An open quote would swallow the rows after it without a word.
            let whole = row[0].span.to(row[row.len() - 1].span);
            if row.iter().any(|cell| cell.value.contains('\n'))
                && source.text[whole.start..].matches('"').count() % 2 == 1
            {
                return Err(SheetError::OpenQuote
                    .at(row[0].span)
                    .help("close it, or write a quote inside a cell twice"));
            }
            row.resize(header.len(), Located::new(String::new(), whole));
            Ok(row)
        };
        let rows: Vec<Row> = rows(&source.text, delimiter).skip(at + 1).map(fit).collect::<Result<_>>()?;
        if rows.is_empty() {
            return Err(SheetError::NoRows.at(header[0].span));
        }
        Ok(Sheet { source: Arc::clone(source), header, rows })
    }

    /// Names that differ only in letter case are told apart where the header has both.
    pub fn column(&self, name: &str, others: &[&str]) -> Option<usize> {
        let is_alike =
            |cell: &Located<String>| folded(&cell.value) == folded(name) && !others.contains(&cell.value.as_str());
        self.header.iter().position(|cell| cell.value == name).or_else(|| self.header.iter().position(is_alike))
    }
}

/// A row that starts with `#N/A`, `#REF!` or the like would pass for a comment, and its figures would go unchecked.
fn check_comments(text: &str) -> Result<()> {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let cell = line.split(|c| DELIMITERS.map(char::from).contains(&c)).next().unwrap_or(line).trim_end();
        let is_error = |word: &str| {
            word.starts_with(char::is_uppercase)
                && !word.contains(|c: char| c.is_lowercase() || c == ' ')
                && word.contains(['!', '?', '/'])
        };
        if cell.strip_prefix('#').is_some_and(is_error) {
            let error = SheetError::BrokenCell(cell.to_owned()).at(Span { start, end: start + cell.len() });
            return Err(error.help("mend the cell; a comment starts with `# `"));
        }
        start += line.len();
    }
    Ok(())
}

/// The rows that have something in them, without comments and Markdown rules and fences.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let is_markdown = delimiter == b'|';
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).quoting(!is_markdown).comment(Some(b'#'));
    let records = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
    let rows = records.map(move |record| {
        let mut at = record.position().map_or(0, |position| position.byte() as usize);
        let mut cell = |raw: &str| {
            let value = tidy(raw, is_markdown);
            let found =
                text[at..].char_indices().take(raw.len() + 200).find(|(skip, _)| text[at + skip..].starts_with(value));
            let start = at + found.map_or(0, |(skip, _)| skip);
            at = start + found.map_or(0, |_| value.len());
            Located::new(value.to_owned(), Span { start, end: at })
        };
        let mut row: Row = record.iter().map(&mut cell).collect();
        if is_markdown && row.len() > 1 && row[0].value.is_empty() {
            row.remove(0);
        }
        row
    });
    let is_rule = |row: &Row| row.iter().all(|cell| cell.value.chars().all(|c| matches!(c, '-' | ':')));
    let is_fence = |row: &Row| row.len() == 1 && row[0].value.starts_with("```");
    rows.filter(move |row| !is_rule(row) && !is_fence(row))
}

fn tidy(cell: &str, is_markdown: bool) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
    let unwrap = |mark: &str| cell.strip_prefix(mark)?.strip_suffix(mark);
    let wrapped = unwrap("\"").or_else(|| unwrap("**").or_else(|| unwrap("`")).filter(|_| is_markdown));
    // Spreadsheets mark a cell as text with an apostrophe before it, or write it as ="…".
    let as_text =
        || cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).or_else(|| cell.strip_prefix('\''));
    wrapped.or_else(as_text).unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<Vec<String>>> {
        let sheet = Sheet::parse(Source { name: "t".into(), text: text.into() }, &["n", "published"])?;
        let columns = ["n", "published"].map(|name| sheet.column(name, &[]).unwrap());
        Ok(sheet.rows.iter().map(|row| columns.map(|at| row[at].value.clone()).to_vec()).collect())
    }

    #[test]
    fn every_saved_form_gives_the_same_cells() {
        let forms = [
            "n,published\n1,\"6,29\"\n2,7\n",
            "sep=;\nTable 1; as printed\n\nN;Published\n1;6,29\n;\n2;7;;\n",
            "```csv\n#NOTE, as printed\nn,published\n1,\"6,29\"\n2,7\n```\n",
            "published\tn\n6,29\t1\n7\t2",
            "# Title\n\n| n | **published** |\n|---|--:|\n| 1 | 6,29 |\n| 2 | 7 |\n",
        ];
        for form in forms {
            assert_eq!(read(form).unwrap(), [["1", "6,29"], ["2", "7"]], "{form}");
        }
    }

    #[test]
    fn nothing_is_dropped_without_a_word() {
        let message = |text| read(text).unwrap_err().message();
        assert_eq!(message("n,published\n1,6,29\n"), "this row has `29` under no column");
        assert_eq!(message("n,published\n1,\"6\n2,7\n3,8\n"), "a quote in this row is never closed");
        for broken in ["#N/A", "#DIV/0!", "#NAME?", "#ЗНАЧ!"] {
            let error = read(&format!("n,published\n{broken},6\n2,7\n")).unwrap_err();
            assert_eq!(error.message(), format!("`{broken}` is a spreadsheet's error, not a value"));
        }
        assert_eq!(message("1,2\n"), "no header row was found");
        assert_eq!(message("n,published\n"), "the table has a header but no rows");
    }
}
