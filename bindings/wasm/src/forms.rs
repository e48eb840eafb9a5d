//! The forms of `page/forms.js`. Each field is text as it was typed, and one that is empty is left out.

use dealodds::preference::BidQuestion;
use dealodds::{Equity, View};
use serde::Deserialize;
use serde_json::Value;

use crate::failure::Failure;
use crate::hints;
use crate::settings::{Settings, whole};

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct EquityForm {
    /// One a line.
    players: String,
    board: String,
    dead: String,
    game: Option<String>,
    by: Option<String>,
}

impl EquityForm {
    /// As HTML.
    pub fn answer(&self) -> Result<Value, Failure> {
        let mut equity = Equity::new(self.players.lines().filter(|line| !line.trim().is_empty()));
        equity.board.clone_from(&self.board);
        equity.dead.clone_from(&self.dead);
        if let Some(game) = &self.game {
            equity.game = game.parse()?;
        }
        equity.by = self.by.as_deref().map(str::parse).transpose()?;
        Ok(equity.answer(&Settings::default().options()?)?.view().to_html().into())
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct BidForm {
    hand: String,
    seen: Option<String>,
    system: Option<String>,
    players: Option<String>,
    pass_tricks: Option<String>,
    seat: Option<String>,
}

impl BidForm {
    /// As HTML.
    pub fn answer(&self) -> Result<Value, Failure> {
        let mut question = BidQuestion::new(&self.hand);
        question.seen.extend(self.seen.clone());
        if let Some(system) = &self.system {
            question.rules.system = system.parse()?;
        }
        if let Some(players) = &self.players {
            question.rules.players = whole("players", players)?.try_into().unwrap_or(usize::MAX);
        }
        question.pass_tricks = self.pass_tricks.as_deref().map(str::parse).transpose()?;
        question.seat = self.seat.as_deref().map(str::parse).transpose()?;

        let answer = question.answer(&Settings::default().options()?)?;
        Ok(answer.views(hints::with_fields).iter().map(View::to_html).collect::<String>().into())
    }
}
