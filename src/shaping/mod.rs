//! Changes a figure's knobs for the artist: to follow a *grab* (a drag on the figure itself), to
//! *fit* the outline of a picture, to *vary* the figure at random, or to *suggest* what would
//! make it read better.
//!
//! No code here knows a particular figure. Grabs and fits find out what each knob does by
//! measuring:
//!
//! 1. `depth_map` finds the points of the surface that a view shows.
//! 2. `sensitivity` changes each parameter a little and probes the distance field at those points
//!    again. These finite differences are the Jacobian of the surface with respect to the
//!    parameters.
//! 3. `grab` picks the one or two parameters that best move a point toward the pointer, and `fit`
//!    solves for all of them by damped least squares.
//!
//! `landing` finds the skin and the bone under a click, and `new_shape` makes a shape there.
//! `line_map` finds the pixels that a line of code makes.
//!
//! Terms:
//!
//! - A *parameter* is one number that can change smoothly: a number knob, or one point of a curve.
//! - A *share* is a change of a parameter, as a fraction of its range. (A share *of* something
//!   else is simply a fraction of that.)
//! - A parameter's *headroom* is the range of shares that keeps it within its limits.
//! - A *sensitivity* or a *velocity* is a distance moved per share, that is, over the whole range.
//! - A knob is *off* when it is at a minimum of 0, so that its feature, such as a beard, is absent.
//! - A *draft* is a figure with a value for every knob. Its surface is the zero of a signed
//!   distance *field*.
//! - A figure may have a *rig*, which lays out its limbs as *tubes*. Each is swept through a row of
//!   elliptical cross-sections, its *stations*.

mod depth_map;
pub mod fit;
#[cfg(feature = "window")]
mod grab;
#[cfg(feature = "window")]
mod landing;
#[cfg(feature = "window")]
mod line_map;
#[cfg(feature = "window")]
mod new_shape;
mod parameter;
mod sensitivity;
#[cfg(feature = "cli")]
pub mod suggest;
#[cfg(feature = "cli")]
pub mod vary;

#[cfg(feature = "window")]
pub use grab::{Grab, GrabMap, GrabPoint};
#[cfg(feature = "window")]
pub use landing::Lander;
#[cfg(feature = "window")]
pub use line_map::LineMap;
#[cfg(feature = "window")]
pub use new_shape::ShapeBrush;
pub use parameter::FreeKnobs;
