use crate::{Document, Source, TextEdit, read};

fn parse_document(text: &str) -> Document {
    read(&Source::from_text(text)).remove(0).unwrap()
}

#[track_caller]
fn assert_rewrite(before: &str, after: &str) {
    let edits = parse_document(before).compute_text_edits(parse_document(after).value());
    assert_eq!(TextEdit::apply_all(edits, before).as_deref(), Some(after));
}

#[test]
fn text_edits_produce_new_value_and_preserve_other_bytes() {
    for (before, after) in [
        ("a: >- # c\n  x.old &&\n  y.old\n", "a: >- # c\n  x.new &&\n  y.new\n"),
        ("a: 'it''s old'", "a: 'it''s new'"),
        ("a:   on # c\n", "a:   \"on\" # c\n"),
        ("a: [on,  2]\n", "a: [\"on\",  2]\n"),
        ("a: # c\nb: 1\n", "a: {} # c\nb: 1\n"),
        ("a:\n  old:  [1]\n", "a:\n  new:  [1]\n"),
        ("a:\r\n  b: 1\r\n  c: # d\r\n    e: 'f # g'\r\nh: 1", "a:\r\n  b: 1\r\n  # d\r\n  i:\r\n  - j: k\r\nh: 1"),
        ("a:\n  b: null\nc: 1\n", "a: {}\nc: 1\n"),
        ("a: {b: 1,  c: null, d: 2}", "a: {b: 1,  d: 2}"),
        ("{\"a\": {\"b\": 1,\n \"c\": null}}", "{\"a\": {\"b\": 1}}"),
        ("a: {b:  1}", "a: {b:  1, \"c\": true}"),
        ("a:\n- b\n-  c\n", "a:\n-  c\n- d: |\n    e\n\n    f\n- g\n"),
        ("a: &x {b: on}\nc: *x\n", "a: &x {b: \"on\"}\nc: *x\n"),
    ] {
        assert_rewrite(before, after);
    }
}

#[test]
fn moved_member_keeps_its_text_and_comments() {
    let before = "\
spec:
  version: v1  # served
  # about the schema
  validation:
    root:
      # about b
      b: 'x # y'  # after b

      a: >-
        folded
        # text
      # c: disabled
  names: {kind: A}
";
    let after = "\
spec:
  names: {kind: A}
  versions:
  - name: v1  # served
    served: true
    # about the schema
    schema:
      root:
        # about b
        b: 'x # y'  # after b

        a: >-
          folded
          # text
        type: object
        # c: disabled
";
    assert_rewrite(before, after);
    assert_rewrite(&before.replace('\n', "\r\n"), &after.replace('\n', "\r\n"));
}

#[test]
fn edits_several_members_of_one_collection() {
    for (before, after) in [
        (
            "x: 1\nall:\n- rules:\n  - {r: 1} # a\n- rules:\n  # b\n  - r: '2'\nz: 1\n",
            "x: 1\nz: 1\nrules:\n- {r: 1} # a\n# b\n- r: '2'\n",
        ),
        ("a:\n  b:\n    c: 1\n", "a:\n  b:\n    c: 1\n    d: 2\n  e: 3\n"),
        ("a: {b: 1, c: 2,  d: 3, e: 4, f: 5}", "a: {d: 3, \"g\": 6}"),
        ("a: {any: [{t:  'x'}, {t: z}]}", "a: {\"k\": true, \"t\": 'x'}"),
        ("a: [1,  2, 3]", "a: [1,  2]"),
        ("{\n  \"a\": 1,\n  \"b\": {\"c\":  2}\n}", "{\n  \"a\": 1,\n  \"d\": [{\"b\": {\"c\":  2}}]\n}"),
        ("a: 1\nb:\n  # c: 2\nd: 3\n", "a: 1\n  # c: 2\nd: 3\n"),
    ] {
        assert_rewrite(before, after);
    }
}

#[test]
fn removing_an_alias_does_not_panic() {
    let edits = parse_document("a: &x [1]\nb: *x\n").compute_text_edits(parse_document("a: [1]").value());
    assert!(!edits.is_empty());
}

#[test]
fn lists_comments_outside_scalars() {
    let document = parse_document("a: b#c # 1 # x\n'#': \"d # e\"\nf: | # 2\n  # g\nh: [i, # 3\n  j]\n# 4\n");
    assert_eq!(document.list_comments(), ["# 1 # x", "# 2", "# 3", "# 4"]);
}
