"""Trac's tickets, whose form posts itself for a preview while it is being filled."""

import shutil
from typing import ClassVar

from benchmarks.apps.application import TOOLS, PythonApplication, free_port


class Trac(PythonApplication):
    name = "trac"
    packages = ("trac==1.6", "setuptools<81")
    queries: ClassVar = {
        "tickets": """
            select id, summary Summary, description Text, type Type, priority Priority, component Component,
                keywords Keywords, (select value from ticket_custom where ticket = id) Hours
            from ticket order by id"""
    }

    def start(self):
        site, port = shutil.copytree(TOOLS / "apps" / self.name / "site", self.folder / "site"), free_port()
        self.database = site / "db" / "trac.db"
        return self.serve([*self._site(), "serve", str(port)], port, cwd=self.folder)
