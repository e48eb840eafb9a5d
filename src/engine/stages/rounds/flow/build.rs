//! Makes the blocks of a script.

use std::ops::Range;

use itertools::Itertools;

use super::holdings::{Draft, Kind, Route, Update, find_holdings};
use super::layout::Layout;
use super::{Act, Block, Choice, Draw, Exit, Flow, Gone, Increment, Options, Score, Test};
use crate::engine::stages::game::Game;
use crate::engine::stages::rounds::division::Run;
use crate::engine::stages::rounds::script::Sum;
use crate::engine::stages::rounds::subgame::Subgame;
use crate::engine::stages::script::Script;
use crate::expr::columns::{Assignment, LaneLayout, LaneProgram};
use crate::expr::evaluate::Evaluator;
use crate::expr::graph::{Graph, NodeId, Op};
use crate::expr::rounds::{Round, RoundAction};
use crate::expr::stages::{Action, Step};

/// What a flow is made from. Its nodes are the roots of the script.
pub struct Blueprint<'a> {
    pub script: &'a Script,
    pub subgames: &'a [Run],
    pub sums: Vec<Sum>,
    /// The last is at the end of the deal.
    pub endings: Vec<Ending>,
    pub asks: Vec<Ask>,
}

/// Where some of the roots are taken.
pub struct Ending {
    /// The id of the end of a pass. `None` for the end of the deal.
    pub before: Option<usize>,
    pub roots: Range<usize>,
    /// Whether nothing after it matters.
    pub is_last: bool,
}

/// The roots that a choice tells its advisor.
pub struct Ask {
    pub id: usize,
    pub roots: Range<usize>,
}

struct Builder<'a> {
    blueprint: &'a Blueprint<'a>,
    game: &'a Game,
    rounds: Vec<Round>,
    drafts: Vec<Draft>,
}

impl Blueprint<'_> {
    pub fn build(self) -> Flow {
        let game = Game::new(self.script, &[]);
        let mut builder =
            Builder { blueprint: &self, game: &game, rounds: Round::all(&game.steps), drafts: Vec::new() };
        builder.list_blocks();
        for block in 0..builder.drafts.len() {
            builder.drafts[block].routes = builder.routes_of(&builder.drafts[block]);
        }
        find_holdings(&game, &mut builder.drafts);
        let mut lanes = LaneLayout::default();
        let entry = builder.exit(&builder.route_from(0, false), &[], &mut lanes);
        let blocks = builder.drafts.iter().map(|draft| builder.block(draft, &mut lanes)).collect();
        Flow { game, entry, blocks, lanes, sums: self.sums }
    }
}

impl Builder<'_> {
    fn roots(&self, places: &Range<usize>) -> Vec<NodeId> {
        self.blueprint.script.roots[places.clone()].iter().map(|&root| self.game.node(root)).collect()
    }

    fn asked_of(&self, step: &Step) -> Option<Vec<NodeId>> {
        self.blueprint.asks.iter().find(|ask| ask.id == step.id).map(|ask| self.roots(&ask.roots))
    }

    fn round_of_test(&self, place: usize) -> &Round {
        self.rounds.iter().find(|round| round.test == place).expect("a test has its round")
    }

    fn list_blocks(&mut self) {
        let (steps, graph) = (&self.game.steps, &self.game.graph);
        let mut place = 0;
        while place <= steps.len() {
            let draft = |kind: Kind, inputs: Vec<NodeId>, reads: Vec<NodeId>, given: Vec<NodeId>| Draft {
                place,
                kind,
                inputs,
                reads,
                routes: Vec::new(),
                held: Vec::new(),
                given,
                subgame_inputs: Vec::new(),
            };
            let id = steps.get(place).map(|step| step.id);
            if let Some(ending) = self.blueprint.endings.iter().position(|ending| ending.before == id) {
                let (sets, numbers) =
                    self.roots(&self.blueprint.endings[ending].roots).into_iter().partition(|&root| graph.is_set(root));
                self.drafts.push(draft(Kind::Score(ending), sets, numbers, Vec::new()));
            }
            let Some(step) = steps.get(place) else { break };
            if let Some(run) = self.blueprint.subgames.iter().find(|run| run.steps.start == step.id) {
                let end = place + run.steps.len();
                self.drafts.push(draft(Kind::Subgame(place..end), Vec::new(), Vec::new(), Vec::new()));
                place = end;
                continue;
            }
            match &step.action {
                Action::Round(RoundAction::Variable { .. } | RoundAction::End { .. }) => {}
                Action::Round(RoundAction::Test { is_over, .. }) => {
                    let round = self.round_of_test(place);
                    self.drafts.push(draft(
                        Kind::Test(round.variables.clone()),
                        Vec::new(),
                        vec![*is_over, step.fault],
                        Vec::new(),
                    ));
                }
                _ => {
                    let inputs = [self.inputs_of(step), self.asked_of(step).unwrap_or_default()].concat();
                    let results = [step.result, step.value]
                        .into_iter()
                        .filter(|&node| matches!(&graph.node(node).op, Op::Step(own) if own.step == step.id));
                    self.drafts.push(draft(Kind::Step, inputs, Vec::new(), results.dedup().collect()));
                }
            }
            place += 1;
        }
    }

    /// The count of the cards that are gone serves only a draw that gives nothing but a pile, as those of a sample do.
    fn gone_at(&self, step: &Step) -> Option<NodeId> {
        step.dealt_before.filter(|_| self.game.graph.is_pile(step.result))
    }

    fn inputs_of(&self, step: &Step) -> Vec<NodeId> {
        match &step.action {
            Action::Draw { pack, size } => vec![*size, self.gone_at(step).unwrap_or(pack.barred)],
            Action::Item { items } => items.iter().map(|item| item.present).collect(),
            _ => step.options(),
        }
    }

    fn routes_of(&self, draft: &Draft) -> Vec<Route> {
        match &draft.kind {
            Kind::Test(_) => {
                let round = self.round_of_test(draft.place);
                vec![self.route_from(draft.place + 1, false), self.route_from(round.end + 1, false)]
            }
            Kind::Step => vec![self.route_from(draft.place + 1, false)],
            Kind::Subgame(steps) => vec![self.route_from(steps.end, false)],
            Kind::Score(ending) if self.blueprint.endings[*ending].is_last => Vec::new(),
            Kind::Score(_) => vec![self.route_from(draft.place, true)],
        }
    }

    /// To the next block from the step at `place` on. A score before that step `is_taken` if it has been left.
    fn route_from(&self, mut place: usize, is_taken: bool) -> Route {
        let steps = &self.game.steps;
        let mut route = Route { increments: vec![None; self.blueprint.sums.len()], ..Route::default() };
        loop {
            let block_at = |place: usize| self.drafts.iter().position(|draft| draft.place == place);
            if let Some(target) = block_at(place).filter(|_| !is_taken) {
                route.faults.extend(matches!(self.drafts[target].kind, Kind::Step).then(|| steps[place].fault));
                return Route { target, ..route };
            }
            route.faults.push(steps[place].fault);
            let Some(round) = self.rounds.iter().find(|round| round.end == place) else {
                self.update(&mut route, &steps[place], true);
                place += 1;
                continue;
            };
            steps[round.variables.clone()].iter().for_each(|variable| self.update(&mut route, variable, false));
            return Route { target: block_at(round.test).expect("a test is a block"), ..route };
        }
    }

    fn update(&self, route: &mut Route, variable: &Step, is_first: bool) {
        let Action::Round(RoundAction::Variable { first, next, overflow }) = variable.action else {
            unreachable!("every other step is a block")
        };
        let update =
            if is_first { Update { value: first, overflow: Graph::FALSE } } else { Update { value: next, overflow } };
        match self.blueprint.sums.iter().position(|sum| sum.id == variable.id) {
            Some(sum) => route.increments[sum] = Some(update.value),
            None => _ = route.updates.insert(variable.result, update),
        }
    }

    /// `fields` are the nodes that the lanes have when it is taken.
    fn exit(&self, route: &Route, fields: &[NodeId], lanes: &mut LaneLayout) -> Exit {
        let (graph, held) = (&self.game.graph, &self.drafts[route.target].held);
        let assignments =
            held.iter().map(|&target| Assignment { target, source: route.source_of(target) }).collect_vec();
        let mut increments = Vec::new();
        for (added, sum) in route.increments.iter().zip(&self.blueprint.sums) {
            increments.push(added.map(|node| {
                let factor = sum.scale / graph.grid(node).expect("an increment has a grid").scale;
                Increment { storage: lanes.storage(graph, node), factor }
            }));
        }
        let added =
            route.increments.iter().flatten().map(|&node| Assignment { target: node, source: node }).collect_vec();
        let faults = route.faults_for(held);
        let adding = LaneProgram::new(graph, lanes, fields, &added, &[]);
        Exit {
            target: route.target,
            program: LaneProgram::new(graph, lanes, fields, &assignments, &faults),
            adding,
            increments,
        }
    }

    fn block(&self, draft: &Draft, lanes: &mut LaneLayout) -> Block {
        let (game, graph) = (self.game, &self.game.graph);
        let layout = Layout::new(game, lanes, draft.held.clone(), &draft.given);
        let fields = layout.fields.iter().map(|field| field.node).collect_vec();
        let mut roots = [&draft.reads[..], &draft.inputs].concat();
        roots.extend(draft.routes.iter().flat_map(|route| route.roots(&self.drafts[route.target].held)));
        let is_a_field = |node: NodeId| fields.contains(&node) && !graph.is_constant(node);
        let mut computed = graph.above_leaves(&roots, is_a_field);
        let act = match &draft.kind {
            Kind::Test(_) => Act::Test(self.test(draft, &fields, lanes)),
            Kind::Step => self.act_of(&game.steps[draft.place], &layout),
            Kind::Subgame(steps) => {
                let [inputs, outputs] = [&draft.subgame_inputs, &draft.given]
                    .map(|nodes| nodes.iter().map(|&node| layout.field(node)).collect());
                let subgame = Subgame { steps: steps.clone(), inputs, outputs };
                computed.extend(subgame.nodes(game));
                Act::Subgame(subgame)
            }
            Kind::Score(ending) => {
                let (sets, numbers): (Vec<NodeId>, Vec<NodeId>) = self
                    .roots(&self.blueprint.endings[*ending].roots)
                    .into_iter()
                    .partition(|&root| graph.is_set(root));
                let is_leaf = |node: NodeId| is_a_field(node) || matches!(graph.node(node).op, Op::Input(_));
                Act::Score(Score {
                    evaluator: Evaluator::new(graph, &numbers, is_leaf),
                    numbers,
                    sets: sets.into_iter().map(|set| layout.field(set)).collect(),
                })
            }
        };
        let exits = draft.routes.iter().map(|route| self.exit(route, &fields, lanes)).collect();
        Block { place: draft.place, act, layout, exits, computed }
    }

    fn test(&self, draft: &Draft, fields: &[NodeId], lanes: &mut LaneLayout) -> Test {
        let (graph, step) = (&self.game.graph, &self.game.steps[draft.place]);
        let Action::Round(RoundAction::Test { is_over, endless, most_passes }) = step.action else {
            unreachable!("it is a test")
        };
        let round = self.round_of_test(draft.place);
        Test {
            program: LaneProgram::new(
                graph,
                lanes,
                fields,
                &[Assignment { target: is_over, source: is_over }],
                &[step.fault],
            ),
            is_over: lanes.storage(graph, is_over),
            endless,
            most_passes,
            pass_end: self.drafts.partition_point(|own| own.place <= round.end),
        }
    }

    fn act_of(&self, step: &Step, layout: &Layout) -> Act {
        let field = |node: &NodeId| layout.field(*node);
        let mut results = layout.fields.iter().copied().filter(|field| !layout.held.contains(&field.node));
        let options = match &step.action {
            Action::Draw { pack, size } => {
                let gone = self
                    .gone_at(step)
                    .map_or_else(|| Gone::Cards(field(&pack.barred)), |count| Gone::Count(field(&count)));
                let (set, pile) = (results.clone().find(|own| own.is_set()), results.find(|own| own.is_pile()));
                return Act::Draw(Box::new(Draw { pack: pack.cards, size: field(size), gone, set, pile }));
            }
            Action::Subset { of, size } => Options::Subsets { of: field(of), size: size.as_ref().map(field) },
            Action::Item { items } => Options::Items(items.iter().map(|item| field(&item.present)).collect()),
            Action::Round(RoundAction::Number { low, high, too_many }) => {
                Options::Numbers { low: field(low), high: field(high), too_many: *too_many }
            }
            Action::DrawUntil { .. } | Action::Mean { .. } | Action::Round(_) => {
                unreachable!("these are loops or subgames by now")
            }
        };
        let asked = self.asked_of(step).map(|nodes| nodes.iter().map(field).collect());
        Act::Choice(Choice { id: step.id, options, result: results.next(), asked })
    }
}
