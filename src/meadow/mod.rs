//! The meadow: herds of the figure on endless ground, from single flowers to dots on a map.
//!
//! The ground and the herds are pure functions of a seed and a place. A front end makes a view in
//! these steps, and may compose it from whatever is ready, so it need never wait:
//!
//! 1. `land` lists the chunks that the view lacks. The renderer paints them with a `ground`'s
//!    shader, and `cache` keeps them.
//! 2. `site` finds the herds nearby, and `herd` lays each one out.
//! 3. `cast` paints a sprite for each role that the herds need.
//! 4. `compose` draws the ground, the shadows and the animals.
//!
//! Terms:
//!
//! - A *level* is a level of detail. Each has half the pixels per metre of the one before.
//! - A *chunk* is a square of palette indices on one level. Its *ancestors* are the chunks of
//!   coarser levels that contain it.
//! - A *member* is one of the subjects that a herd is made of.
//! - A *role* is a member in one stance, heading and phase. Animals in one role share a sprite.

mod cache;
mod cast;
mod compose;
mod ground;
mod herd;
mod land;
mod pyramid;
mod site;

pub use cast::{AnimalSprite, HerdMembers};
pub use compose::MeadowScene;
pub use ground::Ground;
pub use herd::Role;
pub use land::{PaintedTerrain, Terrain};
pub use pyramid::{LevelWindow, px_per_m};
