// Decides whether the optimized code measures a worn part.

// Returns whether a part may change the distance that has been found so far. `bound` is its byte of
// the cell, and is 0 where the part may be near.
fn mq_may_show(bound: u32, so_far: mq_Dressed) -> bool {
    return bound == 0u || f32(bound) * mq_hoisted.grid.bound_unit_m < so_far.distance_m + so_far.all.worn.blend_m;
}
