//! The live page's way into the library: a request in JSON, and its reply. `page/engine.js` has the same types.

mod catalogue;
mod failure;
mod forms;
mod hints;
mod host;
mod settings;
mod vocabulary;
mod work;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

use failure::Failure;
use forms::{BidForm, EquityForm};
use work::{Claims, Work};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Request {
    Contents,
    Describe { work: Work },
    Plan { work: Work },
    Run { work: Work, claims: Claims },
    Deals { work: Work, count: u64 },
    Cards { work: Work },
    Tables { html: String },
    Equity { form: EquityForm },
    Bid { form: BidForm },
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| host::panicked(&panic.to_string())));
    dealodds::on_warning(|warning| host::say(&format!("warning: {warning}")));
}

/// Gives `{"value": …}` or `{"failure": …}`.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    let request = serde_json::from_str(request).expect("the page makes the requests");
    let reply = match &request {
        Request::Contents => Ok(json!({ "catalogue": catalogue::all(), "builtIn": vocabulary::all() })),
        Request::Describe { work } => work.describe().map_err(|failure| work.blame(failure)),
        Request::Plan { work } => work.plan().map_err(|failure| work.blame(failure)),
        Request::Run { work, claims } => work.run(claims).map_err(|failure| work.blame(failure)),
        Request::Deals { work, count } => work.deals(*count),
        Request::Cards { work } => work.cards(),
        Request::Tables { html } => dealodds::tables_in_html(html).map(Value::from).map_err(Failure::from),
        Request::Equity { form } => form.answer(),
        Request::Bid { form } => form.answer(),
    };
    match reply {
        Ok(value) => json!({ "value": value }).to_string(),
        Err(failure) => json!({ "failure": failure }).to_string(),
    }
}
