//! An expression of a made-up game: scenario text, and a closure that means the same.

use std::rc::Rc;

/// `Past` is what the oracle keeps of a deal so far.
pub struct Term<Past: ?Sized, T> {
    pub text: String,
    meaning: Rc<dyn Fn(&Past) -> T>,
}

impl<Past: ?Sized, T> Term<Past, T> {
    pub fn new(text: impl Into<String>, meaning: impl Fn(&Past) -> T + 'static) -> Term<Past, T> {
        Term { text: text.into(), meaning: Rc::new(meaning) }
    }

    pub fn at(&self, past: &Past) -> T {
        (self.meaning)(past)
    }
}

/// A derived one would ask for a `Past` that can be cloned.
impl<Past: ?Sized, T> Clone for Term<Past, T> {
    fn clone(&self) -> Term<Past, T> {
        Term { text: self.text.clone(), meaning: Rc::clone(&self.meaning) }
    }
}

pub fn either<Past: ?Sized + 'static, T: 'static>(
    condition: Term<Past, bool>,
    yes: Term<Past, T>,
    no: Term<Past, T>,
) -> Term<Past, T> {
    let text = format!("(if {} then {} else {})", condition.text, yes.text, no.text);
    Term::new(text, move |past| if condition.at(past) { yes.at(past) } else { no.at(past) })
}
