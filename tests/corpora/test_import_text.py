"""Importing plain text, and the three ways in: command, REST and page."""

import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from corpora.formats import read_corpus
from corpora.formats.report import Report
from corpora.models import Completion, Document
from subjsite.jobs.models import Job

ARTICLES = {"politics/1.txt": "Critics denounced it.\n", "sport/1.txt": "They won.\n"}
PRICE = "The café’s £5 plan.\nIt passed.\n"


def folder_of(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zip_of(path, files, inside=""):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(inside + name, content)
    return path


def read(path, **options):
    report = Report()
    return list(read_corpus(path, report, **options)), report.warnings()


def texts():
    return dict(Document.objects.shown().values_list("name", "text"))


def test_a_file_becomes_a_document_in_a_new_project_and_corpus(command, tmp_path):
    folder_of(tmp_path, {"speech.txt": "We fear nothing."})
    result = command("import_corpus", "fresh/news", tmp_path / "speech.txt", "--no-analyse")
    assert (result["documents"], result["annotations"], result["warnings"]) == (1, 0, [])
    assert texts() == {"speech": "We fear nothing."}
    assert Document.objects.get().corpus.project.slug == "fresh"
    assert not Completion.objects.exists()


def test_a_folder_and_its_zip_are_the_same_documents(command, project, tmp_path):
    command("import_corpus", "lab/news", folder_of(tmp_path / "news", ARTICLES), "--no-analyse")
    again = command("import_corpus", "lab/news", zip_of(tmp_path / "news.zip", ARTICLES, "news/"), "--no-analyse")
    assert (again["documents"], again["skipped"]) == (0, 2)
    assert texts() == {"politics/1": "Critics denounced it.\n", "sport/1": "They won.\n"}
    assert Document.objects.get(name="sport/1").metadata == {"folder": "sport"}


def test_rest_imports_a_zip_as_a_job(api_as, curator, work, tmp_path):
    api = api_as(curator)
    corpus = api.post("/api/v1/corpora/", {"project": "lab", "name": "news"}).json()["id"]
    with zip_of(tmp_path / "news.zip", ARTICLES).open("rb") as file:
        answer = api.post(f"/api/v1/corpora/{corpus}/imports/", {"file": file, "analyse": False}, format="multipart")
    assert answer.status_code == 202
    work()
    job = api.get(f"/api/v1/jobs/{answer.json()['id']}/").json()
    assert (job["state"], job["progress"], job["result"]["documents"]) == ("done", 1, 2)
    assert not Job.objects.get().upload


def test_the_page_names_the_corpus_after_a_single_file(browse_as, curator, project, work):
    pages = browse_as(curator)
    pages.post(pages.post("/projects/lab/import/", {"uploads": SimpleUploadedFile("speech.txt", b"We fear.")}).url)
    work()
    assert project.corpora.get().name == "speech"
    assert texts() == {"speech": "We fear."}


@pytest.mark.parametrize(("suffix", "form"), [("txt", "%s"), ("jsonl", '{"text": "%s"}')])
def test_the_page_imports_several_files_at_once(browse_as, curator, work, suffix, form):
    files = [SimpleUploadedFile(f"{word}.{suffix}", (form % word).encode()) for word in ("bon", "naïf")]
    pages = browse_as(curator)
    pages.post(pages.post("/projects/lab/import/", {"uploads": files, "corpus": "words"}).url)
    work()
    assert sorted(texts().values()) == ["bon", "naïf"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_text_is_the_same_whichever_system_saved_it(tmp_path, encoding, line_end):
    [record], warnings = read(folder_of(tmp_path, {"a.txt": PRICE.replace("\n", line_end).encode(encoding)}))
    assert record.text == PRICE
    expected = ["Files that are not UTF-8, and were read as windows-1252: 1 (a.txt)."]
    assert warnings == (expected if encoding == "cp1252" else [])


def test_litter_is_ignored_and_other_files_are_reported(tmp_path):
    files = {"a.txt": "Fine.", "b.txt": " \n", "c.pdf": "%PDF", ".DS_Store": b"\0", "__MACOSX/a.txt": b"\0"}
    records, warnings = read(zip_of(tmp_path / "mixed.zip", files))
    assert [record.name for record in records] == ["a"]
    assert warnings == [
        "Files of another kind that were skipped: 1 (c.pdf).",
        "Empty files that were skipped: 1 (b.txt).",
    ]


def test_a_zip_made_by_macos_keeps_its_accented_names(tmp_path):
    path = zip_of(tmp_path / "mac.zip", {"cafXX.txt": "Fine."})
    path.write_bytes(path.read_bytes().replace(b"cafXX", "café".encode()))
    assert read(path)[0][0].name == "café"


def test_a_chosen_format_reads_a_file_under_any_name(tmp_path):
    [record], _ = read(folder_of(tmp_path, {"notes.log": "Fine."}) / "notes.log", format="text")
    assert (record.name, record.text) == ("notes.log", "Fine.")


@pytest.mark.parametrize(
    ("places", "expected"),
    [
        ([("f", 5)], "Odd: 1 (f, line 5)."),
        ([("f", 5), ("f", 9), ("g", 2), ("h", None)], "Odd: 4 (f, lines 5, 9; g, line 2; h)."),
        ([("f", line) for line in range(1, 8)], "Odd: 7 (f, lines 1, 2, 3, 4, 5 …)."),
        ([("f", line) for line in (1, 2, 3, 4, 5, 5)], "Odd: 6 (f, lines 1, 2, 3, 4, 5)."),
    ],
)
def test_a_warning_names_each_file_once(places, expected):
    report = Report()
    for place in places:
        report.warn("Odd", *place)
    assert report.warnings() == [expected]
