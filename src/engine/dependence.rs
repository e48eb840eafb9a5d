//! How much of a deal a node depends on, where a technique takes the deal in parts, such as places or suits.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dependence {
    Nothing,
    /// The part with this number.
    One(usize),
    Several,
}

/// Combines the dependences of a node's operands into that of the node.
impl FromIterator<Dependence> for Dependence {
    fn from_iter<I: IntoIterator<Item = Dependence>>(dependences: I) -> Dependence {
        let mut joint = Dependence::Nothing;
        for dependence in dependences {
            if joint == Dependence::Nothing {
                joint = dependence;
            } else if dependence != Dependence::Nothing && dependence != joint {
                return Dependence::Several;
            }
        }
        joint
    }
}
