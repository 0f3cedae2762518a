"""`check --html`, as a real browser shows it."""

import html
import json
import re
import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from offlab.pictures.charts import roofline
from offlab.pictures.images import MARK, mark_wrong
from offlab.pictures.units import quantity

# The page allows no script, so this one measures it from outside, in a frame as wide as a phone.
VIEWER = """<iframe src="page.html" width="400" height="600"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, root = page.documentElement;
  document.querySelector("pre").textContent = JSON.stringify({
    text: page.body.innerText,
    overflows: root.scrollWidth > root.clientWidth,
    foreign: page.querySelectorAll("script, link, b, img:not([src^='data:'])").length,
    drawn: [...page.images].filter(image => image.naturalWidth > 0).map(image => image.alt),
  });
};
</script>"""


@pytest.fixture
def view(student, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")

    def check_and_view(*args):
        done = student.run("check", *args, "--device", "cpu", "--out", tmp_path / "page.html")
        assert done.returncode in (0, 1), done.stderr
        (tmp_path / "viewer.html").write_text(VIEWER)
        line = ["chromium", "--headless", "--no-sandbox", "--disable-gpu", "--dump-dom"]
        line += ["--disable-background-networking", "--allow-file-access-from-files"]
        line += [f"--user-data-dir={tmp_path}/profile", (tmp_path / "viewer.html").as_uri()]
        dom = subprocess.run(line, capture_output=True, text=True, timeout=300, check=True).stdout
        page = json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", dom, re.DOTALL)[1]))
        assert (page["overflows"], page["foreign"]) == (False, 0)
        return page

    return check_and_view


def test_a_pass_shows_three_charts_labelled_with_their_device(view):
    page = view("saxpy", "--solution")
    titles = [alt.partition(".")[0] for alt in page["drawn"]]
    assert titles == ["Timeline", "Time against size", "Roofline"]
    assert "These times are the CPU device's" in page["text"]


def test_a_wrong_picture_is_marked_and_the_students_text_stays_text(view, labs, tmp_path):
    path = tmp_path / "<b>mine.c"
    # The last row is taken for the one above it, so only the bottom of the picture is wrong.
    path.write_text(
        labs["blur"].solution.read_text().replace("i + di, rows", "i + di, rows - 1 + (rows == 1)")
    )
    page = view("blur", "--file", path)
    assert any("Wrong pixels" in alt for alt in page["drawn"])
    assert "<b>mine.c" in page["text"]


@given(st.sampled_from([9, 640]), st.sets(st.tuples(st.integers(0, 8), st.integers(0, 4))))
def test_exactly_the_wrong_pixels_are_marked(width, places):
    wrong = Image.new("L", (width, 5))
    for place in places:
        wrong.putpixel(place, 255)
    marked = mark_wrong(Image.new("L", wrong.size, 200), wrong)
    corner = [(x, y) for x in range(9) for y in range(5)]
    assert {place for place in corner if marked.getpixel(place) == MARK} == places


@pytest.mark.parametrize(
    ("moved", "flops", "caption"),
    [
        (5e9, 1e9, "1 GFLOP/s, 50% of the memory ceiling"),
        (0, 25e9, "25% of the arithmetic ceiling"),
        (2e9, 0, "2 GB/s, 20% of the ceiling"),
    ],
)
def test_the_roofline_measures_against_the_ceiling_that_applies(moved, flops, caption):
    timing = {"kernel_s": 1, "ceiling_bytes_per_s": 1e10, "ceiling_flops_per_s": 1e11}
    assert caption in roofline({"timing": {**timing, "bytes": moved, "flops": flops}}).caption


def test_quantities():
    shown = [quantity(value, "s") for value in (0, 0.00123456, 0.9996, 2.5e-8, 1500)]
    assert shown == ["0 s", "1.23 ms", "1 s", "25 ns", "1.5 ks"]
