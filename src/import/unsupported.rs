//! Names valid files of the kinds that aren't read, and says what to do.

const CONVERT: &str = "write its times in benchbook's own format (docs/results-format.md), \
    or measure the programs with `benchbook time`";
const CRITERION: &str = "name the folder `target/criterion` instead, which has the samples";
const HYPERFINE: &str = "run hyperfine with `--export-json FILE`";
const GBENCH: &str = "run the benchmarks with `--benchmark_out=FILE --benchmark_out_format=json`";

/// What the text is, and the way out. For text that no reader took.
pub(super) fn identify(text: &str) -> Option<String> {
    let has = |part| text.contains(part);
    let has_line = |fits: &dyn Fn(&str) -> bool| text.lines().any(|line| fits(line.trim()));
    let heading = |words: &[&str]| {
        has_line(&|line| line.starts_with(words[0]) && words.iter().all(|word| line.contains(word)))
    };
    let (kind, way_out) = if has_line(&|line| line.contains("time:   [")) {
        ("criterion's console text", CRITERION)
    } else if has("\"criterion_benchmark_v1\"") || heading(&["group  "]) && has("±") {
        ("critcmp's output", CRITERION)
    } else if has("\"point_estimate\"") && has("\"standard_error\"") && !has("\"reason\"")
        || has("\"sampling_mode\"")
    {
        ("one of criterion's own files", CRITERION)
    } else if has("\"machine_info\"") || heading(&["Name (time in ", "Median"]) {
        ("pytest-benchmark's output", CONVERT)
    } else if has("\"primaryMetric\"") || heading(&["Benchmark ", " Mode ", " Score "]) {
        ("JMH's output", CONVERT)
    } else if heading(&["Benchmark", " ns/op"]) || has("goos: ") {
        ("Go's benchmark output", CONVERT)
    } else if heading(&["Benchmark ", " Time ", " Iterations"]) {
        ("Google Benchmark's console text", GBENCH)
    } else if heading(&["name,iterations,real_time"]) {
        ("Google Benchmark's CSV", GBENCH)
    } else if heading(&["command,mean"]) {
        ("hyperfine's CSV", HYPERFINE)
    } else if (heading(&["Time (", "):"]) || heading(&["| Command | Mean"])) && !has("\"results\"")
    {
        ("hyperfine's report for people", HYPERFINE)
    } else if heading(&["Instructions:"]) {
        (
            "a count of instructions, not a time",
            "`cargo bench -- --counts` adds counts to a study",
        )
    } else if heading(&["id,suite,name,"])
        || text.trim_start().starts_with('[') && has("\"median_ns\"")
    {
        (
            "what `benchbook show` prints",
            "name the results that it was made from",
        )
    } else {
        return None;
    };
    Some(not_read(kind, way_out))
}

/// The message for text in which no reader found anything of its own.
pub(super) fn unknown(text: &str) -> String {
    if is_csv(text) {
        not_read("a CSV table", CONVERT)
    } else {
        super::fault::with_formats("its format is unknown")
    }
}

fn not_read(kind: &str, way_out: &str) -> String {
    format!("it is {kind}, which benchbook doesn't read; {way_out}")
}

fn is_csv(text: &str) -> bool {
    let is_table = |delimiter| {
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(delimiter)
            .from_reader(text.as_bytes());
        let widths: Result<Vec<_>, _> = reader
            .records()
            .take(100)
            .map(|row| row.map(|row| row.len()))
            .collect();
        widths.is_ok_and(|widths| widths.first().is_some_and(|&width| width > 1))
    };
    !text.trim_start().starts_with(['{', '[']) && [b',', b';', b'\t'].into_iter().any(is_table)
}
