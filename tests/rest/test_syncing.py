"""A script that asks for what changed since its last visit misses nothing, and learns nothing that is hidden."""

from datetime import timedelta

import pytest

from corpora.adjudication.loading import sheet_of
from corpora.adjudication.writing import complete_gold
from corpora.analysis import parses_of
from tests.conftest import TEXT

SPAN = {"type": "agent", "start": 0, "end": 7}


class Mirror:
    """The documented recipe."""

    def __init__(self, api, corpus):
        self.api, self.base, self.since, self.records = api, f"/api/v1/corpora/{corpus}", "2000-01-01", {}
        self.sync()

    def sync(self):
        page = self.api.get(f"{self.base}/documents/", {"updated_since": self.since}).json()
        for gone in self.api.get(f"{self.base}/deletions/", {"updated_since": self.since}).json()["results"]:
            self.records.pop(gone["document"], None)
        self.since, self.times = page["as_of"], {row["id"]: row["updated_at"] for row in page["results"]}
        self.records |= {pk: self.api.get(f"/api/v1/documents/{pk}/").json() for pk in self.times}
        return set(self.times)


@pytest.mark.starter
def test_every_kind_of_change_reaches_a_mirror(api_as, manager, document, load, command, monkeypatch):
    monkeypatch.setattr("corpora.updates.BEFORE_BEGIN", timedelta())
    api, here, corpus = api_as(manager), f"/api/v1/documents/{document.pk}", f"/api/v1/corpora/{document.corpus_id}"
    mirror = Mirror(api, document.corpus_id)

    def span():
        return f"/api/v1/annotations/{document.annotations.get().pk}/"

    def split_anew():
        return {"sentences": [[0, 48]], "revision": api.get(f"{here}/sentences/").json()["revision"]}

    changes = {
        "added": lambda: api.post(f"{here}/annotations/", SPAN),
        "changed": lambda: api.patch(span(), {"end": 6, "revision": 1}),
        "renamed": lambda: api.patch("/api/v1/projects/lab/scheme/part/", {"type": "agent", "name": "source"}),
        "deleted": lambda: api.delete(f"{span()}?revision=3"),
        "finished": lambda: api.put(f"{here}/completion/", {}),
        "reopened": lambda: api.delete(f"{here}/completion/"),
        "metadata": lambda: api.patch(f"{here}/", {"metadata": {"topic": "budget"}}),
        "split": lambda: api.post(f"{corpus}/splits/", {}),
        "boundaries": lambda: api.put(f"{here}/sentences/", split_anew()),
        "imported": lambda: load([{"name": "new", "text": "It was awful. It passed."}]),
        "analysed": lambda: parses_of([max(mirror.records)]),
        "predicted": lambda: (
            command("train", "lab/rules", "--task", "sentence", "--method", "rules", "--corpus", "news"),
            command("classify", "lab/rules", "--corpus", "news"),
        ),
        "imported into": lambda: load([{"name": "wire-17", "text": TEXT, "annotations": [SPAN | {"layer": "ana"}]}]),
        "binned": lambda: api.delete(f"{here}/"),
        "restored": lambda: api.post(f"{corpus}/bin/restore/", {"documents": [document.pk]}),
        "purged": lambda: (api.delete(f"{here}/"), api.delete(f"{corpus}/bin/")),
    }
    for name, change in changes.items():
        before = dict(mirror.records)
        change()
        mirror.sync()
        assert before != mirror.records == Mirror(api, document.corpus_id).records, name
        assert not mirror.sync(), name


def test_a_blind_annotator_learns_nothing_of_the_work_of_others(api_as, annotator, colleague, curator, document):
    def times(user):
        return Mirror(api_as(user), document.corpus_id).times

    before = times(annotator)
    api_as(colleague).post(f"/api/v1/documents/{document.pk}/annotations/", SPAN)
    api_as(colleague).put(f"/api/v1/documents/{document.pk}/completion/", {})
    worked = times(curator)
    complete_gold([sheet_of(document)])
    assert times(annotator) == before != worked != times(curator)
    path, since = f"/api/v1/corpora/{document.corpus_id}", {"updated_since": worked[document.pk]}
    assert api_as(annotator).get(f"{path}/documents/", since).json()["count"] == 0
    assert api_as(annotator).get(f"{path}/export.jsonl", since).getvalue() == b""
    assert api_as(curator).get(f"{path}/documents/", since).json()["count"] == 1
