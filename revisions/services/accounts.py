from axes.utils import reset
from django.db import transaction
from django.db.models import F

from revisions.engine.base.refusals import Invalid, NotFound
from revisions.models import Activity, Membership, User, Workspace
from revisions.queries.accounts import memberships_of, reset_path, setup_token
from revisions.queries.approvals import open_requests
from revisions.services.activity import record
from revisions.services.addresses import email_reset
from revisions.services.approvals import withdraw
from revisions.services.exclusion import exclusively


def create_owner(*, username: str, password: str) -> User:
    """The first person who can sign in. An account that the command made under this name becomes theirs."""
    with exclusively("accounts"):
        if not setup_token():
            raise NotFound("This set-up link has been used.")
        user = command_line_account(username).user
        user.set_password(password)
        user.is_superuser = True
        user.save()
        return user


def create_account(*, username: str, password: str | None) -> User:
    username = _valid_username(username)
    with exclusively("accounts"):
        if User.objects.filter(username__iexact=username).exists():
            raise Invalid(f"“{username}” is taken. If that is you, sign in; otherwise choose another username.")
        return User.objects.create_user(username, password=password)


def change_account(user: User, *, by: User, active: bool | None = None, administrator: bool | None = None) -> None:
    with exclusively("accounts"):
        # Together these leave an administrator, even when two dismiss each other at once.
        if user == by or not User.objects.filter(pk=by.pk, is_active=True, is_superuser=True).exists():
            raise Invalid("Only another administrator can change that.")
        changes = {"is_active": active, "is_superuser": administrator}
        User.objects.filter(pk=user.pk).update(**{name: value for name, value in changes.items() if value is not None})
        if active is False:
            withdraw(open_requests().filter(reviewer=user))
        if active is not None:
            tell_their_workspaces(user, by, f"switched {user.username}'s account {'on' if active else 'off'}")


@transaction.atomic
def issue_reset(user: User, *, by: User | None) -> str:
    """Returns the link's path. It gives the account to whoever has it, so its workspaces are told."""
    tell_their_workspaces(user, by, f"made a link that resets {user.username}'s password")
    User.objects.filter(pk=user.pk).update(resets=F("resets") + 1)
    user.refresh_from_db()
    if by:  # The command's user has the link in front of them.
        email_reset(user)
    return reset_path(user)


def tell_their_workspaces(user: User, by: User | None, deed: str) -> None:
    for member in memberships_of(user):
        record(member.workspace, by, Activity.Kind.PEOPLE, deed)


def lift_lockout(user: User) -> None:
    reset(username=user.username)


def command_line_account(username: str) -> Membership:
    """The account's first membership. Whatever is missing is made: the account has no password."""
    username = _valid_username(username)
    with exclusively("accounts"):
        user = User.objects.filter(username__iexact=username).first() or User.objects.create_user(username)
        if member := memberships_of(user).first():
            return member
        unclaimed = Workspace.objects.filter(memberships=None).first()
        workspace = unclaimed or Workspace.objects.create(name=f"{user.username}'s workspace")
        return Membership.objects.create(user=user, workspace=workspace, role=Membership.Role.OWNER)


@transaction.atomic
def command_line_workspace(*, username: str | None) -> tuple[Workspace, User | None]:
    """Where `workbench run` keeps its documents. With no account yet, it is a workspace that the first one gets."""
    members = Membership.objects.filter(role__in=Membership.EDITING).order_by("-user__is_superuser", "created_at")
    if member := (members.filter(user__username__iexact=username) if username else members).first():
        return member.workspace, member.user
    if username:
        raise NotFound(f"There is no account called “{username}” that can edit a workspace.")
    return Workspace.objects.first() or Workspace.objects.create(name="My workspace"), None


def _valid_username(username: str) -> str:
    username = User.normalize_username(username)
    if not (0 < len(username) <= 150 and User.username_validator.regex.match(username)):  # type: ignore[union-attr]
        raise Invalid("A username has 1 to 150 letters, digits or the signs @ . + - _")
    return username
