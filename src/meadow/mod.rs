//! The meadow: herds of the figure on endless ground, seen as pixel art. It zooms out from a view
//! that shows single flowers to a map on which each animal is a dot.
//!
//! The ground and the herds are pure functions of a seed and a place. A front end makes a view in
//! these steps, and may compose it from whatever is ready, so it need never wait:
//!
//! 1. `land` lists the chunks that the view lacks. The renderer paints them with a `ground`'s
//!    shader, and `cache` keeps them.
//! 2. `site` finds the herds nearby, and `herd` lays each one out.
//! 3. `members` paints a sprite for each role that the herds need.
//! 4. `compose` draws the ground, the shadows and the animals.
//!
//! Terms:
//!
//! - A *ground* is a palette and a shader that picks from it. A *terrain* is a ground with a seed
//!   and a season. Ground is *open* where animals may stand.
//! - A *level* is a level of detail. Level 0 is the finest, and each next one has half the pixels
//!   per metre. `pyramid` has the arithmetic.
//! - A *chunk* is a square of palette indices on one level, and a `Plot` is its address. Its
//!   *ancestors* are the chunks of coarser levels that contain it.
//! - A *site* is the place of one herd.
//! - A *member* is one of the subjects that a herd is made of.
//! - A *role* is a member in one stance, heading and phase. Animals in one role share a sprite.
//! - A *dot* is the sprite of an animal that is too small to have a shape. Dots are *nudged* apart,
//!   so that each stays visible.

mod cache;
mod compose;
mod ground;
mod herd;
mod land;
mod members;
mod pyramid;
mod site;

pub use compose::MeadowScene;
pub use ground::Ground;
pub use herd::Role;
pub use land::{PaintedTerrain, Terrain};
pub use members::{AnimalSprite, HerdMembers};
pub use pyramid::{LevelWindow, px_per_m};
