//! The worksheets of an `.xlsx` file, with each number as its cell shows it.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use zip::ZipArchive;

use super::Table;
use super::cells::{Budget, Cells, Position, TooLarge};
use crate::base::error::{BadInput, Result};
use crate::base::limits;
use crate::base::number::Number;
use crate::base::text::Bytes;

/// The part that every workbook has.
const MAIN_PART: &str = "xl/workbook.xml";
/// A spreadsheet holds 15 digits, and the last of those that a formula gives are noise.
const SURE_DIGITS: usize = 12;

#[derive(Debug, thiserror::Error)]
#[error("the workbook {0} cannot be read: {1}")]
struct Damaged(String, XlsxError);

impl BadInput for Damaged {}

/// `None` if the file is no workbook.
pub fn sheets(file: &Bytes) -> Result<Option<Vec<Table>>> {
    let Ok(mut archive) = ZipArchive::new(Cursor::new(&file.bytes)) else { return Ok(None) };
    if archive.index_for_name(MAIN_PART).is_none() {
        return Ok(None);
    }
    let sizes = (0..archive.len()).filter_map(|at| Some(archive.by_index_raw(at).ok()?.size()));
    if sizes.fold(0, u64::saturating_add) > limits::UNPACKED_BYTES {
        return Err(TooLarge(file.name.clone()).into());
    }

    let damaged = |cause| Damaged(file.name.clone(), cause).error().help("open it, and save it again or as CSV");
    let mut workbook = Xlsx::new(Cursor::new(&file.bytes)).map_err(damaged)?;
    let mut budget = Budget::new(&file.name);
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let mut cells = Cells::default();
        let mut reader = match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => continue,
            reader => reader.map_err(damaged)?,
        };
        while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(damaged)? {
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let text = shown(cell.get_value(), format.map(|format| format.format_code.as_str()));
            if !text.is_empty() {
                cells.put(position(cell.get_position()), &text, &mut budget)?;
            }
        }
        drop(reader);
        for merged in workbook.merge_cells_by_sheet_name(&name).map_err(damaged)? {
            cells.merge(position(merged.start), position(merged.end), &mut budget)?;
        }
        sheets.extend(cells.into_text(&mut budget)?.map(|text| Table::new(name, &file.name, text)));
    }
    Ok(Some(sheets))
}

fn position((row, column): (u32, u32)) -> Position {
    Position { row: row as usize, column: column as usize }
}

fn shown(value: &DataRef, format: Option<&str>) -> String {
    match value {
        DataRef::Int(number) => shown_number(*number as f64, format),
        DataRef::Float(number) => shown_number(*number, format),
        // A spreadsheet makes a date of a key such as `3-2`, and still shows something like it.
        DataRef::DateTime(date) => shown_number(date.as_f64(), format),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

/// The format says how many digits were published, and whether the number is a percentage.
fn shown_number(number: f64, format: Option<&str>) -> String {
    // A fraction that is shown is only the nearest one, and would pass for exact.
    let is_of_use =
        |format: &&str| !matches!(format.to_lowercase().as_str(), "general" | "@") && !format.contains("?/");
    // With the part for numbers above zero, and no marks for thousands, the number has one reading.
    let format =
        format.filter(is_of_use).and_then(|format| format.split(';').next()).map(|format| format.replace("#,##", "#"));
    let formatted = format.and_then(|format| ssfmt::format_default(number, &format).ok());
    let plain = || match Number::from_float(number) {
        Some(exact) if !exact.is_whole() => exact.significant(SURE_DIGITS),
        _ => number.to_string(),
    };
    formatted.unwrap_or_else(plain)
}
