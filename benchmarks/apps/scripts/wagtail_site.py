"""Run by Wagtail's own Python, in the database's folder: `seed PASSWORD`, or `serve PORT`."""

import sys
from datetime import date

from django.core.management import call_command
from django.db import connection, models
from django.urls import include, path
from django_settings import configure

PARTS = ("users", "snippets", "documents", "images", "search", "admin")
configure(
    [*(f"wagtail.{part}" for part in PARTS), "wagtail", "taggit"],
    TIME_ZONE="UTC",
    WAGTAIL_SITE_NAME="Purchasing",
    WAGTAILADMIN_BASE_URL="http://127.0.0.1",
    # Both would ask a public host.
    WAGTAIL_ENABLE_UPDATE_CHECK=False,
    WAGTAIL_GRAVATAR_PROVIDER_URL=None,
)


class Supplier(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        app_label, db_table = "wagtailsnippets", "wagtail_site_supplier"

    def __str__(self):
        return self.name


class Contract(models.Model):
    number = models.CharField(max_length=20)
    title = models.CharField(max_length=80, blank=True)
    supplier = models.ForeignKey(Supplier, models.PROTECT)
    signed_on = models.DateField(null=True, blank=True)
    amount = models.DecimalField(max_digits=10, decimal_places=2, null=True, blank=True)

    class Meta:
        app_label, db_table = "wagtailsnippets", "wagtail_site_contract"

    def __str__(self):
        return self.number


def register():
    from wagtail.snippets.models import register_snippet

    register_snippet(Supplier)
    register_snippet(Contract)


def seed(password):
    from django.contrib.auth.models import User
    from django.contrib.contenttypes.models import ContentType

    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Supplier)
        editor.create_model(Contract)
    ContentType.objects.get_for_models(Supplier, Contract)
    User.objects.create_superuser("admin", "admin@example.test", password)
    for name, last in {"jlindqvist": "Lindqvist", "jlind": "Lind", "jweiss": "Weiß", "xwang": "王"}.items():
        User.objects.create_user(name, f"{name}@example.test", first_name="Jo", last_name=last)
    for name in ("Acme Holdings", "Acme", "Müller & Söhne", "杭州西湖机械有限公司"):
        supplier = Supplier.objects.create(name=name)
    Contract.objects.create(number="K-999", supplier=supplier, signed_on=date(2020, 6, 15), amount=100)


register()
urlpatterns = [path("admin/", include("wagtail.admin.urls"))]
if sys.argv[1] == "seed":
    seed(sys.argv[2])
else:
    call_command("runserver", f"127.0.0.1:{sys.argv[2]}", use_reloader=False, skip_checks=True)
