//! Tests a mesh's UV layout and its maps, read from the file as a game would read them.

use std::collections::{HashMap, HashSet};

use glam::{IVec2, IVec3, Vec2, Vec3};
use image::RgbaImage;

use crate::meshes::export;
use crate::support::glb::{self, Glb};
use crate::support::pictures::islands;
use crate::support::{BALL_SOURCE, Folder, number};

/// Counts the triangles that cover each texel's centre.
fn triangle_counts(glb: &Glb, side_px: f32) -> HashMap<IVec2, usize> {
    let mut triangle_counts = HashMap::new();
    for uvs in glb.attribute::<Vec2>("TEXCOORD_0").as_chunks::<3>().0 {
        assert!(uvs.iter().all(|at| at.min_element() > 0.0 && at.max_element() < 1.0));
        let [a, b, c] = uvs.map(|at| at * side_px);
        let [min, max] = [a.min(b).min(c), a.max(b).max(c)].map(|at| at.as_ivec2());
        for at in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| IVec2::new(x, y))) {
            let side = |(from, to): (Vec2, Vec2)| (to - from).perp_dot(at.as_vec2() + 0.5 - from);
            if [(a, b), (b, c), (c, a)].map(side).iter().all(|side| *side < 0.0) {
                *triangle_counts.entry(at).or_default() += 1;
            }
        }
    }
    triangle_counts
}

/// Counts the UV islands. Triangles that share texture coordinates belong to one island.
fn island_count(glb: &Glb) -> usize {
    let mut groups: Vec<HashSet<[u32; 2]>> = Vec::new();
    for uvs in glb.attribute::<[u32; 2]>("TEXCOORD_0").chunks(3) {
        let touches = |group: &mut HashSet<_>| uvs.iter().any(|at| group.contains(at));
        let joined = groups.extract_if(.., touches).reduce(|mut all, one| {
            all.extend(one);
            all
        });
        groups.push(joined.unwrap_or_default());
        groups.last_mut().unwrap().extend(uvs);
    }
    groups.len()
}

#[test]
fn the_layout_has_few_islands_that_fill_the_square_and_neither_overlap_nor_touch() {
    let folder = Folder::empty();
    for subject in ["orc", "gnome", "elk"] {
        let (glb, report) = export(&folder, subject, 3500);
        let (triangle_counts, count) = (triangle_counts(&glb, 1024.0), island_count(&glb));
        let covered = triangle_counts.len() as f64 / (1024.0 * 1024.0);
        assert!(count <= 60 && covered >= 0.65, "{subject}: {count}, {covered}");
        assert!(
            report["uv_islands"] == count
                && (number(&report["uv_coverage"]) - covered).abs() < 0.005
        );
        assert!(triangle_counts.values().filter(|count| **count > 1).count() < 50, "{subject}");
        // Islands that are grown by a texel must still be apart.
        let grown = triangle_counts
            .keys()
            .flat_map(|at| [IVec3::ZERO, IVec3::X, IVec3::Y].map(|by| at.extend(0) + by));
        assert!(islands(grown.collect()).len() + 5 >= count, "{subject}");
    }
}

fn texel(map: &RgbaImage, uv: Vec2) -> Vec3 {
    Vec3::from([0, 1, 2].map(|channel| f32::from(glb::texel(map, uv)[channel]) / 255.0))
}

#[test]
fn the_maps_hold_the_fields_normal_with_the_bump_and_keep_light_out_of_the_colour() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { return min(length(p) - 0.5, distance(p, vec3f(0.0, 0.7, 0.0)) - 0.3); }
        fn paint(hit: mq_Hit) -> mq_Surface {
            var look: mq_Surface;
            look.color = vec3f(0.216);
            look.bump = 0.4 * sin(7.0 * hit.position.yzx);
            look.gloss = select(0.0, 1.0, hit.position.y < 0.0);
            return look;
        }",
    );
    let (glb, report) = export(&folder, "ball --texture 512", 200);
    let [base, normal_map, occlusion, orm] = [
        "/pbrMetallicRoughness/baseColorTexture",
        "/normalTexture",
        "/occlusionTexture",
        "/pbrMetallicRoughness/metallicRoughnessTexture",
    ]
    .map(|pointer| glb.texture(pointer));
    assert!(report["texture_px"] == 512 && normal_map.dimensions() == (512, 512));
    let [positions_m, normals] = ["POSITION", "NORMAL"].map(|name| glb.attribute::<Vec3>(name));
    let (uvs, tangents) =
        (glb.attribute::<Vec2>("TEXCOORD_0"), glb.attribute::<[f32; 4]>("TANGENT"));
    let mut least_open = 1.0f32;
    for first in (0..uvs.len()).step_by(3) {
        let mean = |all: &[Vec3]| all[first..first + 3].iter().sum::<Vec3>() / 3.0;
        let (at_m, normal) = (mean(&positions_m), mean(&normals));
        let uv = uvs[first..first + 3].iter().sum::<Vec2>() / 3.0;
        assert!(texel(&base, uv).abs_diff_eq(Vec3::splat(0.502), 0.01));
        least_open = least_open.min(texel(&occlusion, uv).x);
        if at_m.y > 0.3 || at_m.y.abs() < 0.03 {
            continue;
        }
        let [_, roughness, metal] = texel(&orm, uv).to_array();
        assert!((roughness < 0.4) == (at_m.y < 0.0) && metal == 0.0, "{at_m}: {roughness}");
        let along =
            tangents[first..first + 3].iter().map(|it| Vec3::from_slice(it)).sum::<Vec3>() / 3.0;
        let (tilt, up) =
            (2.0 * texel(&normal_map, uv) - 1.0, normal.cross(along) * tangents[first][3]);
        let found = along * tilt.x + up * tilt.y + normal * tilt.z;
        let true_normal = at_m.normalize();
        let bump =
            Vec3::new(true_normal.y, true_normal.z, true_normal.x).map(|it| 0.4 * (3.5 * it).sin());
        assert!(found.angle_between(true_normal + bump).to_degrees() < 3.0, "{at_m}: {found}");
        // Green is up the picture, as glTF has it.
        let [flat, solid] = [1, 2]
            .map(|vertex| first + vertex)
            .map(|at| (uvs[at] - uvs[first], positions_m[at] - positions_m[first]));
        let downward = (solid.1 * flat.0.x - flat.1 * solid.0.x) / flat.0.perp_dot(solid.0);
        assert!(downward.dot(up) < 0.0);
    }
    assert!(least_open < 0.9, "{least_open}");
}

#[test]
fn a_sharp_border_of_paint_is_antialiased() {
    let folder = Folder::example();
    folder.write(
        BALL_SOURCE,
        "fn shape(p: vec3f) -> f32 { return length(p) - 0.5; }
        fn paint(hit: mq_Hit) -> mq_Surface {
            var look: mq_Surface;
            look.color = vec3f(step(0.1, hit.position.y));
            return look;
        }",
    );
    let base = export(&folder, "ball --texture 128", 200).0.base_texture();
    assert!(base.pixels().filter(|it| (100..240).contains(&it[0])).count() > 60);
}
