from subjsite.inspection import show_in_admin
from subjsite.jobs.models import Job, Worker

show_in_admin(Job, Worker)
