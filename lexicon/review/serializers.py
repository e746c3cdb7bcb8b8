from rest_framework import serializers

from lexicon.clues import POLARITIES, TAGS
from lexicon.review.verdicts import DISPUTED, VALUES
from subjsite.database import MAX_ID

MAX_WAITING = 10_000


class ProposedWordSerializer(serializers.Serializer):
    word = serializers.CharField(max_length=100)
    pos = serializers.ChoiceField(list(TAGS), default="noun")


class WhoseVerdictSerializer(ProposedWordSerializer):
    gold = serializers.BooleanField(default=False, help_text="For curators: the ruling. Default: your own verdict.")


class NewWordVerdictSerializer(WhoseVerdictSerializer):
    value = serializers.ChoiceField(VALUES)
    polarity = serializers.ChoiceField(POLARITIES, default="", allow_blank=True)
    run = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID, help_text="The run under review.")


class WordVerdictSerializer(serializers.Serializer):
    rater = serializers.CharField()
    value = serializers.CharField()
    polarity = serializers.CharField()
    gold = serializers.BooleanField()


class JudgedWordSerializer(serializers.Serializer):
    word = serializers.CharField()
    pos = serializers.CharField()
    outcome = serializers.CharField(help_text="Strong, weak, objective or disputed.")
    polarity = serializers.CharField()
    verdicts = WordVerdictSerializer(many=True)


class JudgedWordFilter(serializers.Serializer):
    outcome = serializers.ChoiceField([*VALUES, DISPUTED], default="", allow_blank=True)


class ReviewFilter(serializers.Serializer):
    limit = serializers.IntegerField(default=20, min_value=1, max_value=MAX_WAITING)
    first = serializers.IntegerField(
        required=False, min_value=1, max_value=MAX_WAITING, help_text="The rank of a word to begin with, judged or not."
    )


class ReviewWordSerializer(serializers.Serializer):
    rank = serializers.IntegerField()
    word = serializers.CharField()
    pos = serializers.CharField()
    uses = serializers.IntegerField()
    patterns = serializers.ListField(child=serializers.CharField())
    value = serializers.CharField(help_text="Your verdict, or empty.")
    polarity = serializers.CharField()


class ReviewSerializer(serializers.Serializer):
    proposed = serializers.IntegerField()
    judged = serializers.IntegerField(help_text="By you.")
    words = ReviewWordSerializer(many=True)
    recent = ReviewWordSerializer(many=True)


class DestinationSerializer(serializers.Serializer):
    lexicon = serializers.CharField(allow_null=True, help_text="Its name.")


class ReviewResultsFilter(serializers.Serializer):
    run = serializers.ListField(
        child=serializers.IntegerField(), default=list, help_text="Default: the latest run of each method."
    )


class ReviewTableFilter(ReviewResultsFilter):
    table = serializers.CharField(default="", allow_blank=True, help_text="Default: `accepted` and `sizes`.")


class ReviewResultsSerializer(serializers.Serializer):
    curves = serializers.ListField(
        child=serializers.DictField(),
        help_text="Each has run, method, order and points: [proposed, settled, accepted].",
    )
    sizes = serializers.DictField(child=serializers.DictField(child=serializers.IntegerField()))
