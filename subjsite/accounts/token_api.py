"""The caller's account and tokens over REST."""

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from knox.models import AuthToken
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from subjsite.accounts.tokens import KEY_LENGTH, MAX_DAYS, is_read_only, issue_token, revoke_token, tokens_of
from subjsite.rest.views import Endpoint


class TokenSerializer(serializers.Serializer):
    key = serializers.CharField(source="token_key", help_text="Its first characters, by which it is revoked.")
    name = serializers.SerializerMethodField()
    read_only = serializers.SerializerMethodField()  # type: ignore[assignment]
    created_at = serializers.DateTimeField(source="created")
    expires_at = serializers.DateTimeField(source="expiry", allow_null=True)

    def get_name(self, token: AuthToken) -> str:
        return token.terms.name if hasattr(token, "terms") else ""

    def get_read_only(self, token: AuthToken) -> bool:
        return is_read_only(token)


class NewTokenSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100, default="", allow_blank=True, help_text="What it is for.")
    read_only = serializers.BooleanField(default=False)  # type: ignore[assignment]
    days = serializers.IntegerField(min_value=1, max_value=MAX_DAYS, required=False, help_text="Default: no end.")


class IssuedTokenSerializer(TokenSerializer):
    token = serializers.CharField(help_text="Shown only this once.")


class AccountSerializer(serializers.Serializer):
    username = serializers.CharField()
    token = TokenSerializer(allow_null=True, help_text="The one that this request used.")


class Account(Endpoint):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        return Response(AccountSerializer({"username": self.user.username, "token": request.auth}).data)


class Tokens(Endpoint):
    @extend_schema(responses=TokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        return self.page(tokens_of(self.user), TokenSerializer)

    @extend_schema(request=NewTokenSerializer, responses={201: IssuedTokenSerializer})
    def post(self, request: Request) -> Response:
        """Make a token. It expires no later than the token that asks for it, and is revoked along with that one."""
        token = issue_token(self.user, made_with=request.auth, **self.body(NewTokenSerializer))
        stored = tokens_of(self.user).get(token_key=token[:KEY_LENGTH])
        return Response({**TokenSerializer(stored).data, "token": token}, status=201)


class OneToken(Endpoint):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, key: str) -> Response:
        """Revoke the token, and those that were made with it."""
        if not revoke_token(self.user, key):
            raise Http404
        return Response(status=204)


urlpatterns = [
    path("account/", Account.as_view()),
    path("tokens/", Tokens.as_view()),
    path("tokens/<str:key>/", OneToken.as_view()),
]
