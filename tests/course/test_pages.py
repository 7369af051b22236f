"""The pages show a student's work whole, give nothing away, and run nothing."""

import base64
import html
import io

import pytest
from PIL import Image

from course.markup import markdown, safe_html
from tests.course.notebooks import Graded, assignment, cell, solved, untouched

TABLES = """
wide = pd.DataFrame([["a long remark, " * 9 + "its end", *range(40)]]).add_prefix("column_")
display(wide)
plt.plot([1, 2]); plt.show()
wide.iloc[:, 1:4].style.highlight_max(axis=1, color="gold")
"""


def showy():
    notebook = solved(4)
    picture = io.BytesIO()
    Image.new("RGB", (37, 20), "teal").save(picture, "png")
    answer = cell(notebook, "why_k")
    answer.source = (
        "So $s_i < s_j$, and\n\n$$\\frac{b - a}{b}$$\n\n![mine](attachment:my%20plot.png)"
    )
    answer.attachments = {
        "my plot.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}
    }
    cell(notebook, "evidence").source = TABLES
    return notebook


def test_pages_open_offline_fit_a_phone_and_show_everything(tmp_path, shared_worker, browser):
    graded = Graded(tmp_path, 4, {"Zoë #1": showy(), "Ben": untouched(4)}, *shared_worker)
    page = browser.new_page(viewport={"width": 375, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))

    def fits():
        return page.evaluate("document.documentElement.scrollWidth") <= 375

    page.goto((graded.out / "class.html").as_uri())
    assert fits() and "Ben, 0 points: not attempted" in page.inner_text("main")
    page.get_by_text("Read every answer").nth(1).click()
    assert fits() and page.locator("blockquote").count() == 1
    assert "No answer." in page.inner_text("main")
    page.get_by_text("Zoë #1").click()
    assert fits() and "50 out of 100" in page.inner_text("main")
    assert all(text in page.inner_text("main") for text in ("column_20", "column_40", "its end"))
    assert page.locator("math").count() == 2 and page.locator("mfrac").is_visible()
    widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert len(widths) == 2 and widths[0] == 37 and widths[1] > 0
    colours = "[...document.querySelectorAll('td')].map(td => getComputedStyle(td).backgroundColor)"
    assert page.evaluate(colours).count("rgb(255, 215, 0)") == 1
    assert all(url.startswith(("data:", "file:")) for url in requests)
    page.close()


@pytest.mark.parametrize("show", [markdown, safe_html])
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src='https://example.com/a.png' onerror='alert(1)'>",
        "<a href='javascript:alert(1)'>x</a> <a href='data:text/html,x'>x</a>",
        "<style>p { position: fixed }</style><p style='position: fixed'>x</p>",
        "</blockquote></main><iframe src='a.html'></iframe>",
    ],
)
def test_nothing_in_an_answer_runs_loads_or_reaches_the_rest_of_the_page(show, text):
    tags = " ".join(part.partition(">")[0] for part in show(text).split("<")[1:])
    banned = ("script", "onerror", "src", "href", "position", "style>", "main", "/blockquote")
    assert not [word for word in banned if word in tags]


def test_text_that_looks_like_a_tag_or_is_bad_maths_stays_text():
    assert "k <three or> five" in html.unescape(markdown("k <three or> five"))
    assert r"\left(" in markdown(r"$\left($")


def test_feedback_holds_no_hidden_test_or_model_answer(tmp_path, shared_worker):
    peeking = (
        "import inspect\ndef run_kmeans(*a): raise ValueError(inspect.getclosurevars(reassign))"
    )
    notebook = untouched(1)
    cell(notebook, "run_kmeans-answer").source = peeking
    page = html.unescape(Graded(tmp_path, 1, {"a": notebook}, *shared_worker).page("a"))
    handout = "\n".join(each.source for each in untouched(1).cells)
    secrets = "\n".join(f"{task.hidden}\n{task.model}" for task in assignment(1).tasks)
    lines = [line.strip() for line in secrets.splitlines() if len(line.strip()) > 25]
    assert lines and not [line for line in lines if line in page and line not in handout]
    assert "ClosureVars" in page and "'model'" not in page
