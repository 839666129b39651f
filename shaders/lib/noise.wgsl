// Noise for painters. It is made from whole-number arithmetic, so every adapter draws the same.

// A number from 0 to 1 that depends only on the cell.
fn noise_hash(cell: vec3i) -> f32 {
    return noise_scramble(vec4u(dot(bitcast<vec3u>(cell), noise_strides))).x;
}

// Smooth blobs about one unit across, from 0 to 1. Scale `p` unevenly for strands.
fn noise(p: vec3f) -> f32 {
    let cell = floor(p);
    let within = p - cell;
    let t = within * within * (3.0 - 2.0 * within);
    let s = noise_strides;
    let near = dot(bitcast<vec3u>(vec3i(cell)), s) + vec4u(0u, s.x, s.y, s.x + s.y);
    let square = mix(noise_scramble(near), noise_scramble(near + s.z), t.z);
    let line = mix(square.xy, square.zw, t.y);
    return mix(line.x, line.y, t.x);
}

// Three sizes of `noise` together, from 0 to 1: wear, dirt, mottling.
fn noise_layers(p: vec3f) -> f32 {
    return (4.0 * noise(p) + 2.0 * noise(p * 2.1 + 7.3) + noise(p * 4.3 + 3.1)) / 7.0;
}

// Noise from -1 to 1 that fades to 0 as its blobs shrink to a pixel, so that a far figure does not
// sparkle. `pixel` is `hit.pixel_m`, in the units of `p`.
fn noise_grain(p: vec3f, frequency: vec3f, pixel: f32) -> f32 {
    let blobs_per_pixel = max(frequency.x, max(frequency.y, frequency.z)) * pixel;
    return (2.0 * noise(p * frequency) - 1.0) * saturate(1.5 - 2.0 * blobs_per_pixel);
}

// What one cell adds to the seed of a hash, along each axis.
const noise_strides = vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

// Hashes four seeds at once.
fn noise_scramble(seeds: vec4u) -> vec4f {
    let once = (seeds ^ (seeds >> vec4u(15u))) * 0x2c1b3c6du;
    let twice = (once ^ (once >> vec4u(13u))) * 0x297a2d39u;
    return vec4f(vec4i(twice >> vec4u(8u))) / 16777216.0;
}
