// Finds where the rivers run. Each is the graph of a function of x, so it can neither end nor
// break. They lie in rows 1,280 m apart, and each keeps to its own row, so a pixel has only one to
// ask about.

const ROW_BITS = 15u;

// Returns the value and the slope of a wave whose crests, 2^bits apart, are of random height.
fn meander(x: i32, bits: u32, row: i32, reach: f32) -> vec2f {
    let along = x + i32(cell_hash(vec2i(i32(bits), row), 2u) >> 14u);
    let knot = along >> bits;
    let side = f32(1 - 2 * (knot & 1)) * reach;
    let start = side * (1.1 * random4(cell_hash(vec2i(knot, row), bits)).x - 0.1);
    let end = -side * (1.1 * random4(cell_hash(vec2i(knot + 1, row), bits)).x - 0.1);
    let rate = 1.0 / f32(1 << bits);
    let t = f32(along - (knot << bits)) * rate;
    let ease = vec2f(t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t) * rate);
    return vec2f(start, 0.0) + (end - start) * ease;
}

// Returns a value that rises from 0 at `x` = 0 to 1 at `span`, and its slope.
fn ease_in(x: f32, span: f32) -> vec2f {
    let t = saturate(x / span);
    return vec2f(t * t * (3.0 - 2.0 * t), 6.0 * t * (1.0 - t) / span);
}

// Flattens a wave near x = 0, where the first view is composed.
fn flattened(wave: vec2f, x: f32, span: f32) -> vec2f {
    let gain = ease_in(abs(x) - 35.0 * METRE, span);
    return wave * gain.x + vec2f(0.0, wave.x * gain.y * sign(x));
}

fn row_wave(x: i32, bits: u32, row: i32, reach: f32) -> vec2f {
    let wave = meander(x, bits, row, reach);
    return select(wave, flattened(wave, f32(x), f32(1 << bits)), row == 0);
}

struct River {
    // How far the place lies south of midstream, measured along y.
    south: f32,
    // How far it lies from midstream, measured across the stream.
    across: f32,
    half_width: f32,
    // This runs from -1, where the north bank has a beach, to 1, where the south bank has.
    beach: f32,
}

fn river_at(at: vec2i) -> River {
    let x = f32(at.x);
    // All the rows swing together with the lie of the land.
    var course = flattened(meander(at.x, 17u, 0, 1200.0 * METRE), x, 2000.0 * METRE);
    let row = (at.y - i32(course.x) + (1 << (ROW_BITS - 1u))) >> ROW_BITS;
    let random = random4(cell_hash(vec2i(0, row), 3u));
    // These add up to less than half a row.
    course += row_wave(at.x, 10u, row, (7.0 + 6.0 * random.x) * METRE);
    course += row_wave(at.x, 12u, row, (45.0 + 35.0 * random.y) * METRE);
    course += row_wave(at.x, 13u, row, (130.0 - 70.0 * random.y) * METRE);
    course += row_wave(at.x, 15u, row, 400.0 * METRE);
    if row == 0 {
        // The home river passes south of the glade, and curls up its east side.
        let east = ease_in(x - 2.0 * METRE, 52.0 * METRE);
        let west = ease_in(-x - 2.0 * METRE, 50.0 * METRE);
        course += METRE * (vec2f(29.0, 0.0) - 30.0 * east + 12.0 * vec2f(west.x, -west.y));
    }
    let south = f32(at.y - (row << ROW_BITS)) - course.x;
    let flow = meander(at.x, 9u, row, 1.0).x;
    let is_dry = row != 0 && random.w < 0.15;
    var river: River;
    river.south = select(south, 1e6, is_dry);
    river.across = river.south * inverseSqrt(1.0 + course.y * course.y);
    river.half_width = METRE * (2.7 + 1.1 * random.z + 0.55 * flow);
    river.beach = flow;
    return river;
}

// Returns whether midstream crosses this pixel, which keeps a river whole where it is thinner than
// one. Neighbours share an edge, and so agree on where the river crosses it.
fn is_midstream() -> bool {
    let half = (1 << here.level) >> 1u;
    var span = vec2f(1e9, -1e9);
    for (var side = -half; side <= half; side += 2 * half) {
        let south = river_at(here.at + vec2i(side, 0)).south;
        span = vec2f(min(span.x, south), max(span.y, south));
    }
    // A span as long as a row joins two rivers, and not two sides of a pixel.
    return span.x <= f32(half) && span.y >= -f32(half) && span.y - span.x < 8192.0;
}
