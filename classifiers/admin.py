from classifiers import models
from subjsite.inspection import show_in_admin

show_in_admin(models.Application, models.Evaluation, models.Experiment, models.ModelVersion)
