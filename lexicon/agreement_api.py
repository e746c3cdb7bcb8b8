"""Agreement on sense labels and on candidate words, over REST."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.agreement.measures.scales import NOMINAL
from corpora.agreement.measuring import require_sighted, values_in
from corpora.agreement.serializers import ScaleFilter
from lexicon.judgements import agreement_of
from subjsite.accounts.access import fetch_project
from subjsite.rest.views import Endpoint


class JudgementFilter(ScaleFilter):
    on = serializers.ChoiceField(["senses", "words"], default="senses")


class JudgementAgreementSerializer(serializers.Serializer):
    people = serializers.ListField(child=serializers.CharField())
    level = serializers.CharField()
    conflicts = serializers.IntegerField()
    team = serializers.DictField(help_text="Each figure has value, interval, count and reason.")
    pairs = serializers.ListField(child=serializers.DictField())


class JudgementAgreement(Endpoint):
    @extend_schema(parameters=[JudgementFilter], responses=JudgementAgreementSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Intervals resample words, so the senses of one word stay together. `documents` counts those words.

        Gold is no rater.
        """
        project = fetch_project(self.user, slug)
        require_sighted(self.user, project)
        query = self.query(JudgementFilter)
        scale = {"level": query["level"] or NOMINAL, "order": values_in(query["order"])}
        return Response(agreement_of(project.judgements.filter(sense__isnull=query["on"] == "words"), **scale))
