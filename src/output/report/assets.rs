//! The page's style sheet and script.

use itertools::Itertools;

pub const STYLE: &str = include_str!("page/style.css");

/// Each after those that it imports.
const MODULES: [&str; 20] = [
    include_str!("page/dom.js"),
    include_str!("page/model.js"),
    include_str!("page/scale.js"),
    include_str!("page/address.js"),
    include_str!("page/percent.js"),
    include_str!("page/pinned.js"),
    include_str!("page/strategy.js"),
    include_str!("page/paper.js"),
    include_str!("page/selector.js"),
    include_str!("page/picture.js"),
    include_str!("page/bars.js"),
    include_str!("page/plot.js"),
    include_str!("page/heatmap.js"),
    include_str!("page/chart.js"),
    include_str!("page/grid.js"),
    include_str!("page/table.js"),
    include_str!("page/cards.js"),
    include_str!("page/gallery.js"),
    include_str!("page/parts.js"),
    include_str!("page/main.js"),
];

/// The modules as one. That takes no more than dropping the imports, since each is one line and no name is used twice.
pub fn script() -> String {
    MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import ")).join("\n")
}
