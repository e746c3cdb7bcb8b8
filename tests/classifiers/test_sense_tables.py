"""Tables 1 and 2 of the 2009 paper, on cases few enough to count by hand."""

import pytest

from classifiers.algorithms import full_wsd
from classifiers.algorithms.held_out_senses import HeldOutSenses
from classifiers.algorithms.resources import Resources
from classifiers.algorithms.swsd import Example, SenseModel, WordModel, cross_validate
from classifiers.algorithms.tasks import Text
from classifiers.experiments import akkaya2009, rule_tables, sense_tables
from classifiers.experiments.inputs import Inputs
from lexicon.clues import STRONG, Clue, Word
from tests.classifiers.examples import USES, O, S, parsed
from tests.classifiers.test_swsd import use, use_of

CLUES = Resources([Clue((Word(word),), STRONG) for word in ("pain", "absurd")])


def tagged(word, *kinds, **fields):
    """Each kind is a count, a feature, a label and a sense key. Each tag has a document of its own."""
    rows = [row for count, *row in kinds for _ in range(count)]
    return [
        Example(use(feature, word=word), label, f"{word} {number}", key, **fields)
        for number, (feature, label, key) in enumerate(rows)
    ]


def cells(table):
    """By the row's names and the heading."""
    return {
        (", ".join(map(str, row[: table.names])), heading): cell.figure["value"] if cell.figure else cell.value
        for row in table.rows
        for heading, cell in zip(table.headings, row, strict=True)
    }


def sense_tables_of(examples):
    return {table.name: table for table in sense_tables.tables(Inputs([], CLUES, examples, folds=4))}


@pytest.fixture(scope="module")
def counted():
    """A feature gives away the label of "even" and "edge", and nothing gives away that of "skewed"."""
    examples = tagged("even", (12, "a", S, "1"), (8, "b", O, "2"), corpus="first")
    examples += tagged("edge", (21, "a", S, "1"), (9, "b", O, "2"), corpus="first")
    examples += tagged("skewed", (18, "a", O, "1"), (2, "a", S, "2"), corpus="second", by_model=True)
    return sense_tables_of(examples)


def test_table_1_is_micro_averaged_against_each_words_commonest_label(counted):
    found = cells(counted["swsd"])
    expected = {"Words": 3, "Tags": 70, "Baseline": 51 / 70, "Accuracy": 68 / 70, "Improvement": 17 / 70}
    expected |= {"Error reduction": 17 / 19, "Subjective P": 1, "Subjective R": 33 / 35, "Objective P": 35 / 37}
    assert {heading: found["All", heading] for heading in expected} == pytest.approx(expected)
    assert found["All", "p"] == pytest.approx(2 * 0.5**17)
    assert "20 of the 70 labels are model-labelled" in " ".join(counted["swsd"].notes)


def test_a_baseline_of_exactly_70_or_90_percent_is_in_the_higher_group(counted):
    groups, words = cells(counted["swsd"]), cells(counted["swsd-by-word"])
    assert [groups[group, "Baseline"] for group in ("S1", "S2", "S3")] == [0.6, 0.7, 0.9]
    assert [words[word, "Group"] for word in ("even", "edge", "skewed")] == ["S1", "S2", "S3"]


def test_the_answers_are_split_by_corpus_and_by_number_of_tags(counted):
    corpora, sizes = cells(counted["swsd-by-corpus"]), cells(counted["swsd-by-size"])
    assert (corpora["first", "Accuracy"], corpora["second", "Accuracy"]) == (1, 0.9)
    assert (sizes["30 to 99", "Tags"], sizes["Under 30", "Tags"]) == (30, 40)


def test_telling_a_noun_from_a_verb_is_no_gain_over_the_baseline():
    examples = tagged("fight", (9, "noun", O, ""), (1, "noun", S, ""), pos="noun")
    examples += tagged("fight", (9, "verb", S, ""), (1, "verb", O, ""), pos="verb")
    found = cells(sense_tables_of(examples)["swsd"])
    assert [found["All", heading] for heading in ("Words", "Baseline", "Improvement")] == [2, 0.9, 0]


def test_full_wsd_loses_by_confusing_senses_that_share_a_label():
    examples = tagged("w", (12, "a", S, "1"), (2, "a", S, "2"), (6, "b", O, "3"), (4, "b", O, ""))
    found = cells(sense_tables_of(examples)["full-wsd"])
    assert found["SWSD, subjectivity", "Tags"] == 20
    assert [value for (_, heading), value in found.items() if heading == "Accuracy"] == [1, 18 / 20, 1]


def test_full_wsd_has_swsds_folds_and_accepts_any_sense_of_a_tag():
    examples = tagged("w", (8, "a", S, "2"), (1, "a", S, "1 2"), (8, "b", O, "3"))
    guesses = list(full_wsd.cross_validate(examples, seed=3))
    assert [guess.example for guess in guesses] == [outcome.example for outcome in cross_validate(examples, seed=3)]
    assert all(guess.right for guess in guesses)


def test_full_wsd_need_not_guess_the_inventory():
    examples = tagged("w", (6, "a", S, "w_1"), (6, "a", S, "w%1:09:00::"))
    assert all(guess.right for guess in full_wsd.cross_validate(examples, seed=0))


def test_sense_tables_say_what_they_lack():
    keyless = tagged("w", (3, "a", S, ""), (3, "b", O, ""))
    assert "no sense keys" in sense_tables_of(keyless)["full-wsd"].missing
    assert "one document" in sense_tables_of([e._replace(document="d") for e in keyless])["swsd"].missing
    assert "import SemCor" in sense_tables_of([])["swsd"].missing


@pytest.fixture(scope="module")
def pains():
    return [Example(use_of("pain", text), label, text) for text, label in USES]


def labelled(text, label, **fields):
    return Text(parsed(text), text, sentence_labels=[label], **fields)


def test_no_text_gets_a_sense_from_a_model_that_learned_from_it(pains):
    text = labelled("The pain in her knee eased after surgery.", O)
    wrong = [Example(use_of("pain", text.parse.text), S, text.key)] * 5
    assert HeldOutSenses.train(pains + wrong, [], seed=0).sense_at(text.parse, 1) == S
    assert HeldOutSenses.train(pains + wrong, [text], seed=0).sense_at(text.parse, 1) == O
    assert (
        HeldOutSenses.train([pains[-1]._replace(document=text.key), *wrong], [text], seed=0).sense_at(text.parse, 1)
        is None
    )


def test_table_2_compares_the_rules_with_and_without_senses(pains):
    texts = [
        labelled("The pain in her toe eased after surgery.", O),  # undecided, but objective with senses
        labelled("That absurd dentist is such a pain!", S),
        labelled("It passed on Monday.", S),
        labelled("The pain in her arm eased after surgery.", O, scored=False),
    ]
    senses = SenseModel({"pain": WordModel.train(pains)})
    covered, every = map(cells, rule_tables.tables(Inputs(texts, CLUES), senses))
    headings = ("Sentences", "Accuracy", "Objective P", "Subjective R")
    assert [covered["Original", heading] for heading in headings] == [2, 1 / 2, None, 1]
    assert [covered["Sense-aware", heading] for heading in (*headings, "Changed")] == [2, 1, 1, 1, 1]
    assert [every["Sense-aware", heading] for heading in headings] == pytest.approx([3, 2 / 3, 1 / 2, 1 / 2])


def test_the_random_rules_ignore_only_covered_clues_at_the_stated_rates(pains):
    pain, absurd = parsed("That dentist is such a pain!"), parsed("It is absurd.")
    texts = [Text(parse, str(n), sentence_labels=[O]) for n, parse in enumerate([pain, absurd] * 300)]
    _, every = map(cells, rule_tables.tables(Inputs(texts, CLUES), SenseModel({"pain": WordModel.train(pains)})))
    assert every["Random, at the paper's rate", "Changed"] == pytest.approx(0.429 * 300, abs=25)
    assert every["Random, at SWSD's rate", "Changed"] == 0


def test_a_table_without_its_input_leaves_the_others_running(pains):
    made = {table.name: table for table in akkaya2009.tables(Inputs([], CLUES, pains))}
    assert made["swsd"].rows
    assert "No sentence has a label" in made["rules"].missing
    made = {t.name: t for t in akkaya2009.tables(Inputs([labelled("It is absurd.", S)], CLUES, pains))}
    assert "No labelled sentence has a clue that SWSD covers" in made["rules"].missing
