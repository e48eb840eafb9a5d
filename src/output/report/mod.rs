//! The report: one HTML file with its style, script and data inside.
//!
//! Verdicts and the first rows of each table are plain HTML, so that a viewer that runs no script still shows them. The
//! script in `page/` adds selectors, charts and example deals.

#[cfg(feature = "cli")]
mod assets;
mod chapter;
mod claims;
mod data;
#[cfg(feature = "cli")]
mod file;
mod gallery;
mod marks;
#[cfg(feature = "cli")]
mod overview;
mod parts;
mod section;

pub use chapter::Chapter;
#[cfg(feature = "cli")]
pub use file::{Report, write};
pub use gallery::{Gallery, GalleryPoint};
pub use parts::view;
