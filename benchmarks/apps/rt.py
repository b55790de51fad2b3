"""Debian's Request Tracker under its own server: tickets with a rich editor, and users."""

import os
import shutil
from typing import ClassVar

from benchmarks.apps.application import PASSWORD, TOOLS, Application, free_port, install_once, run
from scripts.bootstrap import install_debian

HOME = TOOLS / "apps" / "rt"
_SETTINGS = """
Set($rtname, 'accounts'); Set($Organization, 'example.test'); Set($Timezone, 'UTC');
Set($DatabaseType, 'SQLite'); Set($DatabaseName, '{folder}/rt.db'); Set($MasonDataDir, '{folder}/mason');
Set($WebDomain, '127.0.0.1'); Set($WebPort, {port}); Set($WebPath, ''); Set($WebSecureCookies, 0);
Set($MailCommand, 'testfile'); Set($LogToSyslog, undef); Set(%GnuPG, Enable => 0);
1;
"""
_SEED = """
use RT -init;
my $root = RT::User->new(RT->SystemUser); $root->Load('root'); $root->SetPassword($ARGV[0]);
RT::User->new(RT->SystemUser)->Create(Name => $_, EmailAddress => "$_\\@example.test", Privileged => 1)
    for qw(jlindqvist jlind jweiss xwang);
"""


class RequestTracker(Application):
    name = "rt"
    languages = ()
    user = "root"
    queries: ClassVar = {
        "tickets": """
            select id, Subject, Status State, date(Due) Due, TimeEstimated Estimate,
                (select group_concat(u.EmailAddress) from Groups g join GroupMembers m on m.GroupId = g.id
                    join Users u on u.id = m.MemberId
                    where g.Domain = 'RT::Ticket-Role' and g.Name = 'Requestor' and g.Instance = t.id
                ) Requestor
            from Tickets t order by id""",
        "users": """
            select id, Name User, RealName Name, WorkPhone Phone, City, Organization Company
            from Users where Name not like '%@%' order by id""",
    }

    @classmethod
    def install(cls):
        def seed():
            settings = cls._settings(HOME, 80)
            run("rt-setup-database-5", "--action", "init", env=settings, quiet=True)
            run("perl", "-I/usr/share/request-tracker5/lib", "-e", _SEED, PASSWORD, env=settings)

        install_debian(["request-tracker5", "rt5-db-sqlite", "rt5-standalone", "dbconfig-no-thanks"])
        install_once(HOME, _SETTINGS + _SEED + PASSWORD, seed)

    @staticmethod
    def _settings(folder, port):
        """Writes the settings, and gives the environment that names them."""
        (file := folder / "RT_SiteConfig.pm").write_text(_SETTINGS.format(folder=folder, port=port))
        own = {"RT_SITE_CONFIG": file, "RT_SITE_CONFIG_DIR": folder / "none", "TMPDIR": folder}
        return os.environ | {name: str(path) for name, path in own.items()}

    def start(self):
        self.database, port = shutil.copy(HOME / "rt.db", self.folder), free_port()
        server = ["/usr/share/request-tracker5/libexec/rt-server", "--listen", f"127.0.0.1:{port}"]
        settings = self._settings(self.folder, self.relay.server_address[1])
        return self.serve([*server, "--server", "Standalone"], port, env=settings)
