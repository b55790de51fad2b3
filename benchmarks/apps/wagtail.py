"""Wagtail's admin: its own users, and snippets for suppliers with a chooser and a date picker."""

from typing import ClassVar

from benchmarks.apps.application import PythonApplication


class Wagtail(PythonApplication):
    name = "wagtail"
    packages = ("wagtail==7.0.*", "django==5.2.*")
    queries: ClassVar = {
        "contracts": """
            select c.id, number Number, title Title, s.name Supplier, signed_on Signed,
                cast(amount as real) Amount
            from wagtail_site_contract c left join wagtail_site_supplier s on s.id = supplier_id
            order by c.id""",
        "users": """
            select id, username User, email Email, first_name First, last_name Last
            from auth_user order by id""",
    }
