//! Expressions as they are written.

mod lexer;
mod parser;
mod tree;

pub use lexer::{continues_name, is_name};
pub use parser::parse;
pub use tree::{Arithmetic, Call, Expr, ExprKind, Fold, Logic, Mention, Relation};
