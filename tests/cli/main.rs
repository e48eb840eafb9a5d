//! The program as users run it. One test binary, since each would be linked apart.

mod accordion;
mod ask;
mod bad_input;
mod batch;
mod bid;
mod bundled;
mod claims;
mod counting_and_drawing;
mod equity;
mod expressions;
mod formats;
mod intervals;
mod limits;
mod long_runs;
mod manual;
mod open_play;
mod peers;
mod published_tables;
mod reproducibility;
mod scenarios;
mod shards;
mod support;
mod talon;
