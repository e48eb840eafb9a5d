//! The syntax tree. Chains of one precedence are flat, so a long sum is not a deep tree.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, mem};

use itertools::Itertools;

use crate::base::number::Number;
use crate::base::source::{Located, Span};
use crate::base::stack;

/// A tree may be thousands of levels deep. `Clone`, `Debug` and `Drop` are written out to make room for that.
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// For messages that offer another way to write it.
    pub written: Excerpt,
}

/// A part of an expression's text. `Display` gives it on one line.
#[derive(Clone)]
pub struct Excerpt {
    pub(super) whole: Arc<str>,
    pub(super) part: Range<usize>,
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.whole[self.part.clone()].split_whitespace().format(" ").fmt(f)
    }
}

impl Clone for Expr {
    fn clone(&self) -> Expr {
        Expr { kind: stack::descend(|| self.kind.clone()), span: self.span, written: self.written.clone() }
    }
}

impl fmt::Debug for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        stack::descend(|| f.debug_struct("Expr").field("kind", &self.kind).field("span", &self.span).finish())
    }
}

impl Drop for Expr {
    fn drop(&mut self) {
        stack::descend(|| self.kind = ExprKind::List(Vec::new()));
    }
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Number),
    Label(String),
    Name(String),
    List(Vec<Expr>),
    /// Keys, each with its value.
    Map(Vec<[Expr; 2]>),
    Range(Box<[Expr; 2]>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Arithmetic, Expr)>),
    Comparison(Box<Expr>, Vec<(Relation, Expr)>),
    Logic(Logic, Vec<Expr>),
    If(Box<[Expr; 3]>),
    Call(Box<Call>),
    Fold(Box<Fold>),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Located<String>,
    pub arguments: Vec<Expr>,
    /// What follows `|`.
    pub condition: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Fold {
    pub name: Located<String>,
    pub variable: String,
    pub over: Expr,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Plus,
    Minus,
    Intersect,
    Times,
    Over,
    Remainder,
    Power,
}

impl Arithmetic {
    pub fn symbol(self) -> &'static str {
        ["+", "-", "&", "*", "/", "%", "^"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

impl Relation {
    pub fn symbol(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">=", "in", "not in"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    And,
    Or,
}

/// A use of a name that the expression does not bind itself.
#[derive(Clone, Copy, Debug)]
pub struct Mention<'a> {
    pub name: &'a str,
    pub called: bool,
    pub span: Span,
}

impl Expr {
    pub fn into_kind(mut self) -> ExprKind {
        mem::replace(&mut self.kind, ExprKind::List(Vec::new()))
    }

    /// Every free name, where `bound` are the arguments of the function that this is the body of.
    pub fn mentions<'a>(&'a self, bound: &'a [String]) -> Vec<Mention<'a>> {
        let mut found = Vec::new();
        self.collect_mentions(&mut bound.iter().map(String::as_str).collect(), &mut found);
        found
    }

    /// The text of every label in it.
    pub fn labels(&self) -> Vec<&str> {
        let mut labels = Vec::new();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            if let ExprKind::Label(text) = &expr.kind {
                labels.push(text.as_str());
            }
            waiting.extend(expr.children());
        }
        labels
    }

    fn collect_mentions<'a>(&'a self, bound: &mut Vec<&'a str>, found: &mut Vec<Mention<'a>>) {
        match &self.kind {
            ExprKind::Name(name) if !bound.contains(&name.as_str()) => {
                found.push(Mention { name, called: false, span: self.span });
            }
            ExprKind::Call(call) => found.push(Mention { name: &call.name.value, called: true, span: call.name.span }),
            ExprKind::Fold(fold) => {
                bound.push(&fold.variable);
                for inner in fold.filter.iter().chain([&fold.body]) {
                    stack::descend(|| inner.collect_mentions(bound, found));
                }
                bound.pop();
                return stack::descend(|| fold.over.collect_mentions(bound, found));
            }
            _ => {}
        }
        for child in self.children() {
            stack::descend(|| child.collect_mentions(bound, found));
        }
    }

    fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Label(_) | ExprKind::Name(_) => vec![],
            ExprKind::List(items) | ExprKind::Logic(_, items) => items.iter().collect(),
            ExprKind::Map(entries) => entries.as_flattened().iter().collect(),
            ExprKind::Range(ends) => ends.iter().collect(),
            ExprKind::If(parts) => parts.iter().collect(),
            ExprKind::Negate(operand) | ExprKind::Not(operand) => vec![operand],
            ExprKind::Arithmetic(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect()
            }
            ExprKind::Comparison(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|link| &link.1)).collect()
            }
            ExprKind::Call(call) => call.arguments.iter().chain(&call.condition).collect(),
            ExprKind::Fold(fold) => fold.filter.iter().chain([&fold.body, &fold.over]).collect(),
        }
    }
}
