//! Compiles the steps of a staged deal from top to bottom, so that each sees only those above it.

use itertools::Itertools;

use super::Compiler;
use super::context::{NamedStep, Names, StepValue, Workspace};
use super::definitions::mentions_through;
use super::meaning::Meaning;
use super::means::settle_means;
use super::partitions::reads_only_the_rest;
use super::undealt::Undealt;
use super::value::{Operand, Value};
use super::written::{WrittenAction, WrittenStep};
use crate::base::error::{BadInput, Error, Result};
use crate::base::source::{Located, Span};
use crate::cards::CardSet;
use crate::expr::ExprError;
use crate::expr::graph::{Gives, Graph, NodeId};
use crate::expr::rounds::Outline;
use crate::expr::stages::{Action, Pack, Quantity, Rule, Step};
use crate::expr::syntax::Expr;

/// The steps, and in `workspace` the values of their names. Known cards are out of the deck from the start.
///
/// Rounds stay loops, unless a choice or a mean needs its passes written out. `tabled` names the choice of a strategy
/// table.
pub fn compile_stages<'a>(
    written: &[WrittenStep<'a>],
    tabled: Option<&Located<String>>,
    names: Names<'a>,
    workspace: &mut Workspace,
) -> Result<Vec<Step>> {
    let mut steps = compile_in_form(written, &Form::Loops, names, workspace)?;
    if let Some(obstacle) = Outline::of(&workspace.graph, &steps).obstacle(tabled) {
        steps = compile_in_form(written, &Form::WrittenOut(obstacle), names, workspace)?;
    }
    settle_means(&workspace.graph, &mut steps)?;
    Ok(steps)
}

/// How the rounds of a deal are compiled.
pub(super) enum Form {
    Loops,
    /// Each pass has steps of its own. A round that is too long for that gives this error.
    WrittenOut(Error),
}

/// What a step is used for shows only when all are compiled, and they may then be compiled again.
fn compile_in_form<'a>(
    written: &[WrittenStep<'a>],
    form: &Form,
    names: Names<'a>,
    workspace: &mut Workspace,
) -> Result<Vec<Step>> {
    let mut uses = Uses::default();
    loop {
        let mut builder = StepBuilder::new(written, &uses, form, names, workspace);
        builder.add_all(written, workspace)?;
        builder.settle_aims(0, None, workspace)?;
        let steps = builder.steps;
        if !uses.learn_from(&steps, &workspace.graph) {
            return Ok(steps);
        }
    }
}

/// Steps that are compiled in another way because of what follows them.
#[derive(Clone, Default)]
pub(super) struct Uses {
    /// The places of the choices of discards, which are made as choices of the cards that stay. `None` at first.
    discards: Option<Vec<usize>>,
    /// Where the means of numbers that may be rounded are written.
    rounded_means: Vec<usize>,
}

impl Uses {
    /// Says whether anything is new.
    fn learn_from(&mut self, steps: &[Step], graph: &Graph) -> bool {
        let mut is_new = false;
        if self.discards.is_none() {
            // The steps of a loop change their places with the form that its state takes.
            let has_loops = steps.iter().any(Step::is_of_a_round);
            let is_discard = |&at: &usize| !has_loops && reads_only_the_rest(&steps[at..], graph);
            let discards = (0..steps.len()).filter(is_discard).collect_vec();
            is_new = !discards.is_empty();
            self.discards = Some(discards);
        }
        let is_rounded = |step: &Step| matches!(step.action, Action::Mean { of, .. } if graph.may_be_rounded(of.value));
        let rounded_means = steps.iter().filter(|step| is_rounded(step)).map(|step| step.name.span.start).collect_vec();
        is_new |= rounded_means != self.rounded_means;
        self.rounded_means = rounded_means;
        is_new
    }

    pub(super) fn is_discard(&self, step: usize) -> bool {
        self.discards.iter().flatten().contains(&step)
    }
}

/// A step with an expression that may use the steps below, and so waits until those are compiled.
pub(super) struct Waiting<'w, 'a> {
    place: usize,
    written: &'w WrittenStep<'a>,
    sees: Option<Vec<NodeId>>,
    is_reached: NodeId,
}

pub(super) struct StepBuilder<'w, 'a> {
    pub steps: Vec<Step>,
    pub waiting: Vec<Waiting<'w, 'a>>,
    pub uses: &'w Uses,
    pub form: &'w Form,
    /// Whether some round is compiled as a loop.
    pub has_loops: bool,
    /// Whether a deal comes to the next step. It does not in a pass that is written out but not played.
    pub is_reached: NodeId,
    names: Names<'a>,
}

impl<'w, 'a> StepBuilder<'w, 'a> {
    fn new(
        written: &[WrittenStep<'a>],
        uses: &'w Uses,
        form: &'w Form,
        names: Names<'a>,
        workspace: &mut Workspace,
    ) -> StepBuilder<'w, 'a> {
        workspace.partitions.clear();
        workspace.longest_draws.clear();
        workspace.open_rounds.clear();
        workspace.steps.clear();
        name_steps(written, None, &mut workspace.steps);
        let has_rounds = written.iter().any(|step| matches!(step.action, WrittenAction::Round(_)));
        let has_loops = has_rounds && matches!(form, Form::Loops);
        let cards = workspace.setup.deck.cards() - written.iter().map(WrittenStep::all_known).collect();
        let pack = Pack { cards, barred: workspace.graph.cards(CardSet::EMPTY), reserved: 0 };
        workspace.undealt = Some(Undealt { pack, dealt: has_loops.then_some(Graph::FALSE), dealt_piles: 0 });
        StepBuilder { steps: Vec::new(), waiting: Vec::new(), uses, form, has_loops, is_reached: Graph::TRUE, names }
    }

    /// For the expressions of the step with this name.
    pub fn compiler<'c>(&self, name: &Located<String>, workspace: &'c mut Workspace) -> Compiler<'c>
    where
        'a: 'c,
    {
        let current_step = Some(workspace.place_of(name));
        Compiler { current_step, ..Compiler::new(workspace, self.names) }
    }

    pub fn add_all(&mut self, written: &'w [WrittenStep<'a>], workspace: &mut Workspace) -> Result<()> {
        for step in written {
            match step.action {
                WrittenAction::Round(keys) => self.round(step, keys, workspace)?,
                _ => self.add(step, workspace)?,
            }
        }
        Ok(())
    }

    fn add(&mut self, written: &'w WrittenStep<'a>, workspace: &mut Workspace) -> Result<()> {
        let mut compiler = self.compiler(written.name, workspace);
        let first = self.steps.len();
        let value = match written.action {
            WrittenAction::Choose(list) => self.choose(&mut compiler, written.name, list)?,
            WrittenAction::Mean(_) => {
                let is_rounded = self.uses.rounded_means.contains(&written.name.span.start);
                self.steps.push(compiler.mean_step(first, written.name, is_rounded));
                StepValue::Other(self.steps[first].value, Meaning::Number)
            }
            _ => self.deal(&mut compiler, written)?,
        };
        if written.looking_ahead().is_some() {
            let sees = written.aim.and_then(|aim| aim.sees.as_ref());
            let sees = sees.map(|sees| compiler.sight(sees, &mut self.steps[first])).transpose()?;
            self.waiting.push(Waiting { place: first, written, sees, is_reached: self.is_reached });
        }
        for step in &mut self.steps[first..] {
            step.is_hidden = written.is_hidden;
            step.fault = workspace.graph.choose(self.is_reached, step.fault, Graph::FALSE);
        }
        workspace.give(written.name, value);
        Ok(())
    }

    /// Compiles what the waiting steps from the `first` on maximise, or are the mean of. At the end of a pass of
    /// `round`, it takes only those that read a step of that pass. Returns their places.
    pub fn settle_aims(&mut self, first: usize, round: Option<usize>, workspace: &mut Workspace) -> Result<Vec<usize>> {
        let is_due = |waiting: &Waiting| {
            let aim = waiting.written.looking_ahead().expect("it waits for that");
            let mentions = mentions_through(self.names.definitions, [aim].into_iter());
            let is_read = |name: &str| mentions.iter().any(|mention| !mention.called && mention.name == name);
            round.is_none() || workspace.steps.iter().any(|step| step.round == round && is_read(&step.name.value))
        };
        let (due, later): (Vec<_>, Vec<_>) = self.waiting.drain(first..).partition(is_due);
        self.waiting.extend(later);
        let places = due.iter().map(|waiting| waiting.place).collect();
        for Waiting { place, written, sees, is_reached } in due {
            let mut compiler = self.compiler(written.name, workspace);
            let step = &mut self.steps[place];
            let if_reached = |graph: &mut Graph, quantity: Quantity| Quantity {
                fault: graph.choose(is_reached, quantity.fault, Graph::FALSE),
                ..quantity
            };
            if let (Action::Mean { of, .. }, WrittenAction::Mean(number)) = (&mut step.action, written.action) {
                let quantity = compiler.quantity_of_mean(number)?;
                *of = if_reached(compiler.graph(), quantity);
            }
            if let Some(aim) = written.aim {
                let rule = compiler.rule(aim, written.ties, step, self.uses.is_discard(place))?;
                step.rule = Some(Rule { sees, objective: if_reached(compiler.graph(), rule.objective), ..rule });
            }
        }
        Ok(places)
    }

    /// The node for the result of the next step.
    pub fn result(&self, graph: &mut Graph, gives: Gives) -> NodeId {
        graph.result_of(self.steps.len(), gives)
    }

    pub fn push(&mut self, name: &Located<String>, result: NodeId, fault: NodeId, action: Action) -> &mut Step {
        self.steps.push(Step::new(self.steps.len(), name.clone(), result, fault, action));
        self.steps.last_mut().expect("it has just been added")
    }
}

/// `round` is the place of the round whose pass they are.
fn name_steps(written: &[WrittenStep], round: Option<usize>, named: &mut Vec<NamedStep>) {
    for step in written {
        let place = named.len();
        named.push(NamedStep { name: step.name.clone(), value: None, round });
        if let WrittenAction::Round(keys) = step.action {
            named.extend(keys.state.iter().map(|own| NamedStep { name: own.name.clone(), value: None, round }));
            name_steps(&step.pass, Some(place), named);
        }
    }
}

impl Workspace {
    /// Two passes may have steps of one name, but those are written in different places.
    pub(super) fn place_of(&self, name: &Located<String>) -> usize {
        self.steps.iter().position(|step| step.name == *name).expect("every step is named")
    }

    pub(super) fn give(&mut self, name: &Located<String>, value: StepValue) {
        let place = self.place_of(name);
        self.steps[place].value = Some(value);
    }
}

impl<'a> Compiler<'a> {
    /// The value of a step, if `name` is one.
    pub(super) fn step_named(&mut self, name: &str, span: Span) -> Result<Option<Value>> {
        let Workspace { steps, open_rounds, .. } = &*self.workspace;
        let mut places = steps.iter().positions(|step| step.name.value == name);
        let is_in_scope = |&place: &usize| steps[place].round.is_none_or(|round| open_rounds.contains(&round));
        let Some(at) = places.clone().find(is_in_scope) else {
            let Some(round) = places.find_map(|place| steps[place].round) else { return Ok(None) };
            let error = ExprError::StepOfAPass { used: name.to_owned(), round: steps[round].name.value.clone() };
            return Err(error.at(span).help("to keep what a pass gives, put a name in `state`, and set it in `next`"));
        };
        match (&steps[at].value, self.current_step) {
            (Some(value), _) => Ok(Some(value.value())),
            (None, Some(current)) if current != at => {
                let error = ExprError::StepBelow { step: steps[current].name.value.clone(), used: name.to_owned() };
                Err(error.at(span).help(match open_rounds.is_empty() {
                    true => "`[deal]` is read from top to bottom; only what is maximised may look ahead",
                    false => {
                        "a pass is read from top to bottom; what is maximised may look to its end, or else use only \
                              the state and the steps outside the round"
                    }
                }))
            }
            (None, _) => {
                let help = "only `until` and what is maximised may use their own step";
                Err(ExprError::StepUsesItself(name.to_owned()).at(span).help(help))
            }
        }
    }

    /// A value of any type that uses no statistic.
    pub(super) fn in_one_deal(&mut self, expr: &'a Expr) -> Result<Operand> {
        let operand = self.compile(expr)?;
        if !self.statistics.is_empty() {
            return Err(ExprError::OverAllDeals.at(expr.span).help("a step cannot use `P`, `E` and the like"));
        }
        Ok(operand)
    }
}
