from tests.apps.assisted import model, person, sign_in, site  # noqa: F401
