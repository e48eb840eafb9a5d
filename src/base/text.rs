//! Reads text files in the encodings that editors and spreadsheets save them in.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1251};

use super::error::{BadInput, Error, Result};
use super::limits;
use super::source::Source;

#[derive(Debug, thiserror::Error)]
pub enum TextError {
    #[error("{0} is larger than the limit of {limit} MiB", limit = limits::FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{0} is not text in UTF-8, UTF-16 or Windows-1251")]
    NotText(String),
}

impl BadInput for TextError {}

pub fn read_file(path: &Path) -> Result<Source> {
    read(File::open(path).map_err(|cause| Error::reading(path, cause))?, path)
}

pub fn read(reader: impl Read, path: &Path) -> Result<Source> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| Error::reading(path, cause))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(TextError::TooLarge(name).into());
    }
    match decode(&bytes) {
        Some(text) => Ok(Source { name, text }),
        None => Err(TextError::NotText(name).error().help("save it as plain text or CSV, in UTF-8")),
    }
}

/// The text with `\n` for every line end and no byte order mark.
fn decode(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess_encoding(bytes), 0));
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
    // DOS editors end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // Digits, spaces and Latin letters leave a zero in every other byte of UTF-16.
    let zeros_from = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros_from(0), zeros_from(1)) {
        (0, 0) if str::from_utf8(bytes).is_ok() => encoding_rs::UTF_8,
        (0, 0) => WINDOWS_1251,
        (even, odd) if even > odd => UTF_16BE,
        _ => UTF_16LE,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let text = "рука = \"Т7\"\nb = 1\n";
        let wide = |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let marked = format!("\u{feff}{text}");
        let forms = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            WINDOWS_1251.encode(text).0.into_owned(),
            wide(u16::to_le_bytes, &marked),
            wide(u16::to_be_bytes, &marked),
            wide(u16::to_le_bytes, text),
            wide(u16::to_be_bytes, text),
        ];
        for bytes in forms {
            assert_eq!(decode(&bytes).as_deref(), Some(text));
        }
    }

    #[test]
    fn binary_data_is_not_text() {
        assert_eq!(decode(b"PK\x03\x04\0\0\0\0\x08\0"), None);
    }
}
