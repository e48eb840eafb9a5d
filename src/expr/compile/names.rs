//! Resolves names and calls. The user's names hide built-in ones, and functions and values do not hide each other.

use itertools::{Itertools, izip};

use super::definitions::Definition;
use super::value::{Item, Operand, Origin, Scalar, Text, Value};
use super::{CompiledDefinition, Compiler, Local, Usage};
use crate::base::error::{BadInput, Error, Result};
use crate::base::source::Span;
use crate::base::suggest::{did_you_mean, nearest, nearest_meaning};
use crate::cards::{CardSet, Kinds, Rank, Suit};
use crate::expr::graph::{Graph, NodeId};
use crate::expr::syntax::{Call, Expr, ExprKind, is_name};
use crate::expr::{ExprError, builtins};

/// The names that every expression may use, such as `aces`, `spades` and `deck`.
pub fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    let sets = Suit::ALL.map(Suit::name).into_iter().chain(Rank::TWO.and_above().map(Rank::plural));
    sets.chain(["deck", "suits", "ranks", "jokers", "no_cards", "undealt", "true", "false"]).map(|name: &str| name)
}

pub fn is_built_in_name(name: &str) -> bool {
    built_in_names().contains(name)
}

/// The error for a name that means nothing, given the user's own names and whether each is a function.
pub fn unknown_name<'a>(name: &str, called: bool, own: impl Iterator<Item = (&'a str, bool)>) -> Error {
    let functions = builtins::all().map(|builtin| (builtin.name, true));
    let known = own.chain(functions).chain(built_in_names().map(|name| (name, false))).collect_vec();
    let (unknown, misused) = match (called, name.to_owned()) {
        (true, name) => (ExprError::UnknownFunction(name.clone()), ExprError::NotAFunction(name)),
        (false, name) => (ExprError::UnknownName(name.clone()), ExprError::NeedsArguments(name)),
    };
    if known.contains(&(name, !called)) {
        let fix = if called { "leave out the brackets".to_owned() } else { format!("write `{name}(…)`") };
        return misused.error().help(fix);
    }
    let alike = known.iter().filter(|known| known.1 == called).map(|known| (known.0, did_you_mean(known.0)));
    let synonyms = builtins::synonyms::candidates(name).filter(|(word, _)| called && !known.contains(&(word, true)));
    unknown.error().help(match nearest_meaning(name, alike.chain(synonyms)) {
        Some(hint) => hint,
        None if called => format!("define it under `[let]`, as `\"{name}(x)\" = \"…\"`"),
        None => format!("define it under `[deal]`, `[params]` or `[let]`; a label goes in quotes, as `'{name}'`"),
    })
}

impl<'a> Compiler<'a> {
    pub(super) fn name(&mut self, name: &'a str, span: Span) -> Result<Value> {
        if let Some(local) = self.local(name) {
            return Ok(local.value.clone());
        }
        if !self.is_inside_built_in()
            && let Some(value) = self.own_name(name, span)?
        {
            return Ok(value);
        }
        self.built_in_name(name, span)
    }

    fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.locals.iter().rfind(|local| local.name == name)
    }

    /// If `expr` stands for the items of a fold in turn: the most cards that any of them has.
    pub(super) fn most_cards_in_fold(&self, expr: &Expr) -> Option<usize> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        self.local(name)?.most_cards
    }

    fn own_name(&mut self, name: &'a str, span: Span) -> Result<Option<Value>> {
        if let Some(&(_, member)) = self.names.aliases.iter().find(|(alias, _)| *alias == name) {
            // A member may be called like the alias, and then it means what that name meant before.
            let aliases = std::mem::take(&mut self.names.aliases);
            let value = self.expand(member, vec![]);
            self.names.aliases = aliases;
            return value.map(Some);
        }
        if let Some(value) = self.parameter(name) {
            return Ok(Some(value));
        }
        if let Some(Definition { arguments: None, body, .. }) = self.names.definitions.get(name) {
            return self.defined(name, body, Vec::new()).map(Some);
        }
        if let Some(value) = self.step_named(name, span)? {
            return Ok(Some(value));
        }
        let workspace = &mut *self.workspace;
        if let Some((_, zone)) = workspace.setup.zones.iter().find(|(zone, _)| zone == name) {
            let set = workspace.graph.select(zone.clone());
            return Ok(Some(Value::Cards(set, workspace.orders.get(name).cloned())));
        }
        let cards = workspace.setup.deck.kinds().and_then(|kinds| kinds.named_set(name));
        let cards = cards.transpose().map_err(|error| error.at(span))?;
        Ok(cards.map(|cards| Value::set(self.named_cards(name, cards))))
    }

    pub(super) fn parameter(&mut self, name: &str) -> Option<Value> {
        let binding = self.names.parameters.iter().find(|binding| *binding.name == *name)?;
        Some(match &binding.value {
            Scalar::Number(number) => Value::Number(self.graph().number(number.clone())),
            Scalar::Truth(truth) => Value::Truth(self.graph().number(*truth)),
            Scalar::Text(text) => {
                Value::Text(Text { text: text.clone(), origin: Origin::Parameter(binding.swept.clone()) })
            }
        })
    }

    /// The node of the cards that `name` stands for in the deck.
    pub fn named_cards(&mut self, name: &str, cards: CardSet) -> NodeId {
        let node = self.graph().cards(cards);
        if self.workspace.setup.deck.kinds().is_some_and(|kinds| kinds.is_group(name)) {
            self.named_groups.insert(node);
        }
        node
    }

    /// A `let` is compiled once for its arguments, however often it is used.
    fn defined(&mut self, name: &'a str, body: &'a Expr, arguments: Vec<Local<'a>>) -> Result<Value> {
        let usage = Usage { name, arguments };
        if let Some(CompiledDefinition { value, fault }) = self.definitions.get(&usage).cloned() {
            self.record(fault, Graph::TRUE);
            return Ok(value);
        }
        let statistics = self.statistics.len();
        let (value, fault) = self.branch(|compiler| compiler.expand(body, usage.arguments.clone()))?;
        self.record(fault, Graph::TRUE);
        // Stored work numbers a value's statistics, and has one for each call of a function that takes any.
        let is_a_function = self.names.definitions[name].arguments.is_some();
        if !is_a_function || self.statistics.len() == statistics {
            self.definitions.insert(usage, CompiledDefinition { value: value.clone(), fault });
        }
        Ok(value)
    }

    /// The `body` of a built-in function is compiled once for its arguments. If it can go wrong it is compiled each time,
    /// since a fault names the call that it is in.
    pub fn once_for(
        &mut self,
        name: &'static str,
        arguments: &[Operand],
        body: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<Value> {
        let usage = (name, arguments.iter().map(|argument| argument.value.clone()).collect());
        if let Some(value) = self.built_in_values.get(&usage) {
            return Ok(value.clone());
        }
        let faults = self.faults.len();
        let value = body(self)?;
        if self.faults.len() == faults {
            self.built_in_values.insert(usage, value.clone());
        }
        Ok(value)
    }

    /// The expression itself, or if it is a `let` name, what that stands for.
    pub(super) fn written_out(&self, mut expr: &'a Expr) -> &'a Expr {
        while let ExprKind::Name(name) = &expr.kind
            && self.local(name).is_none()
            && !self.names.aliases.iter().any(|(alias, _)| alias == name)
            && let Some(Definition { arguments: None, body, .. }) = self.names.definitions.get(name)
        {
            expr = body;
        }
        expr
    }

    /// Compiles a body that sees no local names but its arguments.
    fn expand(&mut self, body: &'a Expr, arguments: Vec<Local<'a>>) -> Result<Value> {
        let outer = std::mem::replace(&mut self.locals, arguments);
        let result = self.compile(body);
        self.locals = outer;
        Ok(result?.value)
    }

    /// Compiles the body of a built-in that is written in the language.
    pub fn expand_built_in(&mut self, body: &'a Expr, arguments: Vec<(&'a str, Value)>, call: Span) -> Result<Value> {
        let outer = self.built_in_call.replace(call);
        let locals = arguments.into_iter().map(|(name, value)| Local { name, value, most_cards: None });
        let value = self.expand(body, locals.collect());
        self.built_in_call = outer;
        value
    }

    fn built_in_name(&mut self, name: &str, span: Span) -> Result<Value> {
        if !is_built_in_name(name) {
            return Err(self.unknown(name, false).at(span));
        }
        if let Ok(truth) = name.parse::<bool>() {
            return Ok(Value::Truth(self.graph().number(truth)));
        }
        if name == "undealt" {
            return Ok(Value::set(self.workspace.undealt_cards()));
        }
        let workspace = &mut *self.workspace;
        let (deck, graph) = (&workspace.setup.deck, &mut workspace.graph);
        let lacks = |needs| ExprError::WrongDeck { name: name.to_owned(), needs }.at(span);
        let list = |graph: &mut Graph, sets: Vec<CardSet>| {
            Value::List(
                sets.into_iter()
                    .map(|set| Item { present: Graph::TRUE, value: Value::set(graph.cards(set)) })
                    .collect(),
            )
        };
        let cards = match (name, deck.suited()) {
            ("no_cards", _) => return Ok(Value::set(graph.cards(CardSet::EMPTY))),
            ("deck", _) => deck.cards(),
            (_, None) => return Err(lacks("a deck with ranks and suits").help("set one, as in `deck = \"poker\"`")),
            ("suits", Some(deck)) => return Ok(list(graph, deck.suit_sets())),
            ("ranks", Some(deck)) => return Ok(list(graph, deck.rank_sets())),
            (_, Some(deck)) => deck.named_set(name).expect("the other built-in names are suits, ranks and jokers"),
        };
        // A parameter may be what leaves a deck without jokers.
        if cards.is_empty() && (name != "jokers" || self.names.parameters.is_empty()) {
            return Err(lacks("a deck that has such cards").help("check the scenario's `deck`"));
        }
        Ok(Value::set(graph.cards(cards)))
    }

    pub(super) fn call(&mut self, call: &'a Call, span: Span) -> Result<Value> {
        let name = &call.name.value;
        let own = self.names.definitions.get(name).filter(|_| !self.is_inside_built_in());
        if let Some(Definition { arguments: Some(names), body, .. }) = own {
            let arguments = self.arguments(call, names.len()..=names.len(), span)?;
            let locals = izip!(names, arguments, &call.arguments).map(|(name, argument, written)| Local {
                name,
                value: argument.value,
                most_cards: self.most_cards_in_fold(written),
            });
            return self.defined(name, body, locals.collect());
        }
        if !self.is_inside_built_in()
            && let Some(table) = self.names.tables.find(name, call.arguments.len())
        {
            let table = table.map_err(|error| error.at(span))?;
            return self.read_table(call, &table, span);
        }
        match builtins::find(name) {
            Some(builtin) => builtin.call(self, call, span),
            None => Err(self.unknown(name, true).at(call.name.span)),
        }
    }

    /// The arguments of a function that takes no `|`.
    pub fn arguments(
        &mut self,
        call: &'a Call,
        count: std::ops::RangeInclusive<usize>,
        span: Span,
    ) -> Result<Vec<Operand>> {
        if let Some(condition) = &call.condition {
            let help = "`|` is for `P`, `E`, `sd` and `quantile`; write `or`, or `+` to join sets";
            return Err(ExprError::StrayCondition(call.name.value.clone()).at(condition.span).help(help));
        }
        builtins::check_count(call, count, span)?;
        call.arguments.iter().map(|argument| self.compile(argument)).collect()
    }

    fn unknown(&self, name: &str, called: bool) -> Error {
        let setup = &self.workspace.setup;
        let values = (self.locals.iter().map(|local| local.name))
            .chain(self.names.aliases.iter().map(|alias| alias.0))
            .chain(self.names.parameters.iter().map(|binding| &*binding.name))
            .chain(setup.zones.iter().map(|zone| zone.0.as_str()))
            .chain(self.workspace.steps.iter().map(|step| step.name.value.as_str()))
            .chain(setup.deck.kinds().into_iter().flat_map(Kinds::names).filter(|name| is_name(name)));
        let defined = self.names.definitions.iter().map(|(name, body)| (name.as_str(), body.arguments.is_some()));
        let error = unknown_name(name, called, values.map(|name| (name, false)).chain(defined.sorted()));
        // A card whose name is more than a word can only be named in quotes.
        let deck_names = setup.deck.kinds().filter(|_| !called).into_iter().flat_map(Kinds::names);
        match nearest(name, deck_names).filter(|meant| !is_name(meant)) {
            Some(meant) => error.help(did_you_mean(&format!("cards('{meant}')"))),
            None => error,
        }
    }
}
