"""A keyring for commands in other processes: files in the current folder."""

from pathlib import Path

from keyring.backend import KeyringBackend


class FileKeyring(KeyringBackend):
    priority = 0

    def get_password(self, service, name):
        file = Path(f"{service}-{name}")
        return file.read_text() if file.exists() else None

    def set_password(self, service, name, password):
        Path(f"{service}-{name}").write_text(password)

    def delete_password(self, service, name):
        Path(f"{service}-{name}").unlink()
