from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.agreement.measuring import require_sighted
from lexicon.blinding import fetch_entry, sets_of
from lexicon.clues import ANY_POS, POLARITIES, STRENGTHS, TAGS, WEAK, Clue
from lexicon.editing import TYPED, add_entry, change_entry, delete_entry
from lexicon.entries.history import edits_of, revert
from lexicon.formats.spelling import MAX_LENGTH, pos_text, stemmed_text, words_of
from lexicon.lexicons import entries_of
from lexicon.listings import MAX_ORIGIN, Sets
from lexicon.models import Entry, EntryChange, Lexicon, LexiconEdit, SetMember
from subjsite.accounts.access import fetch
from subjsite.accounts.models import Role
from subjsite.accounts.projects import named
from subjsite.database import MAX_ID
from subjsite.rest.views import Endpoint


class SetMemberSerializer(serializers.ModelSerializer):
    set = serializers.CharField(max_length=MAX_LENGTH)

    class Meta:
        model = SetMember
        fields = ["set", "strength", "origin"]
        read_only_fields = ["origin"]


class EntrySerializer(serializers.ModelSerializer):
    sets = serializers.SerializerMethodField()
    memberships = SetMemberSerializer(many=True)

    class Meta:
        model = Entry
        fields = ["id", "text", "pos", "words", "strength", "polarity", "sets", "memberships", "origin", "revision"]

    def get_sets(self, entry: Entry) -> list[str]:
        return [member.set.name for member in entry.memberships.all()]

    def to_representation(self, instance: Entry) -> dict[str, Any]:
        """A blind annotator would learn from a raised revision that the word was accepted."""
        request = self.context.get("request")
        blind = request and request.user.blind_in(instance.lexicon.project)
        return super().to_representation(instance) | ({"revision": 1} if blind else {})


class EntryFilter(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True, help_text="Part of a word.")
    pos = serializers.ChoiceField(list(TAGS), required=False, allow_blank=True)
    strength = serializers.ChoiceField(STRENGTHS, required=False, allow_blank=True)
    polarity = serializers.ChoiceField(POLARITIES, required=False, allow_blank=True)
    set = serializers.CharField(required=False, allow_blank=True)


class EntryValues(serializers.Serializer):
    text = serializers.CharField(required=False, max_length=MAX_LENGTH, help_text="A word or a phrase.")
    pos = serializers.CharField(required=False, help_text="One for each word, with spaces between.")
    stemmed = serializers.BooleanField(required=False, help_text="Also match inflections.")
    strength = serializers.ChoiceField(STRENGTHS, required=False, allow_blank=True)
    polarity = serializers.ChoiceField(POLARITIES, required=False, allow_blank=True)
    memberships = serializers.ListField(child=SetMemberSerializer(), required=False, max_length=1000)


class NewEntrySerializer(EntryValues):
    """By default, a weak clue of any part of speech and in any inflection."""

    text = serializers.CharField(max_length=MAX_LENGTH, help_text="A word or a phrase.")
    origin = serializers.CharField(default=TYPED, max_length=MAX_ORIGIN)


class SeenEntry(serializers.Serializer):
    revision = serializers.IntegerField(min_value=1, max_value=2**31 - 1, help_text="The one that you last read.")


class EntryUpdateSerializer(EntryValues, SeenEntry):
    pass


def _values(body: dict[str, Any], clue: Clue | None = None) -> tuple[Clue, Sets | None]:
    """What the body says, and otherwise what the clue has."""
    text, pos, stemmed, strength, polarity = "", ANY_POS, "y", WEAK, ""
    if clue:
        text, pos, stemmed, strength, polarity = clue.text, pos_text(clue), stemmed_text(clue), *clue[1:]
    # An entry is read with its first word's part of speech, and sending that back changes nothing.
    if "pos" in body and not (clue and body["pos"] == clue.words[0].pos):
        pos = body["pos"]
    words = words_of(body.get("text", text), pos, str(body.get("stemmed", stemmed)))
    sets = (
        {member["set"]: member.get("strength", "") for member in body["memberships"]} if "memberships" in body else None
    )
    return Clue(words, body.get("strength", strength), body.get("polarity", polarity)), sets


class Entries(Endpoint):
    @extend_schema(parameters=[EntryFilter], responses=EntrySerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        lexicon, filters = fetch(self.user, Lexicon, pk=pk), self.query(EntryFilter)
        blind = self.user.blind_in(lexicon.project)
        if filters.get("set"):
            named(sets_of(lexicon, blind), filters["set"], field="set")
        return self.page(entries_of(lexicon, blind=blind, **filters), EntrySerializer)

    @extend_schema(request=NewEntrySerializer, responses={201: EntrySerializer})
    def post(self, request: Request, pk: int) -> Response:
        lexicon, body = fetch(self.user, Lexicon, Role.CURATOR, pk=pk), self.body(NewEntrySerializer)
        clue, sets = _values(body)
        entry = add_entry(lexicon, clue, author=self.user, origin=body["origin"], sets=sets)
        return Response(EntrySerializer(entry).data, status=201)


class OneEntry(Endpoint):
    @extend_schema(responses=EntrySerializer)
    def get(self, request: Request, pk: int) -> Response:
        lexicon = fetch_entry(self.user, pk).lexicon
        entry = get_object_or_404(entries_of(lexicon, blind=self.user.blind_in(lexicon.project)), pk=pk)
        return Response(EntrySerializer(entry, context={"request": request}).data)

    @extend_schema(request=EntryUpdateSerializer, responses={200: EntrySerializer, 409: dict})
    def patch(self, request: Request, pk: int) -> Response:
        """Send the fields to change, and `revision`. `memberships` replaces all of them."""
        entry, body = fetch(self.user, Entry, Role.CURATOR, pk=pk), self.body(EntryUpdateSerializer)
        (clue, sets), entry.revision = _values(body, entry.clue), body["revision"]
        return Response(EntrySerializer(change_entry(entry, clue, author=self.user, sets=sets)).data)

    @extend_schema(parameters=[SeenEntry], responses={204: None, 409: dict})
    def delete(self, request: Request, pk: int) -> Response:
        entry = fetch(self.user, Entry, Role.CURATOR, pk=pk)
        entry.revision = self.query(SeenEntry)["revision"]
        delete_entry(entry, author=self.user)
        return Response(status=204)


class LexiconEditSerializer(serializers.ModelSerializer):
    author = serializers.CharField(allow_null=True)

    class Meta:
        model = LexiconEdit
        fields = ["id", "author", "at", "summary"]


class EntryChangeSerializer(serializers.ModelSerializer):
    entry = serializers.IntegerField(source="entry_id")

    class Meta:
        model = EntryChange
        fields = ["entry", "before", "after"]


class EditFilter(serializers.Serializer):
    entry = serializers.IntegerField(required=False, min_value=1, max_value=MAX_ID, help_text="An entry's id.")


class History(Endpoint):
    @extend_schema(parameters=[EditFilter], responses=LexiconEditSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The lexicon's edits, newest first."""
        lexicon = fetch(self.user, Lexicon, pk=pk)
        require_sighted(self.user, lexicon.project, "the history")
        return self.page(edits_of(lexicon, **self.query(EditFilter)), LexiconEditSerializer)


class Changes(Endpoint):
    @extend_schema(responses=EntryChangeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """Each entry that the edit changed, before and after."""
        edit = fetch(self.user, LexiconEdit, pk=pk)
        require_sighted(self.user, edit.lexicon.project, "the history")
        return self.page(edit.changes.all(), EntryChangeSerializer)


class Revert(Endpoint):
    @extend_schema(request=None, responses={201: LexiconEditSerializer, 409: dict})
    def post(self, request: Request, pk: int) -> Response:
        """Undo the edit with a new one. 409 if one of its entries has changed since."""
        edit = revert(fetch(self.user, LexiconEdit, Role.CURATOR, pk=pk), author=self.user)
        return Response(LexiconEditSerializer(edit).data, status=201)
