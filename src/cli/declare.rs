//! `dealodds declare`

use clap::Args;
use itertools::Itertools;

use super::console::{Console, say};
use super::notation::Notation;
use super::open_play::{Declaration, MISERE_FLOOR, Place, Questions, Rules, Sampling};
use crate::base::error::{BadInput, Result};
use crate::cards::{CardSet, Deck};
use crate::games::preference::{Bid, HAND_SIZE, Hand};
use crate::output::{Format, Table, View};

const EXAMPLES: &str = "\
Examples:
  dealodds declare 'Т7 ТВ9 1087 ТКВ8' --seat second
  dealodds declare A7.AKQJ9.T.AKJ8 --bid 7d --seat first --system rostov
  dealodds declare 789TJQ.789.QK.9 --bid misere --seat third";

const CARDS: usize = HAND_SIZE + 2;
const GAME_LAYOUTS: u32 = 1000;
/// A misère takes longer to solve.
const MISERE_LAYOUTS: u32 = 400;
const DEFAULT_PLACE: Place = Place::Second;
/// For people. CSV and JSON have all.
const SHOWN_ROWS: usize = 10;

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Declare {
    /// The hand and the talon: twelve cards, with suit signs or as four groups in the order ♠ ♣ ♦ ♥; `-` is a void
    #[arg(allow_hyphen_values = true)]
    cards: String,
    /// The bid that won the auction, such as 7c, 7♥, 6nt or misere
    #[arg(long, default_value = "6s")]
    bid: Bid,
    #[command(flatten)]
    rules: Rules,
    /// The format of standard output
    #[arg(long, value_enum, default_value = "table")]
    format: Format,
    #[command(flatten)]
    sampling: Sampling,
}

#[derive(Debug, thiserror::Error)]
#[error("a hand with the talon has {CARDS} cards, but this one has {0}")]
struct WrongSize(usize);

impl BadInput for WrongSize {}

impl Declare {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let notation = Notation::like(&self.cards);
        let hand = Hand::from(Deck::preference().take(&self.cards, CardSet::EMPTY)?);
        if hand.len() != CARDS {
            let error = WrongSize(hand.len()).error().note(format!("it was read as {}", notation.hand(hand)));
            return Err(error.help("add the talon to the hand; `dealodds bid` is for the ten cards before it"));
        }
        if self.sampling.seat.is_none() {
            say(&format!("warning: no `--seat` is given, so this is for the {} hand", DEFAULT_PLACE.name()));
        }

        let layouts =
            self.sampling.layouts.unwrap_or(if self.bid == Bid::Misere { MISERE_LAYOUTS } else { GAME_LAYOUTS });
        let place = self.sampling.seat.unwrap_or(DEFAULT_PLACE);
        let questions =
            Questions { rules: &self.rules, sampling: &self.sampling, layouts, hand, seen: Hand::default() };
        let mut declarations = questions.declarations(place, self.bid)?;
        declarations.sort_by(|a, b| b.vists.value.total_cmp(&a.vists.value));

        if self.format.is_for_programs() {
            let rows = declarations.iter().map(|declaration| declaration.cells(notation)).collect();
            console.print_table(self.format, &Table::listed("declare", &Declaration::COLUMNS, rows));
            return Ok(());
        }
        let Rules { system, players } = &self.rules;
        let title = format!(
            "{} after a bid of {}, on the {} hand ({system}, {players} players)",
            notation.hand(hand),
            self.bid,
            place.name()
        );
        let seed = self.sampling.seed;
        let mut notes = vec![format!("Open play on {layouts} layouts (seed {seed}). ± is the 95% margin.")];
        notes.extend((self.bid == Bid::Misere).then(|| MISERE_FLOOR.to_owned()));
        notes.push(advice(&declarations, notation));
        console.print_view(self.format, &view(title, &declarations, notation).with_notes(notes));
        Ok(())
    }
}

fn view(title: String, declarations: &[Declaration], notation: Notation) -> View {
    let row = |declaration: &Declaration| {
        vec![
            notation.cards(declaration.discard),
            declaration.contract.to_string(),
            format!("{:.2}", declaration.tricks),
            format!("{:.1}%", 100.0 * declaration.made),
            format!("{:.1}", declaration.vists.value),
            format!("{:.1}", declaration.vists.margin()),
        ]
    };
    let rows = declarations.iter().take(SHOWN_ROWS).map(row).collect();
    View::new(title, &["discard", "contract", "tricks", "made", "vists", "±"], rows)
}

/// `declarations` has the best first.
fn advice(declarations: &[Declaration], notation: Notation) -> String {
    let best = &declarations[0];
    let advice = format!("Discard {} and play {}.", notation.cards(best.discard), best.contract);
    let is_as_good =
        |other: &&Declaration| other.vists.value == best.vists.value || other.vists.is_close_to(best.vists);
    match declarations[1..].iter().filter(is_as_good).collect_vec()[..] {
        [] => advice,
        [other] => format!(
            "{advice} Within the errors, {} without {} is as good.",
            other.contract,
            notation.cards(other.discard)
        ),
        ref others => format!("{advice} Within the errors, {} other choices are as good.", others.len()),
    }
}
