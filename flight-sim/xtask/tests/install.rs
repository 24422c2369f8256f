//! The three ways in which the project leaves its checkout. They compile for minutes, so they run
//! only when asked: `cargo xtask test install`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use flight_sim_audit::Audit;
use flight_sim_cross::{Cross, System, output, workspace};
use tempfile::TempDir;

/// Runs a script that must succeed in `folder`, and returns what it printed.
fn shell(folder: &Path, script: &str) -> String {
    let mut bash = Command::new("bash");
    bash.args(["-euo", "pipefail", "-c", script]).current_dir(folder);
    bash.env("CHECKOUT", workspace()).env("TARGET", target());
    output(bash.env("XTASK", env!("CARGO_BIN_EXE_xtask"))).unwrap()
}

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// Leaves `root/bin/flight-sim`, and nothing that it was built from or in.
fn install_from_git(folder: &Path) {
    let unique = folder.file_name().unwrap().to_str().unwrap();
    let script = format!(
        r#"
        trap 'rm -rf {unique} build "${{CARGO_HOME:-$HOME/.cargo}}"/git/{{db,checkouts}}/{unique}-*' EXIT

        # The files as they are now, committed or not.
        git init --quiet {unique}
        git --git-dir={unique}/.git --work-tree="$CHECKOUT" add --all
        git -C {unique} -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Snapshot

        # A copy of the build folder spares compiling the dependencies again.
        mkdir -p build/debug
        cp -a "$TARGET"/debug/{{.fingerprint,build}} build/debug
        cp -a "$TARGET"/cross build
        mkdir build/debug/deps
        cp -a "$TARGET"/debug/deps/*.{{d,rlib,rmeta,so}} build/debug/deps
        # Cargo would take the project's own crates for fresh too, whatever a git checkout holds.
        find build -path '*/.fingerprint/*' \( -name 'dropstone*' -o -name 'flight-sim*' \) \
            -prune -exec rm -r {{}} +
        rm -f build/cross/*.o

        cargo install --git "file://$PWD/{unique}" flight-sim \
            --config=profile.dev.package.flight-sim{{,-formats,-replay,-report}}.opt-level=0 \
            --locked --debug --root root --target-dir build
        "#
    );
    shell(folder, &script);
}

#[test]
#[ignore = "compiles for minutes"]
fn flight_sim_runs_from_git_and_from_the_archive_with_its_sources_gone() {
    let folder = TempDir::with_prefix("dropstone-install-").unwrap();
    let run = |script: &str| shell(folder.path(), script);
    install_from_git(folder.path());

    let flight_sim = "root/bin/flight-sim";
    assert!(run(&format!("{flight_sim} demo")).contains("instructions"));
    run(&format!("{flight_sim} synth --out sols --sols 2"));
    let replay = run(&format!("{flight_sim} replay sols --json"));
    assert!(replay.contains(r#""target":"ppc750""#) && replay.contains(r#""instructions":"#));
    // The recorded figures hold although it was built in another folder.
    let budget = run(&format!("{flight_sim} budget --check default"));

    // `dist` refuses a flight-sim whose object is not, byte for byte, the checkout's.
    assert!(run(r#"! "$XTASK" dist --out . --flight-sim /bin/sh 2>&1"#).contains("another flight"));
    run(&format!(r#""$XTASK" dist --out . --flight-sim {flight_sim}"#));
    run("tar -xf *.tar.gz && mv dropstone-*/ unpacked");
    run(&format!("cmp {flight_sim} unpacked/bin/flight-sim && rm -r root"));
    assert_eq!(run("unpacked/bin/flight-sim replay sols --json"), replay);
    assert!(budget.contains(&run("sha256sum unpacked/lib/bare-metal/dropstone.o")[..64]));

    let [bare_metal, vxworks] = ["bare-metal", "vxworks"].map(|system| {
        run(&format!(
            "cd unpacked
            bin/flight-sim budget --check --object lib/{system}/dropstone.o >&2
            powerpc-linux-gnu-gcc -O2 -mcpu=750 -static -Iinclude example/*.c \
                lib/{system}/dropstone.o -lm -o rover
            qemu-ppc -cpu 750 rover ../sols/*.IMG"
        ))
    });
    assert!(bare_metal.contains("pick") && bare_metal == vxworks, "{bare_metal}{vxworks}");
}

/// Unpacks each flight crate's package under `folder`, and returns a `[patch]` table of them.
fn package_flight_crates(folder: &Path) -> String {
    let name_of = |entry: fs::DirEntry| {
        let manifest = fs::read_to_string(entry.path().join("Cargo.toml")).unwrap();
        manifest.split('"').nth(1).unwrap().to_owned()
    };
    let names: Vec<_> =
        fs::read_dir(workspace().join("crates")).unwrap().flatten().map(name_of).collect();
    // The project below compiles every package, which is all that verifying would do.
    let script = format!(
        r#"cargo package --quiet --manifest-path "$CHECKOUT/Cargo.toml" --target-dir . \
            --allow-dirty --no-verify --exclude-lockfile -p {}
        for package in package/*.crate; do tar -xmf "$package"; done"#,
        names.join(" -p ")
    );
    shell(folder, &script);
    let patch = |name: &String| {
        let path = PathBuf::from(format!("{name}-{}", env!("CARGO_PKG_VERSION")));
        assert!(folder.join(&path).join("LICENSE").is_file(), "{name} has no link to LICENSE");
        format!("{name} = {{ path = {path:?} }}\n")
    };
    format!("[patch.crates-io]\n{}", names.iter().map(patch).collect::<String>())
}

#[test]
#[ignore = "compiles for minutes"]
fn a_new_no_std_project_builds_against_the_packages() {
    let folder = TempDir::new().unwrap();
    let patches = package_flight_crates(folder.path());
    let manifest = folder.path().join("Cargo.toml");
    fs::write(&manifest, [include_str!("project/manifest.toml"), &patches].concat()).unwrap();
    fs::write(folder.path().join("lib.rs"), include_str!("project/lib.rs")).unwrap();
    fs::copy(workspace().join("Cargo.lock"), folder.path().join("Cargo.lock")).unwrap();

    let cross = Cross::open(target()).unwrap();
    let object = cross.object(System::BareMetal, &manifest, "rover", &[], "rover").unwrap();
    let audit = Audit::of(&fs::read(object.file).unwrap()).unwrap();
    assert_eq!(audit.breaches, []);
    assert!(audit.exports.contains(&"dropstone_rover_arena_bytes".into()), "{:?}", audit.exports);
}
