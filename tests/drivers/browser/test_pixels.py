"""Pages that only their pixels describe."""

import io

from PIL import Image

CANVAS = """<body style="margin:0"><canvas id=c width=480 height=160></canvas><script>
const pen = $("c").getContext("2d"), labels = ["Save", "删除", "Zoom", "Idle"];
let status = "Ready";
function draw() {
  pen.fillStyle = "#eee"; pen.fillRect(0, 0, 480, 160);
  pen.fillStyle = "black"; pen.font = "18px sans-serif";
  labels.forEach((text, at) => {
    pen.strokeRect(20 + at * 110, 20, 90, 36); pen.fillText(text, 42 + at * 110, 45); });
  pen.fillText(status, 20, 120);
}
$("c").onclick = ({offsetX: x, offsetY: y}) => {
  const label = y > 20 && y < 56 && labels[Math.floor((x - 20) / 110)];
  if (label === "Zoom") status = "Zoomed in";
  else if (label && label !== "Idle") post({label}).then(() => { status = "Stored"; draw(); });
  draw();
};
draw();
</script>"""
ROWS = """<style>th {width: 80px} button {width: 34px; height: 30px;
  border: 0; background: conic-gradient(red, navy, gold)}</style>
<table><tr><th>Who<th>Act<tr><td>Alice<td><button onclick="post('Alice')" title=Remove></button>
<tr><td>Bob<td><button onclick="post('Bob')" title=Remove></button></table>"""


async def cut(page, box, path):
    Image.open(io.BytesIO(await page.session.picture())).crop(box).save(path)
    return str(path)


async def test_text_on_a_canvas_is_clicked_and_a_commit_there_says_that_it_is_unsure(page):
    await page.open(CANVAS)
    await page.do({"click": "删除", "expect": "Stored", "timeout": 60})
    assert page.site.saved == [{"label": "删除"}]
    assert "only pixels" in page.asked[0].reason


async def test_a_click_on_a_canvas_is_judged_by_its_picture(page):
    await page.open(f"<iframe src={page.site.page(CANVAS, '/inner')} width=600 height=200></iframe>")
    await page.do({"expect": {"visible": {"text": "Ready", "within": {"css": "canvas"}}}, "timeout": 60})
    assert (await page.attempt({"click": "Zoom", "timeout": 60})).message == "the picture changed"
    assert (await page.attempt({"click": "Idle", "timeout": 60})).code == "no_effect"


async def test_a_point_on_save_is_still_a_commit(page):
    await page.open(CANVAS)
    page.approves = False
    outcome = await page.attempt({"click": {"at": [62, 38], "within": {"css": "canvas"}}, "timeout": 60})
    assert (outcome.code, page.site.saved) == ("denied", [])


async def test_a_template_finds_a_control_and_twins_need_their_row(page, tmp_path):
    await page.open(ROWS)
    whole = Image.open(io.BytesIO(await page.session.picture())).convert("RGB")
    left, top, *_ = whole.point(lambda level: 255 * (level < 200)).crop((90, 32, 240, 70)).getbbox()
    icon = await cut(page, (90 + left, 32 + top, 124 + left, 62 + top), tmp_path / "icon.png")
    assert (await page.fails({"click": {"image": icon}})).code == "ambiguous"
    await page.do({"click": {"image": icon, "row": "Bob"}}, {"expect": {"visible": {"image": icon}}})
    assert page.site.saved == ["Bob"]
    assert "only pixels" not in page.asked[0].reason


async def test_looks_like_compares_one_element(page, tmp_path):
    await page.open(CANVAS)
    like = {"of": {"css": "canvas"}, "image": await cut(page, (0, 0, 480, 160), tmp_path / "ready.png")}
    await page.do({"expect": {"looks_like": like}}, {"click": {"at": [282, 38]}, "timeout": 60})
    assert "ready-difference.png" in (await page.fails({"expect": {"looks_like": like}})).message
