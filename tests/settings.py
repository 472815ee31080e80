"""The product's settings, in a scratch folder and cut off from any real model."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("WORKBENCH_", "OPENAI_")) or name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL"):
        del os.environ[name]
os.environ["WORKBENCH_DATA_DIR"] = folder = tempfile.mkdtemp(prefix="workbench-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)

# With TEST_DATABASE=postgresql, a fixture starts a server of its own and fills in the port.
if os.environ.get("TEST_DATABASE") == "postgresql":
    os.environ["DATABASE_URL"] = "postgres://workbench@127.0.0.1/postgres"

from workbench.settings import *  # noqa: E402, F403
from workbench.settings import DATABASES  # noqa: E402

if "DATABASE_URL" not in os.environ:
    # A file, because the runtime uses the database from several threads.
    DATABASES["default"]["TEST"] = {"NAME": f"{folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
