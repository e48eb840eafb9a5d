//! Verdicts that rest on a sample.
