//! The names that the editor completes, and that its reference lists.

use dealodds::Function;
use serde_json::{Value, json};

pub fn all() -> Value {
    let entry = |Function { name, signature, help, topic, .. }| json!({ "name": name, "signature": signature, "help": help, "topic": topic });
    json!({
        "functions": Vec::from_iter(dealodds::functions().into_iter().map(entry)),
        "names": Vec::from_iter(dealodds::built_in_names()),
    })
}
