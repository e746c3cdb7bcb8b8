"""Discussion of a document."""

from django.db import models

from corpora.models.annotations import InLayer, Layer
from corpora.models.documents import Document
from subjsite.accounts.models import User

MAX_COMMENT = 5000


class Comment(models.Model):
    """It belongs to the layer whose work it is about, and is as blind as that layer."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="comments")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField(max_length=MAX_COMMENT, blank=True)
    start = models.PositiveIntegerField(null=True, help_text="With `end`, the words that it is about.")
    end = models.PositiveIntegerField(null=True)
    flagged = models.BooleanField(default=False, db_index=True, help_text="It still awaits discussion.")
    at = models.DateTimeField(auto_now_add=True)

    objects = InLayer.as_manager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text[:50]

    @property
    def project_id(self) -> int:
        return self.document.project_id

    @property
    def quote(self) -> str:
        return "" if self.start is None else self.document.text[self.start : self.end]
