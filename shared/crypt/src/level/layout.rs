//! Parses and validates a grid of glyphs.
//!
//! A space is pit, and so is everything off the grid. Blank margins can therefore be cropped without
//! changing the level, which settles whether leading spaces are an indent or a pit: it makes no difference.

use arrayvec::ArrayVec;

use super::{Level, Problem};
use crate::{Cell, Direction, Hero, HeroState, Skeleton, Tile};

/// A problem in a grid, and where it is.
pub(super) struct Fault {
    /// How many glyphs come before the one with the problem, if a single glyph has it.
    pub(super) glyph: Option<usize>,
    pub(super) problem: Problem,
}

struct Glyph {
    /// How many glyphs come before this one.
    ordinal: usize,
    cell: Cell,
    tile: Tile,
    facing: Option<Direction>,
}

impl Glyph {
    fn fault(&self, problem: Problem) -> Fault {
        Fault { glyph: Some(self.ordinal), problem }
    }
}

pub(super) fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | '\n')
}

pub(super) fn read(grid: &str) -> Result<Level, Fault> {
    let glyphs = scan(grid)?;
    let door = find_door(&glyphs)?;
    let heroes = find_heroes(&glyphs)?;
    let level = assemble(&glyphs, heroes, door);
    for (glyph, hero) in glyphs.iter().filter(|glyph| glyph.facing.is_some()).zip(&level.heroes) {
        check_start(&level, hero).map_err(|problem| glyph.fault(problem))?;
    }
    Ok(level)
}

/// Reads a grid that has been played, and so was valid by the rules of its day. It checks only what drawing needs.
pub(super) fn read_recorded(grid: &str) -> Result<Level, Fault> {
    let glyphs = scan(grid)?;
    let door = glyphs.iter().find(|glyph| glyph.tile == Tile::Door);
    let door = door.ok_or(Fault { glyph: None, problem: Problem::NoDoor })?;
    Ok(assemble(&glyphs, find_heroes(&glyphs)?, door.cell))
}

fn scan(grid: &str) -> Result<Vec<Glyph>, Fault> {
    let rows = || grid.lines().skip_while(|row| row.chars().all(is_blank));
    let indent = rows().filter_map(|row| row.chars().position(|c| !is_blank(c))).min().unwrap_or(0);
    let mut glyphs = Vec::new();
    for (y, row) in rows().enumerate() {
        for (x, character) in row.chars().skip(indent).enumerate().filter(|(_, c)| !is_blank(*c)) {
            let ordinal = glyphs.len();
            let fault = |problem| Fault { glyph: Some(ordinal), problem };
            let lower = character.to_ascii_lowercase();
            let facing = Direction::ALL.into_iter().find(|facing| facing.glyph() == lower);
            let tile = facing.map(|_| Tile::Floor).or(Tile::from_glyph(lower));
            let tile = tile.ok_or_else(|| fault(Problem::UnknownGlyph(character)))?;
            if x >= Level::MAX_SIDE {
                return Err(fault(Problem::TooWide));
            }
            if y >= Level::MAX_SIDE {
                return Err(fault(Problem::TooTall));
            }
            glyphs.push(Glyph { ordinal, cell: Cell { x: x as i8, y: y as i8 }, tile, facing });
        }
    }
    Ok(glyphs)
}

fn find_door(glyphs: &[Glyph]) -> Result<Cell, Fault> {
    let mut doors = glyphs.iter().filter(|glyph| glyph.tile == Tile::Door);
    let door = doors.next().ok_or(Fault { glyph: None, problem: Problem::NoDoor })?;
    doors.next().map_or(Ok(door.cell), |second| Err(second.fault(Problem::SecondDoor)))
}

fn find_heroes(glyphs: &[Glyph]) -> Result<ArrayVec<Hero, { Level::MAX_HEROES }>, Fault> {
    let mut heroes = ArrayVec::new();
    for glyph in glyphs {
        if let Some(facing) = glyph.facing {
            let hero = Hero { cell: glyph.cell, facing, state: HeroState::Standing };
            heroes.try_push(hero).map_err(|_| glyph.fault(Problem::TooManyHeroes))?;
        }
    }
    if heroes.is_empty() { Err(Fault { glyph: None, problem: Problem::NoHero }) } else { Ok(heroes) }
}

fn assemble(glyphs: &[Glyph], heroes: ArrayVec<Hero, { Level::MAX_HEROES }>, door: Cell) -> Level {
    let extent =
        |axis: fn(Cell) -> i8| glyphs.iter().map(|glyph| axis(glyph.cell) as usize + 1).fold(1, usize::max);
    let width = extent(|cell| cell.x);
    let height = extent(|cell| cell.y);
    let mut tiles = vec![Tile::Pit; width * height];
    for glyph in glyphs {
        tiles[glyph.cell.y as usize * width + glyph.cell.x as usize] = glyph.tile;
    }

    // Enemies and burst floors each get a bit, which a board sets when they are removed.
    let mut removable: Vec<_> =
        (0..tiles.len()).filter(|index| matches!(tiles[*index], Tile::Enemy(_))).collect();
    let enemy_count = removable.len();
    removable.extend((0..tiles.len()).filter(|index| tiles[*index] == Tile::Burst));
    let mut removal_bits = vec![0; tiles.len()];
    for (bit, index) in removable.iter().enumerate() {
        removal_bits[*index] = bit as u16;
    }

    let name = String::new();
    let idea = String::new();
    let removable_count = removable.len();
    let periods = (2..=5).filter(|period| tiles.contains(&Tile::Spikes(*period))).collect();
    Level {
        name,
        idea,
        par: None,
        width,
        tiles,
        periods,
        removal_bits,
        enemy_count,
        removable_count,
        heroes,
        door,
    }
}

fn check_start(level: &Level, hero: &Hero) -> Result<(), Problem> {
    let in_hero = level.heroes.iter().any(|other| other != hero && other.occupies(hero.sword()));
    let threatened =
        Direction::ALL.iter().any(|side| level.tile(hero.cell + *side) == Tile::Enemy(Skeleton::Wooden));
    match level.tile(hero.sword()) {
        Tile::Wall => Err(Problem::SwordInWall),
        Tile::Enemy(_) => Err(Problem::SwordInEnemy),
        Tile::Door if level.enemy_count > 0 => Err(Problem::SwordInDoor),
        _ if in_hero => Err(Problem::SwordInHero),
        _ if threatened => Err(Problem::BesideSkeleton),
        _ => Ok(()),
    }
}
