from django.core.management import load_command_class

from benchmarks.experiments import LEXICONS, SENSE_CORPORA, documented


def test_the_pages_commands_parse_and_need_only_what_the_benchmark_imports():
    options = [
        vars(load_command_class("classifiers", name).create_parser("subjsite", name).parse_args(arguments))
        for name, *arguments in documented()
    ]
    assert {own.get("method") or own["name"] for own in options} == {"riloff2003", "akkaya2009", "selftrained"}
    assert {name for own in options for name in own["lexicon"]} == {*LEXICONS, "starter"}
    assert {name for own in options for name in own.get("sense_corpus", ())} == set(SENSE_CORPORA)
