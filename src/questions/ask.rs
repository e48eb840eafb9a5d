//! One question about one deal.

use std::path::Path;

use itertools::Itertools;

use super::against::Against;
use super::error::QuestionError;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::cards::Deck;
use crate::expr::syntax::is_name;
use crate::scenario::{Data, Fields, Scenario};

/// Of the scenario, its table and its claim.
const NAME: &str = "ask";

/// The question of `dealodds ask`. Its parts are written as for that command: what reads as a TOML value is one, and
/// anything else is text.
///
/// ```
/// use dealodds::{Ask, Options};
///
/// let mut ask = Ask::new();
/// ask.deck("poker").zone("hand", "5").by(Some("aces"), "len(hand & aces)");
/// let tables = dealodds::run(&ask.scenario()?, &Options::new())?;
///
/// assert_eq!(tables[0].rows().last().unwrap()[..2], ["4", "48"]);
/// # Ok::<(), dealodds::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Ask {
    deck: Option<String>,
    ranking: Option<String>,
    given: Vec<String>,
    parameters: Vec<Entry>,
    zones: Vec<Entry>,
    definitions: Vec<Entry>,
    by: Vec<Entry>,
    values: Vec<Entry>,
    against: Option<Against>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Entry {
    name: String,
    text: String,
}

impl Entry {
    fn new(name: &str, text: &str) -> Entry {
        Entry { name: name.to_owned(), text: text.to_owned() }
    }

    /// Without a name, the text is `name=expression` or an expression that is its own name.
    fn of_expression(name: Option<&str>, text: &str) -> Entry {
        match (name, text.split_once('=')) {
            (Some(name), _) => Entry::new(name, text),
            (None, Some((name, rest))) if is_name(name.trim()) && !rest.starts_with('=') => {
                Entry::new(name.trim(), rest)
            }
            (None, _) => Entry::new(text.trim(), text),
        }
    }
}

impl Ask {
    /// A question with no parts yet.
    pub fn new() -> Ask {
        Ask::default()
    }

    /// A deck's name, a deck in braces, or the path of a deck list.
    pub fn deck(&mut self, deck: &str) -> &mut Ask {
        self.deck = Some(deck.to_owned());
        self
    }

    /// The order of poker hands.
    pub fn ranking(&mut self, ranking: &str) -> &mut Ask {
        self.ranking = Some(ranking.to_owned());
        self
    }

    /// Adds a zone: a number of cards, known cards, or a zone in braces.
    pub fn zone(&mut self, name: &str, cards: &str) -> &mut Ask {
        self.zones.push(Entry::new(name, cards));
        self
    }

    /// Adds a condition that the deals must meet.
    pub fn given(&mut self, condition: &str) -> &mut Ask {
        self.given.push(condition.to_owned());
        self
    }

    /// Adds a parameter. A list such as `[1, 2]` or a range such as `12..22` is swept.
    pub fn parameter(&mut self, name: &str, values: &str) -> &mut Ask {
        self.parameters.push(Entry::new(name, values));
        self
    }

    /// Defines a name or a function, as `[let]` does.
    pub fn define(&mut self, name: &str, expression: &str) -> &mut Ask {
        self.definitions.push(Entry::new(name, expression));
        self
    }

    /// Tallies the deals by an expression. Without a `name` it is its own, or is written `name=expression`.
    pub fn by(&mut self, name: Option<&str>, expression: &str) -> &mut Ask {
        self.by.push(Entry::of_expression(name, expression));
        self
    }

    /// Adds a value over all deals, such as `P(…)`. It is named as for [`Ask::by`].
    pub fn value(&mut self, name: Option<&str>, expression: &str) -> &mut Ask {
        self.values.push(Entry::of_expression(name, expression));
        self
    }

    /// Claims that a published table is the answer, for [`verify`](crate::verify) to check.
    pub fn against(&mut self, published: Against) -> &mut Ask {
        self.against = Some(published);
        self
    }

    /// The scenario that has this question as its one table.
    pub fn scenario(&self) -> Result<Scenario> {
        if self.values.is_empty() && self.by.is_empty() {
            return Err(QuestionError::NoQuestion.with_hint());
        }
        Scenario::from_fields(NAME, &self.fields())
    }

    fn fields(&self) -> Fields {
        let mut fields = Fields::new();
        if let Some(deck) = &self.deck {
            fields.add("deck", typed_deck(deck));
        }
        if let Some(ranking) = &self.ranking {
            fields.add("ranking", typed(ranking));
        }
        fields.add("given", self.given.clone());
        fields.add("params", section(&self.parameters, typed));
        fields.add("deal", section(&self.zones, typed));
        fields.add("let", section(&self.definitions, expression));

        let mut table = Fields::new().with("name", NAME);
        for (key, entries) in [("by", &self.by), ("values", &self.values)] {
            if !entries.is_empty() {
                table.add(key, section(entries.iter().unique(), expression));
            }
        }
        fields.add("table", vec![table]);
        if let Some(against) = &self.against {
            fields.add("claim", vec![against.claim(NAME)]);
        }
        fields
    }
}

fn section<'a>(entries: impl IntoIterator<Item = &'a Entry>, read: fn(&str) -> Data) -> Fields {
    let mut fields = Fields::new();
    for Entry { name, text } in entries {
        fields.add(name, read(text));
    }
    fields
}

fn expression(text: &str) -> Data {
    text.into()
}

/// A value as a file has it, a range such as `12..22`, or else text.
fn typed(text: &str) -> Data {
    let number = |text: &str| Number::parse(text.trim()).map(|_| Data::Number(text.trim().to_owned()));
    match text.split_once("..").and_then(|(from, to)| number(from).zip(number(to))) {
        Some((from, to)) => Fields::new().with("from", from).with("to", to).into(),
        None => Data::Typed(text.to_owned()),
    }
}

/// As [`typed`], or the path of a deck list.
fn typed_deck(text: &str) -> Data {
    let is_other = Deck::NAMES.contains(&text) || text.trim_start().starts_with(['{', '"', '\'']);
    if !is_other && (text.contains(['.', '/', '\\']) || Path::new(text).is_file()) {
        return Fields::new().with("list", text).into();
    }
    typed(text)
}
