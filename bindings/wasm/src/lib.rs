//! The live page's way into the library: a request in JSON, and its reply. `page/engine.js` has the same types.

mod catalogue;
mod failure;
mod forms;
mod hints;
mod host;
mod settings;
mod work;

use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

use forms::{BidForm, EquityForm};
use work::{Claims, Work};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Describe { work: Work },
    Plan { work: Work },
    Run { work: Work, claims: Claims },
    Deals { work: Work, count: u64 },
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
        Request::Catalogue => Ok(catalogue::all()),
        Request::Describe { work } => work.describe(),
        Request::Plan { work } => work.plan(),
        Request::Run { work, claims } => work.run(claims),
        Request::Deals { work, count } => work.deals(*count),
        Request::Equity { form } => form.answer(),
        Request::Bid { form } => form.answer(),
    };
    let edited = match &request {
        Request::Describe { work } | Request::Plan { work } | Request::Run { work, .. } => Some(work.name.as_str()),
        _ => None,
    };
    match reply {
        Ok(value) => json!({ "value": value }).to_string(),
        Err(failure) => json!({ "failure": failure.to_json(edited) }).to_string(),
    }
}
