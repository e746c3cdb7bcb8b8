from rest_framework import serializers

from lexicon.senses.exchange import RATER_HELP
from lexicon.senses.names import LABELS, POS
from lexicon.senses.resources import RESOURCES
from lexicon.senses.showing import STATUSES


class WordSearch(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="Part of a word.")


class SenseWordFilter(WordSearch):
    status = serializers.ChoiceField(list(STATUSES), default="", allow_blank=True)


class SenseWordSerializer(serializers.Serializer):
    word = serializers.CharField()
    senses = serializers.IntegerField()
    mine = serializers.IntegerField(help_text="The senses that you have labelled.")
    settled = serializers.IntegerField()
    disputed = serializers.IntegerField()
    model_labelled = serializers.IntegerField(help_text="The senses that have only the starter's label.")


class SenseFilter(serializers.Serializer):
    word = serializers.CharField()
    pos = serializers.ChoiceField(POS, default="", allow_blank=True)


class SenseSerializer(serializers.Serializer):
    word = serializers.CharField(source="name.lemma")
    key = serializers.CharField(source="name.key")
    inventory = serializers.CharField(source="name.inventory")
    pos = serializers.CharField()
    gloss = serializers.CharField(source="meaning.gloss")
    examples = serializers.ListField(source="meaning.examples", child=serializers.CharField())
    synonyms = serializers.ListField(source="meaning.synonyms", child=serializers.CharField())
    hypernym = serializers.CharField(source="meaning.hypernym")
    mine = serializers.CharField(allow_null=True)
    labels = serializers.DictField(child=serializers.CharField(), help_text="By rater.")
    gold = serializers.CharField(allow_null=True)
    settled = serializers.CharField(allow_null=True, help_text="Gold, else what all the raters say.")
    has_model_label = serializers.BooleanField()
    model_label = serializers.CharField(allow_null=True, help_text="The starter's. Null until you give your own.")


class SenseLabelSerializer(serializers.Serializer):
    key = serializers.CharField()
    word = serializers.CharField(default="", allow_blank=True, help_text="Needed unless the key is WordNet's.")
    label = serializers.ChoiceField(list(LABELS), allow_blank=True, help_text="Empty takes it back.")  # type: ignore[assignment]
    gold = serializers.BooleanField(default=False, help_text="A curator's ruling, not their own label.")


class SenseImportSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    rater = serializers.CharField(default="", allow_blank=True, help_text=RATER_HELP)


class SenseExportFilter(serializers.Serializer):
    settled = serializers.BooleanField(default=False, help_text="One label a sense, the model-labelled ones too.")


class SenseResourceSerializer(serializers.Serializer):
    resource = serializers.ChoiceField(list(RESOURCES))


class TaggedWordSerializer(serializers.Serializer):
    word = serializers.CharField()


class CollapsedSerializer(serializers.Serializer):
    subjective = serializers.IntegerField()
    objective = serializers.IntegerField()
    model_labelled = serializers.IntegerField(help_text="Of those, the ones that rest on the starter's labels.")
    left_out = serializers.DictField(child=serializers.IntegerField(), help_text="By reason.")


class CollapsedWordSerializer(CollapsedSerializer, TaggedWordSerializer):
    pos = serializers.CharField()
    tags = serializers.IntegerField()


class CollapsedCorpusSerializer(CollapsedSerializer):
    ambiguous_words = serializers.IntegerField()
    words = CollapsedWordSerializer(many=True)
