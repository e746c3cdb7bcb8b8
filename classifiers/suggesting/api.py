"""Suggestions over REST, which is also how the editor gets them."""

from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifiers.algorithms.tasks import SPAN_TYPES
from classifiers.suggesting import offering, sources
from corpora.models import Corpus, Document
from corpora.records import MAX_TEXT
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role, User
from subjsite.rest.views import Endpoint


class SuggestionSourceSerializer(serializers.Serializer):
    model = serializers.CharField(help_text="A spans model: NAME for its newest version now, or NAME@2.")
    despite_agreement = serializers.BooleanField(default=False, help_text=sources.DESPITE_HELP)


class SuggestionReachSerializer(SuggestionSourceSerializer):
    model = serializers.CharField(allow_null=True)
    documents = serializers.DictField(
        child=serializers.IntegerField(),
        allow_null=True,
        help_text="How many are `trained_on`, `too_long`, kept free `for_agreement`, and `suggested` in.",
    )


class RejectionSerializer(serializers.Serializer):
    type = serializers.ChoiceField(SPAN_TYPES)
    start = serializers.IntegerField(min_value=0, max_value=MAX_TEXT)
    end = serializers.IntegerField(min_value=0, max_value=MAX_TEXT)


class RejectionFilter(RejectionSerializer):
    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        for field in fields.values():
            field.required = False
        return fields


class SuggestedSpanSerializer(RejectionSerializer):
    attributes = serializers.DictField(help_text="Its polarity and intensity, where the scheme has those values.")
    confidence = serializers.FloatField(allow_null=True)


class SuggestedSpansSerializer(serializers.Serializer):
    model = serializers.CharField(allow_null=True, help_text="Send it as `suggested_by` with a span that you accept.")
    withheld = serializers.CharField(help_text="Why the corpus's model suggests nothing to you here.")
    suggestions = SuggestedSpanSerializer(many=True)


class CorpusSource(Endpoint):
    def corpus(self, pk: int) -> Corpus:
        return fetch(self.user, Corpus.objects.select_related("project"), Role.CURATOR, pk=pk)

    def answer(self, corpus: Corpus) -> Response:
        if not (source := sources.source_of(corpus)):
            return Response({"model": None, "despite_agreement": False, "documents": None})
        reach = sources.reach_of(corpus, source)._asdict()
        return Response({"model": str(source.model), "despite_agreement": source.despite_agreement, "documents": reach})

    @extend_schema(responses=SuggestionReachSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The model that suggests spans in this corpus's editor."""
        return self.answer(self.corpus(pk))

    @extend_schema(request=SuggestionSourceSerializer, responses=SuggestionReachSerializer)
    def put(self, request: Request, pk: int) -> Response:
        sources.choose_source(corpus := self.corpus(pk), **self.body(SuggestionSourceSerializer))
        return self.answer(corpus)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        sources.stop_suggesting(self.corpus(pk))
        return Response(status=204)


def _asked(user: User, pk: int) -> dict[str, Any]:
    rows = Document.objects.select_related("corpus__project").defer("text")
    return {"user": user, "document": fetch(user, rows, Role.ANNOTATOR, pk=pk)}


class Suggestions(Endpoint):
    @extend_schema(request=None, responses=SuggestedSpansSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """The suggestions that you have neither marked nor rejected. It is recorded that you were shown them."""
        return Response(offering.show_suggestions(**_asked(self.user, pk))._asdict())


class Rejections(Endpoint):
    @extend_schema(request=RejectionSerializer, responses={204: None})
    def put(self, request: Request, pk: int) -> Response:
        """This span is not suggested to you again."""
        offering.reject(**_asked(self.user, pk), **self.body(RejectionSerializer))
        return Response(status=204)

    @extend_schema(parameters=[RejectionFilter], responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        """Take back your rejections in this document: all, or those that match."""
        asked, span = _asked(self.user, pk), self.query(RejectionFilter)
        self.refuse_unknown_filters()
        offering.take_back(**asked, **span)
        return Response(status=204)


urlpatterns = [
    path("corpora/<int:pk>/suggestions/", CorpusSource.as_view()),
    path("documents/<int:pk>/suggestions/", Suggestions.as_view()),
    path("documents/<int:pk>/rejections/", Rejections.as_view()),
]
