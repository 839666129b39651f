//! `cast` tells which figures a player would confuse, and why.

use serde_json::{Value as Json, json};

use crate::support::{Folder, number, placed};

fn write_ball(folder: &Folder, name: &str, knobs: &str) {
    let session = format!(r#"(version: 1, figure: "ball", knobs: {{ {knobs} }})"#);
    folder.write(&format!("sessions/{name}.ron"), session);
}

fn pairs(folder: &Folder, arguments: &str) -> Vec<Json> {
    folder.json(&format!("cast {arguments} -o cast.png"))["pairs"].as_array().unwrap().clone()
}

#[test]
fn red_and_green_are_confused_only_by_a_player_who_is_blind_to_them() {
    let folder = Folder::example();
    write_ball(&folder, "twin", "");
    write_ball(&folder, "green", r##""coat": "#56843a""##);
    write_ball(&folder, "small", r#""radius": 0.25"#);
    let pairs = pairs(&folder, "ball twin green small --distances 5,12");
    assert_eq!(pairs.len(), 6 * 2 * 4);
    assert!(pairs.is_sorted_by_key(|it| number(&it["difference"])));
    let with_ball = |other: &str, vision: &str| {
        let is_it = |it: &&Json| it["a"] == "ball" && it["b"] == other && it["vision"] == vision;
        pairs.iter().filter(is_it).find(|it| it["distance_m"] == 12.0).unwrap()
    };
    assert_eq!(with_ball("twin", "normal")["difference"], 0.0);
    for (other, vision, is_confusable, alike_in) in [
        ("green", "normal", false, json!(["outline"])),
        ("green", "tritan", false, json!(["outline"])),
        ("green", "deutan", true, json!(["outline", "color"])),
        ("small", "normal", false, json!(["color"])),
    ] {
        let pair = with_ball(other, vision);
        assert!(pair["confusable"] == is_confusable && pair["alike_in"] == alike_in, "{pair}");
    }
}

#[test]
fn a_line_up_of_48_is_compared_and_a_larger_cast_is_refused() {
    let folder = Folder::example();
    let names = Vec::from_iter((0..50).map(|index| format!("b{index}")));
    for (index, name) in names.iter().enumerate() {
        let (radius_m, blue) = (0.2 + 0.1 * (index % 7) as f32, 36 * (index / 7));
        write_ball(&folder, name, &format!(r##""radius": {radius_m}, "coat": "#bc4a{blue:02x}""##));
    }
    let members = String::from_iter(names[..48].iter().map(|it| format!("(name: {it:?}),")));
    folder.write(
        "sessions/all.ron",
        format!(r#"(version: 1, figure: "marble", line_up: [{members}])"#),
    );
    let pairs = pairs(&folder, "all --distances 12 --vision grey");
    assert_eq!(pairs.len(), 49 * 48 / 2);
    let index = |key: &str| pairs[0][key].as_str().unwrap()[1..].parse::<u32>().unwrap();
    assert_eq!(index("a") + 7, index("b"), "{}", pairs[0]);

    let refusal = folder.refusal(&format!("cast {} -o cast.png", names.join(" ")));
    assert!(placed(&refusal).contains("room for 49"), "{refusal}");
    assert!(placed(&folder.refusal("cast ball -o cast.png")).contains("two"));
}

#[test]
fn each_suggestion_parts_a_pair_by_as_much_as_it_says() {
    let folder = Folder::example();
    write_ball(&folder, "twin", "");
    let flags = "twin --distances 12 --vision deutan";
    let cast = folder.json(&format!("cast ball {flags} --suggest -o cast.png"));
    let suggestions = cast["suggestions"].as_array().unwrap();
    assert_eq!(suggestions.len(), 2, "only the radius and the coat show: {cast}");
    for it in suggestions {
        write_ball(&folder, "changed", &format!("{}: {}", it["name"], it["value"]));
        let difference = number(&pairs(&folder, &format!("changed {flags}"))[0]["difference"]);
        assert!(
            difference > number(&it["before"]) + 0.15
                && (difference - number(&it["after"])).abs() < 0.03,
            "{it}"
        );
    }
}
