// Paints a river's water and banks. The view looks north, so the north bank shows its earthen face
// and shades the water below it, and the south bank shows only its lip.

// Returns how many tones a ripple adds. Ripples are short level strokes of light, with a brighter
// middle on the longest.
fn ripple_lift() -> i32 {
    if here.level > 3u {
        return 0;
    }
    let plot = plot_at(here.at, vec2u(6u, 4u), 20u);
    let random = random4(plot.random);
    let middle = plot.corner + vec2i(vec2f(16.0, 2.0) + vec2f(32.0, 12.0) * random.xy);
    let to = here.px - (middle >> vec2u(here.level));
    let along = abs(f32(to.x)) * pixel_width() / (5.0 + 10.0 * random.z);
    // On level 0 a ripple's ends turn up.
    let lift = i32(here.level == 0u && along > 0.55);
    if to.y != -lift || along > 1.0 || random.w > 0.55 - 0.13 * f32(here.level) {
        return 0;
    }
    return select(1, 3, along < 0.3 && random.z > 0.7);
}

// Returns how far the pixel is from the water's edge, which has small bays. They vary only with x,
// so they cannot pinch off a pool.
fn shore_distance(river: River) -> f32 {
    let bays = 6.0 * meander(here.at.x, 6u, i32(river.across > 0.0), 1.0).x;
    return abs(river.across) - river.half_width + select(bays, 0.0, here.level > 3u);
}

fn river_ink(river: River, ashore: f32) -> i32 {
    let pixel = pixel_width();
    if here.level >= 5u {
        let is_sand = here.level == 5u && ashore < 28.0 * river.beach * sign(river.across);
        let water = ink_water + select(2, 1, ashore < -pixel || here.level == 6u);
        return select(select(NO_INK, ink_bank + 3, is_sand), water, ashore < 0.0);
    }
    let is_north = river.across < 0.0;
    let beach = river.beach * sign(river.across);
    // This noise is drawn out along x, as the ripples are.
    let streak = gradient_noise(here.at * vec2i(1, 4), 10u, 21u);
    if ashore < 0.0 {
        // The bed shelves slowly off a beach.
        let depth = (-ashore + 13.0 * streak) / (river.half_width * (0.8 + 0.4 * beach));
        var tone = 3 - i32(depth > 0.16) - i32(depth > 0.5) - i32(depth > 0.8 && streak * depth + 0.25 * depth > 0.42);
        if is_north && beach < 0.1 && -ashore < 9.0 + 8.0 * streak - 12.0 * beach {
            tone = 0;
        }
        if here.level < 3u && -ashore < pixel * (0.6 + 2.0 * streak) {
            return ink_water + select(4, 3, tone == 0);
        }
        return ink_water + min(tone + ripple_lift(), 4);
    }
    let ragged = gradient_noise(here.at, 9u, 22u);
    let sand = 46.0 * (beach - 0.15) + 12.0 * ragged;
    let blade = blade_height();
    if ashore < sand - blade {
        let pebble = plot_at(here.px, vec2u(1u, 0u), 23u).random;
        let is_wet = ashore < 6.0 + 6.0 * streak;
        return ink_bank + select(3, 2, is_wet || (here.level < 2u && pebble % 37u == 0u));
    }
    let face = select(3.0, 13.0 - 7.0 * beach + 6.0 * ragged, is_north);
    if ashore < face - 0.5 * blade {
        return ink_bank + select(1, 0, is_north && here.level < 3u && (ashore < 2.5 || ashore > face - 3.0));
    }
    return NO_INK;
}
