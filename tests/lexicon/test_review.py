import csv
import io
import re

import pytest

from corpora.analysis import parses_of
from lexicon import editing
from lexicon.clues import Clue, Word
from lexicon.comparing.merging import merge
from lexicon.review.entering import enter_accepted
from lexicon.review.judging import judge_word, withdraw_verdict
from lexicon.review.measures import curve
from lexicon.review.verdicts import settled_words
from lexicon.storing import listings_of

VERDICTS = "/api/v1/projects/lab/word-verdicts/"
RESULTS = "/api/v1/projects/lab/review-results"


@pytest.fixture
def propose(project):
    def run(words, method="basilisk", **fields):
        fields["statistics"] = dict.fromkeys(("candidates", "documents", "tokens", "patterns", "nouns"), 1)
        made = project.bootstrap_runs.create(method=method, data="news", parameters={}, **fields)
        for rank, word in enumerate(words.split(), start=1):
            made.candidates.create(rank=rank, word=word, score=1, round=1, uses=1)
        return made

    return run


@pytest.fixture
def judge(project):
    """Without a value, the verdict is taken back."""

    def give(author, word, value=None, **options):
        if value:
            return judge_word(project, author=author, word=word, pos="noun", value=value, **options)
        return withdraw_verdict(project, author=author, word=word, pos="noun", **options)

    return give


@pytest.fixture
def lexicon(project):
    return project.lexicons.get()


def noun(word, strength="", polarity="", pos="noun"):
    return Clue((Word(word, pos, True),), strength, polarity)


def entries(lexicon):
    listings = listings_of(lexicon.entries.all()).values()
    return [(each.clue, {name: member.strength for name, member in each.sets.items()}) for each in listings]


def test_an_accepted_word_enters_a_set_for_each_run_and_follows_its_verdict(propose, judge, lexicon, annotator):
    first, second, _ = propose("gloom"), propose("gloom", "metaboot"), propose("chair")
    sets = [f"basilisk-run-{first.pk}", f"metaboot-run-{second.pk}"]
    judge(annotator, "gloom", "strong", polarity="negative")
    assert entries(lexicon) == [(noun("gloom", "strong", "negative"), dict.fromkeys(sets, "strong"))]
    assert lexicon.entries.get().origin == f"basilisk run {first.pk}, reviewed by annotator"
    judge(annotator, "gloom", "weak")
    assert entries(lexicon) == [(noun("gloom", "weak"), dict.fromkeys(sets, "weak"))]
    judge(annotator, "gloom")
    assert (entries(lexicon), lexicon.sets.count()) == ([], 0)


def test_a_dispute_takes_a_word_out_until_a_curator_settles_it(
    project, propose, judge, lexicon, annotator, colleague, curator, browse_as
):
    run = propose("gloom")
    judge(annotator, "gloom", "strong", polarity="negative")
    judge(colleague, "gloom", "objective")
    assert (entries(lexicon), settled_words(project)) == ([], {})
    pages, ruling = browse_as(curator), {"word": "gloom", "pos": "noun", "gold": "true"}
    assert "Disputed (1)" in pages.get("/projects/lab/review/disputes/").text
    pages.post("/projects/lab/review/disputes/", ruling | {"value": "weak"})
    assert entries(lexicon) == [(noun("gloom", "weak", "negative"), {f"basilisk-run-{run.pk}": "weak"})]
    assert settled_words(project) == {("gloom", "noun"): "weak"}
    pages.post("/projects/lab/review/disputes/", ruling)
    assert entries(lexicon) == []


@pytest.mark.parametrize(
    "earlier", [noun("gloom", "weak", "negative"), noun("gloom"), noun("gloom", "weak", pos="verb")]
)
def test_verdicts_never_alter_an_entry_that_was_there(earlier, propose, judge, lexicon, annotator):
    run = propose("gloom")
    editing.add_entry(lexicon, earlier, author=None, sets={"moods": ""})
    before = listings_of(lexicon.entries.all())
    judge(annotator, "gloom", "strong")
    assert entries(lexicon)[0][0] == earlier
    member = lexicon.sets.get(name=f"basilisk-run-{run.pk}").members.get()
    assert (member.strength, member.entry.pos, bool(member.entry.strength)) == ("strong", "noun", True)
    judge(annotator, "gloom", "objective")
    assert listings_of(lexicon.entries.all()) == before


def test_a_new_entry_keeps_the_polarity_of_the_broader_one_that_it_hides(propose, judge, lexicon, annotator):
    propose("gloom")
    editing.add_entry(lexicon, noun("gloom", "weak", "negative", pos="anypos"), author=None)
    judge(annotator, "gloom", "weak")
    assert entries(lexicon)[1][0] == noun("gloom", "weak", "negative")


def test_an_entry_that_a_curator_has_edited_outlives_its_verdict(propose, judge, lexicon, annotator, curator):
    propose("gloom")
    judge(annotator, "gloom", "weak")
    editing.change_entry(lexicon.entries.get(), noun("gloom", "strong", "negative"), author=curator)
    judge(annotator, "gloom")
    assert entries(lexicon) == [(noun("gloom", "strong", "negative"), {})]


def test_a_later_run_gets_the_words_accepted_before_it_and_can_move_them(
    project, propose, judge, lexicon, annotator, curator, api_as
):
    first, other = propose("gloom"), project.lexicons.create(name="other")
    judge(annotator, "gloom", "weak")
    enter_accepted(second := propose("chair gloom", "metaboot"))
    assert entries(lexicon)[0][1].keys() == {f"basilisk-run-{first.pk}", f"metaboot-run-{second.pk}"}
    assert api_as(curator).put(f"/api/v1/bootstrap-runs/{second.pk}/lexicon/", {"lexicon": "other"}).status_code == 204
    assert entries(lexicon) == [(noun("gloom", "weak"), {f"basilisk-run-{first.pk}": "weak"})]
    assert entries(other) == [(noun("gloom", "weak"), {f"metaboot-run-{second.pk}": "weak"})]
    judge(annotator, "gloom")
    assert entries(lexicon) == entries(other) == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"word": "table"}, 400),
        ({"pos": "verb"}, 400),
        ({"value": "objective", "polarity": "both"}, 400),
        ({"gold": True}, 403),
    ],
)
def test_a_verdict_that_cannot_stand_is_refused(body, status, project, propose, annotator, api_as):
    propose("gloom")
    assert api_as(annotator).put(VERDICTS, {"word": "gloom", "value": "weak"} | body).status_code == status
    assert not project.judgements.exists()


def test_a_blind_reviewer_sees_only_their_own_verdicts(propose, judge, annotator, colleague, api_as, browse_as):
    run, api = propose("gloom chair envy"), api_as(annotator)
    judge(colleague, "gloom", "strong")
    judge(colleague, "chair", "weak")
    api.put(VERDICTS, {"word": "chair", "value": "objective", "run": run.pk})
    review = api.get(f"/api/v1/bootstrap-runs/{run.pk}/review/").json()
    assert [(word["word"], word["value"]) for word in review["words"]] == [("gloom", ""), ("envy", "")]
    assert (review["judged"], [word["word"] for word in review["recent"]]) == (1, ["chair"])
    assert [(word["word"], word["outcome"]) for word in api.get(VERDICTS).json()["results"]] == [("chair", "objective")]
    assert api.get(f"{RESULTS}/").json()["sizes"]["Basilisk"]["Not judged"] == 2
    assert api.get(f"{RESULTS}.csv", {"table": "agreement"}).status_code == 400
    assert browse_as(annotator).get(run.get_absolute_url()).context["outcomes"] == {"objective": 1}


def test_no_route_to_a_lexicon_changes_for_a_blind_annotator_when_a_colleague_accepts_words(
    load, propose, judge, lexicon, annotator, colleague, curator, api_as, browse_as
):
    document = load([{"text": "They voiced their gloom and envy."}]).documents.get()
    parses_of([document.pk])
    run, entry = propose("gloom envy"), editing.add_entry(lexicon, noun("envy", "weak"), author=None)
    other = lexicon.project.lexicons.create(name="other")
    here, classes = f"lexicons/{lexicon.pk}/", "projects/lab/concordance/?find=clues&strength="
    both = [here, f"{here}comparison/?other=other", f"entries/{entry.pk}/", f"{classes}strong", f"{classes}weak"]
    rest = [f"{here}entries/", f"{here}entries/?set=basilisk-run-{run.pk}", f"{here}export.csv", f"{here}history/"]
    paths = [f"/api/v1/{path}" for path in (*both, *rest, f"documents/{document.pk}/clues/")]
    paths += [f"/{path}" for path in (*both, f"{here}history/", "projects/lab/lexicons/")]

    def answers(user):
        browser = browse_as(user)
        return {path: re.sub(r"\b\w{64}\b", "", browser.get(path).text) for path in paths}  # without CSRF tokens

    blind, sighted = answers(annotator), answers(curator)
    judge(colleague, "gloom", "strong")
    judge(colleague, "envy", "strong")
    assert answers(annotator) == blind
    assert [path for path, text in answers(curator).items() if text == sighted[path]] == [f"/api/v1/{classes}weak"]

    merge(other, lexicon.name, author=curator)
    api, copied = api_as(annotator), other.entries.get(text="gloom")
    assert api.get(f"/api/v1/lexicons/{other.pk}/export.txt").text.split() == ["envy"]
    assert [api.get(f"/api/v1/entries/{copied.pk}/{part}").status_code for part in ("", "uses/")] == [404, 404]


def test_a_run_ends_by_filling_its_set_and_shows_each_line_once(load, command, judge, lexicon, annotator, api_as):
    load([{"text": "They voiced their outrage."}, *({"name": n, "text": "They voiced their griefs."} for n in "ab")])
    options = ("bootstrap", "lab/news", "--method", "basilisk", "--min-patterns", 1)
    command(*options)
    judge(annotator, "grief", "weak")
    run = command(*options)["run"]
    assert lexicon.sets.get(name=f"basilisk-run-{run}").members.get().entry.text == "grief"
    uses = api_as(annotator).get(f"/api/v1/bootstrap-runs/{run}/uses/", {"word": "grief"}).json()
    assert [(hit["left"], hit["match"]) for hit in uses] == [("They voiced their", "griefs")]


def test_gold_is_no_rater_in_agreement(propose, judge, annotator, colleague, curator, api_as):
    propose("a b c d")
    for author, values in (
        (annotator, "weak weak objective objective"),
        (colleague, "weak objective objective objective"),
    ):
        for word, value in zip("abcd", values.split(), strict=True):
            judge(author, word, value)
    judge(curator, "b", "strong", gold=True)
    rows = csv.DictReader(io.StringIO(api_as(curator).get(f"{RESULTS}.csv", {"table": "agreement-pairs"}).text))
    figures = [(row["row"], row["value"]) for row in rows if row["measure"] in ("Observed", "Cohen's κ")]
    assert figures == [("annotator / colleague", "0.75"), ("annotator / colleague", "0.5")]


def test_an_unjudged_word_counts_neither_way_and_the_curve_stops_where_many_are():
    settled = dict.fromkeys(range(9), True) | {10: False, 50: True}
    assert curve(range(100), settled)[-3:] == [(9, 9, 9), (10, 9, 9), (11, 10, 9)]
    assert curve(range(100), {0: True, 1: False}) == [(1, 1, 1), (2, 2, 1)]
    assert curve(range(100), dict.fromkeys([*range(60), 63], True))[-1] == (60, 60, 60)
    assert curve(range(100), {50: True}) == []


def test_a_dispute_over_strength_alone_is_accepted_in_the_curve(propose, judge, annotator, colleague, viewer, api_as):
    propose("a b")
    for word, value in (("a", "weak"), ("b", "objective")):
        judge(annotator, word, "strong")
        judge(colleague, word, value)
    results = api_as(viewer).get(f"{RESULTS}/").json()
    assert (results["curves"][0]["points"], results["sizes"]["Basilisk"]["Disputed"]) == ([[1, 1, 1]], 2)


def test_pages_tell_of_disputes_that_stop_the_curve_and_of_a_second_reviewer(
    propose, judge, lexicon, annotator, colleague, viewer, browse_as
):
    propose("a b c")
    for word, value in (("a", "weak"), ("b", "objective"), ("c", "strong")):
        judge(annotator, word, "strong")
        judge(colleague, word, value)
    browser = browse_as(viewer)
    assert "whether to accept 1 word," in browser.get("/projects/lab/review/results/").text
    assert "reviewed by annotator → " in browser.get(f"/lexicons/{lexicon.pk}/history/").text


def test_the_results_compare_the_latest_run_of_each_method(propose, judge, curator, api_as, browse_as):
    propose("z")
    propose("a b c d"), propose("c b e", "metaboot", verdicts=[["c", "noun", "weak"]])
    for word, value in zip("abcez", ["strong", "objective", "weak", "weak", "strong"], strict=True):
        judge(curator, word, value)
    api = api_as(curator)
    results = api.get(f"{RESULTS}/").json()
    assert [line["points"] for line in results["curves"]] == [[[1, 1, 1], [2, 2, 1], [3, 3, 2]], [[1, 1, 0], [2, 2, 1]]]
    sizes = [[column[row] for row in ("Strong", "Weak", "Not judged")] for column in results["sizes"].values()]
    assert sizes == [[1, 1, 1], [0, 2, 0], [0, 1, 0], [1, 2, 1]]
    assert r"Total accepted & 2 & 2 & 1 & 3 \\" in api.get(f"{RESULTS}.tex").text
    assert "Basilisk, run" in api.get(f"{RESULTS}.svg").text
    assert "0.667" in browse_as(curator).get("/projects/lab/review/results/").text


def test_a_verdict_costs_the_same_queries_however_many_there_are(
    propose, judge, annotator, django_assert_max_num_queries
):
    propose(" ".join(words := "abcdefgh"))
    for word in words[1:]:
        judge(annotator, word, "weak")
    with django_assert_max_num_queries(30):
        judge(annotator, "a", "weak")
