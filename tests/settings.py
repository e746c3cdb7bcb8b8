"""The site's settings, with a data folder of the tests' own. DATABASE_URL and REDIS_URL apply as usual."""

import atexit
import os
import shutil
import tempfile

os.environ["SUBJSITE_HOME"] = home = tempfile.mkdtemp(prefix="subjsite-tests-")
atexit.register(shutil.rmtree, home, ignore_errors=True)

from subjsite.settings import *  # noqa: E402, F403

ALLOWED_HOSTS = ["testserver"]
CORES = 1  # child processes would not see a test's transaction
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # else every test client lists all the static files again
