//! Built-ins that are written in the language as a sequence of `let` bindings, with checks between them.

use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::expr::compile::{Compiler, Operand, Value};
use crate::expr::graph::{Graph, NodeId};
use crate::expr::syntax::Expr;

/// An expression of the language, parsed once.
macro_rules! written {
    ($text:literal) => {{
        static PARSED: std::sync::LazyLock<$crate::expr::syntax::Expr> = std::sync::LazyLock::new(|| {
            $crate::expr::syntax::parse($text, &|at| at).expect("built-ins are well formed")
        });
        &*PARSED
    }};
}
pub(super) use written;

pub struct LetBlock<'c, 'a> {
    compiler: &'c mut Compiler<'a>,
    names: Vec<(&'static str, Value)>,
    /// Whether every check so far holds. Later bindings count only there, so a failure is reported by its first cause.
    checks_hold: NodeId,
    call: Span,
}

impl<'c, 'a> LetBlock<'c, 'a> {
    pub fn new(compiler: &'c mut Compiler<'a>, names: &[&'static str], arguments: &[Operand], call: Span) -> Self {
        let names = names.iter().zip(arguments).map(|(&name, argument)| (name, argument.value.clone())).collect();
        LetBlock { compiler, names, checks_hold: Graph::TRUE, call }
    }

    /// A later value of a name hides an earlier one.
    pub fn bind(&mut self, name: &'static str, value: Value) {
        self.names.push((name, value));
    }

    pub fn define(&mut self, name: &'static str, expr: &'static Expr) -> Result<()> {
        let value = self.value(expr)?;
        self.bind(name, value);
        Ok(())
    }

    pub fn require(&mut self, condition: &'static Expr, otherwise: impl Into<Error>) -> Result<()> {
        let holds = Operand::new(self.value(condition)?, self.call).truth()?;
        let graph = self.compiler.graph();
        let fails = graph.not(holds);
        let fails_first = graph.all([self.checks_hold, fails]);
        self.checks_hold = graph.all([self.checks_hold, holds]);
        self.compiler.raise(fails_first, otherwise, self.call);
        Ok(())
    }

    pub fn value(&mut self, expr: &'static Expr) -> Result<Value> {
        let (names, call) = (self.names.clone(), self.call);
        self.compiler.guarded(self.checks_hold, |compiler| compiler.expand_built_in(expr, names, call))
    }
}
