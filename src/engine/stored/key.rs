//! The keys of stored work. Their text is part of the file format: other words would leave all such work unused.

use std::ops::Range;

use itertools::Itertools;

use crate::base::digest::hex_digest;
use crate::engine::point_group::PointGroup;
use crate::engine::request::Request;
use crate::scenario::{Context, Identity};

/// A hash of the question at the points of one segment.
pub fn key_of_segment(identity: &Identity, context: &Context, points: Range<usize>) -> String {
    digest(&[identity.at(context, points)])
}

/// A hash of all that decides a job's tallies, apart from the stream and the number of samples. That includes the other
/// points of its segment, since they have a bearing on the order of the nodes in its graph.
pub fn key_of_job(key_of_segment: &str, point_group: &PointGroup, request: &Request) -> String {
    let settings = request.settings;
    let mut facts = vec![
        key_of_segment.to_owned(),
        point_group.points.iter().map(|point| point.index).join(","),
        format!("{} {} {}", settings.method().name(), settings.seed(), settings.generator().name()),
        format!("spread {}", request.source_trials.is_some()),
        request.precision.map_or(String::new(), |precision| precision.to_string()),
    ];
    facts.extend(point_group.workspace.revisions.iter().map(|revision| revision.to_string()));
    digest(&facts)
}

/// A hash of all that decides the values of formulas. They are soon worked out, so a new release does that again.
pub fn key_of_formulas(identity: &Identity, context: &Context, points: Range<usize>) -> String {
    digest(&[key_of_segment(identity, context, points), format!("formulas of {}", env!("CARGO_PKG_VERSION"))])
}

pub(super) fn digest(facts: &[String]) -> String {
    hex_digest(facts.join("\n").as_bytes())[..32].to_owned()
}
