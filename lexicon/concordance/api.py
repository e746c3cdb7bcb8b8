from collections.abc import Iterable

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.documents import LabelFilter
from corpora.editing.bulk_labelling import MAX_SPANS, label_spans
from corpora.records import SPLITS
from lexicon.clues import POLARITIES, STRENGTHS, TAGS
from lexicon.concordance.searching import KINDS, MAX_DOWNLOAD, MAX_HITS, SORTS, Hit, Query, search
from subjsite.accounts import audit
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import Role
from subjsite.database import MAX_ID
from subjsite.jsontext import json_text
from subjsite.rest.views import Endpoint
from subjsite.spreadsheets import as_csv
from subjsite.wording import counted


def _text(help_text: str) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text=help_text)


def _choice(choices: Iterable[str], help_text: str = "") -> serializers.ChoiceField:
    return serializers.ChoiceField(list(choices), default="", allow_blank=True, help_text=help_text)


class ConcordanceFilter(LabelFilter):
    find = _choice(KINDS, "Default: words.")
    q = _text("For words and lemmas: one or several in a row. The last may end in *.")
    pos = _choice(TAGS, "For words and lemmas: the first one's part of speech.")
    lexicon = _text("For clues. Default: the project's.")
    set = _text("For clues.")
    strength = _choice(STRENGTHS, "For clues.")
    polarity = _choice(POLARITIES, "For clues.")
    corpus = _text("A name. Default: all.")
    subset = _text("A name. Default: all.")
    split = _choice(SPLITS)
    sort = _choice(SORTS, "Default: document. `informative` gives the uses that lack an S or O tag, best to tag first.")


class PlaceSerializer(serializers.Serializer):
    document = serializers.IntegerField(min_value=1, max_value=MAX_ID)
    start = serializers.IntegerField()
    end = serializers.IntegerField()


class HitSerializer(PlaceSerializer):
    name = serializers.CharField()
    left = serializers.CharField()
    match = serializers.CharField()
    right = serializers.CharField()
    layer = serializers.CharField(help_text="With `type` and `attributes`, empty unless the hit is an annotation.")
    type = serializers.CharField()
    attributes = serializers.DictField()


class ConcordanceSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    next = serializers.URLField(allow_null=True)
    previous = serializers.URLField(allow_null=True)
    capped = serializers.BooleanField(help_text=f"There are more than the first {MAX_HITS:,} hits.")
    unanalysed = serializers.IntegerField(help_text="Documents that could not be searched.")
    tagged = serializers.IntegerField(help_text="Hits that `sort=informative` left out, because they are tagged.")
    results = HitSerializer(many=True)


class BulkLabelSerializer(serializers.Serializer):
    hits = serializers.ListField(child=PlaceSerializer(), max_length=MAX_SPANS)
    type = serializers.CharField(help_text="`sentence` labels the sentence that each hit is in.")
    attributes = serializers.DictField(default=dict)
    gold = serializers.BooleanField(default=False, help_text="For curators. Default: your own layer.")


class LabelledSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    already_there = serializers.IntegerField()
    differing = serializers.IntegerField(help_text="They have this type with other attributes, and were left alone.")


class Hits(Endpoint):
    @extend_schema(
        parameters=[ConcordanceFilter, OpenApiParameter("page", int), OpenApiParameter("page_size", int)],
        responses=ConcordanceSerializer,
    )
    def get(self, request: Request, slug: str) -> Response:
        """Keyword in context."""
        found = search(fetch_project(self.user, slug), self.user, Query(**self.query(ConcordanceFilter)))
        response = self.get_paginated_response([hit._asdict() for hit in self.paginate_queryset(found.hits) or ()])
        response.data.update(capped=found.capped, unanalysed=found.unanalysed, tagged=found.tagged)
        return response


class Download(Endpoint):
    @extend_schema(parameters=[ConcordanceFilter], responses={(200, "text/csv"): str})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The hits as CSV. If there are too many, the file's name says that it holds only the first."""
        query = Query(**self.query(ConcordanceFilter))
        project = fetch_project(self.user, slug)
        found = search(project, self.user, query, limit=MAX_DOWNLOAD)
        audit.record_export(f"Exported {counted(len(found.hits), 'hit')} of the concordance.", project=project)
        rows = ((*hit[:-1], json_text(hit.attributes) if hit.attributes else "") for hit in found.hits)
        name = f"concordance-first-{MAX_DOWNLOAD}.csv" if found.capped else "concordance.csv"
        return HttpResponse(
            as_csv([Hit._fields, *rows]),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": content_disposition_header(True, name)},
        )


class Labels(Endpoint):
    @extend_schema(request=BulkLabelSerializer, responses=LabelledSerializer)
    def post(self, request: Request, slug: str) -> Response:
        """Label hits in one transaction. One that has this type in the layer already is left as it is."""
        project = fetch_project(self.user, slug, Role.ANNOTATOR)
        body = self.body(BulkLabelSerializer)
        spans = [(hit["document"], hit["start"], hit["end"]) for hit in body.pop("hits")]
        return Response(label_spans(author=self.user, project=project, spans=spans, **body)._asdict())
