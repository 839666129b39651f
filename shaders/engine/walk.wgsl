// The tuned renderer's one kernel that calls the field. A driver compiles the field again for each
// place that calls it, so every kind of work shares one loop.
//
// A dispatch has a task, which says what its items stand for. An item then goes through some of the
// stages, each of which takes a walk of one or more calls. All the items go through the stages
// together, so they take the same branches. Loops test at their end, because a software adapter runs
// the rest of a loop's body even after every lane has left it.

// `WalkTask`, in `src/program/link/kernel.rs`, has the same numbers.
const mq_task_probe = 0u;
const mq_task_cones = 1u;
const mq_task_ground = 2u;
const mq_task_trace = 3u;
const mq_task_lattice = 4u;
const mq_task_guess = 5u;
const mq_task_refine = 6u;
const mq_task_sentinels = 7u;

const mq_stage_cone = 1u;
const mq_stage_march = 2u;
const mq_stage_point = 4u;
const mq_stage_probes = 8u;
const mq_stage_ground = 16u;
const mq_stage_shadow = 32u;

// The tasks that this build of the kernel can do, with one bit for each, and the stages that they
// have. `narrow_walk`, in `src/program/link/kernel.rs`, may clear some, and the driver then drops
// their code.
var<private> mq_built_tasks = 255u;
var<private> mq_built_stages = 63u;

fn mq_is_task(params: mq_WalkParams, task: u32) -> bool {
    return (mq_built_tasks & (1u << task)) != 0u && params.task == task;
}

fn mq_is_stage(current: u32, stage: u32) -> bool {
    return (mq_built_stages & stage) != 0u && current == stage;
}

// One item's work, as far as it has got.
struct mq_Walk {
    // The stages that it has still to take part in.
    stages: u32,
    // Where the field is called next.
    point: vec3f,
    is_stage_done: bool,
    // The sample's ray, and its record with its place in `mq_records`.
    ray: vec3f,
    record: mq_Record,
    record_at: u32,
    has_record: bool,
    // Where the march starts, and where it leaves the figure's box.
    start: mq_RayStart,
    far_m: f32,
}

// Starts the work on a sample. Unless it `needs_ray`, only its light is found.
fn mq_begin_sample(sample: mq_Sample, record_at: u32, needs_ray: bool) -> mq_Walk {
    var walk: mq_Walk;
    walk.ray = sample.ray;
    walk.record_at = record_at;
    walk.has_record = true;
    if needs_ray {
        walk.start = mq_ray_start(sample.pixel);
        walk.far_m = mq_box_span(mq_frame.camera.eye_m, sample.ray, 0.0).y;
        walk.stages = ~0u;
    } else {
        walk.record = mq_read_record(record_at);
        walk.record.normal = mq_unit(walk.record.normal);
        walk.stages = select(0u, mq_stage_probes | mq_stage_shadow, mq_has_flag(walk.record, mq_record_hit));
    }
    return walk;
}

// Finds the sample that an item stands for, in a task that traces samples.
fn mq_begin_tracing(item: u32, params: mq_WalkParams) -> mq_Walk {
    var listed = mq_Listed(true, item, params.keeps_geometry == 0u);
    if mq_is_task(params, mq_task_refine) {
        listed = mq_listed_for_refining(item);
    }
    var sample: mq_Sample;
    var record_at: u32;
    if mq_is_task(params, mq_task_lattice) || mq_is_task(params, mq_task_sentinels) {
        var point: vec2i;
        if mq_is_task(params, mq_task_lattice) {
            point = mq_lattice_point(item);
        } else {
            let tile = mq_small_tile(item);
            point = mq_sentinel(tile);
            listed.is_listed = all(tile < mq_tiles(mq_small_tile_px)) && mq_is_active(tile);
        }
        sample = mq_sample_at(2u * vec2u(point), vec2f(0.0));
        record_at = mq_lattice_at(point);
    } else if listed.is_listed {
        sample = mq_sample(listed.item);
        record_at = mq_record_of(listed.item, sample);
    }
    var walk: mq_Walk;
    if listed.is_listed {
        walk = mq_begin_sample(sample, record_at, listed.needs_ray);
    }
    return walk;
}

// Stores a guess once it has been checked, and lists the sample if more is needed.
fn mq_end_guess(item: u32, guess: mq_Guess, walk: mq_Walk, keeps_geometry: bool) {
    var record = walk.record;
    record.light = guess.record.light;
    mq_write_record(walk.record_at, record);
    let is_guessed = mq_has_flag(record, mq_record_guessed);
    let is_done = guess.is_certain || (is_guessed && guess.is_evenly_lit);
    if !is_done && (!keeps_geometry || mq_has_flag(record, mq_record_hit)) {
        mq_list_for_refining(item, !is_guessed && !keeps_geometry);
    }
}

// Returns what a record keeps beside the openness, unless a shadow ray replaces it.
fn mq_noted(geometry: mq_Geometry, steps: u32) -> f32 {
    let doublings = log2(max(geometry.steepness, 1e-4));
    let shown = mq_frame.shading.shown_pass;
    return select(select(0.0, f32(steps) / 4095.0, shown == mq_pass_steps), doublings / 32.0 + 0.5, shown == mq_pass_overshoot);
}

fn mq_walk_item(item: u32) {
    let params = mq_walk_params[mq_zero];
    mq_sampling = params.sampling;
    mq_shadow_map = params.ground;
    var walk: mq_Walk;
    var cone: mq_Cone;
    var guess: mq_Guess;
    let is_tracing = mq_is_task(params, mq_task_trace) || mq_is_task(params, mq_task_lattice) || mq_is_task(params, mq_task_refine);
    walk.stages = params.stages;
    if mq_is_task(params, mq_task_probe) {
        walk.point = mq_scratch_point(4u * item);
    } else if mq_is_task(params, mq_task_cones) {
        cone = mq_begin_cone(item, params.tile_px);
    } else if mq_is_task(params, mq_task_guess) {
        let sample = mq_sample(item);
        guess = mq_guess(sample);
        walk.ray = sample.ray;
        walk.record = guess.record;
        walk.record_at = mq_record_of(item, sample);
        if params.keeps_geometry != 0u {
            walk.record = mq_read_record(walk.record_at);
        }
        walk.point = mq_recorded_contact(walk.ray, walk.record).position;
        walk.stages = select(0u, params.stages, mq_has_flag(walk.record, mq_record_guessed));
    } else if is_tracing || mq_is_task(params, mq_task_sentinels) {
        walk = mq_begin_tracing(item, params);
    }
    walk.stages &= params.stages;

    var marching: mq_MarchState;
    var probing: mq_ProbeState;
    var shadow: mq_ShadowRay;
    var ground_probe = 1.0;
    var given_m: f32;
    var there_m: f32;
    var stages_left = params.stages;
    if walk.stages != 0u {
        mq_begin();
        loop {
            let stage = stages_left & (~stages_left + 1u);
            stages_left ^= stage;
            walk.is_stage_done = (walk.stages & stage) == 0u;
            if walk.is_stage_done {
            } else if mq_is_stage(stage, mq_stage_cone) {
                walk.point = mq_cone_point(cone);
                walk.is_stage_done = cone.is_done;
            } else if mq_is_stage(stage, mq_stage_march) {
                marching.march.depth_m = select(walk.start.depth_m, 0.0, mq_sampling.marches_plainly != 0u);
                marching.takes_plain_steps = mq_sampling.marches_plainly != 0u || mq_is_repaired();
                walk.point = mq_march_point(walk.ray, marching);
            } else if mq_is_stage(stage, mq_stage_probes) {
                if marching.march.hit {
                    probing = mq_begin_probing(mq_contact_with_slope(mq_contact(walk.ray, marching.march), marching.march, there_m));
                } else {
                    probing = mq_resume_probing(mq_recorded_contact(walk.ray, walk.record), walk.record.normal);
                }
                walk.point = mq_probe_point(probing);
            } else if mq_is_stage(stage, mq_stage_ground) {
                walk.record.light.x = 1.0;
                walk.point = mq_ground_probe(mq_ground_point(item), ground_probe);
            } else if mq_is_stage(stage, mq_stage_shadow) {
                // At an edge the field may jump, and the probes' empty balls then prove nothing.
                probing.geometry.sunlit_m *= f32(mq_sampling.samples <= 1u);
                shadow = mq_surface_shadow_ray(probing.at, probing.geometry);
                walk.record.light.y = mq_facing_sun(probing.geometry);
                if mq_is_task(params, mq_task_ground) {
                    shadow = mq_ground_shadow_ray(mq_ground_point(item));
                    walk.record.light.y = 1.0;
                }
                walk.point = mq_shadow_point(shadow);
                walk.is_stage_done = shadow.is_done || !(walk.record.light.y > 0.0);
            }
            if !walk.is_stage_done {
                loop {
                    given_m = mq_figure(walk.point);
                    there_m = mq_corrected_m(walk.point, given_m);
                    if mq_is_stage(stage, mq_stage_march) {
                        marching = mq_march_step(marching, mq_limit_step_m(walk.point, there_m), walk.start.approach);
                        walk.point = mq_march_point(walk.ray, marching);
                        walk.is_stage_done = mq_has_marched(marching, walk.far_m);
                    } else if mq_is_stage(stage, mq_stage_probes) {
                        probing = mq_probe_step(probing, there_m);
                        walk.point = mq_probe_point(probing);
                        walk.is_stage_done = mq_is_probed(probing);
                    } else if mq_is_stage(stage, mq_stage_shadow) {
                        shadow = mq_shadow_step(shadow, there_m);
                        walk.point = mq_shadow_point(shadow);
                        walk.is_stage_done = shadow.is_done;
                    } else if mq_is_stage(stage, mq_stage_cone) {
                        cone = mq_cone_step(cone, mq_limit_step_m(walk.point, there_m));
                        walk.point = mq_cone_point(cone);
                        walk.is_stage_done = cone.is_done;
                    } else if mq_is_stage(stage, mq_stage_ground) {
                        walk.record.light.x -= mq_ground_occlusion(walk.point, there_m);
                        ground_probe += 1.0;
                        walk.point = mq_ground_probe(walk.point, ground_probe);
                        walk.is_stage_done = mq_is_ground_probed(ground_probe);
                    } else {
                        walk.is_stage_done = true;
                    }
                    continuing {
                        break if walk.is_stage_done;
                    }
                }
                if mq_is_stage(stage, mq_stage_march) {
                    let march = marching.march;
                    walk.record = mq_record_of_march(march);
                    walk.point = mq_contact(walk.ray, march).position;
                    walk.stages = select(0u, walk.stages, march.hit);
                } else if mq_is_stage(stage, mq_stage_probes) {
                    walk.record.normal = probing.geometry.normal;
                    walk.record.light = vec2f(probing.geometry.openness, mq_noted(probing.geometry, marching.march.steps));
                } else if mq_is_stage(stage, mq_stage_shadow) {
                    walk.record.light.y *= mq_shadow_light(shadow.clear);
                }
            }
            continuing {
                break if stages_left == 0u;
            }
        }
    }

    if mq_is_task(params, mq_task_probe) {
        mq_scratch[4u * item + 3u] = bitcast<u32>(given_m);
    } else if mq_is_task(params, mq_task_cones) {
        mq_end_cone(item, params.tile_px, cone);
    } else if mq_is_task(params, mq_task_ground) {
        mq_scratch[item] = pack2x16unorm(walk.record.light.yx);
    } else if mq_is_task(params, mq_task_guess) {
        if walk.stages != 0u {
            walk.record = mq_checked_guess(walk.record, walk.ray, there_m);
        }
        mq_end_guess(item, guess, walk, params.keeps_geometry != 0u);
    } else if mq_is_task(params, mq_task_sentinels) {
        let tile = mq_small_tile(item);
        if all(tile < mq_tiles(mq_small_tile_px)) {
            mq_note_change(tile, walk.record);
        }
    } else if is_tracing && walk.has_record {
        mq_write_record(walk.record_at, walk.record);
    }
}
