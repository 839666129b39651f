// Applies the shapes that were made by hand, which it reads from a texture, so that no change of them compiles
// anything. `src/gpu/shape_grid.rs` lays that texture out. The functions `mq_sculpt_*` are those of `lib/sculpt.wgsl`.

@group(0) @binding(14) var mq_shapes: texture_2d<u32>;

// An entry has its solid's kind in bits 0 to 2, its shape's effect in 3 and 4, that shape's index from bit 5, and the
// solid's from bit 17. The pieces of one stroke differ only in the last.
const mq_shape_bits = 0x1ffffu;
const mq_adds = 0u;
const mq_cuts = 1u;

// The first two texels, which are read once for each invocation.
var<private> mq_shape_grid: vec4f;
var<private> mq_shape_cells: vec4u;

// The entries that matter at a point. For one outside the grid they are those of `position`, `outside_m` away.
struct mq_ShapeList { first: u32, end: u32, position: vec3f, outside_m: f32 }

fn mq_shape_texel(index: u32) -> vec4u {
    return textureLoad(mq_shapes, vec2u(index & 1023u, index >> 10u), 0);
}

fn mq_shape_word(index: u32) -> u32 {
    let texel = mq_shape_texel(index >> 2u);
    let pair = select(texel.xy, texel.zw, (index & 2u) != 0u);
    return select(pair.x, pair.y, (index & 1u) != 0u);
}

// The list is empty where no shape can change the distance `under_m`.
fn mq_shapes_near(p: vec3f, under_m: f32, is_painting: bool) -> mq_ShapeList {
    if mq_shape_cells.x == 0u {
        mq_shape_grid = bitcast<vec4f>(mq_shape_texel(0u));
        mq_shape_cells = mq_shape_texel(1u);
    }
    let grid = mq_shape_grid;
    let cells = mq_shape_cells;
    let at = (p - grid.xyz) * (1.0 / grid.w);
    let within = clamp(at, vec3f(0.0), vec3f(cells.xyz));
    let cell = min(mq_floor(within.xyzz).xyz, cells.xyz - 1u);
    let list = mq_shape_texel(cells.w + (cell.z * cells.y + cell.y) * cells.x + cell.x);
    let outside_m = distance(at, within) * grid.w;
    let nearest_m = bitcast<f32>(select(list.z, list.w, is_painting));
    let is_far = max(nearest_m, 0.7 * (nearest_m + outside_m)) > under_m;
    return mq_ShapeList(list.x, select(list.y, list.x, is_far), select(p, grid.xyz + within * grid.w, outside_m > 0.0), outside_m);
}

// Takes a point, or with a `w` of 0 a direction, through the transform in three texels.
fn mq_shape_space(first_texel: u32, p: vec4f) -> vec3f {
    return p * mat3x4f(bitcast<vec4f>(mq_shape_texel(first_texel)), bitcast<vec4f>(mq_shape_texel(first_texel + 1u)),
        bitcast<vec4f>(mq_shape_texel(first_texel + 2u)));
}

// Returns the distance to an entry's solid, and the width of its weld.
fn mq_solid(p: vec3f, entry: u32) -> vec2f {
    let first_texel = 4u + 3u * (entry >> 17u);
    let from_middle = p - bitcast<vec4f>(mq_shape_texel(first_texel)).xyz;
    let turn = bitcast<vec4f>(mq_shape_texel(first_texel + 1u));
    let size = bitcast<vec4f>(mq_shape_texel(first_texel + 2u));
    let q = from_middle + 2.0 * cross(turn.xyz, cross(turn.xyz, from_middle) + turn.w * from_middle);
    var distance_m: f32;
    switch entry & 7u {
        case 0u { distance_m = mq_sculpt_ball(q, size.xyz); }
        case 2u { distance_m = mq_sculpt_cylinder(q, size.xyz); }
        case 3u { distance_m = mq_sculpt_cone(q, size.xyz); }
        case 4u { distance_m = mq_sculpt_ring(q, size.xyz); }
        case 5u { distance_m = mq_sculpt_taper(q, size.xyz); }
        default { distance_m = mq_sculpt_box(q, size.xyz); }
    }
    return vec2f(distance_m, size.w);
}

// Returns the distance after one whole shape has added or cut. Paint leaves it as it is.
fn mq_after_shape(so_far_m: f32, solid: vec2f, entry: u32) -> f32 {
    let effect = (entry >> 3u) & 3u;
    let side = select(1.0, -1.0, effect == mq_cuts);
    return select(so_far_m, side * mq_sculpt_add(side * so_far_m, solid.x, solid.y), effect <= mq_cuts);
}

fn mq_with_shapes(p: vec3f, under_m: f32) -> f32 {
    let nearby = mq_shapes_near(p, under_m, false);
    var so_far_m = select(under_m, 1e9, nearby.outside_m > 0.0);
    var last = mq_shape_bits;
    var solid = vec2f(1e9, 0.0);
    var at = nearby.first;
    if at < nearby.end {
        loop {
            let entry = mq_shape_word(at);
            let near = mq_solid(nearby.position, entry);
            let is_new = ((entry ^ last) & mq_shape_bits) != 0u;
            so_far_m = select(so_far_m, mq_after_shape(so_far_m, solid, last), is_new);
            solid = select(min(solid, near), near, is_new);
            last = entry;
            at++;
            continuing {
                break if at >= nearby.end;
            }
        }
    }
    so_far_m = mq_after_shape(so_far_m, solid, last);
    return select(so_far_m, min(under_m, length(vec2f(so_far_m, nearby.outside_m))), nearby.outside_m > 0.0);
}

// Returns `look` after one whole shape. `own` is the figure's paint, and `so_far_m` the distance before this shape.
fn mq_coated(hit: mq_Hit, look: mq_Surface, own: mq_Surface, so_far_m: f32, solid: vec2f, entry: u32) -> mq_Surface {
    let first_texel = mq_shape_texel(2u).x + 7u * ((entry & mq_shape_bits) >> 5u);
    let effect = (entry >> 3u) & 3u;
    let q = mq_shape_space(first_texel, vec4f(hit.position, 1.0));
    let color = bitcast<vec4f>(mq_shape_texel(first_texel + 3u));
    let finish = bitcast<vec4f>(mq_shape_texel(first_texel + 4u));
    let size = bitcast<vec4f>(mq_shape_texel(first_texel + 5u));
    // These are the material, the pattern, the first word of the picture, and its width and height.
    let tags = mq_shape_texel(first_texel + 6u);
    let under_m = select(select(0.0, -so_far_m, effect == mq_cuts), so_far_m, effect == mq_adds);
    var share = mq_sculpt_share(under_m - solid.x, solid.y, hit.pixel_m);
    var coat = mq_sculpt_coat(color.xyz, finish.xyz, tags.x);
    if tags.w != 0u {
        let facing = mq_shape_space(first_texel, vec4f(hit.normal, 0.0)).y;
        let near = mq_sculpt_pixels(q, size.xyz, vec2u(tags.w & 0xffffu, tags.w >> 16u), facing);
        let at = tags.z + near.indexes;
        let seen = mq_sculpt_filtered(vec4u(mq_shape_word(at.x), mq_shape_word(at.y), mq_shape_word(at.z), mq_shape_word(at.w)), near.weights);
        coat.color = seen.rgb;
        share *= seen.a;
    } else if color.w == 0.0 {
        coat = own;
        share *= f32(effect == mq_adds);
    }
    if tags.y != 0u {
        let depth_m = select(mq_sculpt_spots(q, finish.w, size.w), mq_sculpt_stripes(q, finish.w, size.w), tags.y == 1u);
        share *= mq_sculpt_share(depth_m, 0.0, hit.pixel_m);
    }
    return mq_sculpt_over(look, coat, share);
}

// Whether any shape may colour a point, which is near the surface.
fn mq_is_near_a_shape(hit: mq_Hit) -> bool {
    let nearby = mq_shapes_near(hit.position, 2.0 * hit.pixel_m, true);
    return nearby.first < nearby.end && nearby.outside_m == 0.0;
}

fn mq_paint_shapes(hit: mq_Hit, under_m: f32, own: mq_Surface) -> mq_Surface {
    let nearby = mq_shapes_near(hit.position, 1e9, true);
    var look = own;
    var so_far_m = under_m;
    var solid = vec2f(1e9);
    for (var at = nearby.first; at < nearby.end; at++) {
        let entry = mq_shape_word(at);
        solid = min(solid, mq_solid(hit.position, entry));
        if at + 1u == nearby.end || ((entry ^ mq_shape_word(at + 1u)) & mq_shape_bits) != 0u {
            look = mq_coated(hit, look, own, so_far_m, solid, entry);
            so_far_m = mq_after_shape(so_far_m, solid, entry);
            solid = vec2f(1e9);
        }
    }
    return look;
}
