"""The site's settings, with the drill's traps."""

from subjsite.settings import *  # noqa: F403
from subjsite.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "benchmarks.drill.traps.Traps"]
