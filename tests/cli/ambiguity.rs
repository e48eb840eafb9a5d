//! Questions that can be meant in two ways, and the hints for words that are not ours.
