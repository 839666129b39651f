//! What each command does when all is well.

use serde_json::json;

use crate::support::{BALL_SOURCE, CommandOutput, Folder, number};

#[test]
fn a_ball_a_metre_across_is_398_155_and_64_px_tall() {
    let folder = Folder::example();
    let cells = folder.json("board ball -o board.png")["cells"].clone();
    let board = folder.png("board.png");
    for (index, (distance_m, height_px)) in [(2, 398), (5, 155), (12, 64)].into_iter().enumerate() {
        assert!((number(&cells[index]["figure_px"][1]) - f64::from(height_px)).abs() <= 1.0);
        let [x, y, width, height] = [0, 1, 2, 3].map(|n| number(&cells[index]["rect"][n]) as u32);
        let is_red = |pixel: &image::Rgba<u8>| pixel[0] > pixel[2].saturating_add(12);
        let on_board =
            (y..y + height).filter(|&row| is_red(board.get_pixel(x + width / 2, row))).count();
        let alone = folder.picture(&format!("render ball --distance {distance_m}"));
        let rendered = alone.rows().filter(|row| row.clone().any(|pixel| pixel[3] > 127)).count();
        for rows in [on_board, rendered] {
            assert!(rows.abs_diff(height_px as usize) <= 1, "{rows} px at {distance_m} m");
        }
    }
}

#[test]
fn the_example_folder_works_as_it_stands() {
    let folder = Folder::example();
    let report = folder.json("check");
    assert_eq!(report["diagnostics"], json!([]));
    for (index, (name, height_m)) in
        [("ball", 1.0), ("marble", 0.2), ("big-ball", 1.125)].into_iter().enumerate()
    {
        assert_eq!(report["figures"][index]["name"], name);
        assert!((number(&report["figures"][index]["max_m"][1]) - height_m).abs() < 0.002);
    }
    let values: Vec<_> =
        folder.knobs("big-ball").iter().map(|knob| knob["value"].clone()).collect();
    assert_eq!(json!(values), json!([0.75, true, "#3c6ebc", "striped", 6]));
    assert_eq!(folder.knobs("marble")[0]["default"], 0.1);
    assert_eq!(folder.knobs("marble")[1]["min"], json!(null));
}

#[test]
fn the_folder_is_found_from_a_session_file_or_from_a_folder_inside_it() {
    let (folder, elsewhere) = (Folder::example(), Folder::empty());
    let by_file = CommandOutput::capture(
        elsewhere.command("knobs --json").arg(folder.path("sessions/big-ball.ron")),
    );
    let from_inside = CommandOutput::capture(
        folder.command("knobs big-ball --json").current_dir(folder.path("shaders/ball")),
    );
    let by_flag =
        CommandOutput::capture(elsewhere.command("knobs big-ball --json -C").arg(&folder.root));
    for ran in [by_file, from_inside, by_flag] {
        assert_eq!(ran.json()["knobs"][0]["value"], 0.75);
    }
}

#[test]
fn list_tells_parts_from_figures_and_puts_the_users_own_first_even_if_broken() {
    let folder = Folder::example();
    folder.write("knobs/zebra.ron", "(version: 1, sources: [");
    let listed = folder.json("list");
    let has = |key: &str, name: &str, own: bool| {
        listed[key].as_array().unwrap().contains(&json!({ "name": name, "own": own }))
    };
    assert!(has("figures", "wolf", false) && has("figures", "zebra", true));
    assert!(has("parts", "cape", false) && !has("figures", "cape", false));
    assert!(has("sessions", "big-ball", true) && has("games", "top-down", false));
    let text = folder.ok("list").output;
    assert!(text.find("  zebra (yours)\n").unwrap() < text.find("  bear\n").unwrap(), "{text}");
}

#[test]
fn a_range_grows_to_hold_an_inherited_knobs_default_so_that_its_sessions_do_not_warn() {
    let folder = Folder::example();
    folder.write("knobs/globe.ron", r#"(version: 1, extends: "ball", defaults: {"radius": 9.0})"#);
    folder.ok("save globe -o sessions/mine.ron");
    let radius = &folder.json("knobs mine --strict")["knobs"][0];
    assert_eq!((&radius["label"], &radius["max"]), (&json!("Radius"), &json!(9.0)));
}

#[test]
fn new_writes_a_figure_that_draws_and_overwrites_nothing() {
    let folder = Folder::example();
    folder.ok("new toad");
    assert_eq!(folder.json("check toad")["diagnostics"], json!([]));
    folder.write("shaders/toad/toad.wgsl", "mine");
    folder.refusal("new toad");
    assert_eq!(folder.read("shaders/toad/toad.wgsl"), "mine");
    folder.refusal("new ../out");

    let original = folder.picture("render marble --size 40x40");
    folder.ok("new bead --from marble");
    folder.write(BALL_SOURCE, "broken");
    assert!(folder.picture("render bead --size 40x40") == original);
}

#[test]
fn a_users_figure_can_extend_or_copy_a_built_in_one() {
    let folder = Folder::empty();
    folder
        .write("knobs/tall.ron", r#"(version: 1, extends: "gnome", defaults: {"hat-height": 2})"#);
    assert_eq!(folder.value("tall", "hat_height"), 2.0);
    folder.ok("new gnome --from gnome");
    folder.edit("knobs/gnome.ron", "default: 0.8,", "default: 0.9,");
    assert_eq!(folder.value("tall", "stature"), 0.9);
    folder.ok("export wgsl tall -o tall.wgsl");
}

#[test]
fn each_pass_shows_its_own_thing() {
    let folder = Folder::example();
    folder.edit(BALL_SOURCE, "select(coat, vec3f(0.8), pale)", "vec3f(0.5)");
    let middle = |pass| {
        folder
            .picture(&format!("render ball --size 63x63 --yaw 0 --pass {pass}"))
            .get_pixel(31, 31)
            .0
    };
    assert_eq!(middle("color"), [188, 188, 188, 255]);
    assert_eq!(middle("silhouette"), [0, 0, 0, 255]);
    assert_eq!(middle("occlusion"), [255; 4]);
    let [x, y, z, _] = middle("normals");
    assert!(x.abs_diff(128) < 4 && y.abs_diff(128) < 4 && z == 255);
    let [red, green, blue, _] = middle("grey");
    assert!(red == green && green == blue);
    let others: std::collections::HashSet<_> =
        ["shaded", "materials", "steps", "clay"].map(middle).into();
    assert_eq!(others.len(), 4);
}

#[test]
fn yaw_90_has_the_nose_to_the_right_and_positive_pitch_looks_down() {
    let folder = Folder::example();
    let facing =
        |flags| folder.picture(&format!("render ball --size 33x33 --pass normals {flags}"));
    assert!(facing("--yaw 90").get_pixel(29, 16)[2] > 220);
    assert!(facing("--yaw -90").get_pixel(3, 16)[2] > 220);
    assert!(facing("--pitch 80").get_pixel(16, 16)[1] > 250);
}

#[test]
fn a_white_figure_has_white_edges_at_any_width() {
    let folder = Folder::example();
    for width in [1, 63, 333] {
        let picture =
            folder.picture(&format!("render ball --set coat=#fff --pass color --size {width}x50"));
        assert_eq!(picture.dimensions(), (width, 50));
        assert!(picture.pixels().any(|pixel| (1..255).contains(&pixel[3])));
        assert!(picture.pixels().all(|pixel| pixel[3] == 0 || pixel.0[..3] == [255; 3]));
    }
}

#[test]
fn exported_wgsl_is_folded_and_stands_alone_whatever_the_title() {
    let folder = Folder::example();
    folder.edit("knobs/ball.ron", "\"Ball\"", r#""a \"b\"\nfn */ c""#);
    folder.ok("export wgsl big-ball --set radius=40~cm -o ball.wgsl");
    let text = folder.read("ball.wgsl");
    assert!(text.contains("const radius: f32 = 0.4;") && text.contains("const pattern: u32 = 1;"));
    let module = naga::front::wgsl::parse_str(&text).unwrap();
    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
        .validate(&module)
        .unwrap();
}

#[test]
fn bench_names_its_adapter_and_its_ratios() {
    let report = Folder::example().json("bench ball");
    assert!(!report["adapter"].as_str().unwrap().is_empty());
    let names: Vec<_> =
        report["ratios"].as_array().unwrap().iter().map(|ratio| ratio["name"].clone()).collect();
    let changes = ["drag", "edit", "number", "knob", "color", "light"];
    assert_eq!(
        json!(names),
        json!(
            [&["frame", "still"][..], &changes, &["field_calls", "operations", "waits"]].concat()
        )
    );
    let [calls, operations] = [8, 9].map(|row| number(&report["ratios"][row]["under"]));
    assert!((2.0..20.0).contains(&calls) && operations > 20.0 * calls, "{calls}, {operations}");
    assert_eq!(report["profile"], "dev");
    assert!(number(&report["ratios"][1]["psnr_db"]) > 50.0);
    assert!(number(&report["ratios"][3]["psnr_db"]) > 30.0, "an edit ends in the same picture");
    let two = Folder::example().json("bench ball --only drag,study --size 96x64");
    assert_eq!(two["ratios"].as_array().unwrap().len(), 2);
}

#[test]
fn a_dragged_frame_waits_for_the_gpu_twice_at_most() {
    let report = Folder::from_fixture("v1").json("bench ball worm --only waits --size 128x128");
    let ratios = report["ratios"].as_array().unwrap();
    assert!(ratios.len() == 2 && ratios.iter().all(|row| number(&row["over"]) <= 2.0), "{report}");
}

#[test]
fn a_session_saved_here_opens_by_its_name_and_replacing_one_gives_a_notice() {
    let (folder, elsewhere) = (Folder::empty(), Folder::empty());
    assert!(!folder.ok("save gnome --set blush=0.9 -o mine.ron").messages.contains(".bak"));
    assert_eq!(folder.value("mine", "blush"), 0.9);
    assert!(folder.ok("save elk -o mine.ron").messages.contains(".bak"));
    assert!(elsewhere.refusal("knobs list")["message"].to_string().contains("elk-cow"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_log_holds_the_run_and_reaches_the_terminal_only_on_request() {
    let folder = Folder::example();
    let quiet = folder.ok("render ball --size 8x8 -o out.png");
    assert_eq!((&*quiet.output, &*quiet.messages), ("", "Wrote out.png\n"));
    folder.edit(BALL_SOURCE, "- radius;", "- radios;");
    let shown = [quiet, folder.run("check ball"), folder.run("render --pass x")];
    let log = folder.read("state/maquette/maquette.log");
    let facts = [env!("CARGO_PKG_VERSION"), r#""--size", "8x8""#, "Drawing on"];
    for wanted in shown.iter().flat_map(|ran| ran.messages.lines()).chain(facts) {
        assert!(log.contains(wanted), "{wanted} in {log}");
    }
    for line in log.lines() {
        let time_s: f64 = line[1..].split(' ').next().unwrap().parse().unwrap();
        assert!(time_s > 1e9, "{line}");
    }

    let verbose = Folder::example().ok("render ball --size 8x8 -o out.png --verbose --json");
    assert_eq!(verbose.json()["file"], "out.png");
    for once in ["Drawing on", "Wrote out.png"] {
        assert_eq!(verbose.messages.matches(once).count(), 1, "{}", verbose.messages);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_cannot_be_opened_or_written_stops_nothing() {
    let (blocked, full) = (Folder::example(), Folder::example());
    blocked.write("state", "a file where the folder should be");
    std::fs::create_dir_all(full.path("state/maquette")).unwrap();
    std::os::unix::fs::symlink("/dev/full", full.path("state/maquette/maquette.log")).unwrap();
    for folder in [&blocked, &full] {
        assert_eq!(folder.ok("save ball -o mine.ron").messages, "Wrote mine.ron\n");
    }
    assert!(blocked.ok("knobs ball --verbose").messages.contains("Could not open"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_long_log_is_set_aside() {
    let folder = Folder::example();
    folder.write("state/maquette/maquette.log", "earlier\n".repeat(200_000));
    folder.ok("knobs ball");
    assert!(folder.read("state/maquette/maquette.old").starts_with("earlier"));
    assert_eq!(folder.read("state/maquette/maquette.log").lines().count(), 1);
}

#[test]
fn the_argument_that_a_mac_adds_at_a_first_start_is_dropped() {
    assert!(Folder::example().ok("-psn_0_12345 knobs ball").output.contains("radius"));
}
