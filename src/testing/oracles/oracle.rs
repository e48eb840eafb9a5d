//! Answers a question by going through every deal. Throughout, `None` means that some deal reaches a failure.

use std::collections::BTreeMap;

use super::question::{Arithmetic, Function, Question, Scene};
use crate::base::number::Number;
use crate::cards::CardSet;

#[derive(Clone, Debug)]
pub enum Figure {
    Frequency {
        count: u64,
        total: u64,
    },
    Exact(Number),
    /// The square root of this.
    Root(Number),
    Undefined,
}

#[derive(Debug)]
pub struct Row {
    /// The swept parameters, the keys, and the name of the value.
    pub labels: Vec<String>,
    pub figure: Figure,
}

#[derive(Default)]
pub struct Answer {
    pub rows: Vec<Row>,
    /// Whether any deal meets `given`, at any point of the sweep.
    pub has_deals: bool,
    /// Whether some key or observed number differs between two deals.
    pub varies: bool,
}

/// The weight of the deals for each value that was seen.
type Distribution = BTreeMap<Number, u64>;

/// The deals that have the same keys.
struct Group {
    weight: u64,
    /// One for each statistic.
    distributions: Vec<Distribution>,
}

type Groups = BTreeMap<Vec<Number>, Group>;

impl Group {
    fn new(question: &Question) -> Group {
        Group { weight: 0, distributions: vec![Distribution::new(); question.statistics.len()] }
    }
}

pub fn answer(question: &Question) -> Option<Answer> {
    let mut answer = Answer::default();
    let Some(swept) = &question.swept_size else {
        sweep_k(question, &question.generator.deals(), &[], &mut answer)?;
        return Some(answer);
    };
    for &size in &swept.sizes {
        let mut zones = question.generator.zones.clone();
        zones[swept.zone].1 = size;
        sweep_k(question, &question.generator.deals_of(&zones), &[size.to_string()], &mut answer)?;
    }
    Some(answer)
}

fn sweep_k(question: &Question, deals: &[Vec<CardSet>], labels: &[String], answer: &mut Answer) -> Option<()> {
    if question.k_values.is_empty() {
        let groups = tally(question, deals, &Number::default())?;
        add_rows(question, groups, labels, answer);
    }
    for k in &question.k_values {
        let groups = tally(question, deals, k)?;
        add_rows(question, groups, &[labels, &[k.to_string()]].concat(), answer);
    }
    Some(())
}

fn tally(question: &Question, deals: &[Vec<CardSet>], k: &Number) -> Option<Groups> {
    let mut groups = Groups::new();
    for deal in deals {
        let weight = question.generator.weight(deal);
        let scene = Scene { sets: deal, k };
        if weight == 0 || !meets_given(question, &scene)? {
            continue;
        }
        let Some(each) = &question.each else {
            observe(question, &scene, weight, &mut groups)?;
            continue;
        };
        for member in &each.members {
            let mut sets = deal.clone();
            sets.push((member.meaning)(deal)?);
            observe(question, &Scene { sets: &sets, k }, weight, &mut groups)?;
        }
    }
    Some(groups)
}

fn meets_given(question: &Question, scene: &Scene) -> Option<bool> {
    for condition in &question.given {
        if !condition.at(scene)? {
            return Some(false);
        }
    }
    Some(true)
}

fn observe(question: &Question, scene: &Scene, weight: u64, groups: &mut Groups) -> Option<()> {
    let mut keys = Vec::new();
    for key in &question.keys {
        keys.push(key.at(scene)?);
    }
    let group = groups.entry(keys).or_insert_with(|| Group::new(question));
    group.weight += weight;
    for (statistic, distribution) in question.statistics.iter().zip(&mut group.distributions) {
        if let Some(condition) = &statistic.condition
            && !condition.at(scene)?
        {
            continue;
        }
        *distribution.entry(statistic.observed.at(scene)?).or_default() += weight;
    }
    Some(())
}

/// The rows of one point of the sweep.
fn add_rows(question: &Question, mut groups: Groups, point: &[String], answer: &mut Answer) {
    let total = groups.values().map(|group| group.weight).sum();
    answer.has_deals |= total > 0;
    answer.varies |= groups.len() > 1;
    // Values that are not grouped have their rows even where there are no deals.
    if question.keys.is_empty() {
        groups.entry(Vec::new()).or_insert_with(|| Group::new(question));
    }
    for (keys, group) in groups {
        answer.varies |= group.distributions.iter().any(|distribution| distribution.len() > 1);
        let mut labels = point.to_vec();
        labels.extend(keys.iter().map(Number::to_string));
        if question.statistics.is_empty() {
            answer.rows.push(Row { labels, figure: Figure::Frequency { count: group.weight, total } });
            continue;
        }
        for (place, figure) in values(question, &group).into_iter().enumerate() {
            let mut labels = labels.clone();
            labels.push(format!("v{place}"));
            answer.rows.push(Row { labels, figure });
        }
    }
}

fn values(question: &Question, group: &Group) -> Vec<Figure> {
    let members = question.each.as_ref().map_or(1, |each| each.members.len());
    let mut figures = Vec::new();
    for (statistic, distribution) in question.statistics.iter().zip(&group.distributions) {
        figures.push(summarise(statistic.function, distribution, members));
    }
    for arithmetic in &question.arithmetic {
        figures.push(combine(arithmetic, &figures));
    }
    figures
}

fn summarise(function: Function, distribution: &Distribution, members: usize) -> Figure {
    let weight: u64 = distribution.values().sum();
    let sum_of = |term: &dyn Fn(&Number) -> Number| -> Number {
        distribution.iter().map(|(value, &weight)| &term(value) * &weight.into()).sum()
    };
    let sum = sum_of(&Number::clone);
    let mean = sum.over(&weight.into());
    match (function, mean) {
        (Function::Deals, _) => Figure::Exact(sum.over(&members.into()).unwrap()),
        (_, None) => Figure::Undefined,
        (Function::Probability | Function::Mean, Some(mean)) => Figure::Exact(mean),
        (Function::Deviation, Some(mean)) => {
            let squares = sum_of(&|value| &(value - &mean) * &(value - &mean));
            Figure::Root(squares.over(&weight.into()).unwrap())
        }
        (Function::Quantile { percent }, Some(_)) => Figure::Exact(quantile(distribution, percent)),
    }
}

fn quantile(distribution: &Distribution, percent: u8) -> Number {
    let total: u64 = distribution.values().sum();
    let mut at_or_below = 0;
    for (value, weight) in distribution {
        at_or_below += weight;
        if 100 * at_or_below >= u64::from(percent) * total {
            return value.clone();
        }
    }
    unreachable!("all the weight is at or below the last value");
}

fn combine(arithmetic: &Arithmetic, figures: &[Figure]) -> Figure {
    let (Figure::Exact(left), Figure::Exact(right)) = (&figures[arithmetic.left], &figures[arithmetic.right]) else {
        return Figure::Undefined;
    };
    match arithmetic.operator {
        '+' => Figure::Exact(left + right),
        '-' => Figure::Exact(left - right),
        '*' => Figure::Exact(left * right),
        '/' => left.over(right).map_or(Figure::Undefined, Figure::Exact),
        other => unreachable!("`{other}` is never drawn"),
    }
}
