//! Measurements of pictures, and the checks that every built-in figure must pass.

use std::collections::HashSet;

use glam::IVec3;
use image::{Rgba, RgbaImage};

use super::{Folder, number};

/// Whether two pixels are within 8/255, in alpha and in colour as far as it shows.
pub fn alike(a: &Rgba<u8>, b: &Rgba<u8>) -> bool {
    let shown =
        |pixel: &Rgba<u8>, channel: usize| u32::from(pixel[channel]) * u32::from(pixel[3]) / 255;
    a[3].abs_diff(b[3]) <= 8
        && (0..3).all(|channel| shown(a, channel).abs_diff(shown(b, channel)) <= 8)
}

/// The share of the figure's pixels that are alike.
pub fn agreement(a: &RgbaImage, b: &RgbaImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let figure: Vec<_> = a.pixels().zip(b.pixels()).filter(|(a, b)| a[3] > 0 || b[3] > 0).collect();
    assert!(figure.len() > 100, "there is hardly a figure");
    figure.iter().filter(|(a, b)| alike(a, b)).count() as f64 / figure.len() as f64
}

/// The peak signal-to-noise ratio of two pictures over mid grey.
pub fn psnr_db(a: &RgbaImage, b: &RgbaImage) -> f64 {
    let seen = |pixel: &Rgba<u8>, channel: usize| {
        128.0 + (f64::from(pixel[channel]) - 128.0) * f64::from(pixel[3]) / 255.0
    };
    let squares = a
        .pixels()
        .zip(b.pixels())
        .flat_map(|(a, b)| (0..3).map(move |it| (seen(a, it) - seen(b, it)).powi(2)));
    10.0 * (255.0 * 255.0 * 3.0 * f64::from(a.width() * a.height()) / squares.sum::<f64>().max(1.0))
        .log10()
}

/// The sizes of the [`islands`], largest first.
pub fn pieces(cells: HashSet<IVec3>) -> Vec<usize> {
    let mut sizes: Vec<usize> = islands(cells).iter().map(Vec::len).collect();
    sizes.sort_by(|a, b| b.cmp(a));
    sizes
}

/// Groups cells that touch one another, if only at a corner.
pub fn islands(mut cells: HashSet<IVec3>) -> Vec<Vec<IVec3>> {
    let mut islands = Vec::new();
    for seed in cells.clone() {
        let (mut open, mut island) = (Vec::from_iter(cells.take(&seed)), Vec::new());
        while let Some(cell) = open.pop() {
            island.push(cell);
            let neighbours = (0..27).map(|n| cell + IVec3::new(n % 3, n / 3 % 3, n / 9) - 1);
            open.extend(neighbours.filter(|next| cells.remove(next)));
        }
        islands.extend((!island.is_empty()).then_some(island));
    }
    islands
}

/// The pixels with at least this alpha, as cells whose z is 0.
pub fn covered(picture: &RgbaImage, least_alpha: u8) -> HashSet<IVec3> {
    let pixels = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] >= least_alpha);
    pixels.map(|(x, y, _)| IVec3::new(x as i32, y as i32, 0)).collect()
}

/// `--set` flags that put every number knob at a seeded random value.
pub fn random_values(folder: &Folder, subject: &str, seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let numbers = folder.knobs(subject).into_iter().filter(|knob| knob["kind"] == "Number");
    let flag = |knob: serde_json::Value| {
        let (min, max) = (number(&knob["min"]), number(&knob["max"]));
        format!(" --set {}={:.4}", knob["name"].as_str().unwrap(), min + (max - min) * random.f64())
    };
    numbers.map(flag).collect()
}

pub fn assert_renderers_agree(folder: &Folder, subject: &str, side_px: u32) {
    let render = |renderer| {
        folder
            .picture(&format!("render {subject} --size {side_px}x{side_px} --renderer {renderer}"))
    };
    let [folded, live, plain] = ["folded", "live", "plain"].map(render);
    for (name, a, b) in [
        ("folded and live", &folded, &live),
        ("folded and plain", &folded, &plain),
        ("live and plain", &live, &plain),
    ] {
        let share = agreement(a, b);
        assert!(share > 0.995, "{name} agree on {share} of {subject}");
    }
}

/// Calls `check` with each number knob at each end of its range, alone.
pub fn at_every_extreme(
    folder: &Folder,
    subject: &str,
    mut check: impl FnMut(&mut maquette::under_test::TestSubject, &str),
) {
    let mut model = folder.model(subject);
    let numbers: Vec<_> =
        folder.knobs(subject).into_iter().filter(|knob| knob["kind"] == "Number").collect();
    assert!(!numbers.is_empty());
    for knob in numbers {
        let name = knob["name"].as_str().unwrap();
        for end in ["min", "max"] {
            model.set(name, &knob[end]);
            check(&mut model, &format!("{name} at its {end}"));
        }
        model.set(name, &knob["value"]);
    }
}
