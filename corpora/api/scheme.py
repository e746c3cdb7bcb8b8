"""The scheme over REST. Names can hold any character, so a part is addressed by fields and not by a path."""

from dataclasses import fields
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from corpora.models import ProjectScheme
from corpora.scheme import KINDS, MAX_CHOICES
from corpora.schemes import editing as scheme_editing
from corpora.schemes.parts import PROTECTED, Part, warning_for
from subjsite.accounts.access import fetch_project
from subjsite.accounts.models import BuiltInScheme, Project, Role
from subjsite.rest.views import Endpoint


class AttributeSerializer(serializers.Serializer):
    name = serializers.CharField()
    kind = serializers.CharField(help_text=", ".join(KINDS))
    values = serializers.ListField(child=serializers.CharField())
    ordered = serializers.BooleanField()
    keys = serializers.DictField(child=serializers.CharField(), help_text="The editor's key for each value.")


class SlotSerializer(serializers.Serializer):
    name = serializers.CharField()
    target = serializers.CharField(help_text="The type that it links to. Empty for any.")
    key = serializers.CharField()


class TypeSerializer(serializers.Serializer):
    name = serializers.CharField()
    colour = serializers.CharField()
    key = serializers.CharField()
    attributes = AttributeSerializer(many=True)
    links = SlotSerializer(many=True)


class SchemeSerializer(serializers.Serializer):
    types = TypeSerializer(many=True)


class EditedSchemeSerializer(SchemeSerializer):
    affected = serializers.IntegerField(help_text="How many annotations were changed or deleted.")


class SwitchSerializer(serializers.Serializer):
    built_in = serializers.ChoiceField(BuiltInScheme.values)


def _name(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, **options)


class PartSerializer(serializers.Serializer):
    type = _name()
    attribute = _name(required=False)
    value = _name(required=False, help_text="A value of `attribute`.")
    slot = _name(required=False, help_text="A link slot, instead of `attribute`.")


class PartSettingsSerializer(PartSerializer):
    key = serializers.CharField(required=False, allow_blank=True, help_text="For a type, value or slot.")
    colour = serializers.CharField(required=False, help_text="For a type, such as #1c7ed6.")
    target = _name(required=False, allow_blank=True, help_text="For a slot: the type it links to, or empty for any.")
    ordered = serializers.BooleanField(required=False, allow_null=True, help_text="For an attribute.")
    values = serializers.ListField(
        child=_name(allow_blank=True), required=False, max_length=MAX_CHOICES, help_text="An attribute's, in order."
    )


class NewPartSerializer(PartSettingsSerializer):
    kind = serializers.CharField(required=False, help_text=f"For an attribute: {', '.join(KINDS)}. Default: choice.")


class PartEditSerializer(PartSettingsSerializer):
    name = _name(required=False, help_text="A new name, which annotations follow.")


class MergeSerializer(PartSerializer):
    into = _name(help_text="The name of the part, at the same level, that stays.")
    prefer = _name(required=False, help_text="Where two attributes differ, the name of the one whose value stays.")


class DeletionSerializer(PartSerializer):
    affected = serializers.IntegerField(default=0, help_text="How many annotations use the part, as a confirmation.")


class UseSerializer(serializers.Serializer):
    affected = serializers.IntegerField(help_text="How many annotations use the part.")
    protected = serializers.BooleanField(help_text="It cannot be renamed, merged or deleted.")
    warning = serializers.CharField()


class SchemeEndpoint(Endpoint):
    def order(self, slug: str, serializer: type[PartSerializer]) -> dict[str, Any]:
        """The project, the part and the other fields that were sent."""
        project = fetch_project(self.user, slug, Role.MANAGER)
        sent = self.query(serializer) if self.request.method in ("GET", "DELETE") else self.body(serializer)
        part = Part(**{f.name: sent.pop(f.name) for f in fields(Part) if f.name in sent})
        return {"project": project, "part": part, **{name: value for name, value in sent.items() if value is not None}}

    def answer(self, project: Project, status: int = 200, **more: int) -> Response:
        return Response(ProjectScheme.of(project.pk).to_data() | more, status=status)


class WholeScheme(SchemeEndpoint):
    serializer_class = SchemeSerializer

    def get(self, request: Request, slug: str) -> Response:
        return self.answer(fetch_project(self.user, slug))

    @extend_schema(request=SwitchSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Replace the scheme with a built-in one. Refused if that has no place for some annotation."""
        project = fetch_project(self.user, slug, Role.MANAGER)
        scheme_editing.switch_scheme(project=project, **self.body(SwitchSerializer))
        return self.answer(project)


class OnePart(SchemeEndpoint):
    serializer_class = EditedSchemeSerializer

    @extend_schema(parameters=[PartSerializer], responses=UseSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """What renaming, merging or deleting the part would affect."""
        order = self.order(slug, PartSerializer)
        project, part = order["project"], order["part"]
        part.within(ProjectScheme.of(project.pk))
        affected = scheme_editing.Uses(project, part.type).of(part)
        return Response({"affected": affected, "protected": part in PROTECTED, "warning": warning_for(part)})

    @extend_schema(request=NewPartSerializer, responses={201: SchemeSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add a part at the address given."""
        order = self.order(slug, NewPartSerializer)
        scheme_editing.add_part(**order)
        return self.answer(order["project"], 201)

    @extend_schema(request=PartEditSerializer)
    def patch(self, request: Request, slug: str) -> Response:
        order = self.order(slug, PartEditSerializer)
        return self.answer(order["project"], affected=scheme_editing.change_part(**order)[1])

    @extend_schema(parameters=[DeletionSerializer], responses={200: EditedSchemeSerializer})
    def delete(self, request: Request, slug: str) -> Response:
        """Delete the part for good. Unless `affected` is right, the answer is 409 with the number in `current`."""
        order = self.order(slug, DeletionSerializer)
        return self.answer(order["project"], affected=scheme_editing.delete_part(**order))


class Merges(SchemeEndpoint):
    @extend_schema(request=MergeSerializer, responses=EditedSchemeSerializer)
    def post(self, request: Request, slug: str) -> Response:
        order = self.order(slug, MergeSerializer)
        return self.answer(order["project"], affected=scheme_editing.merge_part(**order))
