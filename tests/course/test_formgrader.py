"""A proof is marked in formgrader, in a real browser."""

from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.course.instructor import AUTOGRADED, LESSON, NO_PROOFS, PROOF, run
from tests.jupyterlab import lab_server
from tests.submissions import submission

ARGUMENT = "My argument.<script>window.ran = true</script>"


def test_a_mark_reaches_the_grades_and_the_feedback(instructor, page, tmp_path):
    instructor.receive("Student One.ipynb", submission(LESSON, **NO_PROOFS | {PROOF: ARGUMENT}))
    instructor.grade()
    assert instructor.grades()["Student One"]["status"] == "pending"

    (home := tmp_path / "home").mkdir()
    with lab_server(instructor.course, home) as address:
        server = urlsplit(address(""))
        # Formgrader asks other hosts for MathJax.
        page.route(lambda url: server.netloc not in url, lambda route: route.abort())
        page.set_extra_http_headers({"Authorization": f"token {server.query.rpartition('=')[2]}"})
        page.goto(f"http://{server.netloc}/formgrader/gradebook/{LESSON}/{LESSON}")
        page.get_by_role("link", name="Submission #1").click()
        expect(page.get_by_text("My argument.")).to_be_visible()
        page.wait_for_function("formgrader.grades.loaded && formgrader.comments.loaded")
        for box, text in ((f"input#{PROOF}", "2"), (f"#{PROOF}-comment", "Justify the last step.")):
            with page.expect_response(lambda response: response.request.method == "PUT"):
                page.locator(box).fill(text)
                page.locator(box).blur()
        assert not page.evaluate("window.ran")

    run("cs229", "grade", "--out", instructor.course, cwd=tmp_path)
    assert instructor.score("Student One") == AUTOGRADED + 2
    assert instructor.grades()["Student One"]["status"] == "graded"
    page.unroute_all()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(feedback := (instructor.course / "feedback" / "Student One.html").as_uri())
    expect(page.locator(f"#{PROOF}")).to_contain_text("Justify the last step.")
    expect(page.locator(f"#{PROOF} h3")).to_contain_text("2 /")
    assert requests == [feedback]
