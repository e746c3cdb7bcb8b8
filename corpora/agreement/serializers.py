"""What the agreement endpoints and pages are asked, and the shape of their answers."""

from typing import Any

from rest_framework import serializers

from corpora.agreement.cases import Narrowing
from corpora.agreement.measures.scales import LEVELS
from corpora.agreement.measuring import Options
from corpora.agreement.tables import LABELS, SPANS
from corpora.records import SPLITS


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, trim_whitespace=False, help_text=help_text)


class ScaleFilter(serializers.Serializer):
    level = serializers.ChoiceField(LEVELS, default="", allow_blank=True, help_text="Default: as the scheme says.")
    order = _text("The values, lowest first, between commas.")


class AgreementFilter(ScaleFilter):
    attribute = _text("An attribute, or an `attribute` of the breakdown. Default: the obvious one.")
    against = _text("A model's layer to compare with people and gold.")
    subset = serializers.ListField(child=serializers.CharField(allow_blank=True), default=list)
    split = serializers.ChoiceField(SPLITS, default="", allow_blank=True)


class AgreementReportFilter(AgreementFilter):
    key = _text("A report's `key`, for the figures as they were then.")


class AgreementDownloadFilter(AgreementReportFilter):
    table = _text("Such as labels-pairs or spans-timeline. Default: every table, or the first chart.")


class AgreementCaseFilter(AgreementFilter):
    of = serializers.ChoiceField([LABELS, SPANS], default=LABELS)
    first = _text("A layer. Alone, it stands against the rest.")
    second = _text("Another layer.")
    first_value = _text("With `second_value`, a cell of a confusion matrix.")
    second_value = _text("See `first_value`.")
    type = _text("Only spans of this type.")
    document = serializers.IntegerField(default=None, allow_null=True)
    since = serializers.DateTimeField(default=None, allow_null=True, help_text="With `until`, a period.")
    until = serializers.DateTimeField(default=None, allow_null=True)
    agreeing = serializers.BooleanField(default=False, help_text="Also list the cases that agree.")


def options_in(query: dict[str, Any]) -> Options:
    named = {name: query[name] for name in ("attribute", "level", "order", "against", "split")}
    return Options(**named, subsets=[subset for subset in query["subset"] if subset])


def narrowing_in(query: dict[str, Any]) -> Narrowing:
    return Narrowing(**{name: query[name] for name in Narrowing.__dataclass_fields__})


class AgreementSerializer(serializers.Serializer):
    attribute = serializers.CharField(allow_null=True)
    level = serializers.CharField(allow_null=True)
    items = serializers.IntegerField(help_text="With labels from two or more people.")
    annotators = serializers.IntegerField()
    observed = serializers.FloatField(allow_null=True)
    krippendorff_alpha = serializers.FloatField(allow_null=True)
    undefined = serializers.CharField(help_text="Why α is null.")
    people = serializers.ListField(child=serializers.CharField())
    labels = serializers.DictField(allow_null=True, help_text="Each figure has value, interval, count and reason.")
    spans = serializers.DictField(allow_null=True)
    breakdown = serializers.ListField(child=serializers.DictField())
    guidelines = serializers.ListField(child=serializers.DateTimeField())
    suggestions = serializers.DictField(
        allow_null=True, help_text="Null unless people saw any: `models`, `documents`, `spans` accepted, and `people`."
    )
    warnings = serializers.ListField(child=serializers.CharField())
    corpus = serializers.CharField()
    key = serializers.CharField()
    computed_at = serializers.DateTimeField()


class AgreementAnswerSerializer(serializers.Serializer):
    rater = serializers.CharField()
    value = serializers.CharField()
    quote = serializers.CharField(help_text="Their own words, if the boundaries differ.")


class AgreementCaseSerializer(serializers.Serializer):
    document = serializers.IntegerField()
    name = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    before = serializers.CharField()
    quote = serializers.CharField()
    after = serializers.CharField()
    answers = AgreementAnswerSerializer(many=True)
