//! The words that head the parts of a list, in the languages of the game clients.

use crate::base::number::is_digits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Main,
    /// It lasts until another such heading or the main deck's, as the next two do.
    Sideboard,
    /// Other cards that are not dealt, such as those that may join the deck.
    Aside,
    /// A builder's list of tokens, or a player's word for the cards that make them.
    Tokens,
    /// A commander or a companion, who stand before or after the main deck, and only up to the next blank line.
    Leader,
    /// The list's name and the like.
    About,
    /// A type of card, within the part that it stands in.
    Type,
    /// Words that we do not know. They are taken for a type.
    Own,
    /// The number of cards, which heads nothing.
    Total,
}

const WORDS: [(Heading, &str); 8] = [
    (
        Heading::Main,
        "deck, main, maindeck, mainboard, decklist, library, колода, основная колода, основа, hauptdeck, \
         mazo, mazo principal, mazzo, baralho, deck principal, デッキ, メインボード, 덱, 套牌",
    ),
    (
        Heading::Sideboard,
        "sideboard, side, sidedeck, sb, extra, extradeck, сайдборд, сайд, дополнительная колода, резерв, réserve, \
         banquillo, reserva, サイドボード, 사이드보드, 备牌",
    ),
    (
        Heading::Aside,
        "maybe, maybeboard, considering, wishboard, attractions, stickers, planes, schemes, avatar, conspiracy, dungeon",
    ),
    (Heading::Tokens, "token, tokens"),
    (
        Heading::Leader,
        "commander, commanders, companion, companions, командир, спутник, kommandeur, gefährte, \
         comandante, commandant, compañero, compagnon, compagno, companheiro, 統率者, 相棒, 사령관, 단짝, 指挥官, 行侣",
    ),
    (Heading::About, "about, metadata, general"),
    (
        Heading::Type,
        "creature, creatures, land, lands, spell, spells, other, others, other spells, instant, instants, sorcery, \
         sorceries, instants and sorc, instants and sorceries, artifact, artifacts, enchantment, enchantments, \
         planeswalker, planeswalkers, battle, battles, monster, monsters, trap, traps, pokémon, pokemon, trainer, \
         trainers, energy, существа, земли, заклинания, kreaturen, länder, criaturas, tierras, hechizos, \
         créatures, terrains, terre, terrenos, entrenador, energía, dresseur, énergie, energie, allenatore, \
         treinador, energia",
    ),
    (Heading::Total, "total, cartas totales, total de cartas, total de cartes, carte totali, karten insgesamt"),
];

/// The headings that a card may well be named.
const NAMES_OF_CARDS: &str = "artifact, avatar, battle, commander, companion, conspiracy, creature, dungeon, enchantment, \
     energy, extra, general, instant, land, library, monster, planeswalker, sorcery, spell, token, trainer, trap, \
     comandante, commandant, compañero, compagnon, compagno, companheiro, mazo, reserva, terre, entrenador, energía, \
     dresseur, énergie, energie, allenatore, treinador, energia";

pub fn may_name_a_card(text: &str) -> bool {
    NAMES_OF_CARDS.split(", ").any(|name| name == text.to_lowercase())
}

impl Heading {
    /// Reads `Sideboard`, `// Side deck (15)`, `[main]`, `!side`, `Lands: 24` and the like.
    pub fn parse(text: &str) -> Option<Heading> {
        let text = text.to_lowercase();
        let is_filler = |word: &&str| is_digits(word) || ["card", "cards"].contains(word);
        let letters: String = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !is_filler(word)).collect();
        if letters.is_empty() && text.contains("card") && text.starts_with(|c: char| c.is_ascii_digit()) {
            return Some(Heading::Total);
        }
        // Eternal's sideboard. Without the dashes it would be a card of many games.
        if letters == "market" && text.starts_with("--") {
            return Some(Heading::Sideboard);
        }
        let is_among = |words: &str| words.split(", ").any(|word| word.replace(' ', "") == letters);
        WORDS.iter().find(|(_, words)| is_among(words)).map(|&(heading, _)| heading)
    }

    /// Whether the cards under it are left out of the deal.
    pub fn sets_aside(self) -> bool {
        matches!(self, Heading::Sideboard | Heading::Aside | Heading::Tokens | Heading::Leader)
    }
}
