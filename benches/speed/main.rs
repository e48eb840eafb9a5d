//! The figures of docs/performance.md: `cargo bench`, or `cargo bench -- WORD` for the rows whose name has that word.
//!
//! Each row times the product, through the scenario language, beside its peer in the same run. The two take turns, the
//! best time of each counts, and every result is checked. The groups `survey`, `phrasings`, `estimates` and `calls` come
//! last, with reports of their own.

mod advice;
mod all_pass;
mod batches;
mod bundled;
mod calls;
mod counting;
mod dealer;
mod division;
mod equity;
mod estimates;
mod files;
mod games;
mod harness;
mod holdem;
mod phrasings;
mod play;
mod program;
mod published;
mod rankings;
mod rounds;
mod sampling;
mod showdowns;
mod small;
mod stages;
mod survey;
mod ten_seats;
mod video_poker;

fn main() {
    let filters: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_wanted = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));

    let mut rows = [
        sampling::ROWS,
        ten_seats::ROWS,
        counting::ROWS,
        small::ROWS,
        rankings::ROWS,
        stages::ROWS,
        rounds::ROWS,
        showdowns::ROWS,
        division::ROWS,
        equity::ROWS,
        play::ROWS,
        all_pass::ROWS,
        advice::ROWS,
        bundled::ROWS,
        batches::ROWS,
        published::ROWS,
    ]
    .concat();
    rows.retain(|(name, _)| is_wanted(name));
    if !rows.is_empty() {
        println!("| work | dealodds | against | its figure | ratio |\n|---|--:|---|--:|--:|");
    }
    for (name, row) in rows {
        println!("| {name} | {} |", row());
    }
    if is_wanted("survey") {
        survey::run();
    }
    if is_wanted("phrasings") {
        phrasings::run();
    }
    if is_wanted("estimates") {
        estimates::run();
    }
    if is_wanted("calls") {
        calls::run();
    }
}
