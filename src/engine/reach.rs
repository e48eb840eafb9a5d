//! How much of a deal a node depends on, where a technique takes the deal in parts, such as places or suits.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Nothing,
    /// The part with this number.
    One(usize),
    Several,
}

/// The reach of a node, from those of all that it reads.
impl FromIterator<Reach> for Reach {
    fn from_iter<I: IntoIterator<Item = Reach>>(reaches: I) -> Reach {
        let mut joint = Reach::Nothing;
        for reach in reaches {
            if joint == Reach::Nothing {
                joint = reach;
            } else if reach != Reach::Nothing && reach != joint {
                return Reach::Several;
            }
        }
        joint
    }
}
