//! The declaration of a built-in function, and the checks of a call against it.

use std::ops::RangeInclusive;

use crate::base::error::{BadInput, Result};
use crate::base::limits::DECK_CARDS;
use crate::base::source::Span;
use crate::cards::{Deck, Suited};
use crate::expr::ExprError;
use crate::expr::compile::{Compiler, Operand, StatisticKind, Value};
use crate::expr::graph::{Graph, NodeId};
use crate::expr::syntax::Call;
use crate::games::words::name_for;

pub struct Builtin {
    pub name: &'static str,
    pub(super) parameters: &'static [(&'static str, Takes)],
    pub(super) decks: Decks,
    /// What it returns, in one line.
    pub(super) help: &'static str,
    pub(super) body: Body,
}

/// What an argument must be.
pub(super) enum Takes {
    Number,
    Truth,
    Cards,
    Sized(RangeInclusive<usize>),
    /// A label that is the same in every deal.
    Text,
    /// One of these labels, which the first entry describes.
    Choice(&'static str, &'static [&'static str]),
    /// A label of preference, for which players have words of their own. The body checks it.
    Term,
    /// The body checks it.
    Other,
    /// This, or nothing. Only the last arguments can be left out.
    Optional(&'static Takes),
    /// The body checks them, and there may be any number.
    More,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Decks {
    Any,
    Suited,
    /// One copy of each card, and no jokers.
    Plain,
    Preference,
    Bridge,
}

pub(super) enum Body {
    Native(fn(&mut Compiler, &[Operand], Span) -> Result<Value>),
    /// It compiles its own arguments, as not every deal reaches each.
    Lazy(for<'a> fn(&mut Compiler<'a>, &'a Call, Span) -> Result<Value>),
    /// An expression of the parameters.
    Written(&'static str),
    Statistic(fn(&Compiler, &[Operand]) -> Result<StatisticKind>),
}

pub fn check_count(call: &Call, count: RangeInclusive<usize>, span: Span) -> Result<()> {
    if count.contains(&call.arguments.len()) {
        return Ok(());
    }
    let expected = match count.into_inner() {
        (1, 1) => "1 argument".to_owned(),
        (least, usize::MAX) => format!("{least} or more arguments"),
        (least, most) if least == most => format!("{least} arguments"),
        (least, most) => format!("{least} to {most} arguments"),
    };
    Err(ExprError::ArgumentCount { name: call.name.value.clone(), expected, found: call.arguments.len() }.at(span))
}

impl Builtin {
    pub fn is_statistic(&self) -> bool {
        matches!(self.body, Body::Statistic(_))
    }

    /// Whether it takes milliseconds for a full deal, so that a million deals would take hours.
    pub fn is_slow(&self) -> bool {
        [super::all_pass::NAME, super::double_dummy::NAME].contains(&self.name)
    }

    pub fn needs_deck(&self) -> bool {
        self.decks != Decks::Any
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.name, self.parameters.iter().map(|parameter| parameter.0).collect::<Vec<_>>().join(", "))
    }

    pub fn arity(&self) -> RangeInclusive<usize> {
        let count = self.parameters.len();
        if let Some((_, Takes::More)) = self.parameters.last() {
            return count - 1..=usize::MAX;
        }
        let is_optional = |(_, takes): &&(&str, Takes)| matches!(takes, Takes::Optional(_));
        count - self.parameters.iter().rev().take_while(is_optional).count()..=count
    }

    /// Compiled and checked.
    pub fn arguments<'a>(&self, compiler: &mut Compiler<'a>, call: &'a Call, span: Span) -> Result<Vec<Operand>> {
        let mut arguments = compiler.arguments(call, self.arity(), span)?;
        for ((_, takes), argument) in self.parameters.iter().zip(&mut arguments) {
            if let (Takes::Term | Takes::Choice(..), Value::Text(label)) = (takes, &mut argument.value) {
                label.text = name_for(&label.text).into();
            }
        }
        self.check(compiler, &arguments)?;
        Ok(arguments)
    }

    pub fn check(&self, compiler: &mut Compiler, arguments: &[Operand]) -> Result<()> {
        for ((_, takes), argument) in self.parameters.iter().zip(arguments) {
            self.check_argument(compiler, takes, argument)?;
        }
        Ok(())
    }

    fn check_argument(&self, compiler: &mut Compiler, takes: &Takes, argument: &Operand) -> Result<()> {
        match takes {
            Takes::Number => drop(argument.number()?),
            Takes::Truth => drop(argument.truth()?),
            Takes::Cards => drop(argument.cards()?),
            Takes::Sized(sizes) => check_size(compiler, self.name, argument.cards()?, sizes, argument.span),
            Takes::Text => drop(argument.text()?),
            Takes::Choice(what, labels) => {
                compiler.choice(argument, what, &labels.iter().map(|&label| (label, ())).collect::<Vec<_>>())?;
            }
            Takes::Optional(takes) => self.check_argument(compiler, takes, argument)?,
            Takes::Term | Takes::Other | Takes::More => {}
        }
        Ok(())
    }
}

/// Makes it a fault of the function `name` if the set has another number of cards.
pub fn check_size(compiler: &mut Compiler, name: &'static str, set: NodeId, sizes: &RangeInclusive<usize>, span: Span) {
    let graph = compiler.graph();
    let (size, bounds) = (graph.len(set), graph.set_bounds(set));
    let (least, most) = (graph.number(*sizes.start()), graph.number(*sizes.end()));
    let outside = [graph.less(size, least), graph.less(most, size)];
    let outside = graph.any(outside);
    if outside == Graph::FALSE {
        return;
    }
    let found = if bounds.least == bounds.most {
        format!("this set has {}", bounds.least)
    } else {
        "in some deal this set has another number".to_owned()
    };
    let error = ExprError::WrongSize { name, sizes: describe_sizes(sizes), found }.error();
    compiler.raise(outside, error.help("check the zones' sizes; `a + b` joins two zones"), span);
}

pub fn describe_sizes(sizes: &RangeInclusive<usize>) -> String {
    match (sizes.start(), sizes.end()) {
        (least, most) if least == most => format!("{least} cards"),
        (least, &DECK_CARDS) => format!("{least} or more cards"),
        (0, most) => format!("up to {most} cards"),
        (least, most) => format!("{least} to {most} cards"),
    }
}

impl Decks {
    pub fn admit(self, deck: &Deck) -> bool {
        match self {
            Decks::Any => true,
            Decks::Suited => deck.suited().is_some(),
            Decks::Plain => deck.suited().is_some_and(Suited::is_plain),
            // Skat has the same cards, but ranks them otherwise.
            Decks::Preference => deck.suited().filter(|deck| deck.is_plain()).is_some_and(|deck| {
                deck.ranks == Suited::preference().ranks && deck.suits.len() == 4 && deck.suits != Suited::skat().suits
            }),
            Decks::Bridge => deck.suited().filter(|deck| deck.is_plain()).is_some_and(|deck| {
                deck.ranks == Suited::poker().ranks && deck.suits.len() == 4 && deck.other_order.is_none()
            }),
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Decks::Any => "any deck",
            Decks::Suited => "a deck with ranks and suits",
            Decks::Plain => "a deck with ranks and suits, one copy of each card and no jokers",
            Decks::Preference => "the preference deck",
            Decks::Bridge => "the bridge deck",
        }
    }
}

/// The deck of a function that is declared for decks with suits.
pub fn suited(compiler: &Compiler) -> Suited {
    compiler.workspace.setup.deck.suited().expect("the declaration asks for suits").clone()
}
