"""What is said beside the short NumPy code."""

from linreg_ui.lab.experiment import Experiment
from linreg_ui.lab.rounding import magnifies_rounding
from linreg_ui.text.formulas.blocks import sentences
from linreg_ui.text.formulas.notation import Notation


def about_the_code(experiment: Experiment, holds_data: bool) -> str:
    notation = Notation(experiment)
    return sentences(
        "This is the run on the map, in NumPy. X holds the training rows, y their targets and g the gradient.",
        f"The array theta holds the parameters{', intercept first' * notation.intercept}, and lr is the learning rate.",
        notation.columns(),
        "First save the data beside it, with Share and then Data." * (not holds_data),
        "This run magnifies rounding, so its last digits can differ from the page's. The script under Share rounds "
        "as the page does."
        if magnifies_rounding(experiment.objective, experiment.trace)
        else "Share has a longer script, with the scores and any pinned runs.",
    )
