//! The built-in functions as a program shows them to people.

use super::TOPICS;

/// One built-in function of the expression language.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Function {
    /// Such as `len`.
    pub name: &'static str,
    /// Its name with those of its arguments, such as `len(a)`.
    pub signature: String,
    /// What it gives, as a clause. It is Markdown, and may link to a page of the manual.
    pub help: &'static str,
    /// The heading that the reference has it under.
    pub topic: &'static str,
}

/// Every built-in function, topic by topic.
pub fn functions() -> Vec<Function> {
    let mut functions = Vec::new();
    for (topic, builtins) in TOPICS {
        for builtin in builtins {
            functions.push(Function { name: builtin.name, signature: builtin.signature(), help: builtin.help, topic });
        }
    }
    functions
}
