//! The *cast* is a set of figures that share a game. This compares every pair of them, at each distance and
//! in each vision, and makes a sheet of the pairs that a player would most likely confuse.

use std::collections::HashSet;

use rayon::prelude::*;

use super::sheet::{Sheet, SheetPicture};
use super::size_board::share_done;
use super::small_cell::{SmallCell, SmallFraming};
use super::table::TableRow;
use super::tile::Tile;
use super::{Appearance, Look, Unlikeness, distance_label};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::pixel::SpriteMakerCache;
use crate::render::{Method, Renderer};
use crate::session::Take;
use crate::view::{BoardSettings, Settings, Vision};

/// The sheet pictures so many pairs, and has so many figures in each row of the whole cast.
const PAIRS_PICTURED: usize = 9;
const FIGURES_A_ROW: usize = 10;

pub struct Cast {
    pub members: Vec<CastMember>,
    /// Every pair at every distance and in every vision, with the most alike first.
    pub pairs: Vec<CastPair>,
    pub board: BoardSettings,
    pub warnings: Vec<Diagnostic>,
}

pub struct CastMember {
    pub take: Take,
    /// One cell for each of the board's distances.
    pub cells: Vec<SmallCell>,
}

#[derive(Clone, Copy)]
pub struct CastPair {
    /// The indexes of the two members, and that of the distance.
    pub members: [usize; 2],
    pub distance: usize,
    pub vision: Vision,
    pub unlikeness: Unlikeness,
}

impl Cast {
    /// The visions that are tried unless one is asked for.
    pub const VISIONS: [Vision; 4] =
        [Vision::Normal, Vision::Protan, Vision::Deutan, Vision::Tritan];

    /// Draws and compares the figures, all with the same settings.
    pub fn new(
        renderer: &mut Renderer,
        takes: &[Take],
        settings: &Settings,
        visions: &[Vision],
        progress: &dyn Fn(f32),
    ) -> Fallible<Self> {
        if takes.len() > limits::CAST {
            return Err(Diagnostic::error(format!(
                "A cast has room for {} figures.",
                limits::CAST
            )));
        }
        let board =
            BoardSettings { magnification: 1, height_mark: false, ..settings.board.clone() };
        // Those that share a program are drawn together, so that each program is compiled once.
        let mut order = Vec::from_iter(0..takes.len());
        order.sort_by_key(|&index| {
            takes.iter().position(|it| it.draft.figure.has_same_code(&takes[index].draft.figure))
        });
        let (mut members, mut warnings, mut makers) =
            (Vec::new(), Vec::new(), SpriteMakerCache::default());
        for index in order {
            let take = takes[index].clone();
            let look = Look::new(settings, &take.draft.figure);
            let measured = renderer.measure(&take.draft, Method::Live, look.phase)?;
            warnings.extend(measured.report.warnings);
            let mut cells = Vec::new();
            for &distance_m in &board.distances_m {
                let framing = SmallFraming::new(&measured.product, &look, distance_m, &board);
                cells.push(framing.draw(renderer, &mut makers, &take.draft)?);
            }
            members.push((index, CastMember { take, cells }));
            progress(share_done(members.len(), takes.len()));
        }
        members.sort_by_key(|(index, _)| *index);
        let members = Vec::from_iter(members.into_iter().map(|(_, member)| member));
        let views =
            (0..board.distances_m.len()).flat_map(|at| visions.iter().map(move |&it| (at, it)));
        let views = Vec::from_iter(views).into_par_iter();
        let mut pairs: Vec<_> =
            views.flat_map_iter(|(at, vision)| all_pairs(&members, at, vision)).collect();
        pairs.sort_by(|a, b| a.unlikeness.overall.total_cmp(&b.unlikeness.overall));
        Ok(Self { members, pairs, board, warnings })
    }

    /// Returns each pair of members once, as it is in the worst of the cases that are `wanted`.
    pub fn worst_cases(&self, wanted: impl Fn(&CastPair) -> bool) -> Vec<CastPair> {
        let mut seen = HashSet::new();
        self.pairs
            .iter()
            .copied()
            .filter(|pair| wanted(pair) && seen.insert(pair.members))
            .collect()
    }

    pub fn names(&self, pair: &CastPair) -> [&str; 2] {
        pair.members.map(|index| &*self.members[index].take.name)
    }

    /// Says where a pair is compared, and how it came out.
    pub fn case(&self, pair: &CastPair) -> String {
        let distance = distance_label(self.board.distances_m[pair.distance]);
        let (vision, difference) = (pair.vision.phrase(), pair.unlikeness.overall);
        format!("At {distance}, in {vision}, they differ by {difference:.2}.")
    }

    /// Counts the confusable pairs at each distance, with a line for each vision that was tried.
    pub fn tally(&self) -> Vec<String> {
        let line = |vision: &Vision| {
            let pairs = Vec::from_iter(self.pairs.iter().filter(|pair| pair.vision == *vision));
            let counts = self.board.distances_m.iter().enumerate().map(|(index, &distance_m)| {
                let there =
                    pairs.iter().filter(|it| it.distance == index && it.unlikeness.is_confusable());
                format!("{} at {}", there.count(), distance_label(distance_m))
            });
            (!pairs.is_empty())
                .then(|| format!("In {}: {}.", vision.phrase(), Vec::from_iter(counts).join(", ")))
        };
        <Vision as strum::VariantArray>::VARIANTS.iter().filter_map(line).collect()
    }

    fn tile(&self, member: usize, distance: usize, vision: Vision) -> Tile {
        let CastMember { take, cells } = &self.members[member];
        let cell = &cells[distance];
        let captions = [take.name.clone()].into_iter().chain(cell.scale_caption()).collect();
        Tile::new(
            cell.staged(&self.board, vision, Some(0)).for_tile(),
            &cell.framing,
            &self.board,
            captions,
        )
    }

    pub fn sheet(&self) -> Fallible<SheetPicture> {
        let worst = self.worst_cases(|_| true);
        let pair_row = |pair: &CastPair| TableRow {
            heading: self.names(pair).join(" and "),
            lines: vec![self.case(pair), pair.unlikeness.verdict().into()],
            tiles: pair.members.map(|member| self.tile(member, pair.distance, pair.vision)).into(),
        };
        let mut rows = Vec::from_iter(worst.iter().take(PAIRS_PICTURED).map(pair_row));
        rows.push(TableRow {
            lines: self.tally(),
            ..TableRow::new("Pairs that are easily confused", Vec::new())
        });
        let mut tables = Vec::from_iter(rows.into_iter().map(|row| vec![row]));

        let distances_m = self.board.distances_m.iter().copied().enumerate();
        let (farthest, far_m) = distances_m.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let everyone = Vec::from_iter(
            (0..self.members.len()).map(|it| self.tile(it, farthest, self.board.vision)),
        );
        let mut heading = format!("The whole cast at {}", distance_label(far_m));
        let rows = everyone
            .chunks(FIGURES_A_ROW)
            .map(|tiles| TableRow::new(std::mem::take(&mut heading), tiles.into()));
        tables.push(rows.collect());

        let notes = vec![format!(
            "These are the most alike of {} pairs, each where it is most alike. A difference of 0 means the \
             same picture, and a player is likely to confuse two figures below {}. Look at it at 100%.",
            worst.len(),
            Unlikeness::CONFUSABLE
        )];
        let title = "Cast: who would be confused with whom".into();
        Sheet { title, notes, tables, background: self.board.shown_background() }.render()
    }
}

fn all_pairs(members: &[CastMember], distance: usize, vision: Vision) -> Vec<CastPair> {
    let seen =
        Vec::from_iter(members.iter().map(|it| Appearance::new(&it.cells[distance], vision)));
    let indexes = (0..seen.len()).flat_map(|a| (a + 1..seen.len()).map(move |b| [a, b]));
    let pair = |members @ [a, b]: [usize; 2]| CastPair {
        members,
        distance,
        vision,
        unlikeness: seen[a].unlikeness(&seen[b]),
    };
    indexes.map(pair).collect()
}
