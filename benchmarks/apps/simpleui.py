"""SimpleUI in Chinese: Django's admin redrawn with Element UI."""

from typing import ClassVar

from benchmarks.apps.application import PythonApplication


class SimpleUI(PythonApplication):
    name = "simpleui"
    packages = ("django-simpleui==2025.6.24", "django==4.2.*")
    queries: ClassVar = {
        "staff": """
            select id, code Code, name Name, department Department, phone Phone, hired_on Hired,
                cast(salary as real) Salary
            from simpleui_employee order by id"""
    }
