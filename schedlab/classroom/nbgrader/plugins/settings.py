"""Tells nbgrader about the plug-ins, whenever it reads its configuration."""

from nbgrader.preprocessors import Execute
from nbgrader.validator import Validator
from traitlets.config import Config

from .execute import LabExecute


def plug_in(config: Config) -> None:
    # By name, since Formgrader shows the configuration as JSON.
    config.GenerateAssignment.exporter_class = f"{__package__}.converters.ReleaseExporter"
    config.Autograde.exporter_class = f"{__package__}.converters.AutogradeExporter"
    config.GenerateFeedback.exporter_class = f"{__package__}.converters.FeedbackExporter"
    config.ExchangeFactory.submit = f"{__package__}.exchange.LabSubmit"
    config.ExchangeFactory.collect = f"{__package__}.exchange.LabCollect"
    config.ExportApp.plugin_class = f"{__package__}.export.FinalGradesExport"
    # nbgrader has no setting for the steps of Validate.
    Validator.preprocessors = [LabExecute if step is Execute else step for step in Validator().preprocessors]
