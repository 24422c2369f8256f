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
