//! The engine's own WGSL, and how it is joined to a figure's.

use super::listing::Listing;
use super::outline::Outline;
use crate::view::Pass;

/// The declarations that a figure may use.
pub const CONTRACT: &str = include_str!("../../shaders/engine/contract.wgsl");
pub const PROMISED: &[&str] = &["mq_Hit", "mq_Surface", "mq_phase"];

const FRAME: &str = include_str!("../../shaders/engine/frame.wgsl");
const FIGURE_KERNELS: [&str; 5] = [
    include_str!("../../shaders/engine/field.wgsl"),
    include_str!("../../shaders/engine/cones.wgsl"),
    include_str!("../../shaders/engine/trace.wgsl"),
    include_str!("../../shaders/engine/shade.wgsl"),
    include_str!("../../shaders/engine/ground.wgsl"),
];
const PICTURE_KERNELS: [&str; 2] = [
    include_str!("../../shaders/engine/edges.wgsl"),
    include_str!("../../shaders/engine/backdrop.wgsl"),
];

pub fn append(listing: &mut Listing, outline: &Outline, loader: &str) {
    let paint = if outline.declares("paint") { "paint(mq_hit)" } else { "mq_clay()" };
    let glue = format!("fn mq_paint(mq_hit: mq_Hit) -> mq_Surface {{ return {paint}; }}\n");
    listing.push_generated(&[&shared(), loader, &glue, &FIGURE_KERNELS.concat()].concat());
}

/// The kernels that call no figure, and so are compiled once.
pub fn picture_kernels() -> String {
    shared() + &PICTURE_KERNELS.concat()
}

fn shared() -> String {
    let constant = |&pass: &Pass| format!("const mq_pass_{} = {}u;\n", pass.name(), pass as u32);
    Pass::all().iter().map(constant).collect::<String>() + FRAME
}
