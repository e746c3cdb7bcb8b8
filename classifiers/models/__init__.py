from classifiers.models.versions import Application, Evaluation, ModelVersion

__all__ = ["Application", "Evaluation", "ModelVersion"]
