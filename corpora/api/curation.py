from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.annotations import SpanField
from corpora.curation import curating
from corpora.curation.boundaries import boundaries_of, correct_sentences
from corpora.curation.drawing import SHARES
from corpora.curation.duplicates import find_duplicates
from corpora.curation.splits import assign_splits, split_sizes
from corpora.models import Corpus, Document
from corpora.records import SPLITS
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.database import MAX_ID
from subjsite.rest.views import Endpoint


class NewBoundariesSerializer(serializers.Serializer):
    sentences = serializers.ListField(child=SpanField(), help_text="All of the document's sentences.")
    revision = serializers.CharField(help_text="Of the boundaries that you last saw.")


class SentenceLabelFitSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    layer = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    attributes = serializers.DictField()
    fits = serializers.BooleanField(help_text="If not, no sentence has these boundaries, and the label is not used.")


class BoundariesSerializer(NewBoundariesSerializer):
    labels = SentenceLabelFitSerializer(many=True)


class CorrectionSerializer(BoundariesSerializer):
    predictions_removed = serializers.IntegerField()
    job = serializers.IntegerField(allow_null=True, help_text="Analyses a long document. Else that is done already.")


class BoundariesConflictSerializer(serializers.Serializer):
    detail = serializers.CharField()
    current = BoundariesSerializer()


class CopySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    split = serializers.ChoiceField(SPLITS, allow_null=True)
    text_hash = serializers.CharField()
    annotations = serializers.IntegerField()
    spare = serializers.BooleanField(help_text="Another copy stays, and you see no work on this one.")


class DuplicatesSerializer(serializers.Serializer):
    exact = serializers.BooleanField(help_text="If not, the texts differ in case or white space.")
    across_splits = serializers.BooleanField()
    documents = CopySerializer(many=True)


class NewSplitsSerializer(serializers.Serializer):
    train = serializers.IntegerField(default=SHARES["train"], help_text="The three percentages add up to 100.")
    dev = serializers.IntegerField(default=SHARES["dev"])
    test = serializers.IntegerField(default=SHARES["test"])
    seed = serializers.IntegerField(default=0)
    overwrite = serializers.BooleanField(default=False, help_text="Also move documents that have a split.")


class SplitSizesSerializer(serializers.Serializer):
    train = serializers.IntegerField()
    dev = serializers.IntegerField()
    test = serializers.IntegerField()
    none = serializers.IntegerField()


class SplitsOutcomeSerializer(SplitSizesSerializer):
    changed = serializers.IntegerField()
    across_splits = serializers.IntegerField(help_text="Texts whose copies were, and still are, in different splits.")


class BinnedSerializer(serializers.ModelSerializer):
    class Meta:
        model = Document
        fields = ["id", "name", "length", "deleted_at"]


class ChosenDocumentsSerializer(serializers.Serializer):
    documents = serializers.ListField(child=serializers.IntegerField(min_value=1, max_value=MAX_ID))


class DocumentCountSerializer(serializers.Serializer):
    documents = serializers.IntegerField(help_text="How many were affected.")


class Sentences(Endpoint):
    @extend_schema(responses=BoundariesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(boundaries_of(fetch(self.user, Document, pk=pk), self.user))

    @extend_schema(
        request=NewBoundariesSerializer, responses={200: CorrectionSerializer, 409: BoundariesConflictSerializer}
    )
    def put(self, request: Request, pk: int) -> Response:
        """Correct the boundaries. This redoes the analysis and removes the document's predictions."""
        document = fetch(self.user, Document, Role.CURATOR, pk=pk)
        done = correct_sentences(author=self.user, document=document, **self.body(NewBoundariesSerializer))
        effects = {"predictions_removed": done.predictions_removed, "job": done.job and done.job.pk}
        return Response(boundaries_of(done.document, self.user) | effects)


class DuplicateTexts(Endpoint):
    @extend_schema(responses=DuplicatesSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Groups of documents with the same text, also after folding case and white space."""
        groups = find_duplicates(fetch(self.user, Corpus, pk=pk), self.user)
        return self.get_paginated_response(
            [
                {
                    "exact": group.exact,
                    "across_splits": group.across_splits,
                    "documents": [asdict(copy) | {"split": copy.split or None} for copy in group.documents],
                }
                for group in self.paginate_queryset(groups) or ()
            ]
        )


class Splits(Endpoint):
    @extend_schema(responses=SplitSizesSerializer)
    def get(self, request: Request, pk: int) -> Response:
        return Response(split_sizes(fetch(self.user, Corpus, pk=pk)))

    @extend_schema(request=NewSplitsSerializer, responses=SplitsOutcomeSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Draw splits. The copies of one text land in one split."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        outcome = assign_splits(corpus=corpus, **self.body(NewSplitsSerializer))
        return Response(split_sizes(corpus) | outcome._asdict())


class Bin(Endpoint):
    @extend_schema(responses=BinnedSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        binned = fetch(self.user, Corpus, Role.CURATOR, pk=pk).documents.binned()
        return self.get_paginated_response(self.paginate_queryset(binned.values(*BinnedSerializer.Meta.fields)))

    @extend_schema(request=ChosenDocumentsSerializer, responses=DocumentCountSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """Move documents of this corpus to its bin."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        return Response({"documents": curating.delete_documents(corpus=corpus, **self.body(ChosenDocumentsSerializer))})

    @extend_schema(responses={200: DocumentCountSerializer})
    def delete(self, request: Request, pk: int) -> Response:
        """Empty the bin, for good. For managers."""
        return Response({"documents": curating.empty_bin(corpus=fetch(self.user, Corpus, Role.MANAGER, pk=pk))})


class Restore(Endpoint):
    @extend_schema(request=ChosenDocumentsSerializer, responses=DocumentCountSerializer)
    def post(self, request: Request, pk: int) -> Response:
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        chosen = self.body(ChosenDocumentsSerializer)
        return Response({"documents": curating.restore_documents(corpus=corpus, **chosen)})
