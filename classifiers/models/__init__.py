from classifiers.models.curves import Curve
from classifiers.models.experiments import Experiment
from classifiers.models.suggestions import Rejection, SuggestionSource
from classifiers.models.versions import Application, Evaluation, ModelVersion

__all__ = ["Application", "Curve", "Evaluation", "Experiment", "ModelVersion", "Rejection", "SuggestionSource"]
