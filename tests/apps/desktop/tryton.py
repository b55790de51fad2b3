"""Tryton, a real ERP: its server on loopback with SQLite, and its GTK client set to know no other."""

import os
import socket
import sqlite3
import subprocess
from contextlib import closing

from tests.apps.desktop.display import until

PASSWORD = "Adm1n-for-tests"


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Tryton:
    def __init__(self, display, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self._database, settings = folder / "erp.sqlite", folder / "trytond.conf"
        settings.write_text(
            f"[database]\nuri = sqlite://\npath = {folder}\n[web]\nlisten = 127.0.0.1:{port}\n"
        )
        if not self._database.exists():
            self._database.touch()
            (folder / "password").write_text(PASSWORD)
            modules = ["-u", "party", "--activate-dependencies", "--email", "admin@localhost", "-p"]
            variables = os.environ | {"TRYTONPASSFILE": str(folder / "password")}
            subprocess.run(
                ["trytond-admin", "-c", settings, "-d", "erp", *modules], env=variables, check=True
            )
        with closing(sqlite3.connect(self._database)) as database, database:
            # Otherwise a wizard for setting up greets the first user.
            database.execute("update ir_module_config_wizard_item set state = 'done'")
            database.execute('delete from "res_user-ir_action"')
        # As it comes, the client's profile is a public demo server, and it asks its maker for updates.
        client = display.home / ".config" / "tryton" / "6.0"
        client.mkdir(parents=True, exist_ok=True)
        host = f"127.0.0.1:{port}"
        (client / "profiles.cfg").write_text(f"[test]\nhost = {host}\ndatabase = erp\nusername = admin\n")
        login = f"[login]\nprofile = test\nhost = {host}\ndb = erp\nlogin = admin\n"
        (client / "tryton.conf").write_text(f"{login}[client]\ncheck_version = False\n")
        self.server = display.start("trytond", "-c", str(settings), "-d", "erp")
        until(lambda: _answers(port), "Tryton's server")

    def parties(self):
        """Each party's name and the street and city of its address, as the database has them."""
        query = """select p.name, a.street, a.city from party_party p
            left join party_address a on a.party = p.id order by p.id"""
        with closing(sqlite3.connect(self._database)) as database:
            return database.execute(query).fetchall()
