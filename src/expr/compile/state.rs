//! What a name of a round's state can be, and the variables that hold it.
//!
//! That is a fixed point, found by widening and narrowing: each iteration compiles the pass, and allows for all that
//! the one before gave.

use std::sync::Arc;

use itertools::Itertools;
use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::Compiler;
use super::context::StepValue;
use super::labels::Labels;
use super::meaning::Meaning;
use super::pile::Pile;
use super::value::{Operand, Value};
use crate::base::error::Result;
use crate::base::limits::STATE_NUMERATOR;
use crate::base::source::Located;
use crate::expr::graph::digits::{DIGIT_GRID, DIGITS};
use crate::expr::graph::{Extremes, Gives, Graph, Grid, NodeId, Op, SetBounds};

use crate::expr::syntax::{Expr, ExprKind};

/// So many iterations take in just what a pass gives. Later ones jump to a bound, since it may grow with every pass.
const EXACT_ITERATIONS: usize = 2;
/// After so many iterations, what still grows is taken to have no bound.
const BOUNDED_ITERATIONS: usize = 6;
/// A number that needs a larger denominator is held as a fraction.
const LARGEST_SCALE: i64 = 1_000_000_000;
/// The intervals of a sample allow for so many passes of a round that has no bound of its own.
pub const USUAL_PASSES: i64 = 100;

/// All that a name can be in any pass.
#[derive(Clone, Debug, PartialEq)]
pub enum Domain {
    /// `usual` is as in [`Gives::Number`].
    Number {
        grid: Grid,
        usual: Option<Grid>,
    },
    /// A number with no fixed denominator.
    Fraction {
        is_rounded: bool,
    },
    Truth,
    Label(Arc<Labels>),
    Cards {
        bounds: Box<SetBounds>,
        is_pile: bool,
        /// Whether it is a pile that is known to have none of the undealt cards.
        is_dealt: bool,
    },
}

/// The most passes of a round.
#[derive(Clone, Copy)]
pub struct Passes {
    pub most: i64,
    /// What the intervals of a sample allow for.
    pub usual: i64,
}

/// What one iteration makes of one name.
pub struct Change<'c> {
    /// How many iterations came before it.
    pub iteration: usize,
    pub passes: Passes,
    pub first: &'c Operand,
    pub present: &'c Operand,
    pub next: &'c Operand,
    /// As in [`Domain::Cards`], at the end of the pass.
    pub next_is_dealt: bool,
}

/// A value as the variables of its name hold it.
pub struct Held {
    pub nodes: Vec<NodeId>,
    /// Whether it is more than they can hold.
    pub overflows: NodeId,
}

impl Domain {
    /// `None` for a list.
    pub fn of(compiler: &mut Compiler, first: &Operand) -> Result<Option<Domain>> {
        Ok(Some(match first.value {
            Value::Number(number) => {
                let grid = enclosing_grid(compiler.graph(), number);
                let is_rounded = compiler.graph().may_be_rounded(number);
                grid.map_or(Domain::Fraction { is_rounded }, |grid| Domain::Number { grid, usual: Some(grid) })
            }
            Value::Truth(_) => Domain::Truth,
            Value::Text(_) | Value::Label(..) => Domain::of_labels(compiler, std::slice::from_ref(first))?,
            Value::Cards(set, _) => Domain::Cards {
                bounds: Box::new(compiler.graph().set_bounds(set)),
                is_pile: compiler.as_pile(&first.value).is_some(),
                is_dealt: compiler.is_a_dealt_pile(&first.value),
            },
            Value::List(_) | Value::Range(..) => return Ok(None),
        }))
    }

    fn of_labels(compiler: &mut Compiler, operands: &[Operand]) -> Result<Domain> {
        let Meaning::Label(labels) = compiler.unify(operands)?.1 else { unreachable!("they are labels") };
        Ok(Domain::Label(labels))
    }

    /// With what a pass makes of the name. That is of the same type.
    pub fn widened(&self, compiler: &mut Compiler, change: &Change) -> Result<Domain> {
        Ok(match self {
            Domain::Number { grid, usual } => widened_number(compiler.graph(), *grid, *usual, change)?,
            Domain::Fraction { is_rounded } => {
                Domain::Fraction { is_rounded: *is_rounded || compiler.graph().may_be_rounded(change.next.number()?) }
            }
            Domain::Truth => Domain::Truth,
            Domain::Label(_) => Domain::of_labels(compiler, &[change.present.clone(), change.next.clone()])?,
            Domain::Cards { bounds: own, is_pile, is_dealt } => {
                let next = compiler.graph().set_bounds(change.next.cards()?);
                let possible = own.possible | next.possible;
                let mut bounds =
                    SetBounds { least: own.least.min(next.least), most: own.most.max(next.most), possible };
                if change.iteration >= EXACT_ITERATIONS {
                    bounds.least = if bounds.least < own.least { 0 } else { own.least };
                    bounds.most = if bounds.most > own.most { possible.len() } else { own.most };
                }
                Domain::Cards {
                    bounds: Box::new(bounds),
                    is_pile: *is_pile && compiler.as_pile(&change.next.value).is_some(),
                    is_dealt: *is_dealt && change.next_is_dealt,
                }
            }
        })
    }

    /// A domain that holds for every pass may have jumped too far, as for `min(x + 1, 9)`. This takes that back.
    pub fn narrowed(&self, graph: &Graph, change: &Change) -> Domain {
        let (&Domain::Number { grid, usual }, Ok(first), Ok(next)) =
            (self, change.first.number(), change.next.number())
        else {
            return self.clone();
        };
        let reached = enclosing_grid(graph, first).zip(enclosing_grid(graph, next)).and_then(|(a, b)| a.union(b));
        let Some((_, reached)) = reached.and_then(|reached| grid.aligned(reached)).filter(|(own, _)| *own == grid)
        else {
            return self.clone();
        };
        let within = |outer: Grid| Grid { low: outer.low.max(reached.low), high: outer.high.min(reached.high), ..grid };
        Domain::Number { grid: within(grid), usual: usual.or(is_bounded(reached).then_some(grid)).map(within) }
    }

    /// What each of its variables gives.
    pub fn variables(&self) -> Vec<Gives> {
        let number = |grid: Grid| Gives::Number { grid, usual: Some(grid) };
        match *self {
            Domain::Number { grid, usual } => vec![Gives::Number { grid, usual }],
            Domain::Fraction { .. } => vec![Gives::Number { grid: DIGIT_GRID, usual: None }; DIGITS],
            Domain::Truth => vec![number(Grid::TRUTH)],
            Domain::Label(ref labels) => {
                let codes = labels.entries.iter().map(|&(code, _)| code).minmax().into_option().unwrap_or_default();
                vec![number(Grid::whole(codes.0, codes.1))]
            }
            Domain::Cards { ref bounds, is_pile: false, .. } => vec![Gives::Cards(**bounds)],
            Domain::Cards { ref bounds, is_pile: true, .. } => {
                vec![
                    Gives::Cards(**bounds),
                    Gives::Pile(**bounds),
                    number(Grid::whole(bounds.least as i64, bounds.most as i64)),
                ]
            }
        }
    }

    /// The value that these variables hold.
    pub fn value(&self, graph: &mut Graph, variables: &[NodeId]) -> StepValue {
        match self {
            Domain::Number { .. } => StepValue::Other(variables[0], Meaning::Number),
            Domain::Fraction { is_rounded } => {
                StepValue::Other(graph.fraction_of(variables, *is_rounded), Meaning::Number)
            }
            Domain::Truth => StepValue::Other(variables[0], Meaning::Truth),
            Domain::Label(labels) => StepValue::Other(variables[0], Meaning::Label(Arc::clone(labels))),
            Domain::Cards { is_pile, .. } => {
                StepValue::Cards(variables[0], is_pile.then(|| Arc::new(Pile::held(variables[1], variables[2]))))
            }
        }
    }

    /// The inverse of [`Domain::value`].
    pub fn hold(&self, compiler: &mut Compiler, value: &Operand) -> Result<Held> {
        let mut overflows = Graph::FALSE;
        let nodes = match self {
            Domain::Number { grid, .. } => {
                let (number, graph) = (value.number()?, compiler.graph());
                let held = graph.add(Op::Within(*grid), [number]);
                let is_held = graph.equal(held, number);
                overflows = graph.not(is_held);
                vec![held]
            }
            Domain::Fraction { .. } => {
                let (number, graph) = (value.number()?, compiler.graph());
                let digits = graph.digits(number);
                let denominator = graph.any(digits[DIGITS / 2..].iter().copied());
                overflows = graph.equal(denominator, Graph::FALSE);
                digits
            }
            Domain::Truth => vec![value.truth()?],
            Domain::Label(labels) => {
                let (nodes, Meaning::Label(own)) = compiler.unify(std::slice::from_ref(value))? else {
                    unreachable!("the type has been checked")
                };
                vec![Labels::include_all(&mut Arc::clone(labels), &own, nodes[0], compiler.graph())]
            }
            Domain::Cards { is_pile: false, .. } => vec![value.cards()?],
            Domain::Cards { is_pile: true, .. } => {
                let pile = compiler.as_pile(&value.value).expect("a set would have made the name one");
                vec![value.cards()?, pile.as_node(compiler.graph()), pile.len(compiler.graph())]
            }
        };
        Ok(Held { nodes, overflows })
    }

    /// Follows "`money` in the round `bets`". `None` if it takes too many passes to leave the domain.
    pub fn limit(&self) -> Option<String> {
        match self {
            Domain::Number { grid, .. } if is_bounded(*grid) => None,
            Domain::Number { grid, .. } => Some(format!("grows past the limit of {}", STATE_NUMERATOR / grid.scale)),
            _ => Some("has more than 144 digits above or below the line".to_owned()),
        }
    }
}

fn widened_number(graph: &mut Graph, own: Grid, usual: Option<Grid>, change: &Change) -> Result<Domain> {
    let next = change.next.number()?;
    let fraction = Domain::Fraction { is_rounded: graph.may_be_rounded(next) };
    let Some(reached) = enclosing_grid(graph, next) else { return Ok(fraction) };
    let scale = own.scale.lcm(&reached.scale);
    if scale > LARGEST_SCALE || (scale != own.scale && change.iteration >= BOUNDED_ITERATIONS) {
        return Ok(fraction);
    }
    let (before, reached) = (on_scale(Extremes::of_grid(own), scale), on_scale(Extremes::of_grid(reached), scale));
    let both = |a: Grid, b: Grid| Grid { low: a.low.min(b.low), high: a.high.max(b.high), scale };
    if scale == own.scale && own.includes(reached) {
        return Ok(Domain::Number { grid: own, usual });
    }
    if change.iteration < EXACT_ITERATIONS {
        return Ok(Domain::Number { grid: both(before, reached), usual: Some(both(before, reached)) });
    }
    let first = Extremes::of_grid(enclosing_grid(graph, change.first.number()?).unwrap_or(own));
    let increment = graph.increment_of(next, change.present.number()?);
    if let Some(increment) = increment.and_then(|increment| enclosing_grid(graph, increment)).map(Extremes::of_grid) {
        let after = |passes: i64| {
            let (fall, rise) = (passes as f64 * increment.low.min(0.0), passes as f64 * increment.high.max(0.0));
            on_scale(Extremes { low: first.low + fall, high: first.high + rise }, scale)
        };
        let grid = both(before, after(change.passes.most));
        // An increment that grows with the number itself, as a stake may, would never settle.
        if grid == own || change.iteration < BOUNDED_ITERATIONS {
            return Ok(Domain::Number {
                grid,
                usual: Some(after(change.passes.usual)).filter(|&usual| is_bounded(usual)),
            });
        }
    }
    let low = if reached.low < before.low { -STATE_NUMERATOR } else { before.low };
    let high = if reached.high > before.high { STATE_NUMERATOR } else { before.high };
    Ok(Domain::Number { grid: Grid { low, high, scale }, usual: None })
}

/// Whether it is well short of the limit, so that something else bounds it.
fn is_bounded(grid: Grid) -> bool {
    grid.low.abs().max(grid.high.abs()) < STATE_NUMERATOR / 1000
}

/// The grid of this scale that covers the extremes, as far as the limit allows.
fn on_scale(extremes: Extremes, scale: i64) -> Grid {
    // A float of a numerator may be a little off, and a next value outside its grid would be a fault.
    let numerator = |end: f64| ((end * scale as f64).round() as i64).clamp(-STATE_NUMERATOR, STATE_NUMERATOR);
    Grid { low: numerator(extremes.low), high: numerator(extremes.high), scale }
}

/// A grid that has every value of a number which is within the limit. `None` if it has no fixed denominator.
fn enclosing_grid(graph: &Graph, number: NodeId) -> Option<Grid> {
    let scale = graph.scale_of(number).filter(|&scale| scale <= LARGEST_SCALE)?;
    let below = graph.below(&[number]).into_iter().filter(|&id| matches!(graph.node(id).op, Op::Step(_)));
    let of_steps = below.filter_map(|id| Some((id, Extremes::of_grid(graph.grid(id)?)))).collect();
    Some(on_scale(graph.extremes_given(&[number], of_steps)[&number], scale))
}

impl<'a> Compiler<'a> {
    /// The first value of a name. If it is a label, it also knows the labels that `next` has as its results, even
    /// under conditions that never hold. Comparing it with one of those is then no mistake.
    pub(super) fn with_labels_written_in(&mut self, next: Option<&'a Expr>, first: Operand) -> Result<Operand> {
        if next.is_none() || !matches!(first.value, Value::Text(_) | Value::Label(..)) {
            return Ok(first);
        }
        let mut operands = vec![first];
        let mut waiting = Vec::from_iter(next);
        let mut seen = FxHashSet::default();
        while let Some(expr) = waiting.pop().map(|expr| self.written_out(expr)) {
            match &expr.kind {
                _ if !seen.insert(expr.span) => {}
                ExprKind::Label(_) => operands.push(self.compile(expr)?),
                ExprKind::If(parts) => waiting.extend(parts[1..].iter().rev()),
                _ => {}
            }
        }
        let (nodes, meaning) = self.unify(&operands)?;
        Ok(Located::new(meaning.value(nodes[0]), operands[0].span))
    }

    /// `None` for a list.
    pub(super) fn step_value(&mut self, value: Located<Value>) -> Result<Option<StepValue>> {
        Ok(match value.value {
            Value::Cards(set, order) => Some(StepValue::Cards(set, order)),
            Value::List(_) | Value::Range(..) => None,
            _ => {
                let (nodes, meaning) = self.unify(&[value])?;
                Some(StepValue::Other(nodes[0], meaning))
            }
        })
    }
}
