//! What a run may replace in the results folder, and what it must leave.
