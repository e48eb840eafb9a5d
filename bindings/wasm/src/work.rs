//! What the page asks about one scenario.

use std::cell::RefCell;
use std::collections::BTreeMap;

use dealodds::{Chapter, Gallery, ListedCard, Plan, Reading, Scenario, Table};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::failure::{Failure, file_field, of_field};
use crate::host;
use crate::settings::Settings;

/// What a pasted table is called in messages.
const PASTED: &str = "pasted";
/// A parameter with more values than this is no list to choose from.
const MOST_CHOICES: usize = 200;

#[derive(Clone, PartialEq, Deserialize)]
pub struct Work {
    pub name: String,
    text: String,
    /// By the path that the scenario has for them. Those that it does not name are left alone.
    files: BTreeMap<String, String>,
    set: Vec<(String, String)>,
    settings: Settings,
    /// The one table that is wanted, if not all are.
    only: Option<String>,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Claims {
    None,
    /// Those of the scenario.
    Own,
    /// `keys` is further lines of its `[[claim]]`.
    Pasted {
        table: String,
        text: String,
        keys: String,
    },
}

struct Computed {
    work: Work,
    tables: Vec<Table>,
}

thread_local! {
    /// Verdicts are asked for on tables that are on the screen already.
    static LAST: RefCell<Option<Computed>> = const { RefCell::new(None) };
}

impl Work {
    /// What the controls need. The parameters are as the text has them.
    pub fn describe(&self) -> Result<Value, Failure> {
        let scenario = Scenario::parse(&self.name, &self.text)?;
        let parameter = |name: &str| {
            let values = scenario.parameter_values(name)?;
            let count = values.len();
            Some(json!({ "name": name, "values": Vec::from_iter(values.take(MOST_CHOICES)), "count": count }))
        };
        Ok(json!({
            "title": scenario.title(),
            "parameters": Vec::from_iter(scenario.parameter_names().filter_map(parameter)),
            "tables": Vec::from_iter(scenario.table_names()),
            "files": scenario.side_files(),
            "hasClaims": scenario.has_claims(),
        }))
    }

    /// The seconds that the tables would take the program on one thread.
    pub fn plan(&self) -> Result<Value, Failure> {
        let plans = dealodds::plan(&self.scenario(&Claims::None)?, &self.settings.options()?)?;
        Ok(plans.iter().map(Plan::seconds).sum::<f64>().into())
    }

    /// The tables and verdicts as the report has them.
    pub fn run(&self, claims: &Claims) -> Result<Value, Failure> {
        let options = self.settings.options()?;
        let scenario = self.scenario(claims)?;
        tell_of_deck_list(&scenario)?;
        let checks = dealodds::verify(&scenario, &options)?;
        for remarks in Reading::all_of(&checks).into_iter().map(Reading::to_string) {
            host::say(&remarks);
        }

        let tables = match LAST.take().filter(|last| last.work == *self) {
            Some(last) => last.tables,
            None => dealodds::run(&scenario, &options)?,
        };
        let chapter = Chapter::new(&scenario, tables, checks)?;
        let html = chapter.to_html();
        LAST.set(Some(Computed { work: self.clone(), tables: chapter.into_tables() }));
        Ok(html.into())
    }

    /// As text in JSON, or null if the scenario deals nothing.
    pub fn deals(&self, count: u64) -> Result<Value, Failure> {
        let gallery = dealodds::example_deals(&self.scenario(&Claims::None)?, count, &self.settings.options()?)?;
        Ok(gallery.as_ref().map(Gallery::to_json).into())
    }

    /// The cards of its deck list.
    pub fn cards(&self) -> Result<Value, Failure> {
        let scenario = self.scenario(&Claims::None)?;
        tell_of_deck_list(&scenario)?;
        let entry =
            |ListedCard { name, copies, groups, .. }| json!({ "name": name, "copies": copies, "groups": groups });
        Ok(scenario.deck_list_cards()?.into_iter().map(entry).collect())
    }

    /// Names the text that a failure points into.
    pub fn blame(&self, failure: Failure) -> Failure {
        failure.in_scenario(&self.name, &self.text)
    }

    fn scenario(&self, claims: &Claims) -> Result<Scenario, Failure> {
        let mut scenario = Scenario::parse(&self.name, &self.text)?;
        for (name, value) in &self.set {
            scenario.set(name, value).map_err(of_field(&format!("set.{name}")))?;
        }
        match claims {
            Claims::None => scenario.clear_claims(),
            Claims::Own => {}
            Claims::Pasted { table, keys, .. } => scenario.claim_table(table, PASTED, keys)?,
        }
        if let Some(table) = &self.only {
            scenario.keep_table(table)?;
        }

        for path in Vec::from_iter(scenario.side_files().into_iter().map(str::to_owned)) {
            let field = file_field(&path);
            let missing = || Failure::new(&field, format!("the scenario needs the file `{path}`"), "paste it here");
            let contents = match claims {
                Claims::Pasted { text, .. } if path == PASTED => text,
                _ => self.files.get(&path).ok_or_else(missing)?,
            };
            scenario.attach(&path, contents).map_err(of_field(&field))?;
        }
        Ok(scenario)
    }
}

/// A line of a deck list that is taken for what it is not changes every figure, so the visitor is told how it was read.
fn tell_of_deck_list(scenario: &Scenario) -> Result<(), Failure> {
    if let Some(summary) = scenario.deck_list_summary()? {
        host::say(&summary);
    }
    Ok(())
}
