"""When documents last changed. See corpora.updates."""

from django.db import models

from corpora.models.documents import Corpus


class Stamp(models.Model):
    """The last time that a document changed, or one layer's part in it."""

    WHOLE = 0  # stands for the layer when the change is one that every member may see
    RESTORED = -1  # stands for the layer when a backup replaced the corpus. The document is then minus the corpus's id.

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="stamps", db_index=False)
    document_id = models.BigIntegerField(help_text="Not a foreign key: the stamp outlives a deleted document.")
    layer_id = models.BigIntegerField()
    at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "at"], name="stamps_by_time")]
        constraints = [models.UniqueConstraint(fields=["document_id", "layer_id"], name="one_stamp_per_layer")]

    def __str__(self) -> str:
        return f"Document {self.document_id} changed at {self.at}"
