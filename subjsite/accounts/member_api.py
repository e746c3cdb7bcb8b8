"""Members and invitations over REST."""

from django.core.exceptions import PermissionDenied
from django.urls import path
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from subjsite.accounts import invitations
from subjsite.accounts.access import fetch, fetch_project
from subjsite.accounts.members import change_role, members_of, remove_member
from subjsite.accounts.models import Invitation, Membership, Role
from subjsite.accounts.tokens import issue_token
from subjsite.rest.views import Endpoint


class MemberSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    project = serializers.CharField(source="project.slug", read_only=True)
    username = serializers.CharField(source="user.username", read_only=True)
    role = serializers.ChoiceField(Role.choices)


class MemberFilter(serializers.Serializer):
    role = serializers.ChoiceField(Role.choices, required=False)


class InvitationSerializer(serializers.ModelSerializer):
    days = serializers.IntegerField(
        min_value=1, max_value=invitations.MAX_DAYS, default=invitations.DAYS, write_only=True
    )

    class Meta:
        model = Invitation
        fields = ["id", "role", "note", "days", "expires_at"]
        read_only_fields = ["expires_at"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.URLField(read_only=True, help_text="Shown only this once.")

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]


class AcceptanceSerializer(serializers.Serializer):
    secret = serializers.CharField(help_text="The last part of the link.")
    username = serializers.CharField(default="", help_text="With `password`, when you have no account yet.")
    password = serializers.CharField(default="", trim_whitespace=False)


class JoinedSerializer(MemberSerializer):
    token = serializers.CharField(allow_null=True, help_text="An API token, if the account is new.")


class Members(Endpoint):
    @extend_schema(parameters=[MemberFilter], responses=MemberSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        members = members_of(fetch_project(self.user, slug))
        return self.page(members.filter(**self.query(MemberFilter)), MemberSerializer)


class OneMember(Endpoint):
    serializer_class = MemberSerializer

    def patch(self, request: Request, pk: int) -> Response:
        member = fetch(self.user, Membership, Role.MANAGER, pk=pk)
        return Response(MemberSerializer(change_role(member=member, **self.body(MemberSerializer))).data)

    def delete(self, request: Request, pk: int) -> Response:
        """Remove the member, and keep their work."""
        remove_member(fetch(self.user, Membership, Role.MANAGER, pk=pk))
        return Response(status=204)


class Invitations(Endpoint):
    @extend_schema(responses=InvitationSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The invitations that can still be used."""
        return self.page(fetch_project(self.user, slug, Role.MANAGER).invitations.pending(), InvitationSerializer)

    @extend_schema(request=InvitationSerializer, responses={201: NewInvitationSerializer})
    def post(self, request: Request, slug: str) -> Response:
        project = fetch_project(self.user, slug, Role.MANAGER)
        if isinstance(request.auth, AuthToken) and request.auth.expiry:
            raise PermissionDenied("A token that expires cannot invite, since the new account would outlast it.")
        invitation, link = invitations.invite(project=project, author=self.user, **self.body(InvitationSerializer))
        return Response({**InvitationSerializer(invitation).data, "link": request.build_absolute_uri(link)}, status=201)


class OneInvitation(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        invitations.revoke_invitation(fetch(self.user, Invitation, Role.MANAGER, pk=pk))
        return Response(status=204)


class Join(Endpoint):
    permission_classes = [AllowAny]

    @extend_schema(request=AcceptanceSerializer, responses=JoinedSerializer)
    def post(self, request: Request) -> Response:
        """Accept an invitation as the caller, or, without a log-in, with a new account."""
        body = self.body(AcceptanceSerializer)
        invitation = invitations.invitation_for(body.pop("secret"))
        if request.user.is_authenticated:
            member, token = invitations.accept_invitation(invitation=invitation, user=self.user), None
        else:
            member = invitations.accept_as_newcomer(invitation=invitation, **body)
            token = issue_token(member.user)
        return Response({**MemberSerializer(member).data, "token": token})


urlpatterns = [
    path("projects/<str:slug>/members/", Members.as_view()),
    path("members/<int:pk>/", OneMember.as_view()),
    path("projects/<str:slug>/invitations/", Invitations.as_view()),
    path("invitations/<int:pk>/", OneInvitation.as_view()),
    path("join/", Join.as_view()),
]
