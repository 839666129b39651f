//! The measures of a game put pictures in about the order in which a blind, model-labelled judgement did.
//! `docs/games.md` reports the correlations that these tests print.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::support::{Folder, number, repository};

/// The view from which the judged pictures were made.
const VIEW: &str = "--yaw 50 --pitch 10";

/// Returns the judgements, and a folder with the sessions that they name.
fn judged() -> (Json, Folder) {
    let text = std::fs::read_to_string(repository("tests/fixtures/judged.json")).unwrap();
    let (judged, folder) = (serde_json::from_str::<Json>(&text).unwrap(), Folder::empty());
    for (name, subject) in judged["sessions"].as_object().unwrap() {
        folder.ok(&format!("save {} -o sessions/{name}.ron", subject.as_str().unwrap()));
    }
    (judged, folder)
}

/// Returns Spearman's rank correlation of each case's rating with its measure. Ties share their ranks.
fn correlation(cases: &[Json], measure: impl Fn(&Json) -> f64) -> f64 {
    assert!(cases.len() >= 30);
    let centred_ranks = |all: Vec<f64>| {
        let rank = |own: &f64| all.iter().map(|it| f64::from(own.total_cmp(it) as i8)).sum::<f64>();
        Vec::from_iter(all.iter().map(rank))
    };
    let ratings = centred_ranks(cases.iter().map(|it| number(&it["rating"])).collect());
    let measures = centred_ranks(cases.iter().map(measure).collect());
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let found =
        dot(&ratings, &measures) / (dot(&ratings, &ratings) * dot(&measures, &measures)).sqrt();
    println!("The rank correlation is {found:.2}.");
    found
}

fn distinct<'a>(cases: &'a [Json], key: &str) -> Vec<&'a str> {
    BTreeSet::from_iter(cases.iter().map(|it| it[key].as_str().unwrap())).into_iter().collect()
}

#[test]
fn the_difference_of_a_pair_agrees_with_a_blind_judgement() {
    let (judged, folder) = judged();
    let names = Vec::from_iter(judged["sessions"].as_object().unwrap().keys().cloned()).join(" ");
    let cast = folder.json(&format!("cast {names} {VIEW} --distances 12,30 -o cast.png"));
    let difference = |case: &Json| {
        let is_it = |it: &&Json| {
            [[&it["a"], &it["b"]], [&it["b"], &it["a"]]].contains(&[&case["a"], &case["b"]])
                && number(&it["distance_m"]) == number(&case["distance_m"])
                && it["vision"] == case["vision"]
        };
        number(&cast["pairs"].as_array().unwrap().iter().find(is_it).unwrap()["difference"])
    };
    assert!(correlation(judged["pairs"].as_array().unwrap(), difference) > 0.7);
}

#[test]
fn the_lost_outline_agrees_with_a_blind_judgement() {
    let (judged, folder) = judged();
    let cases = judged["cells"].as_array().unwrap();
    let (names, backgrounds) = (distinct(cases, "subject"), distinct(cases, "background"));
    let boards = Vec::from_iter(backgrounds.iter().map(|color| {
        let flags = format!("{VIEW} --distances 16 --background {color}");
        folder.json(&format!("board {} {flags} -o board.png", names.join(" ")))
    }));
    let lost = |case: &Json| {
        let index = |all: &[&str], key: &str| all.iter().position(|it| case[key] == *it).unwrap();
        let cells = &boards[index(&backgrounds, "background")]["cells"];
        number(&cells[index(&names, "subject")]["lost_outline"])
    };
    assert!(correlation(cases, lost) > 0.7);
}
