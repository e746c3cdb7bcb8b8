"""Lexicons as .tff files, tables and word lists."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from corpora.formats.files import File
from corpora.formats.report import Report
from lexicon.clues import POLARITIES, STRENGTHS, TAGS, Clue, Word
from lexicon.formats.files import FORMATS, read_lexicon
from lexicon.listings import Listing, Member
from subjsite.errors import Refusal

TABLE = "word,pos,strength,polarity\nabhor,verb,strong,negative\nnaïve,adj,weak,\n"
CLUES = [Clue((Word("abhor", "verb", True),), "strong", "negative"), Clue((Word("naïve", "adj", True),), "weak")]


def read(content, name="f.csv", **chosen):
    content, report = content if isinstance(content, bytes) else content.encode(), Report()
    return read_lexicon(File(name, len(content), lambda: io.BytesIO(content)), report, **chosen), report.warnings()


def written(listings, suffix):
    return b"".join(FORMATS[suffix].write(listings))


SIGNS = "aé=\"',;:%#+-@|2"
strengths = st.sampled_from(["", *STRENGTHS])
names = st.text(SIGNS + " ", min_size=1, max_size=8).map(str.strip).filter(bool)
words = st.builds(Word, st.text(SIGNS, min_size=1, max_size=5), st.sampled_from(list(TAGS)), st.booleans())
clues = st.builds(
    Clue, st.lists(words, min_size=1, max_size=3).map(tuple), strengths, st.sampled_from(["", *POLARITIES])
)
listings = st.builds(Listing, clues, names, st.dictionaries(names, st.builds(Member, strengths, names), max_size=2))


@given(st.lists(listings, min_size=1, max_size=3, unique_by=lambda listing: listing.clue))
def test_tff_and_csv_lose_nothing(listings):
    for suffix in ("tff", "csv"):
        assert list(read(written(listings, suffix), f"f.{suffix}")[0].values()) == listings


def test_a_tff_line_begins_as_the_mpqa_lexicons_do():
    line = (
        b"type=strongsubj len=1 word1=abhor pos1=verb stemmed1=y priorpolarity=negative sets=psych:weak origin=a%20b\n"
    )
    assert written([Listing.of(CLUES[0], {"psych": "weak"}, "a b")], "tff") == line


def test_no_cell_runs_as_a_formula():
    content = written([Listing.of(Clue((Word("=1+1"),)), {"@set": ""}, "-origin")], "csv").decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(content)))[1] == ["'=1+1", "anypos", "n", "", "", "'@set", "'-origin"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (TABLE, "no suffix"),
        ("My lexicon\n\n" + TABLE.replace(",", ";").upper().replace("\n", "\r\n"), "f.csv"),
        (TABLE.replace(",", "\t").encode("utf-16"), "f.txt"),
        ("Prior polarity,Term,Type,Part of speech\nneg,Abhor,strongsubj,V\nnone,naïve,weaksubj,adjective", "f.csv"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content, name):
    assert list(read(content, name)[0]) == CLUES


def test_a_workbook_is_a_table():
    workbook, saved = Workbook(), io.BytesIO()
    for line in TABLE.splitlines():
        workbook.active.append(line.split(","))
    workbook.save(saved)
    assert list(read(saved.getvalue(), "f.xlsx")[0]) == CLUES


@pytest.mark.parametrize(("top", "name"), [('; From "A, B"\n# mine\n', "f.txt"), ("Word\n", "f.csv"), ("", "f.csv")])
def test_a_lists_words_are_weak_clues_in_any_inflection(top, name):
    entries, warnings = read(top + "Awful\ntext\nfed up\n", name)
    assert [(clue.text, clue.strength, clue.words[0].stemmed) for clue in entries] == [
        (text, "weak", True) for text in ("awful", "text", "fed up")
    ]
    assert warnings[0] == "The file gives no strengths, so its words are weak clues."


def test_chosen_values_fill_only_the_columns_that_a_file_lacks():
    entries, _ = read("word,strength\nnot,\nvile,weak\n", strength="strong", polarity="negative")
    assert [clue[1:] for clue in entries] == [("", "negative"), ("weak", "negative")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("abandon\t-2\n", "f.csv, line 1: .*needs a header"),
        ("word,pos\n", "f.csv: It holds no clues"),
        (TABLE + "vile,adj,very,\n", "line 4: strength is “very”, but must be one of: strong, weak"),
        (TABLE + "vile,ajd,weak,\n", "line 4: pos is “ajd”"),
        (TABLE + ",adj,weak,\n", "line 4: The row has no word"),
        (TABLE + "well, well,adj,weak,both\n", "line 4: The row has more cells"),
        (TABLE + "so very bad,adverb adj,weak,\n", "line 4: pos needs one value, or one for each word"),
        ("term,lemma\na,b\n", "line 1: Both “term” and “lemma” could be the word"),
    ],
)
def test_a_bad_table_is_refused_with_its_line_and_cause(content, message):
    with pytest.raises(Refusal, match=message):
        read(content)


def test_a_lexicon_moves_through_the_commands_and_rest_unchanged(command, api_as, viewer, tmp_path):
    (tmp_path / "list").write_text("vile\nfed up\n")
    command(
        "import_lexicon", "lab/own", tmp_path / "list", "--strength", "strong", "--polarity", "negative", "--set", "bad"
    )
    assert command("export_lexicon", "lab/own", "--output", tmp_path / "own.tff")["entries"] == 2
    again = command("import_lexicon", "lab/again", tmp_path / "own.tff")["lexicon"]
    assert api_as(viewer).get(f"/api/v1/lexicons/{again}/export.csv").content.decode("utf-8-sig").splitlines() == [
        "word,pos,stemmed,strength,polarity,sets,origin",
        "fed up,anypos,y,strong,negative,bad:strong,list",
        "vile,anypos,y,strong,negative,bad:strong,list",
    ]
