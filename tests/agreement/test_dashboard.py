import csv
import io
import re
from html import unescape
from itertools import chain
from xml.etree import ElementTree

import pytest

from tests.agreement.examples import label, record, span

AWKWARD = r"=$a^{$ & <b>_100%"


def addresses(corpus):
    pages = [f"/corpora/{corpus.pk}/agreement/", f"/corpora/{corpus.pk}/agreement/cases/", "/projects/lab/agreement/"]
    return pages, [f"/api/v1/corpora/{corpus.pk}/agreement{end}" for end in ("/", "/cases/", ".csv", ".tex", ".svg")]


def test_rest_and_the_command_give_the_same_figures(disputed, command, api_as, viewer):
    printed = command("agreement", "lab/news", "--attribute", "intensity", "--level", "interval")
    disputed.agreement_reports.all().delete()
    answer = api_as(viewer).get(addresses(disputed)[1][0], {"attribute": "intensity", "level": "interval"}).json()
    assert answer | {"computed_at": None} == printed | {"computed_at": None}


def test_a_blind_annotator_is_told_why_they_see_nothing(disputed, project, annotator, browse_as):
    for address in chain(*addresses(disputed)):
        answer = browse_as(annotator).get(address)
        assert answer.status_code == 403 and "blind" in answer.text and "colleague" not in answer.text
    project.blind = False
    project.save()
    assert browse_as(annotator).get(addresses(disputed)[0][0]).status_code == 200


def test_stored_figures_are_not_served_through_another_corpus(disputed, command, outsider, api_as):
    key = command("agreement", "lab/news")["key"]
    own = api_as(outsider).post("/api/v1/corpora/", {"project": "elsewhere", "name": "mine"}).json()["id"]
    assert api_as(outsider).get(f"/api/v1/corpora/{own}/agreement.csv", {"key": key}).status_code == 400


def test_every_kind_of_link_on_the_dashboard_leads_somewhere(load, viewer, browse_as):
    spans = {"A": [span(0, 7, polarity="both")], "B": [span(0, 9), span(28, 30)], "C": [], "gold": [span(0, 7)]}
    pages = browse_as(viewer)
    page = pages.get(addresses(load([record("one", **spans)]))[0][0]).text
    links = {unescape(link) for link in re.findall(r'(?:href|src)="(/[^"]*\d/agreement[/.][^"]+)"', page)}
    kinds = {
        re.sub(r"=[^&]*", "", link).replace("&agreeing", "") + str("of=spans" in link): link for link in sorted(links)
    }
    assert len(kinds) > 12
    for link in kinds.values():
        answer = pages.get(link)
        assert answer.status_code == 200 and 'role="alert"' not in answer.text, link


def test_a_cell_of_a_confusion_matrix_leads_to_exactly_its_cases(load, api_as, viewer):
    ours, theirs = ([label(i, value) for i, value in enumerate(given)] for given in ("sso", "oss"))
    address = addresses(load([record("one", A=ours, B=theirs)]))[1][1]

    def starts(**query):
        return [case["start"] for case in api_as(viewer).get(address, query).json()["results"]]

    cell = {"first_value": "subjective", "second_value": "objective"}
    assert (starts(**cell, first="A", second="B"), starts(**cell, first="B", second="A")) == ([0], [49])
    assert (starts(**cell), starts(), starts(agreeing=True)) == ([0, 49], [0, 49], [0, 28, 49])


def test_a_case_links_to_the_reader_and_for_curators_to_adjudication(disputed, browse_as, viewer, curator):
    address, document = addresses(disputed)[0][1] + "?of=spans", disputed.documents.get()
    page = browse_as(viewer).get(address).text
    assert re.findall(rf'"{document.get_absolute_url()}#(\d+)"', page) == ["31", "49", "54"]
    assert "not marked" in page and "Adjudicate" not in page
    assert "Adjudicate" in browse_as(curator).get(address).text


def test_peoples_names_stay_text_in_every_download(load, api_as, viewer):
    corpus = load([record("one", **{AWKWARD: [label(0, "s")], "B": [label(0, "o")]})])
    table, latex, chart = (api_as(viewer).get(address).content for address in addresses(corpus)[1][2:])
    assert f"'{AWKWARD} / B" in [row[1] for row in csv.reader(io.StringIO(table.decode("utf-8-sig")))]
    assert rb"=\$a\textasciicircum{}\{\$ \& \textless{}b\textgreater{}\_100\% & B &" in latex
    assert AWKWARD in ElementTree.fromstring(chart).itertext()


def test_many_values_are_listed_by_their_commonest_confusions(load, browse_as, viewer):
    def tagged(shift):
        return [span(i, i + 1, "sense", key=f"key{i + shift}", subjectivity="s") for i in range(7)] + [
            span(8 + i, 9 + i, "sense", key=f"other{i}", subjectivity="s") for i in range(7)
        ]

    address = addresses(load([record("one", A=tagged(0), B=tagged(1))]))[0][0]
    assert "These are the commonest." in browse_as(viewer).get(address, {"attribute": "key"}).text


@pytest.mark.parametrize(
    "query",
    [{"attribute": "colour"}, {"level": "loud"}, {"order": "objective"}, {"against": "nobody"}, {"subset": "none"}],
)
def test_a_choice_that_cannot_be_used_is_explained_and_shows_no_figures(query, disputed, browse_as, viewer):
    (page, cases, _), (rest, *_) = addresses(disputed)
    for address in (page, cases):
        text = browse_as(viewer).get(address, query).text
        assert 'role="alert"' in text and "Krippendorff" not in text
    answer = browse_as(viewer).get(rest, query)
    assert answer.status_code == 400 and answer.json()["detail"]


def test_an_empty_dashboard_says_what_to_do_next(document, curator, browse_as):
    assert "Give two people the same documents" in browse_as(curator).get(addresses(document.corpus)[0][0]).text


@pytest.mark.parametrize("second", ["B", "AB"])
def test_work_that_is_not_shared_yet_leads_to_the_assignment(load, curator, browse_as, second):
    records = [record("one", A=[span(0, 7)]), record("two", **{name: [span(0, 7)] for name in second})]
    assert ("raise the overlap" in browse_as(curator).get(addresses(load(records))[0][0]).text) == (second == "B")
