"""Django's settings. docs/installing.md lists the environment variables that change them."""

import hashlib
import os
import sys
from pathlib import Path
from typing import Any

import environ
import platformdirs

from subjsite.addresses import checked_issuer, host_of, origin_of
from subjsite.errors import Refusal
from subjsite.home import prepare_home, stored_secret

env = environ.Env()
PACKAGE = Path(__file__).parent
embedded = {"DATABASE_URL": "subjsite.sqlite3", "REDIS_URL": "broker.sqlite3"}
try:
    HOME = prepare_home(
        env.str("SUBJSITE_HOME", "") or platformdirs.user_data_dir("subjsite"),
        databases=[file for variable, file in embedded.items() if not env.str(variable, "")],
    )
    SECRET_KEY = env.str("SUBJSITE_SECRET_KEY", "") or stored_secret(HOME)
    SITE_URL = origin_of(url) if (url := env.str("SUBJSITE_URL", "")) else ""
    OIDC_ISSUER = checked_issuer(url) if (url := env.str("SUBJSITE_OIDC_ISSUER", "")) else ""
except Refusal as refusal:
    sys.exit(str(refusal))

DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("SUBJSITE_HOSTS", default=[])]

INSTALLED_APPS = [
    "subjsite",
    "subjsite.accounts",
    "subjsite.jobs",
    "corpora",
    "lexicon",
    "classifiers",
    "subjsite.demo",
    "subjsite.archives",
    "subjsite.accounts.admin_config.AuditedAdmin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "knox",
    "rest_framework",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "subjsite.middleware.guard",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "subjsite.accounts.audit.remember_request",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "subjsite.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "subjsite.accounts.adapter.ways_in",
            ],
            "builtins": ["django.contrib.humanize.templatetags.humanize", "subjsite.templatetags.filters"],
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that no install needs `collectstatic`
MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
STORAGES = {
    "default": {"BACKEND": "subjsite.jobs.files.Storage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
USE_I18N = False
TIME_ZONE = "UTC"

# The site's address. Subjsite speaks no TLS itself, so an https address means that a proxy stands before it.

if SITE_URL:
    ALLOWED_HOSTS.append(host_of(SITE_URL))
    CSRF_TRUSTED_ORIGINS = [SITE_URL]
if https := SITE_URL.startswith("https:"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = SITE_URL.removeprefix("https://")
    SECURE_REDIRECT_EXEMPT = ["^healthz$"]
    SECURE_HSTS_SECONDS = 180 * 24 * 3600  # under the year that browsers ask before they list a domain for good
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# With none, X-Forwarded-For is ignored, since anyone can send it.
if not (proxies := env.str("SUBJSITE_PROXIES", "") or str(int(https))).isdecimal():
    sys.exit(f"SUBJSITE_PROXIES is “{proxies}”. Give the number of proxies that stand before the site.")
ALLAUTH_TRUSTED_PROXY_COUNT = int(proxies)

# Databases

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
database: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(HOME / "subjsite.sqlite3")}
if database_url := env.str("DATABASE_URL", ""):
    database = env.db_url_config(database_url)
if "ENGINE" not in database:
    sys.exit("DATABASE_URL names no kind of database. Write it as postgres://user:password@host/name.")
if database["ENGINE"].endswith("sqlite3"):
    # Concurrent writers need all of WAL, IMMEDIATE and a timeout. FULL keeps an acknowledged save through a power cut.
    database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
DATABASES = {"default": {**database, "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# Jobs

usable_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
# Each process that parses holds a few hundred megabytes, so a large machine is not filled unasked.
CORES = env.int("SUBJSITE_CORES", min(usable_cores or 1, 8))
if REDIS_URL := env.str("REDIS_URL", ""):
    CELERY_BROKER_URL = REDIS_URL
    # A message is only a job's id, so two sites that share a Redis must not share queues.
    site_key = hashlib.sha256(database["NAME"].encode()).hexdigest()[:8]
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"global_keyprefix": f"subjsite-{site_key}:"}
else:
    CELERY_BROKER_URL = f"sqlite:///{HOME / 'broker.sqlite3'}"
    CELERY_BROKER_TRANSPORT = "subjsite.jobs.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"connect_args": {"timeout": 60}}

# Accounts

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_ADAPTER = "subjsite.accounts.adapter.ClosedAdapter"
# A class may share one address, and a password counts as wrong while it is being checked.
ACCOUNT_RATE_LIMITS = {
    "login": "120/m/ip",
    "login_failed": "20/m/ip,5/5m/key",
    "change_password": "5/m/user",
    "signup": "120/m/ip",
    "wrong_link": "20/m/ip",
}
CACHES = {
    "default": {
        "BACKEND": "subjsite.cache.FileCache",
        "LOCATION": str(HOME / "rate-limits"),
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}
# Cookies ignore the port, so the usual names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "subjsite_session"
CSRF_COOKIE_NAME = "subjsite_csrf"

# Single sign-on

OIDC_NAME = env.str("SUBJSITE_OIDC_NAME", "") or host_of(OIDC_ISSUER)
OIDC_PROVIDER_ID = "oidc"
oidc_client = {
    "provider_id": OIDC_PROVIDER_ID,
    "client_id": env.str("SUBJSITE_OIDC_CLIENT_ID", ""),
    "secret": env.str("SUBJSITE_OIDC_CLIENT_SECRET", ""),
    "settings": {"server_url": OIDC_ISSUER, "oauth_pkce_enabled": True},
}
if OIDC_ISSUER and not oidc_client["client_id"]:
    sys.exit("SUBJSITE_OIDC_ISSUER needs SUBJSITE_OIDC_CLIENT_ID, which the provider gives when you register the site.")
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [oidc_client] if OIDC_ISSUER else []}}
SOCIALACCOUNT_ADAPTER = "subjsite.accounts.oidc.Adapter"

# REST

KNOX_TOKEN_MODEL = "knox.AuthToken"  # knox has this default, but migrations need the setting
REST_KNOX = {"TOKEN_TTL": None}
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "subjsite.rest.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["subjsite.rest.wire.Renderer"],
    "DEFAULT_PARSER_CLASSES": [
        "subjsite.rest.wire.Parser",
        "rest_framework.parsers.FormParser",
        "rest_framework.parsers.MultiPartParser",
    ],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "subjsite.rest.wire.AlwaysJson",
    "DEFAULT_PAGINATION_CLASS": "subjsite.rest.paging.Pages",
    "DEFAULT_SCHEMA_CLASS": "subjsite.rest.schema.Schema",
    "EXCEPTION_HANDLER": "subjsite.rest.errors.explain",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Subjsite",
    "VERSION": "1",
    "DESCRIPTION": "Send `Authorization: Token …`. Offsets are Unicode code points, end exclusive.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enums", "subjsite.rest.schema.describe_errors"],
    "ENUM_NAME_OVERRIDES": {
        "StrengthEnum": "lexicon.clues.STRENGTHS",
        "ListStrengthEnum": "lexicon.transfer.LIST_STRENGTHS",
    },
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
}

# Limits, which docs/formats.md states

MAX_UPLOAD_BYTES = 2 * 2**30
DATA_UPLOAD_MAX_NUMBER_FILES = 1000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {"outages": {"()": "subjsite.outages.OneLine"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["outages"]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
