//! Compiles a round: as a loop, or with its passes written out.
//!
//! A pass is compiled once, with a leaf of the graph for each name of the state. A few trial compilations first find
//! what each name can be. A pile is a list of slices of other piles, so no card moves until a pass ends.

use std::sync::Arc;

use itertools::{Itertools, izip};

use super::Compiler;
use super::context::{StepValue, Workspace};
use super::meaning::Meaning;
use super::pile::Pile;
use super::state::{Change, Domain, Passes, USUAL_PASSES};
use super::steps::{Form, StepBuilder};
use super::undealt::Undealt;
use super::value::Operand;
use super::written::{RoundKeys, StateName, WrittenAction, WrittenStep};
use crate::base::error::{BadInput, Error, Result};
use crate::base::limits::{PASSES, WRITTEN_OUT_STEPS};
use crate::base::source::Located;
use crate::cards::CardSet;
use crate::expr::ExprError;
use crate::expr::graph::{Gives, Graph, Grid, NodeId, SetBounds};
use crate::expr::rounds::RoundAction;
use crate::expr::stages::{Action, ListItem, Pack};
use crate::expr::syntax::Expr;

/// A round, with what is worked out before its first pass.
struct Start<'w, 'a> {
    written: &'w WrittenStep<'a>,
    keys: &'a RoundKeys,
    /// The names of the state that have a `next`, and their first values.
    changing: Vec<&'a StateName>,
    firsts: Vec<Operand>,
    times: Option<NodeId>,
    fault: NodeId,
}

/// The test before a pass.
struct Test {
    is_over: NodeId,
    fault: NodeId,
}

/// A pass, compiled.
struct Pass {
    /// For each name that changes.
    nexts: Vec<Operand>,
    fault: NodeId,
    /// The places of the steps whose aims are taken at its end.
    aims: Vec<usize>,
}

/// The values of the names that change, before and after one pass of a loop.
struct LoopValues {
    presents: Vec<Operand>,
    nexts: Vec<Operand>,
    /// For each next value, whether it is a pile that is known to have none of the undealt cards.
    are_dealt: Vec<bool>,
}

impl Start<'_, '_> {
    fn name(&self) -> String {
        self.written.name.value.clone()
    }

    /// A round that keeps its cards also ends when they run out.
    fn passes(&self, graph: &Graph, undealt: Undealt) -> Passes {
        let fixed_size = |step: &WrittenStep| match step.action {
            WrittenAction::Random(size) if step.from.is_none() && !self.keys.reshuffles => size,
            _ => 0,
        };
        let by_cards = undealt.pack.cards.len().checked_div(self.written.pass.iter().map(fixed_size).sum());
        let by_times = self.times.and_then(|times| graph.grid(times)).map(|grid| grid.high);
        let bound = by_cards.map(|passes| passes as i64).into_iter().chain(by_times).min();
        match bound.filter(|&bound| bound <= PASSES as i64) {
            Some(most) => Passes { most, usual: most },
            None => Passes { most: PASSES as i64 + 1, usual: USUAL_PASSES },
        }
    }

    fn endless(&self) -> Error {
        let help =
            "check `until` and `next`; if some games never end, stop them with `times`, such as `times = 10_000`";
        ExprError::Endless(self.name()).error().help(help)
    }
}

impl<'w, 'a> StepBuilder<'w, 'a> {
    pub(super) fn round(
        &mut self,
        written: &'w WrittenStep<'a>,
        keys: &'a RoundKeys,
        workspace: &mut Workspace,
    ) -> Result<()> {
        let start = self.start(written, keys, workspace)?;
        match self.form {
            Form::Loops => self.as_a_loop(&start, workspace),
            Form::WrittenOut(too_long) => self.written_out(&start, too_long, workspace),
        }
    }

    /// Also gives the names of the state their first values.
    fn start(
        &self,
        written: &'w WrittenStep<'a>,
        keys: &'a RoundKeys,
        workspace: &mut Workspace,
    ) -> Result<Start<'w, 'a>> {
        let round = &written.name.value;
        // A round may be compiled many times, and must not see what it came to before.
        for name in keys.state.iter().map(|own| &own.name).chain([written.name]) {
            let place = workspace.place_of(name);
            workspace.steps[place].value = None;
        }
        let mut compiler = self.compiler(written.name, workspace);
        let mut start =
            Start { written, keys, changing: Vec::new(), firsts: Vec::new(), times: None, fault: Graph::FALSE };
        let ((), fault) = compiler.branch(|compiler| {
            start.times = keys.times.as_ref().map(|times| compiler.times(times, round)).transpose()?;
            if let (Some(times), None) = (start.times, &keys.until) {
                let limit = compiler.graph().number(PASSES);
                let is_too_many = compiler.graph().less(limit, times);
                compiler.raise(is_too_many, start.endless().help("play fewer passes"), written.name.span);
            }
            for own in &keys.state {
                let first = compiler.in_one_deal(&own.first)?;
                let first = compiler.with_labels_written_in(own.next.as_ref(), first)?;
                let Some(value) = compiler.step_value(first.clone())? else {
                    let error = ExprError::ListInState { round: round.clone(), name: own.name.value.clone() };
                    return Err(error.at(first.span).help("give each item a name of its own"));
                };
                compiler.workspace.give(&own.name, value);
                if own.next.is_some() {
                    start.changing.push(own);
                    start.firsts.push(first);
                }
            }
            Ok(())
        })?;
        start.fault = workspace.graph.choose(self.is_reached, fault, Graph::FALSE);
        Ok(start)
    }

    /// `passes` is the number that are over.
    fn test(&self, start: &Start<'w, 'a>, passes: NodeId, workspace: &mut Workspace) -> Result<Test> {
        workspace.give(start.written.name, StepValue::Other(passes, Meaning::Number));
        let mut compiler = self.compiler(start.written.name, workspace);
        let has_passes_left = start.times.map_or(Graph::TRUE, |times| compiler.graph().less(passes, times));
        let (is_met, fault) = compiler.branch(|compiler| {
            let until = |until| compiler.guarded(has_passes_left, |compiler| compiler.in_one_deal(until)?.truth());
            start.keys.until.as_ref().map_or(Ok(Graph::FALSE), until)
        })?;
        let graph = compiler.graph();
        let has_no_passes_left = graph.not(has_passes_left);
        Ok(Test { is_over: graph.any([has_no_passes_left, is_met]), fault })
    }

    fn pass(&mut self, start: &Start<'w, 'a>, workspace: &mut Workspace) -> Result<Pass> {
        let round = workspace.place_of(start.written.name);
        workspace.steps.iter_mut().filter(|step| step.round == Some(round)).for_each(|step| step.value = None);
        workspace.open_rounds.push(round);
        let (waiting, undealt) = (self.waiting.len(), workspace.undealt);
        self.add_all(&start.written.pass, workspace)?;
        let aims = self.settle_aims(waiting, Some(round), workspace)?;
        let mut compiler = self.compiler(start.written.name, workspace);
        let (nexts, fault) = compiler.branch(|compiler| {
            let mut nexts = Vec::new();
            for (own, first) in start.changing.iter().zip(&start.firsts) {
                let next = compiler.in_one_deal(own.next.as_ref().expect("the name changes"))?;
                require_one_type(start, own, first, &next)?;
                nexts.push(next);
            }
            Ok(nexts)
        })?;
        workspace.open_rounds.pop();
        if start.keys.reshuffles {
            workspace.undealt = undealt;
        }
        Ok(Pass { nexts, fault, aims })
    }

    fn as_a_loop(&mut self, start: &Start<'w, 'a>, workspace: &mut Workspace) -> Result<()> {
        let (steps, waiting) = (self.steps.len(), self.waiting.len());
        let undealt = workspace.undealt();
        let passes = start.passes(&workspace.graph, undealt);
        let mut domains = Vec::new();
        for first in &start.firsts {
            domains.push(Domain::of(&mut self.compiler(start.written.name, workspace), first)?.expect("it is no list"));
        }
        let was_inferring = std::mem::replace(&mut workspace.is_inferring, true);
        for iteration in 0.. {
            let LoopValues { presents, nexts, are_dealt } = self.add_loop(start, &domains, passes, workspace)?;
            self.steps.truncate(steps);
            self.waiting.truncate(waiting);
            workspace.undealt = Some(undealt);
            let changes =
                izip!(&start.firsts, &presents, &nexts, are_dealt).map(|(first, present, next, next_is_dealt)| {
                    Change { iteration, passes, first, present, next, next_is_dealt }
                });
            let changes = changes.collect_vec();
            let mut compiler = self.compiler(start.written.name, workspace);
            let widened: Vec<Domain> =
                domains.iter().zip(&changes).map(|(own, change)| own.widened(&mut compiler, change)).try_collect()?;
            if widened == domains {
                domains =
                    domains.iter().zip(&changes).map(|(own, change)| own.narrowed(&workspace.graph, change)).collect();
                break;
            }
            domains = widened;
        }
        workspace.is_inferring = was_inferring;
        let LoopValues { nexts, .. } = self.add_loop(start, &domains, passes, workspace)?;
        self.close_loop(start, steps, &domains, &nexts, workspace)
    }

    /// Adds the steps of the loop. The variables of the names come first, and have no next values yet.
    fn add_loop(
        &mut self,
        start: &Start<'w, 'a>,
        domains: &[Domain],
        passes: Passes,
        workspace: &mut Workspace,
    ) -> Result<LoopValues> {
        let name = start.written.name;
        let first_step = self.steps.len();
        let mut presents = Vec::new();
        for (own, domain) in start.changing.iter().zip(domains) {
            let graph = &mut workspace.graph;
            let variables =
                domain.variables().into_iter().map(|gives| self.variable(graph, &own.name, gives, Graph::FALSE));
            let variables = variables.collect_vec();
            let value = domain.value(graph, &variables);
            if let Domain::Cards { is_dealt: true, .. } = domain {
                workspace.add_dealt_pile(variables[1], false);
            }
            presents.push(Located::new(value.value(), own.name.span));
            workspace.give(&own.name, value);
        }
        let of_passes = self.steps.len();
        let (grid, usual) = (Grid::whole(0, passes.most), Some(Grid::whole(0, passes.usual)));
        let passes = self.variable(&mut workspace.graph, name, Gives::Number { grid, usual }, Graph::FALSE);
        let undealt = self.undealt_in_a_pass(start.written, workspace);
        self.steps[first_step].fault = start.fault;

        let Test { is_over, fault } = self.test(start, passes, workspace)?;
        let code = workspace.faults.code(start.endless(), name.span);
        let endless = Some(code);
        self.push(
            name,
            Graph::FALSE,
            fault,
            Action::Round(RoundAction::Test { is_over, endless, most_passes: grid.high }),
        );
        let Pass { nexts, fault, aims } = self.pass(start, workspace)?;
        self.push(
            name,
            Graph::FALSE,
            fault,
            Action::Round(RoundAction::End { aims, reshuffles: start.keys.reshuffles }),
        );

        let mut compiler = self.compiler(name, workspace);
        let are_dealt = nexts.iter().map(|next| compiler.is_a_dealt_pile(&next.value)).collect();
        let after_a_pass = workspace.undealt.replace(undealt).expect("the deal is staged");
        let mut own_nexts = vec![workspace.graph.sum([passes, Graph::TRUE]), after_a_pass.pack.barred];
        own_nexts.extend(after_a_pass.dealt);
        for (step, own_next) in self.steps[of_passes..].iter_mut().zip(own_nexts) {
            let Action::Round(RoundAction::Variable { next, .. }) = &mut step.action else { break };
            *next = own_next;
        }
        let graph = &mut workspace.graph;
        let limit = graph.number(PASSES);
        let is_too_many = graph.at_most(limit, passes);
        if let Action::Round(RoundAction::Variable { overflow, .. }) = &mut self.steps[of_passes].action {
            *overflow = graph.linear(0.into(), [(code.into(), is_too_many)]);
        }
        if let (Some(times), None) = (start.times, &start.keys.until) {
            workspace.give(name, StepValue::Other(times, Meaning::Number));
        }
        Ok(LoopValues { presents, nexts, are_dealt })
    }

    /// Adds a variable that has no next value yet.
    fn variable(&mut self, graph: &mut Graph, name: &Located<String>, gives: Gives, first: NodeId) -> NodeId {
        let result = match gives {
            Gives::Cards(bounds) if bounds.most == 0 => graph.cards(CardSet::EMPTY),
            _ => self.result(graph, gives),
        };
        self.push(
            name,
            result,
            Graph::FALSE,
            Action::Round(RoundAction::Variable { first, next: result, overflow: Graph::FALSE }),
        );
        result
    }

    /// If the passes keep their cards, it adds the variables of those that are out, and of their number.
    fn undealt_in_a_pass(&mut self, written: &WrittenStep, workspace: &mut Workspace) -> Undealt {
        let mut undealt = workspace.undealt();
        let draws = written.lasting_draws();
        if !draws.is_empty() {
            let graph = &mut workspace.graph;
            let deck = workspace.setup.deck.cards();
            let gives = Gives::Cards(SetBounds { least: 0, most: deck.len(), possible: deck });
            undealt.pack =
                Pack { barred: self.variable(graph, written.name, gives, undealt.pack.barred), ..undealt.pack };
            let grid = Grid::whole(0, undealt.pack.cards.len() as i64);
            let dealt = undealt.dealt.filter(|_| draws.iter().all(|draw| draw.from.is_none()));
            undealt.dealt =
                dealt.map(|first| self.variable(graph, written.name, Gives::Number { grid, usual: Some(grid) }, first));
        }
        workspace.undealt = Some(undealt);
        undealt
    }

    /// Gives the variables of the names, which begin at `first_step`, their first and next values.
    fn close_loop(
        &mut self,
        start: &Start<'w, 'a>,
        first_step: usize,
        domains: &[Domain],
        nexts: &[Operand],
        workspace: &mut Workspace,
    ) -> Result<()> {
        let mut compiler = self.compiler(start.written.name, workspace);
        let mut place = first_step;
        for (own, domain, first, next) in izip!(&start.changing, domains, &start.firsts, nexts) {
            let (firsts, nexts) = (domain.hold(&mut compiler, first)?, domain.hold(&mut compiler, next)?);
            let error = domain.limit().map_or(start.endless(), |outgrows| {
                let error = ExprError::StateTooLarge { round: start.name(), name: own.name.value.clone(), outgrows };
                error.error().help("bound it or round it, as in `min(x, 1_000_000)` or `round(100 * x) / 100`")
            });
            let code = compiler.workspace.faults.code(error, next.span);
            let graph = compiler.graph();
            let [at_first, overflow] =
                [firsts.overflows, nexts.overflows].map(|overflows| graph.linear(0.into(), [(code.into(), overflows)]));
            self.steps[first_step].fault = graph.any([self.steps[first_step].fault, at_first]);
            for (first, next) in firsts.nodes.into_iter().zip(nexts.nodes) {
                self.steps[place].action = Action::Round(RoundAction::Variable { first, next, overflow });
                place += 1;
            }
        }
        Ok(())
    }

    fn written_out(&mut self, start: &Start<'w, 'a>, too_long: &Error, workspace: &mut Workspace) -> Result<()> {
        let name = start.written.name;
        let most = start.times.and_then(|times| workspace.graph.grid(times)).map(|grid| grid.high);
        let most = most.filter(|&most| most <= WRITTEN_OUT_STEPS as i64).ok_or_else(|| too_long.clone())?;
        let was_writing_out = std::mem::replace(&mut workspace.is_writing_out, true);
        let outer = self.is_reached;
        let mut presents = start.firsts.clone();
        let mut passes = Graph::FALSE;
        self.check(&mut workspace.graph, name, start.fault);
        for before in 0..most {
            let before = workspace.graph.number(before);
            let test = self.test(start, before, workspace)?;
            let graph = &mut workspace.graph;
            self.check(graph, name, test.fault);
            let goes_on = graph.not(test.is_over);
            self.is_reached = graph.all([self.is_reached, goes_on]);
            let pass = self.pass(start, workspace)?;
            self.check(&mut workspace.graph, name, pass.fault);
            passes = workspace.graph.sum([passes, self.is_reached]);
            for (own, present, next) in izip!(&start.changing, &mut presents, pass.nexts) {
                let mut compiler = self.compiler(name, workspace);
                present.value = compiler.either(self.is_reached, next, present.clone())?;
                let value = compiler.step_value(present.clone())?.expect("it is no list");
                let value = flattened(&mut workspace.graph, value);
                present.value = value.value();
                self.show(&mut workspace.graph, &own.name, &value);
                workspace.give(&own.name, value);
            }
            if self.steps.len() > WRITTEN_OUT_STEPS {
                return Err(too_long.clone());
            }
        }
        self.is_reached = outer;
        workspace.is_writing_out = was_writing_out;
        workspace.give(name, StepValue::Other(passes, Meaning::Number));
        Ok(())
    }

    /// Adds a step that does nothing but go wrong, in the deals that reach it with this fault.
    fn check(&mut self, graph: &mut Graph, name: &Located<String>, fault: NodeId) {
        let fault = graph.choose(self.is_reached, fault, Graph::FALSE);
        if fault != Graph::FALSE {
            self.choice_of_one(graph, name, Graph::FALSE, fault);
        }
    }

    /// Lets the later choices see a value of the state, if a hidden step may have a part in it.
    fn show(&mut self, graph: &mut Graph, name: &Located<String>, value: &StepValue) {
        let shown = match value {
            StepValue::Cards(set, Some(pile)) => pile.one_by_one(graph, graph.set_bounds(*set).most),
            StepValue::Cards(node, None) | StepValue::Other(node, _) => vec![*node],
        };
        for node in shown {
            if graph.steps_read(&[node], |_| false).any(|step| self.steps[step].is_hidden) {
                self.choice_of_one(graph, name, node, Graph::FALSE);
            }
        }
    }

    fn choice_of_one(&mut self, graph: &mut Graph, name: &Located<String>, value: NodeId, fault: NodeId) {
        let result = self.result(graph, Gives::Item(1));
        self.push(name, result, fault, Action::Item { items: vec![ListItem { present: Graph::TRUE, value }] }).value =
            value;
    }
}

/// A pile as one slice, since their number would grow with every pass.
fn flattened(graph: &mut Graph, value: StepValue) -> StepValue {
    let StepValue::Cards(set, Some(pile)) = value else { return value };
    let cards = pile.one_by_one(graph, graph.set_bounds(set).most);
    StepValue::Cards(set, Some(Arc::new(Pile::of_cards(cards, pile.len(graph)))))
}

fn require_one_type(start: &Start, own: &StateName, first: &Operand, next: &Operand) -> Result<()> {
    let (first_type, next_type) = (first.value.describe(), next.value.describe());
    if first_type == next_type {
        return Ok(());
    }
    let error = ExprError::StateChangesType {
        round: start.name(),
        name: own.name.value.clone(),
        first: first_type,
        next: next_type,
    };
    let help = "a name keeps its type: begin cards with `\"no_cards\"`, a truth value with `false`, and a label as `\"'none'\"`";
    Err(error.at(next.span).help(help))
}

impl<'a> Compiler<'a> {
    /// The number of passes, as a whole number that has a grid.
    fn times(&mut self, written: &'a Expr, round: &str) -> Result<NodeId> {
        let times = self.in_one_deal(written)?.number()?;
        let is_wrong = self.graph().is_no_count(times);
        self.raise(
            is_wrong,
            ExprError::BadTimes(round.to_owned()).error().help("guard it, as in `max(0, floor(x))`"),
            written.span,
        );
        Ok(self.graph().whole_up_to(times, PASSES as i64 + 1))
    }
}
