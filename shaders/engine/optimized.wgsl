// What the optimized code needs besides the engine. `src/program/optimize/` writes that code.

var<private> mq_phase: f32;
var<private> mq_shows_host: bool;

// The code reads `mq_hoisted` in place of the knobs. `with_preloading` replaces this function.
fn mq_load_knobs() {}

// Returns where the words of a point's cell start in `mq_skips`. The first cell stands for all of
// space outside the grid.
fn mq_skip_cell(p: vec3f) -> u32 {
    let grid = mq_hoisted.grid;
    let at = (p - grid.min_m) * grid.cells_per_m;
    let cell = mq_floor(at.xyzz).xyz;
    let is_inside = all((at >= vec3f(0.0)) & (at < vec3f(grid.cells)));
    return select(0u, (cell.z * grid.cells.y + cell.y) * grid.cells.x + cell.x + 1u, is_inside) * grid.words_per_cell;
}

// Does as `i32(number)` does, by halves, which is quicker on a software adapter. See `mq_floor`.
fn mq_to_i32(number: f32) -> i32 {
    let whole = trunc(clamp(number, -2147483648.0, 2147483520.0));
    let high = floor(whole * (1.0 / 65536.0));
    let halves = mq_floor(vec2f(whole - 65536.0 * high, high + 65536.0).xyxy);
    return bitcast<i32>(halves.x | (halves.y << 16u));
}
