//! Tables as people save them.

use crate::*;
use dropstone_base::{Point, Window};
use flight_sim_formats::find;
use flight_sim_formats::tables::*;

fn table<T>(
    read: fn(PathBuf) -> Result<T, TableError>,
    text: impl AsRef<[u8]>,
) -> Result<T, String> {
    read(Folder::new().write("table.csv", text)).map_err(|error| error.to_string())
}

fn features(text: impl AsRef<[u8]>) -> Result<Features, String> {
    table(Features::read, text)
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(outcome: Result<T, String>, cause: &str) {
    let message = outcome.unwrap_err();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn every_way_of_saving_gives_the_same_features() {
    let plain = "id,a,b\nx,1.5,-2e-6\ny,3,1e9\n";
    let utf16 = format!("\u{feff}{plain}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        plain,
        "\u{feff}ID,A,B\r\nx,1.5,-2e-6\r\n\r\n,,\r\ny,3,1e9",
        "id;a;b\rx;1,5;-2e-6\ry;3;1e9",
        "x;1,5;-0,000002\ny;3,0;1,0e9",
        "x\t1,5\t-2e-6\t\ny\t3\t1e9\t",
        "Rocks, sol 12\n\nid, a, b\nx, 1.5, \u{2212}2e-6\ny, 3, 1e9",
        ",Rocks,,\n,id,a,b\n,x,\"1,5\",-2e-6\n,y,3,1e9",
        "a,b,Name,Remarks\n1.5,-2e-6,x,odd\n3,1e9,y,",
        ",0,1\nx,1.5,-2e-6\ny,3,1e9",
    ];
    for text in texts.map(Vec::from).into_iter().chain([utf16]) {
        let table = features(text).unwrap();
        assert_eq!((table.names, table.dims), (vec!["x".into(), "y".into()], 2));
        assert_eq!(table.values, [1.5, -2e-6, 3.0, 1e9]);
    }
}

#[test]
fn a_cell_that_is_no_finite_number_is_named_by_row_and_column() {
    for cell in ["", "NaN", "-inf", "1e999", "n/a", "\"1,234\""] {
        let text = format!("id,a,b\r\n\r\nx,1,2\r\n\r\ny,3,{cell}\r\n");
        assert_refused(features(text), "line 5, row \"y\", column \"b\": expected a finite number");
    }
    assert_refused(features("x,1,\ny,3,4"), "line 1, row \"x\", column 3");
    assert_refused(features("id,a,b\nx,n/a,n/a\ny,3,4"), "line 2, row \"x\", column \"a\"");
}

#[test]
fn what_could_be_misread_is_refused() {
    assert_refused(features("id;a\nx;1,5\ny;1.500"), "with a decimal comma");
    assert_refused(features("id,a\nx,1\ny,1,5"), "line 3 has 3 cells; the table has 2 columns");
    assert_refused(features("id,a\nx,1\nTotal,1"), "line 3 looks like a sum");
    assert_refused(features("x 1 2\ny 3 4"), "no row has two cells");
    assert_refused(features(""), "no row has two cells");
    assert_refused(features("PK\x03\x04\0\0"), "save a table as CSV");
    assert_refused(
        table(read_novel, "sol,id,note\n1,2,\"odd\n1,3,x\n"),
        "line 2: a quotation mark",
    );
}

#[test]
fn a_header_alone_is_an_empty_prior() {
    let table = features("id,a,b\n").unwrap();
    assert_eq!((table.rows().len(), table.dims), (0, 2));
}

#[test]
fn columns_follow_the_prior_by_name_or_else_by_position() {
    let prior = features("id,area,mean_grey\np,0,0").unwrap();
    let aligned = |text| features(text).unwrap().aligned_to(&prior).map_err(|e| e.to_string());
    assert_eq!(aligned("id,Mean Grey,AREA\nx,1,2").unwrap().values, [2.0, 1.0]);
    assert_eq!(aligned("x,1,2").unwrap().values, [1.0, 2.0]);
    assert_refused(aligned("id,area,other\nx,1,2"), "no column named mean_grey");
    assert_refused(aligned("id,area,area\nx,1,2"), "two columns named area");
    assert_refused(aligned("x,1,2,3"), "3 feature columns; the prior has 2");
}

#[test]
fn boxes_and_polygons_are_read_with_or_without_a_header() {
    let shape = |text: &str| table(read_targets, text).unwrap().remove(0).shape;
    let window = Shape::Box(Window { x: 3, y: 4, width_px: 5, height_px: 6 });
    assert_eq!(shape("1,2,3,4,5,6"), window);
    assert_eq!(shape("Title\nHeight;Width;Y;X;Target ID;Sol;Polygon\n6;5;4;3,0;2;1;"), window);
    assert_eq!(window.outline()[2], Point { x: 7, y: 9 });
    let triangle = Shape::Polygon([(1, 2), (9, 2), (5, 8)].map(|(x, y)| Point { x, y }).into());
    for cell in ["1 2 9 2 5 8", "1 2;9 2;5 8;1 2", "\"[[1, 2], [9, 2], [4.9, 8]]\""] {
        assert_eq!(shape(&format!("sol,id,polygon\n1,2,{cell}")), triangle, "{cell}");
    }
    assert_eq!(shape("1,2,1 2 9 2 5 8"), triangle);
}

#[test]
fn a_bad_target_is_refused_with_its_cause() {
    for (text, cause) in [
        ("1,2,3,4,0,6", "column \"width\": expected a whole number from 1 to 4093"),
        ("1,2,-3,4,5,6", "column \"x\""),
        ("1.000,2,3,4,5,6", "column \"sol\""),
        ("1,2,3,4,5,6\n1,2,7,7,7,7", "line 2: target 2 of sol 1 is listed twice"),
        ("sol,id,polygon\n1,2,1 2 3 4 5", "pairs"),
        ("sol,id,polygon\n1,2,1 2 3 4 5 70000", "pairs"),
        ("sol,id,x,y,width\n1,2,3,4,5", "no column named height"),
        ("id,x,y,width,height\n2,3,4,5,6", "no column named sol"),
    ] {
        assert_refused(table(read_targets, text), cause);
    }
}

#[test]
fn a_sol_of_several_frames_needs_the_file_column() {
    let folder = Folder::new();
    for name in ["sol1/a.img", "sol1/ba.img"] {
        folder.write(name, attached("", &bytes_image(1, 1), &[1]));
    }
    let frames = find([folder.0.path()]).frames;
    let counts = |file: &str| {
        let text = format!("sol,id,polygon,file\n1,2,1 2 9 2 5 8,{file}\n7,2,1 2 9 2 5 8,");
        let targets = table(read_targets, text).unwrap();
        let per_frame = targets_per_frame(&targets, &frames).map_err(|error| error.to_string())?;
        Ok(per_frame.iter().map(Vec::len).collect::<Vec<_>>())
    };
    assert_eq!(counts("A.LBL"), Ok(vec![1, 0]));
    assert_eq!(counts("data\\sol1\\ba.img"), Ok(vec![0, 1]));
    assert_refused(counts(""), "name its frame in a `file` column");
}

#[test]
fn labels_name_only_what_is_novel() {
    let ids = |text| table(read_novel, text).unwrap().iter().map(|t| t.id).collect::<Vec<_>>();
    assert_eq!(ids("Sol,Target ID,Novel features,,\n1,,none,,\n2,0,\"a, b\",,\n2,0,again,,"), [0]);
    assert_eq!(ids("sol,id,novel\n1,4,0\n1,5,TRUE"), [5]);
    let flags = [("a.png".to_owned(), true), ("b.png".to_owned(), false)].into();
    assert_eq!(table(read_flags, "class,name,novel\nvein,a.png,1\nsand,b.png,0"), Ok(flags));
    let kinds = table(read_kinds, "Class,name,novel\nvein,a.png,1\n,b.png,0");
    assert_eq!(kinds, Ok([("a.png".to_owned(), "vein".to_owned())].into()));
    assert_refused(table(read_flags, "a,1\na,0"), "line 2: \"a\", with another label");
    assert_refused(table(read_flags, "id,novel\n1,2"), "line 2, column \"novel\"");
}
