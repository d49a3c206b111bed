use super::parse;

#[test]
fn every_way_of_saving_a_list_reads_alike() {
    for text in [
        "0,3,6",
        "0, 3, 6,\n",
        "0;3;6;",
        " 0 3\t6 ",
        "0\r\n3\r\n\r\n6\r\n",
        "0\r3\r6",
        "0,\n3,\n06",
        "0\u{A0}3\u{A0}6",
        "\u{FEFF}[0, 3, 6]\n",
        "[\n  0,\n  3,\n  6,\n]",
        "(0 3 6)",
        "{0;3;6}",
    ] {
        assert_eq!(parse(text), Ok(vec![0, 3, 6]), "{text:?}");
    }
    assert_eq!(parse("4294967295"), Ok(vec![u32::MAX]));
}

#[test]
fn a_refusal_names_the_line_the_value_and_the_cause() {
    for (text, expected) in [
        ("", "there are no starting numbers"),
        (" [ ]\n", "there are no starting numbers"),
        (",", "there are no starting numbers"),
        (",1", "line 1: value 1 is empty"),
        ("1,,2", "line 1: value 2 is empty"),
        ("1,2,,", "line 1: value 3 is empty"),
        ("1,\n2;\n,3", "line 3: value 3 is empty"),
        ("1\r\n-2", "line 2: value 2, `-2`, is negative"),
        ("1\r2\r3.0", "line 3: value 3, `3.0`, is not a whole number"),
        ("\n\nstart,1", "line 3: value 1, `start`, is not a whole"),
        ("1 0x10", "line 1: value 2, `0x10`, is not a whole"),
        ("1e3", "line 1: value 1, `1e3`, is not a whole"),
        ("３", "line 1: value 1, `３`, is not a whole"),
        ("4294967296", "line 1: value 1, `4294967296`, is too large"),
        ("[1,2", "line 1: value 1, `[1`, has a stray bracket"),
        ("[1,2)", "line 1: value 1, `[1`, has a stray bracket"),
        ("[1],[2]", "line 1: value 1, `1]`, has a stray bracket"),
        ("1 \u{1b}[2J", "line 1: value 2, `\\u{1b}[2J`"),
    ] {
        let refusal = parse(text).unwrap_err();
        assert!(refusal.starts_with(expected), "{text:?}: {refusal}");
    }
}

#[test]
fn a_long_value_is_quoted_in_part() {
    assert!(parse(&"9".repeat(10_000)).unwrap_err().len() < 200);
}
