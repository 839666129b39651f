// The pixel of the meadow that `ground` is asked for. x runs east and y south. Places are whole
// numbers, so they are as exact 1,000 km out as at the origin.
struct mq_Place {
    // The pixel's place, in this level's own pixels.
    px: vec2i,
    // The pixel's middle, in pixels of level 0, of which 25.6 make a metre.
    at: vec2i,
    // Each level's pixels are twice as wide as the last one's.
    level: u32,
    seed: u32,
    // From 0, spring, to 3, winter.
    season: u32,
}
