from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from lexicon.comparing.merging import compare, merge
from lexicon.comparing.pairing import KEEP, KINDS, RULES
from lexicon.entries.api import LexiconEditSerializer
from lexicon.listings import Listing
from lexicon.models import Lexicon
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.rest.views import Endpoint


class OtherLexicon(serializers.Serializer):
    other = serializers.CharField(help_text="The name of another lexicon of the project.")


class ComparisonFilter(OtherLexicon):
    outcome = serializers.ChoiceField(KINDS, required=False)


class LexiconMergeSerializer(OtherLexicon):
    conflicts = serializers.ChoiceField(
        RULES, source="rule", default=KEEP, help_text="Where values differ: keep these, or take the other's."
    )


@extend_schema_field(serializers.ListField(child=serializers.DictField()))
class Side(serializers.Field):
    def to_representation(self, value: dict[int, Listing]) -> list[dict[str, Any]]:
        return [{"id": pk, **listing.as_data()} for pk, listing in value.items()]


class ComparedWordSerializer(serializers.Serializer):
    text = serializers.CharField()
    pos = serializers.CharField()
    outcome = serializers.ChoiceField(KINDS, source="kind")
    here = Side()
    there = Side()


class Comparison(Endpoint):
    @extend_schema(parameters=[ComparisonFilter], responses=ComparedWordSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Each word and part of speech of either lexicon, with its entries in both."""
        lexicon, wanted = fetch(self.user, Lexicon, pk=pk), self.query(ComparisonFilter)
        pairs = compare(lexicon, wanted["other"], blind=self.user.blind_in(lexicon.project))
        kinds = [wanted["outcome"]] if wanted.get("outcome") else KINDS
        return self.page([pair for kind in kinds for pair in pairs[kind]], ComparedWordSerializer)


class Merges(Endpoint):
    @extend_schema(request=LexiconMergeSerializer, responses={201: LexiconEditSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Bring the other lexicon's entries into this one."""
        lexicon = fetch(self.user, Lexicon, Role.CURATOR, pk=pk)
        edit = merge(lexicon, author=self.user, **self.body(LexiconMergeSerializer))
        return Response(LexiconEditSerializer(edit).data, status=201)
