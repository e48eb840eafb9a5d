//! `dealodds accordion`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use itertools::Itertools;

use super::console::Console;
use super::error::CommandError;
use super::progress::Progress;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Source};
use crate::base::text;
use crate::batch::{Inputs, Options, Runner, write_file};
use crate::cards::{CardSet, Deck, Suited, is_separator};
use crate::scenario::{Fields, Scenario};

/// The zone, whose cards they are, and how many.
const LINES: [(&str, &str, usize); 3] =
    [("hero", "the first player", 2), ("villain", "the second player", 2), ("flop", "the table", 3)];
const FORMAT: &str =
    "the lines are the first player's cards, the second's and the flop, as in `2H 7S`, `AD AC`, `2C 7C AH`";
const DECIMALS: usize = 6;

#[derive(Args)]
#[command(after_help = "Example:\n  printf '2H 7S\\nAD AC\\n2C 7C AH\\n' | dealodds accordion")]
pub struct Accordion {
    /// Three lines: two cards, two cards and the flop [default: standard input]
    input: Option<PathBuf>,
    /// Gets the first player's chances to win, tie and lose [default: standard output]
    output: Option<PathBuf>,
    /// Compare hands by the ordinary rules, not by category alone
    #[arg(long)]
    kickers: bool,
}

impl Accordion {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let input = self.input.as_deref().unwrap_or(Path::new("-"));
        let output = self.output.as_deref().filter(|&path| path != Path::new("-"));
        let mut inputs = Inputs::default();
        if input == Path::new("-") {
            inputs.add_standard_input();
        } else {
            inputs.add(input);
        }
        inputs.protect_from(output.map(Path::to_owned), "name another file for the output")?;

        let source = Arc::new(text::read_argument(input)?);
        let hands = read_hands(&source).map_err(|error| error.in_source(&source))?;

        let tables = Runner::new(&Options::new().threads(1), &Progress::HIDDEN)?.run(&self.scenario(hands)?)?;
        let line = tables[0].values()?.iter().map(|chance| chance.fixed(DECIMALS)).join(" ");
        match output {
            Some(path) => write_file(path, |out| writeln!(out, "{line}"))?,
            None => console.print(|out| writeln!(out, "{line}")),
        }
        Ok(())
    }

    /// Its table has the first player's chances to win, to tie and to lose.
    fn scenario(&self, hands: Vec<String>) -> Result<Scenario> {
        let mut deal = Fields::new().with("to_come", 2);
        for ((zone, ..), cards) in LINES.into_iter().zip(hands) {
            deal.add(zone, cards);
        }
        let value = if self.kickers { "strength" } else { "category" };
        let chances = [">", "==", "<"].map(|relation| format!("P(value(hero) {relation} value(villain))"));
        let fields = Fields::new()
            .with("deck", "poker")
            .with("deal", deal)
            .with("let", Fields::new().with("value(hand)", format!("{value}(hand + flop + to_come)")))
            .with("table", vec![Fields::new().with("name", "chances").with("values", chances.to_vec())]);
        Scenario::from_fields("accordion", &fields)
    }
}

/// The three lines of cards, in plain notation.
fn read_hands(source: &Source) -> Result<Vec<String>> {
    let (deck, mut start) = (Deck::Suited(Suited::poker()), 0);
    // What a spreadsheet or a Markdown table puts between cells is no part of a card.
    let line = |line: &str| {
        start += line.len();
        Located::new(line.replace(['|', '"', ':'], " "), start - line.len()..start - line.len() + line.trim_end().len())
    };
    let lines = source
        .text
        .split_inclusive('\n')
        .map(line)
        .filter(|line| line.value.contains(char::is_alphanumeric))
        .collect_vec();
    let titles =
        lines.iter().take(lines.len().saturating_sub(LINES.len())).take_while(|line| is_title(&deck, &line.value));
    let lines = &lines[titles.count()..];
    if lines.len() != LINES.len() {
        let span = lines.get(LINES.len()).or(lines.last()).map(|line| line.span).unwrap_or_default();
        return Err(CommandError::LineCount(lines.len()).at(span).help(FORMAT));
    }
    let mut taken = CardSet::EMPTY;
    let read = |(line, (_, whose, expected)): (&Located<String>, (&str, &'static str, usize))| {
        let cards = deck.take(line.value.trim(), taken).map_err(|error| error.at(line.span))?;
        if cards.len() != expected {
            return Err(CommandError::CardCount { expected, whose, found: cards.len() }.at(line.span).help(FORMAT));
        }
        taken |= cards;
        Ok(deck.list(cards))
    };
    lines.iter().zip(LINES).map(read).collect()
}

/// A line of cards with a slip in one, as `2H 7X`, is no title.
fn is_title(deck: &Deck, line: &str) -> bool {
    let are_cards = |text: &str| deck.take(text, CardSet::EMPTY).is_ok();
    let mut words = line.split(is_separator).filter(|word| !word.is_empty());
    !are_cards(line) && (words.clone().any(|word| word.chars().count() > 3) || !words.any(are_cards))
}
