//! `[let]`: names and functions, in any order.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::document::{Section, require_name};
use super::error::ScenarioError;
use crate::base::error::{BadInput, Result};
use crate::base::source::Located;
use crate::expr::ExprError;
use crate::expr::compile::{Definition, Definitions};

pub fn read(section: Section) -> Result<Definitions> {
    let mut definitions = Definitions::default();
    for (key, entry) in section.entries() {
        let (name, arguments) = heading(&key)?;
        if definitions.contains_key(&name.value) {
            return Err(ScenarioError::NameTaken { name: name.value, other: "another `let`" }.at(key.span));
        }
        definitions.insert(name.value.clone(), Definition { name, arguments, body: entry.expression()? });
    }
    check_cycles(&definitions)?;
    Ok(definitions)
}

/// Reads `name` or `name(a, b)`.
fn heading(key: &Located<String>) -> Result<(Located<String>, Option<Vec<String>>)> {
    let name = |text: &str| {
        let name = Located::new(text.trim().to_owned(), key.span);
        require_name(&name).map(|()| name)
    };
    let Some((function, list)) = key.value.trim_end().strip_suffix(')').and_then(|open| open.split_once('(')) else {
        return Ok((name(&key.value)?, None));
    };
    let arguments = list.split(',').filter(|_| !list.trim().is_empty()).map(|text| name(text).map(|name| name.value));
    let arguments: Vec<String> = arguments.try_collect()?;
    match arguments.iter().duplicates().next() {
        Some(twice) => Err(ScenarioError::Repeated(twice.clone()).at(key.span).help("give each argument its own name")),
        None => Ok((name(function)?, Some(arguments))),
    }
}

pub fn in_order(definitions: &Definitions) -> impl Iterator<Item = &Definition> {
    definitions.values().sorted_by_key(|definition| definition.name.span.start)
}

/// A depth-first search with its own stack, since a chain of names may be as long as the file.
fn check_cycles(definitions: &Definitions) -> Result<()> {
    let (mut entered, mut finished) = (FxHashSet::default(), FxHashSet::default());
    for start in in_order(definitions) {
        let mut path = Vec::new();
        if entered.insert(&start.name.value) {
            path.push((&start.name.value, start.mentions().into_iter()));
        }
        while let Some((current, remaining)) = path.last_mut() {
            let Some(mention) = remaining.next() else {
                finished.insert(*current);
                path.pop();
                continue;
            };
            let Some(next) = Definition::find(definitions, &mention) else { continue };
            if entered.insert(&next.name.value) {
                path.push((&next.name.value, next.mentions().into_iter()));
            } else if !finished.contains(&next.name.value) {
                let cycle = path.iter().map(|(name, _)| name.as_str()).skip_while(|&name| name != mention.name);
                let help = "a name cannot be defined by itself, and it hides a built-in one even in its own definition";
                return Err(ExprError::Cycle(cycle.chain([mention.name]).join(" → ")).at(mention.span).help(help));
            }
        }
    }
    Ok(())
}
