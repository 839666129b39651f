//! Measurements of a figure's field.

use glam::Vec3;
use maquette::under_test::TestSubject;

const PROBE_STEP_M: f32 = 0.002;

/// The first and the last point inside the figure, on the way from `from_m` to `to_m`.
pub fn crossing_m(model: &mut TestSubject, from_m: Vec3, to_m: Vec3) -> Option<[Vec3; 2]> {
    let steps = (from_m.distance(to_m) / PROBE_STEP_M) as u32;
    let points_m: Vec<Vec3> =
        (0..=steps).map(|step| from_m.lerp(to_m, step as f32 / steps as f32)).collect();
    let distances_m = model.distances_m(points_m.clone());
    let mut inside = points_m.into_iter().zip(distances_m).filter(|(_, it)| *it < 0.0);
    let first_m = inside.next()?.0;
    Some([first_m, inside.next_back().map_or(first_m, |it| it.0)])
}

fn nearest_on_m(path_m: &[Vec3], point_m: Vec3) -> Vec3 {
    let on_chord = |ends: &[Vec3]| {
        let chord_m = ends[1] - ends[0];
        let share = (point_m - ends[0]).dot(chord_m) / chord_m.length_squared();
        ends[0] + chord_m * share.clamp(0.0, 1.0)
    };
    let nearer = |a: &Vec3, b: &Vec3| a.distance(point_m).total_cmp(&b.distance(point_m));
    path_m.windows(2).map(on_chord).min_by(nearer).unwrap()
}

/// Returns the start of each tube that cannot be reached from the first without leaving the figure.
/// A *bridge* is a straight line from a station to a nearby tube, and counts if it stays inside.
pub fn loose_tubes_m(model: &mut TestSubject) -> Vec<Vec3> {
    const SAMPLES: usize = 16;
    const BRIDGES_A_STATION: usize = 4;
    let paths_m = model.paths_m(None);
    let (mut bridges, mut points_m) = (Vec::new(), Vec::new());
    for (from, path_m) in paths_m.iter().enumerate() {
        for &station_m in path_m {
            let others = paths_m.iter().enumerate().filter(|(to, _)| *to != from);
            let mut ends: Vec<_> =
                others.map(|(to, it)| (to, nearest_on_m(it, station_m))).collect();
            ends.sort_by(|a, b| a.1.distance(station_m).total_cmp(&b.1.distance(station_m)));
            for (to, end_m) in ends.into_iter().take(BRIDGES_A_STATION) {
                bridges.push([from, to]);
                let shares = (0..SAMPLES).map(|step| (step as f32 + 0.5) / SAMPLES as f32);
                points_m.extend(shares.map(|share| station_m.lerp(end_m, share)));
            }
        }
    }
    let distances_m = model.distances_m(points_m);
    let mut stays_inside =
        distances_m.chunks(SAMPLES).map(|line| line.iter().all(|it| *it < 0.001));
    bridges.retain(|_| stays_inside.next().unwrap());
    let mut reached = vec![false; paths_m.len()];
    reached[0] = true;
    while let Some(&[a, b]) = bridges.iter().find(|[a, b]| reached[*a] != reached[*b]) {
        (reached[a], reached[b]) = (true, true);
    }
    paths_m.iter().zip(reached).filter(|(_, reached)| !reached).map(|(it, _)| it[0]).collect()
}
