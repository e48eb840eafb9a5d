//! `dealodds plan`

use clap::Args;

use super::console::Console;
use super::flags::{Computing, Printing};
use super::format::Format;
use super::progress::Progress;
use super::scenarios::{Scenarios, warn_of};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::units::duration;
use crate::batch::{self, Runner};
use crate::output::{Cell, Table, View};

#[derive(Args)]
#[command(after_help = "Examples:\n  dealodds plan scenarios\n  dealodds plan big.toml --method exact")]
pub struct Plan {
    #[command(flatten)]
    scenarios: Scenarios,
    /// List every claim, not only those that are sampled
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    printing: Printing,
}

fn method(plan: &batch::Plan) -> &'static str {
    if plan.is_exact() { "exact" } else { "sample" }
}

impl Plan {
    pub fn execute(self, console: &mut Console) -> Result<()> {
        let (options, format) = (self.computing.options(), self.printing.format());
        let runner = Runner::new(&options, &Progress::HIDDEN)?;
        let mut rows = Vec::new();
        for scenario in self.scenarios.load(console, self.printing.quiet)?.scenarios {
            let Ok(plans) = runner.plan(&scenario).inspect_err(|error| console.fail(error)) else { continue };
            warn_of(&scenario, [scenario.table_range_warnings(), scenario.claim_range_warnings()].concat());
            if matches!(format, Format::Table | Format::Markdown) {
                console.print_view(format, &self.view(scenario.name(), &plans));
            }
            rows.extend(plans.iter().map(|plan| {
                let kind = if plan.is_claim() { "claim" } else { "table" };
                let mut row = [scenario.name(), kind, plan.name(), method(plan), plan.technique(), plan.reason()]
                    .map(Cell::text)
                    .to_vec();
                let seconds =
                    Number::from_float(plan.seconds()).and_then(|seconds| Number::parse(&seconds.significant(2)));
                row.extend([Cell::Number(plan.points().into()), seconds.map_or(Cell::Empty, Cell::Number)]);
                row
            }));
        }
        if format.is_for_programs() {
            let columns = ["scenario", "kind", "name", "method", "technique", "reason", "points", "seconds"];
            console.print_table(format, &Table::listed("plan", &columns, rows));
        }
        Ok(())
    }

    fn view(&self, title: &str, plans: &[batch::Plan]) -> View {
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            plans.iter().partition(|plan| self.all || !plan.is_claim() || !plan.is_exact());
        let row = |plan: &&batch::Plan| {
            let name = if plan.is_claim() { format!("{} (claim)", plan.name()) } else { plan.name().to_owned() };
            let method = if plan.technique() == method(plan) {
                plan.technique().to_owned()
            } else {
                format!("{}: {}", method(plan), plan.technique())
            };
            let reason = format!("{}{}", if plan.points() > 1 { "at the first point, " } else { "" }, plan.reason());
            vec![name, plan.points().to_string(), method, duration(plan.seconds()), reason]
        };
        let time = duration(unlisted.iter().map(|plan| plan.seconds()).sum());
        let notes = (!unlisted.is_empty())
            .then(|| format!("Exact claims: {}, about {time} in all; `--all` lists them.", unlisted.len()));
        let header = ["table", "points", "method", "one thread", "why"];
        View::new(title, &header, listed.iter().map(row).collect()).with_notes(notes)
    }
}
