"""Run by SimpleUI's own Python, in the database's folder: `seed PASSWORD`, or `serve PORT`."""

import sys
from datetime import date

from django.contrib import admin
from django.core.management import call_command
from django.db import connection, models
from django.urls import path
from django_settings import configure

configure(
    ["simpleui", "django.contrib.admin"],
    LANGUAGE_CODE="zh-hans",
    # Each of these would ask a public host.
    SIMPLEUI_STATIC_OFFLINE=True,
    SIMPLEUI_ANALYSIS=False,
    SIMPLEUI_HOME_INFO=False,
)


class Employee(models.Model):
    code = models.CharField("工号", max_length=20)
    name = models.CharField("姓名", max_length=80)
    department = models.CharField(
        "部门", max_length=20, choices=[(one, one) for one in ("销售部", "财务部", "仓储部")]
    )
    phone = models.CharField("手机号", max_length=20, blank=True)
    hired_on = models.DateField("入职日期", null=True, blank=True)
    salary = models.DecimalField("月薪", max_digits=10, decimal_places=2, null=True, blank=True)

    class Meta:
        app_label = "simpleui"
        verbose_name = verbose_name_plural = "员工"

    def __str__(self):
        return self.name


def seed(password):
    from django.contrib.auth.models import User
    from django.contrib.contenttypes.models import ContentType

    call_command("migrate", verbosity=0)
    with connection.schema_editor() as editor:
        editor.create_model(Employee)
    ContentType.objects.get_for_model(Employee)
    User.objects.create_superuser("admin", "admin@example.test", password)
    for number, name in {9990: "王小明", 999: "王明", 500: "李娜", 7770: "张伟"}.items():
        Employee.objects.create(
            code=f"E-{number}", name=name, department="销售部", hired_on=date(2020, 6, 15), salary=8000
        )


columns = ("code", "name", "department", "salary")
admin.site.register(Employee, list_display=columns, search_fields=columns[:2], list_filter=["department"])
urlpatterns = [path("admin/", admin.site.urls)]
if sys.argv[1] == "seed":
    seed(sys.argv[2])
else:
    call_command("runserver", f"127.0.0.1:{sys.argv[2]}", use_reloader=False, skip_checks=True)
