import pytest

from tests.senses.dictionary import write_wordnet


@pytest.fixture(autouse=True)
def no_resources(tmp_path, monkeypatch):
    """Neither the user's own WordNet nor NLTK's server may take part."""
    monkeypatch.setattr("lexicon.senses.resources._cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("NLTK_DATA", str(tmp_path / "nltk_data"))
    monkeypatch.setenv("SUBJSITE_NLTK_INDEX", (tmp_path / "nltk_data" / "index.xml").as_uri())


@pytest.fixture
def wordnet(tmp_path):
    return write_wordnet(tmp_path / "nltk_data")


@pytest.fixture
def label(api_as):
    def give(user, key, value, **more):
        return api_as(user).post("/api/v1/projects/lab/senses/labels/", {"key": key, "label": value, **more})

    return give


@pytest.fixture
def import_labels(project, command, tmp_path):
    def imported(text, *options):
        (path := tmp_path / "labels.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return command("import_sense_labels", "lab", path, *options)

    return imported
