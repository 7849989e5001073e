use predicates::str::contains;

use crate::project::Project;
use crate::{around_the_adapter, json_output};

const TINY: [&str; 8] =
    ["bench", "--alone", "--rounds=1", "--pause=0", "--deltas=30", "--threads=2", "--turns=2", "--files=3"];

#[test]
fn every_measure_has_a_row_for_each_transport_and_each_size() {
    let rows = json_output(Project::new(&[]).conform(&TINY).args(["--scale=2", "--json"]).assert().success());
    let sized = ["stream_cpu", "stream_rss", "list", "read", "search", "history_rss"];
    let measures = [&["start_up", "idle_rss", "round_trip"][..], &sized, &["fuzzy_search"], &sized].concat();
    let rows = rows.as_array().unwrap();
    assert_eq!(rows.len(), 3 * measures.len());
    for (rows, transport) in rows.chunks(measures.len()).zip(["stdio", "unix", "ws"]) {
        assert_eq!(rows.iter().map(|row| row["measure"].as_str().unwrap()).collect::<Vec<_>>(), measures);
        assert!(rows.iter().all(|row| row["transport"] == transport && row["server"].as_f64().unwrap() > 0.0));
        let (plain, scaled) = rows.split_at(measures.len() - sized.len());
        assert!(plain.iter().all(|row| row["met"].is_null()));
        assert!(scaled.iter().all(|row| row["goal"] == 2.0 && row["met"].is_boolean()));
        assert_eq!(scaled[0]["title"], "CPU for a turn of 60 deltas");
    }
}

#[test]
fn a_server_that_drops_output_gets_no_figures() {
    let cases = [
        (r#"/"delta":" word25"/d"#, "the streamed text (194 bytes) is not what the model said (201 bytes)"),
        (r"/item.completed/s/ word25//", "the completed text (194 bytes)"),
        (r"/nextCursor/s/Question 0//", "thread/list gave 1 of 2 threads"),
        (r"/result/s/Question 1//", "thread/read gave 1 of 2 turns"),
        (r#"/snippet/s/"thread":{"id":"/&0/"#, "thread/search missed its thread"),
        (r"/match_type/s/_2.rs//g", "fuzzyFileSearch did not find"),
    ];
    for (edit, expected) in cases {
        let (project, server) = (Project::new(&[]), around_the_adapter(&format!(r#""$0" "$@" | sed -u '{edit}'"#)));
        let run = project.conform(&TINY).args(["--transport=stdio", "--command", &server]).assert();
        run.code(1).stdout("").stderr(contains(format!("the server: the output is not whole: {expected}")));
    }
}
