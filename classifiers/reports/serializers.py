"""What the pages and REST take in an address, and what REST answers."""

from typing import Any

from rest_framework import serializers

from classifiers.algorithms.periods import AUTO, PERIODS
from classifiers.algorithms.scores import UNDECIDED
from classifiers.algorithms.tasks import LABELS_OF, NO_SPAN
from classifiers.experiments.api import TableSerializer
from classifiers.reports.comparing import RIGHT

ANSWERS = list(dict.fromkeys([*(label for labels in LABELS_OF.values() for label in labels), UNDECIDED, NO_SPAN]))


def _evaluation(default: str) -> serializers.IntegerField:
    text = f"An evaluation's id, or 0 for the scores from training. By default, {default}."
    return serializers.IntegerField(min_value=0, required=False, help_text=text)


def _optional(text: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text=text, **options)


class ResultFilter(serializers.Serializer):
    evaluation = _evaluation("the newest")


class CellFilter(serializers.Serializer):
    truth = serializers.ChoiceField(ANSWERS, required=False, help_text="Without this and `answer`, the errors.")
    answer = serializers.ChoiceField(ANSWERS, required=False)


class ModelPairFilter(serializers.Serializer):
    first = serializers.CharField(help_text="NAME or NAME@VERSION.")
    second = serializers.CharField()
    first_evaluation = _evaluation("the one that shares most cases")
    second_evaluation = _evaluation("the one that shares most cases")


class RightFilter(serializers.Serializer):
    right = serializers.ChoiceField(
        RIGHT, required=False, help_text="Without it, the cases that they answer differently."
    )


class GroupingFilter(serializers.Serializer):
    by = _optional("`subset`, `split` or `metadata.KEY`.", trim_whitespace=False)
    period = serializers.ChoiceField(list(PERIODS), default=AUTO, help_text="How to group values that are dates.")


class GroupFilter(serializers.Serializer):
    group = _optional("Empty for the documents that have no value.", trim_whitespace=False)
    show = serializers.ChoiceField(ANSWERS)


class AgainstSerializer(serializers.Serializer):
    against = _optional("The name of one person's layer, or gold. By default, the reference labels.")


class ExcerptSerializer(serializers.Serializer):
    document = serializers.IntegerField()
    document_name = serializers.CharField(allow_null=True, help_text="Null, with no text, if it has been deleted.")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    before = serializers.CharField(help_text="The rest of its sentence, if the case is a word.")
    text = serializers.CharField()
    after = serializers.CharField()
    truth = serializers.CharField()


class ScoredCaseSerializer(ExcerptSerializer):
    answer = serializers.CharField()
    confidence = serializers.FloatField(allow_null=True)
    without_senses = serializers.CharField(help_text="The other answer, if SWSD changed it.")


class PairedCaseSerializer(ExcerptSerializer):
    first = serializers.CharField(help_text="The first model's answer.")
    second = serializers.CharField()


class ComparedModelSerializer(serializers.Serializer):
    model = serializers.CharField()
    evaluation = serializers.IntegerField(help_text="0 for the scores from training.")
    accuracy = serializers.FloatField(help_text="On the shared cases. For spans, the share of them that it found.")


class ModelComparisonSerializer(serializers.Serializer):
    first = ComparedModelSerializer()
    second = ComparedModelSerializer()
    summary = serializers.CharField()
    instances = serializers.IntegerField()
    right = serializers.DictField(child=serializers.IntegerField(), help_text=f"Cases by: {', '.join(RIGHT)}.")
    p = serializers.FloatField(allow_null=True, help_text="McNemar's. Null if they are right on the same cases.")
    warnings = serializers.ListField(child=serializers.CharField())
    tables = TableSerializer(many=True)


class BreakdownGroupSerializer(serializers.Serializer):
    group = serializers.CharField(help_text="A value, a month or a year. Empty for the documents that have none.")
    documents = serializers.IntegerField()
    predictions = serializers.IntegerField()
    labels = serializers.DictField(child=serializers.DictField(), help_text="Each `count`, `share` and `interval`.")
