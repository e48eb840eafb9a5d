//! Reads text files in the encodings that editors and spreadsheets save them in.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::error::{BadInput, Error, Result};
use super::limits;
use super::source::{Source, Span};

/// Formats that may hold nothing but printable characters, and are still no plain text.
const PRINTABLE_FORMATS: [&str; 2] = ["pdf", "rtf"];

#[derive(Debug, thiserror::Error)]
enum TextError {
    #[error("{0} is larger than the limit of {limit} MiB", limit = limits::FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{name} is not text: line {line} cannot be read as {encoding}")]
    NotText { name: String, line: usize, encoding: &'static str },
    #[error("{name} is not text, but a file in the format {format}")]
    OtherFormat { name: String, format: String },
}

impl BadInput for TextError {}

/// The contents of a file, with the name that messages give it.
pub struct Bytes {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Bytes {
    pub fn read(reader: impl Read, path: &Path) -> Result<Bytes> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|cause| Error::reading(path, cause))?;
        if bytes.len() as u64 > limits::FILE_BYTES {
            return Err(TextError::TooLarge(name).into());
        }
        Ok(Bytes { name, bytes })
    }

    fn of_file(path: &Path) -> Result<Bytes> {
        Bytes::read(File::open(path).map_err(|cause| Error::reading(path, cause))?, path)
    }

    /// A file that a command is given, where `-` is standard input.
    #[cfg(feature = "cli")]
    pub fn of_argument(path: &Path) -> Result<Bytes> {
        if path == Path::new("-") {
            return Bytes::read(std::io::stdin().lock(), Path::new("standard input"));
        }
        Bytes::of_file(path)
    }

    /// A file that a scenario names at `place`.
    pub fn of_side_file(path: &Path, place: Span) -> Result<Bytes> {
        let help = "the path starts from the scenario's folder";
        let file = File::open(path).map_err(|cause| Error::reading(path, cause).at(place).help(help))?;
        Bytes::read(file, path).map_err(|error| error.at(place))
    }

    /// The usual ending of the files of its format, such as `pdf`, if its first bytes show one.
    pub fn format(&self) -> Option<&'static str> {
        infer::get(&self.bytes).map(|format| format.extension())
    }

    /// The text has `\n` for every line end, and no byte order mark.
    pub fn into_text(self) -> Result<Source> {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.bytes, true);
        // A byte order mark overrides the guess.
        let (text, encoding, is_malformed) = detector.guess(None, Utf8Detection::Allow).decode(&self.bytes);
        // DOS editors end a file with Ctrl-Z.
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let text = text.replace("\r\n", "\n").replace('\r', "\n");

        let is_unreadable = |c: char| c == '\0' || (is_malformed && c == char::REPLACEMENT_CHARACTER);
        let unreadable_line = text.lines().position(|line| line.contains(is_unreadable));
        let format = self.format().filter(|format| unreadable_line.is_some() || PRINTABLE_FORMATS.contains(format));
        let name = self.name;
        if let Some(format) = format {
            let error = TextError::OtherFormat { name, format: format.to_uppercase() };
            return Err(error.error().help("copy what it shows into a text file, or save it as plain text or CSV"));
        }
        if let Some(line) = unreadable_line {
            let error = TextError::NotText { name, line: line + 1, encoding: encoding.name() };
            return Err(error.error().help("save it as plain text or CSV, in UTF-8"));
        }
        Ok(Source { name, text })
    }
}

pub fn read_file(path: &Path) -> Result<Source> {
    Bytes::of_file(path)?.into_text()
}

#[cfg(feature = "cli")]
pub fn read_argument(path: &Path) -> Result<Source> {
    Bytes::of_argument(path)?.into_text()
}

pub fn read_side_file(path: &Path, place: Span) -> Result<Source> {
    Bytes::of_side_file(path, place)?.into_text().map_err(|error| error.at(place))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    fn text_of(bytes: &[u8]) -> Result<String> {
        Ok(Bytes::read(bytes, Path::new("f"))?.into_text()?.text)
    }

    #[test]
    fn every_saved_form_gives_the_same_text() {
        let text = "рука = \"Т7\"\nb = 1\n";
        let wide = |order: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
        let marked = format!("\u{feff}{text}");
        let forms = [
            marked.clone().into_bytes(),
            text.replace('\n', "\r\n").into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            wide(u16::to_le_bytes, &marked),
            wide(u16::to_be_bytes, &marked),
        ];
        for bytes in forms {
            assert_eq!(text_of(&bytes).unwrap(), text);
        }
    }

    #[test]
    fn the_code_pages_of_windows_are_told_apart() {
        for (encoding, text) in [
            (WINDOWS_1252, "Blatt;Anzahl\nStraße;10200\n"),
            (WINDOWS_1252, "Main;Probabilité\nCarré;0,024 %\n"),
            (WINDOWS_1251, "Комбинация;Число\nКаре;624\n"),
            (WINDOWS_1250, "Układ;Prawdopodobieństwo\nTrójka;2,11\n"),
        ] {
            assert_eq!(text_of(&encoding.encode(text).0).unwrap(), text);
        }
    }

    #[test]
    fn what_is_not_text_is_refused_with_its_format_or_its_line() {
        let refusal = |bytes: &[u8]| text_of(bytes).unwrap_err().message();
        assert!(refusal(b"PK\x03\x04\0\0\0\0\x08\0").ends_with("the format ZIP"));
        assert!(refusal(b"%PDF-1.4\n1 0 obj\n").ends_with("the format PDF"));
        assert!(refusal(b"4 Ash\n3 Fen\0\n").contains("line 2"));
        assert!(refusal(b"\xef\xbb\xbfa\nK\xf6nig").ends_with("line 2 cannot be read as UTF-8"));
        assert_eq!(text_of(b"BM,MZ\n1,2\n").unwrap(), "BM,MZ\n1,2\n");
    }
}
