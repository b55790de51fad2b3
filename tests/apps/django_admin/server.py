"""The server's process: `server.py DATABASE PORT PASSWORD`. It needs only Django, 3.2 or later."""

import os
import sys
import threading
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

import django
from django.conf import settings
from hooks import Hooks

_CONTRIB = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")


def configure(database):
    apps = os.environ.get("ADMIN_SKIN", "").split()
    processors = ["django.template.context_processors.request"]
    processors += ["django.contrib.auth.context_processors.auth"]
    processors += ["django.contrib.messages.context_processors.messages"]
    # A transaction that starts as a reader cannot wait for SQLite's write lock.
    locking = {"transaction_mode": "IMMEDIATE"} if django.VERSION >= (5, 1) else {}
    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["*"],
        ROOT_URLCONF="crm.urls",
        INSTALLED_APPS=[*apps, *(f"django.contrib.{name}" for name in _CONTRIB), "crm"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        DATABASES={
            "default": {
                "ENGINE": "django.db.backends.sqlite3",
                "NAME": database,
                "OPTIONS": {"timeout": 30, **locking},
            }
        },
        DEFAULT_AUTO_FIELD="django.db.models.AutoField",
        STATIC_URL="/static/",
        USE_TZ=False,
        LANGUAGE_CODE=os.environ.get("ADMIN_LANGUAGE", "en-us"),
        # These two only make the start and the sign-in quick.
        MIGRATION_MODULES=dict.fromkeys(_CONTRIB),
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    )
    django.setup()


def create_tables(password):
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.db import connection

    connection.cursor().execute("PRAGMA journal_mode=WAL")
    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser("admin", password=password)


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """Browsers are killed here on purpose."""


class Quiet(WSGIRequestHandler):
    def log_message(self, *_):
        pass


def main(database, port, password):
    new = not os.path.exists(database)
    configure(database)
    if new:
        create_tables(password)
    from django.contrib.staticfiles.handlers import StaticFilesHandler
    from django.core.wsgi import get_wsgi_application

    application = Hooks(StaticFilesHandler(get_wsgi_application()))
    server = make_server("127.0.0.1", int(port), application, Server, Quiet)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    # Standard input closes when the test's process ends, however it ends.
    sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])
