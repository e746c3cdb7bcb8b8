"""Agreement figures that are kept, so that reopening them is quick."""

from django.db import models

from corpora.models.documents import Corpus


class AgreementReport(models.Model):
    """It never changes, and can be deleted at any time."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="agreement_reports")
    key = models.CharField(max_length=32, unique=True, help_text="The fingerprint of the work and of the options.")
    data = models.TextField(help_text="JSON, as text because PostgreSQL's own type would reorder its keys.")

    def __str__(self) -> str:
        return f"Agreement in corpus {self.corpus_id}"
