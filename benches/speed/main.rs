//! The figures of docs/performance.md: `cargo bench`, or `cargo bench -- WORD` for the rows whose name has that word.
//!
//! Each row times the product, through the scenario language, beside its peer in the same run. The two take turns, the
//! best time of each counts, and every result is checked.

mod batches;
mod counting;
mod dealer;
mod equity;
mod harness;
mod play;
mod sampling;

fn main() {
    let filters: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    println!("| work | dealodds | against | its figure | ratio |\n|---|--:|---|--:|--:|");
    for (name, row) in [sampling::ROWS, counting::ROWS, equity::ROWS, play::ROWS, batches::ROWS].concat() {
        if filters.is_empty() || filters.iter().any(|filter| name.contains(filter)) {
            println!("| {name} | {} |", row());
        }
    }
}
