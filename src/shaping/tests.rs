use super::*;
use glam::*;
#[test]
fn dump() {
    let text = std::fs::read_to_string("/tmp/fit/cases").unwrap();
    let mut renderer = crate::render::Renderer::new(crate::gpu::InProcess::default());
    for line in text.lines() {
        let w: Vec<&str> = line.split(' ').collect();
        let mut s = crate::workbench::Workbench::locate(Some("/tmp/fit/w".as_ref()), None)
            .subject(w[0])
            .unwrap();
        for kv in w[2].split(',').filter_map(|kv| kv.split_once('=')) {
            s.set(kv.0, kv.1).unwrap();
        }
        s.session.settings.view.yaw_deg = Some(w[1].parse().unwrap());
        let look = crate::board::Look::of(&s.session.settings, &s.draft.figure);
        let m = renderer.measure(&s.draft, crate::render::Method::Live, 0.0).unwrap().product;
        let size = UVec2::splat(800);
        let shot = look.shot(crate::view::Camera::fitted(&m, look.angles, size), size);
        let feel = Feel::of(&mut renderer, &s.draft, &shot, m.framed_bounds()).unwrap();
        for c in &w[3..] {
            let n: Vec<f32> = c.split(',').map(|x| x.parse().unwrap()).collect();
            let Some(spot) = feel.spot(vec2(n[0], n[1]), &[].into()) else {
                println!("none {c}");
                continue;
            };
            let way = vec2(n[2], n[3]).normalize();
            let mut p = spot.pulls.clone();
            p.sort_by(|a, b| b.suitability(way).total_cmp(&a.suitability(way)));
            println!("== {} {} {c}", w[0], w[1]);
            for p in p.iter().take(4) {
                println!(
                    "  {} {:?} suit {:.2} along {:.0} trav {:.0} far {:.0} shown {:.0} all {:.1} room {:.2?}",
                    s.draft.knob(p.dial.knob).0.name,
                    p.dial.point,
                    p.suitability(way),
                    p.travel_px.dot(way),
                    p.travel_px.length(),
                    p.farthest_px,
                    p.shown_px,
                    p.overall_px,
                    p.room
                );
            }
        }
    }
}
