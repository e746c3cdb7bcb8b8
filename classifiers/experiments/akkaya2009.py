"""The experiments of Akkaya, Wiebe and Mihalcea (2009): SWSD, and what it does for classifiers of text."""

from collections.abc import Iterator
from dataclasses import replace

from classifiers.algorithms.held_out_senses import HeldOutSenses
from classifiers.experiments import contextual_tables, rule_tables, sense_tables
from classifiers.experiments.inputs import Inputs
from subjsite.tables import Table


def tables(inputs: Inputs) -> Iterator[Table]:
    yield from sense_tables.tables(replace(inputs, progress=inputs.part(0, 0.3)))
    trained = HeldOutSenses.train(inputs.sense_examples, inputs.texts, seed=inputs.seed)
    senses = trained if trained.words else None
    yield from rule_tables.tables(inputs, senses)
    yield from contextual_tables.tables(replace(inputs, progress=inputs.part(0.35, 1)), senses)
