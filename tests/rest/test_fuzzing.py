"""schemathesis sends every operation in the schema generated input. benchmarks/api_fuzz.py sends more."""

import os
import random
import re
from collections import Counter
from copy import deepcopy

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.validation import validate_schema
from hypothesis import Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks

from subjsite.accounts.tokens import KEY_LENGTH, issue_token
from tests.test_access import SECRET, upload_of, work_of, world  # noqa: F401

EXAMPLES, SEED = int(os.environ.get("FUZZ_EXAMPLES", 4)), int(os.environ.get("FUZZ_SEED", 0))
MODES = os.environ.get("FUZZ_MODES", "positive").split()  # input that breaks the schema is slow to generate
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
AWKWARD = {int: [2**31, 2**63, -(2**63) - 1, 10**30], str: ["a\0b", "x" * 5000, "%", "😀", '"', ""]}


@pytest.fixture(scope="module")
def generated():
    GENERATOR_STATS.reset()
    return SchemaGenerator().get_schema(public=True)


@pytest.fixture
def description(generated):
    return deepcopy(generated)


@pytest.fixture
def app(settings):
    """As with Django's test client, a request must leave the test's connection open."""
    settings.ALLOWED_HOSTS = ["localhost"]
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def mixed(value, real, dice, name=""):
    """Generated input with most names replaced by real ones, so that it gets far, and some values by awkward ones."""
    if name in real and dice.random() < 0.8:
        value = real[name]
    if isinstance(value, dict):
        return {key: mixed(inner, real, dice, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [mixed(inner, real, dice) for inner in value]
    return dice.choice(AWKWARD[type(value)]) if type(value) in AWKWARD and dice.random() < 0.1 else value


def test_the_schema_is_valid_and_has_no_warnings(description):
    validate_schema(description)
    assert not GENERATOR_STATS


def test_the_checks_notice_an_answer_outside_the_schema(description, app, manager):
    description["components"]["schemas"]["Account"]["properties"]["username"] = {"type": "integer"}
    case = schemathesis.openapi.from_dict(description)["/api/v1/account/"]["GET"].Case()
    answer = case.call(app=app, headers={"Authorization": f"Token {issue_token(manager)}"})
    with pytest.raises(FailureGroup):
        case.validate_response(answer, checks=CHECKS)


@pytest.mark.starter
def test_no_input_causes_a_server_error_or_an_answer_outside_the_schema(description, app, world, manager):  # noqa: F811
    document, ids = world
    ids |= work_of(manager, document) | {"uploads": upload_of(manager, document.corpus.project)}
    ids["tokens"], headers = issue_token(manager)[:KEY_LENGTH], {"Authorization": f"Token {issue_token(manager)}"}
    real = {"project": "lab", "corpora": [SECRET], "document": document.pk, "documents": [document.pk], "revision": 1}
    real |= {"type": "agent", "start": 0, "end": 10, "layer": "gold", "attributes": {}, "links": {}, "page": 1}
    real |= {"people": ["manager"], "q": "anger"}
    for operation in (operation for methods in description["paths"].values() for operation in methods.values()):
        content = operation.get("requestBody", {}).get("content", {})
        if "negative" not in MODES and "application/json" in content:  # few requests reach further as JSON
            operation["requestBody"]["content"] = {"application/json": content["application/json"]}
    schema, dice = schemathesis.openapi.from_dict(description), random.Random(SEED)
    schema.app = app
    failures, statuses = {}, Counter()

    def send(case):
        for word, name in re.findall(r"([\w-]+)/{(\w+)}", case.path):
            if dice.random() < 0.9:
                case.path_parameters[name] = ids[word]
            elif isinstance(ids[word], int):
                case.path_parameters[name] = dice.choice([0, 2**63, 10**30])
        case.query = mixed({k: v for k, v in (case.query or {}).items() if dice.random() < 0.5}, real, dice)
        if case.media_type == "application/json":
            case.body = mixed(case.body, real, dice)
        with transaction.atomic():  # undone, so that a deletion does not hide the next route
            answer = case.call(app=app, headers=headers)
            transaction.set_rollback(True)
        statuses[answer.status_code] += 1
        try:
            case.validate_response(answer, checks=CHECKS)
        except FailureGroup as group:
            told = [str(failure)[:500] for failure in group.exceptions]
            failures.setdefault(case.operation.label, (told, case.path_parameters, case.query, str(case.body)[:300]))

    few = settings(max_examples=EXAMPLES, phases=[Phase.generate], derandomize=False)
    for operation in (result.ok() for result in schema.get_all_operations()):
        for mode in map(schemathesis.GenerationMode, MODES):
            try:
                seed(SEED)(few(given(operation.as_strategy(generation_mode=mode))(send)))()
            except Unsatisfiable:
                assert mode == schemathesis.GenerationMode.NEGATIVE  # it takes no input that could be wrong
    print(f"{statuses.total():,} requests. Statuses: {dict(sorted(statuses.items()))}")
    assert not failures, "\n".join(map(str, failures.items()))
    assert sum(count for status, count in statuses.items() if status < 300) > statuses.total() / 5
