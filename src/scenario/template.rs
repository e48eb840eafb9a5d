//! The values in `deck` and `[deal]`, which may depend on parameters.

use super::document::Entry;
use super::error::ScenarioError;
use crate::base::error::{BadInput, Result};
use crate::base::source::{Located, Span};
use crate::cards::Deck;
use crate::expr::compile::{Compiler, Names, Scalar, Setup, Workspace};
use crate::expr::syntax::Expr;
use crate::games::poker::Ranking;

/// A value, or in braces an expression of parameters.
#[derive(Clone, Debug)]
pub enum Template {
    Plain(Located<Scalar>),
    Braced(Expr),
}

/// What a template can refer to. Those of the deck itself have no deck.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub names: Names<'a>,
    pub deck: &'a Deck,
    pub ranking: Ranking,
}

impl Template {
    pub fn read(entry: Entry) -> Result<Template> {
        match entry.as_text() {
            Some(text) if text.starts_with('{') && text.ends_with('}') => {
                Ok(Template::Braced(entry.expression_in(text, 1..text.len() - 1)?))
            }
            _ => Ok(Template::Plain(Located::new(entry.scalar()?, entry.span))),
        }
    }

    pub fn expression(&self) -> Option<&Expr> {
        if let Template::Braced(expr) = self { Some(expr) } else { None }
    }

    pub fn span(&self) -> Span {
        match self {
            Template::Plain(plain) => plain.span,
            Template::Braced(expr) => expr.span,
        }
    }

    pub fn value(&self, scope: Scope) -> Result<Scalar> {
        let expr = match self {
            Template::Plain(plain) => return Ok(plain.value.clone()),
            Template::Braced(expr) => expr,
        };
        let mut workspace = Workspace::new(Setup::undealt(scope.deck.clone(), scope.ranking));
        Compiler::new(&mut workspace, scope.names).template(expr)
    }

    pub fn count(&self, scope: Scope) -> Result<usize> {
        let count = if let Scalar::Number(number) = self.value(scope)? { number.to_i64() } else { None };
        count.and_then(|count| usize::try_from(count).ok()).ok_or_else(|| {
            let error = ScenarioError::Expected("a whole number of cards, 0 or more").at(self.span());
            error.help("write a number such as `5`, or an expression of parameters such as `\"{size}\"`")
        })
    }

    /// Reads the text with `parse`, and points its errors here.
    pub fn parsed<T>(&self, scope: Scope, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        let Scalar::Text(text) = self.value(scope)? else {
            return Err(ScenarioError::Expected("text").at(self.span()).help("put it in double quotes"));
        };
        parse(&text).map_err(|error| match scope.names.parameters.iter().any(|binding| binding.name == text) {
            true => error.at(self.span()).help(format!("to use the parameter, write `\"{{{text}}}\"`")),
            false if text.parse::<usize>().is_ok() => {
                error.at(self.span()).help("a number of random cards is written without quotes")
            }
            false if text.contains("len(") => error
                .at(self.span())
                .help(format!("for a size that depends on other zones, write `{{ size = \"{text}\" }}`")),
            false => error.at(self.span()),
        })
    }
}
