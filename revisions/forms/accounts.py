from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from revisions.models import Email, User

_ADVICE = "At least 8 characters, and not a common password."


class UsernameForm(forms.Form):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"autofocus": True, "autocomplete": "username"}))


class AccountForm(UsernameForm):
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text=_ADVICE,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class SignInForm(auth.AuthenticationForm):
    error_messages = {"invalid_login": "The username or the password is wrong, or the account is switched off."}

    def clean_username(self) -> str:
        """Phones capitalise the first letter, and people give their address."""
        typed: str = self.cleaned_data["username"]
        user = User.objects.filter(username__iexact=typed).first() or User.objects.filter(email=typed.lower()).first()
        return user.username if user else typed.lower()


class NewPasswordForm(auth.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _ADVICE
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "The same again", ""


def _as_a_sign_in(request: HttpRequest, password: str) -> str:
    """So that guessing at an unattended screen meets the same limit."""
    if not authenticate(request, username=request.user.get_username(), password=password):
        raise forms.ValidationError("That isn't your password.")
    return password


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    def __init__(self, request: HttpRequest, *args: Any) -> None:
        super().__init__(request.user, *args)
        self._request = request

    def clean_old_password(self) -> str:
        return _as_a_sign_in(self._request, self.cleaned_data["old_password"])


class AddressForm(forms.Form):
    """It takes the password, since whoever sets the address can reset that."""

    address = forms.EmailField(label="Email address")
    password = forms.CharField(
        strip=False, label="Your password", widget=forms.PasswordInput({"autocomplete": "current-password"})
    )

    def __init__(self, request: HttpRequest, user: User, *args: Any) -> None:
        super().__init__(*args)
        self._request = request
        self.fields["address"].required = "remove" not in self.data
        if not user.has_usable_password():
            del self.fields["password"]

    def clean_password(self) -> str:
        return _as_a_sign_in(self._request, self.cleaned_data["password"])


class EmailChoicesForm(forms.Form):
    wanted = forms.MultipleChoiceField(
        choices=[(kind.value, kind.label) for kind in Email.OPTIONAL],
        required=False,
        label="Email me when",
        widget=forms.CheckboxSelectMultiple,
    )


class ForgotForm(forms.Form):
    name = forms.CharField(
        max_length=254, label="Username or email address", widget=forms.TextInput({"autofocus": True})
    )
