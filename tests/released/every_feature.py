"""Fills an installation with something of every kind that it can store."""

from django.apps import apps

from revisions.engine.evaluation.trust import pairs
from revisions.models import Assignment, Connection, Membership, User
from revisions.services import approvals
from revisions.services.addresses import choose_emails
from revisions.services.identities import Claims, connect
from revisions.services.judges import start_test
from revisions.services.sending import send_version
from revisions.services.workspaces import invite
from tests.scripted import error, objects_to, prefers
from tests.test_deliberate import plan, section, title_in
from tests.test_evidence import researcher
from tests.test_publishing import CALM
from tests.word.files import REPORT
from workbench import backup

TEXT = "Naïve “text”\r\nwith\u2028odd lines, 中文 and 🙂, blazingly. The harbour opened in 1903."
ODD = {"name": "Shape", "check": {"kind": "json", "schema": {"maximum": 1e23, "const": {"b": 1, "a": 0.1}}}}


def stored_tables():
    tables = apps.get_app_config("revisions").get_models()
    return [table for table in tables if table._meta.model_name not in backup.PASSING]


def empty_tables():
    return [table.__name__ for table in stored_tables() if not table.objects.exists()]


def use_every_feature(api, model, owner, site):
    """Returns the document with the most in its record."""

    def helper(request):
        if "goal" in request.fields:
            return plan() if "<answers>" in request.prompt else plan(doubt="missing_fact", question="Which port?")
        return {**CALM, "verdict": "hold"} if "worst_case" in request.fields else researcher(request)

    model.helper, model.critic, model.judge = helper, objects_to("blazingly"), prefers("plainly")
    model.writer = lambda request: (
        section(title_in(request)) if "only the section" in request.prompt else TEXT.replace("blazingly", "plainly")
    )
    member = owner.memberships.get()
    _guide(api)
    model.first = [error(400, "Unsupported parameter: stream_options")]
    doc = _review(api)
    _publish(doc, site)
    _approve(doc, member)
    api.document("about 300 words", run={"deliberate": True, "attended": True})  # It is left waiting.
    for place in ("archive", "bin", "bin"):
        api.send("patch", (last := api.document("clear", run={"rounds": 0})).path, {"place": place})
    api.send("delete", last.path)
    from_word = api.document("clear", file_id=api.upload("/files", "report.docx", REPORT)["id"], start=False)
    api.post(f"{from_word.path}/versions/1/original/decisions", changes=[1], action="reject")
    api.upload("/template", "house.dotx", REPORT)
    api.send("put", "/budget", {"tokens": 10**7})
    headers = {**api.headers, "Idempotency-Key": "k"}
    api.client.post("/api/v1/preferences", {"text": "Rhyme."}, "application/json", headers=headers)
    invite(member, name="A colleague", role="editor", days=1)
    connect(owner, Claims("https://id.example.org", "7", "owner@example.org", "owner"))
    choose_emails(owner, wanted=["mention"])
    sent = {"parent": 1, "text": "Some other ones.", "sender": "Helper", "reason": "", "queued": True}
    send_version(
        member.workspace.documents.get(pk=api.document("clear", draft="Some.", start=False).id), author=owner, **sent
    )
    Assignment.objects.create(role="judge", connection=Connection.objects.get())
    model.judge = lambda label, a, b: "B" if any(b == pair.sound for pair in pairs()) else "A"
    start_test(workspace=member.workspace, author=owner)
    return doc.work()


def _guide(api):
    house = api.post(
        "/rubrics", name="House", criteria=[{"name": "Calm", "levels": [{"name": "Yes", "description": ""}]}]
    )
    rubric = api.post("/rubrics", name="Odd", criteria=[ODD], includes=[house["id"]])["id"]
    api.send("put", f"/rubrics/{house['id']}", {**house, "description": "For everyone."})
    api.upload("/batches", "work.csv", b"Task,Id\nWrite.,7\n,8", rubric_id=rubric, rounds=0)
    api.post("/preferences", text="No emoji.", scope="person")
    api.post("/preferences", text="Be brief.", rubric_id=rubric)


def _review(api):
    doc = api.document("clear", "under 90 words", draft=TEXT, material="It has one pier.", start=False)
    api.post(f"{doc.path}/sources", text="The harbour opened in 1903.", title="Report")
    doc.revise(rounds=1, note="Be plain.", deliberate=True, attended=True)
    api.post(f"/runs/{doc.run['id']}/answer", answer="Oban.")
    offered = doc.work().position[1]
    api.post(f"{doc.path}/overrulings", version=offered, key="clear", verdict="tie", reason="Much the same.")
    api.post(f"{doc.path}/picks", old=1, new=offered, leave=[1])
    api.post(f"{doc.path}/dismissals", version=1, finding=doc.findings(1)[0]["id"])
    for parent in (1, offered):
        mine = doc.edit(doc.version(parent)["text"].replace("odd", "strange"), parent)["number"]
    doc.decide("reject", mine, reason="No.")
    doc.decide("accept", offered)
    doc.decide("rollback", 1)
    api.send("patch", f"{doc.path}/versions/1", {"name": "As it came"})
    api.send("patch", doc.path, {"task": "Write a notice."})
    api.post(f"{doc.path}/locks", version=1, selection={"quote": "harbour"})
    api.post("/examples", document_id=doc.id, version=offered)
    api.outcome(f"{doc.path}/labs", wordings={"brevity": "Be brief."})
    other = api.document("clear", draft="Some odd ones.", start=False)
    other.edit("Some strange ones.", 1)
    return doc


def _approve(doc, member):
    reviewer, document = User.objects.create_user("reviewer"), member.workspace.documents.get(pk=doc.id)
    theirs = Membership.objects.create(user=reviewer, workspace=member.workspace, role="reviewer")
    doc.api.post(f"{doc.path}/review-requests", version=1, reviewers=["reviewer"], due="2999-01-01")
    approvals.note_visit(document, theirs, 1)
    approvals.add_review(document, author=reviewer, version=1, verdict="approved", comment="Fine, @owner.")


def _publish(doc, site):
    site.pages["/hook"] = 200, {}, ""
    to = doc.api.post("/destinations", name="Site", url=f"{site.url}/hook")["id"]
    held = doc.api.post(f"{doc.path}/publications", version=1, destination=to)["id"]
    doc.work().api.post(f"/publications/{held}/release", reason="I have read it.")
    doc.work()
