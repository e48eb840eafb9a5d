//! One entry of `[deal]`, as it is written.

use super::aim::read_aim;
use super::document::Entry;
use super::error::ScenarioError;
use super::ranges::RangeSpec;
use super::round::RoundSpec;
use super::template::{Scope, Template};
use crate::base::error::{BadInput, Result};
use crate::base::source::Located;
use crate::cards::CardSet;
use crate::expr::compile::{Aim, Scalar};
use crate::expr::graph::Extreme;
use crate::expr::stages::Ties;
use crate::expr::syntax::Expr;

pub(super) const KEYS: [&str; 14] = [
    "known",
    "size",
    "range",
    "from",
    "until",
    "ordered",
    "choose",
    "maximize",
    "minimize",
    "lookahead",
    "hidden",
    "sees",
    "ties",
    "mean",
];

#[derive(Clone, Debug)]
pub enum ZoneSpec {
    /// A size or known cards; a template may turn out to be either.
    Plain(Template),
    Range(RangeSpec),
    Sized {
        known: Option<Template>,
        size: Option<Template>,
        from: Option<Expr>,
        is_ordered: bool,
    },
    Until {
        known: Option<Template>,
        condition: Expr,
        from: Option<Expr>,
        aim: Option<Aim>,
    },
    Choice {
        list: Expr,
        aim: Option<Aim>,
    },
    Mean(Expr),
    Round(Box<RoundSpec>),
}

/// The cards of a zone whose size does not depend on the deal.
#[derive(Clone, Copy)]
pub struct Extent {
    pub known: CardSet,
    pub random: usize,
}

impl ZoneSpec {
    /// `depth` is the number of rounds that it is in.
    pub fn read(name: &Located<String>, entry: Entry, depth: usize) -> Result<ZoneSpec> {
        if !entry.is_section() {
            return Ok(ZoneSpec::Plain(Template::read(entry)?));
        }
        if RoundSpec::is_meant(entry.section()?) {
            return Ok(ZoneSpec::Round(Box::new(RoundSpec::read(name, entry.section()?, depth)?)));
        }
        let section = entry.section()?.only(&KEYS)?;
        section.exclude("range", &["known", "from", "until", "ordered", "choose"])?;
        section.exclude("choose", &["known", "size", "from", "until", "ordered"])?;
        section.exclude("until", &["size", "ordered"])?;
        section.exclude("ordered", &["known"])?;
        let of_other_steps = ["known", "size", "range", "from", "until", "ordered", "choose", "maximize", "minimize"];
        let help =
            "a mean deals no cards and makes no choice: give it a step of its own, as in `worth = { mean = \"pay\" }`";
        section.exclude("mean", &of_other_steps).map_err(|error| error.help(help))?;
        if let (Some(known), true) = (section.get("known"), ZoneSpec::is_hidden(entry)?) {
            let help = "deal the cards at random, as in `hole = { size = 1, hidden = true }`, and select them with \
                        `given = \"hole == cards('Ah')\"`";
            return Err(ScenarioError::HiddenAndKnown.at(known.span).help(help));
        }

        let aim = read_aim(section)?;
        if let Some(number) = section.optional("mean", read_mean)? {
            return Ok(ZoneSpec::Mean(number));
        }
        let known = section.optional("known", Template::read)?;
        let from = section.optional("from", Entry::expression)?;
        if let Some(list) = section.optional("choose", read_list)? {
            return Ok(ZoneSpec::Choice { list, aim });
        }
        if let Some(condition) = section.optional("until", Entry::expression)? {
            return Ok(ZoneSpec::Until { known, condition, from, aim });
        }
        if let Some(aim) = aim {
            let key = if aim.extreme == Extreme::Max { "maximize" } else { "minimize" };
            let help = "add `choose = \"…\"` for a choice among items, or `until = \"…\"` for one of when to stop";
            return Err(ScenarioError::Needs(key, "choose").at(aim.objective.span).help(help));
        }
        if let Some(hands) = section.optional("range", Template::read)? {
            return Ok(ZoneSpec::Range(RangeSpec::new(hands, section.optional("size", read_size)?)));
        }
        if known.is_none() || from.is_some() {
            section.require("size")?;
        }
        let size = section.optional("size", read_size)?;
        let is_ordered = section.optional("ordered", read_truth)?.unwrap_or(false);
        Ok(ZoneSpec::Sized { known, size, from, is_ordered })
    }

    /// Refuses a key of a step that is written as an entry of `[deal]`. With other values, these words are good names.
    pub fn refuse_stray_key(name: &Located<String>, entry: Entry) -> Result<()> {
        let is_of_no_zone = entry.as_truth().is_some() || entry.list().is_some();
        let names_ties = Ties::ALL.iter().any(|ties| entry.as_text() == Some(ties.name()));
        let example = match name.value.as_str() {
            "hidden" if is_of_no_zone => "hole = { size = 1, hidden = true }",
            "sees" if is_of_no_zone => "bet = { choose = \"…\", maximize = \"…\", sees = [\"hand\"] }",
            "ties" if names_ties => "bet = { choose = \"…\", maximize = \"…\", ties = \"first\" }",
            _ => return Ok(()),
        };
        let help = format!("write it inside the braces of its step, as in `{example}`");
        Err(ScenarioError::KeyAsStep(name.value.clone()).at(name.span).help(help))
    }

    /// Whether it makes its deal a staged one, whatever its size is.
    pub fn is_step(&self) -> bool {
        matches!(
            self,
            ZoneSpec::Sized { from: Some(_), .. }
                | ZoneSpec::Until { .. }
                | ZoneSpec::Choice { .. }
                | ZoneSpec::Mean(_)
                | ZoneSpec::Round(_)
        )
    }

    /// Whether an entry of `[deal]` is marked as one that no choice sees.
    pub fn is_hidden(entry: Entry) -> Result<bool> {
        let mark = entry.section().ok().and_then(|section| section.get("hidden"));
        mark.map_or(Ok(false), read_truth)
    }

    /// Those of its state, if it is a round.
    pub fn state_names(&self) -> impl Iterator<Item = &Located<String>> {
        let state = if let ZoneSpec::Round(round) = self { &round.keys.state[..] } else { &[] };
        state.iter().map(|own| &own.name)
    }

    pub fn is_ordered(&self) -> bool {
        matches!(self, ZoneSpec::Sized { is_ordered: true, .. })
    }

    pub fn is_until(&self) -> bool {
        matches!(self, ZoneSpec::Until { .. })
    }

    pub fn aim(&self) -> Option<&Aim> {
        if let ZoneSpec::Until { aim, .. } | ZoneSpec::Choice { aim, .. } = self { aim.as_ref() } else { None }
    }

    pub fn size_expression(&self) -> Option<&Expr> {
        if let ZoneSpec::Sized { size, .. } = self { size.as_ref()?.expression() } else { None }
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        let (templates, others, aim) = match self {
            ZoneSpec::Plain(only) => (vec![only], vec![], &None),
            ZoneSpec::Range(range) => (range.templates().collect(), vec![], &None),
            ZoneSpec::Sized { known, size, from, .. } => {
                (known.iter().chain(size).collect(), from.iter().collect(), &None)
            }
            ZoneSpec::Until { known, condition, from, aim } => {
                (known.iter().collect(), from.iter().chain([condition]).collect(), aim)
            }
            ZoneSpec::Choice { list, aim } => (vec![], vec![list], aim),
            ZoneSpec::Mean(number) => (vec![], vec![number], &None),
            ZoneSpec::Round(round) => (vec![], round.expressions(), &None),
        };
        let of_aim = aim.iter().flat_map(|aim| aim.sees.iter().flatten().chain([&aim.objective]));
        templates.into_iter().filter_map(Template::expression).chain(others).chain(of_aim).collect()
    }

    /// Its known cards, which are among those that are not `taken`.
    pub fn known(&self, taken: CardSet, scope: Scope) -> Result<CardSet> {
        let written = match self {
            ZoneSpec::Plain(cards) if matches!(cards.value(scope)?, Scalar::Text(_)) => Some(cards),
            ZoneSpec::Sized { known, .. } | ZoneSpec::Until { known, .. } => known.as_ref(),
            ZoneSpec::Plain(_)
            | ZoneSpec::Range(_)
            | ZoneSpec::Choice { .. }
            | ZoneSpec::Mean(_)
            | ZoneSpec::Round(_) => None,
        };
        written.map_or(Ok(CardSet::EMPTY), |known| known.parsed(scope, |text| scope.deck.take(text, taken)))
    }

    /// For a zone that is no choice and no `until`, and whose size mentions no other.
    pub fn extent(&self, taken: CardSet, scope: Scope) -> Result<Extent> {
        let known = self.known(taken, scope)?;
        let written = match self {
            ZoneSpec::Range(range) => return Ok(Extent { known, random: range.size(scope)? }),
            ZoneSpec::Plain(size) if !matches!(size.value(scope)?, Scalar::Text(_)) => size,
            ZoneSpec::Sized { size: Some(size), .. } => size,
            _ => return Ok(Extent { known, random: 0 }),
        };
        let size = written.count(scope)?;
        let random = size.checked_sub(known.len()).ok_or_else(|| {
            let error = ScenarioError::KnownExceedsSize { known: known.len(), size };
            error.at(written.span()).help("`size` counts the known cards too")
        })?;
        Ok(Extent { known, random })
    }
}

/// A size cannot be cards, so its text is an expression with braces or without.
fn read_size(entry: Entry) -> Result<Template> {
    match Template::read(entry)? {
        Template::Plain(plain) if matches!(plain.value, Scalar::Text(_)) => Ok(Template::Braced(entry.expression()?)),
        template => Ok(template),
    }
}

fn read_list(entry: Entry) -> Result<Expr> {
    entry.expression().map_err(|error| match entry.list() {
        Some(_) => error.help("the whole list goes in double quotes, as in `choose = \"['hit', 'stand']\"`"),
        None => error,
    })
}

fn read_mean(entry: Entry) -> Result<Expr> {
    entry.expression().map_err(|error| match entry.as_text() {
        None => {
            error.help("write one expression in double quotes, as in `mean = \"pay\"`; each mean is a step of its own")
        }
        Some(_) => error,
    })
}

pub(super) fn read_truth(entry: Entry) -> Result<bool> {
    entry.as_truth().ok_or_else(|| entry.mismatch("a truth value").help("write `true` or `false`, without quotes"))
}
