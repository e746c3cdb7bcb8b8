from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.api.corpora import SelectionSerializer
from lexicon.blinding import fetch_entry
from lexicon.evidence.reporting import report_order
from lexicon.evidence.uses import MAX_LINES, usage_of
from lexicon.models import Lexicon
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.jobs.api import accepted, starts_job
from subjsite.jobs.queueing import enqueue
from subjsite.rest.views import Endpoint


class EntryUseSerializer(serializers.Serializer):
    document = serializers.IntegerField()
    name = serializers.CharField()
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    left = serializers.CharField(allow_blank=True)
    match = serializers.CharField()
    right = serializers.CharField(allow_blank=True)
    subjective = serializers.BooleanField(allow_null=True, help_text="Null where no expressions were marked.")
    polarity = serializers.CharField(allow_null=True)


class EntryUsageSerializer(serializers.Serializer):
    uses = serializers.IntegerField()
    documents = serializers.IntegerField()
    unread = serializers.IntegerField(help_text="Further documents that have the word, beyond the limit.")
    unanalysed = serializers.IntegerField(help_text="Documents that have the word and are not analysed.")
    annotated = serializers.IntegerField(allow_null=True, help_text="Uses in documents with reference expressions.")
    subjective = serializers.IntegerField(allow_null=True, help_text="Those inside a subjective expression.")
    polarities = serializers.DictField(child=serializers.IntegerField(), help_text="Of the subjective uses.")
    lines = EntryUseSerializer(many=True, help_text=f"The first {MAX_LINES} uses.")


class EntryUses(Endpoint):
    @extend_schema(responses=EntryUsageSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """The entry's uses in the project's corpora. A blind annotator is not told which are subjective."""
        entry = fetch_entry(self.user, pk)
        return Response(EntryUsageSerializer(usage_of(entry, self.user)).data)


class Reports(Endpoint):
    @extend_schema(request=SelectionSerializer, responses=starts_job)
    def post(self, request: Request, pk: int) -> Response:
        """Measure the lexicon's coverage and false hits. The job's result is the report."""
        lexicon = fetch(self.user, Lexicon.objects.select_related("project"), Role.CURATOR, pk=pk)
        order = report_order(lexicon, **self.body(SelectionSerializer))
        return accepted(enqueue(order, project=lexicon.project, user=self.user))
