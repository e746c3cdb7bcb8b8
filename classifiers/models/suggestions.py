"""Which model suggests spans in a corpus's editor, and what people have turned down."""

from django.db import models

from classifiers.models.versions import ModelVersion
from corpora.models import Corpus, Document
from corpora.records import MAX_LABEL
from subjsite.accounts.models import User


class SuggestionSource(models.Model):
    """A corpus without one has no suggestions."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="suggestion_source")
    model = models.ForeignKey(ModelVersion, models.CASCADE, related_name="+")
    despite_agreement = models.BooleanField(help_text="Suggest also where the work counts toward agreement.")

    def __str__(self) -> str:
        return f"{self.model} suggests in corpus {self.corpus_id}"


class Rejection(models.Model):
    """No model suggests this span to this person again."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="rejections", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    type = models.CharField(max_length=MAX_LABEL)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "user", "type", "start", "end"], name="one_rejection_per_span")
        ]

    def __str__(self) -> str:
        return f"No {self.type} at {self.start}–{self.end}"
