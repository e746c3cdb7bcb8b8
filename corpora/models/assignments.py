"""Who is asked to annotate which documents."""

from django.db import models

from corpora.models.annotations import Layer
from corpora.models.documents import Corpus, Document
from subjsite.accounts.models import User
from subjsite.wording import counted


class Plan(models.Model):
    """How a corpus was last shared out. A corpus without a plan is open to all."""

    corpus = models.OneToOneField(Corpus, models.CASCADE, primary_key=True, related_name="plan")
    people = models.ManyToManyField(User, related_name="+")
    per_document = models.PositiveSmallIntegerField()
    overlap = models.FloatField(help_text="The share of documents that get `per_document` people. The rest get one.")
    seed = models.PositiveIntegerField()

    def __str__(self) -> str:
        team = counted(self.per_document, "annotator")
        if self.per_document == 1 or self.overlap == 1:
            return f"{team} a document"
        return f"{team} on {self.overlap * 100:g}% of the documents, 1 on the rest"


class Assignment(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.CASCADE, related_name="assignments", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "document"], name="one_assignment_per_person")]

    def __str__(self) -> str:
        return f"Document {self.document_id} for user {self.user_id}"


class Priority(models.Model):
    """A document's place in every queue that holds it. It goes when the predictions that it rests on do."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="priority")
    layer = models.ForeignKey(Layer, models.CASCADE, related_name="priorities")
    place = models.IntegerField(help_text="Negative: the other documents follow, with their ids as their places.")

    def __str__(self) -> str:
        return f"Document {self.document_id} at {self.place}"
