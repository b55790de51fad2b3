"""Starlette-Admin's generated pages: lists that DataTables fetches, and forms with Select2 and flatpickr."""

from typing import ClassVar

from benchmarks.apps.application import PythonApplication


class StarletteAdmin(PythonApplication):
    name = "starlette"
    packages = ("starlette-admin==0.15.*", "starlette<1", "sqlalchemy==2.0.*", "uvicorn")
    queries: ClassVar = {
        "shipments": """
            select s.id, reference Reference, c.name Customer, mode Mode, shipped_on Shipped, weight Weight,
                notes Notes
            from shipment s left join customer c on c.id = customer_id order by s.id"""
    }
