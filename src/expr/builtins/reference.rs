//! Keeps docs/functions.md in step with the declarations.

use std::fmt::Write;

use itertools::Itertools;

use super::TOPICS;
use super::builtin::{Builtin, Decks, Takes, describe_sizes};

fn defined_for(builtin: &Builtin) -> String {
    let sizes = builtin.parameters.iter().filter_map(|(name, takes)| match takes {
        Takes::Sized(sizes) | Takes::Optional(Takes::Sized(sizes)) => {
            Some(format!("`{name}`: {}", describe_sizes(sizes)))
        }
        _ => None,
    });
    (builtin.decks != Decks::Any).then(|| builtin.decks.describe().to_owned()).into_iter().chain(sizes).join("; ")
}

fn page() -> String {
    let mut page =
        "# Functions\n\nThis page is made from the functions' declarations: `UPDATE_DOCS=1 cargo test reference` \
                    rewrites it.\nOperators, card sets and folds are in [expressions.md](expressions.md).\n"
            .to_owned();
    for (topic, builtins) in TOPICS {
        write!(page, "\n## {topic}\n\n| function | gives | needs |\n|---|---|---|\n").unwrap();
        for builtin in builtins {
            writeln!(
                page,
                "| `{}` | {} | {} |",
                builtin.signature(),
                builtin.help.replace('|', "\\|"),
                defined_for(builtin)
            )
            .unwrap();
        }
    }
    page
}

#[test]
fn the_reference_lists_the_declarations() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/functions.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, page()).unwrap();
    }
    assert_eq!(std::fs::read_to_string(path).unwrap(), page(), "run `UPDATE_DOCS=1 cargo test reference`");
}
