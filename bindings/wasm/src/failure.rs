//! Why a request has no answer, in parts that the page lays out. `page/engine.js` has the same types.

use dealodds::{Error, Location};
use serde::Serialize;

use crate::hints;

/// The field that holds a scenario's own text.
const TEXT: &str = "text";

#[derive(Debug, Serialize)]
pub struct Failure(Box<Parts>);

#[derive(Debug, Default, Serialize)]
struct Parts {
    message: String,
    notes: Vec<String>,
    advice: Option<String>,
    /// The field at fault, by its name in the request.
    field: Option<String>,
    /// The words at fault.
    words: Option<String>,
    /// Where they are, if that is in a text of several lines.
    place: Option<Place>,
}

#[derive(Debug, Serialize)]
struct Place {
    /// The name of the scenario, or the path of a file that it names.
    #[serde(skip)]
    file: String,
    /// From 1.
    line: usize,
    /// The rest of the line, on either side of the words.
    before: String,
    after: String,
    /// In units of UTF-16, as the editor counts.
    offset: usize,
}

impl Place {
    fn new(Location { file, text, bytes, .. }: Location) -> Place {
        let (above, below) = (&text[..bytes.start], &text[bytes.end..]);
        Place {
            file: file.to_owned(),
            line: 1 + above.matches('\n').count(),
            before: above.rsplit('\n').next().unwrap_or_default().to_owned(),
            after: below.split('\n').next().unwrap_or_default().to_owned(),
            offset: above.encode_utf16().count(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        let error = error.worded(hints::with_fields);
        Failure(Box::new(Parts {
            message: error.message(),
            notes: error.notes().to_vec(),
            advice: error.advice().map(str::to_owned),
            field: error.field().map(str::to_owned),
            words: error.words().map(str::to_owned),
            place: error.location().map(Place::new),
        }))
    }
}

impl Failure {
    pub fn new(field: &str, message: String, advice: &str) -> Failure {
        let parts = Parts { message, advice: Some(advice.to_owned()), ..Parts::default() };
        Failure(Box::new(parts)).in_field(field)
    }

    /// Blames `field`, unless another is at fault already.
    pub fn in_field(mut self, field: &str) -> Failure {
        self.0.field.get_or_insert_with(|| field.to_owned());
        self
    }

    /// Blames the text that it points into: that of the scenario `name`, or one of its files.
    pub fn in_scenario(mut self, name: &str, text: &str) -> Failure {
        let field = match &self.0.place {
            None => return self,
            Some(place) if place.file != name => file_field(&place.file),
            Some(place) if place.offset <= text.encode_utf16().count() => TEXT.to_owned(),
            // The claim about a pasted table is listed below the scenario's text, on lines that nobody sees.
            Some(_) => {
                self.0.place = None;
                return self;
            }
        };
        self.in_field(&field)
    }
}

pub fn file_field(path: &str) -> String {
    format!("file.{path}")
}

/// For `map_err`: makes an error one of this field.
pub fn of_field(field: &str) -> impl Fn(Error) -> Failure {
    move |error| Failure::from(error).in_field(field)
}
