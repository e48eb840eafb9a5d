//! Hashes that name and guard stored work.

use sha2::{Digest, Sha256};

/// SHA-256, in hexadecimal.
pub fn hex_digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}

/// The first four bytes of SHA-256.
pub fn short_digest(bytes: &[u8]) -> u32 {
    Sha256::digest(bytes).iter().take(4).fold(0, |word, &byte| word << 8 | u32::from(byte))
}
