"""The applications, by name."""

from benchmarks.apps.amis import Amis
from benchmarks.apps.appbuilder import AppBuilder
from benchmarks.apps.django import Django
from benchmarks.apps.gitea import Gitea
from benchmarks.apps.oscar import Oscar
from benchmarks.apps.postfixadmin import PostfixAdmin
from benchmarks.apps.redmine import Redmine
from benchmarks.apps.roundcube import Roundcube
from benchmarks.apps.roundup import Roundup
from benchmarks.apps.rt import RequestTracker
from benchmarks.apps.simpleui import SimpleUI
from benchmarks.apps.starlette import StarletteAdmin
from benchmarks.apps.trac import Trac
from benchmarks.apps.tryton import Tryton
from benchmarks.apps.wagtail import Wagtail

_KINDS = (Tryton, Django, Roundup, Redmine, Gitea, PostfixAdmin, Roundcube, Amis, Oscar, AppBuilder)
_KINDS += (RequestTracker, Trac, Wagtail, StarletteAdmin, SimpleUI)
APPLICATIONS = {kind.name: kind for kind in _KINDS}
