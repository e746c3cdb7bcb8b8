def test_every_error_has_a_detail_and_lists_of_messages(api_as, annotator, document, monkeypatch):
    api, path = api_as(annotator), f"/api/v1/documents/{document.pk}/annotations/"
    api.raise_request_exception = False
    monkeypatch.setattr("corpora.api.annotations.layer_to_write", lambda *_: 1 / 0)
    span = {"type": "agent", "start": 0, "end": 1}
    answers = [
        (400, api.generic("POST", path, "{", "application/json")),
        (400, api.generic("POST", path, "null", "application/json")),
        (400, api.post(path, span | {"fragments": [[1, "x"]], "links": {"source": ["x"]}})),
        (400, api.get(path, headers={"Host": "not a host"})),
        (401, api_as(None).get(path)),
        (401, api_as(None).get(path, headers={"Authorization": "Token \xff"})),
        (404, api.get("/api/v1/nothing/")),
        (405, api.put(path)),
        (413, api.post(path, {"type": "x" * 3_000_000})),
        (415, api.generic("POST", path, "<a/>", "text/xml")),
        (500, api.post(path, span)),
    ]
    for status, answer in answers:
        body = answer.json()
        assert (answer.status_code, type(body.pop("detail"))) == (status, str)
        assert all(type(messages) is list and set(map(type, messages)) == {str} for messages in body.values())


def test_a_post_without_the_last_slash_stays_a_post(api_as, viewer):
    assert api_as(viewer).post("/api/v1/projects", {"name": "new"}).status_code == 308
