"""Reading CSV, TSV and XLSX tables."""

import csv
import io
import tracemalloc
from zipfile import ZipFile

import pytest
from openpyxl import Workbook

from corpora.formats import columns, files, grids, read_corpus, table
from corpora.formats.columns import Columns
from corpora.formats.csv_tables import write_sentences
from corpora.formats.report import Report
from subjsite.errors import Refusal
from subjsite.spreadsheets import as_csv

ROWS = [
    ["text", "label", "source"],
    ["Sadly, the café charges £5; it’s robbery.", "SUBJ", "blog"],
    ['"No," he said.', "obj", "wire"],
    ["It rained.\nThen it stopped.", "", "wire"],
]


def delimited(rows, separator=",", end="\n"):
    written = io.StringIO()
    csv.writer(written, delimiter=separator, lineterminator=end).writerows(rows)
    return written.getvalue()


def workbook(*sheets):
    book = Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.fixture
def read(tmp_path):
    def records(content, name="t.csv", format="", **chosen):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        found = list(read_corpus(tmp_path / name, report := Report(), format=format, columns=Columns(**chosen)))
        return found, " ".join(report.warnings())

    return records


def labels(records):
    return [{draft.layer: draft.attributes for draft in record.annotations} for record in records]


def test_a_labelled_row_is_one_gold_sentence_and_an_unlabelled_row_is_left_to_the_parser(read):
    (first, second, third), _ = read(delimited(ROWS))
    assert (first.name, first.text, first.metadata) == ("t-1", ROWS[1][0], {"source": "blog"})
    assert first.sentences == [(0, 41)]
    assert [draft.as_span() for draft in first.annotations] == [
        {"type": "sentence", "start": 0, "end": 41, "attributes": {"subjectivity": "subjective"}}
    ]
    assert labels([second]) == [{"gold": {"subjectivity": "objective"}}]
    assert not first.layers["gold"].completed
    assert (third.sentences, third.annotations, third.layers) == (None, [], {})


SAVED_OTHERWISE = {
    "semicolons.csv": delimited(ROWS, ";"),
    "tabs.csv": delimited(ROWS, "\t"),
    "named-separator.csv": "sep=|\n" + delimited(ROWS, "|"),
    "windows.csv": delimited(ROWS, end="\r\n").encode("cp1252"),
    "byte-order-mark.csv": delimited(ROWS).encode("utf-8-sig"),
    "unicode-text.tsv": delimited(ROWS, "\t", "\r\n").encode("utf-16"),
    "capitals.csv": delimited([[" TEXT", "Label ", "source"], *ROWS[1:]]),
    "empty-rows.csv": delimited([[], ROWS[0], ["", "", ""], *ROWS[1:], []]),
    "title.csv": "Our study, round 2\n\n" + delimited(ROWS, ";"),
    "two-headers.csv": delimited([["Item", "Coding", "Origin"], *ROWS]),
    "joined.csv": delimited([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "classic-mac.csv": delimited(ROWS).replace("\n", "\r"),
    "excels-unicode.txt": delimited(ROWS, "\t", "\r\n").encode("utf-16"),
    "excels-tabs.txt": ("Our study\t\t\r\n" + delimited(ROWS, "\t", "\r\n")).encode("cp1252"),
    "big-endian.csv": ("\ufeff" + delimited(ROWS, ";")).encode("utf-16-be"),
    "saved-with-its-separator.csv": "\ufeffsep=;;;\r\n" + delimited(ROWS, ";", "\r\n"),
    "total.csv": delimited([*ROWS, [], ["Total", 2, 3], ["Mean:", "0,5", "50 %"]]),
    "total.xlsx": workbook([*ROWS, ["TOTAL", 2]]),
    "workbook.xlsx": workbook(ROWS),
    "title-and-notes.xlsx": workbook([["About this file"]], [["Our study"], [], *ROWS]),
    "misnamed-workbook.csv": workbook(ROWS),
}


@pytest.mark.parametrize("name", SAVED_OTHERWISE)
def test_a_table_saved_another_way_gives_the_same_documents(read, name):
    assert read(SAVED_OTHERWISE[name], "t." + name.split(".")[1])[0] == read(delimited(ROWS))[0]


@pytest.mark.parametrize("texts", [['"No," he said.', "Fine."], ['"It is over.', "Fine.", 'We lost."']])
def test_quotation_marks_in_a_tsv_that_quotes_nothing_are_text(read, texts):
    records, _ = read("sentence\tlabel\n" + "".join(f"{text}\tS\n" for text in texts), "t.tsv")
    assert [record.text for record in records] == texts


def test_prose_with_tabs_stays_a_plain_text(read):
    prose = "\tText\n1.\tThe text\nText\tis what they call it here.\n"
    assert [record.text for record in read(prose, "t.txt")[0]] == [prose]


def test_commas_do_not_split_a_single_column_of_prose(read):
    records, _ = read("sentence\nWell, no.\nYes, it did.\n")
    assert [record.text for record in records] == ["Well, no.", "Yes, it did."]


def test_other_labels_become_an_attribute_in_their_commonest_spelling(read):
    records, warnings = read("text,Tone\na,warm\nb,Warm\nc,warm\nd,NA\n", text="text", label="tone")
    assert labels(records) == [{"gold": {"Tone": "warm"}}] * 3 + [{}]
    assert "“Warm” as “warm”" in warnings
    assert "“NA” was read as no label" in warnings


def test_subjectivity_never_gains_a_third_value(read):
    records, warnings = read("text,subjectivity\na,S\nb,O\nc,unsure\n")
    assert labels(records)[2] == {"gold": {"subjectivity-label": "unsure"}}
    assert "“unsure”" in warnings


def test_a_few_numbers_are_a_scale_and_many_are_measurements(read):
    scale, _ = read("text,label\na,2.0\nb,2\n")
    assert labels(scale) == [{"gold": {"label": "2"}}] * 2
    measured, _ = read(delimited([["text", "label"], *(["a", n / 100] for n in range(60))]))
    assert labels(measured)[59] == {"gold": {"label": 0.59}}


def test_ratings_may_have_decimal_commas_unless_those_could_mark_thousands(read):
    assert read("text;label\na;2,5\nb;3,0\nc;1,250\n")[0] == read("text,label\na,2.5\nb,3\nc,1.25\n")[0]
    records, warnings = read("text;label\na;1,250\nb;3\n")
    assert labels(records)[0] == {"gold": {"label": "1,250"}}
    assert "“1,250” could mark thousands" in warnings


def test_a_mean_with_a_decimal_comma_does_not_give_away_labels(read):
    (record,), _ = read("text;label;annotator;m\na;1;ann;1,5\na;2;bo;1,5\n")
    assert record.metadata == {}


def test_total_is_a_text_if_it_has_a_label_or_rows_follow(read):
    records, _ = read("text,label\nTotal,\nFine.,S\nMean,S\n")
    assert [record.text for record in records] == ["Total", "Fine.", "Mean"]


def test_cells_that_were_guarded_against_spreadsheets_are_read_as_they_were(read):
    texts = ["- No, he said.", "=1+1", "'=quoted'", "'Tis true.", "@home"]
    records, warnings = read(as_csv([["text", "label"], *([text, "-1"] for text in texts)]))
    assert [record.text for record in records] == texts
    assert labels(records) == [{"gold": {"label": "-1"}}] * 5
    assert "lost the apostrophe" in warnings


def test_an_export_of_sentences_imports_again(read):
    def essence(records):
        return [(record.text, record.split) for record in records], labels(records)

    first, _ = read('text,label,annotator,split\n"- No,\n😀.",S,ann,dev\n"- No,\n😀.",O,bo,dev\nFine.,O,bo,test\n')
    exported = b"".join(write_sentences(first, Report()))
    assert essence(read(exported, annotator="layer")[0]) == essence(first)
    assert "choose “layer” as the annotator column" in read(exported)[1]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("padding", range(4))
def test_the_encoding_is_found_wherever_the_first_accent_lies(read, monkeypatch, encoding, padding):
    monkeypatch.setattr(files, "BLOCK", 16)
    texts = ["a" * (24 + padding), "’é’é’ and é"]
    records, _ = read("\n".join(["text", *texts]).encode(encoding))
    assert [record.text for record in records] == texts


def test_a_table_that_changes_its_encoding_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "BLOCK", 16)
    with pytest.raises(Refusal, match="begins in utf-8, but does not stay so"):
        read("text\nA café, they say.\n".encode() + "A café.\n".encode("cp1252"))


def test_a_tables_rows_are_not_held_in_memory(tmp_path):
    rows = (f"{n // 2} {'word' * 5000},S,{n % 2},{n // 2} {'note' * 1000}\n" for n in range(800))
    (path := tmp_path / "t.csv").write_text("text,label,annotator,source\n" + "".join(rows))
    tracemalloc.start()
    layers = sum(len(record.layers) for record in read_corpus(path, Report()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert layers == 800
    assert peak < path.stat().st_size * 0.75


def test_with_annotators_rows_with_the_same_text_are_one_item(read):
    records, _ = read("text,label,coder\nA café.,S,ann\nB.,O,ann\nA\xa0cafe\u0301. ,O,bo\nB.,,bo\n")
    subjective, objective = {"subjectivity": "subjective"}, {"subjectivity": "objective"}
    assert labels(records) == [{"ann": subjective, "bo": objective}, {"ann": objective}]
    assert {layer.kind for layer in records[0].layers.values()} == {"imported"}


def test_an_annotators_second_label_for_a_text_is_reported(read):
    records, warnings = read("text,label,annotator\na,S,ann\na,O,ann\n")
    assert labels(records) == [{"ann": {"subjectivity": "subjective"}}]
    assert "another label a second time, where only the first was kept: 1 (t.csv, line 3)" in warnings


def test_metadata_does_not_give_away_other_peoples_labels(read):
    records, warnings = read(
        "text,label,annotator,outlet,remark,majority,overall,m\n"
        "a,1,ann,AP,,low,1,1.5\na,2,bo,AP,,low,1,1.5\n"
        "b,5,ann,BBC,sarcasm,high,5,4.5\nb,4,bo,BBC,,high,5,4.5\n"
    )
    assert [record.metadata for record in records] == [{"outlet": "AP"}, {"outlet": "BBC"}]
    assert "differ between the rows of an item: remark." in warnings
    assert "other people's labels: m, majority, overall." in warnings


def test_a_split_column_sets_the_split(read):
    records, _ = read("text,split\na,Test\nb,fold 3\n")
    assert [record.split for record in records] == ["test", ""]


def test_once_the_text_column_is_named_no_other_is_guessed(read):
    records, warnings = read(delimited(ROWS), "t.txt", text="text")
    assert labels(records) == [{}] * 3
    assert "“label” was read as metadata" in warnings


def test_a_zip_of_each_annotators_table_gives_shared_items(read):
    with ZipFile(zipped := io.BytesIO(), "w") as archive:
        archive.writestr("README.txt", "Two coders.")
        archive.writestr("ann.csv", "text,label,annotator\na,S,ann\n")
        archive.writestr("bo.xlsx", workbook([["annotator", "text", "label"], ["bo", "a", "O"]]))
    (record,), _ = read(zipped.getvalue(), "t.zip")
    assert list(record.layers) == ["ann", "bo"]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("body,kind\nIt rained all day.,text\n", {}, "--text-column.*The columns are: “body”, “kind”"),
        ("text,label\na,S\n", {"label": "tone"}, "no column “tone”. The columns are: “text”, “label”"),
        ("text,label\na,S\n", {"text": "text", "label": "text"}, "chosen twice"),
        ("text,label\na,S\n", {"text": "text", "format": "jsonl"}, "Only a table has columns"),
        ("text,label\na,S\nWell, no,O\n", {}, "line 3: The row has 3 cells, but the header has 2"),
        ('text,label\na,S\n"It broke o', {}, "line 3: A cell opens with a quotation mark"),
        ("text,label,annotator\na,S,ann\nb,S,\n", {}, "line 3: The row has a label, but nobody"),
        ("text,label\n", {}, "holds no documents"),
        (workbook(ROWS)[:900], {"name": "t.xlsx"}, "damaged"),
        (b"\xd0\xcf\x11\xe0 and so on", {"name": "t.xls"}, "Save it as .xlsx"),
    ],
    ids=range(10),
)
def test_a_table_that_cannot_be_read_is_refused_with_the_cause(read, content, options, message):
    with pytest.raises(Refusal, match=message):
        read(content, **options)


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (table, "MAX_NAMES"),
        (table, "MAX_ROWS"),
        (table, "MAX_CELLS"),
        (columns, "MAX_COLUMNS"),
        (grids, "MAX_WORKBOOK"),
    ],
)
def test_a_table_over_a_limit_is_refused(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(Refusal, match=r"at most|limit"):
        read(workbook(ROWS), "t.xlsx")


@pytest.mark.parametrize(
    ("name", "documents", "labelled"),
    [
        ("sentences/newssd-train.csv", 731, 731),
        ("sentences/checkthat-train_en.tsv", 830, 830),
        ("sentences/checkthat-dev_en.tsv", 462, 462),
        ("sentences/checkthat-dev_test_en.tsv", 484, 484),
        ("text/wikinews-2019.csv", 171, 0),
    ],
)
def test_published_tables_are_read_without_options(real_data, name, documents, labelled):
    records = list(read_corpus(real_data / name, Report()))
    assert len(records) == documents
    assert sum("subjectivity" in draft.attributes for record in records for draft in record.annotations) == labelled


def test_each_of_babes_rows_is_kept_or_reported(real_data):
    report, chosen = Report(), Columns("text", "label_opinion", "annotator_id")
    records = list(read_corpus(real_data / "agreement/babe-sg2.xlsx", report, columns=chosen))
    skipped = [int(warning.split(": ")[1].split()[0]) for warning in report.warnings() if warning.startswith("Rows")]
    assert sum(len(record.annotations) for record in records) + sum(skipped) == 18_362
    assert not any(key.lower().startswith("label") for record in records for key in record.metadata)
