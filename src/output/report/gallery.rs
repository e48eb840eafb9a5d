//! Example deals. The engine draws them all beforehand, so that the page needs no dealer of its own.

use std::collections::BTreeMap;

use itertools::Itertools;
use maud::{Markup, html};
use serde::Serialize;

use super::data::Dimension;
use super::parts::{anchor, embedded, terms};
use crate::cards::Deck;
use crate::engine::Dealt;
use crate::scenario::{Generator, Scenario, Settings, Sweep, Wording};

/// Example deals of a scenario, for each point of its sweep and each generator.
pub struct Gallery {
    pub(crate) sweep: Sweep,
    pub(crate) settings: Settings,
    pub(crate) wording: Wording,
    /// In the order of the sweep; `None` where no deal meets `given`.
    pub(crate) points: Vec<Option<GalleryPoint>>,
}

pub struct GalleryPoint {
    pub deck: Deck,
    /// Of the entries of `[deal]`.
    pub names: Vec<String>,
    /// Each deal is what each entry came to.
    pub deals: Vec<(Generator, Vec<Vec<Dealt>>)>,
}

/// `page/gallery.js` has the same types.
#[derive(Serialize)]
struct GalleryData<'a> {
    parameters: Vec<Dimension>,
    generators: Vec<&'static str>,
    generator: &'static str,
    points: Vec<Option<PointData<'a>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PointData<'a> {
    zones: Vec<&'a str>,
    /// The places of the zones that are a chosen label or number, and no cards.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<usize>,
    has_suits: bool,
    /// What stands between the cards of a zone.
    separator: &'static str,
    deals: BTreeMap<&'static str, Vec<Vec<String>>>,
}

impl GalleryPoint {
    fn data(&self) -> PointData<'_> {
        let listed = |zones: &Vec<Dealt>| zones.iter().map(|dealt| dealt.listed(&self.deck)).collect();
        let first_deal = self.deals.iter().flat_map(|(_, deals)| deals).take(1).flatten();
        PointData {
            zones: self.names.iter().map(String::as_str).collect(),
            choices: first_deal.positions(|dealt| matches!(dealt, Dealt::Chosen(_))).collect(),
            has_suits: self.deck.suited().is_some(),
            separator: self.deck.separator(),
            deals: self
                .deals
                .iter()
                .map(|(generator, deals)| (generator.name(), deals.iter().map(listed).collect()))
                .collect(),
        }
    }
}

impl Gallery {
    /// The deals as the report's script takes them.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.data()).expect("the page's data has text for keys")
    }

    fn data(&self) -> impl Serialize {
        GalleryData {
            parameters: Dimension::swept(&self.sweep),
            generators: Generator::NAMED.map(|(name, _)| name).into(),
            generator: self.settings.generator().name(),
            points: self.points.iter().map(|point| point.as_ref().map(GalleryPoint::data)).collect(),
        }
    }

    /// It starts open if there is a condition, as then the deals show what that means.
    pub(super) fn render(&self, scenario: &Scenario) -> Markup {
        html! {
            details.gallery.box id={ (anchor(scenario)) "//deals" } open[!self.wording.given.is_empty()] {
                summary { "Example deals" }
                .content { p.muted { "Drawing the cards takes a browser that runs scripts." } }
                dl {
                    (terms(&self.wording))
                    dt { "Seed" }
                    dd {
                        (self.settings.seed()) ". The generator chosen here changes the deals, not the tables. "
                        code { "dealodds deal" } " prints the same deals of " code { (scenario.name()) } ", and as many more as you like."
                    }
                }
                (embedded(&self.data()))
            }
        }
    }
}
