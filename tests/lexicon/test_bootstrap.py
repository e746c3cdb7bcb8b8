import io
import math

import pytest
from django.core.management import CommandError, call_command

from lexicon.models import BootstrapRun

FRAMES = ("They voiced their {}.", "They expressed their {}.", "It was a show of {}.")


@pytest.fixture
def corpus(load):
    """Three patterns extract both seeds and "grief", and one of them also "support"."""
    feelings = " ".join(frame.format(noun) for noun in ("outrage", "dismay", "grief") for frame in FRAMES)
    return load([{"text": feelings}, {"text": "They voiced their support. We painted the fence.", "split": "dev"}])


def test_the_command_ranks_the_nouns_that_share_patterns_with_the_papers_seeds(corpus, command):
    result = command("bootstrap", "lab/news")
    [grief] = result["candidates"]
    assert (grief["word"], grief["score"], grief["uses"]) == ("grief", pytest.approx(math.log2(3)), 3)
    assert set(grief["patterns"]) == {"voiced <dobj>", "expressed <dobj>", "show of <np>"}
    assert "twit" in result["warnings"][0] and "outrage" not in result["warnings"][0]
    assert "ran out of nouns" in result["warnings"][1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--min-patterns", 1], ["grief", "support"]),
        (["--min-patterns", 1, "--words", 1], ["grief"]),
        (["--min-patterns", 1, "--max-nouns", 3], ["grief"]),
        (["--seeds", "Grief, outrage"], ["dismay"]),
    ],
)
def test_options_choose_the_seeds_guards_and_number(corpus, command, options, words):
    assert [candidate["word"] for candidate in command("bootstrap", "lab/news", *options)["candidates"]] == words


def test_several_corpora_are_read_as_one(load, command):
    load([{"text": "They voiced their outrage."}], corpus="one")
    load([{"text": "They voiced their grief."}], corpus="two")
    assert command("bootstrap", "lab/one", "lab/two", "--min-patterns", 1)["candidates"][0]["word"] == "grief"


def test_people_get_a_line_for_each_noun(corpus):
    call_command("bootstrap", "lab/news", stdout=(printed := io.StringIO()))
    assert printed.getvalue().split()[:3] == ["1", "grief", "1.585"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--seeds", "twit"], "No pattern in news extracts any of the seeds .twit."),
        (["--split", "dev"], "extracts any of the seeds"),
        (["--split", "test"], "There are no documents"),
        (["--words", 0], "from 1 to 10,000"),
        (["--method", "magic"], "no method “magic”"),
        (["--min-patterns", 0], "at least 1 pattern"),
    ],
)
def test_a_run_that_cannot_work_is_refused_and_leaves_nothing(corpus, command, options, message):
    with pytest.raises(CommandError, match=message):
        command("bootstrap", "lab/news", *options)
    assert not BootstrapRun.objects.exists()


def test_a_text_without_nouns_is_refused_plainly(load, command):
    load([{"text": "Oh well."}])
    with pytest.raises(CommandError, match="add more text"):
        command("bootstrap", "lab/news")


def test_a_curator_bootstraps_over_rest_and_only_members_read_the_result(corpus, api_as, curator, outsider, work):
    api, body = api_as(curator), {"project": "lab", "corpora": ["news"], "seeds": [" Outrage", "dismay"]}
    job = api.post("/api/v1/bootstrap-runs/", body).json()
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
    form = {"corpora": "news", "seeds": "outrage; dismay", "words": 5, "min_patterns": 3, "max_nouns": 20}
    assert pages.post("/projects/lab/bootstrap/", form).status_code == 302
    work()
    page = pages.get(BootstrapRun.objects.get().get_absolute_url()).text
    assert "grief" in page and "1.585" in page
