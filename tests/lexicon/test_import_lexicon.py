"""Importing .tff files."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from corpora.formats.files import single_file
from corpora.formats.report import Report
from lexicon.clues import Clue, Word
from lexicon.models import Lexicon, SetMember
from lexicon.tff import read_tff
from subjsite.accounts.models import Project
from subjsite.errors import Refusal

ABHOR = "type=strongsubj len=1 word1=abhor pos1=verb stemmed1=y priorpolarity=negative\n"
NAIVE = "type=weaksubj len=2 word1=So pos1=adverb stemmed1=n word2=naïve pos2=adj stemmed2=n priorpolarity=both\n"
CLUES = [
    Clue((Word("abhor", "verb", True),), "strong", "negative"),
    Clue((Word("so", "adverb", False), Word("naïve", "adj", False)), "weak", "both"),
]


@pytest.fixture
def tff(tmp_path):
    def write(content):
        (tmp_path / "f.tff").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "f.tff"

    return write


def read(path):
    report = Report()
    return read_tff(single_file(path, path.name).lines(report), path.name, report), report.warnings()


def stored(name):
    return [entry.clue for entry in Lexicon.objects.get(name=name).entries.order_by("pk")]


def test_the_command_imports_a_file_and_a_second_time_adds_nothing(command, tff):
    first, second = (command("import_lexicon", "lab/own", tff(ABHOR + NAIVE)) for _ in range(2))
    assert (first["entries"], first["warnings"]) == (2, [])
    assert (second["entries"], second["warnings"]) == (0, ["Entries that the lexicon already had: 2."])
    assert stored("own") == CLUES


def test_rest_and_the_page_import_a_file(api_as, browse_as, curator, work):
    def upload():
        return SimpleUploadedFile("paged.tff", (ABHOR + NAIVE).encode())

    body = {"project": "lab", "name": "posted", "file": upload()}
    assert api_as(curator).post("/api/v1/lexicons/imports/", body, format="multipart").status_code == 202
    browse_as(curator).post("/projects/lab/lexicons/", {"file": upload()})
    work()
    assert stored("posted") == stored("paged") == CLUES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(tff, encoding):
    content = f"# Mine\n\n{ABHOR}{NAIVE}".rstrip().replace("\n", "\r\n")
    assert list(read(tff(content.encode(encoding)))[0]) == CLUES


@pytest.mark.parametrize(
    "line",
    [
        "type=strongsubj\tword1=abhor\tpos1=verb\tstemmed1=1\tpriorpolarity=negative",
        'Type = StrongSubj  Word1 = "Abhor" POS1=VB stemmed1=yes PriorPolarity=Negative',
        "type=strongsubj word1=abhor pos1=verb stemmed1=y polarity=negative priorpolarity=weakneg",
        "type=strongsubj word1=abhor pos1=verb stemmed1=y polarity=negative",
    ],
)
def test_other_spellings_of_a_line_mean_the_same(tff, line):
    assert read(tff(line)) == ({CLUES[0]: (CLUES[0], "f.tff", {})}, [])


def test_other_types_are_sets_with_the_strength_that_a_comment_gives_them(command, tff):
    path = tff("# strongsubj=rage\ntype=rage word1=fume pos1=verb\ntype=negation word1=not\ntype=tool word1=axe\n")
    for _ in range(2):
        result = command("import_lexicon", "lab/own", path)
    members = SetMember.objects.filter(set__lexicon__name="own").values_list("set__name", "entry__text", "strength")
    assert sorted(members) == [("negation", "not", ""), ("rage", "fume", "strong"), ("tool", "axe", "")]
    assert result["warnings"][0].endswith("do not count as clues: 1 (f.tff, line 4).")  # a negator needs none


def test_repeated_lines_are_read_once_and_listed(tff):
    entries, warnings = read(tff(ABHOR + ABHOR + NAIVE + ABHOR))
    assert (list(entries), warnings) == (CLUES, ["Repeated lines that were read once: 2 (f.tff, lines 2, 4)."])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "f.tff: The file is empty"),
        (b"PK\x03\x04\0\0", "f.tff: This is a binary file"),
        ("# Nothing yet\n", "f.tff: It holds no clues"),
        (ABHOR + "abhor,verb\n", "f.tff, line 2: There is no word1="),
        (ABHOR + "type=strongsubj len=1 word1=adm", "f.tff, line 2: .*truncated"),
        (ABHOR + "type=strongsubj len=2 word1=fed\n", "f.tff, line 2: .*no word2="),
        (ABHOR.strip() + " " + ABHOR, "f.tff, line 1: There are two clues"),
        (ABHOR.replace("negative", "bad"), "f.tff, line 1: priorpolarity is “bad”"),
        (ABHOR.replace("=y", "=maybe"), "f.tff, line 1: stemmed1 is “maybe”"),
        (ABHOR.replace("abhor", "a" * 101), "f.tff, line 1: .*100 characters"),
        (ABHOR.replace("abhor", '"' + "a " * 11 + '"'), "f.tff, line 1: .*1 to 10 words"),
    ],
)
def test_bad_input_is_refused_with_its_file_line_and_cause(tff, content, message):
    with pytest.raises(Refusal, match=message):
        read(tff(content))


def test_a_failed_import_leaves_no_lexicon_and_no_project(command, tff):
    with pytest.raises(CommandError, match="line 2"):
        command("import_lexicon", "fresh/own", tff(ABHOR + "nonsense\n"))
    assert not Project.objects.exists()
    assert not Lexicon.objects.exists()


def test_the_mpqa_lexicon_imports_whole(command, real_data):
    result = command("import_lexicon", "lab/mpqa", real_data / "lexicons/subjclueslen1-HLTEMNLP05.tff")
    clues = stored("mpqa")
    assert result["entries"] == len(clues) == 8222 - 13
    assert all(clue.strength and clue.polarity for clue in clues)


@pytest.mark.parametrize("name", ["clues", "shifters", "intensifiers"])
def test_opinionfinders_files_import_with_every_type_as_a_set(command, real_data, name):
    path = real_data / f"lexicons/opinionfinder-{name}.tff"
    command("import_lexicon", "lab/of", path)
    lines = [line.split() for line in path.read_text().splitlines() if line.startswith("type=")]
    wanted = {(line[0].removeprefix("type="), line[2].removeprefix("word1=").lower()) for line in lines}
    members = SetMember.objects.filter(set__lexicon__name="of").values_list("set__name", "entry__text")
    assert wanted
    assert not wanted - {(kind, text.split()[0]) for kind, text in members}
