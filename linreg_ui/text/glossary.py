"""The words of the exam, each defined once. Wherever the page uses one, a tap shows its definition."""

import re

GLOSSARY = {
    "stochastic gradient descent": "Gradient descent in which each step looks at one row, picked at random. "
    "The steps are cheap but noisy.",
    "gradient descent": "A way to find the lowest error: work out which way is downhill, take a small step "
    "that way, and repeat.",
    "gradient": "The direction in which the loss rises fastest, and how steeply. Descent steps the opposite way.",
    "mean squared error": "Take each point's error, square it, and average the squares. It is written MSE. "
    "Lower is better.",
    "MSE": "Mean squared error: take each point's error, square it, and average the squares. Lower is better.",
    "RMSE": "The square root of the mean squared error: the size of a typical error, in the target's own units.",
    "mean absolute error": "The average size of the errors, ignoring their signs. It is written MAE. "
    "An outlier sways it far less than it sways the squares.",
    "Huber loss": "Squared error for small errors and absolute error for large ones, so outliers count for less.",
    "MAE": "Mean absolute error: the average size of the errors, ignoring their signs.",
    "R²": "The share of the target's variation that the model explains. 1 is a perfect fit, and 0 is no better "
    "than always guessing the average.",
    "loss": "The one number that says how bad the model is, and that descent makes smaller. "
    "Usually it is the mean squared error.",
    "learning rate": "The size of a step: the gradient is multiplied by it. Too small is slow, and too large "
    "jumps right over the lowest point.",
    "closed form": "The best parameters worked out by algebra in one go, with no steps.",
    "normal equation": "XᵀXθ = Xᵀy, which says that the gradient is zero. Solving it gives the closed form.",
    "epoch": "One pass through all the rows. With batches of 10 from 100 rows, an epoch takes 10 steps.",
    "mini-batch": "A few rows, picked at random, that one step looks at in place of all the data.",
    "converge": "To arrive at the lowest loss and stay there. Here: within a millionth of it, for 50 steps.",
    "diverge": "To move ever further from the answer, because each step overshoots by more than the last.",
    "residual": "A point's actual value minus the predicted one. That is its error, with the opposite sign.",
    "intercept": "The prediction when every feature is 0. It is the b of y = mx + b.",
    "parameter": "A number that the model learns, such as a line's slope or intercept.",
    "feature": "A column that the model predicts from: an x.",
    "standardised": "Shifted to an average of 0 and divided by the standard deviation, so that all the features "
    "have the same size.",
    "momentum": "Each step keeps most of the previous one, as a rolling ball does.",
    "ridge": "A penalty on the sum of the squared weights. It shrinks them all, which calms a wild fit.",
    "lasso": "A penalty on the sum of the weights' sizes. It shrinks them, and sets some to exactly 0.",
    "overfitting": "Fitting the noise in the training rows, so that the model predicts new rows badly.",
    "cross-validation": "Split the rows into five parts. Predict each part from a fit to the other four, and "
    "average the squared errors.",
    "standard error": "How much a parameter would typically change with another sample of the same size.",
    "condition number": "How many times more sharply the valley curves across than along. "
    "The larger it is, the more steps descent needs.",
}
_BY_LOWER_CASE = {term.lower(): definition for term, definition in GLOSSARY.items()}
_TERM = re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, GLOSSARY))})(?:e?s|d)?(?![\w-])", re.IGNORECASE)


def with_definitions(text: str) -> list[tuple[str, str]]:
    """The text in pieces, each with its definition or "". A term is marked only the first time that it appears."""
    pieces, done, seen = [], 0, set()
    for found in _TERM.finditer(text):
        if (term := found[1].lower()) not in seen and term in _BY_LOWER_CASE:
            pieces += [(text[done : found.start()], ""), (found[0], _BY_LOWER_CASE[term])]
            done = found.end()
            seen.add(term)
    return [*pieces, (text[done:], "")]
