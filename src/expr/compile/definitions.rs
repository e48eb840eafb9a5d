//! The entries of `[let]`, and the names that an expression uses through them.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::base::source::Located;
use crate::expr::syntax::{Expr, Mention};

/// An entry of `[let]`.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: Located<String>,
    /// `None` for a plain name.
    pub arguments: Option<Vec<String>>,
    pub body: Expr,
}

pub type Definitions = FxHashMap<String, Definition>;

impl Definition {
    /// The definition that a mention refers to, if any.
    pub fn find<'a>(definitions: &'a Definitions, mention: &Mention) -> Option<&'a Definition> {
        definitions.get(mention.name).filter(|definition| definition.arguments.is_some() == mention.called)
    }

    pub fn mentions(&self) -> Vec<Mention<'_>> {
        self.body.mentions(self.arguments.as_deref().unwrap_or_default())
    }
}

/// The names that `roots` use, directly or through `let`, each once. Those of `let` itself are left out.
pub fn mentions_through<'a>(definitions: &'a Definitions, roots: impl Iterator<Item = &'a Expr>) -> Vec<Mention<'a>> {
    let mut waiting = roots.flat_map(|root| root.mentions(&[])).collect_vec();
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    while let Some(mention) = waiting.pop() {
        match Definition::find(definitions, &mention) {
            _ if !seen.insert((mention.name, mention.called)) => {}
            Some(definition) => waiting.extend(definition.mentions()),
            None => found.push(mention),
        }
    }
    found
}
