"""Which column is the text and which the date, in CSV and JSON as they are found."""

import json
from pathlib import Path

import pytest
from ingest.writers import save
from reading import read

from driftgraph.errors import InputError
from driftgraph.ingest.options import Reading
from driftgraph.ingest.peek import peek
from driftgraph.ingest.usages import read_usages

ONE, TWO = "The lamp burned all night long.", "A ship came into the harbour."


def table(tmp_path, content, name="a.csv", **options):
    return read(save(tmp_path, {name: content}) / name, **options)


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


DATED = {
    "a database's stamp": ("created_at,year,text\n2021-05-06,1850,a\n2021-05-06,,b\n", ["1850"]),
    "a stamp that agrees": ("created_at,year,text\n1850-05-06,1850,a\n1860-01-02,,b\n", ["1850-05-06", "1860-01-02"]),
    "no date in the first": (
        "date,year,text\nNA,1850,a\nn.d.,1860,b\n-99,1865,c\n1870-01-02,1870,d\n",
        ["1850", "1860", "1865", "1870-01-02"],
    ),
    "three columns": ("year,month,day,text\n1850,3,4,a\n1851,May,,b\n1852,,,c\n", ["1850-03-04", "1851-05", "1852"]),
    "a time of day": ("time,year,text\n1030,1850,a\n1145,,b\n", ["1850"]),
    "a longer name": ("Speech Date,text\n1850-01-02,a\n", ["1850-01-02"]),
}


@pytest.mark.parametrize("kind", DATED)
def test_the_date_comes_from_the_column_that_the_others_bear_out(tmp_path, kind):
    assert table(tmp_path, DATED[kind][0]).dates == DATED[kind][1]


QUESTIONS = {
    "a.csv": ("date,year,text\n2021-05-06,1850,a\n2021-05-07,1860,b\n", "disagree.*--date-column"),
    "export_2023.csv": ("hearing_date,text\n1850-01-02,a\n", "--date-column hearing_date"),
    "b.csv": (f"year,body,said\n1850,Lower house,{ONE}\n1860,Senate,{TWO}\n", "'said'.*--text-column"),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_columns_that_leave_doubt_are_asked_about(tmp_path, name):
    with pytest.raises(InputError, match=QUESTIONS[name][1]):
        table(tmp_path, QUESTIONS[name][0], name)


LAYOUTS = {
    "commas in prose": "who\ttext\nA\tFaith, speech, press, and law.\nB\tOne, two, three, four.\n",
    "semicolons in prose": 'who,text\nA,"Faith; speech; press; and law."\nB,One; two; three; four.\n',
    "a value like a title": "who,kind,speech_text\nA,speech,Faith and speech.\nB,comment,One and two.\n",
    "Excel's first line": "sep=|\nwho|text|\nA|Faith, speech|\nB|One, two|\n",
    "bars without quotes": 'who|speech\nA|"Faith" and|or speech\nB|One two\n',
    "R's row names": '"who" ,"text"\n"1","A","Faith"\n"2","B","One"\n'.replace(" ", ""),
    "joined files": "who,text\nA,Faith\nwho,text\nB,One\n",
    "notes above": "Source:,An archive\n\nwho,text\nA,Faith\nB,One\n",
}


@pytest.mark.parametrize("kind", LAYOUTS)
def test_the_header_and_the_separator_are_not_taken_from_the_prose(tmp_path, kind):
    found = table(tmp_path, LAYOUTS[kind], "1990.csv")
    assert [(text.strip('"')[:3], fields["who"]) for text, fields in zip(found.texts, found.fields, strict=True)] == [
        ("Fai", "A"),
        ("One", "B"),
    ]


def test_rs_own_files_keep_their_dates_and_quotation_marks(tmp_path):
    found = read(Path(__file__).with_name("written-by-r.RData"))  # a tibble with a POSIXct column, and a vector
    assert (found.dates, found.texts) == (["1850-03-04", "2000-02-13"], ["Café “one”, said he.", 'Two\nlines "q".'])
    written = '"year"\t"text"\n"1"\t1850\t"A \\"word\\""\n"2"\t1860\t"B"\n'
    assert table(tmp_path, written, "a.tsv").texts == ['A "word"', "B"]


def test_values_of_a_field_do_not_differ_by_what_cannot_be_seen(tmp_path):
    found = table(tmp_path, "year,who,text\n1850,Ann\xa0Lee\0,a\n1860,\x1b[32mAnn Lee\x1b[0m,b\n")
    assert found.fields == [{"who": "Ann Lee"}] * 2


def test_a_table_of_labels_beside_the_texts_is_no_text(tmp_path):
    found = read(save(tmp_path, {"index.csv": "document,year\na.txt,1850\nb.txt,1860\n", "1900.txt": ONE}))
    assert (found.texts, found.counted("Files that are not texts")) == ([ONE], 1)


def test_stray_quotation_marks_in_tsv_swallow_no_rows(tmp_path):
    found = table(tmp_path, 'year\ttext\n1850\t"Go\n1860\tStay"\n1870\tWait\n', "a.tsv")
    assert found.texts == ['"Go', 'Stay"', "Wait"]
    assert table(tmp_path, 'year\ttext\n1850\t"Go\nnow, ""friend"""\n', "b.tsv").texts == ['Go\nnow, "friend"']


POSTS = {
    "an account's date": {"user": {"created_at": "2009", "date": "2009"}, "timestamp": "1850", "text": ONE},
    "an embedded text": {"selftext": ONE, "year": 1850, "media": {"content": TWO * 9}, "extra": {"text": TWO}},
    "counts of words": {"fullText": [ONE], "year": 1850, "unigramCount": {"date": 2, "text": 1}},
    "a cut tweet": {"text": "The la…", "created_at": "1850", "extended_tweet": {"full_text": ONE}},
    "a wrapper": {"_source": {"body": ONE, "meta": {"year": 1850}}, "_id": 1},
    "WordPress": {"date": "1850", "content": {"rendered": f"<p>{ONE}</p>"}, "title": {"rendered": "A"}},
    "MongoDB": {"date": {"$date": "1850"}, "text": ONE},
    "a page of results": {
        "status": "ok",
        "response": {"pages": 9, "results": [{"year": 1850, "fields": {"bodyText": ONE}}]},
    },
    "a listing": {"kind": "Listing", "data": {"children": [{"kind": "t1", "data": {"body": ONE, "created": "1850"}}]}},
    "a sitting": {"date": "1850", "timestamp": "2020", "speeches": [{"who": "A", "text": ONE}]},
    "a post with comments": {"year": 1850, "text": ONE, "comments": [{"year": 1900, "text": TWO}]},
}


@pytest.mark.parametrize("kind", POSTS)
@pytest.mark.parametrize("layout", [lambda post: lines(post, post), lambda post: json.dumps([post, post], indent=1)])
def test_a_nested_field_never_outranks_the_posts_own(tmp_path, kind, layout):
    found = table(tmp_path, layout(POSTS[kind]), "a.json")
    assert (found.dates, found.texts) == (["1850"] * 2, [ONE] * 2)


def test_a_post_without_a_date_does_not_take_its_accounts(tmp_path):
    with pytest.raises(InputError, match="No text has a date"):
        table(tmp_path, lines(*[{"text": ONE, "user": {"created_at": "2009"}}] * 2), "a.jsonl")


def test_nested_fields_go_by_their_own_names_and_rows_may_differ(tmp_path):
    rows = [{"year": 1850, "text": ONE, "meta": {"genre": "news"}}] * 300 + [{"date": "1860", "body": TWO}]
    found = table(tmp_path, lines(*rows), "a.jsonl", all_dates=True)
    assert (found.fields[0], found.dates[-1], found.texts[-1]) == ({"genre": "news"}, "1860", TWO)


def test_objects_keyed_by_ids_do_not_make_fields_without_end(tmp_path):
    rows = [{"year": 1850, "text": ONE, "pictures": {f"id{at}": {"width": 1}}} for at in range(6000)]
    found = table(tmp_path, lines(*rows), "a.jsonl")
    assert (len(found.texts), len(set().union(*found.fields))) == (6000, 298)


def test_twitters_archive_is_json_after_its_first_words(tmp_path):
    archive = "window.YTD.tweets.part0 = " + json.dumps([{"tweet": {"full_text": ONE, "created_at": "2018"}}], indent=1)
    assert table(tmp_path, archive, "tweets.js").texts == [ONE]


def test_odd_lines_of_json_are_read_past_and_counted(tmp_path):
    good = lines({"year": 1850, "text": ONE})
    odd = '{"year": 1851, "text": "Half \\ud83d", "score": NaN}\nnull\n{"year": 1852, "te\n'
    found = table(tmp_path, f"{good}\n{odd}{good}", "a.jsonl")
    assert found.texts == [ONE, ONE, "Half \ufffd"]
    assert [found.counted(what) for what in ("Places where JSON", "Lines that are not", "Items of JSON")] == [1, 1, 1]


def test_the_first_rows_can_be_seen_without_a_text_column(tmp_path):
    save(tmp_path, {"a.csv": "when,said\n1850,Words\n1860,\n"})
    assert peek([tmp_path], Reading()).to_dict("list") == {"when": ["1850", "1860"], "said": ["Words", ""]}


@pytest.mark.parametrize("context", ['"Iron bars"', '"""Iron bars"""'])
def test_quotation_marks_do_not_shift_a_targets_offsets(tmp_path, context):
    save(tmp_path, {"data/bar/uses.csv": f"lemma\tdate\tcontext\tindexes_target_token\nbar\t1850\t{context}\t6:10\n"})
    assert read_usages([tmp_path])[["left", "target", "right"]].to_numpy().tolist() == [['"Iron ', "bars", '"']]
