"""The settings that the small Django sites of this folder share."""

from pathlib import Path

import django
from django.conf import settings

_CONTRIB = ("auth", "contenttypes", "sessions", "messages", "staticfiles")
_MIDDLEWARE = (
    "contrib.sessions.middleware.SessionMiddleware",
    "middleware.csrf.CsrfViewMiddleware",
    "contrib.auth.middleware.AuthenticationMiddleware",
    "contrib.messages.middleware.MessageMiddleware",
)
_PROCESSORS = (
    "template.context_processors.request",
    "contrib.auth.context_processors.auth",
    "contrib.messages.context_processors.messages",
)


def configure(apps, **own):
    """Sets Django up for the running script, with its database in the current folder."""
    templates = {"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}
    settings.configure(
        SECRET_KEY="only-for-benchmarks",
        DEBUG=True,
        ROOT_URLCONF="__main__",
        STATIC_URL="/static/",
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        INSTALLED_APPS=[*apps, *(f"django.contrib.{one}" for one in _CONTRIB)],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": Path.cwd() / "site.db"}},
        MIDDLEWARE=[f"django.{one}" for one in _MIDDLEWARE],
        TEMPLATES=[templates | {"OPTIONS": {"context_processors": [f"django.{one}" for one in _PROCESSORS]}}],
        **own,
    )
    django.setup()
