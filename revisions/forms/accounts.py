from typing import Any

from django import forms
from django.contrib.auth import authenticate
from django.contrib.auth import forms as auth
from django.contrib.auth.password_validation import validate_password
from django.http import HttpRequest

from revisions.models import User

_ADVICE = "At least 8 characters, and not a common password."


class AccountForm(forms.Form):
    username = forms.CharField(max_length=150, widget=forms.TextInput({"autofocus": True, "autocomplete": "username"}))
    password = forms.CharField(
        strip=False,
        validators=[validate_password],
        help_text=_ADVICE,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class SignInForm(auth.AuthenticationForm):
    error_messages = {"invalid_login": "The username or the password is wrong, or the account is switched off."}

    def clean_username(self) -> str:
        """Phones capitalise the first letter."""
        typed: str = self.cleaned_data["username"]
        return User.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed.lower()


class NewPasswordForm(auth.SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _ADVICE
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "The same again", ""


class ChangePasswordForm(NewPasswordForm, auth.PasswordChangeForm):
    def __init__(self, request: HttpRequest, *args: Any) -> None:
        super().__init__(request.user, *args)
        self._request = request

    def clean_old_password(self) -> str:
        """As a sign-in, so that guessing at an unattended screen meets the same limit."""
        password: str = self.cleaned_data["old_password"]
        if not authenticate(self._request, username=self.user.username, password=password):
            raise forms.ValidationError("That isn't your password.")
        return password
