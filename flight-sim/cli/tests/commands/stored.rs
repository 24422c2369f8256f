//! `uplink`, and stored files as the command line reads them.

use std::fs;

use crate::Desk;

fn desk_with_samples() -> Desk {
    let desk = Desk::new();
    for sample in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/samples")).unwrap()
    {
        let sample = sample.unwrap();
        desk.write(sample.file_name().to_str().unwrap(), fs::read(sample.path()).unwrap());
    }
    desk
}

#[test]
fn every_format_turns_into_text_unless_it_is_damaged() {
    let desk = desk_with_samples();
    for (name, words) in [
        ("grey-params", "kind = \"nearest\""),
        ("grey-prior", "Navcam"),
        ("table-prior", "depth"),
        ("rock-model", "rock model"),
        ("autoencoder", "latent"),
        ("results", "near_rover"),
    ] {
        let run = desk.run(&format!("inspect {name}.v1"));
        assert!(run.out.contains(words), "{}{}", run.out, run.errors);
        let mut bytes = fs::read(desk.path(&format!("{name}.v1"))).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        desk.write("flipped", bytes);
        desk.run("inspect flipped").assert_refused(&["flipped", "damaged"]);
    }
}

#[test]
fn a_tables_saved_prior_still_gives_its_scores() {
    let desk = desk_with_samples();
    desk.write("row.csv", "name,width,depth\nd,19,3\n");
    let ranked = desk.run("rank --prior table-prior.v1 --score row.csv --ranker rx --json").json();
    assert!((ranked["items"][0]["score"].as_f64().unwrap() - 2.910).abs() < 0.001, "{ranked}");
}

#[test]
fn only_parameters_that_can_fly_are_written_and_over_nothing_else() {
    let desk = Desk::new();
    desk.write("bad.toml", "[[ranker]]\nkind = 'pca'\nk = 99\n");
    desk.run("uplink bad.toml out").assert_refused(&["k is 99"]);
    assert!(!desk.path("out").as_ref().exists());

    desk.write("good.toml", "rare_one_in = 50\n");
    desk.run("uplink good.toml bad.toml").assert_refused(&["in the way"]);
    assert_eq!(desk.run("uplink good.toml out").status, 0);
    assert_eq!(desk.run("inspect out --json").json()["rare_one_in"], 50);
}

#[test]
fn a_prior_that_the_run_did_not_start_from_is_kept() {
    let desk = desk_with_samples();
    let mission = fs::read(desk.path("grey-prior.v1")).unwrap();
    desk.write("rows.csv", "name,width\na,1\nb,2\n");
    for prior in ["rows.csv", "rows.csv", "grey-prior.v1"] {
        let run =
            desk.run(&format!("rank --prior {prior} --score rows.csv --save-prior grey-prior.v1"));
        assert_eq!(run.status, 0, "{}", run.errors);
    }
    assert!(fs::read(desk.path("grey-prior.v1.1.old")).unwrap() == mission);
    assert!(!desk.path("grey-prior.v1.2.old").as_ref().exists());
}

#[test]
fn a_prior_with_no_image_in_it_is_refused() {
    let desk = Desk::with_sols(1);
    fs::create_dir(desk.path("empty")).unwrap();
    desk.run("rank --prior empty --score sols").assert_refused(&["no image to learn from"]);
}

#[test]
fn a_frame_is_learned_once_however_often_it_comes() {
    let desk = Desk::with_sols(2);
    let last = "sols/synthetic_sol0002.IMG";
    desk.write("copy.IMG", fs::read(desk.path(last)).unwrap());
    for command in ["replay", "scan"] {
        let learned = |arguments: &str| {
            let run =
                desk.run(&format!("{command} {arguments} --target host --save-prior {command}"));
            assert_eq!(run.status, 0, "{}", run.errors);
            desk.run(&format!("inspect {command} --json")).json()["targets"].clone()
        };
        let once = learned(last);
        assert_eq!(learned(&format!("{last} copy.IMG")), once);
        assert_eq!(learned(&format!("sols --prior {command}")), once);
    }
}

#[test]
fn cameras_are_never_mixed_in_one_prior() {
    let desk = Desk::with_sols(2);
    let mut product = fs::read(desk.path("sols/synthetic_sol0002.IMG")).unwrap();
    let at = product.windows(6).position(|word| word == b"NAVCAM").unwrap();
    product[at..][..3].copy_from_slice(b"HAZ");
    desk.write("sols/other.IMG", product);
    assert_eq!(desk.run("replay sols --target host --save-prior both").status, 0);
    desk.run("rank --prior both --score sols").assert_refused(&["several cameras"]);
}
