import secrets

from django.db import transaction

from revisions.engine.refusals import Invalid, NotFound
from revisions.models import Membership, Token, User, Workspace
from revisions.queries.accounts import membership_of, setup_token, token_digest


@transaction.atomic
def create_owner(*, username: str, password: str) -> User:
    """The first person who can sign in. An account that the command made under this name becomes theirs."""
    if not setup_token():
        raise NotFound("This set-up link has been used.")
    user = _account(username).user
    user.set_password(password)
    user.is_superuser = True
    user.save()
    return user


@transaction.atomic
def create_token(*, username: str) -> str:
    token = f"wb_{secrets.token_urlsafe(32)}"
    Token.objects.create(membership=_account(username), digest=token_digest(token))
    return token


@transaction.atomic
def command_line_workspace(*, username: str | None) -> tuple[Workspace, User | None]:
    """Where `workbench run` keeps its documents. With no account yet, it is a workspace that the first one gets."""
    members = Membership.objects.order_by("-user__is_superuser", "created_at")
    if member := (members.filter(user__username=username) if username else members).first():
        return member.workspace, member.user
    if username:
        raise NotFound(f"There is no account called “{username}”.")
    return Workspace.objects.first() or Workspace.objects.create(name="My workspace"), None


def _account(username: str) -> Membership:
    username = User.normalize_username(username)
    if not (0 < len(username) <= 150 and User.username_validator.regex.match(username)):  # type: ignore[union-attr]
        raise Invalid("A username has 1 to 150 letters, digits or the signs @ . + - _")
    user = User.objects.filter(username=username).first() or User.objects.create_user(username)
    if member := membership_of(user):
        return member
    workspace = Workspace.objects.filter(memberships=None).first() or Workspace.objects.create(name=username)
    return Membership.objects.create(user=user, workspace=workspace, role=Membership.Role.OWNER)
