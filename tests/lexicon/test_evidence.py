"""The gold label of a clue's use, the report on coverage and false hits, and an entry's uses."""

import re

import pytest
from django.core.management import CommandError

from corpora.models import Analysis
from corpora.records import Draft
from corpora.subjectivity import DIRECT, EXPRESSIVE
from corpora.text.parse import Parse
from lexicon.clues import Clue, Word
from lexicon.evidence.coverage import Coverage
from lexicon.evidence.gold import Gold
from lexicon.lexicons import add_entries

TEXT = "they fear war and fear peace"
FEAR, WAR = Clue((Word("fear"),), "strong"), Clue((Word("war"),), "weak")
MARKED = [
    Draft(DIRECT, 5, 13, {"polarity": "negative"}),
    Draft(EXPRESSIVE, 23, 28),
    Draft(DIRECT, 18, 22, {"expression-intensity": "neutral"}),
]


def parsed(text=TEXT):
    parse = Parse(text)
    for word in re.finditer(r"\S+", text):
        parse.starts.append(word.start())
        parse.ends.append(word.end())
        parse.lemmas.append(word[0])
        parse.tags.append("NN")
        parse.heads.append(0)
        parse.deps.append("dep")
        parse.pos.append("NOUN")
    parse.breaks.append(len(parse))
    return parse


@pytest.mark.parametrize(
    ("polarities", "expected"),
    [
        ([], (False, "neutral")),
        ([None], (True, "neutral")),
        (["uncertain-positive", "neutral"], (True, "positive")),
        (["negative", "negative"], (True, "negative")),
        (["positive", "negative"], (True, "both")),
        (["both", "neutral"], (True, "both")),
    ],
)
def test_the_covering_expressions_give_a_use_its_polarity(polarities, expected):
    assert Gold(parsed(), [Draft(EXPRESSIVE, 0, 13, {"polarity": p}) for p in polarities]).label(1, 2) == expected


@pytest.mark.parametrize(
    "draft",
    [
        Draft(DIRECT, 5, 9, {"implicit": "true"}),
        Draft(DIRECT, 5, 9, {"expression-intensity": "neutral", "intensity": "high"}),
        Draft(EXPRESSIVE, 6, 6),
        Draft(EXPRESSIVE, 4, 5),
        Draft("attitude", 5, 9),
    ],
)
def test_implicit_empty_and_neutral_spans_are_no_subjective_expressions(draft):
    gold = Gold(parsed(), [draft])
    assert (gold.expressions, gold.label(1, 2).subjective) == ([], False)


def test_an_expression_holds_the_words_that_its_pieces_touch_and_a_phrase_only_whole():
    gold = Gold(parsed(), [Draft(EXPRESSIVE, 5, 8, fragments=[[23, 28]])])
    assert [token for token in range(6) if gold.label(token, token + 1).subjective] == [1, 5]
    assert not gold.label(1, 3).subjective


def test_coverage_and_false_hits_are_counted_over_all_documents():
    coverage = Coverage([FEAR, WAR])
    coverage.add(parsed(), MARKED)
    coverage.add(parsed("war and war"), [])
    report = coverage.report()
    figures = {"coverage": report["coverage"], **report["false_hits"]}
    assert {name: (figure["value"], figure["count"]) for name, figure in figures.items()} == {
        "coverage": (1 / 2, 2),
        "all": (3 / 5, 5),
        "strong": (1 / 2, 2),
        "weak": (pytest.approx(2 / 3), 3),
    }
    assert [(row["word"], row["false_hits"], row["cumulative"]) for row in report["words"]] == [
        ("war", 2, 2 / 3),
        ("fear", 1, 1),
    ]
    assert report["most_frequent"] == [{"entries": 2, "false_hits": 1, "coverage": 1 / 2}]


def test_a_share_of_nothing_is_undefined():
    (coverage := Coverage([FEAR])).add(parsed("peace"), [])
    assert (coverage.report()["coverage"]["value"], coverage.report()["false_hits"]["all"]["value"]) == (None, None)


@pytest.fixture
def own(project, load):
    """The same text settled, unfinished, and finished by two annotators."""

    def finished(*names):
        return [{"name": name, "completed": "2027-01-02T10:00:00Z"} for name in names]

    spans = [draft.as_span() for draft in MARKED]
    corpus = load(
        [
            {
                "name": "open",
                "text": TEXT,
                "layers": [{"name": "a", "completed": None}],
                "annotations": [span | {"layer": "a"} for span in spans],
            },
            {"name": "settled", "text": TEXT, "layers": finished("gold"), "annotations": spans, "subsets": ["a & b"]},
            {"name": "disputed", "text": TEXT, "layers": finished("a", "b")},
        ]
    )
    for document in corpus.documents.all():
        Analysis.objects.create(document=document, tokens=6, lemmas=TEXT, parse=parsed().to_bytes())
    add_entries(lexicon := project.lexicons.create(name="own"), {FEAR: {}, WAR: {}}, origin="test")
    return lexicon


def test_a_report_reads_only_settled_documents(own, command, browse_as, viewer):
    report = command("lexicon_report", "lab/own", "--corpus", "news")
    assert (report["documents"], report["false_hits"]["all"]["count"]) == (1, 3)
    assert report["warnings"] == ["Documents left out, as they are unfinished or await adjudication: 2."]
    assert "q=fear" in browse_as(viewer).get(f"/lexicon-reports/{report['job']}/").text


def test_the_link_to_tag_a_words_uses_keeps_the_reports_subset(own, command, browse_as, viewer):
    report = command("lexicon_report", "lab/own", "--corpus", "news", "--subset", "a & b")
    assert (
        "&amp;corpus=news&amp;subset=a+%26+b&amp;" in browse_as(viewer).get(f"/lexicon-reports/{report['job']}/").text
    )


def test_a_corpus_without_expressions_is_refused_rather_than_taken_for_objective(own, load, command):
    load([{"text": TEXT}], corpus="bare")
    with pytest.raises(CommandError, match="No document in bare has settled subjective expressions"):
        command("lexicon_report", "lab/own", "--corpus", "bare")


def test_an_entrys_uses_are_subjective_or_not_only_where_that_is_settled(own, api_as, browse_as, viewer, annotator):
    path = f"/entries/{own.entries.get(text='fear').pk}/uses/"
    seen, blind = (api_as(user).get(f"/api/v1{path}").json() for user in (viewer, annotator))
    assert [seen[key] for key in ("uses", "annotated", "subjective", "polarities")] == [6, 2, 1, {"negative": 1}]
    assert [line["subjective"] for line in seen["lines"]] == [True, False, None, None, None, None]
    assert [blind[key] for key in ("uses", "annotated", "subjective", "polarities")] == [6, None, None, {}]
    assert {line["subjective"] for line in blind["lines"]} == {None}
    assert ["inside, negative" in browse_as(user).get(path).text for user in (viewer, annotator)] == [True, False]
