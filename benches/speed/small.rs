//! Questions so small that their time is mostly that of reading, compiling and planning.

use dealodds::{Method, Scenario};

use crate::harness::{Row, best_of_rounds, moments, one_thread, run, time};

pub const ROWS: &[Row] = &[
    ("small question: lands in seven cards", || {
        row("deck.cards = { land = 24, spell = 36 }\ndeal.hand = 7", "len(hand & land)", 7.0 * 24.0 / 60.0)
    }),
    ("small question: points of a bridge hand", || row("deck = 'bridge'\ndeal.hand = 13", "hcp(hand)", 10.0)),
    ("small question: two known hands on a turn", || {
        let deal = "deck = 'poker'\ndeal = { a = 'As Ah', b = 'Kd Kc', board = { known = '2c 7d 9h Js', size = 5 } }";
        // Two kings among the 44 cards that are left beat the aces.
        row(deal, "if strength(a + board) > strength(b + board) then 1 else 0", 42.0 / 44.0)
    }),
];

/// The whole time beside that up to the plan. The `key` must have this `mean`.
fn row(deal: &str, key: &str, mean: f64) -> String {
    let text = format!("{deal}\ntable = [{{ name = 't', by.key = '{key}' }}]");
    let options = one_thread(Method::Auto);
    assert!((moments(&run(&text, &options)).0 - mean).abs() < 1e-9);
    let whole = best_of_rounds(|| drop(run(&text, &options)));
    let plan = || dealodds::plan(&Scenario::parse("bench", &text).unwrap(), &options).unwrap();
    let planning = best_of_rounds(|| assert_eq!(plan().len(), 1));
    format!("{} | up to the plan | {} |", time(whole), time(planning))
}
