from django.template.loader import render_to_string

from corpora.team.markup import render_markdown

EDIT, API = "/projects/lab/guidelines/edit/", "/api/v1/projects/lab/guidelines/"


def partial(project):
    return render_to_string("corpora/_guidelines.html", {"project": project})


def test_the_newest_version_is_in_force_and_earlier_ones_can_be_read(api_as, browse_as, curator, annotator, project):
    assert "no guidelines yet" in partial(project)
    first = api_as(curator).post(API, {"text": "Mark *verbs*."}).json()
    browse_as(curator).post(EDIT, {"text": "Mark *nouns*.", "based_on": first["id"]})
    assert "<em>nouns</em>" in partial(project)
    assert "<em>verbs</em>" in browse_as(annotator).get(f"/projects/lab/guidelines/{first['id']}/").text
    versions = api_as(annotator).get(API).json()["results"]
    assert [(v["author"], v["text"]) for v in versions] == [("curator", "Mark *nouns*."), ("curator", "Mark *verbs*.")]


def test_neither_a_preview_nor_an_unchanged_text_makes_a_version(api_as, browse_as, curator, project):
    api_as(curator).post(API, {"text": "One\nTwo"})
    assert "<em>Three</em>" in browse_as(curator).post(EDIT, {"text": "*Three*", "preview": ""}).text
    assert browse_as(curator).post(EDIT, {"text": "One\r\nTwo"}).status_code == 302
    assert project.guidelines.count() == 1


def test_a_curator_sees_a_colleagues_newer_version_before_replacing_it(api_as, browse_as, curator, manager, project):
    api_as(manager).post(API, {"text": "Theirs"})
    assert api_as(curator).post(API, {"text": "Mine", "based_on": 0}).status_code == 409
    page = browse_as(curator).post(EDIT, {"text": "Mine"})
    assert "manager published a version" in page.text
    assert "Theirs" in page.text
    browse_as(curator).post(EDIT, {field.name: field.value() for field in page.context["form"]})
    assert project.guidelines.first().text == "Mine"


def test_markdown_brings_no_markup_script_or_style_of_its_own():
    html = render_markdown("# Rules\n\n<b>bold</b> [go](javascript:void(0))\n\n| a |\n|--:|\n| 1 |")
    assert "<h2>Rules</h2>" in html
    assert "<td>1</td>" in html
    assert "<b>" not in html
    assert "href" not in html
