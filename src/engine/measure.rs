//! What is tallied for one value or one frequency table.

use crate::expr::compile::StatisticKind;
use crate::expr::graph::NodeId;

/// What has to be tallied for a frequency table or for one value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Measure {
    pub statistics: Vec<StatisticKind>,
    /// One, or those of `each`; none where another part of the job tallies this measure.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The `by` columns.
    pub keys: Vec<NodeId>,
    /// For each statistic, its condition and its value.
    pub arguments: Vec<[NodeId; 2]>,
}

impl Member {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.keys.iter().chain(self.arguments.as_flattened()).copied()
    }

    pub fn map(&self, moved: impl Fn(NodeId) -> NodeId) -> Member {
        Member {
            keys: self.keys.iter().copied().map(&moved).collect(),
            arguments: self.arguments.iter().map(|pair| pair.map(&moved)).collect(),
        }
    }
}

impl Measure {
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.members.iter().flat_map(Member::nodes)
    }

    pub fn map(&self, moved: impl Fn(NodeId) -> NodeId) -> Measure {
        let members = self.members.iter().map(|member| member.map(&moved)).collect();
        Measure { statistics: self.statistics.clone(), members }
    }
}
