import io
import math

import pytest
from django.core.management import CommandError, call_command

from corpora.curation.boundaries import correct_sentences, revision_of
from corpora.curation.curating import delete_documents, empty_bin
from corpora.models import Analysis
from lexicon.models import BootstrapRun, DocumentPatterns

FRAMES = ("They voiced their {}.", "They expressed their {}.", "It was a show of {}.")


@pytest.fixture
def corpus(load):
    """Three patterns extract both seeds and "grief", and one of them also "support"."""
    feelings = " ".join(frame.format(noun) for noun in ("outrage", "dismay", "grief") for frame in FRAMES)
    return load([{"text": feelings}, {"text": "They voiced their support. We painted the fence.", "split": "dev"}])


@pytest.fixture
def words(command):
    def proposed(*options, method="basilisk"):
        return [found["word"] for found in command("bootstrap", "lab/news", "--method", method, *options)["candidates"]]

    return proposed


def test_the_command_ranks_the_nouns_that_share_patterns_with_the_papers_seeds(corpus, command):
    result = command("bootstrap", "lab/news", "--method", "basilisk")
    [grief] = result["candidates"]
    assert (grief["word"], grief["score"], grief["uses"]) == ("grief", pytest.approx(3 * math.log2(3) / (3 + 5)), 3)
    assert set(grief["patterns"]) == {"voiced <dobj>", "expressed <dobj>", "show of <np>"}
    assert "twit" in result["warnings"][0] and "outrage" not in result["warnings"][0]
    assert "ran out of nouns" in result["warnings"][1]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--min-patterns", 1], ["grief", "support"]),
        (["--min-patterns", 1, "--words", 1], ["grief"]),
        (["--min-patterns", 1, "--max-nouns", 3], ["grief"]),
        (["--unguarded"], ["grief", "support"]),
        (["--unguarded", "--min-patterns", 2], ["grief"]),
        (["--unguarded", "--rival", "support"], ["grief"]),
        (["--seeds", "Grief; outrage"], ["dismay"]),
        (["--seeds", "grief", "--seeds", "outrage"], ["dismay"]),
        (["--method", "MetaBoot"], ["grief", "support"]),
        (["--method", "metaboot", "--max-patterns", 2], ["support"]),
    ],
)
def test_options_choose_the_seeds_guards_and_number(corpus, words, options, expected):
    assert words(*options) == expected


def test_meta_bootstrapping_as_published_says_why_it_cannot_start(corpus, command):
    result = command("bootstrap", "lab/news", "--method", "metaboot", "--unguarded")  # the best is 2 / 3 * log2(2)
    assert result["candidates"] == [] and "RlogF of 0.7" in result["warnings"][-1]


def test_a_guard_that_the_method_lacks_is_named(corpus, command):
    assert "was not used" in command("bootstrap", "lab/news", "--method", "metaboot", "--smoothing", 1)["warnings"][-1]


@pytest.mark.parametrize("method", ["basilisk", "metaboot"])
def test_a_rejected_word_is_not_proposed_again_and_an_earlier_run_can_be_repeated(corpus, words, curator, method):
    judgements = corpus.project.judgements
    judgements.create(rater=curator, word="grief", value="objective")
    judgements.create(rater=curator, word="support", pos="verb", value="objective")
    assert words("--min-patterns", 1, method=method) == ["support"]
    first = BootstrapRun.objects.get()
    assert words("--min-patterns", 1, "--verdicts", "none", method=method) == ["grief", "support"]
    judgements.update(value="weak")
    assert words("--min-patterns", 1, method=method) == ["grief", "support"]
    words("--min-patterns", 1, "--verdicts", first.pk, method=method)
    again, then = (
        run.candidates.values_list("word", "score", "patterns") for run in (BootstrapRun.objects.first(), first)
    )
    assert list(again) == list(then)


def test_a_blind_annotator_does_not_see_a_runs_verdicts(corpus, words, api_as, curator, annotator, project):
    project.judgements.create(rater=curator, word="fence", value="objective")
    project.blind = True
    project.save()
    words()
    address = f"/api/v1/bootstrap-runs/{BootstrapRun.objects.get().pk}/"
    assert api_as(curator).get(address).json()["verdicts"] == [["fence", "noun", "objective"]]
    assert api_as(annotator).get(address).json()["verdicts"] is None


def test_patterns_are_read_once_unless_their_edition_is_old(corpus, words):
    words()
    Analysis.objects.update(parse=b"unreadable")
    assert words() == ["grief"]
    DocumentPatterns.objects.update(edition=0)
    with pytest.raises(CommandError, match="decompressing"):
        words()


def test_kept_patterns_follow_subsets_and_added_and_deleted_documents(corpus, load, words):
    assert words("--unguarded") == ["grief", "support"]
    load([{"text": "They voiced their outrage. They voiced their scorn.", "subsets": ["late"]}])
    assert words("--unguarded", "--subset", "late") == ["scorn"]
    delete_documents(corpus=corpus, documents=[corpus.documents.get(split="dev").pk])
    assert words("--unguarded") == ["grief", "scorn"]
    empty_bin(corpus=corpus)
    assert DocumentPatterns.objects.count() == 2


def test_kept_patterns_follow_corrected_boundaries(load, words, curator):
    text = "They voiced their outrage. They voiced their scorn."
    document = load([{"text": text, "sentences": [[0, 26], [27, 38], [39, 51]]}]).documents.get()
    assert words("--unguarded") == []
    correct_sentences(author=curator, document=document, sentences=[[0, 26], [27, 51]], revision=revision_of(document))
    assert words("--unguarded") == ["scorn"]


def test_several_corpora_are_read_as_one(load, command):
    load([{"text": "They voiced their outrage."}], corpus="one")
    load([{"text": "They voiced their grief."}], corpus="two")
    result = command("bootstrap", "lab/one", "lab/two", "--method", "basilisk", "--unguarded")
    assert result["candidates"][0]["word"] == "grief"


def test_people_get_a_line_for_each_noun(corpus):
    call_command("bootstrap", "lab/news", "--method", "basilisk", "--unguarded", stdout=(printed := io.StringIO()))
    assert printed.getvalue().split()[:3] == ["1", "grief", "1.585"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seeds", "twit"], "The text of news has none of these seeds: twit."),
        (["--seeds", "painted"], "No pattern in news extracts any"),
        (["--split", "dev"], "none of these seeds"),
        (["--seeds", "?"], "at least one word"),
        (["--rival", "outrage,fence"], "only one category: outrage"),
        (["--rival", "river"], "none of these seeds: river"),
        (["--method", "metaboot", "--rival", "fence"], "has no rival categories"),
        (["--pos", "adj"], "Basilisk cannot find “adj”"),
        (["--verdicts", "0"], "one of the project's runs"),
        (["--min-score", "nan"], "must be from 0"),
        (["--split", "test"], "There are no documents"),
        (["--words", 0], "from 1 to 10,000"),
        (["--method", "magic"], "no method “magic”"),
        (["--min-patterns", 0], "must be from 1"),
    ],
)
def test_a_run_that_cannot_work_is_refused_and_leaves_nothing(corpus, command, options, message):
    with pytest.raises(CommandError, match=message):
        command("bootstrap", "lab/news", "--method", "basilisk", *options)
    assert not BootstrapRun.objects.exists()


def test_a_text_without_nouns_is_refused_plainly(load, command):
    load([{"text": "Oh well."}])
    with pytest.raises(CommandError, match="add more text"):
        command("bootstrap", "lab/news")


def test_a_curator_bootstraps_over_rest_and_only_members_read_the_result(corpus, api_as, curator, outsider, work):
    api, body = api_as(curator), {"project": "lab", "corpora": ["news"], "seeds": [" Outrage", "dismay"]}
    job = api.post(
        "/api/v1/bootstrap-runs/", body | {"method": "basilisk", "rivals": [["fence"]]}, format="json"
    ).json()
    work()
    result = api.get(f"/api/v1/jobs/{job['id']}/").json()["result"]
    address = f"/api/v1/bootstrap-runs/{result['run']}/"
    run = api.get(address).json()
    assert ([candidate["word"] for candidate in run["candidates"]], run["missing_seeds"]) == (["grief"], [])
    assert api_as(outsider).get(address).status_code == 404


def test_a_viewer_cannot_bootstrap(corpus, api_as, viewer):
    assert api_as(viewer).post("/api/v1/bootstrap-runs/", {"project": "lab", "corpora": ["news"]}).status_code == 403


def test_the_page_starts_a_run_and_shows_its_nouns(corpus, browse_as, curator, work):
    pages = browse_as(curator)
    form = {"corpora": "news", "seeds": "outrage; dismay", "words": 5, "smoothing": 0}
    form |= {"method": "basilisk", "rivals": "fence\r\n\r\nsupport\r\n"}
    assert pages.post("/projects/lab/bootstrap/", form).status_code == 302
    work()
    page = pages.get(BootstrapRun.objects.get().get_absolute_url()).text
    assert BootstrapRun.objects.get().parameters["rivals"] == [["fence"], ["support"]]
    assert "grief" in page and f"{math.log2(3) - 1 / 3:.3f}" in page  # a third of its patterns have a rival's seed
