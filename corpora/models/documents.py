"""Corpora, their documents and what is derived from the text."""

from collections.abc import Iterable
from typing import Any, Self

from django.db import connection, models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from corpora.records import MAX_NAME, SPLITS
from subjsite.accounts.models import InProject, Project, User
from subjsite.jobs.models import Job


class Corpus(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="corpora")
    name = models.CharField(max_length=100)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = InProject.as_manager()

    class Meta:
        ordering = ["name", "pk"]
        verbose_name_plural = "corpora"
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_corpus_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("corpus", args=[self.pk])


class Source(models.Model):
    """One import. Its documents are hidden until it is published, so that a single write shows them all."""

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="sources")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="sources")
    file_name = models.CharField(max_length=400)
    made_corpus = models.BooleanField(default=False, help_text="If the import fails, the corpus goes with it.")
    published = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return self.file_name


class DocumentQuerySet(InProject["Document"]):
    def shown(self) -> Self:
        return self.filter(deleted_at=None).exclude(source__in=Source.objects.filter(published=False))

    def binned(self) -> Self:
        return self.filter(deleted_at__isnull=False).order_by("-deleted_at", "pk")

    def visible_to(self, user: User) -> Self:
        return super().visible_to(user).shown()


class WithoutText(models.Manager["Document"]):
    def get_queryset(self) -> DocumentQuerySet:
        return DocumentQuerySet(self.model).select_related("corpus").defer("text", "sentences")

    def visible_to(self, user: User) -> DocumentQuerySet:
        return self.get_queryset().visible_to(user)


class Document(models.Model):
    """Its identity is its name and the hash of its text, which never changes."""

    PROJECT_PATH = "corpus__project"

    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="documents", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=MAX_NAME)
    text_hash = models.CharField(max_length=32)
    length = models.PositiveIntegerField()
    split = models.CharField(max_length=5, blank=True, choices=[(split, split) for split in SPLITS])
    deleted_at = models.DateTimeField(null=True, help_text="A deleted document is hidden, and can be restored.")
    subsets = models.JSONField(default=list)
    metadata = models.JSONField(default=dict)
    sentences = models.JSONField(null=True, help_text="Null until the parser has found them.")
    text = models.TextField()  # last, so that SQLite reads the other columns without it

    objects = DocumentQuerySet.as_manager()
    without_text = WithoutText()

    class Meta:
        indexes = [models.Index(fields=["corpus", "id", "source", "split", "deleted_at"], name="documents_in_order")]
        constraints = [models.UniqueConstraint(fields=["text_hash", "name", "source"], name="one_copy_per_import")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.pk])

    @property
    def project_id(self) -> int:
        return self.corpus.project_id


def of_shown_documents(rows: models.QuerySet[Any, Any], corpora: Iterable[Corpus | int]) -> models.QuerySet[Any, Any]:
    """Rows of these corpora, without those of hidden documents. Few are hidden, so this is quicker than a join."""
    unpublished = Source.objects.filter(published=False)
    hidden = Document.objects.filter(Q(deleted_at__isnull=False) | Q(source__in=unpublished), corpus__in=corpora)
    if connection.vendor == "sqlite":
        return rows.exclude(document__in=hidden)
    return rows.exclude(Exists(hidden.filter(pk=OuterRef("document"))))  # NOT IN crawls once it outgrows the memory


class Facet(models.Model):
    """The index of documents by subset and by metadata value, which the two databases cannot share for JSON."""

    SUBSET = ""  # the key under which subsets are indexed
    MAX_LENGTH = 200

    document = models.ForeignKey(Document, models.CASCADE, related_name="facets")
    corpus = models.ForeignKey(Corpus, models.CASCADE, related_name="facets", db_index=False)
    key = models.CharField(max_length=MAX_LENGTH)
    value = models.CharField(max_length=MAX_LENGTH)

    class Meta:
        indexes = [models.Index(fields=["corpus", "key", "value", "document"], name="documents_by_facet")]

    def __str__(self) -> str:
        return f"{self.key or 'subset'} = {self.value}"


class Analysis(models.Model):
    document = models.OneToOneField(Document, models.CASCADE, primary_key=True, related_name="analysis")
    parser = models.CharField(max_length=100)
    tokens = models.PositiveIntegerField()
    lemmas = models.TextField(help_text="Each lemma once, for the index from lemmas to documents.")
    parse = models.BinaryField(help_text="See corpora.text.parse.")

    class Meta:
        verbose_name_plural = "analyses"

    def __str__(self) -> str:
        return f"Analysis of document {self.pk}"
