from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.adjudication.awaiting import awaiting, next_after, summaries
from corpora.adjudication.deciding import decide, merge_document
from corpora.adjudication.loading import rulings_of, sheet_of
from corpora.adjudication.merging import ACTIONS, MAJORITY, RULES, UNANIMOUS
from corpora.adjudication.showing import DIGEST, Viewing
from corpora.adjudication.whole_corpus import start_merge
from corpora.api.annotations import MAX_PARTS, SpanField, StateSerializer
from corpora.models import Corpus, Document
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.rest.views import Endpoint


class RuleSerializer(serializers.Serializer):
    rule = serializers.ChoiceField(RULES, default=UNANIMOUS, help_text="Which cases count as agreed.")


class NamesSerializer(serializers.Serializer):
    hide_names = serializers.BooleanField(default=False)


class ViewingSerializer(RuleSerializer, NamesSerializer):
    pass


class NewDecisionSerializer(ViewingSerializer):
    case = serializers.CharField(help_text="The case's `key`.")
    revision = serializers.CharField(min_length=DIGEST, help_text="The case's revision that you last saw.")
    action = serializers.ChoiceField(ACTIONS, help_text="`keep` confirms the span that gold has.")
    version = serializers.IntegerField(required=False, help_text="An index into `versions`, to take or to edit.")
    start = serializers.IntegerField(required=False)
    end = serializers.IntegerField(required=False)
    attributes = serializers.DictField(required=False)
    fragments = serializers.ListField(child=SpanField(), max_length=MAX_PARTS, required=False)


class DocumentMergeSerializer(ViewingSerializer):
    revision = serializers.CharField(min_length=DIGEST, help_text="The board's revision that you last saw.")
    finish = serializers.BooleanField(default=False, help_text="Also complete gold. No dispute may be open.")


class CorpusMergeSerializer(serializers.Serializer):
    rule = serializers.ChoiceField(RULES, default=MAJORITY)


class VotesSerializer(serializers.Serializer):
    votes = serializers.IntegerField()
    annotators = serializers.ListField(child=serializers.CharField(), required=False)


class CaseVersionSerializer(StateSerializer, VotesSerializer):
    links = serializers.DictField(help_text="For each slot, the keys of cases.")


class GoldSpanSerializer(StateSerializer):
    id = serializers.IntegerField()


class DecisionSourceSerializer(serializers.Serializer):
    annotation = serializers.IntegerField()
    layer = serializers.CharField()


class DecisionSerializer(serializers.Serializer):
    annotation = serializers.IntegerField(allow_null=True, help_text="Its span in gold.")
    action = serializers.ChoiceField(ACTIONS)
    rule = serializers.CharField(allow_null=True, help_text="The rule that decided. Null if a person did.")
    by = serializers.CharField(allow_null=True, help_text="Who decided, or had the rule applied.")
    at = serializers.DateTimeField()
    voters = serializers.IntegerField()
    taken = VotesSerializer(help_text="Whose version was used.")
    sources = DecisionSourceSerializer(many=True, required=False)


class AdjudicationCaseSerializer(serializers.Serializer):
    key = serializers.CharField()
    revision = serializers.CharField()
    status = serializers.CharField(help_text="open, agreed, decided, or changed after it was decided.")
    proposal = serializers.CharField(allow_null=True, help_text="What a merge does with an agreed case.")
    voters = serializers.IntegerField()
    versions = CaseVersionSerializer(many=True, help_text="Most votes first, then in reading order.")
    against = VotesSerializer(help_text="The voters who marked nothing here.")
    gold = GoldSpanSerializer(allow_null=True)
    decision = DecisionSerializer(allow_null=True)
    lost_links = serializers.ListField(child=serializers.CharField(), help_text="Slots whose target was rejected.")


class BoardSerializer(serializers.Serializer):
    document = serializers.IntegerField()
    rule = serializers.ChoiceField(RULES)
    revision = serializers.CharField()
    finished = serializers.BooleanField()
    finishers = serializers.IntegerField(help_text="How many annotators' expressions are compared.")
    disputes = serializers.IntegerField(help_text="The cases that are open or changed.")
    cases = AdjudicationCaseSerializer(many=True)
    other_gold = GoldSpanSerializer(many=True, help_text="Gold's spans that belong to no case.")


class MergedBoardSerializer(BoardSerializer):
    next = serializers.IntegerField(allow_null=True, help_text="After finishing, the next document that awaits.")


class BoardConflictSerializer(serializers.Serializer):
    detail = serializers.CharField()
    current = BoardSerializer()


class AwaitingSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    annotators = serializers.IntegerField()
    cases = serializers.IntegerField()
    disputes = serializers.IntegerField()


def _viewing(fields: dict[str, Any]) -> Viewing:
    return Viewing(fields.pop("rule", UNANIMOUS), names=not fields.pop("hide_names"))


class OfDocument(Endpoint):
    def document(self, pk: int) -> Document:
        return fetch(self.user, Document.objects.select_related("corpus").defer("text"), Role.CURATOR, pk=pk)


class DocumentBoard(OfDocument):
    @extend_schema(parameters=[ViewingSerializer], responses=BoardSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The annotators' versions, aligned into cases. This writes nothing."""
        document = self.document(pk)
        return Response(_viewing(self.query(ViewingSerializer)).board(sheet_of(document)))

    @extend_schema(
        request=DocumentMergeSerializer, responses={200: MergedBoardSerializer, 409: BoardConflictSerializer}
    )
    def post(self, request: Request, pk: int) -> Response:
        """Write the agreed cases to gold."""
        document, body = self.document(pk), self.body(DocumentMergeSerializer)
        viewing = _viewing(body)
        merge_document(author=self.user, document=document, viewing=viewing, **body)
        return Response(viewing.board(sheet_of(document)) | {"next": next_after(document) if body["finish"] else None})


class Decisions(OfDocument):
    @extend_schema(parameters=[NamesSerializer], responses=DecisionSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Gold's provenance: the decisions in force, newest first."""
        rulings = self.paginate_queryset(rulings_of([self.document(pk).pk])[pk])
        return self.get_paginated_response(list(map(_viewing(self.query(NamesSerializer)).ruling, rulings or ())))

    @extend_schema(request=NewDecisionSerializer, responses={200: BoardSerializer, 409: BoardConflictSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Decide a case, or decide it again. An edit without `version` changes the span that gold has."""
        document, body = self.document(pk), self.body(NewDecisionSerializer)
        viewing = _viewing(body)
        decide(author=self.user, document=document, viewing=viewing, **body)
        return Response(viewing.board(sheet_of(document)))


class WholeCorpus(Endpoint):
    @extend_schema(parameters=[RuleSerializer], responses=AwaitingSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The documents that await adjudication."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        ids = self.paginate_queryset(awaiting(corpus)) or []
        return self.get_paginated_response(summaries(corpus, ids, **self.query(RuleSerializer)))

    @extend_schema(request=CorpusMergeSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Merge them all into gold by a rule. Disputes stay open."""
        corpus = fetch(self.user, Corpus, Role.CURATOR, pk=pk)
        return accepted(start_merge(user=self.user, corpus=corpus, **self.body(CorpusMergeSerializer)))


urlpatterns = [
    path("documents/<int:pk>/adjudication/", DocumentBoard.as_view()),
    path("documents/<int:pk>/decisions/", Decisions.as_view()),
    path("corpora/<int:pk>/adjudication/", WholeCorpus.as_view()),
]
