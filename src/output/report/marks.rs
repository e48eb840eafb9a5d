//! Finds the rows of a scenario's tables that its published figures are about.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::number::Number;
use crate::base::source::Located;
use crate::claims::{Check, ClaimedRow, Column};
use crate::expr::compile::Scalar;
use crate::expr::syntax::{Arithmetic, Expr, ExprKind, Logic, Relation};
use crate::output::table::Table;
use crate::scenario::{ClaimSpec, Question, Scenario, Subject, Wording};

/// A larger table would make a file that a browser cannot open, so the page has only its first rows.
pub const MOST_ROWS: usize = 200_000;

/// A key that sorts the checks which most need attention first.
pub fn by_attention(check: &Check) -> impl Ord + use<> {
    (check.passed, check.verdict.agrees(), check.erratum.correct.is_none())
}

/// A figure on a row. Each is named by its place in the chapter.
pub struct Mark {
    pub check: usize,
    pub table: usize,
    pub row: usize,
    pub column: Column,
}

/// A row that a figure may be about.
struct Candidate {
    check: usize,
    row: ClaimedRow,
    /// If not, only equal values show that the two mean the same.
    has_the_same_deal: bool,
}

/// A table of which the page has only the first rows gets none.
pub fn find(scenario: &Scenario, tables: &[(Table, Wording)], checks: &[Check]) -> Vec<Mark> {
    let claims: FxHashMap<&str, &ClaimSpec> = scenario.claims.iter().map(|claim| (&*claim.name, claim)).collect();
    let mut candidates = Vec::new();
    for (at, check) in checks.iter().enumerate() {
        if let Some(row) = &check.row {
            candidates.push(Candidate { check: at, row: row.clone(), has_the_same_deal: true });
        } else if let Some(claim) = claims.get(&*check.name) {
            candidates
                .extend((0..tables.len()).filter_map(|table| of_value(scenario, claim, at, table, &tables[table])));
        }
    }

    let mut marks = Vec::new();
    for (table, (computed, _)) in tables.iter().enumerate() {
        let Some(results) = computed.results().filter(|results| results.row_count() <= MOST_ROWS) else { continue };
        let own = candidates.iter().filter(|candidate| candidate.row.table == table);
        let by_keys = own.into_group_map_by(|candidate| &candidate.row.keys);
        if by_keys.is_empty() {
            continue;
        }
        for (at, (keys, row)) in results.rows().enumerate() {
            let keys = keys.iter().map(Scalar::to_string).chain(results.values.get(row.cell).cloned()).collect_vec();
            let value = row.estimate.as_ref().ok().map(|estimate| row.meaning.scalar(&estimate.value));
            for &Candidate { check, row, has_the_same_deal } in by_keys.get(&keys).into_iter().flatten() {
                if *has_the_same_deal || (row.column == Column::Value && checks[*check].computed == value) {
                    marks.push(Mark { check: *check, table, row: at, column: row.column });
                }
            }
        }
    }
    marks
}

/// A claim of one `value` is about a row if it asks the table's question in the same words.
fn of_value(
    scenario: &Scenario,
    claim: &ClaimSpec,
    check: usize,
    table: usize,
    (computed, wording): &(Table, Wording),
) -> Option<Candidate> {
    let Subject::Value { question, .. } = &claim.subject else { return None };
    let (asked, text) = (&scenario.tables[table].question, Text(&scenario.source.text));
    let (own_keys, column) = text.row_for(&question.values[0].1, asked)?;
    let own_wording = claim.context(scenario).ok()?.wording();
    if claim.changes_a_fixed_parameter(scenario) || text.members(question) != text.members(asked) {
        return None;
    }
    // A formula has no deal and no condition, though the values beside it may.
    if !own_wording.deal.is_empty() && own_wording.given != wording.given {
        return None;
    }

    let mut keys = Vec::new();
    for axis in computed.results()?.sweep.axes() {
        keys.push(claim.pinned_value(&axis.name).or(axis.values.iter().exactly_one().ok())?.to_string());
    }
    keys.extend(own_keys);
    Some(Candidate {
        check,
        row: ClaimedRow { table, keys, column },
        has_the_same_deal: own_wording.deal == wording.deal,
    })
}

/// That of the scenario.
#[derive(Clone, Copy)]
struct Text<'a>(&'a str);

impl Text<'_> {
    fn of(self, expr: &Expr) -> String {
        self.0.get(expr.span.start..expr.span.end).unwrap_or_default().split_whitespace().collect()
    }

    fn members(self, question: &Question) -> Vec<String> {
        let written = |(name, members): &(Located<String>, Vec<Expr>)| {
            format!("{} {}", name.value, members.iter().map(|member| self.of(member)).join(" "))
        };
        question.each.iter().map(written).collect()
    }

    /// The keys, but for those of the sweep, and the column in which a table has `value`.
    fn row_for(self, value: &Expr, table: &Question) -> Option<(Vec<String>, Column)> {
        if !table.values.is_empty() {
            let (name, _) = table.values.iter().find(|(_, own)| self.of(own) == self.of(value))?;
            return table.by.is_empty().then(|| (vec![name.value.clone()], Column::Value));
        }
        if !table.is_of_frequencies() {
            return None;
        }
        match &value.kind {
            ExprKind::Call(call) if call.condition.is_none() => {
                let column = match call.name.value.as_str() {
                    "P" => Column::Value,
                    "deals" => Column::Deals,
                    _ => return None,
                };
                Some((self.keys_for(call.arguments.iter().exactly_one().ok()?, table)?, column))
            }
            ExprKind::Arithmetic(first, rest) => match (&first.kind, &rest[..]) {
                (ExprKind::Number(one), [(Arithmetic::Over, chance)]) if *one == Number::ONE => {
                    let (keys, column) = self.row_for(chance, table)?;
                    (column == Column::Value).then_some((keys, Column::OneIn))
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The keys of the one row that `event` stands for, as in `category(hand) == 'flush'`.
    fn keys_for(self, event: &Expr, table: &Question) -> Option<Vec<String>> {
        let parts = match &event.kind {
            ExprKind::Logic(Logic::And, parts) if table.by.len() > 1 => &parts[..],
            _ => std::slice::from_ref(event),
        };
        let key = |column: &Expr| parts.iter().find_map(|part| self.key_in(part, column));
        table.by.iter().map(|(_, column)| key(column)).collect::<Option<_>>().filter(|_| parts.len() == table.by.len())
    }

    fn key_in(self, condition: &Expr, column: &Expr) -> Option<String> {
        if self.of(condition) == self.of(column) {
            return Some(Scalar::Truth(true).to_string());
        }
        if matches!(&condition.kind, ExprKind::Not(inner) if self.of(inner) == self.of(column)) {
            return Some(Scalar::Truth(false).to_string());
        }
        let ExprKind::Comparison(left, rest) = &condition.kind else { return None };
        let [(Relation::Equal, right)] = &rest[..] else { return None };
        let [_, key] =
            [[&**left, right], [right, left]].into_iter().find(|[own, _]| self.of(own) == self.of(column))?;
        match &key.kind {
            ExprKind::Label(label) => Some(label.clone()),
            ExprKind::Name(truth) if truth == "true" || truth == "false" => Some(truth.clone()),
            _ => constant(key).map(|number| Scalar::Number(number).to_string()),
        }
    }
}

/// A number as keys are written: `2`, `-1` or `-3 / 2`.
fn constant(expr: &Expr) -> Option<Number> {
    match &expr.kind {
        ExprKind::Number(number) => Some(number.clone()),
        ExprKind::Negate(inner) => Some(-&constant(inner)?),
        ExprKind::Arithmetic(above, rest) => match &rest[..] {
            [(Arithmetic::Over, below)] => constant(above)?.over(&constant(below)?),
            _ => None,
        },
        _ => None,
    }
}
