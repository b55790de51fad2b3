import pytest

from surehand.drivers.browser import surface
from tests.apps.assisted import write

PAGE = """<script>window.name ||= Math.random(); %s</script>
<button onclick="post([window.name, document.cookie, sessionStorage.token])">Save</button>"""


@pytest.mark.parametrize(("token", "tabs"), [(None, 2), ("kept", 1)])
def test_a_tab_is_renewed_now_and_then_unless_it_holds_a_sign_in(site, hand, monkeypatch, token, tabs):
    monkeypatch.setattr(surface, "_ROWS_IN_A_TAB", 3)
    site.page(PAGE % f"document.cookie = 'in=1'; {'sessionStorage.token = `kept`' * bool(token)}", "/in")
    flow = f"setup: [navigate: '{site.url}/in']\nsteps: [navigate: '{site.page(PAGE % '')}', click: Save]"
    result = hand.run(write("flow.yaml", flow), rows=write("rows.csv", "Code\nA\nB\nC\nD"), yes=True)
    assert (result.counts["done"], len({name for name, *_ in site.saved})) == (4, tabs)
    assert [rest for _, *rest in site.saved] == [["in=1", token]] * 4
