"""Walks every route as a stranger, an outsider and a viewer. A new route fails here until it is in `ROUTES`."""

import json
import re

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver

from revisions.api import api as ninja
from revisions.models import (
    Call,
    Comment,
    Connection,
    Decision,
    Dismissal,
    Invitation,
    Lock,
    Membership,
    Note,
    Original,
    Proposal,
    ReviewRequest,
    Token,
    User,
    Version,
)
from revisions.services.tokens import create_token
from revisions.services.workspaces import invite

pytestmark = pytest.mark.once

SECRET = "Confidential"

# What a stranger, an outsider and a viewer get. An outsider owns another workspace. The viewer's token is a viewer's.
SIGN_IN = "to sign-in"
OPEN = 200, 200, 200
NOBODY = 404, 404, 404
THEIR_OWN = SIGN_IN, 200, 200
ADMINISTRATOR = SIGN_IN, 403, 403, 403
READS = SIGN_IN, 404, 200
BACK_TO_THE_DOCUMENT = SIGN_IN, 404, 302
WRITES = SIGN_IN, 404, 403
# A fourth answer is an editor's.
OWNERS = *WRITES, 403
API_READS, API_WRITES = (401, 404, 200), (401, 404, 403)
API_LISTS, API_ADDS = (401, 200, 200), (401, 422, 403)

DESK_FORMS = (
    "returns",
    "picks",
    "names",
    "locks",
    "dismissals",
    "overrulings",
    "queries",
    "comments",
    "threads",
    "pending",
    "messages",
    "options",
    "choices",
    "findings",
    "review-requests",
    "reviews",
)

ROUTES = {
    "GET /healthz": OPEN,
    "GET /readyz": OPEN,
    "GET /metrics": (401, 401, 401),
    "GET POST /setup/{secret}/": NOBODY,
    "GET POST /reset/{secret}/{secret}/": NOBODY,
    "GET POST /join/{secret}/": NOBODY,
    "GET POST /sign-in/": OPEN,
    "POST /sign-out/": (SIGN_IN, SIGN_IN, SIGN_IN),
    "GET /password/": THEIR_OWN,
    "GET POST /password/forgotten/": (422, 422, 422),
    "GET /email/": THEIR_OWN,
    "POST /email/": (SIGN_IN, 422, 422),
    "POST /email/choices/": (SIGN_IN, 302, 302),
    "GET POST /email/confirm/{secret}/": (SIGN_IN, 404, 404),
    "GET /documents/gone/": THEIR_OWN,
    "POST /password/": (SIGN_IN, 422, 422),
    "GET /workspaces/": THEIR_OWN,
    "POST /workspaces/": (SIGN_IN, 422, 422),
    "GET /accounts/": ADMINISTRATOR,
    "POST /accounts/{user}/": ADMINISTRATOR,
    "GET /models/": ADMINISTRATOR,
    "POST /models/look/": ADMINISTRATOR,
    "POST /models/builtin/": ADMINISTRATOR,
    "POST /models/judge/": ADMINISTRATOR,
    "POST /models/roles/": ADMINISTRATOR,
    "GET POST /models/connections/new/": ADMINISTRATOR,
    "GET POST /models/connections/{connection}/": ADMINISTRATOR,
    "POST /models/connections/{connection}/remove/": ADMINISTRATOR,
    "GET /people/": READS,
    "POST /people/": OWNERS,
    "POST /people/rename/": OWNERS,
    "POST /people/approvals/": OWNERS,
    "POST /documents/{document}/review-requests/{reviewrequest}/withdraw/": WRITES,
    "POST /people/{member}/role/": OWNERS,
    "POST /people/{member}/remove/": OWNERS,
    "POST /people/invitations/{invitation}/withdraw/": OWNERS,
    "GET /tokens/": READS,
    "POST /tokens/": (SIGN_IN, 404, 422),
    "POST /tokens/{token}/revoke/": (SIGN_IN, 404, 404, 404),
    "GET /activity/": READS,
    "GET /": READS,
    "GET POST /documents/new/": WRITES,
    "GET POST /documents/compare/": WRITES,
    "GET /documents/{document}/": READS,
    "GET /documents/{document}/events/": READS,
    "GET /documents/{document}/edit/": READS,
    "POST /documents/{document}/edit/": WRITES,
    "POST /documents/{document}/update-rubric/": WRITES,
    "GET /documents/{document}/decisions/": BACK_TO_THE_DOCUMENT,
    "POST /documents/{document}/decisions/": WRITES,
    "POST /documents/{document}/decisions/{decision}/keep/": WRITES,
    "GET /documents/{document}/versions/": BACK_TO_THE_DOCUMENT,
    "POST /documents/{document}/versions/": WRITES,
    "GET /documents/{document}/versions/{number}.{ending}": READS,
    "GET /documents/{document}/record.json": READS,
    "GET /documents/{document}/originals/{original}/": READS,
    "GET /documents/{document}/conversation/": READS,
    "POST /documents/{document}/checks/": WRITES,
    "POST /documents/new/checks/": WRITES,
    "POST /documents/{document}/decisions/{decision}/undo/": WRITES,
    "GET /template/": READS,
    "POST /template/": OWNERS,
    "POST /documents/read/": WRITES,
    "GET POST /documents/import/": WRITES,
    "POST /documents/example/": WRITES,
    **{f"GET /documents/{{document}}/{form}/": BACK_TO_THE_DOCUMENT for form in DESK_FORMS},
    **{f"POST /documents/{{document}}/{form}/": WRITES for form in (*DESK_FORMS, "place", "delete")},
    "POST /documents/{document}/locks/{lock}/remove/": WRITES,
    "POST /documents/{document}/dismissals/{dismissal}/remove/": WRITES,
    "GET /documents/{document}/runs/": BACK_TO_THE_DOCUMENT,
    "POST /documents/{document}/runs/": WRITES,
    "POST /documents/{document}/notes/{note}/withdraw/": WRITES,
    "GET /runs/{run}/": READS,
    "POST /runs/{run}/cancel/": WRITES,
    "POST /runs/{run}/resume/": WRITES,
    "GET /runs/{run}/calls/{call}/": READS,
    "GET /rubrics/": READS,
    "GET POST /rubrics/new/": WRITES,
    "POST /rubrics/preview/": WRITES,
    "GET /rubrics/{rubric}/": READS,
    "POST /rubrics/{rubric}/": WRITES,
    "POST /rubrics/{rubric}/copy/": WRITES,
    "POST /rubrics/{rubric}/archive/": WRITES,
    "GET /preferences/": READS,
    "POST /preferences/": WRITES,
    "GET /preferences/{preference}/": READS,
    "POST /preferences/{preference}/": WRITES,
    "GET POST /preferences/{preference}/enforce/": WRITES,
    "POST /preferences/proposals/": WRITES,
    "POST /preferences/proposals/{proposal}/": (*WRITES, 404),
    "POST /preferences/examples/{example}/remove/": WRITES,
    "GET POST /rubrics/import/": WRITES,
    "POST /rubrics/try/": WRITES,
    "POST /rubrics/suggestions/": WRITES,
    "POST /rubrics/suggestions/approve/": WRITES,
    "GET /rubrics/suggestions/{suggestion}/": READS,
    "GET /rubrics/{rubric}/editions/": READS,
    "POST /rubrics/{rubric}/editions/{number}/restore/": WRITES,
    "GET /rubrics/{rubric}/trust/": READS,
    "GET /rubrics/{rubric}/rubric.{rubric_ending}": READS,
    "POST /documents/{document}/versions/{number}/keep/": WRITES,
    "GET /documents/{document}/lab/": READS,
    "POST /documents/{document}/lab/": WRITES,
    **{f"POST /runs/{{run}}/{deed}/": WRITES for deed in ("answer", "approve", "cancel-step")},
    **{f"GET /documents/{{document}}/{part}/": READS for part in ("sources", "sources/{source}", "publications")},
    **{f"POST /documents/{{document}}/{part}/": WRITES for part in ("sources", "sources/{source}", "publications")},
    "POST /publications/{publication}/": WRITES,
    "GET /destinations/": READS,
    "POST /destinations/": OWNERS,
    "POST /destinations/{destination}/remove/": OWNERS,
    "POST /destinations/{destination}/enable/": OWNERS,
    "GET /usage/": READS,
    "POST /usage/": OWNERS,
    "GET /batches/": READS,
    "POST /batches/": WRITES,
    "GET /batches/{batch}/": READS,
    "POST /batches/{batch}/": WRITES,
    "GET /batches/{batch}/review/": READS,
    "POST /batches/{batch}/review/": WRITES,
    "GET /batches/{batch}/results.csv": READS,
    "GET POST PUT PATCH DELETE /api/v1/": NOBODY,
    "GET POST PUT PATCH DELETE /api/v1/openapi.json": OPEN,
    "GET /api/v1/documents": API_LISTS,
    "POST /api/v1/documents": API_ADDS,
    "GET /api/v1/documents/{document}": API_READS,
    "PATCH DELETE /api/v1/documents/{document}": API_WRITES,
    "GET /api/v1/documents/{document}/versions": API_READS,
    "POST /api/v1/documents/{document}/versions": API_WRITES,
    "GET /api/v1/documents/{document}/versions/{number}": API_READS,
    "PATCH /api/v1/documents/{document}/versions/{number}": API_WRITES,
    "GET /api/v1/documents/{document}/versions/{number}/file": API_READS,
    "GET /api/v1/documents/{document}/versions/{number}/findings": API_READS,
    "GET /api/v1/documents/{document}/diff": API_READS,
    "GET /api/v1/documents/{document}/changes": API_READS,
    "GET /api/v1/documents/{document}/grid": API_READS,
    "GET /api/v1/documents/{document}/record": API_READS,
    "POST /api/v1/documents/{document}/picks": API_WRITES,
    "POST /api/v1/documents/{document}/returns": API_WRITES,
    "POST /api/v1/documents/{document}/overrulings": API_WRITES,
    "POST /api/v1/documents/{document}/versions/{number}/queries/{secret}": API_WRITES,
    "POST /api/v1/comparisons": API_ADDS,
    "GET /api/v1/documents/{document}/locks": API_READS,
    "POST /api/v1/documents/{document}/locks": API_WRITES,
    "DELETE /api/v1/documents/{document}/locks/{lock}": API_WRITES,
    "GET /api/v1/documents/{document}/dismissals": API_READS,
    "POST /api/v1/documents/{document}/dismissals": API_WRITES,
    "DELETE /api/v1/documents/{document}/dismissals/{dismissal}": API_WRITES,
    "POST /api/v1/texts": API_ADDS,
    "POST /api/v1/records": API_ADDS,
    "POST /api/v1/records/example": (401, 201, 403),
    "GET /api/v1/documents/{document}/decisions": API_READS,
    "POST /api/v1/documents/{document}/decisions": API_WRITES,
    "GET /api/v1/documents/{document}/notes": API_READS,
    "DELETE /api/v1/documents/{document}/notes/{note}": API_WRITES,
    "POST /api/v1/documents/{document}/runs": API_WRITES,
    "GET /api/v1/runs/{run}": API_READS,
    "POST /api/v1/runs/{run}/cancel": API_WRITES,
    "POST /api/v1/runs/{run}/resume": API_WRITES,
    "GET /api/v1/runs/{run}/calls": API_READS,
    "GET /api/v1/rubrics": API_LISTS,
    "POST /api/v1/rubrics": API_ADDS,
    "GET /api/v1/rubrics/{rubric}": API_READS,
    "PUT /api/v1/rubrics/{rubric}": API_WRITES,
    "GET /api/v1/preferences": API_LISTS,
    "POST /api/v1/preferences": API_ADDS,
    "PATCH DELETE /api/v1/preferences/{preference}": API_WRITES,
    "GET /api/v1/preferences/{preference}/uses": API_READS,
    "POST /api/v1/preferences/{preference}/promote": API_WRITES,
    **{f"GET /api/v1/{things}": API_LISTS for things in ("proposals", "examples", "batches", "rubrics/starters")},
    **{f"POST /api/v1/{things}": API_ADDS for things in ("proposals", "examples", "batches")},
    **{f"POST /api/v1/rubrics/{deed}": API_ADDS for deed in ("preview", "import", "suggestions", "tryouts")},
    **{f"GET /api/v1/rubrics/{{rubric}}/{part}": API_READS for part in ("editions", "file", "trust")},
    "POST /api/v1/rubrics/{rubric}/editions/{number}/restore": API_WRITES,
    "POST /api/v1/proposals/{proposal}/approve": API_WRITES,
    "POST /api/v1/proposals/{proposal}/decline": API_WRITES,
    "DELETE /api/v1/examples/{example}": API_WRITES,
    **{f"GET /api/v1/documents/{{document}}/{part}": API_READS for part in ("taste", "labs")},
    **{f"POST /api/v1/documents/{{document}}/{deed}": API_WRITES for deed in ("wordings", "labs", "adoptions")},
    **{f"GET /api/v1/batches/{{batch}}{part}": API_READS for part in ("", "/rows", "/file")},
    **{f"POST /api/v1/batches/{{batch}}/{deed}": API_WRITES for deed in ("start", "cancel", "accept", "undo")},
    "DELETE /api/v1/batches/{batch}": API_WRITES,
    "GET /api/v1/runs/{run}/plan": API_READS,
    **{f"POST /api/v1/runs/{{run}}/{deed}": API_WRITES for deed in ("answer", "approve", "steps/{number}/cancel")},
    **{f"GET /api/v1/documents/{{document}}/{part}": API_READS for part in ("sources", "claims", "publications")},
    **{f"POST /api/v1/documents/{{document}}/{part}": API_WRITES for part in ("sources", "publications")},
    "GET /api/v1/documents/{document}/sources/{source}": API_READS,
    "DELETE /api/v1/documents/{document}/sources/{source}": API_WRITES,
    "GET /api/v1/destinations": API_LISTS,
    "POST /api/v1/destinations": API_ADDS,
    "DELETE /api/v1/destinations/{destination}": API_WRITES,
    "POST /api/v1/destinations/{destination}/enable": API_WRITES,
    "GET /api/v1/publications/{publication}": API_READS,
    **{f"POST /api/v1/publications/{{publication}}/{deed}": API_WRITES for deed in ("release", "retry", "withdraw")},
    "GET /api/v1/documents/{document}/comments": API_READS,
    "POST /api/v1/documents/{document}/comments": API_WRITES,
    "PATCH /api/v1/documents/{document}/comments/{comment}": API_WRITES,
    "POST /api/v1/documents/{document}/comments/{comment}/note": API_WRITES,
    "GET /api/v1/documents/{document}/versions/{number}/original": API_READS,
    "GET /api/v1/documents/{document}/versions/{number}/original/file": API_READS,
    "POST /api/v1/documents/{document}/versions/{number}/original/decisions": API_WRITES,
    "GET /api/v1/documents/{document}/questions": API_READS,
    "POST /api/v1/documents/{document}/questions": API_WRITES,
    "POST /api/v1/documents/{document}/alternatives": API_WRITES,
    "POST /api/v1/documents/{document}/alternatives/{run}/choice": API_WRITES,
    "GET /api/v1/documents/{document}/messages": API_READS,
    "POST /api/v1/documents/{document}/checks": API_WRITES,
    "POST /api/v1/documents/{document}/versions/{number}/findings/{secret}/apply": API_WRITES,
    "POST /api/v1/documents/{document}/decisions/{decision}/undo": API_WRITES,
    "GET /api/v1/jobs": API_LISTS,
    **{f"GET /api/v1/documents/{{document}}/{part}": API_READS for part in ("review-requests", "reviews")},
    **{f"POST /api/v1/documents/{{document}}/{part}": API_WRITES for part in ("review-requests", "reviews")},
    "DELETE /api/v1/documents/{document}/review-requests/{reviewrequest}": API_WRITES,
    "GET /api/v1/documents/{document}/versions/{number}/approvals": API_READS,
    "GET /api/v1/approvals": API_LISTS,
    "PUT /api/v1/approvals": API_ADDS,
    "POST /api/v1/files": API_ADDS,
    "GET /api/v1/template": API_LISTS,
    "POST /api/v1/template": API_ADDS,
    "DELETE /api/v1/template": (401, 204, 403),
    "GET /api/v1/usage": API_LISTS,
    "PUT /api/v1/budget": API_ADDS,
}
# Bodies that would work for an editor, where the API looks at the body before it looks for the document.
BODIES = {
    "/api/v1/documents/{document}/publications": {"version": 1, "destination": "any"},
    "/api/v1/publications/{publication}/release": {"reason": "Mine."},
    "/api/v1/budget": {"tokens": -1},
    "/api/v1/documents/{document}/review-requests": {"version": 1, "reviewers": ["outsider"]},
    "/api/v1/documents/{document}/reviews": {"version": 1, "verdict": "approved"},
    "/api/v1/documents/{document}/checks": {"text": "Mine."},
    "/api/v1/documents/{document}/questions": {"version": 1, "question": "Why?"},
    "/api/v1/documents/{document}/alternatives": {"version": 2, "selection": {"quote": "too"}},
    "/api/v1/documents/{document}/alternatives/{run}/choice": {"number": 1},
    "/api/v1/documents/{document}/comments": {"version": 1, "text": "Mine."},
    "/api/v1/documents/{document}/comments/{comment}": {"resolved": True},
    "/api/v1/documents/{document}/versions/{number}/original/decisions": {"changes": [1], "action": "accept"},
    "/api/v1/documents/{document}/versions": {"text": "Mine.", "parent": 1},
    "/api/v1/documents/{document}/decisions": {"action": "accept", "version": 2},
    "/api/v1/documents/{document}/versions/{number}": {"name": "Mine"},
    "/api/v1/documents/{document}/picks": {"old": 1, "new": 2, "leave": [1]},
    "/api/v1/documents/{document}/locks": {"version": 2, "selection": {"quote": "too"}},
    "/api/v1/documents/{document}/versions/{number}/queries/{secret}": {"answer": "confirm"},
    "/api/v1/comparisons": {"old": "", "new": "Two."},
    "/api/v1/documents/{document}/dismissals": {"version": 1, "finding": "any"},
    "/api/v1/documents/{document}/overrulings": {"version": 1, "key": "confidential", "verdict": "fail"},
    "/api/v1/documents/{document}/labs": {"wordings": {"brevity": "Be brief."}},
    "/api/v1/documents/{document}/adoptions": {"run_id": "any", "aim": "brevity"},
    "/api/v1/rubrics/{rubric}": {"criteria": [{"name": "Mine"}]},
}
METHODS = "GET", "POST", "PUT", "PATCH", "DELETE"


def by_path():
    paths = {}
    for route, answers in ROUTES.items():
        *methods, path = route.split()
        paths.setdefault(path, {}).update(dict.fromkeys(methods, answers))
    return paths


def shape(path):
    return re.sub(r"<.*?>|\{.*?\}", "*", path)


def declared(resolver, prefix="/"):
    for entry in resolver.url_patterns:
        path = prefix + str(entry.pattern)
        yield from declared(entry, path) if isinstance(entry, URLResolver) else [shape(path)]


def everything_stored():
    tables = apps.get_app_config("revisions").get_models()
    return {table: list(table.objects.order_by("pk").values()) for table in tables if table not in (Token, User)}


@pytest.fixture
def things(api, model, owner, viewer):
    model.texts = [SECRET]
    doc = api.document(SECRET, task=SECRET, title=SECRET)
    doc.edit(f"{SECRET} too.", 1)
    doc.decide("reject", 2, reason=SECRET)
    api.post(f"{doc.path}/locks", version=1, selection={"quote": SECRET})
    Dismissal.objects.create(document_id=doc.id, key="confidential", quote=SECRET, problem=SECRET)
    member = owner.memberships.get()
    api.post(f"{doc.path}/comments", version=1, text=SECRET)
    original = Original.objects.create(workspace=member.workspace, document_id=doc.id, name=SECRET, content=b"File")
    Version.objects.update(original=original)
    invite(member, name=SECRET, role="editor", days=1)
    doc.decide("accept", 1)
    rubric = api.post("/rubrics", name=SECRET, criteria=[{"name": SECRET}])["id"]
    model.texts = [SECRET]
    batch = api.upload("/batches", f"{SECRET}.csv", f"Task\n{SECRET}".encode(), rubric_id=rubric)["id"]
    source = api.post(f"{doc.path}/sources", text=SECRET)["id"]
    destination = api.post("/destinations", name=SECRET, url="https://hooks.invalid/")["id"]
    publication = api.post(f"{doc.path}/publications", version=2, destination=destination)["id"]
    suggestion = api.post("/rubrics/suggestions", source="task", text=SECRET)["id"]
    doc.work()
    ReviewRequest.objects.create(document_id=doc.id, version=1, reviewer=owner, message=SECRET)
    firsts = {
        table._meta.model_name: table.objects.first().pk
        for table in (Call, Comment, Connection, Decision, Dismissal, Invitation, Lock, Note, Original, ReviewRequest)
    }
    return firsts | {
        "document": doc.id,
        "run": doc.run["id"],
        "rubric": rubric,
        "batch": batch,
        "source": source,
        "destination": destination,
        "publication": publication,
        "suggestion": suggestion,
        "example": api.post("/examples", document_id=doc.id, version=1)["id"],
        "proposal": Proposal.objects.create(workspace=member.workspace, person=owner, text=SECRET).pk,
        "rubric_ending": "csv",
        "preference": api.post("/preferences", text=SECRET)["id"],
        "token": member.tokens.get().pk,
        "member": member.pk,
        "user": owner.pk,
        "workspace": member.workspace_id,
        "number": 1,
        "ending": "md",
        "secret": "guess",
    }


@pytest.mark.once
@pytest.mark.slow
def test_every_route_as_a_stranger_an_outsider_and_a_viewer(things, outsider, viewer, settings):
    settings.METRICS_TOKEN = "for the scraper alone"
    paths = by_path()
    assert set(declared(get_resolver())) == set(map(shape, paths))
    operations = ninja.get_openapi_schema()["paths"]
    assert {(m.upper(), shape(path)) for path in operations for m in operations[path]} <= {
        (method, shape(path)) for path in paths for method in paths[path]
    }
    viewers_token = {"Authorization": f"Bearer {create_token(Membership.objects.get(user=viewer), name='mine')}"}
    people = [(None, {}), (User.objects.get(username="outsider"), outsider.headers), (viewer, viewers_token)]
    editor = User.objects.create_user("editor")
    Membership.objects.create(user=editor, workspace_id=things["workspace"], role="editor")
    people.append((editor, {}))
    outsider.post("/records/example")  # Asking for it again changes nothing.
    before, wrong = everything_stored(), []

    for who, (user, token) in enumerate(people):
        client = Client()
        for path, method in ((path, method) for path in paths for method in METHODS):
            if user == editor and len(paths[path].get(method, ())) < 4:
                continue
            # Pages ignore a token, and the API a sign-in, so both are always sent.
            if user and "_auth_user_id" not in client.session:
                client.force_login(user)
            url = f"{path.format(**things)}?workspace={things['workspace']}&old=1&new=2"
            if path.startswith("/api/") and path.endswith("/returns") and method == "POST":
                response = client.post(url, {"file": SimpleUploadedFile("mine.md", b"Mine.")}, headers=token)
            elif path.startswith("/api/"):
                response = client.generic(
                    method, url, json.dumps(BODIES.get(path, {})), "application/json", headers=token
                )
            else:
                response = client.generic(method, url, "x=1", "application/x-www-form-urlencoded", headers=token)
            got = SIGN_IN if response.get("Location", "").startswith("/sign-in/") else response.status_code
            if got not in ([paths[path][method][who]] if method in paths[path] else (405, SIGN_IN)):
                wrong.append((method, path, ("stranger", "outsider", "viewer", "editor")[who], got))
            if user not in (viewer, editor) and not response.streaming and SECRET in response.text:
                wrong.append((method, path, "leaks"))

    assert wrong == []
    assert everything_stored() == before


def test_ones_own_document_or_run_does_not_open_anothers_parts(things, outsider, client):
    own = outsider.document("clear", draft="Mine.")
    client.force_login(User.objects.get(username="outsider"))
    mixed = things | {"document": own.id, "run": own.run["id"]}
    nested = [
        route.split()
        for route in ROUTES
        if re.search(r"\{(note|comment|original|decision|call|lock|dismissal|source|reviewrequest)\}", route)
    ]
    answers = [
        client.generic(
            method, path.format(**mixed), json.dumps(BODIES.get(path, {})), "application/json", headers=outsider.headers
        )
        for method, path in nested
    ]
    assert {answer.status_code for answer in answers} == {404}


def test_a_reviewer_may_write_only_comments_and_reviews(things, client):
    user = User.objects.create_user("reviewer")
    member = Membership.objects.create(user=user, workspace_id=things["workspace"], role="reviewer")
    token, allowed = {"Authorization": f"Bearer {create_token(member, name='mine')}"}, set()
    client.force_login(user)
    for path, methods in by_path().items():
        for method in (method for method, answers in methods.items() if answers[2] == 403):
            url = f"{path.format(**things)}?workspace={things['workspace']}"
            if client.generic(method, url, "{}", "application/json", headers=token).status_code != 403:
                allowed.add(path.rpartition("{document}/")[2])
    assert allowed == {"comments", "comments/", "comments/{comment}", "threads/", "reviews", "reviews/"}
