//! The forms of `page/forms.js`. Each field is text as it was typed, and one that is empty is left out.

use dealodds::preference::BidQuestion;
use dealodds::{Equity, View};
use serde::Deserialize;
use serde_json::Value;

use crate::failure::{Failure, of_field};
use crate::hints;
use crate::settings::{Settings, count, parsed};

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
        equity.game = parsed("game", &self.game)?.unwrap_or(equity.game);
        equity.by = parsed("by", &self.by)?;

        let answer = equity.answer(&Settings::default().options()?).map_err(of_field("players"))?;
        Ok(answer.view().to_html().into())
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
    lowest_bid: Option<String>,
    /// `play` or `weights`. Without it, as many deals are played as the call needs.
    analysis: Option<String>,
    layouts: Option<String>,
    /// If it is there, the talons are listed in place of the advice.
    talons: Option<String>,
}

impl BidForm {
    /// As HTML.
    pub fn answer(&self) -> Result<Value, Failure> {
        let (question, options) = (self.question()?, Settings::default().options()?);
        let views = match self.talons {
            Some(_) => question.talons(&options).map(|talons| vec![View::of_table(&talons, usize::MAX)]),
            None => question.answer(&options).map(|answer| answer.views(hints::with_fields)),
        };
        Ok(views.map_err(of_field("hand"))?.iter().map(View::to_html).collect::<String>().into())
    }

    fn question(&self) -> Result<BidQuestion, Failure> {
        let mut question = BidQuestion::new(&self.hand);
        question.seen.extend(self.seen.clone());
        question.rules.system = parsed("system", &self.system)?.unwrap_or(question.rules.system);
        question.rules.players = count("players", &self.players)?.unwrap_or(question.rules.players);
        question.pass_tricks = parsed("pass-tricks", &self.pass_tricks)?;
        question.seat = parsed("seat", &self.seat)?;
        question.lowest_bid = parsed("lowest-bid", &self.lowest_bid)?;
        question.play = self.analysis.as_deref() == Some("play");
        question.weights = self.analysis.as_deref() == Some("weights");
        question.layouts = count("layouts", &self.layouts)?;
        if question.weights && question.layouts.is_some() {
            let message = "advice by suit weights plays no deal out, so it takes no layouts".to_owned();
            return Err(Failure::new("layouts", message, "empty this field, or choose another analysis"));
        }
        Ok(question)
    }
}
