//! The sizes past which a request is refused.

use std::time::Duration;

pub const DECK_CARDS: usize = 4096;
pub const LIST_LINES: usize = 20_000;
pub const RANGE_HANDS: usize = 10_000_000;
pub const ZONES: usize = 32;
/// The places that a question tells apart, times the cards of the deck. A sampler holds a column for each pair.
pub const PLACES_TIMES_CARDS: usize = 1 << 22;
/// Of all the rounds of one deal.
pub const PASSES: u64 = 1_000_000;
pub const ROUND_NESTING: usize = 4;
/// The steps of a deal whose rounds have to be written out.
pub const WRITTEN_OUT_STEPS: usize = 64;
/// Of a number in the state of a round, over the denominator that it has in every pass.
pub const STATE_NUMERATOR: i64 = 1_000_000_000_000_000;
/// Of one choice.
pub const OPTIONS: usize = 1_000_000;
pub const LOOKAHEAD: u32 = 1_000_000;
pub const FILE_BYTES: u64 = 16 << 20;
/// Of a workbook, whose text stands among much markup.
#[cfg(not(target_family = "wasm"))]
pub const UNPACKED_BYTES: u64 = 4 * FILE_BYTES;
pub const SHEET_CELLS: usize = 1_000_000;
pub const NESTING: usize = 256;
/// Nesting once `let` names are replaced by their definitions; it bounds the compiler's stack.
pub const EXPANDED_NESTING: usize = 4096;
pub const OPERATIONS: u64 = 1_000_000;
/// The labels that one call of `label` can make.
pub const JOINED_LABELS: usize = 10_000;
pub const NUMBER_BITS: u64 = 65_536;
pub const SWEEP_POINTS: usize = 1_000_000;
pub const TABLE_ROWS: usize = 10_000_000;
pub const SAMPLES: u64 = i64::MAX as u64;
pub const TIME: Duration = Duration::from_secs(366 * 86_400);
pub const DEFAULT_MEMORY: u64 = 2 << 30;
