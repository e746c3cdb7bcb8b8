import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from subjsite.jobs.lifeline import end_with_parent

end_with_parent()
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "subjsite.settings")
application = get_wsgi_application()
get_resolver().check()  # imports the views now, so that the first visitor does not wait for them
# Once spaCy and scikit-learn are loaded, a full collection takes a quarter of a second. By default every few
# requests that make many objects would bring one on.
gc.set_threshold(50_000)
