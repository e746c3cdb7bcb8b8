"""Who a token stands for, and whether it may write. This runs before any view, whatever the view's permissions."""

from django.db.models import QuerySet
from django.utils import timezone
from knox import auth
from knox.crypto import hash_token
from knox.models import AuthToken
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from subjsite.accounts.models import User
from subjsite.accounts.tokens import is_read_only
from subjsite.prepared import prepared


@prepared
def _tokens(*, digest: str) -> QuerySet[AuthToken]:
    return AuthToken.objects.select_related("user", "terms").filter(digest=digest)


class TokenAuthentication(auth.TokenAuthentication):
    def authenticate(self, request: Request) -> tuple[User, AuthToken] | None:
        found = super().authenticate(request)
        view = (request.parser_context or {}).get("view")
        reads = request.method in SAFE_METHODS or getattr(view, "stores_nothing", False)
        if found and not reads and is_read_only(found[1]):
            raise PermissionDenied("This token is read-only. Make one that can write on your account page.")
        return found

    def authenticate_credentials(self, token: bytes) -> tuple[User, AuthToken]:
        """One query and no write, where knox reads all the user's tokens and deletes those that expired."""
        digest = hash_token(token.decode("latin-1"))
        if not (found := next(iter(_tokens(digest=digest)), None)):
            raise AuthenticationFailed("This token is wrong, or was revoked.")
        if found.expiry and found.expiry <= timezone.now():
            raise AuthenticationFailed(f"This token expired on {found.expiry:%Y-%m-%d}. Make one on your account page.")
        return self.validate_user(found)
