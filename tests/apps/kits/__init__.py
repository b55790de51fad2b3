"""Forms made of the real widget kits in `tests/kits`. Each posts its application's own state to `/save`."""

from pathlib import Path

from tests.apps.site import KITS, Reply

_PAGES = Path(__file__).parent
COMPANIES = ["Acme Holdings", "Acme", "Acme Labs", "Globex", "北京云帆科技"]


def serve_kit(site, name):
    """Serves a page of this folder on a `Site`, and gives its address."""
    assert KITS.is_dir(), "The widget kits are not installed; scripts/test installs them."

    def companies(request):
        return Reply(
            [one for one in COMPANIES if request.query.get("q", "").lower() in one.lower()], delay=0.3
        )

    site.route("/companies", companies)
    site.route("/people.js", (_PAGES / "people.js").read_bytes())
    return site.page((_PAGES / f"{name}.html").read_text("utf-8"), f"/{name}")
